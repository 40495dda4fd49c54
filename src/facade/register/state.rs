//! Needs and leaves as a form holds them: on each device, a row for each data item. Entries come in and go out.

use super::DataKind;
use super::open_form::NewNames;
use super::picks::is_notation;
use crate::core::model::{self, Amount, Device, Entry, cell, limits, same};
use crate::error::{Result, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Needs,
    Leaves,
}

impl From<Side> for model::Side {
    fn from(side: Side) -> Self {
        match side {
            Side::Needs => Self::Needs,
            Side::Leaves => Self::Leaves,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Verb {
    #[default]
    Unsaid,
    Exactly,
    AtLeast,
    Zero,
    Adds,
    Removes,
    Value,
    Unknown,
}

impl Verb {
    /// Those that fit, each with its word.
    pub fn choices(side: Side, is_setting: bool) -> &'static [(Self, &'static str)] {
        match (side, is_setting) {
            (Side::Needs, false) => &[
                (Self::AtLeast, "at least"),
                (Self::Exactly, "exactly"),
                (Self::Zero, "none"),
                (Self::Unsaid, "any number"),
            ],
            (Side::Needs, true) => &[(Self::Value, "is"), (Self::Unsaid, "any value")],
            (Side::Leaves, false) => &[
                (Self::Unsaid, "unchanged"),
                (Self::Adds, "adds"),
                (Self::Removes, "removes"),
                (Self::Exactly, "exactly"),
                (Self::Zero, "none"),
            ],
            (Side::Leaves, true) => &[(Self::Unsaid, "unchanged"), (Self::Value, "sets"), (Self::Unknown, "unknown")],
        }
    }

    pub fn takes_number(self) -> bool {
        matches!(self, Self::Exactly | Self::AtLeast | Self::Adds | Self::Removes)
    }
}

/// One side of a row.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Quantity {
    pub verb: Verb,
    /// The number or the value, as typed.
    pub text: String,
}

impl Quantity {
    fn of(amount: &Amount) -> Self {
        let (verb, text) = match amount {
            Amount::Exactly(0) => (Verb::Zero, String::new()),
            Amount::Exactly(count) => (Verb::Exactly, count.to_string()),
            Amount::AtLeast(count) => (Verb::AtLeast, count.to_string()),
            Amount::More(count) => (Verb::Adds, count.to_string()),
            Amount::Fewer(count) => (Verb::Removes, count.to_string()),
            Amount::Value(value) => (Verb::Value, value.clone()),
            Amount::Unknown | Amount::Reset => (Verb::Unknown, String::new()),
        };
        Self { verb, text }
    }

    pub(super) fn amount(&self, name: &str) -> Result<Option<Amount>> {
        let text = self.text.trim();
        let number = || match text.parse() {
            Ok(count @ 0..=limits::COUNT) => Ok(count),
            _ => refuse!("{name}: \"{text}\" is not a whole number up to {}", limits::with_commas(limits::COUNT)),
        };
        Ok(Some(match self.verb {
            Verb::Unsaid => return Ok(None),
            Verb::Exactly => Amount::Exactly(number()?),
            Verb::AtLeast => Amount::AtLeast(number()?),
            Verb::Zero => Amount::Exactly(0),
            Verb::Adds => Amount::More(number()?),
            Verb::Removes => Amount::Fewer(number()?),
            Verb::Value if text.is_empty() => refuse!("choose or type a value for {name}"),
            Verb::Value => Amount::Value(text.to_owned()),
            Verb::Unknown => Amount::Unknown,
        }))
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct StateRow {
    pub name: String,
    pub is_setting: bool,
    pub need: Quantity,
    pub leave: Quantity,
}

impl StateRow {
    pub fn side(&mut self, side: Side) -> &mut Quantity {
        if side == Side::Needs { &mut self.need } else { &mut self.leave }
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct DeviceState {
    /// `PUT`, `AUX 2`.
    pub device: String,
    pub rows: Vec<StateRow>,
    /// The test leaves all data on it as it was at first.
    pub resets: bool,
    /// What stands in the two pickers. Notation counts, also before it is made into rows.
    typed_needs: String,
    typed_leaves: String,
    /// The test names it in its column `devices`.
    is_listed: bool,
}

impl DeviceState {
    fn of(device: &Device) -> Self {
        Self { device: device.cell(), ..Self::default() }
    }

    pub fn is_usual(&self) -> bool {
        self.is(&Device::default())
    }

    pub fn typed(&mut self, side: Side) -> &mut String {
        if side == Side::Needs { &mut self.typed_needs } else { &mut self.typed_leaves }
    }

    fn is(&self, device: &Device) -> bool {
        Device::parse(&self.device).is_ok_and(|own| own.is(device))
    }

    /// A second need for an item replaces the first. Leaves apply one after another, so a second gets a row of its own.
    pub(super) fn put(&mut self, side: Side, name: &str, quantity: Quantity) {
        let is_setting = matches!(quantity.verb, Verb::Value | Verb::Unknown);
        for row in &mut self.rows {
            let has_room = side == Side::Needs || row.leave.verb == Verb::Unsaid;
            if has_room && row.is_setting == is_setting && same(&row.name, name) {
                *row.side(side) = quantity;
                return;
            }
        }
        let mut row = StateRow { name: name.to_owned(), is_setting, ..StateRow::default() };
        *row.side(side) = quantity;
        self.rows.push(row);
    }

    fn entries(&self, side: Side) -> Result<Vec<Entry>> {
        let device = Device::parse(&self.device)?;
        let mut entries = Vec::new();
        if self.resets && side == Side::Leaves {
            entries.push(Entry { device: device.clone(), ..Entry::new(Amount::Reset, "") });
        }
        for row in &self.rows {
            let quantity = if side == Side::Needs { &row.need } else { &row.leave };
            if let Some(amount) = quantity.amount(&row.name)? {
                entries.push(Entry { device: device.clone(), ..Entry::new(amount, &row.name) });
            }
        }
        let typed = if side == Side::Needs { self.typed_needs.trim() } else { self.typed_leaves.trim() };
        // Half a name must not become new data unasked.
        if !typed.is_empty() && !is_notation(typed) && !same(typed, "reset") {
            refuse!("\"{typed}\" is typed but not picked: press Enter there, or delete it");
        }
        entries.extend(self.read(side, typed)?);
        Ok(entries)
    }

    /// What is typed with no `@` is on this device.
    fn read(&self, side: Side, typed: &str) -> Result<Vec<Entry>> {
        let mut entries = Entry::parse_cell(typed, side.into())?;
        for entry in &mut entries {
            if entry.device == Device::default() {
                entry.device = Device::parse(&self.device)?;
            }
        }
        Ok(entries)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct State {
    /// At least one.
    pub devices: Vec<DeviceState>,
}

impl Default for State {
    fn default() -> Self {
        Self { devices: vec![DeviceState::of(&Device::default())] }
    }
}

impl State {
    pub(super) fn of(needs: &[Entry], leaves: &[Entry], listed: &[Device]) -> Self {
        let mut state = Self { devices: Vec::new() };
        state.put_entries(Side::Needs, needs);
        state.put_entries(Side::Leaves, leaves);
        for device in listed {
            state.on(device).is_listed = true;
        }
        state.devices.sort_by_key(|on| !on.is_usual());
        if state.devices.is_empty() { Self::default() } else { state }
    }

    pub fn add_device(&mut self) {
        let is_free = |name: &&str| self.devices.iter().all(|on| !same(&on.device, name));
        let device = ["PUT", "AUX", "PUT 2", "AUX 2"].into_iter().find(is_free).unwrap_or_default().to_owned();
        self.devices.push(DeviceState { device, ..DeviceState::default() });
    }

    /// Makes rows of the notation in `typed`, for the device with this index.
    pub(super) fn put_typed(&mut self, device: usize, side: Side, typed: &str) -> Result<()> {
        let entries = self.devices[device].read(side, typed)?;
        self.put_entries(side, &entries);
        Ok(())
    }

    pub fn named_data(&self) -> Vec<(String, DataKind)> {
        let kind = |row: &StateRow| if row.is_setting { DataKind::Setting } else { DataKind::Count };
        self.rows().map(|row| (row.name.clone(), kind(row))).collect()
    }

    fn rows(&self) -> impl Iterator<Item = &StateRow> {
        self.devices.iter().flat_map(|on| &on.rows)
    }

    pub(super) fn cell(&self, side: Side) -> Result<String> {
        let mut entries = Vec::new();
        for on in &self.devices {
            entries.extend(on.entries(side)?);
        }
        Ok(cell::write(entries))
    }

    /// The devices that no entry would tell of, and those that the test listed before.
    pub(super) fn devices_cell(&self) -> Result<String> {
        let mut listed = Vec::new();
        for on in &self.devices {
            let device = Device::parse(&on.device)?;
            let is_bare = on.rows.is_empty() && !on.resets && on.typed_needs.is_empty() && on.typed_leaves.is_empty();
            if on.is_listed || (is_bare && !on.is_usual()) {
                listed.push(device.cell());
            }
        }
        Ok(cell::write(listed))
    }

    pub(super) fn rename(&mut self, new_names: &NewNames) {
        for row in self.devices.iter_mut().flat_map(|on| &mut on.rows) {
            new_names.apply(&mut row.name);
        }
    }

    fn put_entries(&mut self, side: Side, entries: &[Entry]) {
        for entry in entries {
            let on = self.on(&entry.device);
            if entry.amount == Amount::Reset {
                on.resets = true;
            } else {
                on.put(side, &entry.name, Quantity::of(&entry.amount));
            }
        }
    }

    fn on(&mut self, device: &Device) -> &mut DeviceState {
        let index = self.devices.iter().position(|on| on.is(device)).unwrap_or(self.devices.len());
        if index == self.devices.len() {
            self.devices.push(DeviceState::of(device));
        }
        &mut self.devices[index]
    }
}
