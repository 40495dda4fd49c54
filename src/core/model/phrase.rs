//! Precondition text as phrases.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::Key;
pub use super::surveyed::*;

/// The same for spellings that differ only in letter case, punctuation or markup.
pub fn key(phrase: &str) -> String {
    let folded: Vec<char> = Key::of(&phrase.nfkc().collect::<String>()).as_str().chars().collect();
    let digit_at = |at: usize| folded.get(at).is_some_and(char::is_ascii_digit);
    let letter_at = |at: usize| folded.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut words = String::new();
    for (at, &character) in folded.iter().enumerate() {
        let before = at.wrapping_sub(1);
        // Signs that change what is said are not punctuation: 1.5, -1, x > 2, x != 2, C++.
        let means_something = match character {
            '<' | '>' | '=' | '≠' | '≤' | '≥' | '+' | '%' | '$' | '€' | '£' => true,
            '!' => folded.get(at + 1) == Some(&'='),
            '.' | ',' => digit_at(before) && digit_at(at + 1),
            '-' => !letter_at(before) && digit_at(at + 1),
            _ => character.is_alphanumeric() || unicode_normalization::char::is_combining_mark(character),
        };
        if means_something {
            words.push(character);
        } else if !words.is_empty() && !words.ends_with(' ') {
            words.push(' ');
        }
    }
    words.trim_end().to_owned()
}

/// The phrases of a precondition text, without numbering and markup, each once.
pub fn split(text: &str) -> Vec<String> {
    fn pattern(source: &str) -> Regex {
        Regex::new(source).expect("valid")
    }
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:\s*(?:[-*+–—>#]+\s|[•·◦▪●]|\(?\d{1,2}\s?[)、]|\d{1,2}(?:\.\d{1,2})*\.\s|\d{1,2}\s-\s|[a-z]\)\s))+",
        )
    });
    static TIGHT_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\d{1,2}\.|-)(\pL|\*)"));
    static NEXT_ON_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.;]?\s+\d{1,2}[.)]\s+(\p{Lu}|\p{Lo})"));
    static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\pL{4}|\d)\.\s+(\p{Lu})|;\s|[。；]"));
    let mut phrases: Vec<(String, String)> = Vec::new();
    for line in logical_lines(text) {
        let mut line = line.replace("**", "").replace("__", "").replace('`', "");
        if !line.contains(['{', '|']) {
            if MARKER.is_match(&line) || TIGHT_NUMBER.is_match(&line) {
                line = NEXT_ON_LINE.replace_all(&MARKER.replace(&line, ""), "\n$1").into_owned();
            }
            line = SENTENCE_END.replace_all(&line, "$1\n$2").into_owned();
        }
        for part in line.lines() {
            let part = MARKER.replace(part.trim(), "");
            let part = TIGHT_NUMBER.replace(&part, "$1").split_whitespace().collect::<Vec<_>>().join(" ");
            let phrase = part.trim_matches(['*', '_', ' ']).trim_end_matches(['.', ';', ',', ' ']);
            let key = key(phrase);
            if !says_nothing(&key, phrase) && phrases.iter().all(|(known, _)| *known != key) {
                phrases.push((key, phrase.to_owned()));
            }
        }
        if phrases.len() >= super::limits::ENTRIES_A_TEST {
            break;
        }
    }
    phrases.into_iter().map(|(_, phrase)| phrase).collect()
}

/// Lines, with pasted JSON and the rows of a table kept on the line that introduces them.
fn logical_lines(text: &str) -> Vec<String> {
    let (mut lines, mut depth): (Vec<String>, usize) = (Vec::new(), 0);
    let is_balanced = text.matches('{').count() == text.matches('}').count();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match lines.last_mut() {
            Some(last) if depth > 0 || line.trim_start_matches(['*', '`']).starts_with(['{', '|']) => {
                last.extend([" ", line])
            }
            _ => lines.push(line.to_owned()),
        }
        if is_balanced {
            depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
        }
    }
    lines
}

fn says_nothing(key: &str, phrase: &str) -> bool {
    const NOTHING: &str = "|n a|na|none|no|nil|nothing|not applicable|no preconditions|keine|нет|без предусловий|отсутствуют|nenhuma|nenhum|não há|ninguna|aucune|无";
    const HEADINGS: &str = "preconditions|precondition|pre conditions|prerequisites|given";
    NOTHING.split('|').any(|word| word == key) || (phrase.ends_with(':') && HEADINGS.split('|').any(|word| word == key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_split_into_bare_phrases() {
        let text = "Preconditions:\n1. User is **logged in**. 2. Cart is empty;\n - user is logged in!\n• Version 1.2 runs\n3.Body is\n{\n\"a\": 1\n}\nN/A";
        assert_eq!(split(text), ["User is logged in", "Cart is empty", "Version 1.2 runs", "Body is { \"a\": 1 }"]);
        assert_eq!(split("1、已登录；2、购物车为空"), ["已登录", "购物车为空"]);
        assert_eq!(split("2 users exist"), ["2 users exist"]);
    }

    #[test]
    fn only_spelling_is_ignored() {
        assert_eq!(key("“Admin” is  logged-in."), key("admin is logged in"));
        for (one, other) in
            [("x > 2", "x < 2"), ("total is -1", "total is 1"), ("x != 1", "x = 1"), ("1.5 GB", "15 GB")]
        {
            assert_ne!(key(one), key(other));
        }
    }
}
