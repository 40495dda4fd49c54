//! The lines of a document come in. Where each item of a list is a whole case, the items go out as headings.

use super::labels::{self, Role, id_and_title, is_body};
use super::{Kind, Line};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::model::phrase;

/// Lower than the headings that the lists stand under.
const LEVEL: u8 = 6;

pub fn raise_to_headings(lines: Vec<Line>) -> Vec<Line> {
    // Beside these, a list is a part of a case, or a table of contents.
    let is_other_case = |line: &Line| match line.kind {
        Kind::Heading(_) => id_and_title(&line.text).is_some(),
        Kind::Tests(..) | Kind::Steps(..) => true,
        _ => false,
    };
    if lines.iter().any(is_other_case) {
        return lines;
    }
    let mut is_raised = vec![false; lines.len()];
    let roles = labels::roles(&lines);
    let mut is_in_a_part = false;
    let mut at = 0;
    while at < lines.len() {
        let length = lines[at..].iter().take_while(|line| line.is_item() || line.depth > 0).count();
        if length > 0 && lines[at].depth == 0 && !is_in_a_part && lists_cases(&lines[at..at + length]) {
            is_raised[at..at + length].fill(true);
        }
        match roles[at] {
            Role::Heading(_) => is_in_a_part = false,
            Role::Label(label) => is_in_a_part = is_body(label.column),
            Role::Content => {}
        }
        at += length.max(1);
    }
    raise(lines, &is_raised)
}

/// Each item with the lines within it.
fn items_of(list: &[Line]) -> impl Iterator<Item = &[Line]> {
    list.chunk_by(|_, next| next.depth > 0)
}

fn lists_cases(list: &[Line]) -> bool {
    let has_id = |item: &[Line]| labels::opens_with_id_of_a_test(&item[0]);
    let is_a_label = |item: &[Line]| meaning_of_label(label_of(&item[0])).is_some_and(is_body);
    let has_ids = items_of(list).count() > 1 && items_of(list).all(has_id);
    has_ids || (items_of(list).any(has_steps) && !items_of(list).any(is_a_label))
}

fn label_of(line: &Line) -> &str {
    line.text.split([':', '：']).next().unwrap_or_default()
}

/// An item with "Action" and "Expected" under it is one step.
fn has_steps(item: &[Line]) -> bool {
    let labels_steps = |line: &Line| {
        let label = label_of(line);
        meaning_of_label(label) == Some(Column::STEPS) && !phrase::key(label).starts_with("action")
    };
    item.iter().any(|line| line.depth == 1 && labels_steps(line))
}

fn raise(lines: Vec<Line>, is_raised: &[bool]) -> Vec<Line> {
    let mut raised = Vec::new();
    let mut lines = lines.into_iter().zip(is_raised).peekable();
    while let Some((line, &is_raised)) = lines.next() {
        if !is_raised {
            raised.push(line);
        } else if line.depth > 0 {
            raised.push(Line { depth: line.depth - 1, ..line });
        } else {
            raised.push(Line::new(line.number, Kind::Heading(LEVEL), line.text.as_str()));
            // An item with nothing under it is its own step.
            if lines.peek().is_none_or(|(next, _)| next.depth == 0) {
                let step = id_and_title(&line.text).map_or(line.text.as_str(), |(_, title)| title);
                raised.push(Line::new(line.number, Kind::Text, format!("Steps: {step}")));
            }
        }
    }
    raised
}
