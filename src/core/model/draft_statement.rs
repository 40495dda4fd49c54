//! A statement to and from its text, and into and out of a test.

use std::fmt;

use crate::core::model::draft::{Claim, Reader, Review, Statement};
use crate::core::model::form::read_whole_number;
use crate::core::model::{Amount, Data, Entry, Kind, Link, Millis, Setup, Side, TestCase, TestField, cell, same};
use crate::error::{Result, refuse};

impl Statement {
    /// The fields of a test that statements go into.
    pub const FIELDS: [TestField; 10] = [
        TestField::Needs,
        TestField::Leaves,
        TestField::Setups,
        TestField::Resources,
        TestField::After,
        TestField::Wait,
        TestField::OpeningSteps,
        TestField::OpeningNeeds,
        TestField::GoOnFrom,
        TestField::Duration,
    ];

    /// Reads a cell of the sheets. A time or a number of opening steps that is 0 says nothing.
    pub fn parse_cell(field: TestField, text: &str) -> Result<Vec<Self>> {
        let mut test = TestCase::default();
        match field {
            _ if text.trim().is_empty() => {}
            TestField::Needs => test.needs = Entry::parse_cell(text, Side::Needs)?,
            TestField::Leaves => test.leaves = Entry::parse_cell(text, Side::Leaves)?,
            TestField::Setups => test.setups = Setup::parse_cell(text)?,
            TestField::Resources => test.resources = cell::read_links(text)?,
            TestField::After => test.after = cell::read_links(text)?,
            TestField::Wait => test.wait = Some(Millis::parse_elapsed(text)?),
            TestField::OpeningNeeds => test.opening_needs = cell::read_links(text)?,
            TestField::GoOnFrom => test.go_on_from = text.trim().to_owned(),
            TestField::Duration => {
                test.duration = Some(Millis::parse_elapsed(text)?).filter(|&duration| duration > Millis(0));
            }
            _ => match read_whole_number(text.trim()) {
                Some(count) => test.opening_steps = count as usize,
                None => refuse!("\"{text}\" is not a whole number of steps"),
            },
        }
        Ok(Self::all_in(&test))
    }

    pub fn all_in(test: &TestCase) -> Vec<Self> {
        let mut all = Vec::new();
        all.extend(test.needs.iter().cloned().map(Self::Needs));
        all.extend(test.leaves.iter().cloned().map(Self::Leaves));
        all.extend(test.setups.iter().cloned().map(Self::Setup));
        all.extend(test.resources.iter().cloned().map(Self::Resource));
        all.extend(test.after.iter().cloned().map(Self::After));
        if let Some(wait) = test.wait
            && wait > Millis(0)
        {
            all.push(Self::Wait(wait));
        }
        if test.opening_steps > 0 {
            all.push(Self::OpeningSteps(test.opening_steps));
        }
        all.extend(test.opening_needs.iter().cloned().map(Self::OpeningNeed));
        if !test.go_on_from.is_empty() {
            all.push(Self::GoOnFrom(test.go_on_from.clone()));
        }
        all.extend(test.duration.map(Self::Duration));
        all
    }

    pub fn field(&self) -> TestField {
        match self {
            Self::Needs(_) => TestField::Needs,
            Self::Leaves(_) => TestField::Leaves,
            Self::Setup(_) => TestField::Setups,
            Self::Resource(_) => TestField::Resources,
            Self::After(_) => TestField::After,
            Self::Wait(_) => TestField::Wait,
            Self::OpeningSteps(_) => TestField::OpeningSteps,
            Self::OpeningNeed(_) => TestField::OpeningNeeds,
            Self::GoOnFrom(_) => TestField::GoOnFrom,
            Self::Duration(_) => TestField::Duration,
        }
    }

    /// It speaks of the test's steps, and not of its preparation.
    pub fn is_about_steps(&self) -> bool {
        matches!(self, Self::OpeningSteps(_) | Self::OpeningNeed(_) | Self::GoOnFrom(_) | Self::Duration(_))
    }

    /// The data item that it names, and the kind that it takes the item for.
    pub fn data(&self) -> Option<(&Link<Data>, Kind)> {
        match self {
            Self::Needs(entry) | Self::Leaves(entry) if entry.amount == Amount::Reset => None,
            Self::Needs(entry) | Self::Leaves(entry) => Some((&entry.name, entry.kind())),
            Self::Setup(setup) if setup.value.is_some() => Some((&setup.name, Kind::Flag)),
            Self::Setup(setup) => Some((&setup.name, Kind::Config)),
            Self::Resource(resource) => Some((resource, Kind::Resource)),
            _ => None,
        }
    }

    pub fn names(&self, data: &str) -> bool {
        self.data().is_some_and(|(name, _)| same(name, data))
    }

    pub fn rename_data(&mut self, old: &str, new: &str) {
        if self.names(old) || matches!(self, Self::OpeningNeed(data) if same(data, old)) {
            self.set_data(new);
        }
    }

    pub fn set_data(&mut self, name: &str) {
        match self {
            Self::Needs(entry) | Self::Leaves(entry) => entry.name = name.into(),
            Self::Setup(setup) => setup.name = name.into(),
            Self::Resource(data) | Self::OpeningNeed(data) => *data = name.into(),
            _ => {}
        }
    }

    /// Whether a test can hold only one of the two.
    pub fn competes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Needs(one), Self::Needs(other)) => one.is_about_the_same(other),
            (Self::Leaves(one), Self::Leaves(other)) => one.is_about_the_same(other),
            (Self::Setup(one), Self::Setup(other)) => same(&one.name, &other.name),
            (Self::Resource(one), Self::Resource(other)) => same(one, other),
            (Self::After(one), Self::After(other)) => same(one, other),
            (Self::OpeningNeed(one), Self::OpeningNeed(other)) => same(one, other),
            // The other fields hold one value.
            _ => self.field() == other.field(),
        }
    }

    /// Equal but for letter case.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        self.competes_with(other) && same(&self.to_string(), &other.to_string())
    }

    pub fn add_to(&self, test: &mut TestCase) {
        match self.clone() {
            Self::Needs(entry) => test.needs.push(entry),
            Self::Leaves(entry) => test.leaves.push(entry),
            Self::Setup(setup) => test.setups.push(setup),
            Self::Resource(resource) => test.resources.push(resource),
            Self::After(earlier) => test.after.push(earlier),
            Self::Wait(time) => test.wait = Some(time),
            Self::OpeningSteps(count) => test.opening_steps = count,
            Self::OpeningNeed(data) => test.opening_needs.push(data),
            Self::GoOnFrom(place) => test.go_on_from = place,
            Self::Duration(time) => test.duration = Some(time),
        }
    }

    /// `old` competes with this one.
    pub fn put_in_place_of(&self, old: &Self, test: &mut TestCase) {
        if let (Self::Needs(new), Self::Needs(old)) = (self, old)
            && let Some(need) = test.needs.iter_mut().find(|need| *need == old)
        {
            *need = new.clone();
        } else {
            old.remove_from(test);
            self.add_to(test);
        }
    }

    pub fn remove_from(&self, test: &mut TestCase) {
        match self {
            Self::Needs(entry) => test.needs.retain(|other| other != entry),
            Self::Leaves(entry) => test.leaves.retain(|other| other != entry),
            Self::Setup(setup) => test.setups.retain(|other| other != setup),
            Self::Resource(resource) => test.resources.retain(|other| other != resource),
            Self::After(earlier) => test.after.retain(|other| other != earlier),
            Self::Wait(time) if test.wait == Some(*time) => test.wait = None,
            Self::OpeningSteps(count) if test.opening_steps == *count => test.opening_steps = 0,
            Self::OpeningNeed(data) => test.opening_needs.retain(|other| other != data),
            Self::GoOnFrom(place) if test.go_on_from == *place => test.go_on_from.clear(),
            Self::Duration(time) if test.duration == Some(*time) => test.duration = None,
            Self::Wait(_) | Self::OpeningSteps(_) | Self::GoOnFrom(_) | Self::Duration(_) => {}
        }
    }
}

impl Entry {
    /// The kind that the entry takes its data for.
    pub fn kind(&self) -> Kind {
        if self.amount.is_of_setting() { Kind::Setting } else { Kind::Count }
    }
}

/// As it stands in its cell.
impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Needs(entry) | Self::Leaves(entry) => entry.fmt(f),
            Self::Setup(setup) => setup.fmt(f),
            Self::Resource(data) | Self::OpeningNeed(data) => f.write_str(&cell::quote(data, false)),
            Self::After(test) => f.write_str(&cell::quote(test, false)),
            Self::Wait(time) | Self::Duration(time) => f.write_str(&time.typed()),
            Self::GoOnFrom(place) => f.write_str(place),
            Self::OpeningSteps(count) => count.fmt(f),
        }
    }
}

impl Claim {
    pub fn new(statement: Statement, words: &str, reader: Reader) -> Self {
        Self { statement, words: words.trim().to_owned(), reader, review: Review::Open }
    }

    pub fn is_open(&self) -> bool {
        self.review == Review::Open
    }

    pub fn is_rejected(&self) -> bool {
        self.review == Review::Rejected
    }

    /// The pairs of statements that one reader makes of one test and that cannot both hold.
    pub fn contradictions(claims: &[Self]) -> Vec<(&Statement, &Statement)> {
        let standing: Vec<&Self> = claims.iter().filter(|claim| !claim.is_rejected()).collect();
        let mut pairs = Vec::new();
        for (index, claim) in standing.iter().enumerate() {
            let contradicts = |other: &&&Self| {
                other.reader == claim.reader
                    && other.statement.competes_with(&claim.statement)
                    && !other.statement.says_the_same_as(&claim.statement)
            };
            if let Some(earlier) = standing[..index].iter().find(contradicts) {
                pairs.push((&earlier.statement, &claim.statement));
            }
        }
        pairs
    }
}
