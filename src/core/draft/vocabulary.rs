//! All the data that a draft may name: what the project lists, what tests use unlisted, and what is proposed.

use rustc_hash::FxHashMap;

use crate::core::model::draft::Statement;
use crate::core::model::{Data, Entry, Key, Kind, Project, kind_clash, nearest, same};
use crate::error::{Result, refuse};

/// Each item as it would be once the draft is accepted.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    items: Vec<Data>,
    index_by_name: FxHashMap<Key, usize>,
}

impl Vocabulary {
    pub fn of(project: &Project) -> Self {
        let mut vocabulary = Self::default();
        for data in project.data.values() {
            vocabulary.put(Data::clone(data));
        }
        for test in project.tests.values() {
            for (_, name, kind) in test.named_data() {
                if vocabulary.get(name).is_none() {
                    vocabulary.put(Data::assumed(name, kind));
                }
            }
        }
        for item in project.draft_items.values() {
            let data = match vocabulary.get(&item.data.name) {
                Some(known) => completed(known, &item.data),
                None => item.data.clone(),
            };
            vocabulary.put(data);
        }
        vocabulary
    }

    fn put(&mut self, data: Data) {
        let index = *self.index_by_name.entry(Key::of(&data.name)).or_insert(self.items.len());
        if index == self.items.len() {
            self.items.push(data);
        } else {
            self.items[index] = data;
        }
    }

    pub fn items(&self) -> &[Data] {
        &self.items
    }

    pub fn get(&self, name: &str) -> Option<&Data> {
        self.index_by_name.get(&Key::of(name)).map(|&index| &self.items[index])
    }

    /// The rows of a setting's values.
    pub fn values_of<'a>(&'a self, setting: &'a str) -> impl Iterator<Item = &'a Data> {
        self.items.iter().filter(move |data| data.kind == Kind::Value && same(&setting_of(data), setting))
    }

    /// Refuses a name that is unknown or of another kind, and gives the name as the vocabulary spells it.
    pub fn spelling_of(&self, name: &str, used_as: Kind) -> Result<&str> {
        let Some(data) = self.get(name) else {
            let names = self.items.iter().filter(|data| data.kind != Kind::Value).map(|data| data.name.as_str());
            match nearest(name, names) {
                Some(near) => refuse!("there is no data \"{name}\"; the nearest is \"{near}\""),
                None => refuse!("there is no data \"{name}\""),
            }
        };
        match kind_clash(name, data.kind, used_as) {
            Some(error) => Err(error),
            None => Ok(&data.name),
        }
    }

    pub fn knows(&self, statement: &Statement) -> bool {
        statement.data().is_none_or(|(name, kind)| self.get(name).is_some_and(|data| data.kind == kind))
    }

    pub fn check_entry(&self, entry: &Entry) -> Result<()> {
        self.spelling_of(&entry.name, entry.kind())?;
        Ok(())
    }
}

/// The item's own name, but for the row of a value, which belongs to its setting.
pub fn setting_of(data: &Data) -> String {
    match data.setting_and_value() {
        Some((setting, _)) => setting,
        None => data.name.clone(),
    }
}

/// The row of a value that says nothing but that the value exists.
pub fn is_bare_value(data: &Data) -> bool {
    data.kind == Kind::Value && data.takes_settings_time && !data.has_recipe() && data.counts_as.is_empty()
}

/// A proposal only fills the gaps of an item that nobody has timed.
fn completed(known: &Data, proposed: &Data) -> Data {
    let mut data = known.clone();
    if !known.assumed || known.kind != proposed.kind {
        return data;
    }
    data.add = proposed.add;
    data.takes_settings_time = proposed.takes_settings_time;
    data.remove = proposed.remove;
    data.remove_is_assumed = proposed.remove_is_assumed;
    data.shared |= proposed.shared;
    data.units = known.units.or(proposed.units);
    data.clear = known.clear.or(proposed.clear);
    data.assumed = proposed.assumed;
    if known.initial.is_empty() {
        data.initial.clone_from(&proposed.initial);
    }
    if known.description.is_empty() {
        data.description.clone_from(&proposed.description);
    }
    if known.within.is_empty() {
        data.within.clone_from(&proposed.within);
    }
    if !known.has_recipe() {
        data.needs.clone_from(&proposed.needs);
        data.leaves.clone_from(&proposed.leaves);
    }
    data
}
