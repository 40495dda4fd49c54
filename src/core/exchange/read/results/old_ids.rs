//! A row with no title has only its id, which an import may have given to another test since the file was handed out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Match, Tests};
use super::rows::Block;
use crate::core::exchange::read::merge::id_in_source;
use crate::core::exchange::read::text::excerpt;
use crate::core::model::cycle::Cycle;
use crate::core::model::{Id, Key, Moment, Project, same};
use crate::error::{Result, refuse};

/// Whether a file has the ids from before the tests were renumbered, or those of today.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ids {
    Old,
    New,
}

/// Refuses a row that may mean either of two tests, unless `ids` says which. `cycle` is the permanent name.
pub fn settle(
    blocks: &[Block],
    matches: &mut [Match],
    tests: &Tests,
    project: &Project,
    cycle: Option<&str>,
    ids: Option<Ids>,
) -> Result<()> {
    if ids == Some(Ids::New) || project.renumberings.is_empty() {
        return Ok(());
    }
    let mut in_file = FxHashSet::default();
    let mut titled = FxHashSet::default();
    for (block, found) in blocks.iter().zip(&*matches) {
        let naming = &block.naming;
        let id = Key::of(id_in_project(block, found, project));
        if (naming.is_title_sure && !naming.title.is_empty()) || tests.has_title(&naming.title) {
            titled.insert(id.clone());
        }
        in_file.insert(id);
    }
    let cycles_before = count_cycles_before(project, cycle);
    let mut old_tests: FxHashMap<Key, Id> = FxHashMap::default();
    for renumbering in project.renumberings.values() {
        let file_is_newer = renumbering.added_ids.iter().any(|id| in_file.contains(&Key::of(id)));
        // Also the first cycle after it, since recording an old file can be what makes that.
        let cycle_may_be_older = cycles_before <= renumbering.cycles;
        if ids == Some(Ids::Old) || (!file_is_newer && cycle_may_be_older) {
            old_tests.extend(renumbering.old_ids.iter().map(|(id, test)| (Key::of(id), *test)));
        }
    }
    for (block, found) in blocks.iter().zip(matches) {
        let id = id_in_project(block, found, project);
        let Some(&old) = old_tests.get(&Key::of(id)).filter(|_| !titled.contains(&Key::of(id))) else { continue };
        let says_something = block.entries.iter().any(|entry| entry.status.is_some());
        if ids == Some(Ids::Old) {
            *found = if project.tests.get(old).is_some() { Match::Test(old) } else { Match::Removed };
        } else if says_something && found.test() != Some(old) {
            let title_of = |test: Option<Id>| Some(excerpt(&project.tests.get(test?)?.description));
            let was = title_of(Some(old)).unwrap_or("a test that is gone".to_owned());
            let is = title_of(found.test()).unwrap_or("no test".to_owned());
            refuse!(
                "{}: nothing was recorded, because it has no title and an import has changed the ids: {id} was {was} \
                 and is now {is}. Say whether the file has the old ids or the new (--ids old, --ids new)",
                block.place
            );
        }
    }
    Ok(())
}

/// `login/TC001` where the row has `TC001`. A key in another tool stays as it is, since it moves with its test.
fn id_in_project<'a>(block: &'a Block, found: &Match, project: &'a Project) -> &'a str {
    let named = if block.naming.id.is_empty() { &block.naming.title } else { &block.naming.id };
    // A spreadsheet may have made 7 into 7.0.
    let is_named = |id: &str| same(id, named) || same(id, named.trim_end_matches(".0").trim_end_matches(",0"));
    match found.test().and_then(|test| project.tests.get(test)) {
        Some(test) if is_named(&test.id) || is_named(id_in_source(test)) => &test.id,
        _ => named,
    }
}

fn count_cycles_before(project: &Project, cycle: Option<&str>) -> usize {
    let record = cycle.and_then(|name| project.cycles.get(Cycle::id_of(name)));
    let created = record.map_or(Moment::MAX, |cycle| cycle.created);
    project.cycles.values().filter(|other| other.created < created).count()
}
