//! Proposes what a phrase means, from its wording.

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::words::{self, capital, singular};
use super::{Phrase, frames};
use crate::core::model::{Amount, Entry, Id, Meaning, Project, phrase};

pub const SIGNED_IN: &str = "Signed in as";
pub const SCREEN: &str = "Screen";
pub const NOBODY: &str = "nobody";

/// In bytes. A longer phrase says too much for a pattern to catch.
const LONGEST_MATCHED: usize = 200;

/// A test's record and its id, by the key of its title.
type Titles<'a> = FxHashMap<String, (Id, &'a str)>;

pub fn for_all(project: &Project, phrases: &[Phrase]) -> Vec<Meaning> {
    let titles: Titles =
        project.tests.iter().map(|(id, test)| (phrase::key(&test.description), (id, test.id.as_str()))).collect();
    let framed = frames::settings(phrases);
    phrases.par_iter().zip(framed).map(|(phrase, framed)| propose(phrase, framed, &titles)).collect()
}

fn propose(phrase: &Phrase, framed: Option<Entry>, titles: &Titles) -> Meaning {
    if let Some(need) = account_or_screen(phrase) {
        return Meaning::Needs(vec![need]);
    }
    if words::has_address(&phrase.wording) {
        return Meaning::Nothing;
    }
    if let Some(equipment) = first_group(&words::EQUIPMENT, &phrase.key) {
        return Meaning::Resource(vec![capital(&as_worded(equipment, &phrase.wording)).into()]);
    }
    if let Some(need) = other_setting(phrase) {
        return Meaning::Needs(vec![need]);
    }
    let counts = counts(&phrase.wording);
    if !counts.is_empty() {
        return Meaning::Needs(counts);
    }
    if let Some(need) = labelled(phrase).or(framed) {
        return Meaning::Needs(vec![need]);
    }
    match titles.get(&phrase.key) {
        Some(&(record, id)) if !phrase.tests.contains(&record) => Meaning::After(vec![id.into()]),
        _ => Meaning::Needs(vec![Entry::new(Amount::AtLeast(1), &phrase.wording)]),
    }
}

/// The first group of the pattern that took part in its match.
fn first_group<'a>(pattern: &Regex, key: &'a str) -> Option<&'a str> {
    let group = pattern.captures(key)?.iter().skip(1).flatten().next()?;
    Some(group.as_str())
}

fn setting(name: &str, value: &str, wording: &str) -> Entry {
    Entry::new(Amount::Value(as_worded(value, wording)), name)
}

/// Who is signed in, where a line speaks of signing in or out.
pub fn account_in(line: &str) -> Option<Entry> {
    let line = words::without_addresses(line);
    let key = phrase::key(&line);
    if key.len() > LONGEST_MATCHED {
        return None;
    }
    let signs_in = words::signs_in(&key);
    if words::SIGN_OUT.is_match(&key) || (signs_in && words::NOT.is_match(&key)) {
        return Some(setting(SIGNED_IN, NOBODY, &line));
    }
    if signs_in {
        return Some(setting(SIGNED_IN, first_group(&words::ROLE, &key).unwrap_or("user"), &line));
    }
    None
}

fn account_or_screen(phrase: &Phrase) -> Option<Entry> {
    if let Some(account) = account_in(&phrase.wording) {
        return Some(account);
    }
    let wording = words::without_addresses(&phrase.wording);
    if wording.len() > LONGEST_MATCHED {
        return None;
    }
    Some(setting(SCREEN, first_group(&words::SCREEN, &phrase::key(&wording))?, &wording))
}

fn other_setting(phrase: &Phrase) -> Option<Entry> {
    let Phrase { key, wording, .. } = phrase;
    if key.len() > LONGEST_MATCHED {
        return None;
    }
    if let Some(found) = words::SET_TO.captures(key)
        && !words::NOT.is_match(&found[1])
    {
        return Some(setting(&capital(&as_worded(&found[1], wording)), &found[2], wording));
    }
    if words::RIGHTS.is_match(key) {
        return Some(setting(SIGNED_IN, wording, wording));
    }
    let found = words::SWITCH.captures(key)?;
    let says_on = found.get(2).is_some();
    let value = if says_on == words::NOT.is_match(key) { "off" } else { "on" };
    let name = found[1].trim_end_matches(" not").trim_end_matches(" is");
    Some(Entry::new(Amount::Value(value.into()), &capital(&as_worded(name, wording))))
}

/// "Browser: Firefox", in any language.
fn labelled(phrase: &Phrase) -> Option<Entry> {
    let found = words::LABELLED.captures(&phrase.wording)?;
    Some(Entry::new(Amount::Value(found[2].into()), &capital(&found[1])))
}

/// "One build, no platforms" is two needs.
fn counts(wording: &str) -> Vec<Entry> {
    let plain = words::ASIDE.replace_all(wording, "");
    let mut needs: Vec<Entry> = Vec::new();
    if plain.len() > LONGEST_MATCHED {
        return needs;
    }
    for part in plain.split(", ") {
        if let Some(need) = count(&words::ALREADY.replace_all(&phrase::key(part), ""))
            && needs.iter().all(|known| known.name != need.name)
        {
            needs.push(need);
        }
    }
    needs
}

/// A part of a key with the letter case and hyphens that the phrase gives it.
fn as_worded(part: &str, wording: &str) -> String {
    let plain = |text: &str| text.to_lowercase().replace('-', " ");
    if let Some(start) = plain(wording).find(part)
        && let Some(worded) = wording.get(start..start + part.len())
        && plain(worded) == part
    {
        return worded.to_owned();
    }
    part.to_owned()
}

fn count(key: &str) -> Option<Entry> {
    let key = &*words::NOT_A_COUNT.replace_all(key, "");
    let (amount, noun) = match first_group(&words::EMPTY, key) {
        Some(holder) => (Amount::Exactly(0), format!("{holder} item")),
        None => numbered(key).or_else(|| existing(key))?,
    };
    Some(Entry::new(amount, &capital(&singular(&noun))))
}

/// "two or more users", from the first word that is a number.
fn numbered(key: &str) -> Option<(Amount, String)> {
    let word_starts = std::iter::once(0).chain(key.match_indices(' ').map(|(space, _)| space + 1));
    for start in word_starts {
        let Some(found) = words::COUNT.captures(&key[start..]) else { continue };
        let Some(count) = words::number(&found[3]) else { continue };
        if found.get_match().start() > 0 {
            continue;
        }
        let says_at_least = found.get(1).is_some() || found.get(4).is_some();
        let says_exactly = found.get(2).is_some();
        let is_in_digits = found[3].parse::<u32>().is_ok();
        let is_exact = count == 0 || says_exactly || (is_in_digits && !says_at_least);
        let amount = if is_exact { Amount::Exactly(count) } else { Amount::AtLeast(count) };
        return Some((amount, words::NOUN_END.replace(&found[5], "").into_owned()));
    }
    None
}

/// "a coupon exists", or does not.
fn existing(key: &str) -> Option<(Amount, String)> {
    let subject = first_group(&words::EXISTS, key)?;
    let noun = subject.trim_end_matches(" not").trim_end_matches(" does").trim_end_matches(" is");
    let amount = if words::NOT.is_match(key) { Amount::Exactly(0) } else { Amount::AtLeast(1) };
    Some((amount, noun.to_owned()))
}
