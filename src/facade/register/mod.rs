//! Registering tests, data and clusters.

mod completion;
mod kind;
mod names;
mod suites;

pub use completion::Completion;
pub use kind::DataKind;
pub use names::{NameSet, Names, matches};
pub use suites::SuiteRow;

use super::Edit;
use crate::core::model::form::first_error;
use crate::core::model::{Cluster, Data, Id, TestCase, TestField, counted};
use crate::error::At;

/// Adds `text` to a field that is a list, and sets any other.
pub struct ManyTests {
    pub tests: Vec<Id>,
    pub field: TestField,
    pub text: String,
}

impl Edit {
    /// With no id, adds a record. A test comes with the data that it is the first to name.
    pub fn save_test(id: Option<Id>, test: Box<TestCase>, new_data: Vec<Data>) -> Self {
        Self::new(format!("save test {}", test.id), move |transaction| {
            for data in new_data {
                transaction.put(transaction.data.named(&data.name).map(|(id, _)| id), data);
            }
            Ok(Some(transaction.put(id, *test)))
        })
    }

    pub fn save_data(id: Option<Id>, data: Data) -> Self {
        Self::new(format!("save {}", data.name), move |transaction| Ok(Some(transaction.put(id, data))))
    }

    pub fn save_cluster(id: Option<Id>, cluster: Cluster, tests: Vec<String>) -> Self {
        Self::new(format!("save cluster {}", cluster.name), move |transaction| {
            let members: Vec<Id> = tests.iter().filter_map(|test| Some(transaction.tests.named(test)?.0)).collect();
            let id = transaction.put(id, cluster);
            transaction.set_members(id, &members);
            Ok(Some(id))
        })
    }

    pub fn change_many(many: ManyTests) -> Self {
        use TestField as F;
        Self::new(format!("edit {}", counted(many.tests.len(), "test")), move |transaction| {
            let is_list = matches!(many.field, F::Needs | F::Leaves | F::Setups | F::Resources | F::Covers);
            for id in many.tests {
                let Some(old) = transaction.tests.get(id) else { continue };
                let mut form = old.to_form();
                form[many.field] =
                    if is_list { format!("{}; {}", form[many.field], many.text) } else { many.text.clone() };
                let mut test =
                    old.with_fields(&form, &[many.field]).map_err(first_error).at(format_args!("test {}", old.id))?;
                test.drop_repeats();
                transaction.put(Some(id), test);
            }
            Ok(None)
        })
    }
}
