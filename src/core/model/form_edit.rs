//! Saves a form into a record: only the fields that were changed, with names read as the user saw them.

use super::form::{Form, FormResult};
use super::{DataField, Id, Project, TestField, Transaction};
use crate::error::Error;

/// What a user typed into the form of one record.
#[derive(Debug, Clone)]
pub struct FormEdit<F> {
    /// `None` adds a record.
    pub record: Option<Id>,
    pub form: Form<F>,
    /// The record keeps its other fields, whatever the form holds in them.
    pub changed: Vec<F>,
    /// The project that the form was filled from. A name in the form means the record that had it then.
    pub seen: Project,
}

impl Transaction {
    pub fn edit_test(&mut self, edit: &FormEdit<TestField>) -> FormResult<Id, TestField> {
        let current = match edit.record {
            None => Default::default(),
            Some(id) => self.tests.get(id).cloned().ok_or_else(|| vec![(TestField::Id, removed_since())])?,
        };
        let mut test = current.with_fields(&edit.form, &edit.changed)?;
        edit.seen.linker().bind(&mut test);
        Ok(self.put(edit.record, test))
    }

    pub fn edit_data(&mut self, edit: &FormEdit<DataField>) -> FormResult<Id, DataField> {
        let current = match edit.record {
            None => Default::default(),
            Some(id) => self.data.get(id).cloned().ok_or_else(|| vec![(DataField::Name, removed_since())])?,
        };
        let mut data = current.with_fields(&edit.form, &edit.changed)?;
        edit.seen.linker().bind(&mut data);
        Ok(self.put(edit.record, data))
    }
}

fn removed_since() -> Error {
    Error::new("it has been removed since the form was opened")
}
