//! Searches that improve an order without knowing when it is the best.

pub mod anneal;
mod chains;
pub mod cooling;
pub mod map;
mod rebuild;
pub mod strand;
pub mod tours;
pub mod walk;
mod weave;
mod worm;
