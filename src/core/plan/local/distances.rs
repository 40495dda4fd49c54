//! Where only neighbours count, an order is a travelling salesman's tour with these distances.

use rand::RngExt;

use crate::core::plan::ablation::is_off;
use crate::core::plan::bound::held_karp::ReducedCosts;
use crate::core::plan::kernel::Kernel;
use crate::core::plan::price::{Cost, FORBIDDEN};
use crate::core::plan::rules::Rules;
use crate::core::random::Rng;

const NEAR: usize = 6;

/// The cities are the tests and a last one for both ends of the order.
pub struct Distances<'a> {
    pub rules: &'a Rules,
    pub cities: usize,
    /// With the multipliers, which every tour pays alike and which make the arcs of good tours stand out.
    costs: Vec<Cost>,
    /// For each city, those that raise the bound least by coming next, each with its cost.
    pub near: Vec<Vec<(usize, f32)>>,
    /// How much dearer than the best way on from a city a fair one tends to be.
    pub typical: f64,
}

impl<'a> Distances<'a> {
    pub fn suits(kernel: &Kernel) -> bool {
        let chains = &kernel.chains;
        let is_tabled = kernel.neighbours.as_ref().is_some_and(|them| them.is_tabled());
        is_tabled
            && chains.tracks.is_empty()
            && chains.rules.pins.is_empty()
            && kernel.len() >= 8
            && !is_off("edge_assembly")
    }

    pub fn of(kernel: &'a Kernel, ReducedCosts { multipliers, by_arc }: &ReducedCosts, rng: &mut Rng) -> Option<Self> {
        let rules = &kernel.chains.rules;
        let neighbours = kernel.neighbours.as_ref()?;
        let cities = kernel.len() + 1;
        let arcs = || (0..cities).flat_map(|from| (0..cities).map(move |to| (from, to)));
        let is_ruled_out = |from: usize, to: usize| by_arc[to][from] > FORBIDDEN / 2;
        let rise_into = |to: usize| {
            let mut costs: Vec<Cost> = (0..cities)
                .filter(|&from| from != to && !is_ruled_out(from, to))
                .map(|from| neighbours.cost(from, to))
                .collect();
            let least = costs.iter().copied().min().unwrap_or(0);
            costs.retain(|&cost| cost > least);
            costs.len().min(4).checked_sub(1).map_or(0, |rank| *costs.select_nth_unstable(rank).1 - least) as f64
        };
        let typical = ((0..cities).map(rise_into).sum::<f64>() / cities as f64).max(1.0);
        // A cluster stays whole, and an arc that `after` rules out stays unused, if anything else is dear enough.
        let penalty = 3 * arcs().map(|(from, to)| neighbours.cost(from, to)).max().unwrap_or(0);
        let stays = |from: usize, to: usize| to < kernel.len() && rules.unit.get(from) == rules.unit.get(to);
        let costs: Vec<Cost> = arcs()
            .map(|(from, to)| {
                let penalties = Cost::from(is_ruled_out(from, to)) - Cost::from(stays(from, to));
                neighbours.cost(from, to) + multipliers[from] + penalties * penalty
            })
            .collect();
        let count = NEAR.min(cities - 1);
        let near = |from: usize| {
            let ranked = (0..cities)
                .filter(|&to| to != from)
                .map(|to| (is_ruled_out(from, to) || !stays(from, to), by_arc[to][from], rng.random::<u32>(), to));
            let mut others: Vec<_> = ranked.collect();
            others.select_nth_unstable(count - 1);
            others[..count].sort_unstable();
            others[..count].iter().map(|&(.., to)| (to, costs[from * cities + to] as f32)).collect()
        };
        Some(Self { rules, cities, near: (0..cities).map(near).collect(), costs, typical })
    }

    #[inline]
    pub fn cost(&self, from: usize, to: usize) -> Cost {
        self.costs[from * self.cities + to]
    }
}
