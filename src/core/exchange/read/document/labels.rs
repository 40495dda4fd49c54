//! What the start of a block may be: the label of a part, an id, or the number of a section.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::core::exchange::read::blocks::{Block, Kind};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::headings::{meaning_of_label, names_a_test, opens_with_expected};
use crate::core::exchange::read::layout::{Layout, Look, Sign, Start};
use crate::core::exchange::read::text::{counts_of, pattern, words};
use crate::core::model::{TestField, phrase, same};

/// The level of a label that is no heading.
pub const INLINE: u8 = 8;
const LONGEST_UNKNOWN: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Label<'a> {
    pub name: &'a str,
    pub column: Column,
    /// What follows it on its line.
    pub text: &'a str,
    pub level: u8,
    /// As in "Step 2". The number is no part of the name.
    pub is_numbered: bool,
}

impl Label<'_> {
    pub fn is_a_name(&self) -> bool {
        is_a_name(self.column)
    }
}

fn is_a_name(column: Column) -> bool {
    matches!(column, Column::ID | Column::TITLE | Column::SUITE | Column::Field(TestField::Feature))
}

/// What the layout says of a label, or else what it usually means.
pub fn meaning(layout: &Layout, name: &str) -> Option<Column> {
    layout.label(name).or_else(|| meaning_of_label(name))
}

/// What could be a label, the text after it, and whether a colon or a dash parts them.
fn opening(block: &Block) -> Option<(&str, &str, bool)> {
    let is_known = |name: &str| match block.kind {
        Kind::Text => meaning_of_label(name).is_some_and(|column| !is_a_name(column)),
        // "Step 2 — Scan".
        Kind::Heading(_) => {
            name.ends_with(char::is_numeric) && meaning_of_label(without_number(name)) == Some(Column::STEPS)
        }
        _ => false,
    };
    let by_dash = [" - ", " – ", " — "].into_iter().find_map(|dash| block.text.split_once(dash));
    let by_dash = by_dash.filter(|(name, _)| !name.contains(':') && is_known(name));
    if let Some((name, text)) = by_dash.or_else(|| block.text.split_once([':', '：'])) {
        return Some((name.trim(), text.trim(), true));
    }
    // "**Steps** Open the desk".
    let (name, text) = block.text.split_at(if block.bold > 0 { block.bold } else { block.text.len() });
    Some((name.trim(), text.trim(), false))
}

/// Without the numbers of "2) Check" and "Step 2".
fn without_number(name: &str) -> &str {
    let is_of_a_number = |c: char| c.is_ascii_digit() || " .#".contains(c);
    let after_number = name.trim_start_matches(|c: char| is_of_a_number(c) || c == ')');
    let is_apart = name.strip_suffix(after_number).is_some_and(|number| number.ends_with([' ', ')']));
    let name = if is_apart { after_number } else { name };
    name.trim_end_matches(is_of_a_number)
}

/// The name by which a layout could make a label of this block.
pub fn possible_label(block: &Block) -> Option<&str> {
    const MOST_WORDS: usize = 3;
    let (name, _, has_colon) = opening(block)?;
    let is_marked = matches!(block.kind, Kind::Heading(_)) || block.bold > 0;
    let is_short = (1..=MOST_WORDS).contains(&words(name)) && (has_colon || !name.ends_with('.'));
    (is_marked || is_short).then(|| without_number(name)).filter(|name| !name.is_empty())
}

pub fn label_of<'a>(block: &'a Block, next: Option<&Block>, layout: &Layout) -> Option<Label<'a>> {
    let level = match block.kind {
        Kind::Heading(level) => level,
        Kind::Text | Kind::Bullet | Kind::Numbered(_) => INLINE,
        _ => return None,
    };
    let (whole_name, text, has_colon) = opening(block)?;
    let name = without_number(whole_name);
    let is_numbered = whole_name.trim_end_matches(['.', ' ']).ends_with(|c: char| c.is_ascii_digit());
    let label = |column| Some(Label { name, column, text, level, is_numbered });
    if let Some(column) = layout.label(name) {
        return label(column);
    }
    let is_plain_item = block.is_item() && !has_colon && !block.is_all_bold();
    // "2.3 Input" and "Check the steps shown" are cases where the layout says that such headings are.
    let begins_a_case =
        |start: &Start| matches!(start, Start::Line(Look::Heading(own), Sign::Number | Sign::Any) if *own == level);
    let is_taught_case =
        layout.cases.iter().any(begins_a_case) && (section_number(&block.text).is_some() || words(name) > 2);
    // In "Scan it. Expected: a beep" a sentence stands before the label.
    let follows_a_sentence = name.split_once(". ").is_some_and(|(before, _)| words(before) > 1);
    if is_plain_item || is_taught_case || follows_a_sentence || (text.is_empty() && phrase::key(name) == "test cases") {
        return None;
    }
    let is_heading = level < INLINE;
    let is_marked = is_heading || block.bold >= whole_name.len();
    // With text after it, "Verify" opens a step.
    let heads_checks =
        has_colon && ((text.is_empty() && same(name, "verify")) || (!is_heading && opens_with_expected(name)));
    let Some(column) = meaning_of_label(name).or(heads_checks.then_some(Column::EXPECTED)) else {
        // A line that is bold throughout is a title, and a numbered one is a step.
        let is_other = is_heading || (block.is_all_bold() && !text.is_empty()) || block.list_number().is_some();
        let begins_cases = layout.cases.iter().any(|start| matches!(start, Start::Label(own) if same(own, name)));
        let is_label = begins_cases || (is_marked && has_colon && name.len() <= LONGEST_UNKNOWN && !is_other);
        let label = Label { name: whole_name, column: Column::Keep, text, level, is_numbered: false };
        return (is_label && id_and_title(&block.text).is_none()).then_some(label);
    };
    if text.is_empty() && phrase::key(name).ends_with("scenario") && !is_numbered && next.is_some_and(Block::is_item) {
        return label(Column::STEPS);
    }
    // Only the main parts are known by a bare word, and only steps and results have numbers.
    let is_bare = !has_colon && (!is_marked || !text.is_empty());
    let is_sentence = is_bare && (!column.is_body() || (whole_name.ends_with(['.', ',']) && !is_marked));
    // "## Test case: Pay" is a heading with a title in it, and "## Test cases" is one above cases.
    let is_title = is_heading && is_a_name(column) && !(text.is_empty() && is_a_value(name, next));
    let is_check = block.has_checkbox && block.depth == 0 && !matches!(column, Column::STEPS | Column::EXPECTED);
    // "INPUT-01" is an id.
    let may_have_number = column.is_of_a_step() && (column != Column::StepData || !name.ends_with(['-', '_']));
    if is_sentence || is_title || is_check || (is_numbered && !may_have_number) { None } else { label(column) }
}

/// Whether the block under a heading such as "Title" is its value.
fn is_a_value(heading: &str, block: Option<&Block>) -> bool {
    let is_general = matches!(phrase::key(heading).as_str(), "test" | "test case" | "test cases");
    !is_general && block.is_some_and(|block| matches!(block.kind, Kind::Text) && !block.text.contains(':'))
}

/// The id that each block opens with, and the rest. A word such as `Login-1` is one only where others have its like.
pub fn ids_of<'a>(blocks: &[&'a Block]) -> Vec<Option<(&'a str, &'a str)>> {
    let text_of = |block: &'a Block| if matches!(block.kind, Kind::Code) { "" } else { block.text.as_str() };
    let letters = |code: &str| code.replace(|c: char| c.is_ascii_digit(), "");
    let codes: FxHashSet<&str> = blocks.iter().filter_map(|it| Some(code_and_title(text_of(it))?.0)).collect();
    // Beside P0, P1 is a priority.
    let has_priorities = codes.contains("P0");
    let like = counts_of(codes.into_iter().map(letters).filter(|letters| !has_priorities || letters != "P"));
    let id_of =
        |text| id_and_title(text).or(code_and_title(text).filter(|(code, _)| like.get(&letters(code)) > Some(&1)));
    let is_heading = |block: &Block| matches!(block.kind, Kind::Heading(_));
    let names_a_case = |block: &Block| is_heading(block) || block.is_of_a_form;
    let of_cases: FxHashSet<&str> =
        blocks.iter().filter(|it| names_a_case(it)).filter_map(|it| Some(id_of(&it.text)?.0)).collect();
    let named = |text: &'a str| {
        let (name, title) = text.split_once([':', '：'])?;
        let name = name.trim_end_matches(|c: char| c.is_ascii_uppercase()).strip_suffix(' ').unwrap_or(name);
        (names_a_test(name) && !title.trim().is_empty()).then(|| ("", without_label(text)))
    };
    // Elsewhere, as in a table of contents, the id of a heading or a form only refers to it.
    let id_in = |block: &&'a Block| match is_heading(block) {
        true => id_of(&block.text).or_else(|| named(&block.text)),
        false => id_of(text_of(block)).filter(|(id, _)| block.is_of_a_form || !of_cases.contains(id)),
    };
    blocks.iter().map(id_in).collect()
}

/// The last number of `2.`, `1.2` or `II.` at the start of a heading.
pub fn section_number(heading: &str) -> Option<usize> {
    const ROMAN_ONES: [&str; 10] = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
    let last = heading.split(' ').next()?.trim_end_matches(['.', ')', ':']).rsplit('.').next()?;
    let ones = last.trim_start_matches('X');
    let roman = || Some(10 * (last.len() - ones.len()) + ROMAN_ONES.iter().position(|known| *known == ones)?);
    last.parse::<u16>().ok().map(usize::from).or_else(roman).filter(|&number| number > 0)
}

/// A word with a number, such as `login-1`, which may be an id; and the rest.
pub fn code_and_title(text: &str) -> Option<(&str, &str)> {
    static CODE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:\pL+(?:[-_]\pL+)*[-_]|\p{Lu}{1,4})\d+(?:\.\d+)*(?:$|[\s:：.])"));
    let code = CODE.find(text)?.as_str().trim_end_matches(is_separator);
    Some((code, text[code.len()..].trim_start_matches(is_separator)))
}

fn is_separator(sign: char) -> bool {
    sign.is_whitespace() || ":：-–—_.|])】".contains(sign)
}

/// The id that a heading opens with, and the rest: `LIB-1: Lend`, `[TC001]`, `Test case 3 - Lend`.
pub fn id_and_title(heading: &str) -> Option<(&str, &str)> {
    // MP3 and S3 are no ids, so one with a single digit needs a dash or "TC".
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?x)(?:
                \p{Lu}{2,}(?:[-_][\pL\d]+)+(?:\.\d+)+[a-z]? | \p{Lu}+\d+(?:-\p{Lu}+\d+)+
                | \p{Lu}[\p{Lu}\d]*(?:[-_./][\pL\d]+)*[-_/]\d+(?:[.-]\d+)*[a-zA-Z]?
                | \p{Lu}[\p{Lu}_-]*\d{2,}(?:[.-]\d+)*(?:[a-z]|[A-Z]{1,2})? | (?:TC|CT|CP|[CT])\ ?\d+(?:\.\d+)*
            )(?:-[a-z]\b|(?-u:\b)|_)",
        )
    });
    static NUMBERED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(\pL[\pL -]{0,24}?)\s?[#№:]?\s?\d+(?:[.-]\d+)*[a-z]?\b"));
    if !heading.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let text = without_label(heading);
    let end = match (CODE.find(text), NUMBERED.captures(text)) {
        (Some(code), _) => code.as_str().trim_end_matches('_').len(),
        (None, Some(found)) if names_a_test(&found[1]) || meaning_of_label(&found[1]) == Some(Column::ID) => {
            found[0].len()
        }
        _ => return None,
    };
    Some((&text[..end], text[end..].trim_start_matches(is_separator)))
}

/// The id that a title opens with, and what is then the title. "Test 1" is only a title.
pub fn id_in_title(title: &str) -> Option<(&str, &str)> {
    match id_and_title(title)? {
        (id, "") => (!id.contains(' ')).then_some((id, id)),
        both => Some(both),
    }
}

/// A heading without an emoji or a "Test case:" in front.
pub fn without_label(heading: &str) -> &str {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^([\pL -]{2,30}?)(?:\s?[:：]\s*|\s[-–—]\s|\s+(?-u:\b)([A-Z]+[-_]?[A-Z_-]*\d))"));
    static ORNAMENT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:[\p{So}\p{Mn}\s]|\d+\.\s)*(?:[\[【]\s*(\p{Lu}\S*\d))?"));
    let skip = |text: &str, pattern: &Regex, kept: usize| {
        pattern.captures(text).map_or(0, |found| found.get(kept).map_or(found[0].len(), |kept| kept.start()))
    };
    let text = &heading[skip(heading, &ORNAMENT, 1)..];
    let is_labelled = LABEL.captures(text).is_some_and(|found| {
        names_a_test(&found[1])
            || matches!(meaning_of_label(&found[1]), Some(Column::ID | Column::TITLE | Column::SUITE))
    });
    if is_labelled { &text[skip(text, &LABEL, 2)..] } else { text }
}
