//! The points that a case earns for what marks it as one.

use super::labels::{section_number, without_label};
use super::outline::{Line, Outline, Span};
use super::parts::{self, Part};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::layout::label_key;
use crate::core::exchange::read::table::content::is_code;
use crate::core::exchange::read::table::head::Table;
use crate::core::exchange::read::text::words;

const ID: i64 = 15;
const ID_ALONE: i64 = 10;
const LABELLED_STEPS: i64 = 15;
const NUMBERED_LIST: i64 = 10;
const CHECKBOX: i64 = 10;
const BULLETS: i64 = 5;
/// For results, and for preconditions.
const OTHER_PART: i64 = 5;
const WHOLE_ROW: i64 = 10;
const TITLE_OF_THE_FILE: i64 = 10;
/// Taken off for a title that is missing or that many cases share, and for the parts of other cases within this one.
const FLAW: i64 = 10;
/// It decides only between equals.
const BLEMISH: i64 = 1;

/// How sure it is that a file or a sheet holds tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Evidence {
    /// Only lists under headings, or only ids and titles.
    #[default]
    Faint,
    /// An id, a title in front matter, or labelled steps.
    Fair,
    /// Expected results, or an id with steps.
    Clear,
}

#[derive(Clone, Copy, Default)]
pub struct Worth {
    /// A table has several.
    pub cases: usize,
    /// Of each.
    pub points: i64,
    /// For where it begins and ends. That does not count for the toll.
    extra: i64,
    pub has_steps: bool,
    pub evidence: Evidence,
    /// Nothing speaks for it but its look, and its items could as well be the cases.
    pub is_unsure: bool,
}

impl Worth {
    /// A case that is little more than an id is never a loss.
    pub fn after(&self, toll: i64) -> i64 {
        let toll = if !self.has_steps && self.points >= ID_ALONE { toll.min(self.points) } else { toll };
        self.extra + self.cases as i64 * (self.points - toll)
    }

    pub fn of_rows(table: &Table, is_sheet: bool) -> Self {
        let (header, is_whole) = (&table.header, table.has_whole_cases);
        let has_codes = table.below().iter().any(|row| is_code(header.cell(row, Column::ID)));
        let parts = [Column::STEPS, Column::EXPECTED, Column::PRECONDITIONS].into_iter().filter(|&it| header.has(it));
        let whole = WHOLE_ROW + i64::from(has_codes) * ID + parts.count() as i64 * OTHER_PART;
        let has_headings = header.headings.iter().any(|heading| !heading.is_empty());
        let is_sure = if is_sheet {
            header.is_surely_of_tests() && (has_headings || header.has(Column::EXPECTED))
        } else {
            is_whole
        };
        Self {
            cases: table.below().len(),
            points: if is_whole { whole } else { OTHER_PART },
            has_steps: is_whole,
            evidence: if is_sure { Evidence::Clear } else { Evidence::Faint },
            ..Self::default()
        }
    }

    pub fn of_a_case(outline: &Outline, span: &Span) -> Self {
        let mut parts = parts::of_case(outline, span);
        parts.retain(|part| !outline.lines[part.start].is_aside);
        let case = Candidate { outline, span, parts: &parts, heading: span.heading.map(|at| &outline.lines[at]) };
        let (steps, has_id, has_results) = (case.points_for_steps(), case.has_id(), case.has_results());
        let others = OTHER_PART * (i64::from(has_results) + i64::from(case.has(Column::PRECONDITIONS)));
        let mut points = match (has_id, steps) {
            (true, 0) => ID_ALONE + others,
            (false, 0) => i64::from(has_results) * (OTHER_PART + others),
            _ => i64::from(has_id) * ID + steps + others,
        };
        let is_named = has_id || case.has(Column::TITLE);
        let times_used = |line: &Line| outline.titles.get(&label_key(without_label(&line.block.text))).copied();
        match case.heading {
            _ if is_named => {}
            Some(line) if times_used(line) > Some(2) => points -= FLAW,
            Some(line) if case.is_stage(line) && steps < LABELLED_STEPS && !has_results => points = 0,
            None if !case.is_file() && !case.has(Column::SUMMARY) => points -= FLAW + OTHER_PART,
            _ => {}
        }
        let is_marked = has_id || steps == LABELLED_STEPS;
        let evidence = if span.body.is_empty() && !case.has_title() {
            Evidence::Faint
        } else if has_results || (has_id && steps > 0) {
            Evidence::Clear
        } else if is_marked || case.has_title() {
            Evidence::Fair
        } else {
            Evidence::Faint
        };
        let is_plain_case = !case.is_file() && (case.is_one_check() || has_results || case.is_one_numbered_list());
        let is_unsure = !is_marked && !case.has_title() && !is_plain_case;
        Self { cases: 1, points, extra: case.extra(is_marked), has_steps: steps > 0, evidence, is_unsure }
    }
}

/// Lines that may be a case.
struct Candidate<'a> {
    outline: &'a Outline<'a>,
    span: &'a Span,
    parts: &'a [Part<'a>],
    heading: Option<&'a Line<'a>>,
}

impl Candidate<'_> {
    fn has(&self, column: Column) -> bool {
        self.parts.iter().any(|part| part.has(column))
    }

    fn is_file(&self) -> bool {
        *self.span == self.outline.whole_file()
    }

    fn has_title(&self) -> bool {
        self.is_file() && self.outline.has_title()
    }

    fn has_id(&self) -> bool {
        self.has(Column::ID) || self.heading.is_some_and(|line| line.id.is_some())
    }

    fn first_steps(&self) -> Option<&Part<'_>> {
        self.parts.iter().find(|part| part.has(Column::STEPS) || part.has(Column::Script))
    }

    fn has_results(&self) -> bool {
        self.has(Column::EXPECTED)
            || self.first_steps().is_some_and(|it| self.outline.lines[it.start].is_table_of_steps())
    }

    fn points_for_steps(&self) -> i64 {
        match self.first_steps().map(|part| &self.outline.lines[part.start]) {
            Some(line) if line.opens_steps() => LABELLED_STEPS,
            Some(line) if line.number.is_some() => NUMBERED_LIST,
            _ if self.heading.is_some_and(|line| line.block.has_checkbox) => CHECKBOX,
            Some(line) if line.is_listed() || line.label.is_some() => BULLETS,
            _ => 0,
        }
    }

    /// In a folder the files are the cases more often, and their numbered headings only stages.
    fn is_stage(&self, line: &Line) -> bool {
        self.outline.document.is_one_of_several && section_number(&line.block.text).is_some()
    }

    /// With no list under it. A heading above it that says as much as a sentence is seldom that of a suite.
    fn is_one_check(&self) -> bool {
        const SENTENCE: usize = 6;
        let above = self.span.start().checked_sub(1).filter(|&above| above > 0).map(|above| &self.outline.lines[above]);
        let is_under_a_sentence = above.is_some_and(|line| line.level.is_some() && words(&line.block.text) >= SENTENCE);
        self.heading.is_some_and(|line| line.block.has_checkbox) && self.first_steps().is_none() && !is_under_a_sentence
    }

    /// In a folder even that may be a stage.
    fn is_one_numbered_list(&self) -> bool {
        let lines = self.outline.lines[self.span.body.clone()].iter().filter(|it| it.block.depth == self.span.margin);
        // Such an item is a title, with its own list under it.
        let is_title =
            |line: &&Line| line.block.is_all_bold() && line.has_items_under_it && !line.block.text.ends_with(':');
        let has_titles = lines.clone().filter(is_title).count() > 1;
        let mut numbers = lines.filter_map(|line| line.number);
        let is_one = !has_titles && numbers.next().is_some() && numbers.all(|number| number > 1);
        is_one && self.outline.titled_lists(self.span).next().is_none() && !self.outline.document.is_one_of_several
    }

    fn extra(&self, is_marked: bool) -> i64 {
        let (lines, span) = (&self.outline.lines, self.span);
        let mut extra = if self.has_title() { TITLE_OF_THE_FILE + i64::from(is_marked) * OTHER_PART } else { 0 };
        let follows_a_title =
            |part: &&Part| part.has_label() && part.start > 0 && lines[part.start - 1].level.is_some();
        let lots_of_steps = self.parts.iter().filter(|part| part.has(Column::STEPS)).filter(follows_a_title).count();
        let ids = self.parts.iter().filter(|part| part.has(Column::ID) && part.body.len() <= 1).count();
        // An id with no title beside it names no suite, so the headings under it are stages.
        if !self.heading.is_some_and(Line::has_bare_id) {
            extra -= FLAW * lots_of_steps.max(ids).saturating_sub(1) as i64;
        }
        let is_all = (span.start()..span.body.end) == (0..lines.len());
        let titled_lists = self.outline.titled_lists(span).filter(|title| !self.is_stage(title));
        if is_all && !is_marked && !self.has_title() && titled_lists.count() > 1 {
            extra -= FLAW;
        }
        // Of two headings above the same steps, the nearer names them; and text above a form is no part of it.
        let has_nearer_heading = self.first_steps().is_some_and(|steps| {
            let mut above = span.body.start + usize::from(self.is_file())..steps.start;
            above.any(|at| lines[at].is_heading() && lines[at].level < Some(steps.label.level))
        });
        let has_text_above_form =
            self.is_file() && self.has(Column::TITLE) && lines.iter().position(|it| it.block.is_of_a_form) > Some(0);
        extra - BLEMISH * (i64::from(has_nearer_heading) + i64::from(has_text_above_form))
    }
}
