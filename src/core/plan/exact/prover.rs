//! Depth-first search for the least total regret, with a table of what is known of each situation.
//!
//! A [`Pattern`] is one track solved alone. A step's regret is what it loses against the patterns' own best orders.
//!
//! Two reductions make it reach far. A test that harms no pattern is run at once, and tests that no unsettled pattern
//! links are solved apart. Both keep the best cost but drop ties, so `count` only asks whether a move is optimal.

use rustc_hash::FxHashMap;

use super::levels::levels;
use super::pattern::{Move, Pattern, SETTLED};
use super::{Exact, Unfinished, spend};
use crate::core::plan::assignment;
use crate::core::plan::bound::held_karp::Duals;
use crate::core::plan::kernel::Kernel;
use crate::core::plan::price::Cost;
use crate::core::plan::problem::{Assignment, Sequence};
use crate::core::random::fingerprint;
use crate::core::stop::Effort;

/// A set of tests, one bit each.
pub type Tests = u128;
pub const MOST_TESTS: usize = Tests::BITS as usize;
const MOST_MOVES: usize = 12_000_000;
const NEVER: Cost = Cost::MAX;

pub fn each(mut tests: Tests) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if tests == 0 {
            return None;
        }
        let test = tests.trailing_zeros() as usize;
        tests &= tests - 1;
        Some(test)
    })
}

fn set_of(tests: impl IntoIterator<Item = usize>) -> Tests {
    tests.into_iter().fold(0, |set, test| set | 1 << test)
}

/// One way to run a test: a choice of devices.
pub struct Way {
    pub assignment: Assignment,
    /// Each pattern that it touches, with the symbol that selects its move there.
    symbols: Vec<(u32, u32)>,
}

/// Where a search stands, but for the states of the patterns.
#[derive(Clone, Copy)]
pub struct Progress {
    pub left: Tests,
    /// The test just run, or the number of tests if none has been.
    pub last: usize,
}

pub struct Prover {
    /// What an order with no regret would cost.
    pub least: Cost,
    /// By test.
    pub ways: Vec<Vec<Way>>,
    /// By pattern: its first state. Patterns that are settled from the start are not kept.
    pub start: Vec<u32>,
    /// By pattern, and then by state plus symbol.
    moves: Vec<Vec<Move>>,
    /// By pattern: the tests that touch it.
    users: Vec<Tests>,
    /// For each test, those that go first: its `after`s and its earlier twin.
    earlier: Vec<Tests>,
    clusters: Vec<Tests>,
    in_clusters: Tests,
    /// Each `after` pair and each cluster. Their tests cannot be solved apart.
    bonds: Vec<Tests>,
    in_bonds: Tests,
    /// A position, and the test that must stand there.
    pins: Vec<(usize, usize)>,
    /// Gives the regret between neighbours, where the kernel has such a cost.
    duals: Option<Duals>,
    /// For each level, the patterns in parts. The regrets of one level's parts, each solved alone, bound the next.
    levels: Vec<Vec<Vec<usize>>>,
    /// A bound on the regret of each situation met, and whether it is the very regret.
    known: FxHashMap<(u64, u64), (Cost, bool)>,
    pub most_known: usize,
    /// A stack with a frame for each depth, of one state for each pattern.
    states: Vec<u32>,
    /// A stack of the moves to try at each depth: regret, test and way.
    untried: Vec<(Cost, u8, u16)>,
}

impl Prover {
    pub fn new(kernel: &Kernel, duals: Option<Duals>, effort: &mut Effort) -> Exact<Self> {
        let (problem, rules) = (&kernel.chains, &kernel.chains.rules);
        if kernel.len() > MOST_TESTS || duals.is_none() != kernel.neighbours.is_none() {
            return Err(Unfinished::TooLarge);
        }
        let assignments =
            problem.effects.iter().map(|effects| assignment::all(problem, effects, assignment::MOST_TRIED));
        let assignments: Vec<Vec<Assignment>> = assignments.collect::<Option<_>>().ok_or(Unfinished::TooLarge)?;
        let way = |assignment: &Assignment| Way { assignment: assignment.clone(), symbols: Vec::new() };
        let mut earlier: Vec<Tests> = rules.earlier.iter().map(|earlier| set_of(earlier.iter().copied())).collect();
        let clusters: Vec<Tests> =
            rules.units.iter().filter(|unit| unit.len() > 1).map(|unit| set_of(unit.iter().copied())).collect();
        let afters = earlier
            .iter()
            .zip(0..)
            .flat_map(|(&earlier, test): (_, usize)| each(earlier).map(move |other| set_of([test, other])));
        let bonds: Vec<Tests> = afters.chain(clusters.iter().copied()).collect();
        for pair in kernel.twins.iter().flat_map(|twins| twins.windows(2)) {
            earlier[pair[1]] |= 1 << pair[0];
        }
        let mut prover = Self {
            least: kernel.fixed + duals.as_ref().map_or(0, |duals| duals.least),
            ways: assignments.iter().map(|assignments| assignments.iter().map(way).collect()).collect(),
            start: Vec::new(),
            moves: Vec::new(),
            users: Vec::new(),
            earlier,
            in_clusters: clusters.iter().fold(0, |all, cluster| all | cluster),
            clusters,
            in_bonds: bonds.iter().fold(0, |all, bond| all | bond),
            bonds,
            pins: rules.pins.clone(),
            duals,
            levels: Vec::new(),
            known: FxHashMap::default(),
            most_known: usize::MAX,
            states: Vec::new(),
            untried: Vec::new(),
        };
        for track in 0..problem.tracks.len() {
            let room = MOST_MOVES.saturating_sub(prover.moves.iter().map(Vec::len).sum());
            prover.add(Pattern::new(problem, &[track], &assignments, Some(room), effort)?);
        }
        if prover.duals.is_none() && prover.pins.is_empty() {
            prover.levels = levels(&prover.users);
        }
        Ok(prover)
    }

    fn add(&mut self, pattern: Pattern) {
        self.least += pattern.least;
        if pattern.start == SETTLED {
            return;
        }
        for (test, symbols) in &pattern.symbols {
            for (way, &symbol) in self.ways[*test].iter_mut().zip(symbols) {
                way.symbols.push((self.moves.len() as u32, symbol));
            }
        }
        self.users.push(set_of(pattern.symbols.iter().map(|&(test, _)| test)));
        self.start.push(pattern.start);
        self.moves.push(pattern.moves);
    }

    pub fn no_progress(&self) -> Progress {
        Progress { left: set_of(0..self.ways.len()), last: self.ways.len() }
    }

    /// The members left of the cluster that has been begun, if there is one.
    fn open_cluster(&self, left: Tests) -> Option<Tests> {
        self.clusters.iter().find(|&&cluster| cluster & left != 0 && cluster & !left != 0).map(|cluster| cluster & left)
    }

    /// The tests that may run next.
    pub fn ready(&self, left: Tests) -> Tests {
        let position = self.ways.len() - left.count_ones() as usize;
        let mut ready = self.open_cluster(left).unwrap_or(left);
        for &(at, test) in &self.pins {
            ready &= if at == position { 1 << test } else { !(1 << test) };
        }
        set_of(each(ready).filter(|&test| self.earlier[test] & left == 0))
    }

    #[inline]
    fn moves<'a>(&'a self, states: &'a [u32], way: &'a Way) -> impl Iterator<Item = &'a Move> {
        way.symbols
            .iter()
            .map(|&(pattern, symbol)| &self.moves[pattern as usize][(states[pattern as usize] + symbol) as usize])
    }

    #[inline]
    pub fn regret(&self, progress: Progress, states: &[u32], test: usize, way: usize) -> Cost {
        let of_neighbours = self.duals.as_ref().map_or(0, |duals| duals.regret(progress.last, test, progress.left));
        of_neighbours + self.moves(states, &self.ways[test][way]).map(|next| next.regret).sum::<Cost>()
    }

    #[inline]
    fn next_state(&self, states: &[u32], (pattern, symbol): (u32, u32)) -> u32 {
        self.moves[pattern as usize][(states[pattern as usize] + symbol) as usize].to
    }

    pub fn after(&self, states: &[u32], test: usize, way: usize) -> Vec<u32> {
        let mut after = states.to_vec();
        for &it in self.ways[test][way].symbols.iter() {
            after[it.0 as usize] = self.next_state(states, it);
        }
        after
    }

    /// Runs a test on the top states. Returns the tests that this may have made harmless.
    #[inline]
    fn advance(&mut self, test: usize, way: usize) -> Tests {
        let top = self.states.len() - self.moves.len();
        // Running a bonded test can make others ready, though they share no pattern with it.
        let mut affected = if self.in_bonds >> test & 1 == 1 { Tests::MAX } else { 0 };
        for &(pattern, symbol) in &self.ways[test][way].symbols {
            if self.states[top + pattern as usize] != SETTLED {
                affected |= self.users[pattern as usize];
                self.states[top + pattern as usize] = self.next_state(&self.states[top..], (pattern, symbol));
            }
        }
        affected
    }

    /// The same for situations with the same future.
    pub fn hash(&self, progress: Progress, states: &[u32]) -> u128 {
        let last = if self.duals.is_some() { progress.last as u64 + 1 } else { 0 };
        let mut hash =
            fingerprint(progress.left as u64, u64::MAX - last) ^ fingerprint(u64::MAX, (progress.left >> 64) as u64);
        for (pattern, (&state, users)) in states.iter().zip(&self.users).enumerate() {
            if state != SETTLED && users & progress.left != 0 {
                hash ^= fingerprint(pattern as u64, state.into());
            }
        }
        hash
    }

    /// The least regret from here if that is within `budget`; otherwise a bound on it that is over the budget.
    pub fn least_regret(
        &mut self,
        progress: Progress,
        states: &[u32],
        budget: Cost,
        effort: &mut Effort,
    ) -> Exact<Cost> {
        self.states.clear();
        self.states.extend_from_slice(states);
        self.untried.clear();
        self.solve(progress, Tests::MAX, budget, self.levels.len(), effort)
    }

    fn top(&self) -> &[u32] {
        &self.states[self.states.len() - self.moves.len()..]
    }

    fn solve(
        &mut self,
        mut progress: Progress,
        affected: Tests,
        budget: Cost,
        level: usize,
        effort: &mut Effort,
    ) -> Exact<Cost> {
        spend(effort, 20 + 2 * self.moves.len() + 2 * progress.left.count_ones() as usize)?;
        // Both reductions move tests about, which is not free where neighbours or positions count.
        if self.duals.is_some() || !self.pins.is_empty() {
            return self.branch(progress, budget, level, effort);
        }
        progress.left = self.run_harmless(progress.left, affected);
        let first = self.component(progress.left);
        if first == progress.left {
            return self.branch(progress, budget, level, effort);
        }
        let mut parts: Vec<(Progress, Cost)> = Vec::new();
        let mut rest = progress.left;
        while rest != 0 {
            let part = Progress { left: if parts.is_empty() { first } else { self.component(rest) }, ..progress };
            let (_, known) = self.look_up(part);
            parts.push((part, known.map_or(0, |(bound, _)| bound)));
            rest &= !part.left;
        }
        parts.sort_unstable_by_key(|(part, _)| part.left.count_ones());
        // The total starts from known bounds, and each part's search replaces its own, within what the others leave.
        let mut total = parts.iter().fold(0, |sum: Cost, (_, bound)| sum.saturating_add(*bound));
        for (part, bound) in parts {
            if total > budget {
                break;
            }
            total = (total - bound).saturating_add(self.branch(part, budget - (total - bound), level, effort)?);
        }
        Ok(total)
    }

    /// Runs harmless tests and returns those left. Only the `affected` can have become harmless since the last look.
    fn run_harmless(&mut self, mut left: Tests, mut affected: Tests) -> Tests {
        while let Some(test) = each(affected & self.open_cluster(left).unwrap_or(left & !self.in_clusters)).next() {
            affected &= !(1 << test);
            let is_harmless = |way: &Way| self.moves(self.top(), way).all(|next| next.is_harmless);
            if self.earlier[test] & left == 0
                && let Some(way) = self.ways[test].iter().position(is_harmless)
            {
                affected |= self.advance(test, way);
                left &= !(1 << test);
            }
        }
        left
    }

    /// The tests of `left` that are linked to its first.
    fn component(&self, left: Tests) -> Tests {
        // The lowest set bit.
        let mut found = left & left.wrapping_neg();
        loop {
            let before = found;
            let unsettled =
                self.users.iter().zip(self.top()).filter(|&(_, &state)| state != SETTLED).map(|(users, _)| users);
            for linked in unsettled.chain(&self.bonds) {
                found |= if linked & found != 0 { linked & left } else { 0 };
            }
            if found == before || found == left {
                return found;
            }
        }
    }

    fn look_up(&self, progress: Progress) -> ((u64, u64), Option<(Cost, bool)>) {
        let hash = self.hash(progress, self.top());
        let key = (hash as u64, (hash >> 64) as u64);
        (key, self.known.get(&key).copied())
    }

    /// The regret that the parts of a level cannot avoid even if each has its own order.
    fn regret_of_parts(&mut self, progress: Progress, budget: Cost, level: usize, effort: &mut Effort) -> Exact<Cost> {
        let top = self.states.len();
        let patterns = self.moves.len();
        let mut total = 0;
        for part in 0..self.levels[level].len() {
            self.states.resize(top + patterns, SETTLED);
            let mut unsettled = 0;
            let mut involved = self.in_bonds;
            for &pattern in self.levels[level][part].iter().filter(|&&pattern| self.users[pattern] & progress.left != 0)
            {
                self.states[top + pattern] = self.states[top - patterns + pattern];
                if self.states[top + pattern] != SETTLED {
                    unsettled += 1;
                    involved |= self.users[pattern];
                }
            }
            let progress = Progress { left: progress.left & involved, ..progress };
            // One pattern by itself can follow its own best order, so 0 is its bound.
            total += if unsettled > 1 { self.solve(progress, Tests::MAX, budget - total, level, effort)? } else { 0 };
            self.states.truncate(top);
            if total > budget {
                break;
            }
        }
        Ok(total)
    }

    fn branch(&mut self, progress: Progress, budget: Cost, level: usize, effort: &mut Effort) -> Exact<Cost> {
        if progress.left == 0 {
            return Ok(self.duals.as_ref().map_or(0, |duals| duals.regret_of_ending(progress.last)));
        }
        let (key, known) = self.look_up(progress);
        let (mut bound, is_exact) = known.unwrap_or_default();
        if is_exact || bound > budget {
            return Ok(bound);
        }
        if level > 0 {
            bound = bound.max(self.regret_of_parts(progress, budget, level - 1, effort)?);
            // If one part held every unsettled pattern, solving it has just solved this very situation.
            if bound > budget || self.known.get(&key).is_some_and(|known| known.1) {
                return Ok(bound);
            }
        }
        if self.known.len() >= self.most_known {
            return Err(Unfinished::TooLarge);
        }
        let first = self.untried.len();
        let mut best = NEVER;
        for test in each(self.ready(progress.left)) {
            for way in 0..self.ways[test].len() {
                match self.regret(progress, self.top(), test, way) {
                    regret if regret <= budget => self.untried.push((regret, test as u8, way as u16)),
                    regret => best = best.min(regret),
                }
            }
        }
        spend(effort, 30 + 4 * progress.left.count_ones() as usize)?;
        self.untried[first..].sort_unstable();
        let top = self.states.len();
        for at in first..self.untried.len() {
            let (regret, test, way) = self.untried[at];
            let test = usize::from(test);
            let to_beat = budget.min(best - 1);
            if regret > to_beat || best == bound {
                break;
            }
            self.states.extend_from_within(top - self.moves.len()..);
            let next = Progress { left: progress.left & !(1 << test), last: test };
            let affected = self.advance(test, way.into());
            let rest = self.solve(next, affected, to_beat - regret, level, effort)?;
            self.states.truncate(top);
            best = best.min(regret.saturating_add(rest));
        }
        self.untried.truncate(first);
        // Over the budget, branches were cut short, so `best` is only a lower bound.
        self.known.insert(key, (best, best <= budget));
        Ok(best)
    }

    /// The situation after a move and the regret still to come, if the move lies on an order with just `regret`.
    pub fn follow(
        &mut self,
        (progress, states, regret): (Progress, &[u32], Cost),
        (test, way): (usize, usize),
        effort: &mut Effort,
    ) -> Exact<Option<(Progress, Vec<u32>, Cost)>> {
        let rest = regret - self.regret(progress, states, test, way);
        if rest < 0 {
            return Ok(None);
        }
        let next = Progress { left: progress.left & !(1 << test), last: test };
        let states = self.after(states, test, way);
        Ok((self.least_regret(next, &states, rest, effort)? <= rest).then_some((next, states, rest)))
    }

    /// Of the orders with the least regret, which is `regret`, the one that always takes the first listed test it can.
    pub fn first_order(&mut self, mut regret: Cost, effort: &mut Effort) -> Exact<Sequence> {
        let mut progress = self.no_progress();
        let mut states = self.start.clone();
        let mut sequence = Sequence { order: Vec::new(), assignments: vec![Assignment::new(); self.ways.len()] };
        'position: while progress.left != 0 {
            for test in each(self.ready(progress.left)) {
                for way in 0..self.ways[test].len() {
                    if let Some(next) = self.follow((progress, &states, regret), (test, way), effort)? {
                        (progress, states, regret) = next;
                        sequence.order.push(test);
                        sequence.assignments[test].clone_from(&self.ways[test][way].assignment);
                        continue 'position;
                    }
                }
            }
            unreachable!("the least regret is the regret of some order");
        }
        Ok(sequence)
    }
}
