//! The lines of a document come in; where each of its cases begins and ends goes out.

use std::ops::Range;

use super::labels::{self, BOLD_LINE, Role, id_and_title};
use super::{Document, Kind, Line};
use crate::core::exchange::read::Evidence;
use crate::core::exchange::read::columns::Column;
use crate::core::model::TestField;

/// The lines of one case.
pub struct Span {
    pub heading: Option<usize>,
    pub body: Range<usize>,
}

impl Span {
    pub fn start(&self) -> usize {
        self.heading.unwrap_or(self.body.start)
    }
}

pub struct Outline<'a> {
    pub document: &'a Document,
    pub lines: &'a [Line],
    pub roles: Vec<Role<'a>>,
}

impl<'a> Outline<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self { document, lines: &document.lines, roles: labels::roles(&document.lines) }
    }

    /// Of a heading, or of a bold line that stands in for one.
    pub fn level(&self, at: usize) -> Option<u8> {
        if let Role::Heading(level) = self.roles[at] { Some(level) } else { None }
    }

    pub fn is_true_heading(&self, at: usize) -> bool {
        self.level(at).is_some_and(|level| level < BOLD_LINE)
    }

    pub fn has_steps_at(&self, at: usize) -> bool {
        let role = self.roles[at];
        role.is(Column::STEPS) || role.is(Column::Script) || self.is_table_of_steps(at)
    }

    fn is_table_of_steps(&self, at: usize) -> bool {
        matches!(self.lines[at].kind, Kind::Steps(..))
    }

    pub fn has_table_of_tests(&self) -> bool {
        self.lines.iter().any(|line| matches!(line.kind, Kind::Tests(..)))
    }

    fn all(&self) -> Range<usize> {
        0..self.lines.len()
    }

    fn headings(&self) -> impl Iterator<Item = usize> {
        self.all().filter(|&at| self.level(at).is_some())
    }

    /// The lines under a heading, up to the next. A bold line ends only those of another bold line.
    fn own_lines(&self, heading: usize) -> Range<usize> {
        let ends = |at: &usize| self.is_true_heading(*at) || self.level(*at) == self.level(heading);
        heading + 1..(heading + 1..self.lines.len()).find(ends).unwrap_or(self.lines.len())
    }

    fn has_list_or_steps(&self, mut lines: Range<usize>) -> bool {
        lines.any(|at| self.lines[at].is_item() || self.has_steps_at(at))
    }

    pub fn cases(&self) -> (Vec<Span>, Evidence) {
        let (spans, evidence) = self.cases_by_headings();
        let mut spans = self.with_gaps_filled(spans);
        for span in &mut spans {
            self.keep_to_its_form(span);
        }
        // The headings around tables of tests are their suites, unless they have steps of their own.
        if self.has_table_of_tests() {
            let has_steps =
                |line: &Line| matches!(&line.kind, Kind::Tests(_, head) if head.header.has(TestField::Steps));
            for span in &mut spans {
                span.body.end = span.body.clone().find(|&at| has_steps(&self.lines[at])).unwrap_or(span.body.end);
                span.body.end = self.next_suite_with_table(span).unwrap_or(span.body.end);
            }
            spans.retain(|span| {
                let names_a_case = |at: usize| self.roles[at].is(Column::ID) || self.roles[at].is(Column::TITLE);
                let labels_steps = |at: usize| self.roles[at].is(Column::STEPS) && !self.roles[at].is_numbered_label();
                let has_label = span.body.clone().any(labels_steps)
                    || (span.body.clone().any(names_a_case) && span.body.clone().any(|at| self.has_steps_at(at)));
                let has_table = self.lines[span.body.clone()].iter().any(|line| matches!(line.kind, Kind::Tests(..)));
                has_label || (evidence == Evidence::Clear && !has_table && self.has_list_or_steps(span.body.clone()))
            });
        }
        (spans, evidence)
    }

    /// A table of tests under a heading as high as the case's own is no part of that case.
    fn next_suite_with_table(&self, span: &Span) -> Option<usize> {
        let level = self.level(span.heading?)?;
        let has_table = |at: usize| self.own_lines(at).any(|at| matches!(self.lines[at].kind, Kind::Tests(..)));
        span.body.clone().find(|&at| self.is_true_heading(at) && self.level(at) <= Some(level) && has_table(at))
    }

    /// Text around a table that holds a whole case is no part of it, unless the case has a heading of its own.
    fn keep_to_its_form(&self, span: &mut Span) {
        let in_form = || span.body.clone().filter(|&at| self.lines[at].is_of_a_form);
        let (Some(first), Some(last)) = (in_form().next(), in_form().next_back()) else { return };
        let is_named =
            in_form().any(|at| matches!(self.opening_part(at), Some(Column::ID | Column::TITLE | Column::SUMMARY)));
        if !is_named
            || !in_form().any(|at| self.has_steps_at(at))
            || span.heading.is_some_and(|at| self.is_true_heading(at))
        {
            return;
        }
        let is_only_text = |mut lines: Range<usize>| {
            lines.all(|at| !matches!(self.roles[at], Role::Label(_)) && !self.is_table_of_steps(at))
        };
        if is_only_text(last + 1..span.body.end) {
            span.body.end = last + 1;
        }
        let has_title = (first..last).any(|at| self.roles[at].is(Column::TITLE));
        if span.heading.is_none() && has_title && is_only_text(span.body.start..first) {
            span.body.start = first;
        }
    }

    /// The first that fits: headings with ids, headings over labelled parts, one case a file, headings over lists.
    fn cases_by_headings(&self) -> (Vec<Span>, Evidence) {
        let owners = self.owners_of_labels();
        let with_ids = self.headings_with_ids();
        let has_title = !self.document.title().is_empty();
        let is_of_a_case = |at: usize| self.roles[at].is(Column::EXPECTED) || self.roles[at].is(Column::ID);
        let has_labels = self.all().any(|at| self.has_steps_at(at) || is_of_a_case(at));
        let whole_file = || self.split(Span { heading: None, body: self.all() });
        if with_ids.len() > 1 || (with_ids.len() == 1 && owners.len() <= 2 && !has_title) {
            let evidence = if self.has_list_or_steps(self.all()) {
                Evidence::Clear
            } else if self.headings().count() == self.lines.len() {
                // An index of cases that are written out elsewhere.
                Evidence::Faint
            } else {
                Evidence::Fair
            };
            (self.spans(&self.with_their_like(with_ids, &owners)), evidence)
        } else if owners.len() > usize::from(has_title) {
            (self.spans(&self.with_their_like(owners, &[])), Evidence::Fair)
        } else if has_title && !has_labels && self.has_many_numbered_lists() {
            (self.spans(&self.headings_over_lists()), Evidence::Fair)
        } else if has_title || has_labels {
            (whole_file(), Evidence::Fair)
        } else if self.lines.iter().any(|line| matches!(line.kind, Kind::Index(..))) {
            (Vec::new(), Evidence::Faint)
        } else if self.headings().next().is_none() && self.lines.iter().any(Line::is_item) {
            (whole_file(), Evidence::Faint)
        } else {
            (self.spans(&self.headings_over_lists()), Evidence::Faint)
        }
    }

    /// Too many to be the parts of one case.
    fn has_many_numbered_lists(&self) -> bool {
        const MANY: usize = 3;
        let has_list =
            |at: usize| self.is_true_heading(at) && self.lines[self.own_lines(at)].iter().any(Line::is_numbered);
        self.headings().filter(|&at| has_list(at)).count() >= MANY
    }

    fn headings_with_ids(&self) -> Vec<usize> {
        let id_at = |at: usize| Some(id_and_title(&self.lines[at].text)?.0);
        let all: Vec<usize> = self.headings().filter(|&at| id_at(at).is_some()).collect();
        let mut cases: Vec<usize> = Vec::new();
        for (index, &at) in all.iter().enumerate() {
            // The id may be given again, and a line within a true heading's case may cite another.
            if let Some(&last) = cases.last()
                && !self.is_true_heading(at)
                && (id_at(last) == id_at(at) || (self.is_true_heading(last) && self.own_lines(last).contains(&at)))
            {
                continue;
            }
            // A heading such as `TS-1` with cases right under it is their suite.
            let holds_next = all.get(index + 1).is_some_and(|&next| {
                self.level(next) > self.level(at)
                    && id_at(next) != id_at(at)
                    && !(at..next).any(|at| self.has_steps_at(at))
            });
            if !holds_next {
                cases.push(at);
            }
        }
        cases
    }

    /// The headings that labels of steps stand under; or of results, where no steps have a label.
    fn owners_of_labels(&self) -> Vec<usize> {
        #[derive(PartialEq)]
        struct Above {
            heading: Option<usize>,
            bold_line: Option<usize>,
        }
        let has_steps = self.all().any(|at| self.has_steps_at(at));
        let mut open: Vec<usize> = Vec::new();
        let mut labels: Vec<Above> = Vec::new();
        for (at, role) in self.roles.iter().enumerate() {
            if let Role::Heading(level) = *role {
                open.retain(|&outer| self.level(outer) < Some(level));
                open.push(at);
            } else if self.has_steps_at(at) || (!has_steps && role.is(Column::EXPECTED)) {
                let own_level = if let Role::Label(label) = role { label.level.min(BOLD_LINE) } else { BOLD_LINE };
                let last_above = |level: u8| open.iter().copied().rfind(|&outer| self.level(outer) < Some(level));
                let bold_line = open.last().copied().filter(|&last| !self.is_true_heading(last));
                labels.push(Above { heading: last_above(own_level).or(last_above(BOLD_LINE)), bold_line });
            }
        }
        labels.dedup();
        let mut owners = Vec::new();
        for run in labels.chunk_by(|one, other| one.heading == other.heading) {
            let may_have_bold_titles = run.len() > 1 || run[0].heading.is_none();
            if may_have_bold_titles && run.iter().all(|above| above.bold_line.is_some()) {
                owners.extend(run.iter().filter_map(|above| above.bold_line));
            } else {
                owners.extend(run[0].heading);
            }
        }
        owners.sort_unstable();
        owners.dedup();
        owners
    }

    /// Among cases, another heading of their level is a case too if it is one of `owners`, or has numbered lines.
    fn with_their_like(&self, mut cases: Vec<usize>, owners: &[usize]) -> Vec<usize> {
        let level = self.level(cases[0]);
        let is_part_at_that_level = |role: &Role| matches!(role, Role::Label(label) if Some(label.level) == level && label.column.is_of_a_step());
        if self.roles.iter().any(is_part_at_that_level) {
            return cases;
        }
        let is_like = |at: usize| {
            let is_title_of_an_id = at > 0 && cases.binary_search(&(at - 1)).is_ok();
            let may_be_by_list = owners.is_empty() && at > cases[0] && self.is_true_heading(at);
            let has_list = may_be_by_list && self.lines[self.own_lines(at)].iter().any(Line::is_numbered);
            let is_owner = self.is_true_heading(at) && owners.binary_search(&at).is_ok();
            self.level(at) == level && !is_title_of_an_id && (has_list || is_owner)
        };
        let like: Vec<usize> = self.headings().filter(|&at| is_like(at)).collect();
        cases.extend(like);
        cases.sort_unstable();
        cases.dedup();
        cases
    }

    /// Where most lists are numbered, those with bullets are remarks.
    fn headings_over_lists(&self) -> Vec<usize> {
        let has_true_headings = self.all().any(|at| self.is_true_heading(at));
        let over = |is_step: fn(&Line) -> bool| -> Vec<usize> {
            let has_list = |heading: usize| {
                let mut lines = self.own_lines(heading);
                let Some(label) = lines.clone().find(|&at| self.roles[at].is(Column::PRECONDITIONS)) else {
                    return lines.any(|at| is_step(&self.lines[at]));
                };
                // The list right under that label is the preconditions, unless they stand on the label's own line.
                let has_text = matches!(self.roles[label], Role::Label(label) if !label.text.is_empty());
                let numbered = (label + 1..lines.end).find(|&at| self.lines[at].is_numbered());
                numbered.is_some_and(|at| has_text || at > label + 1)
                    || (lines.start..label).any(|at| is_step(&self.lines[at]))
            };
            self.headings().filter(|&at| self.is_true_heading(at) == has_true_headings && has_list(at)).collect()
        };
        let numbered = over(Line::is_numbered);
        let listed = over(|line| line.is_item() || line.is_numbered());
        if 2 * numbered.len() > listed.len() { numbered } else { listed }
    }

    /// A case ends at the next, or at a heading that is too high to be one of its parts.
    fn spans(&self, headings: &[usize]) -> Vec<Span> {
        let above_the_first = (0..headings.first().copied().unwrap_or(0)).filter(|&at| self.is_true_heading(at));
        let lowest_suite = above_the_first.filter_map(|at| self.level(at)).max();
        let mut spans = Vec::new();
        for (index, &heading) in headings.iter().enumerate() {
            let limit = headings.get(index + 1).copied().unwrap_or(self.lines.len());
            let level = self.level(heading).unwrap_or(0);
            let is_bare_id = id_and_title(&self.lines[heading].text).is_some_and(|(_, title)| title.is_empty());
            let is_part_beside = |role: &Role| matches!(role, Role::Label(label) if label.level <= level);
            let has_parts_beside = self.roles[heading..limit].iter().any(is_part_beside);
            let highest_part = match lowest_suite {
                // Under a bare id the title and the parts may have higher headings than the id has.
                Some(suite) if is_bare_id && suite < level => suite + 1,
                _ if is_bare_id || has_parts_beside || level == BOLD_LINE || headings.len() == 1 => level,
                _ => level + 1,
            };
            let mut after_title = heading + 1 + usize::from(is_bare_id)..limit;
            let end = after_title.find(|&at| self.level(at).is_some_and(|level| level < highest_part));
            spans.extend(self.split(Span { heading: Some(heading), body: heading + 1..end.unwrap_or(limit) }));
        }
        spans
    }

    /// Steps that stand under no case's heading are cases all the same.
    fn with_gaps_filled(&self, spans: Vec<Span>) -> Vec<Span> {
        let mut all = Vec::new();
        let mut from = 0;
        for span in spans.into_iter().map(Some).chain([None]) {
            let end = span.as_ref().map_or(self.lines.len(), Span::start);
            let has_results = (from..end).any(|at| self.roles[at].is(Column::EXPECTED) || self.is_table_of_steps(at));
            if has_results && let Some(steps) = (from..end).find(|&at| self.has_steps_at(at)) {
                let first_label = (from..=steps).find(|&at| self.opening_part(at).is_some()).unwrap_or(steps);
                all.extend(self.split(self.span_from(first_label, from, end)));
            }
            from = span.as_ref().map_or(end, |span| span.body.end);
            all.extend(span);
        }
        all
    }

    /// The meaning of a label that stands before a case's steps.
    fn opening_part(&self, at: usize) -> Option<Column> {
        const OPENING: [Column; 5] = [Column::ID, Column::TITLE, Column::SUITE, Column::SUMMARY, Column::PRECONDITIONS];
        OPENING.into_iter().find(|&column| self.roles[at].is(column))
    }

    /// With the heading right above `start`, if there is one from `earliest` on.
    fn span_from(&self, start: usize, earliest: usize, end: usize) -> Span {
        let has_heading = start > earliest && self.level(start - 1).is_some();
        Span { heading: if has_heading { Some(start - 1) } else { None }, body: start..end }
    }

    /// Where an opening label comes again between two lots of steps, another case begins.
    fn split(&self, span: Span) -> Vec<Span> {
        let has_id = span.heading.is_some_and(|at| id_and_title(&self.lines[at].text).is_some());
        let mut starts = vec![span.body.start];
        let mut earlier_labels: Vec<Column> = Vec::new();
        // The opening labels since the last steps, and the line of the first.
        let mut labels: Vec<Column> = Vec::new();
        let mut first_label = 0;
        for at in span.body.clone() {
            if let Some(column) = self.opening_part(at) {
                if labels.is_empty() {
                    first_label = at;
                }
                if !labels.contains(&column) {
                    labels.push(column);
                }
            } else if self.has_steps_at(at) || self.roles[at].is(Column::EXPECTED) {
                // A case with an id may have several scenarios, each with its preconditions.
                let is_again =
                    |label: &Column| earlier_labels.contains(label) && !(has_id && *label == Column::PRECONDITIONS);
                if labels.iter().any(is_again) {
                    starts.push(first_label);
                }
                for label in labels.drain(..) {
                    if !earlier_labels.contains(&label) {
                        earlier_labels.push(label);
                    }
                }
            }
        }
        let mut spans = Vec::new();
        let mut end = span.body.end;
        for pair in starts.windows(2).rev() {
            let later = self.span_from(pair[1], pair[0], end);
            end = later.start();
            spans.push(later);
        }
        // Above several cases that name themselves, the heading is their suite, and what follows it is common to them.
        let name = (span.body.start..end).find(|&at| matches!(self.opening_part(at), Some(Column::ID | Column::TITLE)));
        spans.push(match name {
            Some(name) if starts.len() > 1 && !has_id => Span { heading: None, body: name..end },
            _ => Span { heading: span.heading, body: span.body.start..end },
        });
        spans.reverse();
        spans
    }
}
