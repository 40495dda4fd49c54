//! Lets each tester repeat a prerequisite that would otherwise hold too many tests with one of them.

use super::{Lane, Limits, Planned, Sharer, Sharing, orders};
use crate::core::plan::closure::DisjointSets;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::listed;
use crate::core::plan::suite::Suite;
use crate::core::stop::Stop;
use crate::error::Result;

/// Each search for a fork passes over the suite, so only this many are made.
const MOST_FORKS: usize = 50;

/// `tests` in the sets that clusters and `after` hold together.
pub(super) fn linked_sets(suite: &Suite, tests: &[usize]) -> Vec<Vec<usize>> {
    let mut sets = DisjointSets::new(tests.len());
    for (index, &test) in tests.iter().enumerate() {
        for other in suite.rules.earlier[test].iter().chain(&suite.rules.cluster_of(test)[..1]) {
            if let Ok(other) = tests.binary_search(other) {
                sets.join(index, other);
            }
        }
    }
    sets.into_lists().into_iter().map(|list| list.into_iter().map(|index| tests[index]).collect()).collect()
}

fn duration_of(suite: &Suite, tests: &[usize]) -> Cost {
    tests.iter().map(|&test| suite.duration(test)).sum()
}

impl Suite {
    /// The tests that take longest of those that clusters and `after` hold with one tester.
    pub fn largest_linked_set(&self) -> Vec<usize> {
        largest_linked_set(self, &listed(self.cases.len()))
    }

    /// Marks `test` as taken, with its cluster and all that it runs after. Gives those that were not taken before.
    pub fn take_with_prerequisites(&self, test: usize, is_taken: &mut [bool]) -> Vec<usize> {
        let rules = &self.rules;
        let mut taken = Vec::new();
        let mut to_visit = vec![rules.unit[test]];
        while let Some(unit) = to_visit.pop() {
            if is_taken[rules.units[unit][0]] {
                continue;
            }
            for &member in &rules.units[unit] {
                is_taken[member] = true;
                taken.push(member);
            }
            to_visit.extend(rules.linked_units(unit, &rules.earlier));
        }
        taken
    }
}

fn largest_linked_set(suite: &Suite, tests: &[usize]) -> Vec<usize> {
    linked_sets(suite, tests).into_iter().max_by_key(|set| duration_of(suite, set)).unwrap_or_default()
}

/// `tests` with their clusters and all that they run after, in listed order.
pub(super) fn with_prerequisites(suite: &Suite, tests: &[usize]) -> Vec<usize> {
    let mut is_taken = vec![false; suite.cases.len()];
    for &test in tests {
        suite.take_with_prerequisites(test, &mut is_taken);
    }
    (0..suite.cases.len()).filter(|&test| is_taken[test]).collect()
}

/// The tests worth repeating: forks, with all before them, until no linked set is more than half an even share.
fn to_repeat(suite: &Suite, limits: &Limits, testers: usize) -> Vec<usize> {
    let all = listed(suite.cases.len());
    let even_share = duration_of(suite, &all) / testers as Cost;
    let sorted = suite.rules.sorted(&all).unwrap_or_default();
    // By cluster: repeating it would repeat a test that only some testers may have.
    let mut is_limited = vec![false; suite.rules.units.len()];
    for &test in &sorted {
        let follows_one = suite.rules.earlier[test].iter().any(|&earlier| is_limited[suite.rules.unit[earlier]]);
        is_limited[suite.rules.unit[test]] |= follows_one || !limits.of_test(suite, test).is_empty();
    }
    let mut repeated: Vec<usize> = Vec::new();
    let mut best = (Cost::MAX, Vec::new());
    for _ in 0..MOST_FORKS {
        let rest: Vec<usize> = all.iter().copied().filter(|test| repeated.binary_search(test).is_err()).collect();
        let largest = largest_linked_set(suite, &rest);
        let likely_share = duration_of(suite, &largest).max(duration_of(suite, &rest) / testers as Cost);
        if likely_share + duration_of(suite, &repeated) < best.0 {
            best = (likely_share + duration_of(suite, &repeated), repeated.clone());
        }
        let is_fork = |test: &&usize| largest.binary_search(test).is_ok() && suite.rules.later[**test].len() > 1;
        match sorted.iter().filter(|&&test| !is_limited[suite.rules.unit[test]]).find(is_fork) {
            Some(&fork) if duration_of(suite, &largest) > even_share / 2 => repeated.push(fork),
            _ => break,
        }
        repeated = with_prerequisites(suite, &repeated);
    }
    best.1
}

/// Shares out the tests that are not repeated, and then gives each lane those that it runs after.
pub(super) fn search(sharer: &Sharer, sharing: Sharing, stop: &Stop) -> Result<Vec<Planned>> {
    let suite = sharer.suite;
    let repeated =
        if sharing.repeats_prerequisites { to_repeat(suite, sharer.limits, sharing.testers) } else { Vec::new() };
    if repeated.is_empty() {
        return sharer.search(sharing, stop);
    }
    let rest: Vec<usize> = (0..suite.cases.len()).filter(|test| repeated.binary_search(test).is_err()).collect();
    let budget = sharing.budget.map(|budget| (budget - duration_of(suite, &repeated)).max(0));
    let only_the_rest = suite.only(&rest);
    let shared = Sharer { suite: &only_the_rest, ..*sharer }.search(Sharing { budget, ..sharing }, &stop.share(0.7))?;
    let mut own_orders: Vec<Vec<usize>> = Vec::new();
    for planned in &shared {
        own_orders.push(orders(planned).concat().into_iter().map(|test| rest[test]).collect());
    }
    // One that nothing kept runs after must still be run by someone.
    let needed = with_prerequisites(suite, &own_orders.concat());
    let unneeded = repeated.iter().filter(|test| needed.binary_search(test).is_err());
    own_orders[0].extend(unneeded.filter(|&&test| sharing.budget.is_none() || suite.cases[test].test.must));

    let lanes: Vec<Lane> = own_orders.iter().map(|order| with_its_prerequisites(suite, order)).collect();
    let planned = sharer.plan_each(&lanes, stop)?;
    match sharing.budget {
        Some(budget) => planned.into_iter().map(|lane| sharer.trim(lane, budget, stop)).collect(),
        None => Ok(planned),
    }
}

/// The lane of `order` and all that it runs after, cut into the fewest setup groups.
fn with_its_prerequisites(suite: &Suite, order: &[usize]) -> Lane {
    let members = with_prerequisites(suite, order);
    let own = suite.only(&members);
    let mut rank = vec![0; suite.cases.len()];
    for (position, &test) in order.iter().enumerate() {
        rank[test] = position + 1;
    }
    let mut lane = Vec::new();
    for group in own.fewest_setup_groups() {
        let mut wish: Vec<usize> = group.into_iter().map(|member| members[member]).collect();
        wish.sort_by_key(|&test| rank[test]);
        lane.push(suite.as_listed(&wish));
    }
    lane
}
