//! Tests against data, with a short text for each need and each leave.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Quantity, Side, Verb};
use crate::core::model::{Amount, Data, Device, Entry, Id, Key, Kind, Link, Project, TestCase, counted, same};
use crate::error::{Error, Result, refuse};
use crate::facade::{Edit, ProjectView};

/// What a test that resets a device shows in that column.
const RESETS: &str = "yes";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Content {
    Count,
    Setting,
    Reset,
}

/// What tests need, or what they leave, of one data item on one device. Or whether they reset a device.
#[derive(Debug, Clone, PartialEq)]
pub struct GridColumn {
    /// A need's column shares it with the leave's, which comes next.
    pub heading: String,
    side: Side,
    content: Content,
    /// Empty for a reset.
    data: Link<Data>,
    device: Device,
}

pub struct GridRow {
    pub record: Id,
    pub id: String,
    pub description: String,
    /// By column, where they are filled.
    cells: FxHashMap<usize, String>,
}

impl GridRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(&column).map_or("", String::as_str)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct GridCell {
    pub row: usize,
    pub column: usize,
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

type ItemKey = (Key, Key, u8);

fn item_key(name: &str, device: &Device) -> ItemKey {
    (Key::of(name), Key::of(&device.role), device.number)
}

impl ProjectView {
    pub fn grid(&self, tests: &[Id], shown: GridData) -> Grid {
        let mut columns = self.data_columns();
        if !columns.is_empty() {
            columns.splice(0..0, reset_columns(&columns, self.project()));
        }
        if shown == GridData::Named {
            let tests = tests.iter().filter_map(|&test| self.project().tests.get(test));
            let entries = tests.flat_map(|test| test.needs.iter().chain(&test.leaves));
            let named: FxHashSet<ItemKey> = entries.map(|entry| item_key(&entry.name, &entry.device)).collect();
            columns.retain(|column| named.contains(&item_key(&column.data, &column.device)));
        }
        let mut column_of: FxHashMap<(ItemKey, bool), usize> = FxHashMap::default();
        for (index, column) in columns.iter().enumerate() {
            column_of.insert((item_key(&column.data, &column.device), column.is_of_needs()), index);
        }
        let mut rows = Vec::new();
        for &record in tests {
            let Some(test) = self.project().tests.get(record) else { continue };
            let mut cells: FxHashMap<usize, String> = FxHashMap::default();
            for (entries, are_needs) in [(&test.needs, true), (&test.leaves, false)] {
                for entry in entries {
                    let key = (item_key(&entry.name, &entry.device), are_needs);
                    let Some(&column) = column_of.get(&key) else { continue };
                    let cell = cells.entry(column).or_default();
                    cell.extend([if cell.is_empty() { "" } else { "; " }, &in_short(&entry.amount)]);
                }
            }
            rows.push(GridRow { record, id: test.id.clone(), description: test.description.clone(), cells });
        }
        Grid { columns, rows }
    }

    /// Two for each count and setting on the usual device, and on every other on which some test names it.
    fn data_columns(&self) -> Vec<GridColumn> {
        let project = self.project();
        let content_of = |is_setting| if is_setting { Content::Setting } else { Content::Count };
        let mut items: Vec<(Link<Data>, Content)> = Vec::new();
        let mut devices: FxHashMap<Key, BTreeSet<Device>> = FxHashMap::default();
        for (id, data) in project.data.iter().filter(|(_, data)| matches!(data.kind, Kind::Count | Kind::Setting)) {
            items.push((Link::new(Some(id), &data.name), content_of(data.kind == Kind::Setting)));
            devices.entry(Key::of(&data.name)).or_default();
        }
        for entry in project.tests.values().flat_map(|test| test.needs.iter().chain(&test.leaves)) {
            if entry.amount == Amount::Reset {
                continue;
            }
            if !devices.contains_key(&Key::of(&entry.name)) {
                items.push((entry.name.clone(), content_of(entry.amount.is_of_setting())));
            }
            note_other_device(devices.entry(Key::of(&entry.name)).or_default(), &entry.device);
        }
        let mut columns = Vec::new();
        for (data, content) in items {
            let others = devices.remove(&Key::of(&data)).unwrap_or_default();
            for device in [Device::default()].into_iter().chain(others) {
                for side in [Side::Needs, Side::Leaves] {
                    let heading = heading_on(&data, &device);
                    columns.push(GridColumn { heading, side, content, data: data.clone(), device: device.clone() });
                }
            }
        }
        columns
    }
}

/// One for each device that has data or is reset.
fn reset_columns(data_columns: &[GridColumn], project: &Project) -> Vec<GridColumn> {
    let mut others = BTreeSet::new();
    for column in data_columns {
        note_other_device(&mut others, &column.device);
    }
    for entry in project.tests.values().flat_map(|test| &test.leaves) {
        note_other_device(&mut others, &entry.device);
    }
    let mut columns = Vec::new();
    for device in [Device::default()].into_iter().chain(others) {
        let heading = if device.is(&Device::default()) { "All data".to_owned() } else { device.cell() };
        columns.push(GridColumn { heading, side: Side::Leaves, content: Content::Reset, data: "".into(), device });
    }
    columns
}

fn note_other_device(known: &mut BTreeSet<Device>, device: &Device) {
    if !device.is(&Device::default()) && known.iter().all(|other| !other.is(device)) {
        known.insert(device.clone());
    }
}

fn heading_on(data: &str, device: &Device) -> String {
    if device.is(&Device::default()) { data.to_owned() } else { format!("{data} on {}", device.cell()) }
}

fn in_short(amount: &Amount) -> String {
    match amount {
        Amount::Exactly(count) => count.to_string(),
        Amount::AtLeast(count) => format!("{count}+"),
        Amount::More(count) => format!("+{count}"),
        Amount::Fewer(count) => format!("-{count}"),
        Amount::Value(value) => value.clone(),
        Amount::Unknown => "?".into(),
        Amount::Reset => RESETS.into(),
    }
}

impl Grid {
    pub fn text(&self, cell: GridCell) -> &str {
        self.rows[cell.row].cell(cell.column)
    }

    /// Writes each text into its cell, all in one edit. An empty text empties its cell.
    pub fn write(&self, texts: &[(GridCell, &str)]) -> Result<Edit> {
        let mut writes = Vec::new();
        for &(cell, text) in texts {
            let (row, column) = (&self.rows[cell.row], &self.columns[cell.column]);
            let place = format!("{}, {}: ", row.id, column.heading);
            let entries = column.entries(text).map_err(|error| error.prefixed(place))?;
            writes.push((row.record, column.clone(), entries));
        }
        Ok(Edit::new(format!("edit {} of the grid", counted(writes.len(), "cell")), move |transaction| {
            for of_one_test in writes.chunk_by(|one, other| one.0 == other.0) {
                let id = of_one_test[0].0;
                let Some(old) = transaction.tests.get(id) else { continue };
                let mut test = TestCase { drafted: false, ..TestCase::clone(old) };
                for (_, column, entries) in of_one_test {
                    column.replace_in(&mut test, entries);
                }
                if test.needs != old.needs || test.leaves != old.leaves {
                    transaction.put(Some(id), test);
                }
            }
            Ok(None)
        }))
    }

    /// Some cells as a spreadsheet copies them: a line for each row, with tabs between its cells.
    pub fn copy(&self, rows: RangeInclusive<usize>, columns: RangeInclusive<usize>) -> String {
        let mut text = String::new();
        for row in &self.rows[rows] {
            let cells: Vec<&str> = columns.clone().map(|column| row.cell(column)).collect();
            text.extend([&cells.join("\t"), "\n"]);
        }
        text
    }

    /// Writes a range that was copied from a spreadsheet, with its top left cell at `corner`.
    pub fn paste(&self, corner: GridCell, text: &str) -> Result<Edit> {
        let mut texts = Vec::new();
        for (line, row) in text.lines().zip(corner.row..) {
            for (text, column) in line.split('\t').zip(corner.column..) {
                if row < self.rows.len() && column < self.columns.len() {
                    texts.push((GridCell { row, column }, text));
                } else if !text.trim().is_empty() {
                    let edge = if row < self.rows.len() { "column" } else { "test" };
                    refuse!("nothing was pasted: from this cell, the range goes past the last {edge}");
                }
            }
        }
        self.write(&texts).map_err(|error| error.prefixed("nothing was pasted. "))
    }
}

impl GridColumn {
    pub fn is_of_needs(&self) -> bool {
        self.side == Side::Needs
    }

    /// Whether its heading stands over the column before it.
    pub fn shares_the_last_heading(&self) -> bool {
        self.side == Side::Leaves && self.content != Content::Reset
    }

    /// What a test does with what the heading names.
    pub fn verb(&self) -> &'static str {
        match (self.content, self.side) {
            (Content::Reset, _) => "resets",
            (_, Side::Needs) => "needs",
            (_, Side::Leaves) => "leaves",
        }
    }

    /// What may be typed in one of its cells.
    pub fn help(&self) -> &'static str {
        match (self.content, self.side) {
            (Content::Count, Side::Needs) => "2 for exactly two, 2+ for at least two, 0 for none",
            (Content::Count, Side::Leaves) => "+1 for one more, -1 for one fewer, 3 for exactly three",
            (Content::Setting, Side::Needs) => "the value that the test needs",
            (Content::Setting, Side::Leaves) => "the value that the test sets, or ? for unknown",
            (Content::Reset, _) => "yes if the test leaves all data as it was at the start",
        }
    }

    pub fn data_name(&self) -> &str {
        &self.data
    }

    fn entry(&self, amount: Amount) -> Entry {
        Entry { name: self.data.clone(), amount, device: self.device.clone() }
    }

    fn entries(&self, text: &str) -> Result<Vec<Entry>> {
        let parts: Vec<&str> = if self.content == Content::Count { text.split(';').collect() } else { vec![text] };
        let mut entries = Vec::new();
        for part in parts.into_iter().map(str::trim).filter(|part| !part.is_empty()) {
            if self.content != Content::Reset {
                entries.push(self.entry(self.read(part)?));
            } else if [RESETS, "y", "x", "reset"].iter().any(|word| same(word, part)) {
                entries.push(self.entry(Amount::Reset));
            } else if !same(part, "no") {
                return Err(self.misfit(part));
            }
        }
        Ok(entries)
    }

    /// Puts `entries` in the place of those that this column shows of `test`.
    fn replace_in(&self, test: &mut TestCase, entries: &[Entry]) {
        let own = self.entry(Amount::Unknown);
        let is_own = |entry: &Entry| {
            let is_same_record = own.name.id().is_some() && entry.name.id() == own.name.id();
            entry.is_about_the_same(&own) || (is_same_record && entry.device.is(&own.device))
        };
        let list = if self.is_of_needs() { &mut test.needs } else { &mut test.leaves };
        // Leaves apply one after another, so a reset at the end would wipe the others.
        let new_place = if self.content == Content::Reset { 0 } else { list.len() };
        let place = list.iter().position(is_own).unwrap_or(new_place);
        list.retain(|entry| !is_own(entry));
        list.splice(place..place, entries.iter().cloned());
    }

    fn misfit(&self, text: &str) -> Error {
        Error::new(format!("\"{text}\" does not fit here: type {}", self.help()))
    }

    fn read(&self, text: &str) -> Result<Amount> {
        let is_setting = self.content == Content::Setting;
        let (verb, rest) = if is_setting {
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
        let fits = Verb::choices(self.side, is_setting).iter().any(|(choice, _)| *choice == verb);
        match (Quantity { verb, text: rest.to_owned() }).amount(&self.heading) {
            Ok(Some(amount)) if fits => Ok(amount),
            _ => Err(self.misfit(text)),
        }
    }
}
