//! Breeds tours by edge assembly crossover (Nagata and Kobayashi), directed: a child is one parent with a cycle of the
//! other's arcs.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::distances::Distances;
use super::{ejection_chain, segment_exchange};
use crate::core::plan::closure::DisjointSets;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::places;
use crate::core::random::Rng;
use crate::core::stop::Effort;

const CHILDREN: usize = 30;
const LONGEST_PART: usize = 20;
const IDLE_GENERATIONS: usize = 30;

#[derive(Clone)]
struct Tour {
    next: Vec<usize>,
    previous: Vec<usize>,
    place: Vec<usize>,
    cost: Cost,
}

impl Tour {
    fn new(distances: &Distances, next: Vec<usize>) -> Self {
        let mut previous = next.clone();
        let mut place = next.clone();
        let mut cost = 0;
        let mut city = distances.cities - 1;
        for at in 0..distances.cities {
            previous[next[city]] = city;
            place[city] = at;
            cost += distances.cost(city, next[city]);
            city = next[city];
        }
        Self { next, previous, place, cost }
    }

    fn through(distances: &Distances, cities: &[usize]) -> Self {
        Self::new(distances, places(cities).into_iter().map(|at| cities[(at + 1) % cities.len()]).collect())
    }

    /// The ejection chain knows only which arcs `after` rules out. Where that is not enough, its tour is mended.
    fn fresh(distances: &Distances, rng: &mut Rng, effort: &mut Effort) -> Self {
        let free = ejection_chain::anneal(distances, rng, effort);
        match distances.rules.sorted(&free[1..]) {
            Ok(mended) if mended != free[1..] => {
                Self::through(distances, &segment_exchange::anneal(distances, mended, rng, effort))
            }
            _ => Self::through(distances, &free),
        }
    }
}

/// The tests as they follow each other.
fn order(next: &[usize]) -> Vec<usize> {
    let ends = next.len() - 1;
    std::iter::successors(Some(next[ends]), |&city| Some(next[city])).take(ends).collect()
}

struct Breeder<'a> {
    distances: &'a Distances<'a>,
    /// How many tours use each arc, and what an arc used that often adds to the population's entropy.
    uses: Vec<u16>,
    entropy: Vec<f64>,
    /// The child in the making, and the cities at which it may differ from its parent.
    next: Vec<usize>,
    previous: Vec<usize>,
    changed: Vec<usize>,
    is_marked: Vec<bool>,
    has_afters: bool,
    work: usize,
}

/// Breeds a population of `size`, the `known` order among them, until it has converged, and tells `report` of each better order.
pub fn breed(
    distances: &Distances,
    size: usize,
    known: &[usize],
    rng: &mut Rng,
    effort: &mut Effort,
    report: &mut dyn FnMut(Vec<usize>) -> bool,
) {
    let mut tours = vec![Tour::through(distances, &[known, &[distances.cities - 1]].concat())];
    while tours.len() < size && (tours.is_empty() || !effort.is_over()) {
        tours.push(Tour::fresh(distances, rng, effort));
    }
    let share = |uses: usize| uses as f64 / size as f64;
    let entropy = (0..=size + 1).map(|uses| if uses == 0 { 0.0 } else { -share(uses) * share(uses).ln() }).collect();
    let uses = vec![0; distances.cities * distances.cities];
    let is_marked = vec![false; distances.cities];
    let mut breeder = Breeder {
        distances,
        uses,
        entropy,
        next: Vec::new(),
        previous: Vec::new(),
        changed: Vec::new(),
        is_marked,
        has_afters: distances.rules.has_afters(),
        work: 0,
    };
    for tour in tours.iter() {
        for (from, to) in tour.next.iter().enumerate() {
            breeder.uses[from * distances.cities + to] += 1;
        }
    }
    let mut best = Cost::MAX;
    let mut idle_generations = 0;
    loop {
        if let Some(tour) = tours.iter().min_by_key(|tour| tour.cost).filter(|tour| tour.cost < best) {
            best = tour.cost;
            idle_generations = 0;
            if !report(order(&tour.next)) {
                return;
            }
        }
        idle_generations += 1;
        if effort.is_over() || idle_generations > IDLE_GENERATIONS || tours.iter().all(|tour| tour.cost == best) {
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
        let cities = self.distances.cities;
        self.next.clone_from(&parent.next);
        self.previous.clone_from(&parent.previous);
        self.work += 4 * cities;
        let mut cycles = self.cycles(parent, donor);
        cycles.shuffle(rng);
        let mut best: Option<(f64, Vec<(usize, usize)>)> = None;
        let differing: usize = cycles.iter().map(Vec::len).sum();
        let mut chain = Vec::new();
        for child in 0..differing.min(CHILDREN) {
            if child < cycles.len().min(CHILDREN / 2) {
                chain.clone_from(&cycles[child]);
            } else {
                self.part_of_a_cycle(parent, donor, &cycles, rng.random_range(0..differing), &mut chain, rng);
            }
            let (first, last) = (chain[0], chain[chain.len() - 1]);
            for &city in chain.iter() {
                self.link(city, if city == last { parent.next[first] } else { donor.next[city] });
            }
            self.join_subtours(parent, &mut chain);
            self.changed.sort_unstable();
            self.changed.dedup();
            let mut gain = 0;
            let mut entropy_lost = 0.0;
            for &city in self.changed.iter().filter(|&&city| self.next[city] != parent.next[city]) {
                let (old, new) = (parent.next[city], self.next[city]);
                gain += self.distances.cost(city, old) - self.distances.cost(city, new);
                let old = usize::from(self.uses[city * cities + old]);
                let new = usize::from(self.uses[city * cities + new]);
                entropy_lost += self.entropy[old] - self.entropy[old - 1] + self.entropy[new] - self.entropy[new + 1];
            }
            let merit = gain as f64 / entropy_lost.max(1e-9);
            if gain > 0 && best.as_ref().is_none_or(|(best, _)| merit > *best) && self.keeps_afters() {
                best = Some((merit, self.changed.iter().map(|&city| (city, self.next[city])).collect()));
            }
            self.work += 60 + 20 * self.changed.len();
            for city in self.changed.drain(..) {
                self.next[city] = parent.next[city];
                self.previous[parent.next[city]] = city;
            }
        }
        for (city, next) in best?.1 {
            self.uses[city * cities + parent.next[city]] -= 1;
            self.uses[city * cities + next] += 1;
            self.next[city] = next;
        }
        Some(Tour::new(self.distances, self.next.clone()))
    }

    /// Where many arcs cost the same, cycles are long and mix what matters with what does not. This follows one from the
    /// city at `index`, and ends where it is cheapest to close with an arc of neither parent.
    fn part_of_a_cycle(
        &mut self,
        parent: &Tour,
        donor: &Tour,
        cycles: &[Vec<usize>],
        mut index: usize,
        chain: &mut Vec<usize>,
        rng: &mut Rng,
    ) {
        let holds = |cycle: &&Vec<usize>| index.checked_sub(cycle.len()).map(|rest| index = rest).is_none();
        let Some(cycle) = cycles.iter().find(holds) else { return };
        chain.clear();
        chain.extend(cycle.iter().cycle().skip(index).take(cycle.len().min(rng.random_range(2..=LONGEST_PART))));
        let distances = self.distances;
        let mut change = 0;
        let mut best = (Cost::MAX, chain.len());
        for (at, &city) in chain.iter().enumerate() {
            change -= distances.cost(city, parent.next[city]);
            if at > 0 && city != parent.next[chain[0]] {
                best = best.min((change + distances.cost(city, parent.next[chain[0]]), at + 1));
            }
            change += distances.cost(city, donor.next[city]);
        }
        chain.truncate(best.1);
    }

    /// The sets of cities that can all take the donor's next city without any being entered twice.
    fn cycles(&mut self, parent: &Tour, donor: &Tour) -> Vec<Vec<usize>> {
        let mut cycles = Vec::new();
        for mut city in (0..self.distances.cities).filter(|&city| parent.next[city] != donor.next[city]) {
            let mut cycle = Vec::new();
            while !std::mem::replace(&mut self.is_marked[city], true) {
                cycle.push(city);
                city = parent.previous[donor.next[city]];
            }
            if !cycle.is_empty() {
                cycles.push(cycle);
            }
        }
        self.is_marked.fill(false);
        cycles
    }

    fn keeps_afters(&mut self) -> bool {
        self.work += usize::from(self.has_afters) * 3 * self.distances.cities;
        !self.has_afters || self.distances.rules.broken_after(&order(&self.next)).is_none()
    }

    fn link(&mut self, from: usize, to: usize) {
        self.next[from] = to;
        self.previous[to] = from;
        self.changed.push(from);
    }

    /// Makes one tour again after the parent was cut behind each of `cuts`, smallest subtour first.
    fn join_subtours(&mut self, parent: &Tour, cuts: &mut [usize]) {
        let distances = self.distances;
        let cities = self.distances.cities;
        cuts.sort_unstable_by_key(|&city| parent.place[city]);
        // Each stretch of the parent is known by the cut that ends it.
        let stretch = |city: usize| cuts.partition_point(|&cut| parent.place[cut] < parent.place[city]) % cuts.len();
        let mut subtours = DisjointSets::new(cuts.len());
        for (at, &cut) in cuts.iter().enumerate() {
            subtours.join(at, stretch(self.next[cut]));
        }
        let mut sizes = vec![0; cuts.len()];
        for (at, &cut) in cuts.iter().enumerate() {
            let before = cuts[(at + cuts.len() - 1) % cuts.len()];
            sizes[subtours.root(at)] += (parent.place[cut] + cities - parent.place[before]) % cities;
        }
        let mut members = Vec::new();
        while let Some(smallest) =
            (0..cuts.len()).filter(|&at| (1..cities).contains(&sizes[at])).min_by_key(|&at| sizes[at])
        {
            members.clear();
            members.extend(
                std::iter::successors(Some(cuts[smallest]), |&city| Some(self.next[city])).take(sizes[smallest]),
            );
            for &city in members.iter() {
                self.is_marked[city] = true;
            }
            let exchange = |from: usize, to: usize| {
                let (other, next) = (self.previous[to], self.next[from]);
                (
                    distances.cost(from, to) + distances.cost(other, next)
                        - distances.cost(from, next)
                        - distances.cost(other, to),
                    from,
                    to,
                )
            };
            let is_outside = |to: &usize| !self.is_marked[*to];
            let near = members.iter().flat_map(|&from| {
                distances.near[from].iter().map(|near| near.0).filter(is_outside).map(move |to| exchange(from, to))
            });
            let anywhere = || (0..cities).filter(is_outside).map(|to| exchange(members[0], to)).min();
            let Some((_, from, to)) = near.min().or_else(anywhere) else { return };
            for &city in members.iter() {
                self.is_marked[city] = false;
            }
            self.link(self.previous[to], self.next[from]);
            self.link(from, to);
            let other = subtours.root(stretch(to));
            let size = std::mem::take(&mut sizes[smallest]) + std::mem::take(&mut sizes[other]);
            subtours.join(smallest, other);
            sizes[smallest.min(other)] = size;
            self.work += members.len() * distances.near[0].len();
        }
    }
}
