//! Chooses the tests of a time box that is too large to weigh every choice for.
//!
//! The tests that are worth most for their time make a first choice, which the annealing improves. That knows no recipes
//! and no waits, so each lane is then fitted to the box by its real plan.

use std::collections::BTreeSet;
use std::time::Duration;

use super::limits::Holders;
use super::{Lane, Planned, Sharer, Sharing, equal_shares, lanes, orders, renumbered};
use crate::core::plan::price::Cost;
use crate::core::plan::rules::listed;
use crate::core::plan::setup_groups::Flags;
use crate::core::plan::suite::{Begin, Suite};
use crate::core::stop::Stop;
use crate::error::Result;

/// Up to this many tests are added to the plan of the musts. With more, all are shared out afresh.
const MOST_ADDED_TO_MUSTS: usize = 30;
/// The candidates would fill the box this many times over, and are never fewer than this.
const CANDIDATES_A_PLACE: Cost = 3;
const FEWEST_CANDIDATES: usize = 300;
/// The mean preparation is judged by this many tests.
const SAMPLED_TESTS: usize = 100;
/// Where no needs are known, the first choice is nearly the best, and annealing only packs and levels the lanes.
const TIME_TO_PACK: Duration = Duration::from_millis(250);
/// Planning a fuller lane frees time again, so it is filled up to this many times.
const MOST_FILLINGS: usize = 6;
/// The time is overrun for this many of those, if need be, so that a box is filled under any time limit.
const FEWEST_FILLINGS: usize = 3;
/// A filling ends once this many tests have been tried singly and did not fit; the second where the time is up.
const MOST_MISFITS: usize = 30;
const FEWEST_MISFITS: usize = 3;
const LEAST_TIME_TO_PLAN: Duration = Duration::from_millis(20);

/// Both lists are in listed order, hold the musts, and hold all that their tests run after.
struct FirstChoice {
    /// They about fill the box.
    likely: Vec<usize>,
    candidates: Vec<usize>,
}

/// A time for each test of a suite, with what it is likely to take to prepare.
struct LikelyTimes(Vec<Cost>);

impl LikelyTimes {
    fn of(suite: &Suite) -> Self {
        let tests = listed(suite.cases.len());
        if !suite.has_known_needs() {
            let phrases =
                |test: usize| suite.cases[test].items().map(|item| suite.items[item].data.add.0).sum::<Cost>();
            return Self(tests.into_iter().map(|test| suite.duration(test) + phrases(test)).collect());
        }
        let sample = suite.problem(&tests[..tests.len().min(SAMPLED_TESTS)], Begin::Fresh);
        let preparation = sample.cost(&sample.with_own_devices(listed(sample.len()))) / sample.len() as Cost;
        Self(tests.into_iter().map(|test| suite.duration(test) + preparation).collect())
    }

    /// The tests by their weight for their time.
    fn best_first(&self, suite: &Suite) -> Vec<usize> {
        let worth = |test: usize| suite.box_weight(test) as f64 / (self.0[test] + 1) as f64;
        let mut tests = listed(suite.cases.len());
        tests.sort_by(|&one, &other| worth(other).total_cmp(&worth(one)));
        tests
    }
}

impl FirstChoice {
    fn of(suite: &Suite, times: &LikelyTimes, musts: &[usize], room: Cost) -> Self {
        let mut choice = Self { likely: Vec::new(), candidates: Vec::new() };
        let mut is_taken = vec![false; suite.cases.len()];
        let mut spent = 0;
        for (rank, &wanted) in musts.iter().chain(&times.best_first(suite)).enumerate() {
            let is_must = rank < musts.len();
            if !is_must && spent / CANDIDATES_A_PLACE > room && choice.candidates.len() >= FEWEST_CANDIDATES {
                break;
            }
            let taken = suite.take_with_prerequisites(wanted, &mut is_taken);
            spent += taken.iter().map(|&test| times.0[test]).sum::<Cost>();
            if is_must || spent <= room {
                choice.likely.extend(&taken);
            }
            choice.candidates.extend(taken);
        }
        choice.likely.sort_unstable();
        choice.candidates.sort_unstable();
        choice
    }
}

impl Suite {
    /// In millionths. Even a test of no weight is better run than not.
    pub(super) fn box_weight(&self, test: usize) -> i128 {
        (self.cases[test].weight * 1e6) as i128 + 1
    }
}

impl Sharer<'_> {
    pub(super) fn fill_time_box(&self, sharing: Sharing, budget: Cost, stop: &Stop) -> Result<Vec<Planned>> {
        let musts = self.musts();
        let times = LikelyTimes::of(self.suite);
        let room = budget.saturating_mul(sharing.testers as Cost);
        let FirstChoice { likely, candidates } = FirstChoice::of(self.suite, &times, &musts, room);
        let in_candidates = |test: usize| candidates.partition_point(|&other| other < test);
        let only = self.suite.only(&candidates);
        let sharer = Sharer { suite: &only, ..*self };
        let times_of_candidates = LikelyTimes(candidates.iter().map(|&test| times.0[test]).collect());

        let mut first = vec![Lane::new(); sharing.testers];
        if !musts.is_empty() {
            first = sharer.lanes_from_musts(sharing, budget, &times_of_candidates, &stop.share(0.3))?;
        }
        let is_shared_afresh =
            if musts.is_empty() { !likely.is_empty() } else { likely.len() > musts.len() + MOST_ADDED_TO_MUSTS };
        if is_shared_afresh {
            let lanes =
                equal_shares::cut(&self.suite.only(&likely).with_waits_as_clusters(), self.limits, sharing.testers)?;
            first = renumbered(lanes, |test| in_candidates(likely[test]));
        }
        let mut annealing = stop.share(0.5);
        if !only.has_known_needs() {
            annealing = Stop::after(annealing.time_left().min(TIME_TO_PACK), self.cancel);
        }
        let clustered = only.with_waits_as_clusters();
        let lanes = lanes::anneal(&clustered, self.limits, first, sharing, &[], self.options.seed, &annealing);
        // The candidates may run out, since a plan prepares in less time than was likely. So all tests come back.
        let mut planned = self.plan_each(&renumbered(lanes, |test| candidates[test]), &stop.share(0.5))?;
        for lane in 0..planned.len() {
            let own_stop = stop.share(1.0 / (planned.len() - lane) as f64);
            planned[lane] = self.fit(&planned, lane, budget, &times, &own_stop)?;
        }
        Ok(planned)
    }

    /// The musts as they are best shared, and after them what fits.
    fn lanes_from_musts(&self, sharing: Sharing, budget: Cost, times: &LikelyTimes, stop: &Stop) -> Result<Vec<Lane>> {
        let musts = self.musts();
        let only = self.suite.only(&musts);
        let planned = Sharer { suite: &only, ..*self }.search(Sharing { budget: None, ..sharing }, stop)?;
        let finish = planned.iter().map(|(_, solution)| solution.whole_time()).max().unwrap_or(0);
        if finish > budget {
            return self.refuse_musts(finish, budget);
        }
        let mut lanes = renumbered(planned.iter().map(orders).collect(), |test| musts[test]);
        for (lane, (_, solution)) in planned.iter().enumerate() {
            self.fill(&mut lanes, lane, budget - solution.whole_time(), times, stop);
        }
        Ok(lanes)
    }

    /// One of the lanes, cut down to the budget and then filled up to it.
    fn fit(&self, all: &[Planned], index: usize, budget: Cost, times: &LikelyTimes, stop: &Stop) -> Result<Planned> {
        let weight_of = |(members, _): &Planned| members.iter().map(|&test| self.suite.box_weight(test)).sum::<i128>();
        let mut lanes: Vec<Lane> = all.iter().map(orders).collect();
        let mut best = self.trim(all[index].clone(), budget, stop)?;
        for filling in 0..MOST_FILLINGS {
            lanes[index] = orders(&best);
            let is_late = filling >= FEWEST_FILLINGS && stop.is_due();
            if is_late || !self.fill(&mut lanes, index, budget - best.1.whole_time(), times, stop) {
                break;
            }
            let fuller = self.trim(self.plan(&lanes[index], time_to_plan(stop))?, budget, stop)?;
            if weight_of(&fuller) <= weight_of(&best) {
                break;
            }
            best = fuller;
        }
        Ok(best)
    }

    /// Adds the best tests that are in no lane to the end of one, within `room`. Says whether it added any.
    ///
    /// A recipe or a wait can make a test much dearer than it seems, so each batch is costed where it stands. A batch that
    /// fits is followed by one of twice its size, and one that does not is halved.
    fn fill(&self, lanes: &mut Vec<Lane>, index: usize, room: Cost, times: &LikelyTimes, stop: &Stop) -> bool {
        let count_tests = |lanes: &[Lane]| lanes[index].iter().map(Vec::len).sum::<usize>();
        let tests_before = count_tests(lanes);
        let taken: BTreeSet<usize> = lanes.iter().flatten().flatten().copied().collect();
        let mut waiting = times.best_first(self.suite);
        waiting.retain(|test| !taken.contains(test));
        let mut time = self.time_of(&lanes[index]);
        let limit = time + room;
        let mut batch = 1;
        let mut misfits = 0;
        while misfits < MOST_MISFITS && (misfits < FEWEST_MISFITS || !stop.is_due()) {
            waiting.retain(|&test| self.suite.duration(test) <= limit - time);
            batch = batch.min(waiting.len());
            if batch == 0 {
                break;
            }
            let mut fuller = lanes.clone();
            self.append(&mut fuller, index, &waiting[..batch]);
            let longer = self.time_of(&fuller[index]);
            if longer <= limit {
                *lanes = fuller;
                time = longer;
                waiting.drain(..batch);
                batch *= 2;
            } else if batch > 1 {
                batch /= 2;
            } else {
                waiting.remove(0);
                misfits += 1;
            }
        }
        count_tests(lanes) > tests_before
    }

    /// With setups, preparation and waiting, in this very order.
    fn time_of(&self, lane: &Lane) -> Cost {
        let mut time = 0;
        for (index, order) in lane.iter().filter(|order| !order.is_empty()).enumerate() {
            time += self.suite.cost_of_setup_group(order, Begin::of_setup_group(index));
            time += order.iter().map(|&test| self.suite.duration(test)).sum::<Cost>();
        }
        time
    }

    /// Puts each of `tests` that the rules let in, with its cluster, last in a setup group of one lane.
    fn append(&self, lanes: &mut [Lane], index: usize, tests: &[usize]) {
        let suite = self.suite;
        let mut is_taken = vec![false; suite.cases.len()];
        let mut holders = Holders::new(self.limits, suite, lanes.len());
        for (tester, lane) in lanes.iter().enumerate() {
            for &test in lane.iter().flatten() {
                is_taken[test] = true;
                holders.count(test, tester, 1);
            }
        }
        let lane = &mut lanes[index];
        // For flags that no setup group so far admits.
        lane.push(Vec::new());
        let mut flags: Vec<Flags> = lane.iter().map(|group| Flags::of(suite, group)).collect();
        let mut group_of = vec![None; suite.cases.len()];
        for (group, tests) in lane.iter().enumerate() {
            for &test in tests {
                group_of[test] = Some(group);
            }
        }
        for &test in tests {
            // One that runs after a test that is still left out gets its turn in a later filling.
            let unit = suite.rules.unit[test];
            let members = &suite.rules.units[unit];
            let is_over_a_limit = |&member: &usize| holders.tests_in_the_way(member, index).next().is_some();
            if is_taken[test] || members.iter().any(is_over_a_limit) {
                continue;
            }
            let wanted = Flags::of(suite, members);
            let follows_in = |group: usize| {
                let mut earlier = suite.rules.linked_units(unit, &suite.rules.earlier);
                earlier.all(|other| group_of[suite.rules.units[other][0]] == Some(group))
            };
            let Some(group) = (0..lane.len()).find(|&group| flags[group].admit(&wanted) && follows_in(group)) else {
                continue;
            };
            for member in suite.as_listed(members) {
                lane[group].push(member);
                is_taken[member] = true;
                group_of[member] = Some(group);
            }
            flags[group].add(&wanted);
        }
        lane.retain(|order| !order.is_empty());
    }

    /// Leaves out the tests that are worth least for the time that they take in the lane, until it fits.
    pub(super) fn trim(&self, mut lane: Planned, budget: Cost, stop: &Stop) -> Result<Planned> {
        /// A test counts as freeing at least what is over, divided among this many times the lane's tests.
        const LEAST_FREED: Cost = 4;
        let rules = &self.suite.rules;
        let musts = self.musts();
        while let over @ 1.. = lane.1.whole_time() - budget {
            let (members, solution) = &lane;
            let mut time_of = vec![0; self.suite.cases.len()];
            for step in solution.steps() {
                let test = members[step.test];
                time_of[test] =
                    (self.suite.duration(test) + step.cost()).max(over / members.len() as Cost / LEAST_FREED + 1);
            }
            let worth = |test: usize| self.suite.box_weight(test) as f64 / time_of[test] as f64;
            // Of equals the last goes first, which frees those that it runs after.
            let mut may_go: Vec<usize> = orders(&lane).concat().into_iter().rev().collect();
            may_go.retain(|test| musts.binary_search(test).is_err());
            may_go.sort_by(|&one, &other| worth(one).total_cmp(&worth(other)));
            let mut kept: BTreeSet<usize> = members.iter().copied().collect();
            let mut freed = 0;
            for test in may_go {
                let mut later = rules.linked_units(rules.unit[test], &rules.later);
                let is_awaited = later.any(|later| kept.contains(&rules.units[later][0]));
                if freed < over && !is_awaited && kept.contains(&test) {
                    for &member in rules.cluster_of(test) {
                        kept.remove(&member);
                        freed += time_of[member];
                    }
                }
            }
            if kept.len() == members.len() {
                return self.refuse_musts(solution.whole_time(), budget);
            }
            let mut orders = orders(&lane);
            for order in &mut orders {
                order.retain(|test| kept.contains(test));
            }
            lane = self.plan(&orders, time_to_plan(stop))?;
        }
        Ok(lane)
    }
}

/// Each plan leaves time for the next.
fn time_to_plan(stop: &Stop) -> Duration {
    (stop.time_left() / 4).max(LEAST_TIME_TO_PLAN)
}
