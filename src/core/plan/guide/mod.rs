//! A plan replayed with state. Its tests come in, in order; what the tester does and finds at each step goes out.

mod replay;
mod tasks;

use std::sync::Arc;

use rustc_hash::FxHashMap;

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
    pub setups: Vec<Task>,
    pub devices: Vec<Device>,
    /// What each device must hold before the first test.
    pub checklist: Vec<(String, String)>,
    pub steps: Vec<GuideStep>,
}

#[derive(Debug, Clone)]
pub struct GuideStep {
    pub test: Arc<TestCase>,
    /// Each of the test's devices, and the bench device that plays it.
    pub devices: Vec<(Device, Device)>,
    /// In an order in which they can be done.
    pub tasks: Vec<Task>,
    pub marks: Vec<Mark>,
    /// What is left of its wait once it is prepared.
    pub waiting: Millis,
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
    /// `have` and `left` as a sentence says them.
    pub have_in_words: String,
    pub left_in_words: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Maker {
    pub id: String,
    /// In the whole order, from 1.
    pub position: usize,
}

/// What a tester does with the steps that only bring about a test's needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// The test has none, or nothing says what they bring about.
    None,
    /// This many are done already, since the needs hold.
    Done(usize),
    /// This many are one way to prepare.
    WayToPrepare(usize),
}

impl Opening {
    pub fn of(test: &TestCase, has_work: bool) -> Self {
        let count = test.opening_steps.min(test.steps.len().saturating_sub(1));
        if count == 0 || test.needs.is_empty() {
            Self::None
        } else if has_work {
            Self::WayToPrepare(count)
        } else {
            Self::Done(count)
        }
    }

    pub fn steps_spared(self) -> usize {
        if let Self::Done(count) = self { count } else { 0 }
    }

    pub fn sentence(self) -> Option<String> {
        match self {
            Self::None => None,
            Self::Done(1) => Some("Step 1 is done already; start at 2".into()),
            Self::Done(count) => Some(format!("Steps 1 to {count} are done already; start at {}", count + 1)),
            Self::WayToPrepare(1) => Some("Step 1 is a way to prepare this".into()),
            Self::WayToPrepare(count) => Some(format!("Steps 1 to {count} are a way to prepare this")),
        }
    }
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

    pub fn opening(&self) -> Opening {
        Opening::of(&self.test, self.tasks.iter().any(|task| task.work != Work::MakeSure))
    }
}

impl Guide {
    /// Replays `steps`, whose tests are `tests` in the same order. Of `conditions`, the model and devices are not used.
    pub fn replay(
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
        let mut first = 0;
        for steps in steps.chunk_by(|one, other| one.setup_group == other.setup_group) {
            let members: Vec<usize> = (first..first + steps.len()).collect();
            let problem = suite.problem(&members, Begin::of_setup_group(setup_groups.len()));
            setup_groups.push(replay::setup_group(project, &suite, &problem, steps));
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

    /// The opening steps that need not be done.
    pub fn steps_spared(&self) -> usize {
        self.steps().map(|step| step.opening().steps_spared()).sum()
    }

    /// "2 contacts on AUX 1", where there is a second device to tell it from.
    pub fn on_device(&self, what: &str, device: &str) -> String {
        if device.is_empty() || !self.has_second_device { what.to_owned() } else { format!("{what} on {device}") }
    }
}
