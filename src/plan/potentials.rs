//! What each test costs to leave and to enter in any good order, by Sinkhorn's scaling of a soft assignment.

use super::price::Cost;

pub struct Potentials {
    pub leaving: Vec<Cost>,
    pub entering: Vec<Cost>,
    /// How much dearer than the cheapest way into a test a good one tends to be.
    pub typical: f64,
}

impl Potentials {
    pub fn of(cities: usize, cost: impl Fn(usize, usize) -> Cost) -> Self {
        let ways_in = |to: usize| {
            let mut costs: Vec<Cost> = (0..cities).filter(|&from| from != to).map(|from| cost(from, to)).collect();
            let least = costs.iter().copied().min().unwrap_or(0);
            costs.retain(|&cost| cost > least);
            let rank = costs.len().min(4).checked_sub(1);
            (least as f64, rank.map_or(0, |rank| *costs.select_nth_unstable(rank).1 - least) as f64)
        };
        let (mut entering, rises): (Vec<f64>, Vec<f64>) = (0..cities).map(ways_in).unzip();
        let (typical, mut leaving) = ((rises.iter().sum::<f64>() / cities as f64).max(1.0), vec![0.0; cities]);
        let mut weights = vec![0f32; cities * cities];
        for softness in [2.0, 0.8, 0.3, 0.12].map(|share| share * typical * super::tune("SOFT", 1.0)) {
            for (from, row) in weights.chunks_mut(cities).enumerate() {
                let reduced = |to: usize| cost(from, to) as f64 - entering[to];
                leaving[from] = (0..cities).filter(|&to| to != from).map(reduced).fold(f64::MAX, f64::min);
                for (to, weight) in row.iter_mut().enumerate() {
                    // The floor keeps the products away from subnormal numbers, which are slow.
                    *weight = if to == from {
                        0.0
                    } else {
                        (((leaving[from] - reduced(to)) / softness).max(-30.0) as f32).exp()
                    };
                }
            }
            let (mut rows, mut columns) = (vec![1f32; cities], vec![1f32; cities]);
            for _ in 0..25 {
                let mut sums = vec![0f32; cities];
                for (weights, row) in weights.chunks(cities).zip(&mut rows) {
                    *row = 1.0 / weights.iter().zip(&columns).map(|(weight, column)| weight * column).sum::<f32>();
                    sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * *row);
                }
                columns = sums.iter().map(|sum| (1.0 / sum).clamp(1e-8, 1e8)).collect();
            }
            leaving
                .iter_mut()
                .zip(rows)
                .chain(entering.iter_mut().zip(columns))
                .for_each(|(potential, scale)| *potential += softness * f64::from(scale).ln());
        }
        let whole = |potentials: Vec<f64>| potentials.into_iter().map(|potential| potential as Cost).collect();
        Self { leaving: whole(leaving), entering: whole(entering), typical }
    }
}
