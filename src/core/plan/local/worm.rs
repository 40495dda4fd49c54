//! Anneals a tour as a path with a loose end, which gives the first tours to breed from.
//!
//! The loose end joins some city; the city before that one joins a later city; and the city before that is the new
//! loose end. No stretch is ever reversed. A city grows restless each time that it is loose, so the end moves on.

use rand::RngExt;

use super::map::Map;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::places;
use crate::core::random::Rng;
use crate::core::stop::Effort;

/// Besides its near cities, a city tries this many others, so that it is never trapped among them.
const FAR: usize = 4;
const SWEEPS: usize = 50;
/// As shares of the typical rise.
const HOTTEST: f64 = 0.2;
const COLDEST: f64 = 0.02;
/// In temperatures.
const RESTLESSNESS: f32 = 0.15;

struct Worm<'a> {
    map: &'a Map<'a>,
    /// Begins at the city for both ends.
    order: Vec<usize>,
    place: Vec<usize>,
    /// By city: what the arc into it costs, and how restless it is.
    entered: Vec<f32>,
    unrest: Vec<f32>,
    cost: Cost,
    /// Gumbel noise: taking the least with it added draws by Boltzmann weight.
    noise: Vec<f32>,
    temperature: f32,
}

impl<'a> Worm<'a> {
    fn new(map: &'a Map, rng: &mut Rng) -> Self {
        let (mut order, mut is_taken) = (vec![map.cities - 1], vec![false; map.cities]);
        while let Some(&last) = order.last().filter(|_| order.len() < map.cities) {
            is_taken[last] = true;
            let nearest = || (0..map.cities).filter(|&city| !is_taken[city]).min_by_key(|&city| map.cost(last, city));
            order.extend(map.near[last].iter().map(|near| near.0).find(|&city| !is_taken[city]).or_else(nearest));
        }
        let mut entered = vec![0.0; map.cities];
        order.windows(2).for_each(|pair| entered[pair[1]] = map.cost(pair[0], pair[1]) as f32);
        let cost = order.windows(2).map(|pair| map.cost(pair[0], pair[1])).sum();
        let noise = (0..1024).map(|_| (-rng.random::<f32>().max(1e-9).ln()).ln()).collect();
        Self {
            map,
            place: places(&order),
            order,
            entered,
            unrest: vec![0.0; map.cities],
            cost,
            noise,
            temperature: 0.0,
        }
    }

    /// Draws the position, past `behind`, of a city for `from` to join; unless none has less energy than `staying`.
    fn draw(&self, from: usize, behind: usize, staying: f32, random: u32) -> Option<usize> {
        let first_far = (random >> 10) as usize % self.map.cities;
        let far = (first_far..self.map.cities.min(first_far + FAR))
            .filter(|&to| to != from)
            .map(|to| (to, self.map.cost(from, to) as f32));
        let mut chosen = (staying, None);
        for ((to, cost), noise) in self.map.near[from].iter().copied().chain(far).zip(random as usize % 1024..) {
            let at = self.place[to];
            let energy = cost - self.entered[to]
                + self.unrest[self.order[at.max(1) - 1]]
                + self.temperature * self.noise[noise % 1024];
            if at > behind && energy < chosen.0 {
                chosen = (energy, Some(at));
            }
        }
        chosen.1
    }

    /// Gives how many cities changed places.
    fn step(&mut self, rng: &mut Rng) -> Option<usize> {
        let (map, loose) = (self.map, self.order[self.map.cities - 1]);
        self.unrest[loose] += RESTLESSNESS * self.temperature;
        let cut = self.draw(loose, 0, f32::MAX, rng.random())?;
        let (parted, joined) = (self.order[cut - 1], self.order[cut]);
        self.unrest[parted] += RESTLESSNESS * self.temperature;
        let noise = self.temperature * self.noise[rng.random_range(0..1024)];
        let at = self.draw(
            parted,
            cut,
            self.entered[joined] - map.cost(loose, joined) as f32 + self.unrest[loose] + noise,
            rng.random(),
        )?;
        let (freed, later) = (self.order[at - 1], self.order[at]);
        self.cost +=
            map.cost(loose, joined) + map.cost(parted, later) - map.cost(parted, joined) - map.cost(freed, later);
        (self.entered[joined], self.entered[later]) = (map.cost(loose, joined) as f32, map.cost(parted, later) as f32);
        self.order[cut..].rotate_left(at - cut);
        (cut..map.cities).for_each(|at| self.place[self.order[at]] = at);
        Some(map.cities - cut)
    }

    fn closed_cost(&self) -> Cost {
        self.cost + self.map.cost(self.order[self.map.cities - 1], self.order[0])
    }
}

/// The cities of the best tour met.
pub fn anneal(map: &Map, rng: &mut Rng, effort: &mut Effort) -> Vec<usize> {
    let mut worm = Worm::new(map, rng);
    let mut best = (worm.closed_cost(), worm.order.clone());
    for sweep in 0..SWEEPS {
        worm.temperature = (map.typical * HOTTEST * (COLDEST / HOTTEST).powf(sweep as f64 / SWEEPS as f64)) as f32;
        let mut work = 30 * map.cities;
        for _ in 0..map.cities {
            work += worm.step(rng).unwrap_or(0) / 4;
            if worm.closed_cost() < best.0 {
                best.0 = worm.closed_cost();
                best.1.clone_from(&worm.order);
            }
        }
        if !effort.spend(work) {
            break;
        }
    }
    best.1
}
