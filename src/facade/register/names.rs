//! Every name that a project uses, by what it names.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::DataKind;
use crate::core::model::{Amount, Data, Device, Entry, Key, Kind, TestCase, cell};
use crate::facade::ProjectView;

/// Names in alphabetical order, each spelt as it was first met.
#[derive(Default)]
pub struct NameSet(BTreeMap<Key, String>);

pub(super) const MOST_OFFERED: usize = 100;

static NO_NAMES: NameSet = NameSet(BTreeMap::new());

impl NameSet {
    pub fn add(&mut self, name: &str) {
        if !name.is_empty() {
            self.0.entry(Key::of(name)).or_insert_with(|| name.to_owned());
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(&Key::of(name))
    }

    pub fn iter(&self) -> impl Iterator<Item = &String> {
        self.0.values()
    }

    /// Those that begin with what was typed, then those that hold it.
    pub fn like(&self, typed: &str) -> Vec<String> {
        let typed = Key::of(typed.trim_start().trim_start_matches('"'));
        let mut beginning = Vec::new();
        let mut holding = Vec::new();
        for (key, name) in &self.0 {
            match key.as_str().find(typed.as_str()) {
                Some(0) => beginning.push(name),
                Some(_) => holding.push(name),
                None => {}
            }
        }
        beginning.into_iter().chain(holding).take(MOST_OFFERED).cloned().collect()
    }
}

#[derive(Default)]
pub struct Names {
    /// What a device holds: counts and settings.
    pub held: NameSet,
    pub counts: NameSet,
    pub settings: NameSet,
    pub setups: NameSet,
    pub resources: NameSet,
    pub tests: NameSet,
    pub suites: NameSet,
    pub features: NameSet,
    pub clusters: NameSet,
    pub roles: NameSet,
    pub covers: NameSet,
    pub testers: NameSet,
    /// Until some test uses a device other than the usual one, devices stay out of sight.
    pub has_second_device: bool,
    /// Of the data that the project lists.
    kinds: BTreeMap<Key, Kind>,
    /// Of the data that only tests name.
    unlisted_kinds: BTreeMap<Key, Kind>,
    values: BTreeMap<Key, NameSet>,
    titles: BTreeMap<Key, String>,
    counts_by_plural: BTreeMap<Key, String>,
}

impl Names {
    pub fn of(view: &ProjectView) -> Self {
        let project = view.project();
        let mut names = Self { has_second_device: view.has_second_device(), ..Self::default() };
        names.roles.add("PUT");
        names.roles.add("AUX");
        for data in project.data.values() {
            names.add_listed(data);
        }
        for test in project.tests.values() {
            names.add_test(test);
        }
        for cluster in project.clusters.names() {
            names.clusters.add(cluster);
        }
        for run in project.runs.values() {
            names.testers.add(&run.tester);
        }
        names
    }

    /// As the project lists it, or else as tests use it.
    pub fn kind_of(&self, data: &str) -> Option<DataKind> {
        let key = Key::of(data);
        let kind = self.kinds.get(&key).or(self.unlisted_kinds.get(&key))?;
        Some(DataKind::from(*kind))
    }

    /// The count that a tester means by words that name no data: Account for "an account" or "accounts".
    pub(super) fn count_meant_by(&self, words: &str) -> Option<&String> {
        if self.kind_of(words).is_some() {
            return None;
        }
        let words = words.trim().to_lowercase();
        let noun = ["a ", "an ", "the "].iter().find_map(|article| words.strip_prefix(article)).unwrap_or(&words);
        if let Some(count) = self.counts_by_plural.get(&Key::of(noun)) {
            return Some(count);
        }
        for ending in ["", "s", "es"] {
            if let Some(singular) = noun.strip_suffix(ending)
                && let Some(count) = self.counts.0.get(&Key::of(singular))
            {
                return Some(count);
            }
        }
        None
    }

    pub fn is_listed(&self, data: &str) -> bool {
        self.kinds.contains_key(&Key::of(data))
    }

    /// Of a setting or a flag.
    pub fn values_of(&self, data: &str) -> &NameSet {
        self.values.get(&Key::of(data)).unwrap_or(&NO_NAMES)
    }

    /// With on and off, unless the flag is known to take other values.
    pub fn values_of_flag(&self, flag: &str) -> &NameSet {
        static ON_AND_OFF: LazyLock<NameSet> =
            LazyLock::new(|| NameSet(["on", "off"].map(|value| (Key::of(value), value.to_owned())).into()));
        let known = self.values_of(flag);
        if known.iter().all(|value| ON_AND_OFF.contains(value)) { &ON_AND_OFF } else { known }
    }

    /// Settings with their values that hold what was typed.
    pub(super) fn values_like(&self, typed: &str) -> Vec<(String, String)> {
        let mut found = Vec::new();
        if typed.trim().is_empty() {
            return found;
        }
        for setting in self.settings.iter() {
            found.extend(self.values_of(setting).like(typed).into_iter().map(|value| (setting.clone(), value)));
            if found.len() >= MOST_OFFERED {
                break;
            }
        }
        found
    }

    pub fn title_of(&self, test: &str) -> &str {
        self.titles.get(&Key::of(test)).map_or("", String::as_str)
    }

    fn add_listed(&mut self, data: &Data) {
        self.add_data(&data.name, data.kind);
        self.kinds.insert(Key::of(&data.name), data.kind);
        self.features.add(&data.feature);
        if data.kind == Kind::Count && !data.plural.is_empty() {
            self.counts_by_plural.insert(Key::of(&data.plural), data.name.clone());
        }
        self.add_values_in(&data.needs);
        self.add_values_in(&data.leaves);
        if data.kind == Kind::Setting {
            self.add_value(&data.name, &data.initial);
        }
        if data.kind == Kind::Value {
            let (setting, value) = setting_and_value(&data.name);
            self.add_value(&setting, &value);
            for wider in &data.counts_as {
                self.add_value(&setting, wider);
            }
        }
    }

    fn add_test(&mut self, test: &TestCase) {
        self.tests.add(&test.id);
        self.titles.insert(Key::of(&test.id), test.description.clone());
        self.suites.add(&test.suite);
        self.features.add(&test.feature);
        for requirement in &test.covers {
            self.covers.add(requirement);
        }
        for (_, data, kind) in test.named_data() {
            if data.id().is_none() {
                self.add_data(data, kind);
                self.unlisted_kinds.entry(Key::of(data)).or_insert(kind);
            }
        }
        for setup in &test.setups {
            if let Some(value) = &setup.value {
                self.add_value(&setup.name, value);
            }
        }
        self.add_values_in(&test.needs);
        self.add_values_in(&test.leaves);
        for device in devices_of(test) {
            self.roles.add(&device.role);
        }
    }

    fn add_data(&mut self, name: &str, kind: Kind) {
        match kind {
            Kind::Count => {
                self.held.add(name);
                self.counts.add(name);
            }
            Kind::Setting => {
                self.held.add(name);
                self.settings.add(name);
            }
            Kind::Value => {}
            Kind::Resource => self.resources.add(name),
            Kind::Flag | Kind::Config => self.setups.add(name),
        }
    }

    fn add_values_in(&mut self, entries: &[Entry]) {
        for entry in entries {
            if let Amount::Value(value) = &entry.amount {
                self.add_value(&entry.name, value);
            }
        }
    }

    fn add_value(&mut self, data: &str, value: &str) {
        self.values.entry(Key::of(data)).or_default().add(value);
    }
}

impl ProjectView {
    /// Whether any test uses a device other than the usual one. It reads every test.
    pub fn has_second_device(&self) -> bool {
        let usual = Device::default();
        self.project().tests.values().any(|test| devices_of(test).any(|device| !device.is(&usual)))
    }
}

/// With repeats.
pub(super) fn devices_of(test: &TestCase) -> impl Iterator<Item = &Device> {
    test.needs.iter().chain(&test.leaves).map(|entry| &entry.device).chain(&test.devices)
}

/// The two parts of a value's name, `Page = editor`.
pub(super) fn setting_and_value(name: &str) -> (String, String) {
    match cell::split_at(name, '=', |_| true) {
        Ok((setting, Some(value))) => (cell::unquote(setting), cell::unquote(value)),
        _ => (name.to_owned(), String::new()),
    }
}

/// Whether every word of the query stands in one of the texts.
pub fn matches<'a>(query: &str, texts: impl IntoIterator<Item = &'a str>) -> bool {
    if query.is_empty() {
        return true;
    }
    let texts: Vec<&str> = texts.into_iter().collect();
    let all_text = Key::of(&texts.join("\n"));
    Key::of(query).as_str().split_whitespace().all(|word| all_text.as_str().contains(word))
}
