//! What a lab has too little of for every tester: shared data that tests change, and resources with `units`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::prerequisites::linked_sets;
use crate::core::model::{Key, Kind, counted};
use crate::core::plan::closure::DisjointSets;
use crate::core::plan::price::{Cost, Touch};
use crate::core::plan::rules::listed;
use crate::core::plan::suite::Suite;
use crate::error::{self, refuse};

/// The tests that name one data item go to this many testers at most.
#[derive(Debug, Clone)]
pub struct Limit {
    pub name: String,
    pub most_testers: usize,
    is_resource: bool,
}

/// They hold for any part of the suite that they were found in, since a part keeps the numbers of the items.
#[derive(Debug, Clone, Default)]
pub struct Limits {
    pub all: Vec<Limit>,
    by_item: FxHashMap<usize, usize>,
}

impl Limit {
    pub fn in_words(&self) -> String {
        if self.is_resource {
            format!("the team has {} of “{}”", counted(self.most_testers, "unit"), self.name)
        } else {
            format!("“{}” is shared, and tests change it", self.name)
        }
    }
}

impl Limits {
    pub fn of(suite: &Suite) -> Self {
        let mut limits = Self::default();
        if !suite.items.iter().any(|item| item.data.shared || item.data.units.is_some()) {
            return limits;
        }
        // Shared data exists once, whichever role a test names it on.
        let mut items_by_name: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        for (index, item) in suite.items.iter().enumerate().filter(|(_, item)| !item.is_phrase) {
            items_by_name.entry(Key::of(&item.data.name)).or_default().push(index);
        }
        let mut named: Vec<Vec<usize>> = items_by_name.into_values().collect();
        named.sort_unstable();
        let touches = suite.touches_by_item();
        for items in named {
            let data = &suite.items[items[0]].data;
            let own_touches: Vec<Touch> = items.iter().flat_map(|&item| &touches[item]).copied().collect();
            let is_resource = data.kind == Kind::Resource;
            let most_testers = match data.units {
                Some(units) => units as usize,
                None if data.shared && (is_resource || is_contested(&own_touches)) => 1,
                None => continue,
            };
            limits.by_item.extend(items.iter().map(|&item| (item, limits.all.len())));
            limits.all.push(Limit { name: data.name.clone(), most_testers, is_resource });
        }
        limits
    }

    pub fn keeps_with_one_tester(&self, item: usize) -> bool {
        self.by_item.get(&item).is_some_and(|&limit| self.all[limit].most_testers == 1)
    }

    /// The limits that a test comes under, each once.
    pub fn of_test(&self, suite: &Suite, test: usize) -> Vec<usize> {
        if self.all.is_empty() {
            return Vec::new();
        }
        let case = &suite.cases[test];
        let items = case.items().chain(case.setups.iter().map(|setup| setup.track as usize));
        let mut limits: Vec<usize> = items.filter_map(|item| self.by_item.get(&item).copied()).collect();
        for &(role, _) in &case.resets {
            limits.extend(self.by_item.iter().filter(|(item, _)| suite.items[**item].role == role).map(|(_, it)| *it));
        }
        limits.sort_unstable();
        limits.dedup();
        limits
    }

    /// Each of `lanes` is the part of the suite that one tester has.
    pub fn broken_by<'a>(&self, lanes: impl IntoIterator<Item = &'a Suite>) -> Option<&Limit> {
        let mut testers = vec![0; self.all.len()];
        for lane in lanes {
            for (limit, _) in self.times_in(lane) {
                testers[limit] += 1;
            }
        }
        self.all.iter().zip(testers).find(|(limit, testers)| *testers > limit.most_testers).map(|(limit, _)| limit)
    }

    /// The limit whose tests take longest in a lane, and how long.
    pub fn heaviest_in(&self, lane: &Suite) -> Option<(&Limit, Cost)> {
        let (limit, time) = self.times_in(lane).into_iter().max_by_key(|&(limit, time)| (time, limit))?;
        Some((&self.all[limit], time))
    }

    fn times_in(&self, lane: &Suite) -> FxHashMap<usize, Cost> {
        let mut times = FxHashMap::default();
        for test in 0..lane.cases.len() {
            for limit in self.of_test(lane, test) {
                *times.entry(limit).or_default() += lane.duration(test);
            }
        }
        times
    }

    /// Each test's tester: as `wished` where that breaks no limit, and otherwise with the limited tests spread anew.
    ///
    /// `may_run` is asked of a test and a tester.
    pub fn owners(
        &self,
        suite: &Suite,
        wished: &[usize],
        testers: usize,
        may_run: impl Fn(usize, usize) -> bool,
    ) -> error::Result<Vec<usize>> {
        let mut bundles = self.bundles(suite, testers, may_run);
        bundles.retain(|bundle| !bundle.limits.is_empty() || bundle.testers.len() < testers);
        if let Some(bundle) = bundles.iter().find(|bundle| bundle.testers.is_empty()) {
            refuse!("these tests must go to one tester, and none may run them all: {}", suite.ids(&bundle.tests));
        }
        bundles.sort_by_key(|bundle| (bundle.testers.len(), Reverse((bundle.limits.len(), bundle.time))));
        let mut unplaced = 0;
        for placing in [Placing::AsWished, Placing::LeastBusy, Placing::First] {
            match self.place(&bundles, wished, testers, placing) {
                Ok(owners) => return Ok(owners),
                Err(bundle) => unplaced = bundle,
            }
        }
        let Bundle { tests, limits, .. } = &bundles[unplaced];
        let why: Vec<String> = limits.iter().map(|&limit| self.all[limit].in_words()).collect();
        refuse!("no tester was found for {}, since {}", suite.ids(tests), why.join(", and "))
    }

    /// Fails with the index of the bundle that no tester can take.
    fn place(
        &self,
        bundles: &[Bundle],
        wished: &[usize],
        testers: usize,
        placing: Placing,
    ) -> Result<Vec<usize>, usize> {
        let mut owners = wished.to_vec();
        let mut holders: Vec<Vec<usize>> = vec![Vec::new(); self.all.len()];
        let mut times = vec![0; testers];
        for (index, bundle) in bundles.iter().enumerate() {
            let has_room = |limit: usize, tester: usize| {
                holders[limit].contains(&tester) || holders[limit].len() < self.all[limit].most_testers
            };
            let mut candidates = bundle.testers.clone();
            candidates.retain(|&tester| bundle.limits.iter().all(|&limit| has_room(limit, tester)));
            let mut candidates = candidates.into_iter();
            let tester = match placing {
                Placing::AsWished => candidates.find(|&tester| bundle.tests.iter().all(|&test| wished[test] == tester)),
                Placing::LeastBusy => candidates.min_by_key(|&tester| times[tester]),
                Placing::First => candidates.next(),
            };
            let tester = tester.ok_or(index)?;
            times[tester] += bundle.time;
            for &limit in &bundle.limits {
                if !holders[limit].contains(&tester) {
                    holders[limit].push(tester);
                }
            }
            for &test in &bundle.tests {
                owners[test] = tester;
            }
        }
        Ok(owners)
    }

    fn bundles(&self, suite: &Suite, testers: usize, may_run: impl Fn(usize, usize) -> bool) -> Vec<Bundle> {
        let all = listed(suite.cases.len());
        let mut sets = DisjointSets::new(all.len());
        for linked in linked_sets(suite, &all) {
            for &test in &linked {
                sets.join(linked[0], test);
            }
        }
        let mut first_tests: FxHashMap<usize, usize> = FxHashMap::default();
        for &test in &all {
            for limit in self.of_test(suite, test).into_iter().filter(|&limit| self.all[limit].most_testers == 1) {
                sets.join(test, *first_tests.entry(limit).or_insert(test));
            }
        }
        let mut bundles = Vec::new();
        for tests in sets.into_lists() {
            let mut limits: Vec<usize> = tests.iter().flat_map(|&test| self.of_test(suite, test)).collect();
            limits.sort_unstable();
            limits.dedup();
            bundles.push(Bundle {
                limits,
                testers: (0..testers).filter(|&tester| tests.iter().all(|&test| may_run(test, tester))).collect(),
                time: tests.iter().map(|&test| suite.duration(test)).sum(),
                tests,
            });
        }
        bundles
    }
}

/// Tests that must go to one tester.
struct Bundle {
    tests: Vec<usize>,
    limits: Vec<usize>,
    /// Those who may run them.
    testers: Vec<usize>,
    time: Cost,
}

/// How a bundle's tester is chosen. The last is uneven, but fails only where not every tester may run every test.
#[derive(Clone, Copy)]
enum Placing {
    AsWished,
    LeastBusy,
    First,
}

/// Whether tests that do this to one item would get in each other's way.
fn is_contested(touches: &[Touch]) -> bool {
    let exact_need = touches.iter().find(|touch| touch.exact).map(|touch| touch.need);
    touches.iter().any(|touch| match exact_need {
        Some(need) => !touch.exact || touch.need != need || !touch.only_reads(),
        None => !touch.keeps || touch.by < 0,
    })
}

/// While lanes are annealed: who holds the tests of each limit.
pub(super) struct Holders {
    by_test: Vec<Vec<usize>>,
    /// By limit.
    tests: Vec<Vec<usize>>,
    most_testers: Vec<usize>,
    /// By limit and tester, how many of its tests they have.
    counts: Vec<Vec<usize>>,
}

impl Holders {
    pub fn new(limits: &Limits, suite: &Suite, testers: usize) -> Self {
        let by_test: Vec<Vec<usize>> = (0..suite.cases.len()).map(|test| limits.of_test(suite, test)).collect();
        let mut tests = vec![Vec::new(); limits.all.len()];
        for (test, own) in by_test.iter().enumerate() {
            for &limit in own {
                tests[limit].push(test);
            }
        }
        let most_testers = limits.all.iter().map(|limit| limit.most_testers).collect();
        Self { by_test, tests, most_testers, counts: vec![vec![0; testers]; limits.all.len()] }
    }

    /// Counts a test in or out of a lane.
    pub fn count(&mut self, test: usize, lane: usize, change: isize) {
        for &limit in &self.by_test[test] {
            if let Some(count) = self.counts[limit].get_mut(lane) {
                *count = count.saturating_add_signed(change);
            }
        }
    }

    /// The tests of those limits of `test` that have no room for `tester`, unless another tester gives up all of theirs.
    pub fn tests_in_the_way(&self, test: usize, tester: usize) -> impl Iterator<Item = &[usize]> {
        let is_full = move |limit: usize| {
            let counts = &self.counts[limit];
            counts[tester] == 0 && counts.iter().filter(|&&count| count > 0).count() >= self.most_testers[limit]
        };
        self.by_test[test].iter().filter(move |&&limit| is_full(limit)).map(|&limit| &self.tests[limit][..])
    }
}
