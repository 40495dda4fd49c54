//! What the lead says of a cycle: when its build may ship, a remark, and the failures that no longer count.

use super::{Link, TestCase, links_in};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct SignOff {
    /// With `None`, those of the cycle before hold.
    pub criteria: Option<ExitCriteria>,
    pub remark: String,
    pub closed_failures: Vec<ClosedFailure>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct ExitCriteria {
    /// No open failure may have a priority above this.
    pub highest_open_priority: Option<f64>,
    pub runs_all_musts: bool,
    /// In percent.
    pub least_pass_rate: Option<u8>,
}

/// It closes one failure, so a test that fails in a later cycle is open again.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ClosedFailure {
    pub test: Link<TestCase>,
    pub environment: String,
    /// The permanent name of the cycle in which it failed.
    pub failed_in: String,
    pub reason: String,
}

links_in!(SignOff: closed_failures);
links_in!(ClosedFailure: test);
