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
        let role = match (label, &line.kind) {
            (Some(label), _) => Role::Label(label),
            (None, Kind::Heading(level)) => Role::Heading(*level),
            (None, Kind::Text) if line.depth == 0 && stands_in_for_heading(line, open) => Role::Heading(BOLD_LINE),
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

fn stands_in_for_heading(line: &Line, open: Option<(Label, &Line)>) -> bool {
    let is_labels_text = open.is_some_and(|(label, above)| label.text.is_empty() && above.number + 2 >= line.number);
    let is_bold = line.bold == line.text.len() && !line.text.is_empty();
    let opens_with_id =
        id_and_title(&line.text).is_some_and(|(id, _)| line.bold > 0 || id.to_lowercase().starts_with(['t', 'c']));
    !is_labels_text && (is_bold || opens_with_id)
}

/// "Name: Ann" among test data, or "Expected: it opens" under one step, belongs to the part that it stands in.
fn ends_part(open: Option<(Label, &Line)>, label: &Label, line: &Line) -> bool {
    let Some((open, opener)) = open else { return label.column != Column::Keep || line.depth == 0 };
    if label.level < INLINE {
        return true;
    } else if line.depth > opener.depth {
        return false;
    } else if !is_body(open.column) {
        return true;
    } else if line.is_item() && !opener.is_item() {
        return is_body(label.column)
            && line.bold > 0
            && matches!(line.kind, Kind::Bullet)
            && open.column != label.column;
    }
    line.bold > 0
        || opener.bold == 0 && !matches!(label.column, Column::TITLE | Column::SUMMARY)
        || is_body(label.column)
}

fn label_of<'a>(line: &'a Line, next: Option<&Line>) -> Option<Label<'a>> {
    const LONGEST_UNKNOWN: usize = 50;
    let level = match line.kind {
        Kind::Heading(level) => level,
        Kind::Text | Kind::Bullet | Kind::Numbered(_) => INLINE,
        _ => return None,
    };
    let (name, text, has_colon) = match line.text.split_once([':', '：']) {
        Some((name, text)) => (name.trim(), text.trim(), true),
        // "**Steps** Open the desk".
        None if line.bold > 0 && !line.is_item() => {
            (line.text[..line.bold].trim(), line.text[line.bold..].trim(), false)
        }
        None if line.is_item() && line.bold < line.text.len() => return None,
        None => (line.text.as_str(), "", false),
    };
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || " .#".contains(c));
    let is_numbered = name[unnumbered.len()..].contains(|c: char| c.is_ascii_digit());
    let is_marked = level < INLINE || line.bold >= name.len();
    let has_list_below = text.is_empty()
        && next.is_some_and(|next| matches!(next.kind, Kind::Numbered(_)) || next.is_item() && level < INLINE);
    let column = match meaning_of_label(unnumbered) {
        Some(column) if is_numbered && !matches!(column, Column::STEPS | Column::EXPECTED) => return None,
        Some(column) if !has_colon && !is_marked && (!is_body(column) || name.ends_with('.')) => return None,
        Some(column) if !has_colon && !text.is_empty() && !is_body(column) => return None,
        Some(Column::TITLE) if has_list_below && phrase::key(name).contains("scenario") => Column::STEPS,
        // "## Test case: Pay" is a heading with a title in it, and "## Test cases" is one above cases.
        Some(column) if level < INLINE && is_a_name(column) && !(text.is_empty() && is_a_value(name, next)) => {
            return None;
        }
        Some(column) => column,
        None if level == INLINE && is_marked && has_colon && name.len() <= LONGEST_UNKNOWN => {
            if id_and_title(&line.text).is_some() {
                return None;
            }
            Column::Keep
        }
        None => return None,
    };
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
            )(?:\b|_)",
        )
    });
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\pL[\pL -]{0,24}?)\s?[#№:]?\s?\d+(?:\.\d+)*\b"));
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
