//! The cells in which a table or a tool keeps steps, in any notation.

use super::case::{Case, says_something};
use super::columns::Column;
use super::gherkin;
use super::grid::Row;
use super::header::Header;
use super::headings::meaning_of_label;
use super::text::{add_line, plain, without_numbers, words};
use super::tool_steps::{self, add_data, is_blank, text_of};
use crate::core::model::Step;
use crate::core::model::step_list::{self, Item, opening_number};
use crate::core::model::steps::expect_at_the_end;

/// The filled cells of one row, the surest of each meaning first.
#[derive(Default, Clone)]
pub struct StepCells<'a> {
    pub actions: Vec<&'a str>,
    pub expected: Vec<&'a str>,
    pub data: Vec<&'a str>,
}

impl<'a> StepCells<'a> {
    pub fn of(header: &Header, row: &'a Row) -> Self {
        Self {
            actions: header.cells(row, Column::STEPS),
            expected: header.cells(row, Column::EXPECTED),
            data: header.cells(row, Column::StepData),
        }
    }

    pub fn two(actions: &'a str, expected: &'a str) -> Self {
        let if_filled = |text: &'a str| if text.is_empty() { Vec::new() } else { vec![text] };
        Self { actions: if_filled(actions), expected: if_filled(expected), data: Vec::new() }
    }
}

/// How the steps of a case are spread over its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    OneCell,
    /// A cell is one step, unless it numbers several lines. A number that opens it is part of its text.
    RowAStep,
    NumberedRows,
}

impl Spread {
    /// Of rows that are a step each, with these actions.
    pub fn of_rows<'a>(actions: impl Iterator<Item = &'a str>) -> Self {
        let are_numbered = actions.filter(|cell| !cell.is_empty()).all(|cell| opening_number(cell).is_some());
        if are_numbered { Self::NumberedRows } else { Self::RowAStep }
    }
}

/// The meanings of the labels that open lines of a cell.
pub fn labels_in(cell: &str) -> impl Iterator<Item = Column> {
    cell.lines().filter_map(|line| {
        let label = line.split([':', '：']).next()?.trim_matches(['*', '#', '_', ' ']);
        // A numbered line is a step, whatever it says.
        let is_label = label.starts_with(char::is_alphabetic) && !label.contains(|c: char| c.is_ascii_digit());
        if is_label { meaning_of_label(label) } else { None }
    })
}

/// Whether a cell holds a whole case, with a label for its steps and for some other part.
pub fn has_steps_label(cell: &str) -> bool {
    if !cell.contains('\n') || cell.contains(ACTION_MARK) {
        return false;
    }
    let labels: Vec<Column> = labels_in(cell).collect();
    labels.contains(&Column::STEPS) && (labels.contains(&Column::PRECONDITIONS) || labels.contains(&Column::EXPECTED))
}

/// TestRail's marks in the cell that has both actions and results.
pub const ACTION_MARK: &str = "Step Description:";
const RESULT_MARK: &str = "Expected Result:";

pub fn add(cells: &StepCells, spread: Spread, case: &mut Case) {
    let first_new = case.test.steps.len();
    // TestRail gives the steps twice: all in one cell, and split into columns or rows.
    let combined = cells.actions.iter().find(|cell| spread == Spread::OneCell && cell.contains(RESULT_MARK));
    let actions = combined.or(cells.actions.first()).copied().unwrap_or_default();
    let expected = cells.expected.first().copied().unwrap_or_default();
    if let Some(steps) = tool_steps::of(actions, expected) {
        case.test.steps.extend(steps);
    } else if !gherkin::add_script(&without_numbers(&plain(actions)), &mut case.test) {
        let has_all_results = combined.is_some() && (cells.actions.len() > 1 || actions.starts_with(ACTION_MARK));
        let expected = if has_all_results { "" } else { expected };
        add_listed(&plain(actions), &text_of(expected), spread, &mut case.test.steps);
    }
    add_results_and_data(cells, first_new, case);
}

/// To the steps from `first_new` on, which came from these cells.
pub fn add_results_and_data(cells: &StepCells, first_new: usize, case: &mut Case) {
    let steps = &mut case.test.steps;
    // A further column may repeat the first, or add to it.
    for more in cells.actions.iter().skip(1).map(|cell| text_of(cell)) {
        if words(&more) > 1
            && !more.contains(RESULT_MARK)
            && !more.contains(ACTION_MARK)
            && is_missing(&more, |step| &step.action, first_new, steps)
            && let Some(last) = steps.last_mut()
        {
            add_line(&mut last.action, &more);
        }
    }
    for more in cells.expected.iter().map(|cell| text_of(cell)) {
        if is_missing(&more, |step| &step.expected, first_new, steps) {
            expect_at_the_end(steps, &more);
        }
    }
    for data in &cells.data {
        add_data_to(&text_of(data), first_new, steps);
    }
}

/// Steps that a tool says are Gherkin. If they are not, they are read as any others.
pub fn add_script(script: &str, case: &mut Case) {
    if !gherkin::add_script(script, &mut case.test) {
        add(&StepCells::two(script, ""), Spread::OneCell, case);
    }
}

/// Adds the steps of two plain texts. Results that have no action go to the step before.
pub fn add_listed(actions: &str, expected: &str, spread: Spread, steps: &mut Vec<Step>) {
    let expected = if is_blank(expected) { "" } else { expected };
    let mut items = step_list::items(actions);
    if actions.starts_with(ACTION_MARK) {
        items = actions.split(ACTION_MARK).skip(1).map(|text| Item { number: None, text: text.into() }).collect();
    } else if is_one_step(actions, &items, spread) {
        items = vec![Item { number: None, text: actions.to_owned() }];
    }
    if items.is_empty() {
        expect_at_the_end(steps, expected);
        return;
    }
    for step in step_list::pair(items, expected) {
        let (action, own_result) = split_off_result(&step.action);
        if !action.is_empty() || (own_result.is_empty() && !is_blank(&step.expected)) {
            steps.push(Step { action, expected: String::new() });
        }
        for result in [own_result, step.expected] {
            if !is_blank(&result) {
                expect_at_the_end(steps, &result);
            }
        }
    }
}

fn is_one_step(cell: &str, items: &[Item], spread: Spread) -> bool {
    let has_no_numbers = items.len() > 1 && items.iter().all(|item| item.number.is_none());
    match spread {
        Spread::OneCell => false,
        Spread::NumberedRows => has_no_numbers,
        Spread::RowAStep => has_no_numbers || (!cell.contains('\n') && opening_number(cell).is_some()),
    }
}

/// A step may end in its own result, under a label such as "Expected:" or after an arrow that opens the line under a sentence.
pub fn split_off_result(step: &str) -> (String, String) {
    let step = step.replace(ACTION_MARK, "");
    if let Some((action, result)) = step.split_once(RESULT_MARK) {
        return (action.trim_end_matches(['-', ' ', '\n']).trim().to_owned(), result.trim().to_owned());
    }
    if let Some((action, result)) = step.split_once("\n→ ").filter(|(action, _)| action.trim_end().ends_with('.')) {
        return (action.trim().to_owned(), result.replace("\n→ ", "\n"));
    }
    // The label opens a line or a sentence.
    for (colon, mark) in step.match_indices([':', '：']) {
        let from = step[..colon].rmatch_indices(['\n', '.', '。', '→']).next().map_or(0, |(at, end)| at + end.len());
        let is_a_comment = step[from..colon].contains('#') || step[from..colon].contains("//");
        if !is_a_comment && meaning_of_label(&step[from..colon]) == Some(Column::EXPECTED) {
            return (
                step[..from].trim().trim_end_matches(['→', ' ']).to_owned(),
                step[colon + mark.len()..].trim().to_owned(),
            );
        }
    }
    (step.trim().to_owned(), String::new())
}

/// Whether some of `text` is in that `part` of none of the steps from `first_new` on.
fn is_missing(text: &str, part: fn(&Step) -> &str, first_new: usize, steps: &[Step]) -> bool {
    let recent = &steps[first_new.min(steps.len().saturating_sub(1))..];
    let is_there = |line: &str| {
        let line = opening_number(line.trim()).map_or(line.trim(), |(_, rest)| rest);
        is_blank(line) || recent.iter().any(|step| part(step).contains(line))
    };
    !step_list::items(text).iter().all(|item| item.text.lines().all(is_there))
}

/// Data goes to the step with its number, and otherwise to the last.
fn add_data_to(data: &str, first_new: usize, steps: &mut Vec<Step>) {
    let items = step_list::items(data);
    let is_by_step = items.len() == steps.len() - first_new && items.iter().all(|item| item.number.is_some());
    if is_by_step {
        for (step, item) in steps[first_new..].iter_mut().zip(items) {
            add_data(step, &item.text);
        }
    } else if items.iter().any(|item| says_something(&item.text)) {
        if steps.is_empty() {
            steps.push(Step::default());
        }
        if let Some(last) = steps.last_mut() {
            add_data(last, data);
        }
    }
}
