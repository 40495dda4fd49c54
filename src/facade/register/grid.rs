//! Tests against data. Tests come in; a short text for each need and each leave goes out, and comes back as an edit.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Quantity, Side, Verb};
use crate::core::model::{Amount, Data, Device, Entry, Id, Key, Kind, Link, TestCase, counted};
use crate::error::{Result, refuse};
use crate::facade::{Edit, ProjectView};

/// One data item on one device. It has a cell for the need and one for the leave.
#[derive(Debug, Clone, PartialEq)]
pub struct GridColumn {
    pub heading: String,
    pub is_setting: bool,
    data: Link<Data>,
    device: Device,
}

pub struct GridRow {
    pub record: Id,
    pub id: String,
    pub description: String,
    /// By column, where they are filled.
    needs: FxHashMap<usize, String>,
    leaves: FxHashMap<usize, String>,
}

impl GridRow {
    pub fn cell(&self, column: usize, side: Side) -> &str {
        let cells = if side == Side::Needs { &self.needs } else { &self.leaves };
        cells.get(&column).map_or("", String::as_str)
    }
}

#[derive(Default)]
pub struct Grid {
    pub columns: Vec<GridColumn>,
    pub rows: Vec<GridRow>,
}

/// Which data has a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum GridData {
    #[default]
    All,
    /// What the tests in the grid name.
    Named,
}

type ColumnKey = (Key, Key, u8);

fn column_key(name: &str, device: &Device) -> ColumnKey {
    (Key::of(name), Key::of(&device.role), device.number)
}

impl ProjectView {
    pub fn grid(&self, tests: &[Id], shown: GridData) -> Grid {
        let mut columns = self.grid_columns();
        if shown == GridData::Named {
            let tests = tests.iter().filter_map(|&test| self.project().tests.get(test));
            let entries = tests.flat_map(|test| test.needs.iter().chain(&test.leaves));
            let named: FxHashSet<ColumnKey> = entries.map(|entry| column_key(&entry.name, &entry.device)).collect();
            columns.retain(|column| named.contains(&column_key(&column.data, &column.device)));
        }
        let index: FxHashMap<ColumnKey, usize> = columns
            .iter()
            .enumerate()
            .map(|(index, column)| (column_key(&column.data, &column.device), index))
            .collect();
        let cells = |entries: &[Entry]| {
            let mut cells: FxHashMap<usize, String> = FxHashMap::default();
            for entry in entries {
                let Some(&column) = index.get(&column_key(&entry.name, &entry.device)) else { continue };
                let cell = cells.entry(column).or_default();
                cell.extend([if cell.is_empty() { "" } else { "; " }, &in_short(&entry.amount)]);
            }
            cells
        };
        let mut rows = Vec::new();
        for &record in tests {
            let Some(test) = self.project().tests.get(record) else { continue };
            rows.push(GridRow {
                record,
                id: test.id.clone(),
                description: test.description.clone(),
                needs: cells(&test.needs),
                leaves: cells(&test.leaves),
            });
        }
        Grid { columns, rows }
    }

    /// Each count and setting on the usual device, and on every other on which some test names it.
    fn grid_columns(&self) -> Vec<GridColumn> {
        let project = self.project();
        let mut items: Vec<(Link<Data>, bool)> = Vec::new();
        let mut devices: FxHashMap<Key, BTreeSet<Device>> = FxHashMap::default();
        for (id, data) in project.data.iter().filter(|(_, data)| matches!(data.kind, Kind::Count | Kind::Setting)) {
            items.push((Link::new(Some(id), &data.name), data.kind == Kind::Setting));
            devices.entry(Key::of(&data.name)).or_default();
        }
        for entry in project.tests.values().flat_map(|test| test.needs.iter().chain(&test.leaves)) {
            if entry.amount == Amount::Reset {
                continue;
            }
            if !devices.contains_key(&Key::of(&entry.name)) {
                items.push((entry.name.clone(), entry.amount.is_of_setting()));
            }
            let known = devices.entry(Key::of(&entry.name)).or_default();
            if !entry.device.is(&Device::default()) && known.iter().all(|device| !device.is(&entry.device)) {
                known.insert(entry.device.clone());
            }
        }
        let mut columns = Vec::new();
        for (data, is_setting) in items {
            let usual = GridColumn { heading: data.to_string(), is_setting, data, device: Device::default() };
            columns.push(usual.clone());
            for device in devices.remove(&Key::of(&usual.data)).unwrap_or_default() {
                columns.push(GridColumn {
                    heading: format!("{} on {}", usual.data, device.cell()),
                    device,
                    ..usual.clone()
                });
            }
        }
        columns
    }
}

fn in_short(amount: &Amount) -> String {
    match amount {
        Amount::Exactly(count) => count.to_string(),
        Amount::AtLeast(count) => format!("{count}+"),
        Amount::More(count) => format!("+{count}"),
        Amount::Fewer(count) => format!("-{count}"),
        Amount::Value(value) => value.clone(),
        Amount::Unknown | Amount::Reset => "?".into(),
    }
}

impl GridColumn {
    /// What may be typed in one of its cells.
    pub fn help(&self, side: Side) -> &'static str {
        match (side, self.is_setting) {
            (Side::Needs, false) => "2 for exactly two, 2+ for at least two, 0 for none",
            (Side::Leaves, false) => "+1 for one more, -1 for one fewer, 3 for exactly three",
            (Side::Needs, true) => "the value that the test needs",
            (Side::Leaves, true) => "the value that the test sets, or ? for unknown",
        }
    }

    pub fn data_name(&self) -> &str {
        &self.data
    }

    /// Writes `text` into this column's cell of each test. An empty text empties them.
    pub fn fill(&self, side: Side, tests: Vec<Id>, text: &str) -> Result<Edit> {
        let entry = |amount| Entry { name: self.data.clone(), amount, device: self.device.clone() };
        let parts: Vec<&str> = if self.is_setting { vec![text] } else { text.split(';').collect() };
        let mut entries = Vec::new();
        for part in parts.into_iter().map(str::trim).filter(|part| !part.is_empty()) {
            entries.push(entry(self.read(side, part)?));
        }
        let own = entry(Amount::Unknown);
        Ok(Edit::new(format!("edit {} in {}", self.heading, counted(tests.len(), "test")), move |transaction| {
            for id in tests {
                let Some(old) = transaction.tests.get(id) else { continue };
                let mut test = TestCase { drafted: false, ..TestCase::clone(old) };
                let list = if side == Side::Needs { &mut test.needs } else { &mut test.leaves };
                let is_own = |entry: &Entry| {
                    let is_same_record = own.name.id().is_some() && entry.name.id() == own.name.id();
                    entry.is_about_the_same(&own) || (is_same_record && entry.device.is(&own.device))
                };
                let place = list.iter().position(is_own).unwrap_or(list.len());
                list.retain(|entry| !is_own(entry));
                list.splice(place..place, entries.iter().cloned());
                if test.needs != old.needs || test.leaves != old.leaves {
                    transaction.put(Some(id), test);
                }
            }
            Ok(None)
        }))
    }

    fn read(&self, side: Side, text: &str) -> Result<Amount> {
        let (verb, rest) = if self.is_setting {
            (if text == "?" { Verb::Unknown } else { Verb::Value }, text)
        } else if let Some(number) = text.strip_suffix('+').or(text.strip_prefix("at least")) {
            (Verb::AtLeast, number)
        } else if let Some(number) = text.strip_prefix('+') {
            (Verb::Adds, number)
        } else if let Some(number) = text.strip_prefix('-') {
            (Verb::Removes, number)
        } else {
            (Verb::Exactly, text)
        };
        let fits = Verb::choices(side, self.is_setting).iter().any(|(choice, _)| *choice == verb);
        match (Quantity { verb, text: rest.to_owned() }).amount(&self.heading) {
            Ok(Some(amount)) if fits => Ok(amount),
            _ => refuse!("\"{text}\" does not fit here: type {}", self.help(side)),
        }
    }
}
