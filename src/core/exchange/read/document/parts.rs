//! Cuts the lines of one case into its parts.

use std::ops::Range;

use super::labels::{INLINE, Label};
use super::outline::{BOLD_LINE, Line, Outline, Span};
use crate::core::exchange::read::blocks::{Block, Kind};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::headings::{is_and, meaning_of_label};
use crate::core::exchange::read::layout::List;
use crate::core::exchange::read::results::words as of_results;
use crate::core::exchange::read::text::{add_line, words};
use crate::core::model::step_list::opening_number;
use crate::core::model::{TestField, same};

/// A label and the lines under it, or lines that have none.
pub struct Part<'a> {
    pub label: Label<'a>,
    /// Where its label stands, or else its first line.
    pub start: usize,
    pub body: Range<usize>,
}

impl<'a> Part<'a> {
    fn unlabelled(column: Column, at: usize) -> Self {
        let label = Label { name: "", column, text: "", level: INLINE, is_numbered: false };
        Self { label, start: at, body: at..at + 1 }
    }

    fn under(label: Label<'a>, at: usize) -> Self {
        Self { label, start: at, body: at + 1..at + 1 }
    }

    pub fn has_label(&self) -> bool {
        self.start < self.body.start
    }

    pub fn is_empty(&self) -> bool {
        self.label.text.is_empty() && self.body.is_empty()
    }

    pub fn has(&self, column: Column) -> bool {
        self.label.column == column && !self.is_empty()
    }

    pub fn text(&self, outline: &Outline) -> String {
        let lines = &outline.lines[self.body.clone()];
        let margin = lines.iter().map(|line| line.block.depth).min().unwrap_or(0);
        let mut text = self.label.text.to_owned();
        for Line { block, .. } in lines {
            // A script may number its steps in comments.
            let is_script = self.label.column == Column::STEPS && matches!(block.kind, Kind::Code) && block.depth == 0;
            let step = block.text.strip_prefix("# ").filter(|comment| is_script && opening_number(comment).is_some());
            add_line(&mut text, step.unwrap_or(&block.as_text(margin)));
        }
        text
    }

    /// Whether a line is of the kind that the part begins with.
    pub fn begins_like(&self, line: &Line, outline: &Outline) -> bool {
        let first = &outline.lines[if self.label.text.is_empty() { self.body.start } else { self.start }];
        let kind = |line: &Line| (line.block.depth, line.number.is_some(), line.block.is_item());
        kind(first) == kind(line)
    }

    /// An id, a priority or a remark on its label's line is complete, and so is an item before the next.
    fn is_complete_before(&self, line: &Line, outline: &Outline) -> bool {
        /// In words, as of "Severity: High".
        const LONGEST_VALUE: usize = 2;
        let Label { column, text, level, .. } = self.label;
        let is_next_item = !text.is_empty() && line.is_listed() && self.begins_like(line, outline);
        let is_a_value = column != Column::SUMMARY && words(text) <= LONGEST_VALUE && self.body.is_empty();
        match column {
            _ if !self.has_label() || column == Column::STEPS => false,
            _ if column.is_body() => is_next_item,
            Column::SUMMARY | Column::Keep | Column::Ignore => {
                level == INLINE && !text.is_empty() && (line.block.is_item() || is_a_value)
            }
            Column::Field(TestField::Covers) => !text.is_empty(),
            _ => !self.is_empty(),
        }
    }

    /// It stands under a heading that Runorder does not know.
    fn is_stage(&self) -> bool {
        self.label.column == Column::Keep && self.label.level <= BOLD_LINE
    }
}

/// Boxes for a verdict, or an empty table for testers to sign.
fn is_to_be_filled_in(block: &Block) -> bool {
    let is_verdict =
        |text: &str| text.trim().is_empty() || ["pass", "fail", "passed", "failed"].iter().any(|word| same(word, text));
    match &block.kind {
        Kind::Rows(rows) => {
            let is_of_results =
                |heading: &String| of_results::heading(heading).is_some_and(|it| it.role == of_results::Role::Tester);
            rows.below().is_empty() && rows.header.headings.iter().any(is_of_results)
        }
        _ => block.has_checkbox && block.text.split(['/', '[', ']', '☐']).all(is_verdict),
    }
}

/// Which kind of unlabelled line it is within its case.
pub fn list_of(line: &Line, span: &Span) -> Option<List> {
    match line.block.kind {
        _ if line.block.depth > span.margin => line.block.is_item().then_some(List::Inner),
        _ if line.number.is_some() => Some(List::Numbered),
        Kind::Bullet => Some(List::Bullets),
        Kind::Text if line.listed_above >= Some(span.body.start) => Some(List::ClosingText),
        Kind::Text | Kind::Code if line.listed_above < Some(span.body.start) => Some(List::Text),
        _ => None,
    }
}

/// Goes through the lines of a case, each of which begins a part or goes on with the last.
struct Splitter<'o, 'a> {
    outline: &'o Outline<'a>,
    span: &'o Span,
    parts: Vec<Part<'a>>,
    /// The last label, unless a heading came after it.
    open_label: Option<usize>,
    /// The last step's number; 0 for a bullet.
    last_step: Option<usize>,
    /// Of the heading for steps that is open. Lesser headings are steps, whatever stands between them.
    steps_level: Option<u8>,
}

/// Steps that have no label begin at `steps_from`.
pub fn split<'a>(outline: &Outline<'a>, span: &Span, steps_from: Option<usize>) -> Vec<Part<'a>> {
    let mut splitter =
        Splitter { outline, span, parts: Vec::new(), open_label: None, last_step: None, steps_level: None };
    for at in span.body.clone() {
        match (splitter.part_at(at, steps_from == Some(at)), splitter.parts.last_mut()) {
            (Some(part), _) => splitter.parts.push(part),
            (None, Some(last)) => last.body.end = at + 1,
            (None, None) => splitter.parts.push(Part::unlabelled(Column::SUMMARY, at)),
        }
        let line = &outline.lines[at];
        let is_in_steps = splitter.parts.last().is_some_and(|it| it.has(Column::STEPS) && it.body.contains(&at));
        if is_in_steps && line.block.depth == span.margin && line.is_listed() {
            splitter.last_step = line.number.or(splitter.last_step).or(Some(0));
        }
    }
    let mut parts = splitter.parts;
    // Beside "Expected", "Result" is what a run gave.
    let may_be_verdict = |part: &Part| {
        of_results::heading(part.label.name).is_some() && outline.layout().label(part.label.name).is_none()
    };
    let results = || parts.iter().filter(|part| part.has(Column::EXPECTED));
    if results().count() > 1 && !results().all(may_be_verdict) {
        for verdict in parts.iter_mut().filter(|part| part.has(Column::EXPECTED) && may_be_verdict(part)) {
            verdict.label.column = Column::Keep;
        }
    }
    parts
}

impl<'a> Splitter<'_, 'a> {
    /// The part that begins at this line, if one does.
    fn part_at(&mut self, at: usize, begins_steps: bool) -> Option<Part<'a>> {
        let (outline, line, last) = (self.outline, &self.outline.lines[at], self.parts.last());
        // Labelled steps and preconditions may have lesser headings within them.
        let holds = |level: u8, Part { label, .. }: &Part| {
            !label.name.is_empty() && label.column.is_body() && (level == BOLD_LINE || level > label.level)
        };
        if let Some(label) = line.label.filter(|label| self.ends_part(label, at)) {
            self.open_label = Some(at);
            self.steps_level = self.steps_level.filter(|&open| open < label.level);
            if label.column == Column::STEPS && label.level < INLINE && !label.is_numbered {
                self.steps_level = Some(label.level);
            }
            return Some(Part::under(label, at));
        } else if last.is_some_and(|last| !last.is_empty() && last.label.column != Column::Ignore)
            && self.rest_of_part(at).all(is_to_be_filled_in)
        {
            return Some(Part::unlabelled(Column::Ignore, at));
        } else if self.resumes_results(line) {
            return Some(Part::unlabelled(Column::EXPECTED, at));
        } else if line.is_table_of_steps() || begins_steps || self.resumes_steps(line) {
            return Some(Part::unlabelled(Column::STEPS, at));
        } else if let Some(level) = line.level.filter(|&level| !last.is_some_and(|last| holds(level, last))) {
            self.open_label = None;
            self.steps_level = self.steps_level.filter(|&open| open < level);
            let name = line.block.text.trim_end_matches(':');
            let taught = outline.layout().lists.get(&List::Headings).copied();
            let label = match self.steps_level.filter(|_| line.is_heading()).map(|_| Column::STEPS).or(taught) {
                Some(Column::Keep) | None => Label { name, column: Column::Keep, text: "", level, is_numbered: false },
                Some(column) => Label {
                    name: "",
                    column,
                    text: opening_number(name).map_or(name, |it| it.1),
                    level,
                    is_numbered: true,
                },
            };
            return Some(Part::under(label, at));
        } else if let Some(column) = self.meaning_by_list(at) {
            return last.is_none_or(|last| last.label.column != column).then(|| Part::unlabelled(column, at));
        }
        let is_complete = last?.is_complete_before(line, outline) && line.block.depth <= self.span.margin;
        (is_complete || outline.lines[at - 1].is_table_of_steps()).then(|| Part::unlabelled(Column::SUMMARY, at))
    }

    /// From this line up to the next label or heading.
    fn rest_of_part(&self, at: usize) -> impl Iterator<Item = &Block> {
        let below = self.outline.lines[at + 1..self.span.body.end].iter();
        let rest = below.take_while(|line| line.label.is_none() && line.level.is_none());
        std::iter::once(&self.outline.lines[at]).chain(rest).map(|line| line.block)
    }

    /// What the layout says of such lines, unless they are what a label asks for.
    fn meaning_by_list(&self, at: usize) -> Option<Column> {
        let (lines, lists) = (&self.outline.lines, Some(&self.outline.layout().lists).filter(|it| !it.is_empty())?);
        let column = *lists.get(&list_of(&lines[at], self.span)?)?;
        let asks_for_it = |last: &Part| {
            last.has_label()
                && last.label.text.is_empty()
                && !last.is_stage()
                && last.begins_like(&lines[at], self.outline)
        };
        if self.parts.last().is_some_and(asks_for_it) { None } else { Some(column) }
    }

    /// A list of steps goes on after a result or a note that stands within it.
    fn resumes_steps(&self, line: &Line) -> bool {
        let (Some(last_step), Some(last)) = (self.last_step, self.parts.last()) else { return false };
        let (lines, margin) = (&self.outline.lines, self.span.margin);
        if last.label.column == Column::STEPS || last.is_empty() || line.block.depth != margin {
            return false;
        }
        let has_own_numbers =
            || lines[last.body.clone()].iter().any(|line| line.number.is_some() && line.block.depth == margin);
        // A label may have taken the number before.
        let last_step = lines[last.start]
            .number
            .filter(|_| last.has_label() && lines[last.start].block.depth == margin)
            .unwrap_or(last_step);
        let is_next = last_step > 0 && line.number == Some(last_step + 1) && !has_own_numbers();
        is_next || (line.block.is_item() && lines[last.start].block.depth > margin)
    }

    /// So does a numbered list of results.
    fn resumes_results(&self, line: &Line) -> bool {
        let [.., results, note] = &self.parts[..] else { return false };
        let last_number = |part: &Part| self.outline.lines[part.body.clone()].iter().rev().find_map(|line| line.number);
        let is_a_note = note.label.column == Column::Keep && note.label.level == INLINE;
        results.has(Column::EXPECTED)
            && is_a_note
            && last_number(results).is_some_and(|last| line.number == Some(last + 1) && last_number(note).is_none())
    }

    /// A note there belongs to the step above it.
    fn is_between_steps(&self, at: usize) -> bool {
        const LONGEST_NOTE: usize = 30;
        let mut below = self.outline.lines[at..self.span.body.end].iter().take(LONGEST_NOTE);
        let next = below.find(|line| {
            line.block.depth == self.span.margin
                && (line.number.is_some() || line.level.is_some() || line.opens_steps())
        });
        let is_in_steps = self.parts.last().is_some_and(|last| last.label.column == Column::STEPS);
        is_in_steps
            && self.last_step.is_some_and(|last| last > 0 && next.is_some_and(|next| next.number == Some(last + 1)))
    }

    /// "Name: Ann" among test data, or "Expected: it opens" under one step, belongs to the part that it stands in.
    fn ends_part(&self, label: &Label, at: usize) -> bool {
        let (lines, block) = (&self.outline.lines, self.outline.lines[at].block);
        if label.level < INLINE || self.outline.layout().label(label.name).is_some() {
            return true;
        } else if label.column == Column::Keep && self.is_between_steps(at) {
            return false;
        }
        let Some((open_at, open, opener)) =
            self.open_label.and_then(|at| Some((at, lines[at].label?, lines[at].block)))
        else {
            // The parts of a case may be numbered themselves: "1. Preconditions:", "2. Steps:".
            let is_a_part = label.is_a_name() || (label.column.is_body() && label.text.is_empty());
            return block.depth <= self.span.margin && (is_a_part || !matches!(block.kind, Kind::Numbered(_)));
        };
        let awaits_text = open.is_numbered || (open.text.is_empty() && open_at + 1 == at);
        // A part that opens with one such as "On a Mac:" may have several. Among steps, a new list shows one.
        let is_unknown = |line: &Line| {
            line.label.is_some_and(|it| {
                it.text.is_empty() && it.column == Column::Keep && meaning_of_label(it.name).is_none()
            })
        };
        let has_several = open.text.is_empty() && is_unknown(&lines[open_at + 1]) && is_unknown(&lines[at]);
        let opens_steps = open.column == Column::STEPS
            && is_unknown(&lines[at])
            && lines.get(at + 1).is_some_and(|next| next.number.is_some());
        let is_lead_in = (label.column == Column::Keep && label.text.is_empty() && awaits_text)
            || has_several
            || opens_steps
            || (label.column == Column::Keep && is_and(label.name));
        // Results that open with "Step 1" cite the steps.
        let cites_a_step = |line: &Line| line.means(Column::STEPS) && line.label.is_some_and(|label| label.is_numbered);
        let is_cited = open.column == Column::EXPECTED
            && open.text.is_empty()
            && cites_a_step(&lines[at])
            && cites_a_step(&lines[open_at + 1]);
        let is_set_in = block.depth > opener.depth && !(open.is_a_name() && opener.is_item());
        if is_set_in || is_cited || (is_lead_in && open.column.is_body()) {
            false
        } else if block.is_item() && !opener.is_item() && open.column.is_body() {
            block.bold > 0
                && matches!(block.kind, Kind::Bullet)
                && label.column.is_body()
                && label.column != open.column
        } else {
            let is_like_opener = opener.bold == 0 && !matches!(label.column, Column::TITLE | Column::SUMMARY);
            !open.column.is_body() || block.bold > 0 || label.column.is_body() || is_like_opener
        }
    }
}

/// Where no label says "Steps", a list is the steps: a numbered one before bullets, an unlabelled one before others.
pub fn of_case<'a>(outline: &Outline<'a>, span: &Span) -> Vec<Part<'a>> {
    let (lines, mut parts) = (&outline.lines, split(outline, span, None));
    if parts.iter().any(|part| part.has(Column::STEPS) || part.has(Column::Script)) {
        return parts;
    }
    let mut lists = Vec::new();
    for part in parts.iter().filter(|part| outline.layout().label(part.label.name).is_none()) {
        for at in part.body.clone().filter(|&at| lines[at].block.depth == span.margin && lines[at].is_listed()) {
            // Where the preconditions are a sentence or bullets, numbered lines after them are something else.
            let is_other_list = !part.begins_like(&lines[at], outline) && !part.label.text.ends_with(':');
            let rank = match (lines[at].number, part.label.column) {
                (Some(_), Column::SUMMARY) if !part.has_label() => 0,
                (Some(_), Column::SUMMARY | Column::Keep) => 1,
                (Some(_), Column::PRECONDITIONS) if is_other_list => 2,
                (None, Column::SUMMARY) if !part.has_label() => 3,
                (None, _) if part.is_stage() => 4,
                _ => continue,
            };
            lists.push((rank, at, part.is_stage().then_some(part.label.level)));
        }
    }
    let Some((_, first_step, stage_level)) = lists.into_iter().min() else {
        // With no list either, what the tester enters is what they do. Failing that, it is the text above a result.
        let has_results = parts.iter().any(|part| part.has(Column::EXPECTED));
        let has_input = parts.iter().any(|part| part.has(Column::StepData));
        for at in (0..parts.len()).filter(|_| has_results) {
            let is_above_results = parts.get(at + 1).is_some_and(|next| next.has(Column::EXPECTED));
            let is_text = parts[at].has(Column::SUMMARY) && !parts[at].has_label();
            if parts[at].has(Column::StepData) || (!has_input && is_text && is_above_results) {
                parts[at].label.column = Column::STEPS;
            }
        }
        return parts;
    };
    let mut parts = split(outline, span, Some(first_step));
    // Numbered steps under one heading go on under the next of its level.
    for later in parts.iter_mut().filter(|later| later.start > first_step && lines[first_step].number.is_some()) {
        let has_numbers = lines[later.body.clone()].iter().any(|line| line.number.is_some());
        if later.is_stage() && stage_level == Some(later.label.level) && has_numbers {
            later.label = Label { column: Column::STEPS, ..later.label };
        }
    }
    parts
}
