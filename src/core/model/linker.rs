//! Brings links up to date with a project: a typed name gets its record's id, and an id gets its record's name.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{Id, Key, Links, Named, Project, Table, Target, same};

/// What becomes of a link when its record is renamed or removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkPolicy {
    /// It takes the new name. Once its record is gone it is a bare name again, as if just typed.
    /// For what a tester registers, and for anything that comes from another project.
    Registered,
    /// It takes the new name. Once its record is gone it leads nowhere, even if another takes the name.
    /// For plans and selections.
    Saved,
    /// It keeps the name that the record had then. For what has happened, such as the steps of a run.
    History,
}

pub struct Linker<'a> {
    project: &'a Project,
    /// One map for each `Target`, made when it is first needed.
    ids_by_name: [OnceCell<FxHashMap<Key, Id>>; 4],
    /// The project before the edit. It tells a renaming that only changes letter case from a link typed that way.
    before: Option<&'a Project>,
}

impl Project {
    pub fn linker(&self) -> Linker<'_> {
        Linker { project: self, ids_by_name: Default::default(), before: None }
    }

    pub(super) fn name_of(&self, target: Target, id: Id) -> Option<&str> {
        Some(match target {
            Target::Test => self.tests.get(id)?.name(),
            Target::Data => self.data.get(id)?.name(),
            Target::Cluster => self.clusters.get(id)?.name(),
            Target::Plan => self.plans.get(id)?.name(),
        })
    }
}

impl<'a> Linker<'a> {
    pub(super) fn after_editing(self, before: &'a Project) -> Self {
        Self { before: Some(before), ..self }
    }

    /// Gives ids to the links that have none, and changes nothing else.
    pub fn bind(&self, holder: &mut impl Links) {
        self.update(holder, LinkPolicy::History);
    }

    pub fn update(&self, holder: &mut impl Links, policy: LinkPolicy) {
        holder.each_link_mut(&mut |target, id, name| {
            *id = self.current_id(target, *id, name, policy);
            if let Some(new_name) = self.new_name(target, *id, name, policy) {
                *name = new_name.to_owned();
            }
        });
    }

    pub fn is_up_to_date(&self, holder: &impl Links, policy: LinkPolicy) -> bool {
        let mut is_up_to_date = true;
        holder.each_link(&mut |target, id, name| {
            is_up_to_date &= self.current_id(target, id, name, policy) == id;
            is_up_to_date &= self.new_name(target, id, name, policy).is_none();
        });
        is_up_to_date
    }

    fn current_id(&self, target: Target, id: Option<Id>, name: &str, policy: LinkPolicy) -> Option<Id> {
        if let Some(id) = id
            && (policy != LinkPolicy::Registered || self.project.name_of(target, id).is_some())
        {
            return Some(id);
        }
        let ids = self.ids_by_name[target as usize].get_or_init(|| match target {
            Target::Test => ids_by_name(&self.project.tests),
            Target::Data => ids_by_name(&self.project.data),
            Target::Cluster => ids_by_name(&self.project.clusters),
            Target::Plan => ids_by_name(&self.project.plans),
        });
        ids.get(&Key::of(name)).copied()
    }

    fn new_name(&self, target: Target, id: Option<Id>, name: &str, policy: LinkPolicy) -> Option<&'a str> {
        let id = id?;
        let current = self.project.name_of(target, id)?;
        if policy == LinkPolicy::History || current == name {
            return None;
        }
        let earlier = self.before.and_then(|before| before.name_of(target, id));
        let was_renamed = earlier.is_some_and(|earlier| earlier != current);
        if was_renamed || !same(current, name) { Some(current) } else { None }
    }
}

fn ids_by_name<T: Named>(table: &Table<T>) -> FxHashMap<Key, Id> {
    table.iter().map(|(id, record)| (Key::of(record.name()), id)).collect()
}
