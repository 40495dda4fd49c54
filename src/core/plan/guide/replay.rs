//! Runs one setup group on a bench, and notes at each step what is found, done and left.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clearing::{LeftOver, needed_cells};
use super::tasks::{self, Nesting};
use super::{GuideGroup, GuideStep, Maker, Mark, Need, Opening};
use crate::core::model::{Amount, Device, Entry, Kind, Millis, PlacedTest, Project, Task, Work, limits, same};
use crate::core::plan::bench::Bench;
use crate::core::plan::price::{Touch, Value};
use crate::core::plan::problem::{Assignment, Problem};
use crate::core::plan::recipes::Job;
use crate::core::plan::suite::{Begin, Item, Suite, WHOLE_BENCH};
use crate::core::plan::waits::Clock;

/// `members` are the suite's tests of `placed`, in that order.
pub fn setup_group(
    project: &Project,
    suite: &Suite,
    members: &[usize],
    placed: &[PlacedTest],
    begin: Begin,
    left_over: &mut LeftOver,
) -> GuideGroup {
    let mut problem = suite.problem(members, begin);
    let assignments: Vec<Assignment> = placed.iter().map(|placed| assignment(suite, &problem, placed)).collect();
    let needed = needed_cells(&problem, &assignments);
    let clearing = if begin == Begin::Fresh { left_over.clear(suite, &mut problem, &needed) } else { Vec::new() };
    let mut writer = StepWriter {
        project,
        suite,
        problem: &problem,
        nesting: Nesting::of(project),
        bench: Bench::new(&problem),
        clock: Clock::new(&problem),
        makers: vec![None; problem.start.len()],
    };
    let (checklist, start) = writer.start(&needed);
    let mut steps = Vec::new();
    for (test, assignment) in assignments.iter().enumerate() {
        steps.push(writer.step(test, assignment));
    }
    left_over.note(&problem, writer.bench.values());
    let mut devices: Vec<Device> =
        steps.iter().flat_map(|step| &step.devices).map(|(_, bench)| bench.clone()).collect();
    devices.sort();
    devices.dedup();
    let setups = suite.setups_of(members.iter().copied());
    let setups = setups.into_iter().map(|(item, value)| tasks::of_setup(item, value)).collect();
    GuideGroup { clearing, setups, devices, checklist, start, steps }
}

/// A device that the plan does not know of, since the test has changed, gets one that is free.
fn assignment(suite: &Suite, problem: &Problem, placed: &PlacedTest) -> Assignment {
    let mut assignment = problem.plain_assignment();
    for role in problem.shared_roles() {
        let seats = &mut assignment[role.first_seat..][..role.devices];
        for (own, on_bench) in &placed.devices {
            let slot = usize::from(own.number).wrapping_sub(1);
            if same(&own.role, &suite.roles[role.name])
                && slot < role.devices
                && let Some(holder) = seats.iter().position(|&seat| seat + 1 == *on_bench)
            {
                seats.swap(slot, holder);
            }
        }
    }
    assignment
}

struct StepWriter<'a> {
    project: &'a Project,
    suite: &'a Suite,
    problem: &'a Problem,
    nesting: Nesting,
    bench: Bench<'a>,
    clock: Clock,
    /// By cell: the test that made what it holds.
    makers: Vec<Option<usize>>,
}

/// One cell in one step.
#[derive(Clone, Copy)]
struct Passage {
    track: usize,
    cell: usize,
    touch: Touch,
    have: Value,
    want: Value,
    left: Value,
}

/// The jobs of one step, gone through one by one.
#[derive(Default)]
struct Preparation {
    tasks: Vec<Task>,
    /// By cell, the first work on it.
    work: FxHashMap<usize, Work>,
    /// What recipes need of cells that nothing in the step has changed before them.
    recipe_needs: Vec<Need>,
}

impl<'a> StepWriter<'a> {
    /// What the devices hold of the needed cells: in words by device, and as entries.
    fn start(&self, needed: &FxHashSet<usize>) -> (Vec<(String, String)>, Vec<Entry>) {
        let mut checklist = Vec::new();
        let mut entries = Vec::new();
        for (index, track) in self.problem.tracks.iter().enumerate() {
            for cell in track.cells().filter(|cell| track.role.name != WHOLE_BENCH && needed.contains(cell)) {
                let value = self.problem.start[cell];
                let entry = self.holding(index, cell, value);
                if entry.amount != Amount::Unknown {
                    checklist.push((entry.device.to_string(), in_words(self.item(index), value)));
                }
                entries.push(entry);
            }
        }
        checklist.sort();
        (checklist, entries)
    }

    fn step(&mut self, test: usize, assignment: &[u8]) -> GuideStep {
        let (suite, problem) = (self.suite, self.problem);
        let mut passages = self.passages(test, assignment);
        let mut jobs = Vec::new();
        let time = self.bench.prepare(test, assignment, |job| jobs.push(job));
        for passage in &mut passages {
            passage.want = self.bench.values()[passage.cell];
        }
        self.bench.finish(test, assignment);

        let Preparation { mut tasks, work, recipe_needs: mut needs } = self.preparation(&jobs, &passages);
        // Recipes fix the order of the jobs. Without any, like work is put together.
        if jobs.iter().all(|job| problem.recipes_of(job.track).is_none()) {
            self.nesting.sort(&mut tasks);
        }
        let of_recipes = needs.len();
        let mut marks = Vec::new();
        for mut passage in passages {
            passage.left = self.bench.values()[passage.cell];
            let work = work.get(&passage.cell).copied();
            if passage.touch.is_need() && !self.item(passage.track).is_phrase {
                let is_taken_to_hold = work.is_none() && passage.have == passage.want;
                let need = self.need(passage.track, passage.cell, passage.touch, is_taken_to_hold);
                match needs[..of_recipes].iter_mut().find(|known| is_taken_to_hold && known.entry == need.entry) {
                    Some(known) => known.is_of_test = true,
                    None => needs.push(Need { is_of_test: true, ..need }),
                }
            }
            if passage.touch != Touch::NONE || work.is_some() || passage.have != passage.left {
                marks.push(self.mark(&passage, work));
                self.note_maker(&passage, test, work.is_some());
            }
        }
        let case = &suite.cases[problem.members[test]];
        let mut devices = Vec::new();
        for &(role, slot) in &case.slots {
            let on_bench = problem.role(role).device(assignment, slot);
            devices.push((suite.device(role, slot.into()), suite.device(role, on_bench)));
        }
        let waiting = Millis(self.clock.pass(problem, test, time));
        let opening = Opening::of(self.project, &case.test, &tasks);
        GuideStep { test: case.test.clone(), devices, tasks, needs, marks, opening, waiting }
    }

    /// Every cell that the step can read or change, with what it holds now. They are sorted by cell.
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

    fn preparation(&self, jobs: &[Job], passages: &[Passage]) -> Preparation {
        let problem = self.problem;
        let passage_of = |cell: usize| passages.binary_search_by_key(&cell, |it| it.cell).ok().map(|at| passages[at]);
        let mut preparation = Preparation::default();
        let mut changed: FxHashMap<usize, Value> = FxHashMap::default();
        for job in jobs {
            let own_touch = passage_of(job.cell).map_or(Touch::NONE, |passage| passage.touch);
            let is_exact = own_touch.exact && Value::from(own_touch.need) == job.want;
            let mut tasks = tasks::of_job(self.item(job.track), job, is_exact, &self.device_name(job.track, job.cell));
            let mut makes = vec![self.holding(job.track, job.cell, job.want)];
            let item = self.item(job.track);
            if item.data.kind == Kind::Count && !is_exact && job.want > job.have {
                makes[0].amount = Amount::AtLeast(job.want as u32);
            }

            let device = job.cell - problem.tracks[job.track].first_cell;
            let recipe = problem.recipes_of(job.track).map(|recipes| recipes.for_value(job.want));
            for &(track, touch) in recipe.iter().flat_map(|recipe| &recipe.touches) {
                let cell = problem.tracks[track].first_cell + device;
                if touch.is_need() && !changed.contains_key(&cell) {
                    let need = Need { is_of_recipe: true, ..self.need(track, cell, touch, true) };
                    if preparation.recipe_needs.iter().all(|known| known.entry != need.entry) {
                        preparation.recipe_needs.push(need);
                    }
                }
                if !touch.only_reads() && track != job.track {
                    let before = changed.get(&cell).copied().or(passage_of(cell).map(|passage| passage.have));
                    changed.insert(cell, touch.left(before.unwrap_or_default()));
                    makes.push(self.leaving(track, cell, touch));
                }
            }
            changed.insert(job.cell, job.want);

            preparation.work.entry(job.cell).or_insert(tasks[0].work);
            match &mut tasks[..] {
                [only] if only.work != Work::MakeSure => only.makes = makes,
                [clear, add] => (clear.makes, add.makes) = (vec![self.holding(job.track, job.cell, 0)], makes),
                _ => {}
            }
            preparation.tasks.extend(tasks);
        }
        preparation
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

    fn maker(&self, cell: usize) -> Option<Maker> {
        self.makers[cell].map(|test| Maker { id: self.suite.id(test).to_owned(), position: test + 1 })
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

    fn device_name(&self, track: usize, cell: usize) -> String {
        self.device(track, cell).map(|device| device.to_string()).unwrap_or_default()
    }

    /// The entry that says that a cell holds `value`.
    fn holding(&self, track: usize, cell: usize, value: Value) -> Entry {
        holding(self.item(track), self.device(track, cell).unwrap_or_default(), value)
    }

    /// The entry that says what `touch` leaves.
    fn leaving(&self, track: usize, cell: usize, touch: Touch) -> Entry {
        let mut entry = self.holding(track, cell, touch.always_leaves().unwrap_or_default());
        if touch.always_leaves().is_none() {
            let count = touch.by.unsigned_abs();
            entry.amount = if touch.by < 0 { Amount::Fewer(count) } else { Amount::More(count) };
        }
        entry
    }

    fn needing(&self, track: usize, cell: usize, touch: Touch) -> Entry {
        let mut entry = self.holding(track, cell, touch.need.into());
        if !touch.exact && self.item(track).role != WHOLE_BENCH {
            entry.amount = Amount::AtLeast(touch.need as u32);
        }
        entry
    }

    fn need(&self, track: usize, cell: usize, touch: Touch, is_taken_to_hold: bool) -> Need {
        let item = self.item(track);
        let entry = self.needing(track, cell, touch);
        Need {
            words: item.data.need_in_words(&entry.amount),
            remedy: tasks::remedy(item, &entry.amount, touch.need.into(), &self.device_name(track, cell)),
            entry,
            is_taken_to_hold,
            is_wider_name: item
                .recipes
                .as_ref()
                .is_some_and(|it| !it.values_that_count_as(touch.need.into()).is_empty()),
            is_of_test: false,
            is_of_recipe: false,
            from: self.maker(cell),
        }
    }

    fn mark(&self, passage: &Passage, work: Option<Work>) -> Mark {
        let &Passage { track, cell, touch, have, want, left } = passage;
        let item = self.item(track);
        let need = if !touch.is_need() {
            None
        } else if item.is_phrase {
            Some(item.data.name.clone())
        } else {
            Some(item.data.need_in_words(&self.needing(track, cell, touch).amount))
        };
        let keeps_some = work.is_none() || (work == Some(Work::Add) && have > 0);
        let is_count = item.data.kind == Kind::Count;
        Mark {
            data: item.data.name.clone(),
            device: self.device_name(track, cell),
            is_phrase: item.is_phrase,
            need,
            work,
            from: if keeps_some { self.maker(cell) } else { None },
            have: self.holding(track, cell, have),
            want: self.holding(track, cell, want),
            left: self.holding(track, cell, left),
            leaves: self.leaving(track, cell, touch),
            have_in_words: in_words(item, have),
            left_in_words: in_words(item, left),
            is_certain_afterwards: if is_count {
                touch.always_leaves().is_some()
            } else {
                // A need for a wider name does not tell which value is there.
                work.is_some() || have != left || !touch.keeps || left == Value::from(touch.need)
            },
            may_shrink: is_count && (touch.by < 0 || want < have),
        }
    }
}

pub fn holding(item: &Item, device: Device, value: Value) -> Entry {
    let amount = match item.data.kind {
        Kind::Setting => item.value_name(value).map_or(Amount::Unknown, |name| Amount::Value(name.to_owned())),
        _ => Amount::Exactly(value.min(limits::COUNT.into()) as u32),
    };
    Entry { name: item.data.name.as_str().into(), amount, device }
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
        _ if value == 0 => format!("no {}", data.several()),
        _ => data.counted(value as u64),
    }
}
