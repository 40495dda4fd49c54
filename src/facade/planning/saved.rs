//! Plans that are kept in the project.

use std::sync::Arc;

use crate::core::model::{Id, Project, SavedPlan, TestCase, Transaction, some_of};
use crate::error::{Result, refuse};

pub fn is_outdated(project: &Project, plan: &SavedPlan) -> bool {
    SavedPlan::fingerprint(project, &plan.steps) != plan.fingerprint
}

pub(in crate::facade) fn tests_of(project: &Project, plan: &SavedPlan) -> Result<Vec<Arc<TestCase>>> {
    let mut tests = Vec::new();
    let mut gone = Vec::new();
    for step in &plan.steps {
        match project.tests.linked(&step.test) {
            Some((_, test)) => tests.push(test.clone()),
            None => gone.push(&step.test),
        }
    }
    if !gone.is_empty() {
        refuse!("the plan {} has tests that were removed since, so prioritize again: {}", plan.name, some_of(gone));
    }
    Ok(tests)
}

/// Replaces those of the same names. Gives the id of the last.
pub fn put_plans(transaction: &mut Transaction, plans: Vec<SavedPlan>) -> Option<Id> {
    let mut last = None;
    for plan in plans {
        let same_name = transaction.plans.named(&plan.name).map(|(id, _)| id);
        last = Some(transaction.put(same_name, plan));
    }
    last
}

#[cfg(test)]
impl crate::facade::Edit {
    pub fn save_plans(plans: Vec<SavedPlan>) -> Self {
        Self::new("save plan", |transaction| Ok(put_plans(transaction, plans)))
    }
}

impl super::Plan {
    #[cfg(test)]
    pub(crate) fn as_record(&self, name: &str) -> SavedPlan {
        self.to_saved(name)
    }
}
