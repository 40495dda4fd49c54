//! A layout that the project remembers.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::core::model::KeptLayout;
use crate::core::store::format2::layout_of_columns;

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Mapping {
    pub header: String,
    /// Only format 2 has them.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
    pub layout: Option<String>,
}

impl From<&KeptLayout> for Mapping {
    fn from(kept: &KeptLayout) -> Self {
        Self { header: kept.key.clone(), columns: Vec::new(), layout: Some(kept.json.clone()) }
    }
}

impl From<Mapping> for KeptLayout {
    fn from(Mapping { header, columns, layout }: Mapping) -> Self {
        Self { json: layout.unwrap_or_else(|| layout_of_columns(&header, &columns)), key: header }
    }
}
