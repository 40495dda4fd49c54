//! The words of a text, cut so that the forms of one word mostly match.

use crate::core::model::{Key, TestCase};

/// Past this many letters, words differ mostly in their endings, in any language.
const LONGEST_STEM: usize = 6;
const SHORTEST_STEM: usize = 3;
/// Thai, Chinese, Japanese and their like. Hangul, which has spaces, lies above.
const UNSPACED_SCRIPTS: [std::ops::RangeInclusive<char>; 2] = ['\u{e00}'..='\u{109f}', '\u{3040}'..='\u{9fff}'];

/// In a script with no spaces, each two neighbouring characters count as a word.
pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split(|sign: char| !sign.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let mut start = 0;
        let mut unspaced_before = None;
        for (at, letter) in run.char_indices() {
            if !UNSPACED_SCRIPTS.iter().any(|script| script.contains(&letter)) {
                unspaced_before = None;
                continue;
            }
            if start < at {
                words.push(&run[start..at]);
            }
            start = at + letter.len_utf8();
            if let Some(before) = unspaced_before.replace(at) {
                words.push(&run[before..start]);
            }
        }
        if start < run.len() {
            words.push(&run[start..]);
        }
    }
    words
}

/// "Fines", "fined" and "fine" have one stem.
pub fn stem(word: &str) -> String {
    let key = Key::of(word);
    let mut stem = key.as_str();
    for ending in ["s", "ing", "ed", "e", "y", "i"] {
        if let Some(shorter) = stem.strip_suffix(ending)
            && shorter.len() >= SHORTEST_STEM
            && !(ending == "s" && shorter.ends_with('s'))
        {
            stem = shorter;
        }
    }
    stem.chars().take(LONGEST_STEM).collect()
}

/// What says what a test is about.
pub fn headings(test: &TestCase) -> impl Iterator<Item = &String> {
    [&test.description, &test.suite, &test.feature].into_iter().chain(&test.covers)
}

/// What a tester reads to run it, but for its title.
pub fn body(test: &TestCase) -> impl Iterator<Item = &String> {
    let steps = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
    [&test.summary, &test.preconditions].into_iter().chain(steps)
}
