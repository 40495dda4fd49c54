//! Tries every order with every choice of devices. It shares nothing with the search but the evaluator.

use super::coupled::timed_bench::TimedBench;
use super::price::Cost;
use super::problem::{Assignment, Problem};
use crate::testing::permutations;

pub struct Oracle {
    pub cost: Cost,
    /// Sorted.
    pub ties: Vec<Vec<usize>>,
}

fn obeys(problem: &Problem, order: &[usize]) -> bool {
    let rules = &problem.rules;
    let place = |test: usize| order.iter().position(|&other| other == test).unwrap();
    let is_whole =
        |unit: &Vec<usize>| unit.iter().all(|&a| unit.iter().all(|&b| place(a).abs_diff(place(b)) < unit.len()));
    (0..order.len()).all(|test| rules.earlier[test].iter().all(|&other| place(other) < place(test)))
        && rules.units.iter().all(is_whole)
        && rules.pins.iter().all(|&(at, test)| order[at] == test)
}

fn assignments(problem: &Problem) -> Vec<Assignment> {
    problem.shared_roles().fold(vec![Assignment::new()], |so_far, role| {
        let seatings = permutations(&(0..role.devices).collect::<Vec<_>>());
        let seated = |first: &Assignment, seating: &Vec<usize>| {
            first.iter().copied().chain(seating.iter().map(|&seat| seat as u8)).collect()
        };
        so_far.iter().flat_map(|first| seatings.iter().map(|seating| seated(first, seating))).collect()
    })
}

fn least(bench: &TimedBench, order: &[usize], assignments: &[Assignment]) -> Cost {
    let Some((&test, rest)) = order.split_first() else { return 0 };
    let by = |assignment: &Assignment| {
        let (cost, next) = bench.after(test, assignment);
        cost + least(&next, rest, assignments)
    };
    assignments.iter().map(by).min().unwrap()
}

pub fn solve(problem: &Problem) -> Oracle {
    let orders = permutations(&(0..problem.len()).collect::<Vec<_>>());
    let assignments = assignments(problem);
    let allowed = orders.into_iter().filter(|order| obeys(problem, order));
    let mut costed: Vec<_> =
        allowed.map(|order| (least(&TimedBench::at_start(problem), &order, &assignments), order)).collect();
    costed.sort();
    let cost = costed[0].0;
    Oracle { cost, ties: costed.into_iter().take_while(|tie| tie.0 == cost).map(|tie| tie.1).collect() }
}
