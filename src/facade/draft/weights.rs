//! Ranks the draft's items by how much the plan depends on them, and says when the rest no longer matters.

use std::cmp::Reverse;

use super::{DraftView, FindingView, ItemView};
use crate::core::draft::accept::preview;
use crate::core::draft::impact::Impact;
use crate::core::model::{Millis, counted};
use crate::error::Result;
use crate::facade::ProjectView;

/// Items that together have less than this share of the time at stake are not worth a review.
const NEGLIGIBLE_SHARE: f64 = 0.1;
/// An item with more than this share of the saving is flagged.
const DOMINANT_SHARE: f64 = 0.5;

/// From a short search on the project as it would be with the draft accepted.
#[derive(Debug, Clone, Default)]
pub struct Weights(Impact);

impl ProjectView {
    pub fn draft_weights(&self) -> Result<Weights> {
        if self.project().readings.is_empty() {
            return Ok(Weights::default());
        }
        Impact::of(&preview(self.project())).map(Weights)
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

    /// How many of the open items are worth a review, taken from the top.
    pub fn items_that_matter(&self, draft: &DraftView) -> usize {
        let all: Millis = draft.items.iter().map(|item| self.at_stake(item)).sum();
        let open = self.ranked(draft).into_iter().filter(|item| item.open > 0);
        let mut stakes: Vec<Millis> = open.map(|item| self.at_stake(item)).collect();
        let mut rest = Millis(0);
        while let Some(&least) = stakes.last()
            && (rest + least).seconds() <= NEGLIGIBLE_SHARE * all.seconds()
        {
            rest = rest + least;
            stakes.pop();
        }
        stakes.len()
    }

    pub fn advice(&self, draft: &DraftView) -> String {
        let open = draft.items.iter().filter(|item| item.open > 0).count();
        let rest = format!("{:.0}% of the time at stake or less", NEGLIGIBLE_SHARE * 100.0);
        match self.items_that_matter(draft) {
            _ if open == 0 => "Every item is reviewed.".into(),
            0 => format!("The rest no longer matters to the order: it carries {rest}."),
            worth if worth == open => format!("{} to review.", counted(open, "item")),
            worth => format!("Review {worth} more. The other {} carry {rest}.", open - worth),
        }
    }

    /// What the check flags, led by an unconfirmed item that carries most of the saving.
    pub fn findings(&self, draft: &DraftView) -> Vec<FindingView> {
        let whole = self.0.saving();
        let mut findings = Vec::new();
        for item in draft.items.iter().filter(|item| item.open > 0 && whole > Millis(0)) {
            let own = self.saving(item).min(whole);
            if own.seconds() > DOMINANT_SHARE * whole.seconds() {
                let says =
                    format!("It carries {own} of the {whole} that the order saves, so check its tests and its time");
                findings.push(FindingView::of_item(&item.name, says));
            }
        }
        findings.extend(draft.findings.iter().cloned());
        findings
    }
}
