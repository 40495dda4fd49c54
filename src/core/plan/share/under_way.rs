//! Shares tests among testers who have begun, each from their own bench.

use rustc_hash::FxHashMap;

use super::{Lane, Limits, Sharing, lanes};
use crate::core::model::{Kind, Task, same};
use crate::core::plan::price::{Cost, Touch, Value};
use crate::core::plan::problem::{Effect, Problem};
use crate::core::plan::suite::Suite;
use crate::core::stop::Stop;
use crate::error::Result;

const SEED: u64 = 0;

/// Where one tester's lane begins.
#[derive(Debug, Clone)]
pub struct LaneStart {
    /// What the bench holds, by item and device.
    held: FxHashMap<(usize, usize), Value>,
    /// The time until the tester is free.
    pub(super) busy: Cost,
    /// The tests that no other tester may get.
    pub(super) bound_tests: Vec<usize>,
    /// The tests that this tester may not get, in rising order.
    pub(super) barred_tests: Vec<usize>,
}

impl LaneStart {
    /// `on_bench` is the suite as compiled with this tester's bench as its start. `setups` are done on that bench.
    pub fn new(
        on_bench: &Suite,
        setups: &[Task],
        busy: Cost,
        bound_tests: Vec<usize>,
        barred_tests: Vec<usize>,
    ) -> Self {
        let mut held = on_bench.start.clone();
        for (index, item) in on_bench.items.iter().enumerate() {
            let Some(setup) = setups.iter().find(|setup| same(&setup.data, &item.data.name)) else { continue };
            if item.data.kind == Kind::Config {
                held.insert((index, 0), 1);
            } else if item.data.kind == Kind::Flag {
                // A value that none of the tests wants gets the next free number.
                let position = item.values.iter().position(|value| same(value, &setup.value));
                held.insert((index, 0), position.unwrap_or(item.values.len()) as Value + 1);
            }
        }
        Self { held, busy, bound_tests, barred_tests }
    }

    /// Makes `divider` leave this bench behind, in place of a fresh one. With none, the whole problem begins on it.
    pub(super) fn write_into(&self, problem: &mut Problem, divider: Option<usize>) {
        let mut effects = Vec::new();
        for (track, index) in problem.tracks.iter().zip(0..).filter(|(track, _)| track.kept) {
            for device in 0..track.role.devices {
                let value = self.held.get(&(track.item, device)).copied().unwrap_or(track.initial);
                effects.push(Effect { track: index, slot: device as u8, touch: Touch::NONE.leaving(value) });
                if divider.is_none() {
                    problem.start[track.first_cell + device] = value;
                }
            }
        }
        if let Some(divider) = divider {
            problem.effects[divider] = effects;
        }
    }
}

impl Suite {
    /// Moves tests between the testers where that brings the finish forward.
    ///
    /// `owners` gives each test's tester, as an index into `starts`, and so does the answer.
    pub fn share_from(&self, starts: &[LaneStart], owners: &[usize], stop: &Stop) -> Result<Vec<usize>> {
        let suite = self.with_waits_as_clusters();
        let limits = Limits::of(&suite);
        let mut bound_to = vec![None; owners.len()];
        for (tester, start) in starts.iter().enumerate() {
            for &test in &start.bound_tests {
                bound_to[test] = Some(tester);
            }
        }
        let may_run = |test: usize, tester: usize| {
            bound_to[test].is_none_or(|bound| bound == tester)
                && starts[tester].barred_tests.binary_search(&test).is_err()
        };
        let owners = limits.owners(&suite, owners, starts.len(), may_run)?;
        let mut first = vec![Lane::new(); starts.len()];
        if suite.has_flags() {
            // The flags of a bench may suit none of its tests, so each lane begins with a setup group that is empty.
            first.fill(vec![Vec::new()]);
        }
        for members in suite.fewest_setup_groups() {
            let order = suite.as_listed(&members);
            for (tester, lane) in first.iter_mut().enumerate() {
                lane.push(order.iter().copied().filter(|&test| owners[test] == tester).collect());
            }
        }
        let sharing = Sharing { testers: starts.len(), budget: None, repeats_prerequisites: false };
        let mut new_owners = owners;
        for (tester, lane) in lanes::anneal(&suite, &limits, first, sharing, starts, SEED, stop).iter().enumerate() {
            for &test in lane.iter().flatten() {
                new_owners[test] = tester;
            }
        }
        Ok(new_owners)
    }
}
