//! What a project keeps of its work: saved plans and selections, runs, and rounds of feedback.

use std::sync::Arc;

use super::{Device, Entry, Id, Millis, TestCase};

/// What is taken to stay on the bench from one test to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Model {
    /// Devices keep everything from step to step.
    Stateful,
    /// Only what the test just before left counts.
    Stateless,
}

/// A test in its place, with the bench device that plays each of its own.
#[derive(Debug, Clone, PartialEq)]
pub struct PlacedTest {
    pub test: String,
    /// From 0.
    pub setup_group: usize,
    /// Counted through the whole plan, from 0.
    pub closure_group: usize,
    /// The test's own device, and the number of the bench device of that role.
    pub devices: Vec<(Device, u8)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SavedPlan {
    pub name: String,
    pub model: Model,
    /// What the first setup group's bench holds.
    pub start: Vec<Entry>,
    /// Whose learned times it was planned with; empty for the registered times.
    pub tester: String,
    pub steps: Vec<PlacedTest>,
    /// Of the needs, leaves, rules and times that the plan was made from.
    pub fingerprint: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NamedSelection {
    pub name: String,
    pub tests: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Run {
    pub plan: String,
    pub tester: String,
    pub build: String,
    pub environment: String,
    /// Milliseconds since 1970. With the tester it tells a run from others when projects are merged.
    pub started: i64,
}

impl Run {
    pub fn started_text(&self) -> String {
        let started = jiff::Timestamp::from_millisecond(self.started).unwrap_or_default();
        started.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Pass,
    Fail,
    Blocked,
    Skip,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Pass, Self::Fail, Self::Blocked, Self::Skip];

    pub fn word(self) -> &'static str {
        ["Pass", "Fail", "Blocked", "Skip"][self as usize]
    }
}

/// What the tester does to one data item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    SetUp,
    Clear,
    Remove,
    Add,
    Set,
    GetReady,
    MakeSure,
}

impl Work {
    pub fn verb(self) -> &'static str {
        ["Set up", "Clear", "Remove", "Add", "Set", "Get ready", "Make sure"][self as usize]
    }
}

/// One line of a step's preparation.
#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    pub work: Work,
    pub data: String,
    /// How many are added or removed; 1 for other work.
    pub count: u64,
    /// The value that a setting or a flag gets.
    pub value: String,
    /// Empty for what the whole bench shares.
    pub device: String,
    pub how: String,
    pub time: Millis,
    pub assumed: bool,
    /// The time that it took in a run, once it is ticked.
    pub measured: Option<Millis>,
}

impl Task {
    /// "Add 2 Email".
    pub fn sentence(&self) -> String {
        let (verb, data) = (self.work.verb(), &self.data);
        match self.work {
            Work::Add | Work::Remove => format!("{verb} {} {data}", self.count),
            Work::Clear => format!("Clear all {data}"),
            Work::MakeSure => format!("Make sure: {data}"),
            Work::GetReady => format!("Get {data} ready"),
            Work::Set | Work::SetUp if !self.value.is_empty() => format!("{verb} {data} = {}", self.value),
            Work::Set | Work::SetUp => format!("{verb} {data}"),
        }
    }

    pub fn sentence_on_device(&self) -> String {
        if self.device.is_empty() { self.sentence() } else { format!("{} on {}", self.sentence(), self.device) }
    }
}

/// One step of a run. It keeps its own copy of the test, so that later edits leave the run as it was.
#[derive(Debug, Clone, PartialEq)]
pub struct RunStep {
    pub run: Id,
    pub position: usize,
    pub setup_group: usize,
    pub test: Arc<TestCase>,
    pub tasks: Vec<Task>,
    /// What the prepared bench holds of the data that the test needs.
    pub holds: Vec<String>,
    /// What the step changes on the bench, if it goes as planned: once prepared, and once run.
    pub prepared: Vec<Entry>,
    pub left: Vec<Entry>,
    /// What the whole bench held before this step, where that was stated and not inherited.
    pub bench: Option<Vec<Entry>>,
    pub outcome: Outcome,
}

impl RunStep {
    pub fn planned_preparation(&self) -> Millis {
        self.tasks.iter().map(|task| task.time).sum()
    }

    pub fn is_prepared(&self) -> bool {
        self.tasks.iter().all(|task| task.measured.is_some())
    }

    /// Ticks a task `lap` after the tick before, or takes its tick back.
    pub fn tick(&mut self, task: usize, lap: Millis) {
        let measured = &mut self.tasks[task].measured;
        *measured = measured.xor(Some(lap));
        self.outcome.preparation = Some(self.outcome.preparation.unwrap_or_default() + lap);
    }

    /// The lap belongs to no one task unless just one was open, so the others are timed at 0, which is no sample.
    pub fn tick_all(&mut self, lap: Millis) {
        let open = self.tasks.iter().filter(|task| task.measured.is_none()).count();
        self.tasks.iter_mut().for_each(|task| _ = task.measured.get_or_insert(if open == 1 { lap } else { Millis(0) }));
        self.outcome.preparation = Some(self.outcome.preparation.unwrap_or_default() + lap);
    }

    /// `lap` is the time since the last tick. It is the time of the steps only if preparation had ended.
    pub fn conclude(&mut self, verdict: Verdict, lap: Option<Millis>) {
        self.outcome.steps = lap.filter(|_| self.is_prepared()).or(self.outcome.steps);
        self.outcome.verdict = Some(verdict);
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Outcome {
    pub verdict: Option<Verdict>,
    pub note: String,
    pub defects: Vec<String>,
    pub preparation: Option<Millis>,
    pub steps: Option<Millis>,
}

/// One round of selection by feedback.
#[derive(Debug, Clone, PartialEq)]
pub struct FeedbackRound {
    /// `auto`, `feedback` or `random`.
    pub strategy: String,
    pub seed: u64,
    pub groups: Vec<FeedbackGroup>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FeedbackGroup {
    pub tests: Vec<String>,
    /// The saved plan whose runs count for this group.
    pub plan: String,
    /// Typed here, beside those that the runs recorded.
    pub defects: Vec<String>,
}
