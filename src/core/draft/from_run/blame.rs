//! For each surprise, finds the earlier test that most likely destroys or leaves the thing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Proposals;
use super::observe::{Observation, Outcome};
use crate::core::draft::phrases::words;
use crate::core::draft::text;
use crate::core::model::draft::{Claim, Reader, Statement};
use crate::core::model::{Amount, Entry, Id, Key, RunStep, TestCase, phrase, same};

pub fn propose(observations: &[Observation], proposals: &mut Proposals) {
    let mut by_data: FxHashMap<Key, Vec<&Observation>> = FxHashMap::default();
    let mut names = Vec::new();
    for seen in observations {
        let of_data = by_data.entry(Key::of(&seen.wanted.name)).or_default();
        if of_data.is_empty() {
            names.push(Key::of(&seen.wanted.name));
        }
        of_data.push(seen);
    }
    for name in names {
        // A value that is known to be left says more than that the old one is gone, so it is proposed first.
        for outcome in [Outcome::ThereAlready, Outcome::NotThere] {
            explain(&by_data[&name], outcome, proposals);
        }
    }
}

/// The latest surprise has the first say. One that an earlier proposal explains too makes none of its own.
fn explain(of_one_item: &[&Observation], outcome: Outcome, proposals: &mut Proposals) {
    let mut blamed: Vec<(Id, Entry)> = Vec::new();
    for surprise in of_one_item.iter().rev().filter(|seen| seen.outcome == outcome) {
        let left = what_was_left(surprise);
        if blamed.iter().any(|(test, entry)| *entry == left && surprise.involves(*test)) {
            continue;
        }
        let Some(test) = likeliest(surprise, of_one_item) else { continue };
        let how = if outcome == Outcome::NotThere { "was not there" } else { "was there already" };
        let words = format!("In a run, {} {how} for {}", surprise.wanted.in_words(), surprise.at.test.id);
        proposals.entry(test).or_default().push(Claim::new(Statement::Leaves(left.clone()), &words, Reader::Run));
        blamed.push((test, left));
    }
}

fn what_was_left(surprise: &Observation) -> Entry {
    let amount = match (surprise.outcome, &surprise.wanted.amount) {
        (Outcome::ThereAlready, amount) => amount.clone(),
        (_, amount) if amount.is_of_setting() => Amount::Unknown,
        (_, Amount::Exactly(0)) => Amount::More(1),
        _ => Amount::Exactly(0),
    };
    Entry { amount, ..surprise.wanted.clone() }
}

/// The fewest observations against it, then the most for it; then a test that speaks of the data; then the latest.
fn likeliest(surprise: &Observation, of_one_item: &[&Observation]) -> Option<Id> {
    let mut best = None;
    for (index, step) in surprise.suspects().iter().enumerate() {
        let Some(test) = step.of.id() else { continue };
        let mut against = 0_i32;
        let mut like_it = 0;
        for other in of_one_item.iter().filter(|other| other.involves(test)) {
            like_it += usize::from(other.outcome == surprise.outcome && other.wanted == surprise.wanted);
            against += i32::from(other.speaks_against(surprise));
        }
        let likelihood = (-against, like_it, closeness(&step.test, &surprise.wanted), index);
        best = best.max(Some((likelihood, test)));
    }
    best.map(|(_, test)| test)
}

impl Observation<'_> {
    /// What a test before the last one to set the data did to it cannot be seen any more.
    fn suspects(&self) -> &[&RunStep] {
        let sets_it = |step: &&RunStep| {
            let is_relative =
                |left: &Entry| matches!(left.amount, Amount::More(_) | Amount::Fewer(_) | Amount::Unknown);
            step.test.leaves.iter().any(|left| same(&left.name, &self.wanted.name) && !is_relative(left))
        };
        let last = if self.wanted.amount.is_of_setting() { self.since.iter().rposition(sets_it) } else { None };
        &self.since[last.unwrap_or(0)..]
    }

    fn involves(&self, test: Id) -> bool {
        self.suspects().iter().any(|step| step.of.id() == Some(test))
    }

    /// Whether it shows that its own suspects do not do what caused `surprise`.
    fn speaks_against(&self, surprise: &Observation) -> bool {
        let was_there = matches!(self.outcome, Outcome::Held | Outcome::ThereAlready);
        let wants_the_same = holds_alike(&self.wanted.amount, &surprise.wanted.amount);
        match surprise.outcome {
            Outcome::NotThere => was_there && wants_the_same,
            _ => was_there != wants_the_same,
        }
    }
}

/// The same value, or some of a count in both, or none in both.
fn holds_alike(one: &Amount, other: &Amount) -> bool {
    match (one, other) {
        (Amount::Value(one), Amount::Value(other)) => same(one, other),
        _ => (*one == Amount::Exactly(0)) == (*other == Amount::Exactly(0)),
    }
}

/// One point each for naming the data in its entries, for naming it in its text, and for changing it in the same line.
fn closeness(test: &TestCase, wanted: &Entry) -> usize {
    let plain_words = |text: &str| -> FxHashSet<String> { phrase::key(text).split(' ').map(words::singular).collect() };
    let name = plain_words(&wanted.name);
    let mut lines = text::lines(test);
    lines.retain(|line| name.is_subset(&plain_words(&line.text)));
    let verbs = [&words::CREATES, &words::DELETES, &words::CHANGES];
    let changes_it = lines.iter().any(|line| verbs.iter().any(|verb| verb.is_match(&phrase::key(&line.text))));
    let lists_it = test.needs.iter().chain(&test.leaves).any(|entry| same(&entry.name, &wanted.name));
    usize::from(lists_it) + usize::from(!lines.is_empty()) + usize::from(changes_it)
}
