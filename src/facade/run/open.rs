//! A run that a tester has open. What they do shows here at once, before its edit is saved.
//!
//! So no key has to wait for the disk. Once all edits are answered, the window takes the run from the project again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{PossibleSurprise, RunLine};
use crate::core::execution::ledger::Ledger;
use crate::core::execution::run::RunView;
use crate::core::execution::run::predecessors::Predecessors;
use crate::core::execution::run::progress::{StepChange, change_step};
use crate::core::execution::run::replan::Reordering;
use crate::core::model::{self, Id, Millis, Moment, Project, Surprise, TestCase, cell, now};
use crate::core::store::team::attachments::Attachments;
use crate::error::Result;
use crate::facade::cycle::Status;
use crate::facade::{Cancel, Edit, ProjectView};

pub struct OpenRun {
    pub line: RunLine,
    pub rows: Vec<Row>,
    /// The index of the first step with no verdict.
    pub current: Option<usize>,
    pub time_left: Millis,
    /// What it takes for a test that has no duration, where it has such a test left.
    pub assumed_duration: Option<Millis>,
    pub(super) view: RunView,
    pub(super) project: Project,
    pub(super) has_second_device: bool,
    pub(super) follows_its_plan: bool,
}

/// A step, as far as the list shows it.
#[derive(Clone)]
pub struct Row {
    pub id: Id,
    pub test: String,
    pub title: String,
    pub environment: String,
    /// The tester's own verdict at this step.
    pub status: Status,
    /// The verdict that counts in the cycle, where that is another and was given elsewhere.
    pub counts_instead: Option<Status>,
    /// The test that it runs after and that did not pass.
    pub blocker: Option<String>,
    /// For an open step whose wait has begun.
    end_of_wait: Option<Moment>,
}

pub struct RunningWait {
    pub step: usize,
    /// 0 once it is over.
    pub left: Millis,
}

/// What a tester types about a step.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Evidence {
    pub note: String,
    pub actual: String,
    pub defects: String,
}

impl ProjectView {
    pub fn open_run(&self, run: Id) -> Option<OpenRun> {
        Some(OpenRun::of(self.project().clone(), RunView::of(self.project(), run)?))
    }
}

impl OpenRun {
    fn of(project: Project, mut view: RunView) -> Self {
        view.rework_current_step(&project);
        let predecessors = Predecessors::of(&project, &view);
        let mut blockers = predecessors.blockers(&view);
        let ledger = Ledger::of(&project, &view.run.cycle);
        let mut rows = Vec::new();
        for (id, step) in &view.rows {
            let was_blocked_by = Some(step.outcome.blocked_by.clone()).filter(|blocker| !blocker.is_empty());
            let blocker = blockers.remove(id).or(was_blocked_by);
            let is_waiting = step.is_open() && blocker.is_none() && predecessors.are_concluded_for(step);
            let status = model::cycle::Status::of(step.outcome.verdict);
            let counting = step.of.id().and_then(|test| ledger.get(test, &step.environment)?.counting());
            let other = counting.filter(|attempt| attempt.step != Some(*id) && attempt.status() != status);
            rows.push(Row {
                id: *id,
                test: project.tests.linked(&step.of).map_or(&step.test.id, |(_, test)| &test.id).clone(),
                title: step.test.description.clone(),
                environment: step.environment.clone(),
                status: status.into(),
                counts_instead: other.map(|attempt| attempt.status().into()),
                blocker,
                end_of_wait: if is_waiting { predecessors.end_of_wait(&step.test, &step.environment) } else { None },
            });
        }
        let has_untimed_test = view.steps().any(|step| step.is_open() && step.test.duration.is_none());
        Self {
            line: RunLine::of(&project, &view),
            rows,
            current: view.current(),
            time_left: view.time_left(&project, now()),
            assumed_duration: has_untimed_test.then_some(TestCase::ASSUMED_DURATION),
            has_second_device: view.has_second_device(),
            follows_its_plan: view.follows_its_plan(),
            view,
            project,
        }
    }

    pub fn index_of(&self, step: Id) -> Option<usize> {
        self.rows.iter().position(|row| row.id == step)
    }

    /// Where a row from before stands now, although ordering the run again gives its open steps new ids.
    pub fn index_now_of(&self, old: &Row) -> Option<usize> {
        let is_successor =
            |row: &Row| row.status == Status::NotRun && row.test == old.test && row.environment == old.environment;
        self.index_of(old.id).or_else(|| self.rows.iter().position(is_successor))
    }

    /// By the wall clock, so they go on while the program is closed. The one that ends first is first.
    pub fn running_waits(&self) -> Vec<RunningWait> {
        let now = now();
        let mut waits = Vec::new();
        for (step, row) in self.rows.iter().enumerate() {
            if let Some(end) = row.end_of_wait {
                waits.push(RunningWait { step, left: Millis(end.saturating_sub(now).max(0)) });
            }
        }
        waits.sort_by_key(|wait| wait.left);
        waits
    }

    pub fn evidence(&self, step: usize) -> Evidence {
        let outcome = &self.view.rows[step].1.outcome;
        Evidence { note: outcome.note.clone(), actual: outcome.actual.clone(), defects: cell::write(&outcome.defects) }
    }

    /// Ticks a task, or takes its tick back. `lap` is the time since the tick or verdict before.
    pub fn tick(&mut self, step: usize, task: usize, lap: Millis) -> Edit {
        self.change(step, vec![StepChange::Tick { task, lap }])
    }

    pub fn tick_all(&mut self, step: usize, lap: Millis) -> Edit {
        self.change(step, vec![StepChange::TickAll { lap }])
    }

    pub fn describe(&mut self, step: usize, evidence: &Evidence) -> Edit {
        self.change(step, vec![description(evidence)])
    }

    /// Gives a verdict to one of the test's own steps.
    pub fn mark_own_step(&mut self, step: usize, index: usize, status: Status) -> Edit {
        self.change(step, vec![StepChange::MarkOwnStep { index, verdict: status.verdict() }])
    }

    /// `time` is what putting it right took.
    pub fn note_surprise(&mut self, step: usize, surprise: &PossibleSurprise, time: Millis) -> Edit {
        self.change(step, vec![StepChange::Surprise(Surprise { time, ..surprise.surprise.clone() })])
    }

    pub fn conclude(&mut self, step: usize, status: Status, lap: Option<Millis>, evidence: &Evidence) -> Edit {
        let mut changes = vec![description(evidence)];
        if let Some(verdict) = status.verdict() {
            let blocker = self.rows[step].blocker.clone().unwrap_or_default();
            changes.push(StepChange::Conclude { verdict, lap, at: now(), blocker });
        }
        self.change(step, changes)
    }

    /// For a verdict that was a mistake. The step is open again.
    pub fn take_back(&mut self, step: usize) -> Edit {
        self.change(step, vec![StepChange::TakeBack])
    }

    /// To follow each verdict in a run with waits: a search that takes a moment, and so is for another thread.
    ///
    /// It gives an edit only where another order now fills the waits better.
    pub fn search_to_fill_waits(&self) -> Option<impl FnOnce(&Cancel) -> Option<Edit> + Send + use<>> {
        if !self.view.has_open_wait() {
            return None;
        }
        let project = self.project.clone();
        let view = self.view.clone();
        Some(move |cancel: &Cancel| {
            let reordering = Reordering::find(&project, &view, now(), cancel)?;
            Some(Edit::new("reorder around the waits", move |transaction| {
                reordering.apply(transaction);
                Ok(None)
            }))
        })
    }

    pub fn attach_file(&self, step: usize, project_file: &Path, file: PathBuf) -> Edit {
        self.attach(step, project_file, move |attachments| attachments.keep_file(&file))
    }

    /// `make` gives the content, and is called off the drawing thread.
    pub fn attach_made(
        &self,
        step: usize,
        project_file: &Path,
        name: String,
        make: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
    ) -> Edit {
        self.attach(step, project_file, move |attachments| attachments.keep(&name, &make()?))
    }

    fn attach(
        &self,
        step: usize,
        project_file: &Path,
        keep: impl FnOnce(&Attachments) -> Result<model::Attachment> + Send + 'static,
    ) -> Edit {
        let (id, seen) = self.view.rows[step].clone();
        let project_file = project_file.to_owned();
        Edit::new(format!("attach to test {}", seen.test.id), move |transaction| {
            let attachment = keep(&Attachments::beside(&project_file))?;
            change_step(transaction, id, &seen, &[StepChange::Attach(attachment)])?;
            Ok(None)
        })
    }

    pub fn detach(&mut self, step: usize, attachment: usize) -> Edit {
        let attachment = self.view.rows[step].1.outcome.attachments.get(attachment).cloned();
        self.change(step, attachment.into_iter().map(StepChange::Detach).collect())
    }

    fn change(&mut self, step: usize, changes: Vec<StepChange>) -> Edit {
        let (id, seen) = self.view.rows[step].clone();
        let mut view = self.view.clone();
        for change in &changes {
            change.apply_to(Arc::make_mut(&mut view.rows[step].1));
        }
        *self = Self::of(self.project.clone(), view);
        Edit::new(format!("record test {}", self.rows[step].test), move |transaction| {
            change_step(transaction, id, &seen, &changes)?;
            Ok(None)
        })
    }
}

fn description(evidence: &Evidence) -> StepChange {
    StepChange::Describe {
        note: evidence.note.trim().to_owned(),
        actual: evidence.actual.trim().to_owned(),
        defects: cell::read_ids(&evidence.defects),
    }
}
