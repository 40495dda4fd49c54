//! The tables of a document come in. Each goes out as a list of tests, a list of steps, or labelled lines.
//!
//! A form is a table of one case, with a label in the first cell of each row.

use super::labels::is_body;
use super::{Kind, Line, has_steps_label, id_and_title, lines_of_text};
use crate::core::exchange::read::columns::{Basis, Column, Corrections, Header};
use crate::core::exchange::read::grid::{Grid, Row};
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::table::{Head, is_code, is_number};
use crate::core::exchange::read::text::plain;
use crate::core::exchange::read::{Found, own_tables};
use crate::core::model::step_list::opening_number;
use crate::error::Result;

/// The label of a text that has none.
const UNNAMED: &str = "Remarks";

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
        } else if is_legend(&grid) {
            sorted.push(Line::new(line.number, Kind::Table(grid), ""));
        } else if let Some(lines) =
            lines_of_forms(&grid, head.as_ref()).or_else(|| lines_of_small_form(&grid, sorted.last()))
        {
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

/// A table that explains a form: its id is no code, and its steps and result only repeat their labels.
fn is_legend(grid: &Grid) -> bool {
    let text_of = |column: Column| {
        let row = grid.rows.iter().find(|row| label_of(row.cell(0)).is_some_and(|(_, label, _)| label == column))?;
        row.filled().nth(1)
    };
    let is_explained = |column: Column| text_of(column).and_then(meaning_of_label) == Some(column);
    let has_no_code = text_of(Column::ID).is_some_and(|id| !id.contains(|c: char| c.is_ascii_digit()));
    let has_two_columns = grid.rows.iter().all(|row| row.cells.len() <= 2);
    has_two_columns && has_no_code && is_explained(Column::STEPS) && is_explained(Column::EXPECTED)
}

/// A table with too few labels to be known as a form: one labelled part, or the particulars under a case's heading.
fn lines_of_small_form(grid: &Grid, above: Option<&Line>) -> Option<Vec<Line>> {
    let (first, below) = grid.rows.split_first()?;
    let width = grid.rows.iter().map(|row| row.cells.len()).max()?;
    let opens_a_case = above.is_some_and(is_heading_with_id);
    let is_one_part = width == 1 && bare_labels(first).any(is_body);
    if is_one_part || (opens_a_case && below.len() == 1 && has_only_labels_of_a_name(first)) {
        let mut lines = Vec::new();
        add_columns(first, below, &mut lines);
        Some(lines)
    } else if opens_a_case && width == 2 && below.iter().any(is_particular_of_a_case) {
        Some(labelled_lines(grid))
    } else {
        None
    }
}

fn is_heading_with_id(line: &Line) -> bool {
    matches!(line.kind, Kind::Heading(_)) && id_and_title(&line.text).is_some()
}

/// Such as "ID | Description", with nothing of the steps.
fn has_only_labels_of_a_name(row: &Row) -> bool {
    let labels: Vec<Column> = bare_labels(row).collect();
    labels.len() >= 2 && labels.contains(&Column::ID) && !labels.iter().any(|label| label.is_of_a_step())
}

/// Rows such as "Name" and "Title" do not count, since a table of test data has those too.
fn is_particular_of_a_case(row: &Row) -> bool {
    matches!(label_of(row.cell(0)), Some((_, Column::PRECONDITIONS | Column::PRIORITY, _)))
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
    let Some(steps) = header.position(Column::STEPS) else {
        // Beside the steps' numbers, what seemed to be a title is the action.
        return header.position(Column::StepNumber).is_some() && header.position(Column::TITLE).is_some();
    };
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
    if has_a_case_a_cell(grid, head) {
        return Some(lines_of_cells(grid));
    }
    if is_form(grid, head) { Some(labelled_lines(grid)) } else { None }
}

fn has_a_case_a_cell(grid: &Grid, head: Option<&Head>) -> bool {
    let opens_with_case = |row: &&Row| row.filled().next().is_some_and(has_steps_label);
    let rows_with_cases = grid.rows.iter().filter(opens_with_case).count();
    2 * rows_with_cases >= grid.rows.len().max(1) && head.is_none_or(|head| !head.header.is_of_tests())
}

/// The cells beside a case become its fields.
fn lines_of_cells(grid: &Grid) -> Vec<Line> {
    let header = grid.rows.first().filter(|row| !row.filled().any(has_steps_label));
    let mut lines = Vec::new();
    for row in &grid.rows[usize::from(header.is_some())..] {
        let Some(first) = row.cells.iter().position(|cell| !cell.is_empty()) else { continue };
        lines.extend(lines_of_text(&plain(row.cell(first)), row.number));
        for at in (first + 1..row.cells.len()).filter(|&at| !row.cell(at).is_empty()) {
            let name = header.map(|header| header.cell(at)).filter(|name| !name.is_empty());
            add_label(name.unwrap_or(UNNAMED), row.number, &mut lines);
            add_text(row.cell(at), 1, row.number, &mut lines);
        }
    }
    lines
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
        let under = &below[..below.iter().take_while(|row| !opens_another_part(row)).count()];
        if let Some(header) = header_of_steps(row, under) {
            rest = &below[under.len()..];
            let mut steps = Grid::at(&grid.place, "row");
            steps.rows = std::iter::once(row).chain(under).cloned().collect();
            lines.push(Line::new(row.number, Kind::Steps(steps, Head { at: 0, header }), ""));
        } else if is_row_of_labels(row) && !under.is_empty() {
            rest = &below[under.len()..];
            add_columns(row, under, &mut lines);
        } else if !row.cell(0).starts_with("sep=") {
            add_row(row, &mut lines);
        }
    }
    // The title of a sheet may stand above its form.
    let first_label = lines.iter().position(|line| line.bold > 0).unwrap_or(0);
    for line in &mut lines[first_label..] {
        line.is_of_a_form = true;
    }
    lines
}

fn opens_with_label(row: &Row) -> bool {
    row.filled().next().and_then(label_of).is_some()
}

/// A label that Runorder does not know, such as "Tested on:", ends a table of steps too.
fn opens_another_part(row: &Row) -> bool {
    const MOST_WORDS: usize = 2;
    let is_a_label = |cell: &str| cell.ends_with(':') && cell.split(' ').count() <= MOST_WORDS;
    let is_other_label = row.filled().next().is_some_and(|cell| is_a_label(cell) && opening_number(cell).is_none());
    opens_with_label(row) || is_other_label || is_row_of_labels(row)
}

fn bare_labels(row: &Row) -> impl Iterator<Item = Column> {
    row.filled().filter_map(label_of).filter(|(.., rest)| rest.is_empty()).map(|(_, column, _)| column)
}

/// Labels side by side, whose texts stand below them.
fn is_row_of_labels(row: &Row) -> bool {
    let labels = bare_labels(row).count();
    labels >= 2 && 3 * labels > 2 * row.filled().filter(|cell| !is_number_sign(cell)).count()
}

/// Such as `S #`, above the numbers of a list.
fn is_number_sign(cell: &str) -> bool {
    const LONGEST: usize = 4;
    cell.len() <= LONGEST && cell.ends_with('#')
}

/// A label has all cells below it, up to the column of the next.
fn add_columns(labels: &Row, under: &[Row], lines: &mut Vec<Line>) {
    let mut starts: Vec<usize> = (0..labels.cells.len()).filter(|&at| !labels.cell(at).is_empty()).collect();
    starts.push(usize::MAX);
    for (index, pair) in starts.windows(2).enumerate() {
        let label = labels.cell(pair[0]);
        let columns = if index == 0 { 0..pair[1] } else { pair[0]..pair[1] };
        let mut texts = Vec::new();
        for row in under {
            texts.extend(row.cells.iter().take(columns.end).skip(columns.start).filter(|cell| !cell.is_empty()));
        }
        let numbers_a_list = (is_number_sign(label) || texts.len() > 1) && texts.iter().all(|text| is_number(text));
        if !numbers_a_list {
            add_label(label.trim_end_matches(':'), labels.number, lines);
            for text in texts {
                add_text(text, 1, labels.number, lines);
            }
        }
    }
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
    // In "ID | TC-1 | Title | Lend" the id stands beside its label, so that is no header.
    let has_id_beside = |head: &Head| {
        let mut after_label = grid.rows[head.at].cells.iter().skip(head.header.position(Column::ID)? + 1);
        Some(is_code(after_label.find(|cell| !cell.is_empty())?))
    };
    match head.filter(|head| has_id_beside(head) != Some(true)) {
        // A list of tests may have a cover block with labels above it. In a form the steps have a label too.
        Some(head) if head.names_tests(grid) && head.header.meanings() >= 3 => false,
        Some(head) if head.names_tests(grid) => meanings.contains(&Column::STEPS) && meanings.len() >= 3,
        _ => meanings.len() >= 2 && 10 * labelled_rows > grid.rows.len(),
    }
}

/// A row such as "No. | Action | Expected result".
fn header_of_steps(row: &Row, under: &[Row]) -> Option<Header> {
    let labels: Vec<Column> = bare_labels(row).collect();
    let has_both = labels.contains(&Column::STEPS) && labels.contains(&Column::EXPECTED);
    if labels.len() < 2 || (2 * labels.len() < row.filled().count() && !has_both) {
        return None;
    }
    let header = Head::header_over(row, under, &Corrections::default());
    let has_results = header.position(Column::EXPECTED).is_some();
    let has_steps =
        header.position(Column::STEPS).is_some() || (has_results && header.position(Column::TITLE).is_some());
    if !under.is_empty() && has_steps { Some(header) } else { None }
}

/// A row has a label and its text, or several such pairs side by side.
fn add_row(row: &Row, lines: &mut Vec<Line>) {
    const LONGEST_LABEL: usize = 40;
    let cells: Vec<&str> = row.filled().collect();
    // A row of a numbered list, which a template may have left empty.
    if let [number, texts @ ..] = &cells[..]
        && is_number(number)
        && !texts.iter().any(|text| label_of(text).is_some())
        && lines.last().is_some_and(|last| last.bold > 0 || last.depth > 0)
    {
        if !texts.is_empty() {
            let number = number.trim_end_matches(['.', ')']);
            add_text(&format!("{number}. {}", texts.join("\n   ")), 1, row.number, lines);
        }
        return;
    }
    let mut wants_text = false;
    for (at, cell) in cells.iter().enumerate() {
        let has_text_beside = at + 1 < cells.len();
        let could_be_label = !wants_text
            && cell.len() <= LONGEST_LABEL
            && cell.starts_with(char::is_alphabetic)
            && !cell.contains("://");
        let label = match label_of(cell) {
            Some((name, _, rest)) if !wants_text || cell.ends_with(':') => Some((name, rest)),
            _ if could_be_label && (has_text_beside || cell.ends_with(':')) => Some((cell.trim_end_matches(':'), "")),
            // It would otherwise run into the text before it.
            _ if at > 0 && !wants_text => Some((UNNAMED, *cell)),
            _ => None,
        };
        wants_text = label.is_some_and(|(_, rest)| rest.is_empty());
        if let Some((name, _)) = label {
            add_label(name, row.number, lines);
        }
        // Whatever the text says, it is not the next label. Only a cell with a row to itself may be a title.
        let depth = usize::from(cells.len() > 1 || label.is_some());
        add_text(label.map_or(cell, |(_, rest)| rest), depth, row.number, lines);
    }
}

fn add_label(name: &str, number: usize, lines: &mut Vec<Line>) {
    let text = format!("{}:", name.replace('\n', " "));
    lines.push(Line { bold: text.len(), ..Line::new(number, Kind::Text, text) });
}

fn add_text(cell: &str, depth: usize, number: usize, lines: &mut Vec<Line>) {
    lines.extend(lines_of_text(&plain(cell), number).into_iter().map(|line| Line { depth, ..line }));
}
