//! Turns chosen tests into a [`Suite`], and says what is wrong with them or was assumed.

mod catalogue;
mod recipes;
mod touches;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::price::Value;
use super::rules::{Rules, listed};
use super::setup_groups::Flags;
use super::suite::{Case, Suite, WHOLE_BENCH};
use super::waits::{Wait, Waits};
use crate::core::model::phrase::{Answers, OpenPhrase};
use crate::core::model::{
    Amount, Device, Entry, Key, Kind, Millis, Model, Project, TestCase, counted, limits, some_of,
};
use crate::error::{At, Result, refuse};
use catalogue::Catalogue;

/// For choosing the devices of all the tests of a suite, in a given order.
const WORK_TO_ASSIGN_DEVICES: usize = 6_000_000;

/// What is said of the bench, beside what the tests themselves say.
#[derive(Debug, Clone, Default)]
pub struct Conditions {
    /// `None` for the model that suits the tests.
    pub model: Option<Model>,
    /// The highest device that the bench has of a role.
    pub devices: Vec<Device>,
    pub start: Vec<Entry>,
    /// In the middle of a run: the tests whose wait has begun, each with what is left of it.
    pub running_waits: FxHashMap<Key, Millis>,
    /// In the middle of a run: a cluster that has been begun, and so goes before all else.
    pub begun_cluster: Option<Key>,
}

/// `tests` are in listed order.
pub fn compile(project: &Project, tests: &[Arc<TestCase>], conditions: &Conditions) -> Result<Suite> {
    if tests.is_empty() {
        refuse!("there are no tests to plan");
    }
    let answers = Answers::of(project);
    let phrases: Vec<Vec<OpenPhrase>> = tests.par_iter().map(|test| answers.open_phrases(test)).collect();
    let mut catalogue = Catalogue::new(project)?;
    let mut cases = Vec::with_capacity(tests.len());
    for (test, phrases) in tests.iter().zip(&phrases) {
        cases.push(catalogue.case(test, phrases).at(format_args!("test {}", test.id))?);
    }
    let resets: usize = cases.iter().map(|case| case.resets.len()).sum();
    catalogue.count_entries(resets * catalogue.items.len())?;

    let mut notices = Vec::new();
    let model = model_for(tests, &phrases, conditions.model, &mut notices);
    let mut least_devices = vec![1; catalogue.roles.len()];
    for device in &conditions.devices {
        match catalogue.role_named(&device.role) {
            Some(role) => least_devices[role] = device.number.into(),
            None => notices.push(format!("No chosen test uses a device of the role {}.", device.role)),
        }
    }
    notices.extend(unused_start(&catalogue, conditions, &cases));
    let start = start_of(&mut catalogue, &conditions.start).at("the bench at the start")?;
    notices.extend(catalogue.assumptions(project));
    least_devices.resize(catalogue.roles.len(), 1);
    let mut earlier = earlier_tests(&cases, &mut notices);
    let waits = waits_of(&cases, &earlier, conditions, &mut notices);
    if let Some(cluster) = &conditions.begun_cluster {
        put_first(cluster, &cases, &mut earlier);
    }
    let rules = Rules::new(earlier, clusters_of(&cases));
    let Catalogue { items, roles, .. } = catalogue;
    let work_to_assign_devices = WORK_TO_ASSIGN_DEVICES / cases.len();
    let suite =
        Suite { work_to_assign_devices, model, cases, items, roles, least_devices, rules, waits, start, notices };
    check(&suite)?;
    Ok(suite)
}

fn model_for(
    tests: &[Arc<TestCase>],
    phrases: &[Vec<OpenPhrase>],
    wanted: Option<Model>,
    notices: &mut Vec<String>,
) -> Model {
    let phrases: FxHashSet<&String> = phrases.iter().flatten().map(|phrase| &phrase.key).collect();
    if !phrases.is_empty() {
        let phrases = counted(phrases.len(), "precondition");
        notices.push(format!("Times are assumed: {} each for {phrases} that nobody has read.", Millis::ASSUMED));
    }
    let only_phrases = tests.iter().all(|test| test.needs.is_empty() && test.resources.is_empty());
    if wanted.is_none() && only_phrases && !phrases.is_empty() {
        notices
            .push("Planned stateless: nothing says yet what these tests leave, so only neighbours share work.".into());
        return Model::Stateless;
    }
    wanted.unwrap_or(Model::Stateful)
}

/// By test, those of the chosen that it must run after.
fn earlier_tests(cases: &[Case], notices: &mut Vec<String>) -> Vec<Vec<usize>> {
    let index: FxHashMap<Key, usize> = cases.iter().map(|case| Key::of(&case.test.id)).zip(0..).collect();
    let mut earlier = vec![Vec::new(); cases.len()];
    let mut outside = Vec::new();
    for (case, own) in cases.iter().zip(&mut earlier) {
        for id in &case.test.after {
            match index.get(&Key::of(id)) {
                Some(&other) => own.push(other),
                None => outside.push(format!("{} after {id}", case.test.id)),
            }
        }
    }
    if !outside.is_empty() {
        notices.push(format!("Ignored, since the earlier test is not among those chosen: {}.", some_of(outside)));
    }
    earlier
}

/// By test, the first test of its cluster.
fn clusters_of(cases: &[Case]) -> Vec<Option<usize>> {
    let mut first_members = FxHashMap::default();
    let mut clusters = vec![None; cases.len()];
    for (index, case) in cases.iter().enumerate().filter(|(_, case)| !case.test.cluster.is_empty()) {
        clusters[index] = Some(*first_members.entry(Key::of(&case.test.cluster)).or_insert(index));
    }
    clusters
}

fn waits_of(cases: &[Case], earlier: &[Vec<usize>], conditions: &Conditions, notices: &mut Vec<String>) -> Waits {
    let mut waits = Vec::new();
    let mut ignored = Vec::new();
    for (test, case) in cases.iter().enumerate() {
        let Some(Millis(time @ 1..)) = case.test.wait else { continue };
        waits.extend(earlier[test].iter().map(|&awaited| Wait { test, after: Some(awaited), time }));
        if let Some(left) = conditions.running_waits.get(&Key::of(&case.test.id)) {
            waits.push(Wait { test, after: None, time: left.0 });
        } else if earlier[test].is_empty() {
            ignored.push(&case.test.id);
        }
    }
    if !ignored.is_empty() {
        notices.push(format!("The wait is ignored, since no chosen test comes before it: {}.", some_of(ignored)));
    }
    let untimed = cases.iter().filter(|case| case.test.duration.is_none()).count();
    if !waits.is_empty() && untimed > 0 {
        let (assumed, untimed) = (TestCase::ASSUMED_DURATION, counted(untimed, "test"));
        notices.push(format!("To fill the waits, a duration of {assumed} is assumed for {untimed}."));
    }
    Waits::new(waits, cases.len())
}

/// Makes every other test run after the cluster, unless the cluster itself runs after one.
fn put_first(cluster: &Key, cases: &[Case], earlier: &mut [Vec<usize>]) {
    let is_member: Vec<bool> = cases.iter().map(|case| Key::of(&case.test.cluster) == *cluster).collect();
    let members: Vec<usize> = (0..cases.len()).filter(|&test| is_member[test]).collect();
    if members.is_empty() || members.iter().flat_map(|&member| &earlier[member]).any(|&other| !is_member[other]) {
        return;
    }
    for test in (0..cases.len()).filter(|&test| !is_member[test]) {
        earlier[test].push(members[0]);
    }
}

fn check(suite: &Suite) -> Result<()> {
    let all = listed(suite.cases.len());
    if let Err(circle) = suite.rules.sorted(&all) {
        let circle = suite.ids(&circle);
        refuse!("no order is possible: these tests wait for each other, a cluster counting as one: {circle}");
    }
    for cluster in &suite.rules.units {
        if let Some(clash) = Flags::clash_among(suite, cluster) {
            refuse!("in the cluster {}, {clash}", suite.cases[cluster[0]].test.cluster);
        }
    }
    if !suite.waits.is_empty() && suite.has_flags() {
        for together in &suite.rules_with_waits_as_clusters().units {
            if let Some(clash) = Flags::clash_among(suite, together) {
                refuse!("a wait holds {} in one setup group, but {clash}", suite.ids(together));
            }
        }
    }
    if suite.problem_with_setups(&all).highest_cost() > limits::TOTAL_MS.into() {
        refuse!(OverLimit: "the preparation of these tests could pass the limit of 2^62 ms in total");
    }
    Ok(())
}

/// A notice for each entry of the start that is on a device which the bench lacks.
fn unused_start(catalogue: &Catalogue, conditions: &Conditions, cases: &[Case]) -> Vec<String> {
    let mut notices = Vec::new();
    for entry in conditions.start.iter().filter(|entry| entry.device.number > 1) {
        let role = catalogue.role_named(&entry.device.role);
        let mut slots = cases.iter().flat_map(|case| &case.slots);
        let is_used = slots.any(|&(used, slot)| Some(used) == role && slot + 1 >= entry.device.number);
        let is_on_bench = conditions.devices.iter().any(|device| {
            role.is_some() && catalogue.role_named(&device.role) == role && device.number >= entry.device.number
        });
        if !is_used && !is_on_bench {
            notices.push(format!("The bench has no {}, so \"{entry}\" changes nothing.", entry.device));
        }
    }
    notices
}

/// What the first bench holds, by item and device.
fn start_of(catalogue: &mut Catalogue, entries: &[Entry]) -> Result<FxHashMap<(usize, usize), Value>> {
    let mut start = FxHashMap::default();
    let mut present = Vec::new();
    for entry in entries {
        if !matches!(entry.amount, Amount::Exactly(_) | Amount::Value(_) | Amount::Unknown) {
            refuse!("\"{entry}\" is not something that a bench holds: type 2 Email or Language = de");
        }
        if catalogue.kind_of(&entry.name) == Some(Kind::Resource) {
            let data = catalogue.data(&entry.name, Kind::Resource)?;
            let item = catalogue.item(data, WHOLE_BENCH);
            start.insert((item, 0), catalogue.amount(item, &entry.amount).min(1));
            continue;
        }
        let (item, slot) = catalogue.place(entry, None)?;
        let value = catalogue.amount(item, &entry.amount);
        start.insert((item, slot.into()), value);
        if value > 0 {
            present.push((item, usize::from(slot)));
        }
    }
    // Where there is a build there is a project.
    while let Some((inner, device)) = present.pop() {
        if let Some(outer) = catalogue.outer_item(inner)
            && !start.contains_key(&(outer, device))
        {
            start.insert((outer, device), catalogue.items[outer].initial.max(1));
            present.push((outer, device));
        }
    }
    Ok(start)
}
