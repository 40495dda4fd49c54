//! Shares out what is left of a cycle, from each tester's own bench.
//!
//! The tests are first split as if every bench were fresh. Each part goes to the tester whose bench suits it best.
//! From there, tests move between the testers where that brings the finish forward on the benches as they are.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::left::{Left, jobs_left};
use super::{barred, list};
use crate::core::execution::run::job::{Job, JobKey};
use crate::core::execution::run::planner::{Planner, Sharer, Standing};
use crate::core::execution::run::{self, RunView};
use crate::core::model::cycle::Cycle;
use crate::core::model::example::{Outlines, is_same_but_for_example};
use crate::core::model::{
    Amount, Entry, Id, Key, Kind, Millis, Model, Moment, Project, Run, RunStep, Transaction, Verdict, now, same,
};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

/// What [`SharedOut::apply`] will do.
pub struct SharedOut {
    cycle: String,
    testers: Vec<String>,
    lacking: Vec<(String, String)>,
    /// The open steps of all the cycle's shares, but for those that testers are at.
    replaced: Vec<Id>,
    shares: Vec<Share>,
}

struct Share {
    /// `None` for a tester who has none yet.
    id: Option<Id>,
    run: Run,
    steps: Vec<RunStep>,
}

/// A tester's share so far, as if the step that they are at had passed.
struct Bench {
    view: RunView,
    is_new: bool,
    kept_step: Option<(Id, JobKey)>,
    /// What is left of that step, as planned.
    busy: Millis,
    standing: Standing,
}

impl SharedOut {
    pub fn of(
        project: &Project,
        title: &str,
        testers: &[String],
        lacking: &[(String, String)],
        left: Left,
        limit: Duration,
        cancel: &Cancel,
    ) -> Result<Self> {
        let Some(cycle) = project.chosen_cycle(&list::find(project, title)?.name) else {
            refuse!("choose the cycle's tests first");
        };
        if testers.is_empty() {
            refuse!("name at least one tester");
        }
        let now = now();
        let mut views = RunView::all(project);
        views.retain(|view| same(&view.run.cycle, &cycle.name));
        let mut benches: Vec<Bench> =
            testers.iter().map(|tester| Bench::of(project, cycle, &views, tester, now)).collect();
        take_over_shared_data(project, &views, &mut benches);
        let kept: FxHashMap<Id, JobKey> = benches.iter().filter_map(|bench| bench.kept_step.clone()).collect();
        let mut jobs = jobs_left(project, cycle, left);
        jobs.retain(|job| !kept.values().any(|key| *key == job.key()));
        keep_planned_order(&mut jobs, &views);

        let team = Run { cycle: cycle.name.clone(), model: model_of(&views), ..Run::default() };
        let planner = Planner::new(project, &team, now, cancel);
        let owners = split(project, &planner, &jobs, &benches, lacking, limit / 2)?;
        let mut shares = Vec::new();
        for (tester, bench) in benches.into_iter().enumerate() {
            let own_jobs: Vec<Job> =
                jobs.iter().zip(&owners).filter(|(_, owner)| **owner == tester).map(|(job, _)| job.clone()).collect();
            let own_limit = limit / 2 / testers.len() as u32;
            let steps = Planner::new(project, &bench.view.run, now, cancel).steps(
                &own_jobs,
                None,
                &bench.standing,
                own_limit,
            )?;
            let id = if bench.is_new { None } else { Some(bench.view.id) };
            shares.push(Share { id, run: Run::clone(&bench.view.run), steps });
        }
        let open_steps =
            views.iter().flat_map(|view| &view.rows).filter(|(id, step)| step.is_open() && !kept.contains_key(id));
        Ok(Self {
            cycle: cycle.name.clone(),
            testers: testers.to_vec(),
            lacking: lacking.to_vec(),
            replaced: open_steps.map(|(id, _)| *id).collect(),
            shares,
        })
    }

    /// A test that was concluded while this was worked out is not handed out again.
    pub fn apply(self, transaction: &mut Transaction) {
        let mut concluded = FxHashSet::default();
        let mut outcomes = FxHashMap::default();
        let project = Project::clone(transaction);
        let mut outlines = Outlines::of(&project);
        for id in self.replaced {
            let Some(step) = transaction.run_steps.get(id).cloned() else { continue };
            let job = (step.of.id(), Key::of(&outlines.name_of_step(&step)));
            if step.is_open() {
                outcomes.insert(job, step.outcome.clone());
                transaction.delete(id);
            } else {
                concluded.insert(job);
            }
        }
        for Share { id, run, mut steps } in self.shares {
            steps.retain(|step| !concluded.contains(&step.job_key()));
            for step in &mut steps {
                step.outcome = outcomes.remove(&step.job_key()).unwrap_or_default();
            }
            if !steps.is_empty() {
                let id = transaction.put(id, run);
                run::append(transaction, id, steps);
            }
        }
        let id = Cycle::id_of(&self.cycle);
        if let Some(mut cycle) = transaction.cycles.get(id).map(|cycle| Cycle::clone(cycle)) {
            cycle.lacking = self.lacking;
            for tester in self.testers {
                if !cycle.choices.testers.iter().any(|known| same(known, &tester)) {
                    cycle.choices.testers.push(tester);
                }
            }
            transaction.put(Some(id), cycle);
        }
    }
}

/// The search stays near the order that it is given, so the plan's preferences and moves hold where they cost nothing.
fn keep_planned_order(jobs: &mut [Job], shares: &[RunView]) {
    let mut positions: FxHashMap<JobKey, usize> = FxHashMap::default();
    for step in shares.iter().flat_map(RunView::steps) {
        let next = positions.len();
        positions.entry(step.job_key()).or_insert(next);
    }
    jobs.sort_by_cached_key(|job| positions.get(&job.key()).copied().unwrap_or(usize::MAX));
}

/// What a tester who has left did to shared data is still there for the others.
fn take_over_shared_data(project: &Project, shares: &[RunView], benches: &mut [Bench]) {
    for share in shares {
        if benches.iter().any(|bench| bench.view.id == share.id) {
            continue;
        }
        let mut left = share.believed_bench(project).entries();
        left.retain(|entry| {
            project.data_of(&entry.name).is_some_and(|data| data.shared && data.kind != Kind::Resource)
        });
        for bench in benches.iter_mut() {
            let own = &mut bench.standing.bench;
            for entry in &left {
                if !own.iter().any(|held| held.is_about_the_same(entry)) {
                    own.push(entry.clone());
                }
            }
        }
    }
}

fn model_of(shares: &[RunView]) -> Option<Model> {
    shares.iter().find_map(|view| view.run.model)
}

impl Bench {
    /// A tester who has begun is probably in the middle of a test, so that step stays theirs.
    fn of(project: &Project, cycle: &Cycle, views: &[RunView], tester: &str, now: Moment) -> Self {
        let known = views.iter().rfind(|view| same(&view.run.tester, tester));
        let mut view = known.cloned().unwrap_or_else(|| {
            let run = Run {
                cycle: cycle.name.clone(),
                tester: tester.to_owned(),
                build: cycle.build.clone(),
                model: model_of(views),
                started: now,
                ..Run::default()
            };
            RunView { id: Id::default(), run: Arc::new(run), rows: Vec::new() }
        });
        view.rework_current_step(project);
        let has_begun = view.steps().any(|step| !step.is_open() || step.outcome.preparation.is_some());
        let mut kept_step = None;
        let mut busy = Millis(0);
        if has_begun && let Some(current) = view.current() {
            let (id, step) = &mut view.rows[current];
            kept_step = Some((*id, step.job_key()));
            busy = step.preparation_left() + step.test.duration();
            let step = Arc::make_mut(step);
            step.outcome.verdict = Some(Verdict::Pass);
            step.outcome.ended = Some(now);
        }
        view.rows.retain(|(_, step)| !step.is_open());
        Self { standing: Standing::in_run(project, &view), view, is_new: known.is_none(), kept_step, busy }
    }

    /// Whether the job runs after a test that was done on this bench, or is in a cluster that was begun on it.
    fn is_bound_to(&self, job: &Job) -> bool {
        let mut predecessors =
            job.test.after.iter().filter_map(|test| self.standing.predecessors.step_of(test, &job.environment));
        let is_in_last_cluster = self.view.steps().next_back().is_some_and(|last| {
            !last.test.cluster.is_empty()
                && last.test.cluster == job.test.cluster
                && is_same_but_for_example(&last.environment, &job.environment)
        });
        is_in_last_cluster || predecessors.any(|(_, step)| step.run == self.view.id)
    }

    /// How many of the job's needs hold already, its environment counting as one.
    fn suitability(&self, job: &Job) -> usize {
        let holds = |need: &&Entry| {
            self.standing.bench.iter().any(|held| match (&need.amount, &held.amount) {
                _ if !held.is_about_the_same(need) => false,
                (Amount::AtLeast(least), Amount::Exactly(count)) => count >= least,
                (needed, held) => needed == held,
            })
        };
        let is_in_environment = self
            .view
            .steps()
            .next_back()
            .is_some_and(|last| is_same_but_for_example(&last.environment, &job.environment));
        job.test.needs.iter().filter(holds).count() + usize::from(is_in_environment)
    }
}

/// The index of each job's tester.
fn split(
    project: &Project,
    planner: &Planner,
    jobs: &[Job],
    benches: &[Bench],
    lacking: &[(String, String)],
    limit: Duration,
) -> Result<Vec<usize>> {
    let shares: Vec<&RunView> = benches.iter().map(|bench| &bench.view).collect();
    let mut barred = barred::by_environment(jobs, &shares, lacking)?;
    let are_all_alike = shares.iter().all(|share| share.rows.is_empty()) && !barred.iter().flatten().any(|&is| is);
    let bound = bound_testers(jobs, &planner.ties(jobs), benches);
    let lanes = planner.lanes(jobs, benches.len(), if are_all_alike { limit } else { limit / 2 })?;
    let owners = match_lanes_to_benches(jobs, &lanes, &bound, benches);
    if are_all_alike || jobs.is_empty() {
        return Ok(owners);
    }
    barred::by_limits(&mut barred, project, planner, jobs, &owners, &shares)?;
    let mut sharers = Vec::new();
    for (tester, (bench, is_barred)) in benches.iter().zip(barred).enumerate() {
        let bound_jobs = (0..jobs.len()).filter(|&job| bound[job] == Some(tester) && !is_barred[job]).collect();
        let barred_jobs = (0..jobs.len()).filter(|&job| is_barred[job]).collect();
        sharers.push(Sharer { standing: &bench.standing, busy: bench.busy, bound_jobs, barred_jobs });
    }
    planner.share_from_benches(jobs, owners, sharers, limit / 2)
}

/// For each job, the tester who must get it, if any. `ties` gives the same number to jobs that must stay together.
fn bound_testers(jobs: &[Job], ties: &[usize], benches: &[Bench]) -> Vec<Option<usize>> {
    let mut by_tie: FxHashMap<usize, usize> = FxHashMap::default();
    for (job, &tie) in jobs.iter().zip(ties) {
        if let Some(tester) = benches.iter().position(|bench| bench.is_bound_to(job)) {
            by_tie.entry(tie).or_insert(tester);
        }
    }
    ties.iter().map(|tie| by_tie.get(tie).copied()).collect()
}

/// The index of each job's tester.
fn match_lanes_to_benches(
    jobs: &[Job],
    lanes: &[Vec<usize>],
    bound: &[Option<usize>],
    benches: &[Bench],
) -> Vec<usize> {
    let mut pairs = Vec::new();
    for (lane_index, lane) in lanes.iter().enumerate() {
        for (tester, bench) in benches.iter().enumerate() {
            let bound_jobs = lane.iter().filter(|&&job| bound[job] == Some(tester)).count();
            let suitability: usize = lane.iter().map(|&job| bench.suitability(&jobs[job])).sum();
            pairs.push((Reverse((bound_jobs, suitability)), lane_index, tester));
        }
    }
    pairs.sort_unstable();
    let mut owners = vec![0; jobs.len()];
    let mut taken_lanes = FxHashSet::default();
    let mut busy_testers = FxHashSet::default();
    for (_, lane, tester) in pairs {
        if !taken_lanes.contains(&lane) && busy_testers.insert(tester) {
            taken_lanes.insert(lane);
            for &job in &lanes[lane] {
                owners[job] = bound[job].unwrap_or(tester);
            }
        }
    }
    owners
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::execution::Summary;
    use crate::facade::cycle::{CycleForm, RuleForm, Status};
    use crate::facade::run::Evidence;
    use crate::facade::{Edit, Workspace};
    use crate::testing::workspace;

    const CYCLE: &str = "Week 1";
    const DATA: &str = "name,kind,add\nServer,count,60 min\nDBMS,flag,60 min\nProfile,config,60 min\n";
    const LAB: &str = "name,kind,add,initial,shared,units\nPolicy,setting,20,open,yes,\nReader,resource,5,,,2\n";

    fn share_out(lead: &mut Workspace, testers: &[&str]) {
        let edit = lead.view().share_out(CYCLE, &testers.join("; "), false, &Cancel::default()).unwrap();
        lead.apply(edit).unwrap();
    }

    /// The tester Ahead has the tests `own`, and has passed the first. Then all the others are wanted too.
    fn under_way(tests: &str, own: &str) -> Workspace {
        let mut lead =
            workspace(&[tests, if tests.contains("Policy") || tests.contains("Reader") { LAB } else { DATA }]);
        let rules = vec![RuleForm { tests: own.into(), ..RuleForm::default() }];
        lead.apply(Edit::save_cycle(CycleForm { name: CYCLE.into(), rules, ..CycleForm::default() })).unwrap();
        share_out(&mut lead, &["Ahead"]);
        let mut run = lead.view().open_run(RunView::all(lead.project())[0].id).unwrap();
        lead.apply(run.conclude(0, Status::Pass, None, &Evidence::default())).unwrap();
        lead.apply(Edit::save_cycle(CycleForm { name: CYCLE.into(), ..CycleForm::default() })).unwrap();
        lead
    }

    /// Of Ahead, and of Fresh.
    fn minutes_left(lead: &Workspace) -> Vec<i64> {
        let testers = Summary::of(lead.project(), CYCLE).unwrap().testers;
        let minutes_of = |name| testers.iter().find(|it| it.name == name).map_or(0, |it| it.time_left.0);
        vec![minutes_of("Ahead") / Millis::MINUTE.0, minutes_of("Fresh") / Millis::MINUTE.0]
    }

    #[test]
    fn the_split_counts_on_what_a_bench_holds() {
        // On fresh benches X would be all of one share, and the other would take 25 minutes.
        for (column, entry) in [("needs", "1 Server"), ("setups", "DBMS = x"), ("setups", "Profile")] {
            for testers in [["Ahead", "Fresh"], ["Fresh", "Ahead"]] {
                let mut lead = under_way(&format!("id,{column}\nS,{entry}\nX,{entry}\nA,\nB,\nC,\nD,\nE,\n"), "S");
                share_out(&mut lead, &testers);
                assert_eq!(minutes_left(&lead), [15, 15], "{entry}, {testers:?}");
            }
        }
    }

    /// Those who have an open step for which `is_meant` holds.
    fn testers_with(lead: &Workspace, is_meant: impl Fn(&RunStep) -> bool) -> Vec<String> {
        let mut shares = RunView::all(lead.project());
        shares.retain(|share| share.steps().any(|step| step.is_open() && is_meant(step)));
        let mut testers: Vec<String> = shares.iter().map(|share| share.run.tester.clone()).collect();
        testers.sort();
        testers
    }

    #[test]
    fn shared_data_stays_with_the_tester_who_changed_it_and_is_as_they_left_it() {
        // Those that are left all want one value, so by themselves they could go to anyone.
        let rest: String = (0..6).map(|number| format!("P{number},Policy = open\n")).collect();
        let mut lead = under_way(&format!("id,needs\nS,Policy = strict\n{rest}"), "S");
        share_out(&mut lead, &["Fresh", "Ahead"]);
        assert_eq!(testers_with(&lead, |_| true), ["Ahead"]);
        share_out(&mut lead, &["Fresh"]);
        assert_eq!(testers_with(&lead, |step| !step.tasks.is_empty()), ["Fresh"]);
    }

    #[test]
    fn a_unit_that_a_tester_has_counts_when_the_rest_is_shared_out() {
        let rest: String = (0..9).map(|number| format!("R{number},Reader\n")).collect();
        let mut lead = under_way(&format!("id,resources\nS,Reader\n{rest}"), "S");
        share_out(&mut lead, &["Fresh", "Other", "Ahead"]);
        let testers = testers_with(&lead, |_| true);
        assert!(testers.len() == 2 && testers[0] == "Ahead", "{testers:?}");
    }

    #[test]
    fn a_tester_gets_only_the_environments_that_they_have() {
        let mut lead = workspace(&["id,duration\nA,60\nB,60\nC,60\nD,60\n"]);
        let form = CycleForm { name: CYCLE.into(), environments: "Firefox; Safari".into(), ..CycleForm::default() };
        lead.apply(Edit::save_cycle(form)).unwrap();
        let mut form = lead.view().share_form(CYCLE);
        form.testers = "Ana; Ben; Cy".into();
        for tester in ["Ana", "Cy"] {
            form.set_has(tester, "Safari", false);
        }
        lead.apply(lead.view().share_out_by(&form, &Cancel::default()).unwrap()).unwrap();
        assert_eq!(testers_with(&lead, |step| step.environment == "Safari"), ["Ben"]);
        assert!(!testers_with(&lead, |step| step.environment == "Firefox").contains(&"Ben".to_owned()));

        let mut form = lead.view().share_form(CYCLE);
        form.testers = "Ana; Cy".into();
        let refusal = lead.view().share_out_by(&form, &Cancel::default()).err().unwrap();
        assert!(refusal.to_string().contains("has the environment \"Safari\""), "{refusal}");
    }

    #[test]
    fn the_split_counts_the_test_that_a_tester_is_at() {
        let tests = "id,duration\nS,5 min\nLong,20 min\nA,5 min\nB,5 min\nC,5 min\nD,5 min\n";
        let mut lead = under_way(tests, "S; Long");
        share_out(&mut lead, &["Ahead", "Fresh"]);
        assert_eq!(minutes_left(&lead), [20, 20]);
    }

    #[test]
    fn tests_stay_with_the_tester_of_the_one_that_they_follow_and_the_rest_make_up_for_it() {
        let mut lead = under_way("id,after\nS,\nA,S\nB,S\nC,S\nD,S\nE,\nF,\n", "S");
        share_out(&mut lead, &["Fresh", "Ahead"]);
        assert_eq!(minutes_left(&lead), [20, 10]);
    }
}
