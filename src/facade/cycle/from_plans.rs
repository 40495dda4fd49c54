//! The one way from a plan to a run: a cycle, with each plan as a tester's share.

use super::CycleForm;
use crate::core::execution::choose::note_planning;
use crate::core::execution::from_plans::{PlannedShare, make_cycle};
use crate::core::execution::list;
use crate::core::execution::summary::tracker_of;
use crate::core::model::cycle::CycleChoices;
use crate::core::model::{Id, Transaction};
use crate::error::{Result, refuse};
use crate::facade::run::NewRun;
use crate::facade::{Edit, Plan, ProjectView};

impl ProjectView {
    /// Lets a name that is taken be refused before the search and not after it.
    pub fn check_new_cycle(&self, name: &str) -> Result<()> {
        list::check_is_free(self.project(), name)
    }
}

impl Edit {
    /// Each plan comes with its tester, and is run once in each of the form's environments. Gives the first share's id.
    ///
    /// The cycle has just the planned tests. The form's rules can keep them to some environments.
    pub fn cycle_from_plans(form: CycleForm, plans: Vec<(String, Plan)>) -> Self {
        Self::new(format!("make cycle {}", form.name.trim()), move |transaction| {
            let mut shares = Vec::new();
            for (tester, plan) in &plans {
                shares.push(PlannedShare { tester: tester.trim().to_owned(), plan: plan.to_saved("") });
            }
            let first_share = make_cycle(transaction, &form.name, &form.build, form.choices()?, &shares)?;
            if let Some((_, plan)) = plans.first() {
                note_planning(transaction, &form.name, plan.basis.time_box, &plan.basis.change)?;
            }
            Ok(first_share)
        })
    }

    /// A cycle of one tester, named after the plan. Gives the id of the run.
    pub fn run_plan(plan: Plan, name: String, new_run: NewRun) -> Self {
        Self::new("start run", move |transaction| {
            let share = PlannedShare { tester: new_run.tester.trim().to_owned(), plan: plan.to_saved("") };
            cycle_of_one(transaction, &name, &new_run, share)
        })
    }

    /// The same for a saved plan.
    pub fn start_run(plan: Id, new_run: NewRun) -> Self {
        Self::new("start run", move |transaction| {
            let Some(plan) = transaction.plans.get(plan).cloned() else { refuse!("the plan has been removed") };
            let share = PlannedShare { tester: new_run.tester.trim().to_owned(), plan: plan.as_ref().clone() };
            cycle_of_one(transaction, &plan.name, &new_run, share)
        })
    }
}

fn cycle_of_one(
    transaction: &mut Transaction,
    name: &str,
    new_run: &NewRun,
    share: PlannedShare,
) -> Result<Option<Id>> {
    let (build, environment) = (new_run.build.trim(), new_run.environment.trim());
    let name = if name.trim().is_empty() { "Run" } else { name.trim() };
    let wanted = if build.is_empty() { name.to_owned() } else { format!("{name}, {build}") };
    let title = list::free_title(transaction, &wanted);
    let mut choices = CycleChoices { tracker: tracker_of(transaction, &title), ..CycleChoices::default() };
    if !environment.is_empty() {
        choices.environments.push(environment.to_owned());
    }
    make_cycle(transaction, &title, build, choices, &[share])
}
