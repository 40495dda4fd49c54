//! A count, a setting or one of its values, a resource, or a setup.

use serde::{Deserialize, Serialize};

use super::{Entry, Link, is_default, load_all, store_all};
use crate::core::model::{self, Millis};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Data {
    pub name: String,
    pub kind: Kind,
    #[serde(skip_serializing_if = "is_default")]
    pub add_ms: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub takes_settings_time: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub remove_ms: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub clear_ms: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub initial: String,
    #[serde(skip_serializing_if = "is_default")]
    pub within: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Vec<Entry>,
    #[serde(skip_serializing_if = "is_default")]
    pub leaves: Vec<Entry>,
    #[serde(skip_serializing_if = "is_default")]
    pub counts_as: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub feature: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub plural: String,
    #[serde(skip_serializing_if = "is_default")]
    pub wording: String,
    #[serde(skip_serializing_if = "is_default")]
    pub assumed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub remove_is_assumed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub shared: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub units: Option<u32>,
}

impl From<&model::Data> for Data {
    fn from(data: &model::Data) -> Self {
        Self {
            name: data.name.clone(),
            kind: data.kind.into(),
            add_ms: data.add.0,
            takes_settings_time: data.takes_settings_time,
            remove_ms: data.remove.0,
            clear_ms: data.clear.map(|time| time.0),
            initial: data.initial.clone(),
            within: (&data.within).into(),
            needs: store_all(&data.needs),
            leaves: store_all(&data.leaves),
            counts_as: data.counts_as.clone(),
            feature: data.feature.clone(),
            description: data.description.clone(),
            plural: data.plural.clone(),
            wording: data.wording.clone(),
            assumed: data.assumed,
            remove_is_assumed: data.remove_is_assumed,
            shared: data.shared,
            units: data.units,
        }
    }
}

impl From<Data> for model::Data {
    fn from(data: Data) -> Self {
        Self {
            name: data.name,
            kind: data.kind.into(),
            add: Millis(data.add_ms),
            takes_settings_time: data.takes_settings_time,
            remove: Millis(data.remove_ms),
            clear: data.clear_ms.map(Millis),
            initial: data.initial,
            within: data.within.into(),
            needs: load_all(data.needs),
            leaves: load_all(data.leaves),
            counts_as: data.counts_as,
            feature: data.feature,
            description: data.description,
            plural: data.plural,
            wording: data.wording,
            assumed: data.assumed,
            remove_is_assumed: data.remove_is_assumed,
            shared: data.shared,
            units: data.units,
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
pub enum Kind {
    #[default]
    Count,
    Setting,
    Resource,
    Flag,
    Config,
    Value,
}

impl From<model::Kind> for Kind {
    fn from(kind: model::Kind) -> Self {
        match kind {
            model::Kind::Count => Self::Count,
            model::Kind::Setting => Self::Setting,
            model::Kind::Resource => Self::Resource,
            model::Kind::Flag => Self::Flag,
            model::Kind::Config => Self::Config,
            model::Kind::Value => Self::Value,
        }
    }
}

impl From<Kind> for model::Kind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Count => Self::Count,
            Kind::Setting => Self::Setting,
            Kind::Resource => Self::Resource,
            Kind::Flag => Self::Flag,
            Kind::Config => Self::Config,
            Kind::Value => Self::Value,
        }
    }
}
