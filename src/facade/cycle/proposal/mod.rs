//! Plans the cycle that the choices for a build come to.

mod choice;
mod outlook;
#[cfg(test)]
mod tests;

use std::time::Duration;

use rustc_hash::FxHashSet;

pub use self::choice::{Additions, BuildChoice};
pub use self::outlook::Forecast;
use self::outlook::Outlook;
use super::{CycleForm, Listing};
use crate::core::execution::run::RunView;
use crate::core::execution::run::job::JobKey;
use crate::core::execution::{choose, history};
use crate::core::model::{Millis, limits, now};
use crate::error::{At, Result, refuse};
use crate::facade::planning::{Shared, Team};
use crate::facade::{Cancel, Edit, Prefer, ProjectView, Request};

/// The figures follow what is typed, so the search is short.
const TIME_TO_PLAN: Duration = Duration::from_secs(1);
/// Environments and examples make a share longer than its plan, so the plan's time box is found by trying.
const MOST_TRIES: usize = 4;
const FULL_ENOUGH: f64 = 0.8;
/// A name for the cycle that is only tried.
const TRIED_CYCLE: &str = "\0";

pub struct Proposal {
    /// "24 tests, done in 1 h 55 min by 2 testers."
    pub answer: String,
    /// What is left out and assumed, and how the choice would have done before.
    pub remarks: Vec<String>,
    /// `None` until the project has verdicts.
    pub forecast: Option<Forecast>,
    /// Both the riskiest first.
    pub kept: Listing,
    pub left_out: Listing,
    shared: Shared,
    time_box: Option<Millis>,
}

/// A cycle that was made on a copy of the project.
struct Trial {
    shared: Shared,
    /// The time until the last tester is through.
    finish: Millis,
    executions: FxHashSet<JobKey>,
}

/// A number stands for that many testers with no names.
fn team_of(form: &CycleForm) -> Result<Team> {
    let (testers, names) = match form.testers.trim().parse() {
        Ok(testers) => (testers, Vec::new()),
        Err(_) => {
            let names = form.choices()?.testers;
            (names.len().max(1), names)
        }
    };
    limits::at_most(testers, limits::TESTERS, "testers")?;
    Ok(Team { testers, names, budget: None, repeats_prerequisites: true })
}

fn make_cycle(form: &CycleForm, shared: &Shared) -> Edit {
    let shares = shared.plans.iter().enumerate().map(|(tester, plan)| (shared.team.name_of(tester), plan.clone()));
    Edit::cycle_from_plans(form.clone(), shares.collect())
}

impl ProjectView {
    /// Takes a second or so.
    pub fn propose_cycle(&self, form: &CycleForm, choice: &BuildChoice) -> Result<Proposal> {
        let project = self.project();
        let form = CycleForm { name: TRIED_CYCLE.into(), ..choice.applied_to(form) };
        let time_box = match choice.time_box.trim() {
            "" => None,
            typed => Some(Millis::parse_unlimited(typed, Millis::MINUTE).at("the time box")?),
        };
        let cycles = history::verdicts_by_cycle(project);
        let chosen = choice.chosen(project, &form, &cycles)?;
        let tests = project.tests.iter().filter(|(id, _)| chosen.all.contains(id));
        let request = Request {
            tests: tests.map(|(_, test)| test.id.clone()).collect(),
            retest: choice.retests,
            changed: choice.change.clone(),
            prefer: if choice.puts_riskiest_first { Prefer::Risk } else { Prefer::Listed },
            time_limit: TIME_TO_PLAN,
            ..Request::default()
        };
        let trial = self.fit_to_time_box(&form, &request, time_box)?;
        let evidence = request.evidence(project, &cycles)?;
        let outlook = Outlook { project, cycles: &cycles, choice, chosen, estimates: evidence.estimates(), evidence };
        Ok(outlook.proposal(trial, time_box))
    }

    fn fit_to_time_box(&self, form: &CycleForm, request: &Request, time_box: Option<Millis>) -> Result<Trial> {
        let environments = form.choices()?.environments.len().max(1) as i64;
        let mut team = Team { budget: time_box.map(|time| Millis(time.0 / environments)), ..team_of(form)? };
        let mut fitting = None;
        for _ in 0..MOST_TRIES {
            let shared = self.share(request, &team, &Cancel::default())?;
            if shared.plans.iter().all(|plan| plan.order().is_empty()) {
                break;
            }
            let trial = self.try_out(form, shared)?;
            let Some(time_box) = time_box else { return Ok(trial) };
            let filled = trial.finish.seconds() / time_box.seconds();
            team.budget = Some(Millis((trial.shared.finish().0 as f64 / filled) as i64 - 1));
            if trial.finish <= time_box {
                let can_grow = environments > 1 && filled < FULL_ENOUGH && !trial.shared.left_out().is_empty();
                fitting = Some(trial);
                if !can_grow {
                    break;
                }
            }
        }
        match fitting {
            Some(fitting) => Ok(fitting),
            None => refuse!("no test was found to fit the time box"),
        }
    }

    fn try_out(&self, form: &CycleForm, shared: Shared) -> Result<Trial> {
        let mut tried = self.project().begin();
        (make_cycle(form, &shared).work)(&mut tried)?;
        let mut trial = Trial { shared, finish: Millis(0), executions: FxHashSet::default() };
        for share in RunView::all(&tried).iter().filter(|view| view.run.cycle == TRIED_CYCLE) {
            trial.finish = trial.finish.max(share.time_left(&tried, now()));
            trial.executions.extend(share.steps().map(|step| step.job_key()));
        }
        Ok(trial)
    }
}

impl Proposal {
    /// The name and the build in `form` may be newer than the plans, which do not depend on them.
    pub fn make(&self, form: &CycleForm, choice: &BuildChoice) -> Edit {
        let Edit { label, work } = make_cycle(&choice.applied_to(form), &self.shared);
        // With several environments, each plan had only a part of the time box.
        let (title, time_box, change) = (form.name.clone(), self.time_box, choice.change.clone());
        Edit::new(label, move |transaction| {
            let first_share = work(transaction)?;
            choose::note_planning(transaction, &title, time_box, &change)?;
            Ok(first_share)
        })
    }
}
