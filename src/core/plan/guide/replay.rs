//! Runs one setup group on a bench, and notes at each step what is found, done and left.

use rustc_hash::FxHashMap;

use super::tasks::{self, Nesting};
use super::{GuideGroup, GuideStep, Maker, Mark};
use crate::core::model::{Amount, Device, Entry, Kind, Millis, PlacedTest, Project, Work, limits, same};
use crate::core::plan::bench::Bench;
use crate::core::plan::price::{Touch, Value};
use crate::core::plan::problem::{Assignment, Problem};
use crate::core::plan::recipes::Job;
use crate::core::plan::suite::{Item, Suite, WHOLE_BENCH};
use crate::core::plan::waits::Clock;

pub fn setup_group(project: &Project, suite: &Suite, problem: &Problem, placed: &[PlacedTest]) -> GuideGroup {
    let mut replay = Replay {
        suite,
        problem,
        nesting: Nesting::of(project),
        bench: Bench::new(problem),
        clock: Clock::new(problem),
        makers: vec![None; problem.start.len()],
        is_met: vec![false; problem.start.len()],
        checklist: Vec::new(),
    };
    let steps: Vec<GuideStep> = placed.iter().enumerate().map(|(test, placed)| replay.step(test, placed)).collect();
    let mut devices: Vec<Device> =
        steps.iter().flat_map(|step| &step.devices).map(|(_, bench)| bench.clone()).collect();
    devices.sort();
    devices.dedup();
    let setups = suite.setups_of(problem.members.iter().copied());
    let setups = setups.into_iter().map(|(item, value)| tasks::of_setup(item, value)).collect();
    replay.checklist.sort();
    GuideGroup { setups, devices, checklist: replay.checklist, steps }
}

struct Replay<'a> {
    suite: &'a Suite,
    problem: &'a Problem,
    nesting: Nesting,
    bench: Bench<'a>,
    clock: Clock,
    /// By cell: the test that made what it holds, and whether any step has met it yet.
    makers: Vec<Option<usize>>,
    is_met: Vec<bool>,
    checklist: Vec<(String, String)>,
}

/// One cell in one step.
struct Passage {
    track: usize,
    cell: usize,
    touch: Touch,
    have: Value,
    want: Value,
    left: Value,
}

impl<'a> Replay<'a> {
    fn step(&mut self, test: usize, placed: &PlacedTest) -> GuideStep {
        let (suite, problem) = (self.suite, self.problem);
        let assignment = self.assignment(placed);
        let mut passages = self.passages(test, &assignment);
        let mut jobs = Vec::new();
        let preparation = self.bench.prepare(test, &assignment, |job| jobs.push(job));
        for passage in &mut passages {
            passage.want = self.bench.values()[passage.cell];
        }
        self.bench.finish(test, &assignment);

        let mut tasks = Vec::new();
        let mut work_on: FxHashMap<usize, Work> = FxHashMap::default();
        for job in &jobs {
            let own = self.tasks_of(job);
            work_on.entry(job.cell).or_insert(own[0].work);
            tasks.extend(own);
        }
        // Recipes fix the order of the jobs. Without any, like work is put together.
        if jobs.iter().all(|job| problem.recipes_of(job.track).is_none()) {
            self.nesting.sort(&mut tasks);
        }
        let mut marks = Vec::new();
        for mut passage in passages {
            passage.left = self.bench.values()[passage.cell];
            let work = work_on.get(&passage.cell).copied();
            if passage.touch != Touch::NONE || work.is_some() || passage.have != passage.left {
                marks.push(self.mark(&passage, work));
                self.note_maker(&passage, test, work.is_some());
            }
        }
        let case = &suite.cases[problem.members[test]];
        let mut devices = Vec::new();
        for &(role, slot) in &case.slots {
            devices.push((
                suite.device(role, slot.into()),
                suite.device(role, problem.role(role).device(&assignment, slot)),
            ));
        }
        let waiting = Millis(self.clock.pass(problem, test, preparation));
        GuideStep { test: case.test.clone(), devices, tasks, marks, waiting }
    }

    /// Every cell that the step can read or change, with what it holds now.
    fn passages(&self, test: usize, assignment: &[u8]) -> Vec<Passage> {
        let problem = self.problem;
        let touches: FxHashMap<usize, Touch> =
            problem.effects[test].iter().map(|effect| (problem.cell(effect, assignment), effect.touch)).collect();
        let mut passages = Vec::new();
        problem.each_cell(test, assignment, |track, cell| {
            let have = self.bench.values()[cell];
            let touch = touches.get(&cell).copied().unwrap_or(Touch::NONE);
            passages.push(Passage { track, cell, touch, have, want: have, left: have });
        });
        passages.sort_by_key(|passage| passage.cell);
        passages.dedup_by_key(|passage| passage.cell);
        passages
    }

    /// A test that only takes from a count has not made what is left of it.
    fn note_maker(&mut self, passage: &Passage, test: usize, had_work: bool) {
        let item = self.item(passage.track);
        let has_made = if item.is_phrase {
            true
        } else if item.data.kind == Kind::Setting {
            had_work || passage.left != passage.have
        } else {
            passage.want > passage.have || passage.left > passage.want || (passage.left == 0 && passage.have > 0)
        };
        if has_made {
            self.makers[passage.cell] = Some(self.problem.members[test]);
        }
    }

    /// A device that the plan does not know of, since the test has changed, gets one that is free.
    fn assignment(&self, placed: &PlacedTest) -> Assignment {
        let mut assignment = self.problem.plain_assignment();
        for role in self.problem.shared_roles() {
            let seats = &mut assignment[role.first_seat..][..role.devices];
            for (own, on_bench) in &placed.devices {
                let slot = usize::from(own.number).wrapping_sub(1);
                if same(&own.role, &self.suite.roles[role.name])
                    && slot < role.devices
                    && let Some(holder) = seats.iter().position(|&seat| seat + 1 == *on_bench)
                {
                    seats.swap(slot, holder);
                }
            }
        }
        assignment
    }

    fn item(&self, track: usize) -> &'a Item {
        &self.suite.items[self.problem.tracks[track].item]
    }

    /// `None` for what the whole bench shares.
    fn device(&self, track: usize, cell: usize) -> Option<Device> {
        let track = &self.problem.tracks[track];
        if track.role.name == WHOLE_BENCH {
            None
        } else {
            Some(self.suite.device(track.role.name, cell - track.first_cell))
        }
    }

    fn tasks_of(&self, job: &Job) -> Vec<crate::core::model::Task> {
        let device = self.device(job.track, job.cell).map(|device| device.to_string()).unwrap_or_default();
        tasks::of_job(self.item(job.track), job, &device)
    }

    fn mark(&mut self, passage: &Passage, work: Option<Work>) -> Mark {
        let item = self.item(passage.track);
        let device = self.device(passage.track, passage.cell);
        let entry = |value: Value| {
            let amount = match item.data.kind {
                Kind::Setting => item.value_name(value).map_or(Amount::Unknown, |name| Amount::Value(name.to_owned())),
                _ => Amount::Exactly(value.min(limits::COUNT.into()) as u32),
            };
            Entry { name: item.data.name.as_str().into(), amount, device: device.clone().unwrap_or_default() }
        };
        let need = if !passage.touch.is_need() {
            None
        } else if passage.touch.exact || device.is_none() {
            Some(in_words(item, passage.want))
        } else {
            Some(format!("at least {}", in_words(item, passage.touch.need.into())))
        };
        let keeps_some = work.is_none() || (work == Some(Work::Add) && passage.have > 0);
        let maker = if keeps_some { self.makers[passage.cell] } else { None };
        let mark = Mark {
            data: item.data.name.clone(),
            device: device.as_ref().map(Device::to_string).unwrap_or_default(),
            is_phrase: item.is_phrase,
            need,
            work,
            from: maker.map(|test| Maker { id: self.suite.id(test).to_owned(), position: test + 1 }),
            have: entry(passage.have),
            want: entry(passage.want),
            left: entry(passage.left),
            have_in_words: in_words(item, passage.have),
            left_in_words: in_words(item, passage.left),
        };
        let is_first = !std::mem::replace(&mut self.is_met[passage.cell], true);
        if is_first && device.is_some() && mark.have.amount != Amount::Unknown {
            self.checklist.push((mark.device.clone(), mark.have_in_words.clone()));
        }
        mark
    }
}

/// "2 contacts", "no contacts", "Language “de”", or the bare name of a resource or a phrase.
fn in_words(item: &Item, value: Value) -> String {
    let data = &item.data;
    match data.kind {
        Kind::Setting => match item.value_name(value) {
            Some(name) => format!("{} “{name}”", data.name),
            None => format!("{} unknown", data.name),
        },
        _ if item.role == WHOLE_BENCH => data.name.clone(),
        _ if value == 0 => format!("no {}", if data.plural.is_empty() { &data.name } else { &data.plural }),
        _ => data.counted(value as u64),
    }
}
