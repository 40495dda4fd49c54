//! Searches that improve an order without knowing when it is the best.

pub mod anneal;
mod chain;
mod chains;
pub mod distances;
pub mod edge_assembly;
mod ejection_chain;
pub mod improve;
mod pricing;
mod reinsertion;
mod row;
mod ruin_and_recreate;
mod segment_exchange;
mod snapshot;
mod subproblem;
pub mod successive_halving;
#[cfg(test)]
mod tests;
pub mod walk;
