//! A bound for the cost between neighbours, after Held and Karp.
//!
//! An order is a tree from the start in which no test has two successors. The cheapest tree ignores that, so each test
//! is charged a toll for every successor, and the tolls are tuned until the tree is nearly a path.

use crate::plan::closure::Sets;
use crate::plan::effort::Effort;
use crate::plan::exact::prover::Tests;
use crate::plan::neighbours::Neighbours;
use crate::plan::price::{Cost, FORBIDDEN};
use crate::plan::rules::{Rules, listed};

pub struct Tolls {
    pub least: Cost,
    /// By test and then by the test before it, with arcs that `after` rules out at [`FORBIDDEN`].
    costs: Vec<Vec<Cost>>,
    can_be_last: Vec<usize>,
    tolls: Vec<f64>,
    best_tolls: Vec<Cost>,
    direction: Vec<f64>,
    step: f64,
    idle_steps: usize,
}

/// The cheapest tree, and the nested sets of tests whose prices for being entered prove it so.
struct Tree {
    least: Cost,
    successors: Vec<i32>,
    /// The tests come first, each as a set of its own. Each set has its price and the next larger one.
    sets: Vec<(Cost, Option<usize>)>,
}

impl Tolls {
    pub fn new(neighbours: &Neighbours) -> Self {
        let (tests, rules) = (neighbours.edge(), &neighbours.problem.rules);
        let mut costs: Vec<Vec<Cost>> =
            (0..tests).map(|test| (0..=tests).map(|before| neighbours.cost(before, test)).collect()).collect();
        if rules.has_afters() {
            rule_out(rules, &mut costs);
        }
        let can_be_last = (0..tests).filter(|&test| rules.later[test].is_empty()).collect();
        let (direction, best_tolls) = (vec![0.0; tests + 1], vec![0; tests + 1]);
        Self { least: 0, costs, can_be_last, direction, tolls: Vec::new(), best_tolls, step: 0.5, idle_steps: 0 }
    }

    /// Says whether more effort could raise the bound further, short of `enough`.
    pub fn raise(&mut self, neighbours: &Neighbours, enough: Cost, effort: &mut Effort) -> bool {
        while self.least < enough && self.step > 0.001 {
            if !effort.spend(neighbours.edge().pow(2) + 200) {
                return true;
            }
            if self.tolls.is_empty() {
                self.tolls = neighbours.potentials().leaving.iter().map(|&potential| -potential as f64).collect();
            }
            let tolls: Vec<Cost> = self.tolls.iter().map(|&toll| toll as Cost).collect();
            let tree = self.tree(&tolls);
            self.idle_steps += 1;
            if tree.least > self.least {
                (self.least, self.best_tolls, self.idle_steps) = (tree.least, tolls, 0);
            } else if self.idle_steps > 12 {
                (self.step, self.idle_steps) = (self.step / 2.0, 0);
            }
            if tree.successors.iter().all(|&count| count == 1) {
                break;
            }
            // Some of the last direction is kept, which damps the zigzag.
            self.direction
                .iter_mut()
                .zip(&tree.successors)
                .for_each(|(way, count)| *way = 0.6 * *way + f64::from(count - 1));
            let length: f64 = self.direction.iter().map(|way| way * way).sum();
            let stride = self.step * (enough - tree.least.max(0)) as f64 / length.max(1.0);
            self.tolls.iter_mut().zip(&self.direction).for_each(|(toll, way)| *toll += stride * way);
        }
        false
    }

    /// Edmonds' method: follow the cheapest arcs backwards, and make each circle that closes into one set.
    fn tree(&self, tolls: &[Cost]) -> Tree {
        let start = self.costs.len();
        let last = self.can_be_last.iter().copied().min_by_key(|&test| tolls[test]).unwrap_or(0);
        // For each outermost set, known by its lowest test: what it costs to enter from each test, and at which.
        let mut entries: Vec<Vec<(Cost, u32)>> = vec![Vec::new(); start];
        let (mut sets, mut arcs) = (vec![(0, None); start], vec![(0, 0); start]);
        let (mut outer, mut set_of, mut is_rooted) = (Sets::new(start + 1), listed(start), vec![false; start + 1]);
        is_rooted[start] = true;
        for first in 0..start {
            let (mut path, mut head) = (Vec::new(), outer.root(first));
            while !is_rooted[head] {
                if entries[head].is_empty() {
                    entries[head] =
                        self.costs[head].iter().zip(tolls).map(|(cost, toll)| (cost + toll, head as u32)).collect();
                    entries[head][head].0 = Cost::MAX;
                }
                let cheapest = entries[head].iter().enumerate().min_by_key(|(_, (cost, _))| *cost);
                let Some((from, &(price, into))) = cheapest else { break };
                (sets[set_of[head]].0, arcs[set_of[head]]) = (price, (from, into as usize));
                path.push(head);
                head = outer.root(from);
                let Some(circle) = path.iter().rposition(|&member| member == head) else { continue };
                let mut merged = vec![(Cost::MIN, 0); start + 1];
                for member in path.split_off(circle) {
                    let price = sets[set_of[member]].0;
                    for (best, (cost, into)) in merged.iter_mut().zip(std::mem::take(&mut entries[member])) {
                        // `MAX` marks a test inside the set.
                        if cost == Cost::MAX {
                            best.0 = Cost::MAX;
                        } else if best.0 == Cost::MIN || (best.0 != Cost::MAX && cost - price < best.0) {
                            *best = (cost - price, into);
                        }
                    }
                    sets[set_of[member]].1 = Some(sets.len());
                    outer.join(head, member);
                }
                head = outer.root(head);
                (entries[head], set_of[head]) = (merged, sets.len());
                sets.push((0, None));
                arcs.push((0, 0));
            }
            for member in path {
                (is_rooted[member], entries[member]) = (true, Vec::new());
            }
        }
        let (mut successors, mut is_entered) = (vec![0; start + 1], vec![false; sets.len()]);
        successors[last] += 1;
        for set in (0..sets.len()).rev() {
            let (from, into) = arcs[set];
            if !is_entered[set] {
                successors[from] += 1;
                let inner = std::iter::successors(Some(into), |&inner| sets[inner].1).take_while(|&inner| inner != set);
                inner.for_each(|inner| is_entered[inner] = true);
            }
        }
        let least = sets.iter().map(|(price, _)| price).sum::<Cost>() + tolls[last] - tolls.iter().sum::<Cost>();
        Tree { least, successors, sets }
    }

    /// For the exact search, so only on as many tests as that takes.
    pub fn duals(&self) -> Duals {
        let (tree, tolls, tests) = (self.tree(&self.best_tolls), &self.best_tolls, self.costs.len());
        let around = |test: usize| std::iter::successors(Some(test), |&set| tree.sets[set].1);
        let mut members = vec![0; tree.sets.len()];
        (0..tests).for_each(|test| around(test).for_each(|set| members[set] |= 1 << test));
        let priced =
            |test| around(test).map(|set| (members[set], tree.sets[set].0)).filter(|&(_, price)| price != 0).collect();
        let lowest = self.can_be_last.iter().map(|&test| tolls[test]).min().unwrap_or(0);
        Duals {
            least: tree.least,
            costs: self
                .costs
                .iter()
                .map(|costs| costs.iter().zip(tolls).map(|(cost, toll)| cost + toll).collect())
                .collect(),
            sets: (0..tests).map(priced).collect(),
            endings: tolls.iter().map(|toll| toll - lowest).collect(),
        }
    }
}

/// No test directly follows one that must come later, or one that must come before something that it waits for.
fn rule_out(rules: &Rules, costs: &mut [Vec<Cost>]) {
    let tests = costs.len();
    let mut ancestors = vec![vec![0u64; tests.div_ceil(64)]; tests];
    for test in rules.sorted(&listed(tests)).unwrap_or_default() {
        let mut far = vec![0u64; tests.div_ceil(64)];
        rules.earlier[test]
            .iter()
            .for_each(|&other| far.iter_mut().zip(&ancestors[other]).for_each(|(all, more)| *all |= more));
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
