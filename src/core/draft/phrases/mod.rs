//! The phrases of a suite's preconditions, each with its tests and a guess at what it means.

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

#[derive(Debug, Clone)]
pub struct Phrase {
    pub wording: String,
    pub key: String,
    pub tests: Vec<Id>,
    pub answer: Option<(Id, Meaning)>,
    pub proposal: Meaning,
}

/// Those that most tests have come first.
pub fn all(project: &Project) -> Vec<Phrase> {
    let answers: AnswersByKey =
        project.answers.iter().map(|(id, it)| (phrase::key(&it.phrase), (id, &it.meaning))).collect();
    let open_tests: Vec<_> = project.tests.iter().filter(|(_, test)| !test.surveyed).collect();
    let found: Vec<Phrase> =
        open_tests.par_iter().flat_map_iter(|&(id, test)| phrases_of(id, test, &answers)).collect();
    let mut phrases: Vec<Phrase> = Vec::new();
    let mut index_by_key: FxHashMap<String, usize> = FxHashMap::default();
    for phrase in found {
        if let Some(&index) = index_by_key.get(&phrase.key) {
            phrases[index].tests.extend(phrase.tests);
        } else {
            index_by_key.insert(phrase.key.clone(), phrases.len());
            phrases.push(phrase);
        }
    }
    phrases.sort_by_key(|phrase| Reverse(phrase.tests.len()));
    let proposals = propose::for_all(project, &phrases);
    for (phrase, proposal) in phrases.iter_mut().zip(proposals) {
        phrase.proposal = proposal;
    }
    phrases
}

type AnswersByKey<'a> = FxHashMap<String, (Id, &'a Meaning)>;

/// A part of a title or a first step is a phrase only where it has an answer.
fn phrases_of(id: Id, test: &TestCase, answers: &AnswersByKey) -> Vec<Phrase> {
    let answered_hints = phrase::hints(test).into_iter().filter(|hint| answers.contains_key(&phrase::key(hint)));
    let mut phrases = Vec::new();
    for wording in phrase::split(&test.preconditions).into_iter().chain(answered_hints) {
        let key = phrase::key(&wording);
        let answer = answers.get(&key).map(|&(id, meaning)| (id, meaning.clone()));
        phrases.push(Phrase { wording, key, tests: vec![id], answer, proposal: Meaning::Nothing });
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
