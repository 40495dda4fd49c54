//! Finds the need that a test lacks, from what a tester also had to do.

use super::Proposals;
use crate::core::draft::phrases::{account_in, words};
use crate::core::draft::{Editor, Vocabulary, text};
use crate::core::model::draft::{Claim, DraftItem, Reader, Statement};
use crate::core::model::{Amount, Data, Entry, Kind, Millis, RunStep, Side, Surprise, SurpriseKind, phrase};

const LONGEST_NAME: usize = 80;

/// A surprise about an unsurveyed phrase makes that phrase a need too, so that tests can leave it.
pub fn propose(step: &RunStep, vocabulary: &Vocabulary, editor: &mut Editor, proposals: &mut Proposals) {
    let Some(test) = step.of.id() else { return };
    for surprise in step.outcome.surprises.iter().filter(|surprise| surprise.entry.is_none()) {
        let (need, words) = match surprise.kind {
            SurpriseKind::AlsoHadTo if surprise.text.trim().is_empty() => continue,
            SurpriseKind::AlsoHadTo => {
                (need_in(surprise, vocabulary), format!("In a run, the tester also had to: {}", surprise.text.trim()))
            }
            _ => (Entry::new(Amount::AtLeast(1), &surprise.data), surprise.data.to_string()),
        };
        if vocabulary.get(&need.name).is_none() {
            let mut data = Data::assumed(&need.name, need.kind());
            if surprise.time > Millis(0) {
                data.add = surprise.time.rounded().max(Millis::SECOND);
            }
            editor.propose_item(DraftItem { data, reader: Reader::Run, faults: Vec::new() });
        }
        proposals.entry(test).or_default().push(Claim::new(Statement::Needs(need), &words, Reader::Run));
    }
}

/// The tester's words as a need: typed as one, or naming known data, or else a thing of its own.
pub fn need_in(surprise: &Surprise, vocabulary: &Vocabulary) -> Entry {
    let typed = surprise.text.trim();
    if let Ok(need) = Entry::parse(typed, Side::Needs)
        && (vocabulary.check_entry(&need).is_ok()
            || (need.kind() == Kind::Setting && vocabulary.get(&need.name).is_none()))
        && vocabulary.get(typed).is_none()
    {
        return need;
    }
    let own = || Entry::new(Amount::AtLeast(1), &words::capital(&text::shortened(typed, LONGEST_NAME)));
    known_data_in(typed, vocabulary).or_else(|| account_in(typed)).unwrap_or_else(own)
}

/// Of the counts and the values that the text names, the one with the longest name.
fn known_data_in(typed: &str, vocabulary: &Vocabulary) -> Option<Entry> {
    let plain = |text: &str| {
        let words: Vec<String> = phrase::key(text).split(' ').map(words::singular).collect();
        format!(" {} ", words.join(" "))
    };
    let said = plain(typed);
    let mut named = Vec::new();
    for data in vocabulary.items() {
        if let Some((setting, value)) = data.setting_and_value() {
            if said.contains(&plain(&value)) && said.contains(&plain(&setting)) {
                named.push(Entry::new(Amount::Value(value), &setting));
            }
        } else if data.kind == Kind::Count && said.contains(&plain(&data.name)) {
            let is_removal = words::DELETES.is_match(&said) && !words::DELETES.is_match(&plain(&data.name));
            named.push(Entry::new(if is_removal { Amount::Exactly(0) } else { Amount::AtLeast(1) }, &data.name));
        }
    }
    named.into_iter().max_by_key(|need| need.name.len())
}
