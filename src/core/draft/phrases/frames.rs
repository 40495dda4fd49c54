//! Finds settings in any language: phrases that are the same but for one part, and that no test has together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Phrase;
use super::words::{self, capital};
use crate::core::model::{Amount, Entry};

/// In words.
const LONGEST_PHRASE: usize = 16;
const LONGEST_VALUE: usize = 3;
/// A frame with more phrases is not searched for spelling mistakes, and makes no setting.
const MOST_VALUES: usize = 50;

/// What stays of a phrase's key when its value is taken out.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Frame<'a> {
    before: &'a str,
    after: &'a str,
}

impl Frame<'_> {
    fn value_in(self, key: &str) -> &str {
        key[self.before.len()..key.len() - self.after.len()].trim()
    }
}

/// For each phrase, the value of a setting that it seems to ask for.
pub fn settings(phrases: &[Phrase]) -> Vec<Option<Entry>> {
    let mut members_by_frame: FxHashMap<Frame, Vec<usize>> = FxHashMap::default();
    for (index, phrase) in phrases.iter().enumerate() {
        for frame in frames_of(&phrase.key) {
            members_by_frame.entry(frame).or_default().push(index);
        }
    }
    let mut frames: Vec<_> = members_by_frame.into_iter().collect();
    frames.retain(|(frame, members)| is_setting(*frame, members, phrases));
    // The frame with the most phrases comes last, and so has the last word.
    frames.sort_by_key(|&(frame, ref members)| (members.len(), frame.before.len() + frame.after.len(), frame));
    let mut settings = vec![None; phrases.len()];
    for (frame, members) in frames {
        let name = capital(format!("{}… {}", frame.before, frame.after).trim().trim_end_matches(" …"));
        for member in members {
            let value = frame.value_in(&phrases[member].key).to_owned();
            settings[member] = Some(Entry::new(Amount::Value(value), &name));
        }
    }
    settings
}

fn frames_of(key: &str) -> Vec<Frame<'_>> {
    let words = words::split(key);
    let offset = |word: usize| words[..word].iter().map(|word| word.len()).sum::<usize>();
    let mut frames = Vec::new();
    for length in 1..=LONGEST_VALUE {
        let fewest_words = 2 * length.max(2) - 1;
        if (fewest_words..=LONGEST_PHRASE).contains(&words.len()) {
            for start in 0..=words.len() - length {
                frames.push(Frame { before: &key[..offset(start)], after: &key[offset(start + length)..] });
            }
        }
    }
    frames
}

fn is_setting(frame: Frame, members: &[usize], phrases: &[Phrase]) -> bool {
    if !(2..=MOST_VALUES).contains(&members.len()) {
        return false;
    }
    let mut seen = FxHashSet::default();
    let never_together = members.iter().flat_map(|&member| &phrases[member].tests).all(|test| seen.insert(test));
    let values: Vec<&str> = members.iter().map(|&member| frame.value_in(&phrases[member].key)).collect();
    let is_misspelt = |index: usize| values[..index].iter().any(|other| words::are_nearly_one(other, values[index]));
    never_together && !(0..values.len()).any(is_misspelt)
}
