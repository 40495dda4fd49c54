//! Goes through a document from top to bottom, and adds each case and each table under the suites that are open there.

use std::ops::Range;

use super::labels::{BOLD_LINE, Role, id_and_title, without_label};
use super::outline::{Outline, Span};
use super::{Document, Kind, parts};
use crate::core::exchange::read::case::Case;
use crate::core::exchange::read::columns::{Column, Corrections};
use crate::core::exchange::read::grid::Grid;
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::table::{self, Head, is_code};
use crate::core::exchange::read::text::{add_line, excerpt, suite_path};
use crate::core::exchange::read::{Evidence, Found};
use crate::core::model::{TestField, same};
use crate::error::Result;

/// A heading above cases, and what all of them need.
#[derive(Default)]
struct Suite {
    level: u8,
    name: String,
    preconditions: String,
    has_cases: bool,
}

struct Walk<'a> {
    outline: &'a Outline<'a>,
    /// From the whole file inwards.
    suites: Vec<Suite>,
    /// The file is one case, so its name and its front matter are that case's.
    is_one_case: bool,
    /// A table of only ids and titles is all that there is.
    reads_indexes: bool,
    corrections: &'a Corrections,
    found: &'a mut Found,
}

pub fn read(document: &Document, corrections: &Corrections, found: &mut Found) -> Result<Evidence> {
    let outline = Outline::of(document);
    let (spans, evidence) = outline.cases();
    let has_tables = outline.has_table_of_tests();
    let mut walk = Walk {
        outline: &outline,
        suites: vec![Suite::default()],
        is_one_case: spans.len() == 1 && !has_tables,
        reads_indexes: spans.is_empty() && !has_tables,
        corrections,
        found,
    };
    let mut next = 0;
    for span in &spans {
        walk.between_cases(next..span.start())?;
        walk.add_case(span)?;
        next = span.body.end;
    }
    walk.between_cases(next..outline.lines.len())?;
    let mut steps = found.tests.iter().flat_map(|found| &found.test.steps);
    let has_results = !spans.is_empty() && steps.any(|step| !step.expected.is_empty());
    Ok(if has_tables || has_results { Evidence::Clear } else { evidence })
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

    fn between_cases(&mut self, range: Range<usize>) -> Result<()> {
        let Outline { lines, roles, .. } = self.outline;
        let mut from = range.start;
        for at in range.clone() {
            let table = match &lines[at].kind {
                Kind::Tests(grid, head) => Some((grid, head)),
                Kind::Index(grid, head) if self.reads_indexes => Some((grid, head)),
                _ => None,
            };
            if let Some((grid, head)) = table {
                self.add_preamble(from..at);
                from = at + 1;
                self.add_table(grid, head)?;
            } else if let Role::Heading(level @ ..BOLD_LINE) = roles[at] {
                self.add_preamble(from..at);
                from = at + 1;
                self.close_suites(level);
                self.suites.push(Suite { level, name: without_label(&lines[at].text).to_owned(), ..Suite::default() });
            }
        }
        self.add_preamble(from..range.end);
        Ok(())
    }

    /// Of the text outside cases only the preconditions are kept.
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
            self.found
                .skip(document.place_of(range.start), format!("it stands outside any case: {}", excerpt(text.trim())));
        }
    }

    /// All the open suites as one.
    fn enter_suites(&mut self) -> Suite {
        let document = self.outline.document;
        let mut preconditions = String::new();
        for suite in &mut self.suites {
            suite.has_cases = true;
            add_line(&mut preconditions, &suite.preconditions);
        }
        // "Test cases" names nothing.
        let names = self.suites.iter().map(|suite| suite.name.as_str());
        let mut within = suite_path(names.filter(|name| meaning_of_label(name) != Some(Column::TITLE)));
        if within.is_empty() && !self.is_one_case {
            within.clone_from(&document.name);
        }
        Suite { name: suite_path([document.suite.as_str(), &within]), preconditions, ..Suite::default() }
    }

    fn add_table(&mut self, grid: &Grid, head: &Head) -> Result<()> {
        let first_new = self.found.tests.len();
        table::read(grid, head, self.corrections, self.found)?;
        let suite = self.enter_suites();
        let added = self.found.tests.len() - first_new;
        self.found.size.add_text(added * (suite.name.len() + suite.preconditions.len()))?;
        for test in self.found.tests[first_new..].iter_mut().map(|found| &mut found.test) {
            if !head.header.has(TestField::Suite) && !head.header.is_model() {
                test.suite = suite_path([suite.name.as_str(), &test.suite]);
            }
            test.preconditions = joined(&suite.preconditions, &test.preconditions);
        }
        Ok(())
    }

    /// A top heading, or a lower one that has an id or repeats the front matter's title.
    fn names_the_file(&self, at: usize) -> bool {
        let text = &self.outline.lines[at].text;
        let names_it = id_and_title(text).is_some() || same(text, self.outline.document.title());
        self.outline.level(at).is_some_and(|level| level == 1 || names_it)
    }

    fn add_case(&mut self, span: &Span) -> Result<()> {
        let outline = self.outline;
        let Outline { document, lines, roles } = outline;
        let mut case = Case::at(document.place_of(span.start()));
        let mut body = span.body.clone();
        let mut heading = span.heading.map_or("", |at| &lines[at].text);
        if let Some(level) = span.heading.and_then(|at| outline.level(at)) {
            self.close_suites(level);
        } else if self.is_one_case && !body.is_empty() && self.names_the_file(body.start) {
            heading = &lines[body.start].text;
            body.start += 1;
        }
        let (id, mut title) = id_and_title(heading).unwrap_or(("", without_label(heading)));
        // A bare id has its title in a heading or a bold line below.
        if title.is_empty()
            && !id.is_empty()
            && let Some(at) =
                body.clone().take_while(|&at| !outline.has_steps_at(at)).find(|&at| outline.level(at).is_some())
        {
            title = without_label(&lines[at].text);
            body.start += usize::from(at == body.start);
        }
        if self.is_one_case {
            put_front_matter(&document.front_matter, &mut case);
        }
        parts::fill(&mut case, &lines[body.clone()], &roles[body]);
        give_name(&mut case, id, title, if self.is_one_case { &document.name } else { "" });
        if case.test.description.is_empty() {
            case.test.description = document.title().to_owned();
        }
        let suite = self.enter_suites();
        if case.test.suite.is_empty() {
            case.test.suite = suite.name;
        }
        case.test.preconditions = joined(&suite.preconditions, &case.test.preconditions);
        self.found.add_case(case)
    }
}

/// Of two ids, such as a database's number and the key that people use, the code counts.
fn put_front_matter(pairs: &[(String, String)], case: &mut Case) {
    let has_code = pairs.iter().any(|(key, value)| meaning_of_label(key) == Some(Column::ID) && is_code(value));
    for (key, value) in pairs {
        match meaning_of_label(key).unwrap_or(Column::Keep) {
            Column::ID if has_code && !is_code(value) => case.add_field(key, value),
            column => case.put(column, key, value),
        }
    }
}

fn joined(common: &str, own: &str) -> String {
    let mut text = common.to_owned();
    add_line(&mut text, own);
    text
}

/// Labels count first, then the heading, then the name of a file that holds just this case.
fn give_name(case: &mut Case, id: &str, title: &str, file_name: &str) {
    let first_filled =
        |texts: &[&str]| texts.iter().find(|text| !text.is_empty()).copied().unwrap_or_default().to_owned();
    let labelled = std::mem::take(&mut case.test.description);
    let (id_in_label, labelled) = id_and_title(&labelled).unwrap_or(("", &labelled));
    let (id_in_file_name, file_name) = id_and_title(file_name).unwrap_or(("", file_name));
    let summary = case.test.summary.lines().next().unwrap_or_default();
    // A label such as "Short description".
    let describes = |label: &str| label.rsplit(' ').next().and_then(meaning_of_label) == Some(Column::SUMMARY);
    let described = case.test.fields.iter().find(|(label, _)| describes(label));
    let described = described.and_then(|(_, text)| text.lines().next()).unwrap_or_default();
    // "Test case" is no title.
    let title = if meaning_of_label(title) == Some(Column::TITLE) { "" } else { title };
    case.test.description = first_filled(&[labelled, title, file_name, summary, described]);
    case.test.id = first_filled(&[&case.test.id, id, id_in_label, id_in_file_name]);
    if !same(title, &case.test.description) {
        case.add_field("Heading", title);
    }
}
