//! One thing that a user does to a project: one line of the journal, and one step of undo.

use super::ProjectView;
use crate::core::model::{Id, Transaction, counted};
use crate::error::{Error, Result};

type Work = Box<dyn FnOnce(&mut Transaction) -> Result<Option<Id>> + Send>;

/// Each screen's module has the constructors for its own edits.
pub struct Edit {
    /// For the Undo menu: "save test T1".
    pub(super) label: String,
    /// Gives the id of the record that it saved, if it saved one.
    pub(super) work: Work,
}

/// A rule that an edit would break, for a form to show beside the field.
#[derive(Debug, Clone)]
pub struct FieldError {
    /// The field's column in the sheets. Empty where the fault lies in no field of the record that is saved.
    pub column: &'static str,
    pub error: Error,
}

impl Edit {
    pub(super) fn new(
        label: impl Into<String>,
        work: impl FnOnce(&mut Transaction) -> Result<Option<Id>> + Send + 'static,
    ) -> Self {
        Self { label: label.into(), work: Box::new(work) }
    }

    /// Removes records of any kind together, unless something that stays uses one of them.
    pub fn remove(ids: Vec<Id>) -> Self {
        Self::new(format!("remove {}", counted(ids.len(), "item")), move |transaction| {
            transaction.remove(&ids)?;
            Ok(None)
        })
    }
}

impl ProjectView {
    /// Tries an edit without saving it, and gives all that would stop it.
    pub fn errors_of(&self, edit: Edit) -> Vec<FieldError> {
        let mut transaction = self.project().begin();
        let saved = match (edit.work)(&mut transaction) {
            Ok(saved) => saved,
            Err(error) => return vec![FieldError { column: "", error }],
        };
        let mut errors = Vec::new();
        for violation in transaction.violations() {
            if Some(violation.record) == saved {
                errors.push(FieldError { column: violation.column, error: violation.error });
            } else {
                errors.push(FieldError { column: "", error: violation.into_error(&transaction) });
            }
        }
        errors
    }
}
