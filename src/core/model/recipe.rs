//! Recipes and the rows of values. A project comes in; the order in which its data is prepared goes out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Amount, Data, DataField, Entry, Id, Key, Kind, Project, Transaction, Violation, cell, same};
use crate::error::Error;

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

/// Names, each with those that it leads to.
#[derive(Default)]
struct Graph {
    names: Vec<String>,
    /// The record in which each name's first edge is written.
    records: Vec<Id>,
    index: FxHashMap<Key, usize>,
    edges: Vec<Vec<usize>>,
}

impl Graph {
    fn node(&mut self, name: &str) -> usize {
        let node = *self.index.entry(Key::of(name)).or_insert(self.names.len());
        if node == self.names.len() {
            self.names.push(name.to_owned());
            self.records.push(Id::default());
            self.edges.push(Vec::new());
        }
        node
    }

    fn add_edge(&mut self, record: Id, from: &str, to: &str) {
        let (from, to) = (self.node(from), self.node(to));
        if self.edges[from].is_empty() {
            self.records[from] = record;
        }
        self.edges[from].push(to);
    }

    /// The length of the longest path from each name, unless there is a circle.
    fn heights(&self) -> Result<Vec<usize>, Violation> {
        let mut open_edges: Vec<usize> = self.edges.iter().map(Vec::len).collect();
        let mut sources = vec![Vec::new(); self.names.len()];
        for (from, edges) in self.edges.iter().enumerate() {
            for &to in edges {
                sources[to].push(from);
            }
        }
        let mut heights = vec![0; self.names.len()];
        let mut settled: Vec<usize> = (0..self.names.len()).filter(|&node| open_edges[node] == 0).collect();
        while let Some(node) = settled.pop() {
            for &source in &sources[node] {
                heights[source] = heights[source].max(heights[node] + 1);
                open_edges[source] -= 1;
                if open_edges[source] == 0 {
                    settled.push(source);
                }
            }
        }
        match open_edges.iter().position(|&count| count > 0) {
            Some(start) => Err(self.circle_from(start, &open_edges)),
            None => Ok(heights),
        }
    }

    fn circle_from(&self, mut node: usize, open_edges: &[usize]) -> Violation {
        let mut path = Vec::new();
        let mut seen = FxHashSet::default();
        while seen.insert(node) {
            path.push(node);
            node = self.edges[node].iter().copied().find(|&next| open_edges[next] > 0).unwrap_or(node);
        }
        let circle = path.into_iter().skip_while(|&earlier| earlier != node).chain([node]);
        let names: Vec<&str> = circle.map(|node| self.names[node].as_str()).collect();
        let error = Error::new(format!("the recipes run in a circle: {}", names.join(", which takes ")));
        Violation::new(self.records[node], DataField::Needs, error)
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

    /// All that the recipe of `data` names, once `within` is written out.
    fn named_by(&self, data: &'a Data) -> Vec<&'a str> {
        let mut named: Vec<&str> = data.needs.iter().chain(&data.leaves).map(|entry| entry.name.as_str()).collect();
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
        let mut emptied: Vec<&str> =
            data.needs.iter().chain(&data.leaves).filter(|entry| entry.empties()).map(name_of).collect();
        seen.clear();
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
    pub fn recipe_heights(&self) -> Result<FxHashMap<Key, usize>, Violation> {
        let nesting = Nesting::of(self);
        let mut touches = Graph::default();
        for (id, data) in self.data.iter().filter(|(_, data)| data.has_recipe()) {
            let setting = data.setting_and_value().map(|(setting, _)| setting);
            for name in nesting.named_by(data) {
                // A value may need another value of its own setting.
                let is_own_setting = setting.as_ref().is_some_and(|setting| same(setting, name));
                if !is_own_setting || data.leaves.iter().any(|left| same(&left.name, name)) {
                    touches.add_edge(id, setting.as_ref().unwrap_or(&data.name), name);
                }
            }
        }
        self.needs_among_values().heights()?;
        let heights = touches.heights()?;
        Ok(touches.index.into_iter().map(|(name, node)| (name, heights[node])).collect())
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
