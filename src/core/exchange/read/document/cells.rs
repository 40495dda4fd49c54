//! Cells that have labelled parts in them.

use super::forms::lines_of_text;
use super::outline::{Outline, Titles};
use super::{fill, parts};
use crate::core::exchange::read::blocks::Document;
use crate::core::exchange::read::case::Case;
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::layout::Layouts;
use crate::core::exchange::read::step_cells::{self, Spread, StepCells, has_steps_label, labels_in};
use crate::core::exchange::read::text::{add_line, plain, words};
use crate::core::model::step_list::opening_number;

/// Moves preconditions out of a cell of this meaning: the rest of their label's line or, if that is empty, the lines up to
/// the next label or the first step.
pub fn without_preconditions(cell: &str, own: Column, case: &mut Case) -> String {
    let mut rest = String::new();
    let mut is_under_label = false;
    for line in cell.lines() {
        // With no colon, only a single word is a label.
        let (name, text) = line.split_once([':', '：']).unwrap_or((line, ""));
        let text = text.trim();
        let label =
            labels_in(line).next().filter(|_| name != line || words(&line.to_lowercase().replace("pre ", "pre")) == 1);
        // Among steps, "Setup:" often opens an action.
        let is_action = own == Column::STEPS && (!rest.is_empty() || name.to_lowercase().starts_with("set"));
        is_under_label &= label.is_none() && !(own == Column::STEPS && opening_number(line).is_some());
        if label == Some(Column::PRECONDITIONS) && !is_action {
            is_under_label = text.is_empty();
            // A label such as "Preconditions for device B" stays.
            add_line(&mut case.test.preconditions, if words(name) > 1 && !text.is_empty() { line } else { text });
        } else if label != Some(own) || !text.is_empty() || !rest.is_empty() {
            add_line(if is_under_label { &mut case.test.preconditions } else { &mut rest }, line);
        }
    }
    rest
}

/// A cell of steps may hold a whole case.
pub fn add_step_cells(cells: &StepCells, spread: Spread, case: &mut Case) {
    let first = &plain(cells.actions.first().copied().unwrap_or_default());
    if has_steps_label(first) {
        let document = Document { blocks: lines_of_text(first, 0, 0).collect(), ..Document::default() };
        let (titles, first_new) = (Titles::default(), case.test.steps.len());
        let outline = Outline::of(&document, Layouts::default(), &titles);
        fill::from_parts(case, &outline, &parts::of_case(&outline, &outline.whole_file()));
        step_cells::add_results_and_data(cells, first_new, case);
    } else if has_opening(first) {
        let actions = without_preconditions(first, Column::STEPS, case);
        step_cells::add(&StepCells { actions: vec![&actions], ..cells.clone() }, spread, case);
    } else {
        step_cells::add(cells, spread, case);
    }
}

/// Above numbered steps may stand their label, or preconditions. A bare label for those takes the list.
fn has_opening(cell: &str) -> bool {
    let (first, rest) = cell.split_once('\n').unwrap_or_default();
    let Some(steps_from) = rest.lines().position(|line| opening_number(line).is_some()) else { return false };
    let takes_the_list = steps_from == 0 && first.ends_with([':', '：']);
    let label = labels_in(first).next().filter(|_| !cell.contains(step_cells::ACTION_MARK));
    label == Some(Column::STEPS) || (label == Some(Column::PRECONDITIONS) && !takes_the_list)
}
