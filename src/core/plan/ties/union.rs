//! Adds single orders to a graph of known ties.

use rustc_hash::FxHashMap;

use super::Ties;
use crate::core::plan::problem::Sequence;

/// A node of the new graph: where its paths stand in the old one, if they are in it, and the orders that lead to it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Sources {
    old_node: Option<usize>,
    orders: Vec<usize>,
}

/// One edge out of a new node.
struct Branch<'a> {
    class: usize,
    assignment: &'a Vec<u8>,
    to: Sources,
}

impl Ties {
    /// Only for ties that are not exact, whose nodes have one bench each. `orders` cost what they do.
    ///
    /// An order that begins as a known one does, but on other devices, is left out.
    pub(super) fn with_orders(&self, orders: &[Sequence]) -> Self {
        let mut ties = Self::of_twins(&self.twins, false);
        let mut layer = vec![(0, Sources { old_node: Some(0), orders: (0..orders.len()).collect() })];
        for position in 0..self.class.len() {
            let mut next_layer = Vec::new();
            let mut node_of: FxHashMap<Sources, usize> = FxHashMap::default();
            for (node, sources) in &layer {
                for branch in self.branches(sources, orders, position) {
                    let to = *node_of.entry(branch.to).or_insert_with_key(|sources| {
                        let to = ties.add_node();
                        next_layer.push((to, sources.clone()));
                        to
                    });
                    let assignment = ties.assignment(branch.assignment);
                    ties.add_edge(*node, self.twins[branch.class][0], to, &[(0, assignment)]);
                }
            }
            layer = next_layer;
        }
        ties
    }

    fn branches<'a>(&'a self, from: &Sources, orders: &'a [Sequence], position: usize) -> Vec<Branch<'a>> {
        let mut branches = Vec::new();
        for edge in from.old_node.iter().flat_map(|&node| &self.edges[node]) {
            let (_, assignment) = self.origins[edge.origins as usize];
            branches.push(Branch {
                class: edge.class as usize,
                assignment: &self.assignments[assignment as usize],
                to: Sources { old_node: Some(edge.to as usize), orders: Vec::new() },
            });
        }
        for &index in &from.orders {
            let test = orders[index].order[position];
            let (class, assignment) = (self.class[test], &orders[index].assignments[test]);
            match branches.iter_mut().find(|branch| branch.class == class) {
                Some(branch) if branch.assignment == assignment => branch.to.orders.push(index),
                Some(_) => {}
                None => {
                    branches.push(Branch { class, assignment, to: Sources { old_node: None, orders: vec![index] } })
                }
            }
        }
        branches
    }
}
