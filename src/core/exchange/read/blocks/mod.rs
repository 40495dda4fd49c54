//! A document of any format as plain blocks that know their place.

mod block;
mod front_matter;
mod html_table;
pub mod markdown;
mod markdown_slips;
pub mod typed;
pub mod word;
mod word_styles;

pub use block::{Block, Document, Kind};
