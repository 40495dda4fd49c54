//! A few tracks solved by themselves, for every situation that they can be in.
//!
//! Tests that treat the tracks alike are one class, so a situation is just how many of each class are left and what the
//! cells hold. The result is an automaton that knows each move's regret: how much it gives away against the best that
//! these tracks alone could still do. An order costs the sum of all patterns' `least` and all its regrets.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Exact, Unfinished, spend};
use crate::core::plan::kernel::is_smooth;
use crate::core::plan::price::{Cost, Touch, Value};
use crate::core::plan::problem::{Assignment, Effect, Problem, Track};
use crate::core::random::fingerprint;
use crate::core::stop::Effort;

/// The state in which no order of the tests that are left has any regret.
pub const SETTLED: u32 = 0;
const MOST_TESTS: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub regret: Cost,
    pub to: u32,
    /// Running the test now is never worse for these tracks than running it later.
    pub is_harmless: bool,
}

const NO_REGRET: Move = Move { regret: 0, to: SETTLED, is_harmless: true };

pub struct Pattern {
    pub least: Cost,
    pub start: u32,
    /// A state is the index of its row, which has a move for each symbol.
    pub moves: Vec<Move>,
    /// The tests that touch the tracks, each with the symbol for each of its assignments.
    pub symbols: Vec<(usize, Vec<u32>)>,
}

/// What a class of tests does under one assignment: touches on the pattern's own cells.
struct Symbol {
    class: usize,
    touches: Vec<(usize, Touch)>,
}

struct Builder<'a> {
    cells: Vec<(Track, bool)>,
    symbols: Vec<Symbol>,
    left: Vec<u64>,
    /// `left` as one number, in which each class has this weight.
    weights: Vec<u64>,
    benches: Vec<Vec<Value>>,
    bench_index: FxHashMap<Vec<Value>, u32>,
    /// By bench and symbol: the cost, the next bench, and the classes that must be gone for the move to be harmless.
    passes: Vec<Option<(Cost, u32, Option<u64>)>>,
    solved: FxHashMap<(u64, u32), (Cost, u32)>,
    rows: FxHashMap<u128, u32>,
    moves: Vec<Move>,
    scratch: Vec<Move>,
    /// `None` if only `least` is wanted.
    most_moves: Option<usize>,
    effort: &'a mut Effort,
}

fn intern<T: Eq + Hash + Clone>(index: &mut FxHashMap<T, usize>, item: T) -> usize {
    let next = index.len();
    *index.entry(item).or_insert(next)
}

impl Pattern {
    /// With no `most_moves`, finds only `least`, which is much quicker.
    pub fn new(
        problem: &Problem,
        tracks: &[usize],
        assignments: &[Vec<Assignment>],
        most_moves: Option<usize>,
        effort: &mut Effort,
    ) -> Exact<Self> {
        let is_own = |effect: &&Effect| tracks.contains(&(effect.track as usize));
        let own_cells: Vec<usize> = tracks.iter().flat_map(|&track| problem.tracks[track].cells()).collect();
        let mut classes = FxHashMap::default();
        let mut known = FxHashMap::default();
        let mut symbols = Vec::new();
        let mut left = Vec::new();
        let mut symbols_of_tests = Vec::new();
        let mut users = Vec::new();
        for (test, effects) in problem.effects.iter().enumerate() {
            let effects: Vec<Effect> = effects.iter().filter(is_own).copied().collect();
            if effects.is_empty() {
                continue;
            }
            users.extend(effects.iter().map(|&effect| (test, effect)));
            let class = intern(&mut classes, effects.clone());
            left.resize(classes.len(), 0);
            left[class] += 1;
            let symbol = |assignment: &Assignment| {
                let own = |effect| own_cells.iter().position(|&cell| cell == problem.cell(effect, assignment));
                let touches: Vec<_> = effects.iter().filter_map(|effect| Some((own(effect)?, effect.touch))).collect();
                let symbol = intern(&mut known, (class, touches.clone()));
                if symbol == symbols.len() {
                    symbols.push(Symbol { class, touches });
                }
                symbol as u32
            };
            symbols_of_tests.push((test, assignments[test].iter().map(symbol).collect()));
        }
        spend(effort, 4 * problem.len() + 40 * users.len())?;
        let mut weights = vec![1u64];
        for count in &left {
            weights.push(weights[weights.len() - 1].checked_mul(count + 1).ok_or(Unfinished::TooLarge)?);
        }
        let situations = weights[left.len()];
        let is_too_large = most_moves.is_some_and(|most| situations > (most / symbols.len().max(1)) as u64);
        if symbols_of_tests.len() > MOST_TESTS || is_too_large {
            return Err(Unfinished::TooLarge);
        }
        let cells = tracks.iter().flat_map(|&index| {
            let own: Vec<_> = users.iter().copied().filter(|(_, effect)| effect.track as usize == index).collect();
            let track = problem.tracks[index];
            vec![(track, is_smooth(&track, &own)); track.role.devices]
        });
        let mut builder = Builder {
            cells: cells.collect(),
            moves: vec![NO_REGRET; symbols.len()],
            symbols,
            left,
            weights,
            benches: Vec::new(),
            bench_index: FxHashMap::default(),
            passes: Vec::new(),
            solved: FxHashMap::default(),
            rows: FxHashMap::default(),
            scratch: Vec::new(),
            most_moves,
            effort,
        };
        let bench = builder.bench(own_cells.iter().map(|&cell| problem.start[cell]).collect());
        let present = u64::MAX.checked_shr(64 - builder.left.len() as u32).unwrap_or(0);
        let (least, start) = builder.solve(situations - 1, present, bench)?;
        Ok(Self { least, start, moves: builder.moves, symbols: symbols_of_tests })
    }
}

impl Builder<'_> {
    fn bench(&mut self, values: Vec<Value>) -> u32 {
        *self.bench_index.entry(values).or_insert_with_key(|values| {
            self.benches.push(values.clone());
            self.passes.resize(self.benches.len() * self.symbols.len(), None);
            self.benches.len() as u32 - 1
        })
    }

    fn pass(&mut self, bench: u32, symbol: usize) -> (Cost, u32, Option<u64>) {
        let at = bench as usize * self.symbols.len() + symbol;
        if let Some(known) = self.passes[at] {
            return known;
        }
        let mut values = self.benches[bench as usize].clone();
        let mut total = 0;
        let mut harmed = Some(0);
        for &(cell, touch) in &self.symbols[symbol].touches {
            let (track, is_smooth) = self.cells[cell];
            let have = values[cell];
            let (cost, left) = track.pass(have, touch);
            values[cell] = left;
            total += cost;
            if !is_smooth || !touch.only_reads() || (left != have && track.role.devices > 1) {
                harmed = None;
            }
            // Preparing early is harmless if it lies on the way to whatever comes next.
            let is_detour = |&(other, next): &(usize, Touch)| {
                other == cell
                    && (next.want(left) != next.want(have)
                        || cost + track.pass(left, next).0 != track.pass(have, next).0)
            };
            let at_risk = self.symbols.iter().filter(|other| other.touches.iter().any(is_detour));
            harmed = harmed.map(|known| at_risk.fold(known, |classes, other| classes | 1 << other.class));
        }
        self.effort.spend(40 + 4 * self.symbols.len());
        let pass = (total, self.bench(values), harmed);
        self.passes[at] = Some(pass);
        pass
    }

    /// The least that the rest can cost, and the state. `present` has a bit for each class that is left.
    fn solve(&mut self, left: u64, present: u64, bench: u32) -> Exact<(Cost, u32)> {
        if left == 0 {
            return Ok((0, SETTLED));
        }
        if let Some(&known) = self.solved.get(&(left, bench)) {
            return Ok(known);
        }
        const MOST_SITUATIONS: usize = 3_000_000;
        let count = self.symbols.len();
        if self.solved.len() > self.most_moves.map_or(MOST_SITUATIONS, |most| most / count) {
            return Err(Unfinished::TooLarge);
        }
        spend(self.effort, 20 + 3 * count)?;
        let is_harmless = |harmed: Option<u64>| harmed.is_some_and(|classes| classes & present == 0);
        let mut symbols = 0..count;
        if self.most_moves.is_none() {
            let mut is_free = |&symbol: &usize| {
                present >> self.symbols[symbol].class & 1 == 1 && is_harmless(self.pass(bench, symbol).2)
            };
            symbols = (0..count).find(&mut is_free).map_or(symbols, |symbol| symbol..symbol + 1);
        }
        let row = self.scratch.len();
        let mut least = Cost::MAX;
        self.scratch.resize(row + count, Move { regret: -1, ..NO_REGRET });
        for symbol in symbols {
            let class = self.symbols[symbol].class;
            if present >> class & 1 == 1 {
                let (cost, next, harmed) = self.pass(bench, symbol);
                self.left[class] -= 1;
                let (rest, to) =
                    self.solve(left - self.weights[class], present ^ u64::from(self.left[class] == 0) << class, next)?;
                self.left[class] += 1;
                self.scratch[row + symbol] = Move { regret: cost + rest, to, is_harmless: is_harmless(harmed) };
                least = least.min(cost + rest);
            }
        }
        let state = if self.most_moves.is_some() { self.keep_row(row, least) } else { SETTLED };
        self.scratch.truncate(row);
        self.solved.insert((left, bench), (least, state));
        Ok((least, state))
    }

    /// Situations with the same future share a row.
    fn keep_row(&mut self, from: usize, least: Cost) -> u32 {
        let row = &mut self.scratch[from..];
        for next in row.iter_mut() {
            next.regret = (next.regret - least).max(0);
        }
        if row.iter().all(|next| next.regret == 0 && next.to == SETTLED) {
            return SETTLED;
        }
        let hash = row.iter().zip(0..).fold(0, |hash, (next, symbol): (_, u64)| {
            hash ^ fingerprint(symbol << 33 | u64::from(next.to) << 1 | u64::from(next.is_harmless), next.regret as u64)
        });
        *self.rows.entry(hash).or_insert_with(|| {
            self.moves.extend_from_slice(row);
            (self.moves.len() - row.len()) as u32
        })
    }
}
