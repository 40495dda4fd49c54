//! Gives numbers to data, roles and values as they are met.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::core::model::{
    Amount, Data, Device, Entry, Key, Kind, Millis, Project, kind_clash, limits, nearest, some_of,
};
use crate::core::plan::price::Value;
use crate::core::plan::suite::{Item, WHOLE_BENCH};
use crate::error::{At, Result};

#[derive(Default)]
pub struct Catalogue {
    data: Vec<Arc<Data>>,
    data_index: FxHashMap<Key, usize>,
    /// How many of `data` the project lists; the rest are assumed.
    listed: usize,
    outer: FxHashMap<usize, usize>,
    inner: FxHashMap<usize, Vec<usize>>,
    heights: FxHashMap<Key, usize>,
    /// By setting, the rows of its values in the order of the data table.
    value_rows: FxHashMap<Key, Vec<(String, Arc<Data>)>>,
    pub roles: Vec<String>,
    role_index: FxHashMap<Key, usize>,
    pub items: Vec<Item>,
    item_index: FxHashMap<(usize, usize), usize>,
    phrase_index: FxHashMap<String, usize>,
    value_index: FxHashMap<(usize, Key), Value>,
    /// By item, once its recipes are compiled: the most jobs that preparing it can take.
    pub most_jobs: FxHashMap<usize, usize>,
    entries: usize,
}

impl Catalogue {
    pub fn new(project: &Project) -> Result<Self> {
        if let Some(violation) = project.circle_within() {
            return Err(violation.into_error(project));
        }
        let data: Vec<Arc<Data>> = project.data.values().cloned().collect();
        let mut catalogue = Self {
            listed: data.len(),
            data_index: data.iter().map(|data| Key::of(&data.name)).zip(0..).collect(),
            data,
            heights: project.recipe_heights().map_err(|violation| violation.into_error(project))?,
            roles: vec![String::new()],
            ..Self::default()
        };
        for (index, data) in project.data.values().enumerate() {
            if !data.within.is_empty() {
                let outer = catalogue.data(&data.within, Kind::Count);
                let outer = outer.at(format_args!("{} is within {}", data.name, data.within))?;
                catalogue.outer.insert(index, outer);
                catalogue.inner.entry(outer).or_default().push(index);
            }
            if let Some((setting, value)) = data.setting_and_value() {
                catalogue.value_rows.entry(Key::of(&setting)).or_default().push((value, data.clone()));
            }
        }
        Ok(catalogue)
    }

    pub fn count_entries(&mut self, more: usize) -> Result<()> {
        self.entries += more;
        let what = "entries once within, reset and recipes are written out";
        limits::at_most(self.entries, limits::WRITTEN_OUT_ENTRIES, what)
    }

    pub fn kind_of(&self, name: &str) -> Option<Kind> {
        Some(self.data[*self.data_index.get(&Key::of(name))?].kind)
    }

    pub fn data(&mut self, name: &str, used: Kind) -> Result<usize> {
        let index = *self.data_index.entry(Key::of(name)).or_insert(self.data.len());
        if index == self.data.len() {
            limits::at_most(index + 1, limits::DATA, "data")?;
            self.data.push(Arc::new(Data::assumed(name, used)));
        }
        match kind_clash(name, self.data[index].kind, used) {
            Some(error) => Err(error),
            None => Ok(index),
        }
    }

    pub fn role_named(&self, name: &str) -> Option<usize> {
        self.role_index.get(&Key::of(name)).copied()
    }

    /// The role of a device, and its number from 0.
    pub fn slot(&mut self, device: &Device) -> (usize, u8) {
        let role = *self.role_index.entry(Key::of(&device.role)).or_insert(self.roles.len());
        if role == self.roles.len() {
            self.roles.push(device.role.clone());
        }
        (role, device.number - 1)
    }

    pub fn item(&mut self, data_index: usize, role: usize) -> usize {
        let index = *self.item_index.entry((data_index, role)).or_insert(self.items.len());
        if index < self.items.len() {
            return index;
        }
        let data = self.data[data_index].clone();
        let key = Key::of(&data.name);
        let rank = (Reverse(self.heights.get(&key).copied().unwrap_or(0)), data_index);
        self.items.push(Item { rank, ..Item::new(data.clone(), role) });
        self.items[index].initial = match data.kind {
            Kind::Count => data.initial_count().into(),
            Kind::Setting if !data.initial.is_empty() => self.value(index, &data.initial),
            _ => 0,
        };
        if data.kind == Kind::Setting {
            for (name, row) in self.value_rows.get(&key).cloned().unwrap_or_default() {
                let value = self.value(index, &name);
                self.items[index].value_rows.push((value, row));
            }
        }
        index
    }

    pub fn phrase(&mut self, key: &str, wording: &str) -> usize {
        let index = *self.phrase_index.entry(key.to_owned()).or_insert(self.items.len());
        if index == self.items.len() {
            let data = Arc::new(Data::assumed(wording, Kind::Count));
            self.items.push(Item { is_phrase: true, ..Item::new(data, WHOLE_BENCH) });
        }
        index
    }

    pub fn value(&mut self, item: usize, name: &str) -> Value {
        let values = &mut self.items[item].values;
        *self.value_index.entry((item, Key::of(name))).or_insert_with(|| {
            values.push(name.to_owned());
            values.len() as Value
        })
    }

    /// The item and the slot of an entry. The entries of a recipe are on the `role` that is being prepared.
    pub fn place(&mut self, entry: &Entry, role: Option<usize>) -> Result<(usize, u8)> {
        let data = self.data(&entry.name, if entry.amount.is_of_setting() { Kind::Setting } else { Kind::Count })?;
        let (role, slot) = match role {
            Some(role) => (role, 0),
            None => self.slot(&entry.device),
        };
        Ok((self.item(data, role), slot))
    }

    pub fn amount(&mut self, item: usize, amount: &Amount) -> Value {
        match amount {
            Amount::Exactly(count) | Amount::AtLeast(count) | Amount::More(count) => (*count).into(),
            Amount::Fewer(count) => -Value::from(*count),
            Amount::Value(name) => self.value(item, name),
            Amount::Unknown | Amount::Reset => 0,
        }
    }

    /// The count on the same role that `item` is within.
    pub fn outer_item(&mut self, item: usize) -> Option<usize> {
        let outer = *self.outer.get(&self.items[item].rank.1)?;
        Some(self.item(outer, self.items[item].role))
    }

    /// The counts on the same role that are directly within `item`.
    pub fn inner_items(&mut self, item: usize) -> Vec<usize> {
        let inner = self.inner.get(&self.items[item].rank.1).cloned().unwrap_or_default();
        inner.into_iter().map(|data| self.item(data, self.items[item].role)).collect()
    }

    /// A notice for the data that no table lists, and for the data that nobody has timed.
    pub fn assumptions(&self, project: &Project) -> Vec<String> {
        const MOST_NAMED: usize = 20;
        let unlisted = &self.data[self.listed..];
        let mut notices = Vec::new();
        for data in unlisted.iter().take(MOST_NAMED) {
            let mut notice = format!("\"{}\" is not in the data table, so {} is assumed.", data.name, Millis::ASSUMED);
            if let Some(name) = nearest(&data.name, project.data.names()) {
                notice += &format!(" The nearest known name is \"{name}\".");
            }
            notices.push(notice);
        }
        if unlisted.len() > MOST_NAMED {
            notices.push(format!("{} more names are not in the data table.", unlisted.len() - MOST_NAMED));
        }
        let mut untimed: Vec<usize> = self.item_index.keys().map(|&(data, _)| data).collect();
        untimed.retain(|&data| data < self.listed && self.data[data].assumed);
        untimed.sort_unstable();
        untimed.dedup();
        if !untimed.is_empty() {
            let names = some_of(untimed.into_iter().map(|data| &self.data[data].name));
            notices.push(format!("The times of these are assumed: {names}."));
        }
        notices
    }
}
