//! What the text in a picker could mean, each meaning with its label.

use super::names::MOST_OFFERED;
use super::open_form::NewNames;
use super::{Completion, DataKind, NameSet, Names, Quantity, Side, State, Verb, matches};
use crate::core::model::{Amount, Entry, Setup, cell, same};
use crate::error::{Result, refuse};

pub enum StatePick {
    Count(String),
    Setting(String),
    /// Entries as a sheet has them.
    Notation(String),
}

impl State {
    /// The data that fits what is typed, and then what else that could be: notation, or the name of new data.
    pub fn offers(names: &Names, side: Side, typed: &str, may_reset: bool) -> Vec<(String, StatePick)> {
        let mut offers = Vec::new();
        let mut fitting = names.held.like(typed);
        if let Some(meant) = names.count_meant_by(typed)
            && !fitting.contains(meant)
        {
            fitting.insert(0, meant.clone());
        }
        for name in fitting {
            let is_setting = names.kind_of(&name) == Some(DataKind::Setting);
            offers.push((name.clone(), if is_setting { StatePick::Setting(name) } else { StatePick::Count(name) }));
        }
        for (setting, value) in names.values_like(typed) {
            let entry = Entry::new(Amount::Value(value.clone()), &setting);
            offers.push((format!("{setting}: {value}"), StatePick::Notation(entry.to_string())));
        }
        if may_reset && side == Side::Leaves && "reset".starts_with(&typed.trim().to_lowercase()) {
            offers.push(("Reset: everything as at first".into(), StatePick::Notation("reset".into())));
        }
        let name = typed.trim();
        if is_notation(name) {
            let mut texts = Vec::from_iter(with_counts_meant(names, side, name));
            texts.extend(completed(names, typed));
            texts.push(name.to_owned());
            texts.dedup();
            for text in texts {
                if Entry::parse_cell(&text, side.into()).is_ok() {
                    offers.push((text.clone(), StatePick::Notation(text)));
                }
            }
        } else if !name.is_empty() && names.kind_of(name).is_none() {
            offers.push((format!("New count (how many): {name}"), StatePick::Count(name.to_owned())));
            offers.push((format!("New setting (which value): {name}"), StatePick::Setting(name.to_owned())));
        }
        offers
    }

    /// Makes rows of what stands in a picker. Notation is not completed, and a name is the first that it fits.
    pub fn take_typed(&mut self, names: &Names, device: usize, side: Side) -> Option<String> {
        let typed = std::mem::take(self.devices[device].typed(side));
        if is_notation(typed.trim()) || typed.trim().is_empty() {
            let text = with_counts_meant(names, side, &typed).unwrap_or(typed);
            return self.take(device, side, StatePick::Notation(text));
        }
        let first = Self::offers(names, side, &typed, true).into_iter().next();
        self.take(device, side, first.map_or(StatePick::Notation(typed), |(_, pick)| pick))
    }

    /// Gives the name of a setting whose value is still to be chosen.
    pub fn take(&mut self, device: usize, side: Side, pick: StatePick) -> Option<String> {
        match pick {
            StatePick::Count(name) => {
                // "A contact exists" is what most tests mean, and it has nothing removed for them.
                let verb = if side == Side::Needs { Verb::AtLeast } else { Verb::Adds };
                self.devices[device].put(side, &name, Quantity { verb, text: "1".into() });
                None
            }
            StatePick::Setting(name) => {
                self.devices[device].put(side, &name, Quantity { verb: Verb::Value, text: String::new() });
                Some(name)
            }
            StatePick::Notation(text) => {
                if self.put_typed(device, side, &text).is_err() {
                    *self.devices[device].typed(side) = text;
                }
                None
            }
        }
    }
}

pub(super) fn is_notation(typed: &str) -> bool {
    let first_word = typed.split_whitespace().next().unwrap_or_default();
    let is_number = !first_word.is_empty() && first_word.chars().all(|letter| letter.is_ascii_digit());
    is_number || typed.contains([';', '=', '@']) || typed.starts_with(['+', '-', '"']) || typed.starts_with("at least")
}

/// "2 Account" for "2 accounts", which would make a second item. `None` where there is nothing to mend.
fn with_counts_meant(names: &Names, side: Side, typed: &str) -> Option<String> {
    let mut entries = Entry::parse_cell(typed, side.into()).ok()?;
    let mut is_mended = false;
    for entry in entries.iter_mut().filter(|entry| !entry.amount.is_of_setting()) {
        if let Some(meant) = names.count_meant_by(&entry.name) {
            entry.name = meant.as_str().into();
            is_mended = true;
        }
    }
    if is_mended { Some(cell::write(entries)) } else { None }
}

/// The ways to end the last entry. A setting's name is followed by each of its values.
fn completed(names: &Names, typed: &str) -> Vec<String> {
    let completion = Completion::Entries(names);
    let mut texts = Vec::new();
    for offer in completion.offers(typed) {
        if offer.text.ends_with("= ") {
            texts.extend(completion.offers(&offer.text).into_iter().map(|with_value| with_value.text));
        } else {
            texts.push(offer.text);
        }
    }
    texts
}

/// A list of names, and what stands in its picker, which counts as typed.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct PickedNames {
    pub names: Vec<String>,
    pub typed: String,
}

impl PickedNames {
    pub(super) fn of(names: &[impl AsRef<str>]) -> Self {
        Self { names: names.iter().map(|name| name.as_ref().to_owned()).collect(), typed: String::new() }
    }

    /// `noun` is what a name that is not known would become.
    pub fn offers(known: &NameSet, noun: &str, typed: &str) -> Vec<(String, Vec<String>)> {
        let mut offers: Vec<_> = known.like(typed).into_iter().map(|name| (name.clone(), vec![name])).collect();
        let name = typed.trim();
        if name.contains(';') {
            offers.extend(cell::read_names(name).map(|names| (name.to_owned(), names)));
        } else if !name.is_empty() && !known.contains(name) {
            offers.push((format!("New {noun}: {name}"), vec![name.to_owned()]));
        }
        offers
    }

    /// Tests are found by their ids, and then by their titles.
    pub fn test_offers(names: &Names, typed: &str) -> Vec<(String, Vec<String>)> {
        if typed.contains(';') {
            return cell::read_names(typed).map(|ids| (typed.to_owned(), ids)).into_iter().collect();
        }
        let mut ids = names.tests.like(typed);
        let by_title = names.tests.iter().filter(|id| matches(typed, [names.title_of(id)]) && !ids.contains(id));
        let by_title: Vec<String> = by_title.take(MOST_OFFERED.saturating_sub(ids.len())).cloned().collect();
        ids.extend(by_title);
        ids.into_iter().map(|id| (format!("{id} {}", names.title_of(&id)).trim().to_owned(), vec![id])).collect()
    }

    pub fn take(&mut self, names: Vec<String>) {
        for name in names {
            if self.names.iter().all(|known| !same(known, &name)) {
                self.names.push(name);
            }
        }
    }

    pub fn take_typed(&mut self) {
        if let Ok(names) = cell::read_names(&self.typed) {
            self.take(names);
            self.typed.clear();
        }
    }

    pub(super) fn all(&self) -> Result<Vec<String>> {
        let mut all = self.clone();
        all.take(cell::read_names(&self.typed)?);
        Ok(all.names)
    }

    pub(super) fn cell(&self) -> Result<String> {
        Ok(cell::write_names(&self.all()?))
    }

    pub(super) fn rename(&mut self, new_names: &NewNames) {
        for name in &mut self.names {
            new_names.apply(name);
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct SetupRow {
    pub name: String,
    /// `None` for a configuration.
    pub value: Option<String>,
}

impl SetupRow {
    fn of(setup: &Setup) -> Self {
        Self { name: setup.name.to_string(), value: setup.value.clone() }
    }
}

/// A test's flags and configurations, and what stands in their picker.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct PickedSetups {
    pub rows: Vec<SetupRow>,
    pub typed: String,
}

impl PickedSetups {
    pub(super) fn of(setups: &[Setup]) -> Self {
        Self { rows: setups.iter().map(SetupRow::of).collect(), typed: String::new() }
    }

    pub fn offers(names: &Names, typed: &str) -> Vec<(String, Vec<SetupRow>)> {
        let flag = |name: &str| vec![SetupRow { name: name.to_owned(), value: Some(String::new()) }];
        let configuration = |name: &str| vec![SetupRow { name: name.to_owned(), value: None }];
        let mut offers = Vec::new();
        for name in names.setups.like(typed) {
            let rows = if names.kind_of(&name) == Some(DataKind::Flag) { flag(&name) } else { configuration(&name) };
            offers.push((name, rows));
        }
        let name = typed.trim();
        if name.contains([';', '=']) {
            let completed = Completion::Setups(names).offers(typed).into_iter().map(|offer| offer.text);
            for text in completed.chain([name.to_owned()]) {
                if let Ok(setups) = Setup::parse_cell(&text) {
                    offers.push((text, Self::of(&setups).rows));
                }
            }
        } else if !name.is_empty() && names.kind_of(name).is_none() {
            offers.push((format!("New flag, with a value: {name}"), flag(name)));
            offers.push((format!("New configuration: {name}"), configuration(name)));
        }
        offers
    }

    pub fn take(&mut self, rows: Vec<SetupRow>) {
        for row in rows {
            self.rows.retain(|known| !same(&known.name, &row.name));
            self.rows.push(row);
        }
    }

    pub fn take_typed(&mut self) {
        if let Ok(setups) = Setup::parse_cell(&self.typed) {
            self.take(Self::of(&setups).rows);
            self.typed.clear();
        }
    }

    pub(super) fn cell(&self) -> Result<String> {
        let mut setups = Vec::new();
        for SetupRow { name, value } in &self.rows {
            let value = value.as_deref().map(|value| value.trim().to_owned());
            if value.as_deref() == Some("") {
                refuse!("choose or type a value for {name}");
            }
            setups.push(Setup { name: name.as_str().into(), value });
        }
        setups.extend(Setup::parse_cell(&self.typed)?);
        Ok(cell::write(setups))
    }
}
