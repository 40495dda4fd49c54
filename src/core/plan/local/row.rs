//! A cell that many tests touch, each leaving a value that does not depend on what it found. The price of a gap then
//! depends only on what the cell holds there and on the next need, so a byte for each position does the work of a chain.

use std::ops::Range;

use crate::core::plan::price::{Cost, Touch, Value};
use crate::core::plan::problem::Track;

/// A value and a need, each by its number in four bits.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pair(u8);

impl Pair {
    const MOST_OF_EACH: usize = 15;
    const ABSENT: Self = Self(u8::MAX);

    #[inline]
    fn of(value: Self, need: Self) -> Self {
        Self((value.0 & 0xf0) | (need.0 & 0x0f))
    }
}

#[derive(Clone, Copy)]
pub struct RowEntry {
    /// What the cell holds before this position, and the first need from here on.
    gap: Pair,
    /// What the test here leaves and needs.
    test: Pair,
}

/// A cost for each pair.
#[derive(Clone)]
pub struct Table([Cost; 256]);

impl Table {
    pub const EMPTY: Self = Self([0; 256]);

    #[inline]
    pub fn at(&self, entry: RowEntry) -> Cost {
        self.of(entry.gap)
    }

    #[inline]
    fn of(&self, pair: Pair) -> Cost {
        self.0[usize::from(pair.0)]
    }
}

/// Numbers the values and the needs of one track.
#[derive(Clone)]
pub struct Numbering {
    track: Track,
    values: Vec<Value>,
    needs: Vec<Touch>,
    costs: Table,
}

impl Numbering {
    /// Unless a test's leaving depends on what it finds, or there are too many values or needs.
    pub fn of(track: &Track, start: &[Value], touches: impl Iterator<Item = Touch>) -> Option<Self> {
        let mut numbering = Self { track: *track, values: Vec::new(), needs: vec![Touch::NONE], costs: Table::EMPTY };
        for &value in start {
            number(&mut numbering.values, value)?;
        }
        for touch in touches {
            numbering.pair(touch)?;
        }
        for (high, &value) in numbering.values.iter().enumerate() {
            for (low, &need) in numbering.needs.iter().enumerate() {
                numbering.costs.0[high << 4 | low] = track.pass(value, need).0;
            }
        }
        Some(numbering)
    }

    fn pair(&mut self, touch: Touch) -> Option<Pair> {
        let left = number(&mut self.values, touch.always_leaves()?.min(self.track.ceiling))?;
        Some(Pair(left << 4 | number(&mut self.needs, Touch { need: touch.need, exact: touch.exact, ..Touch::NONE })?))
    }
}

fn number<T: PartialEq>(known: &mut Vec<T>, one: T) -> Option<u8> {
    let at = known.iter().position(|other| *other == one).unwrap_or(known.len());
    if at == known.len() {
        known.push(one);
    }
    (at < Pair::MOST_OF_EACH).then_some(at as u8)
}

/// All that a lifted block does to the cell.
#[derive(Clone, Copy)]
struct Load {
    /// What it leaves last and needs first.
    ends: Pair,
    inside: Cost,
}

pub struct Row {
    pub cell: usize,
    numbering: Numbering,
    /// One more than the tests. Within a lifted block, only `test` is kept true.
    pub entries: Vec<RowEntry>,
    load: Option<Load>,
    /// By test, for those that are set aside.
    aside: Vec<Pair>,
}

impl Row {
    /// `touches` gives the position of each test that touches the cell.
    pub fn new(
        cell: usize,
        mut numbering: Numbering,
        start: Value,
        tests: usize,
        touches: impl Iterator<Item = (usize, Touch)>,
    ) -> Option<Self> {
        let empty = RowEntry { gap: Pair(number(&mut numbering.values, start)? << 4), test: Pair::ABSENT };
        let mut entries = vec![empty; tests + 1];
        for (at, touch) in touches {
            entries[at].test = numbering.pair(touch)?;
        }
        let mut row = Self { cell, numbering, entries, load: None, aside: vec![Pair::ABSENT; tests] };
        row.weigh(0..tests);
        row.settle(0..tests);
        Some(row)
    }

    pub fn track(&self) -> &Track {
        &self.numbering.track
    }

    /// Notes what the lifted `block` does to the cell.
    #[inline]
    pub fn weigh(&mut self, block: Range<usize>) {
        if let [RowEntry { test, .. }] = self.entries[block.clone()] {
            self.load = (test != Pair::ABSENT).then_some(Load { ends: test, inside: 0 });
            return;
        }
        let mut tests = self.entries[block].iter().map(|entry| entry.test).filter(|&test| test != Pair::ABSENT);
        self.load = tests.next().map(|first| {
            tests.fold(Load { ends: first, inside: 0 }, |load, test| Load {
                ends: Pair::of(test, load.ends),
                inside: load.inside + self.numbering.costs.of(Pair::of(load.ends, test)),
            })
        });
    }

    #[inline]
    fn price(&self, load: Load, gap: Pair) -> Cost {
        let costs = &self.numbering.costs;
        costs.of(Pair::of(gap, load.ends)) + load.inside + costs.of(Pair::of(load.ends, gap)) - costs.of(gap)
    }

    /// Gives what the block added to the cost.
    #[inline]
    pub fn lift(&mut self, block: Range<usize>) -> Cost {
        self.weigh(block.clone());
        let Some(load) = self.load else { return 0 };
        let gap = Pair::of(self.entries[block.start].gap, self.entries[block.end].gap);
        self.spread(block, gap);
        self.price(load, gap)
    }

    /// Takes in the lifted block, which now stands at `block`. Gives what that adds to the cost.
    #[inline]
    pub fn settle(&mut self, block: Range<usize>) -> Cost {
        let gap = self.entries[block.end].gap;
        let entries = &mut self.entries[block.clone()];
        let Some(load) = self.load else {
            for entry in entries.iter_mut() {
                entry.gap = gap;
            }
            return 0;
        };
        let mut held = gap;
        let mut needed = gap;
        for entry in entries.iter_mut() {
            entry.gap = held;
            held = if entry.test == Pair::ABSENT { held } else { entry.test };
        }
        for entry in entries.iter_mut().rev() {
            needed = if entry.test == Pair::ABSENT { needed } else { entry.test };
            entry.gap = Pair::of(entry.gap, needed);
        }
        self.spread(block, load.ends);
        self.price(load, gap)
    }

    /// Tells the positions behind `block` what the cell holds, and those before it what is needed next.
    #[inline]
    fn spread(&mut self, block: Range<usize>, news: Pair) {
        for entry in &mut self.entries[block.end..] {
            let old = entry.gap;
            entry.gap = Pair::of(news, old);
            if entry.gap == old || entry.test != Pair::ABSENT {
                break;
            }
        }
        for entry in self.entries[..block.start].iter_mut().rev() {
            let told = Pair::of(entry.gap, news);
            if entry.test != Pair::ABSENT || entry.gap == told {
                break;
            }
            entry.gap = told;
        }
    }

    /// Fills `table` with the prices of the lifted block, if it touches the cell.
    #[inline]
    pub fn fill(&self, table: &mut Table) -> bool {
        let Some(load) = self.load else { return false };
        let Numbering { costs, values, needs, .. } = &self.numbering;
        let left = usize::from(load.ends.0 >> 4);
        let need = usize::from(load.ends.0 & 0x0f);
        let by_value = costs.0.as_chunks::<16>().0;
        for (prices, paid) in table.0.as_chunks_mut::<16>().0.iter_mut().zip(by_value).take(values.len()) {
            let own = paid[need] + load.inside;
            // A fixed length lets the compiler use vectors.
            let mut fill = |half: Range<usize>| {
                for next in half {
                    prices[next] = own + by_value[left][next] - paid[next];
                }
            };
            fill(0..8);
            if needs.len() > 8 {
                fill(8..16);
            }
        }
        true
    }

    /// `test` is lifted, and stands `at` this position.
    #[inline]
    pub fn set_aside(&mut self, test: usize, at: usize) {
        self.aside[test] = self.entries[at].test;
        self.entries[at] = RowEntry { gap: self.entries[at + 1].gap, test: Pair::ABSENT };
    }

    #[inline]
    pub fn take_up(&mut self, test: usize, at: usize) {
        self.entries[at].test = self.aside[test];
        self.weigh(at..at + 1);
    }

    /// The positions of the tests around the one `at` among which the cell needs no work.
    pub fn run(&self, at: usize) -> impl Iterator<Item = usize> {
        let is_touched = |at: &usize| self.entries[*at].test != Pair::ABSENT;
        let is_seam = move |at: &usize| self.numbering.costs.at(self.entries[*at]) > 0 && is_touched(at);
        let start = (0..=at).rev().find(is_seam).unwrap_or(0);
        (start..self.entries.len()).take_while(move |other| *other <= at || !is_seam(other)).filter(is_touched)
    }
}
