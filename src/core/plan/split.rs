//! Moves each test that fits several setup groups to where it costs least.
//!
//! All the groups are strung into one order with a divider between them, a made-up test that resets everything. Flags
//! become tracks that cost their time to set and cannot be changed. The ordinary annealer then does the work.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::kernel::Kernel;
use super::local::anneal::Best;
use super::local::walk::Walk;
use super::price::{FORBIDDEN, Touch};
use super::problem::{Effect, Problem};
use super::rules::{Rules, listed};
use super::suite::Suite;
use crate::core::model::limits;
use crate::core::random::rng;
use crate::core::stop::{Stop, WORK_A_SECOND};

const RUNS: u64 = 2;
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

impl Suite {
    /// `groups` with tests moved between them. Each group goes in and comes out as an order that obeys the rules.
    /// `report` hears of the best so far now and then.
    pub fn improve_split(
        &self,
        groups: Vec<Vec<usize>>,
        seed: u64,
        limit: Duration,
        stop: &Stop,
        report: impl Fn(&[Vec<usize>]) + Sync,
    ) -> Vec<Vec<usize>> {
        let tests = self.cases.len();
        let Some(problem) = self.with_waits_as_clusters().with_dividers(groups.len() - 1) else { return groups };
        let dividers = (tests..problem.len()).map(Some).chain([None]);
        let order: Vec<usize> =
            groups.iter().zip(dividers).flat_map(|(group, divider)| group.iter().copied().chain(divider)).collect();
        let Ok(order) = problem.rules.sorted(&order) else { return groups };
        let first = problem.with_own_devices(order);
        let kernel = Kernel::new(&problem);
        let allowed = limit.as_secs_f64() * 0.6 * WORK_A_SECOND as f64;
        let work = (10_000 * (tests as u64).pow(2)).min(allowed as u64);
        let run = |run| {
            let mut walk = Walk::new(&kernel, first.clone(), rng(seed, 1000 + run));
            let cooling = walk.cooling();
            let mut next_report = Instant::now() + BETWEEN_REPORTS;
            walk.anneal(cooling, &mut stop.share(0.85).work(work), &mut |best| {
                let began = Instant::now();
                if run == 0 && began >= next_report {
                    report(&self.cut_at_dividers(best));
                    // Reporting must not take the search's time.
                    next_report = began + BETWEEN_REPORTS.max(40 * began.elapsed());
                }
                true
            })
        };
        (0..RUNS).into_par_iter().map(run).min().map_or(groups, |best| self.cut_at_dividers(&best))
    }

    fn cut_at_dividers(&self, best: &Best) -> Vec<Vec<usize>> {
        let tests = self.cases.len();
        let mut groups: Vec<Vec<usize>> =
            best.sequence.order.split(|&test| test >= tests).filter(|group| !group.is_empty()).map(Vec::from).collect();
        if !self.rules.has_afters() && self.start.is_empty() {
            groups.sort_by_key(|group| group.iter().copied().min());
        }
        groups
    }

    /// All the tests with their setups, and after them this many dividers.
    pub fn with_dividers(&self, dividers: usize) -> Option<Problem> {
        let mut problem = self.problem_with_setups(&listed(self.cases.len())).uncoupled();
        if problem.highest_cost() >= (FORBIDDEN / 2).into()
            || dividers * problem.start.len() > limits::WRITTEN_OUT_ENTRIES
        {
            return None;
        }
        let kept = problem.tracks.iter().zip(0..).filter(|(track, _)| track.kept);
        let reset = kept.flat_map(|(kept, track)| {
            (0..kept.role.devices as u8).map(move |slot| Effect {
                track,
                slot,
                touch: Touch::NONE.leaving(kept.initial),
            })
        });
        let all = problem.len() + dividers;
        problem.effects.resize(all, reset.collect());
        let Rules { mut earlier, unit, .. } = problem.rules;
        earlier.resize(all, Vec::new());
        problem.rules = Rules::new(earlier, (0..all).map(|test| unit.get(test).copied()));
        Some(problem)
    }
}
