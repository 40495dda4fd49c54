//! Registering tests, data and clusters: their lists and forms go out, and edits come back.

mod cluster_form;
mod completion;
mod data_form;
mod grid;
mod kind;
mod list;
mod many;
mod names;
mod new_data;
mod open_form;
mod picks;
mod state;
mod steps;
mod suites;
mod test_form;
#[cfg(test)]
mod tests;
mod uses;

pub use cluster_form::ClusterForm;
pub use completion::Completion;
pub use data_form::DataForm;
pub use grid::{Grid, GridCell, GridData};
pub use kind::DataKind;
pub use list::{ColumnKind, List, Listing, Query};
pub use many::SharedChange;
pub use names::{NameSet, Names, matches};
pub use new_data::NewTimes;
pub use open_form::{OpenForm, RecordForm};
pub use picks::{PickedNames, PickedSetups};
pub use state::{Quantity, Side, State, StateRow, Verb};
pub use steps::{Split, StepRow, Steps};
pub use suites::SuiteRow;
pub use test_form::TestForm;
pub use uses::Uses;
