//! An edit in the making. Records go in unchecked; committing links them, checks every rule and gives a [`Change`].

use rustc_hash::FxHashSet;

use super::rules::{self, Circles, Violation};
use super::{Change, Cluster, Id, Key, Kind, Links, Listed, Place, Project, Record, Target};
use crate::error::Result;

/// Derefs to the project as edited so far, so that an edit can read its own writes.
pub struct Transaction {
    before: Project,
    project: Project,
    /// The records that were put or deleted, each once, in that order.
    touched: Vec<Id>,
    is_touched: FxHashSet<Id>,
    circles: Circles,
}

impl Project {
    pub fn begin(&self) -> Transaction {
        Transaction {
            before: self.clone(),
            project: self.clone(),
            touched: Vec::new(),
            is_touched: FxHashSet::default(),
            circles: Circles::Refused,
        }
    }
}

impl std::ops::Deref for Transaction {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Transaction {
    /// Replaces the record at `id`, or adds one at the end of its table.
    pub fn put(&mut self, id: Option<Id>, record: impl Into<Record>) -> Id {
        let id = id.unwrap_or_else(Id::random);
        let record = record.into();
        let place = match self.project.record(id) {
            Some(old) => old.place,
            None => self.project.place_for_new(&record),
        };
        self.put_listed(id, Listed { place, record });
        id
    }

    pub fn delete(&mut self, id: Id) {
        self.touch(id);
        self.project.delete(id);
    }

    /// Lists all the records of one table in this order. One that already stands late enough keeps its place, so that
    /// the change stays small.
    pub fn list_in_order(&mut self, ids: &[Id]) {
        let mut next_free = Place(0);
        for &id in ids {
            let Some(mut listed) = self.project.record(id) else { continue };
            if listed.place < next_free {
                listed.place = next_free;
                self.put_listed(id, listed.clone());
            }
            next_free = Place(listed.place.0.saturating_add(1));
        }
    }

    /// Lets tests run after each other in a circle. An import may, so that the circle can be mended in the window.
    pub fn allow_circles(&mut self) {
        self.circles = Circles::Allowed;
    }

    /// The rules that committing now would break. It takes `&mut` because rules are checked on linked records.
    pub fn violations(&mut self) -> Vec<Violation> {
        self.list_new_clusters();
        self.rename_values_with_their_settings();
        self.update_links();
        self.follow_answers();
        rules::newly_broken(&self.before, &self.project, &self.touched, self.circles)
    }

    /// The one gate that every edit passes.
    pub fn commit(mut self, label: impl Into<String>) -> Result<Change> {
        if let Some(violation) = self.violations().into_iter().next() {
            return Err(violation.into_error(&self.project));
        }
        self.keep_first_examples(&self.touched.clone(), &self.before.clone());
        let mut edits = Vec::new();
        for &id in &self.touched {
            let (old, new) = (self.before.record(id), self.project.record(id));
            // Links compare by name, so one that now leads to another record of that name would look unchanged.
            if old != new || linked_ids(&old) != linked_ids(&new) {
                edits.push((id, new));
            }
        }
        Ok(Change { label: label.into(), edits })
    }

    /// Gives every link its record's id and name. Committing does so too.
    pub fn update_links(&mut self) {
        // Cheap copies for the linker to borrow while `self` is written to.
        let project = self.project.clone();
        let before = self.before.clone();
        let linker = project.linker().after_editing(&before);
        // A changed name can matter to any record's links, touched or not.
        let records = if self.has_new_names() {
            project.records()
        } else {
            self.touched.iter().filter_map(|&id| Some((id, project.record(id)?))).collect()
        };
        for (id, mut listed) in records {
            let policy = listed.record.link_policy();
            if !linker.is_up_to_date(&listed.record, policy) {
                linker.update(&mut listed.record, policy);
                self.put_listed(id, listed);
            }
        }
    }

    /// A changed answer concerns every test, and a changed test only itself.
    fn follow_answers(&mut self) {
        let has_new_answers = !self.project.answers.is_same_as(&self.before.answers);
        if has_new_answers {
            let tests: Vec<Id> = self.project.tests.iter().map(|(id, _)| id).collect();
            self.write_answers(&tests, &self.before.clone());
        } else if !self.project.answers.is_empty() && !self.project.tests.is_same_as(&self.before.tests) {
            self.write_answers(&self.touched.clone(), &self.before.clone());
        }
    }

    fn put_listed(&mut self, id: Id, listed: Listed) {
        self.touch(id);
        self.project.put(id, listed);
    }

    fn touch(&mut self, id: Id) {
        if self.is_touched.insert(id) {
            self.touched.push(id);
        }
    }

    /// Whether a record that others may link to was added, renamed or removed.
    fn has_new_names(&self) -> bool {
        for &id in &self.touched {
            for target in [Target::Test, Target::Data, Target::Cluster, Target::Plan] {
                if self.before.name_of(target, id) != self.project.name_of(target, id) {
                    return true;
                }
            }
        }
        false
    }

    fn rename_values_with_their_settings(&mut self) {
        for id in self.touched.clone() {
            if let (Some(old), Some(new)) = (self.before.data.get(id).cloned(), self.project.data.get(id).cloned())
                && old.kind == Kind::Setting
                && old.name != new.name
            {
                self.rename_values(&old.name, &new.name);
            }
        }
    }

    /// A cluster comes into being when a test first names it.
    fn list_new_clusters(&mut self) {
        let mut known: FxHashSet<Key> = self.project.clusters.names().map(Key::of).collect();
        for id in self.touched.clone() {
            let Some(test) = self.project.tests.get(id) else { continue };
            if test.cluster.is_empty() || self.project.clusters.linked(&test.cluster).is_some() {
                continue;
            }
            if known.insert(Key::of(&test.cluster)) {
                let name = test.cluster.to_string();
                self.put(None, Cluster { name, description: String::new() });
            }
        }
    }
}

fn linked_ids(listed: &Option<Listed>) -> Vec<Option<Id>> {
    match listed {
        Some(listed) => listed.record.linked_ids(),
        None => Vec::new(),
    }
}
