//! A few tracks solved by themselves, for whichever situations are asked about.
//!
//! Only the jobs on its own tracks count in a pattern. So patterns that share no track add up to a bound, on the whole
//! problem and on a larger pattern that is made of them.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::projection::{Left, Projection};
use crate::core::plan::exact::{Exact, Known, spend};
use crate::core::plan::price::{Cost, Value};
use crate::core::plan::problem::Problem;
use crate::core::stop::Effort;

const MOST_SITUATIONS: usize = 1_800_000;
/// A budget is at least this part over the bound, so that few budgets are tried.
const SMALLEST_STEP_ONE_IN: Cost = 50;
const READERS_AS_HARD_AS_A_WRITER: usize = 3;
const WORK_TO_LOOK_UP: usize = 8;
const WORK_TO_BRANCH: usize = 30;

pub struct Pattern {
    /// Sorted.
    pub tracks: Vec<usize>,
    /// No order costs less on these tracks. Once it is solved, the pattern can tell no more.
    pub bound: Cost,
    pub is_solved: bool,
    /// The tests that have to do with the tracks, and those of them that do more than read.
    users: FixedBitSet,
    writers: FixedBitSet,
    projection: Projection,
    /// The patterns that it is made of.
    parts: Vec<Self>,
    mappings: Vec<Mapping>,
    known: FxHashMap<(Left, u32), Known>,
}

/// The way from the situations of a larger search to those of one pattern.
pub struct Mapping {
    /// By bit of the larger search's [`Left`]: what it adds to the classes that are counted, and which others it sets.
    counted: Vec<Left>,
    set: Vec<Left>,
    /// Where its cells stand in a bench of the larger search.
    cells: Vec<usize>,
    /// By bench of the larger search, once asked for.
    benches: Vec<Option<u32>>,
}

impl Pattern {
    pub fn of_track(problem: &Problem, track: usize, effort: &mut Effort) -> Exact<Self> {
        Ok(Self::new(vec![track], Projection::new(problem, &[track], effort)?, Vec::new()))
    }

    /// `parts` have the same `tracks` between them, unless there are none.
    pub fn new(tracks: Vec<usize>, projection: Projection, mut parts: Vec<Self>) -> Self {
        // The small one is quick to ask, and leaves less of a budget to the large.
        parts.sort_by_key(Self::size);
        let mut users = FixedBitSet::with_capacity(projection.class_of.len());
        let mut writers = users.clone();
        let mut tests_by_bit = vec![None; Left::BITS as usize];
        for (test, class) in projection.class_of.iter().enumerate() {
            let Some(class) = class.map(|class| &projection.classes[class]) else { continue };
            users.set(test, !class.is_empty());
            writers.set(test, !class.only_reads);
            for (power, bit) in (class.one.ilog2()..=class.bits.ilog2()).enumerate() {
                tests_by_bit[bit as usize] = Some((test, 1 << power));
            }
        }
        Self {
            tracks,
            bound: parts.iter().map(|part| part.bound).sum(),
            is_solved: false,
            users,
            writers,
            mappings: parts.iter().map(|part| Mapping::new(part, &tests_by_bit, &projection.cells)).collect(),
            parts,
            projection,
            known: FxHashMap::default(),
        }
    }

    pub fn into_parts(self) -> Vec<Self> {
        self.parts
    }

    pub fn shares_a_test_with(&self, other: &Self) -> bool {
        !self.users.is_disjoint(&other.users)
    }

    /// A rough rank of how hard the two would be to solve as one.
    pub fn difficulty_with(&self, other: &Self) -> usize {
        self.users.union_count(&other.users) + READERS_AS_HARD_AS_A_WRITER * self.writers.union_count(&other.writers)
    }

    /// The situations that it and its parts remember.
    pub fn size(&self) -> usize {
        self.known.len() + self.parts.iter().map(Self::size).sum::<usize>()
    }

    /// Raises `bound` step by step, until it is the least that the pattern costs.
    pub fn solve(&mut self, effort: &mut Effort) -> Exact<()> {
        let of_parts: Cost = self.parts.iter().map(|part| part.bound).sum();
        while !self.is_solved {
            let budget = self.bound + (self.bound - of_parts) / 2 + self.bound / SMALLEST_STEP_ONE_IN;
            self.bound = self.least(self.projection.all, 0, budget, effort)?;
            self.is_solved = self.bound <= budget;
        }
        Ok(())
    }

    /// The least that the rest can cost if that is within `budget`; otherwise a bound that is over the budget.
    fn least(&mut self, left: Left, bench: u32, budget: Cost, effort: &mut Effort) -> Exact<Cost> {
        let left = self.projection.still_left(left, bench, effort)?;
        if left == 0 {
            return Ok(0);
        }
        spend(effort, WORK_TO_LOOK_UP)?;
        let known = self.known.get(&(left, bench)).copied().unwrap_or_default();
        if known.is_exact || known.bound > budget {
            return Ok(known.bound);
        }
        let values = self.projection.benches.row(bench);
        let bound = known.bound.max(sum(&mut self.parts, &mut self.mappings, left, (bench, values), budget, effort)?);
        if bound > budget {
            self.remember((left, bench), Known { bound, is_exact: false });
            return Ok(bound);
        }
        let moves = self.projection.moves_from(bench, effort)?;
        spend(effort, WORK_TO_BRANCH + moves.len() / 2)?;
        let mut best = Cost::MAX;
        for next in moves.iter() {
            let class = &self.projection.classes[next.class as usize];
            if left & class.bits == 0 || left & class.earlier != 0 {
                continue;
            }
            let to_beat = budget.min(best - 1);
            if next.cost > to_beat || best <= bound {
                best = best.min(next.cost.max(bound));
                break;
            }
            best = best.min(next.cost + self.least(left - class.one, next.to, to_beat - next.cost, effort)?);
        }
        let bound = best.max(bound);
        self.remember((left, bench), Known { bound, is_exact: bound <= budget });
        Ok(bound)
    }

    /// A full table begins afresh. What is asked for again is worked out again.
    fn remember(&mut self, situation: (Left, u32), known: Known) {
        if self.known.len() >= MOST_SITUATIONS {
            self.known.clear();
        }
        self.known.insert(situation, known);
    }
}

/// What `patterns` cost at least, in a situation of a larger search. It stops adding once that is over `budget`.
pub fn sum(
    patterns: &mut [Pattern],
    mappings: &mut [Mapping],
    left: Left,
    (bench, values): (u32, &[Value]),
    budget: Cost,
    effort: &mut Effort,
) -> Exact<Cost> {
    let mut sum = 0;
    for (pattern, mapping) in patterns.iter_mut().zip(mappings) {
        let own_bench = mapping.own_bench(pattern, bench, values);
        sum += pattern.least(mapping.own_left(left), own_bench, budget - sum, effort)?;
        if sum > budget {
            break;
        }
    }
    Ok(sum)
}

impl Mapping {
    /// `tests_by_bit` has, for each bit of the larger search, a test and how many of its like the bit stands for.
    /// `cells` are the problem's that a bench of the larger search has.
    pub fn new(pattern: &Pattern, tests_by_bit: &[Option<(usize, Left)>], cells: &[usize]) -> Self {
        let own = &pattern.projection;
        let mut counted = vec![0; tests_by_bit.len()];
        let mut set = vec![0; tests_by_bit.len()];
        for (bit, tests) in tests_by_bit.iter().enumerate() {
            if let Some((test, count)) = *tests
                && let Some(class) = own.class_of[test].map(|class| &own.classes[class])
            {
                if class.only_reads {
                    set[bit] = class.one;
                } else {
                    counted[bit] = count * class.one;
                }
            }
        }
        let cells = own.cells.iter().map(|cell| cells.partition_point(|other| other < cell)).collect();
        Self { counted, set, cells, benches: Vec::new() }
    }

    fn own_left(&self, mut left: Left) -> Left {
        let (mut counted, mut set) = (0, 0);
        while left != 0 {
            let bit = left.trailing_zeros() as usize;
            counted += self.counted[bit];
            set |= self.set[bit];
            left &= left - 1;
        }
        counted | set
    }

    fn own_bench(&mut self, pattern: &mut Pattern, bench: u32, values: &[Value]) -> u32 {
        if self.benches.len() <= bench as usize {
            self.benches.resize(bench as usize + 1, None);
        }
        *self.benches[bench as usize].get_or_insert_with(|| {
            let own: Vec<Value> = self.cells.iter().map(|&cell| values[cell]).collect();
            pattern.projection.benches.number(&own)
        })
    }
}
