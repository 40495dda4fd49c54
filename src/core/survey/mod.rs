//! The survey: what the phrases of a suite's preconditions mean, and what its tests leave behind.
//!
//! Everything here is a proposal or a view. Only an `Answer` in the project changes a plan.

mod answering;
pub mod checks;
mod frames;
pub mod leaves;
mod propose;
#[cfg(test)]
mod tests;
mod words;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use answering::Reply;

use crate::core::model::phrase::{self, Answers};
use crate::core::model::{Id, Meaning, Project};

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
        const FEWEST_FOR_A_HINT: usize = 3;
        let open: Vec<_> = project.tests.iter().filter(|(_, test)| !test.surveyed).collect();
        let split = |&(id, test): &(Id, &std::sync::Arc<crate::core::model::TestCase>)| {
            let stated = phrase::split(&test.preconditions).into_iter().map(|wording| (wording, false));
            let all = stated.chain(phrase::hints(test).into_iter().map(|wording| (wording, true)));
            all.map(|(wording, is_hint)| (id, phrase::key(&wording), wording, is_hint)).collect::<Vec<_>>()
        };
        let (mut phrases, mut index) = (Vec::<Phrase>::new(), FxHashMap::default());
        for (test, key, wording, is_hint) in open.par_iter().flat_map_iter(split).collect::<Vec<_>>() {
            let at = *index.entry(key.clone()).or_insert(phrases.len());
            if at == phrases.len() {
                phrases.push(Phrase {
                    wording,
                    key,
                    tests: Vec::new(),
                    is_hint,
                    answer: None,
                    proposal: Meaning::Nothing,
                });
            }
            phrases[at].tests.push(test);
            phrases[at].is_hint &= is_hint;
        }
        for (id, answer) in project.answers.iter() {
            index
                .get(&phrase::key(&answer.phrase))
                .into_iter()
                .for_each(|&at| phrases[at].answer = Some((id, answer.meaning.clone())));
        }
        let is_worth_asking = |phrase: &Phrase| phrase.tests.len() >= FEWEST_FOR_A_HINT || words::signs_in(&phrase.key);
        phrases.retain(|phrase| !phrase.is_hint || phrase.answer.is_some() || is_worth_asking(phrase));
        phrases.sort_by_key(|phrase| (phrase.is_hint, std::cmp::Reverse(phrase.tests.len())));
        let proposals = propose::for_all(project, &phrases);
        phrases.iter_mut().zip(proposals).for_each(|(phrase, proposal)| phrase.proposal = proposal);
        Self { phrases }
    }

    /// Hints count where a suite has nothing else.
    fn weighed(&self) -> impl Iterator<Item = &Phrase> {
        let has_stated = self.phrases.first().is_some_and(|phrase| !phrase.is_hint);
        self.phrases.iter().filter(move |phrase| !(has_stated && phrase.is_hint))
    }

    /// The share of all needs whose phrase is answered.
    pub fn share_answered(&self) -> f64 {
        let (answered, all) = self.weighed().fold((0, 0), |(answered, all), it| {
            (answered + it.tests.len() * usize::from(it.answer.is_some()), all + it.tests.len())
        });
        answered as f64 / all.max(1) as f64
    }

    /// How many of the first phrases make up `share` of all needs.
    pub fn phrases_for(&self, share: f64) -> usize {
        let mut left = share * self.weighed().map(|phrase| phrase.tests.len()).sum::<usize>() as f64;
        let is_needed = |phrase: &&Phrase| {
            let is_needed = left > 0.0;
            left -= phrase.tests.len() as f64;
            is_needed
        };
        self.weighed().take_while(is_needed).count()
    }

    /// The phrases that are worded most like one. They may well mean the opposite.
    pub fn alike(&self, to: &Phrase) -> Vec<&Phrase> {
        const SHOWN: usize = 3;
        const ASKED: usize = 3_000;
        let others = self.phrases.iter().take(ASKED).filter(|other| other.key != to.key && other.key.len() < 300);
        let mut scored: Vec<_> = others
            .map(|other| (strsim::sorensen_dice(&to.key, &other.key), other))
            .filter(|(likeness, _)| *likeness > 0.7)
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(SHOWN).map(|(_, other)| other).collect()
    }
}

/// The project's tests with the answers written in.
fn surveyed_tests(project: &Project) -> Vec<(Id, std::sync::Arc<crate::core::model::TestCase>)> {
    let (answers, tests) = (Answers::of(project), project.tests.iter().collect::<Vec<_>>());
    tests
        .par_iter()
        .map(|&(id, test)| (id, if project.answers.is_empty() { test.clone() } else { answers.apply(test).test }))
        .collect()
}
