//! The lines of a document come in; for each goes out whether it is a heading, the label of a part, or content.

use std::sync::LazyLock;

use regex::Regex;

use super::{Kind, Line};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::text::pattern;
use crate::core::model::{TestField, phrase};

/// The level of a bold line that stands in for a heading, and of a label that is no heading.
pub const BOLD_LINE: u8 = 7;
pub const INLINE: u8 = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role<'a> {
    /// It names a suite, a case, or a part that Runorder does not know.
    Heading(u8),
    Label(Label<'a>),
    Content,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Label<'a> {
    pub name: &'a str,
    pub column: Column,
    /// What follows it on its line.
    pub text: &'a str,
    pub level: u8,
    /// As in "Step 2".
    pub is_numbered: bool,
}

impl Role<'_> {
    pub fn is(&self, column: Column) -> bool {
        matches!(self, Self::Label(label) if label.column == column)
    }

    pub fn is_numbered_label(&self) -> bool {
        matches!(self, Self::Label(label) if label.is_numbered)
    }
}

/// A part whose text is often a list, in which anything may be written.
pub fn is_body(column: Column) -> bool {
    column.is_of_a_step() || matches!(column, Column::PRECONDITIONS | Column::Postconditions)
}

pub fn roles(lines: &[Line]) -> Vec<Role<'_>> {
    let mut roles = Vec::new();
    // The last label, and its line.
    let mut open: Option<(Label, &Line)> = None;
    for (at, line) in lines.iter().enumerate() {
        let label = label_of(line, lines.get(at + 1)).filter(|label| ends_part(open, label, line));
        let is_first_under_label = matches!(roles.last(), Some(Role::Label(_)));
        let role = match (label, &line.kind) {
            (Some(label), _) => Role::Label(label),
            (None, Kind::Heading(level)) => Role::Heading(*level),
            (None, Kind::Text)
                if line.depth == 0
                    && stands_in_for_heading(line, open.map(|(label, _)| label), is_first_under_label) =>
            {
                Role::Heading(BOLD_LINE)
            }
            (None, _) => Role::Content,
        };
        match role {
            Role::Label(label) => open = Some((label, line)),
            Role::Heading(_) => open = None,
            Role::Content => {}
        }
        roles.push(role);
    }
    roles
}

/// A bold line, or one that opens with a test's id, unless it is what a label above it asks for.
fn stands_in_for_heading(line: &Line, open_label: Option<Label>, is_first_under_label: bool) -> bool {
    if is_first_under_label && open_label.is_some_and(|label| label.text.is_empty()) {
        return false;
    }
    let is_bold = line.bold == line.text.len() && !line.text.is_empty();
    is_bold || opens_with_id_of_a_test(line)
}

/// "TC-1", "Caso 1", "Тест 1", or any id in bold. Other codes open plain lines too often.
pub fn opens_with_id_of_a_test(line: &Line) -> bool {
    id_and_title(&line.text).is_some_and(|(id, _)| line.bold > 0 || id.to_lowercase().starts_with(['t', 'c', 'т']))
}

/// "Name: Ann" among test data, or "Expected: it opens" under one step, belongs to the part that it stands in.
fn ends_part(open: Option<(Label, &Line)>, label: &Label, line: &Line) -> bool {
    let Some((open, opener)) = open else {
        // The parts of a case may be numbered themselves: "1. Preconditions:", "2. Steps:".
        let is_a_part = is_a_name(label.column) || (is_body(label.column) && label.text.is_empty());
        let is_a_step = matches!(line.kind, Kind::Numbered(_)) && !is_a_part;
        return line.depth == 0 && !is_a_step;
    };
    if label.level < INLINE {
        true
    } else if line.depth > opener.depth {
        false
    } else if !is_body(open.column) {
        true
    } else if line.is_item() && !opener.is_item() {
        let is_bold_bullet = line.bold > 0 && matches!(line.kind, Kind::Bullet);
        is_bold_bullet && is_body(label.column) && label.column != open.column
    } else {
        let is_like_opener = opener.bold == 0 && !matches!(label.column, Column::TITLE | Column::SUMMARY);
        line.bold > 0 || is_body(label.column) || is_like_opener
    }
}

/// What may be a label at the start of a line.
struct Opening<'a> {
    name: &'a str,
    text: &'a str,
    has_colon: bool,
}

impl<'a> Opening<'a> {
    fn of(line: &'a Line) -> Option<Self> {
        let by_dash = line.text.split_once(" - ").or_else(|| line.text.split_once(" – "));
        let is_known = |name: &str| meaning_of_label(name).is_some_and(|column| !is_a_name(column));
        let by_dash =
            by_dash.filter(|(name, _)| matches!(line.kind, Kind::Text) && !name.contains(':') && is_known(name));
        if let Some((name, text)) = by_dash.or_else(|| line.text.split_once([':', '：'])) {
            return Some(Self { name: name.trim(), text: text.trim(), has_colon: true });
        }
        // "**Steps** Open the desk".
        let (name, text) = line.text.split_at(if line.bold > 0 { line.bold } else { line.text.len() });
        if line.is_item() && line.bold < line.text.len() {
            return None;
        }
        Some(Self { name: name.trim(), text: text.trim(), has_colon: false })
    }
}

fn label_of<'a>(line: &'a Line, next: Option<&Line>) -> Option<Label<'a>> {
    const LONGEST_UNKNOWN: usize = 50;
    let level = match line.kind {
        Kind::Heading(level) => level,
        Kind::Text | Kind::Bullet | Kind::Numbered(_) => INLINE,
        _ => return None,
    };
    let Opening { name, text, has_colon } = Opening::of(line)?;
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || " .#".contains(c));
    let is_numbered = name[unnumbered.len()..].contains(|c: char| c.is_ascii_digit());
    let is_heading = level < INLINE;
    let is_marked = is_heading || line.bold >= name.len();
    let Some(mut column) = meaning_of_label(unnumbered) else {
        let is_label = !is_heading && is_marked && has_colon && name.len() <= LONGEST_UNKNOWN;
        if !is_label || id_and_title(&line.text).is_some() {
            return None;
        }
        return Some(Label { name, column: Column::Keep, text, level, is_numbered: false });
    };
    if text.is_empty() && phrase::key(name).ends_with("scenario") && next.is_some_and(Line::is_item) {
        column = Column::STEPS;
    }
    // Only the main parts are known by a bare word, and only steps and results have numbers.
    let is_bare = !has_colon && (!is_marked || !text.is_empty());
    if (is_bare && (!is_body(column) || name.ends_with('.'))) || (is_numbered && !column.is_of_a_step()) {
        return None;
    }
    // "## Test case: Pay" is a heading with a title in it, and "## Test cases" is one above cases.
    if is_heading && is_a_name(column) && !(text.is_empty() && is_a_value(name, next)) {
        return None;
    }
    Some(Label { name, column, text, level, is_numbered })
}

fn is_a_name(column: Column) -> bool {
    matches!(column, Column::ID | Column::TITLE | Column::SUITE | Column::Field(TestField::Feature))
}

/// Whether the line under a heading such as "Title" is its value.
fn is_a_value(heading: &str, line: Option<&Line>) -> bool {
    let is_general = matches!(phrase::key(heading).as_str(), "test" | "test case" | "test cases");
    let is_one_text = |line: &Line| matches!(line.kind, Kind::Text) && !line.text.contains(':');
    !is_general && line.is_some_and(is_one_text)
}

/// The id that a heading opens with, and the rest: `LIB-1: Lend`, `[TC001]`, `Test case 3 - Lend`.
pub fn id_and_title(heading: &str) -> Option<(&str, &str)> {
    // MP3 and S3 are no ids, so one with a single digit needs a dash or "TC".
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?x)(?:
                \p{Lu}[\p{Lu}\d]*(?:[-_.][\pL\d]+)*[-_]\d+(?:[.-]\d+)*[a-zA-Z]?
                | \p{Lu}[\p{Lu}_-]*\d{2,}(?:[.-]\d+)*[a-z]? | (?:TC|CT|CP|[CT])\ ?\d+(?:\.\d+)*
            )(?:-[a-z]\b|\b|_)",
        )
    });
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\pL[\pL -]{0,24}?)\s?[#№:]?\s?\d+(?:[.-]\d+)*\b"));
    let text = without_label(heading);
    let end = match (CODE.find(text), NUMBERED.captures(text)) {
        (Some(code), _) => code.as_str().trim_end_matches('_').len(),
        (None, Some(found)) if matches!(meaning_of_label(&found[1]), Some(Column::ID | Column::TITLE)) => {
            found[0].len()
        }
        (None, Some(found)) if phrase::key(&found[1]) == "case" => found[0].len(),
        _ => return None,
    };
    Some((&text[..end], text[end..].trim_start_matches(|c: char| c.is_whitespace() || ":：-–—_.|])】".contains(c))))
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
    let is_labelled = LABEL
        .captures(text)
        .is_some_and(|found| matches!(meaning_of_label(&found[1]), Some(Column::ID | Column::TITLE | Column::SUITE)));
    if is_labelled { &text[skip(text, &LABEL, 2)..] } else { text }
}
