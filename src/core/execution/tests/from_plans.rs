//! From a plan to shares, and from a share's steps to attempts.

use super::*;
use crate::core::execution::run::RunView;
use crate::core::model::{Id, Millis, RunStep};
use crate::facade::cycle::{CycleForm, Status};
use crate::facade::planning::Team;
use crate::facade::run::{Evidence, NewRun, OpenRun};
use crate::facade::{Cancel, Edit, Prefer, Request};
use crate::testing::request;

const SHEETS: [&str; 2] = [
    "id,needs,priority,duration\nA,1 Email,1,60\nB,1 Email,5,60\nC,1 Email,9,60\nD,1 Email,2,60\n",
    "name,add,remove\nEmail,10,20\n",
];

impl Computer {
    /// C, B, D, A.
    fn runs_by_priority(&mut self) -> Id {
        let plan = self.workspace.plan(&Request { prefer: Prefer::Priority, ..request() }, &Cancel::default()).unwrap();
        let new_run = NewRun { tester: "Ana".into(), ..NewRun::default() };
        self.workspace.apply(Edit::run_plan(plan, CYCLE.into(), new_run)).unwrap().unwrap()
    }

    fn does(&mut self, run: Id, make: impl FnOnce(&mut OpenRun) -> Edit) {
        let mut run = self.workspace.view().open_run(run).unwrap();
        self.workspace.apply(make(&mut run)).unwrap();
    }

    fn says(&mut self, run: Id, step: usize, status: Status) {
        self.does(run, |run| run.conclude(step, status, None, &run.evidence(step)));
    }

    fn shares(&self) -> Vec<String> {
        let name = |step: &RunStep| format!("{}{}", step.test.id, step.environment);
        let line =
            |view: &RunView| format!("{}: {}", view.run.tester, view.steps().map(name).collect::<Vec<_>>().join(" "));
        RunView::all(self.workspace.project()).iter().map(line).collect()
    }
}

#[test]
fn running_a_plan_makes_a_cycle_each_time_and_sharing_out_keeps_its_order() {
    let mut lead = Computer::with(&SHEETS);
    lead.runs_by_priority();
    lead.workspace.apply(lead.workspace.view().share_out(CYCLE, "Ben", false, &Cancel::default()).unwrap()).unwrap();
    assert_eq!(lead.another().shares(), ["Ben: C B D A"]);
    assert_eq!(lead.execution("A").holder.as_deref(), Some("Ben"));
    lead.runs_by_priority();
    assert_eq!(lead.workspace.view().cycle_names(), ["Week 1 (2)", CYCLE]);
}

#[test]
fn a_time_box_becomes_a_cycle_of_just_its_tests_in_each_environment() {
    const CLEARING: i64 = 20;
    for (wipes_bench, seconds) in [(false, 130), (true, 140 + CLEARING)] {
        let mut lead = Computer::with(&SHEETS);
        let view = lead.workspace.view();
        let team = Team { testers: 1, names: Vec::new(), budget: Some(Millis(130_000)), repeats_prerequisites: false };
        let shared = view.share(&Request { prefer: Prefer::Priority, ..request() }, &team, &Cancel::default()).unwrap();
        let form = CycleForm { name: CYCLE.into(), environments: "x; y".into(), ..view.next_cycle_form() };
        let form = CycleForm { change_wipes_bench: wipes_bench, ..form };
        let edit = || Edit::cycle_from_plans(form.clone(), vec![("Ana".into(), shared.plans[0].clone())]);
        lead.workspace.apply(edit()).unwrap();
        assert_eq!((lead.shares(), lead.verdicts()), (vec!["Ana: Cx Bx Cy By".into()], "B Not run, C Not run".into()));
        let preparation: Millis = lead.workspace.project().run_steps.values().map(|it| it.planned_preparation()).sum();
        assert_eq!(preparation, Millis(seconds * 1000));
        assert!(lead.workspace.apply(edit()).unwrap_err().to_string().contains("already"));
    }
}

#[test]
fn a_correction_is_a_further_attempt_and_a_note_overrules_nobody() {
    let mut ana = Computer::with(&SHEETS);
    let run = ana.runs_by_priority();
    ana.says(run, 0, Status::Fail);
    ana.says(run, 0, Status::Pass);
    ana.records("id,verdict,tester\nC,Fail,Ben\n");
    ana.does(run, |run| run.describe(0, &Evidence { note: "Fine here".into(), ..Evidence::default() }));
    ana.reopens();
    let attempts = ana.execution("C").attempts;
    let fates: Vec<_> = attempts.iter().map(|it| (it.status, it.is_taken_back, it.remarks.len())).collect();
    assert_eq!(fates, [(Status::Fail, false, 0), (Status::Pass, false, 1), (Status::Fail, true, 0)]);
    assert!(ana.verdicts().contains("C Fail?"));
    assert_eq!(ana.workspace.view().open_run(run).unwrap().rows[0].counts_instead, Some(Status::Fail));

    ana.says(run, 0, Status::Pass);
    assert!(ana.verdicts().contains("C Pass,"));
    ana.does(run, |run| run.take_back(0));
    let other = ana.another();
    assert!(other.verdicts().contains("C Fail,") && other.workspace.view().open_run(run).unwrap().current == Some(0));
}

#[test]
fn a_verdict_counts_although_its_test_went_to_someone_else_meanwhile() {
    let mut lead = Computer::with(&SHEETS);
    let run = lead.runs_by_priority();
    lead.says(run, 0, Status::Pass);
    let mut on_screen = lead.workspace.view().open_run(run).unwrap();
    lead.workspace.apply(lead.workspace.view().share_out(CYCLE, "Ben", false, &Cancel::default()).unwrap()).unwrap();
    lead.workspace.apply(on_screen.conclude(1, Status::Fail, None, &Evidence::default())).unwrap();
    assert_eq!(lead.another().verdicts(), "A Not run, B Fail, C Pass, D Not run");
}

#[test]
fn a_retest_counts_as_the_execution_that_it_repeats() {
    let mut lead = Computer::with(&SHEETS);
    let run = lead.runs_by_priority();
    for (step, status) in [Status::Fail, Status::Pass, Status::Pass, Status::Pass].into_iter().enumerate() {
        lead.says(run, step, status);
    }
    lead.workspace.apply(lead.workspace.view().share_out(CYCLE, "Ana", true, &Cancel::default()).unwrap()).unwrap();
    let counts = |lead: &Computer| {
        let (line, tester) = (lead.workspace.view().run_list().runs.remove(0), lead.summary(CYCLE).testers.remove(0));
        [(line.done, line.all), (tester.done.all(), tester.done.all() + tester.left)]
    };
    assert_eq!(counts(&lead), [(3, 4); 2]);
    lead.says(run, 4, Status::Pass);
    assert_eq!(counts(&lead), [(4, 4); 2]);
    assert!(lead.summary(CYCLE).cases[2].cells[0].is_flaky);
}

#[test]
fn what_a_filled_guide_has_settled_is_no_longer_left_of_a_share() {
    let mut lead = Computer::with(&SHEETS);
    lead.runs_by_priority();
    crate::testing::record(&mut lead.workspace, CYCLE, "id,verdict,tester\nC,fail,Ana\nB,pass,Ana\n");
    let tester = lead.summary(CYCLE).testers.remove(0);
    assert_eq!((tester.done.all(), tester.left, tester.time_left), (2, 2, Millis(120_000)));
}
