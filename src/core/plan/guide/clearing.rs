//! The clearing between two setup groups: what the later one needs goes back to its initial state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::replay::holding;
use super::tasks;
use crate::core::model::{Kind, Task, Work};
use crate::core::plan::price::{Touch, Value};
use crate::core::plan::problem::{Assignment, Problem};
use crate::core::plan::recipes::Need;
use crate::core::plan::share::Limits;
use crate::core::plan::suite::{Suite, WHOLE_BENCH};

/// What the devices hold, by item and device.
pub struct LeftOver(FxHashMap<(usize, usize), Value>);

impl LeftOver {
    pub fn at_the_start(suite: &Suite) -> Self {
        Self(suite.start.clone())
    }

    pub fn note(&mut self, problem: &Problem, values: &[Value]) {
        for track in &problem.tracks {
            for (device, cell) in track.cells().enumerate() {
                self.0.insert((track.item, device), values[cell]);
            }
        }
    }

    /// Gives the work, and lets `problem` begin with what is there after it.
    pub fn clear(&self, suite: &Suite, problem: &mut Problem, needed: &FxHashSet<usize>) -> Vec<Task> {
        let limits = Limits::of(suite);
        let mut values = problem.start.clone();
        for track in problem.tracks.iter().filter(|track| track.role.name != WHOLE_BENCH) {
            // Other testers may count on shared data that these tests only read or add to.
            if suite.items[track.item].data.shared && !limits.keeps_with_one_tester(track.item) {
                continue;
            }
            for (device, cell) in track.cells().enumerate() {
                values[cell] = self.0.get(&(track.item, device)).copied().unwrap_or(track.initial);
            }
        }

        let mut needs = Vec::new();
        let mut unknown_at_first = Vec::new();
        for (index, track) in problem.tracks.iter().enumerate() {
            let touch = Touch { need: track.initial as i32, exact: true, ..Touch::NONE };
            for (device, cell) in track.cells().enumerate().filter(|(_, cell)| needed.contains(cell)) {
                if suite.items[track.item].data.kind == Kind::Setting && track.initial == 0 {
                    unknown_at_first.push(cell);
                } else {
                    needs.push(Need { track: index, device, touch });
                }
            }
        }
        let mut jobs = Vec::new();
        problem.bring_about_all(needs.into_iter(), &mut values, &mut |job| jobs.push(job));
        for cell in unknown_at_first {
            values[cell] = 0;
        }

        let mut clearing = Vec::new();
        for job in jobs {
            let track = &problem.tracks[job.track];
            let device = suite.device(track.role.name, job.cell - track.first_cell);
            let made = holding(&suite.items[track.item], device.clone(), job.want);
            for task in tasks::of_job(&suite.items[track.item], &job, true, &device.to_string()) {
                let (wording, makes) = (task.sentence(), vec![made.clone()]);
                clearing.push(Task { work: Work::Clearing, wording, data: "".into(), makes, ..task });
            }
        }
        problem.start = values;
        clearing
    }
}

/// The cells that a test needs, or a recipe of what it needs. `assignments` has one for each test.
pub fn needed_cells(problem: &Problem, assignments: &[Assignment]) -> FxHashSet<usize> {
    let mut needed = FxHashSet::default();
    for (effects, assignment) in problem.effects.iter().zip(assignments) {
        for effect in effects.iter().filter(|effect| effect.touch.is_need()) {
            let device = problem.track(effect).role.device(assignment, effect.slot);
            let mut to_visit = vec![effect.track as usize];
            while let Some(track) = to_visit.pop() {
                if needed.insert(problem.tracks[track].first_cell + device)
                    && let Some(recipes) = problem.recipes_of(track)
                {
                    let touches = recipes.all().flat_map(|recipe| &recipe.touches);
                    to_visit.extend(touches.filter(|(_, touch)| touch.is_need()).map(|&(other, _)| other));
                }
            }
        }
    }
    needed
}
