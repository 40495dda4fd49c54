//! Finds where the cases of a document begin and end, and which headings are the suites around them.

use std::ops::Range;

use super::labels::{self, BOLD_LINE, Role, id_and_title, without_label};
use super::{Document, Kind, Line, parts};
use crate::core::exchange::read::case::Case;
use crate::core::exchange::read::columns::{Column, Corrections};
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::text::{add_line, excerpt, suite_path};
use crate::core::exchange::read::{Evidence, Found, table};
use crate::core::model::{TestField, same};
use crate::error::Result;

/// The lines of one case.
struct Span {
    heading: Option<usize>,
    body: Range<usize>,
}

impl Span {
    fn start(&self) -> usize {
        self.heading.unwrap_or(self.body.start)
    }
}

/// A heading above cases, and what all of them need.
#[derive(Default)]
struct Suite {
    level: u8,
    name: String,
    preconditions: String,
    has_cases: bool,
}

struct Outline<'a> {
    document: &'a Document,
    lines: &'a [Line],
    roles: Vec<Role<'a>>,
}

pub fn read(document: &Document, corrections: &Corrections, found: &mut Found) -> Result<Evidence> {
    let outline = Outline { document, lines: &document.lines, roles: labels::roles(&document.lines) };
    let (spans, mut evidence) = outline.cases();
    let has_tables = outline.lines.iter().any(|line| matches!(line.kind, Kind::Tests(..)));
    let mut walk = Walk { outline: &outline, suites: vec![Suite::default()], corrections, found };
    let is_index_read = spans.is_empty() && !has_tables;
    let mut next = 0;
    for span in &spans {
        walk.between_cases(next..span.start(), is_index_read)?;
        walk.add_case(span, spans.len() == 1)?;
        next = span.body.end;
    }
    walk.between_cases(next..outline.lines.len(), is_index_read)?;
    let has_results = found.tests.iter().flat_map(|found| &found.test.steps).any(|step| !step.expected.is_empty());
    if has_tables || has_results {
        evidence = Evidence::Clear;
    }
    Ok(evidence)
}

impl Outline<'_> {
    fn level(&self, at: usize) -> Option<u8> {
        if let Role::Heading(level) = self.roles[at] { Some(level) } else { None }
    }

    fn headings(&self) -> impl Iterator<Item = usize> {
        (0..self.lines.len()).filter(|&at| self.level(at).is_some())
    }

    fn has_steps_at(&self, at: usize) -> bool {
        self.roles[at].is(Column::STEPS)
            || self.roles[at].is(Column::Script)
            || matches!(self.lines[at].kind, Kind::Steps(..))
    }

    /// The lines under a heading, up to the next that is not just a bold line.
    fn own_lines(&self, heading: usize) -> Range<usize> {
        let least = self.level(heading).unwrap_or(0).max(BOLD_LINE - 1);
        let end = (heading + 1..self.lines.len()).find(|&at| self.level(at).is_some_and(|level| level <= least));
        heading + 1..end.unwrap_or(self.lines.len())
    }

    fn has_table_of_tests(&self, lines: Range<usize>) -> bool {
        let has_steps = lines.clone().any(|at| self.has_steps_at(at));
        !has_steps && self.lines[lines].iter().any(|line| matches!(line.kind, Kind::Tests(..)))
    }

    /// The first of these that fits: headings with ids, headings over labelled parts, one case a file, headings over lists.
    fn cases(&self) -> (Vec<Span>, Evidence) {
        let all = 0..self.lines.len();
        let owners = self.owners_of_labels();
        let with_ids = self.headings_with_ids();
        let has_title = self.document.front_matter.iter().any(|(key, _)| meaning_of_label(key) == Some(Column::TITLE));
        let has_labels = all.clone().any(|at| self.has_steps_at(at) || self.roles[at].is(Column::EXPECTED));
        let whole_file = || self.split_at_names(Span { heading: None, body: all.clone() });
        if !with_ids.is_empty() && 2 * with_ids.len() >= owners.len() && (!has_title || with_ids.len() > 1) {
            let has_steps = has_labels || self.lines.iter().any(Line::is_item);
            (
                self.spans(&self.with_their_like(with_ids, &owners)),
                if has_steps { Evidence::Clear } else { Evidence::Faint },
            )
        } else if owners.len() > usize::from(has_title) {
            (self.spans(&self.with_their_like(owners, &[])), Evidence::Fair)
        } else if self.lines.iter().any(|line| matches!(line.kind, Kind::Tests(..)))
            && !all.clone().any(|at| self.has_steps_at(at))
        {
            (Vec::new(), Evidence::Clear)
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

    /// A heading such as `TS-1` with cases right under it is their suite.
    fn headings_with_ids(&self) -> Vec<usize> {
        let mut all: Vec<usize> = self.headings().filter(|&at| id_and_title(&self.lines[at].text).is_some()).collect();
        if all.iter().any(|&at| {
            self.level(at) < Some(BOLD_LINE)
                && self.own_lines(at).any(|at| {
                    self.has_steps_at(at) && !all.iter().any(|id| self.level(*id) == Some(BOLD_LINE) && *id < at)
                })
        }) {
            all.retain(|&at| self.level(at) < Some(BOLD_LINE));
        }
        let mut cases = Vec::new();
        for (index, &at) in all.iter().enumerate() {
            let next = all.get(index + 1).copied();
            let holds_next = next
                .is_some_and(|next| self.level(next) > self.level(at) && !(at..next).any(|at| self.has_steps_at(at)));
            if !holds_next && !self.has_table_of_tests(self.own_lines(at)) {
                cases.push(at);
            }
        }
        cases
    }

    /// The headings that labels of steps stand under; or of results, where no steps have a label.
    fn owners_of_labels(&self) -> Vec<usize> {
        let has_steps = (0..self.lines.len()).any(|at| self.has_steps_at(at));
        let mut open: Vec<usize> = Vec::new();
        // For each label, the heading and the bold line that it stands under.
        let mut under: Vec<(Option<usize>, Option<usize>)> = Vec::new();
        for (at, role) in self.roles.iter().enumerate() {
            if let Role::Heading(level) = *role {
                open.retain(|&outer| self.level(outer) < Some(level));
                open.push(at);
            } else if self.has_steps_at(at) || (!has_steps && role.is(Column::EXPECTED)) {
                let own_level = if let Role::Label(label) = role { label.level.min(BOLD_LINE) } else { BOLD_LINE };
                let heading = open.iter().rfind(|&&outer| self.level(outer) < Some(own_level));
                let sibling = open.iter().rfind(|&&outer| self.level(outer) < Some(BOLD_LINE));
                let bold_line = open.last().filter(|&&last| self.level(last) == Some(BOLD_LINE));
                under.push((heading.or(sibling).copied(), bold_line.copied()));
            }
        }
        under.dedup();
        let mut owners = Vec::new();
        for run in under.chunk_by(|one, other| one.0 == other.0) {
            let has_bold_titles =
                run.iter().all(|(_, bold_line)| bold_line.is_some()) && (run.len() > 1 || run[0].0.is_none());
            owners.extend(
                run.iter().filter_map(|&(heading, bold_line)| if has_bold_titles { bold_line } else { heading }),
            );
        }
        owners.sort_unstable();
        owners.dedup();
        owners
    }

    /// Among cases, a heading of their level is a case too if it has numbered lines or labelled steps.
    fn with_their_like(&self, mut cases: Vec<usize>, owners: &[usize]) -> Vec<usize> {
        let level = self.level(cases[0]);
        let has_parts_at_that_level = self.roles.iter().any(|role| matches!(role, Role::Label(label) if Some(label.level) == level && labels::is_body(label.column) && label.column != Column::PRECONDITIONS));
        if has_parts_at_that_level || level == Some(BOLD_LINE) {
            return cases;
        }
        let is_titled_below = |at: usize| at > 0 && cases.binary_search(&(at - 1)).is_ok();
        let is_like = |at: usize| {
            let has_list =
                owners.is_empty() && at > cases[0] && self.lines[self.own_lines(at)].iter().any(parts::is_numbered);
            self.level(at) == level && !is_titled_below(at) && (has_list || owners.binary_search(&at).is_ok())
        };
        let like: Vec<usize> = self.headings().filter(|&at| is_like(at)).collect();
        cases.extend(like);
        cases.sort_unstable();
        cases.dedup();
        cases
    }

    fn headings_over_lists(&self) -> Vec<usize> {
        let over = |is_step: fn(&Line) -> bool| -> Vec<usize> {
            let has_list = |at: usize| {
                let mut unlabelled = self.own_lines(at).take_while(|&at| !self.roles[at].is(Column::PRECONDITIONS));
                unlabelled.any(|at| is_step(&self.lines[at]))
            };
            let has_true_headings = self.headings().any(|at| self.level(at) < Some(BOLD_LINE));
            self.headings()
                .filter(|&at| (self.level(at) < Some(BOLD_LINE)) == has_true_headings && has_list(at))
                .collect()
        };
        let (numbered, listed) = (over(parts::is_numbered), over(|line| line.is_item() || parts::is_numbered(line)));
        if 2 * numbered.len() > listed.len() { numbered } else { listed }
    }

    fn spans(&self, headings: &[usize]) -> Vec<Span> {
        let mut spans = Vec::new();
        // Under a bare id the title and the parts may have higher headings than the id has.
        let above_the_first = self.headings().take_while(|at| Some(at) != headings.first());
        let lowest_suite = above_the_first.filter_map(|at| self.level(at)).filter(|&level| level < BOLD_LINE).max();
        for (index, &heading) in headings.iter().enumerate() {
            let limit = headings.get(index + 1).copied().unwrap_or(self.lines.len());
            let level = self.level(heading).unwrap_or(0);
            let is_bare_id = id_and_title(&self.lines[heading].text).is_some_and(|(_, title)| title.is_empty());
            let has_parts_beside = self.roles[heading..limit]
                .iter()
                .any(|role| matches!(role, Role::Label(label) if label.level <= level));
            let highest_inner = match lowest_suite {
                Some(suite) if is_bare_id && suite < level => suite + 1,
                _ if is_bare_id || has_parts_beside || level == BOLD_LINE || headings.len() == 1 => level,
                _ => level + 1,
            };
            let first = heading + 1 + usize::from(is_bare_id);
            let end = (first..limit).find(|&at| self.level(at).is_some_and(|level| level < highest_inner));
            spans.extend(self.split_at_names(Span { heading: Some(heading), body: heading + 1..end.unwrap_or(limit) }));
        }
        spans
    }

    /// Where a label for the id or the title comes again, another case begins. The heading above is then their suite.
    fn split_at_names(&self, span: Span) -> Vec<Span> {
        let is_name = |at: &usize| self.roles[*at].is(Column::ID) || self.roles[*at].is(Column::TITLE);
        let Some(first) = span.body.clone().find(is_name) else { return vec![span] };
        let mut starts = vec![first];
        let mut has_body = false;
        for at in first + 1..span.body.end {
            let is_same_label = matches!((self.roles[at], self.roles[first]), (Role::Label(one), Role::Label(other)) if same(one.name, other.name));
            if is_same_label && has_body {
                starts.push(at);
                has_body = false;
            }
            has_body |=
                self.has_steps_at(at) || self.roles[at].is(Column::EXPECTED) || parts::is_numbered(&self.lines[at]);
        }
        if starts.len() == 1 {
            return vec![span];
        }
        starts.push(span.body.end);
        starts.windows(2).map(|pair| Span { heading: None, body: pair[0]..pair[1] }).collect()
    }
}

struct Walk<'a> {
    outline: &'a Outline<'a>,
    /// From the whole file inwards.
    suites: Vec<Suite>,
    corrections: &'a Corrections,
    found: &'a mut Found,
}

impl Walk<'_> {
    /// What a heading with no cases says of preconditions holds for those that follow it.
    fn close_suites(&mut self, level: u8) {
        while let Some(closed) = self.suites.pop_if(|suite| suite.level >= level.max(1)) {
            if let Some(outer) = self.suites.last_mut()
                && !closed.has_cases
            {
                add_line(&mut outer.preconditions, &closed.preconditions);
            }
        }
    }

    fn between_cases(&mut self, range: Range<usize>, is_index_read: bool) -> Result<()> {
        let Outline { lines, roles, .. } = self.outline;
        let mut from = range.start;
        for at in range.clone() {
            let table = match &lines[at].kind {
                Kind::Tests(grid, head) => Some((grid, head)),
                Kind::Index(grid, head) if is_index_read => Some((grid, head)),
                _ => None,
            };
            let level = self.outline.level(at).filter(|&level| level < BOLD_LINE);
            if table.is_some() || level.is_some() {
                self.add_preamble(from..at);
                from = at + 1;
            }
            if let Some(level) = level {
                self.close_suites(level);
                self.suites.push(Suite { level, name: without_label(&lines[at].text).to_owned(), ..Suite::default() });
            } else if let Role::Label(label) = roles[at]
                && label.level < BOLD_LINE
                && self.suites.last().is_some_and(|suite| suite.has_cases && suite.level >= label.level)
            {
                self.close_suites(label.level);
            } else if let Some((grid, head)) = table {
                let first_new = self.found.tests.len();
                table::read(grid, head, self.corrections, self.found)?;
                let (suite, preconditions) = self.enter_suites(false);
                for test in self.found.tests[first_new..].iter_mut().map(|found| &mut found.test) {
                    if !head.header.has(TestField::Suite) && !head.header.is_model() {
                        test.suite = suite_path([suite.as_str(), &test.suite]);
                    }
                    test.preconditions = before(&preconditions, &test.preconditions);
                }
            }
        }
        self.add_preamble(from..range.end);
        Ok(())
    }

    fn add_preamble(&mut self, range: Range<usize>) {
        let Outline { document, lines, roles } = self.outline;
        let mut left_out = None;
        for part in parts::split(&lines[range.clone()], &roles[range.clone()]) {
            match self.suites.last_mut() {
                Some(suite) if part.column == Column::PRECONDITIONS => add_line(&mut suite.preconditions, &part.text()),
                _ if left_out.is_none() => left_out = Some(part.text()),
                _ => {}
            }
        }
        if let Some(text) = left_out {
            self.found.skip(document.place_of(range.start), format!("it stands outside any case: {}", excerpt(&text)));
        }
    }

    /// The name and the preconditions of the suites that are open.
    fn enter_suites(&mut self, is_only_case: bool) -> (String, String) {
        let document = self.outline.document;
        let mut preconditions = String::new();
        for suite in &mut self.suites {
            suite.has_cases = true;
            add_line(&mut preconditions, &suite.preconditions);
        }
        let names = self.suites.iter().map(|suite| suite.name.as_str());
        let mut within = suite_path(names.filter(|name| meaning_of_label(name) != Some(Column::TITLE)));
        if within.is_empty() && !is_only_case {
            within.clone_from(&document.name);
        }
        (suite_path([document.suite.as_str(), &within]), preconditions)
    }

    fn add_case(&mut self, span: &Span, is_only_case: bool) -> Result<()> {
        let Outline { document, lines, roles } = self.outline;
        let mut case = Case::at(document.place_of(span.start()));
        let mut body = span.body.clone();
        let mut heading = span.heading.map_or("", |at| &lines[at].text);
        if let Some(level) = span.heading.and_then(|at| self.outline.level(at)) {
            self.close_suites(level);
        } else if is_only_case && !body.is_empty() && self.outline.level(body.start) == Some(1) {
            heading = &lines[body.start].text;
            body.start += 1;
        }
        let (id, mut title) = id_and_title(heading).unwrap_or(("", without_label(heading)));
        // A bare id has its title in the heading or the bold line below.
        let title_below =
            body.clone().take_while(|&at| !self.outline.has_steps_at(at)).find(|&at| self.outline.level(at).is_some());
        let has_title_label = body.clone().any(|at| roles[at].is(Column::TITLE));
        if let Some(at) = title_below
            && title.is_empty()
            && !id.is_empty()
            && !has_title_label
        {
            title = without_label(&lines[at].text);
            body.start += usize::from(at == body.start);
        }
        if is_only_case {
            for (key, value) in &document.front_matter {
                case.put(meaning_of_label(key).unwrap_or(Column::Keep), key, value);
            }
        }
        parts::fill(&mut case, &lines[body.clone()], &roles[body]);
        name(&mut case, id, title, if is_only_case { &document.name } else { "" });
        let (suite, preconditions) = self.enter_suites(is_only_case);
        if case.test.suite.is_empty() {
            case.test.suite = suite;
        }
        case.test.preconditions = before(&preconditions, &case.test.preconditions);
        self.found.add_case(case)
    }
}

fn before(common: &str, own: &str) -> String {
    let mut text = common.to_owned();
    add_line(&mut text, own);
    text
}

/// Labels count first, then the heading, then the name of a file that holds just this case.
fn name(case: &mut Case, id: &str, title: &str, file_name: &str) {
    let labelled = std::mem::take(&mut case.test.description);
    let (id_in_label, labelled) = id_and_title(&labelled).unwrap_or(("", &labelled));
    let (id_in_name, name) = id_and_title(file_name).unwrap_or(("", file_name));
    let first = |texts: &[&str]| texts.iter().find(|text| !text.is_empty()).copied().unwrap_or_default().to_owned();
    let summary =
        case.test.summary.lines().next().filter(|_| !id.is_empty() || file_name.is_empty()).unwrap_or_default();
    case.test.description = first(&[labelled, title, summary, name]);
    case.test.id = first(&[&case.test.id, id, id_in_label, id_in_name]);
    if !same(title, &case.test.description) && meaning_of_label(title).is_none() {
        case.add_field("Heading", title);
    }
}
