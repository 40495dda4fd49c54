//! The rounds of selection by feedback that a project keeps.

use super::{Link, SavedPlan, TestCase, links_in};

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
    pub tests: Vec<Link<TestCase>>,
    /// The saved plan whose runs count for this group.
    pub plan: Link<SavedPlan>,
    /// Typed here, beside those that the runs recorded.
    pub defects: Vec<String>,
}

links_in!(FeedbackRound: groups);
links_in!(FeedbackGroup: tests, plan);
