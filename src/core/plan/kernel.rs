//! A problem cut down to what an order can change. The searches work on this.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::neighbours::Neighbours;
use super::price::{Cost, Price, Value};
use super::problem::{Effect, Problem, Sequence, Track};

pub struct Kernel {
    /// The kept tracks whose cost depends on the order, with the rules.
    pub chains: Problem,
    pub neighbours: Option<Neighbours>,
    /// What every order pays for the other tracks.
    pub fixed: Cost,
    /// Tests that can trade places in any order at no cost, in listed order; and each test's class.
    pub twins: Vec<Vec<usize>>,
    pub class: Vec<usize>,
    pub grain: Cost,
}

impl Kernel {
    pub fn new(problem: &Problem) -> Self {
        let last = problem.rules.must_come_last();
        let problem = &*without_leaves_of(problem, last);
        let users = problem.users();
        let fixed: Vec<Option<Cost>> =
            problem.tracks.iter().zip(&users).map(|(track, users)| fixed_cost(problem, track, users)).collect();
        let varies = |index: usize| fixed[index].is_none();
        // Where every test overwrites everything, only the test just before counts, with state too.
        let is_overwritten = |index: usize| {
            let before_the_last = users[index].iter().filter(|(test, _)| Some(*test) != last);
            let overwriting = before_the_last.filter(|(_, effect)| effect.touch.always_leaves().is_some()).count();
            problem.tracks[index].role.devices == 1 && overwriting == problem.len() - usize::from(last.is_some())
        };
        let is_memoryless = (0..users.len())
            .filter(|&index| varies(index))
            .all(|index| !problem.tracks[index].kept || is_overwritten(index));
        let is_chain = |index: usize| problem.tracks[index].kept && !is_memoryless;
        let mut chains = problem.with_tracks(|index| varies(index) && is_chain(index));
        for (track, users) in chains.users().iter().enumerate() {
            chains.tracks[track].ceiling = ceiling(users);
        }
        let mut fleeting = problem.with_tracks(|index| varies(index) && !is_chain(index));
        for track in fleeting.tracks.iter_mut() {
            track.kept = false;
        }
        let (twins, class) = twins(&chains, &fleeting);
        let neighbours = (!fleeting.tracks.is_empty()).then(|| Neighbours::new(fleeting));
        Self { chains, neighbours, fixed: fixed.into_iter().flatten().sum(), twins, class, grain: problem.grain() }
    }

    pub fn len(&self) -> usize {
        self.chains.len()
    }

    pub fn cost(&self, sequence: &Sequence) -> Cost {
        self.fixed + self.chains.cost(sequence) + self.neighbours.as_ref().map_or(0, |them| them.total(&sequence.order))
    }

    /// The least that an order can cost if it costs at least `bound`.
    pub fn round_up(&self, bound: Cost) -> Cost {
        (bound.max(0) + self.grain - 1) / self.grain * self.grain
    }
}

/// Nothing finds what the `last` test leaves. The bounds ignore `after`, and would take it for a free supply.
fn without_leaves_of(problem: &Problem, last: Option<usize>) -> Cow<'_, Problem> {
    let Some(last) = last else { return Cow::Borrowed(problem) };
    let mut problem = problem.clone();
    problem.effects[last].retain(|effect| effect.touch.is_need());
    for effect in &mut problem.effects[last] {
        effect.touch = effect.touch.need_alone().tidied();
    }
    Cow::Owned(problem)
}

/// The cost of a track, if no order and no assignment changes it.
pub fn fixed_cost(problem: &Problem, track: &Track, users: &[(usize, Effect)]) -> Option<Cost> {
    let touches = || users.iter().map(|(_, effect)| effect.touch);
    let start = &problem.start[track.cells()];
    if !touches().any(|touch| touch.is_need()) {
        return Some(0);
    }
    let is_found_alike = start.iter().all(|&value| value == start[0]) && (track.kept || start[0] == track.initial);
    if is_found_alike && users.iter().all(|(test, _)| *test == users[0].0) {
        return Some(touches().map(|touch| track.pass(start[0], touch).0).sum());
    }
    let highest = touches().max_by_key(|touch| (touch.need, touch.exact))?;
    let only_rises = touches().all(|touch| touch.only_reads() && (!touch.exact || touch.need == highest.need));
    let is_direct = touches().all(|touch| touch.exact == highest.exact) || start[0] <= highest.need.into();
    if track.kept && start.len() == 1 && only_rises && is_direct {
        return Some(track.pass(start[0], highest).0);
    }
    None
}

/// Where nothing needs an exact count and nothing takes any away, more than the highest need is no different.
fn ceiling(users: &[(usize, Effect)]) -> Value {
    let touches = || users.iter().map(|(_, effect)| effect.touch);
    let only_grows = touches().all(|touch| !touch.exact && touch.by >= 0);
    if !only_grows {
        return Value::MAX;
    }
    touches().map(|touch| touch.need.into()).max().unwrap_or(Value::MAX)
}

/// Whether leaving out a test that only reads can never make the track dearer.
pub fn is_smooth(track: &Track, users: &[(usize, Effect)]) -> bool {
    let is_relative =
        |(_, effect): &(usize, Effect)| effect.touch.always_leaves().is_none() && !effect.touch.only_reads();
    !(matches!(track.price, Price::Count { clear: Some(_), .. }) && users.iter().any(is_relative))
}

fn twins(chains: &Problem, fleeting: &Problem) -> (Vec<Vec<usize>>, Vec<usize>) {
    let rules = &chains.rules;
    let mut known = FxHashMap::default();
    let mut twins = Vec::<Vec<usize>>::new();
    let class = (0..chains.len()).map(|test| {
        let cluster = (rules.cluster_of(test).len() > 1).then_some(rules.unit[test]);
        let place = (cluster, &rules.earlier[test], &rules.later[test], rules.is_pinned(test).then_some(test));
        let class = *known.entry((&chains.effects[test], &fleeting.effects[test], place)).or_insert(twins.len());
        twins.resize(twins.len().max(class + 1), Vec::new());
        twins[class].push(test);
        class
    });
    let class = class.collect();
    (twins, class)
}
