//! The tables of a document come in. Each goes out as a list of tests, a list of steps, or labelled lines.
//!
//! A form is a table of one case, with a label in the first cell of each row.

use super::{Kind, Line, lines_of_text};
use crate::core::exchange::read::columns::{Basis, Column, Corrections, Header};
use crate::core::exchange::read::grid::{Grid, Row};
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::table::Head;
use crate::core::exchange::read::text::plain;
use crate::core::exchange::read::{Found, own_tables};
use crate::error::Result;

pub fn sort_tables(lines: Vec<Line>, corrections: &Corrections, found: &mut Found) -> Result<Vec<Line>> {
    let mut sorted: Vec<Line> = Vec::new();
    for line in lines {
        let Kind::Table(grid) = line.kind else {
            sorted.push(line);
            continue;
        };
        let head = Head::find(&grid, corrections);
        if let Some((at, table)) = own_tables::find_header(&grid)
            && own_tables::is_beyond_doubt(&grid.rows[at])
        {
            own_tables::read(&grid, at, table, found)?;
        } else if let Some(lines) = lines_of_forms(&grid, head.as_ref()) {
            sorted.extend(lines.into_iter().map(|inner| Line { number: line.number, ..inner }));
        } else if let Some(Line { kind: Kind::Tests(above, above_head) | Kind::Steps(above, above_head), .. }) =
            sorted.last_mut()
            && is_rest_of(&grid, &above_head.header, corrections)
        {
            let last_number = above.rows.last().map_or(0, |row| row.number);
            above.rows.extend(grid.rows.into_iter().zip(last_number + 1..).map(|(row, number)| Row { number, ..row }));
        } else {
            sorted.push(Line::new(line.number, kind_of(grid, head), ""));
        }
    }
    Ok(sorted)
}

/// A table that was cut in two at the end of a page has no header on its second half.
fn is_rest_of(grid: &Grid, above: &Header, corrections: &Corrections) -> bool {
    let Some(first) = grid.rows.first() else { return false };
    first.cells.len() == above.columns.len() && Header::by_headings(first, &[], corrections).meanings() < 2
}

fn kind_of(grid: Grid, head: Option<Head>) -> Kind {
    let Some(head) = head else { return Kind::Table(grid) };
    if head.names_tests(&grid) && head.header.says_what_to_do() {
        Kind::Tests(grid, head)
    } else if has_steps_of_one_case(&head.header) {
        Kind::Steps(grid, head)
    } else if head.header.is_of_tests() {
        Kind::Index(grid, head)
    } else {
        Kind::Table(grid)
    }
}

/// Where both the steps and a title are only guesses, the table is about something else.
fn has_steps_of_one_case(header: &Header) -> bool {
    let Some(steps) = header.position(Column::STEPS) else { return false };
    header.bases[steps] != Basis::Content || header.position(Column::TITLE).is_none()
}

/// A cell that is a label, or opens with one: its name, its meaning and the rest.
fn label_of(cell: &str) -> Option<(&str, Column, &str)> {
    let (name, rest) = cell.split_once([':', '：']).unwrap_or((cell, ""));
    let has_number = name.ends_with(|c: char| c.is_ascii_digit());
    if has_number { None } else { Some((name.trim(), meaning_of_label(name)?, rest.trim())) }
}

/// `grid` as labelled lines, if it is one form or several below each other. `head` is its likeliest header.
pub fn lines_of_forms(grid: &Grid, head: Option<&Head>) -> Option<Vec<Line>> {
    if has_labels_at_the_right(grid) {
        let mirrored = grid.mirrored();
        if is_form(&mirrored, Head::find(&mirrored, &Corrections::default()).as_ref()) {
            return Some(labelled_lines(&mirrored));
        }
    }
    if is_form(grid, head) { Some(labelled_lines(grid)) } else { None }
}

/// As in a form that is written from right to left.
fn has_labels_at_the_right(grid: &Grid) -> bool {
    let ends_with_label = |row: &&Row| row.filled().last().and_then(label_of).is_some_and(|(.., rest)| rest.is_empty());
    let at_the_right = grid.rows.iter().filter(|row| !opens_with_label(row)).filter(ends_with_label).count();
    at_the_right >= 2 && at_the_right > grid.rows.iter().filter(|row| opens_with_label(row)).count()
}

fn labelled_lines(grid: &Grid) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut rest = &grid.rows[..];
    // A Markdown table cannot do without a header, which in a form is "Field | Value".
    if grid.is_from_text() && rest.first().is_some_and(|row| !opens_with_label(row) && row.filled().count() == 2) {
        rest = &rest[1..];
    }
    while let Some((row, below)) = rest.split_first() {
        rest = below;
        if let Some(header) = header_of_steps(row, below) {
            let count = below.iter().take_while(|row| !opens_with_label(row)).count();
            rest = &below[count..];
            let mut steps = Grid::at(&grid.place, "row");
            steps.rows = std::iter::once(row).chain(&below[..count]).cloned().collect();
            lines.push(Line::new(row.number, Kind::Steps(steps, Head { at: 0, header }), ""));
        } else if !row.cell(0).starts_with("sep=") {
            add_row(row, &mut lines);
        }
    }
    lines
}

fn opens_with_label(row: &Row) -> bool {
    row.filled().next().and_then(label_of).is_some()
}

fn is_form(grid: &Grid, head: Option<&Head>) -> bool {
    let mut labelled_rows = 0;
    let mut meanings = Vec::new();
    for (_, column, _) in grid.rows.iter().filter_map(|row| label_of(row.filled().next()?)) {
        labelled_rows += 1;
        if column.has_meaning() && !meanings.contains(&column) {
            meanings.push(column);
        }
    }
    match head {
        // A list of tests may have a cover block with labels above it. In a form the steps have a label too.
        Some(head) if head.names_tests(grid) && head.header.meanings() >= 3 => false,
        Some(head) if head.names_tests(grid) => meanings.contains(&Column::STEPS) && meanings.len() >= 3,
        _ => meanings.len() >= 2 && 10 * labelled_rows > grid.rows.len(),
    }
}

/// A row such as "No. | Action | Expected result".
fn header_of_steps(row: &Row, below: &[Row]) -> Option<Header> {
    let labels = row.filled().filter(|cell| label_of(cell).is_some_and(|(_, _, rest)| rest.is_empty())).count();
    if labels < 2 || 2 * labels < row.filled().count() {
        return None;
    }
    let count = below.iter().take_while(|row| !opens_with_label(row)).count();
    let header = Head::header_over(row, &below[..count], &Corrections::default());
    let has_results = header.position(Column::EXPECTED).is_some();
    let has_steps =
        header.position(Column::STEPS).is_some() || (has_results && header.position(Column::TITLE).is_some());
    if count > 0 && has_steps { Some(header) } else { None }
}

/// A row has a label and its text, or several such pairs side by side.
fn add_row(row: &Row, lines: &mut Vec<Line>) {
    const LONGEST_LABEL: usize = 40;
    let cells: Vec<&str> = row.filled().collect();
    let mut wants_text = false;
    for (at, cell) in cells.iter().enumerate() {
        let has_text_beside = at + 1 < cells.len();
        let could_be_label = !wants_text && cell.len() <= LONGEST_LABEL && cell.starts_with(char::is_alphabetic);
        let label = match label_of(cell) {
            Some((name, _, rest)) if !wants_text || cell.ends_with(':') => Some((name, rest)),
            _ if could_be_label && (has_text_beside || cell.ends_with(':')) => Some((cell.trim_end_matches(':'), "")),
            // It would otherwise run into the text before it.
            _ if at > 0 && !wants_text => Some(("Remarks", *cell)),
            _ => None,
        };
        wants_text = label.is_some_and(|(_, rest)| rest.is_empty());
        if let Some((name, _)) = label {
            lines.push(Line { bold: name.len() + 1, ..Line::new(row.number, Kind::Text, format!("{name}:")) });
        }
        let text = plain(label.map_or(cell, |(_, rest)| rest));
        // Whatever the text says, it is not the next label. Only a cell with a row to itself may be a title.
        let depth = usize::from(cells.len() > 1 || label.is_some());
        lines.extend(lines_of_text(&text, row.number).into_iter().map(|line| Line { depth, ..line }));
    }
}
