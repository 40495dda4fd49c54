//! An attempt, and the text of the test that it ran.

use serde::{Deserialize, Serialize};

use super::{Link, Step, StepResult, is_default, load_all, store_all};
use crate::core::model::{Id, attempt};

#[derive(Serialize, Deserialize, Default)]
#[serde(default)]
pub struct Attempt {
    pub cycle: String,
    pub test: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub environment: String,
    #[serde(skip_serializing_if = "is_default")]
    pub tester: String,
    pub made: Made,
    #[serde(skip_serializing_if = "is_default")]
    pub step: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    #[serde(skip_serializing_if = "is_default")]
    pub follows: Vec<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub taken_back: bool,
    pub result: StepResult,
}

#[derive(Serialize, Deserialize, Default)]
pub enum Made {
    #[default]
    InWindow,
    FromFile,
    OnDate,
    OnDay,
    InFormat2,
}

impl From<&attempt::Attempt> for Attempt {
    fn from(attempt: &attempt::Attempt) -> Self {
        Self {
            cycle: attempt.cycle.clone(),
            test: (&attempt.test).into(),
            text: attempt.text.map(|id| id.0),
            environment: attempt.environment.clone(),
            tester: attempt.tester.clone(),
            made: match attempt.made {
                attempt::Made::InWindow => Made::InWindow,
                attempt::Made::FromFile => Made::FromFile,
                attempt::Made::OnDate => Made::OnDate,
                attempt::Made::OnDay => Made::OnDay,
                attempt::Made::InFormat2 => Made::InFormat2,
            },
            step: attempt.step.map(|id| id.0),
            source: attempt.source.clone(),
            follows: attempt.follows.iter().map(|id| id.0).collect(),
            taken_back: attempt.is_taken_back,
            result: (&attempt.outcome).into(),
        }
    }
}

impl From<Attempt> for attempt::Attempt {
    fn from(stored: Attempt) -> Self {
        Self {
            cycle: stored.cycle,
            test: stored.test.into(),
            text: stored.text.map(Id),
            environment: stored.environment,
            tester: stored.tester,
            made: match stored.made {
                Made::InWindow => attempt::Made::InWindow,
                Made::FromFile => attempt::Made::FromFile,
                Made::OnDate => attempt::Made::OnDate,
                Made::OnDay => attempt::Made::OnDay,
                Made::InFormat2 => attempt::Made::InFormat2,
            },
            step: stored.step.map(Id),
            source: stored.source,
            follows: stored.follows.into_iter().map(Id).collect(),
            is_taken_back: stored.taken_back,
            outcome: stored.result.into(),
        }
    }
}

#[derive(Serialize, Deserialize, Default)]
#[serde(default)]
pub struct Text {
    #[serde(skip_serializing_if = "is_default")]
    pub suite: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub preconditions: String,
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
}

impl From<&attempt::TestText> for Text {
    fn from(text: &attempt::TestText) -> Self {
        Self {
            suite: text.suite.clone(),
            description: text.description.clone(),
            summary: text.summary.clone(),
            preconditions: text.preconditions.clone(),
            steps: store_all(&text.steps),
        }
    }
}

impl From<Text> for attempt::TestText {
    fn from(Text { suite, description, summary, preconditions, steps }: Text) -> Self {
        Self { suite, description, summary, preconditions, steps: load_all(steps) }
    }
}
