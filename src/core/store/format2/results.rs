//! Format 2's results in the team folder, each of which a later line could overwrite. They become attempts.
//!
//! The files stay as they are and are read at every opening, since a tester who has not upgraded still adds to them.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::core::model::attempt::{Attempt, Made};
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Link, Listed, Moment, Place};
use crate::core::random::fingerprint;
use crate::core::store::format3::{StampedLine, StepResult};
use crate::core::store::team::Stamped;

/// The cycle, the tester, the test's id and name, the environment and the result.
#[derive(Deserialize)]
pub struct TestResult(String, String, Option<u64>, String, String, StepResult);

pub type ResultLine = StampedLine<TestResult>;

/// Each verdict that a result has had is an attempt of its own.
pub(super) fn attempt_id(result: u64, status: Status) -> Id {
    Id(fingerprint(result, status as u64) as u64)
}

/// Every line so far, by the id of its result.
#[derive(Default)]
pub struct Results(FxHashMap<u64, Vec<Version>>);

struct Version {
    stamp: Moment,
    /// `None` deleted the result.
    attempt: Option<Box<Attempt>>,
}

impl Version {
    fn status(&self) -> Option<Status> {
        self.attempt.as_ref().map(|attempt| attempt.status())
    }
}

impl Results {
    /// The attempts that `lines` add or change. What a later line overwrote was taken back.
    pub fn attempts_of(&mut self, lines: Vec<ResultLine>) -> Vec<Stamped> {
        let mut touched = Vec::new();
        for StampedLine(id, stamp, result) in lines {
            let attempt = result.map(|result| Box::new(attempt_of(id, result)));
            let versions = self.0.entry(id).or_default();
            if !versions.iter().any(|known| known.stamp == stamp && known.attempt == attempt) {
                versions.push(Version { stamp, attempt });
                touched.push(id);
            }
        }
        touched.sort_unstable();
        touched.dedup();

        let mut attempts = Vec::new();
        for id in touched {
            let Some(versions) = self.0.get_mut(&id) else { continue };
            // The one that counts comes first: the latest, and of two with one stamp the worse.
            versions.sort_by_key(|version| (Reverse(version.stamp), version.attempt.is_none(), version.status()));
            let latest = &versions[0];
            for (index, version) in versions.iter().enumerate() {
                let Some(attempt) = &version.attempt else { continue };
                if versions[..index].iter().any(|later| later.status() == version.status()) {
                    continue;
                }
                let record = Attempt { is_taken_back: index > 0, ..Attempt::clone(attempt) }.into();
                let listed = Listed { place: Place(attempt.ended().unsigned_abs()), record };
                attempts.push(Stamped {
                    id: attempt_id(id, attempt.status()),
                    stamp: latest.stamp,
                    listed: Some(listed),
                });
            }
        }
        attempts
    }
}

fn attempt_of(id: u64, TestResult(cycle, tester, test_id, test_name, environment, outcome): TestResult) -> Attempt {
    Attempt {
        cycle,
        test: Link::new(test_id.map(Id), test_name),
        environment,
        tester,
        made: Made::InFormat2,
        // The result of a step had the step's id with every bit flipped. For any other this leads to no step.
        step: Some(Id(!id)),
        outcome: outcome.into(),
        ..Attempt::default()
    }
}
