//! A cell as the tests that touch it, in their order.

use crate::core::plan::price::{Cost, Touch, Value};
use crate::core::plan::problem::{Problem, Sequence, Track};

#[derive(Clone, Copy)]
pub struct Link {
    pub test: u32,
    pub touch: Touch,
    /// What the cell holds before the test, and what preparing it from that costs.
    pub have: Value,
    pub cost: Cost,
}

impl Link {
    pub fn loose(test: usize, touch: Touch) -> Self {
        Self { test: test as u32, touch, have: 0, cost: 0 }
    }
}

pub struct Chain {
    pub track: Track,
    /// Ends in a link that needs nothing, so that every gap has a link behind it. Empty where a row stands in.
    pub links: Vec<Link>,
    /// Lets a loop over tests meet each cell once.
    pub is_marked: bool,
}

impl Chain {
    /// The index of the first link at or after `position`.
    #[inline]
    pub fn link_at(&self, place: &[u32], position: usize) -> usize {
        self.links.partition_point(|link| (place[link.test as usize] as usize) < position)
    }

    /// What it would add to the cost if `have` reached the link at `from` instead.
    #[inline]
    pub fn change(&self, from: usize, mut have: Value, work: &mut usize) -> Cost {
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
    #[inline]
    fn feed(&mut self, from: usize, mut have: Value) -> Cost {
        let mut change = 0;
        for link in self.links[from..].iter_mut() {
            if link.have == have {
                break;
            }
            let (cost, left) = self.track.pass(have, link.touch);
            change += cost - link.cost;
            link.have = have;
            link.cost = cost;
            have = left;
        }
        change
    }

    /// What `links` cost from `have`, and what they leave.
    #[inline]
    pub fn through(&self, links: &[Link], have: Value) -> (Cost, Value) {
        links.iter().fold((0, have), |(sum, have), link| {
            let (cost, left) = self.track.pass(have, link.touch);
            (sum + cost, left)
        })
    }

    /// Moves `count` links into `carried`, and gives what they added to the cost.
    #[inline]
    pub fn take(&mut self, from: usize, count: usize, carried: &mut Vec<Link>) -> Cost {
        let have = self.links[from].have;
        let mut own = 0;
        for link in &self.links[from..from + count] {
            own += link.cost;
            carried.push(*link);
        }
        self.links.copy_within(from + count.., from);
        self.links.truncate(self.links.len() - count);
        own - self.feed(from, have)
    }

    /// Puts `links` in before the link `at`, and gives what they add to the cost.
    #[inline]
    pub fn put(&mut self, at: usize, links: &mut [Link]) -> Cost {
        let mut have = self.links[at].have;
        let mut own = 0;
        for link in links.iter_mut() {
            let (cost, left) = self.track.pass(have, link.touch);
            link.have = have;
            link.cost = cost;
            have = left;
            own += cost;
        }
        own += self.feed(at, have);
        match links {
            [link] => self.links.insert(at, *link),
            _ => drop(self.links.splice(at..at, links.iter().copied())),
        }
        own
    }

    /// The links around the one `at` among which the cell needs no work.
    pub fn run(&self, at: usize) -> &[Link] {
        let is_seam = |&index: &usize| self.links[index].cost > 0;
        let last = self.links.len() - 1;
        &self.links[(0..=at).rev().find(is_seam).unwrap_or(0)..(at + 1..last).find(is_seam).unwrap_or(last)]
    }
}

/// For each test, the chains that it is in now, and what it does to each.
pub struct Touches {
    all: Vec<(usize, Touch)>,
    /// Where each test's begin, and one more.
    starts: Vec<usize>,
}

impl Touches {
    pub fn new(problem: &Problem, sequence: &Sequence, is_chain: impl Fn(usize) -> bool) -> Self {
        let mut all = Vec::new();
        let mut starts = vec![0];
        for (effects, assignment) in problem.effects.iter().zip(&sequence.assignments) {
            let touches = effects.iter().map(|effect| (problem.cell(effect, assignment), effect.touch));
            all.extend(touches.filter(|&(cell, _)| is_chain(cell)));
            starts.push(all.len());
        }
        Self { all, starts }
    }

    #[inline]
    pub fn of(&self, test: usize) -> &[(usize, Touch)] {
        &self.all[self.starts[test]..self.starts[test + 1]]
    }

    pub fn of_mut(&mut self, test: usize) -> &mut [(usize, Touch)] {
        &mut self.all[self.starts[test]..self.starts[test + 1]]
    }
}
