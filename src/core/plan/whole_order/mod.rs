//! The whole order that a tester follows.
//!
//! The search finds the least preparation. What is left of the time limit goes to choosing among the orders of that
//! cost. `docs/ordering.md` gives the rules and the method.

mod anneal;
mod arrangement;
mod choose;
mod doubt;
mod drag;
mod figures;
mod instance;
mod interleave;
mod moves;
mod preference;
mod reliance;
mod saving;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use drag::Gap;
pub use figures::{Assumptions, Certainty, Figures, Round, moved_tests};
pub use interleave::interleave;
pub use preference::{Preference, Weights};
pub use saving::least_saved;

use super::group::Group;
use super::price::Cost;
use super::problem::Sequence;
use super::search::{Options, Search};
use super::solution::Solution;
use super::suite::Suite;
use crate::core::model::Model;
use crate::core::stop::{Cancel, Stop};
use crate::error::Result;
use choose::{Chooser, with_setup_groups_sorted};

/// The share of the time limit that is kept for choosing among ties, where there is much or little to choose.
const LARGE_SHARE: f64 = 0.35;
const SMALL_SHARE: f64 = 0.03;
/// On real suites, choosing finds little more in a longer time. Of a long limit it still gets the middle share.
const ENOUGH_TIME: Duration = Duration::from_millis(1200);
const MIDDLE_SHARE: f64 = 0.12;
/// Listing the known ties at the end takes about this long for each test.
const LISTING_TIME: Duration = Duration::from_micros(15);
/// For finding more ties where they are not counted: the share of the limit that is kept, and the most work.
const SHARE_FOR_EXPLORING: f64 = 0.02;
const WORK_FOR_EXPLORING: u64 = 30_000_000;

/// Which of the orders of least preparation the tester wants.
#[derive(Debug, Clone, Default)]
pub struct TieBreak {
    pub preference: Preference,
    /// The preference may spend this much more than the least preparation.
    pub slack: Cost,
    /// A test of the suite, and its position in the whole order, from 0.
    pub locks: Vec<(usize, usize)>,
    /// The whole order that the locks were set in, if there is one.
    pub locked_in: Option<Vec<usize>>,
}

/// What some slack buys.
#[derive(Debug, Clone)]
pub struct SlackPoint {
    pub solution: Solution,
    /// The jumps for [`Preference::Listed`], and otherwise the weighted mean of the moments, in minutes.
    pub value: f64,
}

/// Searches, and chooses among the ties, all within `limit`.
pub fn plan(
    suite: Arc<Suite>,
    options: Options,
    tie_break: &TieBreak,
    limit: Duration,
    cancel: &Cancel,
) -> Result<Solution> {
    let began = Instant::now();
    let search = Search::new(suite, options)?;
    run(&search, tie_break, limit.saturating_sub(began.elapsed()), cancel)
}

/// Lets `search` go on, and chooses among its ties, all within `limit`.
pub fn run(search: &Search, tie_break: &TieBreak, limit: Duration, cancel: &Cancel) -> Result<Solution> {
    if search.suite.cases.is_empty() {
        return Ok(search.glimpse());
    }
    if goes_by_risk_alone(search, tie_break) {
        let order = Weights::new(&search.suite, &tie_break.preference).most_urgent_first(&search.suite);
        return Ok(search.glimpse().rearranged(&[order]));
    }
    let began = Instant::now();
    let listing_time = (limit / 4).min(LISTING_TIME * search.suite.cases.len() as u32);
    let exploring_stop = Stop::after(limit - listing_time, cancel);
    let stop = exploring_stop.share(1.0 - SHARE_FOR_EXPLORING);
    let choosing_time = limit.mul_f64(share_for_choosing(&search.suite, tie_break));
    let search_limit = stop.time_left().saturating_sub(choosing_time.min(ENOUGH_TIME.max(limit.mul_f64(MIDDLE_SHARE))));
    search.run(search_limit, cancel)?;
    let search_was_cut_off = began.elapsed() >= search_limit;
    let searched = Instant::now();
    let weights = Weights::new(&search.suite, &tie_break.preference);
    let found = with_setup_groups_sorted(search.glimpse(), tie_break, &weights);
    let mut chooser = Chooser::new(&found, tie_break, &weights, search.options.seed, limit)?;
    chooser.was_hurried = search_was_cut_off;
    let mut solution = with_known_ties(chooser.choose(&stop), &search.groups(), &exploring_stop);
    solution.search_time += searched.elapsed();
    Ok(solution)
}

/// With no needs known, no preparation is known either that would be worth finding a failure later for.
fn goes_by_risk_alone(search: &Search, tie_break: &TieBreak) -> bool {
    let is_free = search.options.pins.is_empty() && tie_break.locks.is_empty();
    tie_break.preference == Preference::Risk && is_free && !search.suite.has_known_needs()
}

/// Plans for `tie_break` with more and more slack, each better by the preference than the one before.
pub fn slack_curve(search: &Search, tie_break: &TieBreak, limit: Duration, cancel: &Cancel) -> Result<Vec<SlackPoint>> {
    let stop = Stop::after(limit, cancel);
    let weights = Weights::new(&search.suite, &tie_break.preference);
    let found = with_setup_groups_sorted(search.glimpse(), tie_break, &weights);
    let mut points = Chooser::new(&found, tie_break, &weights, search.options.seed, limit)?.slack_curve(&stop);
    let groups = search.groups();
    for point in &mut points {
        point.solution = with_known_ties(point.solution.clone(), &groups, &stop.share(0.0));
    }
    Ok(points)
}

/// Where the listed order is no better than a shuffled one, few of its neighbours can stay together at no cost.
fn share_for_choosing(suite: &Suite, tie_break: &TieBreak) -> f64 {
    let asks_for_more =
        tie_break.preference != Preference::Listed || tie_break.slack > 0 || !tie_break.locks.is_empty();
    if asks_for_more || doubt::has_doubts(suite) || doubt::listed_order_is_deliberate(suite) {
        LARGE_SHARE
    } else {
        SMALL_SHARE
    }
}

/// Where the ties were not all counted, lists those around the chosen order.
fn with_known_ties(mut solution: Solution, searched: &[Arc<Group>], stop: &Stop) -> Solution {
    let uncounted = solution.groups().filter(|group| !group.ties.is_exact()).count() as u64;
    let by_first_member: rustc_hash::FxHashMap<usize, &Arc<Group>> =
        searched.iter().map(|group| (group.problem.members[0], group)).collect();
    for group in solution.setup_groups.iter_mut().flat_map(|setup_group| &mut setup_group.groups) {
        let searched = by_first_member[&group.problem.members[0]];
        if group.ties.is_exact() || group.problem.cost(&group.sequence) != group.cost {
            continue;
        }
        let standing = searched.standing();
        let mut found = vec![Sequence::clone(&group.sequence)];
        if standing.best.cost == group.cost {
            found.extend(standing.also);
        }
        group.ties = searched.ties_around(&found);
        group.narrowed = group.ties.clone();
        if !stop.is_due() {
            group.explore_ties(&found[1..], WORK_FOR_EXPLORING / uncounted, stop);
        }
    }
    solution
}

/// The steps, after the first, whose test is not the next listed one after the step before.
pub fn count_jumps(order: &[usize]) -> usize {
    order.windows(2).filter(|pair| pair[1] != pair[0] + 1).count()
}

/// Whether closure groups may interleave. On phrases alone the two models are the same.
fn may_interleave(suite: &Suite) -> bool {
    let mut needs = suite.cases.iter().flat_map(|case| &case.effects).filter(|effect| effect.touch.is_need());
    suite.model == Model::Stateful || needs.all(|effect| suite.items[effect.track as usize].is_phrase)
}
