//! The part of the cost that depends only on the test just before: all of it, stateless.

use rayon::prelude::*;

use super::assignment;
use super::bench::Bench;
use super::price::{Cost, FORBIDDEN};
use super::problem::{Effect, Problem};

const MOST_TESTS_TABLED: usize = 2_500;
const WORK_A_NEED: usize = 3;
const MOST_WORK_TABLING: usize = 100_000_000;

pub struct Neighbours {
    /// Only the tracks that are not kept.
    pub problem: Problem,
    needs: Vec<Vec<Effect>>,
    /// A row for each test and a last one for the start; a column for each test and a last one for the end.
    table: Option<Vec<Cost>>,
    has_room_for_penalties: bool,
    work: usize,
}

impl Neighbours {
    pub fn new(problem: Problem) -> Self {
        let needs_of =
            |effects: &Vec<Effect>| effects.iter().filter(|effect| effect.touch.is_need()).copied().collect();
        let needs: Vec<Vec<Effect>> = problem.effects.iter().map(needs_of).collect();
        let tests = problem.len();
        let entries = needs.iter().map(Vec::len).sum::<usize>();
        let seatings: usize = problem.shared_roles().map(|role| 2 << role.devices).sum();
        let is_tabled = tests <= MOST_TESTS_TABLED && tests * (entries + tests * seatings) <= MOST_WORK_TABLING;
        let table: Option<Vec<Cost>> = is_tabled.then(|| {
            let only_needs = Problem { effects: needs.clone(), ..problem.with_tracks(|_| true) };
            let row = |before: usize| {
                let mut bench = Bench::new(&problem);
                if before < tests {
                    bench.run(before, &problem.plain_assignment());
                }
                let bench = bench.for_tests_of(&only_needs);
                (0..tests).map(move |test| bench.cheapest_cost(test)).chain([0]).collect::<Vec<_>>()
            };
            (0..=tests).into_par_iter().flat_map_iter(row).collect()
        });
        let work = if is_tabled { 1 } else { seatings + WORK_A_NEED * entries.div_ceil(tests) };
        let dearest = table.iter().flatten().copied().max().unwrap_or(0);
        let has_room_for_penalties = dearest.saturating_mul(tests as Cost + 1) < FORBIDDEN >> 4;
        Self { problem, needs, table, has_room_for_penalties, work }
    }

    /// The index that stands for the start before the first test, and for the end after the last.
    pub fn edge(&self) -> usize {
        self.needs.len()
    }

    /// Whether costs can be looked up, and are small enough to carry penalties.
    pub fn is_tabled(&self) -> bool {
        self.table.is_some() && self.has_room_for_penalties
    }

    /// The work of one call to [`Self::cost`].
    pub fn work(&self) -> usize {
        self.work
    }

    #[inline]
    pub fn cost(&self, before: usize, test: usize) -> Cost {
        match &self.table {
            Some(table) => table[before * (self.needs.len() + 1) + test],
            None => self.worked_out(before, test),
        }
    }

    fn worked_out(&self, before: usize, test: usize) -> Cost {
        let Some(needs) = self.needs.get(test) else { return 0 };
        let have = |need: &Effect, cell: usize| {
            let Some(left) = self.problem.effects.get(before) else { return self.problem.start[cell] };
            let track = self.problem.track(need);
            let place = (need.track, (cell - track.first_cell) as u8);
            let found = left.binary_search_by_key(&place, |effect| (effect.track, effect.slot));
            found.map_or(track.initial, |at| track.pass(track.initial, left[at].touch).1)
        };
        assignment::cheapest(&self.problem, needs, have, None)
    }

    pub fn total(&self, order: &[usize]) -> Cost {
        std::iter::once(&self.edge()).chain(order).zip(order).map(|(&before, &test)| self.cost(before, test)).sum()
    }
}
