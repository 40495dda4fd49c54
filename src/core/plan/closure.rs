//! Closure groups: the sets of tests that can do something for each other.

use rustc_hash::FxHashMap;

use super::suite::Suite;

/// Sets of indices that can be joined.
pub struct Sets(Vec<usize>);

impl Sets {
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
        (0..lists.len()).for_each(|member| lists[self.root(member)].push(member));
        lists.retain(|list| !list.is_empty());
        lists
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Link {
    Item(u32),
    Unit(usize),
}

impl Suite {
    /// The closure groups of one setup group, whose `members` are in listed order.
    pub fn closure_groups(&self, members: &[usize]) -> Vec<Vec<usize>> {
        let cases = || members.iter().map(|&test| &self.cases[test]).enumerate();
        let (mut sets, mut first, mut resetters) =
            (Sets::new(members.len()), FxHashMap::default(), FxHashMap::default());
        // A reset names all the data there is on its role.
        for (at, case) in cases() {
            case.resets.iter().for_each(|&(role, _)| sets.join(at, *resetters.entry(role).or_insert(at)));
        }
        for (at, case) in cases() {
            let links = case.effects.iter().map(|effect| Link::Item(effect.track));
            links
                .chain([Link::Unit(self.rules.unit[members[at]])])
                .for_each(|link| sets.join(at, *first.entry(link).or_insert(at)));
            let resetters =
                case.effects.iter().filter_map(|effect| resetters.get(&self.items[effect.track as usize].role));
            resetters.for_each(|&other| sets.join(at, other));
            let earlier = self.rules.earlier[members[at]].iter().filter_map(|other| members.binary_search(other).ok());
            earlier.for_each(|other| sets.join(at, other));
        }
        sets.into_lists().into_iter().map(|list| list.into_iter().map(|at| members[at]).collect()).collect()
    }
}
