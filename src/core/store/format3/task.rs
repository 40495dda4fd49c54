//! One line of preparation in a run.

use serde::{Deserialize, Serialize};

use super::{Entry, Link, is_default, load_all, store_all};
use crate::core::model::{self, Millis};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Task {
    pub work: Work,
    #[serde(skip_serializing_if = "is_default")]
    pub data: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub count: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub value: String,
    #[serde(skip_serializing_if = "is_default")]
    pub device: String,
    #[serde(skip_serializing_if = "is_default")]
    pub how: String,
    #[serde(skip_serializing_if = "is_default")]
    pub wording: String,
    #[serde(skip_serializing_if = "is_default")]
    pub doubt: String,
    #[serde(skip_serializing_if = "is_default")]
    pub makes: Vec<Entry>,
    #[serde(skip_serializing_if = "is_default")]
    pub ms: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub assumed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub measured_ms: Option<i64>,
}

impl From<&model::Task> for Task {
    fn from(task: &model::Task) -> Self {
        Self {
            work: task.work.into(),
            data: (&task.data).into(),
            count: task.count,
            value: task.value.clone(),
            device: task.device.clone(),
            how: task.how.clone(),
            wording: task.wording.clone(),
            doubt: task.doubt.clone(),
            makes: store_all(&task.makes),
            ms: task.time.0,
            assumed: task.assumed,
            measured_ms: task.measured.map(|time| time.0),
        }
    }
}

impl From<Task> for model::Task {
    fn from(task: Task) -> Self {
        Self {
            work: task.work.into(),
            data: task.data.into(),
            count: task.count,
            value: task.value,
            device: task.device,
            how: task.how,
            wording: task.wording,
            doubt: task.doubt,
            makes: load_all(task.makes),
            time: Millis(task.ms),
            assumed: task.assumed,
            measured: task.measured_ms.map(Millis),
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
pub enum Work {
    #[default]
    SetUp,
    Clear,
    Remove,
    Add,
    Set,
    GetReady,
    MakeSure,
    Check,
    Clearing,
}

impl From<model::Work> for Work {
    fn from(work: model::Work) -> Self {
        match work {
            model::Work::SetUp => Self::SetUp,
            model::Work::Clear => Self::Clear,
            model::Work::Remove => Self::Remove,
            model::Work::Add => Self::Add,
            model::Work::Set => Self::Set,
            model::Work::GetReady => Self::GetReady,
            model::Work::MakeSure => Self::MakeSure,
            model::Work::Check => Self::Check,
            model::Work::Clearing => Self::Clearing,
        }
    }
}

impl From<Work> for model::Work {
    fn from(work: Work) -> Self {
        match work {
            Work::SetUp => Self::SetUp,
            Work::Clear => Self::Clear,
            Work::Remove => Self::Remove,
            Work::Add => Self::Add,
            Work::Set => Self::Set,
            Work::GetReady => Self::GetReady,
            Work::MakeSure => Self::MakeSure,
            Work::Check => Self::Check,
            Work::Clearing => Self::Clearing,
        }
    }
}
