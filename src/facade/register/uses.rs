//! The tests that need, make and destroy a data item.

use super::names::setting_and_value;
use crate::core::model::{Amount, Data, Entry, Id, Kind, TestCase, same};
use crate::facade::ProjectView;

/// Tests by their ids, in listed order.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Uses {
    pub needed_by: Vec<String>,
    pub none_needed_by: Vec<String>,
    /// They leave more of a count, or set a value.
    pub made_by: Vec<String>,
    /// They leave fewer of a count, or a setting unknown, or a value replaced.
    pub destroyed_by: Vec<String>,
    /// The names of the data whose recipes name it.
    pub recipes: Vec<String>,
}

enum Effect {
    Makes,
    Destroys,
}

/// A data item, or one value of a setting.
struct Subject {
    name: String,
    value: Option<String>,
    /// The counts that it lives within.
    outer: Vec<String>,
    is_held: bool,
}

impl ProjectView {
    /// It reads every test.
    pub fn uses_of(&self, record: Id) -> Uses {
        let project = self.project();
        let mut uses = Uses::default();
        let Some(data) = project.data.get(record) else { return uses };
        let subject = self.subject(data);
        for test in project.tests.values() {
            if test.needs.iter().any(|need| subject.is_named_in(need) && need.amount == Amount::Exactly(0)) {
                uses.none_needed_by.push(test.id.clone());
            }
            if subject.is_needed_by(test) {
                uses.needed_by.push(test.id.clone());
            }
            match subject.effect_of(test) {
                Some(Effect::Makes) => uses.made_by.push(test.id.clone()),
                Some(Effect::Destroys) => uses.destroyed_by.push(test.id.clone()),
                None => {}
            }
        }
        for other in project.data.values() {
            if other.needs.iter().chain(&other.leaves).any(|entry| subject.is_named_in(entry)) {
                uses.recipes.push(other.name.clone());
            }
        }
        uses
    }

    fn subject(&self, data: &Data) -> Subject {
        let table = &self.project().data;
        let outwards = std::iter::successors(table.linked(&data.within), |(_, outer)| table.linked(&outer.within));
        let outer = outwards.take(table.len()).map(|(_, outer)| outer.name.clone()).collect();
        if data.kind == Kind::Value {
            let (name, value) = setting_and_value(&data.name);
            return Subject { name, value: Some(value), outer, is_held: true };
        }
        Subject {
            name: data.name.clone(),
            value: None,
            outer,
            is_held: matches!(data.kind, Kind::Count | Kind::Setting),
        }
    }
}

impl Subject {
    fn is_named_in(&self, entry: &Entry) -> bool {
        match (&self.value, &entry.amount) {
            _ if !same(&entry.name, &self.name) => false,
            (None, _) => true,
            (Some(own), Amount::Value(value)) => same(own, value),
            (Some(_), _) => false,
        }
    }

    fn is_needed_by(&self, test: &TestCase) -> bool {
        test.needs.iter().any(|need| self.is_named_in(need) && need.amount != Amount::Exactly(0))
            || test.setups.iter().any(|setup| same(&setup.name, &self.name))
            || test.resources.iter().any(|resource| same(resource, &self.name))
    }

    /// What a test lists of the data itself stands above a reset, and above what it does to an outer count.
    fn effect_of(&self, test: &TestCase) -> Option<Effect> {
        if let Some(left) = test.leaves.iter().rfind(|left| same(&left.name, &self.name)) {
            let needed = match test.needs.iter().find(|need| need.is_about_the_same(left)).map(|need| &need.amount) {
                Some(Amount::Exactly(count) | Amount::AtLeast(count)) => *count,
                _ => 0,
            };
            return match left.amount {
                Amount::Fewer(_) | Amount::Exactly(0) | Amount::Unknown => Some(Effect::Destroys),
                Amount::Exactly(count) if count < needed => Some(Effect::Destroys),
                Amount::Exactly(count) if count == needed => None,
                _ if self.is_named_in(left) => Some(Effect::Makes),
                _ => Some(Effect::Destroys),
            };
        }
        let wipes = |entry: &Entry| match entry.amount {
            Amount::Reset => self.is_held,
            Amount::Exactly(0) | Amount::Fewer(_) => self.outer.iter().any(|outer| same(outer, &entry.name)),
            _ => false,
        };
        if test.needs.iter().chain(&test.leaves).any(wipes) { Some(Effect::Destroys) } else { None }
    }
}
