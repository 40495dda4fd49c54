//! Prices a lifted block at many gaps in one pass.

use std::ops::RangeInclusive;

use super::chain::{Chain, Link};
use super::chains::Chains;
use crate::core::plan::price::Cost;

impl Chains<'_> {
    /// Fills `prices` with what dropping the block would add to the cost, for each of `gaps`.
    pub fn price(&mut self, gaps: RangeInclusive<usize>, prices: &mut Vec<Cost>) {
        let (first, last) = gaps.into_inner();
        prices.clear();
        prices.resize(last - first + 1, 0);
        let mut work = prices.len() / 2;
        // The price of a chain changes only at its own links, so note the steps and then add them up.
        for (cell, links) in &self.parts {
            work += self.note_steps(&self.chains[*cell], &self.carried[links.clone()], first, prices);
        }
        let mut sum = 0;
        for price in prices.iter_mut() {
            sum += *price;
            *price = sum;
        }
        work += self.add_rows(first, prices);
        if let Some(neighbours) = &self.kernel.neighbours {
            for (price, gap) in prices.iter_mut().zip(first..) {
                *price += self.seams(gap);
            }
            work += 2 * prices.len() * neighbours.work();
        }
        self.work += work;
    }

    /// Gives the work that it took.
    #[inline]
    fn note_steps(&self, chain: &Chain, links: &[Link], first: usize, steps: &mut [Cost]) -> usize {
        // Past the first link that overwrites the cell, nothing depends on what the block found.
        let head = links.iter().position(|link| link.touch.always_leaves().is_some()).map_or(links.len(), |at| at + 1);
        let (head, tail) = links.split_at(head);
        let tail =
            head[head.len() - 1].touch.always_leaves().map(|have| chain.through(tail, have.min(chain.track.ceiling)));
        let mut gap = 0;
        let mut price = 0;
        let mut work = 0;
        let mut at = if first == 0 { 0 } else { chain.link_at(&self.place, self.behind(first)) };
        while let Some(step) = steps.get_mut(gap) {
            let link = &chain.links[at];
            let (cost, left) = chain.through(head, link.have);
            let (more, left) = tail.unwrap_or((0, left));
            let here = cost + more + chain.change(at, left, &mut work);
            *step += here - price;
            gap = self.gap_before(link.test as usize) + 1 - first;
            price = here;
            at += 1;
            work += 2 + head.len();
        }
        work
    }

    /// Two rows share a pass.
    fn add_rows(&mut self, first: usize, prices: &mut [Cost]) -> usize {
        let (before, behind) = prices.split_at_mut(self.block.start.saturating_sub(first).min(prices.len()));
        let past = first + before.len() + self.block.len();
        let mut rows = self.rows.iter();
        let mut work = 0;
        while let Some(one) = rows.find(|row| row.fill(&mut self.tables[0])) {
            let other = rows.find(|row| row.fill(&mut self.tables[1]));
            for (prices, from) in [(&mut *before, first), (&mut *behind, past.min(one.entries.len()))] {
                work += 10 + prices.len() / 2;
                let table = &self.tables[0];
                let prices = prices.iter_mut().zip(&one.entries[from..]);
                match other.map(|other| (&other.entries[from..], &self.tables[1])) {
                    Some((entries, second)) => {
                        for ((price, &entry), &second_spot) in prices.zip(entries) {
                            *price += table.at(entry) + second.at(second_spot);
                        }
                    }
                    None => {
                        for (price, &entry) in prices {
                            *price += table.at(entry);
                        }
                    }
                }
            }
        }
        work
    }
}
