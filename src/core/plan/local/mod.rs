//! Searches that improve an order without knowing when it is the best.

pub mod anneal;
mod bookmark;
mod chain;
mod chains;
pub mod cooling;
pub mod map;
mod pricing;
pub mod race;
mod rebuild;
mod relink;
mod row;
mod strand;
#[cfg(test)]
mod tests;
pub mod tours;
mod upheaval;
pub mod walk;
mod weave;
mod worm;
