//! The exact answer for a small suite: plan every set of tests that could be a lane, then combine them.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::{Planned, Sharer, Sharing, sections};
use crate::core::plan::price::Cost;
use crate::core::plan::search::{Options, Search};
use crate::core::plan::suite::Suite;
use crate::core::plan::technique::Technique;
use crate::core::plan::whole_order::{self, Weights};
use crate::core::stop::Stop;
use crate::error::Result;

const MOST_TESTS: usize = 12;
const LEAST_TIME_TO_CHOOSE: Duration = Duration::from_millis(10);
const NEVER: Cost = Cost::MAX;

fn subsets(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), move |&part| (part > 0).then(|| (part - 1) & set))
}

/// `set` with the clusters of its tests, and all that they run after.
fn with_prerequisites(suite: &Suite, mut set: usize) -> usize {
    loop {
        let before = set;
        for test in (0..suite.cases.len()).filter(|test| before >> test & 1 == 1) {
            for other in suite.rules.earlier[test].iter().chain(suite.rules.cluster_of(test)) {
                set |= 1 << other;
            }
        }
        if set == before {
            return set;
        }
    }
}

pub(super) struct BestSplit {
    pub lanes: Vec<Planned>,
    /// The finish was not delayed to keep sections whole.
    pub is_earliest: bool,
}

/// `None` if the suite is too large, or the time too short.
pub(super) fn best(sharer: &Sharer, sharing: Sharing, stop: &Stop) -> Result<Option<BestSplit>> {
    let (suite, tests) = (sharer.suite, sharer.suite.cases.len());
    if tests > MOST_TESTS {
        return Ok(None);
    }
    let members = |set: usize| (0..tests).filter(|test| set >> test & 1 == 1).collect::<Vec<_>>();
    let search = |set: usize| {
        let options = Options { technique: Technique::Permutation, ..sharer.options.clone() };
        let search = Search::new(Arc::new(suite.only(&members(set))), options)?;
        search.run(Duration::from_secs(1).max(stop.time_left()), sharer.cancel).map(|()| search)
    };
    let time = |set: usize| {
        if with_prerequisites(suite, set) != set {
            return Some(NEVER);
        }
        if stop.is_due() {
            return None;
        }
        let solution = search(set).ok()?.glimpse();
        if solution.cost() == solution.bound() { Some(solution.whole_time()) } else { None }
    };
    let Some(mut times) = (0..1 << tests).into_par_iter().map(time).collect::<Option<Vec<Cost>>>() else {
        return Ok(None);
    };
    // A tester's own tests stand for those with all that they run after.
    let whole_lane = |set: usize| if sharing.repeats_prerequisites { with_prerequisites(suite, set) } else { set };
    times = (0..times.len()).map(|set| times[whole_lane(set)]).collect();
    let lanes = sharing.testers.min(tests);
    let finishes = &combine(&times, lanes, Cost::max)[lanes];
    let mut chosen = vec![times.len() - 1];
    if let Some(budget) = sharing.budget {
        let musts = sharer.musts().iter().fold(0, |set, test| set | 1 << test);
        let weights = Weights::for_time_box(suite, &sharer.wishes.preference);
        // Even a test of no weight is better run than not.
        let weightless = |set: usize| members(set).iter().filter(|&&test| suite.cases[test].weight == 0.0).count();
        let worth = |set: usize| (weights.of_tests(members(set)) as i64, weightless(set));
        chosen = (0..times.len())
            .filter(|&set| set & musts == musts && whole_lane(set) == set && finishes[set] <= budget)
            .collect();
        let most = chosen.iter().map(|&set| worth(set)).max();
        chosen.retain(|&set| Some(worth(set)) == most);
    }
    let Some(earliest) = chosen.iter().map(|&set| finishes[set]).min() else {
        return sharer.refuse_musts(
            finishes[sharer.musts().iter().fold(0, |set, test| set | 1 << test)],
            sharing.budget.unwrap_or(0),
        );
    };
    let section_of = suite.sections();
    let count_pieces =
        |set| members(set).into_iter().fold(0usize, |all, test| all | 1 << section_of[test]).count_ones();
    let pieces: Vec<Cost> = (0..times.len()).map(|set| count_pieces(set).into()).collect();
    let gathers_sections = sharing.budget.is_none() && sections::has_several(suite);
    let finish = if gathers_sections { finish_with_fewest_pieces(&times, &pieces, lanes, earliest) } else { earliest };
    // Where sections are gathered the fewest pieces come first, and otherwise the least total.
    let mut in_time = vec![NEVER; times.len()];
    for set in (0..times.len()).filter(|&set| times[set] <= finish) {
        let most_in_all = finish.saturating_mul(lanes as Cost).saturating_add(1);
        in_time[set] = if gathers_sections {
            pieces[set].saturating_mul(most_in_all).saturating_add(times[set])
        } else {
            times[set].saturating_mul(MOST_TESTS as Cost + 1).saturating_add(pieces[set])
        };
    }
    let totals = combine(&in_time, lanes, Cost::saturating_add);
    let mut left = chosen.into_iter().min_by_key(|&set| totals[lanes][set]).unwrap_or(0);
    let lane = |index: usize| {
        let others = &totals[lanes.saturating_sub(index + 1)];
        let set = subsets(left)
            .min_by_key(|&set| (in_time[set].saturating_add(others[left ^ set]), set.trailing_zeros()))
            .unwrap_or(0);
        left ^= set;
        let set = whole_lane(set);
        let limit = (stop.time_left() / sharing.testers as u32).max(LEAST_TIME_TO_CHOOSE);
        let search = search(set)?;
        let mut solution = whole_order::run(&search, sharer.wishes, limit, sharer.cancel)?;
        // Slack and guessed needs can make the chosen order dearer than the least.
        if sharing.budget.is_some_and(|budget| solution.whole_time() > budget) {
            solution = search.glimpse();
        }
        solution.technique = sharer.options.technique;
        Ok((members(set), solution))
    };
    let lanes = (0..sharing.testers).map(lane).collect::<Result<_>>()?;
    Ok(Some(BestSplit { lanes, is_earliest: finish == earliest }))
}

/// The earliest finish with as few pieces of sections as any that is allowed. `times` and `pieces` are by set.
fn finish_with_fewest_pieces(times: &[Cost], pieces: &[Cost], lanes: usize, earliest: Cost) -> Cost {
    let fewest_by = |finish: Cost| {
        let in_time: Vec<Cost> =
            times.iter().zip(pieces).map(|(&time, &count)| if time <= finish { count } else { NEVER }).collect();
        combine(&in_time, lanes, Cost::saturating_add)[lanes][times.len() - 1]
    };
    let allowed = earliest..=sections::latest_finish(earliest);
    let fewest = fewest_by(*allowed.end());
    let mut finishes: Vec<Cost> = times.iter().copied().filter(|time| allowed.contains(time)).collect();
    finishes.sort_unstable();
    finishes.dedup();
    finishes.get(finishes.partition_point(|&finish| fewest_by(finish) > fewest)).copied().unwrap_or(earliest)
}

/// For each number of lanes and each set, the least that `join` makes of the lanes' times.
fn combine(times: &[Cost], lanes: usize, join: fn(Cost, Cost) -> Cost) -> Vec<Vec<Cost>> {
    let none: Vec<Cost> = (0..times.len()).map(|set| if set == 0 { 0 } else { NEVER }).collect();
    let one_more = |fewer: &Vec<Cost>| {
        Some(
            (0..times.len())
                .map(|set| subsets(set).map(|lane| join(times[lane], fewer[set ^ lane])).fold(NEVER, Cost::min))
                .collect(),
        )
    };
    std::iter::successors(Some(none), one_more).take(lanes + 1).collect()
}
