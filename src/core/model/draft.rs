//! The draft: what readers propose about data and tests. No plan uses it until it is accepted.

use super::{Data, Entry, Id, Link, Links, Millis, Setup, Target, TestCase, links_in};

/// Who proposed something. A later one is trusted more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Reader {
    #[default]
    BuiltIn,
    /// A language model.
    Assistant,
    /// What a tester met in a run.
    Run,
    /// What a person said of a phrase, for all the tests that have it.
    Answer,
    /// A correction typed in the review.
    Person,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Review {
    #[default]
    Open,
    Confirmed,
    /// It is kept so that no reader proposes it again.
    Rejected,
}

/// A proposed data item. Accepting the draft moves it to the project's data.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct DraftItem {
    pub data: Data,
    pub reader: Reader,
    /// What was wrong with the assistant's entry. The next question says so.
    pub faults: Vec<String>,
}

links_in!(DraftItem: data);

/// One thing that can be said of a test.
#[derive(Debug, Clone, PartialEq)]
pub enum Statement {
    Needs(Entry),
    Leaves(Entry),
    Setup(Setup),
    Resource(Link<Data>),
    After(Link<TestCase>),
    Wait(Millis),
    OpeningSteps(usize),
    /// The opening steps bring about the need for this data.
    OpeningNeed(Link<Data>),
    GoOnFrom(String),
    Duration(Millis),
}

impl Links for Statement {
    fn each_link(&self, visit: &mut impl FnMut(Target, Option<Id>, &str)) {
        match self {
            Self::Needs(entry) | Self::Leaves(entry) => entry.each_link(visit),
            Self::Setup(setup) => setup.each_link(visit),
            Self::Resource(data) | Self::OpeningNeed(data) => data.each_link(visit),
            Self::After(test) => test.each_link(visit),
            Self::Wait(_) | Self::OpeningSteps(_) | Self::GoOnFrom(_) | Self::Duration(_) => {}
        }
    }

    fn each_link_mut(&mut self, visit: &mut impl FnMut(Target, &mut Option<Id>, &mut String)) {
        match self {
            Self::Needs(entry) | Self::Leaves(entry) => entry.each_link_mut(visit),
            Self::Setup(setup) => setup.each_link_mut(visit),
            Self::Resource(data) | Self::OpeningNeed(data) => data.each_link_mut(visit),
            Self::After(test) => test.each_link_mut(visit),
            Self::Wait(_) | Self::OpeningSteps(_) | Self::GoOnFrom(_) | Self::Duration(_) => {}
        }
    }
}

/// A statement that a reader makes, with its reason.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    pub statement: Statement,
    /// The words of the test that it rests on, or what happened in a run.
    pub words: String,
    pub reader: Reader,
    pub review: Review,
}

links_in!(Claim: statement);

/// All that is drafted for one test. It stays after it is accepted, so that the test is not read again.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Reading {
    pub test: Link<TestCase>,
    /// Who last read the test's text.
    pub reader: Reader,
    /// A checksum of that text. `None` where only a run or a person has said anything.
    pub text_checksum: Option<u32>,
    pub claims: Vec<Claim>,
    /// What accepting has put into the test. All else in the test is a person's, and stays.
    pub written: Vec<Statement>,
    /// The assistant's entries that could not be used, each with the reason.
    pub faults: Vec<String>,
    /// How often the assistant has answered for this text.
    pub answers: u8,
    /// A person has asked for the test to be read again.
    pub is_to_read_again: bool,
    /// It was accepted at the end of a review, so what is still open in it was not worth a question.
    pub is_reviewed: bool,
    /// The questions for the vocabulary have shown the suite up to this test.
    pub begins_next_part: bool,
}

links_in!(Reading: test, claims, written);
