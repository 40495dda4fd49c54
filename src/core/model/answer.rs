//! What a team has told Runorder about the phrases of its preconditions.

use super::draft::Statement;
use super::{Data, Entry, Id, Link, Links, Named, Setup, Side, Target, TestCase, cell, links_in, same};
use crate::error::{Result, refuse};

/// What a phrase of the preconditions asks of the tester.
#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    Needs(Vec<Entry>),
    Setup(Vec<Setup>),
    Resource(Vec<Link<Data>>),
    After(Vec<Link<TestCase>>),
    SameAs(String),
    Nothing,
}

/// A person's answer for one phrase. It holds for every test that has the phrase, in later imports too.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub phrase: String,
    pub meaning: Meaning,
}

impl Meaning {
    /// Reads the two cells that [`Self::cells`] writes.
    pub fn parse(word: &str, text: &str) -> Result<Self> {
        if text.trim().is_empty() && !same(word, "nothing") {
            refuse!("the answer is empty");
        }
        Ok(match word.trim().to_lowercase().as_str() {
            "needs" => Self::Needs(Entry::parse_cell(text, Side::Needs)?),
            "setups" => Self::Setup(Setup::parse_cell(text)?),
            "resources" => Self::Resource(cell::read_links(text)?),
            "after" => Self::After(cell::read_links(text)?),
            "same as" => Self::SameAs(text.trim().to_owned()),
            "nothing" => Self::Nothing,
            _ => refuse!("\"{word}\" is not a meaning: type needs, setups, resources, after, same as or nothing"),
        })
    }

    pub fn statements(&self) -> Vec<Statement> {
        match self {
            Self::Needs(entries) => entries.iter().cloned().map(Statement::Needs).collect(),
            Self::Setup(setups) => setups.iter().cloned().map(Statement::Setup).collect(),
            Self::Resource(names) => names.iter().cloned().map(Statement::Resource).collect(),
            Self::After(ids) => ids.iter().cloned().map(Statement::After).collect(),
            Self::SameAs(_) | Self::Nothing => Vec::new(),
        }
    }

    pub fn cells(&self) -> (&'static str, String) {
        match self {
            Self::Needs(entries) => ("needs", cell::write(entries)),
            Self::Setup(setups) => ("setups", cell::write(setups)),
            Self::Resource(names) => ("resources", cell::write_names(names)),
            Self::After(ids) => ("after", cell::write_names(ids)),
            Self::SameAs(phrase) => ("same as", phrase.clone()),
            Self::Nothing => ("nothing", String::new()),
        }
    }
}

impl Links for Meaning {
    fn each_link(&self, visit: &mut impl FnMut(Target, Option<Id>, &str)) {
        match self {
            Self::Needs(entries) => entries.each_link(visit),
            Self::Setup(setups) => setups.each_link(visit),
            Self::Resource(resources) => resources.each_link(visit),
            Self::After(tests) => tests.each_link(visit),
            Self::SameAs(_) | Self::Nothing => {}
        }
    }

    fn each_link_mut(&mut self, visit: &mut impl FnMut(Target, &mut Option<Id>, &mut String)) {
        match self {
            Self::Needs(entries) => entries.each_link_mut(visit),
            Self::Setup(setups) => setups.each_link_mut(visit),
            Self::Resource(resources) => resources.each_link_mut(visit),
            Self::After(tests) => tests.each_link_mut(visit),
            Self::SameAs(_) | Self::Nothing => {}
        }
    }
}

links_in!(Answer: meaning);

impl Named for Answer {
    fn name(&self) -> &str {
        &self.phrase
    }
}
