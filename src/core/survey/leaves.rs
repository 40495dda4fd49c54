//! Proposes what tests leave behind, from what their titles and steps say.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::propose::{NOBODY, SCREEN, SIGNED_IN};
use super::words::{self, singular};
use crate::core::model::{Amount, Answer, Entry, Id, Key, Meaning, Project, TestCase, Transaction, phrase, same};

#[derive(Debug, Clone, PartialEq)]
pub struct LeftBehind {
    pub test: Id,
    pub entry: Entry,
    /// The line of the test that suggests it.
    pub because: String,
}

/// Data that some test needs, by the last word of its name.
type Needed<'a> = FxHashMap<String, Vec<(String, &'a Entry)>>;

fn plain(text: &str) -> String {
    phrase::key(text).split(' ').map(singular).collect::<Vec<_>>().join(" ")
}

/// A proposal that is turned down is kept as this phrase, answered with "nothing".
fn question(test: &TestCase, entry: &Entry) -> String {
    format!("What test {} leaves of {}", test.id, entry.name)
}

/// By data item, and then as the tests are listed.
pub fn proposals(project: &Project) -> Vec<LeftBehind> {
    let tests = super::surveyed_tests(project);
    let (mut needed, mut seen) = (Needed::default(), FxHashSet::default());
    let needs: Vec<&Entry> =
        tests.iter().flat_map(|(_, test)| &test.needs).filter(|need| seen.insert(Key::of(&need.name))).collect();
    for &need in &needs {
        let name = plain(&need.name);
        needed.entry(name.rsplit(' ').next().unwrap_or_default().to_owned()).or_default().push((name, need));
    }
    let setting = |name| needs.iter().copied().find(|need| same(&need.name, name) && need.amount.is_of_setting());
    let (account, screen) = (setting(SIGNED_IN), setting(SCREEN));
    let values =
        tests.iter().flat_map(|(_, test)| &test.needs).filter(|need| same(&need.name, SCREEN)).map(|need| &need.amount);
    let screens = values
        .filter_map(|amount| if let Amount::Value(name) = amount { Some((plain(name), amount)) } else { None })
        .collect();
    let answered: FxHashSet<Key> = project.answers.values().map(|answer| Key::of(&answer.phrase)).collect();
    let of_test = |(id, test): &(Id, std::sync::Arc<TestCase>)| {
        let mut found: Vec<LeftBehind> = Vec::new();
        for (line, is_action) in lines(test) {
            let key = plain(line);
            let moved = screen.zip(screen_after(&key, &screens));
            let signed_out = account
                .filter(|_| is_action && words::SIGN_OUT.is_match(&key))
                .map(|need| (need, Amount::Value(NOBODY.into())));
            let changed = is_action.then(|| changed_by(&key, &needed)).into_iter().flatten();
            for (need, amount) in changed.chain(moved).chain(signed_out) {
                let entry = Entry { amount, ..need.clone() };
                // The last line holds.
                found.retain(|earlier| !earlier.entry.is_about_the_same(&entry));
                found.push(LeftBehind { test: *id, entry, because: line.to_owned() });
            }
        }
        let backs_out = words::BACKS_OUT.is_match(&phrase::key(&test.description));
        found.retain(|it| {
            (!backs_out || it.entry.amount.is_of_setting())
                && !test.leaves.iter().any(|known| known.is_about_the_same(&it.entry))
                && !answered.contains(&Key::of(&question(test, &it.entry)))
        });
        found
    };
    let mut all: Vec<LeftBehind> = tests.par_iter().filter(|_| !needs.is_empty()).flat_map_iter(of_test).collect();
    all.sort_by_cached_key(|it| Key::of(&it.entry.name));
    all
}

/// Where a line leaves the tester, if it moves them: on a screen that some test needs, or on an unknown one.
fn screen_after(line: &str, screens: &FxHashMap<String, &Amount>) -> Option<Amount> {
    let shown =
        words::SHOWS.captures(line).map(|found| screens.get(found[1].trim_end_matches(" page")).copied().cloned());
    shown.or(words::MOVES_ON.is_match(line).then_some(None)).map(|known| known.unwrap_or(Amount::Unknown))
}

/// Each with whether it says what the tester does. The title comes last, since it says what all the steps are for.
fn lines(test: &TestCase) -> impl Iterator<Item = (&str, bool)> {
    let steps = test.steps.iter().flat_map(|step| {
        step.action.lines().map(|line| (line, true)).chain(step.expected.lines().map(|line| (line, false)))
    });
    steps.chain([(test.description.as_str(), true)])
}

/// The data that a line names within a few words of a verb.
fn changed_by<'a>(line: &str, needed: &Needed<'a>) -> Vec<(&'a Entry, Amount)> {
    const NEAR: usize = 5;
    let mut changed = Vec::new();
    for (verbs, amount) in
        [(&words::CREATES, Amount::More(1)), (&words::DELETES, Amount::Fewer(1)), (&words::CHANGES, Amount::Unknown)]
    {
        let Some(verb) = verbs.find(line).filter(|verb| !words::NOT.is_match(&line[..verb.start()])) else { continue };
        // German puts the verb last.
        let object = if verb.end() == line.len() { &line[..verb.start()] } else { &line[verb.end()..] };
        let mut named: Vec<_> =
            object.split_whitespace().take(NEAR).filter_map(|word| needed.get(word)).flatten().collect();
        named.retain(|(name, need)| object.contains(name) && need.amount.is_of_setting() == amount.is_of_setting());
        changed.extend(named.first().map(|(_, need)| (*need, amount)));
    }
    changed
}

pub fn decide(transaction: &mut Transaction, accepted: Vec<LeftBehind>, declined: &[LeftBehind]) {
    for LeftBehind { test, entry, .. } in declined {
        if let Some(phrase) = transaction.tests.get(*test).map(|test| question(test, entry)) {
            transaction.put(None, Answer { phrase, meaning: Meaning::Nothing });
        }
    }
    for LeftBehind { test: id, entry, .. } in accepted {
        if let Some(mut test) = transaction.tests.get(id).map(|test| TestCase::clone(test)) {
            test.leaves.retain(|known| !known.is_about_the_same(&entry));
            test.leaves.push(entry);
            transaction.put(Some(id), test);
        }
    }
}
