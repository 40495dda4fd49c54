//! The meanings of the columns of one header.

use serde::{Deserialize, Serialize};

use crate::core::model::{self};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Mapping {
    pub header: String,
    pub columns: Vec<String>,
}

impl From<&model::Mapping> for Mapping {
    fn from(mapping: &model::Mapping) -> Self {
        Self { header: mapping.header.clone(), columns: mapping.columns.clone() }
    }
}

impl From<Mapping> for model::Mapping {
    fn from(mapping: Mapping) -> Self {
        Self { header: mapping.header, columns: mapping.columns }
    }
}
