//! A test's own steps, and how they stand in two numbered cells.

#[derive(Debug, Clone, PartialEq, Eq, Default, serde::Serialize)]
pub struct Step {
    pub action: String,
    pub expected: String,
}

/// Pairs a cell of actions with a cell of expected results. A result's number is always its step's.
pub fn read(actions: &str, expected: &str) -> Vec<Step> {
    let actions: Vec<String> = match numbered(actions) {
        Some(parts) if is_counted_from_one(&parts) => parts.into_iter().map(|(_, action)| action).collect(),
        _ => super::step_list::items(actions).into_iter().map(|item| item.text).collect(),
    };
    let mut steps: Vec<Step> = actions.into_iter().map(|action| Step { action, ..Step::default() }).collect();
    match numbered(expected) {
        Some(parts) if parts.iter().all(|(number, _)| *number <= steps.len()) => {
            for (number, text) in parts {
                steps[number - 1].expected = text;
            }
        }
        _ => expect_at_the_end(&mut steps, expected.trim()),
    }
    steps
}

fn is_counted_from_one(parts: &[(usize, String)]) -> bool {
    parts.iter().zip(1..).all(|((number, _), place)| *number == place)
}

/// Adds to what the last step expects.
pub fn expect_at_the_end(steps: &mut Vec<Step>, expected: &str) {
    match steps.last_mut() {
        _ if expected.is_empty() => {}
        Some(last) if last.expected.is_empty() => last.expected = expected.to_owned(),
        Some(last) => last.expected.extend(["\n", expected]),
        None => steps.push(Step { action: String::new(), expected: expected.to_owned() }),
    }
}

/// The parts of a text that opens with a number, each with a higher number than the one before.
fn numbered(text: &str) -> Option<Vec<(usize, String)>> {
    let mut parts: Vec<(usize, String)> = Vec::new();
    for line in text.trim().lines() {
        match (number_of(line), parts.last_mut()) {
            (Some((number, rest)), last) if number > last.as_ref().map_or(0, |last| last.0) => {
                parts.push((number, rest.to_owned()));
            }
            (_, Some((_, text))) => text.extend(["\n", line.strip_prefix(INDENT).unwrap_or(line)]),
            (_, None) => return None,
        }
    }
    Some(parts.into_iter().map(|(number, text)| (number, text.trim().to_owned())).collect())
}

const INDENT: &str = "   ";

fn number_of(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.strip_prefix(' ').unwrap_or(line).split_once(['.', ')', '、'])?;
    let is_decimal = rest.starts_with(|c: char| c.is_ascii_digit());
    if is_decimal || number.starts_with('+') {
        return None;
    }
    Some((number.parse().ok()?, rest))
}

fn line(index: usize, text: &str) -> String {
    format!("{}. {}", index + 1, text.replace('\n', &format!("\n{INDENT}")))
}

pub fn write_actions(steps: &[Step]) -> String {
    steps.iter().enumerate().map(|(index, step)| line(index, &step.action)).collect::<Vec<_>>().join("\n")
}

pub fn write_expected(steps: &[Step]) -> String {
    let stated = steps.iter().enumerate().filter(|(_, step)| !step.expected.is_empty());
    stated.map(|(index, step)| line(index, &step.expected)).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(action: &str, expected: &str) -> Step {
        Step { action: action.into(), expected: expected.into() }
    }

    #[test]
    fn an_unnumbered_result_belongs_to_the_last_step() {
        assert_eq!(read("1) Open\n2) Close", "It closes"), [step("Open", ""), step("Close", "It closes")]);
        assert_eq!(read("1.5 volts in", ""), [step("1.5 volts in", "")]);
    }

    #[test]
    fn steps_that_hold_numbered_lines_come_back_whole() {
        let steps = [step("Type:\n2. this\n\n3. that", ""), step("", "1. one\n2. two"), step("5 more", "Done")];
        assert_eq!(read(&write_actions(&steps), &write_expected(&steps)), steps);
    }
}
