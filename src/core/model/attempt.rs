//! Attempts: each is one verdict for one test, in a cycle and an environment. `execution::ledger` says which counts.

use sha2::{Digest, Sha256};

use super::cycle::Status;
use super::example::Outlines;
use super::{Change, Id, Link, Listed, Moment, Project, Step, StepResult, TestCase, Transaction, links_in};

/// Stands behind the id of a test that was run and removed, once another test has that id.
pub const REMOVED: &str = " (removed)";

/// Once it is stored, only its evidence changes, and whether it was taken back. It is never deleted.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Attempt {
    /// The cycle's permanent name.
    pub cycle: String,
    pub test: Link<TestCase>,
    /// The [`TestText`] as it was run. Format 2 kept none.
    pub text: Option<Id>,
    /// An outline's example is named by its values, but in format 2 by its number.
    pub environment: String,
    pub tester: String,
    pub made: Made,
    /// The step of a run that it concluded.
    pub step: Option<Id>,
    /// The name of the file that it was recorded from.
    pub source: String,
    /// The attempts that it takes the place of. Its writer saw each.
    pub follows: Vec<Id>,
    /// It was a mistake, and counts for nothing.
    pub is_taken_back: bool,
    /// With no verdict, it says "not run".
    pub outcome: StepResult,
}

links_in!(Attempt: test);

/// How an attempt came to be. That decides what its time says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Made {
    /// Its time is by the tester's own clock.
    #[default]
    InWindow,
    /// From a file with no date. Its time is only that of recording.
    FromFile,
    /// From a file that says when it was run.
    OnDate,
    /// From a file that says only on which day. Its time is the start of that day.
    OnDay,
    /// By a release that wrote format 2, where the later verdict counted.
    InFormat2,
}

impl Attempt {
    pub fn status(&self) -> Status {
        Status::of(self.outcome.verdict)
    }

    pub fn ended(&self) -> Moment {
        self.outcome.ended.unwrap_or_default()
    }

    /// When it was run, where that is known.
    pub fn date(&self) -> Option<Moment> {
        if self.made == Made::FromFile { None } else { self.outcome.ended }
    }

    pub fn has_date_from_a_file(&self) -> bool {
        matches!(self.made, Made::OnDate | Made::OnDay)
    }

    /// Given on the Cycle screen, to settle or correct what testers said.
    pub fn is_a_ruling(&self) -> bool {
        self.made == Made::InWindow && self.step.is_none()
    }
}

/// What a tester read of a test. It is kept once, however many attempts ran it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct TestText {
    pub suite: String,
    pub description: String,
    pub summary: String,
    pub preconditions: String,
    pub steps: Vec<Step>,
}

links_in!(TestText:);

impl TestText {
    pub fn of(test: &TestCase) -> Self {
        Self {
            suite: test.suite.clone(),
            description: test.description.clone(),
            summary: test.summary.clone(),
            preconditions: test.preconditions.clone(),
            steps: test.steps.clone(),
        }
    }

    /// The same on every computer. Stored attempts hold it, so what goes into it must not change.
    pub fn id(&self) -> Id {
        let mut parts = vec![&self.suite, &self.description, &self.summary, &self.preconditions];
        for step in &self.steps {
            parts.extend([&step.action, &step.expected]);
        }
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        let digest = hasher.finalize();
        Id(u64::from_le_bytes(std::array::from_fn(|index| digest[index])))
    }

    pub fn is_that_of(&self, test: &TestCase) -> bool {
        let own = (&self.suite, &self.description, &self.summary, &self.preconditions, &self.steps);
        own == (&test.suite, &test.description, &test.summary, &test.preconditions, &test.steps)
    }

    /// `test` with this text.
    pub fn in_place_of(&self, test: &TestCase) -> TestCase {
        let Self { suite, description, summary, preconditions, steps } = self.clone();
        TestCase { suite, description, summary, preconditions, steps, ..test.clone() }
    }
}

/// What the rows of a file say of one test in one environment.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct FileAttempt {
    pub test: Id,
    pub environment: String,
    pub tester: String,
    /// When the file says that it was run.
    pub date: Option<Moment>,
    /// `None` for an empty verdict, which says nothing.
    pub status: Option<Status>,
    /// The evidence. Its verdict and its time are not read.
    pub outcome: StepResult,
}

impl Transaction {
    /// Adds an attempt that ran `test` as it reads there.
    pub fn add_attempt(&mut self, attempt: Attempt, test: &TestCase) -> Id {
        let text = TestText::of(test);
        let text_id = text.id();
        if self.texts.get(text_id).is_none() {
            self.put(Some(text_id), text);
        }
        let environment = Outlines::of(self).name_to_store(attempt.test.id().unwrap_or_default(), &attempt.environment);
        self.put(None, Attempt { text: Some(text_id), environment, ..attempt })
    }

    pub fn take_back(&mut self, id: Id) {
        if let Some(attempt) = self.attempts.get(id) {
            let attempt = Attempt { is_taken_back: true, ..Attempt::clone(attempt) };
            self.put(Some(id), attempt);
        }
    }
}

impl Project {
    /// Makes the change for Undo take attempts back where it would delete them. Their texts stay.
    pub fn spare_attempts(&self, undoing: &mut Change) {
        undoing.edits.retain(|(id, listed)| listed.is_some() || self.texts.get(*id).is_none());
        for (id, listed) in &mut undoing.edits {
            if listed.is_none()
                && let (Some(place), Some(attempt)) = (self.attempts.place_of(*id), self.attempts.get(*id))
            {
                let record = Attempt { is_taken_back: true, ..Attempt::clone(attempt) }.into();
                *listed = Some(Listed { place, record });
            }
        }
    }
}
