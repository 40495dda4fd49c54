//! Ranks the draft's items and entries by how much a plan depends on them.

use std::cmp::Reverse;
use std::time::Duration;

use super::{DraftView, ItemView};
use crate::core::draft::accept::preview;
use crate::core::draft::impact::Impact;
use crate::core::model::Millis;
use crate::error::Result;
use crate::facade::planning::Planning;
use crate::facade::{Cancel, ProjectView, Request};

/// Enough to tell the entries that matter from those that do not.
const SEARCH_TIME: Duration = Duration::from_millis(1500);

/// From a short search on the project as it would be with the draft accepted.
#[derive(Debug, Clone, Default)]
pub struct Weights(pub(super) Impact);

impl ProjectView {
    pub fn draft_weights(&self) -> Result<Weights> {
        if self.project().readings.is_empty() {
            return Ok(Weights::default());
        }
        let accepted = ProjectView::of(&preview(self.project()));
        let plan = Planning::new(&accepted, &Request::default())?.run(SEARCH_TIME, &Cancel::default())?;
        Impact::of(accepted.project(), &plan.solution).map(Weights)
    }
}

impl Weights {
    pub fn is_empty(&self) -> bool {
        self.0.by_item.is_empty()
    }

    /// How much the time that is spent on the item differs between orders.
    pub fn at_stake(&self, item: &ItemView) -> Millis {
        if item.fields.is_some() { self.0.of_item(&item.name).at_stake() } else { Millis(0) }
    }

    pub fn saving(&self, item: &ItemView) -> Millis {
        self.0.of_item(&item.name).saving()
    }

    pub fn ranked<'a>(&self, draft: &'a DraftView) -> Vec<&'a ItemView> {
        let mut items: Vec<&ItemView> = draft.items.iter().collect();
        items.sort_by_cached_key(|item| Reverse(self.at_stake(item)));
        items
    }
}
