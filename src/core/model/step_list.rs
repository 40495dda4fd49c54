//! Reads steps and their results as people type them, numbered in any way or not at all.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::limits;
use super::steps::{Step, expect_at_the_end};

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub number: Option<usize>,
    pub text: String,
}

/// `1.`, `1)`, `(1)`, `[1]`, `1-`, `1、`, `Step 1:` or `①`.
const NUMBER: &str = r"(?ix)(?:
    (?:step|paso|passo|schritt|étape|шаг|krok|adım|bước|步骤|手順)\s?\#?\d{1,3}\s?[.:：)、—–-]?
    | [(\[（【]\d{1,3}[)\]）】]\.? | \d{1,3}(?:[.)）、．，:：]|\s?[-–]) | [①-⑳] )";

/// The number that `line` opens with, and the rest.
pub fn opening_number(line: &str) -> Option<(usize, &str)> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!("^{NUMBER}")).expect("a valid pattern"));
    let mark = OPENING.find(line)?.as_str();
    let rest = &line[mark.len()..];
    // 1.5 volts, 10:30, 2-3 books, a 4-digit code and 3-D are no steps. Nor is the start of a telephone number.
    let goes_on = rest.starts_with(|c: char| c.is_ascii_digit()) && mark.ends_with(['.', ':', '-', '–']);
    let opens_a_sentence = rest.starts_with(char::is_uppercase) && rest.chars().nth(1).is_some_and(char::is_lowercase);
    let has_case = rest.starts_with(|c: char| c.is_lowercase() || c.is_uppercase());
    let is_in_a_word = mark.ends_with('-') && has_case && (!opens_a_sentence || mark.starts_with('0'));
    // "Step 2 shows the list" only refers to a step.
    let is_reference = mark.trim_end().ends_with(|c: char| c.is_ascii_digit())
        && rest.starts_with(|c: char| c.is_lowercase() || c == ',');
    if goes_on || is_in_a_word || is_reference {
        return None;
    }
    let digits: String = mark.nfkc().filter(char::is_ascii_digit).collect();
    Some((digits.parse().ok()?, rest.trim_start()))
}

fn without_bullet(line: &str) -> Option<&str> {
    let spaced = ["- ", "* ", "+ ", "– "].into_iter().find_map(|bullet| line.strip_prefix(bullet));
    Some(spaced.or_else(|| line.strip_prefix(['•', '·', '・', '●', '▪']))?.trim_start())
}

/// An item for each number; failing numbers, for each bullet; failing bullets, for each line.
pub fn items(text: &str) -> Vec<Item> {
    /// A line that is set in this far belongs to the one above it.
    const INDENT: &str = "  ";
    /// From here on a number is rather one such as that of "404: Not found".
    const STATUS_CODES: usize = 100;
    // Tools set the parts of a step in by a tab.
    let text = with_numbers_apart(text).replace("\n\t", "\n   ");
    let lines: Vec<&str> = text.trim().lines().filter(|line| !line.trim().is_empty()).collect();
    let outer = || lines.iter().filter(|line| !line.starts_with(INDENT)).map(|line| line.trim());
    let first_numbered = outer().position(|line| opening_number(line).is_some());
    let has_bullets = outer().any(|line| without_bullet(line).is_some());
    let mut items: Vec<Item> = Vec::new();
    let is_first_of_a_list = |line: &str| opening_number(line).is_some_and(|(number, _)| number == 1);
    let lines_above = lines
        .iter()
        .position(|line| opening_number(line).is_some())
        .filter(|&at| {
            is_first_of_a_list(lines[at])
                && (lines[0].trim_end().ends_with([':', '：']) || lines[0].to_lowercase().starts_with("note:"))
        })
        .unwrap_or(0);
    let mut lead_in = String::new();
    for (at, line) in lines.iter().enumerate() {
        let trimmed = line.trim();
        let last_number = items.last().and_then(|last| last.number);
        let is_set_in = line.starts_with(INDENT);
        let number = opening_number(trimmed)
            .filter(|&(number, _)| number < STATUS_CODES || last_number.is_some_and(|last| number <= last + 10));
        // What stands above a list, such as a note or "On a Mac:", opens its first item. So the numbers stay true.
        let is_above_a_list = lines.get(at + 1).is_some_and(|next| is_first_of_a_list(next));
        let opens_a_later_list =
            is_above_a_list && number.is_none() && !is_set_in && last_number.is_some() && is_a_title(trimmed);
        if at < lines_above || opens_a_later_list {
            lead_in += &format!("{}\n", line.trim_end());
            continue;
        }
        let next_item = match number {
            // A cell's first line loses its indent, so the lines below may be set in and still be its equals.
            Some((number, rest)) if !is_set_in || is_next(&items, number) => Some((Some(number), rest)),
            _ if is_set_in || last_number.is_some() => None,
            _ if has_bullets && first_numbered.is_none() => without_bullet(trimmed).map(|rest| (None, rest)),
            _ if items.last().is_some_and(|last| goes_on(&last.text, trimmed)) => None,
            _ => Some((None, without_bullet(trimmed).unwrap_or(trimmed))),
        };
        let has_room = items.len() < limits::ENTRIES_A_TEST;
        match (next_item, items.last_mut()) {
            (Some((number, text)), _) if has_room => {
                items.push(Item { number, text: std::mem::take(&mut lead_in) + text })
            }
            (_, Some(last)) if last.text.is_empty() => last.text.push_str(trimmed),
            (_, Some(last)) => last.text.extend(["\n", line.trim_end()]),
            (_, None) => items.push(Item { number: None, text: trimmed.to_owned() }),
        }
    }
    items.iter_mut().for_each(|item| item.text = without_margin(&item.text));
    split_shared_lines(items)
}

fn is_a_title(line: &str) -> bool {
    const MOST_WORDS: usize = 6;
    let is_short = line.starts_with(char::is_alphabetic) && line.split(' ').count() <= MOST_WORDS;
    line.ends_with([':', '：']) || (is_short && !line.ends_with(['.', '。']))
}

/// In `1-open 2-close` and `step 1 open`, only a second number of the run shows that the first is a mark.
fn with_numbers_apart(text: &str) -> Cow<'_, str> {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?mi)(^ *|\s)(?:step ?(\d{1,2}) |(\d{1,2})-)(\pL)").expect("a valid pattern"));
    static RUN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?si)^\s*(?:1-\pL.*?(?:\n\s*\d+ ?[-.)]|\s2-)|step ?\d+ .*?\n\s*step ?\d)")
            .expect("a valid pattern")
    });
    if !RUN.is_match(text) {
        return text.into();
    }
    let is_one_line = !text.trim().contains('\n');
    let mut next = 1;
    MARK.replace_all(text, |found: &Captures| {
        let number = found.get(2).or(found.get(3)).map_or("", |number| number.as_str());
        let opens_a_line = found[1].is_empty() || &found[1] == "\n" || found[1].len() > 1;
        if opens_a_line || (is_one_line && number == next.to_string()) {
            next += 1;
            format!("{}{number}. {}", &found[1], &found[4])
        } else {
            found[0].to_owned()
        }
    })
}

/// Code and inner lists keep how far each line is set in against the others.
fn without_margin(item: &str) -> String {
    let Some((first, rest)) = item.split_once('\n') else { return item.to_owned() };
    let margin = rest.lines().map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
    std::iter::once(first).chain(rest.lines().map(|line| &line[margin..])).collect::<Vec<_>>().join("\n")
}

/// Whether `number` follows the last item's, and does not go on with a list inside that item.
fn is_next(items: &[Item], number: usize) -> bool {
    let Some(last) = items.last() else { return false };
    let has_inner_list = last.text.lines().skip(1).any(|line| opening_number(line.trim()).is_some());
    last.number.is_some_and(|last| last + 1 == number) && !has_inner_list
}

/// Whether `line` is the rest of a sentence, or data for it.
fn goes_on(above: &str, line: &str) -> bool {
    const FULL_LINE: usize = 60;
    const UNFINISHED: [&str; 10] = ["to", "the", "a", "an", "of", "and", "or", "with", "for", "that"];
    let last_line = above.lines().next_back().unwrap_or_default().trim();
    let is_unfinished = last_line.rsplit(' ').next().is_some_and(|word| UNFINISHED.contains(&word));
    let is_full = above.starts_with(char::is_uppercase) && last_line.chars().count() >= FULL_LINE;
    let is_wrapped = (is_unfinished || is_full) && line.starts_with(char::is_lowercase);
    let is_in_braces = above.matches('{').count() > above.matches('}').count();
    is_wrapped || is_in_braces || above.ends_with([':', '：', ',']) || line.starts_with(['{', '|', '('])
}

/// Parts `1. Open  2. Close`, where no line of its own has the number 2.
fn split_shared_lines(items: Vec<Item>) -> Vec<Item> {
    let taken: Vec<usize> = items.iter().filter_map(|item| item.number).collect();
    let mut all = Vec::new();
    for mut item in items {
        while let Some(next) = item.number.map(|number| number + 1)
            && !taken.contains(&next)
            && let Some((before, after)) = split_at_number(&item.text, next)
        {
            all.push(Item { number: item.number, text: before.to_owned() });
            item = Item { number: Some(next), text: after.to_owned() };
        }
        all.push(item);
    }
    all
}

fn split_at_number(text: &str, wanted: usize) -> Option<(&str, &str)> {
    static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| Regex::new(NUMBER).expect("a valid pattern"));
    /// After these a number is a value: "Set the count to 2. Save."
    const BEFORE_A_VALUE: [&str; 11] = ["to", "of", "is", "by", "at", "as", "and", "or", "step", "steps", "="];
    let first_line = text.lines().next()?;
    for mark in ANYWHERE.find_iter(first_line) {
        let before = &text[..mark.start()];
        let Some((_, after)) = opening_number(&text[mark.start()..]).filter(|(number, _)| *number == wanted) else {
            continue;
        };
        let stands_apart = before.ends_with(|c: char| c == ' ' || c == '\t' || c == ';' || !c.is_ascii());
        let is_value = match before.split_whitespace().next_back() {
            _ if before.ends_with("  ") => false,
            // "Go to the login page 2. Sign in 3. Pay".
            Some("page") => wanted == 2 && !after.contains(" 3. "),
            word => word.is_some_and(|word| BEFORE_A_VALUE.contains(&word)),
        };
        if stands_apart && !is_value && !after.is_empty() && !before.trim().is_empty() {
            return Some((before.trim_end_matches([';', '；', '|', '→', ' ', '\t']), after));
        }
    }
    None
}

/// A result goes to the step with its number only where the numbers can mean nothing else. Otherwise all results
/// stand after the last step.
pub fn pair(actions: Vec<Item>, expected: &str) -> Vec<Step> {
    let results = items(expected);
    // Under a line such as "The page shows:" the numbers are those of a list.
    let owners = opening_number(with_numbers_apart(expected).trim_start()).and_then(|_| owners(&actions, &results));
    let mut steps: Vec<Step> = actions.into_iter().map(|item| Step { action: item.text, ..Step::default() }).collect();
    match (owners, &results[..]) {
        (Some(owners), _) => {
            for (owner, result) in owners.into_iter().zip(results) {
                steps[owner].expected = result.text;
            }
        }
        // Any other number may be a part of what is expected.
        (None, [only]) if only.number <= Some(1) => expect_at_the_end(&mut steps, &only.text),
        (None, _) => expect_at_the_end(&mut steps, expected.trim()),
    }
    steps
}

/// For each result, the index of its step.
fn owners(actions: &[Item], results: &[Item]) -> Option<Vec<usize>> {
    let numbers: Vec<usize> = results.iter().map(|result| result.number).collect::<Option<_>>()?;
    let numbered_steps = actions.iter().filter(|action| action.number.is_some()).count();
    // Fewer results than steps, numbered 1, 2, 3, are just a list. A gap shows that they cite steps.
    let is_own_list = numbers.len() < numbered_steps && numbers.iter().copied().eq(1..=numbers.len());
    if is_own_list || !numbers.is_sorted_by(|a, b| a < b) {
        return None;
    }
    let mut owners = Vec::new();
    for number in numbers {
        let owner = actions.iter().position(|action| action.number == Some(number))?;
        if actions[owner + 1..].iter().any(|action| action.number == Some(number)) {
            return None;
        }
        owners.push(owner);
    }
    Some(owners)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_that_refers_to_the_next_stays_whole() {
        assert_eq!(texts("1. Prepare for step 2 as below"), ["Prepare for step 2 as below"]);
        assert_eq!(texts("Step 1 Open Step 2 Close"), ["Open", "Close"]);
    }

    fn texts(text: &str) -> Vec<String> {
        items(text).into_iter().map(|item| item.text).collect()
    }

    #[test]
    fn every_way_to_list_steps_reads_the_same() {
        for text in [
            "Open\nClose",
            "- Open\n- Close",
            "1-Open\n2 - Close",
            "[1]Open [2]Close",
            "(1) Open\n   (2) Close",
            "Step 1: Open\nStep 2: Close",
            "①Open\n②Close",
            "1. Open\n1. Close",
            "1) Open 2) Close",
            "1.Open;2.Close",
        ] {
            assert_eq!(texts(text), ["Open", "Close"], "{text}");
        }
    }

    #[test]
    fn what_only_looks_like_another_step_stays_in_its_own() {
        for text in
            ["1. Set it to 2. Save", "1.5 volts in", "Go to\nthe desk", "Type:\nSecret", "1. Fill\n   1. A\n   2. B"]
        {
            assert_eq!(texts(text).len(), 1, "{text}");
        }
    }

    #[test]
    fn results_pair_only_where_their_numbers_cite_steps() {
        let results = |expected| -> Vec<String> {
            pair(items("1. A\n2. B\n3. C"), expected).into_iter().map(|step| step.expected).collect()
        };
        assert_eq!(results("1. x\n2. y\n3. z"), ["x", "y", "z"]);
        assert_eq!(results("1. x\n3. z"), ["x", "", "z"]);
        assert_eq!(results("1. x\n2. y"), ["", "", "1. x\n2. y"]);
        assert_eq!(results("1. x"), ["", "", "x"]);
    }
}
