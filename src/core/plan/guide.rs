//! A plan replayed with state, as what the tester does and finds at each step.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bench::{Bench, Passage};
use super::compile::{Conditions, compile};
use super::price::Value;
use super::problem::{Assignment, Problem};
use super::suite::{Begin, Item, Suite, WHOLE_BENCH};
use crate::core::model::{Amount, Device, Entry, Key, Kind, Millis, Model, PlacedTest, Project, Task, TestCase, Work};
use crate::error::Result;

#[derive(Debug, Clone, Default)]
pub struct Guide {
    pub setup_groups: Vec<GuideGroup>,
}

#[derive(Debug, Clone)]
pub struct GuideGroup {
    pub setups: Vec<Task>,
    pub devices: Vec<Device>,
    /// What each device must hold before the first test.
    pub checklist: Vec<(String, String)>,
    pub steps: Vec<GuideStep>,
}

#[derive(Debug, Clone)]
pub struct GuideStep {
    /// With the survey's answers written in.
    pub test: Arc<TestCase>,
    pub closure_group: usize,
    /// Each of the test's devices, and the bench device that plays it.
    pub devices: Vec<(Device, Device)>,
    pub tasks: Vec<Task>,
    pub marks: Vec<Mark>,
}

/// What a step means for one data item on one device.
#[derive(Debug, Clone)]
pub struct Mark {
    pub data: String,
    /// Empty for what the whole bench shares.
    pub device: String,
    pub is_phrase: bool,
    /// "2 Email", once prepared; `None` if the test does not need it.
    pub need: Option<String>,
    /// What has to be done to it; `None` if it is there already.
    pub work: Option<Work>,
    /// The test that it, or some of it, is there from.
    pub from: Option<String>,
    /// What it is before, once prepared, and once the test has run.
    pub have: Entry,
    pub want: Entry,
    pub left: Entry,
}

impl Mark {
    /// "2 Email on AUX 1".
    pub fn on_device(&self, what: &str) -> String {
        if self.device.is_empty() { what.to_owned() } else { format!("{what} on {}", self.device) }
    }

    pub fn is_reused(&self) -> bool {
        self.need.is_some() && self.work.is_none() && self.from.is_some()
    }
}

impl GuideStep {
    pub fn time(&self) -> Millis {
        self.tasks.iter().map(|task| task.time).sum()
    }

    pub fn leaves(&self) -> impl Iterator<Item = String> {
        self.marks.iter().filter(|mark| mark.left != mark.want).map(|mark| mark.on_device(&mark.left.in_words()))
    }
}

impl Guide {
    /// Replays `steps`, whose tests are `tests` in the same order.
    pub fn replay(project: &Project, tests: &[Arc<TestCase>], steps: &[PlacedTest], start: &[Entry]) -> Result<Self> {
        if steps.is_empty() {
            return Ok(Self::default());
        }
        let mut highest: FxHashMap<Key, Device> = FxHashMap::default();
        for (own, number) in steps.iter().flat_map(|step| &step.devices) {
            let known = highest.entry(Key::of(&own.role)).or_insert_with(|| own.clone());
            known.number = known.number.max(*number);
        }
        let conditions = Conditions {
            model: Some(Model::Stateful),
            devices: highest.into_values().collect(),
            start: start.to_vec(),
        };
        let suite = compile(project, tests, &conditions)?;
        let (mut setup_groups, mut first) = (Vec::new(), 0);
        for steps in steps.chunk_by(|a, b| a.setup_group == b.setup_group) {
            let members: Vec<usize> = (first..first + steps.len()).collect();
            let problem = suite.problem(&members, Begin::of_setup_group(setup_groups.len()));
            setup_groups.push(Replay { suite: &suite, problem: &problem, depths: depths(project) }.group(steps));
            first += steps.len();
        }
        Ok(Self { setup_groups })
    }

    pub fn steps(&self) -> impl Iterator<Item = &GuideStep> {
        self.setup_groups.iter().flat_map(|group| &group.steps)
    }

    pub fn preparation(&self) -> Millis {
        self.steps().map(GuideStep::time).sum()
    }

    pub fn setup(&self) -> Millis {
        self.setup_groups.iter().flat_map(|group| &group.setups).map(|task| task.time).sum()
    }
}

/// How many counts each nested one is within.
fn depths(project: &Project) -> FxHashMap<&str, i32> {
    let nested: Vec<_> = project.data.values().filter(|data| !data.within.is_empty()).collect();
    let outer: FxHashMap<Key, Key> = nested.iter().map(|data| (Key::of(&data.name), Key::of(&data.within))).collect();
    let depth =
        |name: &str| std::iter::successors(outer.get(&Key::of(name)), |key| outer.get(key)).take(64).count() as i32;
    nested.iter().map(|data| (data.name.as_str(), depth(&data.name))).collect()
}

struct Replay<'a> {
    suite: &'a Suite,
    problem: &'a Problem,
    depths: FxHashMap<&'a str, i32>,
}

impl Replay<'_> {
    fn group(&self, placed: &[PlacedTest]) -> GuideGroup {
        let (suite, problem) = (self.suite, self.problem);
        let (mut bench, mut brought_by) = (Bench::new(problem), vec![None::<&str>; problem.start.len()]);
        let (mut steps, mut checklist, mut is_listed) = (Vec::new(), Vec::new(), vec![false; problem.start.len()]);
        for (test, placed) in placed.iter().enumerate() {
            let (case, assignment) = (&suite.cases[problem.members[test]], self.assignment(placed));
            let (mut tasks, mut marks) = (Vec::new(), Vec::new());
            bench.run_watched(test, &assignment, |passage| {
                let own_tasks = self.tasks(&passage);
                let mut mark = self.mark(&passage, own_tasks.first().map(|task| task.work));
                mark.from = brought_by[passage.cell]
                    .filter(|_| mark.work.is_none() || (mark.work == Some(Work::Add) && passage.have > 0))
                    .map(str::to_owned);
                if passage.left != passage.have || mark.is_phrase {
                    brought_by[passage.cell] = Some(&case.test.id);
                }
                let is_first = !std::mem::replace(&mut is_listed[passage.cell], true);
                if is_first && !mark.device.is_empty() && mark.have.amount != Amount::Unknown {
                    checklist.push((mark.device.clone(), mark.have.in_words()));
                }
                tasks.extend(own_tasks);
                marks.push(mark);
            });
            // An outer count is made before what is within it, and removed after.
            let depth = |task: &Task| {
                self.depths.get(task.data.as_str()).copied().unwrap_or(0) * if task.work == Work::Add { 1 } else { -1 }
            };
            tasks.sort_by_key(|task| (task.work, depth(task)));
            let device = |&(role, slot): &(usize, u8)| {
                (suite.device(role, slot.into()), suite.device(role, problem.role(role).device(&assignment, slot)))
            };
            steps.push(GuideStep {
                test: case.test.clone(),
                closure_group: placed.closure_group,
                devices: case.slots.iter().map(device).collect(),
                tasks,
                marks,
            });
        }
        checklist.sort();
        let mut devices: Vec<Device> =
            steps.iter().flat_map(|step| &step.devices).map(|(_, bench)| bench.clone()).collect();
        devices.sort();
        devices.dedup();
        let setup = |(item, value): (&Item, Value)| {
            task(item, Work::SetUp, item.value_name(value).unwrap_or_default(), item.data.add)
        };
        GuideGroup {
            setups: suite.setups_of(problem.members.iter().copied()).into_iter().map(setup).collect(),
            devices,
            checklist,
            steps,
        }
    }

    /// A device that the plan does not know of, since the test has changed, gets one that is free.
    fn assignment(&self, placed: &PlacedTest) -> Assignment {
        let mut assignment = self.problem.plain_assignment();
        for role in self.problem.shared_roles() {
            let seats = &mut assignment[role.first_seat..][..role.devices];
            for (own, bench) in placed
                .devices
                .iter()
                .filter(|(own, _)| crate::core::model::same(&own.role, &self.suite.roles[role.name]))
            {
                let (slot, holder) =
                    (usize::from(own.number).wrapping_sub(1), seats.iter().position(|&seat| seat + 1 == *bench));
                holder.into_iter().filter(|_| slot < role.devices).for_each(|holder| seats.swap(slot, holder));
            }
        }
        assignment
    }

    fn item_and_device(&self, passage: &Passage) -> (&Item, Option<Device>) {
        let track = self.problem.track(passage.effect);
        let device = (track.role.name != WHOLE_BENCH)
            .then(|| self.suite.device(track.role.name, passage.cell - track.first_cell));
        (&self.suite.items[track.item], device)
    }

    fn mark(&self, passage: &Passage, work: Option<Work>) -> Mark {
        let (item, device) = self.item_and_device(passage);
        let entry = |value: Value| {
            let amount = match item.data.kind {
                Kind::Setting => item.value_name(value).map_or(Amount::Unknown, |name| Amount::Value(name.to_owned())),
                _ => Amount::Exactly(value.min(crate::core::model::limits::COUNT.into()) as u32),
            };
            Entry { name: item.data.name.as_str().into(), amount, device: device.clone().unwrap_or_default() }
        };
        let touch = passage.effect.touch;
        let need = match device {
            None => item.data.name.clone(),
            Some(_) if touch.exact => entry(passage.want).in_words(),
            Some(_) => format!("at least {} {}", touch.need, item.data.name),
        };
        Mark {
            data: item.data.name.clone(),
            device: device.as_ref().map(Device::to_string).unwrap_or_default(),
            is_phrase: item.is_phrase,
            need: touch.is_need().then_some(need),
            work,
            from: None,
            have: entry(passage.have),
            want: entry(passage.want),
            left: entry(passage.left),
        }
    }

    fn tasks(&self, passage: &Passage) -> Vec<Task> {
        let ((item, device), &Passage { have, want, cost, .. }) = (self.item_and_device(passage), passage);
        let data = &item.data;
        let counted = |work, count: Value, each: Millis| Task {
            count: count as u64,
            ..task(item, work, "", Millis(each.0 * count))
        };
        let mut tasks = match data.kind {
            _ if have == want => Vec::new(),
            _ if item.is_phrase => vec![task(item, Work::MakeSure, "", Millis(cost))],
            Kind::Resource => vec![task(item, Work::GetReady, "", Millis(cost))],
            Kind::Setting => vec![task(item, Work::Set, item.value_name(want).unwrap_or_default(), Millis(cost))],
            _ if want > have => vec![counted(Work::Add, want - have, data.add)],
            _ if item.price().clears(have, want) => {
                let clear = task(item, Work::Clear, "", data.clear.unwrap_or_default());
                std::iter::once(clear).chain((want > 0).then(|| counted(Work::Add, want, data.add))).collect()
            }
            _ => vec![counted(Work::Remove, have - want, data.remove)],
        };
        tasks.iter_mut().for_each(|task| task.device = device.as_ref().map(Device::to_string).unwrap_or_default());
        tasks
    }
}

fn task(item: &Item, work: Work, value: &str, time: Millis) -> Task {
    let (data, how) = (item.data.name.clone(), item.data.description.clone());
    Task {
        work,
        data: data.into(),
        count: 1,
        value: value.to_owned(),
        device: String::new(),
        how,
        time,
        assumed: item.data.assumed,
        measured: None,
    }
}
