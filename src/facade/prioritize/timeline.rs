//! What each data item goes through in a plan, step by step, and the waits.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::PlanView;
use crate::core::model::{Amount, Entry, Key, Millis, Work, counted, some_of};
use crate::core::plan::{Guide, GuideStep, Mark};

#[derive(Debug, Clone, Default)]
pub struct Timeline {
    pub waits: Vec<Wait>,
    /// In the order in which the plan first meets them.
    pub items: Vec<ItemHistory>,
}

/// One data item on one device.
#[derive(Debug, Clone)]
pub struct ItemHistory {
    pub name: String,
    /// By position.
    pub events: Vec<Event>,
    pub held: Vec<Held>,
}

#[derive(Debug, Clone)]
pub struct Event {
    pub position: usize,
    pub kind: EventKind,
    /// "Finds 1 Email, needs 2 Email, leaves 3 Email".
    pub description: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    /// What the test needs is there already.
    Reused,
    /// The tester adds, sets or gets it ready.
    Prepared,
    Removed,
    /// The test changes it, and has no use for what was there.
    Left,
}

/// A value that stays on the bench from the step at one position to the step at another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Held {
    pub from: usize,
    pub to: usize,
    pub value: String,
}

#[derive(Debug, Clone)]
pub struct Wait {
    /// "W9 waits 30 min".
    pub name: String,
    /// The position of the last test that it waits for.
    pub from: usize,
    /// The position of the test that waits.
    pub to: usize,
    pub idle: Millis,
    /// "W9 waits 30 min after W8. Filled by 2 tests: W1, W2. Idle for 5 min."
    pub description: String,
}

/// `None` for none of a count, and for a setting that is unknown.
fn held_value(entry: &Entry) -> Option<String> {
    match &entry.amount {
        Amount::Exactly(count @ 1..) => Some(count.to_string()),
        Amount::Value(value) => Some(value.clone()),
        _ => None,
    }
}

fn event(position: usize, mark: &Mark) -> Event {
    let kind = match mark.work {
        Some(Work::Remove | Work::Clear) => EventKind::Removed,
        Some(_) => EventKind::Prepared,
        None if held_value(&mark.have).is_none() && mark.is_changed() => EventKind::Left,
        None if mark.need.is_some() => EventKind::Reused,
        None => EventKind::Left,
    };
    if mark.is_phrase {
        let advice = if kind == EventKind::Reused { "The test before needed it too" } else { "Make sure of it" };
        return Event { position, kind, description: advice.to_owned() };
    }
    let mut description = format!("Finds {}", mark.have_in_words);
    if let Some(need) = &mark.need {
        description += &format!(", needs {need}");
    }
    description += &format!(", leaves {}", mark.left_in_words);
    Event { position, kind, description }
}

impl ItemHistory {
    fn hold(&mut self, from: usize, to: usize, entry: &Entry) {
        let Some(value) = held_value(entry) else { return };
        match self.held.last_mut() {
            Some(last) if last.to == from && last.value == value => last.to = to,
            _ if from < to => self.held.push(Held { from, to, value }),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Histories {
    items: Vec<ItemHistory>,
    index_by_name: FxHashMap<String, usize>,
}

impl Histories {
    fn index_of(&mut self, name: String) -> usize {
        *self.index_by_name.entry(name).or_insert_with_key(|name| {
            self.items.push(ItemHistory { name: name.clone(), events: Vec::new(), held: Vec::new() });
            self.items.len() - 1
        })
    }

    /// Nothing is held from one setup group into the next.
    fn add_setup_group(&mut self, positions: Range<usize>, steps: &[GuideStep], guide: &Guide) {
        let mut latest_by_item: FxHashMap<usize, (usize, &Mark)> = FxHashMap::default();
        for (position, step) in positions.clone().zip(steps) {
            for mark in &step.marks {
                if mark.need.is_none() && mark.work.is_none() && mark.left == mark.have {
                    continue;
                }
                let index = self.index_of(guide.on_device(&mark.data, &mark.device));
                let previous = latest_by_item.insert(index, (position, mark));
                let since = previous.map_or(positions.start, |(position, _)| position);
                self.items[index].hold(since, position, &mark.have);
                self.items[index].events.push(event(position, mark));
            }
        }
        for (index, (position, mark)) in latest_by_item {
            // Nothing is known of a phrase once its test is over.
            if !mark.is_phrase {
                self.items[index].hold(position, positions.end - 1, &mark.left);
            }
        }
    }
}

impl PlanView {
    pub fn timeline(&self) -> Timeline {
        let mut histories = Histories::default();
        let mut start = 0;
        for group in &self.guide.setup_groups {
            let end = start + group.steps.len();
            histories.add_setup_group(start..end, &group.steps, &self.guide);
            start = end;
        }
        Timeline { waits: self.waits(), items: histories.items }
    }

    fn waits(&self) -> Vec<Wait> {
        let position_by_id: FxHashMap<Key, usize> = self.rows.iter().map(|row| Key::of(&row.id)).zip(0..).collect();
        let mut waits = Vec::new();
        for (to, step) in self.guide.steps().enumerate() {
            let Some(length) = step.test.wait else { continue };
            let awaited = step.test.after.iter().filter_map(|other| position_by_id.get(&Key::of(other)));
            let Some(&from) = awaited.filter(|&&position| position < to).max() else { continue };
            let filling = &self.rows[from + 1..to];
            let idle = self.rows[to].waiting;
            let mut description = format!("{} waits {length} after {}.", step.test.id, self.rows[from].id);
            if !filling.is_empty() {
                let ids = some_of(filling.iter().map(|row| &row.id));
                description += &format!(" Filled by {}: {ids}.", counted(filling.len(), "test"));
            }
            if idle > Millis(0) {
                description += &format!(" Idle for {idle}.");
            }
            waits.push(Wait { name: format!("{} waits {length}", step.test.id), from, to, idle, description });
        }
        waits
    }
}
