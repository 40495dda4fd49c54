//! The sections of a document that speak about its tests, and hold none.

use super::labels::{Label, without_label};
use crate::core::exchange::read::blocks::{Block, Kind};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::headings::names_an_aside;
use crate::core::model::same;

/// Follows the headings of a document.
#[derive(Default)]
pub struct Asides {
    open_level: Option<u8>,
    /// That of the open section on setting up. Its lesser headings are asides.
    set_up_level: Option<u8>,
}

impl Asides {
    pub fn is_open(&self) -> bool {
        self.open_level.is_some()
    }

    /// `blocks` begin with the heading.
    pub fn pass_heading(&mut self, level: u8, blocks: &[&Block], label: Option<Label>, has_id: bool) {
        self.open_level = self.open_level.filter(|&open| open < level && !has_id);
        self.set_up_level = self.set_up_level.filter(|&open| open < level && !has_id);
        if (self.set_up_level.is_some() && label.is_none()) || names_an_aside(without_label(&blocks[0].text)) {
            self.open_level = self.open_level.or(Some(level));
        }
        // A bare "Setup" may be a feature, and one with no like after it has the cases under it.
        let as_high =
            |block: &&Block| if let Kind::Heading(next) = block.kind { (next <= level).then_some(next) } else { None };
        if label.is_some_and(|label| label.column == Column::PRECONDITIONS && !same(label.name, "setup"))
            && blocks[1..].iter().find_map(as_high) == Some(level)
        {
            self.set_up_level = self.set_up_level.or(Some(level));
        }
    }
}
