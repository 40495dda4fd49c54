//! Recipes, the rows of values, and the order in which data is prepared.

use rustc_hash::{FxHashMap, FxHashSet};

use super::recipe_graph::Graph;
use super::{Amount, Data, Entry, Id, Key, Kind, Project, Transaction, Violation, cell, same};

impl Data {
    /// The two parts of the name of a value's row, `Page = editor`.
    pub fn setting_and_value(&self) -> Option<(String, String)> {
        if self.kind != Kind::Value {
            return None;
        }
        let (setting, value) = cell::split_at(&self.name, '=', |_| true).ok()?;
        let (setting, value) = (cell::unquote(setting), cell::unquote(value?));
        if setting.is_empty() || value.is_empty() { None } else { Some((setting, value)) }
    }

    pub fn name_of_value(setting: &str, value: &str) -> String {
        format!("{} = {}", cell::quote(setting, false), cell::quote(value, false))
    }

    pub fn has_recipe(&self) -> bool {
        !self.needs.is_empty() || !self.leaves.is_empty()
    }
}

/// Which counts lie within which.
#[derive(Default)]
struct Nesting<'a> {
    outer: FxHashMap<Key, &'a str>,
    inner: FxHashMap<Key, Vec<&'a str>>,
}

impl<'a> Nesting<'a> {
    fn of(project: &'a Project) -> Self {
        let mut nesting = Self::default();
        for data in project.data.values().filter(|data| !data.within.is_empty()) {
            nesting.outer.insert(Key::of(&data.name), &data.within);
            nesting.inner.entry(Key::of(&data.within)).or_default().push(&data.name);
        }
        nesting
    }

    /// All that the recipe of `data` needs, once `within` is written out.
    fn needed_by(&self, data: &'a Data) -> Vec<&'a str> {
        let mut named: Vec<&str> = data.needs.iter().map(name_of).collect();
        let mut present: Vec<&str> = data.needs.iter().filter(|need| need.asks_for_some()).map(name_of).collect();
        let mut seen = FxHashSet::default();
        while let Some(inner) = present.pop() {
            if let Some(&outer) = self.outer.get(&Key::of(inner))
                && seen.insert(outer)
            {
                named.push(outer);
                present.push(outer);
            }
        }
        named
    }

    /// All that the recipe of `data` leaves changed, once `within` is written out.
    fn left_by(&self, data: &'a Data) -> Vec<&'a str> {
        let mut named: Vec<&str> = data.leaves.iter().map(name_of).collect();
        let mut emptied: Vec<&str> =
            data.needs.iter().chain(&data.leaves).filter(|entry| entry.empties()).map(name_of).collect();
        let mut seen = FxHashSet::default();
        while let Some(outer) = emptied.pop() {
            for &inner in self.inner.get(&Key::of(outer)).into_iter().flatten() {
                if seen.insert(inner) {
                    named.push(inner);
                    emptied.push(inner);
                }
            }
        }
        named
    }
}

fn name_of(entry: &Entry) -> &str {
    &entry.name
}

impl Project {
    /// For data that has a recipe or is named in one, how many levels of recipes lie under it.
    ///
    /// What a recipe leaves counts for nothing here where it is part of a circle, so only needs can close one.
    pub fn recipe_heights(&self) -> Result<FxHashMap<Key, usize>, Violation> {
        self.needs_among_values().heights()?;
        let components = self.touches(|_, _| true).components();
        let is_in_no_circle =
            |item: &str, left: &str| same(item, left) || components[&Key::of(item)] != components[&Key::of(left)];
        self.touches(is_in_no_circle).heights()
    }

    /// Leads from each item to what its recipes need, and to those of the items that they leave which `counts`.
    fn touches(&self, counts: impl Fn(&str, &str) -> bool) -> Graph {
        let nesting = Nesting::of(self);
        let mut touches = Graph::default();
        for (id, data) in self.data.iter().filter(|(_, data)| data.has_recipe()) {
            let setting = data.setting_and_value().map(|(setting, _)| setting);
            let item = setting.as_ref().unwrap_or(&data.name);
            for needed in nesting.needed_by(data) {
                // A value may need another value of its own setting.
                if setting.is_none() || !same(item, needed) {
                    touches.add_edge(id, item, needed);
                }
            }
            for left in nesting.left_by(data) {
                if counts(item, left) {
                    touches.add_edge(id, item, left);
                }
            }
        }
        touches
    }

    fn needs_among_values(&self) -> Graph {
        // A wider name stands for the first value that counts as it.
        let mut meant_by: FxHashMap<Key, String> = FxHashMap::default();
        let rows: Vec<_> = self.data.iter().filter_map(|(id, row)| Some((id, row, row.setting_and_value()?))).collect();
        for (_, row, (setting, value)) in &rows {
            for wider in &row.counts_as {
                let wider = Key::of(&Data::name_of_value(setting, wider));
                meant_by.entry(wider).or_insert_with(|| Data::name_of_value(setting, value));
            }
        }
        let mut graph = Graph::default();
        for (id, row, (setting, value)) in &rows {
            for need in row.needs.iter().filter(|need| same(&need.name, setting)) {
                if let Amount::Value(needed) = &need.amount {
                    let needed = Data::name_of_value(setting, needed);
                    let needed = meant_by.get(&Key::of(&needed)).unwrap_or(&needed);
                    graph.add_edge(*id, &Data::name_of_value(setting, value), needed);
                }
            }
        }
        graph
    }

    /// The rows of the values of a setting, each with its value.
    pub fn value_rows(&self, setting: &str) -> Vec<(Id, String)> {
        let mut rows = Vec::new();
        for (id, row) in self.data.iter() {
            if let Some((own, value)) = row.setting_and_value()
                && same(&own, setting)
            {
                rows.push((id, value));
            }
        }
        rows
    }
}

impl Transaction {
    /// The row of a value has its setting's name in its own, so it is renamed with it.
    pub(super) fn rename_values(&mut self, old_setting: &str, new_setting: &str) {
        for (id, value) in self.value_rows(old_setting) {
            if let Some(row) = self.data.get(id) {
                let row = Data { name: Data::name_of_value(new_setting, &value), ..Data::clone(row) };
                self.put(Some(id), row);
            }
        }
    }
}
