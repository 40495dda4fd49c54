//! Closure groups: the sets of tests of one setup group that can do something for each other.

use rustc_hash::FxHashMap;

use super::suite::Suite;

/// Sets of indices that can be joined (union-find).
pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The lowest member of the set of `member`.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// Each set in rising order, and the sets by their lowest member.
    pub fn into_lists(mut self) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.0.len()];
        for member in 0..lists.len() {
            lists[self.root(member)].push(member);
        }
        lists.retain(|list| !list.is_empty());
        lists
    }
}

/// What two tests can have in common.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Item(usize),
    Cluster(usize),
}

impl Suite {
    /// `members` are in listed order.
    pub fn closure_groups(&self, members: &[usize]) -> Vec<Vec<usize>> {
        // Any test can fill a wait.
        if !self.waits.among(members).is_empty() {
            return vec![members.to_vec()];
        }
        let mut sets = DisjointSets::new(members.len());
        // A reset names all the data there is on its role.
        let mut first_to_reset: FxHashMap<usize, usize> = FxHashMap::default();
        for (index, &test) in members.iter().enumerate() {
            for &(role, _) in &self.cases[test].resets {
                sets.join(index, *first_to_reset.entry(role).or_insert(index));
            }
        }
        let mut first_to_name: FxHashMap<Shared, usize> = FxHashMap::default();
        for (index, &test) in members.iter().enumerate() {
            sets.join(index, *first_to_name.entry(Shared::Cluster(self.rules.unit[test])).or_insert(index));
            for item in self.cases[test].items() {
                sets.join(index, *first_to_name.entry(Shared::Item(item)).or_insert(index));
                if let Some(&resetting) = first_to_reset.get(&self.items[item].role) {
                    sets.join(index, resetting);
                }
            }
            for earlier in &self.rules.earlier[test] {
                if let Ok(other) = members.binary_search(earlier) {
                    sets.join(index, other);
                }
            }
        }
        sets.into_lists().into_iter().map(|list| list.into_iter().map(|index| members[index]).collect()).collect()
    }
}
