//! Each look that a tester had at a data item, with the tests that ran since the last one.
//!
//! A look that follows a test that did not pass shows nothing of what tests do when they work, and is left out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::missing;
use crate::core::draft::Vocabulary;
use crate::core::model::{Amount, Entry, Key, RunStep, Surprise, SurpriseKind, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The plan took the need to hold, and it did.
    Held,
    /// The plan asked for work, and there was work to do.
    Prepared,
    NotThere,
    ThereAlready,
}

pub struct Observation<'a> {
    pub at: &'a RunStep,
    /// What the prepared bench was to hold.
    pub wanted: Entry,
    pub outcome: Outcome,
    /// The tests that can have changed the data since its state was last known, in their order.
    pub since: Vec<&'a RunStep>,
}

pub fn observations<'a>(steps: &'a [Arc<RunStep>], vocabulary: &Vocabulary) -> Vec<Observation<'a>> {
    let mut observations = Vec::new();
    let mut ran: Vec<&RunStep> = Vec::new();
    // By data and device: the index in `ran` of the last test that needed it. `None` where the plan lost track of it.
    let mut known_at: FxHashMap<(Key, Key), Option<usize>> = FxHashMap::default();
    // Of the counts that are still in doubt: how many were seen to be there at least.
    let mut seen_in_doubt: FxHashMap<(Key, Key), u32> = FxHashMap::default();
    let place = |entry: &Entry| (Key::of(&entry.name), Key::of(&entry.device.to_string()));
    let mut next_position = None;
    for (index, step) in steps.iter().enumerate() {
        // After a test that was left out or moved, the bench is not what the plan believed.
        let follows_the_plan = next_position.is_none_or(|position| position == step.position);
        next_position = Some(step.position + 1);
        if !follows_the_plan && step.bench.is_none() {
            known_at.extend(steps.iter().flat_map(|step| &step.prepared).map(|entry| (place(entry), None)));
        }
        let was_run = step.outcome.verdict.is_some_and(|verdict| verdict.was_run());
        for wanted in &step.prepared {
            let outcome = outcome_of(step, wanted);
            let is_seen = was_run || matches!(outcome, Outcome::NotThere | Outcome::ThereAlready);
            let last = known_at.insert(place(wanted), if was_run { Some(ran.len()) } else { None });
            let has_failure = |from: &usize| ran[*from..].iter().any(|it| it.outcome.verdict == Some(Verdict::Fail));
            let mut from = last.unwrap_or(Some(0)).filter(|from| !has_failure(from));
            let least = least_needed(step, wanted);
            if seen_in_doubt.get(&place(wanted)).is_some_and(|&seen| least.is_none_or(|least| least > seen)) {
                from = None;
            }
            match least {
                Some(least) if from.is_none() && was_run => _ = seen_in_doubt.insert(place(wanted), least),
                None if was_run => _ = seen_in_doubt.remove(&place(wanted)),
                _ => {}
            }
            if is_seen && let Some(from) = from {
                observations.push(Observation {
                    at: step,
                    wanted: wanted.clone(),
                    outcome,
                    since: ran[from..].to_vec(),
                });
            }
        }
        for surprise in &step.outcome.surprises {
            if surprise.kind == SurpriseKind::AlsoHadTo {
                known_at.insert(place(&missing::need_in(surprise, vocabulary)), None);
            } else if surprise.entry.is_none() && !follows_a_mishap(steps, index) {
                observations.push(of_phrase(step, surprise, ran.last().copied()));
            }
        }
        if was_run {
            ran.push(step);
        } else {
            known_at.extend(step.left.iter().map(|left| (place(left), None)));
            if !step.devices_reset().is_empty() {
                known_at.extend(steps.iter().flat_map(|step| &step.prepared).map(|entry| (place(entry), None)));
            }
        }
    }
    observations
}

/// The test just before did not pass, which explains whatever else the tester had to do.
pub fn follows_a_mishap(steps: &[Arc<RunStep>], index: usize) -> bool {
    index > 0 && steps[index - 1].outcome.verdict.is_some_and(|verdict| verdict != Verdict::Pass)
}

/// `None` where the need is exact.
fn least_needed(step: &RunStep, wanted: &Entry) -> Option<u32> {
    match step.needs.iter().find(|need| need.is_about_the_same(wanted))?.amount {
        Amount::AtLeast(least) => Some(least),
        _ => None,
    }
}

fn outcome_of(step: &RunStep, wanted: &Entry) -> Outcome {
    let is_about_it =
        |surprise: &&Surprise| surprise.entry.as_ref().is_some_and(|entry| entry.is_about_the_same(wanted));
    match step.outcome.surprises.iter().find(is_about_it).map(|surprise| surprise.kind) {
        Some(SurpriseKind::NotThere) => Outcome::NotThere,
        Some(SurpriseKind::ThereAlready) => Outcome::ThereAlready,
        _ if step.has_work_on(wanted) => Outcome::Prepared,
        _ => Outcome::Held,
    }
}

/// A phrase that nobody has surveyed is only ever taken from the test just before.
fn of_phrase<'a>(at: &'a RunStep, surprise: &Surprise, before: Option<&'a RunStep>) -> Observation<'a> {
    let outcome = if surprise.kind == SurpriseKind::NotThere { Outcome::NotThere } else { Outcome::ThereAlready };
    let wanted = Entry::new(Amount::Exactly(1), &surprise.data);
    Observation { at, wanted, outcome, since: before.into_iter().collect() }
}
