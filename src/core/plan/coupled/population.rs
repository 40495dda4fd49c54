//! Population annealing. A group comes in; the best order met is offered to it.
//!
//! Which settings run together freezes early and by luck. So several orders cool side by side, and after each stage
//! copies of the cheaper half take the place of the dearer.

use rayon::prelude::*;

use super::annealing::{self, Run};
use crate::core::plan::group::Group;
use crate::core::plan::local::anneal::{Best, Temperatures};
use crate::core::plan::problem::Sequence;
use crate::core::random::rng;
use crate::core::stop::Stop;

// These were set by trials on synthetic suites of 40 to 300 tests.
const STAGES: u64 = 14;
/// Times the square of the tests: the seconds of the limit that pay for one member at the start.
const SECONDS_A_MEMBER: f64 = 2.4e-5;
const MOST_MEMBERS: f64 = 64.0;
const MEMBERS_AT_THE_END: f64 = 2.0;
/// With time for fewer members than this, cooling begins at a share of the first temperature.
const FEWEST_MEMBERS_MELTED: f64 = 8.0;
const HASTY_START: f64 = 0.67;

/// Takes all the time left, unless an order meets the bound.
pub fn cool(group: &Group, seed: u64, stop: &Stop) {
    let affordable = stop.time_left().as_secs_f64() / (SECONDS_A_MEMBER * (group.len() as f64).powi(2));
    let first_size = affordable.clamp(MEMBERS_AT_THE_END, MOST_MEMBERS);
    let mut whole = annealing::temperatures(&group.problem);
    if first_size < FEWEST_MEMBERS_MELTED {
        whole.first *= HASTY_START;
    }
    let mut members = vec![group.best().sequence];
    for number in 0..STAGES {
        let (begun, ended) = (number as f64 / STAGES as f64, (number + 1) as f64 / STAGES as f64);
        let stage = Stage {
            group,
            parents: &members,
            size: first_size * (MEMBERS_AT_THE_END / first_size).powf(ended),
            temperatures: Temperatures { first: whole.at(begun), last: whole.at(ended) },
            seed: seed.wrapping_mul(STAGES).wrapping_add(number),
            stop: stop.share(1.0 / (STAGES - number) as f64),
        };
        let mut runs: Vec<Run> = (0..threads()).into_par_iter().flat_map(|thread| stage.runs_of(thread)).collect();
        if stop.is_due() || group.gap() == 0 {
            return;
        }
        // A short stage may be over before any run has begun.
        if !runs.is_empty() {
            runs.sort_by_key(|run| run.mean_cost);
            runs.truncate(runs.len().div_ceil(2));
            members = runs.into_iter().map(|run| run.last).collect();
        }
    }
}

fn threads() -> usize {
    rayon::current_num_threads()
}

struct Stage<'a> {
    group: &'a Group,
    /// The cheapest comes first.
    parents: &'a [Sequence],
    /// How many members it should have, before they are shared evenly among the threads.
    size: f64,
    temperatures: Temperatures,
    seed: u64,
    stop: Stop,
}

impl Stage<'_> {
    fn runs_of(&self, thread: usize) -> Vec<Run> {
        let turns = (self.size / threads() as f64).round().max(1.0) as usize;
        let report = &mut |best: &Best| {
            self.group.offer(best);
            self.group.gap() > 0
        };
        let mut runs = Vec::new();
        for turn in 0..turns {
            if self.stop.is_due() || self.group.gap() == 0 {
                break;
            }
            let member = turn * threads() + thread;
            let from = self.parents[member % self.parents.len()].clone();
            let rng = rng(self.seed, member as u64);
            let effort = &mut self.stop.share(1.0 / (turns - turn) as f64).all_the_time();
            let run = annealing::anneal(&self.group.problem, from, self.temperatures, rng, effort, report);
            self.group.offer(&run.best);
            runs.push(run);
        }
        runs
    }
}
