//! A table within a case, with a step in each row.

use crate::core::exchange::read::case::Case;
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::grid::Row;
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::step_cells::{self, Spread, StepCells};
use crate::core::exchange::read::table::content::is_number;
use crate::core::exchange::read::table::head::Table;

/// What would be the title of a case is the action.
pub fn meaning_of(rows: &Table, at: usize) -> Column {
    let header = &rows.header;
    match header.column(at) {
        Column::TITLE if !header.has(Column::STEPS) => Column::STEPS,
        Column::ID => Column::StepNumber,
        column if column.is_body() || column == Column::Ignore => column,
        _ => Column::Keep,
    }
}

pub fn add(rows: &Table, case: &mut Case) {
    let header = &rows.header;
    let (steps, particulars) = rows.below().split_at(count_steps(rows));
    let actions = if header.has(Column::STEPS) { Column::STEPS } else { Column::TITLE };
    let spread = Spread::of_rows(steps.iter().map(|row| header.cell(row, actions)));
    for row in steps.iter().filter(|row| *row.cells != *header.headings) {
        step_cells::add(&StepCells { actions: header.cells(row, actions), ..StepCells::of(header, row) }, spread, case);
        for (at, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let name = header.field_name(at);
            match meaning_of(rows, at) {
                column if column.is_of_a_step() => {}
                Column::Keep if steps.len() > 1 && header.is_open(at) => {
                    case.add_field(&name, &format!("{cell} (step {})", case.test.steps.len()));
                }
                column => case.put(column, &name, cell),
            }
        }
    }
    let mut label = "";
    for row in particulars {
        label = Some(row.cell(0).trim_end_matches(':')).filter(|own| !own.is_empty()).unwrap_or(label);
        let column = meaning_of_label(label).filter(|column| !column.is_of_a_step()).unwrap_or(Column::Keep);
        case.put(column, label, row.cells[1..].join("\n").trim());
    }
}

/// After the last numbered row may follow the particulars of the case, each with a label in place of a number.
fn count_steps(rows: &Table) -> usize {
    const SHORTEST_LABEL: usize = 4;
    let below = rows.below();
    let is_particular = |row: &Row| {
        let is_label = row.cell(0).chars().count() >= SHORTEST_LABEL && !row.cell(0).contains(char::is_numeric);
        is_label && row.filled().count() > 1 && rows.header.cell(row, Column::EXPECTED).is_empty()
    };
    match below.iter().rposition(|row| is_number(row.cell(0))) {
        Some(last) if meaning_of(rows, 0) == Column::StepNumber => {
            (last..below.len()).find(|&at| is_particular(&below[at])).unwrap_or(below.len())
        }
        _ => below.len(),
    }
}
