//! Which tests a description of a change concerns: those that it names, and those that share its rarer words.

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::{body, headings, stem, words};
use crate::core::model::{Key, TestCase};

/// A word in a test's steps counts this much of one in its title, section, feature or requirements.
const WEIGHT_IN_BODY: f64 = 0.4;
/// A test that shares only common words with the change is not concerned by it.
const LEAST_STRENGTH: f64 = 0.15;
/// This bounds the work on a log of thousands of commits. On later lines the word adds nothing to the others.
const MOST_LINES_A_WORD: usize = 50;
/// These say nothing of what has changed, even where few tests have them.
const EMPTY_WORDS: &str = "a about after all also an and any are as at be been before but by can cannot could did do does \
    for from has have if in into is it its longer may more no not now of on only or should so some than that the their \
    them then there these they this to too up use was we were when where which while will with without would you your \
    add bug bump change chore correct feat fix hot hotfix improve issue make merge new pull refactor release request revert update";

/// As `git log --color` writes them. Their last letter would join the word that follows.
static COLOUR_CODES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("the pattern is valid"));

pub(super) struct Concern {
    pub test: usize,
    /// From 0 to 1.
    pub strength: f64,
    /// The one that counts most, as the change writes it.
    pub word: String,
}

/// A word of the change.
struct Term<'a> {
    word: &'a str,
    /// Each line or sentence is taken for a change of its own, so that a long list does not come to concern every test.
    lines: Vec<usize>,
}

struct Change<'a> {
    terms: Vec<Term<'a>>,
    index_by_stem: FxHashMap<String, usize>,
    /// All that could be the id of a test or a requirement, such as `LIB-12`.
    ids: FxHashSet<Key>,
}

impl<'a> Change<'a> {
    fn read(text: &'a str) -> Self {
        let empty_stems: FxHashSet<String> = EMPTY_WORDS.split_whitespace().map(stem).collect();
        let mut change = Self { terms: Vec::new(), index_by_stem: FxHashMap::default(), ids: FxHashSet::default() };
        for (line_number, line) in text.lines().flat_map(|line| line.split(". ")).enumerate() {
            for token in line.split(|sign: char| sign.is_whitespace() || ",;()[]".contains(sign)) {
                let token = token.trim_matches(|sign: char| !sign.is_alphanumeric());
                // A bare number is as likely a count or a version.
                let may_be_id =
                    token.is_ascii() && token.contains(char::is_alphabetic) && token.contains(char::is_numeric);
                if may_be_id {
                    change.ids.insert(Key::of(token));
                }
                // The first part of `LIB-12` is in every other id too.
                if may_be_id && token.contains('-') {
                    continue;
                }
                for word in words(token).into_iter().filter(|word| word.len() > 1 && word.contains(char::is_alphabetic))
                {
                    if !empty_stems.contains(&stem(word)) {
                        change.add_term(word, line_number);
                    }
                }
            }
        }
        change
    }

    fn add_term(&mut self, word: &'a str, line: usize) {
        let index = *self.index_by_stem.entry(stem(word)).or_insert(self.terms.len());
        if index == self.terms.len() {
            self.terms.push(Term { word, lines: Vec::new() });
        }
        let lines = &mut self.terms[index].lines;
        if lines.last() != Some(&line) && lines.len() < MOST_LINES_A_WORD {
            lines.push(line);
        }
    }

    /// The terms that `test` has, each with the weight of the place where it stands.
    fn terms_in(&self, test: &TestCase) -> Vec<(usize, f64)> {
        let mut weights: FxHashMap<usize, f64> = FxHashMap::default();
        let texts = headings(test).map(|text| (text, 1.0)).chain(body(test).map(|text| (text, WEIGHT_IN_BODY)));
        for (text, weight) in texts {
            for word in words(text) {
                if let Some(&term) = self.index_by_stem.get(&stem(word)) {
                    weights.entry(term).or_insert(weight);
                }
            }
        }
        let mut terms: Vec<(usize, f64)> = weights.into_iter().collect();
        terms.sort_by_key(|&(term, _)| term);
        terms
    }

    /// The strength of the line that fits best, and its weightiest word.
    fn best_line(&self, terms: &[(usize, f64)], rarities: &[f64]) -> Option<(f64, &'a str)> {
        let mut strength_by_line: FxHashMap<usize, f64> = FxHashMap::default();
        for &(term, weight) in terms {
            for &line in &self.terms[term].lines {
                *strength_by_line.entry(line).or_default() += weight * rarities[term];
            }
        }
        let (line, strength) = strength_by_line.into_iter().max_by(|one, other| one.1.total_cmp(&other.1))?;
        let in_line = terms.iter().filter(|(term, _)| self.terms[*term].lines.binary_search(&line).is_ok());
        let (term, _) =
            in_line.max_by(|one, other| (one.1 * rarities[one.0]).total_cmp(&(other.1 * rarities[other.0])))?;
        Some((strength.min(1.0), self.terms[*term].word))
    }
}

pub(super) fn concerns(tests: &[Arc<TestCase>], text: &str) -> Vec<Concern> {
    if text.trim().is_empty() {
        return Vec::new();
    }
    let text = COLOUR_CODES.replace_all(text, "");
    let change = Change::read(&text);
    let terms_by_test: Vec<Vec<(usize, f64)>> = tests.par_iter().map(|test| change.terms_in(test)).collect();
    let mut tests_with_term = vec![0.0; change.terms.len()];
    for &(term, _) in terms_by_test.iter().flatten() {
        tests_with_term[term] += 1.0;
    }
    // Inverse document frequency, scaled to 1 for a word that only one test has.
    let all = tests.len() as f64 + 1.0;
    let rarities: Vec<f64> = tests_with_term.iter().map(|count| (all / count).ln() / all.ln()).collect();

    let mut concerns = Vec::new();
    for (index, (test, terms)) in tests.iter().zip(&terms_by_test).enumerate() {
        let mut names = [&test.id].into_iter().chain(&test.covers);
        if let Some(name) = names.find(|name| change.ids.contains(&Key::of(name))) {
            concerns.push(Concern { test: index, strength: 1.0, word: name.clone() });
        } else if let Some((strength, word)) = change.best_line(terms, &rarities)
            && strength >= LEAST_STRENGTH
        {
            concerns.push(Concern { test: index, strength, word: word.to_owned() });
        }
    }
    concerns
}
