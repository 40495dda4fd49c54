//! Goes through a document from top to bottom, makes a test of each case, and notes what became of every line.

use std::sync::Arc;

use super::fill;
use super::forms::UNNAMED;
use super::guess::{self, Proposal};
use super::labels::{meaning, without_label};
use super::outline::{Line, Outline, Span};
use super::parts::{self, Part};
use super::pieces::Pieces;
use super::suites::Suites;
use crate::core::exchange::read::blocks::Document;
use crate::core::exchange::read::case::{Case, HEADING_FIELD, SECTION_NOTE};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::found::{Found, Piece, StrayKind};
use crate::core::exchange::read::layout::{Layout, Start, Subject};
use crate::core::exchange::read::own_tables;
use crate::core::exchange::read::step_cells::split_off_result;
use crate::core::exchange::read::table::{self, head::Table};
use crate::core::exchange::read::text::suite_path;
use crate::core::model::{Key, Step, same};
use crate::error::Result;

const SEVERAL_LISTS: usize = 3;

struct Reader<'a> {
    outline: &'a Outline<'a>,
    pieces: Pieces<'a>,
    suites: Suites<'a>,
    /// The case at hand is the file's own, so it has the file's name and front matter.
    is_own_case: bool,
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
    let mut reader = Reader { outline, pieces: Pieces::of(outline), suites: Suites::of(outline), is_own_case, found };
    let mut next = 0;
    for (span, worth) in chosen.spans.iter().zip(&chosen.worths) {
        reader.suites.read_up_to(next, Some(span), &mut reader.pieces, reader.found);
        match outline.lines.get(span.start()).and_then(|line| line.block.rows()).filter(|_| span.is_table) {
            Some(table) => {
                reader.pieces.show_skipped(Some(span.start()), reader.found);
                reader.add_table(table, &chosen.starts)?;
            }
            None => reader.add_case(span.clone(), worth.is_unsure && !chosen.is_taught)?,
        }
        (next, reader.is_own_case) = (span.body.end, false);
    }
    reader.suites.read_up_to(next, None, &mut reader.pieces, reader.found);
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
    fn add_table(&mut self, table: &Table, starts: &[Start]) -> Result<()> {
        let (suite, preconditions) =
            if self.outline.document.is_sheet { Default::default() } else { self.suites.enter(self.is_own_case) };
        for mut case in table::reader::read(table, &self.outline.layouts, starts, self.found)? {
            if !table.header.has(Column::SUITE) && !table.header.is_model() {
                case.test.suite = suite_path([suite.as_str(), &case.test.suite]);
            }
            case.add_field(SECTION_NOTE, &self.suites.note);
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
            self.suites.close(level);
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
        case.add_field(SECTION_NOTE, &self.suites.note);
        let (suite, preconditions) = self.suites.enter(self.is_own_case);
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
