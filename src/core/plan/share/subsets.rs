//! The exact answer for a small suite: plan every set of tests that could be a lane, then combine them.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::{Job, Planned, Sharing};
use crate::core::plan::price::Cost;
use crate::core::plan::search::{Options, Search};
use crate::core::plan::technique::Technique;
use crate::core::stop::Stop;
use crate::error::Result;

const MOST_TESTS: usize = 12;
const NEVER: Cost = Cost::MAX;

fn subsets(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), move |&part| (part > 0).then(|| (part - 1) & set))
}

/// `None` if the suite is too large, or the time too short.
pub(super) fn best(job: &Job, sharing: Sharing, stop: &Stop) -> Result<Option<Vec<Planned>>> {
    let (suite, tests) = (job.suite, job.suite.cases.len());
    if tests > MOST_TESTS {
        return Ok(None);
    }
    let members = |set: usize| (0..tests).filter(|test| set >> test & 1 == 1).collect::<Vec<_>>();
    let search = |set: usize| {
        let options = Options { technique: Technique::Permutation, ..job.options.clone() };
        let search = Search::new(Arc::new(suite.only(&members(set))), options)?;
        search.run(Duration::from_secs(1).max(stop.time_left()), job.cancel).map(|()| search)
    };
    let time = |set: usize| {
        let is_whole = |&test: &usize| {
            suite.rules.earlier[test].iter().chain(suite.rules.cluster_of(test)).all(|other| set >> other & 1 == 1)
        };
        if !members(set).iter().all(is_whole) {
            return Some(NEVER);
        }
        let solution = (!stop.is_due()).then(|| search(set).ok())??.glimpse();
        (solution.cost() == solution.bound()).then(|| solution.whole_time())
    };
    let Some(times) = (0..1 << tests).into_par_iter().map(time).collect::<Option<Vec<Cost>>>() else { return Ok(None) };
    let lanes = sharing.testers.min(tests);
    let finishes = &combine(&times, lanes, Cost::max)[lanes];
    let mut chosen = vec![times.len() - 1];
    if let Some(budget) = sharing.budget {
        let musts = job.musts().iter().fold(0, |set, test| set | 1 << test);
        let worth = |set: usize| members(set).iter().map(|&test| suite.cases[test].test.priority()).sum::<f64>();
        chosen = (0..times.len()).filter(|&set| set & musts == musts && finishes[set] <= budget).collect();
        let most = chosen.iter().map(|&set| worth(set)).fold(0.0, f64::max);
        chosen.retain(|&set| worth(set) >= most * (1.0 - 1e-12));
    }
    let Some(finish) = chosen.iter().map(|&set| finishes[set]).min() else {
        return job.refuse_musts(
            finishes[job.musts().iter().fold(0, |set, test| set | 1 << test)],
            sharing.budget.unwrap_or(0),
        );
    };
    let in_time: Vec<Cost> = times.iter().map(|&time| if time <= finish { time } else { NEVER }).collect();
    let totals = combine(&in_time, lanes, Cost::saturating_add);
    let mut left = chosen.into_iter().min_by_key(|&set| totals[lanes][set]).unwrap_or(0);
    let lane = |index: usize| {
        let others = &totals[lanes.saturating_sub(index + 1)];
        let set = subsets(left)
            .min_by_key(|&set| (in_time[set].saturating_add(others[left ^ set]), set.trailing_zeros()))
            .unwrap_or(0);
        left ^= set;
        let mut solution = search(set)?.solution();
        solution.technique = job.options.technique;
        Ok((members(set), solution))
    };
    (0..sharing.testers).map(lane).collect::<Result<_>>().map(Some)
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
