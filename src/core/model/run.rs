//! A run of a saved plan, and its steps with what came of each.

use std::sync::Arc;

use super::{Entry, Id, Link, Millis, SavedPlan, Task, TestCase, links_in};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Run {
    pub plan: Link<SavedPlan>,
    pub tester: String,
    pub build: String,
    pub environment: String,
    /// Milliseconds since 1970. With the tester it tells a run from others when projects are merged.
    pub started: i64,
}

links_in!(Run: plan);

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

/// One step of a run. It keeps its own copy of the test, so that later edits leave the run as it was.
#[derive(Debug, Clone, PartialEq)]
pub struct RunStep {
    pub run: Id,
    pub position: usize,
    pub setup_group: usize,
    /// The test in the project, which may have been renamed or removed since.
    pub of: Link<TestCase>,
    pub test: Arc<TestCase>,
    pub tasks: Vec<Task>,
    /// What the prepared bench holds of the data that the test needs.
    pub holds: Vec<String>,
    /// What the step changes on the bench, if it goes as planned: once prepared, and once run.
    pub prepared: Vec<Entry>,
    pub left: Vec<Entry>,
    /// What the whole bench held before this step, where that was stated and not inherited.
    pub bench: Option<Vec<Entry>>,
    pub outcome: StepResult,
}

links_in!(RunStep: of, test, tasks, prepared, left, bench);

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
pub struct StepResult {
    pub verdict: Option<Verdict>,
    pub note: String,
    pub defects: Vec<String>,
    pub preparation: Option<Millis>,
    pub steps: Option<Millis>,
}
