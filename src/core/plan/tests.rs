use num_bigint::BigUint;
use rand::seq::IndexedRandom;

use super::bound::Bound;
use super::kernel::Kernel;
use super::ties::{Narrowed, Ties};
use super::*;
use crate::core::model::{Millis, Model, Project, TestField};
use crate::core::random::rng;
use crate::core::stop::{Cancel, Stop};
use crate::facade::planning::{Shared, Team};
use crate::facade::{Plan, ProjectView, Request};
use crate::testing::{self, NO_LIMIT, project, random_project, repeats, request};

/// The order of least cost. On unsurveyed phrases, the plan that is offered may keep nearer to the listed one.
fn searched(project: &Project, request: &Request) -> crate::Result<Plan> {
    let planning = testing::planning(project, request)?;
    planning.run(request.time_limit, &Cancel::default())?;
    Ok(planning.glimpse())
}

/// Small suites under both models, a third of them with a pin that some order obeys.
fn small_cases(count: u64) -> impl Iterator<Item = (Project, Request, Plan)> {
    (0..repeats("RUNORDER_SEEDS", count)).map(|seed| {
        let project = random_project(seed, 3 + seed as usize % 4, seed % 5 == 0);
        let model = [Model::Stateful, Model::Stateless][usize::from(seed % 7 < 2)];
        let free = Request { model: Some(model), seed, ..request() };
        let pinned = Request {
            pins: Vec::from_iter((seed % 3 == 0).then(|| ("T1".into(), 1 + seed as usize % 4))),
            ..free.clone()
        };
        let (request, plan) = [pinned, free]
            .into_iter()
            .find_map(|request| Some((request.clone(), searched(&project, &request).ok()?)))
            .unwrap();
        (project, request, plan)
    })
}

pub fn rows(narrowed: &Narrowed) -> Vec<Vec<usize>> {
    let mut rows: Vec<_> =
        (0..usize::try_from(&narrowed.count).unwrap()).map(|row| narrowed.row(&row.into()).order).collect();
    rows.sort();
    rows
}

#[test]
fn the_best_cost_and_every_tie_are_the_oracles() {
    for (_, request, plan) in small_cases(150) {
        for group in plan.solution().groups() {
            let oracle = oracle::solve(&group.problem);
            assert_eq!(
                (group.cost, group.bound, rows(&group.ties)),
                (oracle.cost, oracle.cost, oracle.ties),
                "{request:?}"
            );
            assert!(group.ties.is_exact());
            assert_eq!(group.problem.cost(&group.with_random_row().sequence), group.cost);
        }
    }
}

#[test]
fn the_builder_offers_just_what_the_ties_hold() {
    for (_, request, plan) in small_cases(80) {
        let mut rng = rng(request.seed, 9);
        for mut group in plan.solution().groups().cloned() {
            let mut left = oracle::solve(&group.problem).ties;
            let tests = group.problem.len();
            while let Some(&at) =
                (0..tests).filter(|&at| group.narrowed.chosen[at].is_none()).collect::<Vec<_>>().choose(&mut rng)
            {
                let standing: std::collections::BTreeSet<usize> = left.iter().map(|tie| tie[at]).collect();
                assert_eq!(group.narrowed.choices(at), Vec::from_iter(standing));
                let mut chosen = group.narrowed.chosen.clone();
                chosen[at] = group.narrowed.choices(at).choose(&mut rng).copied();
                left.retain(|tie| Some(tie[at]) == chosen[at]);
                group = group.narrowed_to(chosen).expect("no choice is a dead end");
                assert_eq!(rows(&group.narrowed), left);
            }
        }
    }
}

#[test]
fn no_bound_is_over_the_optimum_and_every_known_tie_is_one() {
    for (_, _, plan) in small_cases(120) {
        for group in plan.solution().groups() {
            let kernel = Kernel::new(&group.problem);
            let oracle = oracle::solve(&group.problem);
            let mut bound = Bound::new(&kernel);
            for work in [0, 10_000, 1_000_000] {
                bound.raise(
                    &kernel,
                    2 * oracle.cost + 1000,
                    &group.sequence.order,
                    &mut Stop::after(NO_LIMIT, &Cancel::default()).work(work),
                );
                assert!(bound.least(&kernel) <= oracle.cost);
            }
            let known = Narrowed::all(Ties::around(&kernel, &[(*group.sequence).clone()]).into());
            assert!(known.count > BigUint::ZERO && rows(&known).iter().all(|row| oracle.ties.contains(row)));
        }
    }
}

#[test]
fn every_technique_keeps_the_rules_and_all_but_greedy_reach_the_optimum() {
    for (project, request, best) in small_cases(24).filter(|(.., plan)| plan.solution().setup_groups.len() == 1) {
        for technique in Technique::all() {
            let plan = searched(&project, &Request { technique, ..request.clone() }).unwrap();
            assert!(plan.solution().groups().all(|group| group.problem.rules.allow(&group.sequence.order)
                && group.problem.cost(&group.sequence) == group.cost));
            assert!(plan.lower_bound() <= best.preparation() && best.preparation() <= plan.preparation());
            assert!(
                technique == Technique::Greedy || plan.preparation() == best.preparation(),
                "{technique:?} {request:?}"
            );
        }
    }
}

#[test]
fn the_worked_example_costs_what_the_model_says() {
    let project = project(&[
        "id,needs,leaves\nA,1 Email,2 Email; 1 GIF\nB,2 Email,\nC,2 Email; 2 GIF,\n",
        "name,add\nEmail,10\nGIF,24\n",
    ]);
    let steps = |model| {
        let request = Request { tests: ["A", "B", "C"].map(String::from).to_vec(), model: Some(model), ..request() };
        ProjectView::for_tests(&project)
            .cost_of_order(&request)
            .unwrap()
            .steps
            .iter()
            .map(|step| step.0)
            .collect::<Vec<_>>()
    };
    assert_eq!((steps(Model::Stateful), steps(Model::Stateless)), (vec![10_000, 0, 24_000], vec![10_000, 0, 48_000]));
}

#[test]
fn an_answer_that_ends_by_itself_is_the_same_on_any_number_of_threads() {
    let project = random_project(5, 14, true);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| testing::plan(&project, &request()).unwrap().to_json())
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_reset_that_must_come_last_supplies_nothing_and_hides_no_tour() {
    let tests = "id,needs,leaves,after\nA,1 Card,3 Card,\nB,2 Card,0 Card,\nC,4 Card,,\nLast,,reset,A; B; C\n";
    let project = project(&[tests, "name,kind,add,remove\nCard,count,10,5\n"]);
    let plan = searched(&project, &request()).unwrap();
    let problem = &plan.solution().groups().next().unwrap().problem;
    let kernel = Kernel::new(problem);
    assert!(kernel.chains.tracks.is_empty() && kernel.neighbours.is_some());
    assert_eq!((plan.solution().cost(), oracle::solve(problem).cost), (30_000, 30_000));
}

#[test]
fn a_reset_is_written_out_only_for_data_that_it_can_find_changed() {
    let project = project(&["id,needs,leaves\nA,1 Card,reset\nB,1 Coupon,reset\nC,1 Order,\n"]);
    let problem = testing::suite_of(&project, Model::Stateful).problem(&[0, 1, 2], suite::Begin::Fresh);
    assert_eq!(problem.effects.iter().map(Vec::len).collect::<Vec<_>>(), [2, 2, 1]);
    assert_eq!(problem.cost(&problem.with_own_devices(vec![2, 0, 1])), 3 * Millis::ASSUMED.0);
}

#[test]
fn a_search_that_gains_nothing_ends_and_says_so() {
    // Past 64 tests with a recipe no ties are counted, and the sign-in that `after` forces is more than any bound sees.
    let mut tests = String::from("id,needs,after\n");
    for test in 0..66 {
        let after = if (1..20).contains(&test) { format!("T{}", test - 1) } else { String::new() };
        tests += &format!("T{test},User = {},{after}\n", if test == 10 { "admin" } else { "guest" });
    }
    let project = project(&[&tests, "name,kind,add\nUser,setting,20\nUser = admin,value,45\n"]);
    let search = Search::new(testing::suite_of(&project, Model::Stateful).into(), Options::default()).unwrap();
    Technique::Auto.search(&search.groups(), 1, 0, &Stop::after(NO_LIMIT, &Cancel::default()));
    let solution = search.glimpse();
    assert_eq!((solution.cost(), solution.bound(), solution.stopped_gaining), (85_000, 65_000, true));
}

#[test]
fn impossible_rules_are_refused_with_their_tests() {
    let why = |sheet: &str, pins: &[(&str, usize)]| {
        let pins = pins.iter().map(|&(id, at)| (id.into(), at)).collect();
        testing::plan(&project(&[sheet]), &Request { pins, ..request() }).unwrap_err().to_string()
    };
    let names_both = |why: String| assert!(why.contains("Alpha") && why.contains("Beta"), "{why}");
    names_both(why("id,setups,cluster\nAlpha,F = on,C\nBeta,F = off,C\n", &[]));
    names_both(why("id,after,cluster\nAlpha,,C\nBeta,Alpha,\nGamma,Beta,C\n", &[]));
    names_both(why("id,after,needs\nAlpha,,\nBeta,Alpha,\n", &[("Alpha", 2), ("Beta", 1)]));
}

fn share(
    project: &Project,
    request: &Request,
    testers: usize,
    budget: Option<Millis>,
    cancel: &Cancel,
) -> crate::Result<Shared> {
    let team = Team { testers, names: Vec::new(), budget, repeats_prerequisites: false };
    ProjectView::for_tests(project).share(request, &team, cancel)
}

/// The least last finish, and then the least total, of the sharings that keep the most priority within the budget.
fn best_sharing(project: &Project, budget: Option<i64>) -> (i64, i64, i64) {
    let tests: Vec<_> = project.tests.values().collect();
    let time_of = |set: usize| {
        let ids: Vec<String> =
            (0..tests.len()).filter(|test| set >> test & 1 == 1).map(|test| tests[test].id.clone()).collect();
        if ids.is_empty() {
            0
        } else {
            searched(project, &Request { tests: ids, model: Some(Model::Stateful), ..request() })
                .unwrap()
                .solution()
                .whole_time()
        }
    };
    let (times, all): (Vec<i64>, _) = ((0..1 << tests.len()).map(time_of).collect(), (1usize << tests.len()) - 1);
    let is_closed = |set: usize| {
        let needs = |a: usize, b: usize| {
            tests[a].after.contains(&tests[b].id.as_str().into())
                || (!tests[a].cluster.is_empty() && tests[a].cluster == tests[b].cluster)
        };
        (0..tests.len()).all(|a| set >> a & 1 == 0 || (0..tests.len()).all(|b| !needs(a, b) || set >> b & 1 == 1))
    };
    let pairs = (0..=all)
        .flat_map(|one| (0..=all).map(move |other| (one, other)))
        .filter(|&(one, other)| one & other == 0 && is_closed(one) && is_closed(other));
    let fits = |&(one, other): &(usize, usize)| {
        budget.map_or(one | other == all, |budget| times[one].max(times[other]) <= budget)
    };
    let left_out = |set: usize| {
        (0..tests.len()).filter(|test| set >> test & 1 == 0).map(|test| tests[test].priority() as i64).sum()
    };
    pairs
        .filter(fits)
        .map(|(one, other)| (left_out(one | other), times[one].max(times[other]), times[one] + times[other]))
        .min()
        .unwrap()
}

#[test]
fn small_shares_and_time_boxes_are_what_brute_force_finds() {
    for seed in 0..repeats("RUNORDER_SEEDS", 12) {
        let project = random_project(seed, 5, seed % 3 == 0);
        let budget = (seed % 2 == 0).then_some(400_000);
        let shared = share(
            &project,
            &Request { model: Some(Model::Stateful), ..request() },
            2,
            budget.map(Millis),
            &Cancel::default(),
        )
        .unwrap();
        let left_out = shared.left_out().iter().map(|id| project.tests.named(id).unwrap().1.priority() as i64).sum();
        let total: i64 = shared.plans.iter().map(|plan| plan.solution().whole_time()).sum();
        let best = best_sharing(&project, budget);
        assert!(left_out == best.0 && budget.is_none_or(|budget| shared.finish().0 <= budget), "seed {seed}");
        // Tests with unsurveyed phrases keep their listed places unless much is gained.
        let has_phrases = project.tests.values().any(|test| !test.cell(TestField::Preconditions).is_empty());
        assert!(shared.is_exact || has_phrases, "seed {seed}");
        if shared.is_exact {
            assert_eq!((left_out, shared.finish().0, total), best, "seed {seed}");
        }
    }
}

#[test]
fn large_shares_keep_clusters_afters_and_the_budget_whatever_the_time_limit() {
    for (seed, budget) in [(1, None), (2, Some(Millis(900_000))), (3, Some(Millis(1_500_000)))] {
        let project = random_project(seed, 40, true);
        let time_limit = std::time::Duration::from_millis(300);
        let shared = share(&project, &Request { time_limit, ..request() }, 3, budget, &Cancel::default()).unwrap();
        assert_eq!(shared.plans.iter().map(|plan| plan.order().len()).sum::<usize>() + shared.left_out().len(), 40);
        assert!(budget.map_or(shared.left_out().is_empty(), |budget| shared.finish() <= budget) && !shared.is_exact);
        for order in shared.plans.iter().map(Plan::order) {
            let test = |id: &str| project.tests.named(id).unwrap().1;
            assert!(
                order
                    .iter()
                    .enumerate()
                    .all(|(at, id)| test(id).after.iter().all(|earlier| order[..at].contains(&earlier.as_str())))
            );
            let clustered = |ids: &[&str]| ids.iter().filter(|id| !test(id).cluster.is_empty()).count();
            assert!([0, clustered(&project.tests.names().collect::<Vec<_>>())].contains(&clustered(&order)));
        }
    }
}

#[test]
fn musts_that_do_not_fit_say_what_they_need() {
    let project = project(&["id,duration,must,after\nA,10 min,,\nB,5 min,yes,A\nC,1 min,,\n"]);
    let why = share(&project, &request(), 1, Some(Millis(600_000)), &Cancel::default()).unwrap_err().to_string();
    assert!(why.contains("need 15 min") && why.contains("A, B"), "{why}");
}
