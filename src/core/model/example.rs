//! The examples of an outline. A test's summary holds their tables; a cycle runs each as an environment of the test.
//!
//! Such an environment is named "Firefox, example 2", or "Example 2" in a cycle that has no others. The number is the
//! row's position today. Rows move, so what is stored names the values: "Firefox, example with item = pen".

use rustc_hash::FxHashMap;

use super::{Id, Project, RunStep, TestCase, Transaction, links_in, same};

/// The line that an import puts above each table.
const HEADING: &str = "Examples:";
const ALONE: &str = "Example ";
const AFTER_ENVIRONMENT: &str = ", example ";
const BEFORE_VALUES: &str = "with ";

/// Each column's heading with its value.
type Row<'a> = Vec<(&'a str, &'a str)>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Example {
    /// From 1.
    Number(usize),
    /// "count = 1, item = pen"
    Values(String),
}

/// An outline's rows before they first changed. Format 2 stored only numbers, and those go on meaning these rows.
#[derive(Debug, Clone, PartialEq)]
pub struct FirstExamples {
    pub values: Vec<String>,
}

links_in!(FirstExamples:);

impl FirstExamples {
    fn id_for(test: Id) -> Id {
        Id::from_texts(&["first examples", &test.0.to_string()])
    }
}

impl Transaction {
    /// Of the outlines among `touched` whose rows have changed, or that were removed.
    pub(super) fn keep_first_examples(&mut self, touched: &[Id], before: &Project) {
        for &id in touched {
            let Some(old) = before.tests.get(id) else { continue };
            let values = values_in(&old.summary);
            if values.is_empty() || self.first_examples.get(FirstExamples::id_for(id)).is_some() {
                continue;
            }
            if self.tests.get(id).is_none_or(|new| values_in(&new.summary) != values) {
                self.put(Some(FirstExamples::id_for(id)), FirstExamples { values });
            }
        }
    }
}

/// With no example, this is just the environment.
pub fn with_example(environment: &str, example: Option<&Example>) -> String {
    let example = match example {
        None => return environment.to_owned(),
        Some(Example::Number(number)) => number.to_string(),
        Some(Example::Values(values)) => format!("{BEFORE_VALUES}{values}"),
    };
    if environment.is_empty() {
        format!("{ALONE}{example}")
    } else {
        format!("{environment}{AFTER_ENVIRONMENT}{example}")
    }
}

/// What a test's verdicts in `environment` go under: one name for each of its examples, or with none the environment's.
pub fn names_in(environment: &str, examples: &[Example]) -> Vec<String> {
    if examples.is_empty() {
        return vec![environment.to_owned()];
    }
    examples.iter().map(|example| with_example(environment, Some(example))).collect()
}

/// The reverse of [`with_example`].
pub fn split_example(name: &str) -> (&str, Option<Example>) {
    let parts = match name.split_at_checked(ALONE.len()) {
        Some((start, example)) if start.eq_ignore_ascii_case(ALONE) => Some(("", example)),
        _ => name.split_once(AFTER_ENVIRONMENT),
    };
    let Some((environment, example)) = parts else { return (name, None) };
    if let Ok(number @ 1..) = example.parse() {
        return (environment, Some(Example::Number(number)));
    }
    match example.strip_prefix(BEFORE_VALUES) {
        Some(values) => (environment, Some(Example::Values(values.to_owned()))),
        None => (name, None),
    }
}

pub fn without_example(name: &str) -> &str {
    split_example(name).0
}

/// Going from one example to the next is no change of environment.
pub fn is_same_but_for_example(one: &str, other: &str) -> bool {
    same(without_example(one), without_example(other))
}

/// Goes between the numbers of examples and their values. It reads each outline's tables once.
pub struct Outlines<'a> {
    project: &'a Project,
    values_by_test: FxHashMap<Id, Vec<String>>,
}

impl<'a> Outlines<'a> {
    pub fn of(project: &'a Project) -> Self {
        Self { project, values_by_test: FxHashMap::default() }
    }

    /// The parts of a split test have the examples of the first.
    fn outline_of(&self, test: Id) -> Id {
        let tests = &self.project.tests;
        tests.get(test).and_then(|part| tests.linked(&part.continues)).map_or(test, |(first, _)| first)
    }

    /// Of each example.
    pub fn values(&mut self, test: Id) -> &[String] {
        let outline = self.project.tests.get(self.outline_of(test));
        self.values_by_test.entry(test).or_insert_with(|| outline.map_or(Vec::new(), |it| values_in(&it.summary)))
    }

    /// `None` while the rows have never changed.
    fn first_values(&self, test: Id) -> Option<&'a [String]> {
        Some(&self.project.first_examples.get(FirstExamples::id_for(self.outline_of(test)))?.values)
    }

    /// A stored example with the number that it has today. One that the outline no longer has keeps its values.
    pub fn numbered(&mut self, test: Id, stored: &Example) -> Example {
        let values = match (stored, self.first_values(test)) {
            (Example::Values(values), _) => values.clone(),
            (Example::Number(number), Some(first)) => values_at(first, *number),
            (Example::Number(_), None) => return stored.clone(),
        };
        match self.values(test).iter().position(|own| *own == values) {
            Some(index) => Example::Number(index + 1),
            None => Example::Values(values),
        }
    }

    pub fn name_to_show(&mut self, test: Id, stored: &str) -> String {
        let (environment, example) = split_example(stored);
        with_example(environment, example.map(|example| self.numbered(test, &example)).as_ref())
    }

    pub fn name_to_store(&mut self, test: Id, shown: &str) -> String {
        if let (environment, Some(Example::Number(number))) = split_example(shown)
            && (number <= self.values(test).len() || self.first_values(test).is_some())
        {
            return with_example(environment, Some(&Example::Values(values_at(self.values(test), number))));
        }
        shown.to_owned()
    }

    /// The step's environment, with the number that its example has today.
    pub fn name_of_step(&mut self, step: &RunStep) -> String {
        self.name_to_show(step.of.id().unwrap_or_default(), &step.lasting_environment())
    }
}

impl RunStep {
    /// With the values of its example, which end its copy of the summary.
    pub fn lasting_environment(&self) -> String {
        if let (environment, Some(_)) = split_example(&self.environment)
            && let Some(line) = self.test.summary.lines().next_back().filter(|line| line.starts_with(ALONE))
            && let Some((_, values)) = line.split_once(": ")
        {
            return with_example(environment, Some(&Example::Values(values.trim_end().to_owned())));
        }
        self.environment.clone()
    }
}

impl TestCase {
    /// 0 for a test that is no outline.
    pub fn count_examples(&self) -> usize {
        examples_in(&self.summary).len()
    }

    /// With the example's values in the place of each `<heading>`. `None` if the test has no such number.
    pub fn in_example(&self, example: &Example) -> Option<Self> {
        let mut test = self.clone();
        let above_tables = self.summary.lines().take_while(|line| !line.starts_with(HEADING));
        test.summary = above_tables.map(|line| format!("{line}\n")).collect();
        let number = match example {
            Example::Number(number) => *number,
            Example::Values(values) => {
                test.summary += &format!("{ALONE}that the outline no longer has: {values}");
                return Some(test);
            }
        };
        let rows = examples_in(&self.summary);
        for (heading, value) in rows.get(number.checked_sub(1)?)? {
            let placeholder = format!("<{heading}>");
            test.description = test.description.replace(&placeholder, value);
            for step in &mut test.steps {
                step.action = step.action.replace(&placeholder, value);
                step.expected = step.expected.replace(&placeholder, value);
            }
        }
        test.summary += &format!("{ALONE}{number} of {}: {}", rows.len(), values_of(&rows)[number - 1]);
        Some(test)
    }
}

/// Of each example in a test's summary.
pub fn values_in(summary: &str) -> Vec<String> {
    values_of(&examples_in(summary))
}

/// A number that no row has must not pass to one that comes to stand there.
fn values_at(values: &[String], number: usize) -> String {
    values.get(number - 1).cloned().unwrap_or_else(|| format!("the number {number}"))
}

/// Stored records hold these texts, so their form must not change. Equal rows are told apart by their order.
fn values_of(rows: &[Row]) -> Vec<String> {
    let mut counts: FxHashMap<&Row, usize> = FxHashMap::default();
    let mut texts = Vec::new();
    for row in rows {
        let values: Vec<String> = row.iter().map(|(heading, value)| format!("{heading} = {value}")).collect();
        let text = values.join(", ").trim_end().to_owned();
        let count = counts.entry(row).or_default();
        *count += 1;
        texts.push(if *count == 1 { text } else { format!("{text} ({count})") });
    }
    texts
}

fn examples_in(summary: &str) -> Vec<Row<'_>> {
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
