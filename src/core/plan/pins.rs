//! Finds an order that obeys the pins too. With clusters that is a packing problem, so it backtracks.

use rustc_hash::FxHashSet;

use super::rules::{Rules, listed};
use crate::core::random::fingerprint;

#[derive(Debug, PartialEq, Eq)]
pub enum NoOrder {
    Exists,
    /// The search gave up.
    Found,
}

const MOST_BACKTRACKING: usize = 20_000_000;

impl Rules {
    /// An order near `wish` that obeys every rule.
    pub fn mended(&self, wish: &[usize]) -> Result<Vec<usize>, NoOrder> {
        let sorted = self.sorted(wish).map_err(|_| NoOrder::Exists)?;
        if self.pins.iter().all(|&(at, test)| sorted.get(at) == Some(&test)) {
            return Ok(sorted);
        }
        if self.pins.iter().any(|&(at, _)| at >= wish.len()) {
            return Err(NoOrder::Exists);
        }
        Packing::new(self, &sorted).search()
    }
}

struct Packing<'a> {
    rules: &'a Rules,
    /// The units as wished, each with its tests as wished.
    wished: Vec<&'a [usize]>,
    /// For each test, the first pin that it may not stand behind.
    due: Vec<Option<usize>>,
    /// For each pin, how many tests with it as their `due` are not yet placed.
    owed: Vec<isize>,
    unmet_afters: Vec<isize>,
    placed: Vec<bool>,
    order: Vec<usize>,
    hash: u128,
}

impl<'a> Packing<'a> {
    fn new(rules: &'a Rules, sorted: &'a [usize]) -> Self {
        let mut due = vec![None; sorted.len()];
        let mut seen = vec![false; rules.units.len()];
        for (pin, &(_, test)) in rules.pins.iter().enumerate() {
            due[test].get_or_insert(pin);
            let mut before: Vec<usize> = rules.linked_units(rules.unit[test], &rules.earlier).collect();
            while let Some(unit) = before.pop() {
                if !std::mem::replace(&mut seen[unit], true) {
                    for &test in rules.units[unit].iter() {
                        due[test].get_or_insert(pin);
                    }
                    before.extend(rules.linked_units(unit, &rules.earlier));
                }
            }
        }
        let mut owed = vec![0; rules.pins.len()];
        for &pin in due.iter().flatten() {
            owed[pin] += 1;
        }
        Self {
            rules,
            wished: sorted.chunk_by(|&a, &b| rules.unit[a] == rules.unit[b]).collect(),
            due,
            owed,
            unmet_afters: (0..rules.units.len())
                .map(|unit| rules.linked_units(unit, &rules.earlier).count() as isize)
                .collect(),
            placed: vec![false; rules.units.len()],
            order: Vec::new(),
            hash: 0,
        }
    }

    fn search(mut self) -> Result<Vec<usize>, NoOrder> {
        let last_pin = self.rules.pins.last().map_or(0, |&(at, _)| at);
        // For each unit placed: its index, and the sizes of the unconstrained units already tried in its stead.
        let mut trail: Vec<(usize, Vec<usize>)> = Vec::new();
        let mut from = 0;
        let mut tried_sizes = Vec::new();
        let mut dead_ends = FxHashSet::default();
        let mut wasted = 0;
        while self.order.len() <= last_pin {
            if let Some(index) =
                (from..self.wished.len()).find(|&index| self.try_place(index, &mut tried_sizes, &dead_ends))
            {
                trail.push((index, std::mem::take(&mut tried_sizes)));
                from = 0;
                continue;
            }
            dead_ends.insert(self.hash);
            wasted += self.wished.len();
            if wasted > MOST_BACKTRACKING {
                return Err(NoOrder::Found);
            }
            (from, tried_sizes) = trail.pop().ok_or(NoOrder::Exists)?;
            self.take_back(from);
            from += 1;
        }
        let rest = self.wished.iter().filter(|tests| !self.placed[self.rules.unit[tests[0]]]);
        self.order.extend(rest.flat_map(|tests| tests.iter()));
        Ok(self.order)
    }

    fn try_place(&mut self, index: usize, tried_sizes: &mut Vec<usize>, dead_ends: &FxHashSet<u128>) -> bool {
        let (rules, tests) = (self.rules, self.wished[index]);
        let unit = rules.unit[tests[0]];
        if self.placed[unit] || self.unmet_afters[unit] > 0 {
            return false;
        }
        if tests.iter().all(|&test| self.due[test].is_none()) && rules.linked_units(unit, &rules.later).next().is_none()
        {
            if tried_sizes.contains(&tests.len()) {
                return false;
            }
            tried_sizes.push(tests.len());
        }
        let Some(inner) = self.inner_order(tests) else { return false };
        self.order.extend(inner);
        self.count(tests, 1);
        let mut owed = self.order.len() as isize;
        let is_in_time = rules.pins.iter().zip(&self.owed).all(|(&(at, _), more)| {
            owed += more;
            at < self.order.len() || owed <= at as isize + 1
        });
        let fits = is_in_time && !dead_ends.contains(&self.hash);
        if !fits {
            self.take_back(index);
        }
        fits
    }

    /// The order in which a unit can stand next, if the pins on its tests are just the pins on its positions.
    fn inner_order(&self, tests: &[usize]) -> Option<Vec<usize>> {
        let span = self.order.len()..self.order.len() + tests.len();
        let mut pins = Vec::new();
        for &(at, pinned) in &self.rules.pins {
            match (span.contains(&at), tests.iter().position(|&test| test == pinned)) {
                (true, Some(index)) => pins.push((at - span.start, index)),
                (false, None) => {}
                _ => return None,
            }
        }
        if pins.iter().all(|(at, index)| at == index) {
            return Some(tests.to_vec());
        }
        let inner = Rules { pins, ..self.rules.among(tests, false) }.mended(&listed(tests.len())).ok()?;
        Some(inner.into_iter().map(|index| tests[index]).collect())
    }

    fn take_back(&mut self, index: usize) {
        let tests = self.wished[index];
        self.order.truncate(self.order.len() - tests.len());
        self.count(tests, -1);
    }

    fn count(&mut self, tests: &[usize], placed: isize) {
        let unit = self.rules.unit[tests[0]];
        self.placed[unit] = placed > 0;
        self.hash ^= fingerprint(unit as u64, 0);
        for pin in tests.iter().filter_map(|&test| self.due[test]) {
            self.owed[pin] -= placed;
        }
        for next in self.rules.linked_units(unit, &self.rules.later) {
            self.unmet_afters[next] -= placed;
        }
    }
}
