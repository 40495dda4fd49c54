//! The chosen tests, compiled: names are indices and the shorthands are written out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::price::{Cost, Price, Touch, Value};
use super::problem::{Effect, Problem, Role, Track};
use super::rules::Rules;
use crate::core::model::{Data, Device, Kind, Model, TestCase};

/// The role of what the whole bench shares: resources, phrases and setups.
pub const WHOLE_BENCH: usize = 0;

/// One data item on one role.
#[derive(Debug, Clone)]
pub struct Item {
    pub data: Arc<Data>,
    pub role: usize,
    /// A precondition that nobody has surveyed.
    pub is_phrase: bool,
    /// The names of a setting's or a flag's values, from 1.
    pub values: Vec<String>,
    pub initial: Value,
}

impl Item {
    pub fn price(&self) -> Price {
        let data = &self.data;
        match data.kind {
            Kind::Count | Kind::Resource => {
                Price::Count { add: data.add.0, remove: data.remove.0, clear: data.clear.map(|clear| clear.0) }
            }
            Kind::Setting | Kind::Value => Price::Setting { change: data.add.0 },
            Kind::Flag | Kind::Config => Price::Setup { set: data.add.0 },
        }
    }

    pub fn value_name(&self, value: Value) -> Option<&str> {
        self.values.get(usize::try_from(value - 1).ok()?).map(String::as_str)
    }
}

/// One test. The `track` of its effects is an index into the suite's items.
#[derive(Debug, Clone)]
pub struct Case {
    /// With the survey's answers written in.
    pub test: Arc<TestCase>,
    pub effects: Vec<Effect>,
    pub setups: Vec<Effect>,
    /// Its own devices, as role and slot; and those of them that it resets.
    pub slots: Vec<(usize, u8)>,
    pub resets: Vec<(usize, u8)>,
}

#[derive(Debug, Clone)]
pub struct Suite {
    pub model: Model,
    pub cases: Vec<Case>,
    pub items: Vec<Item>,
    pub roles: Vec<String>,
    /// The fewest devices that a bench has of each role.
    pub least_devices: Vec<usize>,
    pub rules: Rules,
    /// What the first bench holds, by item and device.
    pub start: FxHashMap<(usize, usize), Value>,
    pub notices: Vec<String>,
}

/// Which bench a problem begins on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Begin {
    Stated,
    Fresh,
}

impl Begin {
    pub fn of_setup_group(index: usize) -> Self {
        if index == 0 { Self::Stated } else { Self::Fresh }
    }
}

impl Suite {
    pub fn id(&self, test: usize) -> &str {
        &self.cases[test].test.id
    }

    pub fn ids(&self, tests: &[usize]) -> String {
        crate::core::model::some_of(tests.iter().map(|&test| self.id(test)))
    }

    pub fn device(&self, role: usize, index: usize) -> Device {
        Device { role: self.roles[role].clone(), number: index as u8 + 1 }
    }

    /// The flags and configurations that `members` name, each once, with its value.
    pub fn setups_of(&self, members: impl IntoIterator<Item = usize>) -> Vec<(&Item, Value)> {
        let mut named: Vec<Effect> =
            members.into_iter().flat_map(|test| self.cases[test].setups.iter().copied()).collect();
        named.sort_unstable();
        named.dedup();
        named.iter().map(|setup| (&self.items[setup.track as usize], setup.touch.need.into())).collect()
    }

    pub fn setup_cost(&self, members: impl IntoIterator<Item = usize>) -> Cost {
        self.setups_of(members).iter().map(|(item, _)| item.data.add.0).sum()
    }

    /// `members`, given in listed order, on a bench of their own.
    pub fn problem(&self, members: &[usize], begin: Begin) -> Problem {
        self.problem_of(members, begin, |case| case.effects.clone())
    }

    /// The same, with the setups as tracks of their own.
    pub fn problem_with_setups(&self, members: &[usize]) -> Problem {
        self.problem_of(members, Begin::Stated, |case| [&case.effects[..], &case.setups].concat())
    }

    fn problem_of(&self, members: &[usize], begin: Begin, effects_of: impl Fn(&Case) -> Vec<Effect>) -> Problem {
        let cases = || members.iter().map(|&test| &self.cases[test]);
        let mut effects: Vec<Vec<Effect>> = cases().map(effects_of).collect();
        let roles = self.bench_of(members);
        let mut items: Vec<usize> = effects.iter().flatten().map(|effect| effect.track as usize).collect();
        items.sort_unstable_by_key(|&item| (self.items[item].role, item));
        items.dedup();
        let (mut tracks, mut start) = (Vec::new(), Vec::new());
        for &index in &items {
            let item = &self.items[index];
            let (price, initial) = (item.price(), item.initial);
            let role = roles[roles.partition_point(|role| role.name < item.role)];
            let kept = matches!(price, Price::Setup { .. }) || (self.model == Model::Stateful && !item.is_phrase);
            tracks.push(Track {
                item: index,
                price,
                initial,
                ceiling: Value::MAX,
                kept,
                role,
                first_cell: start.len(),
            });
            let stated = |device| self.start.get(&(index, device)).filter(|_| begin == Begin::Stated);
            start.extend((0..role.devices).map(|device| stated(device).copied().unwrap_or(initial)));
        }
        let track_of: FxHashMap<u32, u32> = items.iter().map(|&item| item as u32).zip(0..).collect();
        for (effects, case) in effects.iter_mut().zip(cases()) {
            effects.iter_mut().for_each(|effect| effect.track = track_of[&effect.track]);
            for &(role, slot) in &case.resets {
                let wiped = tracks.iter().zip(0..).filter(|(track, _)| track.role.name == role);
                effects.extend(wiped.map(|(wiped, track)| Effect {
                    track,
                    slot,
                    touch: Touch::NONE.leaving(wiped.initial),
                }));
            }
            // What the test lists comes first, and already counts its reset.
            effects.sort_by_key(|effect| (effect.track, effect.slot));
            effects.dedup_by_key(|effect| (effect.track, effect.slot));
        }
        Problem { members: members.to_vec(), effects, tracks, roles, start, rules: self.rules.among(members, true) }
    }

    fn bench_of(&self, members: &[usize]) -> Vec<Role> {
        let mut slots: Vec<(usize, u8)> =
            members.iter().flat_map(|&test| self.cases[test].slots.iter().copied()).collect();
        slots.push((WHOLE_BENCH, 0));
        slots.sort_unstable();
        let mut seats = 0;
        let roles = slots.chunk_by(|a, b| a.0 == b.0).map(|slots| {
            let (name, highest) = slots[slots.len() - 1];
            let role =
                Role { name, devices: self.least_devices[name].max(usize::from(highest) + 1), first_seat: seats };
            seats += if role.devices > 1 { role.devices } else { 0 };
            role
        });
        roles.collect()
    }

    /// Just these tests, given in listed order.
    pub fn only(&self, members: &[usize]) -> Self {
        Self {
            model: self.model,
            cases: members.iter().map(|&test| self.cases[test].clone()).collect(),
            items: self.items.clone(),
            roles: self.roles.clone(),
            least_devices: self.least_devices.clone(),
            rules: self.rules.among(members, true),
            start: self.start.clone(),
            notices: self.notices.clone(),
        }
    }

    /// For each test, the first that is equivalent to it, if any other is.
    pub fn equivalents(&self) -> Vec<Option<usize>> {
        let mut alike: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (test, case) in self.cases.iter().enumerate() {
            if case.resets.is_empty() && case.effects.iter().all(|effect| effect.touch.only_reads()) {
                alike.entry((&case.effects, &case.setups)).or_default().push(test);
            }
        }
        let mut first = vec![None; self.cases.len()];
        for tests in alike.values().filter(|tests| tests.len() > 1) {
            tests.iter().for_each(|&test| first[test] = Some(tests[0]));
        }
        first
    }
}
