//! Reads what stands between cases. Headings name suites, preconditions and notes hold for the cases below, and the
//! rest is left out.

use std::ops::Range;

use super::labels::without_label;
use super::outline::{BOLD_LINE, Line, Outline, Span};
use super::parts::{self, Part};
use super::pieces::Pieces;
use crate::core::exchange::read::blocks::Kind;
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::found::{Found, Piece, StrayKind};
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::text::{add_line, excerpt, suite_path};

/// A heading above cases, and what all of them need.
#[derive(Default)]
struct Suite<'a> {
    level: u8,
    name: &'a str,
    /// Each with its label.
    preconditions: Vec<(&'a str, String)>,
    has_cases: bool,
}

pub struct Suites<'a> {
    outline: &'a Outline<'a>,
    /// From the whole file inwards.
    open: Vec<Suite<'a>>,
    /// The lines right above the list or the table of cases that is being read.
    pub note: String,
}

impl<'a> Suites<'a> {
    pub fn of(outline: &'a Outline<'a>) -> Self {
        Self { outline, open: vec![Suite::default()], note: String::new() }
    }

    /// The lines from `from` to the next case, or else to the end.
    pub fn read_up_to(&mut self, from: usize, case: Option<&Span>, pieces: &mut Pieces, found: &mut Found) {
        let (outline, lines) = (self.outline, &self.outline.lines);
        let end = case.map_or(lines.len(), Span::start);
        // Cases that begin at labels reach up for their titles.
        let from = from.min(end);
        let is_listed = |case: &Span| case.is_table || case.heading.is_some_and(|at| lines[at].block.is_item());
        let note_start = if case.is_some_and(is_listed) { end - length_of_note(&lines[from..end]) } else { end };
        let mut text_start = from;
        for at in (from..note_start).filter(|&at| lines[at].is_heading()) {
            self.read_text(std::mem::replace(&mut text_start, at + 1)..at, pieces, found);
            let (Line { block, is_aside, .. }, level) = (&lines[at], lines[at].level.unwrap_or(0));
            self.close(level);
            self.open.push(Suite {
                level,
                name: if *is_aside { "" } else { without_label(&block.text) },
                ..Suite::default()
            });
            pieces.show(at, Piece::new(if *is_aside { Column::Ignore } else { Column::SUITE }, None), found);
            let next = (at + 1..end).find(|&next| lines[next].is_heading()).unwrap_or(end);
            let has_no_cases = lines.get(next).is_none_or(|next| next.level.is_some_and(|next| next <= level));
            if has_no_cases && !is_aside {
                let is_between = from > 0 && case.is_some() && next > at + 1;
                let kind = if is_between { kind_of_section(&lines[at..next]) } else { StrayKind::Line };
                found.add_stray(kind, outline.place_of(at), block.text.clone());
            }
        }
        self.read_text(text_start..note_start, pieces, found);
        if end > from {
            self.note.clear();
        }
        for (at, Line { block, label, .. }) in (note_start..).zip(&lines[note_start..end]) {
            add_line(&mut self.note, &block.text);
            pieces.show(at, Piece::new(Column::Keep, Some(found.tests.len())), found);
            // Where such labels come again and again, the headings above them may be the cases.
            if label.is_some_and(|label| !label.text.is_empty()) {
                found.add_stray(StrayKind::Line, outline.place_of(at), block.text.clone());
            }
        }
    }

    /// Of the text outside cases only the preconditions are kept.
    fn read_text(&mut self, body: Range<usize>, pieces: &mut Pieces, found: &mut Found) {
        let (outline, span) = (self.outline, Span { body, ..Span::default() });
        let mut parts = parts::split(outline, &span, None);
        // Beside an id or steps of their own, as in a template or a case that was missed, they are no others'.
        let has = |column: Column| parts.iter().any(|part| part.has(column));
        let are_shared = !(has(Column::ID) || (has(Column::STEPS) && has(Column::EXPECTED)));
        let mut is_listed = false;
        for part in &mut parts {
            let has_heading = part.label.level < BOLD_LINE;
            if has_heading && self.open.last().is_some_and(|suite| suite.has_cases) {
                self.close(part.label.level);
            }
            if let Some(suite) = self.open.last_mut().filter(|_| are_shared && part.has(Column::PRECONDITIONS)) {
                // A second "Setup" takes the place of the first.
                suite.preconditions.retain(|(label, _)| !suite.has_cases || *label != part.label.name);
                suite.preconditions.push((part.label.name, part.text(outline)));
                continue;
            }
            if !std::mem::replace(&mut is_listed, true) || has_heading {
                let text = outline.lines[part.start].block.as_text(0);
                found.skip(
                    outline.place_of(part.start),
                    format!("it stands outside any case: {}", excerpt(text.trim())),
                );
            }
            if part.label.column != Column::Ignore {
                add_strays(outline, part, found);
            }
            part.label.column = Column::Ignore;
        }
        pieces.show_parts(&parts, &span, None, found);
    }

    /// What a heading with no cases says of preconditions holds for those that follow it.
    pub fn close(&mut self, level: u8) {
        while let Some(closed) = self.open.pop_if(|suite| suite.level >= level.max(1)) {
            if let Some(outer) = self.open.last_mut().filter(|_| !closed.has_cases) {
                outer.preconditions.extend(closed.preconditions);
            }
        }
    }

    /// The name and the preconditions of all the open suites as one. The file's own case is not named after the file.
    pub fn enter(&mut self, is_own_case: bool) -> (String, String) {
        let mut preconditions = String::new();
        for suite in &mut self.open {
            suite.has_cases = true;
            suite.preconditions.iter().for_each(|(_, text)| add_line(&mut preconditions, text));
        }
        // "Test cases" names nothing.
        let names = self.open.iter().map(|suite| suite.name).filter(|it| meaning_of_label(it) != Some(Column::TITLE));
        let (document, within) = (self.outline.document, suite_path(names));
        let is_unnamed = within.is_empty() && !is_own_case && !document.is_sheet;
        (suite_path([document.suite.as_str(), if is_unnamed { &document.name } else { &within }]), preconditions)
    }
}

/// How many of the last lines are a note on what follows them: a few of plain text that no label asks for.
fn length_of_note(lines: &[Line]) -> usize {
    const MOST_LINES: usize = 3;
    let is_text = |line: &&Line| {
        matches!(line.block.kind, Kind::Text) && !line.is_heading() && line.label.is_none_or(|it| !it.column.is_body())
    };
    let length = lines.iter().rev().take_while(is_text).count();
    let is_labelled = lines[..lines.len() - length].last().is_some_and(|line| line.label.is_some());
    if length <= MOST_LINES && !is_labelled { length } else { 0 }
}

fn kind_of_section(lines: &[Line]) -> StrayKind {
    let has_steps = lines.iter().any(|line| line.number.is_some() || matches!(line.block.kind, Kind::Code));
    if has_steps { StrayKind::SectionWithSteps } else { StrayKind::Section }
}

fn add_strays(outline: &Outline, part: &Part, found: &mut Found) {
    let is_lone_heading = outline.headings_like(&part.label).len() == 1;
    for at in part.start..part.body.end {
        let Line { block, is_aside, .. } = outline.lines[at];
        let kind = match block.kind {
            Kind::Code => StrayKind::Code,
            _ if is_aside => StrayKind::Aside,
            // "Pass criteria" for the whole plan.
            Kind::Heading(_) if is_lone_heading && part.has(Column::EXPECTED) => StrayKind::Aside,
            _ if block.has_checkbox && part.label.column != Column::PRECONDITIONS => StrayKind::Checkbox,
            _ => StrayKind::Line,
        };
        found.add_stray(kind, outline.place_of(at), block.as_text(0));
        if let Some(table) = block.rows().filter(|table| table.header.is_of_tests()) {
            for id in table.below().iter().map(|row| table.header.cell(row, Column::ID)) {
                found.add_stray(StrayKind::Id, outline.place_of(at), id.to_owned());
            }
        }
    }
}
