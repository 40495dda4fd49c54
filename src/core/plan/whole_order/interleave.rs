//! Builds, in one pass, a whole order of the same cost with few jumps.
//!
//! Tests that must stay neighbours form a block. Blocks are sorted topologically, under precedences that keep the
//! cost, and wherever there is a choice the next listed test is taken.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::may_interleave;
use crate::core::plan::price::Touch;
use crate::core::plan::solution::ClosureGroup;
use crate::core::plan::suite::Suite;

/// One order of the tests of `groups` that keeps the sequence of each.
pub fn interleave(suite: &Suite, groups: &[ClosureGroup]) -> Vec<usize> {
    if let [only] = groups {
        return only.tests().collect();
    }
    let mut graph = Graph::of_blocks(suite, groups);
    for group in groups {
        let tests: Vec<usize> = group.tests().collect();
        for pair in tests.windows(2) {
            graph.add_precedence(graph.block_of[&pair[0]], graph.block_of[&pair[1]]);
        }
    }
    graph.sorted(None)
}

/// Like [`interleave`], but tests of one group may pass each other where they do not interact. With `urgency`, by
/// test, the most urgent block that can run goes first. Recipes, waits and pins are not looked at.
pub(super) fn untangle(suite: &Suite, groups: &[ClosureGroup], urgency: Option<&[f64]>) -> Vec<usize> {
    let mut graph = Graph::of_blocks(suite, groups);
    for group in groups {
        graph.add_interactions(group);
    }
    graph.sorted(urgency)
}

fn commute(one: Touch, other: Touch) -> bool {
    let only_tops_up = |touch: Touch| !touch.exact && touch.only_reads();
    one == other || (only_tops_up(one) && only_tops_up(other))
}

#[derive(Default)]
struct Graph {
    /// A block with no tests only joins precedences.
    blocks: Vec<Vec<usize>>,
    block_of: FxHashMap<usize, usize>,
    later: Vec<Vec<usize>>,
    earlier_count: Vec<usize>,
}

/// The latest users of one cell, which may run in any order.
#[derive(Clone)]
struct Users {
    touch: Touch,
    blocks: Vec<usize>,
    /// The node that stands for the users before these.
    barrier: Option<usize>,
}

impl Graph {
    fn of_blocks(suite: &Suite, groups: &[ClosureGroup]) -> Self {
        let mut graph = Self::default();
        let may_interleave = may_interleave(suite);
        for group in groups {
            let problem = &group.problem;
            let share_what_is_not_kept = |one: usize, other: usize| {
                let mut not_kept = problem.effects[one].iter().filter(|effect| !problem.track(effect).kept);
                not_kept
                    .any(|own| problem.effects[other].binary_search_by_key(&own.track, |effect| effect.track).is_ok())
            };
            let stay_together = |&one: &usize, &other: &usize| {
                !may_interleave
                    || problem.rules.unit[one] == problem.rules.unit[other]
                    || share_what_is_not_kept(one, other)
            };
            for members in group.sequence.order.chunk_by(stay_together) {
                graph.add_block(members.iter().map(|&member| problem.members[member]).collect());
            }
        }
        graph
    }

    fn add_block(&mut self, tests: Vec<usize>) -> usize {
        let block = self.blocks.len();
        self.block_of.extend(tests.iter().map(|&test| (test, block)));
        self.blocks.push(tests);
        self.later.push(Vec::new());
        self.earlier_count.push(0);
        block
    }

    fn add_precedence(&mut self, earlier: usize, later: usize) {
        if earlier != later {
            self.later[earlier].push(later);
            self.earlier_count[later] += 1;
        }
    }

    fn add_interactions(&mut self, group: &ClosureGroup) {
        let problem = &group.problem;
        let mut latest_users: Vec<Option<Users>> = vec![None; problem.start.len()];
        for &member in &group.sequence.order {
            let block = self.block_of[&problem.members[member]];
            for &earlier in &problem.rules.earlier[member] {
                self.add_precedence(self.block_of[&problem.members[earlier]], block);
            }
            for effect in problem.effects[member].iter().filter(|effect| problem.track(effect).kept) {
                let cell = problem.cell(effect, &group.sequence.assignments[member]);
                let users =
                    latest_users[cell].get_or_insert(Users { touch: effect.touch, blocks: Vec::new(), barrier: None });
                if !commute(users.touch, effect.touch) {
                    let barrier = self.barrier_after(&users.blocks, block);
                    *users = Users { touch: effect.touch, blocks: Vec::new(), barrier: Some(barrier) };
                }
                if let Some(barrier) = users.barrier {
                    self.add_precedence(barrier, block);
                }
                users.blocks.push(block);
            }
        }
    }

    /// A node that follows all of `blocks`, and that `next` may follow.
    fn barrier_after(&mut self, blocks: &[usize], next: usize) -> usize {
        let barrier = match blocks {
            &[only] => only,
            _ if blocks.last() == Some(&next) => next,
            _ => self.add_block(Vec::new()),
        };
        for &block in blocks {
            self.add_precedence(block, barrier);
        }
        barrier
    }

    fn sorted(mut self, urgency: Option<&[f64]>) -> Vec<usize> {
        let mut ready = Ready::new(&self, urgency);
        let mut order = Vec::with_capacity(self.block_of.len());
        let mut freed: Vec<usize> = (0..self.blocks.len()).filter(|&block| self.earlier_count[block] == 0).collect();
        loop {
            let block = match freed.pop() {
                Some(block) if self.blocks[block].is_empty() => block,
                Some(block) => {
                    ready.insert(block);
                    continue;
                }
                None => {
                    let listed_next = order.last().and_then(|&last| self.block_begun_by(last + 1));
                    let Some(block) = ready.take(listed_next) else { return order };
                    block
                }
            };
            order.extend_from_slice(&self.blocks[block]);
            if let Some(follower) = self.blocks[block].last().and_then(|&last| self.block_begun_by(last + 1)) {
                ready.note_that_predecessor_is_gone(follower);
            }
            for later in std::mem::take(&mut self.later[block]) {
                self.earlier_count[later] -= 1;
                if self.earlier_count[later] == 0 {
                    freed.push(later);
                }
            }
        }
    }

    fn block_begun_by(&self, test: usize) -> Option<usize> {
        self.block_of.get(&test).copied().filter(|&block| self.blocks[block][0] == test)
    }
}

/// Lower goes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The mean urgency, negated and rounded.
    can_wait: i64,
    /// It may yet follow its listed predecessor, so running it now would lose that.
    has_predecessor_to_come: bool,
    first_test: usize,
    block: usize,
}

/// The blocks that can run now.
struct Ready {
    ranks: Vec<Rank>,
    queue: BTreeSet<Rank>,
}

impl Ready {
    fn new(graph: &Graph, urgency: Option<&[f64]>) -> Self {
        /// Urgencies lie between 0 and 1.
        const PRECISION: f64 = 1e12;
        let mut ranks = vec![Rank::default(); graph.blocks.len()];
        for (block, tests) in graph.blocks.iter().enumerate() {
            let Some(&first_test) = tests.first() else { continue };
            let total = urgency.map_or(0.0, |urgency| tests.iter().map(|&test| urgency[test]).sum());
            let predecessor = first_test.checked_sub(1);
            let ends_a_block =
                |test: usize| graph.block_of.get(&test).is_some_and(|&block| graph.blocks[block].last() == Some(&test));
            ranks[block] = Rank {
                can_wait: -(total / tests.len() as f64 * PRECISION) as i64,
                has_predecessor_to_come: predecessor.is_some_and(ends_a_block),
                first_test,
                block,
            };
        }
        Self { ranks, queue: BTreeSet::new() }
    }

    fn insert(&mut self, block: usize) {
        self.queue.insert(self.ranks[block]);
    }

    fn note_that_predecessor_is_gone(&mut self, block: usize) {
        let was_ready = self.queue.remove(&self.ranks[block]);
        self.ranks[block].has_predecessor_to_come = false;
        if was_ready {
            self.insert(block);
        }
    }

    /// Takes `wanted` if it is ready and none is more urgent, and otherwise the first.
    fn take(&mut self, wanted: Option<usize>) -> Option<usize> {
        let first = *self.queue.first()?;
        if let Some(wanted) = wanted
            && self.ranks[wanted].can_wait == first.can_wait
            && self.queue.remove(&self.ranks[wanted])
        {
            return Some(wanted);
        }
        self.queue.remove(&first);
        Some(first.block)
    }
}
