//! The cheapest tree from the start, by Edmonds' method: follow the cheapest arcs backwards, and make each circle that
//! closes into one set.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::core::plan::closure::DisjointSets;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::listed;

pub struct Arborescence {
    /// By test, and last for the start.
    pub successors: Vec<i32>,
    /// The nested sets whose prices for being entered prove the tree cheapest, each with the next larger one. The tests
    /// come first, each as a set of its own.
    pub sets: Vec<(Cost, Option<usize>)>,
}

/// The arcs into a set, each as its cost, where it comes from and which test it enters.
#[derive(Default)]
struct Entries {
    arcs: BinaryHeap<Reverse<(Cost, u32, u32)>>,
    /// Has been paid of each.
    paid: Cost,
}

impl Arborescence {
    /// `arcs` has for each test those that it can be entered from, with the cost; the start must be among them.
    pub fn cheapest(arcs: &[Vec<(u32, Cost)>], multipliers: &[Cost]) -> Self {
        let start = arcs.len();
        let entries_of = |(arcs, into): (&Vec<(u32, Cost)>, u32)| Entries {
            arcs: arcs.iter().map(|&(from, cost)| Reverse((cost + multipliers[from as usize], from, into))).collect(),
            paid: 0,
        };
        // An outermost set is known by its lowest test.
        let mut entries: Vec<Entries> = arcs.iter().zip(0..).map(entries_of).collect();
        let mut sets = vec![(0, None); start];
        let mut taken = vec![(0, 0); start];
        let mut outer = DisjointSets::new(start + 1);
        let mut set_of = listed(start);
        let mut is_rooted = vec![false; start + 1];
        let mut path = Vec::new();
        let mut is_on_path = vec![false; start + 1];
        is_rooted[start] = true;
        for first in 0..start {
            let mut head = outer.root(first);
            while !is_rooted[head] {
                let Some(Reverse((cost, from, into))) = entries[head].arcs.pop() else { break };
                let tail = outer.root(from as usize);
                if tail == head {
                    continue;
                }
                let price = cost - std::mem::replace(&mut entries[head].paid, cost);
                sets[set_of[head]].0 = price;
                taken[set_of[head]] = (from as usize, into as usize);
                path.push(head);
                is_on_path[head] = true;
                head = tail;
                if !is_on_path[head] {
                    continue;
                }
                let mut merged = Entries::default();
                while let Some(member) = path.pop() {
                    let mut own = std::mem::take(&mut entries[member]);
                    if own.arcs.len() > merged.arcs.len() {
                        std::mem::swap(&mut own, &mut merged);
                    }
                    outer.join(tail, member);
                    let shift = merged.paid - own.paid;
                    let whole = outer.root(tail);
                    let from_outside = own.arcs.into_iter().filter(|arc| outer.root(arc.0.1 as usize) != whole);
                    merged
                        .arcs
                        .extend(from_outside.map(|Reverse((cost, from, into))| Reverse((cost + shift, from, into))));
                    sets[set_of[member]].1 = Some(sets.len());
                    is_on_path[member] = false;
                    if member == tail {
                        break;
                    }
                }
                head = outer.root(tail);
                entries[head] = merged;
                set_of[head] = sets.len();
                sets.push((0, None));
                taken.push((0, 0));
            }
            for member in path.drain(..) {
                (is_rooted[member], is_on_path[member]) = (true, false);
            }
        }
        let mut successors = vec![0; start + 1];
        let mut is_entered = vec![false; sets.len()];
        for set in (0..sets.len()).rev() {
            let (from, into) = taken[set];
            if !is_entered[set] {
                successors[from] += 1;
                let inner = std::iter::successors(Some(into), |&inner| sets[inner].1).take_while(|&inner| inner != set);
                for inner in inner {
                    is_entered[inner] = true;
                }
            }
        }
        Self { successors, sets }
    }

    pub fn cost(&self) -> Cost {
        self.sets.iter().map(|(price, _)| price).sum()
    }

    /// The sets that hold a test, the smallest first.
    pub fn around(&self, test: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(test), |&set| self.sets[set].1)
    }

    /// For every test and the start: the prices of the sets that the arc from there into `test` enters.
    pub fn paid_into(&self, test: usize) -> Vec<Cost> {
        let mut paid = vec![Cost::MIN; self.sets.len()];
        let mut all = 0;
        for set in self.around(test) {
            paid[set] = all;
            all += self.sets[set].0;
        }
        for set in (0..paid.len()).rev() {
            if paid[set] == Cost::MIN {
                paid[set] = self.sets[set].1.map_or(all, |outer| paid[outer]);
            }
        }
        paid.truncate(self.successors.len() - 1);
        paid.push(all);
        paid
    }
}
