//! One line of preparation, as the guide and the run show it.

use super::{Data, Entry, Link, Millis, links_in};

/// What the tester does to one data item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    /// Brings data back to its initial state, between two setup groups.
    Clearing,
    SetUp,
    /// A look at a need that is in doubt.
    Check,
    Clear,
    Remove,
    Add,
    Set,
    GetReady,
    MakeSure,
}

impl Work {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Clearing => "Clear up",
            Self::SetUp => "Set up",
            Self::Check => "Check",
            Self::Clear => "Clear",
            Self::Remove => "Remove",
            Self::Add => "Add",
            Self::Set => "Set",
            Self::GetReady => "Get ready",
            Self::MakeSure => "Make sure",
        }
    }

    /// It is done once for a whole setup group, before its first test.
    pub fn is_for_setup_group(self) -> bool {
        matches!(self, Self::Clearing | Self::SetUp)
    }
}

/// One line of a step's preparation.
#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    pub work: Work,
    pub data: Link<Data>,
    /// How many are added or removed; 1 for other work.
    pub count: u64,
    /// The value that a setting or a flag gets.
    pub value: String,
    /// Empty for what the whole bench shares.
    pub device: String,
    /// The sentence in the data's own words. Empty for the usual one.
    pub wording: String,
    /// The description of the data, or of the value.
    pub how: String,
    /// Why the tester must look first: "TC_9 failed". Empty where nothing is in doubt.
    pub doubt: String,
    /// The need that it meets or checks, and then what its recipe leaves.
    pub makes: Vec<Entry>,
    pub time: Millis,
    pub assumed: bool,
    /// The time that it took in a run, once it is ticked.
    pub measured: Option<Millis>,
}

links_in!(Task: data, makes);

impl Task {
    pub fn is_check(&self) -> bool {
        self.work == Work::Check
    }

    /// "Add 2 Email". A name can be any words, such as "Signed in as", so amid other words it stands in quotes.
    pub fn sentence(&self) -> String {
        let (verb, data) = (self.work.verb(), &self.data);
        match self.work {
            _ if !self.wording.is_empty() => self.wording.clone(),
            Work::Add | Work::Remove => format!("{verb} {} {data}", self.count),
            Work::Clear => format!("Clear all {data}"),
            Work::MakeSure | Work::Check | Work::Clearing => format!("{verb}: {data}"),
            Work::GetReady => format!("Get “{data}” ready"),
            Work::Set | Work::SetUp if !self.value.is_empty() => format!("Set “{data}” to “{}”", self.value),
            Work::Set | Work::SetUp => format!("{verb} “{data}”"),
        }
    }

    pub fn sentence_on_device(&self) -> String {
        if self.device.is_empty() { self.sentence() } else { format!("On {}: {}", self.device, self.sentence()) }
    }
}
