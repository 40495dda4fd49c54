//! The team's own table, with a cycle's results in its result columns and none of an earlier cycle left in them.

use std::collections::BTreeMap;

use super::{comment_on, other_attempts, remarks_on};
use crate::core::exchange::read::Row;
use crate::core::exchange::read::results::words::{self, Role};
use crate::core::exchange::read::results::{Environments, ResultColumn, ResultColumns};
use crate::core::exchange::write::Sheet;
use crate::core::exchange::write::imported_table::ImportedTable;
use crate::core::execution::Summary;
use crate::core::execution::summary::Case;
use crate::core::model::cycle::Status;
use crate::core::model::{moment_text, same, some_of};

const PROBLEMS: &str = "Problems of the cycle";

pub fn of(summary: &Summary) -> Sheet {
    let table = ImportedTable::of(summary.cases.iter().map(|case| case.test.as_ref()));
    let cases: Vec<Option<&Case>> = summary.cases.iter().map(Some).collect();
    filled_in(table, summary, &cases)
}

pub fn may_hold_results(heading: &str, summary: &Summary) -> bool {
    let read = Environments(summary.environments.clone()).read_heading(heading);
    heading == PROBLEMS || read.is_some_and(|(heading, _)| !matches!(heading.role, Role::Environment | Role::Test))
}

/// `cases` are the tests of `table`, in its order. One that is not in the cycle only loses its old results.
pub fn filled_in(mut table: ImportedTable, summary: &Summary, cases: &[Option<&Case>]) -> Sheet {
    let mut columns = columns_of(&table, summary);
    if cases.iter().any(Option::is_some) {
        for heading in missing_headings(&columns, summary, cases) {
            table.add_column(heading);
        }
        columns = columns_of(&table, summary);
    }
    // The team's formulas and colours go by its own words, such as "Passed" or "NOK".
    let mut own_words: BTreeMap<Status, String> = BTreeMap::new();
    for row in table.rows_as_text() {
        for word in columns.with_role(Role::Verdict).map(|column| row.cell(column.at)) {
            if let Some(status) = words::bare_status(word) {
                own_words.entry(status).or_insert_with(|| word.to_owned());
            }
        }
    }
    let mut filler = Filler { table, columns, own_words, summary };
    for (index, case) in cases.iter().enumerate() {
        filler.clear(index, *case);
        if let Some(case) = case {
            filler.fill(index, case);
        }
    }
    note_problems(&mut filler.table, summary, cases.len());
    filler.table.into_sheet("Results")
}

/// Beside every test, so that no filter hides them. A sheet that had the column before loses its old text.
fn note_problems(table: &mut ImportedTable, summary: &Summary, tests: usize) {
    let column = match table.find_column(PROBLEMS) {
        Some(column) => column,
        None if summary.problems.is_empty() => return,
        None => table.add_column(PROBLEMS),
    };
    for test in 0..tests {
        table.set(table.rows_of(test).start, column, some_of(&summary.problems));
    }
}

fn columns_of(table: &ImportedTable, summary: &Summary) -> ResultColumns {
    let rows = table.rows_as_text();
    let rows: Vec<&Row> = rows.iter().collect();
    ResultColumns::to_fill_in(table.headings(), &rows, &Environments(summary.environments.clone()))
}

/// The columns without which something would go unsaid.
fn missing_headings(columns: &ResultColumns, summary: &Summary, cases: &[Option<&Case>]) -> Vec<&'static str> {
    let has_column = |environment: &str| {
        columns.with_role(Role::Verdict).any(|it| it.environment.is_empty() || same(&it.environment, environment))
    };
    let mut run = cases.iter().flatten().flat_map(|case| &case.cells).filter(|cell| cell.status != Status::NotRun);
    let has_all_verdicts = columns.with_role(Role::Verdict).next().is_some()
        && run.all(|cell| has_column(&summary.environments[cell.environment]));
    let has_for_all = |role| {
        let is_served = |verdicts| !columns.beside(verdicts, role).is_empty();
        columns.with_role(role).any(|column| column.environment.is_empty())
            || (has_all_verdicts && columns.with_role(Role::Verdict).all(is_served))
    };
    let wanted =
        [("Verdict", has_all_verdicts), ("Defects", has_for_all(Role::Defects)), ("Note", has_for_all(Role::Note))];
    wanted.into_iter().filter(|(_, is_there)| !is_there).map(|(heading, _)| heading).collect()
}

struct Filler<'a> {
    table: ImportedTable,
    columns: ResultColumns,
    own_words: BTreeMap<Status, String>,
    summary: &'a Summary,
}

impl Filler<'_> {
    /// Takes out what is of an earlier cycle. The team's notes may be part of the case, so they stay.
    fn clear(&mut self, index: usize, case: Option<&Case>) {
        let is_expected =
            |text: &str| case.is_some_and(|case| case.test.steps.iter().any(|step| step.expected == text));
        for at in 0..self.table.headings().len() {
            let role = self.columns.all().iter().find(|column| column.at == at).map(|column| column.role);
            let heading = words::heading(&self.table.headings()[at]);
            let may_hold_verdicts = heading.is_some_and(|heading| matches!(heading.role, Role::Verdict | Role::Status));
            for row in self.table.rows_of(index) {
                let text = self.table.text(row, at);
                let is_stale = match role {
                    Some(role) => !matches!(role, Role::Note | Role::Environment),
                    None if may_hold_verdicts && !words::may_be_approval(text) && !is_expected(text) => {
                        words::bare_status(text) == Some(Status::Pass)
                    }
                    None => false,
                };
                if is_stale {
                    self.table.set(row, at, "");
                }
            }
        }
    }

    fn fill(&mut self, index: usize, case: &Case) {
        for column in self.columns.with_role(Role::Verdict).cloned().collect::<Vec<_>>() {
            for (row, part) in self.places_of(index, case, &column) {
                self.fill_row(row, &column, &part);
            }
        }
    }

    /// The rows that a column of verdicts has for a case, each with as much of the case as it is for.
    fn places_of(&self, index: usize, case: &Case, column: &ResultColumn) -> Vec<(usize, Case)> {
        let rows = self.table.rows_of(index);
        let part_in = |environment: &str| {
            let mut part = case.clone();
            part.cells.retain(|cell| same(&self.summary.environments[cell.environment], environment));
            part
        };
        if !column.environment.is_empty() {
            return vec![(rows.start, part_in(&column.environment))];
        }
        // A row for each browser serves only if no verdict is left without one.
        let mut places = Vec::new();
        let names = self.columns.beside(column, Role::Environment);
        for cell in case.cells.iter().filter(|cell| cell.status != Status::NotRun) {
            let environment = &self.summary.environments[cell.environment];
            let is_for_it = |&row: &usize| {
                let named: Vec<&str> = names.iter().map(|&at| self.table.text(row, at)).collect();
                !environment.is_empty()
                    && (same(&named.join(" / "), environment) || named.iter().any(|it| same(it, environment)))
            };
            match rows.clone().find(is_for_it) {
                Some(row) if places.iter().all(|(taken, _)| *taken != row) => places.push((row, part_in(environment))),
                _ => return vec![(rows.start, case.clone())],
            }
        }
        if places.is_empty() { vec![(rows.start, case.clone())] } else { places }
    }

    fn fill_row(&mut self, row: usize, column: &ResultColumn, case: &Case) {
        let beside = |role| self.columns.beside(column, role).first().copied();
        let [defects, note, actual, tester, date] =
            [Role::Defects, Role::Note, Role::Actual, Role::Tester, Role::Date].map(beside);
        if case.status() != Status::NotRun {
            let word = self.own_words.get(&case.status()).map_or(case.status().word(), String::as_str);
            self.table.set(row, column.at, word);
        }
        let comment = match case.results().next() {
            Some(only) if case.cells.len() == 1 && actual.is_some() => {
                [other_attempts(&case.cells[0]), remarks_on(&only.outcome)].concat().join("\n")
            }
            Some(_) => comment_on(self.summary, case),
            None => String::new(),
        };
        for line in comment.lines() {
            self.add(row, note, line, "\n");
        }
        for defect in case.defects() {
            self.add(row, defects, &defect, "; ");
        }
        for result in case.results() {
            self.add(row, actual, &result.outcome.actual, "\n");
        }
        for name in case.testers() {
            self.add(row, tester, &name, ", ");
        }
        if let (Some(at), Some(ended)) = (date, case.results().filter_map(|result| result.date()).max()) {
            let latest = moment_text(ended).max(self.table.text(row, at).to_owned());
            self.table.set(row, at, latest);
        }
    }

    /// Several environments may share one column, and the sheet may have been filled in before.
    fn add(&mut self, row: usize, column: Option<usize>, text: &str, separator: &str) {
        let Some(at) = column.filter(|_| !text.is_empty()) else { return };
        match self.table.text(row, at) {
            "" => self.table.set(row, at, text),
            known if known.split(separator).any(|part| part == text) => {}
            known => self.table.set(row, at, format!("{known}{separator}{text}")),
        }
    }
}
