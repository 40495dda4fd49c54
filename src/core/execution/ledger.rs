//! The only place that says which attempt counts. Every screen, history, report and hand-back asks here.
//!
//! As in Jujutsu's log of operations, an attempt names those that its writer saw. No computer's clock decides.

mod carried_over;

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::carried_over::{CycleVerdicts, Failure, carried_over, open_failures};
use crate::core::model::attempt::{Attempt, Made, TestText};
use crate::core::model::cycle::Status;
use crate::core::model::example::Outlines;
use crate::core::model::{Id, Key, Millis, Project, same};

/// The day on which summer time begins.
const SHORTEST_DAY: i64 = 23 * Millis::HOUR.0;

/// One test in one environment of a cycle, with all its attempts.
#[derive(Debug, Clone)]
pub struct Execution {
    pub test: Id,
    /// With the number that an outline's example has today.
    pub environment: String,
    /// In the order in which they were recorded, those that were taken back too.
    pub attempts: Vec<(Id, Arc<Attempt>)>,
}

/// The executions of one cycle that have an attempt.
#[derive(Debug, Default)]
pub struct Ledger {
    executions: Vec<Execution>,
    indices: FxHashMap<(Id, Key), usize>,
}

impl Ledger {
    /// `cycle` is the permanent name.
    pub fn of(project: &Project, cycle: &str) -> Self {
        let mut ledgers = Self::by_cycle(project, |attempt| same(&attempt.cycle, cycle));
        ledgers.remove(&Key::of(cycle)).unwrap_or_default()
    }

    /// `is_wanted` must take all the attempts of an execution or none.
    pub fn by_cycle(project: &Project, is_wanted: impl Fn(&Attempt) -> bool) -> FxHashMap<Key, Self> {
        let tests = LazyCell::new(|| project.tests.by_name());
        let mut outlines = Outlines::of(project);
        let mut ledgers: FxHashMap<Key, Self> = FxHashMap::default();
        for (id, attempt) in project.attempts.iter().filter(|(_, attempt)| is_wanted(attempt)) {
            let mut test = attempt.test.id().unwrap_or_default();
            // The same test may be here under another permanent id: typed on two computers, or again after a backup.
            if project.tests.get(test).is_none()
                && let Some(&(own_id, own)) = tests.get(&Key::of(&attempt.test))
                && attempt.text == Some(TestText::of(own).id())
            {
                test = own_id;
            }
            let environment = outlines.name_to_show(test, &attempt.environment);
            ledgers.entry(Key::of(&attempt.cycle)).or_default().add(test, environment, id, attempt);
        }
        ledgers
    }

    fn add(&mut self, test: Id, environment: String, id: Id, attempt: &Arc<Attempt>) {
        let index = *self.indices.entry((test, Key::of(&environment))).or_insert(self.executions.len());
        if index == self.executions.len() {
            self.executions.push(Execution { test, environment, attempts: Vec::new() });
        }
        self.executions[index].attempts.push((id, attempt.clone()));
    }

    pub fn get(&self, test: Id, environment: &str) -> Option<&Execution> {
        self.indices.get(&(test, Key::of(environment))).map(|&index| &self.executions[index])
    }

    pub fn status(&self, test: Id, environment: &str) -> Status {
        self.get(test, environment).map_or(Status::NotRun, Execution::status)
    }

    /// In the order of their first attempts.
    pub fn executions(&self) -> &[Execution] {
        &self.executions
    }
}

impl Execution {
    /// Those that were not taken back.
    pub fn kept(&self) -> impl DoubleEndedIterator<Item = &(Id, Arc<Attempt>)> {
        self.attempts.iter().filter(|(_, attempt)| !attempt.is_taken_back)
    }

    /// The attempts that none follows.
    pub fn standing(&self) -> Vec<&(Id, Arc<Attempt>)> {
        let mut speaking = Vec::new();
        for entry @ (_, attempt) in self.kept() {
            // "Not run" says nothing where it follows nothing.
            if attempt.outcome.verdict.is_some() || self.kept().any(|other| follows(attempt, other)) {
                speaking.push(entry);
            }
        }
        let mut standing = speaking.clone();
        standing.retain(|entry| !speaking.iter().any(|(_, other)| follows(other, entry)));
        // Dates in files can run against what their writers saw. Then none may hide another.
        if standing.is_empty() { speaking } else { standing }
    }

    /// The worst of those that none follows, and of several such the last.
    pub fn counting(&self) -> Option<&Arc<Attempt>> {
        // The usual case, which a year of cycles asks a million times.
        if let [(_, only)] = &self.attempts[..]
            && !only.is_taken_back
            && only.outcome.verdict.is_some()
        {
            return Some(only);
        }
        self.standing().into_iter().rev().map(|(_, attempt)| attempt).min_by_key(|attempt| attempt.status())
    }

    pub fn status(&self) -> Status {
        self.counting().map_or(Status::NotRun, |attempt| attempt.status())
    }

    /// Testers who had not seen each other gave different verdicts.
    pub fn is_disputed(&self) -> bool {
        let standing = self.standing();
        standing.iter().any(|(_, attempt)| attempt.status() != standing[0].1.status())
    }

    /// It both passed and failed, other than by a correction.
    pub fn is_flaky(&self) -> bool {
        let was_seen_to = |status| self.kept().any(|(_, attempt)| attempt.status() == status && !attempt.is_a_ruling());
        was_seen_to(Status::Pass) && was_seen_to(Status::Fail)
    }
}

fn follows(attempt: &Attempt, (other_id, other): &(Id, Arc<Attempt>)) -> bool {
    if is_dated_after(attempt, other) {
        return true;
    }
    if is_dated_after(other, attempt) {
        return false;
    }
    if attempt.made == Made::InFormat2 && other.made == Made::InFormat2 {
        return attempt.outcome.verdict.is_some() && attempt.ended() > other.ended();
    }
    attempt.follows.contains(other_id)
}

/// Both carry a date from a file. A time on the other's very day is not known to be later.
pub(super) fn is_dated_after(attempt: &Attempt, other: &Attempt) -> bool {
    let length = match (other.made, attempt.made) {
        (Made::OnDay, Made::OnDay) => SHORTEST_DAY,
        (Made::OnDay, _) => 24 * Millis::HOUR.0,
        _ => 1,
    };
    attempt.has_date_from_a_file()
        && other.has_date_from_a_file()
        && attempt.ended() >= other.ended().saturating_add(length)
}
