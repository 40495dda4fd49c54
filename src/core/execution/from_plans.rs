//! Makes a cycle of plans, with each plan's order as its tester's share.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::choose::{save_cycle, wanted_tests};
use super::list;
use super::run::job::Job;
use super::run::planner::Planner;
use super::summary::case_of;
use crate::core::model::cycle::{Cycle, CycleChoices, CycleRule};
use crate::core::model::example::without_example;
use crate::core::model::{Id, PlacedTest, Project, Run, SavedPlan, Transaction, now, same, some_of};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

pub struct PlannedShare {
    pub tester: String,
    pub plan: SavedPlan,
}

/// Of the tests that `choices` want, the cycle has those that are planned. Gives the id of the first share.
pub fn make_cycle(
    transaction: &mut Transaction,
    title: &str,
    build: &str,
    mut choices: CycleChoices,
    shares: &[PlannedShare],
) -> Result<Option<Id>> {
    list::check_is_free(transaction, title)?;
    let steps = || shares.iter().flat_map(|share| &share.plan.steps);
    let gone: Vec<_> = steps().map(|step| &step.test).filter(|test| transaction.tests.linked(test).is_none()).collect();
    if !gone.is_empty() {
        refuse!("the plan has tests that were removed since, so prioritize again: {}", some_of(gone));
    }
    if steps().next().is_none() {
        refuse!("the plan has no tests");
    }
    let cases = steps().filter_map(|step| step.test.id()).map(|test| case_of(transaction, test)).collect();
    transaction.linker().bind(&mut choices);
    keep_to(transaction, &mut choices, &cases);
    choices.testers = shares.iter().map(|share| share.tester.clone()).filter(|name| !name.is_empty()).collect();
    save_cycle(transaction, title, build, choices)?;

    let project = Project::clone(transaction);
    let Some(cycle) = project.chosen_cycle(&list::find(&project, title)?.name) else { return Ok(None) };
    let mut first = None;
    let mut started = now();
    for PlannedShare { tester, plan } in shares {
        let (jobs, placed) = in_every_environment(&project, cycle, plan);
        if jobs.is_empty() {
            continue;
        }
        let is_saved = project.plans.named(&plan.name).is_some();
        let run = Run {
            cycle: cycle.name.clone(),
            tester: tester.clone(),
            build: cycle.build.clone(),
            plan: if is_saved { plan.name.as_str().into() } else { Default::default() },
            model: Some(plan.model),
            started,
        };
        // With the times that it was planned with, so that the share has the plan's total.
        let as_planned = Run { tester: plan.tester.clone(), ..run.clone() };
        let cancel = Cancel::default();
        let steps =
            Planner::new(&project, &as_planned, started, &cancel).steps_as_placed(&jobs, &placed, &plan.start)?;
        let id = transaction.put(None, run);
        super::run::append(transaction, id, steps);
        first = first.or(Some(id));
        // The moment keeps the shares in order.
        started += 1;
    }
    Ok(first)
}

/// Where the rules want other tests too, they are replaced by ones that name just `cases`.
fn keep_to(project: &Project, choices: &mut CycleChoices, cases: &FxHashSet<Id>) {
    let mut wanted = wanted_tests(project, choices);
    wanted.retain(|wanted| wanted.test.id().is_some_and(|test| case_of(project, test) == test));
    if wanted.iter().all(|wanted| wanted.test.id().is_some_and(|test| cases.contains(&test)))
        && wanted.len() == cases.len()
    {
        return;
    }
    let everywhere: Vec<usize> = (0..choices.environments.len()).collect();
    let environments: FxHashMap<_, _> = wanted.iter().map(|wanted| (wanted.test.id(), &wanted.environments)).collect();
    let mut rules: BTreeMap<&Vec<usize>, CycleRule> = BTreeMap::new();
    for (id, _) in project.tests.iter().filter(|(id, _)| cases.contains(id)) {
        let indices = environments.get(&Some(id)).copied().unwrap_or(&everywhere);
        let rule = rules.entry(indices).or_default();
        rule.tests.extend(project.tests.link_to(id));
        if *indices != everywhere {
            rule.environments = indices.iter().map(|&index| choices.environments[index].clone()).collect();
        }
    }
    choices.rules = rules.into_values().collect();
    choices.lists_a_plan = true;
}

/// The plan's order once in each environment. Where a change of environment keeps the bench, each setup is done once.
fn in_every_environment(project: &Project, cycle: &Cycle, plan: &SavedPlan) -> (Vec<Job>, Vec<PlacedTest>) {
    let wanted: FxHashMap<_, _> = cycle.tests.iter().map(|wanted| (wanted.test.id(), wanted)).collect();
    let setup_groups = plan.steps.iter().map(|step| step.setup_group + 1).max().unwrap_or(0);
    let mut steps = Vec::new();
    for step in &plan.steps {
        let (Some((id, test)), Some(wanted)) = (project.tests.linked(&step.test), wanted.get(&step.test.id())) else {
            continue;
        };
        let mut names = cycle.environments_of(project, wanted);
        if names.is_empty() {
            names.push(String::new());
        }
        for name in names {
            let environments = &cycle.choices.environments;
            let environment = environments.iter().position(|known| same(known, without_example(&name))).unwrap_or(0);
            let mut placed = step.clone();
            if cycle.choices.environment_change.is_flag {
                placed.setup_group += environment * setup_groups;
            }
            steps.push((environment, Job::new(id, test, &name), placed));
        }
    }
    steps.sort_by_key(|(environment, _, placed)| (placed.setup_group, *environment));
    steps.into_iter().map(|(_, job, placed)| (job, placed)).unzip()
}
