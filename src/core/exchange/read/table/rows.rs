//! Groups the rows of a table into cases. Any row that belongs to none is listed as skipped.

use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::head::Table;
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::filler;
use crate::core::exchange::read::grid::Row;
use crate::core::exchange::read::header::Header;
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::layout::{Layouts, Start, label_key};
use crate::core::exchange::read::step_cells::labels_in;
use crate::core::exchange::read::text::{pattern, plain, words};
use crate::core::model::{limits, phrase, same, step_list};
use crate::error::{At, Result, refuse};

/// The rows of one test, or of Azure's shared steps where they are listed apart from the tests that use them.
pub struct CaseRows<'a> {
    pub header: Rc<Header>,
    pub rows: Vec<&'a Row>,
    pub kind: RowKind,
    /// The row that names its section.
    pub section: Option<&'a Row>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RowKind {
    Test,
    Precondition,
    SharedSteps,
    Other,
}

impl RowKind {
    pub fn of(header: &Header, row: &Row) -> Self {
        let kind = header.cell(row, Column::RowType);
        match phrase::key(kind).replace(' ', "").as_str() {
            "" | "test" | "testcase" | "xraytest" | "manualtest" => Self::Test,
            "sharedsteps" | "sharedstep" => Self::SharedSteps,
            word if word.contains("precondition") => Self::Precondition,
            _ if meaning_of_label(kind) == Some(Column::TITLE) => Self::Test,
            _ => Self::Other,
        }
    }
}

pub struct Groups<'a> {
    table: &'a Table,
    /// That of the row that is being read.
    header: Rc<Header>,
    pub cases: Vec<CaseRows<'a>>,
    /// What a code or an id stands for among the preconditions.
    pub legend: FxHashMap<String, String>,
    /// With the reasons.
    pub left_out: Vec<(&'a Row, &'static str)>,
    /// The column in which a change begins a case, where the layout names one.
    telling_column: Option<usize>,
    /// The last case may take the next row.
    is_open: bool,
    /// It names a section if a test follows.
    lone_row: Option<&'a Row>,
}

pub fn group<'a>(table: &'a Table, layouts: &Layouts, starts: &[Start]) -> Result<Groups<'a>> {
    let Table { grid, header, .. } = table;
    let is_named = |label: &String| {
        starts.iter().any(|it| matches!(it, Start::RowWithNew(name) if label_key(name) == label_key(label)))
    };
    let telling_column = header.labels().iter().position(is_named);
    let (cases, legend, left_out) = Default::default();
    let header = Rc::new(header.clone());
    let mut groups = Groups { table, header, cases, legend, left_out, telling_column, is_open: false, lone_row: None };
    groups.read_above();
    for (at, row) in grid.rows.iter().enumerate().skip(table.at + 1) {
        if groups.header.is_repeated_in(row) {
            groups.is_open = false;
        } else if let Some(other) = table.other_header(at, layouts) {
            (groups.header, groups.is_open) = (Rc::new(other), false);
        } else if let Some(why) = filler::why_no_record(grid, table.at, at) {
            groups.left_out.push((row, why));
        } else {
            // Where only one column has a meaning, a further row has nothing to add.
            groups.read(row, starts.contains(&Start::SingleRow) || groups.header.meanings() == 1)?;
        }
    }
    groups.replace_lone_row(None);
    groups.drop_report_at_the_end();
    Ok(groups)
}

impl<'a> Groups<'a> {
    fn read_above(&mut self) {
        static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\pL{1,5}[-_ ]?\d{1,3}$"));
        let Table { grid, at: header_at, header, .. } = self.table;
        // Where the header comes again under a line of its own, the line above the first names a section too.
        let opens_section = |pair: &[Row]| pair[0].filled().count() == 1 && header.is_repeated_in(&pair[1]);
        let has_sections = self.table.below().windows(2).any(opens_section);
        for (at, row) in grid.rows[..*header_at].iter().enumerate() {
            match row.filled().collect::<Vec<_>>()[..] {
                [code, text, ..] if CODE.is_match(code) => _ = self.legend.insert(phrase::key(code), text.to_owned()),
                [_] if at + 1 == *header_at && has_sections => self.lone_row = Some(row),
                [hint, ..] if hint.starts_with("sep=") => {}
                _ => self.left_out.push((row, "it stands above the table")),
            }
        }
    }

    fn read(&mut self, row: &'a Row, is_a_case_a_row: bool) -> Result<()> {
        let (grid, header) = (&self.table.grid, &Rc::clone(&self.header));
        let (kind, is_strict) = (RowKind::of(header, row), is_strict(header));
        let open = self.cases.last().filter(|_| self.is_open);
        let has = |column: Column| !header.cell(row, column).is_empty();
        let goes_on = open.is_some_and(|case| match kind {
            RowKind::Test if is_a_case_a_row && (has(Column::TITLE) || says_what_to_do(header, row)) => false,
            // Inside a test they have a step's number.
            RowKind::SharedSteps if case.kind == RowKind::Test => has(Column::StepNumber),
            RowKind::Test | RowKind::SharedSteps => self.continues(case, row),
            _ => false,
        });
        if is_strict && row.cells.len() > header.columns.len() {
            refuse!("{}: {}", grid.place_of(row), filler::TOO_MANY_CELLS);
        } else if let Some(case) = self.cases.last_mut().filter(|_| goes_on) {
            case.rows.push(row);
            return Ok(());
        }
        let is_told = is_a_case_a_row && (has(Column::TITLE) || says_what_to_do(header, row));
        let was_open = std::mem::take(&mut self.is_open);
        if kind == RowKind::Precondition {
            let text = [header.cell(row, Column::TITLE), header.cell(row, Column::SUMMARY)].join("\n");
            self.legend.insert(phrase::key(header.cell(row, Column::ID)), text);
        } else if kind == RowKind::Other {
            self.left_out.push((row, "its type is not that of a test"));
        } else if !is_strict && !is_told && is_section(header, row) {
            self.replace_lone_row(Some(row));
        } else if is_strict || is_told || self.begins_a_test(row) {
            let section = self.lone_row.take().or(self.cases.last().and_then(|last| last.section));
            self.cases.push(CaseRows { header: Rc::clone(header), rows: vec![row], kind, section });
            self.is_open = true;
        } else if header.named("suite id").is_none() || !has(Column::SUITE) {
            self.left_out.push((row, "it has no title and no step of a test"));
            self.is_open = was_open;
        }
        limits::at_most(self.cases.len(), limits::TESTS, "tests").at(&grid.place)
    }

    /// Whether `row` is a further row of the open case.
    fn continues(&self, case: &CaseRows, row: &Row) -> bool {
        let (grid, header, first) = (&self.table.grid, &*self.header, case.rows[0]);
        let (id, title) = (header.cell(row, Column::ID), header.cell(row, Column::TITLE));
        let mut filled = (0..row.cells.len()).filter(|&at| !row.cell(at).is_empty());
        if let Some(at) = self.telling_column {
            return row.cell(at).is_empty() || row.cell(at) == first.cell(at);
        } else if !id.is_empty() && !same(id, header.cell(first, Column::ID)) {
            return false;
        } else if is_strict(header) {
            return filled.all(|at| matches!(header.columns.get(at), Some(&(Column::STEPS | Column::EXPECTED))));
        } else if !title.is_empty() {
            let is_same_title = phrase::key(title) == phrase::key(header.cell(first, Column::TITLE));
            return is_same_title
                && says_what_to_do(header, row)
                && (!id.is_empty() || is_next_step(header, case, row));
        }
        // A cell that is neither step nor title adds to the case if it stands among the case's own columns.
        let names = [header.position(Column::ID), header.position(Column::TITLE)].into_iter().flatten();
        let is_merged_in = names.clone().any(|at| grid.merged_into(row, at).is_some());
        let is_right_below = case.rows.last().is_some_and(|last| last.number + 1 == row.number);
        let is_a_field =
            filled.all(|at| Some(at) > names.clone().max() && header.columns.get(at) == Some(&Column::Keep));
        says_what_to_do(header, row) || is_merged_in || (is_right_below && is_a_field)
    }

    fn begins_a_test(&self, row: &Row) -> bool {
        const LONGEST_ID: usize = 30;
        let header = &self.header;
        let (id, has) = (header.cell(row, Column::ID), |column: Column| !header.cell(row, column).is_empty());
        let has_digit = id.contains(|c: char| c.is_ascii_digit());
        // Prose in the column of ids is a remark.
        let is_id = !id.is_empty() && (!id.contains(' ') || (id.len() < LONGEST_ID && has_digit));
        let has_content =
            has(Column::STEPS) || (says_what_to_do(header, row) && has_digit) || !header.has(Column::TITLE);
        let is_whole = has(Column::ID) && has(Column::STEPS) && has(Column::EXPECTED);
        let is_told = self.telling_column.is_some_and(|at| !row.cell(at).is_empty());
        has(Column::TITLE) || is_told || is_whole || (is_id && has_content)
    }

    fn replace_lone_row(&mut self, next: Option<&'a Row>) {
        let earlier = std::mem::replace(&mut self.lone_row, next);
        self.left_out.extend(earlier.map(|row| (row, "it is no test, and no test follows it")));
    }

    /// Numbered remarks that stand apart under the table are no tests.
    fn drop_report_at_the_end(&mut self) {
        let (header, cases) = (&self.header, &self.cases);
        let is_full =
            |case: &CaseRows| case.rows.iter().any(|it| it.filled().count() > 2 || says_what_to_do(&case.header, it));
        let Some(last) = cases.iter().rposition(is_full).filter(|_| header.has(Column::STEPS) && !header.is_model())
        else {
            return;
        };
        let shape =
            |at: usize| cases[at].header.cell(cases[at].rows[0], Column::ID).replace(|c: char| c.is_ascii_digit(), "");
        let stands_apart = |at: usize| cases[at - 1].rows.iter().all(|row| row.number + 1 != cases[at].rows[0].number);
        let report =
            (last + 1..cases.len()).find(|&at| stands_apart(at) && (shape(at).is_empty() || shape(at) != shape(last)));
        let rows = self.cases.split_off(report.unwrap_or(cases.len())).into_iter().flat_map(|case| case.rows);
        self.left_out.extend(rows.map(|row| (row, "it stands under the table and has no steps")));
    }
}

/// In Runorder's own sheet every row is a test, and a fault is refused rather than skipped.
fn is_strict(header: &Header) -> bool {
    header.is_model() || (header.is_own && !header.has(Column::STEPS))
}

/// A name alone, or with a note on what the tests below it need.
fn is_section(header: &Header, row: &Row) -> bool {
    const LONG_TITLE: usize = 8;
    let is_note = |note: &str| note.contains([':', '：']) && labels_in(note).eq([Column::PRECONDITIONS]);
    // Where titles say what to do, names of sections are short or stand at the left edge.
    let is_a_test = |only: &str| {
        !header.has(Column::STEPS)
            && words(only) >= LONG_TITLE
            && row.cell(0).is_empty()
            && only == header.cell(row, Column::TITLE)
    };
    match row.filled().collect::<Vec<_>>()[..] {
        [only] => !is_a_test(only),
        [name, note] => name == header.cell(row, Column::TITLE) && is_note(note),
        _ => false,
    }
}

fn says_what_to_do(header: &Header, row: &Row) -> bool {
    let columns = [Column::STEPS, Column::EXPECTED, Column::PRECONDITIONS, Column::StepData];
    columns.into_iter().any(|column| !header.cell(row, column).is_empty())
}

/// With no id, a repeated title joins rows only if each holds a single step and they agree in all else.
fn is_next_step(header: &Header, case: &CaseRows, row: &Row) -> bool {
    let steps = |row| step_list::items(&plain(header.cell(row, Column::STEPS)));
    let [step] = &steps(row)[..] else { return false };
    let begins_again = step.number == Some(1) || header.cell(row, Column::StepNumber).trim_end_matches('.') == "1";
    let agrees = |(at, &column): (usize, &Column)| {
        let is_of_the_case = column.has_meaning() && !column.is_of_a_step() && column != Column::TITLE;
        !is_of_the_case || row.cell(at).is_empty() || row.cell(at) == case.rows[0].cell(at)
    };
    let has_title_on_each = case.rows.last().is_some_and(|last| !header.cell(last, Column::TITLE).is_empty());
    has_title_on_each
        && !begins_again
        && steps(case.rows[0]).len() == 1
        && header.columns.iter().enumerate().all(agrees)
}
