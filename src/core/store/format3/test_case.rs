//! A test case.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Device, Entry, Link, Setup, is_default, load_all, store_all};
use crate::core::model::{self, Millis};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Test {
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub suite: String,
    #[serde(skip_serializing_if = "is_default")]
    pub feature: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub preconditions: String,
    #[serde(skip_serializing_if = "is_default")]
    pub surveyed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub drafted: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "is_default")]
    pub opening_steps: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub opening_needs: Vec<Link>,
    #[serde(skip_serializing_if = "is_default")]
    pub go_on_from: String,
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Vec<Entry>,
    #[serde(skip_serializing_if = "is_default")]
    pub leaves: Vec<Entry>,
    #[serde(skip_serializing_if = "is_default")]
    pub devices: Vec<Device>,
    #[serde(skip_serializing_if = "is_default")]
    pub setups: Vec<Setup>,
    #[serde(skip_serializing_if = "is_default")]
    pub resources: Vec<Link>,
    #[serde(skip_serializing_if = "is_default")]
    pub cluster: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub after: Vec<Link>,
    #[serde(skip_serializing_if = "is_default")]
    pub wait_ms: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub continues: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub duration_ms: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub priority: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub must: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub covers: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub changed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<(String, String)>,
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Origin,
}

impl From<&model::TestCase> for Test {
    fn from(test: &model::TestCase) -> Self {
        Self {
            id: test.id.clone(),
            suite: test.suite.clone(),
            feature: test.feature.clone(),
            description: test.description.clone(),
            summary: test.summary.clone(),
            preconditions: test.preconditions.clone(),
            surveyed: test.surveyed,
            drafted: test.drafted,
            steps: store_all(&test.steps),
            opening_steps: test.opening_steps,
            opening_needs: store_all(&test.opening_needs),
            go_on_from: test.go_on_from.clone(),
            needs: store_all(&test.needs),
            leaves: store_all(&test.leaves),
            devices: store_all(&test.devices),
            setups: store_all(&test.setups),
            resources: store_all(&test.resources),
            cluster: (&test.cluster).into(),
            after: store_all(&test.after),
            wait_ms: test.wait.map(|time| time.0),
            continues: (&test.continues).into(),
            duration_ms: test.duration.map(|time| time.0),
            priority: test.priority,
            must: test.must,
            covers: test.covers.clone(),
            changed: test.changed,
            fields: test.fields.clone(),
            origin: (&test.origin).into(),
        }
    }
}

impl From<Test> for model::TestCase {
    fn from(test: Test) -> Self {
        Self {
            id: test.id,
            suite: test.suite,
            feature: test.feature,
            description: test.description,
            summary: test.summary,
            preconditions: test.preconditions,
            surveyed: test.surveyed,
            drafted: test.drafted,
            steps: load_all(test.steps),
            opening_steps: test.opening_steps,
            opening_needs: load_all(test.opening_needs),
            go_on_from: test.go_on_from,
            needs: load_all(test.needs),
            leaves: load_all(test.leaves),
            devices: load_all(test.devices),
            setups: load_all(test.setups),
            resources: load_all(test.resources),
            cluster: test.cluster.into(),
            after: load_all(test.after),
            wait: test.wait_ms.map(Millis),
            continues: test.continues.into(),
            duration: test.duration_ms.map(Millis),
            priority: test.priority,
            must: test.must,
            covers: test.covers,
            changed: test.changed,
            fields: test.fields,
            origin: test.origin.into(),
        }
    }
}

/// An action, and its expected result.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct Step(pub String, pub String);

impl From<&model::Step> for Step {
    fn from(step: &model::Step) -> Self {
        Self(step.action.clone(), step.expected.clone())
    }
}

impl From<Step> for model::Step {
    fn from(Step(action, expected): Step) -> Self {
        Self { action, expected }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Origin {
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    #[serde(skip_serializing_if = "is_default")]
    pub part: String,
    #[serde(skip_serializing_if = "is_default")]
    pub tool: String,
    #[serde(skip_serializing_if = "is_default")]
    pub external_id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub made_up_id: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub version: String,
    #[serde(skip_serializing_if = "is_default")]
    pub header: Arc<[String]>,
    #[serde(skip_serializing_if = "is_default")]
    pub rows: Vec<Vec<String>>,
}

impl From<&model::Origin> for Origin {
    fn from(origin: &model::Origin) -> Self {
        Self {
            source: origin.source.clone(),
            part: origin.part.clone(),
            tool: origin.tool.clone(),
            external_id: origin.external_id.clone(),
            made_up_id: origin.made_up_id,
            version: origin.version.clone(),
            header: origin.header.clone(),
            rows: origin.rows.clone(),
        }
    }
}

impl From<Origin> for model::Origin {
    fn from(origin: Origin) -> Self {
        Self {
            source: origin.source,
            part: origin.part,
            tool: origin.tool,
            external_id: origin.external_id,
            made_up_id: origin.made_up_id,
            version: origin.version,
            header: origin.header,
            rows: origin.rows,
        }
    }
}
