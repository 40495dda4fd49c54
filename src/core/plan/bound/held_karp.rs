//! The Held-Karp bound for the cost between neighbours, and its reduced costs.
//!
//! An order is a tree from the start in which no test has two successors. The cheapest tree ignores that rule. So each
//! test gets a Lagrangian multiplier, a price for each of its successors, and these are tuned until the tree is nearly a path.

use rand::RngExt;

use super::arborescence::Arborescence;
use crate::core::plan::exact::prover::Tests;
use crate::core::plan::neighbours::Neighbours;
use crate::core::plan::price::{Cost, FORBIDDEN};
use crate::core::plan::rules::{Rules, listed};
use crate::core::random::{Rng, rng};
use crate::core::stop::Effort;

const STEPS_BETWEEN_CHECKS: usize = 25;
/// The weight of the latest tree in the running mean.
const BLEND: f64 = 0.4;
const IDLE_STEPS: usize = 4;
/// Of the arcs into a test: how many a check adds, and how many it keeps.
const ARCS_ADDED: usize = 6;
const ARCS_KEPT: usize = 20;

pub struct HeldKarp {
    pub least: Cost,
    /// By test and then by the test before it, with arcs that `after` rules out at [`FORBIDDEN`].
    costs: Vec<Vec<Cost>>,
    can_be_last: Vec<usize>,
    /// The multipliers are tuned on a few arcs into each test, and then checked against all, which renews the few.
    arcs: Vec<Vec<(u32, Cost)>>,
    multipliers: Vec<Cost>,
    /// The multipliers and the prices that prove `least`.
    proof: Option<(Vec<Cost>, Arborescence)>,
    direction: Vec<f64>,
    step: f64,
    rng: Rng,
}

pub struct ReducedCosts {
    pub multipliers: Vec<Cost>,
    /// By test or the end, and then by the test before it: how far the bound rises if they are neighbours.
    pub by_arc: Vec<Vec<Cost>>,
}

impl HeldKarp {
    pub fn new(neighbours: &Neighbours) -> Self {
        let tests = neighbours.edge();
        let rules = &neighbours.problem.rules;
        let mut costs: Vec<Vec<Cost>> =
            (0..tests).map(|test| (0..=tests).map(|before| neighbours.cost(before, test)).collect()).collect();
        if rules.has_afters() {
            rule_out(rules, &mut costs);
        }
        Self {
            least: 0,
            can_be_last: (0..tests).filter(|&test| rules.later[test].is_empty()).collect(),
            arcs: costs.iter().map(|costs| vec![(tests as u32, costs[tests])]).collect(),
            costs,
            multipliers: vec![0; tests + 1],
            proof: None,
            direction: vec![0.0; tests + 1],
            step: 0.1,
            rng: rng(0, 0),
        }
    }

    /// Says whether more effort could raise the bound further, short of `enough`.
    pub fn raise(&mut self, enough: Cost, order: &[usize], effort: &mut Effort) -> bool {
        while self.least < enough && self.step > 0.0005 {
            if !effort.spend(0) {
                return true;
            }
            // With no order among the arcs, the multipliers would run away.
            for pair in order.windows(2) {
                self.keep_arc(pair[0], pair[1]);
            }
            self.climb(enough, effort);
            self.check();
            effort.spend(3 * self.costs.len().pow(2));
        }
        false
    }

    /// `None` where the rules forbid the pair. One past the last test stands for the end, and for the start.
    pub fn cost_of_pair(&self, test: usize, before: usize) -> Option<Cost> {
        match self.costs.get(test) {
            Some(costs) => Some(costs[before]).filter(|&cost| before != test && cost < FORBIDDEN),
            None => self.can_be_last.binary_search(&before).ok().map(|_| 0),
        }
    }

    fn last(&self, multipliers: &[Cost]) -> usize {
        self.can_be_last.iter().copied().min_by_key(|&test| multipliers[test]).unwrap_or(0)
    }

    fn bound_by(&self, multipliers: &[Cost], tree: &Arborescence) -> Cost {
        tree.cost() + multipliers[self.last(multipliers)] - multipliers.iter().sum::<Cost>()
    }

    /// The volume algorithm: steps from the best multipliers in the direction that a running mean of the trees gives.
    fn climb(&mut self, enough: Cost, effort: &mut Effort) {
        let mut best = self.bound_by(&self.multipliers, &Arborescence::cheapest(&self.arcs, &self.multipliers));
        let mut idle_steps = 0;
        let work = 20 * self.arcs.iter().map(Vec::len).sum::<usize>();
        for _ in 0..STEPS_BETWEEN_CHECKS {
            if self.proof.is_none() || best >= enough || !effort.spend(work) {
                return;
            }
            let length: f64 = self.direction.iter().map(|way| way * way).sum();
            let stride = self.step * (enough - best.max(0)) as f64 / length.max(0.1);
            let multipliers: Vec<Cost> = self
                .multipliers
                .iter()
                .zip(&self.direction)
                .map(|(multiplier, way)| multiplier + (stride * way) as Cost)
                .collect();
            let mut tree = Arborescence::cheapest(&self.arcs, &multipliers);
            tree.successors[self.last(&multipliers)] += 1;
            let blend = if length == 0.0 { 1.0 } else { BLEND };
            let mut agreement = 0.0;
            for (way, count) in self.direction.iter_mut().zip(&tree.successors) {
                agreement += *way * f64::from(count - 1);
                *way += blend * (f64::from(count - 1) - *way);
            }
            idle_steps += 1;
            if let bound = self.bound_by(&multipliers, &tree)
                && bound > best
            {
                best = bound;
                self.multipliers = multipliers;
                idle_steps = 0;
                self.step = (self.step * if agreement >= 0.0 { 1.1 } else { 1.0 }).min(2.0);
            } else if idle_steps >= IDLE_STEPS {
                self.step *= 0.66;
                idle_steps = 0;
            }
        }
    }

    /// Lowers each test's price until no arc at all costs less than it pays, and keeps the arcs that come nearest.
    fn check(&mut self) {
        let mut tree = Arborescence::cheapest(&self.arcs, &self.multipliers);
        let start = self.costs.len();
        let mut best_ways_on = vec![[(Cost::MAX, 0, 0); 2]; start + 1];
        for test in 0..start {
            let reduced_costs = self.reduced_costs_into(test, &self.multipliers, &tree);
            let shuffle = self.rng.random::<u32>() | 1;
            // Of the many arcs that cost the same, each test keeps others.
            let rank = |from: u32| (reduced_costs[from as usize], from.wrapping_add(1).wrapping_mul(shuffle));
            let mut nearest: Vec<u32> = Vec::new();
            for from in (0..=start as u32).filter(|&from| from as usize != test) {
                let own = rank(from);
                let ways_on = &mut best_ways_on[from as usize];
                if nearest.get(ARCS_ADDED - 1).is_none_or(|&worst| own < rank(worst)) {
                    nearest.insert(nearest.partition_point(|&other| rank(other) < own), from);
                    nearest.truncate(ARCS_ADDED);
                }
                if (own.0, own.1, test) < ways_on[1] {
                    ways_on[1] = (own.0, own.1, test);
                    ways_on.sort_unstable();
                }
            }
            tree.sets[test].0 += reduced_costs[nearest[0] as usize].min(0);
            self.arcs[test].sort_by_key(|&(from, _)| (from as usize != start, reduced_costs[from as usize]));
            self.arcs[test].truncate(ARCS_KEPT);
            for from in nearest {
                self.keep_arc(from as usize, test);
            }
        }
        for (from, ways_on) in best_ways_on.into_iter().enumerate() {
            for (.., test) in ways_on.into_iter().filter(|way| way.0 < Cost::MAX) {
                self.keep_arc(from, test);
            }
        }
        let bound = self.bound_by(&self.multipliers, &tree);
        if bound > self.least || self.proof.is_none() {
            self.least = bound;
            self.proof = Some((self.multipliers.clone(), tree));
        } else {
            self.step *= 0.85;
        }
    }

    fn keep_arc(&mut self, from: usize, test: usize) {
        if self.arcs[test].iter().all(|arc| arc.0 as usize != from) {
            self.arcs[test].push((from as u32, self.costs[test][from]));
        }
    }

    fn reduced_costs_into(&self, test: usize, multipliers: &[Cost], tree: &Arborescence) -> Vec<Cost> {
        let mut reduced_costs = tree.paid_into(test);
        for ((paid, cost), multiplier) in reduced_costs.iter_mut().zip(&self.costs[test]).zip(multipliers) {
            *paid = cost + multiplier - *paid;
        }
        reduced_costs
    }

    fn proof(&mut self) -> (&Self, &[Cost], &Arborescence) {
        while self.proof.is_none() {
            self.check();
        }
        let (multipliers, tree) = self.proof.as_ref().expect("a check leaves a proof");
        (self, multipliers, tree)
    }

    pub fn reduced_costs(&mut self) -> ReducedCosts {
        let (this, multipliers, tree) = self.proof();
        let by_test = (0..this.costs.len()).map(|test| this.reduced_costs_into(test, multipliers, tree));
        let mut endings = vec![FORBIDDEN; multipliers.len()];
        let open = this.endings(multipliers);
        for &test in this.can_be_last.iter() {
            endings[test] = open[test];
        }
        ReducedCosts { multipliers: multipliers.to_vec(), by_arc: by_test.chain([endings]).collect() }
    }

    fn endings(&self, multipliers: &[Cost]) -> Vec<Cost> {
        let lowest = multipliers[self.last(multipliers)];
        multipliers.iter().map(|multiplier| multiplier - lowest).collect()
    }

    /// For the exact search, so only on as many tests as that takes.
    pub fn duals(&mut self) -> Duals {
        let (this, multipliers, tree) = self.proof();
        let tests = this.costs.len();
        let mut members = vec![0; tree.sets.len()];
        for test in 0..tests {
            for set in tree.around(test) {
                members[set] |= 1 << test;
            }
        }
        let priced = |test| {
            tree.around(test).map(|set| (members[set], tree.sets[set].0)).filter(|&(_, price)| price != 0).collect()
        };
        let penalised =
            |costs: &Vec<Cost>| costs.iter().zip(multipliers).map(|(cost, multiplier)| cost + multiplier).collect();
        Duals {
            least: this.least,
            costs: this.costs.iter().map(penalised).collect(),
            sets: (0..tests).map(priced).collect(),
            endings: this.endings(multipliers),
        }
    }
}

/// No test directly follows one that must come later, or one that must come before something that it waits for.
fn rule_out(rules: &Rules, costs: &mut [Vec<Cost>]) {
    let tests = costs.len();
    let mut ancestors = vec![vec![0u64; tests.div_ceil(64)]; tests];
    for test in rules.sorted(&listed(tests)).unwrap_or_default() {
        let mut far = vec![0u64; tests.div_ceil(64)];
        for &other in rules.earlier[test].iter() {
            for (all, more) in far.iter_mut().zip(&ancestors[other]) {
                *all |= more;
            }
        }
        let mut all = far.clone();
        for &other in &rules.earlier[test] {
            all[other / 64] |= 1 << (other % 64);
            costs[test][tests] = FORBIDDEN;
        }
        for other in (0..tests).filter(|other| all[other / 64] >> (other % 64) & 1 == 1) {
            costs[other][test] = FORBIDDEN;
            if far[other / 64] >> (other % 64) & 1 == 1 {
                costs[test][other] = FORBIDDEN;
            }
        }
        ancestors[test] = all;
    }
}

/// The bound, in a form that says what each step gives away against it.
pub struct Duals {
    pub least: Cost,
    costs: Vec<Vec<Cost>>,
    /// For each test, the priced sets that hold it, smallest first.
    sets: Vec<Vec<(Tests, Cost)>>,
    endings: Vec<Cost>,
}

impl Duals {
    /// The bound has paid for entering each set once.
    #[inline]
    pub fn regret(&self, before: usize, test: usize, left: Tests) -> Cost {
        let first_entered = self.sets[test].iter().take_while(|(members, _)| members & !left == 0);
        self.costs[test][before] - first_entered.map(|(_, price)| price).sum::<Cost>()
    }

    pub fn regret_of_ending(&self, last: usize) -> Cost {
        self.endings[last]
    }
}
