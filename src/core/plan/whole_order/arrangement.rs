//! A whole order while it is rearranged, and what a change makes of its merit.

use super::instance::{Instance, Seams};
use super::preference::Weights;
use crate::core::plan::price::Cost;
use crate::core::plan::replay::{Change, Replay};

/// What an order is judged by.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    /// Cost up to here is no fault.
    pub allowed: Cost,
    /// Cost under this is one: the order is to be a tie of what a named technique found.
    pub floor: Cost,
    /// Whether leaving the listed order adds to the cost of tests whose needs are guessed.
    pub counts_doubt: bool,
    pub weights: Option<&'a Weights>,
}

/// Lower is better, field by field.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit {
    /// How far the cost lies outside what the goal allows.
    pub excess: Cost,
    pub weighted_moments: i128,
    pub jumps: usize,
    pub cost: Cost,
}

pub(super) struct Arrangement<'a> {
    pub instance: &'a Instance<'a>,
    pub goal: Goal<'a>,
    pub replay: Replay<'a>,
    pub merit: Merit,
    seams: Seams,
    has_afters: bool,
    /// Room to work in.
    is_waiting: Vec<bool>,
    ends: Vec<(usize, Cost)>,
}

impl<'a> Arrangement<'a> {
    pub fn new(instance: &'a Instance<'a>, goal: Goal<'a>, order: Vec<usize>) -> Self {
        let mut arrangement = Self {
            instance,
            goal,
            merit: Merit::default(),
            seams: instance.seams(None, &order, None),
            has_afters: instance.suite.rules.has_afters(),
            is_waiting: vec![false; order.len()],
            ends: Vec::new(),
            replay: Replay::new(&instance.parts, order),
        };
        let cost = arrangement.replay.cost();
        arrangement.merit = arrangement.measure(cost, arrangement.seams);
        arrangement
    }

    pub fn order(&self) -> &[usize] {
        self.replay.order()
    }

    /// The seams of the whole order with `change` made, unless that parts a cluster.
    pub fn seams_with(&self, change: &Change) -> Option<Seams> {
        let (order, span) = (self.order(), change.span());
        let before = span.start.checked_sub(1).map(|position| order[position]);
        let after = order.get(span.end).copied();
        let old = self.instance.seams(before, &order[span], after);
        let new = self.instance.seams(before, &change.tests, after);
        if new.borders > old.borders {
            return None;
        }
        Some(Seams {
            jumps: self.seams.jumps + new.jumps - old.jumps,
            doubt: self.seams.doubt + new.doubt - old.doubt,
            borders: self.seams.borders + new.borders - old.borders,
        })
    }

    /// Makes `change` and gives the new merit, unless it breaks a rule or the cost would pass `cost_limit`.
    /// A change that was made is then kept or undone.
    pub fn try_change(&mut self, change: &Change, seams: Seams, cost_limit: Cost) -> Option<Merit> {
        if self.has_afters && !change.keeps_afters(&self.instance.suite.rules, &mut self.is_waiting) {
            return None;
        }
        self.replay.apply(change);
        let cost = if self.replay.preparation() > cost_limit { Cost::MAX } else { self.replay.cost() };
        if cost > cost_limit || !self.instance.obeys_pins(self.replay.order()) {
            self.replay.undo();
            return None;
        }
        Some(self.measure(cost, seams))
    }

    pub fn keep(&mut self, seams: Seams, merit: Merit) {
        self.seams = seams;
        self.merit = merit;
    }

    fn measure(&mut self, cost: Cost, seams: Seams) -> Merit {
        let goal = self.goal;
        let excess = (cost + goal.doubt(seams) - goal.allowed).max(0) + (goal.floor - cost).max(0);
        let weighted_moments = goal.weights.map_or(0, |weights| self.weighted_moments(weights));
        Merit { excess, weighted_moments, jumps: seams.jumps, cost }
    }

    fn weighted_moments(&mut self, weights: &Weights) -> i128 {
        let mut now = 0;
        self.ends.clear();
        self.replay.each_step(|test, cost| {
            now += self.instance.setup_before[self.ends.len()] + cost + self.instance.durations[test];
            self.ends.push((test, now));
        });
        self.replay.work += 2 * self.ends.len();
        weights.weighted_moments(&self.ends)
    }
}

impl Goal<'_> {
    pub fn doubt(&self, seams: Seams) -> Cost {
        if self.counts_doubt { seams.doubt } else { 0 }
    }
}
