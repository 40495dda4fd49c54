//! Anneals the lanes of a suite of any size.
//!
//! They are strung into one order between dividers, as setup groups are in `split`, with what is left out at the end.
//! Within a lane the ordinary walk runs. Between lanes tests are carried by hand, and judged by the total time, by a
//! spring that pulls the lanes level, and in a time box by a price on weight that rises and falls until it is full.
//! A second annealing then looks for the fewest pieces of sections that finish nearly as soon.

mod annealing;
mod moves;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::{Holders, Limits};
use super::{Lane, LaneStart, Sharing, sections};
use crate::core::plan::kernel::Kernel;
use crate::core::plan::local::walk::Walk;
use crate::core::plan::price::Cost;
use crate::core::plan::problem::Problem;
use crate::core::plan::rules::{listed, places};
use crate::core::plan::suite::Suite;
use crate::core::random::rng;
use crate::core::stop::Stop;

/// Times the square of the tests: the most work of one annealing.
const WORK_OF_A_RUN: u64 = 100_000;
/// Other searches draw from the streams below this.
const FIRST_STREAM: u64 = 2000;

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
        let walk = Walk::new(&kernel, problem.with_own_devices(order.clone()), rng(seed, FIRST_STREAM + run));
        let mut lanes = Lanes::new(suite, limits, &problem, walk, sharing, &rank);
        lanes.begin_from(starts);
        lanes.earliest_finish = earliest_finish;
        lanes.anneal(&mut stop.work(WORK_OF_A_RUN * (tests as u64).pow(2)))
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
}
