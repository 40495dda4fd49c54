//! Counts, settings, resources and setups, with the time that each takes.

use super::form::FieldErrors;
use super::{Amount, DataField, Device, Entry, Link, Linkable, Millis, Named, Project, Target, links_in, same};
use crate::error::{Error, Result, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Kind {
    #[default]
    Count,
    Setting,
    Resource,
    Flag,
    Config,
    /// One value of a setting, with a time or a recipe of its own. Its name is `Page = editor`.
    Value,
}

impl Kind {
    pub const ALL: [Self; 6] = [Self::Count, Self::Setting, Self::Resource, Self::Flag, Self::Config, Self::Value];

    pub fn word(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Setting => "setting",
            Self::Resource => "resource",
            Self::Flag => "flag",
            Self::Config => "config",
            Self::Value => "value",
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let text = if same(text, "configuration") { "config" } else { text };
        match Self::ALL.into_iter().find(|kind| same(kind.word(), text)) {
            Some(kind) => Ok(kind),
            None => refuse!("\"{text}\" is not a kind: type count, setting, resource, flag, config or value"),
        }
    }

    /// How a test names data of this kind.
    pub fn usage(self, name: &str) -> String {
        match self {
            Self::Count => format!("write \"1 {name}\" under needs or leaves"),
            Self::Setting => format!("write \"{name} = value\" under needs or leaves"),
            Self::Resource => "name it under resources".into(),
            Self::Flag => format!("write \"{name} = value\" under setups"),
            Self::Config => "name it under setups, with no value".into(),
            Self::Value => format!("write {name} under needs or leaves, without quotes"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Data {
    pub name: String,
    pub kind: Kind,
    /// To add one of a count; the whole time of any other kind.
    pub add: Millis,
    /// A value whose time was left empty.
    pub takes_settings_time: bool,
    pub remove: Millis,
    /// A count whose time to remove one was left empty.
    pub remove_is_assumed: bool,
    pub clear: Option<Millis>,
    /// A number for a count, a value for a setting; empty for 0 or unknown.
    pub initial: String,
    pub within: Link<Data>,
    /// The recipe: what preparing this data needs.
    pub needs: Vec<Entry>,
    /// The recipe: what preparing this data leaves.
    pub leaves: Vec<Entry>,
    /// Wider names for a value: `admin` counts as `anyone`.
    pub counts_as: Vec<String>,
    /// It exists once for the whole team, as on a test server.
    pub shared: bool,
    /// How many of a resource the team has. `None` where every tester has one.
    pub units: Option<u32>,
    pub feature: String,
    pub description: String,
    /// What the guide calls several of a count: "contacts". Empty where it is not given.
    pub plural: String,
    /// How the guide says the act of preparing it: "Sign in as {}". Empty for the usual verb.
    pub wording: String,
    /// Nobody has timed it.
    pub assumed: bool,
}

links_in!(Data: within, needs, leaves);

impl Linkable for Data {
    const TARGET: Target = Target::Data;
}

impl Named for Data {
    fn name(&self) -> &str {
        &self.name
    }
}

impl Data {
    /// What stands in for data that no table lists.
    pub fn assumed(name: &str, kind: Kind) -> Self {
        let remove = if kind == Kind::Count { Millis::ASSUMED } else { Millis(0) };
        Self { name: name.to_owned(), kind, add: Millis::ASSUMED, remove, assumed: true, ..Self::default() }
    }

    pub fn initial_count(&self) -> u32 {
        self.initial.parse().unwrap_or(0)
    }

    /// What is wrong with the item by itself, whatever project it is in.
    pub fn contradictions(&self) -> FieldErrors<DataField> {
        let mut errors = Vec::new();
        if self.kind != Kind::Count && !self.within.is_empty() {
            errors.push((DataField::Within, Error::new("only a count can be within another")));
        }
        if self.kind == Kind::Value && self.setting_and_value().is_none() {
            errors
                .push((DataField::Name, Error::new("the name of a value has its setting in it, as in Page = editor")));
        }
        if self.kind != Kind::Value && !self.counts_as.is_empty() {
            errors.push((DataField::CountsAs, Error::new("only a value of a setting can count as another")));
        }
        if self.kind != Kind::Resource && self.units.is_some() {
            errors.push((DataField::Units, Error::new("only a resource has units; other data can be shared")));
        }
        if self.kind == Kind::Value && self.shared {
            errors.push((DataField::Shared, Error::new("a setting is shared as a whole: mark its own row")));
        }
        if let Some(error) = Entry::clashing_needs(&self.needs) {
            errors.push((DataField::Needs, error));
        }
        for (field, entries) in [(DataField::Needs, &self.needs), (DataField::Leaves, &self.leaves)] {
            if !entries.is_empty() && !matches!(self.kind, Kind::Count | Kind::Setting | Kind::Value) {
                errors.push((field, Error::new("only a count, a setting or a value can have a recipe")));
            } else if entries.iter().any(|entry| entry.amount == Amount::Reset || !entry.device.is(&Device::default()))
            {
                errors.push((field, Error::new("a recipe is on the device that is prepared, with no @ and no reset")));
            }
        }
        errors
    }

    pub fn several(&self) -> &str {
        if self.plural.is_empty() { &self.name } else { &self.plural }
    }

    /// A need as the tester looks for it: "exactly 2 contacts", "at least 1 contact", "Language “de”".
    pub fn need_in_words(&self, amount: &Amount) -> String {
        match amount {
            _ if self.kind == Kind::Resource => format!("“{}” ready", self.name),
            Amount::Value(value) => format!("{} “{value}”", self.name),
            Amount::Exactly(0) => format!("no {}", self.several()),
            Amount::Exactly(count) => format!("exactly {}", self.counted((*count).into())),
            Amount::AtLeast(count) => format!("at least {}", self.counted((*count).into())),
            Amount::More(_) | Amount::Fewer(_) | Amount::Unknown | Amount::Reset => self.name.clone(),
        }
    }

    /// "1 contact", "2 contacts". Data with no plural keeps its name as it is.
    pub fn counted(&self, count: u64) -> String {
        if self.plural.is_empty() {
            return format!("{count} {}", self.name);
        }
        if count != 1 {
            return format!("{count} {}", self.plural);
        }
        // The plural shows whether the name is written with a capital inside a sentence.
        let mut letters = self.name.chars();
        match letters.next() {
            Some(first) if self.plural.starts_with(char::is_lowercase) => {
                format!("1 {}{}", first.to_lowercase(), letters.as_str())
            }
            _ => format!("1 {}", self.name),
        }
    }
}

impl Project {
    /// Also for a link that has only a name yet.
    pub fn data_of(&self, link: &Link<Data>) -> Option<&Data> {
        let found = if link.id().is_some() { self.data.linked(link) } else { self.data.named(link) };
        found.map(|(_, data)| data.as_ref())
    }
}
