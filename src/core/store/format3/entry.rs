//! Links, and what a test needs, leaves and wants set up.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::core::model::{self, Id};

/// A record's name, and its id if it is listed.
#[derive(Serialize, Deserialize, Default, PartialEq)]
pub struct Link(pub String, pub Option<u64>);

impl<T> From<&model::Link<T>> for Link {
    fn from(link: &model::Link<T>) -> Self {
        Self(link.to_string(), link.id().map(|id| id.0))
    }
}

impl<T> From<Link> for model::Link<T> {
    fn from(Link(name, id): Link) -> Self {
        Self::new(id.map(Id), name)
    }
}

/// A role, and a number from 1.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct Device(pub String, pub u8);

impl Default for Device {
    fn default() -> Self {
        Self("PUT".into(), 1)
    }
}

impl From<&model::Device> for Device {
    fn from(device: &model::Device) -> Self {
        Self(device.role.clone(), device.number)
    }
}

impl From<Device> for model::Device {
    fn from(Device(role, number): Device) -> Self {
        Self { role, number }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
pub enum Amount {
    Exactly(u32),
    AtLeast(u32),
    More(u32),
    Fewer(u32),
    Value(String),
    #[default]
    Unknown,
    Reset,
}

impl From<&model::Amount> for Amount {
    fn from(amount: &model::Amount) -> Self {
        match amount {
            model::Amount::Exactly(count) => Self::Exactly(*count),
            model::Amount::AtLeast(count) => Self::AtLeast(*count),
            model::Amount::More(count) => Self::More(*count),
            model::Amount::Fewer(count) => Self::Fewer(*count),
            model::Amount::Value(value) => Self::Value(value.clone()),
            model::Amount::Unknown => Self::Unknown,
            model::Amount::Reset => Self::Reset,
        }
    }
}

impl From<Amount> for model::Amount {
    fn from(amount: Amount) -> Self {
        match amount {
            Amount::Exactly(count) => Self::Exactly(count),
            Amount::AtLeast(count) => Self::AtLeast(count),
            Amount::More(count) => Self::More(count),
            Amount::Fewer(count) => Self::Fewer(count),
            Amount::Value(value) => Self::Value(value),
            Amount::Unknown => Self::Unknown,
            Amount::Reset => Self::Reset,
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Entry {
    #[serde(skip_serializing_if = "is_default")]
    pub data: Link,
    pub amount: Amount,
    #[serde(skip_serializing_if = "is_default")]
    pub device: Device,
}

impl From<&model::Entry> for Entry {
    fn from(entry: &model::Entry) -> Self {
        Self { data: (&entry.name).into(), amount: (&entry.amount).into(), device: (&entry.device).into() }
    }
}

impl From<Entry> for model::Entry {
    fn from(entry: Entry) -> Self {
        Self { name: entry.data.into(), amount: entry.amount.into(), device: entry.device.into() }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Setup {
    #[serde(skip_serializing_if = "is_default")]
    pub data: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
}

impl From<&model::Setup> for Setup {
    fn from(setup: &model::Setup) -> Self {
        Self { data: (&setup.name).into(), value: setup.value.clone() }
    }
}

impl From<Setup> for model::Setup {
    fn from(setup: Setup) -> Self {
        Self { name: setup.data.into(), value: setup.value }
    }
}
