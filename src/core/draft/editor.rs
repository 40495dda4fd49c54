//! Puts readers' claims and items into the draft, without touching what a person has decided.

use rustc_hash::{FxHashMap, FxHashSet};

use super::text;
use super::vocabulary::setting_of;
use crate::core::model::draft::{Claim, DraftItem, Reader, Reading};
use crate::core::model::{Id, Key, Project, Transaction};

/// For each test that has one, its reading with the reading's own id.
pub fn readings_by_test(project: &Project) -> FxHashMap<Id, (Id, &Reading)> {
    let mut readings = FxHashMap::default();
    for (id, reading) in project.readings.iter() {
        if let Some((test, _)) = project.tests.linked(&reading.test) {
            readings.insert(test, (id, reading.as_ref()));
        }
    }
    readings
}

/// An edit of the draft, with indices that spare a search for each record.
pub struct Editor<'a> {
    pub transaction: &'a mut Transaction,
    reading_of_test: FxHashMap<Id, Id>,
    item_by_name: FxHashMap<Key, Id>,
}

impl<'a> Editor<'a> {
    pub fn new(transaction: &'a mut Transaction) -> Self {
        let reading_of_test = readings_by_test(transaction).into_iter().map(|(test, (id, _))| (test, id)).collect();
        let item_by_name = transaction.draft_items.iter().map(|(id, item)| (Key::of(&item.data.name), id)).collect();
        Self { transaction, reading_of_test, item_by_name }
    }

    /// An empty one where the test has none yet.
    pub fn reading(&self, test: Id) -> Reading {
        match self.reading_of_test.get(&test).and_then(|&id| self.transaction.readings.get(id)) {
            Some(reading) => Reading::clone(reading),
            None => Reading::of(self.transaction, test),
        }
    }

    pub fn put_reading(&mut self, test: Id, reading: Reading) {
        let id = self.transaction.put(self.reading_of_test.get(&test).copied(), reading);
        self.reading_of_test.insert(test, id);
    }

    /// Replaces what was read from the test's text before, but for claims that have been decided.
    pub fn record_reading(&mut self, test: Id, reader: Reader, claims: Vec<Claim>, faults: Vec<String>) {
        let Some(checksum) = self.transaction.tests.get(test).map(|test| text::checksum(test)) else { return };
        let mut reading = self.reading(test);
        if reading.text_checksum != Some(checksum) || reading.reader != reader {
            reading.answers = 0;
        }
        reading.claims.retain(|claim| !claim.is_open() || claim.reader > Reader::Assistant);
        let decided: Vec<Claim> = reading.claims.iter().filter(|claim| !claim.is_open()).cloned().collect();
        for claim in claims {
            let is_settled = decided.iter().any(|earlier| {
                if earlier.is_rejected() {
                    earlier.statement.says_the_same_as(&claim.statement)
                } else {
                    earlier.statement.competes_with(&claim.statement)
                }
            });
            let is_repeat = reading.claims.iter().any(|other| other.statement.says_the_same_as(&claim.statement));
            if !is_settled && !is_repeat {
                reading.claims.push(claim);
            }
        }
        if reader == Reader::Assistant {
            reading.answers = reading.answers.saturating_add(1);
        }
        reading.reader = reader;
        reading.text_checksum = Some(checksum);
        reading.faults = faults;
        reading.is_to_read_again = false;
        reading.is_reviewed = false;
        self.put_reading(test, reading);
    }

    pub fn item(&self, name: &str) -> Option<(Id, DraftItem)> {
        let &id = self.item_by_name.get(&Key::of(name))?;
        Some((id, DraftItem::clone(self.transaction.draft_items.get(id)?)))
    }

    /// An item that a person has looked at, or that a better reader proposed, stays as it is.
    pub fn propose_item(&mut self, item: DraftItem) {
        let known = self.item(&item.data.name);
        if known.as_ref().is_some_and(|(_, known)| known.reader > item.reader) {
            return;
        }
        let name = Key::of(&item.data.name);
        let id = self.transaction.put(known.map(|(id, _)| id), item);
        self.item_by_name.insert(name, id);
    }

    /// An assistant's vocabulary stays, since tests that are read later may use it.
    pub fn drop_unclaimed_items(&mut self) {
        let mut claimed = FxHashSet::default();
        for claim in self.transaction.readings.values().flat_map(|reading| &reading.claims) {
            if let Some((name, _)) = claim.statement.data()
                && !claim.is_rejected()
            {
                claimed.insert(Key::of(name));
            }
        }
        for (id, item) in self.transaction.draft_items.clone().iter() {
            if item.reader == Reader::BuiltIn && !claimed.contains(&Key::of(&setting_of(&item.data))) {
                self.item_by_name.remove(&Key::of(&item.data.name));
                self.transaction.delete(id);
            }
        }
    }
}
