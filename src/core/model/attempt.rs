//! Attempts: each is one verdict for one test, in a cycle and an environment.

use super::cycle::Status;
use super::{Id, Moment, StepResult};

/// What the rows of a file say of one test in one environment.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct FileAttempt {
    pub test: Id,
    pub environment: String,
    pub tester: String,
    /// When the file says that it was run.
    pub date: Option<Moment>,
    /// `None` for an empty verdict, which only says that the test is wanted in the environment.
    pub status: Option<Status>,
    /// The evidence. Its verdict and its time are not read.
    pub outcome: StepResult,
}
