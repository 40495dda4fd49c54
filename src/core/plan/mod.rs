//! Finds the order of least preparation. Pure functions of the tests, a seed and a rule for stopping.
//!
//! Tests are compiled into a [`Suite`], which is split into closure groups, each a `Problem`. `docs/search.md` tells how
//! those are searched.

mod ablation;
mod assignment;
mod bench;
mod bound;
mod closure;
mod compile;
mod coupled;
mod exact;
mod given;
mod group;
mod guide;
mod kernel;
mod local;
mod neighbours;
#[cfg(test)]
mod oracle;
mod picks;
mod pins;
mod price;
mod problem;
mod recipes;
mod replay;
mod rules;
mod search;
mod setup_groups;
pub mod share;
pub mod solution;
mod split;
mod suite;
mod technique;
#[cfg(test)]
mod tests;
mod ties;
mod waits;
pub mod whole_order;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use compile::{Conditions, compile};
pub use guide::{Guide, GuideGroup, GuideStep, Mark, Need, Opening, devices_in_words};
pub use picks::{Picks, Trial};
pub use search::{Options, Search};
pub use share::Sharing;
pub use solution::{ClosureGroup, SetupGroup, Solution};
pub use suite::Suite;
pub use technique::{Annealing, Genetic, Technique};

/// A search that panicked has left nothing half-written that matters more than its best order.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
