//! What a team has told Runorder about its own files: what a phrase means, and what a column holds.

use super::{Entry, Setup, Side, cell, same};
use crate::error::{Result, refuse};

/// What a phrase of the preconditions asks of the tester.
#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    Needs(Vec<Entry>),
    Setup(Vec<Setup>),
    Resource(Vec<String>),
    After(Vec<String>),
    SameAs(String),
    Nothing,
}

/// The survey's answer for one phrase. It holds for every test that has the phrase, in later imports too.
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
            "resources" => Self::Resource(cell::read_names(text)?),
            "after" => Self::After(cell::read_names(text)?),
            "same as" => Self::SameAs(text.trim().to_owned()),
            "nothing" => Self::Nothing,
            _ => refuse!("\"{word}\" is not a meaning: type needs, setups, resources, after, same as or nothing"),
        })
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

    pub fn data_names_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Needs(entries) => entries.iter_mut().map(|entry| &mut entry.name).collect(),
            Self::Setup(setups) => setups.iter_mut().map(|setup| &mut setup.name).collect(),
            Self::Resource(names) => names.iter_mut().collect(),
            Self::After(_) | Self::SameAs(_) | Self::Nothing => Vec::new(),
        }
    }

    pub fn names_data(&self, name: &str) -> bool {
        self.clone().data_names_mut().into_iter().any(|named| same(named, name))
    }
}

/// The meanings that the user gave the columns of one header.
#[derive(Debug, Clone, PartialEq)]
pub struct Mapping {
    /// The header's cells, joined.
    pub header: String,
    pub columns: Vec<String>,
}
