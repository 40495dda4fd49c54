//! A row with no title has only its id, which an import may have given to another test since the file was handed out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Remarks;
use super::matching::{Match, Tests, has_text};
use super::rows::Block;
use crate::core::exchange::read::merge::id_in_source;
use crate::core::exchange::read::text::excerpt;
use crate::core::execution::list::cycle_names;
use crate::core::model::{Id, Key, Project, Renumbering, TestCase, phrase, same};
use crate::error::{Result, refuse};

/// Whether a file has the ids from before the tests were renumbered, or those of today.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ids {
    Old,
    New,
}

/// Where a row may mean either of two tests and `ids` does not say which, a cycle that is older than the renumbering
/// refuses it, and a later one takes today's. `cycle` is the permanent name.
pub fn settle(
    blocks: &[Block],
    matches: &mut [Match],
    tests: &Tests,
    project: &Project,
    cycle: Option<&str>,
    ids: Option<Ids>,
    remarks: &mut Remarks,
) -> Result<()> {
    let Some(last) = project.renumberings.values().next_back() else { return Ok(()) };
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
    let is_older_cycle = cycles_before < last.cycles;
    // Those since the cycle was made, or else those that came last, with no cycle between them.
    let least_cycles = if is_older_cycle { cycles_before + 1 } else { last.cycles };
    let in_question = project.renumberings.values().map(AsRef::as_ref).skip_while(|it| it.cycles < least_cycles);
    let Some(old_tests) = tests_before(in_question.collect(), &in_file) else {
        if ids == Some(Ids::Old)
            && let Some(added) = last.added_ids.iter().find(|id| in_file.contains(&Key::of(id)))
        {
            refuse!("nothing was recorded, because the file cannot have the old ids: no test had the id {added} then");
        }
        return Ok(());
    };

    let test_of = |record: Option<Id>| project.tests.get(record?).map(AsRef::as_ref);
    let mut first_by_steps = None;
    let mut first_in_doubt = None;
    for (block, found) in blocks.iter().zip(matches) {
        let id = id_in_project(block, found, project);
        let Some(&old) = old_tests.get(&Key::of(id)).filter(|_| !titled.contains(&Key::of(id))) else { continue };
        if found.test() == Some(old) {
            continue;
        }
        let (was, is) = (test_of(Some(old)), test_of(found.test()));
        let [has_old_steps, has_new_steps] = [was, is].map(|test| test.is_some_and(|test| has_steps_of(block, test)));
        let steps_tell = has_old_steps != has_new_steps;
        let is_old = if steps_tell { has_old_steps } else { ids == Some(Ids::Old) };
        if is_old {
            *found = if was.is_some() { Match::Test(old) } else { Match::Removed };
        }
        if block.entries.iter().any(|entry| entry.status.is_some()) {
            let old_name = was.map_or("a test that is gone".to_owned(), |test| name_beside(test, is));
            let new_name = is.map_or("no test".to_owned(), |test| name_beside(test, was));
            let change = format!("an import has changed the ids: {id} was {old_name} and is now {new_name}");
            if !steps_tell {
                first_in_doubt.get_or_insert((&block.place, change));
            } else if is_old {
                first_by_steps.get_or_insert((&block.place, change));
            }
        }
    }
    if let Some((place, change)) = first_by_steps {
        remarks.doubt(place, format!("rows are taken by their steps, since {change}"));
    }
    if let Some((place, change)) = first_in_doubt.filter(|_| ids.is_none()) {
        if is_older_cycle {
            refuse!(
                "{place}: nothing was recorded, because it has no title and {change}. Say whether the file has the old \
                 ids or the new (--ids old, --ids new)"
            );
        }
        if cycles_before == last.cycles {
            remarks.doubt(place, format!("taken by today's ids, though {change}. An older file needs --ids old"));
        }
    }
    Ok(())
}

/// The test that each changed id meant before these renumberings. It goes back only as far as all the file's ids were
/// in use, and is `None` if the file is newer than all of them.
fn tests_before(renumberings: Vec<&Renumbering>, in_file: &FxHashSet<Key>) -> Option<FxHashMap<Key, Id>> {
    let mut tests = FxHashMap::default();
    let mut not_in_use = FxHashSet::default();
    let mut earliest = None;
    for renumbering in renumberings.into_iter().rev() {
        not_in_use.extend(renumbering.added_ids.iter().map(|id| Key::of(id)));
        for (id, test) in &renumbering.old_ids {
            not_in_use.remove(&Key::of(id));
            tests.insert(Key::of(id), *test);
        }
        if not_in_use.is_disjoint(in_file) {
            earliest = Some(tests.clone());
        }
    }
    earliest
}

/// A cell has the test's steps as they were imported, or the first of them.
fn has_steps_of(block: &Block, test: &TestCase) -> bool {
    let first_step = phrase::key(test.steps.first().map_or("", |step| &step.action));
    let is_of_steps = |cell: &String| has_text(test, cell) && phrase::key(cell).contains(&first_step);
    !first_step.is_empty() && block.naming.cells.iter().any(is_of_steps)
}

/// For messages: its title, or else a step that `other` lacks.
fn name_beside(test: &TestCase, other: Option<&TestCase>) -> String {
    if !test.description.is_empty() {
        return excerpt(&test.description);
    }
    let other_steps = other.map_or(&[][..], |other| &other.steps);
    let own_step = test.steps.iter().find(|step| other_steps.iter().all(|it| it.action != step.action));
    own_step.map_or(format!("today's {}", test.id), |step| excerpt(&step.action))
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
    cycle_names(project).iter().take_while(|name| cycle.is_none_or(|cycle| !same(name, cycle))).count()
}
