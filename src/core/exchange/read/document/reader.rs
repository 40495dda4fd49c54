//! Goes through a document from top to bottom, makes a test of each case, and notes what became of every line.

use std::ops::Range;
use std::sync::Arc;

use super::fill;
use super::forms::UNNAMED;
use super::guess::{self, Proposal};
use super::labels::{meaning, without_label};
use super::outline::{BOLD_LINE, Line, Outline, Span};
use super::parts::{self, Part};
use super::pieces::Pieces;
use crate::core::exchange::read::blocks::{Document, Kind};
use crate::core::exchange::read::case::{Case, HEADING_FIELD, SECTION_NOTE};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::found::{Found, Piece, StrayKind};
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::layout::{Layout, Start, Subject};
use crate::core::exchange::read::own_tables;
use crate::core::exchange::read::step_cells::split_off_result;
use crate::core::exchange::read::table::{self, head::Table};
use crate::core::exchange::read::text::{add_line, excerpt, suite_path};
use crate::core::model::{Key, Step, same};
use crate::error::Result;

const SEVERAL_LISTS: usize = 3;

/// A heading above cases, and what all of them need.
#[derive(Default)]
struct Suite<'a> {
    level: u8,
    name: &'a str,
    preconditions: String,
    has_cases: bool,
}

struct Reader<'a> {
    outline: &'a Outline<'a>,
    pieces: Pieces<'a>,
    /// From the whole file inwards.
    suites: Vec<Suite<'a>>,
    /// The case at hand is the file's own, so it has the file's name and front matter.
    is_own_case: bool,
    /// What the lines above the list at hand say of all its items.
    lead_in: String,
    found: &'a mut Found,
}

/// By the first of `proposals`.
pub fn read(outline: &Outline, proposals: &[Proposal], found: &mut Found) -> Result<()> {
    let (document, chosen, first_new) = (outline.document, &proposals[0], found.tests.len());
    if found.pieces.is_some() {
        let offers: Vec<Proposal> = guess::offers(outline).collect();
        for proposal in proposals.iter().chain(&offers).filter(|proposal| !proposal.is_taught && proposal.cases() > 0) {
            found.propose(Layout::of_cases(proposal.starts.clone()), proposal.cases());
        }
    }
    for table in &document.own_tables {
        own_tables::read(table, found)?;
    }
    if chosen.cases() == 0 && document.own_tables.is_empty() {
        pass_over(outline, why_empty(document, chosen), false, found);
        note_labels(outline, first_new, found);
        return Ok(());
    }
    let is_own_case = chosen.starts.contains(&Start::File) || matches!(&chosen.spans[..], [span] if !span.is_table);
    for (key, value) in &document.front_matter {
        let column = if is_own_case { meaning(outline.layout(), key).unwrap_or(Column::Keep) } else { Column::Ignore };
        let (place, text) = (format!("{}, front matter", document.place), format!("{key}: {value}"));
        let subject = Some(Subject::Label(key.clone()));
        found.show(Piece { place, text, subject, ..Piece::new(column, is_own_case.then_some(first_new)) });
    }
    let mut reader = Reader {
        outline,
        pieces: Pieces::of(outline),
        suites: vec![Suite::default()],
        is_own_case,
        lead_in: String::new(),
        found,
    };
    let mut next = 0;
    for (span, worth) in chosen.spans.iter().zip(&chosen.worths) {
        let lead_in = outline.lead_in(next, span);
        reader.read_between(next..lead_in.start);
        reader.read_lead_in(lead_in, next);
        match outline.lines.get(span.start()).and_then(|line| line.block.rows()).filter(|_| span.is_table) {
            Some(table) => {
                reader.pieces.show_skipped(Some(span.start()), reader.found);
                reader.add_table(table, &chosen.starts)?;
            }
            None => reader.add_case(span.clone(), worth.is_unsure && !chosen.is_taught)?,
        }
        (next, reader.is_own_case) = (span.body.end, false);
    }
    reader.read_between(next..outline.lines.len());
    reader.pieces.show_skipped(None, reader.found);
    let new_starts: Vec<&Start> = chosen.starts.iter().filter(|start| !found.starts.contains(start)).collect();
    found.starts.extend(new_starts.into_iter().cloned());
    note_labels(outline, first_new, found);
    Ok(())
}

/// Unless that `is_expected`, its text may raise a doubt.
pub fn pass_over(outline: &Outline, why: &str, is_expected: bool, found: &mut Found) {
    found.skip(&outline.document.place, why);
    let mut pieces = Pieces::of(outline);
    for at in 0..outline.lines.len() {
        pieces.show(at, Piece::new(Column::Ignore, None), found);
    }
    pieces.show_skipped(None, found);
    if !is_expected {
        let lines: Vec<String> = outline.lines.iter().map(|line| line.block.as_text(0)).collect();
        let kind = if outline.document.is_sheet || lines.is_empty() { StrayKind::Line } else { StrayKind::Document };
        found.add_stray(kind, outline.document.place.clone(), lines.join("\n"));
    }
}

fn why_empty(document: &Document, chosen: &Proposal) -> &'static str {
    match document.is_sheet {
        _ if document.blocks.is_empty() => "it is empty",
        _ if !chosen.spans.is_empty() => "it has a header, and no rows under it",
        true => {
            "no row is a header of tests (with an id or a title) or of data (with a name); say what its columns mean"
        }
        false => "it has no table of tests, and no heading with steps under it",
    }
}

/// A field is gone from a test where its label now means something else, or stands only in other cases.
fn note_labels(outline: &Outline, first_new: usize, found: &mut Found) {
    let mut labels = vec![HEADING_FIELD, SECTION_NOTE, UNNAMED];
    labels.extend(outline.document.front_matter.iter().map(|(key, _)| key.as_str()));
    for Line { block, level, .. } in &outline.lines {
        labels.extend(block.rows().iter().flat_map(|rows| &*rows.header.headings).map(String::as_str));
        labels.extend(block.text.split([':', '：']).take(1).chain(level.map(|_| block.text.as_str())));
    }
    let fields = found.tests[first_new..].iter().flat_map(|case| &case.test.fields).map(|(name, _)| Key::of(name));
    let headings = Arc::new(labels.iter().map(|label| Key::of(label)).chain(fields).collect());
    for case in found.tests[first_new..].iter_mut().filter(|case| case.field_headings.is_empty()) {
        case.field_headings = Arc::clone(&headings);
    }
    // The literature on data reuse calls needs and leaves so. Elsewhere they are a step's data and its result.
    let is_open = |name: &str| headings.contains(&Key::of(name)) && outline.layout().label(name).is_none();
    if is_open("Inputs") && is_open("Outputs") && found.layout.label("Inputs").is_none() {
        let mut offer = Layout::default();
        offer.set(&Subject::Label("Inputs".into()), Column::NEEDS);
        offer.set(&Subject::Label("Outputs".into()), Column::LEAVES);
        found.propose(offer, 0);
        let notice = "If Inputs and Outputs say what a test needs and leaves, give them the meanings needs and leaves.";
        found.notices.push(notice.into());
    }
}

impl Reader<'_> {
    /// Between cases, headings name suites.
    fn read_between(&mut self, range: Range<usize>) {
        let mut from = range.start;
        for at in range.clone() {
            let line = &self.outline.lines[at];
            if let Some(level) = line.level.filter(|_| line.is_heading()) {
                self.read_preamble(std::mem::replace(&mut from, at + 1)..at);
                self.close_suites(level);
                let name = if line.is_aside { "" } else { without_label(&line.block.text) };
                self.suites.push(Suite { level, name, ..Suite::default() });
                self.pieces.show(
                    at,
                    Piece::new(if line.is_aside { Column::Ignore } else { Column::SUITE }, None),
                    self.found,
                );
                let next = (at + 1..range.end).find(|&next| self.outline.lines[next].is_heading()).unwrap_or(range.end);
                if !line.is_aside
                    && self.outline.lines.get(next).is_none_or(|next| next.level.is_some_and(|next| next <= level))
                {
                    let is_between = range.start > 0 && range.end < self.outline.lines.len() && next > at + 1;
                    let is_step = |line: &Line| line.number.is_some() || matches!(line.block.kind, Kind::Code);
                    let has_steps = self.outline.lines[at..next].iter().any(is_step);
                    let kind = match (is_between, has_steps) {
                        (true, true) => StrayKind::SectionWithSteps,
                        (true, false) => StrayKind::Section,
                        (false, _) => StrayKind::Line,
                    };
                    self.found.add_stray(kind, self.outline.place_of(at), line.block.text.clone());
                }
            }
        }
        self.read_preamble(from..range.end);
    }

    /// It holds until some other line stands between two cases. The last of those ended at `from`.
    fn read_lead_in(&mut self, lines: Range<usize>, from: usize) {
        if lines.end > from {
            self.lead_in.clear();
        }
        for at in lines {
            let Line { block, label, .. } = self.outline.lines[at];
            add_line(&mut self.lead_in, &block.text);
            // Where such labels come again and again, the headings above them may be the cases.
            if label.is_some_and(|label| !label.text.is_empty()) {
                self.found.add_stray(StrayKind::Line, self.outline.place_of(at), block.text.clone());
            }
            self.pieces.show(at, Piece::new(Column::Keep, Some(self.found.tests.len())), self.found);
        }
    }

    /// Of the text outside cases only the preconditions are kept.
    fn read_preamble(&mut self, body: Range<usize>) {
        let (outline, span) = (self.outline, Span { body, ..Span::default() });
        let mut parts = parts::split(outline, &span, None);
        // Beside an id or steps of their own, as in a template or a case that was missed, they are no others'.
        let has = |column: Column| parts.iter().any(|part| part.has(column));
        let are_shared = !(has(Column::ID) || (has(Column::STEPS) && has(Column::EXPECTED)));
        let mut is_listed = false;
        for part in &mut parts {
            if self.suites.last().is_some_and(|suite| suite.has_cases) && part.label.level < BOLD_LINE {
                self.close_suites(part.label.level);
            }
            if let Some(suite) = self.suites.last_mut().filter(|_| are_shared && part.has(Column::PRECONDITIONS)) {
                add_line(&mut suite.preconditions, &part.text(outline));
                continue;
            }
            if !std::mem::replace(&mut is_listed, true) || part.label.level < BOLD_LINE {
                let why = format!(
                    "it stands outside any case: {}",
                    excerpt(outline.lines[part.start].block.as_text(0).trim())
                );
                self.found.skip(outline.place_of(part.start), why);
            }
            for at in (part.start..part.body.end).filter(|_| part.label.column != Column::Ignore) {
                let block = outline.lines[at].block;
                let kind = match block.kind {
                    _ if outline.lines[at].is_aside => StrayKind::Aside,
                    Kind::Code => StrayKind::Aside,
                    // "Pass criteria" for the whole plan.
                    Kind::Heading(level)
                        if outline.heading_labels.get(&(Column::EXPECTED.word(), level)) == Some(&1)
                            && part.has(Column::EXPECTED) =>
                    {
                        StrayKind::Aside
                    }
                    _ if block.has_checkbox && part.label.column != Column::PRECONDITIONS => StrayKind::Checkbox,
                    _ => StrayKind::Line,
                };
                self.found.add_stray(kind, outline.place_of(at), block.as_text(0));
                if let Some(table) = block.rows().filter(|table| table.header.is_of_tests()) {
                    for id in table.below().iter().map(|row| table.header.cell(row, Column::ID)) {
                        self.found.add_stray(StrayKind::Id, outline.place_of(at), id.to_owned());
                    }
                }
            }
            part.label.column = Column::Ignore;
        }
        self.pieces.show_parts(&parts, &span, None, self.found);
    }

    /// What a heading with no cases says of preconditions holds for those that follow it.
    fn close_suites(&mut self, level: u8) {
        while let Some(closed) = self.suites.pop_if(|suite| suite.level >= level.max(1)) {
            if let Some(outer) = self.suites.last_mut().filter(|_| !closed.has_cases) {
                add_line(&mut outer.preconditions, &closed.preconditions);
            }
        }
    }

    /// The name and the preconditions of all the open suites as one.
    fn enter_suites(&mut self) -> (String, String) {
        let mut preconditions = String::new();
        for suite in &mut self.suites {
            suite.has_cases = true;
            add_line(&mut preconditions, &suite.preconditions);
        }
        // "Test cases" names nothing.
        let names = self.suites.iter().map(|suite| suite.name).filter(|it| meaning_of_label(it) != Some(Column::TITLE));
        let (document, within) = (self.outline.document, suite_path(names));
        let is_unnamed = within.is_empty() && !self.is_own_case && !document.is_sheet;
        (suite_path([document.suite.as_str(), if is_unnamed { &document.name } else { &within }]), preconditions)
    }

    fn add_table(&mut self, table: &Table, starts: &[Start]) -> Result<()> {
        let (suite, preconditions) =
            if self.outline.document.is_sheet { Default::default() } else { self.enter_suites() };
        for mut case in table::reader::read(table, &self.outline.layouts, starts, self.found)? {
            if !table.header.has(Column::SUITE) && !table.header.is_model() {
                case.test.suite = suite_path([suite.as_str(), &case.test.suite]);
            }
            case.add_field(SECTION_NOTE, &self.lead_in);
            case.put_first(&preconditions);
            self.found.add_case(case)?;
        }
        Ok(())
    }

    fn add_case(&mut self, mut span: Span, is_unsure: bool) -> Result<()> {
        let (outline, lines, document) = (self.outline, &self.outline.lines, self.outline.document);
        let test = Some(self.found.tests.len());
        let mut case = Case { is_unsure, ..Case::at(outline.place_of(span.start())) };
        if self.is_own_case {
            fill::from_front_matter(outline, &mut case);
        }
        if let Some(level) = span.heading.and_then(|at| lines[at].level) {
            self.close_suites(level);
        } else if self.is_own_case
            && span.body.start == 0
            && opens_with_its_name(&lines[span.body.clone()], &case.test.description)
        {
            span = Span { heading: Some(0), body: 1..span.body.end, ..span };
        }
        let (mut id, mut title) = ("", "");
        if let Some(at) = span.heading {
            (id, title) = lines[at].id.unwrap_or(("", without_label(&lines[at].block.text)));
            let column = if title.is_empty() { Column::ID } else { Column::TITLE };
            self.pieces.show(at, Piece::new(column, test), self.found);
        }
        // A bare id has its title in a heading or a bold line below.
        let mut above_steps = span.body.clone().take_while(|&at| title.is_empty() && !lines[at].opens_steps());
        if let Some(at) = above_steps.find(|&at| lines[at].level.is_some()).filter(|_| !id.is_empty()) {
            title = without_label(&lines[at].block.text);
            if at == span.body.start {
                span.body.start += 1;
                self.pieces.show(at, Piece::new(Column::TITLE, test), self.found);
            }
        }
        let parts = parts::of_case(outline, &span);
        fill::from_parts(&mut case, outline, &parts);
        self.pieces.show_parts(&parts, &span, test, self.found);
        case.may_hold_others = has_second_steps(lines, &parts) || outline.titled_lists(&span).count() >= SEVERAL_LISTS;
        // An item is its own first step, unless it has steps under it that are labelled or numbered.
        let has_true_steps = lines[span.body.clone()].iter().any(|line| line.opens_steps() || line.number.is_some());
        if let Some(item) = span.heading.map(|at| lines[at].block).filter(|it| it.is_item() && !has_true_steps) {
            let is_a_title = !case.test.steps.is_empty() && (!item.has_checkbox || item.is_all_bold());
            match case.test.steps.first_mut().filter(|first| first.action.is_empty()) {
                Some(first) => title.clone_into(&mut first.action),
                None if is_a_title => {}
                None => {
                    let (action, expected) = split_off_result(title);
                    case.test.steps.insert(0, Step { action, expected });
                }
            }
        }
        // "Summary" is a title only where there is no other.
        let is_sure = span.heading.is_some_and(|at| lines[at].id.is_some())
            || parts.iter().any(|it| same(it.label.name, "summary"));
        fill::give_name(&mut case, id, title, is_sure, if self.is_own_case { &document.name } else { "" });
        case.add_field(SECTION_NOTE, &self.lead_in);
        let (suite, preconditions) = self.enter_suites();
        if case.test.suite.is_empty() {
            case.test.suite = suite;
        }
        case.put_first(&preconditions);
        self.found.add_case(case)
    }
}

/// With the only heading that is so high, or one that has an id or repeats the front matter's `title`.
fn opens_with_its_name(lines: &[Line], title: &str) -> bool {
    let [first @ Line { level: Some(level), .. }, others @ ..] = lines else { return false };
    let is_highest = title.is_empty() && others.iter().filter_map(|line| line.level).all(|other| other > *level);
    *level == 1 || is_highest || first.id.is_some() || same(&first.block.text, title)
}

/// Steps that begin again after a title or preconditions may be those of another case.
fn has_second_steps(lines: &[Line], parts: &[Part]) -> bool {
    let mut lots = parts.iter().filter(|it| !it.label.is_numbered && lines[it.start].opens_steps() && !it.is_empty());
    let (Some(first), Some(second)) = (lots.next(), lots.next()) else { return false };
    let opens_a_case = |it: &Line| it.level.is_some() || it.id.is_some() || it.means(Column::PRECONDITIONS);
    lines[first.body.end - 1..second.start]
        .iter()
        .any(|it| opens_a_case(it) || it.label.is_some_and(|it| it.is_a_name()))
}
