//! An order that knows what it costs as it changes.
//!
//! Each cell is a chain or a row. A block of tests is lifted out of them, priced at every gap at once, and dropped into
//! one. Gaps are counted in the order without the block: gap 0 is before the first test.

use std::ops::Range;

use super::chain::{Chain, Link, Touches};
use super::row::{Numbering, Row, Table};
use crate::core::plan::ablation::is_off;
use crate::core::plan::kernel::Kernel;
use crate::core::plan::price::{Cost, Touch};
use crate::core::plan::problem::{Role, Sequence, Track};

/// A row pays where a track has at least this many tests, and at least one in this many of all.
const FEWEST_FOR_A_ROW: usize = 10;
const SPARSEST_ROW: usize = 14;

/// Two devices of a role trade places in a lifted block. Doing it twice undoes it.
#[derive(Clone, Copy)]
pub struct DeviceSwap {
    pub role: Role,
    pub one: u8,
    pub other: u8,
}

pub struct Chains<'a> {
    pub kernel: &'a Kernel,
    pub sequence: Sequence,
    /// Each test's position, and one more for the links that end the chains.
    pub place: Vec<u32>,
    pub cost: Cost,
    pub work: usize,
    /// By cell.
    pub(super) chains: Vec<Chain>,
    pub(super) touches: Touches,
    /// Sorted by cell.
    pub(super) rows: Vec<Row>,
    /// The positions of the lifted block; its links; and which of those go into which cell.
    pub(super) block: Range<usize>,
    pub(super) carried: Vec<Link>,
    pub(super) parts: Vec<(usize, Range<usize>)>,
    pub(super) tables: Vec<Table>,
}

impl<'a> Chains<'a> {
    pub fn new(kernel: &'a Kernel, sequence: Sequence) -> Self {
        let (problem, tests) = (&kernel.chains, kernel.len());
        let chain = |track: &Track| Chain { track: *track, links: Vec::new(), is_marked: false };
        let mut chains: Vec<Chain> =
            problem.tracks.iter().flat_map(|track| track.cells().map(|_| chain(track))).collect();
        let mut values = problem.start.clone();
        let mut place = vec![tests as u32; tests + 1];
        for (at, &test) in sequence.order.iter().enumerate() {
            place[test] = at as u32;
            for effect in &problem.effects[test] {
                let cell = problem.cell(effect, &sequence.assignments[test]);
                let (have, cost);
                have = values[cell];
                (cost, values[cell]) = problem.track(effect).pass(values[cell], effect.touch);
                chains[cell].links.push(Link { have, cost, ..Link::loose(test, effect.touch) });
            }
        }
        let cost = kernel.cost(&sequence);
        let work = 8 * chains.iter().map(|chain| chain.links.len() + 1).sum::<usize>();
        let rows: Vec<Row> =
            problem.tracks.iter().filter_map(|track| rows(kernel, track, &chains, &place)).flatten().collect();
        for (chain, have) in chains.iter_mut().zip(values) {
            chain.links.push(Link { have, ..Link::loose(tests, Touch::NONE) });
        }
        for row in rows.iter() {
            chains[row.cell].links = Vec::new();
        }
        let touches = Touches::new(problem, &sequence, |cell| !chains[cell].links.is_empty());
        let carried = Vec::new();
        let parts = Vec::new();
        let tables = vec![Table::EMPTY; rows.len().min(2)];
        Self { kernel, sequence, place, cost, work, chains, touches, rows, block: 0..0, carried, parts, tables }
    }

    /// The position of the test behind `gap`.
    #[inline]
    pub(super) fn behind(&self, gap: usize) -> usize {
        if gap < self.block.start { gap } else { gap + self.block.len() }
    }

    /// The gap in front of `test`, which is not in the block.
    #[inline]
    pub fn gap_before(&self, test: usize) -> usize {
        let at = self.place[test] as usize;
        at - std::hint::select_unpredictable(at < self.block.start, 0, self.block.end - self.block.start)
    }

    /// The tests on both sides of `gap`; past either end, the number of tests.
    #[inline]
    pub fn sides(&self, gap: usize) -> (usize, usize) {
        let order = &self.sequence.order;
        let behind = |gap| order.get(self.behind(gap)).copied().unwrap_or(order.len());
        (gap.checked_sub(1).map_or(order.len(), behind), behind(gap))
    }

    /// What the block adds at `gap` to the cost between neighbours.
    #[inline]
    pub(super) fn seams(&self, gap: usize) -> Cost {
        let Some(neighbours) = &self.kernel.neighbours else { return 0 };
        let (before, behind) = self.sides(gap);
        let order = &self.sequence.order;
        neighbours.cost(before, order[self.block.start]) + neighbours.cost(order[self.block.end - 1], behind)
            - neighbours.cost(before, behind)
    }

    /// Fills `positions` with those of the tests around the one `at` among which `cell` needs no work.
    pub fn run(&mut self, cell: usize, at: usize, positions: &mut Vec<usize>) {
        positions.clear();
        match self.rows.binary_search_by_key(&cell, |row| row.cell) {
            Ok(row) => positions.extend(self.rows[row].run(at)),
            Err(_) => {
                let links = self.chains[cell].run(self.chains[cell].link_at(&self.place, at));
                positions.extend(links.iter().map(|link| self.place[link.test as usize] as usize));
            }
        }
        self.work += positions.len();
    }

    pub fn lift(&mut self, block: Range<usize>) {
        self.block = block.clone();
        self.carried.clear();
        self.parts.clear();
        for at in block.clone() {
            for &(cell, _) in self.touches.of(self.sequence.order[at]) {
                let chain = &mut self.chains[cell];
                if chain.is_marked {
                    continue;
                }
                let from = chain.link_at(&self.place, at);
                let first = self.carried.len();
                let in_block = |link: &&Link| (self.place[link.test as usize] as usize) < block.end;
                let count = 1 + chain.links[from + 1..].iter().take_while(in_block).count();
                self.cost -= chain.take(from, count, &mut self.carried);
                chain.is_marked = true;
                self.parts.push((cell, first..first + count));
                self.work += 24 + 3 * count + chain.links.len() / 4;
            }
        }
        for (cell, _) in &self.parts {
            self.chains[*cell].is_marked = false;
        }
        for row in &mut self.rows {
            self.cost -= row.lift(block.clone());
        }
        self.cost -= self.seams(block.start);
        self.work += self.rows.len() * (8 + block.len());
    }

    /// Leaves a test where it stands, but out of the chains.
    pub fn set_aside(&mut self, test: usize) {
        let at = self.place[test] as usize;
        self.lift(at..at + 1);
        self.put_down();
    }

    /// DisjointSets the lifted test aside.
    pub fn put_down(&mut self) {
        let at = self.block.start;
        for row in &mut self.rows {
            row.set_aside(self.sequence.order[at], at);
        }
        self.cost += self.seams(at);
        self.block = 0..0;
    }

    /// Lifts a test that was set aside.
    pub fn take_up(&mut self, test: usize) {
        let at = self.place[test] as usize;
        self.block = at..at + 1;
        self.carried.clear();
        self.parts.clear();
        let own = self.touches.of(test);
        self.parts.extend(own.iter().zip(0..).map(|(&(cell, _), index)| (cell, index..index + 1)));
        self.carried.extend(own.iter().map(|&(_, touch)| Link::loose(test, touch)));
        for row in &mut self.rows {
            row.take_up(test, at);
        }
        self.cost -= self.seams(at);
    }

    pub fn swap_devices(&mut self, DeviceSwap { role, one, other }: DeviceSwap) {
        let swapped = |device: u8| if device == one || device == other { one + other - device } else { device };
        let swap_cell = |cell: &mut usize| {
            let track = &self.chains[*cell].track;
            if track.role == role {
                *cell = track.first_cell + usize::from(swapped((*cell - track.first_cell) as u8));
            }
        };
        for &test in &self.sequence.order[self.block.clone()] {
            for (cell, _) in self.touches.of_mut(test).iter_mut() {
                swap_cell(cell);
            }
            let seats = &mut self.sequence.assignments[test][role.first_seat..][..role.devices];
            for seat in seats.iter_mut() {
                *seat = swapped(*seat);
            }
        }
        for (cell, _) in &mut self.parts {
            swap_cell(cell);
        }
        for rows in self.rows.chunk_by_mut(|a, b| a.track().first_cell == b.track().first_cell) {
            if rows[0].track().role == role
                && let Ok([a, b]) = rows.get_disjoint_mut([one.into(), usize::from(other)])
            {
                a.entries[self.block.clone()].swap_with_slice(&mut b.entries[self.block.clone()]);
            }
        }
        for row in &mut self.rows {
            row.weigh(self.block.clone());
        }
        self.work += self.block.len() * (1 + self.rows.len()) + self.carried.len();
    }

    pub fn drop_at(&mut self, gap: usize) {
        self.cost += self.seams(gap);
        let behind = self.behind(gap);
        for (cell, links) in &self.parts {
            let chain = &mut self.chains[*cell];
            self.cost += chain.put(chain.link_at(&self.place, behind), &mut self.carried[links.clone()]);
        }
        let block = std::mem::replace(&mut self.block, 0..0);
        for row in &mut self.rows {
            shift(&mut row.entries, &block, gap);
            self.cost += row.settle(gap..gap + block.len());
        }
        shift(&mut self.sequence.order, &block, gap);
        let moved = block.start.min(gap)..block.end.max(gap + block.len());
        let place = &mut self.place[..];
        for (&test, at) in self.sequence.order[moved.clone()].iter().zip(moved.clone()) {
            place[test] = at as u32;
        }
        self.work += 30 + moved.len() / 3 + self.rows.len() * (8 + block.len());
    }
}

/// A row for each cell of `track`, where that is possible and pays.
fn rows(kernel: &Kernel, track: &Track, chains: &[Chain], place: &[u32]) -> Option<Vec<Row>> {
    let start = &kernel.chains.start;
    let links = || chains[track.cells()].iter().flat_map(|chain| &chain.links);
    let fewest = FEWEST_FOR_A_ROW.max(kernel.len() / SPARSEST_ROW) * track.role.devices;
    if links().count() < fewest || is_off("row") {
        return None;
    }
    let numbering = Numbering::of(track, &start[track.cells()], links().map(|link| link.touch))?;
    let row = |cell: usize| {
        let touches = chains[cell].links.iter().map(|link| (place[link.test as usize] as usize, link.touch));
        Row::new(cell, numbering.clone(), start[cell], kernel.len(), touches)
    };
    track.cells().map(row).collect()
}

/// Moves `block` so that it begins at `gap`.
#[inline]
fn shift<T: Copy>(items: &mut [T], block: &Range<usize>, gap: usize) {
    let first = items[block.start];
    match (block.len(), gap < block.start) {
        (1, true) => items.copy_within(gap..block.start, gap + 1),
        (1, false) => items.copy_within(block.end..gap + 1, block.start),
        (length, true) => items[gap..block.end].rotate_right(length),
        (length, false) => items[block.start..gap + length].rotate_left(length),
    }
    items[gap] = first;
}
