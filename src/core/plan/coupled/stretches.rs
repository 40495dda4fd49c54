//! Anneals a long order a stretch at a time, each on the bench that the one before has left (a rolling horizon).
//!
//! The time for one annealing grows with the square of the tests, so many short ones do what one long one cannot.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::annealing;
use super::timed_bench::TimedBench;
use crate::core::plan::local::anneal::Best;
use crate::core::plan::problem::{Problem, Sequence};
use crate::core::plan::rules::listed;
use crate::core::plan::waits::{Wait, Waits};
use crate::core::random::rng;
use crate::core::stop::Stop;

/// Stretches have about `length` tests. `None` where no order was found that obeys the pins.
pub fn anneal(problem: &Problem, from: &Sequence, length: usize, seed: u64, stop: &Stop) -> Option<Best> {
    let stretches = cut(problem, &from.order, length);
    let of_one_thread = stretches.len().div_ceil(rayon::current_num_threads());
    let pieces: Vec<Sequence> =
        stretches.par_chunks(of_one_thread).map(|own| anneal_in_turn(problem, from, own, seed, stop)).collect();
    let mut sequence = problem.with_own_devices(Vec::new());
    for piece in pieces {
        for &test in &piece.order {
            sequence.assignments[test].clone_from(&piece.assignments[test]);
        }
        sequence.order.extend(piece.order);
    }
    sequence.order = problem.rules.mended(&sequence.order).ok()?;
    let sequence = problem.with_best_devices(sequence);
    Some(Best { cost: problem.cost(&sequence), sequence })
}

/// The tracks that each stretch names, summed. The fewer, the more of the tests that share data lie in one stretch.
pub fn spread(problem: &Problem, order: &[usize], length: usize) -> usize {
    let mut sum = 0;
    for tests in order.chunks(length) {
        let effects = tests.iter().flat_map(|&test| &problem.effects[test]);
        sum += effects.map(|effect| effect.track).collect::<FxHashSet<u32>>().len();
    }
    sum
}

/// Splits no cluster.
fn cut(problem: &Problem, order: &[usize], length: usize) -> Vec<Range<usize>> {
    let unit = &problem.rules.unit;
    let mut stretches = Vec::new();
    let mut start = 0;
    for end in 1..=order.len() {
        if end == order.len() || (end - start >= length && unit[order[end - 1]] != unit[order[end]]) {
            stretches.push(start..end);
            start = end;
        }
    }
    stretches
}

/// Gives the order of just these `stretches`, which follow each other.
fn anneal_in_turn(problem: &Problem, from: &Sequence, stretches: &[Range<usize>], seed: u64, stop: &Stop) -> Sequence {
    let mut bench = TimedBench::at_start(problem);
    for &test in &from.order[..stretches[0].start] {
        bench.run(test, &from.assignments[test]);
    }
    let mut found = Sequence { order: Vec::new(), assignments: from.assignments.clone() };
    let mut on_all_tracks = problem.clone();
    for (index, stretch) in stretches.iter().enumerate() {
        let tests = &from.order[stretch.clone()];
        if stop.is_due() {
            found.order.extend(tests);
            continue;
        }
        let own_stop = stop.share(1.0 / (stretches.len() - index) as f64);
        put_in_tests(&mut on_all_tracks, problem, tests, &bench);
        let own = on_its_own_tracks(&on_all_tracks);
        let assignments = tests.iter().map(|&test| from.assignments[test].clone()).collect();
        let first = Sequence { order: listed(tests.len()), assignments };
        let (cooling, rng) = (annealing::cooling(&own), rng(seed, stretch.start as u64));
        let best = annealing::anneal(&own, first, cooling, rng, &mut own_stop.all_the_time(), &mut |_| true).sequence;
        for member in best.order {
            let test = tests[member];
            bench.run(test, &best.assignments[member]);
            found.assignments[test].clone_from(&best.assignments[member]);
            found.order.push(test);
        }
    }
    found
}

/// Makes `stretch`, which has the tracks of the `whole`, the problem of running just `tests` on `bench`.
fn put_in_tests(stretch: &mut Problem, whole: &Problem, tests: &[usize], bench: &TimedBench) {
    let mut waits = whole.waits.among(tests).all;
    waits.retain(|wait| wait.after.is_some());
    for (member, &test) in tests.iter().enumerate() {
        let time = bench.clock.wait_left(test);
        if time > 0 {
            waits.push(Wait { test: member, after: None, time });
        }
    }
    stretch.waits = Waits::new(waits, tests.len());
    stretch.members = tests.iter().map(|&test| whole.members[test]).collect();
    stretch.effects = tests.iter().map(|&test| whole.effects[test].clone()).collect();
    stretch.durations = tests.iter().map(|&test| whole.durations[test]).collect();
    stretch.rules = whole.rules.among(tests, true);
    stretch.start = bench.bench.values().to_vec();
}

fn on_its_own_tracks(problem: &Problem) -> Problem {
    let mut is_used = vec![false; problem.tracks.len()];
    let assignment = problem.plain_assignment();
    for test in 0..problem.len() {
        problem.each_cell(test, &assignment, |track, _| is_used[track] = true);
    }
    problem.with_tracks(|track| is_used[track])
}
