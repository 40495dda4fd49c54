//! A document of any format as plain blocks that know their place.

mod block;
mod html_table;
pub mod markdown;
pub mod typed;
pub mod word;
mod word_styles;

pub use block::{Block, Document, Kind};
