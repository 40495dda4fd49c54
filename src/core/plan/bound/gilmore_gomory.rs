//! The very optimum of one count that every test needs exactly, after Gilmore and Gomory.
//!
//! Tests are arcs between values. The tester must balance the arcs across each gap between two values, and then join
//! what is still apart by going across a gap and back.

use crate::core::plan::closure::DisjointSets;
use crate::core::plan::price::{Cost, Price, Value};
use crate::core::plan::problem::{Effect, Problem, Track};

const MOST_VALUES: usize = 200;

pub fn of_track(problem: &Problem, track: &Track, users: &[(usize, Effect)]) -> Option<Cost> {
    let (Price::Count { add, remove, clear: None }, &[start]) = (track.price, &problem.start[track.cells()]) else {
        return None;
    };
    let mut arcs: Vec<(Value, Value)> = Vec::new();
    for (_, Effect { touch, .. }) in users {
        if !touch.exact {
            return None;
        }
        arcs.push((touch.need.into(), touch.always_leaves()?));
    }
    let mut values: Vec<Value> = arcs.iter().flat_map(|&(need, left)| [need, left]).chain([start]).collect();
    values.sort_unstable();
    values.dedup();
    if values.len() > MOST_VALUES {
        return None;
    }
    let index = |value: Value| values.partition_point(|&other| other < value);
    // How often the bench arrives at each value, less how often it must set out from it.
    let mut surplus = vec![0; values.len()];
    surplus[index(start)] += 1;
    let mut joined: Vec<(usize, usize)> = arcs.iter().map(|&(need, left)| (index(need), index(left))).collect();
    for &(need, _) in joined.iter() {
        surplus[need] -= 1;
    }
    for &(_, left) in joined.iter() {
        surplus[left] += 1;
    }
    joined.sort_unstable();
    joined.dedup();
    let ending_at = |end: usize| {
        let mut sets = DisjointSets::new(values.len());
        let mut upwards = 0;
        let mut cost = 0;
        let mut uncrossed = Vec::new();
        for &(need, left) in joined.iter() {
            sets.join(need, left);
        }
        for (gap, pair) in values.windows(2).enumerate() {
            upwards += surplus[gap] - Cost::from(gap == end);
            cost += (pair[1] - pair[0]) * (upwards * add).max(-upwards * remove);
            if upwards == 0 { uncrossed.push((pair[1] - pair[0], gap)) } else { sets.join(gap, gap + 1) }
        }
        uncrossed.sort_unstable();
        for (width, gap) in uncrossed {
            cost += if sets.root(gap) == sets.root(gap + 1) { 0 } else { width * (add + remove) };
            sets.join(gap, gap + 1);
        }
        cost
    };
    (0..values.len()).map(ending_at).min()
}
