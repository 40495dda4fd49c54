use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::anneal::Best;
use super::distances::Distances;
use super::edge_assembly::breed;
use super::subproblem::Subproblem;
use super::successive_halving::SuccessiveHalving;
use super::walk::Walk;
use crate::core::model::{Model, Project};
use crate::core::plan::group::Group;
use crate::core::plan::kernel::Kernel;
use crate::core::plan::price::Cost;
use crate::core::plan::problem::Problem;
use crate::core::plan::rules::listed;
use crate::core::random::rng;
use crate::core::stop::{Cancel, Stop};
use crate::facade::Request;
use crate::testing::{NO_LIMIT, permutations, planning, project, random_project, repeats, request};

#[test]
fn every_incremental_cost_equals_a_full_replay() {
    for seed in 0..20 {
        let model = Some([Model::Stateful, Model::Stateless][seed as usize % 2]);
        let plan = planning(&random_project(seed, 40, false), &Request { model, ..request() }).unwrap().glimpse();
        for group in plan.solution().groups().filter(|group| group.problem.len() > 1) {
            let kernel = Kernel::new(&group.problem);
            let mut walk = Walk::new(&kernel, (*group.sequence).clone(), rng(seed, 0));
            for _ in 0..300 {
                let temperature = walk.rng.random_range(1.0..30_000.0);
                walk.step(temperature);
                assert_eq!(
                    walk.now.cost,
                    group.problem.cost(&group.problem.with_best_devices(walk.now.sequence.clone()))
                );
                assert!(group.problem.rules.allow(&walk.now.sequence.order));
            }
        }
    }
}

#[test]
fn a_reinsertion_keeps_the_rules_and_the_true_cost() {
    let mut improved = 0;
    for seed in 0..10 {
        let mut rng = rng(seed, 0);
        let mut row = |test: usize| {
            format!(
                "T{test},{} Own {}; {} Shared,{}\n",
                rng.random_range(0..3),
                test % 4,
                rng.random_range(0..3),
                if test < 3 { "C" } else { "" }
            )
        };
        let sheet = "id,needs,cluster\n".to_owned() + &(0..32).map(&mut row).collect::<String>();
        let plan = planning(&project(&[&sheet]), &request()).unwrap().glimpse();
        let group = plan.solution().groups().next().unwrap();
        let stop = Stop::after(NO_LIMIT, &Cancel::default());
        let kernel = Kernel::new(&group.problem);
        let mut walk = Walk::new(&kernel, (*group.sequence).clone(), crate::core::random::rng(seed, 1));
        for mut subproblem in Subproblem::all(&kernel, &mut rng) {
            let before = walk.now.cost;
            walk.reinsert(&subproblem.good_order(&mut rng, &stop), 5_000.0);
            assert!(
                walk.now.cost == group.problem.cost(&walk.now.sequence)
                    && group.problem.rules.allow(&walk.now.sequence.order)
            );
            improved += usize::from(walk.now.cost < before);
        }
    }
    assert!(improved >= 10);
}

/// Most tests overwrite the same few cells, on one device or two, so that those are kept as rows.
fn much_used_project(seed: u64) -> Project {
    let mut rng = rng(seed, 0);
    let mut sheet = String::from("id,needs,leaves,cluster,after,preconditions,surveyed\n");
    for test in 0..48 {
        let mut needs = Vec::new();
        let mut leaves = Vec::new();
        for device in ["", " @ PUT 2"].into_iter().take(1 + usize::from(seed % 2 == 1 && rng.random_bool(0.3))) {
            let mut maybe = |entries: &[&str], of: usize| {
                entries.get(rng.random_range(0..of)).map(|entry| format!("{entry}{device}"))
            };
            needs.extend(maybe(&["User = a", "User = b", "User = c"], 4));
            needs.extend(maybe(&["0 Email", "1 Email", "3 Email"], 4));
            needs.extend(maybe(&["at least 1 File", "2 File"], 6));
            leaves.extend(maybe(&["User = ?", "User = a", "2 Email", "+1 File", "reset"], 20));
        }
        let cluster = if (20..23).contains(&test) { "C" } else { "" };
        let after =
            if test > 23 && rng.random_bool(0.15) { format!("T{}", rng.random_range(0..test)) } else { String::new() };
        let phrase = if seed.is_multiple_of(3) { ["Online", "Offline", ""].choose(&mut rng).unwrap() } else { "" };
        sheet += &format!("T{test},{},{},{cluster},{after},{phrase},no\n", needs.join(";"), leaves.join(";"));
    }
    project(&[&sheet, "name,kind,add,remove,clear\nUser,setting,20,,\nEmail,count,10,8,12\nFile,count,15,5,\n"])
}

/// The largest group of such a project. Every fourth has a pin.
fn much_used_group(seed: u64) -> Group {
    let pins = Vec::from_iter((seed % 4 == 3).then(|| ("T1".into(), 9)));
    let plan = planning(&much_used_project(seed), &Request { pins, ..request() }).unwrap().glimpse();
    let largest = plan.solution().groups().max_by_key(|group| group.problem.len()).unwrap();
    Group::new(Problem::clone(&largest.problem), (*largest.sequence).clone())
}

#[test]
fn rows_keep_the_rules_and_the_true_cost() {
    for seed in 0..repeats("RUNORDER_SEEDS", 12) {
        let group = much_used_group(seed);
        let mut walk = Walk::new(group.kernel(), group.first.clone(), rng(seed, 0));
        assert!(!walk.now.rows.is_empty(), "seed {seed}");
        for _ in 0..400 {
            let temperature = walk.rng.random_range(1.0..30_000.0);
            walk.step(temperature);
            assert_eq!(walk.now.cost, group.problem.cost(&group.problem.with_best_devices(walk.now.sequence.clone())));
            assert!(group.problem.rules.allow(&walk.now.sequence.order));
        }
    }
}

#[test]
fn successive_halving_keeps_the_rules_and_gives_the_best_that_it_saw() {
    for seed in 0..repeats("RUNORDER_SEEDS", 6) {
        let group = much_used_group(seed);
        let mut walk = Walk::new(group.kernel(), group.first.clone(), rng(seed, 0));
        let cooling = walk.cooling();
        let mut least = walk.now.cost;
        let stop = Stop::after(Duration::from_millis(100), &Cancel::default());
        let winner = SuccessiveHalving::default().run(walk, cooling, &stop, &mut |_, _| {}, &mut |best: &Best| {
            assert_eq!(best.cost, group.problem.cost(&group.problem.with_best_devices(best.sequence.clone())));
            assert!(group.problem.rules.allow(&best.sequence.order));
            least = least.min(best.cost);
            true
        });
        assert_eq!(winner.cost, least, "seed {seed}");
    }
}

#[test]
fn bred_tours_keep_after_and_reach_the_best_order() {
    const TESTS: usize = 8;
    for seed in 0..repeats("RUNORDER_SEEDS", 8) {
        let mut rng = rng(seed, 0);
        let mut row = |test: usize| {
            let after = if test % 2 == 1 { format!("T{}", rng.random_range(0..test)) } else { String::new() };
            let [email, file, left] = [(); 3].map(|()| rng.random_range(0..9));
            format!("T{test},{email} Email; {file} File,{left} Email,{after}\n")
        };
        let sheet = "id,needs,leaves,after\n".to_owned() + &(0..TESTS).map(&mut row).collect::<String>();
        let request = Request { model: Some(Model::Stateless), ..request() };
        let plan = planning(&project(&[&sheet]), &request).unwrap().glimpse();
        let first = plan.solution().groups().next().unwrap();
        let stop = Stop::after(NO_LIMIT, &Cancel::default());
        let group = Group::new(Problem::clone(&first.problem), (*first.sequence).clone());
        let (problem, kernel) = (&group.problem, group.kernel());
        let cost = |order: Vec<usize>| problem.cost(&problem.with_own_devices(order));
        let allowed = permutations(&listed(TESTS)).into_iter().filter(|order| problem.rules.allow(order));
        let (least, dearest) = allowed.map(cost).fold((Cost::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
        group.raise_bound(&mut stop.work(10_000));
        assert!(Distances::suits(kernel) && least < dearest, "seed {seed}");
        let distances = Distances::of(kernel, &group.reduced_costs().unwrap(), &mut rng).unwrap();
        let mut costs = Vec::new();
        breed(&distances, 8, &listed(TESTS), &mut rng, &mut stop.all_the_time(), &mut |order| {
            assert!(problem.rules.allow(&order), "seed {seed}");
            costs.push(cost(order));
            true
        });
        assert!(costs.is_sorted_by(|earlier, later| earlier > later) && costs.last() == Some(&least), "seed {seed}");
    }
}
