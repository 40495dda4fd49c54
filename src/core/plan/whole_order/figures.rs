//! A plan's figures beside the listed order's, and how well they are known.

use rustc_hash::FxHashMap;

use crate::core::plan::bench::Bench;
use crate::core::plan::price::{Cost, Touch, Value};
use crate::core::plan::rules::places;
use crate::core::plan::solution::{SetupGroup, Solution};
use crate::core::plan::suite::Suite;

/// How far the needs and the times of preparation can be trusted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Certainty {
    /// No test has a need, so no order is known to be better than another.
    #[default]
    NothingKnown,
    /// Some need or time is assumed, or drafted and not yet confirmed.
    Assumed,
    Registered,
}

/// What is assumed in a suite.
#[derive(Debug, Clone, Default)]
pub struct Assumptions {
    /// Preconditions that nobody has surveyed.
    pub phrases: usize,
    pub untimed_data: Vec<String>,
    pub drafted_tests: usize,
    pub tests_with_no_duration: usize,
}

impl Assumptions {
    pub fn of(suite: &Suite) -> Self {
        let mut is_prepared = vec![false; suite.items.len()];
        let mut assumptions = Self::default();
        for case in &suite.cases {
            let needs = case.effects.iter().filter(|effect| effect.touch.is_need()).chain(&case.setups);
            for item in needs.map(|need| need.track as usize).chain(case.reach.iter().copied()) {
                is_prepared[item] = true;
            }
            assumptions.drafted_tests += usize::from(case.test.drafted);
            assumptions.tests_with_no_duration += usize::from(case.test.duration.is_none());
        }
        let has_untimed_removal = suite.items.iter().any(|item| item.data.remove_is_assumed);
        let touches = if has_untimed_removal { suite.touches_by_item() } else { Vec::new() };
        for (index, item) in suite.items.iter().enumerate().filter(|&(index, _)| is_prepared[index]) {
            if item.is_phrase {
                assumptions.phrases += 1;
            } else if item.is_assumed()
                || (item.data.remove_is_assumed && may_be_removed(suite, index, &touches[index]))
            {
                assumptions.untimed_data.push(item.data.name.clone());
            }
        }
        assumptions.untimed_data.sort_unstable();
        assumptions.untimed_data.dedup();
        assumptions
    }
}

/// Whether in some order a test needs fewer of a count than are there.
fn may_be_removed(suite: &Suite, item: usize, touches: &[Touch]) -> bool {
    let Some(fewest) = touches.iter().filter(|touch| touch.exact).map(|touch| Value::from(touch.need)).min() else {
        return false;
    };
    let mut at_the_start = suite.start.iter().filter(|((own, _), _)| *own == item).map(|(_, &count)| count);
    let goes_higher = |touch: &Touch| touch.want(fewest).max(touch.left(touch.want(fewest))) > fewest;
    suite.items[item].initial > fewest || at_the_start.any(|count| count > fewest) || touches.iter().any(goes_higher)
}

impl Certainty {
    pub fn of(suite: &Suite) -> Self {
        let has_needs = suite.cases.iter().flat_map(|case| &case.effects).any(|effect| effect.touch.is_need());
        let has_setups = suite.cases.iter().any(|case| !case.setups.is_empty());
        let assumed = Assumptions::of(suite);
        if !has_needs && !has_setups && suite.waits.is_empty() {
            Self::NothingKnown
        } else if assumed.phrases > 0 || assumed.drafted_tests > 0 || !assumed.untimed_data.is_empty() {
            Self::Assumed
        } else {
            Self::Registered
        }
    }
}

/// What the order decides of a round of testing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Round {
    pub setup: Cost,
    pub preparation: Cost,
    pub waiting: Cost,
}

impl Round {
    fn of(suite: &Suite, setup_groups: &[SetupGroup]) -> Self {
        let mut round = Self::default();
        for group in setup_groups {
            round.setup += suite.setup_cost(group.tests());
            for step in &group.steps {
                round.preparation += step.preparation;
                round.waiting += step.waiting;
            }
        }
        round
    }
}

#[derive(Debug, Clone, Default)]
pub struct Figures {
    pub planned: Round,
    pub listed: Round,
    /// Each data item whose preparation differs, with its time as listed and as planned. The largest saving is first.
    pub by_data: Vec<(String, Cost, Cost)>,
    /// By test of the suite, its preparation and waiting as listed.
    pub listed_steps: Vec<Cost>,
}

impl Figures {
    pub fn of(solution: &Solution) -> Self {
        let suite = &solution.suite;
        let listed = solution.setup_groups_as_listed();
        let mut listed_steps = vec![0; suite.cases.len()];
        for step in listed.iter().flat_map(|group| &group.steps) {
            listed_steps[step.test] = step.cost();
        }
        let mut times: FxHashMap<&str, (Cost, Cost)> = FxHashMap::default();
        each_job(&listed, |item, cost| times.entry(&suite.items[item].data.name).or_default().0 += cost);
        each_job(&solution.setup_groups, |item, cost| times.entry(&suite.items[item].data.name).or_default().1 += cost);
        let mut by_data: Vec<_> = times.into_iter().map(|(name, (old, new))| (name.to_owned(), old, new)).collect();
        by_data.retain(|(_, listed, planned)| listed != planned);
        by_data.sort_by_key(|(name, listed, planned)| (planned - listed, name.clone()));
        Self {
            planned: Round::of(suite, &solution.setup_groups),
            listed: Round::of(suite, &listed),
            by_data,
            listed_steps,
        }
    }
}

/// Calls `visit` with the item and the cost of every job of preparation.
fn each_job(setup_groups: &[SetupGroup], mut visit: impl FnMut(usize, Cost)) {
    for setup_group in setup_groups {
        let mut benches: Vec<Bench> = setup_group.groups.iter().map(|group| Bench::new(&group.problem)).collect();
        let mut last_group = None;
        for step in &setup_group.steps {
            if let Some(last) = last_group.replace(step.group).filter(|&last| last != step.group) {
                benches[last].forget();
            }
            let (bench, group) = (&mut benches[step.group], &setup_group.groups[step.group]);
            let assignment = &group.sequence.assignments[step.member];
            bench.prepare(step.member, assignment, |job| visit(group.problem.tracks[job.track].item, job.cost));
            bench.finish(step.member, assignment);
        }
    }
}

/// By position: the fewest tests whose moving makes `order` of the listed one. The others are a longest rising subsequence.
pub fn moved_tests(order: &[usize]) -> Vec<bool> {
    // For each length, the lowest test that ends a rising subsequence of that length.
    let mut ends: Vec<usize> = Vec::new();
    let mut before: Vec<Option<usize>> = vec![None; order.len()];
    for &test in order {
        let length = ends.partition_point(|&end| end < test);
        before[test] = ends[..length].last().copied();
        if length == ends.len() {
            ends.push(test);
        } else {
            ends[length] = test;
        }
    }
    let position_of = places(order);
    let mut has_moved = vec![true; order.len()];
    for test in std::iter::successors(ends.last().copied(), |&test| before[test]) {
        has_moved[position_of[test]] = false;
    }
    has_moved
}
