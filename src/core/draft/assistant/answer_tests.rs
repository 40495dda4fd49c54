//! Takes the tests of a reply into the draft. An entry that the sheets' grammar reads is a claim, and any other a fault.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::{Taken, short};
use super::reply::{self, Object};
use super::usual;
use crate::core::draft::text::{self, Line};
use crate::core::draft::{Editor, Vocabulary};
use crate::core::model::draft::{Claim, Reader, Statement};
use crate::core::model::form::Field;
use crate::core::model::{Data, Id, Key, Link, Project, TestCase, TestField, cell, same};
use crate::error::{Result, refuse};

const MOST_ENTRIES_A_FIELD: usize = 50;

struct Known<'a> {
    vocabulary: Vocabulary,
    tests: FxHashMap<Key, (Id, &'a Arc<TestCase>)>,
}

/// What an answer says of one test.
#[derive(Default)]
struct Row {
    claims: Vec<Claim>,
    faults: Vec<String>,
    /// The data of which any amount or value will do.
    indifferent_to: Vec<String>,
    /// The data of each need that rests on a step, with that step's number.
    needs_from_steps: Vec<(Link<Data>, usize)>,
}

impl Row {
    fn add_usual(&mut self, needs: &[Statement]) {
        for need in needs {
            let is_said = self.claims.iter().any(|claim| claim.statement.competes_with(need));
            if !is_said && !self.indifferent_to.iter().any(|name| need.names(name)) {
                self.claims.push(usual::claim(need.clone()));
            }
        }
    }

    /// The needs that rest on an opening step are those that the opening steps bring about.
    fn add_opening_needs(&mut self, test: &TestCase) {
        let opening_steps = self.claims.iter().find_map(|claim| match claim.statement {
            Statement::OpeningSteps(count) => Some(count),
            _ => None,
        });
        let Some(count) = opening_steps else {
            return self.claims.retain(|claim| !matches!(claim.statement, Statement::GoOnFrom(_)));
        };
        for (data, step) in std::mem::take(&mut self.needs_from_steps) {
            if (1..=count).contains(&step) {
                self.claims.push(claim(Statement::OpeningNeed(data), &test.steps[step - 1].action, test));
            }
        }
    }
}

pub fn take(editor: &mut Editor, objects: &[Object], taken: &mut Taken) {
    let project = Project::clone(editor.transaction);
    let known = Known { vocabulary: Vocabulary::of(&project), tests: project.tests.by_name() };
    let mut usual_needs = usual::needs(&project);
    let mut answers = Vec::new();
    for object in objects {
        if reply::test_id(object) == usual::ROW && known.test(usual::ROW).is_none() {
            let row = known.row(object, &TestCase::default());
            taken.left.extend(row.faults.iter().map(|fault| format!("the usual needs: {fault}")));
            usual_needs = row.claims.into_iter().map(|claim| claim.statement).collect();
            usual_needs.retain(|statement| usual::FIELDS.contains(&statement.field()));
            continue;
        }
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
        let mut row = known.row(object, test);
        row.add_usual(&usual_needs);
        let Row { claims, faults, .. } = row;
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

    fn row(&self, object: &Object, test: &TestCase) -> Row {
        let lines = text::lines(test);
        let mut row = Row::default();
        for field in Statement::FIELDS {
            let mut text = reply::cell(object, field.column());
            if field == TestField::Duration && text.is_empty() {
                text = reply::cell(object, "seconds");
            }
            // What cannot be split cannot be parsed either, and so becomes a fault.
            let entries = cell::entries(&text).ok().filter(|_| field != TestField::GoOnFrom);
            for labelled in entries.unwrap_or_else(|| vec![&text]).into_iter().take(MOST_ENTRIES_A_FIELD) {
                self.add_entry(&mut row, field, entry_and_line(labelled, &lines), test);
            }
        }
        row.add_opening_needs(test);
        for (one, other) in Claim::contradictions(&row.claims) {
            row.faults.push(short(&format!("{}: \"{one}\" and \"{other}\" cannot both hold", one.field().column())));
        }
        row
    }

    fn add_entry(&self, row: &mut Row, field: TestField, (entry, line): (&str, Option<&Line>), test: &TestCase) {
        if field == TestField::Needs
            && let Some(name) = self.indifferent_to(entry)
        {
            return row.indifferent_to.push(name.to_owned());
        }
        match self.statement(field, entry, test) {
            Ok(Some(statement)) => {
                if let Statement::Needs(need) = &statement
                    && let Some(step) = line.and_then(Line::step)
                {
                    row.needs_from_steps.push((need.name.clone(), step));
                }
                row.claims.push(claim(statement, line.map_or("", |line| &line.text), test));
            }
            Ok(None) => {}
            Err(error) => row.faults.push(short(&format!("{} \"{entry}\": {error}", field.column()))),
        }
    }

    /// The name in `any Language`.
    fn indifferent_to<'e>(&self, entry: &'e str) -> Option<&'e str> {
        let (first_word, name) = entry.split_once(' ')?;
        let is_of_data = self.vocabulary.get(name).is_some() && self.vocabulary.get(entry).is_none();
        if same(first_word, "any") && is_of_data { Some(name) } else { None }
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
            Statement::GoOnFrom(place) => Ok(Some(Statement::GoOnFrom(short(place)))),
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

/// Parts `at least 1 Loan #P2` into the entry and the line P2.
fn entry_and_line<'a>(labelled: &'a str, lines: &'a [Line]) -> (&'a str, Option<&'a Line>) {
    static LABELS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\s+#([TS]|[PE]?\d+|[PE])(?:[\s,#-]+(?:[TS]|[PE]?\d+))*$").expect("valid"));
    let Some(found) = LABELS.captures(labelled) else { return (labelled, None) };
    let line = lines.iter().find(|line| same(&line.label, &found[1]));
    (&labelled[..found.get_match().start()], line)
}
