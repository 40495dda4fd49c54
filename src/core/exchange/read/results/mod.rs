//! Reads a file of results as attempts at the project's tests.
//!
//! `sheets` opens the file, `header` finds its tables and `rows` reads them. `matching` tells which test each row is
//! about, and `fold` makes attempts of the rows. A verdict is never passed over in silence: one that cannot be read, or
//! that belongs to no test, refuses the file.

mod columns;
mod date_order;
mod dates;
mod fold;
mod header;
mod matching;
mod old_ids;
mod other_forms;
mod rows;
mod sheets;
#[cfg(test)]
mod tests;
pub mod words;

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;

pub use columns::{Environments, ResultColumn, ResultColumns};
use matching::{Match, Tests};
pub use old_ids::Ids;
use rows::{Block, Entry};

use super::layout::{Layout, Layouts};
use super::text::excerpt;
use crate::core::exchange::{fingerprint_of, names_of};
use crate::core::model::attempt::FileAttempt;
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Key, Project, RecordedFile, some_of};
use crate::error::{Result, refuse};

/// What stands in where a row names none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Defaults {
    pub tester: String,
    pub environment: String,
    /// For rows with no title.
    pub ids: Option<Ids>,
}

#[derive(Debug, Clone, Default)]
pub struct ResultFile {
    pub attempts: Vec<FileAttempt>,
    /// All but its cycle.
    pub identity: RecordedFile,
    /// Each sheet, column, row or note that is in no attempt, as "place: what".
    pub left_out: Vec<String>,
    /// Where the file could be read in more than one way, and which was taken.
    pub doubts: Vec<String>,
}

/// What the project knows that helps to read a file.
struct Context<'a> {
    tests: Tests<'a>,
    environments: Environments,
    layouts: Layouts,
}

#[derive(Default)]
struct Remarks {
    left_out: Vec<String>,
    doubts: Vec<String>,
}

impl Remarks {
    fn leave_out(&mut self, place: &str, what: impl std::fmt::Display) {
        self.left_out.push(format!("{place}: {what}"));
    }

    fn doubt(&mut self, place: &str, what: impl std::fmt::Display) {
        self.doubts.push(format!("{place}: {what}"));
    }
}

/// `cycle` is the permanent name of the cycle that the file is for, unless that is new.
pub fn read(path: &Path, project: &Project, cycle: Option<&str>, defaults: &Defaults) -> Result<ResultFile> {
    let place = path.display().to_string();
    let file = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut environments: Vec<String> =
        project.cycles.values().flat_map(|it| it.choices.environments.clone()).collect();
    environments.sort();
    environments.dedup();
    let context = Context {
        tests: Tests::of(project, &file),
        environments: Environments(environments),
        layouts: Layouts::new(Layout::default(), project),
    };
    let mut remarks = Remarks::default();
    let blocks = blocks_in(path, &context, &mut remarks)?;
    let mut matches = context.tests.find_all(&blocks);
    old_ids::settle(&blocks, &mut matches, &context.tests, project, cycle, defaults.ids, &mut remarks)?;
    check_titles(&place, &blocks, &matches, project, &mut remarks)?;
    let mut entries = entries_of_tests(&place, blocks, &matches, project, &mut remarks)?;

    let identity = RecordedFile {
        name: names_of(path).pop().unwrap_or_default(),
        fingerprint: fingerprint_of(path),
        verdicts: digest_of_verdicts(&entries),
        date_order: date_order::settle(&mut entries, project, cycle, &mut remarks),
        cycle: String::new(),
    };
    for (_, entry) in &mut entries {
        if entry.environment.is_empty() {
            defaults.environment.trim().clone_into(&mut entry.environment);
        }
    }
    let mut attempts = fold::attempts_of(entries, project);
    for attempt in attempts.iter_mut().filter(|attempt| attempt.tester.is_empty()) {
        defaults.tester.trim().clone_into(&mut attempt.tester);
    }
    note_evidence_without_verdict(&place, &attempts, project, &mut remarks);
    Ok(ResultFile { attempts, identity, left_out: remarks.left_out, doubts: remarks.doubts })
}

fn blocks_in(path: &Path, context: &Context, remarks: &mut Remarks) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    let mut has_table = false;
    for grid in sheets::read(path, context, remarks)? {
        let (tables, above) = header::tables_in(&grid, &context.layouts, &context.environments);
        let mut unread = Vec::new();
        for table in &tables {
            match rows::read(&grid, table, context, remarks) {
                Some(more) => blocks.extend(more),
                None => unread.push(table),
            }
        }
        if unread.len() == tables.len() {
            remarks.leave_out(&grid.place, "the whole sheet, since it has no columns of tests and verdicts");
            continue;
        }
        has_table = true;
        if grid.rows.iter().any(|row| row.filled().any(|cell| cell.contains("results may be missing"))) {
            remarks.doubt(&grid.place, "it says itself that results may be missing");
        }
        for table in unread {
            remarks
                .leave_out(&grid.place_of(&table.header), "the table, since it has no columns of tests and verdicts");
        }
        let above = above.iter().filter(|row| !row.cell(0).starts_with("sep="));
        let texts: Vec<String> = above.map(|row| excerpt(&row.filled().collect::<Vec<_>>().join(" "))).collect();
        if !texts.is_empty() {
            remarks.leave_out(&grid.place, format!("what stands above the table: {}", some_of(texts)));
        }
    }
    if !has_table {
        let hidden = if remarks.left_out.iter().any(|what| what.ends_with("hidden")) { " that is shown" } else { "" };
        refuse!(
            "{}: no table{hidden} has columns such as id and verdict, with pass, fail, blocked or skip in it",
            path.display()
        );
    }
    Ok(blocks)
}

/// Refuses the results of another suite that uses the same ids.
fn check_titles(
    place: &str,
    blocks: &[Block],
    matches: &[Match],
    project: &Project,
    remarks: &mut Remarks,
) -> Result<()> {
    let mut retitled = Vec::new();
    let mut renumbered = Vec::new();
    let mut agreeing = FxHashSet::default();
    for (block, found) in blocks.iter().zip(matches) {
        let Some(test) = found.test().and_then(|test| project.tests.get(test)) else { continue };
        match found {
            Match::Retitled(record) => retitled.push((*record, block, test)),
            Match::Renumbered(record) => {
                renumbered.push(format!("{} as {}", block.naming.id, test.id));
                agreeing.insert(*record);
            }
            _ => agreeing.extend(found.test()),
        }
    }
    retitled.retain(|(record, block, _)| !agreeing.contains(record) && block.has_verdict());
    retitled.dedup_by_key(|(record, ..)| *record);
    if let Some((_, block, test)) = retitled.first() {
        let (in_file, in_project) = (excerpt(&block.naming.title), excerpt(&test.description));
        if retitled.len() > agreeing.len() {
            refuse!(
                "{}: nothing was recorded, because these seem to be results of other tests with the same ids: {} is \
                 {in_file} here and {in_project} in the project. If they are the same, import the file first or take out its titles",
                block.place,
                test.id
            );
        }
        let ids = some_of(retitled.iter().map(|(.., test)| &test.id));
        remarks.doubt(place, format!("taken by their ids, although the project has other titles for them: {ids}"));
    }
    renumbered.dedup();
    if !renumbered.is_empty() {
        let ids = some_of(renumbered);
        remarks.doubt(place, format!("taken by their titles, which the project has under other ids: {ids}"));
    }
    Ok(())
}

fn entries_of_tests(
    place: &str,
    blocks: Vec<Block>,
    matches: &[Match],
    project: &Project,
    remarks: &mut Remarks,
) -> Result<Vec<(Id, Entry)>> {
    let last_known = matches.iter().rposition(|found| found.test().is_some());
    let mut entries = Vec::new();
    let mut unknown = Vec::new();
    let mut passed_over = Vec::new();
    for (index, (block, found)) in blocks.into_iter().zip(matches).enumerate() {
        let name = block.name();
        if let Some(test) = found.test() {
            if let Some(entry) = block.entries.iter().find(|entry| entry.is_unread()) {
                let (place, cell) = (&entry.place, excerpt(&entry.verdict));
                refuse!("{place}: {cell} is no verdict; write pass, fail, blocked or skip, or leave it empty");
            }
            entries.extend(block.entries.into_iter().map(|entry| (test, entry)));
        } else if *found == Match::Removed
            || !block.has_verdict()
            || (block.may_be_legend && last_known.is_some_and(|last| last < index))
        {
            if !block.naming.id.is_empty() || block.entries.iter().any(Entry::says_something) {
                passed_over.push(if name.is_empty() { format!("row {}", block.row) } else { name });
            }
        } else if let Match::Several(tests) = found {
            let ids = some_of(tests.iter().filter_map(|&test| Some(&project.tests.get(test)?.id)));
            refuse!("{}: nothing was recorded, because {name} may be any of {ids}; write which", block.place);
        } else if name.is_empty() {
            refuse!("{}: it has a verdict and no id", block.place);
        } else if unknown.last() != Some(&name) {
            unknown.push(name);
        }
    }
    if !unknown.is_empty() {
        refuse!("{place}: nothing was recorded, because the project has no test {}", some_of(unknown));
    }
    if !passed_over.is_empty() {
        remarks.leave_out(place, format!("rows that are no test of the project: {}", some_of(passed_over)));
    }
    Ok(entries)
}

/// The words count, since "Retest" in the place of "Pending" is news.
fn digest_of_verdicts(entries: &[(Id, Entry)]) -> Id {
    let mut lines = BTreeSet::new();
    for (test, entry) in entries.iter().filter(|(_, entry)| entry.status.is_some()) {
        lines.insert(Key::of(&format!("{} {} {} {}", test.0, entry.environment, entry.tester, entry.verdict)));
    }
    Id::from_texts(&lines.iter().map(Key::as_str).collect::<Vec<_>>())
}

fn note_evidence_without_verdict(place: &str, attempts: &[FileAttempt], project: &Project, remarks: &mut Remarks) {
    let said_in_vain = attempts.iter().filter(|attempt| {
        matches!(attempt.status, None | Some(Status::NotRun)) && attempt.outcome != Default::default()
    });
    let mut ids: Vec<&str> = said_in_vain.filter_map(|it| Some(project.tests.get(it.test)?.id.as_str())).collect();
    ids.dedup();
    if !ids.is_empty() {
        remarks.leave_out(place, format!("notes and defects of tests that have no verdict: {}", some_of(ids)));
    }
}
