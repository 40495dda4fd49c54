//! Tests of runs: their benches, replanning, waits, surprises and learned times.

use rand::RngExt;

use super::learn::{Timed, estimates};
use super::*;
use crate::core::execution::history;
use crate::core::model::{Millis, cell, now};
use crate::facade::cycle::Status;
use crate::facade::run::{self as views, Evidence, Fate, NewRun, OpenRun};
use crate::facade::{Cancel, Edit, Request, Workspace};
use crate::testing::{edit_test, request, workspace};

const DATA: &str = "name,add,remove\nEmail,10,20\n";
const TESTS: &str = "id,needs,leaves,after\nA,1 Email,2 Email,\nB,2 Email,,A\nC,2 Email,,\nD,5 Email,,\n";

struct Tester {
    workspace: Workspace,
    run: Id,
}

impl Tester {
    fn of(sheets: &[&str]) -> Self {
        let mut workspace = workspace(sheets);
        let plan = workspace.plan(&request(), &Cancel::default()).unwrap().as_record("Plan");
        workspace.apply(Edit::save_plans(vec![plan])).unwrap();
        Self::starting(workspace, "")
    }

    fn starting(mut workspace: Workspace, tester: &str) -> Self {
        let (plan, _) = workspace.project().plans.named("Plan").unwrap();
        let new_run = NewRun { tester: tester.into(), ..NewRun::default() };
        let run = workspace.apply(Edit::start_run(plan, new_run)).unwrap().unwrap();
        Self { workspace, run }
    }

    fn open(&self) -> OpenRun {
        self.workspace.view().open_run(self.run).unwrap()
    }

    fn view(&self) -> RunView {
        RunView::of(self.workspace.project(), self.run).unwrap()
    }

    /// At the current step.
    fn does(&mut self, make: impl FnOnce(&mut OpenRun, usize) -> Edit) {
        let mut run = self.open();
        let current = run.current.unwrap();
        self.workspace.apply(make(&mut run, current)).unwrap();
    }

    fn concludes(&mut self, status: Status, lap: Option<Millis>) {
        self.does(|run, at| run.conclude(at, status, lap, &Evidence::default()));
    }

    /// Of the current step, each with its doubt.
    fn tasks(&self) -> Vec<String> {
        let run = self.open();
        let tasks = run.step(run.current.unwrap()).tasks.into_iter();
        tasks
            .map(|it| if it.doubt.is_empty() { it.sentence } else { format!("{} ({})", it.sentence, it.doubt) })
            .collect()
    }

    fn order(&self) -> String {
        self.open().rows.iter().map(|row| row.test.as_str()).collect()
    }
}

#[test]
fn a_device_is_named_only_where_there_is_another() {
    let has_second = |tests: &str| Tester::of(&[tests, DATA]).view().has_second_device();
    assert_eq!([has_second(TESTS), has_second(&format!("{TESTS}E,1 Email @ AUX,,\n"))], [false, true]);
}

#[test]
fn replanning_begins_from_the_corrected_bench() {
    let mut tester = Tester::of(&[TESTS, DATA]);
    tester.concludes(Status::Fail, None);
    let run = tester.open();
    let mut form = run.replan_form();
    assert_eq!(form.bench, "2 Email");
    assert_eq!((form.open[0].fate, form.open[0].blocker.as_deref()), (Fate::Block, Some("A")));

    form.bench = "5 Email".into();
    form.add = "A".into();
    for edit in run.replan(&form).unwrap() {
        tester.workspace.apply(edit).unwrap();
    }
    let after = tester.view();
    assert!(tester.order().starts_with("ABD"), "{}", tester.order());
    assert_eq!((after.rows.len(), after.rows[1].1.outcome.blocked_by.as_str()), (5, "A"));
    assert_eq!(after.steps().skip(2).map(RunStep::planned_preparation).sum::<Millis>(), Millis(80_000));
    assert_eq!(after.to_retest(tester.workspace.project()), ["A", "B"]);
}

#[test]
fn replanning_does_no_setup_twice_and_keeps_other_flags_for_a_fresh_bench() {
    let mut tester = Tester::of(&["id,setups\nA,DBMS = x\nB,DBMS = x\nC,DBMS = y\n", "name,kind,add\nDBMS,flag,60\n"]);
    tester.concludes(Status::Pass, None);
    let run = tester.open();
    let [_, replan] = run.replan(&run.replan_form()).unwrap();
    tester.workspace.apply(replan).unwrap();
    let steps: Vec<_> = tester.view().steps().map(|step| (step.setup_group, step.tasks.len())).collect();
    assert_eq!((tester.order(), steps), ("ABC".into(), vec![(0, 1), (0, 0), (1, 1)]));
}

#[test]
fn a_verdict_reaches_its_test_although_the_run_was_ordered_again() {
    let mut tester = Tester::of(&[TESTS, DATA]);
    let mut on_screen = tester.open();
    tester.does(|run, _| run.do_next(3));
    assert!(tester.order().starts_with('D'));
    tester.workspace.apply(on_screen.conclude(0, Status::Pass, None, &Evidence::default())).unwrap();
    let passed: Vec<_> =
        tester.open().rows.into_iter().filter(|row| row.status == Status::Pass).map(|row| row.test).collect();
    assert_eq!(passed, ["A"]);
}

#[test]
fn a_wait_runs_by_the_wall_clock_and_is_filled_again_when_tests_run_fast() {
    let tests = "id,needs,after,wait,duration\nA,1 Email,,,1 min\nB,1 Email,,,30 min\nW,1 Email,A,30 min,1 min\nD,2 Email,,,20 min\n";
    let mut tester = Tester::of(&[tests, DATA]);
    assert_eq!(tester.order(), "ABWD");
    tester.concludes(Status::Pass, None);
    let waits = tester.open().running_waits();
    assert_eq!((waits.len(), waits[0].step), (1, 2));
    assert!(waits[0].left > Millis(0) && waits[0].left <= Millis(30 * Millis::MINUTE.0));

    // Where B takes what was planned, the order stays.
    tester.concludes(Status::Pass, None);
    let later = now() + 30 * Millis::MINUTE.0;
    assert!(replan::Reordering::find(tester.workspace.project(), &tester.view(), later, &Cancel::default()).is_none());
    let [edit, late_edit] = [1, 2].map(|_| tester.open().search_to_fill_waits().unwrap()(&Cancel::default()).unwrap());
    tester.workspace.apply(edit).unwrap();
    assert_eq!(tester.order(), "ABDW");

    // An order that was found before the last verdict is dropped.
    tester.concludes(Status::Pass, None);
    tester.workspace.apply(late_edit).unwrap();
    assert_eq!(tester.order(), "ABDW");
}

#[test]
fn the_time_left_has_the_part_of_a_wait_that_no_test_fills() {
    let mut tester = Tester::of(&["id,after,wait,duration\nA,,,1 min\nB,,,10 min\nW,A,30 min,2 min\n"]);
    let summary = crate::core::execution::Summary::of(tester.workspace.project(), "Plan").unwrap();
    assert_eq!(summary.time_left(), Millis(33 * Millis::MINUTE.0));

    tester.concludes(Status::Pass, None);
    let view = tester.view();
    let five_minutes_on = view.rows[0].1.outcome.ended.unwrap() + 5 * Millis::MINUTE.0;
    assert_eq!(view.time_left(tester.workspace.project(), five_minutes_on), Millis(27 * Millis::MINUTE.0));
}

#[test]
fn what_a_test_that_did_not_pass_touched_is_checked_when_it_is_next_used() {
    let tests = "id,needs,leaves,after\nA,at least 1 Card,+1 Email,\nB,1 Other,,A\n\
        C,at least 1 Card; at least 1 Email,,B\nD,at least 1 Card,,C\nE,1 Email,,D\n";
    let mut tester = Tester::of(&[tests]);
    tester.concludes(Status::Fail, None);
    assert_eq!(tester.tasks(), ["Add 1 Other, to have exactly 1"]);
    tester.concludes(Status::Pass, None);
    assert_eq!(tester.tasks(), ["Check: at least 1 Card (A failed)", "Check: at least 1 Email (A failed)"]);
    tester.does(|run, at| run.tick_all(at, Millis(0)));
    tester.concludes(Status::Pass, None);
    assert!(tester.tasks().is_empty());
    tester.concludes(Status::Pass, None);
    assert_eq!(tester.tasks(), ["Check: exactly 1 Email (A failed)"], "at least 1 is not yet exactly 1");
}

#[test]
fn what_a_skipped_step_was_to_prepare_is_asked_for_by_the_next() {
    let tests = "id,needs,resources,setups,after\nA,2 Email,Phone,DBMS = x,\nB,2 Email,Phone,DBMS = x,A\n";
    let mut tester = Tester::of(&[tests]);
    tester.concludes(Status::Skip, None);
    let emails = "Add or remove Email until there are exactly 2 (A was skipped)";
    assert_eq!(tester.tasks(), ["Set “DBMS” to “x”", emails, "Get “Phone” ready"]);
}

#[test]
fn a_need_that_is_not_there_is_prepared_with_its_recipe() {
    let data = "name,kind,add,needs\nUser,setting,5,\nCoupon,count,60,User = admin\n";
    let needs = "at least 1 Coupon; User = guest";
    let mut tester = Tester::of(&[&format!("id,needs,after\nA,{needs},\nB,{needs},A\nC,{needs},B\n"), data]);
    tester.concludes(Status::Pass, None);
    assert_eq!(tester.open().step(1).taken_to_hold, ["at least 1 Coupon", "User “guest”"]);
    tester.does(|run, at| {
        run.note_surprise(at, &run.possible_surprises(at, views::SurpriseKind::NotThere)[0], Millis(0))
    });
    let work = [
        "Set “User” to “admin” (The bench was not as planned)",
        "Add 1 Coupon",
        "Set “User” to “guest” (The bench was not as planned)",
    ];
    assert_eq!(tester.tasks(), work);
    tester.does(|run, at| run.tick(at, 1, Millis(0)));
    assert_eq!(tester.tasks(), work, "a tick out of turn changes nothing");
    tester.concludes(Status::Pass, None);
    assert!(tester.tasks().iter().all(|task| task.starts_with("Check")) && tester.tasks().len() == 2);
    assert_eq!(
        cell::write(tester.view().believed_bench(tester.workspace.project()).entries()),
        "1 Coupon; User = guest"
    );
}

#[test]
fn correcting_a_verdict_to_a_pass_ends_its_doubts() {
    let mut tester = Tester::of(&[TESTS, DATA]);
    tester.concludes(Status::Fail, None);
    assert_eq!(tester.tasks(), ["Check: exactly 2 Email (A failed)"]);
    assert_eq!(tester.workspace.view().bench_of_run(tester.run).unwrap(), "");
    tester.does(|run, _| run.conclude(0, Status::Pass, None, &Evidence::default()));
    assert!(tester.tasks().is_empty());
}

#[test]
fn a_preparation_that_was_worked_out_again_is_saved_with_its_ticks_and_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("team.runorder");
    let mut tester = Tester::of(&[TESTS, DATA]);
    tester.workspace.save_as(&path).unwrap();
    tester.concludes(Status::Skip, None);
    let before = tester.view().rows;
    tester.does(|run, at| run.tick(at, 0, Millis(7000)));
    tester.workspace.undo().unwrap();
    assert_eq!(tester.view().rows, before);
    tester.workspace.redo().unwrap();
    let (ticked, run) = (tester.view().rows, tester.run);
    drop(tester);
    let reopened = Tester { workspace: Workspace::open(&path).unwrap(), run };
    assert_eq!(reopened.view().rows, ticked);
    assert_eq!((ticked[1].0, ticked[1].1.tasks[0].measured), (before[1].0, Some(Millis(7000))));
}

#[test]
fn equipment_that_is_not_available_blocks_or_puts_off_all_that_needs_it() {
    let tests = "id,needs,resources,after\nA,,Reader,\nB,,Reader,\nC,,,B\nD,1 Email,,\nE,1 Email,,\n";
    let blocked = || {
        let mut tester = Tester::of(&[tests, DATA]);
        tester.concludes(Status::Blocked, None);
        let reader = tester.open().equipment_of(0).remove(0);
        assert_eq!((reader.name.as_str(), reader.tests), ("Reader", 2));
        (tester, reader)
    };
    let (mut tester, reader) = blocked();
    tester.workspace.apply(reader.block_all()).unwrap();
    let attempts = tester.workspace.project().attempts.values();
    assert_eq!(attempts.map(|it| it.outcome.note.as_str()).collect::<Vec<_>>(), ["“Reader” is not available."; 2]);
    assert_eq!(tester.view().count(Verdict::Blocked), 2);

    let (mut tester, reader) = blocked();
    tester.workspace.apply(reader.put_off_all()).unwrap();
    assert_eq!((tester.order().as_str(), tester.view().done()), ("DEABC", 0));
    tester.does(|run, _| run.do_next(1));
    assert_eq!(tester.order(), "EDABC");
}

#[test]
fn the_clearing_is_kept_when_the_rest_is_ordered_again() {
    let tests = "id,setups,needs,leaves,after\nA,F = a,,+2 Email,\nB,F = a,,+1 Email,A\nC,F = b,0 Email,,B\n";
    let mut tester = Tester::of(&[tests, DATA]);
    for _ in 0..2 {
        tester.concludes(Status::Pass, None);
        tester.does(|run, at| run.do_next(at));
    }
    assert_eq!(tester.tasks(), ["Remove all Email", "Set “F” to “b”"]);
    assert_eq!(tester.view().rows[2].1.tasks[0].time, Millis(60_000));
}

#[test]
fn verdicts_and_learned_times_follow_a_renamed_test_and_the_run_stays_as_it_was() {
    let mut tester = Tester::of(&[TESTS, DATA]);
    tester.does(|run, at| run.tick_all(at, Millis(12_000)));
    tester.concludes(Status::Pass, Some(Millis(90_000)));
    let before = tester.view().rows;
    let [a, d] = ["A", "D"].map(|id| tester.workspace.project().tests.named(id).unwrap().0);
    edit_test(&mut tester.workspace, "A", |form| form.id = "Z".into());
    tester.workspace.apply(Edit::remove(vec![d])).unwrap();

    assert_eq!(tester.view().rows, before);
    assert_eq!(history::last_verdicts(tester.workspace.project())[&a].word(), "Pass");
    let times: Vec<_> = estimates(tester.workspace.project(), "").into_iter().map(|it| (it.name, it.time.0)).collect();
    assert_eq!(times, [("Email".to_owned(), 12_000), ("Z".to_owned(), 90_000)]);
}

#[test]
fn a_learned_time_goes_to_a_values_own_row() {
    let data = "name,kind,add\nPage,setting,5\nPage = editor,value,\n";
    let mut tester = Tester::of(&["id,needs\nA,Page = editor\nB,Page = list\n", data]);
    for seconds in [40, 8] {
        tester.does(|run, at| run.tick(at, 0, Millis(seconds * 1000)));
        tester.concludes(Status::Pass, None);
    }
    let times = tester.workspace.view().learned_times("");
    tester.workspace.apply(Edit::accept_times(&times)).unwrap();
    let rows: Vec<_> =
        tester.workspace.project().data.values().map(|data| (data.add.0, data.takes_settings_time)).collect();
    assert_eq!(rows, [(8000, false), (40_000, false)]);
}

#[test]
fn a_bug_report_has_the_whole_bench_and_the_step_that_failed() {
    let tests = "id,description,needs,leaves,steps,expected\nA,Send,1 Email,Page = sent,,\n\
        B,Read,1 Email,,\"1. Open\n2. Read\",\"1. A list\n2. The text\"\n";
    let mut tester = Tester::of(&[tests, DATA]);
    tester.concludes(Status::Pass, None);
    tester.does(|run, at| run.mark_own_step(at, 1, Status::Fail));
    let report = tester.open().bug_report(1, &Evidence { actual: "Blank".into(), ..Evidence::default() });
    let expected = "The bench held:\n- 1 Email\n- Page = sent\n\nSteps:\n1. Open\n2. Read (fails here)\n\nExpected:\n2. The text\n\nActual:\nBlank";
    assert!(report.starts_with("B Read") && report.ends_with(expected), "{report}");
}

#[test]
fn a_bug_report_does_not_claim_what_a_failed_test_was_to_leave() {
    let mut tester = Tester::of(&[TESTS, DATA]);
    tester.concludes(Status::Fail, None);
    tester.concludes(Status::Fail, None);
    let report = tester.open().bug_report(1, &Evidence::default());
    assert!(report.ends_with("held:\n- perhaps 2 Email (A failed)"), "{report}");
}

#[test]
fn estimates_converge_on_the_true_times_despite_noise_and_outliers() {
    const PACES: [(&str, f64); 2] = [("Quick", 1.0), ("Slow", 2.0)];
    let mut workspace = Tester::of(&["id,needs,duration\nA,3 Email,60\n", DATA]).workspace;
    let mut rng = crate::core::random::rng(7, 0);
    let mut errors = Vec::new();
    for runs in 1..=400 {
        let (name, pace) = PACES[runs % 2];
        let mut noisy = |seconds: f64| match rng.random_range(0..10) {
            0 => Millis::HOUR,
            _ => Millis((1000.0 * seconds * pace * rng.random_range(0.6..1.4)) as i64),
        };
        let mut tester = Tester::starting(workspace, name);
        tester.does(|run, at| run.tick(at, 0, noisy(3.0 * 25.0)));
        tester.concludes(Status::Pass, Some(noisy(200.0)));
        workspace = tester.workspace;
        if [10, 400].contains(&runs) {
            let mut worst: f64 = 0.0;
            for (name, pace) in PACES {
                for estimate in estimates(workspace.project(), name) {
                    let truth = pace * if estimate.timed == Timed::Add { 25.0 } else { 200.0 };
                    worst = worst.max((estimate.time.seconds() / truth - 1.0).abs());
                }
            }
            errors.push(worst);
        }
    }
    assert!(errors[0] < 0.4 && errors[1] < 0.06 && errors[1] < errors[0], "{errors:?}");
    let planned = |tester: &str| {
        let request = Request { tester: tester.into(), ..request() };
        workspace.plan(&request, &Cancel::default()).unwrap().preparation().as_secs()
    };
    assert!(planned("") == 30 && (140..160).contains(&planned("slow")));
}
