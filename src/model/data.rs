//! Counts, settings, resources and setups, with the time that each takes.

use super::form::{Faults, Field, Form, yes_or_empty};
use super::{Millis, limits, same};
use crate::error::{Result, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Kind {
    #[default]
    Count,
    Setting,
    Resource,
    Flag,
    Config,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Count, Self::Setting, Self::Resource, Self::Flag, Self::Config];

    pub fn word(self) -> &'static str {
        ["count", "setting", "resource", "flag", "config"][self as usize]
    }

    pub fn parse(text: &str) -> Result<Self> {
        let text = if same(text, "configuration") { "config" } else { text };
        match Self::ALL.into_iter().find(|kind| same(kind.word(), text)) {
            Some(kind) => Ok(kind),
            None => refuse!("\"{text}\" is not a kind: type count, setting, resource, flag or config"),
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
        }
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Data {
    pub name: String,
    pub kind: Kind,
    /// To add one of a count; the whole time of any other kind.
    pub add: Millis,
    pub remove: Millis,
    pub clear: Option<Millis>,
    /// A number for a count, a value for a setting; empty for 0 or unknown.
    pub initial: String,
    pub within: String,
    pub feature: String,
    pub description: String,
    /// Nobody has timed it.
    pub assumed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DataField {
    Name,
    Kind,
    Add,
    Remove,
    Clear,
    Initial,
    Within,
    Feature,
    Description,
    Assumed,
}

impl Field for DataField {
    const COLUMNS: &'static [(Self, &'static str)] = &[
        (Self::Name, "name"),
        (Self::Kind, "kind"),
        (Self::Add, "add"),
        (Self::Remove, "remove"),
        (Self::Clear, "clear"),
        (Self::Initial, "initial"),
        (Self::Within, "within"),
        (Self::Feature, "feature"),
        (Self::Description, "description"),
        (Self::Assumed, "assumed"),
    ];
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

    pub fn from_form(form: &Form<DataField>) -> std::result::Result<Self, Faults<DataField>> {
        let mut form = form.reader();
        let time = |text: &str| Millis::parse(text, Millis::SECOND);
        let kind = form.read(DataField::Kind, Kind::parse).unwrap_or_default();
        let data = Self {
            name: form.required(DataField::Name),
            kind,
            add: form.read(DataField::Add, time).unwrap_or_default(),
            remove: form.read(DataField::Remove, time).unwrap_or_default(),
            clear: form.read(DataField::Clear, time),
            initial: form.read(DataField::Initial, |text| initial(text, kind)).unwrap_or_default(),
            within: form.text(DataField::Within),
            feature: form.text(DataField::Feature),
            description: form.text(DataField::Description),
            assumed: form.yes(DataField::Assumed).unwrap_or(false),
        };
        if kind != Kind::Count && !data.within.is_empty() {
            form.fault(DataField::Within, "only a count can be within another");
        }
        form.finish(data)
    }

    pub fn to_form(&self) -> Form<DataField> {
        Form::filled(|field| match field {
            DataField::Name => self.name.clone(),
            DataField::Kind => self.kind.word().into(),
            DataField::Add => self.add.cell(),
            DataField::Remove if self.remove == Millis(0) => String::new(),
            DataField::Remove => self.remove.cell(),
            DataField::Clear => self.clear.map(Millis::cell).unwrap_or_default(),
            DataField::Initial => self.initial.clone(),
            DataField::Within => self.within.clone(),
            DataField::Feature => self.feature.clone(),
            DataField::Description => self.description.clone(),
            DataField::Assumed => yes_or_empty(self.assumed),
        })
    }
}

fn initial(text: &str, kind: Kind) -> Result<String> {
    if kind != Kind::Count {
        return Ok(if text == "?" { String::new() } else { text.to_owned() });
    }
    // A spreadsheet may show 4 as 4.0.
    let whole =
        text.split_once(['.', ',']).filter(|(_, tail)| matches!(*tail, "0" | "00")).map_or(text, |(head, _)| head);
    match whole.parse() {
        Ok(count @ 0..=limits::COUNT) => Ok(count.to_string()),
        _ => refuse!("\"{text}\" is not a whole number from 0 to the limit of {}", limits::with_commas(limits::COUNT)),
    }
}

/// Tests that must run one after another. They name it; it is listed so that it can be described, or be empty.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Cluster {
    pub name: String,
    pub description: String,
}
