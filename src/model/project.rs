//! Everything that a project holds, and the one way in which it changes: a batch of puts and deletes.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::history::{FeedbackRound, NamedSelection, Run, RunStep, SavedPlan};
use super::{Answer, Cluster, Data, Key, Mapping, TestCase};

/// A record's permanent id. Ids grow, so their order is the listed order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Id(pub u64);

/// The records of one kind. Cloning is cheap, so a search or a screen can keep the table that it started from.
#[derive(Debug, PartialEq)]
pub struct Table<T>(Arc<BTreeMap<Id, Arc<T>>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Table<T> {
    pub fn get(&self, id: Id) -> Option<&Arc<T>> {
        self.0.get(&id)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id, &Arc<T>)> {
        self.0.iter().map(|(id, record)| (*id, record))
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Arc<T>> {
        self.0.values()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// True until either table is changed.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A record that is known by a name, which no other of its kind has.
pub trait Named {
    fn name(&self) -> &str;
}

impl<T: Named> Table<T> {
    pub fn named(&self, name: &str) -> Option<(Id, &Arc<T>)> {
        self.iter().find(|(_, record)| super::same(record.name(), name))
    }

    pub fn by_name(&self) -> FxHashMap<Key, (Id, &Arc<T>)> {
        self.iter().map(|(id, record)| (Key::of(record.name()), (id, record))).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values().map(|record| record.name())
    }
}

macro_rules! tables {
    ($($table:ident: $kind:ident $(by $name:ident)?,)*) => {
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct Project {
            $(pub $table: Table<$kind>,)*
        }

        #[derive(Debug, Clone, PartialEq)]
        pub enum Record {
            $($kind(Arc<$kind>),)*
        }

        $(impl From<$kind> for Record {
            fn from(record: $kind) -> Self {
                Self::$kind(Arc::new(record))
            }
        })*

        $($(impl Named for $kind {
            fn name(&self) -> &str {
                &self.$name
            }
        })?)*

        impl Project {
            pub fn records(&self) -> impl Iterator<Item = (Id, Record)> {
                std::iter::empty()$(.chain(self.$table.iter().map(|(id, record)| (id, Record::$kind(record.clone())))))*
            }

            fn last_id(&self) -> Id {
                [$(self.$table.0.keys().next_back().copied(),)*].into_iter().flatten().max().unwrap_or_default()
            }

            fn take(&mut self, id: Id) -> Option<Record> {
                $(if self.$table.0.contains_key(&id) {
                    return Arc::make_mut(&mut self.$table.0).remove(&id).map(Record::$kind);
                })*
                None
            }

            fn put(&mut self, id: Id, record: Record) {
                match record {
                    $(Record::$kind(record) => drop(Arc::make_mut(&mut self.$table.0).insert(id, record)),)*
                }
            }
        }
    };
}

tables! {
    tests: TestCase by id,
    data: Data by name,
    clusters: Cluster by name,
    answers: Answer by phrase,
    mappings: Mapping by header,
    plans: SavedPlan by name,
    selections: NamedSelection by name,
    runs: Run,
    run_steps: RunStep,
    rounds: FeedbackRound,
}

/// What one action of the user does. `None` deletes.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Change {
    pub label: String,
    pub edits: Vec<(Id, Option<Record>)>,
}

impl Project {
    /// Applies `change`, and gives the change that takes it back.
    pub fn apply(&mut self, change: Change) -> Change {
        let mut inverse = Vec::with_capacity(change.edits.len());
        for (id, record) in change.edits {
            inverse.push((id, self.take(id)));
            if let Some(record) = record {
                self.put(id, record);
            }
        }
        inverse.reverse();
        Change { label: change.label, edits: inverse }
    }

    pub fn draft(&self) -> Draft {
        Draft { project: self.clone(), last_id: self.last_id(), edits: Vec::new() }
    }
}

/// A change in the making, with the project as it would be afterwards.
pub struct Draft {
    project: Project,
    last_id: Id,
    edits: Vec<(Id, Option<Record>)>,
}

impl std::ops::Deref for Draft {
    type Target = Project;
    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Draft {
    /// Replaces the record at `id`, or adds one at the end.
    pub fn put(&mut self, id: Option<Id>, record: impl Into<Record>) -> Id {
        let id = id.unwrap_or_else(|| {
            self.last_id.0 += 1;
            self.last_id
        });
        let record = record.into();
        if self.project.take(id).as_ref() != Some(&record) {
            self.edits.push((id, Some(record.clone())));
        }
        self.project.put(id, record);
        id
    }

    pub fn delete(&mut self, id: Id) {
        if self.project.take(id).is_some() {
            self.edits.push((id, None));
        }
    }

    /// Rewrites the records of `table` that `concerns` picks.
    pub fn rewrite<T: Clone + Into<Record>>(
        &mut self,
        table: impl Fn(&Project) -> &Table<T>,
        concerns: impl Fn(&T) -> bool,
        edit: impl Fn(&mut T),
    ) {
        let picked: Vec<(Id, T)> = table(self)
            .iter()
            .filter(|(_, record)| concerns(record))
            .map(|(id, record)| (id, T::clone(record)))
            .collect();
        for (id, mut record) in picked {
            edit(&mut record);
            self.put(Some(id), record);
        }
    }

    pub fn into_change(self, label: impl Into<String>) -> Change {
        Change { label: label.into(), edits: self.edits }
    }
}
