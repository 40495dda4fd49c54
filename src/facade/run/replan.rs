//! What a tester corrects before the rest of a run is ordered again.

use super::OpenRun;
use crate::core::execution::run::planner::is_environment;
use crate::core::execution::run::progress::{StepChange, change_step};
use crate::core::execution::run::replan::Replan;
use crate::core::model::{Entry, Id, Kind, Side, Verdict, cell, now};
use crate::error::{At, Result};
use crate::facade::Edit;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Run,
    Block,
    Drop,
}

pub struct ReplanForm {
    /// An entry a line.
    pub bench: String,
    /// Those that are proposed as blocked come first.
    pub open: Vec<OpenStep>,
    /// The ids of tests to run too.
    pub add: String,
}

pub struct OpenStep {
    pub name: String,
    pub blocker: Option<String>,
    pub fate: Fate,
    id: Id,
}

impl ReplanForm {
    fn typed_entries(&self) -> Result<Vec<Entry>> {
        let entries: Result<Vec<Entry>> =
            cell::entries(&self.bench)?.into_iter().map(|entry| Entry::parse(entry, Side::Leaves)).collect();
        entries.at("the bench")
    }

    /// The devices that the bench names.
    pub fn devices(&self) -> Vec<String> {
        let entries = self.typed_entries().unwrap_or_default();
        let mut devices: Vec<String> =
            entries.iter().filter(|entry| !is_environment(entry)).map(|entry| entry.device.to_string()).collect();
        devices.sort();
        devices.dedup();
        devices
    }

    /// Takes all that the device holds off the bench. Resources stay ready.
    pub fn reset(&mut self, device: &str, run: &OpenRun) {
        let Ok(mut entries) = self.typed_entries() else { return };
        let is_resource =
            |entry: &Entry| run.project.data.named(&entry.name).is_some_and(|(_, data)| data.kind == Kind::Resource);
        entries.retain(|entry| entry.device.to_string() != device || is_resource(entry));
        self.bench = lines_of(&entries);
    }

    fn steps_to(&self, fate: Fate) -> impl Iterator<Item = &OpenStep> {
        self.open.iter().filter(move |step| step.fate == fate)
    }
}

fn lines_of(entries: &[Entry]) -> String {
    entries.iter().map(Entry::to_string).collect::<Vec<_>>().join("\n")
}

impl OpenRun {
    pub fn replan_form(&self) -> ReplanForm {
        let bench = self.view.believed_bench(&self.project);
        let mut open = Vec::new();
        for (row, _) in self.rows.iter().zip(self.view.steps()).filter(|(_, step)| step.is_open()) {
            let fate = if row.blocker.is_some() { Fate::Block } else { Fate::Run };
            let name = format!("{}  {}  {}", row.test, row.title, row.environment).trim().to_owned();
            open.push(OpenStep { name, blocker: row.blocker.clone(), fate, id: row.id });
        }
        open.sort_by_key(|step| step.fate != Fate::Block);
        ReplanForm { bench: lines_of(&bench.entries()), open, add: String::new() }
    }

    /// One edit for the tests that are blocked, and one for the new order.
    pub fn replan(&self, form: &ReplanForm) -> Result<[Edit; 2]> {
        let bench = form.typed_entries()?;
        let drop = form.steps_to(Fate::Drop).map(|step| step.id).collect();
        let replan = Replan { bench: Some(bench), drop, add: cell::read_names(&form.add)?, ..Replan::default() };

        let mut blocked = Vec::new();
        for step in form.steps_to(Fate::Block) {
            let blocker = step.blocker.clone().unwrap_or_default();
            let change = StepChange::Conclude { verdict: Verdict::Blocked, lap: None, at: now(), blocker };
            blocked.extend(self.index_of(step.id).map(|index| (self.view.rows[index].clone(), change)));
        }
        let block = Edit::new("block tests", move |transaction| {
            for ((id, seen), change) in blocked {
                change_step(transaction, id, &seen, &[change])?;
            }
            Ok(None)
        });
        Ok([block, self.edit_for(replan)])
    }

    /// Orders the rest again, with this step first.
    pub fn do_next(&self, step: usize) -> Edit {
        self.edit_for(Replan { first: Some(self.rows[step].id), ..Replan::default() })
    }

    fn edit_for(&self, replan: Replan) -> Edit {
        let run = self.view.id;
        Edit::new("replan", move |transaction| {
            replan.apply(transaction, run, now())?;
            Ok(None)
        })
    }
}
