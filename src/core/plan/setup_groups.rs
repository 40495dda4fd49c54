//! The fewest setup groups: a graph colouring in which `after` orders the colours.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::closure::DisjointSets;
use super::rules::{Rules, listed};
use super::suite::Suite;
use crate::core::model::Kind;

/// Flags with the values that they are wanted at.
#[derive(Debug, Clone, Default)]
pub struct Flags(FxHashMap<u32, i32>);

impl Flags {
    pub fn of(suite: &Suite, tests: &[usize]) -> Self {
        let setups = tests.iter().flat_map(|&test| &suite.cases[test].setups);
        let flags = setups.filter(|setup| suite.items[setup.track as usize].data.kind == Kind::Flag);
        Self(flags.map(|flag| (flag.track, flag.touch.need)).collect())
    }

    /// "A and B want Flag A at different values", if two of `tests` do.
    pub fn clash_among(suite: &Suite, tests: &[usize]) -> Option<String> {
        let mut first_to_want = FxHashMap::default();
        for &test in tests {
            for setup in &suite.cases[test].setups {
                let (other, value) = *first_to_want.entry(setup.track).or_insert((test, setup.touch.need));
                if value != setup.touch.need {
                    let flag = &suite.items[setup.track as usize].data.name;
                    return Some(format!("{} and {} want {flag} at different values", suite.id(other), suite.id(test)));
                }
            }
        }
        None
    }

    pub fn admit(&self, more: &Self) -> bool {
        more.0.iter().all(|(flag, value)| self.0.get(flag).is_none_or(|held| held == value))
    }

    fn include(&self, more: &Self) -> bool {
        more.0.iter().all(|(flag, value)| self.0.get(flag) == Some(value))
    }

    /// Gives the flags that were new.
    pub fn add(&mut self, more: &Self) -> Vec<u32> {
        more.0.iter().filter(|&(&flag, &value)| self.0.insert(flag, value).is_none()).map(|(&flag, _)| flag).collect()
    }
}

const MOST_BACKTRACKING: usize = 2_000_000;

/// A unit in its group, and how to take that back.
struct Choice {
    group: usize,
    new_flags: Vec<u32>,
    /// No other group is worth trying.
    is_forced: bool,
    groups_used: usize,
}

struct Colouring<'a> {
    rules: &'a Rules,
    wanted: Vec<Flags>,
    groups: Vec<Flags>,
    group_of: Vec<usize>,
    is_ordered: bool,
    work: usize,
}

impl Suite {
    /// A waiting test lies in the setup group of those that it waits for, and so does all that runs between them.
    pub fn rules_with_waits_as_clusters(&self) -> Rules {
        let mut together = DisjointSets::new(self.cases.len());
        for test in 0..self.cases.len() {
            together.join(test, self.rules.cluster_of(test)[0]);
        }
        for wait in &self.waits.all {
            together.join(wait.test, wait.after.unwrap_or(wait.test));
        }
        loop {
            let clusters: Vec<_> = (0..self.cases.len()).map(|test| Some(together.root(test))).collect();
            let rules = Rules::new(self.rules.earlier.clone(), clusters);
            let Err(circle) = rules.sorted(&listed(self.cases.len())) else { return rules };
            for &test in &circle {
                together.join(test, circle[0]);
            }
        }
    }

    /// A likeness for the searches that move tests between setup groups and testers, which know no waits.
    pub fn with_waits_as_clusters(&self) -> Cow<'_, Self> {
        if self.waits.is_empty() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self { rules: self.rules_with_waits_as_clusters(), waits: Default::default(), ..self.clone() })
    }

    /// The tests of each setup group in listed order: the fewest groups that a fixed amount of work finds.
    pub fn fewest_setup_groups(&self) -> Vec<Vec<usize>> {
        if !self.has_flags() {
            return if self.cases.is_empty() { Vec::new() } else { vec![listed(self.cases.len())] };
        }
        let rules = &self.rules_with_waits_as_clusters();
        let wanted: Vec<Flags> = rules.units.iter().map(|unit| Flags::of(self, unit)).collect();
        let mut hardest_first = listed(self.cases.len());
        hardest_first.sort_by_key(|&test| std::cmp::Reverse(wanted[rules.unit[test]].0.len()));
        let mut units: Vec<usize> =
            rules.sorted(&hardest_first).unwrap_or_default().iter().map(|&test| rules.unit[test]).collect();
        units.dedup();
        let is_ordered = units.iter().any(|&unit| rules.linked_units(unit, &rules.later).next().is_some());
        let group_of = vec![0; units.len()];
        let best = Colouring { rules, wanted, groups: Vec::new(), group_of, is_ordered, work: 0 }.search(&units);
        let mut groups = vec![Vec::new(); best.iter().max().map_or(0, |last| last + 1)];
        for test in 0..self.cases.len() {
            groups[best[rules.unit[test]]].push(test);
        }
        groups.retain(|group| !group.is_empty());
        if !is_ordered {
            groups.sort();
        }
        groups
    }
}

impl Colouring<'_> {
    /// The group of each unit. `units` are in an order that keeps `after`.
    fn search(mut self, units: &[usize]) -> Vec<usize> {
        let mut values: Vec<(&u32, &i32)> = self.wanted.iter().flat_map(|flags| &flags.0).collect();
        values.sort_unstable();
        values.dedup();
        let fewest_possible = values.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max().unwrap_or(1);
        let mut best = Vec::new();
        let mut allowed = usize::MAX;
        let mut trail = Vec::<Choice>::new();
        let mut from = 0;
        while allowed >= fewest_possible && (best.is_empty() || self.work < MOST_BACKTRACKING) {
            let used = trail.last().map_or(0, |choice| choice.groups_used);
            if trail.len() == units.len() {
                self.work *= usize::from(!best.is_empty());
                best = self.group_of.clone();
                allowed = used.saturating_sub(1);
            } else if let Some(choice) = self.choose(units[trail.len()], from, used, allowed) {
                trail.push(choice);
                from = 0;
                continue;
            }
            let Some(choice) = trail.pop() else { break };
            for flag in choice.new_flags.iter() {
                self.groups[choice.group].0.remove(flag);
            }
            from = if choice.is_forced { usize::MAX } else { choice.group + 1 };
        }
        best
    }

    /// Puts `unit` in the first group that admits it, not before the group `from`.
    fn choose(&mut self, unit: usize, from: usize, used: usize, allowed: usize) -> Option<Choice> {
        let (rules, wanted) = (self.rules, &self.wanted[unit]);
        let earliest = rules.linked_units(unit, &rules.earlier).map(|other| self.group_of[other]).max().unwrap_or(0);
        // With no `after` the groups that are still empty are all alike.
        let end = if self.is_ordered && allowed < usize::MAX { allowed } else { allowed.min(used + 1) };
        self.groups.resize(self.groups.len().max(end), Flags::default());
        self.work += 1 + end;
        let group = (earliest.max(from)..end).find(|&group| used <= allowed && self.groups[group].admit(wanted))?;
        let is_awaited = rules.linked_units(unit, &rules.later).next().is_some();
        let at_no_cost =
            (group..if is_awaited { group + 1 } else { end }).find(|&group| self.groups[group].include(wanted));
        let group = at_no_cost.unwrap_or(group);
        self.group_of[unit] = group;
        let new_flags = self.groups[group].add(wanted);
        Some(Choice { group, new_flags, is_forced: at_no_cost.is_some(), groups_used: used.max(group + 1) })
    }
}
