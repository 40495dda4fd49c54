//! The cycles as users know them, by title. Records know a cycle by a permanent name, so renaming and removing hold for
//! verdicts that are still on their way.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use crate::core::model::attempt::Made;
use crate::core::model::cycle::Cycle;
use crate::core::model::{Key, Moment, Project, Transaction, nearest, now, same, some_of};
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
    let mut cycles = Vec::new();
    let mut taken = FxHashSet::default();
    for name in cycle_names(project).into_iter().rev() {
        if removed.iter().any(|removed| same(removed, &name)) {
            continue;
        }
        // A cycle may come back, or arrive from another computer, when its title is taken.
        let title = first_free(project.title_of_cycle(&name), &taken);
        taken.insert(Key::of(&title));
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

pub fn check_is_free(project: &Project, title: &str) -> Result<()> {
    if title.trim().is_empty() {
        refuse!("the cycle has no name");
    }
    if find(project, title).is_ok() {
        refuse!("there is a cycle {} already", title.trim());
    }
    Ok(())
}

/// `wanted`, with a number if a cycle has that title.
pub fn free_title(project: &Project, wanted: &str) -> String {
    first_free(wanted.trim(), &all(project).iter().map(|cycle| Key::of(&cycle.title)).collect())
}

/// The names of the cycles that were removed. One that has got a verdict since is back, so that none is hidden unseen.
pub fn removed_cycles(project: &Project) -> Vec<&str> {
    let mut names = Vec::new();
    for cycle in project.cycles.values() {
        if cycle.removed_with.is_some_and(|known| count_verdicts(project, &cycle.name) <= known) {
            names.push(cycle.name.as_str());
        }
    }
    names
}

/// All that were ever given, so that a correction makes it grow too.
pub fn count_verdicts(project: &Project, cycle: &str) -> usize {
    let mut count = 0;
    for attempt in project.attempts.values().filter(|attempt| same(&attempt.cycle, cycle)) {
        // A cycle that format 2 removed holds a count without these.
        let was_overwritten = attempt.is_taken_back && attempt.made == Made::InFormat2;
        count += usize::from(attempt.outcome.verdict.is_some() && !was_overwritten);
    }
    count
}

/// The name of every cycle, removed or not, the oldest first.
pub fn cycle_names(project: &Project) -> Vec<String> {
    let mut names = Names::default();
    for (_, name) in moments_of_making(project) {
        names.index_of(name);
    }
    names.list
}

/// In order. A cycle whose tests were never chosen, or whose record has not arrived, dates from its first run or verdict.
fn moments_of_making(project: &Project) -> Vec<(Moment, &str)> {
    let mut first_heard_of: FxHashMap<&str, Moment> = FxHashMap::default();
    let of_runs = project.runs.values().map(|run| (run.cycle.as_str(), run.started));
    let attempts = project.attempts.values().filter(|attempt| !attempt.is_taken_back);
    for (name, moment) in of_runs.chain(attempts.map(|attempt| (attempt.cycle.as_str(), attempt.ended()))) {
        let first = first_heard_of.entry(name).or_insert(moment);
        *first = moment.min(*first);
    }
    first_heard_of.retain(|name, _| project.chosen_cycle(name).is_none());
    let mut moments: Vec<(Moment, &str)> = first_heard_of.into_iter().map(|(name, moment)| (moment, name)).collect();
    moments.extend(project.cycles.values().map(|cycle| (cycle.created, cycle.name.as_str())));
    moments.sort_unstable();
    moments
}

/// "Week 1", or else "Week 1 (2)" and so on.
fn first_free(wanted: &str, taken: &FxHashSet<Key>) -> String {
    let mut free = wanted.to_owned();
    let mut number = 1;
    while taken.contains(&Key::of(&free)) {
        number += 1;
        free = format!("{wanted} ({number})");
    }
    free
}

/// A record with no tests yet. Its name is its title, unless a renamed or removed cycle has that name.
pub(super) fn new_record(project: &Project, title: &str) -> Cycle {
    let name = first_free(title.trim(), &cycle_names(project).iter().map(|name| Key::of(name)).collect());
    let mut cycle = Cycle { name, created: moment_for_new(project), ..Cycle::default() };
    set_title(&mut cycle, title);
    cycle
}

/// A cycle that has no record yet gets one with no tests, and keeps its place among the others.
pub(super) fn record_of(project: &Project, name: &str) -> Cycle {
    let cycle = match project.cycles.get(Cycle::id_of(name)) {
        Some(cycle) => Cycle::clone(cycle),
        None => Cycle { name: name.to_owned(), ..Cycle::default() },
    };
    let made = moments_of_making(project).into_iter().find(|(_, known)| same(known, name));
    Cycle { created: made.map_or_else(|| moment_for_new(project), |(moment, _)| moment), ..cycle }
}

pub(super) fn put(transaction: &mut Transaction, cycle: Cycle) {
    transaction.put(Some(Cycle::id_of(&cycle.name)), cycle);
}

/// After the last cycle, even if the computer that made that has a clock that is ahead.
fn moment_for_new(project: &Project) -> Moment {
    now().max(moments_of_making(project).last().map_or(0, |(last, _)| last.saturating_add(1)))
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
