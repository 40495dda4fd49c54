//! Migrates format 1, in which ids were counted up and records named each other by text.
//!
//! The lines of such a file come in, and today's project goes out.

mod cells;
mod records;

use std::collections::BTreeMap;

pub use records::Stored;

use crate::core::model::{Change, Id, LinkPolicy, Links, Listed, Place, Project, Record, Target};
use crate::core::random::fingerprint;

/// Replays `edits`, each an id and the record to put there or none. Every copy of one project gets the same new ids.
pub fn migrate(project_id: u64, edits: impl Iterator<Item = (u64, Option<Stored>)>) -> Project {
    // Format 1 gave a removed record's id to the next one, of any kind, so only the last of each id counts.
    let last_records: BTreeMap<u64, Option<Stored>> = edits.collect();
    let new_id = |old_id: u64| fingerprint(project_id, old_id) as u64;
    let mut upgraded = Vec::new();
    for (old_id, stored) in last_records {
        if let Some(stored) = stored {
            upgraded.push((old_id, stored.upgrade(new_id)));
        }
    }
    super::format2::name_environments(upgraded.iter_mut().map(|(old_id, stored)| (new_id(*old_id), stored)));
    let mut records = Vec::new();
    for (old_id, stored) in upgraded {
        records.push((Id(new_id(old_id)), Some(Listed { place: Place(old_id), record: stored.into() })));
    }
    let unlinked = project_of(records.clone());
    let linker = unlinked.linker();
    // Format 1 counted its ids from 1, so no record has this one.
    let removed = Id(new_id(0));
    for listed in records.iter_mut().filter_map(|(_, listed)| listed.as_mut()) {
        linker.bind(&mut listed.record);
        mark_removed(&mut listed.record, removed);
    }
    project_of(records)
}

fn project_of(edits: Vec<(Id, Option<Listed>)>) -> Project {
    let mut project = Project::default();
    project.apply(Change { label: String::new(), edits });
    project
}

/// A plan or a run may name a test that is gone. No later test of that name may take its place.
fn mark_removed(record: &mut Record, removed: Id) {
    if record.link_policy() == LinkPolicy::Registered {
        return;
    }
    record.each_link_mut(&mut |target, id, _| {
        if id.is_none() && target != Target::Data {
            *id = Some(removed);
        }
    });
}
