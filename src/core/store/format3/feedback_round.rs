//! A round of selection by feedback.

use serde::{Deserialize, Serialize};

use super::{Link, is_default, load_all, store_all};
use crate::core::model::{self};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Round {
    #[serde(skip_serializing_if = "is_default")]
    pub strategy: String,
    #[serde(skip_serializing_if = "is_default")]
    pub seed: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Vec<RoundGroup>,
}

impl From<&model::FeedbackRound> for Round {
    fn from(round: &model::FeedbackRound) -> Self {
        Self { strategy: round.strategy.clone(), seed: round.seed, groups: store_all(&round.groups) }
    }
}

impl From<Round> for model::FeedbackRound {
    fn from(round: Round) -> Self {
        Self { strategy: round.strategy, seed: round.seed, groups: load_all(round.groups) }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct RoundGroup {
    #[serde(skip_serializing_if = "is_default")]
    pub tests: Vec<Link>,
    #[serde(skip_serializing_if = "is_default")]
    pub plan: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub defects: Vec<String>,
}

impl From<&model::FeedbackGroup> for RoundGroup {
    fn from(group: &model::FeedbackGroup) -> Self {
        Self { tests: store_all(&group.tests), plan: (&group.plan).into(), defects: group.defects.clone() }
    }
}

impl From<RoundGroup> for model::FeedbackGroup {
    fn from(group: RoundGroup) -> Self {
        Self { tests: load_all(group.tests), plan: group.plan.into(), defects: group.defects }
    }
}
