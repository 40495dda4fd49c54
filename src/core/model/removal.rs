//! Removes records with what belongs to them, unless something that stays uses one.

use rustc_hash::FxHashSet;

use super::{Answer, Id, Link, Links, Meaning, NamedSelection, Project, TestCase, Transaction, some_of};
use crate::error::{Result, refuse};

impl Project {
    /// The tests, data and answered phrases that name a data item.
    pub fn users_of_data(&self, data: Id) -> Vec<String> {
        let mut users = Vec::new();
        for test in self.tests.values().filter(|test| test.links_to(data)) {
            users.push(test.id.clone());
        }
        for other in self.data.values().filter(|other| other.links_to(data)) {
            users.push(other.name.clone());
        }
        for answer in self.answers.values().filter(|answer| answer.links_to(data)) {
            users.push(format!("the phrase \"{}\"", answer.phrase));
        }
        users
    }
}

fn leads_to_any<T>(link: &Link<T>, ids: &FxHashSet<Id>) -> bool {
    link.id().is_some_and(|id| ids.contains(&id))
}

impl Transaction {
    pub fn remove(&mut self, ids: &[Id]) -> Result<()> {
        self.update_links();
        let before = Project::clone(self);
        let removed: FxHashSet<Id> = ids.iter().copied().collect();
        for &id in ids {
            self.delete(id);
            if let Some(setting) = before.data.get(id) {
                for (value, _) in before.value_rows(&setting.name) {
                    self.delete(value);
                }
            }
        }
        self.refuse_if_used(&before, ids)?;
        self.remove_from_tests(&removed);
        self.remove_from_selections(&removed);
        self.remove_from_answers(&removed);
        for (id, reading) in before.readings.iter() {
            if leads_to_any(&reading.test, &removed) {
                self.delete(id);
            }
        }
        Ok(())
    }

    fn refuse_if_used(&self, before: &Project, ids: &[Id]) -> Result<()> {
        let mut used: FxHashSet<Id> = FxHashSet::default();
        for test in self.tests.values() {
            used.extend(test.after.iter().filter_map(Link::id));
        }
        for &id in ids {
            if let Some(test) = before.tests.get(id)
                && used.contains(&id)
            {
                let waiting = self.tests.values().filter(|other| other.after.links_to(id));
                refuse!("{} is in use: {} must run after it", test.id, some_of(waiting.map(|other| &other.id)));
            }
            if let Some(data) = before.data.get(id) {
                let users = self.users_of_data(id);
                if !users.is_empty() {
                    refuse!("{} is in use by {}", data.name, some_of(users));
                }
            }
        }
        Ok(())
    }

    fn remove_from_tests(&mut self, removed: &FxHashSet<Id>) {
        for (id, old) in self.tests.clone().iter() {
            if leads_to_any(&old.cluster, removed) || leads_to_any(&old.continues, removed) {
                let mut test = TestCase::clone(old);
                if leads_to_any(&test.cluster, removed) {
                    test.cluster = Link::default();
                }
                if leads_to_any(&test.continues, removed) {
                    test.continues = Link::default();
                }
                self.put(Some(id), test);
            }
        }
    }

    fn remove_from_selections(&mut self, removed: &FxHashSet<Id>) {
        for (id, old) in self.selections.clone().iter() {
            if old.tests.iter().any(|test| leads_to_any(test, removed)) {
                let mut selection = NamedSelection::clone(old);
                selection.tests.retain(|test| !leads_to_any(test, removed));
                self.put(Some(id), selection);
            }
        }
    }

    /// A phrase that only said "run X first" is open again once X is gone.
    fn remove_from_answers(&mut self, removed: &FxHashSet<Id>) {
        for (id, answer) in self.answers.clone().iter() {
            let Meaning::After(tests) = &answer.meaning else { continue };
            let kept: Vec<_> = tests.iter().filter(|test| !leads_to_any(test, removed)).cloned().collect();
            if kept.is_empty() {
                self.delete(id);
            } else if kept.len() < tests.len() {
                self.put(Some(id), Answer { phrase: answer.phrase.clone(), meaning: Meaning::After(kept) });
            }
        }
    }
}
