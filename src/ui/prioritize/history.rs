//! The results that the user has been through, for undo and redo.

use std::sync::Arc;

use crate::facade::prioritize::ResultView;

/// Each holds a whole plan, so there is a limit.
const MOST_UNDO_STEPS: usize = 100;

/// Differs whenever another result is shown, so that what was worked out from the last one is made again.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Version(u64);

/// A result that undo or redo leads to.
struct Step {
    /// "move W3".
    label: String,
    result: Arc<ResultView>,
}

pub struct History {
    current: Arc<ResultView>,
    version: Version,
    earlier: Vec<Step>,
    later: Vec<Step>,
}

impl History {
    pub fn new(result: Arc<ResultView>) -> Self {
        Self { current: result, version: Version::default(), earlier: Vec::new(), later: Vec::new() }
    }

    pub fn current(&self) -> &Arc<ResultView> {
        &self.current
    }

    pub fn version(&self) -> Version {
        self.version
    }

    /// What undo and redo would do.
    pub fn labels(&self) -> [Option<String>; 2] {
        [self.earlier.last(), self.later.last()].map(|step| Some(step?.label.clone()))
    }

    /// Shows `result` with no step of undo, and gives the one that was shown.
    pub fn replace(&mut self, result: Arc<ResultView>) -> Arc<ResultView> {
        self.version.0 += 1;
        std::mem::replace(&mut self.current, result)
    }

    pub fn push(&mut self, label: String, result: Arc<ResultView>) {
        let result = self.replace(result);
        if self.earlier.len() == MOST_UNDO_STEPS {
            self.earlier.remove(0);
        }
        self.earlier.push(Step { label, result });
        self.later.clear();
    }

    pub fn undo(&mut self) {
        if let Some(Step { label, result }) = self.earlier.pop() {
            let result = self.replace(result);
            self.later.push(Step { label, result });
        }
    }

    pub fn redo(&mut self) {
        if let Some(Step { label, result }) = self.later.pop() {
            let result = self.replace(result);
            self.earlier.push(Step { label, result });
        }
    }
}
