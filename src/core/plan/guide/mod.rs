//! A plan replayed with state: what the tester does and finds at each step.

mod clearing;
mod opening;
mod replay;
mod tasks;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::clearing::LeftOver;
pub use self::opening::Opening;
use super::compile::{Conditions, compile};
use super::suite::Begin;
use super::whole_order::Certainty;
use crate::core::model::{Device, Entry, Key, Millis, Model, PlacedTest, Project, Task, TestCase, Work};
use crate::error::Result;

#[derive(Debug, Clone, Default)]
pub struct Guide {
    pub setup_groups: Vec<GuideGroup>,
    pub certainty: Certainty,
    /// With only the usual device, no sentence names it.
    pub has_second_device: bool,
}

#[derive(Debug, Clone)]
pub struct GuideGroup {
    /// Brings what this group needs back to its initial state.
    pub clearing: Vec<Task>,
    pub setups: Vec<Task>,
    pub devices: Vec<Device>,
    /// What each device must hold before the first test.
    pub checklist: Vec<(String, String)>,
    /// The same as entries, with the settings that are taken to be unknown.
    pub start: Vec<Entry>,
    pub steps: Vec<GuideStep>,
}

#[derive(Debug, Clone)]
pub struct GuideStep {
    pub test: Arc<TestCase>,
    /// Each of the test's devices, and the bench device that plays it.
    pub devices: Vec<(Device, Device)>,
    /// In an order in which they can be done.
    pub tasks: Vec<Task>,
    pub needs: Vec<Need>,
    pub marks: Vec<Mark>,
    pub opening: Option<Opening>,
    /// What is left of its wait once it is prepared.
    pub waiting: Millis,
}

/// A need of the test, or one of a recipe that the plan takes to hold. Unsurveyed phrases are not among these.
#[derive(Debug, Clone)]
pub struct Need {
    /// On the bench's device.
    pub entry: Entry,
    /// "at least 2 contacts".
    pub words: String,
    /// The plan has no work for it.
    pub is_taken_to_hold: bool,
    /// Several values meet it.
    pub is_wider_name: bool,
    pub is_of_test: bool,
    pub is_of_recipe: bool,
    /// What brings it about, whatever the bench holds.
    pub remedy: Task,
    pub from: Option<Maker>,
}

/// What a step means for one data item on one device.
#[derive(Debug, Clone)]
pub struct Mark {
    pub data: String,
    /// Empty for what the whole bench shares.
    pub device: String,
    pub is_phrase: bool,
    /// "2 contacts", once prepared; `None` if the test does not need it.
    pub need: Option<String>,
    /// What has to be done to it; `None` if it is there already.
    pub work: Option<Work>,
    /// The test that made it, or some of it.
    pub from: Option<Maker>,
    /// What it is before, once prepared, and once the test has run.
    pub have: Entry,
    pub want: Entry,
    pub left: Entry,
    /// What the test does to it, as under leaves: "+1 Email".
    pub leaves: Entry,
    /// `have` and `left` as a sentence says them.
    pub have_in_words: String,
    pub left_in_words: String,
    /// After a pass it is `left`, whatever it was before.
    pub is_certain_afterwards: bool,
    /// The step may take some of it away.
    pub may_shrink: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Maker {
    pub id: String,
    /// In the whole order, from 1.
    pub position: usize,
}

impl Mark {
    pub fn is_reused(&self) -> bool {
        self.need.is_some() && self.work.is_none() && self.from.is_some()
    }

    /// The test itself changes it.
    pub fn is_changed(&self) -> bool {
        self.left != self.want
    }
}

impl GuideStep {
    pub fn time(&self) -> Millis {
        self.tasks.iter().map(|task| task.time).sum()
    }

    pub fn steps_folded(&self) -> usize {
        self.opening.as_ref().map_or(0, Opening::steps_folded)
    }
}

/// "Use PUT 2 as the test's PUT 1, and AUX 1." `devices` are the test's own, each with the bench's that plays it.
pub fn devices_in_words(devices: &[(Device, Device)]) -> String {
    let mut parts = Vec::new();
    for (own, on_bench) in devices {
        parts.push(if own == on_bench { own.to_string() } else { format!("{on_bench} as the test's {own}") });
    }
    if parts.is_empty() { String::new() } else { format!("Use {}.", parts.join(", and ")) }
}

impl Guide {
    /// Replays `steps`, whose tests are `tests` in the same order. Of `conditions`, the model and devices are not used.
    pub fn replay(
        project: &Project,
        tests: &[Arc<TestCase>],
        steps: &[PlacedTest],
        conditions: &Conditions,
    ) -> Result<Self> {
        Self::replay_from(0, project, tests, steps, conditions)
    }

    /// The same for tests that follow another setup group, which has left `conditions.start` behind.
    pub fn replay_after_clearing(
        project: &Project,
        tests: &[Arc<TestCase>],
        steps: &[PlacedTest],
        conditions: &Conditions,
    ) -> Result<Self> {
        Self::replay_from(1, project, tests, steps, conditions)
    }

    fn replay_from(
        first_group: usize,
        project: &Project,
        tests: &[Arc<TestCase>],
        steps: &[PlacedTest],
        conditions: &Conditions,
    ) -> Result<Self> {
        if steps.is_empty() {
            return Ok(Self::default());
        }
        let mut highest: FxHashMap<Key, Device> = FxHashMap::default();
        for (own, number) in steps.iter().flat_map(|step| &step.devices) {
            let known = highest.entry(Key::of(&own.role)).or_insert_with(|| own.clone());
            known.number = known.number.max(*number).max(own.number);
        }
        let has_second_device = highest.values().any(|device| !device.is(&Device::default()));
        let conditions =
            Conditions { model: Some(Model::Stateful), devices: highest.into_values().collect(), ..conditions.clone() };
        let suite = compile(project, tests, &conditions)?;
        let mut setup_groups = Vec::new();
        let mut left_over = LeftOver::at_the_start(&suite);
        let mut first = 0;
        for steps in steps.chunk_by(|one, other| one.setup_group == other.setup_group) {
            let members: Vec<usize> = (first..first + steps.len()).collect();
            let begin = Begin::of_setup_group(first_group + setup_groups.len());
            setup_groups.push(replay::setup_group(project, &suite, &members, steps, begin, &mut left_over));
            first += steps.len();
        }
        Ok(Self { setup_groups, certainty: Certainty::of(&suite), has_second_device })
    }

    pub fn steps(&self) -> impl Iterator<Item = &GuideStep> {
        self.setup_groups.iter().flat_map(|group| &group.steps)
    }

    pub fn preparation(&self) -> Millis {
        self.steps().map(GuideStep::time).sum()
    }

    pub fn waiting(&self) -> Millis {
        self.steps().map(|step| step.waiting).sum()
    }

    pub fn setup(&self) -> Millis {
        self.setup_groups.iter().flat_map(|group| &group.setups).map(|task| task.time).sum()
    }

    pub fn clearing(&self) -> Millis {
        self.setup_groups.iter().flat_map(|group| &group.clearing).map(|task| task.time).sum()
    }

    /// The opening steps that need not be done.
    pub fn steps_folded(&self) -> usize {
        self.steps().map(GuideStep::steps_folded).sum()
    }

    /// Their time, as an estimate.
    pub fn time_folded(&self) -> Millis {
        self.steps().map(|step| step.test.estimated_time_of_steps(step.steps_folded())).sum()
    }

    /// Of the tests' own steps that are not folded.
    pub fn time_of_steps(&self) -> Millis {
        let all: Millis = self.steps().map(|step| step.test.estimated_duration()).sum();
        Millis(all.0 - self.time_folded().0)
    }

    pub fn sentence(&self, task: &Task) -> String {
        if self.has_second_device { task.sentence_on_device() } else { task.sentence() }
    }

    /// "2 contacts on AUX 1", where there is a second device to tell it from.
    pub fn on_device(&self, what: &str, device: &str) -> String {
        if device.is_empty() || !self.has_second_device { what.to_owned() } else { format!("{what} on {device}") }
    }
}
