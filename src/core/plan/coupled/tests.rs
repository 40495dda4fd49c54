use proptest::prelude::*;
use rand::RngExt;

use super::bound::Bound;
use super::stretches;
use crate::core::model::{Amount, Key, Kind, Millis, Model, Project, Work};
use crate::core::plan::local::anneal::Best;
use crate::core::plan::oracle;
use crate::core::plan::problem::Problem;
use crate::core::plan::rules::listed;
use crate::core::plan::suite::Begin;
use crate::core::plan::tests::rows;
use crate::core::plan::{Guide, Technique};
use crate::core::stop::{Cancel, Stop};
use crate::facade::{ProjectView, Request};
use crate::testing::{NO_LIMIT, plan, project, random_coupled_project, random_recipes, request, seeded, suite_of};

fn model_of(seed: u64) -> Option<Model> {
    Some(if seed % 4 == 1 { Model::Stateless } else { Model::Stateful })
}

/// Follows the guide as a tester would, with nothing but the project's own rows.
struct Tester<'a> {
    project: &'a Project,
    bench: std::collections::BTreeMap<(String, Key), Amount>,
}

impl Tester<'_> {
    fn held(&self, device: &str, name: &str) -> Amount {
        let data = self.project.data.named(name).unwrap().1;
        let initial = match data.kind {
            Kind::Count => Amount::Exactly(0),
            _ if data.initial.is_empty() => Amount::Unknown,
            _ => Amount::Value(data.initial.clone()),
        };
        self.bench.get(&(device.to_owned(), Key::of(name))).cloned().unwrap_or(initial)
    }

    fn holds(&self, device: &str, name: &str, need: &Amount) -> bool {
        match (self.held(device, name), need) {
            (Amount::Exactly(held), Amount::AtLeast(least)) => held >= *least,
            (Amount::Value(held), Amount::Value(wanted)) if wanted == "anyone" => held != "nobody",
            (held, _) => held == *need,
        }
    }

    fn apply(&mut self, device: &str, name: &str, amount: &Amount) {
        let new = match (amount, self.held(device, name)) {
            (Amount::More(more), Amount::Exactly(held)) => Amount::Exactly(held + more),
            (Amount::Fewer(fewer), Amount::Exactly(held)) => Amount::Exactly(held.saturating_sub(*fewer)),
            _ => amount.clone(),
        };
        self.bench.insert((device.to_owned(), Key::of(name)), new);
    }

    fn follow(&mut self, guide: &Guide) {
        for step in guide.steps() {
            for task in &step.tasks {
                let own = self.project.data.named(&task.data).unwrap().1;
                let row = self.project.data.named(&format!("{} = {}", task.data, task.value)).map(|(_, row)| row);
                let needs = &row.filter(|row| !row.needs.is_empty()).unwrap_or(own).needs;
                assert!(
                    needs.iter().all(|need| self.holds(&task.device, &need.name, &need.amount)),
                    "{}",
                    task.sentence()
                );
                let work = match task.work {
                    Work::Add => Amount::More(task.count as u32),
                    Work::Remove => Amount::Fewer(task.count as u32),
                    _ => Amount::Value(task.value.clone()),
                };
                self.apply(&task.device, &task.data, &work);
                for left in &own.leaves {
                    self.apply(&task.device, &left.name, &left.amount);
                }
            }
            let on_bench = |own| step.devices.iter().find(|(device, _)| device == own).unwrap().1.to_string();
            for need in &step.test.needs {
                assert!(self.holds(&on_bench(&need.device), &need.name, &need.amount), "{}: {need}", step.test.id);
            }
            for left in &step.test.leaves {
                if left.amount == Amount::Reset {
                    self.bench.retain(|(device, _), _| *device != on_bench(&left.device));
                } else {
                    self.apply(&on_bench(&left.device), &left.name, &left.amount);
                }
            }
        }
    }
}

/// With all the effort that it can use, against the listed order.
fn highest_bound(problem: &Problem) -> i64 {
    let sequence = problem.with_own_devices(problem.rules.mended(&listed(problem.len())).unwrap());
    let mut bound = Bound::new(problem);
    let effort = &mut Stop::after(NO_LIMIT, &Cancel::default()).all_the_time();
    assert!(!bound.raise(problem, &Best { cost: i64::MAX, sequence }, effort));
    bound.least()
}

#[test]
fn the_bound_sees_a_sign_in_that_only_a_recipe_asks_for() {
    let project = project(&["id,needs\nA,Signed in = guest\nB,Signed in = guest; 2 User\n", ADMIN]);
    let problem = suite_of(&project, Model::Stateful).problem(&[0, 1], Begin::Fresh);
    assert_eq!(highest_bound(&problem), 100_000);
}

#[test]
fn stretches_keep_the_rules_and_beat_the_listed_order() {
    for seed in [0, 3, 5] {
        let problem = suite_of(&random_coupled_project(seed, 120), Model::Stateful).problem(&listed(120), Begin::Fresh);
        let first = problem.with_own_devices(problem.rules.mended(&listed(120)).unwrap());
        let stop = Stop::after(std::time::Duration::from_secs(1), &Cancel::default());
        let best = stretches::anneal(&problem, &first, 30, seed, &stop).unwrap();
        assert!(best.sequence.order.len() == 120 && problem.rules.allow(&best.sequence.order));
        assert!(best.cost < problem.cost(&first));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_cost_the_ties_and_the_bound_agree_with_brute_force(seed in 0..10_000u64, tests in 3..=5usize) {
        let request = Request { model: model_of(seed), ..request() };
        for group in plan(&random_coupled_project(seed, tests), &request).unwrap().solution().groups() {
            let oracle = oracle::solve(&group.problem);
            prop_assert_eq!((group.cost, group.bound, rows(&group.ties)), (oracle.cost, oracle.cost, oracle.ties));
        }
    }

    #[test]
    fn patterns_never_pass_the_optimum_whatever_the_recipes(seed in 0..100_000u64, tests in 3..=6usize) {
        let project = if seed % 3 == 0 { random_coupled_project(seed, tests.min(5)) } else { random_recipes(seed, tests) };
        let suite = suite_of(&project, Model::Stateful);
        let problem = suite.problem(&listed(suite.cases.len()), Begin::Fresh);
        prop_assert!(highest_bound(&problem) <= oracle::solve(&problem).cost);
    }

    #[test]
    fn any_recipes_and_a_pin_give_the_ties_of_brute_force(seed in 0..100_000u64, tests in 4..=6usize, pin in 0..6usize) {
        let pins = if (1..=3).contains(&pin) { vec![("T1".to_owned(), pin)] } else { Vec::new() };
        let Ok(plan) = plan(&random_recipes(seed, tests), &Request { pins, ..request() }) else {
            prop_assert!((1..=3).contains(&pin), "only a pin can leave no order");
            return Ok(());
        };
        for group in plan.solution().groups() {
            let oracle = oracle::solve(&group.problem);
            prop_assert_eq!((group.cost, group.bound, rows(&group.ties)), (oracle.cost, oracle.cost, oracle.ties));
        }
    }

    #[test]
    fn several_waits_that_overlap_give_the_ties_of_brute_force(seed in 0..100_000u64) {
        let rng = &mut crate::core::random::rng(seed, 0);
        let mut tests = String::from("id,needs,after,wait,duration\n");
        for test in 0..7 {
            let after = if test >= 4 { format!("T{}", rng.random_range(0..test)) } else { String::new() };
            let need = ["Signed in = guest", "Signed in = admin", "1 User", "0 User"][rng.random_range(0..4)];
            tests += &format!("T{test},{need},{after},{},{}\n", rng.random_range(20..200), rng.random_range(1..40));
        }
        for group in plan(&project(&[&tests, ADMIN]), &request()).unwrap().solution().groups() {
            let oracle = oracle::solve(&group.problem);
            prop_assert_eq!((group.cost, group.bound, rows(&group.ties)), (oracle.cost, oracle.cost, oracle.ties));
        }
    }

    #[test]
    fn every_need_holds_after_each_step_of_the_guide(seed in 0..10_000u64) {
        let project = random_coupled_project(seed, 12);
        let plan = plan(&project, &Request { technique: Technique::Greedy, time_limit: std::time::Duration::from_millis(20), ..request() }).unwrap();
        let guide = plan.titled_guide("").unwrap().replay_for_tests();
        prop_assert_eq!((guide.preparation() + guide.waiting()).0, plan.solution().cost());
        Tester { project: &project, bench: Default::default() }.follow(&guide);
    }
}

#[test]
fn the_general_annealing_reaches_the_optimum() {
    for seed in 0..4 {
        let project = random_coupled_project(seed, 7);
        let by = |technique| plan(&project, &Request { technique, ..request() }).unwrap().preparation();
        assert_eq!(by(Technique::Annealing(Default::default())), by(Technique::Permutation), "seed {seed}");
    }
}

const ADMIN: &str = "name,kind,add,needs,wording,plural\nSigned in,setting,20,,Sign in as {},\nUser,count,30,Signed in = admin,,users\n";

#[test]
fn the_work_of_a_recipe_is_listed_in_an_order_that_can_be_done() {
    let plan = plan(&project(&["id,needs\nA,Signed in = guest; 2 User\n", ADMIN]), &request()).unwrap();
    let guide = plan.titled_guide("").unwrap().replay_for_tests();
    let tasks: Vec<String> = guide.steps().flat_map(|step| &step.tasks).map(|task| task.sentence()).collect();
    assert_eq!(tasks, ["Sign in as admin", "Add 2 users, to have exactly 2", "Sign in as guest"]);
}

#[test]
fn other_tests_fill_a_wait() {
    let project = project(&["id,after,wait,duration\nSend,,,1 min\nRead,Send,30 min,1 min\nOther,,,20 min\n"]);
    let plan = plan(&project, &request()).unwrap();
    assert_eq!(plan.order(), ["Send", "Other", "Read"]);
    assert_eq!((plan.solution().waiting(), plan.solution().listed), (10 * Millis::MINUTE.0, 30 * Millis::MINUTE.0));
}

#[test]
fn a_wait_holds_its_tests_in_one_setup_group() {
    let sheet = |last: &str| format!("id,after,wait,setups\nA,,,F = on\nB,,,F = off\nC,A,60,{last}\n");
    let project = project(&[&sheet("")]);
    assert_eq!(plan(&project, &request()).unwrap().solution().orders(), [vec![0, 2], vec![1]]);
    let given = Request { tests: ["A", "B", "C"].map(String::from).to_vec(), ..request() };
    assert!(
        ProjectView::for_tests(&project)
            .cost_of_order(&given)
            .is_err_and(|why| why.to_string().contains("C waits for A"))
    );
    let why = plan(&crate::testing::project(&[&sheet("F = off")]), &request()).unwrap_err().to_string();
    assert!(why.contains("a wait holds A, C"), "{why}");
}

#[test]
fn recipes_in_a_circle_are_refused_with_the_circle() {
    for (rows, circle) in [
        ("A,count,1 B\nB,count,1 A", "A, which takes B, which takes A"),
        ("P = a,value,P = b\nP = b,value,P = a", "P = a, which takes P = b, which takes P = a"),
    ] {
        let sheet = crate::facade::Source::Pasted(format!("name,kind,needs\n{rows}\n"));
        let why = crate::facade::Workspace::in_memory().import_with(&[sheet], &Default::default()).unwrap_err();
        assert!(why.to_string().contains(circle), "{why}");
    }
}
