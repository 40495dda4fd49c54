//! `runorder plan`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::plan_args::PlanArgs;
use super::terminal::{cancel_on_ctrl_c, table, warn, with_progress};
use crate::facade::{
    self, Cancel, Millis, Plan, Planning, Project, Request, Result, TitledGuide, counted, some_of, ties_in_words,
};

pub fn run(args: &PlanArgs) -> Result<String> {
    args.guide.iter().try_for_each(|path| TitledGuide::check_path(path, &TitledGuide::GUIDE_ENDINGS))?;
    args.hand_back.iter().try_for_each(|path| TitledGuide::check_path(path, &TitledGuide::HAND_BACK_ENDINGS))?;
    let workspace = super::sources::read(&args.sources)?;
    let (project, search) = (workspace.project(), &args.search);
    let mut request = Request {
        suites: args.suite.clone(),
        pins: args.pin.clone(),
        time_limit: search.time_limit,
        seed: search.seed,
        ..args.bench.request(&args.tests)
    };
    let tests = request.chosen(project)?.len();
    request.technique = search.technique(tests);
    let cancel = cancel_on_ctrl_c();
    if args.testers.is_some() || args.budget.is_some() {
        return share(args, project, &request, &cancel);
    }
    let searched = |planning: &Planning| {
        let status = || format!("best {}, at least {}", planning.cost_and_bound().0, planning.cost_and_bound().1);
        with_progress(request.time_limit, status, || planning.run(request.time_limit, &cancel))
            .map(|()| planning.plan())
    };
    let planning = Planning::new(project, &request)?;
    let plan = searched(&planning)?;
    warn(plan.notices());
    if args.compare {
        let by = |technique| {
            if technique == request.technique {
                Ok(plan.clone())
            } else {
                searched(&planning.with_technique(technique)?)
            }
        };
        return Ok(comparison(&search.techniques(tests).into_iter().map(by).collect::<Result<Vec<_>>>()?, args.json));
    }
    write_files(args, &plan, None)?;
    Ok(if args.json { plan.json(args.choices).to_string() } else { readable(&plan, args.choices) })
}

fn share(args: &PlanArgs, project: &Project, request: &Request, cancel: &Cancel) -> Result<String> {
    let shared = with_progress(request.time_limit, String::new, || {
        facade::share(project, request, args.testers.unwrap_or(1), args.budget, cancel)
    })?;
    warn(&shared.notices);
    shared
        .plans
        .iter()
        .zip(1..)
        .try_for_each(|(plan, tester)| write_files(args, plan, args.testers.map(|_| tester)))?;
    if args.json {
        return Ok(facade::shares_json(&shared, args.testers.is_some(), args.choices).to_string());
    }
    let mut text = format!(
        "Finished after {}: {}\n",
        shared.finish,
        if shared.is_exact { "proved best" } else { "the best found" }
    );
    for (plan, tester) in shared.plans.iter().zip(1..) {
        if args.testers.is_some() {
            _ = writeln!(
                text,
                "\n== Tester {tester}, on a bench of their own: {} in all",
                Millis(plan.solution.whole_time())
            );
        }
        text += &readable(plan, args.choices);
    }
    if !shared.left_out.is_empty() {
        _ = writeln!(
            text,
            "\nLeft out: {}",
            shared.left_out.iter().map(|test| test.id.as_str()).collect::<Vec<_>>().join(", ")
        );
    }
    Ok(text)
}

fn write_files(args: &PlanArgs, plan: &Plan, tester: Option<usize>) -> Result<()> {
    if args.guide.is_empty() && args.hand_back.is_empty() {
        return Ok(());
    }
    let name = args.sources.paths[0].file_stem().unwrap_or_default().to_string_lossy();
    let titled_guide =
        plan.titled_guide(&tester.map_or_else(|| name.to_string(), |tester| format!("{name}, tester {tester}")))?;
    let own = |path: &Path| tester.map_or_else(|| PathBuf::from(path), |tester| facade::numbered(path, tester));
    args.guide.iter().try_for_each(|path| titled_guide.save_guide(&own(path)))?;
    args.hand_back.iter().try_for_each(|path| titled_guide.hand_back(&own(path)))
}

fn comparison(plans: &[Plan], as_json: bool) -> String {
    let (name, cost) = (|plan: &Plan| plan.solution.technique.name(), |plan: &Plan| Millis(plan.solution.cost()));
    let took = |plan: &Plan| Millis(plan.solution.search_time.as_millis() as i64);
    if as_json {
        let row = |plan: &Plan| json!({"technique": name(plan), "seconds": cost(plan), "lower_bound": Millis(plan.solution.bound()), "search_seconds": took(plan)});
        return json!({"techniques": plans.iter().map(row).collect::<Vec<_>>()}).to_string();
    }
    let rows = plans.iter().map(|plan| {
        vec![name(plan).into(), format!("{} s", cost(plan).cell()), took(plan).to_string(), plan.standing()]
    });
    table([["Technique", "Preparation", "Search", ""].map(String::from).to_vec()].into_iter().chain(rows))
}

fn readable(plan: &Plan, with_choices: bool) -> String {
    let (outcome, suite) = (&plan.solution, &plan.solution.suite);
    let saving = plan.saving().map(|saving| format!(" {saving} ({}).", Millis(outcome.listed))).unwrap_or_default();
    let mut text = format!("{} of preparation.{saving} {}.\n", Millis(outcome.cost()), plan.standing());
    for (setup_group, number) in outcome.setup_groups.iter().zip(1..) {
        let setups =
            facade::setups_in_words(suite, setup_group).map(|setups| format!(" ({setups})")).unwrap_or_default();
        _ = writeln!(text, "\nSetup group {number}{setups}");
        for (group, number) in setup_group.groups.iter().zip(1..) {
            _ = writeln!(
                text,
                "Group {number}: {}, {}, {}",
                counted(group.problem.len(), "test"),
                Millis(group.cost),
                ties_in_words(group)
            );
            let step = |(position, (&test, cost)): (usize, (&usize, i64))| {
                let case = &suite.cases[group.problem.members[test]].test;
                let with_best_devices =
                    group.devices(suite, test).into_iter().filter(|(own, number)| own.number != *number);
                let mut remarks: Vec<String> =
                    with_best_devices.map(|(own, number)| format!("{} {number} as {own}", own.role)).collect();
                let others = || {
                    group
                        .ties
                        .choices(position)
                        .into_iter()
                        .filter(|&other| other != test)
                        .map(|other| suite.id(group.problem.members[other]))
                };
                remarks
                    .extend((with_choices && others().next().is_some()).then(|| format!("or {}", some_of(others()))));
                vec![
                    format!("{:>3}", position + 1),
                    case.id.clone(),
                    Millis(cost).to_string(),
                    case.description.clone(),
                    remarks.join("; "),
                ]
            };
            text += &table(
                group.sequence.order.iter().zip(group.problem.step_costs(&group.sequence)).enumerate().map(step),
            );
        }
    }
    text
}
