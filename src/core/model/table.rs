//! The records of one kind, in their listed order.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Id, Key, Link, same};

/// Where a record stands in its table. Only the order of the numbers matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Place(pub u64);

/// Cloning is cheap, so a search or a screen can keep the table that it started from.
#[derive(Debug, PartialEq)]
pub struct Table<T> {
    records: Arc<BTreeMap<(Place, Id), Arc<T>>>,
    by_id: Arc<FxHashMap<Id, (Place, Arc<T>)>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { records: Arc::default(), by_id: Arc::default() }
    }
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self { records: Arc::clone(&self.records), by_id: Arc::clone(&self.by_id) }
    }
}

impl<T> Table<T> {
    pub fn get(&self, id: Id) -> Option<&Arc<T>> {
        self.by_id.get(&id).map(|(_, record)| record)
    }

    pub fn place_of(&self, id: Id) -> Option<Place> {
        self.by_id.get(&id).map(|(place, _)| *place)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id, &Arc<T>)> {
        self.records.iter().map(|(&(_, id), record)| (id, record))
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Arc<T>> {
        self.records.values()
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// True until either table is changed.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.records, &other.records)
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = (Id, Place, &Arc<T>)> {
        self.records.iter().map(|(&(place, id), record)| (id, place, record))
    }

    pub(super) fn place_after_last(&self) -> Place {
        match self.records.last_key_value() {
            Some((&(last, _), _)) => Place(last.0.saturating_add(1)),
            None => Place(0),
        }
    }

    pub(super) fn insert(&mut self, id: Id, place: Place, record: Arc<T>) {
        if self.place_of(id) != Some(place) {
            self.remove(id);
        }
        Arc::make_mut(&mut self.by_id).insert(id, (place, record.clone()));
        Arc::make_mut(&mut self.records).insert((place, id), record);
    }

    pub(super) fn remove(&mut self, id: Id) {
        if let Some(place) = self.place_of(id) {
            Arc::make_mut(&mut self.by_id).remove(&id);
            Arc::make_mut(&mut self.records).remove(&(place, id));
        }
    }
}

/// A record that is known by a name, which no other of its kind has.
pub trait Named {
    fn name(&self) -> &str;
}

impl<T: Named> Table<T> {
    /// Looks at every record. For many names, use [`Self::by_name`].
    pub fn named(&self, name: &str) -> Option<(Id, &Arc<T>)> {
        self.iter().find(|(_, record)| same(record.name(), name))
    }

    pub fn by_name(&self) -> FxHashMap<Key, (Id, &Arc<T>)> {
        self.iter().map(|(id, record)| (Key::of(record.name()), (id, record))).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values().map(|record| record.name())
    }

    /// The record that a link leads to, unless it was removed or never listed.
    pub fn linked(&self, link: &Link<T>) -> Option<(Id, &Arc<T>)> {
        let id = link.id()?;
        Some((id, self.get(id)?))
    }

    pub fn link_to(&self, id: Id) -> Option<Link<T>> {
        Some(Link::new(Some(id), self.get(id)?.name()))
    }
}
