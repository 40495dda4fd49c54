//! What a phrase of the preconditions means.

use serde::{Deserialize, Serialize};

use super::{Entry, Link, Setup, load_all, store_all};
use crate::core::model::{self};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Answer {
    pub phrase: String,
    pub meaning: Meaning,
}

impl From<&model::Answer> for Answer {
    fn from(answer: &model::Answer) -> Self {
        Self { phrase: answer.phrase.clone(), meaning: (&answer.meaning).into() }
    }
}

impl From<Answer> for model::Answer {
    fn from(answer: Answer) -> Self {
        Self { phrase: answer.phrase, meaning: answer.meaning.into() }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
pub enum Meaning {
    Needs(Vec<Entry>),
    Setup(Vec<Setup>),
    Resource(Vec<Link>),
    After(Vec<Link>),
    SameAs(String),
    #[default]
    Nothing,
}

impl From<&model::Meaning> for Meaning {
    fn from(meaning: &model::Meaning) -> Self {
        match meaning {
            model::Meaning::Needs(entries) => Self::Needs(store_all(entries)),
            model::Meaning::Setup(setups) => Self::Setup(store_all(setups)),
            model::Meaning::Resource(resources) => Self::Resource(store_all(resources)),
            model::Meaning::After(tests) => Self::After(store_all(tests)),
            model::Meaning::SameAs(phrase) => Self::SameAs(phrase.clone()),
            model::Meaning::Nothing => Self::Nothing,
        }
    }
}

impl From<Meaning> for model::Meaning {
    fn from(meaning: Meaning) -> Self {
        match meaning {
            Meaning::Needs(entries) => Self::Needs(load_all(entries)),
            Meaning::Setup(setups) => Self::Setup(load_all(setups)),
            Meaning::Resource(resources) => Self::Resource(load_all(resources)),
            Meaning::After(tests) => Self::After(load_all(tests)),
            Meaning::SameAs(phrase) => Self::SameAs(phrase),
            Meaning::Nothing => Self::Nothing,
        }
    }
}
