//! Anneals a tour that has to keep `after`, by swapping two stretches that lie side by side (Gambardella and Dorigo's
//! exchange). A city's near ones suggest the cuts, and the rules are read only for a swap that would be taken.

use rand::RngExt;

use super::distances::Distances;
use crate::core::cooling::{Cooling, tolerance};
use crate::core::plan::ablation::is_off;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::places;
use crate::core::random::Rng;
use crate::core::stop::Effort;

/// Temperatures, as shares of a typical step's extra cost.
const COOLING: Cooling = Cooling { first: 0.6, last: 0.08 };
const SWEEPS: usize = 1000;
/// How many random tolerances are drawn once and then reused, to save a logarithm at every step.
const TOLERANCES: usize = 1021;
/// With many rules few near cities are free to follow, so cuts up to `REACH` places on are tried beside them.
const BLIND_TRIES: usize = 2;
const REACH: usize = 30;
/// Stretches up to this long are tried whatever they would be joined to.
const SHORT_STRETCH: usize = 3;

struct OrderedTour<'a> {
    distances: &'a Distances<'a>,
    /// Ends with the city for both ends.
    order: Vec<usize>,
    place: Vec<usize>,
    cost: Cost,
    work: usize,
}

impl OrderedTour<'_> {
    /// The city in front of the cut before position `at`.
    fn before(&self, at: usize) -> usize {
        self.order[at.checked_sub(1).unwrap_or(self.order.len() - 1)]
    }

    /// What it adds to join the city in front of one cut to the city behind another, in place of the arc into that one.
    fn joining(&self, from: usize, to: usize) -> Cost {
        self.distances.cost(self.before(from), self.order[to]) - self.distances.cost(self.before(to), self.order[to])
    }

    /// Whether nothing between the first two cuts must run before anything between the last two.
    fn may_swap(&self, [start, middle, end]: [usize; 3], work: &mut usize) -> bool {
        let rules = self.distances.rules;
        let (front, back) = (start..middle, middle..end);
        let (own, other, edges) =
            if front.len() < back.len() { (front, back, &rules.later) } else { (back, front, &rules.earlier) };
        *work += own.len() / 2;
        !self.order[own].iter().flat_map(|&city| &edges[city]).any(|&city| other.contains(&self.place[city]))
    }

    /// A cut to join to the one at `first`: in front of a near city, or else a short way on.
    fn second_cut(&self, first: usize, random: u32) -> usize {
        let near = &self.distances.near[self.before(first)];
        let [low, high, one, other] = random.to_le_bytes().map(usize::from);
        match near.get((high << 8 | low) % (near.len() + BLIND_TRIES)) {
            Some(&(city, _)) => self.place[city],
            None => (first + 1 + ((one * other * REACH) >> 16)) % self.order.len(),
        }
    }

    /// Takes the best swap that begins with two random cuts, if it adds no more than `tolerance`.
    fn step(&mut self, tolerance: Cost, rng: &mut Rng) {
        let cities = self.order.len();
        let random = rng.random::<u64>();
        let first = (((random >> 32) * cities as u64) >> 32) as usize;
        let second = self.second_cut(first, random as u32);
        let opening = self.joining(first, second);
        self.work += 3;
        if first == second || opening > tolerance {
            return;
        }
        let near = self.distances.near[self.before(second)].iter().map(|&(city, _)| self.place[city]);
        let close = (1..=SHORT_STRETCH).flat_map(|by| [(second + by) % cities, (first + cities - by) % cities]);
        let mut best = (tolerance + 1, None);
        let mut work = 20;
        for third in near.chain(close) {
            let cuts = match (first < second, second < third, third < first) {
                (true, true, _) => [first, second, third],
                (_, true, true) => [second, third, first],
                (true, _, true) => [third, first, second],
                _ => continue,
            };
            let change = opening + self.joining(second, third) + self.joining(third, first);
            if change < best.0 && self.may_swap(cuts, &mut work) {
                best = (change, Some(cuts));
            }
        }
        self.work += work;
        if let (change, Some([start, middle, end])) = best {
            self.order[start..end].rotate_left(middle - start);
            for at in start..end {
                self.place[self.order[at]] = at;
            }
            self.cost += change;
            self.work += (end - start) / 2;
        }
    }
}

/// The cities of the best tour met, from an `order` of the tests that keeps the rules.
pub fn anneal(distances: &Distances, mut order: Vec<usize>, rng: &mut Rng, effort: &mut Effort) -> Vec<usize> {
    order.push(distances.cities - 1);
    if is_off("segment_exchange") {
        return order;
    }
    let mut tour = OrderedTour { distances, place: places(&order), order, cost: 0, work: 0 };
    let mut best = (0, tour.order.clone());
    let mut tolerances: Vec<f64> = (0..TOLERANCES).map(|_| tolerance(1.0, rng)).collect();
    for temperature in COOLING.times(distances.typical).in_steps(SWEEPS) {
        tolerances.rotate_left(rng.random_range(0..TOLERANCES));
        for tolerance in tolerances.iter().cycle().take(4 * distances.cities) {
            tour.step((temperature * tolerance) as Cost, rng);
        }
        if tour.cost < best.0 {
            best.0 = tour.cost;
            best.1.clone_from(&tour.order);
        }
        if !effort.spend(std::mem::take(&mut tour.work)) {
            break;
        }
    }
    best.1
}
