//! Turns chosen tests into a [`Suite`], and says what is wrong with them or was assumed.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::price::{Touch, Value};
use super::problem::Effect;
use super::rules::{Rules, listed};
use super::suite::{Case, Item, Suite, WHOLE_BENCH};
use crate::core::model::phrase::{Answers, Surveyed};
use crate::core::model::{
    Amount, Data, Device, Entry, Key, Kind, Millis, Model, Project, TestCase, counted, kind_clash, limits, nearest,
    some_of,
};
use crate::error::{At, Result, refuse};

/// What is said of the bench, beside what the tests themselves say.
#[derive(Debug, Clone, Default)]
pub struct Conditions {
    /// `None` for the model that suits the tests.
    pub model: Option<Model>,
    /// The highest device that the bench has of a role.
    pub devices: Vec<Device>,
    pub start: Vec<Entry>,
}

/// `tests` are in listed order.
pub fn compile(project: &Project, tests: &[Arc<TestCase>], conditions: &Conditions) -> Result<Suite> {
    if tests.is_empty() {
        refuse!("there are no tests to plan");
    }
    let answers = Answers::of(project);
    let surveyed: Vec<Surveyed> = tests.par_iter().map(|test| answers.apply(test)).collect();
    let mut compiler = Compiler::new(project)?;
    let cases: Vec<Case> = surveyed
        .iter()
        .map(|test| compiler.case(test).at(format_args!("test {}", test.test.id)))
        .collect::<Result<_>>()?;
    let resets: usize = cases.iter().map(|case| case.resets.len()).sum();
    compiler.count_entries(resets * compiler.items.len())?;
    let mut notices = Vec::new();
    let model = model_for(&surveyed, conditions.model, &mut notices);
    let mut least_devices = vec![1; compiler.roles.len()];
    for device in &conditions.devices {
        match compiler.role_index.get(&Key::of(&device.role)) {
            Some(&role) => least_devices[role] = device.number.into(),
            None => notices.push(format!("No chosen test uses a device of the role {}.", device.role)),
        }
    }
    let start = compiler.start(&conditions.start, &cases, &least_devices, &mut notices).at("the bench at the start")?;
    notices.extend(compiler.assumptions(project));
    let rules = rules_of(&cases, &mut notices);
    least_devices.resize(compiler.roles.len(), 1);
    let suite =
        Suite { model, cases, items: compiler.items, roles: compiler.roles, least_devices, rules, start, notices };
    check(&suite)?;
    Ok(suite)
}

fn model_for(tests: &[Surveyed], wanted: Option<Model>, notices: &mut Vec<String>) -> Model {
    let phrases: FxHashSet<&String> = tests.iter().flat_map(|test| &test.phrases).map(|(key, _)| key).collect();
    if !phrases.is_empty() {
        let phrases = counted(phrases.len(), "precondition");
        notices.push(format!("Times are assumed: {} each for {phrases} that nobody has surveyed.", Millis::ASSUMED));
    }
    let only_phrases = tests.iter().all(|test| test.test.needs.is_empty() && test.test.resources.is_empty());
    if wanted.is_none() && only_phrases && !phrases.is_empty() {
        notices
            .push("Planned stateless: nothing says yet what these tests leave, so only neighbours share work.".into());
        return Model::Stateless;
    }
    wanted.unwrap_or(Model::Stateful)
}

fn rules_of(cases: &[Case], notices: &mut Vec<String>) -> Rules {
    let index: FxHashMap<Key, usize> = cases.iter().map(|case| Key::of(&case.test.id)).zip(0..).collect();
    let (mut outside, mut earlier, mut clusters, mut named) =
        (Vec::new(), Vec::new(), Vec::new(), FxHashMap::default());
    for (at, Case { test, .. }) in cases.iter().enumerate() {
        let found = |id: &crate::core::model::Link<TestCase>| {
            let found = index.get(&Key::of(id)).copied();
            outside.extend(found.is_none().then(|| format!("{} after {id}", test.id)));
            found
        };
        earlier.push(test.after.iter().filter_map(found).collect());
        clusters.push((!test.cluster.is_empty()).then(|| *named.entry(Key::of(&test.cluster)).or_insert(at)));
    }
    if !outside.is_empty() {
        notices.push(format!("Ignored, since the earlier test is not among those chosen: {}.", some_of(outside)));
    }
    Rules::new(earlier, clusters)
}

fn check(suite: &Suite) -> Result<()> {
    let all = listed(suite.cases.len());
    if let Err(circle) = suite.rules.sorted(&all) {
        refuse!(
            "no order is possible: these tests wait for each other, a cluster counting as one: {}",
            suite.ids(&circle)
        );
    }
    for cluster in suite.rules.units.iter().filter(|unit| unit.len() > 1) {
        let mut wanted = FxHashMap::default();
        for (&test, setup) in
            cluster.iter().flat_map(|test| suite.cases[*test].setups.iter().map(move |setup| (test, setup)))
        {
            let (other, value) = *wanted.entry(setup.track).or_insert((test, setup.touch.need));
            if value != setup.touch.need {
                let (name, flag) = (&suite.cases[test].test.cluster, &suite.items[setup.track as usize].data.name);
                refuse!(
                    "in the cluster {name}, {} and {} want {flag} at different values",
                    suite.id(other),
                    suite.id(test)
                );
            }
        }
    }
    if suite.problem_with_setups(&all).highest_cost() > limits::TOTAL_MS.into() {
        refuse!(OverLimit: "the preparation of these tests could pass the limit of 2^62 ms in total");
    }
    Ok(())
}

/// A test's touches by item and slot.
type Touches = BTreeMap<(usize, u8), Touch>;

#[derive(Default)]
struct Compiler {
    data: Vec<Arc<Data>>,
    data_index: FxHashMap<Key, usize>,
    /// How many of `data` the project lists; the rest are assumed.
    listed: usize,
    outer: FxHashMap<usize, usize>,
    inner: FxHashMap<usize, Vec<usize>>,
    roles: Vec<String>,
    role_index: FxHashMap<Key, usize>,
    items: Vec<Item>,
    item_index: FxHashMap<(usize, usize), usize>,
    phrase_index: FxHashMap<String, usize>,
    value_index: FxHashMap<(usize, Key), Value>,
    entries: usize,
}

impl Compiler {
    fn new(project: &Project) -> Result<Self> {
        let data: Vec<Arc<Data>> = project.data.values().cloned().collect();
        let data_index = data.iter().map(|data| Key::of(&data.name)).zip(0..).collect();
        let mut compiler = Self { listed: data.len(), data, data_index, roles: vec![String::new()], ..Self::default() };
        for (inner, data) in project.data.values().enumerate().filter(|(_, data)| !data.within.is_empty()) {
            let outer =
                compiler.data(&data.within, Kind::Count).at(format_args!("{} is within {}", data.name, data.within))?;
            compiler.outer.insert(inner, outer);
            compiler.inner.entry(outer).or_default().push(inner);
        }
        if let Some(violation) = project.circle_within() {
            return Err(violation.into_error(project));
        }
        Ok(compiler)
    }

    fn count_entries(&mut self, more: usize) -> Result<()> {
        self.entries += more;
        limits::at_most(self.entries, limits::WRITTEN_OUT_ENTRIES, "entries once within and reset are written out")
    }

    fn data(&mut self, name: &str, used: Kind) -> Result<usize> {
        let index = *self.data_index.entry(Key::of(name)).or_insert(self.data.len());
        if index == self.data.len() {
            limits::at_most(index + 1, limits::DATA, "data")?;
            self.data.push(Arc::new(Data::assumed(name, used)));
        }
        kind_clash(name, self.data[index].kind, used).map_or(Ok(index), Err)
    }

    fn slot(&mut self, device: &Device) -> (usize, u8) {
        let role = *self.role_index.entry(Key::of(&device.role)).or_insert(self.roles.len());
        if role == self.roles.len() {
            self.roles.push(device.role.clone());
        }
        (role, device.number - 1)
    }

    fn item(&mut self, data: usize, role: usize) -> usize {
        let index = *self.item_index.entry((data, role)).or_insert(self.items.len());
        if index == self.items.len() {
            let data = self.data[data].clone();
            self.items.push(Item { data: data.clone(), role, is_phrase: false, values: Vec::new(), initial: 0 });
            self.items[index].initial = match data.kind {
                Kind::Count => data.initial_count().into(),
                Kind::Setting if !data.initial.is_empty() => self.value(index, &data.initial),
                _ => 0,
            };
        }
        index
    }

    fn value(&mut self, item: usize, name: &str) -> Value {
        let values = &mut self.items[item].values;
        *self.value_index.entry((item, Key::of(name))).or_insert_with(|| {
            values.push(name.to_owned());
            values.len() as Value
        })
    }

    /// The data, item and slot of an entry.
    fn place(&mut self, entry: &Entry) -> Result<(usize, usize, u8)> {
        let data = self.data(&entry.name, if entry.amount.is_of_setting() { Kind::Setting } else { Kind::Count })?;
        let (role, slot) = self.slot(&entry.device);
        Ok((data, self.item(data, role), slot))
    }

    fn amount(&mut self, item: usize, amount: &Amount) -> Value {
        match amount {
            Amount::Exactly(count) | Amount::AtLeast(count) | Amount::More(count) => (*count).into(),
            Amount::Fewer(count) => -Value::from(*count),
            Amount::Value(name) => self.value(item, name),
            Amount::Unknown | Amount::Reset => 0,
        }
    }

    fn case(&mut self, Surveyed { test, phrases }: &Surveyed) -> Result<Case> {
        let devices = test.needs.iter().chain(&test.leaves).map(|entry| &entry.device).chain(&test.devices);
        let mut slots: Vec<_> = devices.map(|device| self.slot(device)).collect();
        slots.sort_unstable();
        slots.dedup();
        let resets = test.leaves.iter().filter(|entry| entry.amount == Amount::Reset);
        let resets: Vec<_> = resets.map(|entry| self.slot(&entry.device)).collect();
        let mut touches = self.needs(test)?;
        self.leaves(test, &resets, &mut touches)?;
        let present = Touch { need: 1, ..Touch::NONE };
        for name in &test.resources {
            let data = self.data(name, Kind::Resource)?;
            touches.insert((self.item(data, WHOLE_BENCH), 0), present);
        }
        for (key, wording) in phrases {
            let item = *self.phrase_index.entry(key.clone()).or_insert(self.items.len());
            if item == self.items.len() {
                let data = Arc::new(Data::assumed(wording, Kind::Count));
                self.items.push(Item { data, role: WHOLE_BENCH, is_phrase: true, values: Vec::new(), initial: 0 });
            }
            touches.insert((item, 0), present);
        }
        let mut setups = Touches::new();
        for setup in &test.setups {
            let data = self.data(&setup.name, if setup.value.is_some() { Kind::Flag } else { Kind::Config })?;
            let item = self.item(data, WHOLE_BENCH);
            let need = setup.value.as_ref().map_or(1, |value| self.value(item, value)) as i32;
            setups.insert((item, 0), Touch { need, exact: true, ..Touch::NONE });
        }
        self.count_entries(touches.len())?;
        let effects = |touches: Touches| {
            touches
                .into_iter()
                .map(|((item, slot), touch)| Effect { track: item as u32, slot, touch: touch.tidied() })
                .collect()
        };
        Ok(Case { test: test.clone(), effects: effects(touches), setups: effects(setups), slots, resets })
    }

    fn needs(&mut self, test: &TestCase) -> Result<Touches> {
        let (mut touches, mut present) = (Touches::new(), Vec::new());
        for entry in &test.needs {
            let (data, item, slot) = self.place(entry)?;
            let need = self.amount(item, &entry.amount) as i32;
            touches.insert(
                (item, slot),
                Touch { need, exact: !matches!(entry.amount, Amount::AtLeast(_)), ..Touch::NONE },
            );
            present.extend((need > 0).then_some((data, self.items[item].role, slot)));
        }
        while let Some((data, role, slot)) = present.pop() {
            if let Some(&outer) = self.outer.get(&data) {
                touches.entry((self.item(outer, role), slot)).or_insert_with(|| {
                    present.push((outer, role, slot));
                    Touch { need: 1, ..Touch::NONE }
                });
            }
        }
        Ok(touches)
    }

    /// A reset comes first, then what `within` empties, then what the test lists.
    fn leaves(&mut self, test: &TestCase, resets: &[(usize, u8)], touches: &mut Touches) -> Result<()> {
        let untouched = |item: &Item, slot: u8, touch: Touch| {
            if resets.contains(&(item.role, slot)) { touch.leaving(item.initial) } else { touch }
        };
        touches.iter_mut().for_each(|(&(item, slot), touch)| *touch = untouched(&self.items[item], slot, *touch));
        let empties = |entry: &&Entry| matches!(entry.amount, Amount::Exactly(0) | Amount::Fewer(1..));
        let mut emptied = FxHashSet::default();
        for entry in test.needs.iter().chain(&test.leaves).filter(empties) {
            let (data, item, slot) = self.place(entry)?;
            let (role, mut outers) = (self.items[item].role, vec![data]);
            while let Some(outer) = outers.pop() {
                for inner in self.inner.get(&outer).cloned().unwrap_or_default() {
                    if emptied.insert((inner, role, slot)) {
                        let touch = touches.entry((self.item(inner, role), slot)).or_insert(Touch::NONE);
                        *touch = touch.leaving(0);
                        outers.push(inner);
                    }
                }
            }
        }
        for entry in test.leaves.iter().filter(|entry| entry.amount != Amount::Reset) {
            let (_, item, slot) = self.place(entry)?;
            let amount = self.amount(item, &entry.amount);
            let touch = touches.entry((item, slot)).or_insert_with(|| untouched(&self.items[item], slot, Touch::NONE));
            let is_relative = matches!(entry.amount, Amount::More(_) | Amount::Fewer(_));
            *touch = if is_relative { touch.adding(amount as i32) } else { touch.leaving(amount) };
        }
        Ok(())
    }

    fn start(
        &mut self,
        entries: &[Entry],
        cases: &[Case],
        least_devices: &[usize],
        notices: &mut Vec<String>,
    ) -> Result<FxHashMap<(usize, usize), Value>> {
        let (mut start, mut present) = (FxHashMap::default(), Vec::new());
        for entry in entries {
            if !matches!(entry.amount, Amount::Exactly(_) | Amount::Value(_) | Amount::Unknown) {
                refuse!("\"{entry}\" is not something that a bench holds: type 2 Email or Language = de");
            }
            let known = self.data_index.get(&Key::of(&entry.name)).copied();
            if let Some(resource) = known.filter(|&data| self.data[data].kind == Kind::Resource) {
                let item = self.item(resource, WHOLE_BENCH);
                start.insert((item, 0), self.amount(item, &entry.amount).min(1));
                continue;
            }
            let (data, item, slot) = self.place(entry)?;
            let (role, value) = (self.items[item].role, self.amount(item, &entry.amount));
            let is_used = |case: &Case| case.slots.iter().any(|&(used, number)| used == role && number >= slot);
            if slot > 0
                && least_devices.get(role).is_none_or(|&devices| devices <= slot.into())
                && !cases.iter().any(is_used)
            {
                notices.push(format!("The bench has no {}, so \"{entry}\" changes nothing.", entry.device));
            }
            start.insert((item, slot.into()), value);
            present.extend((value > 0).then_some((data, role, slot)));
        }
        // Where there is a build there is a project.
        while let Some((data, role, slot)) = present.pop() {
            if let Some(&outer) = self.outer.get(&data) {
                let item = self.item(outer, role);
                start.entry((item, slot.into())).or_insert_with(|| {
                    present.push((outer, role, slot));
                    self.items[item].initial.max(1)
                });
            }
        }
        Ok(start)
    }

    fn assumptions(&self, project: &Project) -> Vec<String> {
        const NAMED: usize = 20;
        let unlisted = &self.data[self.listed..];
        let warning = |data: &Arc<Data>| {
            let near =
                nearest(&data.name, project.data.names()).map(|name| format!(" The nearest known name is \"{name}\"."));
            format!(
                "\"{}\" is not in the data table, so {} is assumed.{}",
                data.name,
                Millis::ASSUMED,
                near.unwrap_or_default()
            )
        };
        let mut warnings: Vec<String> = unlisted.iter().take(NAMED).map(warning).collect();
        if unlisted.len() > NAMED {
            warnings.push(format!("{} more names are not in the data table.", unlisted.len() - NAMED));
        }
        let mut used: Vec<usize> =
            self.item_index.keys().map(|&(data, _)| data).filter(|&data| data < self.listed).collect();
        used.sort_unstable();
        used.dedup();
        let untimed: Vec<&str> =
            used.iter().map(|&data| &self.data[data]).filter(|data| data.assumed).map(|data| &*data.name).collect();
        if !untimed.is_empty() {
            warnings.push(format!("The times of these are assumed: {}.", some_of(untimed)));
        }
        warnings
    }
}
