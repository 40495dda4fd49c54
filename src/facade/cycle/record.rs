//! A file of verdicts comes in; an edit that puts them into a cycle goes out.

use std::path::{Path, PathBuf};

use crate::core::exchange::read::results::{self, Defaults};
use crate::core::execution::{RecordedVerdict, record};
use crate::core::model::cycle::Status;
use crate::core::model::{StepResult, Transaction, Verdict};
use crate::error::{At, Result};
use crate::facade::{Edit, Workspace};

/// What a file of verdicts came to.
pub struct Recorded {
    pub new: usize,
    pub in_file: usize,
    pub left_out: Vec<String>,
    pub doubts: Vec<String>,
}

/// `tester` and `environment` stand in where a row names none.
fn record_file(
    transaction: &mut Transaction,
    path: &Path,
    cycle: &str,
    tester: &str,
    environment: &str,
) -> Result<Recorded> {
    let file = results::read(path, transaction, &Defaults { tester: tester.into(), environment: environment.into() })?;
    let mut rows = Vec::new();
    for attempt in file.attempts {
        let verdict = Verdict::ALL.into_iter().find(|&verdict| Some(Status::of(Some(verdict))) == attempt.status);
        let test = transaction.tests.link_to(attempt.test).unwrap_or_default().to_string();
        let outcome = StepResult { verdict, ..attempt.outcome };
        rows.push(RecordedVerdict { test, environment: attempt.environment, tester: attempt.tester, outcome });
    }
    let new = record(transaction, cycle, &rows).at(path.display())?;
    Ok(Recorded {
        new,
        in_file: rows.iter().filter(|row| row.outcome.verdict.is_some()).count(),
        left_out: file.left_out,
        doubts: file.doubts,
    })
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
