//! The phrases of a suite's preconditions. A project comes in; each phrase goes out with its tests and a proposal.
//!
//! A proposal changes no plan. Only an `Answer` in the project does, or a draft that is accepted.

mod answering;
mod frames;
mod propose;
#[cfg(test)]
mod tests;
pub mod words;

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use answering::TimedAnswer;
pub use propose::{NOBODY, SCREEN, SIGNED_IN, account_in};

use crate::core::model::{Id, Meaning, Project, TestCase, phrase};

const FEWEST_TESTS_FOR_A_HINT: usize = 3;

#[derive(Debug, Clone)]
pub struct Phrase {
    pub wording: String,
    pub key: String,
    pub tests: Vec<Id>,
    /// It stands in titles, summaries or opening steps only, and counts for nothing until it is answered.
    pub is_hint: bool,
    pub answer: Option<(Id, Meaning)>,
    pub proposal: Meaning,
}

#[derive(Debug, Clone, Default)]
pub struct Survey {
    /// Preconditions before hints; then by how many tests have each.
    pub phrases: Vec<Phrase>,
}

impl Survey {
    pub fn of(project: &Project) -> Self {
        let open_tests: Vec<_> = project.tests.iter().filter(|(_, test)| !test.surveyed).collect();
        let found: Vec<Phrase> = open_tests.par_iter().flat_map_iter(|&(id, test)| phrases_of(id, test)).collect();
        let mut phrases: Vec<Phrase> = Vec::new();
        let mut index_by_key: FxHashMap<String, usize> = FxHashMap::default();
        for phrase in found {
            if let Some(&index) = index_by_key.get(&phrase.key) {
                phrases[index].tests.extend(phrase.tests);
                phrases[index].is_hint &= phrase.is_hint;
            } else {
                index_by_key.insert(phrase.key.clone(), phrases.len());
                phrases.push(phrase);
            }
        }
        for (id, answer) in project.answers.iter() {
            if let Some(&index) = index_by_key.get(&phrase::key(&answer.phrase)) {
                phrases[index].answer = Some((id, answer.meaning.clone()));
            }
        }
        phrases.retain(Phrase::is_worth_showing);
        phrases.sort_by_key(|phrase| (phrase.is_hint, Reverse(phrase.tests.len())));
        let proposals = propose::for_all(project, &phrases);
        for (phrase, proposal) in phrases.iter_mut().zip(proposals) {
            phrase.proposal = proposal;
        }
        Self { phrases }
    }
}

impl Phrase {
    fn is_worth_showing(&self) -> bool {
        !self.is_hint
            || self.answer.is_some()
            || self.tests.len() >= FEWEST_TESTS_FOR_A_HINT
            || words::signs_in(&self.key)
    }
}

fn phrases_of(id: Id, test: &TestCase) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for (wordings, is_hint) in [(phrase::split(&test.preconditions), false), (phrase::hints(test), true)] {
        for wording in wordings {
            let key = phrase::key(&wording);
            phrases.push(Phrase { wording, key, tests: vec![id], is_hint, answer: None, proposal: Meaning::Nothing });
        }
    }
    phrases
}

/// Of `others`, those that are worded most like `wording`. They may well mean the opposite.
pub fn worded_alike<'a>(wording: &str, others: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    const MOST_SHOWN: usize = 3;
    const MOST_COMPARED: usize = 3_000;
    const LONGEST_COMPARED: usize = 300;
    const LEAST_LIKENESS: f64 = 0.7;
    let own = wording.to_lowercase();
    let mut scored = Vec::new();
    for other in others.take(MOST_COMPARED) {
        if other != wording && other.len() < LONGEST_COMPARED {
            scored.push((strsim::sorensen_dice(&own, &other.to_lowercase()), other));
        }
    }
    scored.retain(|&(likeness, _)| likeness > LEAST_LIKENESS);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(MOST_SHOWN).map(|(_, other)| other).collect()
}
