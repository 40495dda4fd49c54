//! Format 2 laid the answers for phrases over each test whenever it was used. They are now written into the tests.

use crate::core::model::draft::Statement;
use crate::core::model::phrase::{self, Answers};
use crate::core::model::{Id, Project, SavedPlan, TestCase, same};

pub fn write_into_tests(old: Project) -> Project {
    if old.answers.is_empty() {
        return old;
    }
    let tests: Vec<Id> = old.tests.iter().map(|(id, _)| id).collect();
    let mut transaction = old.begin();
    transaction.write_answers(&tests, &old);
    let as_planned = with_repeats(&old, &transaction);
    for (id, plan) in old.plans.iter() {
        if plan.fingerprint == SavedPlan::fingerprint(&as_planned, &plan.steps) {
            let fingerprint = SavedPlan::fingerprint(&transaction, &plan.steps);
            transaction.put(Some(id), SavedPlan { fingerprint, ..SavedPlan::clone(plan) });
        }
    }
    Project::clone(&transaction)
}

/// The tests as format 2 saw them: it named a resource or an earlier test again for each phrase that asked for it.
fn with_repeats(old: &Project, new: &Project) -> Project {
    let answers = Answers::of(old);
    let mut transaction = new.begin();
    for (id, old_test) in old.tests.iter().filter(|(_, test)| !test.surveyed) {
        let Some(new_test) = new.tests.get(id) else { continue };
        let (resources, after) = (old_test.resources.clone(), old_test.after.clone());
        let mut test = TestCase { resources, after, ..TestCase::clone(new_test) };
        for stated in phrase::split(&test.preconditions).into_iter().chain(phrase::hints(old_test)) {
            for statement in answers.statements_for(&stated) {
                match &statement {
                    Statement::After(earlier) if !same(earlier, &test.id) => statement.add_to(&mut test),
                    Statement::Resource(_) => statement.add_to(&mut test),
                    _ => {}
                }
            }
        }
        transaction.put(Some(id), test);
    }
    Project::clone(&transaction)
}
