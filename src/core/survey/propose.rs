//! Proposes what a phrase means, from its wording.

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::words::{self, capital, singular};
use super::{Phrase, frames};
use crate::core::model::{Amount, Entry, Meaning, Project, phrase};

pub const SIGNED_IN: &str = "Signed in as";
pub const SCREEN: &str = "Screen";
pub const NOBODY: &str = "nobody";

pub fn for_all(project: &Project, phrases: &[Phrase]) -> Vec<Meaning> {
    let titles: FxHashMap<String, (_, &String)> =
        project.tests.iter().map(|(id, test)| (phrase::key(&test.description), (id, &test.id))).collect();
    let by_frame = frames::settings(phrases);
    let propose = |(phrase, by_frame): (&Phrase, Option<Entry>)| {
        if let Some(equipment) = part(&words::EQUIPMENT, &phrase.key).filter(|_| !phrase.is_hint) {
            return Meaning::Resource(vec![capital(&as_worded(equipment, &phrase.wording)).into()]);
        }
        let is_other = |(id, _): &&(_, &String)| !phrase.is_hint && !phrase.tests.contains(id);
        let of_counts = || Some(counts(&phrase.wording)).filter(|needs| !phrase.is_hint && !needs.is_empty());
        let of_shape = || by_label(phrase).or(by_frame).map(|need| vec![need]);
        match by_wording(phrase).map(|need| vec![need]).or_else(of_counts).or_else(of_shape) {
            Some(needs) => Meaning::Needs(needs),
            None if phrase.is_hint => Meaning::Nothing,
            None => match titles.get(&phrase.key).filter(is_other) {
                Some((_, test)) => Meaning::After(vec![test.as_str().into()]),
                None => Meaning::Needs(vec![Entry::new(Amount::AtLeast(1), &phrase.wording)]),
            },
        }
    };
    phrases.par_iter().zip(by_frame).map(propose).collect()
}

/// The first group of the pattern that took part in its match.
fn part<'a>(pattern: &Regex, key: &'a str) -> Option<&'a str> {
    pattern.captures(key)?.iter().skip(1).flatten().next().map(|found| found.as_str())
}

fn by_wording(Phrase { key, wording, is_hint, .. }: &Phrase) -> Option<Entry> {
    let setting = |name: &str, value: &str| Some(Entry::new(Amount::Value(as_worded(value, wording)), name));
    if key.len() > 200 {
        None
    } else if words::SIGN_OUT.is_match(key) || (words::signs_in(key) && words::NOT.is_match(key)) {
        setting(SIGNED_IN, NOBODY)
    } else if words::signs_in(key) {
        setting(SIGNED_IN, part(&words::ROLE, key).unwrap_or("user"))
    } else if let Some(screen) = part(&words::SCREEN, key) {
        setting(SCREEN, screen)
    } else if *is_hint {
        None
    } else if let Some(found) = words::SET_TO.captures(key).filter(|found| !words::NOT.is_match(&found[1])) {
        setting(&capital(&as_worded(&found[1], wording)), &found[2])
    } else if words::RIGHTS.is_match(key) {
        setting(SIGNED_IN, wording)
    } else {
        let found = words::SWITCH.captures(key)?;
        let is_on = found.get(2).is_some() != words::NOT.is_match(key);
        let name = found[1].trim_end_matches(" not").trim_end_matches(" is");
        Some(Entry::new(Amount::Value(if is_on { "on" } else { "off" }.into()), &capital(&as_worded(name, wording))))
    }
}

/// "Browser: Firefox", in any language.
fn by_label(phrase: &Phrase) -> Option<Entry> {
    let found = words::LABELLED.captures(&phrase.wording).filter(|_| !phrase.is_hint)?;
    Some(Entry::new(Amount::Value(found[2].into()), &capital(&found[1])))
}

/// "One build, no platforms" is two needs.
fn counts(wording: &str) -> Vec<Entry> {
    let plain = words::ASIDE.replace_all(wording, "");
    let mut needs: Vec<Entry> = plain
        .split(", ")
        .filter(|_| plain.len() <= 200)
        .filter_map(|part| count(&words::ALREADY.replace_all(&phrase::key(part), "")))
        .collect();
    let mut seen = rustc_hash::FxHashSet::default();
    needs.retain(|need| seen.insert(need.name.to_string()));
    needs
}

/// A part of a key with the letter case and hyphens that the phrase gives it.
fn as_worded(part: &str, wording: &str) -> String {
    let plain = |text: &str| text.to_lowercase().replace('-', " ");
    let at = plain(wording).find(part).and_then(|at| wording.get(at..at + part.len()));
    at.filter(|found| plain(found) == part).unwrap_or(part).to_owned()
}

fn count(key: &str) -> Option<Entry> {
    let key = &*words::NOT_A_COUNT.replace_all(key, "");
    let named = |amount, noun: &str| Some(Entry::new(amount, &capital(&singular(noun))));
    if let Some(holder) = part(&words::EMPTY, key) {
        return named(Amount::Exactly(0), &format!("{holder} item"));
    }
    let starts = key.match_indices(' ').map(|(at, _)| at + 1);
    for found in [0]
        .into_iter()
        .chain(starts)
        .filter_map(|at| words::COUNT.captures(&key[at..]).filter(|found| found.get_match().start() == 0))
    {
        let Some(count) = words::number(&found[3]) else { continue };
        let is_exact = count == 0
            || found.get(2).is_some()
            || (found.get(1).or(found.get(4)).is_none() && found[3].parse::<u32>().is_ok());
        return named(
            if is_exact { Amount::Exactly(count) } else { Amount::AtLeast(count) },
            &words::NOUN_END.replace(&found[5], ""),
        );
    }
    let is_absent = words::NOT.is_match(key);
    let noun = part(&words::EXISTS, key)?.trim_end_matches(" not").trim_end_matches(" does").trim_end_matches(" is");
    named(if is_absent { Amount::Exactly(0) } else { Amount::AtLeast(1) }, noun)
}
