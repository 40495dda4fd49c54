//! What an order must obey: clusters, `after` and pins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

#[derive(Debug, Clone, Default)]
pub struct Rules {
    /// For each test, those that it must run after, and those that must run after it.
    pub earlier: Vec<Vec<usize>>,
    pub later: Vec<Vec<usize>>,
    /// What moves as one: a cluster, or a test that is in none.
    pub units: Vec<Vec<usize>>,
    pub unit: Vec<usize>,
    /// A position, from 0, and its test; sorted.
    pub pins: Vec<(usize, usize)>,
}

impl Rules {
    pub fn new(mut earlier: Vec<Vec<usize>>, clusters: impl IntoIterator<Item = Option<usize>>) -> Self {
        let mut later = vec![Vec::new(); earlier.len()];
        for (test, earlier) in earlier.iter_mut().enumerate() {
            earlier.sort_unstable();
            earlier.dedup();
            for &other in earlier.iter() {
                later[other].push(test);
            }
        }
        let mut units = Vec::<Vec<usize>>::new();
        let mut unit = Vec::new();
        let mut known = FxHashMap::default();
        for (test, cluster) in clusters.into_iter().enumerate() {
            let index = cluster.map_or(units.len(), |cluster| *known.entry(cluster).or_insert(units.len()));
            units.resize(units.len().max(index + 1), Vec::new());
            units[index].push(test);
            unit.push(index);
        }
        Self { earlier, later, units, unit, pins: Vec::new() }
    }

    pub fn none(tests: usize) -> Self {
        Self::new(vec![Vec::new(); tests], vec![None; tests])
    }

    /// The clusters and `after`s among `members`, numbered as they stand there.
    pub fn among(&self, members: &[usize], keep_clusters: bool) -> Self {
        let index: FxHashMap<usize, usize> = members.iter().copied().zip(0..).collect();
        let earlier = |&test: &usize| self.earlier[test].iter().filter_map(|other| index.get(other).copied()).collect();
        Self::new(
            members.iter().map(earlier).collect(),
            members.iter().map(|&test| keep_clusters.then_some(self.unit[test])),
        )
    }

    pub fn has_clusters(&self) -> bool {
        self.units.len() < self.unit.len()
    }

    pub fn has_afters(&self) -> bool {
        self.earlier.iter().any(|earlier| !earlier.is_empty())
    }

    /// The test that runs after all the others, directly or not.
    pub fn must_come_last(&self) -> Option<usize> {
        let mut may_be_last = (0..self.later.len()).filter(|&test| self.later[test].is_empty());
        let last = may_be_last.next()?;
        (self.later.len() > 1 && may_be_last.next().is_none()).then_some(last)
    }

    pub fn cluster_of(&self, test: usize) -> &[usize] {
        &self.units[self.unit[test]]
    }

    pub fn is_pinned(&self, test: usize) -> bool {
        self.pins.iter().any(|&(_, pinned)| pinned == test)
    }

    /// The other units that `unit` has `edges` to, once an edge.
    pub fn linked_units<'a>(&'a self, unit: usize, edges: &'a [Vec<usize>]) -> impl Iterator<Item = usize> + 'a {
        self.units[unit]
            .iter()
            .flat_map(|&test| &edges[test])
            .map(|&other| self.unit[other])
            .filter(move |&other| other != unit)
    }

    /// Again and again, takes the first test or whole cluster of `wish` whose `after`s are done. Ignores pins.
    /// Where `after` runs in a circle, gives the tests on it.
    pub fn sorted(&self, wish: &[usize]) -> Result<Vec<usize>, Vec<usize>> {
        let rank = places(wish);
        let first = |unit: usize| Reverse(self.units[unit].iter().map(|&test| rank[test]).min().unwrap_or(0));
        let mut unmet_afters: Vec<usize> =
            (0..self.units.len()).map(|unit| self.linked_units(unit, &self.earlier).count()).collect();
        let mut ready: BinaryHeap<_> =
            (0..self.units.len()).filter(|&unit| unmet_afters[unit] == 0).map(first).collect();
        let mut order = Vec::with_capacity(wish.len());
        while let Some(Reverse(at)) = ready.pop() {
            let unit = self.unit[wish[at]];
            if let [test] = self.units[unit][..] {
                order.push(test);
            } else {
                let mut members = self.units[unit].clone();
                members.sort_by_key(|&test| rank[test]);
                let named = |inner: Vec<usize>| inner.into_iter().map(|index| members[index]).collect::<Vec<_>>();
                order.extend(named(self.among(&members, false).sorted(&listed(members.len())).map_err(named)?));
            }
            for next in self.linked_units(unit, &self.later) {
                unmet_afters[next] -= 1;
                if unmet_afters[next] == 0 {
                    ready.push(first(next));
                }
            }
        }
        if order.len() == wish.len() { Ok(order) } else { Err(self.circle(&unmet_afters)) }
    }

    fn circle(&self, unmet_afters: &[usize]) -> Vec<usize> {
        let mut path = Vec::new();
        let mut seen = FxHashMap::default();
        let mut next = unmet_afters.iter().position(|&count| count > 0);
        while let Some(unit) = next {
            if let Some(from) = seen.insert(unit, path.len()) {
                path.drain(..from);
                break;
            }
            path.push(unit);
            next = self.linked_units(unit, &self.earlier).find(|&other| unmet_afters[other] > 0);
        }
        path.into_iter().rev().flat_map(|unit| self.units[unit].iter().copied()).collect()
    }

    /// A test that runs before one that it must follow, with that one.
    pub fn broken_after(&self, order: &[usize]) -> Option<(usize, usize)> {
        let place = places(order);
        order
            .iter()
            .find_map(|&test| Some((test, *self.earlier[test].iter().find(|&&other| place[other] > place[test])?)))
    }

    pub fn broken_cluster(&self, order: &[usize]) -> Option<&[usize]> {
        let mut runs = order.chunk_by(|&a, &b| self.unit[a] == self.unit[b]);
        runs.find(|run| run.len() < self.cluster_of(run[0]).len()).map(|run| self.cluster_of(run[0]))
    }

    /// Each test of `order` must run after the one before it.
    pub fn allow_only(&self, order: &[usize]) -> bool {
        order.windows(2).all(|pair| self.earlier[pair[1]].binary_search(&pair[0]).is_ok())
    }

    pub fn allow(&self, order: &[usize]) -> bool {
        self.pins.iter().all(|&(at, test)| order.get(at) == Some(&test))
            && self.broken_after(order).is_none()
            && self.broken_cluster(order).is_none()
    }
}

pub fn listed(tests: usize) -> Vec<usize> {
    (0..tests).collect()
}

/// Each test's position in `order`.
pub fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    for (at, &test) in order.iter().enumerate() {
        places[test] = at;
    }
    places
}
