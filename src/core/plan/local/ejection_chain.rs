//! Anneals a first tour to breed from, by an ejection chain.
//!
//! The tour is kept as a path with a loose end. The loose end joins some city; the city before that one joins a later
//! city; and the city before that is the new loose end. No stretch is ever reversed. A city is penalised each time that
//! it is loose, so the end moves on.

use rand::RngExt;

use super::distances::Distances;
use crate::core::cooling::Cooling;
use crate::core::plan::ablation::is_off;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::places;
use crate::core::random::Rng;
use crate::core::stop::Effort;

/// Besides its near cities, a city tries this many others, so that it is never trapped among them.
const FAR: usize = 4;
const SWEEPS: usize = 50;
/// As shares of the typical rise.
const COOLING: Cooling = Cooling { first: 0.2, last: 0.02 };
/// How many random numbers are drawn once and then reused, to save two logarithms at every step.
const NOISES: usize = 1024;
/// In temperatures.
const PENALTY_STEP: f32 = 0.15;

struct OpenTour<'a> {
    distances: &'a Distances<'a>,
    /// Begins at the city for both ends.
    order: Vec<usize>,
    place: Vec<usize>,
    /// By city: what the arc into it costs, and its penalty for having been loose.
    entered: Vec<f32>,
    penalty: Vec<f32>,
    cost: Cost,
    /// Gumbel noise: taking the least with it added draws by Boltzmann weight.
    noise: Vec<f32>,
    temperature: f32,
}

impl<'a> OpenTour<'a> {
    fn new(distances: &'a Distances, rng: &mut Rng) -> Self {
        let mut order = vec![distances.cities - 1];
        let mut is_taken = vec![false; distances.cities];
        while order.len() < distances.cities {
            let last = order[order.len() - 1];
            is_taken[last] = true;
            let nearest =
                || (0..distances.cities).filter(|&city| !is_taken[city]).min_by_key(|&city| distances.cost(last, city));
            order.extend(distances.near[last].iter().map(|near| near.0).find(|&city| !is_taken[city]).or_else(nearest));
        }
        let mut entered = vec![0.0; distances.cities];
        for pair in order.windows(2) {
            entered[pair[1]] = distances.cost(pair[0], pair[1]) as f32;
        }
        let cost = order.windows(2).map(|pair| distances.cost(pair[0], pair[1])).sum();
        let noise = (0..NOISES).map(|_| (-rng.random::<f32>().max(1e-9).ln()).ln()).collect();
        Self {
            distances,
            place: places(&order),
            order,
            entered,
            penalty: vec![0.0; distances.cities],
            cost,
            noise,
            temperature: 0.0,
        }
    }

    /// Draws the position, past `behind`, of a city for `from` to join; unless none has less energy than `staying`.
    fn draw(&self, from: usize, behind: usize, staying: f32, random: u32) -> Option<usize> {
        let (first_far, mut noise) = (random as usize / NOISES % self.distances.cities, random as usize % NOISES);
        let (mut least_energy, mut chosen) = (staying, None);
        let mut weigh = |to: usize, cost: f32| {
            let at = self.place[to];
            let penalty = self.penalty[self.order[at.max(1) - 1]];
            let energy = cost - self.entered[to] + penalty + self.temperature * self.noise[noise % NOISES];
            noise += 1;
            if at > behind && energy < least_energy {
                (least_energy, chosen) = (energy, Some(at));
            }
        };
        for &(to, cost) in &self.distances.near[from] {
            weigh(to, cost);
        }
        for to in first_far..self.distances.cities.min(first_far + FAR) {
            if to != from {
                weigh(to, self.distances.cost(from, to) as f32);
            }
        }
        chosen
    }

    /// Gives how many cities changed places.
    fn step(&mut self, rng: &mut Rng) -> Option<usize> {
        let distances = self.distances;
        let loose = self.order[self.distances.cities - 1];
        self.penalty[loose] += PENALTY_STEP * self.temperature;
        let cut = self.draw(loose, 0, f32::MAX, rng.random())?;
        let (parted, joined) = (self.order[cut - 1], self.order[cut]);
        self.penalty[parted] += PENALTY_STEP * self.temperature;
        let noise = self.temperature * self.noise[rng.random_range(0..NOISES)];
        let at = self.draw(
            parted,
            cut,
            self.entered[joined] - distances.cost(loose, joined) as f32 + self.penalty[loose] + noise,
            rng.random(),
        )?;
        let (freed, later) = (self.order[at - 1], self.order[at]);
        self.cost += distances.cost(loose, joined) + distances.cost(parted, later)
            - distances.cost(parted, joined)
            - distances.cost(freed, later);
        self.entered[joined] = distances.cost(loose, joined) as f32;
        self.entered[later] = distances.cost(parted, later) as f32;
        self.order[cut..].rotate_left(at - cut);
        for at in cut..distances.cities {
            self.place[self.order[at]] = at;
        }
        Some(distances.cities - cut)
    }

    fn closed_cost(&self) -> Cost {
        self.cost + self.distances.cost(self.order[self.distances.cities - 1], self.order[0])
    }
}

/// The cities of the best tour met.
pub fn anneal(distances: &Distances, rng: &mut Rng, effort: &mut Effort) -> Vec<usize> {
    let mut tour = OpenTour::new(distances, rng);
    let mut best = (tour.closed_cost(), tour.order.clone());
    if is_off("ejection_chain") {
        return best.1;
    }
    for temperature in COOLING.times(distances.typical).in_steps(SWEEPS) {
        tour.temperature = temperature as f32;
        let mut work = 30 * distances.cities;
        for _ in 0..distances.cities {
            work += tour.step(rng).unwrap_or(0) / 4;
            if tour.closed_cost() < best.0 {
                best.0 = tour.closed_cost();
                best.1.clone_from(&tour.order);
            }
        }
        if !effort.spend(work) {
            break;
        }
    }
    best.1
}
