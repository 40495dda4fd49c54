//! The notations in which tools put all steps of a case into one cell.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::columns::Column;
use super::headings::meaning_of_label;
use super::text::{add_line, pattern, plain, without_numbers, words};
use crate::core::model::Step;
use crate::core::model::step_list::opening_number;

/// `None` where the cells are in no such notation.
pub fn of(actions: &str, expected: &str) -> Option<Vec<Step>> {
    let steps = xray_steps(actions).or_else(|| qase_steps(actions, expected)).or_else(|| allure_steps(actions));
    steps.or_else(|| tabbed_steps(actions).filter(|_| expected.is_empty()))
}

pub fn add_data(step: &mut Step, data: &str) {
    if !is_blank(data) {
        add_line(&mut step.action, &format!("Data: {data}"));
    }
}

/// "No" and "None" may well be what a step expects.
pub fn is_blank(text: &str) -> bool {
    ["", "-", "—", "n/a", "na"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// A cell as plain text, which in Qase's notation is a numbered list.
pub fn text_of(cell: &str) -> String {
    let Some(texts) = qase_texts(cell) else { return plain(cell) };
    let lines = texts.iter().zip(1..).map(|(text, number)| format!("{number}. {}", text.replace('\n', "\n   ")));
    lines.collect::<Vec<_>>().join("\n")
}

/// Qase writes a line a step: its number, and a JSON string whose inner quotes may be bare.
fn qase_texts(cell: &str) -> Option<Vec<String>> {
    let mut texts = Vec::new();
    for line in cell.lines() {
        let (_, quoted) = opening_number(line)?;
        let inner = quoted.strip_prefix('"')?.strip_suffix('"')?;
        let escaped = format!("\"{}\"", inner.replace("\\\"", "\"").replace('"', "\\\""));
        let text = serde_json::from_str(quoted).or_else(|_| serde_json::from_str(&escaped));
        texts.push(plain(&text.unwrap_or_else(|_| inner.replace("\\n", "\n"))));
    }
    if texts.is_empty() { None } else { Some(texts) }
}

fn qase_steps(actions: &str, expected: &str) -> Option<Vec<Step>> {
    let mut results = qase_texts(expected).unwrap_or_default().into_iter();
    let step = |action| Step { action, expected: results.next().unwrap_or_default() };
    Some(qase_texts(actions)?.into_iter().map(step).collect())
}

/// Two columns that were pasted into one cell: each line has an action, a tab and its result.
fn tabbed_steps(cell: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for line in cell.lines() {
        let (action, expected) =
            line.split_once('\t').filter(|(action, _)| words(action) > 1 && !action.ends_with(':'))?;
        steps.push(Step { action: without_numbers(&plain(action)), expected: plain(expected) });
    }
    // Values to type may stand there too.
    let has_sentences = steps.iter().any(|step| step.expected.starts_with(char::is_uppercase));
    (steps.len() > 1 && has_sentences).then_some(steps)
}

/// Jira exports Xray's steps as a JSON list, with the texts under `fields` or in the step itself.
fn xray_steps(cell: &str) -> Option<Vec<Step>> {
    let list: Vec<serde_json::Map<String, Value>> = serde_json::from_str(cell).ok()?;
    let mut steps = Vec::new();
    for entry in &list {
        let mut step = Step::default();
        let mut data = String::new();
        for (name, value) in entry.get("fields").and_then(Value::as_object).unwrap_or(entry) {
            let text = plain(value.get("raw").unwrap_or(value).as_str().unwrap_or_default());
            match meaning_of_label(name) {
                Some(Column::STEPS) => add_line(&mut step.action, &text),
                Some(Column::EXPECTED) => add_line(&mut step.expected, &text),
                Some(Column::ID) => {}
                _ => add_line(&mut data, &text),
            }
        }
        if step == Step::default() {
            return None;
        }
        add_data(&mut step, &data);
        steps.push(step);
    }
    Some(steps)
}

/// Allure marks each line: `[step 2]`, `[step 2.1]` within it, `[expected.step 2.1.1]`, `[shared 3]`, `[attachment 3.1]`.
fn allure_steps(cell: &str) -> Option<Vec<Step>> {
    static MARKED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^\s*\[([a-z][a-z._ ]*) \d+((?:\.\d+)*)\](.*)"));
    if !["step", "shared"].contains(&MARKED.captures(cell)?[1].to_lowercase().as_str()) {
        return None;
    }
    let mut steps: Vec<Step> = Vec::new();
    let mut is_in_result = false;
    for line in cell.lines() {
        let mut text = plain(line);
        if let Some(marked) = MARKED.captures(line) {
            let (kind, is_outermost) = (marked[1].to_lowercase(), marked[2].is_empty());
            text = plain(&marked[3]);
            let follows_result = steps.last().is_none_or(|last| !last.expected.is_empty());
            if kind.ends_with("attachment") {
                text = format!("(attachment {text})");
            } else if kind.starts_with("expected") {
                is_in_result = true;
            } else {
                is_in_result = false;
                if is_outermost || follows_result {
                    steps.push(Step::default());
                }
            }
        }
        let last = steps.last_mut()?;
        add_line(if is_in_result { &mut last.expected } else { &mut last.action }, &text);
    }
    Some(steps)
}
