//! The names that could end what is typed in a field.

use super::{DataKind, NameSet, Names};
use crate::core::model::cell;

/// What a field holds.
#[derive(Clone, Copy)]
pub enum Completion<'a> {
    One(&'a NameSet),
    /// Names between semicolons.
    List(&'a NameSet),
    /// Needs or leaves, as they are typed in a sheet.
    Entries(&'a Names),
    Setups(&'a Names),
}

/// A name to show, and the field's whole text once it is taken.
pub struct Offer {
    pub name: String,
    pub text: String,
}

impl Completion<'_> {
    /// For the name at the end of `text`.
    pub fn offers(self, text: &str) -> Vec<Offer> {
        let entry = text.rsplit([';', '\n']).next().unwrap_or_default().trim_start();
        match (self, entry.split_once('=')) {
            (Self::One(set), _) => whole_names(set, text),
            _ if entry.is_empty() => Vec::new(),
            (Self::List(set), _) => endings(text, entry, set, plain_name),
            (Self::Entries(names) | Self::Setups(names), Some((data, value))) => {
                endings(text, value.trim_start(), names.values_of(&cell::unquote(data)), plain_name)
            }
            (Self::Entries(names), None) => {
                let typed = without_count(entry);
                let fitting = if typed == entry { &names.held } else { &names.counts };
                endings(text, typed, fitting, |name| data_name(names, name))
            }
            (Self::Setups(names), None) => endings(text, entry, &names.setups, |name| data_name(names, name)),
        }
    }
}

/// A field that holds a whole name offers that first and then the others, so that Enter changes nothing.
fn whole_names(set: &NameSet, text: &str) -> Vec<Offer> {
    let mut names = set.like(text);
    if set.contains(text) {
        names.truncate(1);
        let others: Vec<String> = set.like("").into_iter().filter(|name| !names.contains(name)).collect();
        names.extend(others);
    }
    names.into_iter().map(|name| Offer { text: name.clone(), name }).collect()
}

/// Offers to replace `typed`, the end of `text`, by a name of the set.
fn endings(text: &str, typed: &str, set: &NameSet, written: impl Fn(&str) -> String) -> Vec<Offer> {
    let is_mid_count = typed.is_empty() && !text.ends_with(' ');
    if is_mid_count || set.contains(typed) {
        return Vec::new();
    }
    let before = &text[..text.len() - typed.len()];
    set.like(typed).into_iter().map(|name| Offer { text: format!("{before}{}", written(&name)), name }).collect()
}

fn plain_name(name: &str) -> String {
    cell::quote(name, false)
}

fn data_name(names: &Names, name: &str) -> String {
    let quoted = cell::quote(name, name.starts_with(|first: char| first.is_ascii_digit()));
    match names.kind_of(name) {
        Some(DataKind::Setting | DataKind::Flag) => format!("{quoted} = "),
        _ => quoted,
    }
}

fn without_count(entry: &str) -> &str {
    let entry = entry.strip_prefix("at least ").unwrap_or(entry);
    entry.trim_start_matches(|sign: char| sign.is_ascii_digit() || sign == '+' || sign == '-').trim_start()
}
