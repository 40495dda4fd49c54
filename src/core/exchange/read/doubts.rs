//! Looks over what one source was read as, the way a person would, for signs that its layout was taken wrongly.
//!
//! Clean files have gaps and odd cases too, so most signs count only where they show in a share of the cases.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::columns::Column;
use super::document::labels::{code_and_title, id_and_title, id_in_title};
use super::found::{Found, FoundTest, Hint, Remark};
use super::headings::{meaning_of, meaning_of_label};
use super::results::{self, words::Role};
use super::step_cells::labels_in;
use super::table::content::is_code;
use super::text::{counts_of, excerpt, pattern, without_numbers, words};
use crate::core::model::step_list::opening_number;
use crate::core::model::{Key, TestCase, counted, limits};

/// A text with so many words says something that a step or a result could.
const SENTENCE: usize = 4;
/// A sign that counts even where one case shows it.
const ANY: usize = limits::TESTS;

pub fn of(found: &Found, tests: &[&FoundTest]) -> Vec<Remark> {
    let checks = [
        text_went_elsewhere,
        steps_became_fields,
        lists_became_fields,
        label_may_be_results,
        label_may_be_preconditions,
        label_within_a_summary,
        labels_never_repeat,
        codes_are_no_ids,
        few_have_no_id,
        ids_repeat,
        cases_come_twice,
        checks_repeat,
        one_file_is_an_index,
        results_lack_actions,
        id_within_a_case,
        steps_cite_missing_steps,
        names_are_poor,
        names_are_labels,
    ];
    let mut doubts: Vec<Remark> = checks.into_iter().filter_map(|check| check(tests)).collect();
    doubts.extend(from_hints(found, tests));
    doubts
}

/// The doubt, at the first of the tests that show the sign, if at least one in `one_in` does.
fn if_common(tests: &[&FoundTest], one_in: usize, shows: impl Fn(&TestCase) -> bool, why: &str) -> Option<Remark> {
    let showing: Vec<_> = tests.iter().filter(|found| shows(&found.test)).collect();
    let place = showing.first().filter(|_| one_in * showing.len() >= tests.len())?.place.clone();
    Some(Remark { place, why: format!("{} of {} {why}", showing.len(), counted(tests.len(), "case")) })
}

/// The fields whose headings Runorder does not know.
fn unknown_fields(test: &TestCase) -> impl Iterator<Item = &(String, String)> {
    let is_known = |heading: &str| {
        meaning_of_label(heading).is_some() || meaning_of(heading).is_some_and(|meaning| meaning.column == Column::Keep)
    };
    test.fields.iter().filter(move |(heading, _)| !is_known(heading) && heading != "Heading")
}

fn text_went_elsewhere(tests: &[&FoundTest]) -> Option<Remark> {
    let shows = |test: &TestCase| {
        let has_results = !test.steps.is_empty();
        let is_long = |text: &str| words(text) >= if has_results { 3 * SENTENCE } else { SENTENCE };
        let has_text = is_long(&test.summary.replace(&test.description, ""))
            || unknown_fields(test).any(|(_, text)| words(text) >= SENTENCE);
        test.steps.iter().all(|step| step.action.is_empty()) && has_text
    };
    // A table may well list only titles.
    let is_empty = |test: &TestCase| test.steps.is_empty() && test.origin.rows.is_empty();
    if_common(tests, 5, shows, "got no steps, while text of theirs went into a summary or a field")
        .or_else(|| if_common(tests, 2, is_empty, "got no steps and no result"))
}

/// The words that a tester is shown.
pub fn words_of(test: &TestCase) -> usize {
    let steps = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
    steps.chain([&test.description, &test.summary, &test.preconditions]).map(|text| words(text)).sum()
}

/// One such case is enough, since it may have swallowed several.
fn steps_became_fields(tests: &[&FoundTest]) -> Option<Remark> {
    const FEWEST_STEPS: usize = 3;
    const HALF_A_PAGE: usize = 150;
    let is_list = |text: &str| text.lines().filter(|line| opening_number(line).is_some()).count() >= FEWEST_STEPS;
    let shows = |test: &TestCase| {
        let in_fields: usize = unknown_fields(test).map(|(_, text)| words(text)).sum();
        let is_mostly_fields =
            in_fields >= HALF_A_PAGE && unknown_fields(test).count() > 1 && in_fields > words_of(test) / 2;
        let numbered = unknown_fields(test).filter(|(heading, _)| opening_number(heading).is_some()).count();
        let has_list = numbered > 1 || unknown_fields(test).any(|(_, text)| is_list(text));
        is_mostly_fields || (test.origin.rows.is_empty() && has_list)
    };
    if_common(
        tests,
        100,
        shows,
        "got a numbered list or much of their text as fields, which may be steps or other cases",
    )
}

/// In a document, several lines under a label are seldom a mere remark.
fn lists_became_fields(tests: &[&FoundTest]) -> Option<Remark> {
    const FEWEST_LINES: usize = 3;
    let is_long = |text: &str| text.lines().count() >= FEWEST_LINES && words(text) >= 3 * SENTENCE;
    let shows = |test: &TestCase| test.origin.rows.is_empty() && unknown_fields(test).any(|(_, text)| is_long(text));
    if_common(tests, 2, shows, "got several lines under an unknown label as a field, which may be steps or results")
}

/// The labels of sentences in a test that has steps and no results: of its fields, and within its steps.
fn labels_in_place_of_results(test: &TestCase) -> FxHashSet<&str> {
    let lines = test.steps.iter().flat_map(|step| step.action.lines().skip(1));
    let in_steps = lines
        .filter_map(|line| line.split_once([':', '：']))
        .filter(|(label, _)| words(label) < SENTENCE && *label != "Data");
    let fields = unknown_fields(test).map(|(heading, text)| (heading.as_str(), text.as_str()));
    let lacks_results = !test.steps.is_empty() && test.steps.iter().all(|step| step.expected.is_empty());
    fields
        .chain(in_steps)
        .filter(|(_, text)| lacks_results && words(text) >= SENTENCE)
        .map(|(label, _)| label)
        .collect()
}

/// The labels of lists of sentences in a test that has no preconditions.
fn labels_in_place_of_preconditions(test: &TestCase) -> FxHashSet<&str> {
    let is_condition = |line: &&str| line.starts_with("- ") && line.ends_with(['.', '。']) && words(line) >= SENTENCE;
    let is_of_results = |heading: &str| results::words::heading(heading).is_some_and(|it| it.role != Role::Environment);
    let mut labels = FxHashSet::default();
    for (heading, text) in test.fields.iter().filter(|_| test.preconditions.is_empty()) {
        if text.lines().filter(is_condition).count() > 1 && !is_of_results(heading) {
            labels.insert(heading.as_str());
        }
    }
    // In a document, "Requirements" may as well say what must hold.
    let covers = test.covers.join(" ");
    let is_prose = words(&covers) >= SENTENCE && !covers.contains(|c: char| c.is_ascii_digit());
    if test.preconditions.is_empty() && test.origin.rows.is_empty() && is_prose {
        labels.insert("Requirements");
    }
    labels
}

/// Half of the cases lack a part, and have the same one of the `labels` in its place.
fn label_may_be(tests: &[&FoundTest], part: &str, labels: fn(&TestCase) -> FxHashSet<&str>) -> Option<Remark> {
    let counts = counts_of(tests.iter().flat_map(|found| labels(&found.test)));
    let (label, _) = counts.into_iter().filter(|(_, count)| *count > 1).max_by_key(|&(label, count)| (count, label))?;
    let why = format!("got no {part}, but have a sentence under {}", excerpt(label));
    if_common(tests, 2, |test| labels(test).contains(label), &why)
}

fn label_may_be_results(tests: &[&FoundTest]) -> Option<Remark> {
    label_may_be(tests, "expected result", labels_in_place_of_results)
}

fn label_may_be_preconditions(tests: &[&FoundTest]) -> Option<Remark> {
    label_may_be(tests, "preconditions", labels_in_place_of_preconditions)
}

fn label_within_a_summary(tests: &[&FoundTest]) -> Option<Remark> {
    let shows = |test: &TestCase| {
        labels_in(&without_numbers(&test.summary)).any(|label| match label {
            Column::PRECONDITIONS => test.preconditions.is_empty(),
            Column::STEPS => test.steps.iter().all(|step| step.action.is_empty()),
            Column::EXPECTED => test.steps.iter().all(|step| step.expected.is_empty()),
            _ => false,
        })
    };
    if_common(tests, 5, shows, "lack preconditions, steps or a result, but have the label for that in their summary")
}

fn labels_never_repeat(tests: &[&FoundTest]) -> Option<Remark> {
    const FEWEST: usize = 5;
    let counts = counts_of(tests.iter().flat_map(|found| &found.test.fields).map(|(heading, _)| heading.as_str()));
    let lone = counts.values().filter(|&&count| count == 1).count();
    let lone_in = |test: &TestCase| unknown_fields(test).filter(|(heading, _)| counts[heading.as_str()] == 1).count();
    let worst = tests.iter().rev().max_by_key(|found| lone_in(&found.test))?;
    let (example, _) = unknown_fields(&worst.test).find(|(heading, _)| counts[heading.as_str()] == 1)?;
    let why = format!("{lone} labels stand only once, such as {}, and each became a field", excerpt(example));
    (tests.len() > 1 && lone >= FEWEST && lone > tests.len() && lone_in(&worst.test) > 1)
        .then(|| Remark { place: worst.place.clone(), why })
}

fn codes_are_no_ids(tests: &[&FoundTest]) -> Option<Remark> {
    let code_of = |test: &TestCase| {
        let in_title = id_in_title(&test.description).or(code_and_title(&test.description)).map(|(code, _)| code);
        let in_field = unknown_fields(test).map(|(_, text)| text.as_str()).find(|text| is_code(text));
        in_title.or(in_field).filter(|_| test.id.is_empty()).map(String::from)
    };
    let codes: Vec<String> = tests.iter().filter_map(|found| code_of(&found.test)).collect();
    let are_unique = codes.len() > 1 && codes.iter().collect::<FxHashSet<_>>().len() == codes.len();
    let why = format!("got no id, but have a code such as {}", codes.first().filter(|_| are_unique)?);
    if_common(tests, 3, |test| code_of(test).is_some(), &why)
}

/// In a file whose cases have ids, one with none is seldom a case as it was meant.
fn few_have_no_id(tests: &[&FoundTest]) -> Option<Remark> {
    let counts = counts_of(tests.iter().map(|found| (found.test.origin.part.as_str(), found.test.id.is_empty())));
    let shows = |test: &TestCase| {
        let count = |has_no_id: bool| counts.get(&(test.origin.part.as_str(), has_no_id)).copied().unwrap_or(0);
        test.id.is_empty() && count(false) > count(true)
    };
    if_common(tests, ANY, shows, "got no id, though most in the same file did")
}

/// Numbers may well begin again in each section.
fn ids_repeat(tests: &[&FoundTest]) -> Option<Remark> {
    fn key(test: &TestCase) -> [&str; 3] {
        [&test.origin.part, &test.suite, &test.id]
    }
    let counts = counts_of(tests.iter().map(|found| key(&found.test)));
    let shows = |test: &TestCase| !test.id.is_empty() && counts[&key(test)] > 1;
    if_common(tests, 10, shows, "share their id with another of the same suite")
}

/// As where one sheet lists the cases, and others copy some for a round.
fn cases_come_twice(tests: &[&FoundTest]) -> Option<Remark> {
    let with_id = tests.iter().map(|found| &found.test).filter(|test| !test.id.is_empty());
    let titles: FxHashSet<&str> = with_id.map(|test| test.description.as_str()).collect();
    let shows = |test: &TestCase| test.id.is_empty() && titles.contains(test.description.as_str());
    if_common(tests, 10, shows, "got no id, but the title of a case that has one")
}

/// Checkboxes that come again within one suite are the steps of several cases.
fn checks_repeat(tests: &[&FoundTest]) -> Option<Remark> {
    fn key(test: &TestCase) -> [&str; 3] {
        [&test.origin.part, &test.suite, &test.description]
    }
    let counts = counts_of(tests.iter().map(|found| key(&found.test)));
    let is_a_check = |test: &TestCase| matches!(&test.steps[..], [only] if only.action == test.description);
    let shows = |test: &TestCase| test.id.is_empty() && is_a_check(test) && counts[&key(test)] > 1;
    if_common(tests, 10, shows, "are a single line that comes again in the same suite, and may be steps")
}

fn one_file_is_an_index(tests: &[&FoundTest]) -> Option<Remark> {
    let with_steps = tests.iter().map(|found| &found.test).filter(|test| !test.steps.is_empty());
    let parts: FxHashSet<&str> = with_steps.map(|test| test.origin.part.as_str()).collect();
    let shows = |test: &TestCase| {
        !parts.is_empty() && !test.origin.rows.is_empty() && !parts.contains(test.origin.part.as_str())
    };
    if_common(tests, ANY, shows, "stand in a table with no steps and no results, which may be an index of the others")
}

/// A title may well say all that there is to do, but not in a word or two.
fn results_lack_actions(tests: &[&FoundTest]) -> Option<Remark> {
    let shows = |test: &TestCase| {
        let has_only_results = !test.steps.is_empty() && test.steps.iter().all(|step| step.action.is_empty());
        has_only_results && words(&test.description) < SENTENCE && unknown_fields(test).any(|(_, text)| words(text) > 0)
    };
    if_common(tests, 2, shows, "got a result and fields, but nothing to do")
}

/// A code that is no test's id opens a line of a test: one like the tests' own ids, or one of a whole series.
fn id_within_a_case(tests: &[&FoundTest]) -> Option<Remark> {
    const A_SERIES: usize = 5;
    /// Every line of a case is tried, which is slow, and a wrong layout shows early.
    const MOST_CASES: usize = 1000;
    let shape = |id: &str| id.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default().to_lowercase();
    let ids: FxHashSet<Key> = tests.iter().map(|found| Key::of(&found.test.id)).collect();
    let shapes: FxHashSet<String> = tests.iter().map(|found| shape(&found.test.id)).collect();
    for FoundTest { test, place, .. } in tests.iter().take(MOST_CASES) {
        let steps = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
        let mut text: String = steps.chain([&test.summary]).map(|text| format!("{text}\n")).collect();
        text.extend(test.fields.iter().map(|(heading, text)| format!("{heading}: {text}\n{text}\n")));
        let text = without_numbers(&text);
        let codes = text.lines().filter_map(|line| code_and_title(line).or_else(|| id_and_title(line)));
        let codes: BTreeMap<&str, &str> = codes
            .filter(|(code, title)| words(title) != 1 && !ids.contains(&Key::of(code)))
            .take(10 * A_SERIES)
            .collect();
        let is_of_a_series = |code: &str| codes.keys().filter(|other| shape(other) == shape(code)).count() >= A_SERIES;
        let is_like_an_id = |code: &str, title: &str| shapes.contains(&shape(code)) && words(title) > 1;
        if let Some((id, _)) = codes.iter().find(|(code, title)| is_like_an_id(code, title) || is_of_a_series(code)) {
            let why = format!("no test has the id {id}, but it opens a line within {}", excerpt(&test.description));
            return Some(Remark { place: place.clone(), why });
        }
    }
    None
}

fn steps_cite_missing_steps(tests: &[&FoundTest]) -> Option<Remark> {
    let citing = pattern(r"(?i)\b(?:steps?|schritte?|pasos?|passos?|étapes?|шаг[а-я]*) (\d{1,2})\b(?:[^.:\d]|$)");
    let highest_cited = |test: &TestCase| {
        let texts = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
        texts.flat_map(|text| citing.captures_iter(text)).filter_map(|found| found[1].parse::<usize>().ok()).max()
    };
    let that_cite: Vec<&FoundTest> =
        tests.iter().copied().filter(|found| highest_cited(&found.test).is_some()).collect();
    let shows = |test: &TestCase| highest_cited(test) > Some(test.steps.len());
    let doubt = if_common(&that_cite, 2, shows, "that refer to a step by its number have no step of that number");
    doubt.filter(|_| 10 * that_cite.iter().filter(|found| shows(&found.test)).count() >= tests.len())
}

fn names_are_poor(tests: &[&FoundTest]) -> Option<Remark> {
    let counts = counts_of(tests.iter().map(|found| found.test.description.as_str()));
    let has_no_name =
        |test: &TestCase| test.id.is_empty() && (test.description.is_empty() || counts[test.description.as_str()] > 2);
    let some_have_titles = tests.iter().any(|found| !found.test.description.is_empty());
    // "Test 1" serves as a title.
    let lacks_title = |test: &TestCase| {
        some_have_titles && test.description.is_empty() && !test.id.contains(' ') && test.origin.rows.is_empty()
    };
    if_common(tests, 2, has_no_name, "got no id, and no title of their own")
        .or_else(|| if_common(tests, 50, lacks_title, "got no title, though others did"))
}

/// As where a form was taken for a table.
fn names_are_labels(tests: &[&FoundTest]) -> Option<Remark> {
    let is_label = |name: &str| !name.contains(|c: char| c.is_ascii_digit()) && meaning_of_label(name).is_some();
    let is_part = |title: &str| meaning_of_label(title).is_some_and(Column::is_body) && words(title) <= 2;
    if_common(tests, 20, |test| is_label(&test.id) || is_part(&test.description), "got a label as their id or title")
}

fn from_hints(found: &Found, tests: &[&FoundTest]) -> Vec<Remark> {
    // Each hint, how many of it make a doubt, and its wording.
    let rules = [
        (Hint::SecondSteps, tests.len() / 20, "case", "with a second lot of steps, which may be another case"),
        (
            Hint::TooManyCells,
            1,
            "row",
            "with more cells than the header, as where a cell holds the separator with no quotes",
        ),
        (
            Hint::MixedStarts,
            1,
            "file",
            "in which checkboxes became cases beside others, and may be their steps or no tests",
        ),
        (Hint::StepsLeftOut, 1 + tests.len() / 20, "part", "with steps or results outside any case"),
        (
            Hint::Unmarked,
            1 + tests.len() / 3,
            "case",
            "told apart only by headings or lists, with no id and no label for steps",
        ),
    ];
    let mut doubts = Vec::new();
    for (hint, fewest, noun, why) in rules {
        let places: Vec<&String> = found.hints.iter().filter(|(own, _)| *own == hint).map(|(_, place)| place).collect();
        if let Some(place) = places.first().filter(|_| places.len() >= fewest) {
            doubts.push(Remark { place: place.to_string(), why: format!("{} {why}", counted(places.len(), noun)) });
        }
    }
    doubts.extend(much_is_left_out(found));
    if !found.guesses.is_empty() {
        // What stands in case after case, or repeats the result, is no part that was missed.
        let counts = counts_of(tests.iter().flat_map(|found| &found.test.fields).map(|(_, text)| text.as_str()));
        let is_usual = |text: &str| counts[text] > 1 && 10 * counts[text] > tests.len();
        let shows = |test: &TestCase| {
            let is_a_result = |text: &str| test.steps.iter().any(|step| step.expected == text);
            unknown_fields(test).any(|(_, text)| words(text) > SENTENCE && !is_usual(text) && !is_a_result(text))
        };
        doubts.extend(if_common(
            tests,
            10,
            shows,
            "got a sentence as a field, in a table whose columns had to be guessed",
        ));
    }
    doubts
}

fn much_is_left_out(found: &Found) -> Option<Remark> {
    const FEWEST_WORDS: usize = 20;
    const LEAST_PERCENT: usize = 20;
    let size = |(hint, _): &(Hint, String)| if let Hint::LeftOut(words) = hint { *words } else { 0 };
    let left_out: usize = found.hints.iter().map(size).sum();
    let (_, place) = found.hints.iter().rev().max_by_key(|hint| size(hint)).filter(|_| left_out >= FEWEST_WORDS)?;
    let percent = 100 * left_out / (left_out + found.tests.iter().map(|found| words_of(&found.test)).sum::<usize>());
    let why = format!("about {percent}% of the text stands in no case, and was left out");
    (percent >= LEAST_PERCENT).then(|| Remark { place: place.clone(), why })
}
