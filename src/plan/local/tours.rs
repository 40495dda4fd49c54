//! Where only neighbours count, the order is a travelling salesman's tour. This breeds tours by edge assembly
//! crossover (Nagata and Kobayashi), directed: a child is one parent with a cycle of the other's arcs.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::plan::closure::Sets;
use crate::plan::effort::Effort;
use crate::plan::kernel::Kernel;
use crate::plan::potentials::Potentials;
use crate::plan::price::Cost;
use crate::plan::{Rng, tune};

const NEAR: usize = 12;
const CHILDREN: usize = 30;

/// The cities are the tests and a last one for both ends of the order.
pub struct Map {
    cities: usize,
    costs: Vec<Cost>,
    /// For each city, those that are cheapest to go on to.
    near: Vec<Vec<usize>>,
    typical: f64,
}

impl Map {
    /// `None` unless the problem is a plain tour.
    pub fn of(kernel: &Kernel, rng: &mut Rng) -> Option<Self> {
        let rules = &kernel.chains.rules;
        let is_plain =
            kernel.chains.tracks.is_empty() && rules.pins.is_empty() && !rules.has_afters() && kernel.len() >= 8;
        let neighbours = kernel.neighbours.as_ref().filter(|them| is_plain && them.is_tabled())?;
        let cities = kernel.len() + 1;
        // A cluster stays whole if leaving it is dear enough.
        let toll = if rules.has_clusters() { neighbours.problem.dearest() as Cost + 1 } else { 0 };
        let leaves = |from: usize, to: usize| {
            from < kernel.len() && rules.cluster_of(from).len() > 1 && rules.unit.get(from) != rules.unit.get(to)
        };
        Some(Self::new(
            cities,
            |from, to| neighbours.cost(from, to) + toll * Cost::from(leaves(from, to)),
            neighbours.potentials(),
            rng,
        ))
    }

    fn new(cities: usize, cost: impl Fn(usize, usize) -> Cost, potentials: &Potentials, rng: &mut Rng) -> Self {
        // Every tour pays the same potentials, and without them the arcs that good tours use stand out.
        let Potentials { leaving, entering, typical } = potentials;
        let arcs = (0..cities).flat_map(|from| (0..cities).map(move |to| (from, to)));
        let costs: Vec<Cost> = arcs.map(|(from, to)| cost(from, to) - leaving[from] - entering[to]).collect();
        let near = (0..cities).map(|from| {
            let mut others: Vec<(Cost, u32, usize)> =
                (0..cities).filter(|&to| to != from).map(|to| (costs[from * cities + to], rng.random(), to)).collect();
            let count = (tune("NEAR", 12.0) as usize).min(others.len());
            others.select_nth_unstable(count - 1);
            others[..count].sort_unstable();
            others[..count].iter().map(|&(_, _, to)| to).collect()
        });
        Self { cities, near: near.collect(), costs, typical: *typical }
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

    fn annealed(map: &Map, sweeps: usize, rng: &mut Rng, effort: &mut Effort) -> Self {
        let (cities, ends) = (map.cities, map.cities - 1);
        let (mut order, mut is_taken) = (vec![ends], vec![false; cities]);
        while let Some(&last) = order.last().filter(|_| order.len() < cities) {
            is_taken[last] = true;
            let near = map.near[last].iter().copied().find(|&city| !is_taken[city]);
            order.extend(
                near.or_else(|| (0..cities).filter(|&city| !is_taken[city]).min_by_key(|&city| map.cost(last, city))),
            );
        }
        let mut place = crate::plan::rules::places(&order);
        let near: Vec<Vec<(usize, f32)>> = map
            .near
            .iter()
            .enumerate()
            .map(|(from, near)| near.iter().map(|&to| (to, map.cost(from, to) as f32)).collect())
            .collect();
        let mut entered: Vec<f32> = (0..cities)
            .map(|city| place[city].checked_sub(1).map_or(0.0, |at| map.cost(order[at], city) as f32))
            .collect();
        let mut cost: Cost = order.windows(2).map(|pair| map.cost(pair[0], pair[1])).sum();
        let mut best = (cost + map.cost(order[ends], ends), order.clone());
        let noise: Vec<f32> = (0..1024).map(|_| (-rng.random::<f32>().max(1e-9).ln()).ln()).collect();
        let mut unrest = vec![0f32; cities];
        let (hot, cold, push) = (tune("THOT", 0.15), tune("TCOLD", 0.02), tune("PUSH", 0.05) as f32);
        let push2 = tune("PUSH2", 1.0) as f32 * push;
        let FAR = tune("FAR", 16.0) as usize;
        for sweep in 0..sweeps {
            let temperature = (map.typical * hot * (cold / hot).powf(sweep as f64 / sweeps as f64)) as f32;
            let mut work = 0;
            for _ in 0..cities {
                let (tail, mut draw) = (order[ends], rng.random::<u32>() as usize);
                unrest[tail] += push * temperature;
                let mut pick = |from: usize, behind: usize, unrest: &[f32], mut chosen: (f32, usize)| {
                    let far = (draw >> 10) % cities.div_ceil(FAR) * FAR;
                    draw = draw.wrapping_mul(0x9e3779b1) >> 7 & 0xffffffff;
                    for (to, into) in near[from].iter().copied().chain(
                        (far..cities.min(far + FAR)).filter(|&to| to != from).map(|to| (to, map.cost(from, to) as f32)),
                    ) {
                        draw += 1;
                        let at = place[to];
                        let energy =
                            into - entered[to] + unrest[order[at.max(1) - 1]] + temperature * noise[draw % 1024];
                        if at > behind && energy < chosen.0 {
                            chosen = (energy, at);
                        }
                    }
                    chosen.1
                };
                let cut = pick(tail, 0, &unrest, (f32::MAX, 0));
                let a = order[cut.max(1) - 1];
                unrest[a] += push2 * temperature;
                let back = entered[order[cut]] - map.cost(tail, order[cut]) as f32
                    + unrest[tail]
                    + temperature * noise[(rng.random::<u32>() % 1024) as usize];
                let at = pick(a, cut, &unrest, (back, 0));
                let chosen = (0, if at == 0 { 0 } else { cut }, at);
                if let (_, cut @ 1.., at) = chosen {
                    let (a, b, c, new_tail) = (order[cut - 1], order[cut], order[at], order[at - 1]);
                    cost += map.cost(tail, b) + map.cost(a, c) - map.cost(a, b) - map.cost(new_tail, c);
                    (entered[b], entered[c]) = (map.cost(tail, b) as f32, map.cost(a, c) as f32);
                    order[cut..].rotate_left(at - cut);
                    (cut..cities).for_each(|at| place[order[at]] = at);
                    if cost + map.cost(new_tail, ends) < best.0 {
                        best.0 = cost + map.cost(new_tail, ends);
                        best.1.clone_from(&order);
                    }
                    work += (cities - cut) / 4;
                }
            }
            if !effort.spend(work + 60 * cities) {
                break;
            }
        }
        let place = crate::plan::rules::places(&best.1);
        Self::new(map, (0..cities).map(|city| best.1[(place[city] + 1) % cities]).collect())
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
    p: [f64; 6],
}

/// Breeds a population of `size` until it has converged, and tells `report` of each better order.
pub fn breed(map: &Map, size: usize, rng: &mut Rng, effort: &mut Effort, report: &mut dyn FnMut(Vec<usize>) -> bool) {
    let mut tours = Vec::new();
    while tours.len() < size && (tours.is_empty() || !effort.is_over()) {
        tours.push(Tour::annealed(map, tune("SWEEPS", 100.0) as usize, rng, effort));
    }
    let share = |uses: usize| uses as f64 / size as f64;
    let entropy = (0..=size + 1).map(|uses| if uses == 0 { 0.0 } else { -share(uses) * share(uses).ln() }).collect();
    let (uses, is_marked) = (vec![0; map.cities * map.cities], vec![false; map.cities]);
    let mut breeder = Breeder {
        map,
        uses,
        entropy,
        next: Vec::new(),
        previous: Vec::new(),
        changed: Vec::new(),
        is_marked,
        work: 0,
        p: [
            tune("KIDS", 30.0),
            tune("CH", 20.0),
            tune("FULL", 10000.0),
            tune("NF", 15.0),
            tune("NEUT", 0.0),
            tune("ENT", 1.0),
        ],
    };
    tours
        .iter()
        .for_each(|tour| tour.next.iter().enumerate().for_each(|(from, to)| breeder.uses[from * map.cities + to] += 1));
    let (mut best, mut idle_generations) = (Cost::MAX, 0);
    loop {
        if let Some(tour) = tours.iter().min_by_key(|tour| tour.cost).filter(|tour| tour.cost < best) {
            (best, idle_generations) = (tour.cost, 0);
            if !report(tour.order()) {
                return;
            }
        }
        idle_generations += 1;
        if effort.is_over()
            || idle_generations > tune("IDLE", 40.0) as usize
            || tours.iter().all(|tour| tour.cost == best)
        {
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
        let differing: usize = cycles.iter().map(Vec::len).sum();
        let mut chain = Vec::new();
        for child in 0..differing.min(self.p[0] as usize) {
            match cycles.get(child).filter(|cycle| cycle.len() <= self.p[2] as usize && child < self.p[3] as usize) {
                Some(cycle) => chain.clone_from(cycle),
                None => self.part_of_a_cycle(parent, donor, &cycles, rng.random_range(0..differing), &mut chain, rng),
            }
            let (first, last) = (chain[0], chain[chain.len() - 1]);
            chain
                .iter()
                .for_each(|&city| self.link(city, if city == last { parent.next[first] } else { donor.next[city] }));
            self.join_subtours(parent, &mut chain);
            self.changed.sort_unstable();
            self.changed.dedup();
            let (mut gain, mut entropy_lost) = (0, 0.0);
            for &city in self.changed.iter().filter(|&&city| self.next[city] != parent.next[city]) {
                let (old, new) = (parent.next[city], self.next[city]);
                gain += self.map.cost(city, old) - self.map.cost(city, new);
                let (old, new) =
                    (usize::from(self.uses[city * cities + old]), usize::from(self.uses[city * cities + new]));
                entropy_lost += self.entropy[old] - self.entropy[old - 1] + self.entropy[new] - self.entropy[new + 1];
            }
            let merit = if self.p[5] > 0.5 { (gain as f64 + 1e-3) / entropy_lost.max(1e-9) } else { gain as f64 };
            if (gain > 0 || (gain == 0 && entropy_lost < self.p[4] - 0.5 && self.p[4] > 0.0))
                && best.as_ref().is_none_or(|(best, _)| merit > *best)
            {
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
        chain.extend(cycle.iter().cycle().skip(index).take(cycle.len().min(rng.random_range(2..=self.p[1] as usize))));
        let (map, mut change, mut best) = (self.map, 0, (Cost::MAX, chain.len()));
        for (at, &city) in chain.iter().enumerate() {
            change -= map.cost(city, parent.next[city]);
            if at > 0 && city != parent.next[chain[0]] {
                best = best.min((change + map.cost(city, parent.next[chain[0]]), at + 1));
            }
            change += map.cost(city, donor.next[city]);
        }
        chain.truncate(best.1);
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
        while let Some(smallest) =
            (0..cuts.len()).filter(|&at| (1..cities).contains(&sizes[at])).min_by_key(|&at| sizes[at])
        {
            members.clear();
            members.extend(
                std::iter::successors(Some(cuts[smallest]), |&city| Some(self.next[city])).take(sizes[smallest]),
            );
            members.iter().for_each(|&city| self.is_marked[city] = true);
            let exchange = |from: usize, to: usize| {
                let (other, next) = (self.previous[to], self.next[from]);
                (map.cost(from, to) + map.cost(other, next) - map.cost(from, next) - map.cost(other, to), from, to)
            };
            let is_outside = |to: &usize| !self.is_marked[*to];
            let near = members
                .iter()
                .flat_map(|&from| map.near[from].iter().copied().filter(is_outside).map(move |to| exchange(from, to)));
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
