//! Finds the lines that begin a case under some layout, and where each case ends.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::labels::INLINE;
use super::outline::{BOLD_LINE, Line, Outline, Span};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::headings::names_a_test;
use crate::core::exchange::read::layout::{Look, Start, label_key, opens_with};
use crate::core::exchange::read::table::head::Table;

impl Outline<'_> {
    /// The lines that `start` names.
    fn beginnings(&self, start: &Start) -> Vec<usize> {
        // Beside a table of whole cases, one of only ids and titles is an index.
        let has_whole = self.lines.iter().filter_map(|line| line.block.rows()).any(|rows| rows.has_whole_cases);
        let is_index = |rows: &Table| has_whole && !rows.has_whole_cases;
        let mut found = Vec::new();
        // Items after a case's label or its numbered steps are part of that case.
        let mut is_in_a_part = false;
        for (at, line) in self.lines.iter().enumerate() {
            let is_item_of_a_part = is_in_a_part && line.block.is_item() && line.id.is_none();
            let begins = match *start {
                Start::Line(look, sign) => {
                    !is_item_of_a_part && line.may_begin_a_case(look, sign) && self.has_sign(at, look, sign)
                }
                Start::Opening(ref opening) => opens_with(&line.block.text, opening),
                Start::Label(ref name) => line.label.is_some_and(|label| label_key(label.name) == label_key(name)),
                Start::SingleRow => {
                    line.block.rows().is_some_and(|rows| rows.may_be_cases() || rows.header.has(Column::TITLE))
                        && !line.is_aside
                }
                _ => line.block.rows().is_some_and(|rows| {
                    rows.may_be_cases() && !is_index(rows) && (rows.has_whole_cases || !line.is_aside)
                }),
            };
            if begins {
                found.push(at);
            } else if line.level.is_some() {
                is_in_a_part = false;
            } else if line.block.depth == 0 && !matches!(start, Start::Line(Look::BoldLine, _)) {
                is_in_a_part |= line.label.is_some_and(|label| label.column.is_body());
                is_in_a_part |= matches!(start, Start::Line(Look::Checkbox, _)) && line.number.is_some();
            }
        }
        found
    }

    /// The cases that begin at any of `starts`.
    pub fn spans(&self, starts: &[Start]) -> Vec<Span> {
        if starts.contains(&Start::File) {
            let other_starts: Vec<Start> = starts.iter().filter(|start| **start != Start::File).cloned().collect();
            let mut spans = self.spans(&other_starts);
            match spans.first().map(Span::start) {
                None => spans.push(self.whole_file()),
                Some(0) => {}
                Some(first) => spans.insert(0, Span { body: 0..first, ..Span::default() }),
            }
            return spans;
        }
        let lines = &self.lines;
        let mut beginnings: Vec<usize> = starts.iter().flat_map(|start| self.beginnings(start)).collect();
        beginnings.sort_unstable();
        // A bare id has its title below it.
        let id = |at: usize| lines[at].id.map(|(id, _)| id).filter(|id| !id.is_empty());
        beginnings.dedup_by(|&mut at, &mut last| {
            at == last || (at == last + 1 && lines[last].has_bare_id() && id(at).is_none())
        });
        let above_the_first = &lines[..beginnings.first().copied().unwrap_or(0)];
        let lowest_suite = above_the_first.iter().filter(|line| line.is_heading()).filter_map(|line| line.level).max();
        let taught_starts = starts.iter().filter(|start| self.layout().cases.contains(start));
        let taught: FxHashSet<usize> = taught_starts.flat_map(|start| self.beginnings(start)).collect();
        let mut spans: Vec<Span> = Vec::new();
        for (index, &at) in beginnings.iter().enumerate() {
            let next = beginnings.get(index + 1).copied().unwrap_or(lines.len());
            let span = self.span(at, self.end_of_own_lines(at..next, &beginnings), lowest_suite);
            if let Some(last) = spans.last_mut() {
                last.body.end = last.body.end.min(span.start()).max(last.body.start);
            }
            let is_taught = |span: &Span| taught.contains(&span.start());
            spans.pop_if(|last| {
                last.start() == span.start() || self.is_suite_of(last, &span, is_taught(last) || is_taught(&span))
            });
            spans.push(span);
        }
        // A table of contents has the ids once more, with nothing under them.
        let last_places: FxHashMap<_, usize> = beginnings.iter().map(|&at| (id(at), at)).collect();
        spans
            .retain(|it| !it.body.is_empty() || id(it.start()).is_none() || last_places[&id(it.start())] == it.start());
        spans
    }

    /// After its steps, up to the next of all `beginnings`, may stand what is said of the whole file or of the next suite.
    fn end_of_own_lines(&self, range: Range<usize>, beginnings: &[usize]) -> usize {
        let lines = &self.lines[range.clone()];
        let level = lines[0].level.or(lines[0].label.map(|label| label.level)).unwrap_or(BOLD_LINE).min(BOLD_LINE - 1);
        let rules_part_cases = lines[0].block.follows_rule || range.end == self.lines.len();
        let (mut highest_label, mut has_list, mut has_steps, mut has_results) = (INLINE, false, false, false);
        let mut closing_rule = None;
        for (line, at) in lines.iter().zip(range.clone()) {
            // A label with a heading as high as the case's own is a part of it where most cases have one.
            if let Some(label) = line.label.filter(|it| has_list && it.level <= level && it.level < highest_label) {
                let like = self.headings_like(&label);
                let is_outside = match label.column {
                    Column::PRECONDITIONS if has_steps => {
                        like.len() < beginnings.len() || like.first() < beginnings.first()
                    }
                    _ if label.level < level => like.len() < beginnings.len(),
                    Column::EXPECTED if !has_results => false,
                    _ => 2 * like.len() < beginnings.len(),
                };
                if is_outside {
                    return closing_rule.unwrap_or(at);
                }
            }
            if line.is_listed() || line.block.rows().is_some() || line.label.is_some_and(|it| it.column.has_meaning()) {
                closing_rule = None;
            } else if has_list && line.block.follows_rule && rules_part_cases {
                closing_rule = closing_rule.or(Some(at));
            }
            highest_label = highest_label.min(line.label.map_or(INLINE, |label| label.level));
            has_steps |= line.opens_steps() || line.number.is_some();
            has_list |= has_steps || line.is_listed();
            has_results |= line.means(Column::EXPECTED) || line.is_table_of_steps();
        }
        // Where cases have no headings, a line such as "Test case" may stand above each.
        let opens_the_next = |last: &Line| last.block.depth == 0 && !last.is_listed() && names_a_test(&last.block.text);
        let has_title_of_next =
            lines[0].level.is_none() && range.end < self.lines.len() && lines[1..].last().is_some_and(opens_the_next);
        closing_rule.unwrap_or(range.end - usize::from(has_title_of_next))
    }

    /// The case that begins at a line, and ends at `limit` or before.
    fn span(&self, at: usize, limit: usize, lowest_suite: Option<u8>) -> Span {
        let (lines, line) = (&self.lines, &self.lines[at]);
        let (margin, is_item) = (line.block.depth, line.block.is_item());
        let end_before = |from: usize, level: u8| {
            (from..limit).find(|&next| lines[next].level.is_some_and(|own| own < level)).unwrap_or(limit)
        };
        // A numbered title may have the parts of its case beside it, and not set in.
        let has_parts_beside = lines[at + 1..limit]
            .first()
            .is_some_and(|next| next.label.is_some() && !next.block.is_item() && next.block.depth == 0);
        if line.block.rows().is_some() {
            return Span { body: at..at + 1, is_table: true, ..Span::default() };
        } else if line.label.is_some_and(|label| label.column != Column::Keep || !is_item) {
            // Text after a form is no part of it. Cases that begin with no name have it on the line above.
            let end = end_before(at, BOLD_LINE);
            let last_part = (at..end)
                .rfind(|&it| lines[it].block.is_of_a_form || lines[it].opens_steps() || lines[it].label.is_some());
            let is_form =
                |&last: &usize| lines[last].block.is_of_a_form && lines[at..end].iter().any(Line::opens_steps);
            let is_named = line.means(Column::ID) || line.means(Column::TITLE) || line.block.is_of_a_form;
            let is_title = |it: &Line| it.level.is_some() || (it.has_look(Look::PlainLine) && it.number.is_none());
            let heading = at.checked_sub(1).filter(|&above| !is_named && is_title(&lines[above]));
            return Span {
                heading,
                body: at..last_part.filter(is_form).map_or(end, |last| last + 1),
                margin,
                is_table: false,
            };
        } else if is_item && !has_parts_beside {
            let end = limit.min(at + 1 + self.under(at, Look::Item).len());
            return Span { heading: Some(at), body: at + 1..end, margin: margin + 1, is_table: false };
        }
        let level = line.level.unwrap_or(BOLD_LINE);
        let has_parts_as_high = lines[at..limit].iter().filter_map(|it| it.label).any(|label| label.level <= level);
        let highest_part = match lowest_suite {
            // Under a bare id the title and the parts may have higher headings than the id has.
            Some(suite) if line.has_bare_id() && suite < level => suite + 1,
            _ if line.has_bare_id() || has_parts_as_high || level == BOLD_LINE => level,
            _ => level + 1,
        };
        let end = end_before(at + 1 + usize::from(line.has_bare_id()), highest_part);
        Span { heading: Some(at), body: at + 1..end, margin, is_table: false }
    }

    /// A heading such as `TS-1` with cases right under it is their suite.
    fn is_suite_of(&self, outer: &Span, inner: &Span, is_taught: bool) -> bool {
        let Some(level) = outer.heading.and_then(|at| self.lines[at].level) else { return false };
        let is_lower = self.lines[inner.start()].level.is_none_or(|inner| inner > level);
        let lines = &self.lines[outer.body.clone()];
        let mut above_preconditions = lines.iter().take_while(|line| !line.means(Column::PRECONDITIONS));
        let has_steps = lines.iter().any(Line::opens_steps)
            || above_preconditions.any(|line| line.number.is_some() || (is_taught && line.block.is_item()));
        is_lower && outer.body.end == inner.start() && !has_steps
    }
}
