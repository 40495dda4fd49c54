//! Steps as other tools put them in cells.

use std::sync::LazyLock;

use regex::Regex;

use super::text::{pattern, plain};
use crate::core::model::{Step, steps};

/// The steps of one row. Each list has the row's filled cells of that meaning, the surest first.
pub fn read(actions: &[&str], expected: &[&str], data: &[&str]) -> Vec<Step> {
    // A column may only number the steps.
    let actions: Vec<&str> =
        actions.iter().copied().filter(|cell| cell.trim_end_matches('.').parse::<u32>().is_err()).collect();
    let cell = |cells: &[&str]| cells.first().map(|cell| plain(&without_json(cell))).unwrap_or_default();
    let mut all = match actions.iter().find(|cell| cell.contains(RESULT_MARK)) {
        Some(combined) => combined_steps(&plain(combined)),
        None => steps::read(&cell(&actions), &cell(expected)),
    };
    for more in expected.iter().map(|cell| plain(&without_json(cell))).filter(|more| steps::read(more, "").len() == 1) {
        let text = steps::read(&more, "").remove(0).action;
        if let Some(last) = all.iter().all(|step| !step.expected.contains(&text)).then(|| all.last_mut()).flatten() {
            add_line(&mut last.expected, &text);
        }
    }
    let data = steps::read(&steps::write_actions(&all), &cell(data));
    all.resize(data.len().max(all.len()), Step::default());
    all.iter_mut().zip(data).for_each(|(step, data)| add_data(step, &data.expected));
    // A row that holds one step may number it within its test.
    if let [Step { action, .. }] = &mut all[..] {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d{1,3}[.)]\s+([^\n]*)$"));
        *action = NUMBER.replace(action, "$1").into_owned();
    }
    all.iter_mut().filter(|step| says_nothing(&step.expected)).for_each(|step| step.expected.clear());
    all
}

fn says_nothing(text: &str) -> bool {
    ["", "-", "n/a", "na"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub fn add_line(text: &mut String, line: &str) {
    if !line.is_empty() {
        text.extend([if text.is_empty() { "" } else { "\n" }, line]);
    }
}

pub fn add_data(step: &mut Step, data: &str) {
    if !says_nothing(data) {
        add_line(&mut step.action, &format!("Data: {data}"));
    }
}

/// Qase writes a line a step: its number and a JSON string.
fn without_json(cell: &str) -> String {
    let line = |line: &str| {
        let (number, json) = line.split_once(". ").filter(|(number, _)| number.parse::<u32>().is_ok())?;
        Some(format!("{number}. {}", plain(&serde_json::from_str::<String>(json).ok()?).replace('\n', "\n   ")))
    };
    cell.lines().map(line).collect::<Option<Vec<_>>>().map_or_else(|| cell.to_owned(), |lines| lines.join("\n"))
}

const RESULT_MARK: &str = "Expected Result:";

/// TestRail's one cell for both: each numbered step marks its parts.
fn combined_steps(cell: &str) -> Vec<Step> {
    let split = |step: Step| {
        let (action, expected) = step.action.split_once(RESULT_MARK).unwrap_or((&step.action, ""));
        Step { action: action.replace("Step Description:", "").trim().to_owned(), expected: expected.trim().to_owned() }
    };
    if cell.starts_with("Step Description:") {
        return cell
            .split("Step Description:")
            .skip(1)
            .map(|part| split(Step { action: part.into(), ..Step::default() }))
            .collect();
    }
    steps::read(cell, "").into_iter().map(split).collect()
}
