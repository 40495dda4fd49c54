//! The names that fields complete to.

use std::collections::BTreeMap;

use crate::facade::{Amount, Key, Kind, Project, cell};

#[derive(Default)]
pub struct NameSet(BTreeMap<Key, String>);

impl NameSet {
    fn add(&mut self, name: &str) {
        if !name.is_empty() {
            self.0.entry(Key::of(name)).or_insert_with(|| name.to_owned());
        }
    }

    pub fn has(&self, name: &Key) -> bool {
        self.0.contains_key(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &String> {
        self.0.values()
    }

    /// Those that begin with what was typed, then those that hold it; none if it is a whole name.
    fn like(&self, typed: &str) -> Vec<String> {
        const OFFERED: usize = 8;
        let typed = Key::of(typed.trim_start().trim_start_matches('"'));
        let fitting = |begins: bool| {
            let typed = typed.as_str();
            self.0
                .iter()
                .filter(move |(key, _)| key.as_str().find(typed).is_some_and(|at| (at == 0) == begins))
                .map(|(_, name)| name.clone())
        };
        fitting(true).chain(fitting(false)).take(if self.0.contains_key(&typed) { 0 } else { OFFERED }).collect()
    }
}

#[derive(Default)]
pub struct Names {
    /// Counts and settings.
    held: NameSet,
    pub counts: NameSet,
    setups: NameSet,
    pub resources: NameSet,
    pub tests: NameSet,
    pub suites: NameSet,
    pub features: NameSet,
    pub clusters: NameSet,
    pub roles: NameSet,
    pub covers: NameSet,
    pub testers: NameSet,
    values: BTreeMap<Key, NameSet>,
    /// Of the data that the project lists.
    pub kinds: BTreeMap<Key, Kind>,
}

/// What a field holds.
#[derive(Clone, Copy)]
pub enum Completion<'a> {
    One(&'a NameSet),
    List(&'a NameSet),
    Entries(&'a Names),
    Setups(&'a Names),
}

/// A name to show, and the field's whole text once it is taken.
pub struct Offer {
    pub name: String,
    pub text: String,
}

impl Names {
    pub fn of(project: &Project) -> Self {
        let mut names = Self::default();
        ["PUT", "AUX"].into_iter().for_each(|role| names.roles.add(role));
        for data in project.data.values() {
            names.add_data(&data.name, data.kind);
            names.kinds.insert(Key::of(&data.name), data.kind);
            names.features.add(&data.feature);
            names.add_value(&data.name, (data.kind == Kind::Setting).then_some(&data.initial));
        }
        for test in project.tests.values() {
            names.tests.add(&test.id);
            names.suites.add(&test.suite);
            names.features.add(&test.feature);
            test.covers.iter().for_each(|name| names.covers.add(name));
            test.named_data().into_iter().for_each(|(_, name, kind)| names.add_data(name, kind));
            test.setups.iter().for_each(|setup| names.add_value(&setup.name, setup.value.as_ref()));
            for entry in test.needs.iter().chain(&test.leaves) {
                names.roles.add(&entry.device.role);
                names.add_value(&entry.name, if let Amount::Value(value) = &entry.amount { Some(value) } else { None });
            }
        }
        project.clusters.names().for_each(|name| names.clusters.add(name));
        project.runs.values().for_each(|run| names.testers.add(&run.tester));
        names
    }

    fn add_data(&mut self, name: &str, kind: Kind) {
        match kind {
            Kind::Count => [&mut self.held, &mut self.counts].into_iter().for_each(|set| set.add(name)),
            Kind::Setting => self.held.add(name),
            Kind::Value => {}
            Kind::Resource => self.resources.add(name),
            Kind::Flag | Kind::Config => self.setups.add(name),
        }
    }

    fn add_value(&mut self, name: &str, value: Option<&String>) {
        value.into_iter().for_each(|value| self.values.entry(Key::of(name)).or_default().add(value));
    }
}

impl Completion<'_> {
    /// For the name at the end of `text`.
    pub fn offers(self, text: &str) -> Vec<Offer> {
        let entry = text.rsplit([';', '\n']).next().unwrap_or_default().trim_start();
        let (set, typed, names) = match (self, entry.split_once('=')) {
            (Self::One(set), _) => {
                return set
                    .like(text)
                    .into_iter()
                    .filter(|_| !text.is_empty())
                    .map(|name| Offer { text: name.clone(), name })
                    .collect();
            }
            (Self::List(set), _) => (Some(set), entry, None),
            (Self::Entries(names) | Self::Setups(names), Some((name, value))) => {
                (names.values.get(&Key::of(&cell::unquote(name))), value.trim_start(), None)
            }
            (Self::Entries(names), None) => (Some(&names.held), without_count(entry), Some(names)),
            (Self::Setups(names), None) => (Some(&names.setups), entry, Some(names)),
        };
        let offer = |name: String| {
            let has_values = names.is_some_and(|names| {
                names.values.contains_key(&Key::of(&name))
                    || matches!(names.kinds.get(&Key::of(&name)), Some(Kind::Setting | Kind::Flag))
            });
            let quoted = cell::quote(&name, names.is_some() && name.starts_with(|c: char| c.is_ascii_digit()));
            Offer {
                text: format!("{}{quoted}{}", &text[..text.len() - typed.len()], if has_values { " = " } else { "" }),
                name,
            }
        };
        set.filter(|_| !entry.is_empty() && (!typed.is_empty() || entry.ends_with(' ')))
            .into_iter()
            .flat_map(|set| set.like(typed))
            .map(offer)
            .collect()
    }
}

fn without_count(entry: &str) -> &str {
    let entry = entry.strip_prefix("at least ").unwrap_or(entry);
    entry.trim_start_matches(|c: char| c.is_ascii_digit() || c == '+' || c == '-').trim_start()
}
