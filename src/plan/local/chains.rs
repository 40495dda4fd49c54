//! An order that knows what it costs as it changes.
//!
//! Each cell has a chain of the tests that touch it. A block of tests is lifted out of the chains, priced at every gap
//! at once, and dropped into one. Gaps are counted in the order without the block: gap 0 is before the first test.

use std::ops::{Range, RangeInclusive};

use crate::plan::kernel::Kernel;
use crate::plan::price::{Cost, Touch, Value};
use crate::plan::problem::{Role, Sequence, Track};

#[derive(Clone, Copy)]
pub struct Link {
    pub test: u32,
    pub touch: Touch,
    /// What the cell holds before the test, and what preparing it from that costs.
    pub have: Value,
    pub cost: Cost,
}

pub struct Chain {
    pub track: Track,
    /// Ends in a link that needs nothing, so that every gap has a link behind it.
    pub links: Vec<Link>,
    is_lifted_from: bool,
}

impl Chain {
    /// What it would add to the cost if `have` reached the link at `from` instead.
    #[inline]
    fn change(&self, from: usize, mut have: Value, work: &mut usize) -> Cost {
        let mut change = 0;
        for link in &self.links[from..] {
            if link.have == have {
                break;
            }
            let (cost, left) = self.track.pass(have, link.touch);
            change += cost - link.cost;
            have = left;
            *work += 1;
        }
        change
    }

    /// Makes that change.
    fn feed(&mut self, from: usize, mut have: Value) -> Cost {
        let mut change = 0;
        for link in self.links[from..].iter_mut() {
            if link.have == have {
                break;
            }
            let (cost, left) = self.track.pass(have, link.touch);
            change += cost - link.cost;
            (link.have, link.cost, have) = (have, cost, left);
        }
        change
    }
}

/// A way to change a lifted block. Doing it twice undoes it.
#[derive(Clone, Copy)]
pub enum Twist {
    Reverse,
    SwapDevices(Role, u8, u8),
}

pub struct Chains<'a> {
    pub kernel: &'a Kernel,
    pub sequence: Sequence,
    /// Each test's position, and one more for the links that end the chains.
    pub place: Vec<u32>,
    pub chains: Vec<Chain>,
    pub cost: Cost,
    pub work: usize,
    /// The positions of the lifted block; its links; and which of those go into which cell.
    block: Range<usize>,
    carried: Vec<Link>,
    parts: Vec<(usize, Range<usize>)>,
}

impl<'a> Chains<'a> {
    pub fn new(kernel: &'a Kernel, sequence: Sequence) -> Self {
        let (problem, tests) = (&kernel.chains, kernel.len());
        let chain = |track: &Track| Chain { track: *track, links: Vec::new(), is_lifted_from: false };
        let mut chains: Vec<Chain> =
            problem.tracks.iter().flat_map(|track| track.cells().map(|_| chain(track))).collect();
        let (mut values, mut place) = (problem.start.clone(), vec![tests as u32; tests + 1]);
        for (at, &test) in sequence.order.iter().enumerate() {
            place[test] = at as u32;
            for effect in &problem.effects[test] {
                let cell = problem.cell(effect, &sequence.castings[test]);
                let (have, cost);
                (have, (cost, values[cell])) = (values[cell], problem.track(effect).pass(values[cell], effect.touch));
                chains[cell].links.push(Link { test: test as u32, touch: effect.touch, have, cost });
            }
        }
        chains
            .iter_mut()
            .zip(values)
            .for_each(|(chain, have)| chain.links.push(Link { test: tests as u32, touch: Touch::NONE, have, cost: 0 }));
        let (cost, work) = (kernel.cost(&sequence), 8 * chains.iter().map(|chain| chain.links.len()).sum::<usize>());
        Self { kernel, sequence, place, chains, cost, work, block: 0..0, carried: Vec::new(), parts: Vec::new() }
    }

    /// The index of the first link of a cell at or after `position`.
    #[inline]
    pub fn link_at(&self, cell: usize, position: usize) -> usize {
        self.chains[cell].links.partition_point(|link| (self.place[link.test as usize] as usize) < position)
    }

    /// The position of the test behind `gap`.
    #[inline]
    fn behind(&self, gap: usize) -> usize {
        if gap < self.block.start { gap } else { gap + self.block.len() }
    }

    /// The gap in front of `test`, which is not in the block.
    #[inline]
    pub fn gap_before(&self, test: usize) -> usize {
        let at = self.place[test] as usize;
        if at < self.block.start { at } else { at - self.block.len() }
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
    fn seams(&self, gap: usize) -> Cost {
        let Some(neighbours) = &self.kernel.neighbours else { return 0 };
        let ((before, behind), order) = (self.sides(gap), &self.sequence.order);
        neighbours.cost(before, order[self.block.start]) + neighbours.cost(order[self.block.end - 1], behind)
            - neighbours.cost(before, behind)
    }

    pub fn lift(&mut self, block: Range<usize>) {
        self.block = block.clone();
        self.carried.clear();
        self.parts.clear();
        let problem = &self.kernel.chains;
        for at in block.clone() {
            let test = self.sequence.order[at];
            for effect in &problem.effects[test] {
                let cell = problem.cell(effect, &self.sequence.castings[test]);
                if self.chains[cell].is_lifted_from {
                    continue;
                }
                let from = self.link_at(cell, at);
                let chain = &mut self.chains[cell];
                let in_block = |link: &&Link| (self.place[link.test as usize] as usize) < block.end;
                let count = chain.links[from..].iter().take_while(in_block).count();
                let (have, first) = (chain.links[from].have, self.carried.len());
                self.carried.extend(chain.links.drain(from..from + count));
                let own: Cost = self.carried[first..].iter().map(|link| link.cost).sum();
                self.cost += chain.feed(from, have) - own;
                chain.is_lifted_from = true;
                self.parts.push((cell, first..first + count));
                self.work += 24 + 3 * count + chain.links.len() / 4;
            }
        }
        self.parts.iter().for_each(|(cell, _)| self.chains[*cell].is_lifted_from = false);
        self.cost -= self.seams(block.start);
    }

    /// Leaves a test where it stands, but out of the chains.
    pub fn set_aside(&mut self, test: usize) {
        let at = self.place[test] as usize;
        self.lift(at..at + 1);
        self.put_down();
    }

    /// Sets the lifted block aside.
    pub fn put_down(&mut self) {
        self.cost += self.seams(self.block.start);
        self.block = 0..0;
    }

    /// Lifts a test that was set aside.
    pub fn take_up(&mut self, test: usize) {
        let (problem, at) = (&self.kernel.chains, self.place[test] as usize);
        self.block = at..at + 1;
        self.carried.clear();
        self.parts.clear();
        for (index, effect) in problem.effects[test].iter().enumerate() {
            self.carried.push(Link { test: test as u32, touch: effect.touch, have: 0, cost: 0 });
            self.parts.push((problem.cell(effect, &self.sequence.castings[test]), index..index + 1));
        }
        self.cost -= self.seams(at);
    }

    pub fn twist(&mut self, twist: Twist) {
        let tests = &mut self.sequence.order[self.block.clone()];
        match twist {
            Twist::Reverse => {
                let inside = |tests: &[usize]| -> Cost {
                    let neighbours = self.kernel.neighbours.iter();
                    neighbours.flat_map(|them| tests.windows(2).map(|pair| them.cost(pair[0], pair[1]))).sum()
                };
                self.cost -= inside(tests);
                tests.reverse();
                self.cost += inside(tests);
                tests.iter().zip(self.block.clone()).for_each(|(&test, at)| self.place[test] = at as u32);
                self.parts.iter().for_each(|(_, links)| self.carried[links.clone()].reverse());
            }
            Twist::SwapDevices(role, one, other) => {
                let swapped = |device: u8| {
                    if device == one {
                        other
                    } else if device == other {
                        one
                    } else {
                        device
                    }
                };
                for &test in &*tests {
                    let seats = &mut self.sequence.castings[test][role.first_seat..][..role.devices];
                    seats.iter_mut().for_each(|seat| *seat = swapped(*seat));
                }
                for (cell, _) in self.parts.iter_mut().filter(|(cell, _)| self.chains[*cell].track.role == role) {
                    let first = self.chains[*cell].track.first_cell;
                    *cell = first + usize::from(swapped((*cell - first) as u8));
                }
            }
        }
        self.work += self.block.len() + self.carried.len();
    }

    /// Fills `prices` with what dropping the block would add to the cost, for each of `gaps`.
    pub fn price(&mut self, gaps: RangeInclusive<usize>, prices: &mut Vec<Cost>) {
        let (first, last) = gaps.into_inner();
        prices.clear();
        prices.resize(last - first + 1, 0);
        let mut work = prices.len();
        // The price of a cell changes only at its own links, so note the steps and add them up at the end.
        for (cell, links) in &self.parts {
            let (chain, links) = (&self.chains[*cell], &self.carried[links.clone()]);
            let through = |links: &[Link], have: Value| {
                links.iter().fold((0, have), |(sum, have), link| {
                    let (cost, left) = chain.track.pass(have, link.touch);
                    (sum + cost, left)
                })
            };
            // Past the first link that overwrites the cell, nothing depends on what the block found.
            let head =
                links.iter().position(|link| link.touch.always_leaves().is_some()).map_or(links.len(), |at| at + 1);
            let (head, tail) = links.split_at(head);
            let tail =
                head[head.len() - 1].touch.always_leaves().map(|have| through(tail, have.min(chain.track.ceiling)));
            let (mut gap, mut price, mut known) = (first, 0, (-1, 0, 0));
            let mut at = if first == 0 { 0 } else { self.link_at(*cell, self.behind(first)) };
            while gap <= last {
                let link = &chain.links[at];
                if known.0 != link.have {
                    let (cost, left) = through(head, link.have);
                    known = tail.map_or((link.have, cost, left), |(more, left)| (link.have, cost + more, left));
                    work += head.len();
                }
                let here = known.1 + chain.change(at, known.2, &mut work);
                prices[gap - first] += here - price;
                // Before a link that overwrites the cell, the price depends on that link alone. Runs of them are common.
                let is_alike = |next: &&Link| next.have == link.have && next.touch == link.touch;
                let alike =
                    if link.touch.keeps { 0 } else { chain.links[at + 1..].iter().take_while(is_alike).count() };
                (gap, price, at) = (self.gap_before(chain.links[at + alike].test as usize) + 1, here, at + alike + 1);
                work += 1 + alike / 4;
            }
        }
        let mut sum = 0;
        for price in prices.iter_mut() {
            sum += *price;
            *price = sum;
        }
        if let Some(neighbours) = &self.kernel.neighbours {
            prices.iter_mut().zip(first..).for_each(|(price, gap)| *price += self.seams(gap));
            work += 2 * prices.len() * neighbours.work();
        }
        self.work += work;
    }

    pub fn drop_at(&mut self, gap: usize) {
        self.cost += self.seams(gap);
        for (cell, links) in &self.parts {
            let at = self.link_at(*cell, self.behind(gap));
            let chain = &mut self.chains[*cell];
            let mut have = chain.links[at].have;
            for link in &mut self.carried[links.clone()] {
                let (cost, left) = chain.track.pass(have, link.touch);
                (link.have, link.cost, have) = (have, cost, left);
                self.cost += cost;
            }
            self.cost += chain.feed(at, have);
            match self.carried[links.clone()] {
                [link] => chain.links.insert(at, link),
                ref links => drop(chain.links.splice(at..at, links.iter().copied())),
            }
        }
        let Range { start, end } = std::mem::replace(&mut self.block, 0..0);
        let moved = start.min(gap)..end.max(gap + end - start);
        let tests = &mut self.sequence.order[moved.clone()];
        if gap < start {
            tests.rotate_right(end - start)
        } else {
            tests.rotate_left(end - start)
        }
        tests.iter().zip(moved.clone()).for_each(|(&test, at)| self.place[test] = at as u32);
        self.work += 30 + moved.len() / 3;
    }
}
