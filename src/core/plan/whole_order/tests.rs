use std::time::Duration;

use proptest::prelude::*;

use super::{Gap, count_jumps, moved_tests};
use crate::core::model::{Model, Project};
use crate::core::plan::price::Cost;
use crate::core::plan::rules::listed;
use crate::core::plan::suite::Suite;
use crate::facade::{Prefer, Request};
use crate::testing::{permutations, plan, project, random_coupled_project, random_project, request, seeded};

/// On one device, with no phrases, so that every legal order is a candidate and its cost needs no search.
fn small_project(seed: u64) -> Project {
    if seed.is_multiple_of(2) {
        return random_coupled_project(seed / 2 * 4, 6);
    }
    let mut rng = crate::core::random::rng(seed, 2);
    let mut sheet = String::from("id,needs,priority,covers,duration\n");
    for test in 0..6 {
        let [data, count, priority, covers, minutes] =
            [3, 3, 9, 4, 3].map(|most| rand::RngExt::random_range(&mut rng, 1..=most));
        sheet += &format!("T{test},{count} Item {data},{priority},R{covers},{minutes} min\n");
    }
    project(&[&sheet])
}

/// The cost, the preference's sum of moments, and the jumps; unless the order breaks a rule.
fn measure(suite: &Suite, order: &[usize], prefer: Prefer) -> Option<(Cost, i64, usize)> {
    let steps = suite.given(order).ok()?.steps;
    let (mut now, mut moments) = (0, 0);
    let mut covered = std::collections::HashSet::new();
    for (&test, step) in order.iter().zip(&steps) {
        let test = &suite.cases[test].test;
        now += step.total() + test.duration().0;
        moments += now
            * match prefer {
                Prefer::Priority => test.priority() as i64,
                Prefer::Coverage => test.covers.iter().filter(|item| covered.insert(*item)).count() as i64,
                _ => 0,
            };
    }
    Some((steps.iter().map(|step| step.total()).sum(), moments, count_jumps(order)))
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_preference_and_then_the_jumps_are_what_brute_force_finds(
        seed in 0..10_000u64,
        prefer in prop::sample::select(&[Prefer::Listed, Prefer::Priority, Prefer::Coverage][..]),
        slack in prop::sample::select(&[0, 40_000][..]),
    ) {
        let request = Request { prefer, slack: Duration::from_millis(slack), ..request() };
        let plan = plan(&small_project(seed), &request).unwrap();
        let suite = &plan.solution().suite;
        let all: Vec<_> = permutations(&listed(6)).iter().filter_map(|order| measure(suite, order, prefer)).collect();
        let allowed = all.iter().map(|(cost, ..)| cost).min().unwrap() + slack as Cost;
        let best = all.iter().filter(|(cost, ..)| *cost <= allowed).map(|&(_, moments, jumps)| (moments, jumps)).min();
        let (cost, moments, jumps) = measure(suite, &plan.solution().order(), prefer).unwrap();
        prop_assert!(cost <= allowed && cost == plan.solution().cost());
        prop_assert_eq!(Some((moments, jumps)), best);
    }

    #[test]
    fn the_price_of_a_gap_is_what_dropping_there_costs(seed in 0..10_000u64, positions in prop::sample::subsequence(listed(8), 1..=3)) {
        let project = if seed % 2 == 0 { random_project(seed, 8, true) } else { random_coupled_project(seed, 8) };
        let model = Some(if seed % 3 == 0 { Model::Stateless } else { Model::Stateful });
        let plan = plan(&project, &Request { model, time_limit: Duration::from_millis(30), ..request() }).unwrap();
        let solution = plan.solution();
        let has_several_devices = solution.groups().any(|group| group.problem.assignments_matter_later());
        for (index, gap) in solution.gaps_for(&positions).into_iter().enumerate() {
            let moved = solution.moved(&positions, index);
            let keeps_rules = solution.suite.rules.allow(&moved.order());
            match gap {
                // In another setup group the devices are chosen anew for the order as dropped.
                Gap::Price(_) if has_several_devices && solution.setup_groups.len() > 1 => prop_assert!(keeps_rules),
                Gap::Price(price) => prop_assert_eq!((keeps_rules, price), (true, moved.whole_time() - solution.whole_time())),
                Gap::BreaksAfter | Gap::SplitsCluster => prop_assert!(!keeps_rules),
                Gap::ClashesWithFlags | Gap::PartsAWait => prop_assert!(solution.setup_groups.len() > 1),
            }
        }
    }
}

#[test]
fn closure_groups_interleave_to_keep_the_listed_order() {
    let project = project(&["id,needs\nA,1 Mail\nB,1 File\nC,1 Mail\nD,1 File\n"]);
    assert_eq!(plan(&project, &request()).unwrap().order(), ["A", "B", "C", "D"]);
}

#[test]
fn one_shared_phrase_is_no_reason_to_leave_the_listed_order() {
    let project = project(&["id,preconditions\nA,Signed in\nB,Cart is empty\nC,Signed in\nD,Offline\n"]);
    let plan = plan(&project, &request()).unwrap();
    assert_eq!(plan.order(), ["A", "B", "C", "D"]);
    assert!(plan.is_assumed());
}

#[test]
fn the_fewest_tests_are_marked_as_moved() {
    assert_eq!(moved_tests(&[3, 0, 1, 2, 4]), [true, false, false, false, false]);
    assert_eq!(moved_tests(&[1, 2, 3, 0, 4]), [false, false, false, true, false]);
}
