//! A test is blocked for want of equipment: one edit blocks or puts off all that need it.

use super::OpenRun;
use crate::core::execution::run::RunView;
use crate::core::execution::run::equipment::Equipment;
use crate::core::execution::run::progress::{StepChange, change_step};
use crate::core::execution::run::replan::Replan;
use crate::core::model::{Id, RunStep, Transaction, Verdict, now};
use crate::error::{Result, refuse};
use crate::facade::Edit;

#[derive(Clone)]
pub struct MissingEquipment {
    pub name: String,
    /// The tests that need it: the blocked one, and those that are still to come.
    pub tests: usize,
    equipment: Equipment,
    run: Id,
    blocked: Id,
}

impl OpenRun {
    /// What the step, which has just been blocked, may have lacked.
    pub fn equipment_of(&self, index: usize) -> Vec<MissingEquipment> {
        let (blocked, step) = &self.view.rows[index];
        let mut all = Vec::new();
        for equipment in Equipment::of(step) {
            let tests = 1 + equipment.open_steps_in(&self.view).len();
            all.push(MissingEquipment {
                name: equipment.name(),
                tests,
                equipment,
                run: self.view.id,
                blocked: *blocked,
            });
        }
        all
    }
}

impl MissingEquipment {
    pub fn block_all(&self) -> Edit {
        let missing = self.clone();
        Edit::new(format!("block the tests that need {}", self.name), move |transaction| {
            let view = missing.view(transaction)?;
            let open = missing.equipment.open_steps_in(&view);
            for (id, step) in view.rows.iter().filter(|(id, _)| *id == missing.blocked || open.contains(id)) {
                let mut changes = vec![missing.explanation(step)];
                if step.is_open() {
                    let verdict = Verdict::Blocked;
                    changes.push(StepChange::Conclude { verdict, lap: None, at: now(), blocker: String::new() });
                }
                change_step(transaction, *id, step, &changes)?;
            }
            Ok(None)
        })
    }

    /// Takes the Blocked verdict back, and moves the tests to the end of the run.
    pub fn put_off_all(&self) -> Edit {
        let missing = self.clone();
        Edit::new(format!("put off the tests that need {}", self.name), move |transaction| {
            if let Some(step) = transaction.run_steps.get(missing.blocked).cloned() {
                change_step(transaction, missing.blocked, &step, &[StepChange::TakeBack])?;
            }
            let put_off = missing.equipment.open_steps_in(&missing.view(transaction)?);
            Replan { put_off, ..Replan::default() }.apply(transaction, missing.run, now())?;
            Ok(None)
        })
    }

    fn view(&self, transaction: &Transaction) -> Result<RunView> {
        let Some(view) = RunView::of(transaction, self.run) else { refuse!("the run has been removed") };
        Ok(view)
    }

    fn explanation(&self, step: &RunStep) -> StepChange {
        let outcome = &step.outcome;
        let note = format!("“{}” is not available. {}", self.name, outcome.note).trim_end().to_owned();
        StepChange::Describe { note, actual: outcome.actual.clone(), defects: outcome.defects.clone() }
    }
}
