//! A cycle, and the lines of the files in the team folder.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::sign_off::SignOff;
use super::{Link, Run, RunStep, StepResult, is_default, load_all, store_all};
use crate::core::model::example::Example;
use crate::core::model::{self, Id, Millis, cycle};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Cycle {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub removed_with: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub build: String,
    pub created: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub rules: Vec<CycleRule>,
    #[serde(skip_serializing_if = "is_default")]
    pub environments: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub change_ms: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub change_is_flag: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub runs_examples: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub testers: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tracker: String,
    #[serde(skip_serializing_if = "is_default")]
    pub lacking: Vec<(String, String)>,
    /// Each test's id, its name, and the indices of its environments.
    #[serde(skip_serializing_if = "is_default")]
    pub tests: Vec<(Option<u64>, String, Vec<usize>)>,
    /// For each outline of format 2: its index in `tests`, and the number of its examples.
    #[serde(skip_serializing_if = "is_default")]
    pub examples: Vec<(usize, u16)>,
    /// For each other outline: its index, and the values of its examples.
    #[serde(skip_serializing_if = "is_default")]
    pub example_values: Vec<(usize, Vec<String>)>,
    #[serde(skip_serializing_if = "is_default")]
    pub lists_a_plan: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub time_box_ms: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub what_changed: String,
    #[serde(skip_serializing_if = "is_default")]
    pub sign_off: SignOff,
}

impl From<&cycle::Cycle> for Cycle {
    fn from(cycle: &cycle::Cycle) -> Self {
        let choices = &cycle.choices;
        let mut tests = Vec::new();
        let mut examples = Vec::new();
        let mut example_values = Vec::new();
        for wanted in &cycle.tests {
            let mut values = Vec::new();
            for example in &wanted.examples {
                if let Example::Values(own) = example {
                    values.push(own.clone());
                }
            }
            if !values.is_empty() {
                example_values.push((tests.len(), values));
            } else if !wanted.examples.is_empty() {
                examples.push((tests.len(), u16::try_from(wanted.examples.len()).unwrap_or(u16::MAX)));
            }
            tests.push((wanted.test.id().map(|id| id.0), wanted.test.to_string(), wanted.environments.clone()));
        }
        Self {
            name: cycle.name.clone(),
            title: cycle.title.clone(),
            removed_with: cycle.removed_with,
            build: cycle.build.clone(),
            created: cycle.created,
            lacking: cycle.lacking.clone(),
            rules: store_all(&choices.rules),
            environments: choices.environments.clone(),
            change_ms: choices.environment_change.time.0,
            change_is_flag: choices.environment_change.is_flag,
            testers: choices.testers.clone(),
            tracker: choices.tracker.clone(),
            tests,
            examples,
            example_values,
            runs_examples: choices.runs_examples,
            lists_a_plan: choices.lists_a_plan,
            time_box_ms: cycle.time_box.map(|time| time.0),
            what_changed: cycle.change.clone(),
            sign_off: (&cycle.sign_off).into(),
        }
    }
}

impl From<Cycle> for cycle::Cycle {
    fn from(stored: Cycle) -> Self {
        let mut tests = Vec::new();
        let mut examples_by_test: BTreeMap<usize, Vec<Example>> = BTreeMap::new();
        for (test, count) in stored.examples {
            examples_by_test.insert(test, (1..=count.into()).map(Example::Number).collect());
        }
        for (test, values) in stored.example_values {
            examples_by_test.insert(test, values.into_iter().map(Example::Values).collect());
        }
        for (id, name, environments) in stored.tests {
            let examples = examples_by_test.remove(&tests.len()).unwrap_or_default();
            tests.push(cycle::WantedTest { test: model::Link::new(id.map(Id), name), environments, examples });
        }
        let choices = cycle::CycleChoices {
            rules: load_all(stored.rules),
            lists_a_plan: stored.lists_a_plan,
            environments: stored.environments,
            environment_change: cycle::EnvironmentChange {
                time: Millis(stored.change_ms),
                is_flag: stored.change_is_flag,
            },
            runs_examples: stored.runs_examples,
            testers: stored.testers,
            tracker: stored.tracker,
        };
        Self {
            name: stored.name,
            title: stored.title,
            removed_with: stored.removed_with,
            build: stored.build,
            lacking: stored.lacking,
            created: stored.created,
            choices,
            tests,
            time_box: stored.time_box_ms.map(Millis),
            change: stored.what_changed,
            sign_off: stored.sign_off.into(),
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct CycleRule {
    #[serde(skip_serializing_if = "is_default")]
    pub suites: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tests: Vec<Link>,
    #[serde(skip_serializing_if = "is_default")]
    pub environments: Vec<String>,
}

impl From<&cycle::CycleRule> for CycleRule {
    fn from(rule: &cycle::CycleRule) -> Self {
        Self { suites: rule.suites.clone(), tests: store_all(&rule.tests), environments: rule.environments.clone() }
    }
}

impl From<CycleRule> for cycle::CycleRule {
    fn from(rule: CycleRule) -> Self {
        Self { suites: rule.suites, tests: load_all(rule.tests), environments: rule.environments }
    }
}

/// A line of a file in `runs`.
#[derive(Serialize, Deserialize)]
pub enum ShareLine {
    Listing {
        id: u64,
        stamp: i64,
        run: Run,
        steps: Vec<u64>,
        new_steps: Vec<(u64, RunStep)>,
    },
    /// A step's id, the stamp, the measured time of each task, and the result without its verdict.
    Progress(u64, i64, Vec<Option<i64>>, StepResult),
    /// The same, for a step whose preparation is no longer the listed one.
    Reworked(u64, i64, Vec<Option<i64>>, StepResult, super::Preparation),
}

/// A record's id, a stamp, and the record. `None` deletes it.
#[derive(Serialize, Deserialize)]
pub struct StampedLine<T>(pub u64, pub i64, pub Option<T>);
