//! The run itself as a reader: each surprise becomes a proposal, and what runs bear out is confirmed.
//!
//! The proposals are worked out anew from all the runs each time, since a later run may clear a test that an earlier
//! one pointed to.

mod blame;
mod missing;
mod observe;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Editor, Vocabulary};
use crate::core::execution::history::stretches_on_one_bench;
use crate::core::model::draft::{Claim, Reader, Reading, Review, Statement};
use crate::core::model::{Id, Project, RunStep, Transaction, same};
use observe::{Observation, Outcome};

/// Claims by the id of their test.
type Proposals = FxHashMap<Id, Vec<Claim>>;

pub fn read(transaction: &mut Transaction) {
    let project = Project::clone(transaction);
    let vocabulary = Vocabulary::of(&project);
    let mut editor = Editor::new(transaction);
    let mut proposals = Proposals::default();
    let mut observations = Vec::new();
    let stretches = stretches_on_one_bench(&project);
    for steps in &stretches {
        observations.extend(observe::observations(steps, &vocabulary));
        for (index, step) in steps.iter().enumerate() {
            if !observe::follows_a_mishap(steps, index) {
                missing::propose(step, &vocabulary, &mut editor, &mut proposals);
            }
        }
    }
    blame::propose(&observations, &mut proposals);
    let borne_out = borne_out(&stretches, &observations);
    for (test, _) in project.tests.iter() {
        let before = editor.reading(test);
        let mut reading = before.clone();
        replace_proposals(&mut reading, proposals.remove(&test).unwrap_or_default());
        confirm(&mut reading, borne_out.get(&test).map_or(&[], Vec::as_slice));
        if reading != before {
            editor.put_reading(test, reading);
        }
    }
}

fn replace_proposals(reading: &mut Reading, proposals: Vec<Claim>) {
    reading.claims.retain(|claim| claim.reader != Reader::Run || claim.is_rejected());
    for proposal in proposals {
        let is_said = |claim: &Claim| {
            claim.statement.says_the_same_as(&proposal.statement)
                || (claim.reader == Reader::Run
                    && !claim.is_rejected()
                    && claim.statement.competes_with(&proposal.statement))
        };
        if !reading.claims.iter().any(is_said) {
            reading.claims.push(proposal);
        }
    }
}

fn confirm(reading: &mut Reading, borne_out: &[Evidence]) {
    for claim in reading.claims.iter_mut().filter(|claim| claim.is_open()) {
        if borne_out.iter().any(|evidence| evidence.bears_out(&claim.statement)) {
            claim.review = Review::Confirmed;
        }
    }
}

/// What one step of a run has shown to be right.
enum Evidence<'a> {
    /// The test passed as it was prepared.
    Passed(&'a RunStep),
    /// The next test that needed this data found it as this one was said to leave it.
    Left(&'a RunStep, &'a str),
}

impl Evidence<'_> {
    /// The run must have been planned with the statement.
    fn bears_out(&self, statement: &Statement) -> bool {
        let (step, is_shown) = match (self, statement) {
            (Self::Left(step, data), Statement::Leaves(entry)) => (step, same(&entry.name, data)),
            (Self::Left(..), _) | (Self::Passed(_), Statement::Leaves(_)) => return false,
            (Self::Passed(step), _) => (step, true),
        };
        is_shown && Statement::all_in(&step.test).iter().any(|planned| planned.says_the_same_as(statement))
    }
}

fn borne_out<'a>(
    stretches: &'a [Vec<Arc<RunStep>>],
    observations: &'a [Observation],
) -> FxHashMap<Id, Vec<Evidence<'a>>> {
    let mut evidence: FxHashMap<Id, Vec<Evidence>> = FxHashMap::default();
    for step in stretches.iter().flatten() {
        if let Some(test) = step.of.id()
            && step.went_as_planned()
        {
            evidence.entry(test).or_default().push(Evidence::Passed(step));
        }
    }
    for seen in observations.iter().filter(|seen| matches!(seen.outcome, Outcome::Held | Outcome::Prepared)) {
        let changes_it = |step: &&&RunStep| step.test.leaves.iter().any(|left| same(&left.name, &seen.wanted.name));
        if let Some(step) = seen.since.iter().rfind(changes_it)
            && let Some(test) = step.of.id()
        {
            evidence.entry(test).or_default().push(Evidence::Left(step, &seen.wanted.name));
        }
    }
    evidence
}
