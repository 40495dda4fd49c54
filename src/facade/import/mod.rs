//! An import that has been worked out and not yet made.

mod list;
mod sources;

use std::sync::Arc;

pub use list::list_json;

pub use crate::core::exchange::read::SameIds;

use super::{Column, Corrections, Edit, Report, Source};
use crate::core::exchange::read::{Found, merge};
use crate::core::model::Project;
use crate::error::Result;

#[derive(Debug, Clone)]
pub struct Preview {
    pub found: Found,
    /// The project as it would be, and what would change; or why nothing can be imported as the columns stand.
    pub result: Result<(Project, Report)>,
}

/// What the project remembers of a header holds unless `corrections` say otherwise.
pub(super) fn find(project: &Project, sources: &[Source], corrections: &Corrections) -> Result<Found> {
    let mut corrections = corrections.clone();
    for mapping in project.mappings.values() {
        let columns = mapping.columns.iter().map(|word| Column::parse(word).unwrap_or(Column::Ignore));
        corrections.headers.entry(mapping.header.clone()).or_insert_with(|| columns.collect());
    }
    Found::read(sources, &corrections)
}

impl Preview {
    pub fn of(project: &Project, sources: &[Source], corrections: &Corrections) -> Result<Self> {
        let (found, mut transaction) = (find(project, sources, corrections)?, project.begin());
        let result = merge(&mut transaction, found.clone()).map(|report| (Project::clone(&transaction), report));
        Ok(Self { found, result })
    }
}

impl Edit {
    pub fn import(preview: Arc<Preview>, remove_gone: bool) -> Self {
        Self::new("import", move |transaction| {
            let gone: Vec<_> = merge(transaction, preview.found.clone())?.gone.iter().map(|(id, _)| *id).collect();
            if remove_gone {
                transaction.remove(&gone)?;
            }
            Ok(None)
        })
    }
}
