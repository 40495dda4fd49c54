//! A saved plan, and a named selection of tests.

use serde::{Deserialize, Serialize};

use super::{Device, Entry, Link, is_default, load_all, store_all};
use crate::core::model::{self};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Plan {
    pub name: String,
    pub model: Model,
    #[serde(skip_serializing_if = "is_default")]
    pub start: Vec<Entry>,
    #[serde(skip_serializing_if = "is_default")]
    pub tester: String,
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<Placed>,
    #[serde(skip_serializing_if = "is_default")]
    pub picks: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub pins: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub fingerprint: u32,
}

impl From<&model::SavedPlan> for Plan {
    fn from(plan: &model::SavedPlan) -> Self {
        Self {
            name: plan.name.clone(),
            model: plan.model.into(),
            start: store_all(&plan.start),
            tester: plan.tester.clone(),
            steps: store_all(&plan.steps),
            picks: plan.picks.clone(),
            pins: plan.pins.clone(),
            fingerprint: plan.fingerprint,
        }
    }
}

impl From<Plan> for model::SavedPlan {
    fn from(plan: Plan) -> Self {
        Self {
            name: plan.name,
            model: plan.model.into(),
            start: load_all(plan.start),
            tester: plan.tester,
            steps: load_all(plan.steps),
            picks: plan.picks,
            pins: plan.pins,
            fingerprint: plan.fingerprint,
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Placed {
    pub test: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub setup_group: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub closure_group: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub devices: Vec<(Device, u8)>,
}

impl From<&model::PlacedTest> for Placed {
    fn from(placed: &model::PlacedTest) -> Self {
        Self {
            test: (&placed.test).into(),
            setup_group: placed.setup_group,
            closure_group: placed.closure_group,
            devices: placed.devices.iter().map(|(own, on_bench)| (own.into(), *on_bench)).collect(),
        }
    }
}

impl From<Placed> for model::PlacedTest {
    fn from(placed: Placed) -> Self {
        Self {
            test: placed.test.into(),
            setup_group: placed.setup_group,
            closure_group: placed.closure_group,
            devices: placed.devices.into_iter().map(|(own, on_bench)| (own.into(), on_bench)).collect(),
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
pub enum Model {
    #[default]
    Stateful,
    Stateless,
}

impl From<model::Model> for Model {
    fn from(model: model::Model) -> Self {
        match model {
            model::Model::Stateful => Self::Stateful,
            model::Model::Stateless => Self::Stateless,
        }
    }
}

impl From<Model> for model::Model {
    fn from(model: Model) -> Self {
        match model {
            Model::Stateful => Self::Stateful,
            Model::Stateless => Self::Stateless,
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Selection {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub tests: Vec<Link>,
}

impl From<&model::NamedSelection> for Selection {
    fn from(selection: &model::NamedSelection) -> Self {
        Self { name: selection.name.clone(), tests: store_all(&selection.tests) }
    }
}

impl From<Selection> for model::NamedSelection {
    fn from(selection: Selection) -> Self {
        Self { name: selection.name, tests: load_all(selection.tests) }
    }
}
