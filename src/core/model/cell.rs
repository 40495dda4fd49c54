//! Lists in a cell: entries one a line or between `;`, with names in double quotes where they would be misread.

use super::Link;
use crate::error::{Result, refuse};

/// The byte offsets of the characters of `text` that stand outside quotes.
fn unquoted_characters(text: &str) -> Result<Vec<(usize, char)>> {
    let mut outside = Vec::new();
    let mut characters = text.char_indices().peekable();
    let mut word_begins = true;
    while let Some((at, character)) = characters.next() {
        // A quote inside a word, as in `5" screen`, opens nothing.
        if character == '"' && word_begins {
            loop {
                match characters.next() {
                    Some((_, '"')) if characters.next_if(|&(_, next)| next == '"').is_none() => break,
                    Some(_) => {}
                    None => refuse!("the quote in {} is never closed", &text[at..]),
                }
            }
        } else {
            outside.push((at, character));
        }
        word_begins = character.is_whitespace() || ";=@".contains(character);
    }
    Ok(outside)
}

/// The entries of a cell, trimmed and still quoted.
pub fn entries(cell: &str) -> Result<Vec<&str>> {
    let mut entries = Vec::new();
    let mut start = 0;
    for (at, character) in unquoted_characters(cell)? {
        if matches!(character, ';' | '\n' | '\r') {
            entries.push(cell[start..at].trim());
            start = at + 1;
        }
    }
    entries.push(cell[start..].trim());
    entries.retain(|entry| !entry.is_empty());
    Ok(entries)
}

/// Splits at the first `mark` outside quotes whose text before it `fits`.
pub fn split_at(text: &str, mark: char, fits: impl Fn(&str) -> bool) -> Result<(&str, Option<&str>)> {
    if !text.contains(mark) {
        return Ok((text, None));
    }
    let found = unquoted_characters(text)?.into_iter().find(|&(at, c)| c == mark && fits(&text[..at]));
    Ok(match found {
        Some((at, _)) => (text[..at].trim(), Some(text[at + 1..].trim())),
        None => (text, None),
    })
}

pub fn unquote(text: &str) -> String {
    let text = text.trim();
    match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\"").trim().to_owned(),
        _ => text.to_owned(),
    }
}

/// `name` in quotes if it holds a mark of the syntax, or if `misread` says so.
pub fn quote(name: &str, misread: bool) -> String {
    let has_mark = name.contains([';', '\n', '\r', '"', '=']) || name.split_whitespace().any(|w| w.starts_with('@'));
    if misread || has_mark { format!("\"{}\"", name.replace('"', "\"\"")) } else { name.to_owned() }
}

pub fn read_names(cell: &str) -> Result<Vec<String>> {
    Ok(entries(cell)?.into_iter().map(unquote).filter(|name| !name.is_empty()).collect())
}

pub fn read_links<T>(cell: &str) -> Result<Vec<Link<T>>> {
    Ok(read_names(cell)?.into_iter().map(Link::from).collect())
}

/// Defects' ids, between commas too.
pub fn read_ids(text: &str) -> Vec<String> {
    text.split([';', ',', '\n']).map(unquote).filter(|id| !id.is_empty()).collect()
}

pub fn write_names(names: &[impl AsRef<str>]) -> String {
    write(names.iter().map(|name| quote(name.as_ref(), false)))
}

pub fn write<T: ToString>(entries: impl IntoIterator<Item = T>) -> String {
    entries.into_iter().map(|entry| entry.to_string()).collect::<Vec<_>>().join("; ")
}
