//! The chosen tests, compiled: names are indices and the shorthands are written out.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::price::{Cost, Price, Touch, Value};
use super::problem::{Effect, Problem, Role, Track};
use super::recipes::Recipes;
use super::rules::Rules;
use super::waits::Waits;
use crate::core::model::{Data, Device, Key, Kind, Model, TestCase, some_of};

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
    pub value_rows: Vec<(Value, Arc<Data>)>,
    pub initial: Value,
    /// Needs are brought about in this order: by the height of the data's recipes, and then by its row in the table.
    pub rank: (Reverse<usize>, usize),
    pub recipes: Option<Arc<Recipes>>,
}

impl Item {
    pub fn new(data: Arc<Data>, role: usize) -> Self {
        Self {
            data,
            role,
            is_phrase: false,
            values: Vec::new(),
            value_rows: Vec::new(),
            initial: 0,
            rank: (Reverse(0), usize::MAX),
            recipes: None,
        }
    }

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

    pub fn row_of(&self, value: Value) -> Option<&Data> {
        self.value_rows.iter().find(|(own, _)| *own == value).map(|(_, row)| &**row)
    }

    /// Nobody has timed it, or one of its values.
    pub fn is_assumed(&self) -> bool {
        self.data.assumed || self.value_rows.iter().any(|(_, row)| row.assumed)
    }
}

/// One test. The `track` of its effects is an index into the suite's items.
#[derive(Debug, Clone)]
pub struct Case {
    pub test: Arc<TestCase>,
    pub effects: Vec<Effect>,
    pub setups: Vec<Effect>,
    /// The items with recipes that it needs, and all that those touch.
    pub reach: Vec<usize>,
    /// Its own devices, as role and slot; and those of them that it resets.
    pub slots: Vec<(usize, u8)>,
    pub resets: Vec<(usize, u8)>,
    /// What running it is worth to a time box or a preference: its priority, unless the request weighs by something else.
    pub weight: f64,
}

impl Case {
    /// Every item that it names or reaches. One may come twice.
    pub fn items(&self) -> impl Iterator<Item = usize> {
        self.effects.iter().map(|effect| effect.track as usize).chain(self.reach.iter().copied())
    }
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
    pub waits: Waits,
    /// What the first bench holds, by item and device.
    pub start: FxHashMap<(usize, usize), Value>,
    pub notices: Vec<String>,
    /// For each test of a given order. It is less in a larger suite, and stays so in a tester's share of that.
    pub work_to_assign_devices: usize,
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
        some_of(tests.iter().map(|&test| self.id(test)))
    }

    pub fn duration(&self, test: usize) -> Cost {
        self.cases[test].test.duration().0
    }

    pub fn device(&self, role: usize, index: usize) -> Device {
        Device { role: self.roles[role].clone(), number: index as u8 + 1 }
    }

    /// By test, a number for the section that it is listed in.
    pub fn sections(&self) -> Vec<usize> {
        let mut numbers: FxHashMap<Key, usize> = FxHashMap::default();
        let mut sections = Vec::new();
        for case in &self.cases {
            let new_number = numbers.len();
            sections.push(*numbers.entry(Key::of(&case.test.suite)).or_insert(new_number));
        }
        sections
    }

    /// Whether any test has more than unsurveyed phrases for an order to go by.
    pub fn has_known_needs(&self) -> bool {
        let is_known = |item: usize| !self.items[item].is_phrase;
        !self.waits.is_empty() || self.cases.iter().any(|case| !case.setups.is_empty() || case.items().any(is_known))
    }

    /// By item, all that the tests and their recipes need and leave of it, resets included.
    pub fn touches_by_item(&self) -> Vec<Vec<Touch>> {
        let mut touches = vec![Vec::new(); self.items.len()];
        let mut reached = FxHashSet::default();
        let mut reset_roles = FxHashSet::default();
        for case in &self.cases {
            for effect in case.effects.iter().chain(&case.setups) {
                touches[effect.track as usize].push(effect.touch);
            }
            reached.extend(case.reach.iter().copied());
            reset_roles.extend(case.resets.iter().map(|&(role, _)| role));
        }
        for (index, item) in self.items.iter().enumerate() {
            if reset_roles.contains(&item.role) {
                touches[index].push(Touch::NONE.leaving(item.initial));
            }
            if let Some(recipes) = item.recipes.as_ref().filter(|_| reached.contains(&index)) {
                for &(other, touch) in recipes.all().flat_map(|recipe| &recipe.touches) {
                    touches[other].push(touch);
                }
            }
        }
        touches
    }

    pub fn has_flags(&self) -> bool {
        self.items.iter().any(|item| item.data.kind == Kind::Flag)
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
        let mut problem = Problem {
            members: members.to_vec(),
            effects: cases().map(effects_of).collect(),
            roles: self.bench_of(members),
            rules: self.rules.among(members, true),
            durations: members.iter().map(|&test| self.duration(test)).collect(),
            waits: self.waits.among(members),
            ..Problem::default()
        };
        // A cluster around all the tests rules nothing out.
        if problem.rules.units.len() == 1 {
            problem.rules = self.rules.among(members, false);
        }
        let reached: FxHashSet<usize> = cases().flat_map(|case| case.reach.iter().copied()).collect();
        let mut named = reached.clone();
        named.extend(problem.effects.iter().flatten().map(|effect| effect.track as usize));
        let mut items: Vec<usize> = named.into_iter().collect();
        items.sort_unstable_by_key(|&item| (self.items[item].role, self.items[item].rank, item));
        for &item in &items {
            self.add_track(&mut problem, item, begin);
        }
        let track_of: FxHashMap<usize, usize> = items.iter().copied().zip(0..).collect();
        if !reached.is_empty() {
            for item in &items {
                let recipes = if reached.contains(item) { self.items[*item].recipes.as_ref() } else { None };
                problem.recipes.push(recipes.map(|recipes| recipes.renumbered(|other| track_of.get(&other).copied())));
            }
            problem.has_circle = problem.recipes_close_a_circle();
        }
        for effect in problem.effects.iter_mut().flatten() {
            effect.track = track_of[&(effect.track as usize)] as u32;
        }
        let resettable = resettable_tracks(&problem, |track| reached.contains(&track.item));
        for (effects, case) in problem.effects.iter_mut().zip(cases()) {
            for &(role, slot) in &case.resets {
                for &(track, wiped) in resettable.iter().filter(|(_, track)| track.role.name == role) {
                    effects.push(Effect { track, slot, touch: Touch::NONE.leaving(wiped.initial) });
                }
            }
            // What the test lists comes first, and already counts its reset.
            effects.sort_by_key(|effect| (effect.track, effect.slot));
            effects.dedup_by_key(|effect| (effect.track, effect.slot));
        }
        problem
    }

    fn add_track(&self, problem: &mut Problem, index: usize, begin: Begin) {
        let item = &self.items[index];
        let price = item.price();
        let role = problem.role(item.role);
        problem.tracks.push(Track {
            item: index,
            price,
            initial: item.initial,
            ceiling: Value::MAX,
            kept: matches!(price, Price::Setup { .. }) || (self.model == Model::Stateful && !item.is_phrase),
            role,
            first_cell: problem.start.len(),
        });
        for device in 0..role.devices {
            let stated = if begin == Begin::Stated { self.start.get(&(index, device)) } else { None };
            problem.start.push(stated.copied().unwrap_or(item.initial));
        }
    }

    fn bench_of(&self, members: &[usize]) -> Vec<Role> {
        let mut slots: Vec<(usize, u8)> =
            members.iter().flat_map(|&test| self.cases[test].slots.iter().copied()).collect();
        slots.push((WHOLE_BENCH, 0));
        slots.sort_unstable();
        let mut roles = Vec::new();
        let mut first_seat = 0;
        for of_one_role in slots.chunk_by(|one, other| one.0 == other.0) {
            let (name, highest) = of_one_role[of_one_role.len() - 1];
            let devices = self.least_devices[name].max(usize::from(highest) + 1);
            roles.push(Role { name, devices, first_seat });
            if devices > 1 {
                first_seat += devices;
            }
        }
        roles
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
            waits: self.waits.among(members),
            start: self.start.clone(),
            notices: self.notices.clone(),
            work_to_assign_devices: self.work_to_assign_devices,
        }
    }

    /// For each test, the first other one that is equivalent to it.
    pub fn equivalents(&self) -> Vec<Option<usize>> {
        let mut alike: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (test, case) in self.cases.iter().enumerate() {
            let has_needs = !case.effects.is_empty();
            if has_needs && case.resets.is_empty() && case.effects.iter().all(|effect| effect.touch.only_reads()) {
                alike.entry((&case.effects, &case.setups)).or_default().push(test);
            }
        }
        let mut first = vec![None; self.cases.len()];
        for tests in alike.values().filter(|tests| tests.len() > 1) {
            for &test in tests {
                first[test] = Some(if test == tests[0] { tests[1] } else { tests[0] });
            }
        }
        first
    }
}

/// The tracks that a reset can find at another value than their initial one. Writing it out for the rest would only
/// take memory.
fn resettable_tracks(problem: &Problem, is_in_a_recipe: impl Fn(&Track) -> bool) -> Vec<(u32, Track)> {
    let mut is_left_changed = vec![false; problem.tracks.len()];
    for effect in problem.effects.iter().flatten() {
        is_left_changed[effect.track as usize] |= effect.touch.always_leaves() != Some(problem.track(effect).initial);
    }
    let mut resettable = Vec::new();
    for (index, track) in problem.tracks.iter().enumerate() {
        let starts_changed = problem.start[track.cells()].iter().any(|&value| value != track.initial);
        if is_left_changed[index] || starts_changed || is_in_a_recipe(track) {
            resettable.push((index as u32, *track));
        }
    }
    resettable
}
