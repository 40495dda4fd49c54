//! Finds settings in any language: phrases that are the same but for one part, and that no test has together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Phrase;
use super::words::capital;
use crate::core::model::{Amount, Entry};

const LONGEST_PHRASE: usize = 16;
const LONGEST_VALUE: usize = 3;

/// A script with no spaces has a word a character.
fn words(key: &str) -> Vec<&str> {
    let is_unspaced = !key.is_ascii() && !key.contains(' ');
    if is_unspaced { key.split_inclusive(|_| true).collect() } else { key.split_inclusive(' ').collect() }
}

/// For each phrase, the value of a setting that it seems to ask for.
pub fn settings(phrases: &[Phrase]) -> Vec<Option<Entry>> {
    let mut frames: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
    for (index, Phrase { key, .. }) in phrases.iter().enumerate().filter(|(_, phrase)| !phrase.is_hint) {
        let words = words(key);
        let offset = |word: usize| words[..word].iter().map(|word| word.len()).sum::<usize>();
        for length in
            (1..=LONGEST_VALUE).filter(|&length| words.len() <= LONGEST_PHRASE && words.len() >= 2 * length.max(2) - 1)
        {
            for from in 0..=words.len() - length {
                frames.entry((&key[..offset(from)], &key[offset(from + length)..])).or_default().push(index);
            }
        }
    }
    let never_together = |members: &[usize]| {
        let mut seen = FxHashSet::default();
        members.iter().flat_map(|&member| &phrases[member].tests).all(|test| seen.insert(test))
    };
    let mut frames: Vec<_> =
        frames.into_iter().filter(|(_, members)| members.len() > 1 && never_together(members)).collect();
    frames.sort_by_key(|&((before, after), ref members)| (members.len(), before.len() + after.len(), before, after));
    let mut settings = vec![None; phrases.len()];
    for ((before, after), members) in frames {
        let name = capital(format!("{before}… {after}").trim().trim_end_matches(" …"));
        for member in members {
            let key = &phrases[member].key;
            settings[member] =
                Some(Entry::new(Amount::Value(key[before.len()..key.len() - after.len()].trim().to_owned()), &name));
        }
    }
    settings
}
