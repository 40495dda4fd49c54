//! A search that is paced by work alone, so that it can end early and still give the same answer on any machine.
//!
//! In each round one thread bounds and proves while another anneals. They tell each other nothing until the round is
//! over, and the next has twice the work.

use crate::core::plan::group::{Group, MOST_SITUATIONS};
use crate::core::plan::local::anneal::Best;
use crate::core::plan::price::Cost;
use crate::core::random::rng;
use crate::core::stop::{Cancel, Stop};

/// A larger group gains for longer than anyone waits.
pub const MOST_TESTS: usize = 200;
const FIRST_WORK: u64 = 2_000_000;
/// Times the square of the tests: past this work, further annealings find more than a longer one.
const WORK_OF_A_RUN: u64 = 15_000;
/// For each test: the work that may gain nothing before a search ends. At 100 tests it takes a core under a second.
const IDLE_WORK_A_TEST: u64 = 1_000_000;
/// The same for counting the ties of a small group, once its cost is proved.
const IDLE_WORK_TO_COUNT: u64 = 250_000_000;
/// A rise of the bound is a gain where it closes this part of the gap.
const NOTABLE_ONE_IN: Cost = 5;
/// The shares of the time after which the rounds give way to a search by the clock, which finds more in a hard group.
const SHARE_WITH_A_CLOSE_BOUND: f64 = 0.4;
const SHARE_WITH_A_FAR_BOUND: f64 = 0.06;
/// Other searches of a group draw from the streams below this.
const FIRST_STREAM: u64 = 1 << 20;

pub struct Rounds<'a> {
    group: &'a Group,
    seed: u64,
    /// Of the next round, on each thread.
    work: u64,
    /// What each annealing so far has ended at.
    costs: Vec<Cost>,
}

impl<'a> Rounds<'a> {
    pub fn new(group: &'a Group, seed: u64) -> Self {
        Self { group, seed, work: FIRST_WORK, costs: Vec::new() }
    }

    pub fn run_one(&mut self, stop: &Stop) {
        let (group, work) = (self.group, self.work);
        let (cost, bound) = group.cost_and_bound();
        let is_done = Cancel::default();
        let until_done = stop.clone().or(&is_done);
        let prove = || {
            let bound_goes_on = group.raise_bound(&mut stop.work(work));
            group.prove(MOST_SITUATIONS, &mut stop.work(if bound_goes_on { work / 4 } else { work }));
            if group.is_done() {
                is_done.cancel();
            }
        };
        let anneal = || if cost > bound { self.anneal(bound, &until_done) } else { Vec::new() };
        let ((), found) = rayon::join(prove, anneal);
        for best in found {
            group.offer(&best);
            self.costs.push(best.cost);
        }
        self.work = work.saturating_mul(2);
    }

    /// Each run begins from the listed order, so that runs which agree have not copied each other.
    fn anneal(&self, bound: Cost, stop: &Stop) -> Vec<Best> {
        let group = self.group;
        let runs = self.work.div_ceil(WORK_OF_A_RUN * (group.len() as u64).pow(2));
        let mut found: Vec<Best> = Vec::new();
        for run in 0..runs {
            if stop.is_due() || found.last().is_some_and(|best| best.cost == bound) {
                break;
            }
            let rng = rng(self.seed, FIRST_STREAM + self.costs.len() as u64 + run);
            let cooling = group.cooling(group.first.clone(), rng.clone());
            let effort = &mut stop.work(self.work / runs);
            found.push(group.anneal(group.first.clone(), cooling, rng, effort, &mut |best| best.cost > bound));
        }
        found
    }

    /// The best order is no stroke of luck, which more runs would be likely to beat.
    fn runs_agree(&self) -> bool {
        let (best, bound) = self.group.cost_and_bound();
        best == bound || self.costs.iter().filter(|&&cost| cost == best).count() > 1
    }
}

/// Runs rounds until the group is done, has stopped gaining, or is better left to a search by the clock.
/// `patience` multiplies the work that may gain nothing.
pub fn until_idle(group: &Group, seed: u64, patience: u64, stop: &Stop) {
    let most_idle_work = patience.saturating_mul(IDLE_WORK_A_TEST * group.len() as u64);
    let (close_stop, far_stop) = (stop.share(SHARE_WITH_A_CLOSE_BOUND), stop.share(SHARE_WITH_A_FAR_BOUND));
    let awaits_a_proof = || group.can_be_proved() && group.is_usually_proved();
    let stop_now = || {
        if awaits_a_proof() {
            stop
        } else if group.has_a_close_bound() {
            &close_stop
        } else {
            &far_stop
        }
    };
    let mut rounds = Rounds::new(group, seed);
    let mut idle_work = 0;
    let mut went_by_work = true;
    while !group.is_done() {
        let stop = stop_now();
        if stop.is_due() {
            return;
        }
        let (cost_before, gap_before, work) = (group.cost_and_bound().0, group.gap(), rounds.work);
        rounds.run_one(stop);
        went_by_work &= !stop.is_due();

        let (cost, gap) = (group.cost_and_bound().0, group.gap());
        let has_gained = cost < cost_before || gap_before - gap > gap_before / NOTABLE_ONE_IN;
        idle_work = if has_gained { 0 } else { idle_work + work };
        if gap == 0 && !group.can_be_proved() {
            if went_by_work && !group.is_done() {
                group.finish_with(group.best());
            }
            return;
        }
        let has_stopped_gaining = if awaits_a_proof() {
            gap == 0 && idle_work >= patience.saturating_mul(IDLE_WORK_TO_COUNT)
        } else {
            idle_work >= most_idle_work && rounds.runs_agree()
        };
        if has_stopped_gaining && went_by_work && !group.is_done() {
            return group.set_idle(true);
        }
    }
}
