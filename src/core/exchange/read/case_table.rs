//! Tests from a table: Runorder's own sheet, another tool's export, or one made by hand.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::columns::{Column, Corrections, Header, name_and_unit};
use super::grid::{Grid, Row};
use super::step_cells::{self, add_line};
use super::text::{pattern, plain};
use super::{Found, filler, own_tables};
use crate::core::model::form::{Field, Form};
use crate::core::model::{Millis, Origin, TestCase, TestField as F, limits, phrase, same};
use crate::error::{At, Result, refuse};

/// How far down a header is looked for.
const MOST_ROWS_ABOVE: usize = 60;

/// The rows of one test.
struct Case<'a> {
    header: Header,
    rows: Vec<&'a Row>,
    section: String,
    /// Rows that hold no test stand between it and the one before.
    stands_apart: bool,
}

/// The row that heads the tests of a grid, if any does.
pub fn find_header(grid: &Grid, corrections: &Corrections) -> Option<(usize, Header)> {
    let header = |at: usize| {
        let is_filled = |column| grid.rows[at + 1..].iter().any(|row| !row.cell(column).is_empty());
        Some((at, Header::guessed(&grid.rows[at], corrections, is_filled))).filter(|(_, header)| header.is_of_tests())
    };
    let found: Vec<_> = (0..grid.rows.len().min(MOST_ROWS_ABOVE)).filter_map(header).collect();
    // A legend or a cover block above the table can look like a small header.
    let most = found.iter().map(|(_, header)| header.meanings()).max()?;
    found
        .into_iter()
        .find(|(_, header)| header.meanings() + 1 >= most && (header.meanings() > 2 || most <= 2 || header.is_model()))
}

pub fn read(
    grid: &Grid,
    (first, header): (usize, Header),
    corrections: &Corrections,
    source: &str,
    found: &mut Found,
) -> Result<()> {
    let mut table = Table { grid, source, legend: FxHashMap::default(), found };
    table.note_unread_columns(first, &header)?;
    let mut cases = table.cases(first, header, corrections)?;
    while let Some(report) = report_at_the_end(&cases) {
        cases
            .split_off(report)
            .iter()
            .flat_map(|case| &case.rows)
            .for_each(|row| table.skip(row, "it stands under the table and has no steps"));
    }
    table.note_rewritten_ids(&cases);
    cases.iter().try_for_each(|case| table.add(case))
}

/// Where the cases at the end are only numbered remarks, their index.
fn report_at_the_end(cases: &[Case]) -> Option<usize> {
    let is_bare = |case: &Case| {
        case.rows.iter().all(|row| {
            row.filled().count() <= 2
                && [F::Steps, F::Preconditions, F::Expected]
                    .iter()
                    .all(|&field| case.header.cell(row, field).is_empty())
        })
    };
    let shape = |case: &Case| case.header.cell(case.rows[0], F::Id).replace(|c: char| c.is_ascii_digit(), "");
    let last_full = cases
        .iter()
        .rposition(|case| !is_bare(case))
        .filter(|&at| cases[at].header.has(F::Steps) && !cases[at].header.is_model())?;
    (last_full + 1..cases.len()).find(|&at| {
        cases[at].stands_apart && (shape(&cases[at]) != shape(&cases[last_full]) || shape(&cases[at]).is_empty())
    })
}

struct Table<'a> {
    grid: &'a Grid,
    source: &'a str,
    /// What a code or an id stands for among the preconditions.
    legend: FxHashMap<String, String>,
    found: &'a mut Found,
}

impl<'a> Table<'a> {
    fn place(&self, row: &Row) -> String {
        format!("{}, row {}", self.grid.place, row.number)
    }

    fn skip(&mut self, row: &Row, why: &str) {
        let text = row.filled().next().unwrap_or_default().replace('\n', " ");
        let shown = text.char_indices().nth(40).map_or(text.clone(), |(at, _)| format!("{}…", &text[..at]));
        self.found.skip(self.place(row), format!("{why}: \"{shown}\""));
    }

    fn note_unread_columns(&mut self, first: usize, header: &Header) -> Result<()> {
        let below = &self.grid.rows[first + 1..];
        for (at, heading) in header.headings.iter().enumerate().filter(|&(at, _)| header.columns[at] == Column::Ignore)
        {
            if header.is_model() && !header.is_corrected && F::named(&name_and_unit(heading).0).is_some() {
                refuse!("{}: the column {heading} stands twice", self.place(&self.grid.rows[first]));
            }
            if below.iter().any(|row| !row.cell(at).is_empty() && !is_same_row(row, header)) {
                let name = if heading.is_empty() { (at + 1).to_string() } else { heading.clone() };
                self.found.skip(format!("{}, column {name}", self.grid.place), own_tables::why_unread::<F>(heading));
            }
        }
        Ok(())
    }

    /// An id is text and stays as the cell shows it, so a later import of 1 would not find 1.0.
    fn note_rewritten_ids(&mut self, cases: &[Case]) {
        static WHOLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+[.,]0$"));
        static EXPONENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d([.,]\d+)?E\+\d+$"));
        let ids = || cases.iter().map(|case| case.header.cell(case.rows[0], F::Id));
        let whole = ids().next().filter(|_| ids().all(|id| WHOLE.is_match(id)));
        self.found.notices.extend(whole.or_else(|| ids().find(|id| EXPONENT.is_match(id))).map(|id| {
            format!(
                "{}: the id {id} is kept as it stands; if a spreadsheet rewrote it, save the ids as text",
                self.grid.place
            )
        }));
    }

    fn cases(&mut self, first: usize, mut header: Header, corrections: &Corrections) -> Result<Vec<Case<'a>>> {
        static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\pL{1,5}[-_ ]?\d{1,3}$"));
        let (mut cases, mut section, mut is_open) = (Vec::<Case>::new(), String::new(), false);
        let mut lone_row: Option<&Row> = None;
        for (at, row) in self.grid.rows.iter().enumerate() {
            let cells: Vec<&str> = row.filled().collect();
            if at < first {
                match cells[..] {
                    [code, text, ..] if CODE.is_match(code) => {
                        _ = self.legend.insert(phrase::key(code), text.to_owned())
                    }
                    [_] if at + 1 == first && self.has_sections(first, &header) => lone_row = Some(row),
                    [hint, ..] if hint.starts_with("sep=") => {}
                    _ => self.skip(row, "it stands above the table"),
                }
                continue;
            }
            if at == first || is_same_row(row, &header) || self.is_new_header(row, &mut header, corrections) {
                is_open = false;
                continue;
            }
            if let Some(why) = filler::why_no_record(self.grid, first, at) {
                self.skip(row, why);
                continue;
            }
            let cell = |field| header.cell(row, field);
            let (id, title) = (cell(F::Id), cell(F::Description));
            let has_steps = [F::Steps, F::Expected, F::Preconditions].iter().any(|&field| !cell(field).is_empty())
                || !header.cells(row, Column::StepData).is_empty();
            let kind = header
                .cells(row, Column::RowType)
                .first()
                .map(|(_, kind)| phrase::key(kind).replace(' ', ""))
                .unwrap_or_default();
            let is_strict = header.is_model() || (header.is_own && !header.has(F::Steps));
            if is_strict && row.cells.len() > header.columns.len() {
                refuse!(
                    "{}: it has more cells than the header; put a cell that holds the separator in double quotes",
                    self.place(row)
                );
            }
            let continues = |case: &&mut Case| {
                let first = |field| header.cell(case.rows[0], field);
                let only_steps = || {
                    (0..row.cells.len()).all(|at| {
                        row.cell(at).is_empty() || matches!(header.columns[at], Column::Field(F::Steps | F::Expected))
                    })
                };
                is_open
                    && has_steps
                    && (id.is_empty() || same(id, first(F::Id)))
                    && (title.is_empty()
                        || (!id.is_empty() && phrase::key(title) == phrase::key(first(F::Description))))
                    && (!is_strict || only_steps())
            };
            if kind.contains("precondition") {
                self.legend.insert(phrase::key(id), [title, cell(F::Summary)].join("\n"));
                is_open = false;
            } else if !["", "test", "testcase", "xraytest"].contains(&kind.as_str()) {
                self.skip(row, &format!("it is a {kind}, not a test"));
                is_open = false;
            } else if let Some(case) = cases.last_mut().filter(continues) {
                case.rows.push(row);
            } else if is_strict
                || (cells.len() > 1
                    && (!title.is_empty()
                        || (!id.is_empty()
                            && is_id(id)
                            && (!cell(F::Steps).is_empty()
                                || (has_steps && id.contains(|c: char| c.is_ascii_digit()))
                                || !header.has(F::Description)))))
            {
                let follows =
                    cases.last().and_then(|case| case.rows.last()).is_some_and(|last| last.number + 1 == row.number);
                section = lone_row.take().and_then(|row| row.filled().next()).map_or(section, plain);
                cases.push(Case {
                    header: header.clone(),
                    rows: vec![row],
                    section: section.clone(),
                    stands_apart: !follows,
                });
                limits::at_most(self.found.tests.len() + cases.len(), limits::TESTS, "tests").at(&self.grid.place)?;
                is_open = true;
            } else if cells.len() == 1 {
                lone_row
                    .replace(row)
                    .into_iter()
                    .for_each(|row| self.skip(row, "it is no test, and no test follows it"));
                is_open = false;
            } else {
                self.skip(row, "it has no title and no step of a test");
            }
        }
        lone_row.into_iter().for_each(|row| self.skip(row, "it is no test, and no test follows it"));
        Ok(cases)
    }

    /// Where the header comes again under a line of its own, the line above the first names a section too.
    fn has_sections(&self, first: usize, header: &Header) -> bool {
        self.grid.rows[first + 1..]
            .windows(2)
            .any(|rows| rows[0].filled().count() == 1 && is_same_row(&rows[1], header))
    }

    fn is_new_header(&self, row: &Row, header: &mut Header, corrections: &Corrections) -> bool {
        let could_be = !header.is_model()
            && row.filled().count() >= 3
            && row.filled().all(|cell| cell.len() < 80 && !cell.contains(|c: char| c.is_ascii_digit()));
        let is_clear = |other: &Header| {
            other.is_of_tests() && other.meanings() >= 3 && 2 * other.meanings() > row.filled().count()
        };
        could_be
            .then(|| Header::guessed(row, corrections, |_| true))
            .filter(is_clear)
            .map(|other| *header = other)
            .is_some()
    }

    fn add(&mut self, case: &Case) -> Result<()> {
        let (header, row) = (&case.header, case.rows[0]);
        let (place, is_own) = (self.place(row), header.is_own || header.is_model());
        let mut form = Form::<F>::default();
        for &(field, _) in F::COLUMNS {
            let merged = || {
                header
                    .columns
                    .iter()
                    .position(|&column| column == Column::Field(field))
                    .and_then(|at| self.grid.merged_into(row, at))
            };
            let mut cells: Vec<&str> = case
                .rows
                .iter()
                .flat_map(|row| header.cells(row, Column::Field(field)))
                .map(|(_, cell)| cell)
                .collect();
            cells.extend(merged().filter(|_| cells.is_empty() && !matches!(field, F::Id | F::Steps | F::Expected)));
            cells.dedup();
            form[field] = match field {
                F::Preconditions | F::Summary | F::Steps | F::Expected => cells.join("\n"),
                F::Covers if !is_own => cells.join("\n").replace(',', "\n"),
                _ => cells.first().copied().unwrap_or_default().to_owned(),
            };
        }
        for field in [F::Duration, F::Wait] {
            if let Some(&(at, text)) = header.cells(row, Column::Field(field)).first() {
                form[field] = own_tables::in_seconds(text, &header.headings[at]);
            }
        }
        let mut stated: Vec<F> =
            F::COLUMNS.iter().map(|&(field, _)| field).filter(|&field| header.has(field)).collect();
        if !header.has(F::Suite) && !header.is_model() {
            form[F::Suite] = [&case.section, &self.grid.sheet]
                .into_iter()
                .find(|name| !name.is_empty())
                .cloned()
                .unwrap_or_default();
            stated.extend(header.has(F::Description).then_some(F::Suite));
        }
        let origin = Origin { source: self.source.to_owned(), ..Origin::default() };
        if is_own && (header.is_model() || !form[F::Id].is_empty()) {
            let mut test = TestCase::from_form(&form)
                .map_err(crate::core::model::form::first_error)
                .map_err(|why| crate::error::Error::new(format!("{place}, {why}")))?;
            if case.rows.len() > 1 {
                test.steps = self.steps(case, &mut String::new());
            }
            return self.found.add_own(TestCase { origin, ..test }, place, stated);
        }
        let mut test = TestCase {
            id: form[F::Id].clone(),
            suite: plain(&form[F::Suite]),
            feature: plain(&form[F::Feature]),
            description: plain(&form[F::Description]),
            summary: plain(&form[F::Summary]),
            preconditions: self.written_out(&plain(&form[F::Preconditions])),
            covers: form[F::Covers]
                .split([';', '\n'])
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(String::from)
                .collect(),
            origin: Origin {
                header: header.headings.clone(),
                rows: case.rows.iter().map(|row| row.cells.clone()).collect(),
                ..origin
            },
            ..TestCase::default()
        };
        test.steps = self.steps(case, &mut test.preconditions);
        for (_, text) in header.cells(row, Column::Postconditions) {
            add_line(&mut test.summary, &format!("Afterwards: {}", plain(text)));
        }
        self.found.add_foreign(test, place, (&form[F::Duration], Millis::SECOND), &form[F::Priority])
    }

    fn steps(&self, case: &Case, preconditions: &mut String) -> Vec<crate::core::model::Step> {
        let mut steps: Vec<crate::core::model::Step> = Vec::new();
        for row in &case.rows {
            let cells = |column| case.header.cells(row, column).into_iter().map(|(_, cell)| cell).collect::<Vec<_>>();
            for step in step_cells::read(
                &cells(Column::Field(F::Steps)),
                &cells(Column::Field(F::Expected)),
                &cells(Column::StepData),
            ) {
                match steps.last_mut().filter(|_| step.action.is_empty()) {
                    Some(last) => add_line(&mut last.expected, &step.expected),
                    None => steps.push(step),
                }
            }
            cells(Column::Script)
                .into_iter()
                .for_each(|script| super::gherkin::read_script(script, preconditions, &mut steps));
        }
        steps
    }

    /// Preconditions with the codes of the legend replaced by what they stand for.
    fn written_out(&self, preconditions: &str) -> String {
        let line = |line: &str| {
            let parts: Vec<&str> = line.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()).collect();
            let meaning = |part: &str| {
                self.legend
                    .get(&phrase::key(part))
                    .filter(|_| part.contains(char::is_alphanumeric))
                    .map(|text| plain(text))
                    .filter(|text| !text.is_empty())
            };
            if !parts.iter().any(|part| meaning(part).is_some()) {
                return line.to_owned();
            }
            parts.iter().map(|part| meaning(part).unwrap_or_else(|| (*part).to_owned())).collect::<Vec<_>>().join("\n")
        };
        preconditions.lines().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// The header again. Columns that are not read may hold anything.
fn is_same_row(row: &Row, header: &Header) -> bool {
    let is_read = |&at: &usize| header.columns[at] != Column::Ignore;
    let mut alike = (0..header.columns.len()).map(|at| (at, same(row.cell(at), &header.headings[at])));
    alike.all(|(at, is_alike)| is_alike || (!is_read(&at) && header.meanings() >= 3))
        && row.cells.len() <= header.columns.len()
}

/// Prose in the column of ids is a remark.
fn is_id(text: &str) -> bool {
    !text.contains(' ') || (text.len() < 30 && text.contains(|c: char| c.is_ascii_digit()))
}
