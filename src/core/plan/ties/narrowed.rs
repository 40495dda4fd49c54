//! The tied orders that agree with what the tester has chosen so far.

use std::sync::Arc;

use num_bigint::BigUint;
use rand::RngExt;

use super::{Edge, Ties};
use crate::core::plan::problem::{Assignment, Sequence};
use crate::core::random::Rng;

#[derive(Debug)]
pub struct Narrowed {
    ties: Arc<Ties>,
    /// By position.
    pub chosen: Vec<Option<usize>>,
    pub count: BigUint,
    /// From each node to the end.
    paths: Vec<BigUint>,
    /// By position, the classes that could stand there if its own choice were undone.
    possible: Vec<Vec<u32>>,
    /// By class, the twins that are not chosen anywhere.
    free: Vec<Vec<usize>>,
}

impl Narrowed {
    pub fn all(ties: Arc<Ties>) -> Self {
        let chosen = vec![None; ties.class.len()];
        Self::to(ties, chosen)
    }

    /// The same ties under other choices, unless no order agrees with them.
    pub fn with(&self, chosen: Vec<Option<usize>>) -> Option<Self> {
        let mut is_taken = vec![false; self.chosen.len()];
        let take = |&test: &usize| is_taken.get_mut(test).is_some_and(|is_taken| !std::mem::replace(is_taken, true));
        let is_sound = chosen.len() == self.chosen.len() && chosen.iter().flatten().all(take);
        is_sound.then(|| Self::to(self.ties.clone(), chosen)).filter(|narrowed| narrowed.count > BigUint::ZERO)
    }

    fn to(ties: Arc<Ties>, chosen: Vec<Option<usize>>) -> Self {
        let agrees = |node: usize, edge: &Edge| {
            chosen[ties.positions[node] as usize].is_none_or(|test| ties.class[test] == edge.class as usize)
        };
        let mut paths = vec![BigUint::ZERO; ties.edges.len()];
        for (node, edges) in ties.edges.iter().enumerate().rev() {
            let agreeing = edges.iter().filter(|edge| agrees(node, edge));
            paths[node] = agreeing.fold(BigUint::from(edges.is_empty()), |sum, edge| sum + &paths[edge.to as usize]);
        }
        let mut is_reached = vec![false; paths.len()];
        let mut possible = vec![Vec::new(); chosen.len()];
        is_reached[0] = true;
        for (node, edges) in ties.edges.iter().enumerate() {
            for edge in edges {
                if !is_reached[node] {
                    break;
                }
                is_reached[edge.to as usize] |= agrees(node, edge);
                let classes = &mut possible[ties.positions[node] as usize];
                if paths[edge.to as usize] > BigUint::ZERO && !classes.contains(&edge.class) {
                    classes.push(edge.class);
                }
            }
        }
        let mut is_chosen = vec![false; chosen.len()];
        for &test in chosen.iter().flatten() {
            is_chosen[test] = true;
        }
        let free: Vec<Vec<usize>> =
            ties.twins.iter().map(|twins| twins.iter().copied().filter(|&test| !is_chosen[test]).collect()).collect();
        let count =
            free.iter().flat_map(|twins| 2..=twins.len()).fold(paths[0].clone(), |count, factor| count * factor);
        Self { ties, chosen, count, paths, possible, free }
    }

    pub fn is_exact(&self) -> bool {
        self.ties.is_exact
    }

    /// With `test` itself.
    pub fn twins_of(&self, test: usize) -> &[usize] {
        &self.ties.twins[self.ties.class[test]]
    }

    /// Under no choices, and with more orders of the same cost. Only for ties that are not exact.
    pub fn with_orders(&self, orders: &[Sequence]) -> Self {
        Self::all(Arc::new(self.ties.with_orders(orders)))
    }

    /// The tests that stand at `position` in some order that agrees with the choices at the other positions.
    pub fn choices(&self, position: usize) -> Vec<usize> {
        let free = self.possible[position].iter().flat_map(|&class| &self.free[class as usize]);
        let mut tests: Vec<usize> = free.copied().chain(self.chosen[position]).collect();
        tests.sort_unstable();
        tests
    }

    pub fn choice_count(&self, position: usize) -> usize {
        let free = self.possible[position].iter().map(|&class| self.free[class as usize].len());
        free.sum::<usize>() + usize::from(self.chosen[position].is_some())
    }

    /// The order with this number, from 0. Numbers past the last wrap around.
    pub fn row(&self, number: &BigUint) -> Sequence {
        let ties = &self.ties;
        let mut path = number % &self.paths[0];
        let mut shuffle = number / &self.paths[0];
        let mut node = 0;
        let mut edges = Vec::new();
        let mut order = Vec::new();
        let mut free: Vec<std::collections::VecDeque<usize>> =
            self.free.iter().map(|twins| twins.clone().into()).collect();
        for chosen in &self.chosen {
            for edge in
                ties.edges[node].iter().filter(|edge| chosen.is_none_or(|test| ties.class[test] == edge.class as usize))
            {
                if path >= self.paths[edge.to as usize] {
                    path -= &self.paths[edge.to as usize];
                    continue;
                }
                let twins = &mut free[edge.class as usize];
                order.extend(chosen.or_else(|| {
                    let index = if twins.len() > 1 { usize::try_from(&shuffle % twins.len()).unwrap_or(0) } else { 0 };
                    shuffle /= twins.len().max(1);
                    twins.remove(index)
                }));
                edges.push(edge);
                node = edge.to as usize;
                break;
            }
        }
        let mut assignments = vec![Assignment::new(); order.len()];
        let mut bench = 0;
        for (edge, &test) in edges.iter().zip(&order).rev() {
            let assignment;
            (bench, assignment) = ties.origins[(edge.origins + bench) as usize];
            assignments[test].clone_from(&ties.assignments[assignment as usize]);
        }
        Sequence { order, assignments }
    }

    /// Every order is as likely as any other.
    pub fn random_row(&self, rng: &mut Rng) -> BigUint {
        let mut bytes = vec![0; self.count.bits() as usize / 8 + 16];
        rng.fill(&mut bytes[..]);
        BigUint::from_bytes_le(&bytes) % &self.count
    }
}
