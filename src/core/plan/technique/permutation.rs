//! The exact search on every group, in turns of growing length so that a hard one starves no other.

use rayon::prelude::*;

use super::auto;
use crate::core::plan::group::{Group, MOST_SITUATIONS};
use crate::core::stop::Stop;

pub fn search(groups: &[&Group], seed: u64, stop: &Stop) {
    // A good order to beat is what lets it prune, and what it gives if it is cut off.
    auto::first_pass(groups, seed, stop);
    let mut work = 10_000_000;
    loop {
        let open: Vec<&&Group> = groups.iter().filter(|group| group.can_be_proved()).collect();
        if open.is_empty() || stop.is_due() {
            return;
        }
        open.par_iter().for_each(|group| group.prove(MOST_SITUATIONS / open.len(), &mut stop.work(work)));
        work = work.saturating_mul(2);
    }
}
