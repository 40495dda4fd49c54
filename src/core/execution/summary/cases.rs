//! Lays a cycle's results out by case and environment, and joins the parts of split tests.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Case, Cell};
use crate::core::execution::results::Names;
use crate::core::model::cycle::{Attempt, Cycle, Status};
use crate::core::model::example::{names_in, split_example};
use crate::core::model::{Id, Link, Millis, Place, Project, StepResult, TestCase, same};

/// The index of an environment, and the number of an example in it.
type Slot = (usize, Option<usize>);

/// One test, which may be a part of a case.
#[derive(Default)]
struct Part {
    /// The name that it was recorded under.
    name: String,
    /// The latest result, if there is one.
    latest: BTreeMap<Slot, Option<Arc<Attempt>>>,
}

/// The index of a part's first step in the whole case, and the part's result.
type PartResult<'a> = (usize, Option<&'a Arc<Attempt>>);

#[derive(Default)]
struct Layout {
    environments: Names,
    parts: FxHashMap<Id, Part>,
}

impl Layout {
    fn part(&mut self, test: &Link<TestCase>) -> &mut Part {
        // A run of an earlier release may hold a test that was gone before tests had permanent ids.
        let id = test.id().unwrap_or_else(|| Id(crc32fast::hash(test.as_bytes()).into()));
        self.parts.entry(id).or_insert_with(|| Part { name: test.to_string(), ..Part::default() })
    }

    fn latest(&mut self, test: &Link<TestCase>, environment: &str) -> &mut Option<Arc<Attempt>> {
        let (environment, example) = split_example(environment);
        let environment = self.environments.index_of(environment);
        self.part(test).latest.entry((environment, example)).or_default()
    }
}

/// The names of the environments, and the cases.
pub fn of_cycle(project: &Project, name: &str, results: &[Arc<Attempt>]) -> (Vec<String>, Vec<Case>) {
    let mut layout = Layout::default();
    match project.chosen_cycle(name) {
        Some(cycle) => want_chosen_tests(&mut layout, project, cycle),
        None => want_tests_of_runs(&mut layout, project, name),
    }
    for result in results {
        let latest = layout.latest(&result.test, &result.environment);
        if result.outcome.verdict.is_some() && latest.as_ref().is_none_or(|known| known.rank() <= result.rank()) {
            *latest = Some(result.clone());
        }
    }

    let mut by_case: BTreeMap<(Place, String, Id), Vec<(Id, Part)>> = BTreeMap::new();
    for (id, part) in layout.parts {
        let case = case_of(project, id);
        let position = match project.tests.place_of(case) {
            Some(place) => (place, String::new(), case),
            None => (Place(u64::MAX), part.name.clone(), case),
        };
        by_case.entry(position).or_default().push((id, part));
    }
    let mut cases = Vec::new();
    for ((_, _, id), mut parts) in by_case {
        parts.sort_by_key(|(part, _)| (*part != id, project.tests.place_of(*part)));
        let mut case = joined_case(project, id, &parts);
        if case.cells.is_empty() {
            let environment = layout.environments.index_of("");
            case.cells.push(Cell { environment, example: None, status: Status::NotRun, result: None });
        }
        cases.push(case);
    }
    (layout.environments.list, cases)
}

fn want_chosen_tests(layout: &mut Layout, project: &Project, cycle: &Cycle) {
    let environments = &cycle.choices.environments;
    for environment in environments {
        layout.environments.index_of(environment);
    }
    for wanted in cycle.tests.iter().filter(|wanted| project.tests.linked(&wanted.test).is_some()) {
        layout.part(&wanted.test);
        for environment in wanted.environments.iter().filter_map(|&index| environments.get(index)) {
            for name in names_in(environment, wanted.examples) {
                layout.latest(&wanted.test, &name);
            }
        }
        if environments.is_empty() && wanted.examples > 0 {
            for name in names_in("", wanted.examples) {
                layout.latest(&wanted.test, &name);
            }
        }
    }
}

fn want_tests_of_runs(layout: &mut Layout, project: &Project, name: &str) {
    for step in project.run_steps.values() {
        if let Some(run) = project.runs.get(step.run)
            && same(run.cycle_name(), name)
        {
            layout.latest(&step.of, step.environment_in(run));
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

fn joined_case(project: &Project, id: Id, parts: &[(Id, Part)]) -> Case {
    let mut test = match project.tests.get(id) {
        Some(test) => test.clone(),
        None => Arc::new(TestCase { id: parts[0].1.name.clone(), ..TestCase::default() }),
    };
    let mut by_environment: BTreeMap<Slot, Vec<PartResult>> = BTreeMap::new();
    for (part_id, part) in parts {
        let mut first_step = 0;
        if *part_id != id
            && let Some(later) = project.tests.get(*part_id)
        {
            first_step = test.steps.len();
            Arc::make_mut(&mut test).steps.extend(later.steps.iter().cloned());
        }
        for (&slot, latest) in &part.latest {
            by_environment.entry(slot).or_default().push((first_step, latest.as_ref()));
        }
    }
    let mut cells = Vec::new();
    for ((environment, example), mut results) in by_environment {
        // A part that is wanted in no particular environment is still to be run in this one.
        if parts.iter().any(|(_, part)| part.latest.is_empty()) {
            results.push((0, None));
        }
        let result = joined_result(&results);
        cells.push(Cell {
            environment,
            example,
            status: result.as_ref().map_or(Status::NotRun, |it| it.status()),
            result,
        });
    }
    Case { id, test, cells }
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
