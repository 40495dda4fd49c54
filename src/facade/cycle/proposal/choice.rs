//! Which tests a new cycle is chosen from.

use rustc_hash::FxHashSet;

use crate::core::execution::ledger::CycleVerdicts;
use crate::core::execution::release::failures;
use crate::core::execution::summary::case_of;
use crate::core::execution::{choose, history};
use crate::core::model::{Id, Project, cell, same};
use crate::error::{Result, refuse};
use crate::facade::ProjectView;
use crate::facade::cycle::CycleForm;
use crate::facade::planning::{has_field, with_prerequisites};

/// What a new cycle is chosen by, beside the lines of its [`CycleForm`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct BuildChoice {
    /// The form's lines and `requirements` do not count then.
    pub is_for_all: bool,
    pub requirements: String,
    /// Keeps only the tests that have this, as in `Type = Smoke`.
    pub field: String,
    pub retests: bool,
    pub adds_new_and_changed: bool,
    pub change: String,
    pub time_box: String,
    pub puts_riskiest_first: bool,
}

/// How many tests each tick would add.
#[derive(Debug, Clone, Copy, Default)]
pub struct Additions {
    pub to_retest: usize,
    pub new_or_changed: usize,
}

pub(super) struct Chosen {
    /// By area, requirement and field.
    pub in_scope: FxHashSet<Id>,
    /// With the additions, the other parts of split tests, and all that those run after.
    pub all: FxHashSet<Id>,
}

impl ProjectView {
    pub fn additions(&self) -> Additions {
        let project = self.project();
        Additions {
            to_retest: failures::to_retest(project, &history::verdicts_by_cycle(project)).len(),
            new_or_changed: choose::new_or_changed(project).len(),
        }
    }
}

impl BuildChoice {
    pub(super) fn applied_to(&self, form: &CycleForm) -> CycleForm {
        CycleForm { rules: if self.is_for_all { Vec::new() } else { form.rules.clone() }, ..form.clone() }
    }

    pub(super) fn chosen(&self, project: &Project, form: &CycleForm, cycles: &[CycleVerdicts]) -> Result<Chosen> {
        let in_scope = self.scope(project, form)?;
        let mut tests = in_scope.clone();
        if self.retests {
            tests.extend(failures::to_retest(project, cycles));
        }
        if self.adds_new_and_changed {
            tests.extend(choose::new_or_changed(project));
        }
        if tests.is_empty() {
            refuse!("no test is chosen yet");
        }
        let cases: FxHashSet<Id> = tests.iter().map(|&test| case_of(project, test)).collect();
        let all_parts = project.tests.iter().map(|(id, _)| id).filter(|&id| cases.contains(&case_of(project, id)));
        Ok(Chosen { in_scope, all: with_prerequisites(project, all_parts) })
    }

    fn scope(&self, project: &Project, form: &CycleForm) -> Result<FxHashSet<Id>> {
        let choices = form.choices()?;
        let mut scope = FxHashSet::default();
        if self.is_for_all || !choices.rules.is_empty() {
            scope.extend(choose::tests_wanted_by(project, choices)?);
        }
        let requirements = if self.is_for_all { Vec::new() } else { cell::read_names(&self.requirements)? };
        for requirement in requirements {
            let mut covering =
                project.tests.iter().filter(|(_, it)| it.covers.iter().any(|own| same(own, &requirement))).peekable();
            if covering.peek().is_none() {
                refuse!("no test covers \"{requirement}\"");
            }
            scope.extend(covering.map(|(id, _)| id));
        }
        if !self.field.trim().is_empty() {
            let Some((heading, text)) = self.field.split_once('=') else {
                refuse!("type a field as its heading, = and its text: Type = Smoke");
            };
            scope.retain(|&id| project.tests.get(id).is_some_and(|test| has_field(test, heading, text)));
            if scope.is_empty() {
                refuse!("no chosen test has \"{}\" in a field \"{}\"", text.trim(), heading.trim());
            }
        }
        Ok(scope)
    }
}
