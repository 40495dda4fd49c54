//! Reads the rows of one table of results: which test each names, and what it says of it.

use rustc_hash::FxHashSet;

use super::columns::{ResultColumn, ResultColumns};
use super::dates::Date;
use super::header::{Table, is_own_report};
use super::words::{self, Role};
use super::{Context, Remarks};
use crate::core::exchange::read::case::says_something;
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::grid::{Grid, Row};
use crate::core::exchange::read::header::{Basis, Header};
use crate::core::exchange::read::headings::meaning_of;
use crate::core::exchange::read::table::content::is_code;
use crate::core::exchange::read::table::head::Head;
use crate::core::exchange::read::text::{add_line, excerpt, plain};
use crate::core::model::cycle::Status;
use crate::core::model::{StepResult, cell, same, some_of};

/// What one row says in one column of verdicts.
#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub environment: String,
    pub tester: String,
    pub date: Option<Date>,
    pub status: Option<Status>,
    /// The cell that `status` was read from.
    pub verdict: String,
    pub evidence: StepResult,
    /// The row's cells that tell one step or set of data from another.
    pub step: Vec<String>,
    pub step_number: Option<usize>,
    pub place: String,
}

/// How a row names its test. Any part may be empty.
#[derive(Debug, Clone, Default)]
pub struct Naming {
    pub id: String,
    pub title: String,
    pub is_title_sure: bool,
    pub suite: String,
    pub sheet: String,
    /// Its other cells, but for the results.
    pub cells: Vec<String>,
}

/// A row that names a test, with the rows that go on from it.
pub struct Block {
    pub naming: Naming,
    pub place: String,
    pub row: usize,
    /// It has no id and stands apart from the rows above, as a legend or a count of the verdicts does.
    pub may_be_legend: bool,
    pub entries: Vec<Entry>,
}

impl Block {
    pub fn has_verdict(&self) -> bool {
        self.entries.iter().any(|entry| entry.status.is_some_and(|status| status != Status::NotRun))
    }

    /// For messages. It is empty if the row names no test.
    pub fn name(&self) -> String {
        let Naming { id, title, is_title_sure, .. } = &self.naming;
        match (id.is_empty(), title.is_empty()) {
            (true, false) => excerpt(title),
            (false, false) if *is_title_sure => format!("{id} {}", excerpt(title)),
            _ => id.clone(),
        }
    }
}

/// The columns that say which test and which step a row is about.
struct TestColumns {
    id: Option<usize>,
    title: Option<usize>,
    /// A title that was guessed, or that stands behind the verdict and is not known, may describe a failure.
    is_title_sure: bool,
    suite: Option<usize>,
    step_number: Option<usize>,
    /// Steps, data, and whatever is not known.
    steps: Vec<usize>,
}

struct Reader<'a> {
    grid: &'a Grid,
    results: ResultColumns,
    tests: TestColumns,
    /// That of the sheet.
    environment: &'a str,
    unread_dates: Vec<String>,
}

/// `None` if the table has no column of verdicts, or none that names tests.
pub fn read(grid: &Grid, table: &Table, context: &Context, remarks: &mut Remarks) -> Option<Vec<Block>> {
    let headings = &table.header.cells;
    let mut results = ResultColumns::of(headings, &table.rows, &context.environments);
    results.with_role(Role::Verdict).next()?;
    // Runorder's report says under "remarks" what it knows in other ways, and that is no tester's note.
    if let Some(at) = headings.iter().position(|heading| heading == "remarks").filter(|_| is_own_report(&table.header))
    {
        results.remove(at);
    }
    let rows: Vec<Row> = table.rows.iter().map(|&row| row.clone()).collect();
    let header = Head::header_over(&table.header, &rows, &context.layouts);
    let tests = TestColumns::of(&header, table, &results, context)?;
    note_columns(grid, table, &header, &tests, &results, remarks);

    let environment = context.environments.in_name(&grid.sheet);
    let mut reader = Reader { grid, results, tests, environment, unread_dates: Vec::new() };
    let blocks = reader.blocks(&table.rows, context);
    if !reader.unread_dates.is_empty() {
        let dates = some_of(&reader.unread_dates);
        remarks.leave_out(&grid.place, format!("dates that cannot be read (write 2024-03-25): {dates}"));
    }
    Some(blocks)
}

impl TestColumns {
    fn of(header: &Header, table: &Table, results: &ResultColumns, context: &Context) -> Option<Self> {
        let position = |column| header.position(column).filter(|&at| !results.has(at));
        let id = id_column(position(Column::ID), table, results, context);
        let called_test = |&at: &usize| role_of(table, at) == Some(Role::Test);
        // Where "Test" holds the ids, "Description" is the title.
        let titles = [position(Column::TITLE), position(Column::SUMMARY), (0..header.columns.len()).find(called_test)];
        let title = titles.into_iter().flatten().find(|&at| Some(at) != id);
        id.or(title)?;
        let first_verdict = results.with_role(Role::Verdict).next()?.at;
        let holds_known_titles = |at: usize| {
            let cells = table.rows.iter().map(|row| row.cell(at)).filter(|cell| !cell.is_empty());
            let known = cells.clone().filter(|cell| context.tests.has_title(cell)).count();
            known > 1 && 2 * known > cells.count()
        };
        let is_title_sure = title.is_some_and(|at| {
            let is_headed = header.columns[at] == Column::TITLE && header.bases[at] != Basis::Content;
            is_headed && (at < first_verdict || holds_known_titles(at))
        });
        let width = table.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let is_of_a_step = |&at: &usize| {
            let is_an_id = meaning_of(table.header.cell(at)).is_some_and(|meaning| meaning.column == Column::ID);
            !results.has(at) && Some(at) != id && !is_an_id && role_of(table, at) != Some(Role::Occasion)
        };
        Some(Self {
            id,
            title,
            is_title_sure,
            suite: position(Column::SUITE),
            step_number: position(Column::StepNumber),
            steps: (0..width).filter(is_of_a_step).collect(),
        })
    }
}

fn role_of(table: &Table, at: usize) -> Option<Role> {
    words::heading(table.header.cell(at)).map(|heading| heading.role)
}

/// The importer's column of ids, unless another is surely meant: it has the project's ids, and that one has not.
fn id_column(importers: Option<usize>, table: &Table, results: &ResultColumns, context: &Context) -> Option<usize> {
    let cells = |at: usize| table.rows.iter().map(move |row| row.cell(at)).filter(|cell| !cell.is_empty());
    let is_number = |cell: &str| cell.parse::<f64>().is_ok();
    let has_the_projects_ids = |&at: &usize| {
        let is_called_test = role_of(table, at) == Some(Role::Test);
        // Any column may have numbers from 1.
        let known = cells(at).filter(|cell| context.tests.has_id(cell) && (is_called_test || !is_number(cell)));
        let is_of_other_tests = meaning_of(table.header.cell(at))
            .is_some_and(|meaning| ![Column::ID, Column::TITLE, Column::Keep].contains(&meaning.column));
        !results.has(at) && !is_of_other_tests && 2 * known.count() > cells(at).count()
    };
    // Beside "Case ID", "ID" numbers the results, unless the project has its ids from there.
    let is_of_cases = |&at: &usize| {
        let heading = table.header.cell(at);
        let has_only_known_ids = cells(at).next().is_some() && cells(at).all(|cell| context.tests.has_id(cell));
        words::is_heading_of_keys(heading)
            && !same(heading, "id")
            && !context.tests.has_field(heading)
            && has_only_known_ids
    };
    if importers.is_some_and(|at| !is_of_cases(&at))
        && let Some(at) = (0..table.header.cells.len()).find(is_of_cases)
    {
        return Some(at);
    }
    if importers.is_some_and(|at| cells(at).any(|cell| context.tests.has_id(cell))) {
        return importers;
    }
    let is_named = |&at: &usize| {
        role_of(table, at) == Some(Role::Test)
            || meaning_of(table.header.cell(at)).is_some_and(|it| matches!(it.column, Column::ID | Column::TITLE))
    };
    let mut columns = (0..table.header.cells.len()).filter(|at| importers.is_none() && *at == 0 || is_named(at));
    columns.find(has_the_projects_ids).or(importers)
}

fn note_columns(
    grid: &Grid,
    table: &Table,
    header: &Header,
    tests: &TestColumns,
    results: &ResultColumns,
    remarks: &mut Remarks,
) {
    let name = |at: usize| format!("\"{}\"", header.field_name(at));
    let width = table.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut unread = Vec::new();
    for at in
        (0..width).filter(|&at| !results.has(at) && ![tests.id, tests.title, tests.step_number].contains(&Some(at)))
    {
        let is_of_the_test = header.columns.get(at).is_some_and(|column| column.has_meaning())
            && header.bases[at] != Basis::Content
            && role_of(table, at) != Some(Role::Verdict);
        if !is_of_the_test && table.rows.iter().any(|row| !row.cell(at).is_empty()) {
            unread.push(name(at));
        }
    }
    if !unread.is_empty() {
        let noun = if unread.len() == 1 { "column" } else { "columns" };
        remarks.leave_out(&grid.place, format!("the {noun} {}", unread.join(", ")));
    }
    let verdicts: Vec<&ResultColumn> = results.with_role(Role::Verdict).collect();
    let guessed: Vec<String> = verdicts.iter().filter(|column| column.is_guessed()).map(|it| name(it.at)).collect();
    if !guessed.is_empty() {
        remarks.doubt(&grid.place, format!("taken for verdicts, by what the cells hold: {}", guessed.join(", ")));
    }
    let rivals: Vec<String> = verdicts.iter().filter(|it| it.environment.is_empty()).map(|it| name(it.at)).collect();
    if rivals.len() > 1 {
        remarks.doubt(&grid.place, format!("{} hold verdicts, and the worst counts", rivals.join(" and ")));
    }
}

impl Reader<'_> {
    /// What a cell shows. One that is merged downwards shows in each of its rows.
    fn cell<'r>(&'r self, row: &'r Row, at: usize) -> &'r str {
        match row.cell(at) {
            "" => self.grid.merged_into(row, at).unwrap_or_default(),
            text => text,
        }
    }

    fn blocks(&mut self, rows: &[&Row], context: &Context) -> Vec<Block> {
        let mut blocks: Vec<Block> = Vec::new();
        let (mut section, mut suite) = (String::new(), String::new());
        let mut above = Row::default();
        for &row in rows {
            let place = self.grid.place_of(row);
            let [id, title] = [self.tests.id, self.tests.title].map(|at| at.map_or("", |at| row.cell(at)));
            let is_lone_text = row.filled().count() == 1 && !self.results.has(row.cells.len() - 1);
            let names_a_test =
                is_code(id) && !id.contains(' ') || context.tests.has_id(id) || context.tests.has_title(title);
            if is_lone_text && !names_a_test && !self.is_a_step(row) {
                section = row.filled().map(plain).collect();
                continue;
            }
            if let Some(own) = self.tests.suite.map(|at| self.cell(row, at)).filter(|own| !own.is_empty()) {
                suite = plain(own);
            }
            let is_further_row = id.is_empty() && title.is_empty() && self.goes_on(row, row.number == above.number + 1);
            if is_further_row && let Some(block) = blocks.last_mut() {
                above = self.completed(row, &above);
                block.entries.extend(self.entries(&above, &place));
                continue;
            }
            let follows_legend = blocks.last().is_some_and(|last| last.may_be_legend);
            let may_be_legend = id.is_empty() && title.is_empty() && (row.number > above.number + 1 || follows_legend);
            above = row.clone();
            let naming = Naming {
                id: id.to_owned(),
                title: self.tests.title.map(|at| plain(self.cell(row, at))).unwrap_or_default(),
                is_title_sure: self.tests.is_title_sure,
                suite: if suite.is_empty() { section.clone() } else { suite.clone() },
                sheet: self.grid.sheet.clone(),
                cells: self.tests.steps.iter().map(|&at| row.cell(at).to_owned()).collect(),
            };
            blocks.push(Block { naming, row: row.number, may_be_legend, entries: self.entries(row, &place), place });
        }
        blocks
    }

    /// A further row of a test leaves out the environment and the tester where they are those of the row above.
    fn completed(&self, row: &Row, above: &Row) -> Row {
        let mut row = row.clone();
        for column in self.results.all().iter().filter(|it| matches!(it.role, Role::Environment | Role::Tester)) {
            if row.cell(column.at).is_empty() {
                row.cells.resize(row.cells.len().max(column.at + 1), String::new());
                row.cells[column.at] = above.cell(column.at).to_owned();
            }
        }
        row
    }

    /// Whether a cell that stands alone in its row is a step, and not the name of a section.
    fn is_a_step(&self, row: &Row) -> bool {
        self.is_merged_into_a_test(row) || self.tests.id.max(self.tests.title) < Some(row.cells.len() - 1)
    }

    fn has_environment_columns(&self) -> bool {
        self.results.with_role(Role::Verdict).any(|column| !column.environment.is_empty())
    }

    fn is_merged_into_a_test(&self, row: &Row) -> bool {
        [self.tests.id, self.tests.title].into_iter().flatten().any(|at| self.grid.merged_into(row, at).is_some())
    }

    /// Whether a row that names no test is a further step, set of data or environment of the one above.
    fn goes_on(&self, row: &Row, is_right_below: bool) -> bool {
        let environments = self.results.with_role(Role::Environment).map(|column| column.at);
        let has_step = self.tests.steps.iter().copied().chain(environments).any(|at| !row.cell(at).is_empty());
        let mut verdicts = self.results.with_role(Role::Verdict).map(|column| row.cell(column.at));
        if self.is_merged_into_a_test(row) || is_right_below {
            return self.is_merged_into_a_test(row) || has_step || verdicts.all(str::is_empty);
        }
        // After a gap, a verdict beside a bare number is a line of totals.
        let is_text = |cell: &str| cell.contains(char::is_alphabetic) && words::bare_status(cell).is_none();
        let has_text = self.tests.steps.iter().any(|&at| is_text(row.cell(at)));
        has_text && !verdicts.any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// One for each column of verdicts.
    fn entries(&mut self, row: &Row, place: &str) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut overall = Vec::new();
        for column in self.results.with_role(Role::Verdict).cloned().collect::<Vec<_>>() {
            let entry = self.entry(row, &column, place);
            if column.environment.is_empty() && self.has_environment_columns() {
                overall.push(entry);
            } else {
                entries.push(entry);
            }
        }
        // A verdict beside those of the browsers only sums them up, unless it is worse than they are.
        let worst = entries.iter().filter_map(|entry| entry.status).min();
        let is_news = |status: Status| worst.is_none_or(|worst| status < worst && status != Status::NotRun);
        overall.retain(|entry| entry.is_unread() || entry.status.is_some_and(is_news));
        entries.extend(overall);
        entries
    }

    fn entry(&mut self, row: &Row, column: &ResultColumn, place: &str) -> Entry {
        let texts = |role: Role| -> Vec<&str> {
            let cells = self.results.beside(column, role).into_iter().map(|at| self.cell(row, at));
            cells.filter(|text| !words::is_blank(text)).collect()
        };
        let verdict = self.cell(row, column.at);
        let status = words::status(verdict);
        let mut evidence = StepResult {
            note: texts(Role::Note).join("\n"),
            actual: texts(Role::Actual).join("\n"),
            defects: texts(Role::Defects)
                .into_iter()
                .filter(|it| says_something(it))
                .flat_map(cell::read_ids)
                .collect(),
            ..StepResult::default()
        };
        if status.is_some() && words::bare_status(verdict).is_none() {
            add_line(&mut evidence.note, verdict);
        }
        let mut names = vec![self.environment, &column.environment];
        names.extend(texts(Role::Environment).into_iter().filter(|name| says_something(name)));
        let mut seen = FxHashSet::default();
        names.retain(|name| !name.is_empty() && seen.insert(name.to_lowercase()));
        let (date, unread_date) = self.date(row, column);
        let entry = Entry {
            environment: names.join(" / ").replace('\n', " "),
            tester: texts(Role::Tester).first().copied().unwrap_or_default().to_owned(),
            date,
            status,
            verdict: verdict.to_owned(),
            evidence,
            step: self.tests.steps.iter().map(|&at| self.cell(row, at).to_owned()).collect(),
            step_number: self.tests.step_number.and_then(|at| row.cell(at).trim_end_matches(['.', ')']).parse().ok()),
            place: place.to_owned(),
        };
        if status.is_some() {
            self.unread_dates.extend(unread_date);
        }
        entry
    }

    /// The date, or the text that is none.
    fn date(&self, row: &Row, verdicts: &ResultColumn) -> (Option<Date>, Option<String>) {
        // Beside an empty "Tested on", "Date" is when the case was written.
        let Some(&at) = self.results.beside(verdicts, Role::Date).first() else { return (None, None) };
        let text = self.grid.date_in(row, at).unwrap_or_else(|| self.cell(row, at));
        match Date::read(text) {
            None if says_something(text) => (None, Some(format!("{} in row {}", excerpt(text), row.number))),
            date => (date, None),
        }
    }
}

impl Entry {
    pub fn is_unread(&self) -> bool {
        self.status.is_none() && !words::is_blank(&self.verdict)
    }

    pub fn has_evidence(&self) -> bool {
        !self.evidence.note.is_empty() || !self.evidence.actual.is_empty() || !self.evidence.defects.is_empty()
    }

    pub fn says_something(&self) -> bool {
        self.status.is_some() || self.is_unread() || self.has_evidence()
    }
}
