//! Records a file of verdicts into a cycle.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::core::exchange::read::results::{self, Defaults, Ids};
use crate::core::execution::ledger::Ledger;
use crate::core::execution::list;
use crate::core::execution::record::{Follows, Overruled, environment_meant, record};
use crate::core::model::attempt::FileAttempt;
use crate::core::model::cycle::Status;
use crate::core::model::example::Outlines;
use crate::core::model::{Id, Key, Moment, Transaction, counted, moment_text, some_of};
use crate::error::{At, Result};
use crate::facade::{Edit, ProjectView, Workspace};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RecordRequest {
    pub file: PathBuf,
    pub cycle: String,
    /// Both stand in where a row names none.
    pub tester: String,
    pub environment: String,
    /// The file's verdicts take the place of everyone's, also those that the cycle has already.
    pub again: bool,
    /// Whether rows with no title have the ids from before a renumbering. With `None`, a cycle from before it
    /// refuses a row in doubt.
    pub has_old_ids: Option<bool>,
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
    in_file: Vec<FileAttempt>,
}

/// What recording a file would come to. In each list the worst verdict is first.
pub struct RecordPreview {
    pub recorded: Recorded,
    pub new: Vec<VerdictRow>,
    pub known: Vec<VerdictRow>,
}

pub struct VerdictRow {
    /// Its id and title.
    pub test: String,
    pub environment: String,
    pub in_file: super::Status,
    pub so_far: super::Status,
    /// Once the file is recorded.
    pub counts: super::Status,
    pub tester: String,
    pub date: String,
}

impl RecordRequest {
    pub fn new(file: &Path, cycle: &str) -> Self {
        Self { file: file.to_owned(), cycle: cycle.to_owned(), ..Self::default() }
    }

    fn apply(&self, transaction: &mut Transaction) -> Result<Recorded> {
        let ids = self.has_old_ids.map(|is_old| if is_old { Ids::Old } else { Ids::New });
        let defaults = Defaults { tester: self.tester.clone(), environment: self.environment.clone(), ids };
        let cycle = list::find(transaction, &self.cycle).ok().map(|cycle| cycle.name);
        let mut file = results::read(&self.file, transaction, cycle.as_deref(), &defaults)?;
        let follows = if self.again { Follows::Everyone } else { Follows::SameTester };
        let recorded =
            record(transaction, &self.cycle, file.identity, &file.attempts, follows).at(self.file.display())?;
        if !recorded.no_longer_failed.is_empty() {
            let (place, ids) = (self.file.display(), some_of(&recorded.no_longer_failed));
            file.doubts.push(format!("{place}: these no longer fail, though no named tester passed them: {ids}"));
        }
        if !recorded.moved_examples.is_empty() {
            let (place, ids) = (self.file.display(), some_of(&recorded.moved_examples));
            file.doubts.push(format!(
                "{place}: examples have moved, and go by today's numbers unless a row repeats an earlier file's: {ids}"
            ));
        }
        Ok(Recorded {
            new: recorded.new,
            known: recorded.known,
            overruled: recorded.overruled.iter().map(in_words).collect(),
            left_out: file.left_out,
            doubts: file.doubts,
            in_file: file.attempts,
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

impl ProjectView {
    pub fn was_renumbered(&self) -> bool {
        !self.project().renumberings.is_empty()
    }

    pub fn preview_record(&self, request: &RecordRequest) -> Result<RecordPreview> {
        let mut transaction = self.project().begin();
        let mut recorded = request.apply(&mut transaction)?;
        let cycle = list::find(&transaction, &request.cycle)?.name;
        let (before, after) = (Ledger::of(self.project(), &cycle), Ledger::of(&transaction, &cycle));
        let row = |test: Id, environment: &str, status: Status, tester: &str, date: Option<Moment>| VerdictRow {
            test: transaction.tests.get(test).map(|it| format!("{}  {}", it.id, it.description)).unwrap_or_default(),
            environment: environment.to_owned(),
            in_file: status.into(),
            so_far: before.status(test, environment).into(),
            counts: after.status(test, environment).into(),
            tester: tester.to_owned(),
            // Midnight stands for a day with no time.
            date: date.map(moment_text).unwrap_or_default().trim_end_matches(" 00:00").to_owned(),
        };
        let (mut new, mut known) = (Vec::new(), Vec::new());
        let mut outlines = Outlines::of(&transaction);
        let mut added = FxHashSet::default();
        for (_, attempt) in transaction.attempts.iter().filter(|(id, _)| self.project().attempts.get(*id).is_none()) {
            let test = attempt.test.id().unwrap_or_default();
            let environment = outlines.name_to_show(test, &attempt.environment);
            new.push(row(test, &environment, attempt.status(), &attempt.tester, attempt.date()));
            // A row that names no environment may have been given the cycle's.
            added.extend([environment.as_str(), ""].map(|name| (test, Key::of(name), attempt.date())));
        }
        for said in std::mem::take(&mut recorded.in_file) {
            if let Some(status) = said.status.filter(|&status| status != Status::NotRun)
                && !added.contains(&(said.test, Key::of(&said.environment), said.date))
            {
                let environment = environment_meant(&transaction, &cycle, &said.environment);
                known.push(row(said.test, environment, status, &said.tester, said.date));
            }
        }
        new.sort_by_key(|row| row.in_file);
        known.sort_by_key(|row| row.in_file);
        // The folders are in the dialog already.
        let folders = request.file.parent().map(|folder| folder.join("").display().to_string()).unwrap_or_default();
        for line in recorded.left_out.iter_mut().chain(&mut recorded.doubts) {
            *line = line.strip_prefix(&folders).unwrap_or(line).to_owned();
        }
        Ok(RecordPreview { recorded, new, known })
    }
}

impl RecordPreview {
    pub fn notices(&self) -> Vec<String> {
        let mut notices = self.recorded.doubts.clone();
        if !self.recorded.overruled.is_empty() {
            let count = counted(self.recorded.overruled.len(), "verdict");
            notices.push(format!("For {count} of the file, another will count: see the column \"Will count\"."));
        }
        notices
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
