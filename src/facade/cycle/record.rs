//! Records a file of verdicts into a cycle.

use std::path::{Path, PathBuf};

use crate::core::exchange::read::results::{self, Defaults};
use crate::core::execution::record::{Follows, Overruled, record};
use crate::core::model::{Transaction, counted};
use crate::error::{At, Result};
use crate::facade::{Edit, Workspace};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RecordRequest {
    pub file: PathBuf,
    pub cycle: String,
    /// Both stand in where a row names none.
    pub tester: String,
    pub environment: String,
    /// The file's verdicts take the place of everyone's, also those that the cycle has already.
    pub again: bool,
}

/// What a file of verdicts came to.
pub struct Recorded {
    pub new: usize,
    /// The verdicts that the cycle had already.
    pub known: usize,
    /// A sentence for each verdict in whose place another counts.
    pub overruled: Vec<String>,
    pub left_out: Vec<String>,
    pub doubts: Vec<String>,
}

impl RecordRequest {
    pub fn new(file: &Path, cycle: &str) -> Self {
        Self { file: file.to_owned(), cycle: cycle.to_owned(), ..Self::default() }
    }

    fn apply(&self, transaction: &mut Transaction) -> Result<Recorded> {
        let defaults = Defaults { tester: self.tester.clone(), environment: self.environment.clone() };
        let file = results::read(&self.file, transaction, &defaults)?;
        let source = self.file.file_name().unwrap_or_default().display().to_string();
        let follows = if self.again { Follows::Everyone } else { Follows::SameTester };
        let recorded = record(transaction, &self.cycle, &source, &file.attempts, follows).at(self.file.display())?;
        Ok(Recorded {
            new: recorded.new,
            known: recorded.known,
            overruled: recorded.overruled.iter().map(in_words).collect(),
            left_out: file.left_out,
            doubts: file.doubts,
        })
    }
}

fn in_words(Overruled { test, environment, in_file, counts, was_known }: &Overruled) -> String {
    let place = if environment.is_empty() { test.clone() } else { format!("{test} in {environment}") };
    let fate = if *was_known { "was there already" } else { "is recorded" };
    format!("{place}: {} {fate}, and {} counts", in_file.word(), counts.word())
}

impl Recorded {
    pub fn summary(&self, cycle: &str) -> String {
        let mut text = format!("Recorded {} in {}", counted(self.new, "verdict"), cycle.trim());
        if self.known > 0 {
            text += &format!("; {} there already", self.known);
        }
        text
    }
}

impl Edit {
    pub fn record_file(request: RecordRequest) -> Self {
        Self::new("record verdicts", move |transaction| request.apply(transaction).map(|_| None))
    }
}

impl Workspace {
    /// It works while the project is open elsewhere, since verdicts go into the team folder.
    pub(crate) fn record(&mut self, request: &RecordRequest) -> Result<Recorded> {
        let mut transaction = self.project.begin();
        let recorded = request.apply(&mut transaction)?;
        self.commit(transaction, "record verdicts")?;
        Ok(recorded)
    }
}
