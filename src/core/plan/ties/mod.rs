//! Tied orders as the paths of a graph, so that billions of them can be counted, numbered and narrowed.

mod known;
mod narrowed;
mod of_solution;
mod replayed;
mod union;

pub use narrowed::Narrowed;

use super::problem::Assignment;

/// An edge runs some twin of a class. Which twin is settled apart from the path.
#[derive(Debug, Clone, Copy)]
struct Edge {
    class: u32,
    to: u32,
    /// Where its origins begin.
    origins: u32,
}

/// For one bench of a node: the bench of the node before that it came from, and by which assignment.
pub type Origin = (u32, u32);

#[derive(Debug)]
pub struct Ties {
    /// These are all the orders of the best cost, not just some known to cost the same.
    pub is_exact: bool,
    twins: Vec<Vec<usize>>,
    class: Vec<usize>,
    /// Node 0 is the start, and edges lead to higher nodes. No node has two edges of one class.
    edges: Vec<Vec<Edge>>,
    positions: Vec<u32>,
    origins: Vec<Origin>,
    assignments: Vec<Assignment>,
}

impl Ties {
    /// With no order in it yet. `twins` has every test, in classes.
    pub fn of_twins(twins: &[Vec<usize>], is_exact: bool) -> Self {
        let mut class = vec![0; twins.iter().map(Vec::len).sum()];
        for (index, tests) in twins.iter().enumerate() {
            for &test in tests {
                class[test] = index;
            }
        }
        Self {
            is_exact,
            twins: twins.to_vec(),
            class,
            edges: vec![Vec::new()],
            positions: vec![0],
            origins: Vec::new(),
            assignments: Vec::new(),
        }
    }

    pub fn assignment(&mut self, assignment: &Assignment) -> u32 {
        if self.assignments.last() != Some(assignment) {
            self.assignments.push(assignment.clone());
        }
        self.assignments.len() as u32 - 1
    }

    pub fn add_node(&mut self) -> usize {
        self.edges.push(Vec::new());
        self.positions.push(0);
        self.edges.len() - 1
    }

    /// Add the edges of a node in listed order, so that the first path is the nearest to it.
    pub fn add_edge(&mut self, from: usize, test: usize, to: usize, origins: &[Origin]) {
        self.edges[from].push(Edge {
            class: self.class[test] as u32,
            to: to as u32,
            origins: self.origins.len() as u32,
        });
        self.positions[to] = self.positions[from] + 1;
        self.origins.extend_from_slice(origins);
    }

    pub fn size(&self) -> usize {
        self.origins.len()
    }
}
