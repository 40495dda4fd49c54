//! Keeping the sections of a suite whole, so that a tester stays with one part of the product.

use rustc_hash::FxHashSet;

use super::Lane;
use crate::core::plan::price::Cost;
use crate::core::plan::suite::Suite;

/// Sections are kept whole where that delays the finish by less than this.
pub const MOST_DELAY_IN_PERCENT: Cost = 5;

/// The latest finish that whole sections may cost.
pub(super) fn latest_finish(earliest: Cost) -> Cost {
    let delay = (i128::from(earliest) * i128::from(MOST_DELAY_IN_PERCENT) - 1).max(0) / 100;
    earliest + delay as Cost
}

pub fn has_several(suite: &Suite) -> bool {
    suite.sections().iter().any(|&section| section > 0)
}

/// A section counts once for each tester who has some of it.
pub(super) fn count_pieces(suite: &Suite, lanes: &[Lane]) -> usize {
    let sections = suite.sections();
    let in_lane = |lane: &Lane| lane.iter().flatten().map(|&test| sections[test]).collect::<FxHashSet<_>>().len();
    lanes.iter().map(in_lane).sum()
}
