//! Draws changes to a whole order: two stretches of one setup group trade places.
//!
//! A run is a stretch of tests that follow each other as listed. Most changes move whole runs, and about half are
//! aimed at joining two.

use std::ops::Range;

use rand::RngExt;

use super::arrangement::Arrangement;
use crate::core::plan::replay::Change;
use crate::core::random::Rng;

/// These chances were set by trials on real suites.
const CHANCE_TO_JOIN: f64 = 0.35;
const CHANCE_TO_EXCHANGE: f64 = 0.2;
const CHANCE_TO_CUT_A_RUN: f64 = 0.2;
const CHANCE_OF_ANOTHER_RUN: f64 = 0.4;
/// An unaimed change goes no further than this, except now and then.
const USUAL_REACH: usize = 150;
const CHANCE_TO_REACH_FAR: f64 = 0.1;

/// `left` and `right` trade places, and what lies between them stays between them.
struct Trade {
    left: Range<usize>,
    right: Range<usize>,
}

impl Trade {
    /// Of the stretches `first..middle` and `middle..end`.
    fn of_neighbours(first: usize, middle: usize, end: usize) -> Self {
        Self { left: first..middle, right: middle..end }
    }
}

/// Writes a change into `change`, and says whether it found one.
pub(super) fn draw(arrangement: &Arrangement, rng: &mut Rng, change: &mut Change) -> bool {
    let (order, instance) = (arrangement.order(), arrangement.instance);
    let position = rng.random_range(0..order.len());
    let within = instance.setup_group_at(position);
    let mut proposer = Proposer { arrangement, within, rng };
    let trade =
        if proposer.rng.random_bool(CHANCE_TO_JOIN) { proposer.join(position) } else { proposer.unaimed(position) };
    let Some(Trade { left, right }) = trade else { return false };
    if left.is_empty() || right.is_empty() || left.end > right.start {
        return false;
    }
    change.set_to_trade(order, left, right);
    change.keep_in_place(&instance.locks);
    true
}

struct Proposer<'a> {
    arrangement: &'a Arrangement<'a>,
    /// The positions of the setup group.
    within: Range<usize>,
    rng: &'a mut Rng,
}

impl Proposer<'_> {
    fn is_inside_a_run(&self, gap: usize) -> bool {
        let order = self.arrangement.order();
        gap > self.within.start && gap < self.within.end && order[gap] == order[gap - 1] + 1
    }

    /// The first gap from `gap` on that lies between runs; now and then, one inside the run.
    fn cut_forward(&mut self, gap: usize) -> usize {
        let mut end = gap;
        while self.is_inside_a_run(end) {
            end += 1;
        }
        if end > gap && self.rng.random_bool(CHANCE_TO_CUT_A_RUN) { self.rng.random_range(gap..end) } else { end }
    }

    fn cut_backward(&mut self, gap: usize) -> usize {
        let mut start = gap;
        while self.is_inside_a_run(start) {
            start -= 1;
        }
        if start < gap && self.rng.random_bool(CHANCE_TO_CUT_A_RUN) {
            self.rng.random_range(start + 1..=gap)
        } else {
            start
        }
    }

    /// The end of a stretch of a few runs that begins at `start`.
    fn end_of_stretch(&mut self, start: usize) -> usize {
        let mut end = start;
        while end < self.within.end && (end == start || self.rng.random_bool(CHANCE_OF_ANOTHER_RUN)) {
            end = self.cut_forward(end + 1);
        }
        end
    }

    fn start_of_stretch(&mut self, end: usize) -> usize {
        let mut start = end;
        while start > self.within.start && (start == end || self.rng.random_bool(CHANCE_OF_ANOTHER_RUN)) {
            start = self.cut_backward(start - 1);
        }
        start
    }

    fn gap_between(&mut self, first: usize, last: usize) -> usize {
        let gap = self.rng.random_range(first..=last);
        self.cut_forward(gap).min(last)
    }

    /// Brings the run at `position` and the test that is listed after it together.
    fn join(&mut self, position: usize) -> Option<Trade> {
        let mut end = position + 1;
        while self.is_inside_a_run(end) {
            end += 1;
        }
        let next_listed = self.arrangement.order()[end - 1] + 1;
        if next_listed == self.arrangement.order().len() {
            return None;
        }
        let follower = self.arrangement.replay.position_of(next_listed);
        if !self.within.contains(&follower) {
            return None;
        }
        let moves_follower = self.rng.random_bool(0.5);
        let goes_far = self.rng.random_bool(CHANCE_OF_ANOTHER_RUN);
        if follower < end {
            let middle = match (goes_far, moves_follower) {
                (true, _) => self.gap_between(follower, end),
                (false, true) => self.end_of_stretch(follower),
                (false, false) => self.start_of_stretch(end),
            };
            Some(Trade::of_neighbours(follower, middle, end))
        } else if moves_follower {
            let last =
                if goes_far { self.gap_between(follower, self.within.end) } else { self.end_of_stretch(follower) };
            Some(Trade::of_neighbours(end, follower, last))
        } else {
            let first = if goes_far { self.gap_between(self.within.start, end) } else { self.start_of_stretch(end) };
            Some(Trade::of_neighbours(first, end, follower))
        }
    }

    /// Takes a stretch at `position` to any gap, or exchanges it with the stretch there.
    fn unaimed(&mut self, position: usize) -> Option<Trade> {
        let start = self.cut_backward(position);
        let end = self.end_of_stretch(start);
        let reach = if self.rng.random_bool(CHANCE_TO_REACH_FAR) { self.within.len() } else { USUAL_REACH };
        let gap =
            self.gap_between(start.saturating_sub(reach).max(self.within.start), (end + reach).min(self.within.end));
        let exchanges = self.rng.random_bool(CHANCE_TO_EXCHANGE);
        if gap >= end && exchanges {
            Some(Trade { left: start..end, right: gap..self.end_of_stretch(gap) })
        } else if gap >= end {
            Some(Trade::of_neighbours(start, end, gap))
        } else if gap <= start && exchanges {
            Some(Trade { left: self.start_of_stretch(gap)..gap, right: start..end })
        } else if gap <= start {
            Some(Trade::of_neighbours(gap, start, end))
        } else {
            None
        }
    }
}
