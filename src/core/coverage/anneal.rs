//! `auto`: annealing from the greedy order. A move takes one test out and weighs every place for it at once.

use rand::RngExt;
use rayon::prelude::*;

use super::Found;
use super::merged::Merged;
use crate::core::cooling::Cooling;
use crate::core::random::{Rng, rng};
use crate::core::stop::{Effort, Stop};

/// Temperatures, as shares of the sum of waits. Early places weigh thousands of times more than late ones.
const HOTTEST: f64 = 3e-2;
const COLDEST: f64 = 3e-7;
const LANES: u64 = 2;
const ROUNDS_WITH_NO_GAIN: usize = 12;

/// The tests that are first to cover something. The index past the last test stands for nobody.
struct Prefix<'a> {
    merged: &'a Merged<'a>,
    order: Vec<usize>,
    /// By item, the test that covers it first.
    first: Vec<u32>,
    /// By test, the weight that it is first to cover, and the part of that which the moved test covers too.
    gain: Vec<u32>,
    shared: Vec<u32>,
    is_later: Vec<bool>,
    changes: Vec<f64>,
}

impl<'a> Prefix<'a> {
    fn new(merged: &'a Merged, order: &[usize]) -> Self {
        let nobody = merged.rows.len();
        let mut first = vec![0; merged.weights.len()];
        let mut gain = vec![0; nobody + 1];
        for &test in order.iter().rev() {
            for item in merged.rows[test].ones() {
                first[item] = test as u32;
            }
        }
        for (&test, weight) in first.iter().zip(&merged.weights) {
            gain[test as usize] += weight;
        }
        let order = order.iter().copied().filter(|&test| gain[test] > 0).collect();
        Self {
            merged,
            order,
            first,
            gain,
            shared: vec![0; nobody + 1],
            is_later: vec![false; nobody + 1],
            changes: Vec::new(),
        }
    }

    /// Hands the test's items to the next tests that cover them, and fills in `shared`. Gives the work done.
    fn take_out(&mut self, test: usize) -> usize {
        let rows = &self.merged.rows;
        let mut work = self.order.len();
        let position = self.order.iter().position(|&other| other == test).inspect(|&at| _ = self.order.remove(at));
        let later = &self.order[position.unwrap_or(0)..];
        for item in rows[test].ones() {
            if self.first[item] as usize == test {
                let next = later.iter().position(|&other| rows[other][item]);
                self.first[item] = next.map_or(rows.len(), |at| later[at]) as u32;
                self.gain[self.first[item] as usize] += self.merged.weights[item];
                work += next.unwrap_or(later.len());
            }
            self.shared[self.first[item] as usize] += self.merged.weights[item];
            work += 1;
        }
        self.gain[test] = 0;
        work
    }

    /// How the sum of waits changes if `test` goes before each test, or last. A test left with no gain drops out.
    fn weigh_places(&mut self, test: usize) {
        let costs = self.merged.costs;
        let nobody = self.merged.rows.len();
        let mut taken = f64::from(self.shared[nobody]);
        let mut others = 0.0;
        let mut change = 0.0;
        self.changes.clear();
        self.changes.push(0.0);
        for &next in self.order.iter().rev() {
            let shared = f64::from(self.shared[next]);
            let kept = f64::from(self.gain[next] - self.shared[next]);
            change += kept * costs[test] - taken * costs[next] + shared * (costs[test] - costs[next]) / 2.0;
            change -= if kept == 0.0 { others * costs[next] } else { 0.0 };
            taken += shared;
            others += kept;
            self.changes.push(if taken > 0.0 { change } else { f64::INFINITY });
        }
        self.changes.reverse();
    }

    fn draw_place(&mut self, temperature: f64, rng: &mut Rng) -> usize {
        let least = self.changes.iter().copied().fold(f64::INFINITY, f64::min);
        let mut sum = 0.0;
        for change in &mut self.changes {
            let excess = (*change - least) / temperature;
            sum += if excess < 12.0 { (-excess).exp() } else { 0.0 };
            *change = sum;
        }
        let drawn = rng.random::<f64>() * sum;
        self.changes.partition_point(|&sum| sum <= drawn).min(self.order.len())
    }

    fn put_in(&mut self, test: usize, place: usize) {
        let nobody = self.merged.rows.len();
        let is_needed = self.shared[nobody] > 0 || place < self.order.len();
        for (at, &other) in self.order.iter().chain([&nobody]).enumerate() {
            let shared = std::mem::take(&mut self.shared[other]) * u32::from(at >= place);
            self.is_later[other] = at >= place;
            self.gain[other] -= shared;
            self.gain[test] += shared;
        }
        if is_needed {
            for item in self.merged.rows[test].ones() {
                self.first[item] =
                    if self.is_later[self.first[item] as usize] { test as u32 } else { self.first[item] };
            }
            self.order.insert(place, test);
            self.order.retain(|&test| self.gain[test] > 0);
        }
    }

    fn cool(mut self, cooling: Cooling, mut rng: Rng, mut effort: Effort) -> Vec<usize> {
        let mut temperature = cooling.first;
        for step in 1.. {
            let is_inside = rng.random_bool(0.6);
            let test = if is_inside {
                self.order[rng.random_range(0..self.order.len())]
            } else {
                rng.random_range(0..self.merged.rows.len())
            };
            let work = self.take_out(test) + 3 * self.order.len() + 20;
            self.weigh_places(test);
            let place = self.draw_place(temperature, &mut rng);
            self.put_in(test, place);
            if !effort.spend(work) {
                break;
            } else if step % 32 == 0 {
                temperature = cooling.at(effort.share_used());
            }
        }
        self.order
    }
}

pub fn search(merged: &Merged, greedy: Vec<usize>, seed: u64, stop: &Stop) -> Found {
    let mut wait = merged.wait(&greedy).0;
    let mut best = greedy;
    let sweep = merged.rows.iter().map(|row| row.count_ones(..) + 3 * best.len() + 20).sum::<usize>() as u64;
    let mut log = vec![(0, wait)];
    let mut last_gain = 0;
    for round in 1.. {
        if stop.is_due() || wait == 0.0 || round > last_gain + ROUNDS_WITH_NO_GAIN {
            break;
        }
        // One lane may change the first tests; the other keeps them, and works on the rest.
        let lane = |lane: u64| {
            let hottest = wait * HOTTEST * if lane == 0 { 1.0 } else { 0.2f64.powi(round as i32 % 4 + 1) };
            let effort = stop.work(sweep * (30 << round.min(3)));
            let order = Prefix::new(merged, &best).cool(
                Cooling { first: hottest, last: wait * COLDEST },
                rng(seed, round as u64 * LANES + lane),
                effort,
            );
            (merged.wait(&order).0, order)
        };
        for found in (0..LANES).into_par_iter().map(lane).collect::<Vec<_>>() {
            if found.0 < wait * (1.0 - 1e-12) {
                (wait, best) = found;
                last_gain = round;
                log.push((round, wait));
            }
        }
    }
    (best, log)
}
