use rand::RngExt;

use super::learn::{Timed, estimates};
use super::*;
use crate::core::model::{Side, TestCase, cell};
use crate::facade::{Cancel, Edit, Request, Workspace};
use crate::testing::{request, workspace};

fn started(workspace: &mut Workspace, tester: &str) -> Id {
    let plan = workspace.plan(&request(), &Cancel::default()).unwrap().to_saved("Plan");
    workspace.apply(Edit::save_plans(vec![plan])).unwrap();
    let run = Run {
        plan: "Plan".into(),
        tester: tester.into(),
        started: workspace.project().runs.len() as i64,
        ..Run::default()
    };
    workspace.apply(Edit::start_run(run)).unwrap().unwrap()
}

fn view(workspace: &Workspace, run: Id) -> RunView {
    RunView::of(workspace.project(), run).unwrap()
}

fn conclude(workspace: &mut Workspace, run: Id, verdict: Verdict) {
    let run = view(workspace, run);
    let (id, step) = &run.rows[run.current().unwrap()];
    let mut step = RunStep::clone(step);
    step.conclude(verdict, None);
    workspace.apply(Edit::save_run_steps(vec![(*id, step)])).unwrap();
}

const DATA: &str = "name,add,remove\nEmail,10,20\n";
const TESTS: &str = "id,needs,leaves,after\nA,1 Email,2 Email,\nB,2 Email,,A\nC,2 Email,,\nD,5 Email,,\n";

#[test]
fn a_device_is_named_only_where_there_is_another() {
    let ending = |tests: &str| {
        let mut workspace = workspace(&[tests, DATA]);
        let run = started(&mut workspace, "");
        view(&workspace, run).needless_ending()
    };
    assert_eq!([ending(TESTS), ending(&format!("{TESTS}E,1 Email @ AUX,,\n"))], [" on PUT 1", ""]);
}

#[test]
fn replanning_begins_from_the_corrected_bench() {
    let mut workspace = workspace(&[TESTS, DATA]);
    let run = started(&mut workspace, "");
    conclude(&mut workspace, run, Verdict::Fail);
    let before = view(&workspace, run);
    assert_eq!((cell::write(before.believed_bench()), before.likely_blocked()), ("2 Email".into(), vec![1]));
    let replan = Replan {
        bench: Entry::parse_cell("5 Email", Side::Leaves).unwrap(),
        block: vec!["B".into()],
        add: vec!["A".into()],
        drop: Vec::new(),
    };
    workspace
        .apply(Edit::replan(Box::new(replan.of(workspace.project(), &before, &Cancel::default()).unwrap())))
        .unwrap();
    let after = view(&workspace, run);
    let steps: Vec<_> = after
        .steps()
        .map(|step| (step.test.id.as_str(), step.outcome.verdict, step.planned_preparation().0 / 1000))
        .collect();
    assert_eq!(steps[..3], [("A", Some(Verdict::Fail), 10), ("B", Some(Verdict::Blocked), 0), ("D", None, 0)]);
    assert_eq!((steps.len(), steps[3].2 + steps[4].2), (5, 80));
    assert_eq!(after.to_retest(workspace.project()), ["A", "B"]);
}

#[test]
fn editing_or_removing_a_test_leaves_a_past_run_as_it_was() {
    let mut workspace = workspace(&[TESTS, DATA]);
    let run = started(&mut workspace, "");
    let (before, [a, d]) =
        (view(&workspace, run).rows, ["A", "D"].map(|id| workspace.project().tests.named(id).unwrap().0));
    crate::testing::edit_test(&mut workspace, "A", |form| form.id = "Z".into());
    workspace.apply(Edit::remove(vec![d])).unwrap();
    assert_eq!(view(&workspace, run).rows, before);
    assert_eq!(workspace.project().tests.named("B").unwrap().1.after, ["Z"]);
}

#[test]
fn a_share_runs_in_a_project_of_its_own_and_merges_back_once() {
    let (mut team, folder) = (workspace(&[TESTS, DATA]), tempfile::tempdir().unwrap());
    let (path, _) = (folder.path().join("share.runorder"), started(&mut team, "Lead"));
    crate::facade::save_as_project(team.project(), team.project().plans.named("Plan").unwrap().1, &path).unwrap();
    let mut own = Workspace::open(&path).unwrap();
    let run = started(&mut own, "Second");
    for done in 1..=2 {
        conclude(&mut own, run, Verdict::Pass);
        team.apply(Edit::merge_runs(path.clone())).unwrap();
        assert_eq!(RunView::all(team.project()).iter().map(RunView::done).collect::<Vec<_>>(), [0, done]);
    }
}

#[test]
fn estimates_converge_on_the_true_times_despite_noise_and_outliers() {
    let (mut workspace, mut rng) =
        (workspace(&["id,needs,duration\nA,3 Email,60\n", DATA]), crate::core::random::rng(7, 0));
    let mut errors = Vec::new();
    for runs in 1..=400 {
        let (tester, pace) = [("Quick", 1.0), ("Slow", 2.0)][runs % 2];
        let mut noisy = |seconds: f64| match rng.random_range(0..10) {
            0 => Millis(3_600_000),
            _ => Millis((1000.0 * seconds * pace * rng.random_range(0.6..1.4)) as i64),
        };
        let run = started(&mut workspace, tester);
        let (id, step) = view(&workspace, run).rows.remove(0);
        let mut step = RunStep::clone(&step);
        step.tick(0, noisy(3.0 * 25.0));
        step.conclude(Verdict::Pass, Some(noisy(200.0)));
        workspace.apply(Edit::save_run_steps(vec![(id, step)])).unwrap();
        let error = |(tester, pace): (&str, f64)| {
            let off = |it: &learn::Estimate| {
                (it.time.seconds() / pace / if it.timed == Timed::Add { 25.0 } else { 200.0 } - 1.0).abs()
            };
            estimates(workspace.project(), tester).iter().map(off).reduce(f64::max).unwrap()
        };
        errors.extend([10, 400].contains(&runs).then(|| error(("Quick", 1.0)).max(error(("Slow", 2.0)))));
    }
    assert!(errors[0] < 0.4 && errors[1] < 0.06 && errors[1] < errors[0], "{errors:?}");
    let planned = |tester: &str| {
        workspace
            .plan(&Request { tester: tester.into(), ..request() }, &Cancel::default())
            .unwrap()
            .preparation()
            .as_secs()
    };
    assert!(planned("") == 30 && (140..160).contains(&planned("slow")));
}
