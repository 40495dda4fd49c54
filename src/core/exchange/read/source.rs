//! Reads the files of a source together: which of them hold tests, and how, shows only beside the others.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::case::{Case, Notation};
use super::columns::Column;
use super::document::guess::Guess;
use super::document::labels::id_in_title;
use super::document::outline::{Outline, count_titles};
use super::document::{reader, tables};
use super::files::{self, Content, Source};
use super::found::{Found, PASTED, Piece};
use super::layout::{Layout, Layouts};
use super::{doubts, gherkin, pass_over, xml};
use crate::core::model::{Key, some_of};
use crate::error::{At, Result};

/// With `shows`, what is found has the pieces of the sources too.
pub fn read(sources: &[Source], layouts: &Layouts, shows: bool) -> Result<Found> {
    let mut found = Found::default();
    found.pieces = shows.then(Vec::new);
    let (mut layout, mut guesses) = (Layout::default(), Vec::new());
    for source in sources {
        read_source(source, layouts, &mut found)?;
        // What is taught or guessed for one source says nothing of the next.
        layout.update(&std::mem::take(&mut found.layout));
        guesses.append(&mut found.guesses);
        found.strays.clear();
    }
    (found.layout, found.guesses) = (layout, guesses);
    let mut seen = FxHashSet::default();
    found.notices.retain(|notice| seen.insert(notice.clone()));
    found.guesses.retain(|guess| seen.insert(guess.clone()));
    if !found.guesses.is_empty() {
        found.notices.push(format!("Guessed from what the cells hold: {}.", some_of(&found.guesses)));
    }
    let foreign = found.tests.iter().filter(|case| case.notation == Notation::Foreign);
    let headings = foreign.flat_map(|case| &case.test.fields).map(|(heading, _)| heading);
    let headings: Vec<&String> = headings.filter(|heading| seen.insert(heading.to_string())).collect();
    if !headings.is_empty() {
        found.notices.push(format!("Kept as fields of the tests: {}.", some_of(headings)));
    }
    Ok(found)
}

fn read_source(source: &Source, all_layouts: &Layouts, found: &mut Found) -> Result<()> {
    let name = match source {
        Source::Path(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
        Source::Pasted(_) => PASTED.to_owned(),
    };
    let key = Layouts::source_key(&name);
    let layouts = Layouts { given: all_layouts.layout_for(&key), kept: all_layouts.kept.clone() };
    let mut contents = files::contents_of(source)?;
    let mut titles = Default::default();
    let documents = contents.iter().filter(|(_, content)| matches!(content, Content::Document(_))).count();
    for (file, content) in &mut contents {
        if let Content::Document(document) = content {
            document.is_one_of_several = documents > 1;
            tables::sort(document, &layouts.for_file(&file.name));
            document.skip(|line| layouts.given.skips(line));
            count_titles(document, &mut titles);
        }
    }
    let mut guesses: Vec<Option<Guess>> = Vec::new();
    for (file, content) in &contents {
        guesses.push(if let Content::Document(document) = content {
            Some(Guess::of(Outline::of(document, layouts.for_file(&file.name), &titles)))
        } else {
            None
        });
    }
    let passed_over = pass_over::reasons(&contents, &guesses, &layouts.given);
    let mut laid_out = Vec::new();
    for (((file, content), guess), why) in contents.iter().zip(&guesses).zip(passed_over) {
        let (tests, records, pieces) = (found.tests.len(), found.records(), found.pieces.as_ref().map_or(0, Vec::len));
        match (content, guess, why) {
            (_, Some(Guess { outline, .. }), Some(why)) => {
                let is_expected = pass_over::is_introduction(file) || layouts.given.skips_file(&file.name);
                reader::pass_over(outline, why, is_expected, found);
            }
            (_, Some(Guess { outline, proposals }), None) => {
                reader::read(outline, proposals, found)?;
                laid_out.extend(tests..found.tests.len());
            }
            (_, None, Some(why)) => found.skip(&file.place, why),
            (content, None, None) => read_export(content, &file.place, found).at(&file.place)?,
        }
        let file_name: Arc<str> = file.name.as_str().into();
        for piece in found.pieces.iter_mut().flat_map(|all| &mut all[pieces..]) {
            piece.file = Arc::clone(&file_name);
        }
        if found.records() > records && !matches!(content, Content::Project(..)) {
            found.files.extend(file.path.clone());
            take_ids_from_titles(&mut found.tests[tests..]);
            for Case { test, .. } in &mut found.tests[tests..] {
                (test.origin.source, test.origin.part) = (name.clone(), file.name.clone());
            }
        }
    }
    laid_out.retain(|&at| found.tests[at].notation == Notation::Foreign);
    found.layout.update(&layouts.given);
    let is_taught = guesses.iter().flatten().any(|guess| guess.proposals[0].is_taught);
    let doubts = doubts::of(found, &laid_out, is_taught);
    found.doubts.extend(doubts);
    // What is said of a table's columns is kept under its header.
    let Layout { cases, files, skip, confirmed, .. } = &layouts.given;
    let is_of_the_source = !cases.is_empty() || !files.is_empty() || skip.is_some() || !confirmed.is_empty();
    let has_documents = laid_out.iter().any(|&at| found.tests[at].test.origin.rows.is_empty());
    let is_used = !laid_out.is_empty() || skip.is_some();
    if layouts.given != Layout::default() && (is_of_the_source || has_documents) && is_used && name != PASTED {
        found.layouts_to_keep.insert(key, layouts.given);
    }
    Ok(())
}

/// A format with no layout is shown by what its tests hold.
fn read_export(content: &Content, place: &str, found: &mut Found) -> Result<()> {
    let first = found.tests.len();
    match content {
        Content::Xml(text) => xml::read(text, place, found)?,
        Content::Gherkin(text) => gherkin::read(text, place, found)?,
        Content::Project(project, notice) => {
            found.add_project(project, place);
            found.notices.extend(notice.iter().map(|notice| format!("{place}: {notice}")));
        }
        Content::NotRead(why) => found.skip(place, why),
        Content::Document(_) => {}
    }
    let fields = found.tests[first..].iter().flat_map(|case| &case.test.fields);
    let headings = Arc::new(fields.map(|(heading, _)| Key::of(heading)).collect());
    for (index, case) in found.tests.iter_mut().enumerate().skip(first) {
        if case.notation == Notation::Foreign {
            case.field_headings = Arc::clone(&headings);
        }
        let Some(pieces) = &mut found.pieces else { continue };
        let test = &case.test;
        let mut texts = vec![(Column::ID, &test.id), (Column::TITLE, &test.description)];
        texts.extend([(Column::SUMMARY, &test.summary), (Column::PRECONDITIONS, &test.preconditions)]);
        texts.extend(test.steps.iter().flat_map(|it| [(Column::STEPS, &it.action), (Column::EXPECTED, &it.expected)]));
        texts.extend(test.fields.iter().map(|(_, text)| (Column::Keep, text)));
        for (meaning, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
            pieces.push(Piece { place: case.place.clone(), text: text.clone(), ..Piece::new(meaning, Some(index)) });
        }
    }
    Ok(())
}

/// Where no test has an id and nearly all titles open with codes, as in `[C11] Lend`, those are the ids.
fn take_ids_from_titles(cases: &mut [Case]) {
    let ids: FxHashSet<&str> = cases.iter().filter_map(|case| Some(id_in_title(&case.test.description)?.0)).collect();
    let are_ids = ids.len() > 1 && 10 * ids.len() >= 9 * cases.len() && cases.iter().all(|it| it.test.id.is_empty());
    for Case { test, .. } in cases.iter_mut().filter(|_| are_ids) {
        if let Some((id, title)) = id_in_title(&test.description) {
            (test.id, test.description) = (id.to_owned(), title.to_owned());
        }
    }
}
