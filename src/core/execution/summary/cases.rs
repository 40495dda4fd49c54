//! Lays a cycle's executions out by case and environment, and joins the parts of split tests.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::testers::steps_left;
use super::{Case, Cell, CellAttempt, Standing};
use crate::core::execution::ledger::{Execution, Ledger};
use crate::core::execution::names::Names;
use crate::core::execution::run::RunView;
use crate::core::execution::run::job::JobKey;
use crate::core::model::attempt::{Attempt, REMOVED};
use crate::core::model::cycle::{Cycle, Status};
use crate::core::model::example::{Example, split_example, with_example};
use crate::core::model::{Id, Key, Millis, Place, Project, StepResult, TestCase, same};

/// The index of an environment, and an example in it.
type Slot = (usize, Option<Example>);

/// One test, which may be a part of a case.
#[derive(Default)]
struct Part<'a> {
    /// What it was called, for a test that the project no longer has.
    name: &'a str,
    slots: BTreeMap<Slot, InSlot<'a>>,
}

#[derive(Default, Clone, Copy)]
struct InSlot<'a> {
    execution: Option<&'a Execution>,
    /// The tester in whose share it is open.
    holder: Option<&'a str>,
}

/// The index of a part's first step in the whole case, and the attempt that counts for the part.
type PartResult<'a> = (usize, Option<&'a Arc<Attempt>>);

#[derive(Default)]
struct Layout<'a> {
    environments: Names,
    parts: FxHashMap<Id, Part<'a>>,
}

impl<'a> Layout<'a> {
    fn part(&mut self, test: Id, name: &'a str) -> &mut Part<'a> {
        self.parts.entry(test).or_insert_with(|| Part { name, ..Part::default() })
    }

    fn want(&mut self, test: Id, name: &'a str, environment: &str) {
        let (environment, example) = split_example(environment);
        let environment = self.environments.index_of(environment);
        self.part(test, name).slots.entry((environment, example)).or_default();
    }

    fn want_chosen_tests(&mut self, project: &Project, cycle: &'a Cycle) {
        for environment in &cycle.choices.environments {
            self.environments.index_of(environment);
        }
        for wanted in &cycle.tests {
            let Some((test, _)) = project.tests.linked(&wanted.test) else { continue };
            self.part(test, wanted.test.as_str());
            for environment in cycle.environments_of(project, wanted) {
                self.want(test, wanted.test.as_str(), &environment);
            }
        }
    }
}

/// The names of the environments, and the cases. A cycle whose tests were not chosen wants those of its runs.
pub fn of_cycle(project: &Project, name: &str, runs: &[RunView], ledger: &Ledger) -> (Vec<String>, Vec<Case>) {
    let mut layout = Layout::default();
    let chosen = project.chosen_cycle(name);
    if let Some(cycle) = chosen {
        layout.want_chosen_tests(project, cycle);
    }
    for execution in ledger.executions() {
        if let Some((_, first)) = execution.kept().next() {
            layout.want(execution.test, first.test.as_str(), &execution.environment);
        }
    }
    let mut holders: FxHashMap<JobKey, &str> = FxHashMap::default();
    for view in runs {
        for step in view.steps() {
            if chosen.is_none() {
                layout.want(step.of.id().unwrap_or_default(), step.of.as_str(), &step.environment);
            }
        }
        for step in steps_left(view, ledger) {
            holders.insert(step.job_key(), &view.run.tester);
        }
    }
    let in_slot = |test: Id, environment: &str| InSlot {
        execution: ledger.get(test, environment),
        holder: holders.get(&(Some(test), Key::of(environment))).copied(),
    };

    let mut by_case: BTreeMap<_, Vec<(Id, Part)>> = BTreeMap::new();
    for (id, mut part) in layout.parts {
        for ((environment, example), slot) in &mut part.slots {
            *slot = in_slot(id, &with_example(&layout.environments.list[*environment], example.as_ref()));
        }
        let case = case_of(project, id);
        let position = match project.tests.place_of(case) {
            Some(place) => (place, "", case),
            None => (Place(u64::MAX), part.name, case),
        };
        by_case.entry(position).or_default().push((id, part));
    }
    let mut cases = Vec::new();
    for ((_, _, id), mut parts) in by_case {
        parts.sort_by_key(|(part, _)| (*part != id, project.tests.place_of(*part)));
        let mut case = joined_case(project, id, &parts);
        if case.cells.is_empty() {
            let slot = (layout.environments.index_of(""), None);
            case.cells.push(joined_cell(slot, &[(0, in_slot(id, ""))]));
        }
        cases.push(case);
    }
    tell_removed_tests_apart(project, &mut cases);
    (layout.environments.list, cases)
}

/// Where another test has taken a removed one's id, nobody may read the verdict as that test's.
fn tell_removed_tests_apart(project: &Project, cases: &mut [Case]) {
    let tests = std::cell::LazyCell::new(|| project.tests.by_name());
    for case in cases.iter_mut().filter(|case| case.is_removed) {
        if tests.contains_key(&Key::of(&case.test.id)) {
            Arc::make_mut(&mut case.test).id += REMOVED;
        }
    }
}

/// The first part of the case that a test belongs to. For most tests, the test itself.
pub fn case_of(project: &Project, test: Id) -> Id {
    /// A sheet can make tests continue each other in a circle.
    const MOST_PARTS: usize = 100;
    let mut case = test;
    for _ in 0..MOST_PARTS {
        match project.tests.get(case).and_then(|part| project.tests.linked(&part.continues)) {
            Some((earlier, _)) => case = earlier,
            None => return case,
        }
    }
    test
}

/// The test with the text that its worst verdict was given for.
fn as_run(project: &Project, id: Id, part: &Part) -> Arc<TestCase> {
    let test = match project.tests.get(id) {
        Some(test) => test.clone(),
        None => Arc::new(TestCase { id: part.name.to_owned(), ..TestCase::default() }),
    };
    let counting = part.slots.values().filter_map(|slot| slot.execution?.counting());
    let worst = counting.filter(|attempt| attempt.outcome.verdict.is_some()).min_by_key(|attempt| attempt.status());
    match worst.and_then(|attempt| project.texts.get(attempt.text?)) {
        Some(text) if !text.is_that_of(&test) => Arc::new(text.in_place_of(&test)),
        _ => test,
    }
}

fn joined_case(project: &Project, id: Id, parts: &[(Id, Part)]) -> Case {
    let mut test = match &parts[0] {
        (first, part) if *first == id => as_run(project, id, part),
        _ => as_run(project, id, &Part::default()),
    };
    let mut by_slot: BTreeMap<Slot, Vec<(usize, InSlot)>> = BTreeMap::new();
    for (part_id, part) in parts {
        let mut first_step = 0;
        if *part_id != id {
            first_step = test.steps.len();
            Arc::make_mut(&mut test).steps.extend(as_run(project, *part_id, part).steps.iter().cloned());
        }
        for (slot, &in_slot) in &part.slots {
            by_slot.entry(slot.clone()).or_default().push((first_step, in_slot));
        }
    }
    let mut cells = Vec::new();
    for (slot, mut of_parts) in by_slot {
        // A part that is wanted in no particular environment is still to be run in this one.
        if parts.iter().any(|(_, part)| part.slots.is_empty()) {
            of_parts.push((0, InSlot::default()));
        }
        cells.push(joined_cell(slot, &of_parts));
    }
    Case { id, test, is_removed: project.tests.get(id).is_none(), cells }
}

/// Each part comes with the index of its first step in the whole case.
fn joined_cell((environment, example): Slot, parts: &[(usize, InSlot)]) -> Cell {
    let mut results: Vec<PartResult> = Vec::new();
    let mut cell = Cell {
        environment,
        example,
        status: Status::NotRun,
        result: None,
        attempts: Vec::new(),
        is_disputed: false,
        is_flaky: false,
        holder: parts.iter().find_map(|(_, part)| part.holder).map(str::to_owned),
    };
    for (first_step, part) in parts {
        let counting = part.execution.and_then(Execution::counting);
        results.push((*first_step, counting.filter(|attempt| attempt.outcome.verdict.is_some())));
        if let Some(execution) = part.execution {
            cell.attempts.extend(attempts_of(execution));
            cell.is_disputed |= execution.is_disputed();
            cell.is_flaky |= execution.is_flaky();
        }
    }
    cell.result = joined_result(&results);
    cell.status = cell.result.as_ref().map_or(Status::NotRun, |result| result.status());
    cell
}

fn attempts_of(execution: &Execution) -> Vec<CellAttempt> {
    let standing = execution.standing();
    let counts = execution.status();
    let mut attempts = Vec::new();
    for (id, attempt) in &execution.attempts {
        let stands = standing.iter().any(|(other, _)| other == id);
        let standing = match stands {
            true if attempt.status() == counts => Standing::Counts,
            true => Standing::Disagrees,
            false if attempt.is_taken_back => Standing::TakenBack,
            false => Standing::Earlier,
        };
        if stands || attempt.outcome.verdict.is_some() || !attempt.follows.is_empty() {
            attempts.push(CellAttempt { id: *id, attempt: attempt.clone(), standing });
        }
    }
    attempts
}

/// The worst verdict of the parts, with the evidence of all.
fn joined_result(parts: &[PartResult]) -> Option<Arc<Attempt>> {
    if let [(_, only)] = parts {
        return only.cloned();
    }
    let worst = parts.iter().filter_map(|(_, result)| *result).min_by_key(|result| result.status())?;
    let is_unfinished = parts.iter().any(|(_, result)| result.is_none()) && worst.status() > Status::NotRun;
    let mut outcome = StepResult {
        verdict: if is_unfinished { None } else { worst.outcome.verdict },
        blocked_by: worst.outcome.blocked_by.clone(),
        ..StepResult::default()
    };
    for (first_step, result) in parts {
        let Some(part) = result.map(|result| &result.outcome) else { continue };
        add_line(&mut outcome.note, &part.note);
        add_line(&mut outcome.actual, &part.actual);
        for defect in &part.defects {
            if !outcome.defects.iter().any(|known| same(known, defect)) {
                outcome.defects.push(defect.clone());
            }
        }
        if !part.step_verdicts.is_empty() {
            outcome.step_verdicts.resize(*first_step, None);
            outcome.step_verdicts.extend(&part.step_verdicts);
        }
        outcome.attachments.extend(part.attachments.iter().cloned());
        outcome.ended = outcome.ended.max(part.ended);
        outcome.preparation = sum_of_measured(outcome.preparation, part.preparation);
        outcome.steps = sum_of_measured(outcome.steps, part.steps);
    }
    Some(Arc::new(Attempt { outcome, ..Attempt::clone(worst) }))
}

fn add_line(text: &mut String, line: &str) {
    if text.is_empty() {
        *text = line.to_owned();
    } else if !line.is_empty() && text != line {
        *text = format!("{text}\n{line}");
    }
}

fn sum_of_measured(one: Option<Millis>, other: Option<Millis>) -> Option<Millis> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one + other),
        _ => one.or(other),
    }
}
