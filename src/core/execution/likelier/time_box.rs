//! Chooses again what is left of a share in a time box: steps of little risk give way to tests of more.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Stake, Swap};
use crate::core::execution::run::RunView;
use crate::core::model::{Id, Millis, Moment, Project, RunStep, Verdict};

#[derive(Clone)]
struct OpenStep {
    id: Id,
    step: Arc<RunStep>,
    stake: Stake,
}

/// The time that a share could give to other tests.
#[derive(Clone)]
pub(super) struct Room {
    spare: Millis,
    /// Those of least risk for their time first.
    may_go: Vec<OpenStep>,
}

impl Room {
    /// Musts, retests, clusters and the tests that others run after never give way.
    pub fn of(view: &RunView, spare: Millis, chances: &FxHashMap<Id, f64>, retests: &FxHashSet<Id>) -> Self {
        let mut awaited = FxHashSet::default();
        for step in view.steps().filter(|step| step.is_open()) {
            awaited.extend(step.test.after.iter().filter_map(|earlier| earlier.id()));
        }
        let mut may_go = Vec::new();
        // Of equals the last goes first.
        for (id, step) in view.rows.iter().rev() {
            let Some(test) = step.of.id() else { continue };
            let is_bound =
                step.test.must || retests.contains(&test) || !step.test.cluster.is_empty() || awaited.contains(&test);
            if step.is_open() && !is_bound {
                let chance = chances.get(&test).copied().unwrap_or(0.0);
                let stake = Stake::of(&step.test, chance, step.planned_preparation());
                may_go.push(OpenStep { id: *id, step: step.clone(), stake });
            }
        }
        may_go.sort_by(|one, other| one.stake.urgency().total_cmp(&other.stake.urgency()));
        Self { spare, may_go }
    }

    /// Adds to `swap` the steps that give way to a test. Says no, and changes nothing, where they hold more risk than it.
    pub fn make_for(&mut self, wanted: Stake, swap: &mut Swap) -> bool {
        let mut free = self.spare;
        let mut lost_risk = 0.0;
        let mut going = 0;
        while free < wanted.time {
            let Some(next) = self.may_go.get(going) else { return false };
            free = free + next.stake.time;
            lost_risk += next.stake.risk;
            going += 1;
        }
        if lost_risk >= wanted.risk {
            return false;
        }
        self.spare = Millis(free.0 - wanted.time.0);
        swap.dropped.extend(self.may_go.drain(..going).map(|open| (open.id, open.step)));
        true
    }
}

/// A tester who is behind has none, and is not asked to catch up.
pub(super) fn spare_time(project: &Project, view: &RunView, time_box: Millis, now: Moment) -> Millis {
    let spent: Millis = view.steps().filter(|step| !step.is_open()).map(time_spent_on).sum();
    Millis((time_box.0 - spent.0 - view.time_left(project, now).0).max(0))
}

/// As planned, where a test was run and not timed.
fn time_spent_on(step: &RunStep) -> Millis {
    let outcome = &step.outcome;
    if outcome.verdict.is_some_and(Verdict::was_run) {
        outcome.preparation.unwrap_or(step.planned_preparation()) + outcome.steps.unwrap_or(step.test.duration())
    } else {
        outcome.preparation.unwrap_or_default()
    }
}
