//! Makes a test of the rows of each case.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::content::is_number;
use super::head::Table;
use super::notices;
use super::pieces::show_table;
use super::rows::{self, CaseRows, Groups, RowKind};
use super::tools::{self, Tool};
use crate::core::exchange::read::case::{Case, Notation, SECTION_NOTE, names_in, says_something};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::document::cells::{add_step_cells, without_preconditions};
use crate::core::exchange::read::found::{Found, StrayKind};
use crate::core::exchange::read::grid::{Grid, Row};
use crate::core::exchange::read::header::Header;
use crate::core::exchange::read::layout::{Layouts, Start};
use crate::core::exchange::read::step_cells::{self, Spread, StepCells};
use crate::core::exchange::read::text::{add_line, excerpt, plain};
use crate::core::exchange::read::times::Decimals;
use crate::core::model::form::{Field, Form, first_error};
use crate::core::model::steps::expect_at_the_end;
use crate::core::model::{Key, Millis, Step, TestCase, TestField, phrase, same};
use crate::error::{At, Result};

/// So many cases show how a team writes.
const FEWEST_FOR_A_HABIT: usize = 3;

struct Reader<'a> {
    grid: &'a Grid,
    header: &'a Header,
    groups: &'a Groups<'a>,
    tool: Tool,
    decimals: Decimals,
    ids: &'a FxHashSet<Key>,
    /// It is not the habit that only a case's first row has a result.
    has_results_by_step: bool,
}

pub fn read(table: &Table, layouts: &Layouts, starts: &[Start], found: &mut Found) -> Result<Vec<Case>> {
    let (Table { grid, header, .. }, below) = (table, table.below());
    notices::check(table, found)?;
    let groups = &rows::group(table, layouts, starts)?;
    let tests: Vec<&CaseRows> = groups.cases.iter().filter(|case| case.kind == RowKind::Test).collect();
    account_for_rows(table, groups, &tests, found);
    let times = [header.position(Column::DURATION), header.position(Column::Field(TestField::Wait))];
    let decimals = Decimals::of(grid, below, times.into_iter().flatten());
    let ids = &tests.iter().map(|case| Key::of(case.header.cell(case.rows[0], Column::ID))).collect();
    let has_later_result =
        |case: &&&CaseRows| case.rows[1..].iter().any(|row| !case.header.cell(row, Column::EXPECTED).is_empty());
    let with_several_rows = tests.iter().filter(|case| case.rows.len() > 1).count();
    let has_results_by_step = with_several_rows < FEWEST_FOR_A_HABIT
        || 10 * tests.iter().filter(has_later_result).count() > with_several_rows;
    let reader = Reader { grid, header, groups, tool: Tool::of(header, below), decimals, ids, has_results_by_step };
    let suite_tree = tools::suite_tree(header, below);
    let mut cases = Vec::new();
    for run in tests.chunk_by(|one, other| Rc::ptr_eq(&one.header, &other.header)) {
        let header = &*run[0].header;
        notices::note_header(header, found);
        let field_headings = Arc::new((0..header.columns.len()).map(|at| Key::of(&header.field_name(at))).collect());
        for rows in run {
            let mut case = Reader { header, ..reader }.read(rows)?;
            case.field_headings = Arc::clone(&field_headings);
            case.test.suite = suite_tree(rows.rows[0]).unwrap_or(case.test.suite);
            cases.push(case);
        }
    }
    if !header.is_own && !header.is_model() {
        reader.fill_in_suites(&tests, &mut cases);
        reader.put_sections_into_ids(&tests, &mut cases);
    }
    Ok(cases)
}

/// Rows of no case are headers, sections, preconditions or shared steps, unless they were left out.
fn account_for_rows(table: &Table, groups: &Groups, tests: &[&CaseRows], found: &mut Found) {
    let mut became = FxHashMap::default();
    for &(row, why) in &groups.left_out {
        found.skip(table.grid.place_of(row), format!("{why}: {}", excerpt(row.first())));
        found.add_stray(StrayKind::Line, table.grid.place_of(row), format!("| {}", row.cells.join(" | ")));
        became.insert(row.number, (None, Some(Column::Ignore)));
    }
    for (case, test) in tests.iter().zip(found.tests.len()..) {
        became.extend(case.section.map(|row| (row.number, (None, Some(Column::SUITE)))));
        became.extend(case.rows.iter().map(|row| (row.number, (Some((test, &case.header)), None))));
    }
    show_table(table, found, |row, at| match became.get(&row.number) {
        Some(&(Some((test, header)), _)) => (Some(test), Some(header.column(at))),
        other => (None, other.and_then(|(_, meaning)| *meaning)),
    });
}

impl<'a> Reader<'a> {
    fn read(&self, rows: &CaseRows<'a>) -> Result<Case> {
        let (header, mut case) = (self.header, Case::at(self.grid.place_of(rows.rows[0])));
        if header.is_model() || (header.is_own && !header.cell(rows.rows[0], Column::ID).is_empty()) {
            self.read_own(rows, &mut case)?;
        } else {
            self.read_foreign(rows, &mut case);
        }
        case.has_extra_cells = (self.grid.delimiter.is_some() || self.grid.is_from_text())
            && rows.rows.iter().any(|it| it.cells.len() > header.columns.len());
        case.test.origin.header = Arc::clone(&header.headings);
        if !header.is_model() {
            case.test.origin.rows = rows.rows.iter().map(|row| row.cells.clone()).collect();
        }
        Ok(case)
    }

    /// A suite may be written only on the first row of its group. Failing that, it is the row that names the section.
    fn fill_in_suites(&self, rows: &[&CaseRows], cases: &mut [Case]) {
        let is_repeated =
            cases.windows(2).any(|it| !it[0].test.suite.is_empty() && it[0].test.suite == it[1].test.suite);
        let section_of = |at: usize| rows[at].section.map(|row| row.number);
        for at in 0..cases.len() {
            if !cases[at].test.suite.is_empty() {
                continue;
            } else if at > 0 && !is_repeated && section_of(at) == section_of(at - 1) {
                cases[at].test.suite = cases[at - 1].test.suite.clone();
            } else if section_of(at).is_some() || !rows[at].header.has(Column::SUITE) {
                cases[at].test.suite = self.section(rows[at]);
            }
        }
    }

    /// Where numbers begin again in each section, the id has the section in front: its number, or else its name.
    fn put_sections_into_ids(&self, rows: &[&CaseRows], cases: &mut [Case]) {
        if self.ids.len() == cases.len() || !cases.iter().all(|case| is_number(&case.test.id)) {
            return;
        }
        let with_column = |at: usize| {
            let mut section = "";
            let mut ids = Vec::new();
            for (rows, case) in rows.iter().zip(cases.iter()) {
                section = Some(rows.rows[0].cell(at)).filter(|own| !own.is_empty()).unwrap_or(section);
                ids.push(format!("{section}.{}", case.test.id));
            }
            ids
        };
        let id_at = self.header.position(Column::ID).unwrap_or(0);
        let is_free = |at: &usize| self.header.column(*at) != Column::TITLE && !self.header.column(*at).is_body();
        let has_numbers =
            |&at: &usize| rows.iter().all(|it| it.rows[0].cell(at).is_empty() || is_number(it.rows[0].cell(at)));
        let with_suites = cases.iter().map(|case| format!("{}.{}", case.test.suite, case.test.id)).collect();
        let to_the_right = Some(id_at + 1).filter(is_free).filter(has_numbers).map(with_column);
        let mut ways = (0..id_at).rev().filter(is_free).map(with_column).chain([with_suites]).chain(to_the_right);
        let ids = ways
            .find(|ids| ids.iter().filter(|id| !id.starts_with('.')).collect::<FxHashSet<_>>().len() == ids.len())
            .unwrap_or_default();
        cases.iter_mut().zip(ids).for_each(|(case, id)| case.test.id = id);
    }

    /// The different texts that a case has in one column. A cell that is merged downwards counts for every case.
    fn texts(&self, rows: &CaseRows<'a>, at: usize) -> Vec<&'a str> {
        let own_rows = rows.rows.iter().filter(|row| RowKind::of(self.header, row) == RowKind::Test);
        let mut texts: Vec<&str> = own_rows.map(|row| row.cell(at)).filter(|cell| !cell.is_empty()).collect();
        texts.dedup();
        if texts.is_empty() && self.header.column(at) != Column::ID {
            texts.extend(self.grid.merged_into(rows.rows[0], at));
        }
        texts
    }

    /// The suite of a table that has no column for it.
    fn section(&self, rows: &CaseRows) -> String {
        rows.section.map_or_else(|| self.grid.sheet.clone(), |row| plain(row.first()))
    }

    /// A row in Runorder's own notation, where a bad cell is an error.
    fn read_own(&self, rows: &CaseRows<'a>, case: &mut Case) -> Result<()> {
        let (header, mut form) = (self.header, Form::<TestField>::default());
        for (at, &column) in header.columns.iter().enumerate() {
            let Column::Field(field) = column else { continue };
            let mut text = self.texts(rows, at).join("\n");
            if matches!(field, TestField::Duration | TestField::Wait) {
                let place = format_args!("{}, column {}", case.place, field.column());
                text = self.decimals.in_seconds(&text, &header.headings[at]).at(place)?;
            }
            add_line(&mut form[field], &text);
            case.stated.push(field);
        }
        if !header.has(Column::SUITE) && !header.is_model() && header.has(Column::TITLE) {
            form[TestField::Suite] = self.section(rows);
            case.stated.push(TestField::Suite);
        }
        case.test =
            TestCase::from_form(&form).map_err(|why| first_error(why).prefixed(format_args!("{}, ", case.place)))?;
        case.notation = Notation::Own;
        if rows.rows.len() > 1 || !header.is_model() {
            case.test.steps.clear();
            self.add_steps(rows, case);
        }
        for (at, &column) in header.columns.iter().enumerate().filter(|(_, column)| !matches!(column, Column::Field(_)))
        {
            let text = self.texts(rows, at).join("\n");
            case.stated.extend((column == Column::Rank && !text.is_empty()).then_some(TestField::Priority));
            case.put(
                if column == Column::Postconditions { Column::Keep } else { column },
                &header.field_name(at),
                &text,
            );
        }
        Ok(())
    }

    fn read_foreign(&self, rows: &CaseRows<'a>, case: &mut Case) {
        let (header, first) = (self.header, rows.rows[0]);
        let width = rows.rows.iter().map(|row| row.cells.len()).fold(header.columns.len(), usize::max);
        for at in (0..width).filter(|&at| !header.column(at).is_of_a_step()) {
            let most = if matches!(header.column(at), Column::ID | Column::TITLE) { 1 } else { usize::MAX };
            self.texts(rows, at).into_iter().take(most).for_each(|text| self.put(at, text, case));
        }
        case.add_field(SECTION_NOTE, &plain(rows.section.and_then(|row| row.filled().nth(1)).unwrap_or_default()));
        self.add_steps(rows, case);
        // A result that is said of all steps, as in a cell that is merged across them, is that of the last.
        if let (Some(at), [_, .., last]) = (header.position(Column::EXPECTED), &rows.rows[..])
            && (!self.has_results_by_step || self.grid.merged_into(last, at) == Some(first.cell(at)))
            && let [step, others @ ..] = &mut case.test.steps[..]
            && others.iter().all(|step| step.expected.is_empty())
        {
            let result = std::mem::take(&mut step.expected);
            expect_at_the_end(&mut case.test.steps, &result);
        }
        case.test.origin.tool = self.tool.word().into();
        let jira_key = (self.tool == Tool::Xray).then(|| header.named("issue key")).flatten().map(|at| first.cell(at));
        case.test.origin.external_id = jira_key.filter(|key| *key != case.test.id).unwrap_or_default().to_owned();
    }

    fn put(&self, at: usize, text: &str, case: &mut Case) {
        let heading = self.header.field_name(at);
        match self.header.column(at) {
            Column::ID => case.test.id = text.to_owned(),
            Column::PRECONDITIONS => plain(text).lines().for_each(|line| self.add_preconditions(line, case)),
            // Zephyr writes hours and minutes.
            Column::DURATION if self.tool == Tool::Zephyr && text.matches(':').count() == 1 => {
                case.set_estimate(text, Millis::parse(&format!("{text}:00"), Millis::SECOND));
            }
            Column::DURATION => {
                let seconds = self.decimals.in_seconds(text, &heading);
                case.set_estimate(text, seconds.and_then(|seconds| Millis::parse(&seconds, Millis::SECOND)));
            }
            Column::SUMMARY => {
                let summary = without_preconditions(&plain(text), Column::SUMMARY, case);
                add_line(&mut case.test.summary, &summary);
            }
            // What names no other test of this table stays as a field.
            Column::RunAfter => {
                let is_a_test = |name: &&str| self.ids.contains(&Key::of(name)) && !same(name, &case.test.id);
                let (tests, others): (Vec<_>, Vec<_>) =
                    names_in(text).filter(|it| says_something(it)).partition(is_a_test);
                case.test.after.extend(tests.into_iter().map(Into::into));
                case.add_field(&heading, if others.is_empty() { "" } else { text });
            }
            column => case.put(column, &heading, &plain(text)),
        }
    }

    /// With the codes of the legend replaced by what they stand for.
    fn add_preconditions(&self, line: &str, case: &mut Case) {
        let meaning = |code: &str| {
            let text = plain(self.groups.legend.get(&phrase::key(code))?);
            (!text.is_empty() && code.contains(char::is_alphanumeric)).then_some(text)
        };
        let has_codes = !self.groups.legend.is_empty() && names_in(line).any(|code| meaning(code).is_some());
        for code in if has_codes { names_in(line).collect() } else { vec![line] } {
            add_line(&mut case.test.preconditions, meaning(code).filter(|_| has_codes).as_deref().unwrap_or(code));
        }
    }

    fn add_steps(&self, rows: &CaseRows, case: &mut Case) {
        let header = self.header;
        let actions = || rows.rows.iter().map(|row| header.cell(row, Column::STEPS)).filter(|cell| !cell.is_empty());
        let numbers_its_step = rows.rows.iter().any(|row| is_number(header.cell(row, Column::StepNumber)));
        let spread =
            if actions().count() > 1 || numbers_its_step { Spread::of_rows(actions()) } else { Spread::OneCell };
        for (index, row) in rows.rows.iter().enumerate() {
            if RowKind::of(header, row) != RowKind::SharedSteps {
                self.add_row_of_steps(row, spread, case);
                continue;
            }
            let id = header.cell(row, Column::ID);
            // Their name may stand in the column of actions.
            let title = [header.cell(row, Column::TITLE), header.cell(row, Column::STEPS)].join(" ");
            let is_named =
                |it: &&CaseRows| it.kind == RowKind::SharedSteps && same(header.cell(it.rows[0], Column::ID), id);
            match self.groups.cases.iter().find(is_named) {
                // They follow as 2.1, 2.2 and so on.
                _ if rows.rows.get(index + 1).is_some_and(|it| header.cell(it, Column::StepNumber).contains('.')) => {}
                Some(shared) => {
                    shared.rows.iter().for_each(|row| self.add_row_of_steps(row, Spread::NumberedRows, case))
                }
                None => case
                    .test
                    .steps
                    .push(Step { action: format!("Shared steps {id}: {}", title.trim()), ..Step::default() }),
            }
        }
    }

    fn add_row_of_steps(&self, row: &Row, spread: Spread, case: &mut Case) {
        add_step_cells(&StepCells::of(self.header, row), spread, case);
        for script in self.header.cells(row, Column::Script) {
            step_cells::add_script(script, case);
        }
    }
}
