//! Traces a plan's saving to the entries that it rests on.
//!
//! A test that is prepared faster than in the listed order owes that to three entries: its own need, the one that
//! supplies the need in the plan, and the one that spoils it in the listed order. If any is wrong, the gain is gone.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::impact::Impact;
use super::review::ClaimAt;
use crate::core::model::draft::Statement;
use crate::core::model::{Amount, Key, Millis, Project, TestCase};
use crate::core::plan::Guide;

/// An entry, by its test's id.
type TestEntry<'a> = (&'a str, Statement);

/// One need of one test, as an order meets it.
struct Meeting<'a> {
    need: TestEntry<'a>,
    item: Key,
    time: Millis,
    /// What last changed the item.
    cause: Option<TestEntry<'a>>,
}

/// The largest first.
pub fn of_entries(project: &Project, listed: &Guide, planned: &Guide, impact: &Impact) -> Vec<(ClaimAt, Millis)> {
    let (listed, planned) = (meetings(listed), meetings(planned));
    let planned: FxHashMap<_, &Meeting> = planned.iter().map(|meeting| (key_of(&meeting.need), meeting)).collect();
    let mut gains = Vec::new();
    let mut gains_by_item: FxHashMap<&Key, i64> = FxHashMap::default();
    for before in &listed {
        if let Some(&after) = planned.get(&key_of(&before.need))
            && before.time > after.time
        {
            *gains_by_item.entry(&before.item).or_default() += before.time.0 - after.time.0;
            gains.push((before, after));
        }
    }
    let tests = project.tests.by_name();
    let mut stakes: Vec<(ClaimAt, Millis)> = Vec::new();
    let mut index_by_entry = FxHashMap::default();
    for (before, after) in gains {
        // Much of what one test gains, another now pays.
        let saving = impact.by_item.get(&before.item).map_or(0, |spent| spent.saving().0);
        let share_kept = (saving as f64 / gains_by_item[&before.item] as f64).clamp(0.0, 1.0);
        let gain = Millis(((before.time.0 - after.time.0) as f64 * share_kept) as i64);
        for entry in [Some(&before.need), after.cause.as_ref(), before.cause.as_ref()].into_iter().flatten() {
            let Some(&(test, _)) = tests.get(&Key::of(entry.0)) else { continue };
            let index = *index_by_entry.entry(key_of(entry)).or_insert(stakes.len());
            if index == stakes.len() {
                stakes.push((ClaimAt { test, statement: entry.1.clone() }, Millis(0)));
            }
            stakes[index].1 = stakes[index].1 + gain;
        }
    }
    stakes.sort_by_key(|&(_, stake)| Reverse(stake));
    stakes
}

fn key_of<'a>((test, statement): &TestEntry<'a>) -> (&'a str, bool, String) {
    (test, matches!(statement, Statement::Needs(_)), statement.to_string())
}

fn meetings(guide: &Guide) -> Vec<Meeting<'_>> {
    let mut meetings = Vec::new();
    for group in &guide.setup_groups {
        let mut causes = Causes::default();
        for step in &group.steps {
            let test: &TestCase = &step.test;
            for need in &test.needs {
                let item = Key::of(&need.name);
                let time = step.tasks.iter().filter(|task| Key::of(&task.data) == item).map(|task| task.time).sum();
                let need = (test.id.as_str(), Statement::Needs(need.clone()));
                let cause = causes.by_item.get(&item).or(causes.reset.as_ref()).cloned();
                if time > Millis(0) {
                    causes.by_item.insert(item.clone(), need.clone());
                }
                meetings.push(Meeting { need, item, time, cause });
            }
            causes.note_leaves(test);
        }
    }
    meetings
}

/// The entries that last changed each item. One that is not listed was last changed by the reset.
#[derive(Default)]
struct Causes<'a> {
    by_item: FxHashMap<Key, TestEntry<'a>>,
    reset: Option<TestEntry<'a>>,
}

impl<'a> Causes<'a> {
    fn note_leaves(&mut self, test: &'a TestCase) {
        if let Some(reset) = test.leaves.iter().find(|left| left.amount == Amount::Reset) {
            self.by_item.clear();
            self.reset = Some((&test.id, Statement::Leaves(reset.clone())));
        }
        for left in test.leaves.iter().filter(|left| left.amount != Amount::Reset) {
            self.by_item.insert(Key::of(&left.name), (&test.id, Statement::Leaves(left.clone())));
        }
    }
}
