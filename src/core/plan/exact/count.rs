//! Builds the graph of all the orders that tie, a position at a time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::prover::{Progress, Prover, each};
use super::{Exact, check_room_for_ties, spend};
use crate::core::plan::kernel::Kernel;
use crate::core::plan::price::Cost;
use crate::core::plan::ties::Ties;
use crate::core::random::fingerprint;
use crate::core::stop::Effort;

/// Every bench that one order can have left on its way to a tie, with the regret still to come.
/// Were each bench a node, an order that ties under two assignments would count twice.
struct Node {
    index: usize,
    progress: Progress,
    benches: Vec<(Vec<u32>, Cost)>,
}

impl Prover {
    /// `regret` is the least there is.
    pub fn all_ties(&mut self, kernel: &Kernel, regret: Cost, effort: &mut Effort) -> Exact<Ties> {
        let mut ties = Ties::of_twins(&kernel.twins, true);
        let assignments: Vec<Vec<u32>> =
            self.ways.iter().map(|ways| ways.iter().map(|way| ties.assignment(&way.assignment)).collect()).collect();
        let mut layer =
            vec![Node { index: 0, progress: self.no_progress(), benches: vec![(self.start.clone(), regret)] }];
        for position in 0..kernel.len() {
            let mut next_layer = Vec::new();
            let mut known = FxHashMap::default();
            for node in &layer {
                for test in each(self.ready(node.progress.left)) {
                    let mut reached = BTreeMap::new();
                    let mut progress = node.progress;
                    for (from, (states, regret)) in node.benches.iter().enumerate() {
                        for (way, &assignment) in assignments[test].iter().enumerate() {
                            if let Some((next, states, rest)) =
                                self.follow((node.progress, states, *regret), (test, way), effort)?
                            {
                                progress = next;
                                reached
                                    .entry(self.hash(next, &states))
                                    .or_insert(((from as u32, assignment), (states, rest)));
                            }
                        }
                    }
                    spend(effort, 10 + 60 * reached.len())?;
                    if reached.is_empty() {
                        continue;
                    }
                    let hash = reached
                        .keys()
                        .fold(0, |all, &bench: &u128| all ^ fingerprint(bench as u64, (bench >> 64) as u64));
                    let (origins, benches): (Vec<_>, Vec<_>) = reached.into_values().unzip();
                    let to = *known.entry(hash).or_insert_with(|| {
                        let index = ties.add_node();
                        next_layer.push(Node { index, progress, benches });
                        index
                    });
                    ties.add_edge(node.index, test, to, &origins);
                }
                check_room_for_ties(&ties, next_layer.len(), kernel.len() - position)?;
            }
            layer = next_layer;
        }
        Ok(ties)
    }
}
