//! What a cycle is to test.

use rustc_hash::FxHashMap;

use super::summary::{case_of, is_web_address};
use super::{history, list};
use crate::core::model::attempt::TestText;
use crate::core::model::cycle::{Cycle, CycleChoices, CycleRule, WantedTest};
use crate::core::model::example::{Example, Outlines};
use crate::core::model::{Id, Link, Millis, Project, Transaction, Verdict, same};
use crate::error::{Result, refuse};

const MOST_EXAMPLES: usize = 500;

/// Makes the cycle with this title, or changes it. Verdicts that it has stay, whatever it wants now.
pub fn save_cycle(transaction: &mut Transaction, title: &str, build: &str, mut choices: CycleChoices) -> Result<()> {
    if title.trim().is_empty() {
        refuse!("the cycle has no name");
    }
    check(transaction, &choices)?;
    transaction.linker().bind(&mut choices);
    let tests = wanted_tests(transaction, &choices);
    if tests.is_empty() {
        refuse!("the cycle would have no tests");
    }
    if let Some(outline) = tests.iter().find(|wanted| wanted.examples.len() > MOST_EXAMPLES) {
        refuse!("{} has more than {MOST_EXAMPLES} examples, which is too many to run one by one", outline.test);
    }
    let cycle = match list::find(transaction, title) {
        Ok(known) => list::record_of(transaction, &known.name),
        Err(_) => list::new_record(transaction, title),
    };
    list::put(transaction, Cycle { build: build.trim().to_owned(), choices, tests, ..cycle });
    Ok(())
}

/// Keeps what a cycle was planned with, so that its runs can choose again by the same.
pub fn note_planning(transaction: &mut Transaction, title: &str, time_box: Option<Millis>, change: &str) -> Result<()> {
    let cycle = list::record_of(transaction, &list::find(transaction, title)?.name);
    list::put(transaction, Cycle { time_box, change: change.trim().to_owned(), ..cycle });
    Ok(())
}

pub fn tests_wanted_by(project: &Project, mut choices: CycleChoices) -> Result<Vec<Id>> {
    check(project, &choices)?;
    project.linker().bind(&mut choices);
    Ok(wanted_tests(project, &choices).iter().filter_map(|wanted| wanted.test.id()).collect())
}

/// The tests that have never been run, or not with the text that they have now.
pub fn new_or_changed(project: &Project) -> Vec<Id> {
    let mut last_texts: FxHashMap<Id, Option<Id>> = FxHashMap::default();
    for (_, ledger) in history::ledgers(project) {
        for execution in ledger.executions() {
            if let Some(attempt) = execution.counting().filter(|it| it.outcome.verdict.is_some_and(Verdict::was_run)) {
                last_texts.insert(execution.test, attempt.text);
            }
        }
    }
    let mut tests = Vec::new();
    for (id, test) in project.tests.iter() {
        let is_due = match last_texts.get(&id) {
            None => true,
            Some(Some(text)) => *text != TestText::of(test).id(),
            // An attempt that kept no text leaves only the mark of an import to go by.
            Some(None) => test.changed,
        };
        if is_due {
            tests.push(id);
        }
    }
    tests
}

fn check(project: &Project, choices: &CycleChoices) -> Result<()> {
    let tracker = &choices.tracker;
    if !tracker.is_empty() && (!is_web_address(tracker) || !tracker.contains("{}")) {
        refuse!("the address of a defect begins with https:// and has {{}} in the place of its id");
    }
    for rule in &choices.rules {
        if let Some(suite) =
            rule.suites.iter().find(|suite| !project.tests.values().any(|test| test.is_in_suite(suite)))
        {
            refuse!("there is no suite \"{suite}\"");
        }
        if let Some(test) = rule.tests.iter().find(|test| project.tests.named(test).is_none()) {
            refuse!("there is no test {test}");
        }
        if let Some(name) =
            rule.environments.iter().find(|name| !choices.environments.iter().any(|known| same(known, name)))
        {
            refuse!("\"{name}\" is not among the cycle's environments");
        }
    }
    Ok(())
}

/// The later parts of a split test are wanted wherever its first part is.
pub(super) fn wanted_tests(project: &Project, choices: &CycleChoices) -> Vec<WantedTest> {
    let everything = [CycleRule::default()];
    let rules = if choices.rules.is_empty() { &everything[..] } else { &choices.rules };
    let mut wanted = Vec::new();
    for (id, test) in project.tests.iter() {
        let case = case_of(project, id);
        let own_rules: Vec<&CycleRule> = rules.iter().filter(|rule| names_case(project, rule, case)).collect();
        if own_rules.is_empty() {
            continue;
        }
        let mut environments = Vec::new();
        for (index, environment) in choices.environments.iter().enumerate() {
            let names_it = |rule: &&CycleRule| {
                rule.environments.is_empty() || rule.environments.iter().any(|name| same(name, environment))
            };
            if own_rules.iter().any(names_it) {
                environments.push(index);
            }
        }
        let mut examples = Vec::new();
        if choices.runs_examples {
            examples.extend(Outlines::of(project).values(case).iter().cloned().map(Example::Values));
        }
        wanted.push(WantedTest { test: Link::new(Some(id), &test.id), environments, examples });
    }
    wanted
}

fn names_case(project: &Project, rule: &CycleRule, case: Id) -> bool {
    let is_for_all = rule.suites.is_empty() && rule.tests.is_empty();
    let is_in_suite = |suite: &String| project.tests.get(case).is_some_and(|test| test.is_in_suite(suite));
    is_for_all || rule.tests.iter().any(|test| test.id() == Some(case)) || rule.suites.iter().any(is_in_suite)
}
