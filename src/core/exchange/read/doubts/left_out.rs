//! Signs of cases that were missed.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::review::{A_FEW, A_THIRD, ANY, HALF, Review, SENTENCE, SOME, has_results, is_of_a_document, shape};
use crate::core::exchange::read::case::Case;
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::document::labels::{code_and_title, id_and_title};
use crate::core::exchange::read::found::{Stray, StrayKind};
use crate::core::exchange::read::layout::{Look, Start};
use crate::core::exchange::read::step_cells::labels_in;
use crate::core::exchange::read::text::{counts_of, without_numbers, words};
use crate::core::model::step_list::opening_number;
use crate::core::model::{Key, TestCase, counted};

/// An id like the tests' own is left out, or opens a line within a test. So does any whole series.
pub fn look_for_ids(review: &mut Review) {
    /// Every line of a case is tried, which is slow, and a wrong layout shows early.
    const MOST_CASES: usize = 1000;
    const A_SERIES: usize = 5;
    let ids: FxHashSet<Key> = review.tests().map(|test| Key::of(&test.id)).collect();
    let shapes: FxHashSet<String> = review.tests().filter(|it| !it.id.is_empty()).map(|it| shape(&it.id)).collect();
    let mut texts: Vec<(&str, String)> = review.found.strays.iter().map(|it| (&*it.place, it.text.clone())).collect();
    for Case { test, place, .. } in review.cases.iter().take(MOST_CASES) {
        let steps = test.steps.iter().map(|step| format!("{}\n{}\n", step.action, step.expected));
        let fields = test.fields.iter().map(|(heading, text)| format!("{heading}: {text}\n{text}\n"));
        texts.push((place, steps.chain(fields).chain([test.summary.clone()]).collect()));
    }
    let are_of_documents = review.tests().all(is_of_a_document);
    // For each shape, the ids of no test with their places.
    let mut others: BTreeMap<String, BTreeMap<String, &str>> = BTreeMap::new();
    for Stray { place, text: id, .. } in review.found.strays.iter().filter(|stray| stray.kind == StrayKind::Id) {
        if !id.is_empty() && !ids.contains(&Key::of(id)) && shapes.contains(&shape(id)) {
            others.entry(shape(id)).or_default().insert(id.clone(), place);
        }
    }
    for (place, text) in &texts {
        for line in without_numbers(text).lines().map(|line| line.trim_start_matches(['|', ' '])) {
            let Some((id, title)) = code_and_title(line).or_else(|| id_and_title(line)) else { continue };
            // With hardly a word after it, it only refers to something, unless it is alone and like the tests' own.
            let is_bare = title.is_empty() && are_of_documents && shapes.contains(&shape(id));
            if (words(title) > 1 || is_bare || line.contains('|') || line.ends_with(':')) && !ids.contains(&Key::of(id))
            {
                others.entry(shape(id)).or_default().entry(id.to_owned()).or_insert(place);
            }
        }
    }
    others
        .retain(|shape, like| shapes.contains(shape) || (like.len() >= A_SERIES && review.is_common(like.len(), SOME)));
    let most = others.into_values().max_by_key(BTreeMap::len).unwrap_or_default();
    if let Some(id) = most.keys().next() {
        let why = format!("no test has the id {id}, which opens a line within another case or outside all");
        review.raise(&most.values().copied().collect::<Vec<_>>(), &why, why.clone());
    }
}

/// Only the first sign that shows is raised, since they are about the same text.
pub fn look_at_strays<'a>(review: &mut Review<'a>) {
    const PARTS_OF_A_TEMPLATE: usize = 3;
    const FEWEST_WORDS: usize = 20;
    let mut strays: Vec<&Stray> = review.found.strays.iter().collect();
    let left_out: usize = strays.iter().map(|stray| weight_of(stray)).sum();
    let all = left_out + review.tests().map(words_of).sum::<usize>();
    // A test plan has much text, and many sections, around its whole cases.
    let is_plan =
        2 * review.tests().filter(|test| has_results(test) || !test.id.is_empty()).count() > review.cases.len();
    let much = if is_plan { HALF } else { A_THIRD };
    if review.cases.is_empty() {
        return;
    } else if left_out >= FEWEST_WORDS && 100 * left_out >= much * all {
        strays.sort_by_cached_key(|stray| std::cmp::Reverse(weight_of(stray)));
        let places: Vec<&str> = strays.iter().map(|stray| &*stray.place).collect();
        let why = "much of the text stands in no case, and was left out";
        return review.raise(&places, why, why.into());
    }
    let is_part = |label: Column| matches!(label, Column::STEPS | Column::EXPECTED);
    // A template has the parts of one case. With more, the sections about the tests may be those of a feature.
    let parts_aside =
        strays.iter().filter(|it| it.kind == StrayKind::Aside && labels_in(&it.text).any(is_part)).count();
    strays
        .retain(|it| it.kind != StrayKind::Code && (it.kind != StrayKind::Aside || parts_aside > PARTS_OF_A_TEMPLATE));
    let label =
        |stray: &'a Stray| Some(stray.text.split_once([':', '：'])?.0).filter(|it| (1..SENTENCE).contains(&words(it)));
    let labels = counts_of(strays.iter().filter_map(|stray| label(stray)));
    let is_checklist = review.found.starts.iter().any(|start| matches!(start, Start::Line(Look::Checkbox, _)));
    let mut ask = |percent: usize, fewest: usize, kind: &str, is_one: &dyn Fn(&'a Stray) -> bool| {
        let places: Vec<&str> = strays.iter().filter(|stray| is_one(stray)).map(|stray| &*stray.place).collect();
        let is_common = places.len() >= fewest && review.is_common(places.len(), percent);
        if is_common {
            let sign = format!("{kind} stand outside any case");
            review.raise(&places, &sign, format!("{sign}, in {}", counted(places.len(), "place")));
        }
        is_common
    };
    _ = ask(A_FEW, 1, "steps or results", &|stray| labels_in(&stray.text).any(is_part))
        || ask(ANY, 1, "checkboxes", &|stray| is_checklist && stray.kind == StrayKind::Checkbox)
        || ask(ANY, 1, "sections with steps", &|stray| stray.kind == StrayKind::SectionWithSteps)
        || ask(SOME, 2, "numbered lists", &|stray| stray.text.starts_with("1. "))
        || ask(SOME, 2, "labels that come again and again", &|it| label(it).is_some_and(|it| labels[it] > SENTENCE))
        || ask(if is_plan { HALF } else { A_FEW }, 1, "sections", &|stray| stray.kind == StrayKind::Section)
        || ask(A_FEW, 1, "whole documents", &|stray| stray.kind == StrayKind::Document);
}

/// In words. Prose is usual around cases, and so counts half.
fn weight_of(stray: &Stray) -> usize {
    let is_listed = |line: &str| line.starts_with(['-', '|', ' ']) || opening_number(line).is_some();
    stray.text.lines().map(|line| words(line) / if is_listed(line) { 1 } else { 2 }).sum()
}

/// Those that a tester is shown.
fn words_of(test: &TestCase) -> usize {
    let steps = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
    steps.chain([&test.description, &test.summary, &test.preconditions]).map(|text| words(text)).sum()
}
