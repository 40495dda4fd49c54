//! What a test needs, leaves and wants set up, as it is typed: `2 Email @ AUX`, `Language = de`, `Flag A = on`.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Data, Key, Link, cell, limits, links_in, same};
use crate::error::{Error, Result, refuse};

/// A place that holds state, such as `PUT 2`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Device {
    pub role: String,
    /// From 1.
    pub number: u8,
}

impl Default for Device {
    fn default() -> Self {
        Self { role: "PUT".into(), number: 1 }
    }
}

impl Device {
    pub fn parse_cell(cell: &str) -> Result<Vec<Self>> {
        cell::entries(cell)?.into_iter().map(Self::parse).collect()
    }

    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let numbered = text.rsplit_once(char::is_whitespace).filter(|(_, last)| is_digits(last));
        let (role, number) = numbered.unwrap_or((text, "1"));
        let role = cell::unquote(role);
        let role = ["PUT", "AUX"].into_iter().find(|usual| same(usual, &role)).map_or(role, str::to_owned);
        match number.parse() {
            _ if role.is_empty() => refuse!("a device needs a role, such as PUT or AUX"),
            Ok(number @ 1..=limits::DEVICES_A_ROLE) => Ok(Self { role, number }),
            _ => refuse!(OverLimit:
                "\"{text}\": devices are numbered from 1, and the limit is {} a role; \
                 a role that ends in a number stands in double quotes",
                limits::DEVICES_A_ROLE
            ),
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.number == other.number && same(&self.role, &other.role)
    }

    /// As it is typed in a cell: the number is left out where it is 1.
    pub fn cell(&self) -> String {
        let role = cell::quote(&self.role, self.role.ends_with(|c: char| c.is_ascii_digit()));
        if self.number == 1 { role } else { format!("{role} {}", self.number) }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.role, self.number)
    }
}

/// How much of a data item an entry speaks of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Amount {
    Exactly(u32),
    AtLeast(u32),
    More(u32),
    Fewer(u32),
    Value(String),
    /// `Screen = ?`
    Unknown,
    /// Everything on the device returns to its initial value. The entry has no name.
    Reset,
}

impl Amount {
    pub fn is_of_setting(&self) -> bool {
        matches!(self, Self::Value(_) | Self::Unknown)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Needs,
    Leaves,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub name: Link<Data>,
    pub amount: Amount,
    pub device: Device,
}

links_in!(Entry: name);

impl Entry {
    pub fn new(amount: Amount, name: &str) -> Self {
        Self { name: name.into(), amount, device: Device::default() }
    }

    pub fn parse_cell(cell: &str, side: Side) -> Result<Vec<Self>> {
        let entries = cell::entries(cell)?;
        limits::at_most(entries.len(), limits::ENTRIES_A_TEST, "entries in one test")?;
        entries.into_iter().map(|text| Self::parse(text, side)).collect()
    }

    pub fn parse(text: &str, side: Side) -> Result<Self> {
        let (what, device) = cell::split_at(text, '@', |before| before.ends_with(char::is_whitespace))?;
        let device = device.map_or_else(|| Ok(Device::default()), Device::parse)?;
        let (amount, name) = match cell::split_at(what, '=', |_| true)? {
            (name, Some("?")) => (Amount::Unknown, name),
            (name, Some(value)) => (Amount::Value(cell::unquote(value)), name),
            (word, None) if same(word, "reset") => (Amount::Reset, ""),
            (counted, None) => count(counted)?,
        };
        let name = cell::unquote(name);
        match (side, &amount) {
            (_, Amount::Value(value)) if value.is_empty() => refuse!("\"{text}\" has no value after the ="),
            (Side::Needs, Amount::More(_) | Amount::Fewer(_) | Amount::Unknown | Amount::Reset) => {
                refuse!(
                    "\"{text}\" is something that a test leaves; a need is 2 Email, at least 2 Email or Language = de"
                )
            }
            (Side::Leaves, Amount::AtLeast(_)) => {
                refuse!("\"{text}\" is a need; a test leaves 2 Email, +1 Email, -1 Email or Language = de")
            }
            _ if name.is_empty() && amount != Amount::Reset => refuse!("\"{text}\" names no data"),
            _ => Ok(Self { name: name.into(), amount, device }),
        }
    }

    /// For a reader, so with no quotes and no device.
    pub fn in_words(&self) -> String {
        match &self.amount {
            Amount::Exactly(count) => format!("{count} {}", self.name),
            Amount::Value(value) => format!("{} = {value}", self.name),
            Amount::Unknown => format!("{} unknown", self.name),
            _ => self.what(),
        }
    }

    /// A need for one or more of a count, and so for what that is within.
    pub fn asks_for_some(&self) -> bool {
        matches!(self.amount, Amount::Exactly(1..) | Amount::AtLeast(1..))
    }

    /// It leaves nothing of what is within its count.
    pub fn empties(&self) -> bool {
        matches!(self.amount, Amount::Exactly(0) | Amount::Fewer(1..))
    }

    pub fn is_about_the_same(&self, other: &Self) -> bool {
        same(&self.name, &other.name) && self.device.is(&other.device)
    }

    /// The first two of `needs` that ask different things of the same data on one device.
    pub fn clashing_needs(needs: &[Self]) -> Option<Error> {
        // Most tests name each item once, and that is quick to see.
        let mut ids = FxHashSet::default();
        if needs.iter().all(|need| need.name.id().is_some_and(|id| ids.insert(id))) {
            return None;
        }
        let mut first_by_data: FxHashMap<(Key, Key, u8), &Self> = FxHashMap::default();
        for need in needs {
            let data = (Key::of(&need.name), Key::of(&need.device.role), need.device.number);
            if let Some(first) = first_by_data.insert(data, need)
                && !same(&first.what(), &need.what())
            {
                return Some(Error::new(format!(
                    "\"{first}\" and \"{need}\" are two needs for the same data on one device"
                )));
            }
        }
        None
    }

    /// The entry without its device.
    pub fn what(&self) -> String {
        let name =
            cell::quote(&self.name, self.name.starts_with(|c: char| c.is_ascii_digit()) || same(&self.name, "reset"));
        match &self.amount {
            Amount::Exactly(count) => format!("{count} {name}"),
            Amount::AtLeast(count) => format!("at least {count} {name}"),
            Amount::More(count) => format!("+{count} {name}"),
            Amount::Fewer(count) => format!("-{count} {name}"),
            Amount::Value(value) => format!("{name} = {}", cell::quote(value, value == "?")),
            Amount::Unknown => format!("{name} = ?"),
            Amount::Reset => "reset".into(),
        }
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Reads `2 Email`, `at least 2 Email`, `+1 Email`, `-1 Email` or a bare name.
fn count(text: &str) -> Result<(Amount, &str)> {
    let (first, after_first) = first_word(text);
    let (second, after_second) = first_word(after_first);
    let (amount, rest): (fn(u32) -> Amount, &str) = if same(first, "at") && same(second, "least") {
        (Amount::AtLeast, after_second)
    } else if let Some(rest) = text.strip_prefix('+') {
        (Amount::More, rest)
    } else if let Some(rest) = text.strip_prefix(['-', '−', '–']) {
        (Amount::Fewer, rest)
    } else if first.starts_with(|c: char| c.is_ascii_digit()) && !first.contains(char::is_alphabetic) {
        (Amount::Exactly, text)
    } else {
        return Ok((Amount::Exactly(1), text));
    };
    let (number, name) = first_word(rest.trim_start());
    match number.parse() {
        _ if !is_digits(number) => {
            refuse!("\"{text}\" has no whole number for its count; a name that starts like one stands in double quotes")
        }
        Ok(count @ 0..=limits::COUNT) => Ok((amount(count), name)),
        _ => refuse!(OverLimit: "\"{text}\" is over the limit of {} for a count", limits::with_commas(limits::COUNT)),
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.what())?;
        if self.device.is(&Device::default()) { Ok(()) } else { write!(f, " @ {}", self.device.cell()) }
    }
}

/// A flag at a value, or a configuration.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setup {
    pub name: Link<Data>,
    pub value: Option<String>,
}

links_in!(Setup: name);

impl Setup {
    pub fn parse_cell(cell: &str) -> Result<Vec<Self>> {
        let parse = |text| {
            let (name, value) = cell::split_at(text, '=', |_| true)?;
            let setup = Self { name: cell::unquote(name).into(), value: value.map(cell::unquote) };
            if setup.name.is_empty() || setup.value.as_deref() == Some("") {
                refuse!("\"{text}\" is not a setup: type Flag A = on, or the name of a configuration");
            }
            Ok(setup)
        };
        cell::entries(cell)?.into_iter().map(parse).collect()
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&cell::quote(&self.name, false))?;
        self.value.iter().try_for_each(|value| write!(f, " = {}", cell::quote(value, false)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidied(cell: &str, side: Side) -> Result<String> {
        Entry::parse_cell(cell, side).map(cell::write)
    }

    #[test]
    fn entries_read_as_they_are_typed() {
        let typed = "Email\n AT  LEAST 2 GIF @aux;Language=de @ put 2; 4G dongle; 1 me@example.org; 5\" screen";
        let tidy = "1 Email; at least 2 GIF @ AUX; Language = de @ PUT 2; 1 \"4G dongle\"; 1 me@example.org; 1 \"5\"\" screen\"";
        assert!(tidied(typed, Side::Needs).is_err_and(|error| error.to_string().contains("double quotes")));
        assert_eq!(tidied(&typed.replace("5\"", "1 5\""), Side::Needs).as_deref(), Ok(tidy));
        assert_eq!(
            tidied("RESET @ AUX; +1 A; − 2 B; C = ?", Side::Leaves).as_deref(),
            Ok("reset @ AUX; +1 A; -2 B; C = ?")
        );
    }

    #[test]
    fn any_name_survives_writing_and_reading() {
        for name in
            ["3 GIFs; big", "a = b", "reset", "say \"hi\"", "\"", "a @ b", "at least 2", "+1", "?", "a\nb", "x 2"]
        {
            let device = Device { role: name.into(), number: 1 };
            for amount in [Amount::Exactly(1), Amount::Value(name.into())] {
                let entry = Entry { name: name.into(), amount, device: device.clone() };
                assert_eq!(Entry::parse_cell(&entry.to_string(), Side::Leaves), Ok(vec![entry]));
            }
        }
    }

    #[test]
    fn bad_entries_are_refused() {
        for cell in ["+1 A", "reset", "A = ?", "3", "1.5 A", "1000001 A", "A @ PUT 7", "A @ PUT 0", "\"A", "A =", "= b"]
        {
            assert!(tidied(cell, Side::Needs).is_err(), "{cell}");
        }
        assert!(tidied("at least 1 A", Side::Leaves).is_err());
    }
}
