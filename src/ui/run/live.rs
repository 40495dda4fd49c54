//! Keeps an open run in step with the project. Edits go out; the run is read again once all of them are answered.

use std::collections::BTreeMap;

use crate::facade::run::{Evidence, OpenRun};
use crate::facade::{Edit, Id};
use crate::ui::action::Scene;
use crate::ui::session::Ticket;

pub struct LiveRun {
    pub run: OpenRun,
    /// Of the project that it was read from. `None` once it shows changes that may not be saved.
    revision: Option<u64>,
    /// Each with the text that it carries, and the step that this is about.
    unanswered: Vec<(Ticket, Option<(Id, Evidence)>)>,
    /// Text whose save failed. It shows in the fields and goes with the next verdict, but is not sent again by itself.
    unsaved: BTreeMap<Id, Evidence>,
}

impl LiveRun {
    pub fn open(scene: &Scene, run: Id) -> Option<Self> {
        let run = scene.project.open_run(run)?;
        Some(Self { run, revision: Some(scene.revision), unanswered: Vec::new(), unsaved: BTreeMap::new() })
    }

    /// Says whether the run is still there.
    pub fn follow(&mut self, scene: &Scene) -> bool {
        for (ticket, text) in self.unanswered.extract_if(.., |(ticket, _)| ticket.outcome().is_some()) {
            if let Some((step, evidence)) = text
                && ticket.outcome().is_some_and(Result::is_err)
            {
                self.unsaved.insert(step, evidence);
            }
        }
        if self.unanswered.is_empty() && self.revision != Some(scene.revision) {
            let Some(run) = scene.project.open_run(self.run.line.id) else { return false };
            self.run = run;
            self.revision = Some(scene.revision);
        }
        true
    }

    pub fn evidence(&self, step: usize) -> Evidence {
        self.unsaved.get(&self.run.rows[step].id).cloned().unwrap_or_else(|| self.run.evidence(step))
    }

    pub fn send(&mut self, scene: &mut Scene, make: impl FnOnce(&mut OpenRun) -> Edit) {
        let edit = make(&mut self.run);
        self.revision = None;
        self.unanswered.push((scene.edit(edit), None));
    }

    /// For an edit that carries what is typed about `step`.
    pub fn send_with_text(
        &mut self,
        scene: &mut Scene,
        step: usize,
        text: &Evidence,
        make: impl FnOnce(&mut OpenRun) -> Edit,
    ) {
        let id = self.run.rows[step].id;
        self.unsaved.remove(&id);
        let edit = make(&mut self.run);
        self.revision = None;
        self.unanswered.push((scene.edit(edit), Some((id, text.clone()))));
    }
}
