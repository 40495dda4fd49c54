//! Which tests of the order are selected, by clicks and arrow keys.

use std::collections::{BTreeSet, HashSet};

use crate::facade::prioritize::{Block, ResultView};

/// What a click or an arrow key does to the selection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Only,
    Toggle,
    Extend,
}

impl Pick {
    pub fn with(modifiers: egui::Modifiers) -> Self {
        if modifiers.shift {
            Self::Extend
        } else if modifiers.command {
            Self::Toggle
        } else {
            Self::Only
        }
    }
}

/// It lies within one tester's share.
#[derive(Default)]
pub struct Selection {
    share: usize,
    positions: BTreeSet<usize>,
    /// Where Shift extends from.
    anchor: usize,
    /// The position that was picked last.
    cursor: usize,
}

impl Selection {
    pub fn share(&self) -> usize {
        self.share
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn cursor(&self) -> Option<usize> {
        if self.positions.is_empty() { None } else { Some(self.cursor) }
    }

    pub fn contains(&self, share: usize, position: usize) -> bool {
        self.share == share && self.positions.contains(&position)
    }

    pub fn block(&self) -> Option<Block> {
        self.cursor()?;
        Some(Block { share: self.share, positions: self.positions.iter().copied().collect() })
    }

    pub fn pick(&mut self, share: usize, position: usize, pick: Pick) {
        let continues = share == self.share && !self.positions.is_empty();
        match pick {
            Pick::Extend if continues => {
                self.positions = (self.anchor.min(position)..=self.anchor.max(position)).collect();
            }
            Pick::Toggle if continues => {
                if !self.positions.remove(&position) {
                    self.positions.insert(position);
                }
                self.anchor = position;
            }
            _ => {
                self.positions = BTreeSet::from([position]);
                self.anchor = position;
            }
        }
        self.share = share;
        self.cursor = position;
        if !self.positions.contains(&position) {
            self.cursor = self.positions.first().copied().unwrap_or_default();
        }
    }

    /// Keeps the same tests selected where `new` has them.
    pub fn follow(&mut self, old: &ResultView, new: &ResultView) {
        let Some(block) = self.block() else { return };
        let old_rows = &old.shares[block.share].rows;
        let ids: HashSet<&str> = block.positions.iter().map(|&position| old_rows[position].id.as_str()).collect();
        *self = Self::default();
        // A repeated prerequisite stands in several shares, so the one that has most of the tests is taken.
        for (share, plan) in new.shares.iter().enumerate() {
            let positions: BTreeSet<usize> =
                (0..plan.rows.len()).filter(|&position| ids.contains(plan.rows[position].id.as_str())).collect();
            let Some(&first) = positions.first() else { continue };
            if positions.len() > self.len() || (positions.len() == self.len() && share == block.share) {
                *self = Self { share, positions, anchor: first, cursor: first };
            }
        }
    }
}
