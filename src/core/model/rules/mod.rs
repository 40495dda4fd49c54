//! The rules that keep a project whole, and what an edit breaks of them.

mod of_data;
mod of_tests;

use rustc_hash::{FxHashMap, FxHashSet};

pub use of_data::kind_clash;

use super::form::Field;
use super::{Id, Key, Named, Project, Table, limits};
use crate::error::Error;

/// Whether tests may run after each other in a circle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Circles {
    Refused,
    Allowed,
}

/// A broken rule, with the record and the field that a user would mend it in.
#[derive(Debug, Clone)]
pub struct Violation {
    pub record: Id,
    /// The field's column in the sheets.
    pub column: &'static str,
    pub error: Error,
}

impl Violation {
    pub(super) fn new(record: Id, field: impl Field, error: Error) -> Self {
        Self { record, column: field.column(), error }
    }

    /// The message, led by the name of the test or the data.
    pub fn into_error(self, project: &Project) -> Error {
        if let Some(test) = project.tests.get(self.record) {
            return self.error.prefixed(format_args!("test {}, column {}: ", test.id, self.column));
        }
        if let Some(data) = project.data.get(self.record) {
            return self.error.prefixed(format_args!("{}, column {}: ", data.name, self.column));
        }
        self.error
    }
}

/// A record that an earlier release wrote may break a rule of today's. That does not block edits that leave it so.
pub(super) fn newly_broken(before: &Project, after: &Project, touched: &[Id], circles: Circles) -> Vec<Violation> {
    let mut violations = broken(after, touched, circles);
    if !violations.is_empty() {
        let old: FxHashSet<_> = broken(before, touched, circles).iter().map(|old| (old.record, old.column)).collect();
        violations.retain(|new| !old.contains(&(new.record, new.column)));
    }
    violations
}

fn broken(project: &Project, touched: &[Id], circles: Circles) -> Vec<Violation> {
    let mut violations = Vec::new();
    check_names(&project.tests, "id", touched, &mut violations);
    check_names(&project.data, "name", touched, &mut violations);
    check_names(&project.clusters, "name", touched, &mut violations);
    check_names(&project.plans, "name", touched, &mut violations);
    check_names(&project.selections, "name", touched, &mut violations);
    check_size(&project.tests, "id", (limits::TESTS, "tests"), &mut violations);
    check_size(&project.data, "name", (limits::DATA, "data"), &mut violations);
    of_tests::check(project, touched, circles, &mut violations);
    of_data::check(project, touched, &mut violations);
    violations
}

/// Every record has a name, which no other of its kind has.
fn check_names<T: Named>(table: &Table<T>, column: &'static str, touched: &[Id], violations: &mut Vec<Violation>) {
    if touched.iter().all(|&id| table.get(id).is_none()) {
        return;
    }
    let mut holders: FxHashMap<Key, usize> = FxHashMap::default();
    for name in table.names() {
        *holders.entry(Key::of(name)).or_default() += 1;
    }
    for &id in touched {
        let Some(record) = table.get(id) else { continue };
        let name = record.name().trim();
        if name.is_empty() {
            violations.push(Violation { record: id, column, error: Error::new(format!("the {column} is missing")) });
        } else if holders[&Key::of(name)] > 1 {
            violations.push(Violation {
                record: id,
                column,
                error: Error::new(format!("\"{name}\" is there already")),
            });
        }
    }
}

fn check_size<T>(table: &Table<T>, column: &'static str, limit: (usize, &str), violations: &mut Vec<Violation>) {
    let (most, what) = limit;
    if let Err(error) = limits::at_most(table.len(), most, what)
        && let Some((last, _)) = table.iter().next_back()
    {
        violations.push(Violation { record: last, column, error });
    }
}
