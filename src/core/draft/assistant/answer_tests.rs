//! The tests of a reply come in; each entry that the sheets' grammar reads becomes a claim, and any other a fault.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::{Taken, short};
use super::reply::{self, Object};
use crate::core::draft::text::{self, Line};
use crate::core::draft::{Editor, Vocabulary};
use crate::core::model::draft::{Claim, Reader, Statement};
use crate::core::model::form::Field;
use crate::core::model::{Id, Key, Project, TestCase, TestField, cell, same};
use crate::error::{Result, refuse};

const MOST_ENTRIES_A_FIELD: usize = 50;

struct Known<'a> {
    vocabulary: Vocabulary,
    tests: FxHashMap<Key, (Id, &'a Arc<TestCase>)>,
}

pub fn take(editor: &mut Editor, objects: &[Object], taken: &mut Taken) {
    let project = Project::clone(editor.transaction);
    let known = Known { vocabulary: Vocabulary::of(&project), tests: project.tests.by_name() };
    let mut answers = Vec::new();
    for object in objects {
        for name in known.names_in(&reply::test_id(object)) {
            match known.test(&name) {
                Some((id, test)) => answers.push((id, test, object)),
                None => taken.left.push(short(&format!("there is no test {name}"))),
            }
        }
    }
    // A model that corrects itself does so further down.
    let mut seen = FxHashSet::default();
    answers.reverse();
    answers.retain(|&(id, ..)| seen.insert(id));
    for (id, test, object) in answers.into_iter().rev() {
        if text::is_registered(test, Some(&editor.reading(id))) {
            taken.left.push(format!("test {}: its needs were entered by a person", test.id));
            continue;
        }
        let (claims, faults) = known.claims_and_faults(object, test);
        taken.left.extend(faults.iter().map(|fault| format!("test {}: {fault}", test.id)));
        taken.tests.push(id);
        editor.record_reading(id, Reader::Assistant, claims, faults);
    }
}

impl<'a> Known<'a> {
    fn test(&self, name: &str) -> Option<(Id, &'a Arc<TestCase>)> {
        let exact = self.tests.get(&Key::of(name));
        exact.or_else(|| self.tests.get(&Key::of(name.strip_prefix("Test ")?))).copied()
    }

    /// Tests may share a row, and an id may itself hold a semicolon.
    fn names_in(&self, ids: &str) -> Vec<String> {
        match cell::read_names(ids) {
            Ok(names) if self.test(ids).is_none() => names,
            _ => vec![ids.to_owned()],
        }
    }

    fn claims_and_faults(&self, object: &Object, test: &TestCase) -> (Vec<Claim>, Vec<String>) {
        let lines = text::lines(test);
        let mut claims: Vec<Claim> = Vec::new();
        let mut faults = Vec::new();
        for field in Statement::FIELDS {
            let text = reply::cell(object, field.column());
            // What cannot be split cannot be parsed either, and so becomes a fault.
            let entries = cell::entries(&text).unwrap_or_else(|_| vec![&text]);
            for labelled in entries.into_iter().take(MOST_ENTRIES_A_FIELD) {
                let (entry, words) = entry_and_words(labelled, &lines);
                match self.statement(field, entry, test) {
                    Ok(Some(statement)) => claims.push(claim(statement, words, test)),
                    Ok(None) => {}
                    Err(error) => faults.push(short(&format!("{} \"{entry}\": {error}", field.column()))),
                }
            }
        }
        for (one, other) in Claim::contradictions(&claims) {
            faults.push(short(&format!("{}: \"{one}\" and \"{other}\" cannot both hold", one.field().column())));
        }
        (claims, faults)
    }

    /// `None` where the entry says nothing, as 0 opening steps does.
    fn statement(&self, field: TestField, entry: &str, test: &TestCase) -> Result<Option<Statement>> {
        let Some(mut statement) = Statement::parse_cell(field, entry)?.pop() else { return Ok(None) };
        if let Some((name, kind)) = statement.data() {
            let spelling = self.vocabulary.spelling_of(name, kind)?;
            statement.set_data(spelling);
        }
        match &statement {
            Statement::After(earlier) if !self.tests.contains_key(&Key::of(earlier)) => {
                refuse!("there is no test {earlier}")
            }
            Statement::After(earlier) if same(earlier, &test.id) => refuse!("a test cannot run after itself"),
            Statement::OpeningSteps(count) if *count > test.steps.len() => refuse!("it has fewer than {count} steps"),
            // The last step is the test's own, whatever a reader says.
            Statement::OpeningSteps(_) if test.steps.len() == 1 => Ok(None),
            Statement::OpeningSteps(count) => Ok(Some(Statement::OpeningSteps((*count).min(test.steps.len() - 1)))),
            _ => Ok(Some(statement)),
        }
    }
}

fn claim(statement: Statement, words: &str, test: &TestCase) -> Claim {
    let words = match statement {
        Statement::OpeningSteps(count) => &test.steps[count - 1].action,
        _ => words,
    };
    Claim::new(statement, &short(words), Reader::Assistant)
}

/// Parts `at least 1 Loan #P2` into the entry and the text of the line P2. A label of no line gives no words.
fn entry_and_words<'a>(labelled: &'a str, lines: &'a [Line]) -> (&'a str, &'a str) {
    static LABELS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\s+#([TS]|[PE]?\d+|[PE])(?:[\s,#-]+(?:[TS]|[PE]?\d+))*$").expect("valid"));
    let Some(found) = LABELS.captures(labelled) else { return (labelled, "") };
    let line = lines.iter().find(|line| same(&line.label, &found[1]));
    (&labelled[..found.get_match().start()], line.map_or("", |line| &line.text))
}
