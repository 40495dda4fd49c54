//! Finds opening steps in any language: first steps that tests share, or that begin as first steps usually do.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{STARTING_POINT, claim};
use crate::core::draft::phrases::{NOBODY, account_in, words};
use crate::core::draft::text;
use crate::core::model::draft::{Claim, Statement};
use crate::core::model::{Amount, Entry, Key, Project, TestCase, phrase};

/// A word opens tests if this many begin with it, and this share of the steps that begin with it are first steps.
const FEWEST_TESTS_FOR_A_WORD: usize = 3;
const LEAST_SHARE_FIRST: f64 = 0.6;
const LONGEST_VALUE: usize = 60;

/// A hash of the keys of a test's first steps.
type Prefix = u64;

pub struct Openings {
    /// Tests with the very same steps count once.
    tests_by_prefix: FxHashMap<Prefix, usize>,
    opening_words: FxHashSet<String>,
    value_by_prefix: FxHashMap<Prefix, String>,
    uses_of_value: FxHashMap<Key, usize>,
}

fn step_keys(test: &TestCase) -> Vec<String> {
    test.steps.iter().map(|step| phrase::key(&step.action)).collect()
}

/// One for each number of steps, from 1.
fn prefixes(keys: &[String]) -> Vec<Prefix> {
    let mut prefixes = Vec::new();
    for key in keys {
        prefixes.push(FxBuildHasher.hash_one((prefixes.last(), key)));
    }
    prefixes
}

/// In a script with no spaces, the first two characters.
fn first_word(key: &str) -> String {
    let words = words::split(key);
    let taken = if key.contains(' ') { 1 } else { 2 };
    words.into_iter().take(taken).collect::<String>().trim().to_owned()
}

impl Openings {
    pub fn of(project: &Project) -> Self {
        let mut tests_by_prefix: FxHashMap<Prefix, usize> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut first_steps: FxHashMap<String, usize> = FxHashMap::default();
        let mut all_steps: FxHashMap<String, usize> = FxHashMap::default();
        for test in project.tests.values().filter(|test| test.steps.len() > 1) {
            let keys = step_keys(test);
            let prefixes = prefixes(&keys);
            if seen.insert(prefixes.last().copied()) {
                for prefix in prefixes {
                    *tests_by_prefix.entry(prefix).or_default() += 1;
                }
            }
            *first_steps.entry(first_word(&keys[0])).or_default() += 1;
            for key in &keys {
                *all_steps.entry(first_word(key)).or_default() += 1;
            }
        }
        first_steps.retain(|word, &mut count| {
            count >= FEWEST_TESTS_FOR_A_WORD && count as f64 >= LEAST_SHARE_FIRST * all_steps[word] as f64
        });
        Self {
            tests_by_prefix,
            opening_words: first_steps.into_keys().collect(),
            value_by_prefix: FxHashMap::default(),
            uses_of_value: FxHashMap::default(),
        }
    }

    /// The number of opening steps, and needs that stand for them.
    pub fn claims(&mut self, test: &TestCase) -> Vec<Claim> {
        let keys = step_keys(test);
        let prefixes = prefixes(&keys);
        let own_steps_from = keys.len().saturating_sub(1);
        let count = (0..own_steps_from).take_while(|&index| self.is_opening(test, &keys, &prefixes, index)).count();
        let Some(last) = test.steps[..count].last() else { return Vec::new() };
        let mut claims = vec![claim(Statement::OpeningSteps(count), &last.action)];
        let mut account = None;
        let mut last_other_step = None;
        for step in &test.steps[..count] {
            match account_in(&step.action) {
                Some(need) => account = Some(claim(Statement::Needs(need), &step.action)),
                None => last_other_step = Some(&step.action),
            }
        }
        claims.extend(account);
        if let Some(action) = last_other_step {
            let value = self.value_for(prefixes[count - 1], action);
            claims.push(claim(Statement::Needs(Entry::new(Amount::Value(value), STARTING_POINT)), action));
        }
        claims
    }

    fn is_opening(&self, test: &TestCase, keys: &[String], prefixes: &[Prefix], index: usize) -> bool {
        if keys[index].is_empty() {
            return false;
        }
        let signs_in =
            account_in(&test.steps[index].action).is_some_and(|need| need.amount != Amount::Value(NOBODY.into()));
        let is_about_signing_in = words::SIGN_IN.is_match(&phrase::key(&test.description));
        if self.opening_words.contains(&first_word(&keys[index])) || (signs_in && !is_about_signing_in) {
            return true;
        }
        // Authors who state preconditions mostly begin with the test's own work.
        let has_preconditions = !test.preconditions.is_empty();
        if has_preconditions && index == 0 {
            return false;
        }
        // Two tests that differ only in their last step share their own work too.
        let is_last_but_one = index + 2 == keys.len();
        let fewest_tests = if has_preconditions || is_last_but_one { 3 } else { 2 };
        self.tests_by_prefix.get(&prefixes[index]).is_some_and(|&tests| tests >= fewest_tests)
    }

    /// Named after the last of the steps, and numbered where other steps lead to the same one.
    fn value_for(&mut self, prefix: Prefix, action: &str) -> String {
        if let Some(value) = self.value_by_prefix.get(&prefix) {
            return value.clone();
        }
        let plain = words::without_addresses(action).replace(['"', ';', '='], "");
        let plain = plain.trim_matches(|character: char| !character.is_alphanumeric());
        let mut value = if plain.is_empty() { "Page".to_owned() } else { text::shortened(plain, LONGEST_VALUE) };
        let uses = self.uses_of_value.entry(Key::of(&value)).or_default();
        *uses += 1;
        if *uses > 1 {
            value = format!("{value} ({uses})");
        }
        self.value_by_prefix.insert(prefix, value.clone());
        value
    }
}
