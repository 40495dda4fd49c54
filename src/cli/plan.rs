//! `runorder plan`: prints a plan as text or JSON, and writes the files that were asked for.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;

use super::plan_args::PlanArgs;
use super::plan_text;
use super::terminal::{cancel_on_ctrl_c, table, warn, with_progress};
use crate::facade::cycle::CycleForm;
use crate::facade::guide::TitledGuide;
use crate::facade::planning::{Comparison, Planning, Team, numbered};
use crate::facade::prioritize::{PlanView, ResultView};
use crate::facade::{self, Cancel, Edit, Error, Plan, ProjectView, Request, Result};

pub fn run(args: &PlanArgs) -> Result<String> {
    for path in &args.guide {
        TitledGuide::check_path(path, &TitledGuide::GUIDE_ENDINGS)?;
    }
    for path in &args.checklist {
        TitledGuide::check_path(path, &TitledGuide::CHECKLIST_ENDINGS)?;
    }
    for path in &args.hand_back {
        TitledGuide::check_path(path, &TitledGuide::HAND_BACK_ENDINGS)?;
    }
    let outputs = args.guide.iter().chain(&args.checklist).chain(&args.hand_back);
    let project = super::sources::read(&args.sources)?.view();
    for path in outputs {
        project.check_output(path)?;
    }
    if let Some(cycle) = &args.into_cycle {
        check_is_one_project(&args.sources.paths)?;
        project.check_new_cycle(cycle)?;
    }
    let mut request = args.request()?;
    let tests = project.count_chosen(&request)?;
    request.technique = args.search.technique(tests);
    let cancel = cancel_on_ctrl_c();
    if let Some(team) = args.team() {
        return share(args, &project, &request, &team, &cancel);
    }
    if args.compare {
        let techniques = args.search.techniques(tests);
        let limit = request.time_limit.saturating_mul(techniques.len() as u32);
        let comparisons = with_progress(limit, String::new, || project.compare(&request, &techniques, &cancel))?;
        return Ok(comparison(&comparisons, args.json));
    }
    let began = Instant::now();
    let planning = Planning::new(&project, &request)?;
    let status = || {
        let (cost, bound) = planning.cost_and_bound();
        format!("best {cost}, at least {bound}")
    };
    let limit = request.time_limit.saturating_sub(began.elapsed()).max(request.time_limit / 2);
    let plan = with_progress(limit, status, || planning.run(limit, &cancel))?;
    warn(plan.notices());
    write_files(args, &plan, None)?;
    make_cycle(args, vec![(request.tester.clone(), plan.clone())])?;
    if args.json {
        return Ok(plan.json(args.choices));
    }
    Ok(plan_text::of_plan(&PlanView::of(plan)?, args.choices))
}

fn share(args: &PlanArgs, project: &ProjectView, request: &Request, team: &Team, cancel: &Cancel) -> Result<String> {
    let shared = with_progress(request.time_limit, String::new, || project.share(request, team, cancel))?;
    warn(&shared.notices);
    warn(shared.why_uneven());
    let by_tester = args.testers.is_some() || !team.names.is_empty();
    for (tester, plan) in shared.plans.iter().enumerate() {
        write_files(args, plan, if by_tester { Some((tester + 1, team.name_of(tester))) } else { None })?;
    }
    let name_of = |tester| if by_tester { team.name_of(tester) } else { request.tester.clone() };
    make_cycle(args, (0..).map(name_of).zip(shared.plans.iter().cloned()).collect())?;
    if args.json {
        return Ok(shared.json(by_tester, args.choices));
    }
    Ok(plan_text::of_team(&ResultView::of_team(shared)?, args.choices))
}

fn check_is_one_project(sources: &[PathBuf]) -> Result<()> {
    match sources {
        [only] if facade::is_project(only) => Ok(()),
        _ => Err(Error::new("--into-cycle needs one project as its source: import the tests first")),
    }
}

/// Each plan comes with its tester.
fn make_cycle(args: &PlanArgs, plans: Vec<(String, Plan)>) -> Result<()> {
    let Some(name) = &args.into_cycle else { return Ok(()) };
    let mut workspace = super::cycle::open(&args.sources.paths[0])?;
    let form = CycleForm { runs_examples: true, ..workspace.view().cycle_form(name) };
    workspace.apply(Edit::cycle_from_plans(form, plans)).map(drop)
}

/// `tester` is a number, from 1, and a name.
fn write_files(args: &PlanArgs, plan: &Plan, tester: Option<(usize, String)>) -> Result<()> {
    if args.guide.is_empty() && args.checklist.is_empty() && args.hand_back.is_empty() {
        return Ok(());
    }
    let mut title = args.sources.paths[0].file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if let Some((_, name)) = &tester {
        title += &format!(", {name}");
    }
    let guide = plan.titled_guide(&title)?;
    let own = |path: &Path| match &tester {
        Some((number, _)) => numbered(path, *number),
        None => path.to_owned(),
    };
    for path in &args.guide {
        guide.save_guide(&own(path))?;
    }
    for path in &args.checklist {
        guide.save_checklist(&own(path))?;
    }
    for path in &args.hand_back {
        guide.hand_back_for_platform(args.platform.as_deref().unwrap_or_default(), &own(path))?;
    }
    Ok(())
}

fn comparison(comparisons: &[Comparison], as_json: bool) -> String {
    if as_json {
        let row = |row: &Comparison| json!({"technique": row.technique, "seconds": row.preparation, "lower_bound": row.lower_bound, "search_seconds": row.search_time});
        return json!({"techniques": comparisons.iter().map(row).collect::<Vec<_>>()}).to_string();
    }
    let mut rows = vec![["Technique", "Preparation", "Search", ""].map(String::from).to_vec()];
    for row in comparisons {
        let preparation = format!("{} s", row.preparation.cell());
        rows.push(vec![row.technique.into(), preparation, row.search_time.to_string(), row.standing.clone()]);
    }
    table(rows)
}
