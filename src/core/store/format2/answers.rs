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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::model::{Answer, Meaning, Model, PlacedTest, cell};
    use crate::testing::project;

    #[test]
    fn answers_move_into_their_tests_and_a_current_plan_stays_current() {
        let sheet = |needs: &str, after: &str| {
            project(&[&format!(
                "id,preconditions,needs,after,surveyed\nA,,,,\nB,Online; Books are lent,{needs},{after},no\n"
            )])
        };
        let mut old = sheet("", "A").begin();
        for (phrase, meaning, text) in [("Online", "after", "A"), ("Books are lent", "needs", "2 Loan")] {
            old.put(None, Answer { phrase: phrase.into(), meaning: Meaning::parse(meaning, text).unwrap() });
        }
        let steps = vec![PlacedTest { test: "B".into(), setup_group: 0, closure_group: 0, devices: Vec::new() }];
        let mut as_format_2_saw_it = sheet("2 Loan", "A").begin();
        let (id, test) = as_format_2_saw_it.tests.named("B").map(|(id, test)| (id, TestCase::clone(test))).unwrap();
        as_format_2_saw_it.put(Some(id), TestCase { after: vec!["A".into(), "A".into()], surveyed: true, ..test });
        let fingerprint = SavedPlan::fingerprint(&as_format_2_saw_it, &steps);
        let (start, tester, picks, pins) = Default::default();
        let (name, model) = ("Plan".into(), Model::Stateful);
        old.put(None, SavedPlan { name, model, start, tester, steps, picks, pins, fingerprint });

        let new = write_into_tests(Project::clone(&old));
        let (_, test) = new.tests.named("B").unwrap();
        assert_eq!((cell::write(&test.needs), cell::write(&test.after)), ("2 Loan".into(), "A".into()));
        assert!(new.plans.values().all(|plan| plan.fingerprint == SavedPlan::fingerprint(&new, &plan.steps)));
        assert_eq!(write_into_tests(Project::clone(&old)), new);
    }
}
