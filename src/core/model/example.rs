//! The examples of an outline. A test's summary holds their tables; a cycle runs each as an environment of the test.
//!
//! Such an environment is named "Firefox, example 2", or "Example 2" in a cycle that has no others.

use super::{TestCase, same};

/// The line that an import puts above each table.
const HEADING: &str = "Examples:";
const ALONE: &str = "Example ";
const AFTER_ENVIRONMENT: &str = ", example ";

/// Each column's heading with its value.
type Example<'a> = Vec<(&'a str, &'a str)>;

/// Examples are numbered from 1. With none, this is just the environment.
pub fn with_example(environment: &str, example: Option<usize>) -> String {
    match example {
        None => environment.to_owned(),
        Some(number) if environment.is_empty() => format!("{ALONE}{number}"),
        Some(number) => format!("{environment}{AFTER_ENVIRONMENT}{number}"),
    }
}

/// What a test's verdicts in `environment` go under: one name for each of its examples, or with none the environment's.
pub fn names_in(environment: &str, examples: usize) -> Vec<String> {
    if examples == 0 {
        return vec![environment.to_owned()];
    }
    (1..=examples).map(|number| with_example(environment, Some(number))).collect()
}

/// The reverse of [`with_example`].
pub fn split_example(name: &str) -> (&str, Option<usize>) {
    let parts = match name.strip_prefix(ALONE) {
        Some(number) => Some(("", number)),
        None => name.rsplit_once(AFTER_ENVIRONMENT),
    };
    if let Some((environment, number)) = parts
        && let Ok(number @ 1..) = number.parse()
    {
        return (environment, Some(number));
    }
    (name, None)
}

pub fn without_example(name: &str) -> &str {
    split_example(name).0
}

/// Going from one example to the next is no change of environment.
pub fn is_same_but_for_example(one: &str, other: &str) -> bool {
    same(without_example(one), without_example(other))
}

impl TestCase {
    /// 0 for a test that is no outline.
    pub fn count_examples(&self) -> usize {
        examples_in(&self.summary).len()
    }

    /// With the example's values in the place of each `<heading>`. `None` if the test has no such example.
    pub fn in_example(&self, number: usize) -> Option<Self> {
        let examples = examples_in(&self.summary);
        let example = examples.get(number.checked_sub(1)?)?;
        let mut test = self.clone();
        for (heading, value) in example {
            let placeholder = format!("<{heading}>");
            test.description = test.description.replace(&placeholder, value);
            for step in &mut test.steps {
                step.action = step.action.replace(&placeholder, value);
                step.expected = step.expected.replace(&placeholder, value);
            }
        }
        let values: Vec<String> = example.iter().map(|(heading, value)| format!("{heading} = {value}")).collect();
        let above_tables = self.summary.lines().take_while(|line| !line.starts_with(HEADING));
        test.summary = above_tables.map(|line| format!("{line}\n")).collect();
        test.summary += &format!("Example {number} of {}: {}", examples.len(), values.join(", "));
        Some(test)
    }
}

fn examples_in(summary: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    let mut is_in_examples = false;
    let mut headings: Vec<&str> = Vec::new();
    for line in summary.lines() {
        if line.starts_with(HEADING) {
            is_in_examples = true;
            headings.clear();
        } else if is_in_examples && let Some(row) = line.strip_prefix('|').and_then(|rest| rest.strip_suffix('|')) {
            let cells: Vec<&str> = row.split(" | ").map(str::trim).collect();
            if headings.is_empty() {
                headings = cells;
            } else if cells.len() == headings.len() {
                examples.push(headings.iter().copied().zip(cells).collect());
            } else {
                // A value holds a bar, so the columns cannot be told apart. The tester gets the row as it is.
                examples.push(vec![("the row", line)]);
            }
        }
    }
    examples
}
