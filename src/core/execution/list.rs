//! The cycles as users know them. A title comes in, and the cycle's permanent name goes out. Renaming and removing
//! change only the cycle's own record, so they hold for verdicts that are still on their way.

use super::results::{count_verdicts, cycle_names, removed_cycles};
use crate::core::model::cycle::Cycle;
use crate::core::model::{Moment, Project, Transaction, nearest, now, same, some_of};
use crate::error::{Result, refuse};

#[derive(Debug, Clone)]
pub struct ListedCycle {
    pub name: String,
    /// No two in the list have the same.
    pub title: String,
}

/// Those that are not removed, the newest first.
pub fn all(project: &Project) -> Vec<ListedCycle> {
    let removed = removed_cycles(project);
    let mut cycles: Vec<ListedCycle> = Vec::new();
    for name in cycle_names(project).into_iter().rev() {
        if removed.iter().any(|removed| same(removed, &name)) {
            continue;
        }
        // A cycle may come back, or arrive from another computer, when its title is taken.
        let is_taken = |title: &str| cycles.iter().any(|cycle| same(&cycle.title, title));
        let title = first_free(project.title_of_cycle(&name), is_taken);
        cycles.push(ListedCycle { name, title });
    }
    cycles
}

pub fn find(project: &Project, title: &str) -> Result<ListedCycle> {
    let cycles = all(project);
    if let Some(known) = cycles.iter().find(|known| same(&known.title, title)) {
        return Ok(known.clone());
    }
    let titles = || cycles.iter().map(|cycle| cycle.title.as_str());
    match nearest(title, titles()) {
        None => refuse!("there is no cycle \"{title}\": nothing has been recorded in this project"),
        Some(nearest) if cycles.len() == 1 => refuse!("there is no cycle \"{title}\": the only one is \"{nearest}\""),
        Some(_) => refuse!("there is no cycle \"{title}\": the project has {}", some_of(titles())),
    }
}

/// "Week 1", or else "Week 1 (2)" and so on.
fn first_free(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut free = wanted.to_owned();
    let mut number = 1;
    while is_taken(&free) {
        number += 1;
        free = format!("{wanted} ({number})");
    }
    free
}

/// A record with no tests yet. Its name is its title, unless a renamed or removed cycle has that name.
pub(super) fn new_record(project: &Project, title: &str) -> Cycle {
    let names = cycle_names(project);
    let name = first_free(title.trim(), |name| names.iter().any(|known| same(known, name)));
    let mut cycle = Cycle { name, created: moment_for_new(project), ..Cycle::default() };
    set_title(&mut cycle, title);
    cycle
}

/// A cycle that is only the runs of a build has no record yet, and gets one with no tests.
pub(super) fn record_of(project: &Project, name: &str) -> Cycle {
    match project.cycles.get(Cycle::id_of(name)) {
        Some(cycle) => Cycle::clone(cycle),
        None => Cycle { name: name.to_owned(), created: moment_for_new(project), ..Cycle::default() },
    }
}

pub(super) fn put(transaction: &mut Transaction, cycle: Cycle) {
    transaction.put(Some(Cycle::id_of(&cycle.name)), cycle);
}

/// After the last cycle, even if the computer that made that has a clock that is ahead.
fn moment_for_new(project: &Project) -> Moment {
    now().max(project.cycles.values().next_back().map_or(0, |last| last.created.saturating_add(1)))
}

fn set_title(cycle: &mut Cycle, title: &str) {
    cycle.title = if title.trim() == cycle.name { String::new() } else { title.trim().to_owned() };
}

pub fn rename(transaction: &mut Transaction, title: &str, new_title: &str) -> Result<()> {
    if new_title.trim().is_empty() {
        refuse!("the cycle has no name");
    }
    let name = find(transaction, title)?.name;
    if find(transaction, new_title).is_ok_and(|other| other.name != name) {
        refuse!("there is a cycle {} already", new_title.trim());
    }
    let mut cycle = record_of(transaction, &name);
    set_title(&mut cycle, new_title);
    put(transaction, cycle);
    Ok(())
}

pub fn remove(transaction: &mut Transaction, title: &str) -> Result<()> {
    let name = find(transaction, title)?.name;
    let removed_with = Some(count_verdicts(transaction, &name));
    let cycle = Cycle { removed_with, ..record_of(transaction, &name) };
    put(transaction, cycle);
    Ok(())
}

pub fn restore(transaction: &mut Transaction, name: &str) {
    let cycle = Cycle { removed_with: None, ..record_of(transaction, name) };
    put(transaction, cycle);
}
