//! The exact search: proves an order best, and counts those that tie with it.

mod count;
mod levels;
pub mod pattern;
pub mod prover;

use super::price::Cost;
use super::ties::Ties;
use crate::core::stop::Effort;

/// A graph of ties with more edges would make each pick in the builder slow.
const MOST_EDGES: usize = 1_500_000;

/// Why there is no exact answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unfinished {
    /// More effort may give one.
    CutOff,
    /// It would take more memory than is allowed.
    TooLarge,
}

/// What a search has learned of the cost still to come in one situation.
#[derive(Debug, Clone, Copy, Default)]
pub struct Known {
    pub bound: Cost,
    /// It is the very cost.
    pub is_exact: bool,
}

pub type Exact<T> = Result<T, Unfinished>;

pub fn spend(effort: &mut Effort, work: usize) -> Exact<()> {
    if effort.spend(work) { Ok(()) } else { Err(Unfinished::CutOff) }
}

/// Gives up on a graph that is `width` nodes wide, if staying so wide would make it too large.
pub fn check_room_for_ties(ties: &Ties, width: usize, positions_left: usize) -> Exact<()> {
    if ties.size() + width * positions_left > MOST_EDGES { Err(Unfinished::TooLarge) } else { Ok(()) }
}
