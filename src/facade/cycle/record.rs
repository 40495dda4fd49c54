//! A file of verdicts comes in; an edit that puts them into a cycle goes out.

use std::path::{Path, PathBuf};

use crate::core::execution::{record, verdict_table};
use crate::core::model::Transaction;
use crate::error::{At, Result};
use crate::facade::{Edit, Workspace};

/// What a file of verdicts came to.
pub struct Recorded {
    pub new: usize,
    pub in_file: usize,
}

/// `tester` and `environment` stand in where a row names none.
fn record_file(
    transaction: &mut Transaction,
    path: &Path,
    cycle: &str,
    tester: &str,
    environment: &str,
) -> Result<Recorded> {
    let mut rows = verdict_table::read(path)?;
    for row in &mut rows {
        if row.tester.is_empty() {
            row.tester = tester.trim().to_owned();
        }
        if row.environment.is_empty() {
            row.environment = environment.trim().to_owned();
        }
    }
    let new = record(transaction, cycle, &rows).at(path.display())?;
    Ok(Recorded { new, in_file: rows.iter().filter(|row| row.outcome.verdict.is_some()).count() })
}

impl Edit {
    pub fn record_file(path: PathBuf, cycle: String) -> Self {
        Self::new("record verdicts", move |transaction| {
            record_file(transaction, &path, &cycle, "", "")?;
            Ok(None)
        })
    }
}

impl Workspace {
    /// It works while the project is open elsewhere, since verdicts go into the team folder.
    pub(crate) fn record(&mut self, path: &Path, cycle: &str, tester: &str, environment: &str) -> Result<Recorded> {
        let mut transaction = self.project.begin();
        let recorded = record_file(&mut transaction, path, cycle, tester, environment)?;
        self.commit(transaction, "record verdicts")?;
        Ok(recorded)
    }
}
