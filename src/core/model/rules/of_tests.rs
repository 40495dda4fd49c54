//! The rules for tests: each agrees with itself, and none waits for itself.

use rustc_hash::FxHashSet;

use super::{Circles, Violation};
use crate::core::model::{Id, Project, TestField};
use crate::error::Error;

pub fn check(project: &Project, touched: &[Id], circles: Circles, violations: &mut Vec<Violation>) {
    // Tests that are on no circle. With it, a long chain is walked once and not once for each test.
    let mut is_free = FxHashSet::default();
    for &id in touched {
        let Some(test) = project.tests.get(id) else { continue };
        for (field, error) in test.contradictions() {
            violations.push(Violation::new(id, field, error));
        }
        if circles == Circles::Refused && waits_for_itself(project, id, &mut is_free) {
            let error = Error::new(format!("one of these must itself run after {}", test.id));
            violations.push(Violation::new(id, TestField::After, error));
        }
    }
}

fn waits_for_itself(project: &Project, test: Id, is_free: &mut FxHashSet<Id>) -> bool {
    let mut to_visit = earlier_tests(project, test);
    if to_visit.iter().all(|earlier| is_free.contains(earlier)) {
        is_free.insert(test);
        return false;
    }
    let mut seen = FxHashSet::default();
    while let Some(earlier) = to_visit.pop() {
        if earlier == test {
            return true;
        }
        if !is_free.contains(&earlier) && seen.insert(earlier) {
            to_visit.extend(earlier_tests(project, earlier));
        }
    }
    // The test is on no circle, so no other test's circle can lead through it.
    is_free.insert(test);
    false
}

fn earlier_tests(project: &Project, test: Id) -> Vec<Id> {
    match project.tests.get(test) {
        Some(test) => test.after.iter().filter_map(|link| link.id()).collect(),
        None => Vec::new(),
    }
}
