//! Finds what cannot be right in the project as it would be with its draft accepted.

use super::Vocabulary;
use crate::core::draft::phrases::{NOBODY, account_in, words};
use crate::core::model::draft::{Claim, Reading};
use crate::core::model::phrase::{self, Answers};
use crate::core::model::split::wait_in_step;
use crate::core::model::{Amount, Data, Entry, Id, Kind, Meaning, Millis, Project, TestCase, same};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub test: Option<Id>,
    /// The data item that it concerns. Empty for none.
    pub item: String,
    pub says: String,
    /// A way to mend it.
    pub split: Option<Split>,
}

/// A test can be parted before the step with this index, with a wait between the parts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Split {
    pub test: Id,
    pub step: usize,
    pub wait: Millis,
}

impl Finding {
    fn new(test: Option<Id>, item: &str, says: String) -> Self {
        Self { test, item: item.to_owned(), says, split: None }
    }
}

pub fn findings(accepted: &Project) -> Vec<Finding> {
    let vocabulary = Vocabulary::of(accepted);
    let answers = Answers::of(accepted);
    let readings = super::readings_by_test(accepted);
    let is_account = |data: &&Data| data.kind == Kind::Setting && words::SIGN_IN.is_match(&phrase::key(&data.name));
    let account = vocabulary.items().iter().find(is_account);
    let mut found = Vec::new();
    for (id, test) in accepted.tests.iter() {
        if let Some(&(_, reading)) = readings.get(&id) {
            found.extend(faults_of_reading(id, reading));
        }
        found.extend(clashing_answers(id, test, &answers));
        found.extend(account.and_then(|account| signs_in_and_leaves_nothing(id, test, account)));
        found.extend(removals_of_nothing(id, test, &vocabulary));
        found.extend(wait_in_steps(id, test));
        if test.changed {
            found.push(Finding::new(Some(id), "", "An import changed its preconditions".into()));
        }
    }
    found.extend(names_alike(&vocabulary));
    found
}

fn faults_of_reading(id: Id, reading: &Reading) -> Vec<Finding> {
    let mut found = Vec::new();
    for (one, other) in Claim::contradictions(&reading.claims) {
        let item = one.data().map_or("", |(name, _)| name.as_str());
        found.push(Finding::new(Some(id), item, cannot_both_hold(&one.to_string(), &other.to_string())));
    }
    for fault in reading.faults.iter().filter(|fault| !fault.ends_with("cannot both hold")) {
        found.push(Finding::new(Some(id), "", format!("An entry of the assistant's was left out: {fault}")));
    }
    found
}

fn cannot_both_hold(one: &str, other: &str) -> String {
    format!("\"{one}\" and \"{other}\" cannot both hold, so the second is used")
}

/// Two phrases of one test that were answered with two values of one setting.
fn clashing_answers(id: Id, test: &TestCase, answers: &Answers) -> Option<Finding> {
    if test.surveyed {
        return None;
    }
    let mut needs: Vec<&Entry> = Vec::new();
    for stated in phrase::split(&test.preconditions) {
        let (_, Some(Meaning::Needs(meant))) = answers.resolve(&stated) else { continue };
        for need in meant.iter().filter(|need| need.amount.is_of_setting()) {
            let clashes = |other: &&&Entry| other.is_about_the_same(need) && !same(&other.what(), &need.what());
            if let Some(other) = needs.iter().find(clashes) {
                return Some(Finding::new(Some(id), &need.name, cannot_both_hold(&other.what(), &need.what())));
            }
            needs.push(need);
        }
    }
    None
}

fn signs_in_and_leaves_nothing(id: Id, test: &TestCase, account: &Data) -> Option<Finding> {
    let is_nobody = |value: &str| same(value, NOBODY) || same(value, &account.initial);
    let is_signed_in =
        |need: &Entry| same(&need.name, &account.name) && matches!(&need.amount, Amount::Value(who) if !is_nobody(who));
    let says_so = |left: &Entry| same(&left.name, &account.name) || left.amount == Amount::Reset;
    let backs_out = words::BACKS_OUT.is_match(&phrase::key(&test.description));
    if backs_out || test.needs.iter().any(is_signed_in) || test.leaves.iter().any(says_so) {
        return None;
    }
    // Only the last word on it counts: a test may sign out again.
    let (step, last) = test.steps.iter().rev().find_map(|step| Some((step, account_in(&step.action)?)))?;
    if last.amount == Amount::Value(NOBODY.into()) {
        return None;
    }
    let says = format!("It signs in (\"{}\"), but leaves nothing of {}", step.action.trim(), account.name);
    Some(Finding::new(Some(id), &account.name, says))
}

fn removals_of_nothing(id: Id, test: &TestCase, vocabulary: &Vocabulary) -> Vec<Finding> {
    let mut found = Vec::new();
    for left in test.leaves.iter().filter(|left| matches!(left.amount, Amount::Fewer(_))) {
        let provides = |need: &Entry| {
            let is_inside = vocabulary.get(&need.name).is_some_and(|data| same(&data.within, &left.name));
            (need.is_about_the_same(left) || is_inside) && need.amount != Amount::Exactly(0)
        };
        let is_there_at_first = vocabulary.get(&left.name).is_some_and(|data| data.initial_count() > 0);
        if !is_there_at_first && !test.needs.iter().any(provides) {
            let says = format!("It leaves {left}, but needs none, so nothing provides what it removes");
            found.push(Finding::new(Some(id), &left.name, says));
        }
    }
    found
}

/// A wait in the last step leaves nothing to come back for.
fn wait_in_steps(id: Id, test: &TestCase) -> Option<Finding> {
    let (_, steps) = test.steps.split_last()?;
    let (index, wait) =
        steps.iter().enumerate().find_map(|(index, step)| Some((index, wait_in_step(&step.action)?)))?;
    let says = format!("Step {} waits {wait}. Split the test there, and other tests can fill the wait", index + 1);
    Some(Finding { split: Some(Split { test: id, step: index + 1, wait }), ..Finding::new(Some(id), "", says) })
}

fn names_alike(vocabulary: &Vocabulary) -> Vec<Finding> {
    let items = vocabulary.items().iter().filter(|data| data.kind != Kind::Value);
    let mut names: Vec<(String, &str)> = items.map(|data| (phrase::key(&data.name), data.name.as_str())).collect();
    names.sort();
    let mut found = Vec::new();
    for ((one_key, one), (other_key, other)) in names.iter().zip(names.iter().skip(1)) {
        if words::are_nearly_one(one_key, other_key) {
            found.push(Finding::new(None, other, format!("Its name is very like \"{one}\"")));
        }
    }
    found
}
