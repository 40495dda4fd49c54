//! A copy of what moving some tests can change. Going back to it is quicker than moving each back.

use super::chain::Link;
use super::chains::Chains;
use super::row::RowEntry;
use crate::core::plan::price::Cost;

#[derive(Default)]
pub struct Snapshot {
    cost: Cost,
    order: Vec<usize>,
    place: Vec<u32>,
    entries: Vec<RowEntry>,
    /// Each cell with the number of its links.
    cells: Vec<(usize, usize)>,
    links: Vec<Link>,
}

impl Snapshot {
    /// Holds for as long as only `tests` move, each on its own devices.
    pub fn set(&mut self, now: &mut Chains, tests: &[usize]) {
        self.cost = now.cost;
        self.order.clone_from(&now.sequence.order);
        self.place.clone_from(&now.place);
        self.entries.clear();
        for row in now.rows.iter() {
            self.entries.extend_from_slice(&row.entries);
        }
        self.cells.clear();
        self.links.clear();
        for &test in tests {
            for &(cell, _) in now.touches.of(test) {
                let chain = &mut now.chains[cell];
                if !std::mem::replace(&mut chain.is_marked, true) {
                    self.cells.push((cell, chain.links.len()));
                    self.links.extend_from_slice(&chain.links);
                }
            }
        }
        for &(cell, _) in &self.cells {
            now.chains[cell].is_marked = false;
        }
        now.work += 30 + (8 * self.order.len() + self.entries.len() + 20 * self.links.len()) / 64;
    }

    /// No block may be lifted; tests may be set aside.
    pub fn go_back(&mut self, now: &mut Chains) {
        now.cost = self.cost;
        std::mem::swap(&mut now.sequence.order, &mut self.order);
        std::mem::swap(&mut now.place, &mut self.place);
        for (row, old) in now.rows.iter_mut().zip(self.entries.chunks(now.place.len())) {
            row.entries.copy_from_slice(old);
        }
        let mut links = &self.links[..];
        for &(cell, count) in &self.cells {
            links[..count].clone_into(&mut now.chains[cell].links);
            links = &links[count..];
        }
    }
}
