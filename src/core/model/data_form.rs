//! A data item to and from its cells of text.

use super::form::{Field, Form, FormResult, read_optional, read_whole_number, read_yes, yes_or_empty};
use super::{Data, Entry, Kind, Millis, Side, cell, limits};
use crate::error::{Error, Result, refuse};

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
    Needs,
    Leaves,
    CountsAs,
    Plural,
    Wording,
    Shared,
    Units,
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
        (Self::Needs, "needs"),
        (Self::Leaves, "leaves"),
        (Self::CountsAs, "counts_as"),
        (Self::Plural, "plural"),
        (Self::Wording, "wording"),
        (Self::Shared, "shared"),
        (Self::Units, "units"),
    ];

    fn index(self) -> usize {
        self as usize
    }
}

impl Data {
    /// A whole item, as a row of a sheet gives it.
    pub fn from_form(form: &Form<DataField>) -> FormResult<Self, DataField> {
        if form[DataField::Name].trim().is_empty() {
            return Err(vec![(DataField::Name, Error::new("the name is missing"))]);
        }
        let data = Self::default().with_fields(form, &DataField::all())?;
        let errors = data.contradictions();
        if errors.is_empty() { Ok(data) } else { Err(errors) }
    }

    /// This item with just `fields` taken from `form`. Every field is read even after a bad one, to mark all at once.
    pub fn with_fields(&self, form: &Form<DataField>, fields: &[DataField]) -> FormResult<Self, DataField> {
        let mut data = self.clone();
        let mut errors = Vec::new();
        for &field in fields {
            if let Err(error) = data.set_cell(field, form[field].trim()) {
                errors.push((field, error));
            }
        }
        data.fill_in_empty_times(form, fields, self.kind);
        // What `initial` may hold depends on the kind, so it is read last.
        match read_initial(&data.initial, data.kind) {
            Ok(initial) => data.initial = initial,
            Err(error) => errors.push((DataField::Initial, error)),
        }
        if errors.is_empty() { Ok(data) } else { Err(errors) }
    }

    /// An empty time is assumed, and not free. A value with none takes its setting's.
    fn fill_in_empty_times(&mut self, form: &Form<DataField>, fields: &[DataField], kind_before: Kind) {
        let is_empty = |field| form[field].trim().is_empty();
        if fields.contains(&DataField::Add) {
            self.takes_settings_time = is_empty(DataField::Add);
            if is_empty(DataField::Add) && self.kind != Kind::Value {
                self.add = Millis::ASSUMED;
                self.assumed = true;
            }
        }
        self.takes_settings_time &= self.kind == Kind::Value;
        if fields.contains(&DataField::Remove) || self.kind != kind_before {
            self.remove_is_assumed = self.kind == Kind::Count && is_empty(DataField::Remove);
            if self.remove_is_assumed {
                self.remove = Millis::ASSUMED;
            }
        }
    }

    fn set_cell(&mut self, field: DataField, text: &str) -> Result<()> {
        let time = |text: &str| Millis::parse(text, Millis::SECOND);
        match field {
            DataField::Name => self.name = text.into(),
            DataField::Kind => self.kind = read_optional(text, Kind::parse)?.unwrap_or_default(),
            DataField::Add => self.add = read_optional(text, time)?.unwrap_or_default(),
            DataField::Remove => self.remove = read_optional(text, time)?.unwrap_or_default(),
            DataField::Clear => self.clear = read_optional(text, time)?,
            DataField::Initial => self.initial = text.into(),
            DataField::Within => self.within = text.into(),
            DataField::Needs => self.needs = Entry::parse_cell(text, Side::Needs)?,
            DataField::Leaves => self.leaves = Entry::parse_cell(text, Side::Leaves)?,
            DataField::CountsAs => self.counts_as = cell::read_names(text)?,
            DataField::Feature => self.feature = text.into(),
            DataField::Description => self.description = text.into(),
            DataField::Plural => self.plural = text.into(),
            DataField::Wording => self.wording = text.into(),
            DataField::Assumed => self.assumed = read_yes(text)?,
            DataField::Shared => self.shared = read_yes(text)?,
            DataField::Units => self.units = read_optional(text, read_units)?,
        }
        Ok(())
    }

    pub fn to_form(&self) -> Form<DataField> {
        Form::filled(|field| self.cell(field))
    }

    pub fn cell(&self, field: DataField) -> String {
        match field {
            DataField::Name => self.name.clone(),
            DataField::Kind => self.kind.word().into(),
            DataField::Add if self.takes_settings_time => String::new(),
            DataField::Add => self.add.cell(),
            DataField::Remove if self.remove_is_assumed => String::new(),
            DataField::Remove if self.kind != Kind::Count && self.remove == Millis(0) => String::new(),
            DataField::Remove => self.remove.cell(),
            DataField::Clear => self.clear.map(Millis::cell).unwrap_or_default(),
            DataField::Initial => self.initial.clone(),
            DataField::Within => self.within.to_string(),
            DataField::Needs => cell::write(&self.needs),
            DataField::Leaves => cell::write(&self.leaves),
            DataField::CountsAs => cell::write_names(&self.counts_as),
            DataField::Feature => self.feature.clone(),
            DataField::Description => self.description.clone(),
            DataField::Plural => self.plural.clone(),
            DataField::Wording => self.wording.clone(),
            DataField::Assumed => yes_or_empty(self.assumed),
            DataField::Shared => yes_or_empty(self.shared),
            DataField::Units => self.units.map(|units| units.to_string()).unwrap_or_default(),
        }
    }
}

fn read_units(text: &str) -> Result<u32> {
    match read_whole_number(text) {
        Some(units @ 1..) => Ok(units),
        _ => refuse!("\"{text}\" is not a whole number from 1; leave it empty where every tester has one"),
    }
}

fn read_initial(text: &str, kind: Kind) -> Result<String> {
    if text.is_empty() || (text == "?" && kind != Kind::Count) {
        return Ok(String::new());
    }
    if kind != Kind::Count {
        return Ok(text.to_owned());
    }
    match read_whole_number(text) {
        Some(count @ 0..=limits::COUNT) => Ok(count.to_string()),
        _ => refuse!("\"{text}\" is not a whole number from 0 to the limit of {}", limits::with_commas(limits::COUNT)),
    }
}
