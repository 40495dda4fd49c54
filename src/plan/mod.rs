//! Finds the order of least preparation. Pure functions of the tests, a seed and a rule for stopping.
//!
//! Tests are compiled into a [`Suite`], which is split into closure groups, each a `Problem`. `docs/search.md` tells how
//! those are searched.

mod bench;
mod bound;
mod casting;
mod closure;
mod compile;
mod effort;
mod exact;
mod given;
mod group;
mod guide;
mod kernel;
mod local;
mod neighbours;
#[cfg(test)]
mod oracle;
mod outcome;
mod pins;
mod price;
mod problem;
mod rules;
mod search;
mod setup_groups;
mod share;
mod split;
mod suite;
mod technique;
#[cfg(test)]
mod tests;
mod ties;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use compile::{Conditions, compile};
pub use effort::{Cancel, Effort, Stop};
pub use given::Given;
pub use guide::{Guide, GuideGroup, GuideStep, Mark};
pub use outcome::{ClosureGroup, Outcome, SetupGroup};
pub use search::{Options, Search};
pub use share::Sharing;
pub use suite::Suite;
pub use technique::{Annealing, Genetic, Technique};

/// Gives the same numbers on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// One of many independent streams of a seed.
pub fn rng(seed: u64, stream: u64) -> Rng {
    rand::SeedableRng::seed_from_u64(fingerprint(seed, stream) as u64)
}

/// 128 well-mixed bits. The exclusive-or of many stands for a set in the exact search's tables.
#[inline]
fn fingerprint(one: u64, other: u64) -> u128 {
    // The finalizer of SplitMix64, run as a small Feistel network so that no two inputs collide.
    let mix = |mut bits: u64| {
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    let inner = other ^ mix(one.wrapping_add(0x9e37_79b9_7f4a_7c15));
    let low = one ^ mix(inner);
    u128::from(inner ^ mix(low)) << 64 | u128::from(low)
}

/// A search that panicked has left nothing half-written that matters more than its best order.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
