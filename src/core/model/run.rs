//! A run, which is one tester's share of a cycle, and its steps with what came of each.

use std::sync::Arc;

use super::{Amount, Data, Device, Entry, Id, Link, Millis, Model, SavedPlan, Task, TestCase, links_in};

/// A moment on the wall clock, in milliseconds since 1970.
pub type Moment = i64;

#[cfg(test)]
thread_local! {
    /// Lets a test play a computer whose clock is wrong.
    pub static CLOCK_ERROR: std::cell::Cell<i64> = const { std::cell::Cell::new(0) };
}

pub fn now() -> Moment {
    let now = jiff::Timestamp::now().as_millisecond();
    #[cfg(test)]
    let now = now + CLOCK_ERROR.get();
    now
}

/// "2026-03-02 14:05", in this computer's time zone.
pub fn moment_text(moment: Moment) -> String {
    let moment = jiff::Timestamp::from_millisecond(moment).unwrap_or_default();
    moment.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Run {
    /// The permanent name of the cycle.
    pub cycle: String,
    pub tester: String,
    pub build: String,
    /// The saved plan that it began as, if any.
    pub plan: Link<SavedPlan>,
    /// What replanning goes by. `None` is the usual one for its tests.
    pub model: Option<Model>,
    pub started: Moment,
}

links_in!(Run: plan);

impl Run {
    pub fn started_text(&self) -> String {
        moment_text(self.started)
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
        match self {
            Self::Pass => "Pass",
            Self::Fail => "Fail",
            Self::Blocked => "Blocked",
            Self::Skip => "Skip",
        }
    }

    /// Whether the tester went through the test, and so changed the bench.
    pub fn was_run(self) -> bool {
        matches!(self, Self::Pass | Self::Fail)
    }
}

/// One step of a run. It keeps its own copy of the test, so that later edits leave the run as it was.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct RunStep {
    pub run: Id,
    pub position: usize,
    pub setup_group: usize,
    /// The test in the project, which may have been renamed or removed since.
    pub of: Link<TestCase>,
    pub test: Arc<TestCase>,
    pub environment: String,
    /// Each of the test's own devices, and the number of the bench device that plays it.
    pub devices: Vec<(Device, u8)>,
    /// Its equipment was not available, so it stays behind the others when the rest is ordered again.
    pub is_put_off: bool,
    pub tasks: Vec<Task>,
    /// The test's needs, on the bench's devices.
    pub needs: Vec<Entry>,
    /// What the prepared bench is believed to hold, of what is needed or was changed in preparing.
    pub prepared: Vec<Entry>,
    /// What the test leaves, on the bench's devices.
    pub left: Vec<Entry>,
    /// What the whole bench held before this step, where that was stated and not inherited.
    pub bench: Option<Vec<Entry>>,
    /// Its verdict is that of the step's attempt. The step itself is stored without one.
    pub outcome: StepResult,
}

links_in!(RunStep: of, test, tasks, needs, prepared, left, bench, outcome);

/// The part of a step that is worked out again once a run has left its plan. Its tasks have no ticks.
#[derive(Debug, Clone, PartialEq)]
pub struct Preparation {
    pub tasks: Vec<Task>,
    pub prepared: Vec<Entry>,
    pub left: Vec<Entry>,
}

impl RunStep {
    pub fn preparation(&self) -> Preparation {
        let tasks = self.tasks.iter().map(|task| Task { measured: None, ..task.clone() }).collect();
        Preparation { tasks, prepared: self.prepared.clone(), left: self.left.clone() }
    }

    pub fn set_preparation(&mut self, preparation: Preparation) {
        Preparation { tasks: self.tasks, prepared: self.prepared, left: self.left } = preparation;
    }

    /// A check is no work.
    pub fn has_work_on(&self, entry: &Entry) -> bool {
        self.tasks.iter().any(|task| !task.is_check() && task.is_for(entry))
    }

    /// The bench device that plays one of the test's own.
    pub fn on_bench(&self, own: &Device) -> Device {
        let number = self.devices.iter().find(|(other, _)| other.is(own)).map_or(own.number, |(_, number)| *number);
        Device { role: own.role.clone(), number }
    }

    pub fn devices_reset(&self) -> Vec<Device> {
        let resets = self.test.leaves.iter().filter(|entry| entry.amount == Amount::Reset);
        resets.map(|entry| self.on_bench(&entry.device)).collect()
    }

    pub fn planned_preparation(&self) -> Millis {
        self.tasks.iter().map(|task| task.time).sum()
    }

    /// Of the tasks that are not ticked, as planned.
    pub fn preparation_left(&self) -> Millis {
        self.tasks.iter().filter(|task| task.measured.is_none()).map(|task| task.time).sum()
    }

    pub fn is_prepared(&self) -> bool {
        self.tasks.iter().all(|task| task.measured.is_some())
    }

    pub fn is_open(&self) -> bool {
        self.outcome.verdict.is_none()
    }

    /// The test passed on the bench that was planned for it, which confirms its needs.
    pub fn went_as_planned(&self) -> bool {
        self.outcome.verdict == Some(Verdict::Pass) && self.outcome.surprises.is_empty()
    }
}

impl Task {
    /// Whether it works on the data and the device of `entry`.
    pub fn is_for(&self, entry: &Entry) -> bool {
        self.data == entry.name && (self.device.is_empty() || self.device == entry.device.to_string())
    }
}

/// What came of one test.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct StepResult {
    pub verdict: Option<Verdict>,
    /// When the first verdict was given.
    pub ended: Option<Moment>,
    pub note: String,
    pub defects: Vec<String>,
    /// What happened in place of the expected result.
    pub actual: String,
    /// One for each of the test's own steps, as far as the last that has one.
    pub step_verdicts: Vec<Option<Verdict>>,
    pub attachments: Vec<Attachment>,
    /// The id of the test that it runs after and that did not pass.
    pub blocked_by: String,
    pub surprises: Vec<Surprise>,
    /// The measured times.
    pub preparation: Option<Millis>,
    pub steps: Option<Millis>,
}

links_in!(StepResult: surprises);

/// A file that is kept in the team folder.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Attachment {
    /// What the tester's own file was called.
    pub name: String,
    /// The SHA-256 of its content, in hexadecimal.
    pub digest: String,
    pub bytes: u64,
}

/// How the bench differed from what the plan believed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SurpriseKind {
    /// The plan took a need to hold, and the tester had to bring it about.
    NotThere,
    /// The plan asked for work on a need that held.
    ThereAlready,
    /// The tester had to prepare something that the test does not list.
    AlsoHadTo,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Surprise {
    pub kind: SurpriseKind,
    /// The data item or the unsurveyed phrase. Empty for [`SurpriseKind::AlsoHadTo`].
    pub data: Link<Data>,
    /// The need, on the bench's device. `None` for a phrase and for typed work.
    pub entry: Option<Entry>,
    /// The need in words, or what the tester typed.
    pub text: String,
    /// What putting it right took, where no task measures that.
    pub time: Millis,
}

links_in!(Surprise: data, entry);
