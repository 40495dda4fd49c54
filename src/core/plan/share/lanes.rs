//! Anneals the lanes of a suite of any size.
//!
//! They are strung into one order between dividers, as setup groups are in `split`, with what is left out at the end.
//! Within a lane the ordinary walk runs. Between lanes tests are carried by hand, and judged by the total time, by a
//! spring that pulls the lanes level, and in a time box by a price on weight that rises and falls until it is full.
//! A second annealing then looks for the fewest pieces of sections that finish nearly as soon.

use std::ops::Range;

use rand::RngExt;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::{Holders, Limits};
use super::prerequisites::linked_sets;
use super::{Lane, LaneStart, Sharing, sections};
use crate::core::cooling::{Cooling, tolerance};
use crate::core::plan::kernel::Kernel;
use crate::core::plan::local::walk::Walk;
use crate::core::plan::price::Cost;
use crate::core::plan::problem::Problem;
use crate::core::plan::rules::{listed, places};
use crate::core::plan::suite::Suite;
use crate::core::random::rng;
use crate::core::stop::{Effort, Stop};
use crate::error::Result;

/// Giving a section to one more tester counts as this much time. So a section is split only where that gains more.
const PRICE_OF_A_SPLIT_SECTION: Cost = 30_000;

/// Clusters and tests that go to another lane in one move, since `after` ties them.
const MOST_CARRIED: usize = 60;

/// While sections are gathered, this share of the moves carries all that a tester has of one.
const SHARE_OF_WHOLE_PIECES: f64 = 0.2;

/// The tests cut into lanes of about equal duration, as listed.
pub(super) fn first(suite: &Suite, limits: &Limits, testers: usize) -> Result<Vec<Lane>> {
    let all = listed(suite.cases.len());
    let duration = |tests: &[usize]| tests.iter().map(|&test| suite.duration(test) + 1).sum::<Cost>();
    let whole = duration(&all);
    let mut lane_of = vec![0; all.len()];
    let mut so_far = 0;
    for together in linked_sets(suite, &all) {
        let middle = so_far + duration(&together) / 2;
        for &test in &together {
            lane_of[test] = (middle * testers as Cost / (whole + 1)) as usize;
        }
        so_far += duration(&together);
    }
    if !limits.all.is_empty() {
        lane_of = limits.owners(suite, &lane_of, testers, |_, _| true)?;
    }
    let setup_groups = suite.fewest_setup_groups();
    let mut lanes = vec![vec![Vec::new(); setup_groups.len()]; testers];
    for (index, members) in setup_groups.iter().enumerate() {
        for test in suite.as_listed(members) {
            lanes[lane_of[test]][index].push(test);
        }
    }
    Ok(lanes)
}

/// `starts` has one for each tester, or is empty where all begin now and on fresh benches.
pub(super) fn anneal(
    suite: &Suite,
    limits: &Limits,
    first: Vec<Lane>,
    sharing: Sharing,
    starts: &[LaneStart],
    seed: u64,
    stop: &Stop,
) -> Vec<Lane> {
    let (tests, testers) = (suite.cases.len(), sharing.testers);
    let groups = first.iter().map(Vec::len).fold(suite.fewest_setup_groups().len(), usize::max);
    if testers == 1 && sharing.budget.is_none() {
        return first;
    }
    let Some(mut problem) = suite.with_dividers(testers * groups) else { return first };
    // The dividers that end the lanes come right after the tests. The others part setup groups, and may move.
    for (lane, start) in starts.iter().enumerate() {
        let divider_before = if lane == 0 { None } else { Some(tests + lane - 1) };
        start.write_into(&mut problem, divider_before);
    }
    let mut order = Vec::new();
    let mut spare = tests + testers..;
    for (index, lane) in first.iter().enumerate() {
        for group in 0..groups {
            order.extend(lane.get(group).into_iter().flatten());
            order.extend(if group + 1 < groups { spare.next() } else { Some(tests + index) });
        }
    }
    let sorted = suite.rules.sorted(&listed(tests)).unwrap_or_default();
    let mut is_placed = vec![false; problem.len()];
    for &test in order.iter() {
        is_placed[test] = true;
    }
    order.extend(sorted.iter().filter(|&&test| !is_placed[test]));
    // Dividers and lanes keep their places, and tests that a wait holds together come together.
    let order = problem.rules.sorted(&order).unwrap_or(order);
    let (kernel, rank) = (Kernel::new(&problem), places(&sorted));
    let run = |run: u64, earliest_finish: Option<Cost>, stop: &Stop| {
        let walk = Walk::new(&kernel, problem.with_own_devices(order.clone()), rng(seed, 2000 + run));
        let mut lanes = Lanes::new(suite, limits, &problem, walk, sharing, &rank);
        lanes.begin_from(starts);
        lanes.earliest_finish = earliest_finish;
        lanes.anneal(&mut stop.work(100_000 * (tests as u64).pow(2)))
    };
    let best = |earliest_finish: Option<Cost>, stop: &Stop| {
        let found = (0..2u64).into_par_iter().map(|number| run(number, earliest_finish, stop)).min()?;
        let lanes = found.order.split(|test| (tests..tests + testers).contains(test)).take(testers);
        let lanes: Vec<Lane> = lanes.map(|lane| lane.split(|&test| test >= tests).map(Vec::from).collect()).collect();
        Some((found.finish, lanes))
    };

    let gathers_sections = sharing.budget.is_none() && sections::has_several(suite);
    let Some((finish, quickest)) = best(None, &stop.share(if gathers_sections { 0.5 } else { 1.0 })) else {
        return first;
    };
    if gathers_sections
        && let Some((later_finish, gathered)) = best(Some(finish), stop)
        && later_finish <= sections::latest_finish(finish)
        && (sections::count_pieces(suite, &gathered), later_finish) < (sections::count_pieces(suite, &quickest), finish)
    {
        return gathered;
    }
    quickest
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Split {
    merit: SplitMerit,
    finish: Cost,
    order: Vec<usize>,
}

/// Lower is better: time over the budget, the weight left out, the finish, and the total.
/// While sections are gathered, the first two are the time after the latest finish, and the pieces.
type SplitMerit = (Cost, i128, Cost, Cost);

struct Lanes<'a> {
    suite: &'a Suite,
    walk: Walk<'a>,
    sharing: Sharing,
    /// Each test's place in an order that keeps `after`.
    rank: &'a [usize],
    /// What each test takes wherever it stands.
    own_time: Vec<Cost>,
    /// One more than there are testers, for what is left out.
    times: Vec<Cost>,
    lane_of: Vec<usize>,
    /// By test, whether it must stay in its lane.
    is_bound: Vec<bool>,
    /// Each test with a tester who may not get it.
    barred: FxHashSet<(usize, usize)>,
    holders: Holders,
    /// Where the aim is to keep sections whole: the finish that is known to be possible without that.
    earliest_finish: Option<Cost>,
    weight_left_out: i128,
    /// By test, its section; by section and tester, how many of its tests they have; and how many of those are not 0.
    section_of: Vec<usize>,
    section_sizes: FxHashMap<(usize, usize), usize>,
    section_pieces: Cost,
    /// How to take back the carries since the last verdict: a unit, its lane, and its gap.
    undo: Vec<(usize, usize, usize)>,
}

impl<'a> Lanes<'a> {
    fn new(
        suite: &'a Suite,
        limits: &Limits,
        problem: &Problem,
        walk: Walk<'a>,
        sharing: Sharing,
        rank: &'a [usize],
    ) -> Self {
        let kernel = walk.now.kernel;
        let sequence = &walk.now.sequence;
        let tests = suite.cases.len();
        let whole = problem.step_costs(&problem.with_best_devices(sequence.clone()));
        let of_chains = kernel.chains.step_costs(sequence);
        let mut own_time = vec![0; tests];
        let mut times = vec![0; sharing.testers + 1];
        let mut lane_of = vec![0; tests];
        let mut lane = 0;
        let mut before = problem.len();
        for (at, &test) in sequence.order.iter().enumerate() {
            let varying = of_chains[at] + kernel.neighbours.as_ref().map_or(0, |them| them.cost(before, test));
            if test < tests {
                own_time[test] = suite.cases[test].test.duration().0 + whole[at] - varying;
                lane_of[test] = lane;
                times[lane] += own_time[test] + varying;
            }
            lane += usize::from(test == tests + lane && lane < sharing.testers);
            before = test;
        }
        let mut lanes = Self {
            suite,
            walk,
            sharing,
            rank,
            own_time,
            times,
            lane_of,
            is_bound: vec![false; tests],
            barred: FxHashSet::default(),
            holders: Holders::new(limits, suite, sharing.testers),
            earliest_finish: None,
            weight_left_out: 0,
            section_of: suite.sections(),
            section_sizes: FxHashMap::default(),
            section_pieces: 0,
            undo: Vec::new(),
        };
        for test in 0..tests {
            lanes.count_in_lane(test, 1);
        }
        lanes.weight_left_out =
            (0..tests).filter(|&test| lanes.lane_of[test] == sharing.testers).map(|test| suite.box_weight(test)).sum();
        lanes
    }

    fn begin_from(&mut self, starts: &[LaneStart]) {
        for (lane, start) in starts.iter().enumerate() {
            self.times[lane] += start.busy;
            for &test in &start.bound_tests {
                self.is_bound[test] = true;
            }
            self.barred.extend(start.barred_tests.iter().map(|&test| (test, lane)));
        }
    }

    /// Counts a test in or out of its lane, for its limits and its section.
    fn count_in_lane(&mut self, test: usize, change: isize) {
        self.holders.count(test, self.lane_of[test], change);
        if self.lane_of[test] < self.sharing.testers && self.sharing.testers > 1 {
            let size = self.section_sizes.entry((self.section_of[test], self.lane_of[test])).or_default();
            self.section_pieces -= Cost::from(*size > 0);
            *size = size.saturating_add_signed(change);
            self.section_pieces += Cost::from(*size > 0);
        }
    }

    fn price_of_sections(&self) -> Cost {
        self.section_pieces * PRICE_OF_A_SPLIT_SECTION
    }

    fn tester_times(&self) -> &[Cost] {
        &self.times[..self.sharing.testers]
    }

    fn finish(&self) -> Cost {
        self.tester_times().iter().copied().max().unwrap_or(0)
    }

    fn found(&self) -> Split {
        Split { merit: self.merit(), finish: self.finish(), order: self.walk.now.sequence.order.clone() }
    }

    /// A piece more outweighs any delay that is allowed. A delay beyond that gets dearer as `share_used` grows.
    fn energy_of_gathering(&self, earliest_finish: Cost, share_used: f64) -> f64 {
        const LAST_PRICE_OF_LATENESS: f64 = 1000.0;
        let latest_finish = sections::latest_finish(earliest_finish);
        let testers = self.sharing.testers as f64;
        let price_of_a_piece = 2.0 * testers * (latest_finish - earliest_finish + 1) as f64;
        let price_of_lateness = LAST_PRICE_OF_LATENESS.powf(share_used);
        let mut energy = price_of_a_piece * self.section_pieces as f64;
        for &time in self.tester_times() {
            energy += (time + (time - earliest_finish).max(0)) as f64;
            energy += price_of_lateness * (time - latest_finish).max(0) as f64;
        }
        energy
    }

    fn merit(&self) -> SplitMerit {
        let finish = self.finish();
        if let Some(earliest_finish) = self.earliest_finish {
            let lateness = (finish - sections::latest_finish(earliest_finish)).max(0);
            return (lateness, self.section_pieces.into(), finish, self.tester_times().iter().sum());
        }
        let over = self.sharing.budget.map_or(0, |budget| (finish - budget).max(0));
        let finish = finish + self.price_of_sections() / self.sharing.testers as Cost;
        (over, self.weight_left_out, finish, self.tester_times().iter().sum())
    }

    /// The positions of a tester's lane.
    fn span(&self, lane: usize) -> Range<usize> {
        let end = |lane: usize| self.walk.now.place[self.lane_of.len() + lane] as usize;
        lane.checked_sub(1).map_or(0, |before| end(before) + 1)..end(lane)
    }

    fn anneal(mut self, effort: &mut Effort) -> Split {
        let testers = self.sharing.testers;
        let tests = self.lane_of.len();
        let typical = self.own_time.iter().sum::<Cost>() as f64 / tests as f64;
        let mut temperatures = self.walk.cooling();
        let mut best = self.found();
        temperatures.first = temperatures.first.max(typical / 30.0);
        let mut price = (typical + temperatures.first) * tests as f64
            / (0..tests).map(|test| self.suite.box_weight(test)).sum::<i128>() as f64;
        let (lowest_price, highest_price) = (price / 1e4, price * 1e6);
        // The spring that pulls the lanes level gives way less and less.
        let spring =
            Cooling { first: typical * typical / temperatures.first * 2.0 + 1.0, last: temperatures.last * 100.0 };
        while let Some(temperature) = temperatures.next(effort) {
            let share = effort.share_used();
            let give = spring.at(share);
            let aim = self.sharing.budget.map_or(f64::MAX, |budget| budget as f64 - (give * temperature / 2.0).sqrt());
            for _ in 0..32 {
                let mean = |lanes: &Self| lanes.tester_times().iter().sum::<Cost>() as f64 / testers as f64;
                let energy = |lanes: &Self| {
                    if let Some(earliest_finish) = lanes.earliest_finish {
                        return lanes.energy_of_gathering(earliest_finish, share);
                    }
                    let level = mean(lanes).min(aim);
                    let of_lane = |&time: &Cost| time as f64 + (time as f64 - level).powi(2) / give;
                    lanes.tester_times().iter().map(of_lane).sum::<f64>()
                        + price * lanes.weight_left_out as f64
                        + lanes.price_of_sections() as f64
                };
                let before = energy(&self);
                self.exchange(temperature);
                if energy(&self) - before > tolerance(temperature, &mut self.walk.rng) {
                    self.take_back();
                }
                self.undo.clear();
                price = (price * if mean(&self) < aim { 1.0005 } else { 0.9995 }).clamp(lowest_price, highest_price);
                self.reorder(temperature, effort);
                if effort.is_over() {
                    break;
                }
                if self.merit() < best.merit {
                    best = self.found();
                    effort.spend(tests / 4);
                }
            }
        }
        best
    }

    fn reorder(&mut self, temperature: f64, effort: &mut Effort) {
        let lane = self.walk.rng.random_range(0..self.sharing.testers);
        self.walk.span = self.span(lane);
        let before = self.walk.now.cost;
        let work =
            if self.walk.span.is_empty() { 0 } else { self.walk.step(temperature) + self.walk.step(temperature) };
        self.times[lane] += self.walk.now.cost - before;
        effort.spend(50 + work);
    }

    /// Carries a test to another lane, and more often than not one back.
    fn exchange(&mut self, temperature: f64) {
        let tests = self.lane_of.len();
        let lanes = self.sharing.testers + usize::from(self.sharing.budget.is_some());
        let test = self.walk.rng.random_range(0..tests);
        let from = self.lane_of[test];
        let to = (from + self.walk.rng.random_range(1..lanes)) % lanes;
        let in_pieces = self.earliest_finish.is_some() && self.walk.rng.random_bool(SHARE_OF_WHOLE_PIECES);
        self.carry_with_company(test, to, in_pieces, temperature);
        let tries = if self.walk.rng.random_bool(0.3) { 0 } else { 8 * lanes };
        let others: Vec<usize> = (0..tries)
            .map(|_| self.walk.rng.random_range(0..tests))
            .filter(|&other| other != test && self.lane_of[other] == to)
            .collect();
        let other = if in_pieces {
            others.into_iter().find(|&other| self.section_of[other] != self.section_of[test])
        } else {
            others.into_iter().min_by_key(|&other| (self.own_time[other] - self.own_time[test]).abs())
        };
        if let Some(other) = other {
            self.carry_with_company(other, from, in_pieces, temperature);
        }
    }

    /// Carries a test with all that must go along, if the rules let it go.
    fn carry_with_company(&mut self, test: usize, to: usize, with_its_piece: bool, temperature: f64) {
        let rules = &self.suite.rules;
        let from = self.lane_of[test];
        let out = self.sharing.testers;
        let mut units = vec![rules.unit[test]];
        if with_its_piece {
            let section = self.section_of[test];
            if self.section_sizes[&(section, from)] > MOST_CARRIED {
                return;
            }
            let piece =
                (0..self.lane_of.len()).filter(|&it| self.section_of[it] == section && self.lane_of[it] == from);
            units.extend(piece.map(|other| rules.unit[other]));
            units.sort_unstable();
            units.dedup();
        }
        let mut next = 0;
        while let Some(&unit) = units.get(next) {
            if rules.units[unit].iter().any(|&test| self.is_bound[test] || self.barred.contains(&(test, to))) {
                return;
            }
            let mut linked = Vec::new();
            if to != out {
                linked.extend(rules.linked_units(unit, &rules.earlier));
                for tests in rules.units[unit].iter().flat_map(|&test| self.holders.tests_in_the_way(test, to)) {
                    linked.extend(tests.iter().filter(|&&it| self.lane_of[it] == from).map(|&it| rules.unit[it]));
                    if from == out || linked.len() > MOST_CARRIED {
                        return;
                    }
                }
            }
            if from != out {
                linked.extend(rules.linked_units(unit, &rules.later));
            }
            for other in linked {
                match self.lane_of[rules.units[other][0]] {
                    lane if lane == from && !units.contains(&other) => units.push(other),
                    lane if lane != from && lane != to && lane != out => return,
                    _ => {}
                }
            }
            if to == out && rules.units[unit].iter().any(|&test| self.suite.cases[test].test.must) {
                return;
            }
            next += 1;
            if units.len() > MOST_CARRIED {
                return;
            }
        }
        units.sort_by_key(|&unit| self.rank[rules.units[unit][0]]);
        for unit in units {
            let gap = self.carry(unit, to, |lanes| lanes.pick_gap(unit, to, temperature));
            self.undo.push((unit, from, gap));
        }
    }

    fn pick_gap(&mut self, unit: usize, lane: usize, temperature: f64) -> usize {
        let (rules, now) = (&self.suite.rules, &self.walk.now);
        let end = |lane: usize| now.gap_before(self.lane_of.len() + lane);
        let start = lane.checked_sub(1).map_or(0, |before| end(before) + 1);
        if lane == self.sharing.testers {
            return start;
        }
        let earlier = rules.linked_units(unit, &rules.earlier).flat_map(|other| &rules.units[other]);
        let first = earlier.map(|&test| now.gap_before(test) + 1).fold(start, usize::max);
        let last = end(lane);
        self.walk.draw_open_gap(first..=last, temperature).unwrap_or(last)
    }

    /// Gives the gap that the unit came from.
    fn carry(&mut self, unit: usize, to: usize, gap: impl FnOnce(&mut Self) -> usize) -> usize {
        let members = &self.suite.rules.units[unit];
        let from = self.lane_of[members[0]];
        let block = self.walk.cluster_span(self.walk.now.place[members[0]] as usize);
        let own = members.iter().map(|&test| self.own_time[test]).sum::<Cost>();
        let before = self.walk.now.cost;
        // The cost between the unit's own tests is not lifted with it.
        let pairs = self.walk.now.sequence.order[block.clone()].windows(2);
        let own = own
            + self
                .walk
                .now
                .kernel
                .neighbours
                .as_ref()
                .map_or(0, |them| pairs.map(|pair| them.cost(pair[0], pair[1])).sum());
        self.walk.now.lift(block.clone());
        let (lifted, gap) = (self.walk.now.cost, gap(self));
        self.walk.now.drop_at(gap);
        self.times[from] += lifted - before - own;
        self.times[to] += self.walk.now.cost - lifted + own;
        let leaves = i128::from(to == self.sharing.testers) - i128::from(from == self.sharing.testers);
        self.weight_left_out += leaves * members.iter().map(|&test| self.suite.box_weight(test)).sum::<i128>();
        for &test in members {
            self.count_in_lane(test, -1);
            self.lane_of[test] = to;
            self.count_in_lane(test, 1);
        }
        block.start
    }

    fn take_back(&mut self) {
        while let Some((unit, lane, gap)) = self.undo.pop() {
            self.carry(unit, lane, |_| gap);
        }
    }
}
