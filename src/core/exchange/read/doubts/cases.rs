//! Signs in the cases that were read.

use rustc_hash::FxHashSet;

use super::review::{A_FEW, A_THIRD, ANY, HALF, Review, SENTENCE, SOME, has_results, is_of_a_document, shape};
use crate::core::exchange::read::case::{AFTERWARDS, Case};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::document::labels::{code_and_title, id_in_title};
use crate::core::exchange::read::headings::meaning_of_label;
use crate::core::exchange::read::results::words::{self as of_results, Role};
use crate::core::exchange::read::step_cells::labels_in;
use crate::core::exchange::read::table::content::{is_code, is_number};
use crate::core::exchange::read::text::{counts_of, excerpt, pattern, without_numbers, words};
use crate::core::model::TestCase;
use crate::core::model::step_list::opening_number;

/// So many lines are a list.
const LIST: usize = 3;

fn is_sentence(text: &str) -> bool {
    words(text) >= SENTENCE
}

/// Test data alone is none.
fn has_actions(test: &TestCase) -> bool {
    test.steps.iter().any(|step| !step.action.is_empty() && !step.action.starts_with("Data: "))
}

/// Titles, steps, results or preconditions were taken for something else.
pub fn look_at_parts(review: &mut Review) {
    look_for_steps(review);
    review.ask_about_label(HALF, "got no title, but have words under", |test, text| {
        test.description.is_empty() && words(text) > 1
    });

    review.ask_about_label(HALF, "got no preconditions, but have statements under", |test, text| {
        test.preconditions.is_empty()
            && text.lines().filter(|line| line.starts_with("- ") && is_sentence(line)).count() > 1
    });
    review.ask_about_label(HALF, "got no expected result, but have a sentence under", |test, text| {
        !has_results(test) && is_sentence(text)
    });
    review.ask(HALF, "got no expected result, but have postconditions, which may be that", |Case { test, .. }| {
        !has_results(test) && test.summary.contains(AFTERWARDS)
    });
    if !review.found.guesses.is_empty() {
        review.ask_about_label(
            SOME,
            "stand in a table whose columns were guessed, lack a part, and have a sentence under",
            |test, text| {
                (test.preconditions.is_empty() || !has_actions(test) || !has_results(test)) && words(text) > SENTENCE
            },
        );
    }
    let layout = &review.found.layout;
    let why = "got no preconditions, but have sentences under \"Requirements\" or \"Environment\"";
    review.ask(HALF, why, |Case { test, .. }| {
        let is_environment = |label: &str| of_results::heading(label).is_some_and(|it| it.role == Role::Environment);
        let fields = test.fields.iter().filter(|(label, _)| is_environment(label) && layout.label(label).is_none());
        let is_prose = |text: &String| is_sentence(text) && !text.contains(|c: char| c.is_ascii_digit());
        let has_prose = is_prose(&test.covers.join(" ")) || fields.map(|(_, text)| text).any(is_prose);
        has_prose && is_of_a_document(test) && test.preconditions.is_empty()
    });
    let counts = counts_of(review.tests().flat_map(|test| &test.fields).map(|(label, _)| label.as_str()));
    let lone: FxHashSet<&str> = review.unknown.iter().copied().filter(|label| counts[label] == 1).collect();
    if review.cases.len() > 1 {
        review.ask(A_THIRD, "got fields whose labels stand only once", |case| {
            case.test.fields.iter().filter(|(label, _)| lone.contains(&**label)).count() > 1
        });
    }
    let inner_labels = counts_of(review.tests().filter_map(label_within_steps));
    if let Some((label, 2..)) = inner_labels.into_iter().max_by_key(|&(label, count)| (count, label)) {
        let why = format!("have a sentence under {} among their steps, which may be another part", excerpt(label));
        if layout.label(label).is_none() {
            review.ask(HALF, &why, |case| label_within_steps(&case.test) == Some(label));
        }
    }
    review.ask(
        SOME,
        "lack preconditions, steps or a result, but have the label for that in their summary",
        |Case { test, .. }| {
            labels_in(&without_numbers(&test.summary)).any(|label| match label {
                Column::PRECONDITIONS => test.preconditions.is_empty(),
                Column::STEPS => !has_actions(test),
                _ => label == Column::EXPECTED && !has_results(test),
            })
        },
    );
}

/// Where preconditions or a result that the test lacks would stand.
fn label_within_steps(test: &TestCase) -> Option<&str> {
    let first = test.steps.first().filter(|_| test.preconditions.is_empty() && test.steps.len() > 1);
    let lines = test.steps.iter().rev().filter(|_| !has_results(test)).chain(first).flat_map(|it| it.action.lines());
    let mut pairs = lines.filter_map(|line| line.split_once([':', '：']));
    Some(
        pairs
            .find(|(label, text)| {
                !is_sentence(label) && *label != "Data" && is_sentence(text) && !text.starts_with('/')
            })?
            .0,
    )
}

fn look_for_steps(review: &mut Review) {
    const HALF_A_PAGE: usize = 150;
    let has_text_in_summary = |Case { test, .. }: &Case| {
        let fewest = if has_results(test) { LIST * SENTENCE } else { SENTENCE };
        !has_actions(test) && words(&test.summary.replace(&test.description, "")) >= fewest
    };
    // A table may well list only titles.
    _ = review.ask_about_label(SOME, "got no steps, but have a sentence under", |test, text| {
        !has_actions(test) && is_sentence(text)
    }) || review.ask(SOME, "got no steps, while text of theirs went into the summary", has_text_in_summary)
        || review.ask(SOME, "got no steps and no result", |Case { test, .. }| {
            test.steps.is_empty() && (is_of_a_document(test) || test.description.is_empty())
        });
    review.ask_about_label(A_FEW, "got what may be steps or other cases as fields, such as", |test, text| {
        is_of_a_document(test) && text.lines().filter_map(opening_number).count() >= LIST
    });
    review.ask_about_label(HALF, "got several lines as a field, which may be steps or results, under", |test, text| {
        is_of_a_document(test) && text.lines().count() >= LIST && words(text) >= LIST * SENTENCE
    });
    review.ask_about_label(A_FEW, "got half a page as one field, under", |test, text| {
        is_of_a_document(test) && words(text) >= HALF_A_PAGE
    });
    review.ask(A_FEW, "got numbered headings as fields, which may be steps or other cases", |Case { test, .. }| {
        is_of_a_document(test) && test.fields.iter().filter_map(|(label, _)| opening_number(label)).count() > 1
    });
    review
        .ask(A_FEW, "got a step that is only a number", |case| case.test.steps.iter().any(|it| is_number(&it.action)));
    let citing = pattern(r"(?i)\b(?:steps?|schritte?|pasos?|passos?|étapes?|шаг[а-я]*) (\d{1,2})\b(?:[^.:\d]|$)");
    review.ask(SOME, "refer to a step by its number, and have no step of that number", |Case { test, .. }| {
        let texts = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
        let cited = texts.flat_map(|text| citing.captures_iter(text)).filter_map(|found| found[1].parse().ok());
        cited.max() > Some(test.steps.len())
    });
}

/// Ids and titles.
pub fn look_at_names<'a>(review: &mut Review<'a>) {
    let unknown = review.unknown.clone();
    let code_of = |test: &'a TestCase| {
        let in_title = id_in_title(&test.description).or(code_and_title(&test.description)).map(|(code, _)| code);
        let fields = test.fields.iter().filter(|(label, _)| unknown.contains(&**label)).map(|(_, text)| text);
        let in_field = fields.chain([&test.summary]).map(String::as_str).find(|text| is_code(text));
        in_title.or(in_field).filter(|_| test.id.is_empty())
    };
    let codes = counts_of(review.tests().filter_map(code_of));
    if let Some(code) = codes.keys().min().filter(|_| codes.len() > 1) {
        let why = format!("got no id, but have a code such as {code}");
        review.ask(A_THIRD, &why, |case| code_of(&case.test).is_some_and(|code| codes[code] == 1));
    }
    let name = |it: &'a TestCase| [&it.origin.part, &it.suite, if it.id.is_empty() { &it.description } else { &it.id }];
    let names = counts_of(review.tests().map(name));
    let is_one_line = |test: &TestCase| matches!(&test.steps[..], [only] if only.action == test.description);
    _ = review.ask(SOME, "share their id with another of the same suite", |it| {
        !it.test.id.is_empty() && names[&name(&it.test)] > 1
    }) || review.ask(A_THIRD, "got no id, and share their title with another of the same suite", |it| {
        names[&name(&it.test)] > 1
    }) || review.ask(SOME, "are a single line that comes again in the same suite, and may be steps", |it| {
        is_one_line(&it.test) && names[&name(&it.test)] > 1
    });
    // "Test 1" serves as a title.
    let has_titles = review.tests().any(|test| !test.description.is_empty());
    let lacks_title = |test: &TestCase| has_titles && test.description.is_empty() && !test.id.contains(' ');
    review.ask(A_FEW, "got no title, though others did", |it| lacks_title(&it.test) && is_of_a_document(&it.test));
    // As where a form was taken for a table.
    review.ask(A_FEW, "got a label as their id or title", |Case { test, .. }| {
        let is_part = meaning_of_label(&test.description).is_some_and(Column::is_body) && words(&test.description) <= 2;
        is_part || (!test.id.contains(|c: char| c.is_ascii_digit()) && meaning_of_label(&test.id).is_some())
    });
    review.ask(ANY, "have more cells than the header, as where a separator has no quotes", |case| case.has_extra_cells);
}

/// Some cases are unlike the others, and may be none.
pub fn look_at_kinds(review: &mut Review) {
    let with_steps: FxHashSet<_> = review.tests().filter(|it| !it.steps.is_empty()).map(|it| &it.origin.part).collect();
    let is_index =
        |test: &TestCase| !with_steps.is_empty() && !is_of_a_document(test) && !with_steps.contains(&test.origin.part);
    _ = review.ask(ANY, "stand in a table with no steps and no results, which may be an index of the others", |it| {
        is_index(&it.test)
    }) || review.ask_about_the_fewer("got an id", "got no id", |test| !test.id.is_empty())
        || review.ask_about_the_fewer("are rows of a table", "stand in no table", |test| !is_of_a_document(test))
        || ask_about_sections(review, "got neither steps nor an id like the others'", has_actions)
        || ask_about_sections(review, "got neither a result nor an id like the others'", has_results);
}

/// A section about the tests lacks what nearly all of them have.
fn ask_about_sections(review: &mut Review, why: &str, has: fn(&TestCase) -> bool) -> bool {
    const NEARLY_ALL: usize = 85;
    let shapes = counts_of(review.tests().map(|test| shape(&test.id)));
    let lacks_id = |test: &TestCase| test.id.is_empty() || (shapes.len() == 2 && shapes[&shape(&test.id)] == 1);
    review.is_common(review.tests().filter(|test| has(test)).count(), NEARLY_ALL)
        && review.ask(ANY, why, |Case { test, .. }| is_of_a_document(test) && lacks_id(test) && !has(test))
}

/// Cases were guessed to begin at the wrong places.
pub fn look_at_beginnings(review: &mut Review) {
    const FEW_CASES: usize = 4;
    const MANY_LINES: usize = 15;
    const MANY_FOR_A_LONE_CASE: usize = 5;
    let unsure = review.cases.iter().filter(|case| case.is_unsure).count();
    // Any checklist has an item or so with others under it.
    let is_odd_check =
        |case: &Case| unsure == 1 && case.test.steps.first().is_some_and(|it| it.action == case.test.description);
    review.ask(A_FEW, "got no id and no label for steps, so their items may be steps or cases of their own", |it| {
        it.is_unsure && !is_odd_check(it)
    });
    review.ask(A_FEW, "got several lots of steps, which may be cases of their own", |case| case.may_hold_others);
    if 3 * review.tests().filter(|test| test.origin.rows.len() == 1).count() > 2 * review.cases.len() {
        review.ask(
            A_FEW,
            "took a further row with a result, though most have a single row",
            |Case { test, .. }| {
                test.origin.rows.len() > 1 && test.steps.iter().filter(|step| !step.expected.is_empty()).count() > 1
            },
        );
    }
    // As under a cell that is merged downwards.
    let is_nameless =
        |pair: &&[&Case]| pair[1].test.description.is_empty() || pair[1].test.description == pair[0].test.description;
    let nameless: FxHashSet<&str> = review.cases.windows(2).filter(is_nameless).map(|pair| &*pair[1].place).collect();
    let has_titles = review.tests().any(|test| !test.description.is_empty());
    review.ask(HALF, "got one step and no title of their own, and may go on with the case above", |case| {
        has_titles && case.test.origin.rows.len() == 1 && case.test.steps.len() == 1 && nameless.contains(&*case.place)
    });
    let cases = review.cases.len();
    review.ask(ANY, "got many steps, which may be those of several cases", |Case { test, .. }| {
        let many = if cases == 1 && test.id.is_empty() { MANY_FOR_A_LONE_CASE } else { MANY_LINES };
        cases <= FEW_CASES && test.steps.iter().flat_map(|step| step.action.lines()).count() >= many
    });
}
