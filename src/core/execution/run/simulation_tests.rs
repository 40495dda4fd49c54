//! A tester follows a run on a product that some tests break, and that keeps its state by a true model.
//!
//! `RUNORDER_SHOP=FOLDER cargo test --lib a_real_suite -- --ignored --nocapture` does the same for a real suite. The
//! folder has `draft.runorder` and the sheets of `true/`. `RUNORDER_FAILING` lists the tests that fail.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::RunView;
use super::bench::Bench;
use super::steps::step_of;
use crate::core::model::{Amount, Entry, Id, Millis, PlacedTest, Project, RunStep, Task, TestCase, Work};
use crate::core::plan::{Conditions, Guide, GuideStep};
use crate::facade::cycle::Status;
use crate::facade::run::{Evidence, NewRun, OpenRun, SurpriseKind};
use crate::facade::{Cancel, Edit, Request, Workspace};
use crate::testing;

/// What is really there. Work on it follows the true recipes.
struct Product<'a> {
    truth: &'a Project,
    state: Vec<Entry>,
    time_of_work: Millis,
}

impl Product<'_> {
    fn step_for(&self, test: TestCase) -> GuideStep {
        let placed = PlacedTest { test: "".into(), setup_group: 0, closure_group: 0, devices: Vec::new() };
        let conditions = Conditions { start: self.state.clone(), ..Conditions::default() };
        let mut guide = Guide::replay(self.truth, &[Arc::new(test)], &[placed], &conditions).unwrap();
        guide.setup_groups.remove(0).steps.remove(0)
    }

    fn needing(&self, need: &Entry) -> TestCase {
        match self.truth.data.named(&need.name) {
            Some((_, data)) if data.kind == crate::core::model::Kind::Resource => {
                TestCase { resources: vec![need.name.as_str().into()], ..TestCase::default() }
            }
            _ => TestCase {
                needs: vec![Entry { name: need.name.as_str().into(), ..need.clone() }],
                ..TestCase::default()
            },
        }
    }

    /// Data that the true model does not have cannot be judged.
    fn lacks(&self, need: &Entry) -> bool {
        self.truth.data.named(&need.name).is_some() && !self.step_for(self.needing(need)).tasks.is_empty()
    }

    fn go_through(&mut self, test: TestCase) {
        let step = step_of(&self.step_for(test));
        self.time_of_work = self.time_of_work + step.planned_preparation();
        let mut bench = Bench::holding(self.truth, &self.state);
        bench.pass(&step);
        self.state = bench.entries();
    }

    fn bring_about(&mut self, need: &Entry) {
        if self.truth.data.named(&need.name).is_some() {
            self.go_through(self.needing(need));
        }
    }

    fn put(&mut self, entry: Entry) {
        self.state.retain(|held| !held.is_about_the_same(&entry));
        self.state.push(entry);
    }
}

#[derive(Debug, Default)]
struct Tally {
    tests: usize,
    checks: usize,
    /// Needs that were missing where the run had put them in doubt.
    found_by_a_check: usize,
    /// Needs that were missing, and that only the line "Check:" of every step named.
    found_by_the_line: Vec<String>,
    /// Needs that were missing when the test's own steps began.
    unmet: Vec<String>,
    /// Tasks whose recipe could not be followed, since one of its needs was missing.
    impossible: Vec<String>,
}

struct Tester<'a> {
    workspace: Workspace,
    run: Id,
    product: Product<'a>,
    tally: Tally,
}

impl<'a> Tester<'a> {
    fn new(mut workspace: Workspace, truth: &'a Project, request: &Request) -> Self {
        let plan = workspace.plan(request, &Cancel::default()).unwrap().as_record("Plan");
        workspace.apply(Edit::save_plans(vec![plan])).unwrap();
        let (plan, _) = workspace.project().plans.named("Plan").unwrap();
        let run = workspace.apply(Edit::start_run(plan, NewRun::default())).unwrap().unwrap();
        let product = Product { truth, state: Vec::new(), time_of_work: Millis(0) };
        Self { workspace, run, product, tally: Tally::default() }
    }

    fn open(&self) -> OpenRun {
        self.workspace.view().open_run(self.run).unwrap()
    }

    fn shown_step(&self) -> Option<Arc<RunStep>> {
        let mut view = RunView::of(self.workspace.project(), self.run).unwrap();
        view.rework_current_step(self.workspace.project());
        Some(view.rows[view.current()?].1.clone())
    }

    fn does(&mut self, make: impl FnOnce(&mut OpenRun, usize) -> Edit) {
        let mut run = self.open();
        let current = run.current.unwrap();
        self.workspace.apply(make(&mut run, current)).unwrap();
    }

    fn misses(&mut self, need: &Entry, step: &RunStep) {
        let words = step.test.need_in_words(self.workspace.project(), need);
        self.does(|run, at| {
            let mut possible = run.possible_surprises(at, SurpriseKind::NotThere);
            possible.retain(|it| it.text == words || it.text == format!("{words} on {}", need.device));
            run.note_surprise(at, &possible[0], Millis(0))
        });
    }

    fn does_task(&mut self, index: usize, task: &Task, step: &RunStep) {
        match task.makes.first() {
            Some(need) if task.is_check() => {
                self.tally.checks += 1;
                if self.product.lacks(need) {
                    self.tally.found_by_a_check += 1;
                    return self.misses(need, step);
                }
            }
            Some(need) if self.product.lacks(need) => {
                let work = self.product.step_for(self.product.needing(need)).tasks;
                if task.work != Work::Clearing && work.iter().any(|other| other.data != task.data) {
                    self.tally.impossible.push(format!("{}: {}", step.test.id, task.sentence()));
                }
                self.product.bring_about(need);
            }
            _ => {}
        }
        self.does(|run, at| run.tick(at, index, Millis(0)));
    }

    /// Does just what the run says.
    fn prepares(&mut self) -> Arc<RunStep> {
        const MOST_ACTIONS: usize = 60;
        for _ in 0..MOST_ACTIONS {
            let step = self.shown_step().unwrap();
            if let Some(index) = step.tasks.iter().position(|task| task.measured.is_none()) {
                self.does_task(index, &step.tasks[index], &step);
                continue;
            }
            let is_in_the_line = |need: &&Entry| !step.tasks.iter().any(|task| task.is_for(need));
            if let Some(need) = step.needs.iter().filter(is_in_the_line).find(|need| self.product.lacks(need)) {
                self.tally.found_by_the_line.push(format!("{}: {need}", step.test.id));
                self.misses(need, &step);
                continue;
            }
            let unmet = step.needs.iter().filter(|need| self.product.lacks(need));
            self.tally.unmet.extend(unmet.map(|need| format!("{}: {need}", step.test.id)));
            return step;
        }
        panic!("the preparation does not end");
    }

    fn concludes(&mut self, status: Status) {
        self.tally.tests += 1;
        self.does(|run, at| run.conclude(at, status, None, &Evidence::default()));
    }
}

/// Every drafted entry is true here, so only a test that does not pass can make the plan wrong.
#[test]
fn whatever_does_not_pass_no_test_begins_on_a_need_that_is_gone() {
    let mut checks = 0;
    let mut found = 0;
    for seed in 0..testing::repeats("RUNORDER_SEEDS", 24) {
        let mut rng = crate::core::random::rng(seed, 2);
        let sheets =
            if seed % 2 == 0 { testing::random_sheets(seed, 9, true) } else { testing::random_coupled_sheets(seed, 9) };
        let sheets = [sheets[0].as_str(), &sheets[1]];
        let truth = testing::project(&sheets);
        let request = Request { technique: crate::Technique::Greedy, ..testing::request() };
        let mut tester = Tester::new(testing::workspace(&sheets), &truth, &request);
        while let Some(planned) = tester.shown_step() {
            let status =
                *[Status::Pass, Status::Pass, Status::Fail, Status::Blocked, Status::Skip].choose(&mut rng).unwrap();
            if status == Status::Skip || (status == Status::Blocked && rng.random_bool(0.5)) {
                if let Some(task) = planned.tasks.first().filter(|_| rng.random_bool(0.5)) {
                    tester.does_task(0, task, &planned);
                }
                tester.concludes(status);
                continue;
            }
            let step = tester.prepares();
            let mut test = TestCase::clone(&step.test);
            for entry in test.needs.iter_mut().chain(&mut test.leaves) {
                entry.device = step.on_bench(&entry.device);
            }
            if status == Status::Pass {
                tester.product.go_through(test);
            } else {
                for entry in step.needs.iter().chain(&step.left).filter(|entry| truth.data.named(&entry.name).is_some())
                {
                    let is_nested = ["Project", "Build", "Headset"].contains(&entry.name.as_str());
                    let amount = match entry.amount {
                        _ if rng.random_bool(0.4) => continue,
                        Amount::Value(_) | Amount::Unknown => Amount::Unknown,
                        _ if entry.name == "Project" => continue,
                        _ if is_nested => Amount::Exactly(0),
                        _ => Amount::Exactly(rng.random_range(0..4)),
                    };
                    tester.product.put(Entry { amount, ..entry.clone() });
                }
            }
            let index = tester.open().current.unwrap();
            tester.concludes(status);
            if status == Status::Blocked
                && let Some(missing) = tester.open().equipment_of(index).first()
            {
                let edit = if rng.random_bool(0.5) { missing.block_all() } else { missing.put_off_all() };
                tester.workspace.apply(edit).unwrap();
            }
            if rng.random_bool(0.1) && tester.shown_step().is_some() {
                tester
                    .does(|run, _| run.do_next(run.rows.iter().rposition(|row| row.status == Status::NotRun).unwrap()));
            }
        }
        let tally = tester.tally;
        let is_clean = tally.unmet.is_empty() && tally.found_by_the_line.is_empty() && tally.impossible.is_empty();
        assert!(is_clean, "seed {seed}: {tally:?}");
        checks += tally.checks;
        found += tally.found_by_a_check;
    }
    assert!(found > 0 && checks > found, "{found} of {checks} checks found something");
}

#[test]
#[ignore = "needs a real suite, which this repository does not hold"]
fn a_real_suite_is_planned_on_its_draft_and_followed_on_its_true_model() {
    let folder = std::path::PathBuf::from(std::env::var("RUNORDER_SHOP").unwrap());
    let failing = std::env::var("RUNORDER_FAILING").unwrap_or_default();
    let sheets = ["tests.csv", "data.csv"].map(|name| std::fs::read_to_string(folder.join("true").join(name)).unwrap());
    let truth = testing::project(&[&sheets[0], &sheets[1]]);
    let workspace = Workspace::open(folder.join("draft.runorder")).unwrap();
    let mut tester = Tester::new(workspace, &truth, &Request::default());
    let mut time_of_steps = Millis(0);
    while tester.shown_step().is_some() {
        let step = tester.prepares();
        let (_, test) = truth.tests.named(&step.test.id).unwrap();
        // What the draft does not know of is prepared here.
        tester.product.go_through(TestCase::clone(test));
        time_of_steps = time_of_steps + test.duration();
        tester.concludes(if failing.split(',').any(|id| id == test.id) { Status::Fail } else { Status::Pass });
    }
    println!("{} of preparation and {time_of_steps} of steps: {:#?}", tester.product.time_of_work, tester.tally);
    assert!(tester.tally.unmet.is_empty());
}
