//! The built-in reader. It needs no network, and goes by what repeats: phrases, first steps, and signing in.

mod leaves;
mod openings;

use rustc_hash::FxHashMap;

use super::{Editor, Vocabulary, text};
use crate::core::draft::phrases::{self, Phrase, SIGNED_IN};
use crate::core::model::draft::{Claim, DraftItem, Reader, Statement};
use crate::core::model::phrase;
use crate::core::model::{Amount, Data, Entry, Id, Key, Kind, Meaning, Millis, Project, TestCase, Transaction};

/// The setting whose values are the opening steps that tests share.
pub const STARTING_POINT: &str = "Starting point";
const STARTING_POINT_TIME: Millis = Millis(10_000);

/// Reads the new and changed tests, and gives their number.
pub fn read(transaction: &mut Transaction) -> usize {
    let project = Project::clone(transaction);
    let unread = text::unread(&project, Reader::BuiltIn);
    if unread.is_empty() {
        return 0;
    }
    let all_phrases = phrases::all(&project);
    let phrases: FxHashMap<&str, &Phrase> = all_phrases.iter().map(|phrase| (phrase.key.as_str(), phrase)).collect();
    let mut openings = openings::Openings::of(&project);
    let mut claims_by_test: FxHashMap<Id, Vec<Claim>> = FxHashMap::default();
    for (id, test) in project.tests.iter() {
        let mut claims = phrase_claims(test, &phrases);
        claims.extend(openings.claims(test));
        claims_by_test.insert(id, claims);
    }
    let needed = all_needs(&project, &claims_by_test);
    let leaves = leaves::Leaves::new(&project, &needed);
    let vocabulary = Vocabulary::of(&project);
    let mut new_kinds: FxHashMap<Key, Kind> = FxHashMap::default();
    let mut editor = Editor::new(transaction);
    for &(id, test) in &unread {
        let mut claims = claims_by_test.remove(&id).unwrap_or_default();
        claims.extend(leaves.claims(test, &claims));
        claims.retain(|claim| {
            let Some((name, kind)) = claim.statement.data() else { return true };
            if vocabulary.get(name).is_some() {
                return vocabulary.knows(&claim.statement);
            }
            let first_kind = *new_kinds.entry(Key::of(name)).or_insert_with(|| {
                editor.propose_item(new_item(name, kind));
                kind
            });
            first_kind == kind
        });
        editor.record_reading(id, Reader::BuiltIn, claims, Vec::new());
    }
    editor.drop_unclaimed_items();
    unread.len()
}

fn claim(statement: Statement, words: &str) -> Claim {
    Claim::new(statement, words, Reader::BuiltIn)
}

fn new_item(name: &str, kind: Kind) -> DraftItem {
    let mut data = Data::assumed(name, kind);
    if name == STARTING_POINT {
        data.add = STARTING_POINT_TIME;
    }
    DraftItem { data, reader: Reader::BuiltIn, faults: Vec::new() }
}

fn phrase_claims(test: &TestCase, phrases: &FxHashMap<&str, &Phrase>) -> Vec<Claim> {
    let mut claims = Vec::new();
    for wording in phrase::split(&test.preconditions) {
        let Some(phrase) = phrases.get(phrase::key(&wording).as_str()) else { continue };
        if phrase.answer.is_some() {
            continue;
        }
        match &phrase.proposal {
            Meaning::Needs(needs) => {
                let sure = needs.iter().filter(|need| is_sure(need, phrase));
                claims.extend(sure.map(|need| claim(Statement::Needs(need.clone()), &wording)));
            }
            Meaning::Resource(names) => {
                claims.extend(names.iter().map(|name| claim(Statement::Resource(name.clone()), &wording)));
            }
            _ => {}
        }
    }
    claims
}

/// One test's wording may be a slip, so a phrase has to repeat; more often where no pattern knew it.
fn is_sure(need: &Entry, phrase: &Phrase) -> bool {
    const LONGEST_NAME: usize = 80;
    let is_account = need.name == SIGNED_IN && need.amount != Amount::Value(phrase.wording.clone());
    let is_bare_phrase = need.name == phrase.wording.as_str();
    let fewest_tests = if is_bare_phrase { 3 } else { 2 };
    let is_short = need.what().chars().count() <= LONGEST_NAME;
    is_short && (is_account || phrase.tests.len() >= fewest_tests)
}

/// What tests need, whether it was typed, answered or is claimed now.
fn all_needs(project: &Project, claims_by_test: &FxHashMap<Id, Vec<Claim>>) -> Vec<Entry> {
    let mut needs = Vec::new();
    for (id, test) in project.tests.iter() {
        needs.extend(test.needs.iter().cloned());
        for claim in &claims_by_test[&id] {
            if let Statement::Needs(need) = &claim.statement {
                needs.push(need.clone());
            }
        }
    }
    needs
}
