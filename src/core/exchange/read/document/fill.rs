//! Fills a test from the parts of its case.

use super::forms::UNNAMED;
use super::labels::{Label, id_and_title, meaning};
use super::outline::Outline;
use super::parts::Part;
use super::step_table;
use crate::core::exchange::read::blocks::Kind;
use crate::core::exchange::read::case::{Case, HEADING_FIELD};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::gherkin;
use crate::core::exchange::read::headings::{BY_A_PART, meaning_of, meaning_of_label, opens_with_expected};
use crate::core::exchange::read::step_cells::{self, Spread};
use crate::core::exchange::read::table::content::is_code;
use crate::core::exchange::read::text::{add_line, plain, without_numbers, words};
use crate::core::model::same;
use crate::core::model::steps::expect_at_the_end;

pub fn from_parts(case: &mut Case, outline: &Outline, parts: &[Part]) {
    let first_steps = parts.iter().find(|part| part.label.column == Column::STEPS).map_or(0, |part| part.start);
    let results = parts.iter().filter(|part| part.has(Column::EXPECTED)).count();
    // Steps wait here for results, which may cite their numbers.
    let mut steps = String::new();
    let mut data = String::new();
    let mut criteria = Vec::new();
    // The titles above lots of steps, each with the index of its first step.
    let mut stages = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let Label { name, column, is_numbered, .. } = part.label;
        let name_or = |unnamed| if name.is_empty() { unnamed } else { name };
        let whole = part.text(outline);
        let text = if whole.contains('\n') { whole.trim_start() } else { whole.trim_start().trim_start_matches("- ") };
        let lines = &outline.lines[part.body.clone()];
        let table = lines.first().filter(|line| line.is_table_of_steps()).and_then(|line| line.block.rows());
        let may_be_script = name.is_empty() || lines.iter().all(|line| matches!(line.block.kind, Kind::Code));
        // Another label begins another list.
        if part.has(Column::STEPS) && (part.has_label() || table.is_some()) {
            add_steps(&mut steps, "", case);
        }
        let says_when = column == Column::EXPECTED && says_when(name, results);
        let is_title = outline.lines[part.start].level.is_some() && !name.is_empty();
        let is_above_steps = part.is_empty() && parts.get(index + 1).is_some_and(|next| next.has(Column::STEPS));
        if is_title && (is_above_steps || column == Column::STEPS) {
            add_steps(&mut steps, "", case);
            stages.push((case.test.steps.len(), name));
        }
        match column {
            Column::Keep if part.is_empty() && is_title && !is_above_steps => add_line(&mut case.test.summary, name),
            _ if part.is_empty() && !says_when => {}
            Column::STEPS if let Some(rows) = table => step_table::add(rows, case),
            Column::STEPS if is_numbered && lines.iter().all(|line| line.number.is_none()) => {
                steps = format!("1. {}", text.replace('\n', "\n   "));
            }
            Column::STEPS => add_line(&mut steps, &whole),
            // Criteria above the steps are the result of none, unless the layout says that they are results.
            Column::EXPECTED if part.start < first_steps && outline.layout().label(name).is_some() => {
                criteria.push(text.to_owned())
            }
            Column::EXPECTED if part.start < first_steps => case.add_field(name_or("Expected"), text),
            // One that is itself a step, as in "3. Verify:", or that says when it holds, is paired with no earlier step.
            Column::EXPECTED
                if steps.is_empty()
                    || says_when
                    || (part.has_label() && outline.lines[part.start].number.is_some()) =>
            {
                add_steps(&mut steps, "", case);
                let text = text.strip_prefix("1. ").filter(|only| !only.contains('\n')).unwrap_or(text);
                let text = if says_when { &format!("{name}:\n{text}") } else { text };
                expect_at_the_end(&mut case.test.steps, text.trim_end());
            }
            Column::EXPECTED => add_steps(&mut steps, &whole, case),
            Column::Script => step_cells::add_script(&whole, case),
            Column::StepData => add_line(&mut data, &format!("{}: {text}", name_or("Data"))),
            Column::SUMMARY if may_be_script && gherkin::add_script(&whole, &mut case.test) => {}
            column => case.put(column, name_or(UNNAMED), text),
        }
    }
    add_steps(&mut steps, "", case);
    name_stages(&stages, case);
    expect_at_the_end(&mut case.test.steps, &criteria.join("\n"));
    // The tester needs it at hand, and the summary is shown with the steps.
    add_line(&mut case.test.summary, &data);
}

/// Each title opens the step with its index. A lone one says something of the whole case.
fn name_stages(stages: &[(usize, &str)], case: &mut Case) {
    for &(first, title) in stages {
        match case.test.steps.get_mut(first).filter(|_| stages.len() > 1) {
            Some(step) => step.action = format!("{title}:\n{}", step.action),
            None => add_line(&mut case.test.summary, title),
        }
    }
}

/// As "Expected after a restart" does, and "Expected (on a phone)" beside other results.
fn says_when(label: &str, results: usize) -> bool {
    let name = label.split(['(', '/']).next().unwrap_or(label);
    let is_more_than_a_name = words(name) > 2 && meaning_of(name).is_none_or(|it| it.doubt >= BY_A_PART);
    (results > 1 && label.contains(" (")) || (is_more_than_a_name && opens_with_expected(name))
}

/// Empties `steps`.
fn add_steps(steps: &mut String, expected: &str, case: &mut Case) {
    let steps = std::mem::take(steps);
    if gherkin::add_script(&without_numbers(&steps), &mut case.test) {
        expect_at_the_end(&mut case.test.steps, expected);
    } else {
        step_cells::add_listed(&steps, expected, Spread::OneCell, &mut case.test.steps);
    }
}

/// Of two ids, such as a database's number and the key that people use, the code counts.
pub fn from_front_matter(outline: &Outline, case: &mut Case) {
    let (pairs, layout) = (&outline.document.front_matter, outline.layout());
    let has_code = pairs.iter().any(|(key, value)| meaning(layout, key) == Some(Column::ID) && is_code(value));
    for (key, value) in pairs {
        match meaning(layout, key).unwrap_or(Column::Keep) {
            Column::ID if has_code && !is_code(value) => case.add_field(key, value),
            column => case.put(column, key, &plain(value)),
        }
    }
}

/// From its labels, its heading, or the name of a file that holds just this case. `is_sure` of the heading's `title`.
pub fn give_name(case: &mut Case, id: &str, title: &str, is_sure: bool, file_name: &str) {
    let first_filled =
        |texts: &[&str]| texts.iter().find(|text| !text.is_empty()).copied().unwrap_or_default().to_owned();
    let labelled = std::mem::take(&mut case.test.description);
    let (id_in_label, labelled) = id_and_title(&labelled).unwrap_or(("", &labelled));
    let (id_in_file_name, file_name) = id_and_title(file_name).unwrap_or(("", file_name));
    let summary = case.test.summary.lines().next().unwrap_or_default();
    // "Test case" is no title.
    let title = if meaning_of_label(title) == Some(Column::TITLE) { "" } else { title };
    let is_named = is_sure && !title.is_empty();
    let own_title = first_filled(&[if is_named { title } else { labelled }, title, file_name, summary]);
    if !same(labelled, &own_title) {
        let summary = std::mem::replace(&mut case.test.summary, labelled.to_owned());
        add_line(&mut case.test.summary, &summary);
    }
    case.test.description = own_title;
    case.test.id = first_filled(&[&case.test.id, id, id_in_label, id_in_file_name]);
    if !same(title, &case.test.description) {
        case.add_field(HEADING_FIELD, title);
    }
}
