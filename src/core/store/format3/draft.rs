//! What readers propose about data and tests.

use serde::{Deserialize, Serialize};

use super::{Data, Entry, Link, Setup, is_default, load_all, store_all};
use crate::core::model::{Millis, draft as model};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct DraftItem {
    pub data: Data,
    pub reader: Reader,
    #[serde(skip_serializing_if = "is_default")]
    pub faults: Vec<String>,
}

impl From<&model::DraftItem> for DraftItem {
    fn from(item: &model::DraftItem) -> Self {
        Self { data: (&item.data).into(), reader: item.reader.into(), faults: item.faults.clone() }
    }
}

impl From<DraftItem> for model::DraftItem {
    fn from(item: DraftItem) -> Self {
        Self { data: item.data.into(), reader: item.reader.into(), faults: item.faults }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Reading {
    pub test: Link,
    pub reader: Reader,
    #[serde(skip_serializing_if = "is_default")]
    pub text_checksum: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub claims: Vec<Claim>,
    #[serde(skip_serializing_if = "is_default")]
    pub written: Vec<Statement>,
    #[serde(skip_serializing_if = "is_default")]
    pub faults: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub answers: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub is_to_read_again: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_reviewed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub begins_next_part: bool,
}

impl From<&model::Reading> for Reading {
    fn from(reading: &model::Reading) -> Self {
        Self {
            test: (&reading.test).into(),
            reader: reading.reader.into(),
            text_checksum: reading.text_checksum,
            claims: store_all(&reading.claims),
            written: store_all(&reading.written),
            faults: reading.faults.clone(),
            answers: reading.answers,
            is_to_read_again: reading.is_to_read_again,
            is_reviewed: reading.is_reviewed,
            begins_next_part: reading.begins_next_part,
        }
    }
}

impl From<Reading> for model::Reading {
    fn from(reading: Reading) -> Self {
        Self {
            test: reading.test.into(),
            reader: reading.reader.into(),
            text_checksum: reading.text_checksum,
            claims: load_all(reading.claims),
            written: load_all(reading.written),
            faults: reading.faults,
            answers: reading.answers,
            is_to_read_again: reading.is_to_read_again,
            is_reviewed: reading.is_reviewed,
            begins_next_part: reading.begins_next_part,
        }
    }
}

#[derive(Serialize, Deserialize, PartialEq)]
pub struct Claim {
    pub statement: Statement,
    #[serde(default, skip_serializing_if = "is_default")]
    pub words: String,
    pub reader: Reader,
    #[serde(default, skip_serializing_if = "is_default")]
    pub review: Review,
}

impl From<&model::Claim> for Claim {
    fn from(claim: &model::Claim) -> Self {
        Self {
            statement: (&claim.statement).into(),
            words: claim.words.clone(),
            reader: claim.reader.into(),
            review: claim.review.into(),
        }
    }
}

impl From<Claim> for model::Claim {
    fn from(claim: Claim) -> Self {
        Self {
            statement: claim.statement.into(),
            words: claim.words,
            reader: claim.reader.into(),
            review: claim.review.into(),
        }
    }
}

#[derive(Serialize, Deserialize, PartialEq)]
pub enum Statement {
    Needs(Entry),
    Leaves(Entry),
    Setup(Setup),
    Resource(Link),
    After(Link),
    WaitMs(i64),
    OpeningSteps(usize),
    OpeningNeed(Link),
    GoOnFrom(String),
    DurationMs(i64),
}

impl From<&model::Statement> for Statement {
    fn from(statement: &model::Statement) -> Self {
        match statement {
            model::Statement::Needs(entry) => Self::Needs(entry.into()),
            model::Statement::Leaves(entry) => Self::Leaves(entry.into()),
            model::Statement::Setup(setup) => Self::Setup(setup.into()),
            model::Statement::Resource(resource) => Self::Resource(resource.into()),
            model::Statement::After(test) => Self::After(test.into()),
            model::Statement::Wait(time) => Self::WaitMs(time.0),
            model::Statement::OpeningSteps(count) => Self::OpeningSteps(*count),
            model::Statement::OpeningNeed(data) => Self::OpeningNeed(data.into()),
            model::Statement::GoOnFrom(place) => Self::GoOnFrom(place.clone()),
            model::Statement::Duration(time) => Self::DurationMs(time.0),
        }
    }
}

impl From<Statement> for model::Statement {
    fn from(statement: Statement) -> Self {
        match statement {
            Statement::Needs(entry) => Self::Needs(entry.into()),
            Statement::Leaves(entry) => Self::Leaves(entry.into()),
            Statement::Setup(setup) => Self::Setup(setup.into()),
            Statement::Resource(resource) => Self::Resource(resource.into()),
            Statement::After(test) => Self::After(test.into()),
            Statement::WaitMs(time) => Self::Wait(Millis(time)),
            Statement::OpeningSteps(count) => Self::OpeningSteps(count),
            Statement::OpeningNeed(data) => Self::OpeningNeed(data.into()),
            Statement::GoOnFrom(place) => Self::GoOnFrom(place),
            Statement::DurationMs(time) => Self::Duration(Millis(time)),
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
pub enum Reader {
    #[default]
    BuiltIn,
    Assistant,
    Run,
    Answer,
    Person,
}

impl From<model::Reader> for Reader {
    fn from(reader: model::Reader) -> Self {
        match reader {
            model::Reader::BuiltIn => Self::BuiltIn,
            model::Reader::Assistant => Self::Assistant,
            model::Reader::Run => Self::Run,
            model::Reader::Answer => Self::Answer,
            model::Reader::Person => Self::Person,
        }
    }
}

impl From<Reader> for model::Reader {
    fn from(reader: Reader) -> Self {
        match reader {
            Reader::BuiltIn => Self::BuiltIn,
            Reader::Assistant => Self::Assistant,
            Reader::Run => Self::Run,
            Reader::Answer => Self::Answer,
            Reader::Person => Self::Person,
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
pub enum Review {
    #[default]
    Open,
    Confirmed,
    Rejected,
}

impl From<model::Review> for Review {
    fn from(review: model::Review) -> Self {
        match review {
            model::Review::Open => Self::Open,
            model::Review::Confirmed => Self::Confirmed,
            model::Review::Rejected => Self::Rejected,
        }
    }
}

impl From<Review> for model::Review {
    fn from(review: Review) -> Self {
        match review {
            Review::Open => Self::Open,
            Review::Confirmed => Self::Confirmed,
            Review::Rejected => Self::Rejected,
        }
    }
}
