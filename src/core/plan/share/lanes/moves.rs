//! The moves of the annealing: within one lane, and from one lane to another.

use std::ops::Range;

use rand::RngExt;

use super::Lanes;
use crate::core::plan::price::Cost;
use crate::core::stop::Effort;

/// Clusters and tests that go to another lane in one move, since `after` ties them.
const MOST_CARRIED: usize = 60;
/// While sections are gathered, this share of the moves carries all that a tester has of one.
const SHARE_OF_WHOLE_PIECES: f64 = 0.2;
const CHANCE_OF_NONE_BACK: f64 = 0.3;
/// Tests that are drawn, for each lane, in search of one to carry back.
const TRIES_A_LANE: usize = 8;
const WORK_OF_A_MOVE: usize = 50;

impl Lanes<'_> {
    /// The positions of a tester's lane.
    fn span(&self, lane: usize) -> Range<usize> {
        let end = |lane: usize| self.walk.now.place[self.lane_of.len() + lane] as usize;
        lane.checked_sub(1).map_or(0, |before| end(before) + 1)..end(lane)
    }

    pub(super) fn reorder(&mut self, temperature: f64, effort: &mut Effort) {
        let lane = self.walk.rng.random_range(0..self.sharing.testers);
        self.walk.span = self.span(lane);
        let before = self.walk.now.cost;
        let work =
            if self.walk.span.is_empty() { 0 } else { self.walk.step(temperature) + self.walk.step(temperature) };
        self.times[lane] += self.walk.now.cost - before;
        effort.spend(WORK_OF_A_MOVE + work);
    }

    /// Carries a test to another lane, and more often than not one back.
    pub(super) fn exchange(&mut self, temperature: f64) {
        let tests = self.lane_of.len();
        let lanes = self.sharing.testers + usize::from(self.sharing.budget.is_some());
        let test = self.walk.rng.random_range(0..tests);
        let from = self.lane_of[test];
        let to = (from + self.walk.rng.random_range(1..lanes)) % lanes;
        let in_pieces = self.earliest_finish.is_some() && self.walk.rng.random_bool(SHARE_OF_WHOLE_PIECES);
        self.carry_with_company(test, to, in_pieces, temperature);
        let tries = if self.walk.rng.random_bool(CHANCE_OF_NONE_BACK) { 0 } else { TRIES_A_LANE * lanes };
        let others: Vec<usize> = (0..tries)
            .map(|_| self.walk.rng.random_range(0..tests))
            .filter(|&other| other != test && self.lane_of[other] == to)
            .collect();
        let other = if in_pieces {
            others.into_iter().find(|&other| self.section_of[other] != self.section_of[test])
        } else {
            others.into_iter().min_by_key(|&other| (self.own_time[other] - self.own_time[test]).abs())
        };
        if let Some(other) = other {
            self.carry_with_company(other, from, in_pieces, temperature);
        }
    }

    /// Carries a test with all that must go along, if the rules let it go.
    fn carry_with_company(&mut self, test: usize, to: usize, with_its_piece: bool, temperature: f64) {
        let rules = &self.suite.rules;
        let from = self.lane_of[test];
        let out = self.sharing.testers;
        let mut units = vec![rules.unit[test]];
        if with_its_piece {
            let section = self.section_of[test];
            if self.section_sizes[&(section, from)] > MOST_CARRIED {
                return;
            }
            let piece =
                (0..self.lane_of.len()).filter(|&it| self.section_of[it] == section && self.lane_of[it] == from);
            units.extend(piece.map(|other| rules.unit[other]));
            units.sort_unstable();
            units.dedup();
        }
        let mut next = 0;
        while let Some(&unit) = units.get(next) {
            if rules.units[unit].iter().any(|&test| self.is_bound[test] || self.barred.contains(&(test, to))) {
                return;
            }
            let mut linked = Vec::new();
            if to != out {
                linked.extend(rules.linked_units(unit, &rules.earlier));
                for tests in rules.units[unit].iter().flat_map(|&test| self.holders.tests_in_the_way(test, to)) {
                    linked.extend(tests.iter().filter(|&&it| self.lane_of[it] == from).map(|&it| rules.unit[it]));
                    if from == out || linked.len() > MOST_CARRIED {
                        return;
                    }
                }
            }
            if from != out {
                linked.extend(rules.linked_units(unit, &rules.later));
            }
            for other in linked {
                match self.lane_of[rules.units[other][0]] {
                    lane if lane == from && !units.contains(&other) => units.push(other),
                    lane if lane != from && lane != to && lane != out => return,
                    _ => {}
                }
            }
            if to == out && rules.units[unit].iter().any(|&test| self.suite.cases[test].test.must) {
                return;
            }
            next += 1;
            if units.len() > MOST_CARRIED {
                return;
            }
        }
        units.sort_by_key(|&unit| self.rank[rules.units[unit][0]]);
        for unit in units {
            let gap = self.carry(unit, to, |lanes| lanes.pick_gap(unit, to, temperature));
            self.undo.push((unit, from, gap));
        }
    }

    fn pick_gap(&mut self, unit: usize, lane: usize, temperature: f64) -> usize {
        let (rules, now) = (&self.suite.rules, &self.walk.now);
        let end = |lane: usize| now.gap_before(self.lane_of.len() + lane);
        let start = lane.checked_sub(1).map_or(0, |before| end(before) + 1);
        if lane == self.sharing.testers {
            return start;
        }
        let earlier = rules.linked_units(unit, &rules.earlier).flat_map(|other| &rules.units[other]);
        let first = earlier.map(|&test| now.gap_before(test) + 1).fold(start, usize::max);
        let last = end(lane);
        self.walk.draw_open_gap(first..=last, temperature).unwrap_or(last)
    }

    /// Gives the gap that the unit came from.
    fn carry(&mut self, unit: usize, to: usize, gap: impl FnOnce(&mut Self) -> usize) -> usize {
        let members = &self.suite.rules.units[unit];
        let from = self.lane_of[members[0]];
        let block = self.walk.cluster_span(self.walk.now.place[members[0]] as usize);
        let mut own = members.iter().map(|&test| self.own_time[test]).sum::<Cost>();
        let before = self.walk.now.cost;
        // The cost between the unit's own tests is not lifted with it.
        if let Some(neighbours) = &self.walk.now.kernel.neighbours {
            for pair in self.walk.now.sequence.order[block.clone()].windows(2) {
                own += neighbours.cost(pair[0], pair[1]);
            }
        }
        self.walk.now.lift(block.clone());
        let (lifted, gap) = (self.walk.now.cost, gap(self));
        self.walk.now.drop_at(gap);
        self.times[from] += lifted - before - own;
        self.times[to] += self.walk.now.cost - lifted + own;
        let leaves = i128::from(to == self.sharing.testers) - i128::from(from == self.sharing.testers);
        self.weight_left_out += leaves * members.iter().map(|&test| self.suite.box_weight(test)).sum::<i128>();
        for &test in members {
            self.count_in_lane(test, -1);
            self.lane_of[test] = to;
            self.count_in_lane(test, 1);
        }
        block.start
    }

    pub(super) fn take_back(&mut self) {
        while let Some((unit, lane, gap)) = self.undo.pop() {
            self.carry(unit, lane, |_| gap);
        }
    }
}
