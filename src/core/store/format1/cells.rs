//! Format 1 kept lists as text, always in one spelling. This reads that spelling, and never changes with the forms.

use crate::core::store::format3::{Amount, Device, Entry, Link, Setup};

/// Splits at the first `mark` that stands outside double quotes.
fn split_once_outside_quotes<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let mut is_quoted = false;
    for (at, character) in text.char_indices() {
        if character == '"' {
            is_quoted = !is_quoted;
        } else if !is_quoted && text[at..].starts_with(mark) {
            return Some((&text[..at], &text[at + mark.len()..]));
        }
    }
    None
}

fn parts(cell: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut rest = cell;
    while let Some((part, after)) = split_once_outside_quotes(rest, "; ") {
        parts.push(part);
        rest = after;
    }
    if !rest.is_empty() {
        parts.push(rest);
    }
    parts
}

fn unquote(text: &str) -> String {
    match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.replace("\"\"", "\""),
        None => text.to_owned(),
    }
}

pub fn link(name: String) -> Link {
    Link(name, None)
}

pub fn names(cell: &str) -> Vec<String> {
    parts(cell).into_iter().map(unquote).collect()
}

pub fn links(cell: &str) -> Vec<Link> {
    names(cell).into_iter().map(link).collect()
}

pub fn devices(cell: &str) -> Vec<Device> {
    parts(cell).into_iter().map(device).collect()
}

/// `AUX` or `PUT 2`. A role that ends in a digit was quoted.
fn device(text: &str) -> Device {
    if let Some((role, number)) = text.rsplit_once(' ')
        && number.bytes().all(|byte| byte.is_ascii_digit())
        && let Ok(number) = number.parse()
    {
        return Device(unquote(role), number);
    }
    Device(unquote(text), 1)
}

pub fn setups(cell: &str) -> Vec<Setup> {
    let setup = |text| match split_once_outside_quotes(text, " = ") {
        Some((name, value)) => Setup { data: link(unquote(name)), value: Some(unquote(value)) },
        None => Setup { data: link(unquote(text)), value: None },
    };
    parts(cell).into_iter().map(setup).collect()
}

pub fn entries(cell: &str) -> Vec<Entry> {
    parts(cell).into_iter().map(entry).collect()
}

fn entry(text: &str) -> Entry {
    let (what, device) = match split_once_outside_quotes(text, " @ ") {
        Some((what, place)) => (what, device(place)),
        None => (text, Device::default()),
    };
    let (amount, name) = match split_once_outside_quotes(what, " = ") {
        Some((name, "?")) => (Amount::Unknown, name),
        Some((name, value)) => (Amount::Value(unquote(value)), name),
        None if what == "reset" => (Amount::Reset, ""),
        None => count(what).unwrap_or((Amount::Exactly(1), what)),
    };
    Entry { data: link(unquote(name)), amount, device }
}

/// `2 Email`, `at least 2 Email`, `+1 Email` or `-1 Email`.
fn count(text: &str) -> Option<(Amount, &str)> {
    if let Some(rest) = text.strip_prefix("at least ") {
        let (number, name) = rest.split_once(' ')?;
        return Some((Amount::AtLeast(number.parse().ok()?), name));
    }
    let (number, name) = text.split_once(' ')?;
    let amount = if let Some(number) = number.strip_prefix('+') {
        Amount::More(number.parse().ok()?)
    } else if let Some(number) = number.strip_prefix('-') {
        Amount::Fewer(number.parse().ok()?)
    } else {
        Amount::Exactly(number.parse().ok()?)
    };
    Some((amount, name))
}

/// Seconds, with a decimal point.
pub fn milliseconds(cell: &str) -> Option<i64> {
    let seconds: f64 = cell.parse().ok()?;
    Some((seconds * 1000.0).round() as i64)
}
