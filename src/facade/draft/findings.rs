//! What the check flags, for a table.

use crate::core::draft::check::{self, Split};
use crate::core::model::Project;
use crate::facade::Edit;

#[derive(Debug, Clone)]
pub struct FindingView {
    /// The id of the test, and the name of the data item. Either may be empty.
    pub test: String,
    pub item: String,
    pub says: String,
    split: Option<Split>,
}

impl FindingView {
    pub(super) fn all_in(accepted: &Project) -> Vec<Self> {
        let mut views = Vec::new();
        for finding in check::findings(accepted) {
            let test = finding.test.and_then(|id| accepted.tests.get(id));
            let test = test.map(|test| test.id.clone()).unwrap_or_default();
            views.push(Self { test, item: finding.item, says: finding.says, split: finding.split });
        }
        views
    }

    /// Where the finding is a wait among the steps, the edit that splits the test there.
    pub fn split(&self) -> Option<Edit> {
        let Split { test, step, wait } = self.split?;
        Some(Edit::new(format!("split test {}", self.test), move |transaction| {
            transaction.split_test(test, step, wait).map(Some)
        }))
    }
}
