//! Where only neighbours count, the order is a travelling salesman's tour. This breeds tours by edge assembly
//! crossover (Nagata and Kobayashi), directed: a child is one parent with a cycle of the other's arcs.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::plan::Rng;
use crate::plan::closure::Sets;
use crate::plan::effort::Effort;
use crate::plan::kernel::Kernel;
use crate::plan::price::Cost;

const NEAR: usize = 12;
const CHILDREN: usize = 30;

/// The cities are the tests and a last one for both ends of the order.
pub struct Map {
    cities: usize,
    costs: Vec<Cost>,
    /// For each city, those that are cheapest to go on to.
    near: Vec<Vec<usize>>,
}

impl Map {
    /// `None` unless the problem is a plain tour.
    pub fn of(kernel: &Kernel, rng: &mut Rng) -> Option<Self> {
        let rules = &kernel.chains.rules;
        let is_plain = kernel.chains.tracks.is_empty() && rules.pins.is_empty() && !rules.has_afters() && kernel.len() >= 8;
        let neighbours = kernel.neighbours.as_ref().filter(|them| is_plain && them.is_tabled())?;
        let cities = kernel.len() + 1;
        // A cluster stays whole if leaving it is dear enough.
        let toll = if rules.has_clusters() { neighbours.problem.dearest() as Cost + 1 } else { 0 };
        let leaves = |from: usize, to: usize| from < kernel.len() && rules.cluster_of(from).len() > 1 && rules.unit.get(from) != rules.unit.get(to);
        let arcs = (0..cities).flat_map(|from| (0..cities).map(move |to| (from, to)));
        let mut costs: Vec<Cost> = arcs.map(|(from, to)| neighbours.cost(from, to) + toll * Cost::from(leaves(from, to))).collect();
        // Every tour enters each city once, so only what an arc costs above the cheapest way in tells them apart.
        for to in 0..cities {
            let least = (0..cities).filter(|&from| from != to).map(|from| costs[from * cities + to]).min().unwrap_or(0);
            (0..cities).for_each(|from| costs[from * cities + to] -= least);
        }
        let near = (0..cities).map(|from| {
            let mut others: Vec<(Cost, u32, usize)> =
                (0..cities).filter(|&to| to != from).map(|to| (costs[from * cities + to], rng.random(), to)).collect();
            let count = NEAR.min(others.len());
            others.select_nth_unstable(count - 1);
            others[..count].sort_unstable();
            others[..count].iter().map(|&(_, _, to)| to).collect()
        });
        Some(Self { cities, near: near.collect(), costs })
    }

    #[inline]
    fn cost(&self, from: usize, to: usize) -> Cost {
        self.costs[from * self.cities + to]
    }
}

#[derive(Clone)]
struct Tour {
    next: Vec<usize>,
    previous: Vec<usize>,
    place: Vec<usize>,
    cost: Cost,
}

impl Tour {
    fn new(map: &Map, next: Vec<usize>) -> Self {
        let (mut previous, mut place, mut cost, mut city) = (next.clone(), next.clone(), 0, map.cities - 1);
        for at in 0..map.cities {
            (previous[next[city]], place[city]) = (city, at);
            cost += map.cost(city, next[city]);
            city = next[city];
        }
        Self { next, previous, place, cost }
    }

    /// Inserts the cities in random order, each where it costs least.
    fn random(map: &Map, rng: &mut Rng) -> Self {
        let mut cities: Vec<usize> = (0..map.cities).collect();
        cities.shuffle(rng);
        let (mut next, mut onward) = (vec![cities[0]; map.cities], vec![0; map.cities]);
        onward[cities[0]] = map.cost(cities[0], cities[0]);
        for (count, &city) in cities.iter().enumerate().skip(1) {
            let added = |&from: &usize| map.cost(from, city) + map.cost(city, next[from]) - onward[from];
            let from = cities[..count].iter().copied().min_by_key(added).unwrap_or(cities[0]);
            (next[city], next[from]) = (next[from], city);
            (onward[from], onward[city]) = (map.cost(from, city), map.cost(city, next[city]));
        }
        Self::new(map, next)
    }

    fn order(&self) -> Vec<usize> {
        let ends = self.next.len() - 1;
        std::iter::successors(Some(self.next[ends]), |&city| Some(self.next[city])).take(ends).collect()
    }
}

struct Breeder<'a> {
    map: &'a Map,
    /// How many tours use each arc, and what an arc used that often adds to the population's entropy.
    uses: Vec<u16>,
    entropy: Vec<f64>,
    /// The child in the making, and the cities at which it may differ from its parent.
    next: Vec<usize>,
    previous: Vec<usize>,
    changed: Vec<usize>,
    is_marked: Vec<bool>,
    work: usize,
}

/// Breeds a population of `size` until it has converged, and tells `report` of each better order.
pub fn breed(map: &Map, size: usize, rng: &mut Rng, effort: &mut Effort, report: &mut dyn FnMut(Vec<usize>) -> bool) {
    let mut tours = Vec::new();
    while tours.len() < size && (tours.is_empty() || effort.spend(map.cities * map.cities)) {
        tours.push(Tour::random(map, rng));
    }
    let share = |uses: usize| uses as f64 / size as f64;
    let entropy = (0..=size + 1).map(|uses| if uses == 0 { 0.0 } else { -share(uses) * share(uses).ln() }).collect();
    let (uses, is_marked) = (vec![0; map.cities * map.cities], vec![false; map.cities]);
    let mut breeder = Breeder { map, uses, entropy, next: Vec::new(), previous: Vec::new(), changed: Vec::new(), is_marked, work: 0 };
    tours.iter().for_each(|tour| tour.next.iter().enumerate().for_each(|(from, to)| breeder.uses[from * map.cities + to] += 1));
    let (mut best, mut idle_generations) = (Cost::MAX, 0);
    loop {
        if let Some(tour) = tours.iter().min_by_key(|tour| tour.cost).filter(|tour| tour.cost < best) {
            (best, idle_generations) = (tour.cost, 0);
            if !report(tour.order()) {
                return;
            }
        }
        idle_generations += 1;
        if effort.is_over() || idle_generations > 40 || tours.iter().all(|tour| tour.cost == best) {
            return;
        }
        tours.shuffle(rng);
        for at in 0..tours.len() {
            if let Some(child) = breeder.best_child(&tours[at], &tours[(at + 1) % tours.len()], rng) {
                tours[at] = child;
            }
            if !effort.spend(std::mem::take(&mut breeder.work)) {
                break;
            }
        }
    }
}

impl Breeder<'_> {
    /// The child that gains most for the diversity that it takes from the population.
    fn best_child(&mut self, parent: &Tour, donor: &Tour, rng: &mut Rng) -> Option<Tour> {
        let cities = self.map.cities;
        self.next.clone_from(&parent.next);
        self.previous.clone_from(&parent.previous);
        self.work += 4 * cities;
        let mut cycles = self.cycles(parent, donor);
        cycles.shuffle(rng);
        let mut best: Option<(f64, Vec<(usize, usize)>)> = None;
        for cycle in cycles.iter_mut().take(CHILDREN) {
            cycle.iter().for_each(|&city| self.link(city, donor.next[city]));
            self.join_subtours(parent, cycle);
            self.changed.sort_unstable();
            self.changed.dedup();
            let (mut gain, mut entropy_lost) = (0, 0.0);
            for &city in self.changed.iter().filter(|&&city| self.next[city] != parent.next[city]) {
                let (old, new) = (parent.next[city], self.next[city]);
                gain += self.map.cost(city, old) - self.map.cost(city, new);
                let (old, new) = (usize::from(self.uses[city * cities + old]), usize::from(self.uses[city * cities + new]));
                entropy_lost += self.entropy[old] - self.entropy[old - 1] + self.entropy[new] - self.entropy[new + 1];
            }
            let merit = gain as f64 / entropy_lost.max(1e-9);
            if gain > 0 && best.as_ref().is_none_or(|(best, _)| merit > *best) {
                best = Some((merit, self.changed.iter().map(|&city| (city, self.next[city])).collect()));
            }
            self.work += 60 + 20 * self.changed.len();
            for city in self.changed.drain(..) {
                (self.next[city], self.previous[parent.next[city]]) = (parent.next[city], city);
            }
        }
        for (city, next) in best?.1 {
            self.uses[city * cities + parent.next[city]] -= 1;
            self.uses[city * cities + next] += 1;
            self.next[city] = next;
        }
        Some(Tour::new(self.map, self.next.clone()))
    }

    /// The sets of cities that can all take the donor's next city without any being entered twice.
    fn cycles(&mut self, parent: &Tour, donor: &Tour) -> Vec<Vec<usize>> {
        let mut cycles = Vec::new();
        for mut city in (0..self.map.cities).filter(|&city| parent.next[city] != donor.next[city]) {
            let mut cycle = Vec::new();
            while !std::mem::replace(&mut self.is_marked[city], true) {
                cycle.push(city);
                city = parent.previous[donor.next[city]];
            }
            cycles.extend((!cycle.is_empty()).then_some(cycle));
        }
        self.is_marked.fill(false);
        cycles
    }

    fn link(&mut self, from: usize, to: usize) {
        (self.next[from], self.previous[to]) = (to, from);
        self.changed.push(from);
    }

    /// Makes one tour again after the parent was cut behind each of `cuts`, smallest subtour first.
    fn join_subtours(&mut self, parent: &Tour, cuts: &mut [usize]) {
        let (map, cities) = (self.map, self.map.cities);
        cuts.sort_unstable_by_key(|&city| parent.place[city]);
        // Each stretch of the parent is known by the cut that ends it.
        let stretch = |city: usize| cuts.partition_point(|&cut| parent.place[cut] < parent.place[city]) % cuts.len();
        let mut subtours = Sets::new(cuts.len());
        cuts.iter().enumerate().for_each(|(at, &cut)| subtours.join(at, stretch(self.next[cut])));
        let mut sizes = vec![0; cuts.len()];
        for (at, &cut) in cuts.iter().enumerate() {
            let before = cuts[(at + cuts.len() - 1) % cuts.len()];
            sizes[subtours.root(at)] += (parent.place[cut] + cities - parent.place[before]) % cities;
        }
        let mut members = Vec::new();
        while let Some(smallest) = (0..cuts.len()).filter(|&at| (1..cities).contains(&sizes[at])).min_by_key(|&at| sizes[at]) {
            members.clear();
            members.extend(std::iter::successors(Some(cuts[smallest]), |&city| Some(self.next[city])).take(sizes[smallest]));
            members.iter().for_each(|&city| self.is_marked[city] = true);
            let exchange = |from: usize, to: usize| {
                let (other, next) = (self.previous[to], self.next[from]);
                (map.cost(from, to) + map.cost(other, next) - map.cost(from, next) - map.cost(other, to), from, to)
            };
            let is_outside = |to: &usize| !self.is_marked[*to];
            let near = members.iter().flat_map(|&from| map.near[from].iter().copied().filter(is_outside).map(move |to| exchange(from, to)));
            let anywhere = || (0..cities).filter(is_outside).map(|to| exchange(members[0], to)).min();
            let Some((_, from, to)) = near.min().or_else(anywhere) else { return };
            members.iter().for_each(|&city| self.is_marked[city] = false);
            self.link(self.previous[to], self.next[from]);
            self.link(from, to);
            let other = subtours.root(stretch(to));
            let size = std::mem::take(&mut sizes[smallest]) + std::mem::take(&mut sizes[other]);
            subtours.join(smallest, other);
            sizes[smallest.min(other)] = size;
            self.work += members.len() * NEAR;
        }
    }
}
