//! A cycle.

use serde::{Deserialize, Serialize};

use super::{Link, is_default, load_all, store_all};
use crate::core::model::{self, Id, Millis, cycle};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Cycle {
    pub name: String,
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
    pub testers: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tracker: String,
    /// Each test's id, its name, and the indices of its environments.
    #[serde(skip_serializing_if = "is_default")]
    pub tests: Vec<(Option<u64>, String, Vec<usize>)>,
}

impl From<&cycle::Cycle> for Cycle {
    fn from(cycle: &cycle::Cycle) -> Self {
        let choices = &cycle.choices;
        let mut tests = Vec::new();
        for wanted in &cycle.tests {
            tests.push((wanted.test.id().map(|id| id.0), wanted.test.to_string(), wanted.environments.clone()));
        }
        Self {
            name: cycle.name.clone(),
            build: cycle.build.clone(),
            created: cycle.created,
            rules: store_all(&choices.rules),
            environments: choices.environments.clone(),
            change_ms: choices.environment_change.time.0,
            change_is_flag: choices.environment_change.is_flag,
            testers: choices.testers.clone(),
            tracker: choices.tracker.clone(),
            tests,
        }
    }
}

impl From<Cycle> for cycle::Cycle {
    fn from(stored: Cycle) -> Self {
        let mut tests = Vec::new();
        for (id, name, environments) in stored.tests {
            tests.push(cycle::WantedTest { test: model::Link::new(id.map(Id), name), environments });
        }
        let choices = cycle::CycleChoices {
            rules: load_all(stored.rules),
            environments: stored.environments,
            environment_change: cycle::EnvironmentChange {
                time: Millis(stored.change_ms),
                is_flag: stored.change_is_flag,
            },
            testers: stored.testers,
            tracker: stored.tracker,
        };
        Self { name: stored.name, build: stored.build, created: stored.created, choices, tests }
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
