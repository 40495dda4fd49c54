//! Finds tests whose texts are nearly the same.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::words::{body, stem, words};
use crate::core::model::TestCase;

/// The share of their words that near twins have in common (the Jaccard index).
const LEAST_LIKENESS: f64 = 0.85;
/// With fewer words, two tests are alike only because they say little.
const FEWEST_WORDS: usize = 3;
/// For each of a test's rare words. This bounds the work where thousands of tests are made from one pattern.
const MOST_COMPARED: usize = 20;

/// Groups of two or more indices into `tests`. Each of a group is a near twin of its first.
pub fn near_twins(tests: &[Arc<TestCase>]) -> Vec<Vec<usize>> {
    let (word_sets, tests_with_word) = word_sets(tests);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut groups_by_rare_word: Vec<Vec<usize>> = vec![Vec::new(); tests_with_word.len()];
    for (test, own) in word_sets.iter().enumerate().filter(|(_, own)| own.len() >= FEWEST_WORDS) {
        // Prefix filtering: two sets that are this alike share one of the rarest few words of each.
        let mut rare_words = own.clone();
        rare_words.sort_by_key(|&word| tests_with_word[word]);
        rare_words.truncate(((1.0 - LEAST_LIKENESS) * own.len() as f64) as usize + 1);
        let candidates = rare_words.iter().flat_map(|&word| groups_by_rare_word[word].iter().rev().take(MOST_COMPARED));
        match candidates.copied().find(|&group| likeness(own, &word_sets[groups[group][0]]) >= LEAST_LIKENESS) {
            Some(group) => groups[group].push(test),
            None => {
                for word in rare_words {
                    groups_by_rare_word[word].push(groups.len());
                }
                groups.push(vec![test]);
            }
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// By test, the sorted numbers of its words; and by word, how many tests have it.
fn word_sets(tests: &[Arc<TestCase>]) -> (Vec<Vec<usize>>, Vec<usize>) {
    let mut numbers: FxHashMap<String, usize> = FxHashMap::default();
    let mut sets = Vec::new();
    let mut tests_with_word = Vec::new();
    for test in tests {
        let mut set = Vec::new();
        for word in [&test.description].into_iter().chain(body(test)).flat_map(|text| words(text)) {
            let new_number = numbers.len();
            set.push(*numbers.entry(stem(word)).or_insert(new_number));
        }
        set.sort_unstable();
        set.dedup();
        tests_with_word.resize(numbers.len(), 0);
        for &word in &set {
            tests_with_word[word] += 1;
        }
        sets.push(set);
    }
    (sets, tests_with_word)
}

fn likeness(one: &[usize], other: &[usize]) -> f64 {
    let shared = one.iter().filter(|word| other.binary_search(word).is_ok()).count();
    shared as f64 / (one.len() + other.len() - shared) as f64
}
