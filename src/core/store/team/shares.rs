//! Adds up the lines that testers and the lead have written about shares, to runs and their steps.
//!
//! The sum is the same in whatever order the lines come, and however often. A share has the steps of its latest
//! listing, and every step that has a verdict: so sharing out anew never takes away what a tester has just done.
//! No line holds a verdict. A step shows that of its attempt.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::stamped::stamp_after;
use crate::core::model::attempt::Attempt;
use crate::core::model::{
    Change, Id, Key, Listed, Millis, Moment, Place, Preparation, Project, Record, Run, RunStep, StepResult,
};
use crate::core::store::format3::{self, ShareLine};

pub enum Line {
    Listing(Listing, Vec<(Id, Arc<RunStep>)>),
    Progress(Box<Progress>),
}

/// Which steps a share has. The line also holds those of them that are new.
#[derive(Clone)]
pub struct Listing {
    id: Id,
    stamp: Moment,
    run: Arc<Run>,
    steps: Vec<Id>,
}

/// All that a tester can change of a step.
pub struct Progress {
    pub step: Id,
    stamp: Moment,
    /// Where it is no longer the listed one. So a tester who is offline need not list the share anew, over the lead.
    reworked: Option<Preparation>,
    ticks: Vec<Option<Millis>>,
    outcome: StepResult,
}

impl Progress {
    fn of(id: Id, step: &RunStep, stamp: Moment) -> Self {
        let ticks = step.tasks.iter().map(|task| task.measured).collect();
        Self { step: id, stamp, reworked: None, ticks, outcome: without_verdict(&step.outcome) }
    }

    fn is_shown_by(&self, step: &RunStep) -> bool {
        without_verdict(&step.outcome) == self.outcome && self.has_ticks_of(step)
    }

    fn has_ticks_of(&self, step: &RunStep) -> bool {
        step.tasks.iter().map(|task| task.measured).eq(self.ticks.iter().copied())
    }

    fn apply_to(&self, step: &mut Arc<RunStep>, attempt: Option<&Attempt>) {
        let outcome = match attempt {
            Some(attempt) => StepResult { surprises: self.outcome.surprises.clone(), ..attempt.outcome.clone() },
            None => without_verdict(&self.outcome),
        };
        if step.outcome != outcome || !self.has_ticks_of(step) {
            let step = Arc::make_mut(step);
            step.outcome = outcome;
            for (task, tick) in step.tasks.iter_mut().zip(&self.ticks) {
                task.measured = *tick;
            }
        }
    }
}

fn without_verdict(outcome: &StepResult) -> StepResult {
    StepResult { verdict: None, ended: None, blocked_by: String::new(), ..outcome.clone() }
}

/// Each line with the name of its cycle. Of two copies of one run, the one that has come further counts.
pub fn lines_of_migrated(project: &Project) -> Vec<(String, Line)> {
    let mut lines = Vec::new();
    for (id, run) in project.runs.iter() {
        let own_steps = project.run_steps.iter().filter(|(_, step)| step.run == id);
        let steps: Vec<(Id, Arc<RunStep>)> = own_steps.map(|(id, step)| (id, step.clone())).collect();
        let stamp = steps.iter().filter(|(_, step)| !step.is_open()).count() as Moment;
        for (step_id, step) in &steps {
            lines.push((run.cycle.clone(), Line::Progress(Box::new(Progress::of(*step_id, step, stamp)))));
        }
        let listing = Listing { id, stamp, run: run.clone(), steps: steps.iter().map(|(id, _)| *id).collect() };
        lines.push((run.cycle.clone(), Line::Listing(listing, steps)));
    }
    lines
}

#[derive(Default)]
pub struct Shares {
    listings: FxHashMap<Id, Listing>,
    /// As they were last put into the project.
    steps: FxHashMap<Id, Arc<RunStep>>,
    /// The listed preparation of those of them that show another.
    as_listed: FxHashMap<Id, Preparation>,
    /// It may arrive before its step.
    progress: FxHashMap<Id, Progress>,
    /// The steps that have had an attempt.
    attempted: FxHashSet<Id>,
}

impl Shares {
    /// Says whether the line was news.
    pub fn merge(&mut self, line: Line) -> bool {
        match line {
            Line::Listing(listing, new_steps) => {
                let mut is_news = false;
                for (id, step) in new_steps {
                    if !self.steps.contains_key(&id) {
                        self.progress.entry(id).or_insert_with(|| Progress::of(id, &step, Moment::MIN));
                        self.steps.insert(id, step);
                        is_news = true;
                    }
                }
                let known = self.listings.get(&listing.id);
                if known.is_none_or(|known| (known.stamp, &known.steps) < (listing.stamp, &listing.steps)) {
                    self.listings.insert(listing.id, listing);
                    is_news = true;
                }
                is_news
            }
            Line::Progress(progress) => {
                let known = self.progress.get(&progress.step);
                if known.is_some_and(|known| (known.stamp, &known.ticks) >= (progress.stamp, &progress.ticks)) {
                    return false;
                }
                self.progress.insert(progress.step, *progress);
                true
            }
        }
    }

    /// Makes the runs and steps of `project` those of the lines so far, with the verdicts of its attempts.
    pub fn put_into(&mut self, project: &mut Project) {
        let mut attempts: FxHashMap<Id, &Attempt> = FxHashMap::default();
        for attempt in project.attempts.values() {
            let Some(step) = attempt.step.filter(|step| self.progress.contains_key(step)) else { continue };
            self.attempted.insert(step);
            // A step has two only where two people went through one share unseen by each other.
            if !attempt.is_taken_back && attempts.get(&step).is_none_or(|known| attempt.status() < known.status()) {
                attempts.insert(step, attempt);
            }
        }
        for (id, step) in &mut self.steps {
            let progress = &self.progress[id];
            if let Some(reworked) = &progress.reworked {
                if step.preparation() != *reworked {
                    self.as_listed.entry(*id).or_insert_with(|| step.preparation());
                    Arc::make_mut(step).set_preparation(reworked.clone());
                }
            } else if let Some(listed) = self.as_listed.remove(id) {
                Arc::make_mut(step).set_preparation(listed);
            }
            progress.apply_to(step, attempts.get(id).copied());
        }
        project.apply(self.difference_from(project));
    }

    /// Format 2 wrote a verdict with its step too, which tells when the verdict's own line is lost.
    pub fn steps_with_lost_verdicts(&self) -> Vec<Id> {
        let concluded = self.progress.values().filter(|progress| progress.outcome.verdict.is_some());
        concluded.map(|progress| progress.step).filter(|step| !self.attempted.contains(step)).collect()
    }

    /// The lines that say how `after` differs from `before` in the touched records, each with its share.
    pub fn lines_for(&self, before: &Project, after: &Project, touched: &[Id]) -> Vec<(Arc<Run>, Line)> {
        let mut relisted: Vec<Id> = Vec::new();
        for &id in touched {
            let run = match (before.run_steps.get(id), after.run_steps.get(id)) {
                (Some(_), Some(_)) => continue,
                (Some(step), None) | (None, Some(step)) => step.run,
                (None, None) => id,
            };
            if !relisted.contains(&run) {
                relisted.push(run);
            }
        }
        let mut lines = Vec::new();
        for &id in &relisted {
            if let Some(run) = after.runs.get(id).or(before.runs.get(id)) {
                lines.push((run.clone(), self.listing_of(id, run, after)));
            }
        }
        for &id in touched {
            let Some(step) = after.run_steps.get(id) else { continue };
            let Some(run) = after.runs.get(step.run) else { continue };
            let known = self.steps.get(&id);
            // Undoing a replan brings back steps as they were then, and a tester may have concluded one since.
            let is_stale = !relisted.is_empty() && known.is_some_and(|known| !known.is_open());
            let Some(known) = known.filter(|_| !is_stale) else { continue };
            let mut progress = Progress::of(id, step, stamp_after(self.progress.get(&id).map(|known| known.stamp)));
            let (preparation, known_preparation) = (step.preparation(), known.preparation());
            if !progress.is_shown_by(known) || preparation != known_preparation {
                if preparation != *self.as_listed.get(&id).unwrap_or(&known_preparation) {
                    progress.reworked = Some(preparation);
                }
                lines.push((run.clone(), Line::Progress(Box::new(progress))));
            }
        }
        lines
    }

    fn listing_of(&self, id: Id, run: &Arc<Run>, project: &Project) -> Line {
        let stamp = stamp_after(self.listings.get(&id).map(|known| known.stamp));
        let mut listing = Listing { id, stamp, run: run.clone(), steps: Vec::new() };
        let mut new_steps = Vec::new();
        for (step_id, step) in project.run_steps.iter().filter(|(_, step)| step.run == id) {
            listing.steps.push(step_id);
            if !self.steps.contains_key(&step_id) {
                new_steps.push((step_id, step.clone()));
            }
        }
        Line::Listing(listing, new_steps)
    }

    fn difference_from(&self, project: &Project) -> Change {
        let shown = self.shown_steps();
        let shown_runs: FxHashSet<Id> = shown.values().map(|step| step.run).collect();
        let mut edits = Vec::new();
        for (&id, listing) in &self.listings {
            if !shown_runs.contains(&id) {
                if project.runs.get(id).is_some() {
                    edits.push((id, None));
                }
            } else if project.runs.get(id) != Some(&listing.run) {
                let place = Place(listing.run.started.unsigned_abs());
                edits.push((id, Some(Listed { place, record: Record::Run(listing.run.clone()) })));
            }
        }
        for (&id, step) in &self.steps {
            let old = project.run_steps.get(id);
            if !shown.contains_key(&id) {
                if old.is_some() {
                    edits.push((id, None));
                }
            } else if old.is_none_or(|old| !Arc::ptr_eq(old, step)) {
                let place = Place(step.position as u64);
                edits.push((id, Some(Listed { place, record: Record::RunStep(step.clone()) })));
            }
        }
        Change { label: String::new(), edits }
    }

    fn shown_steps(&self) -> FxHashMap<Id, &RunStep> {
        let listed: FxHashSet<Id> = self.listings.values().flat_map(|listing| &listing.steps).copied().collect();
        let job_of = |step: &RunStep| (step.run, step.of.id(), Key::of(&step.lasting_environment()));
        let mut shown = FxHashMap::default();
        let mut done_unlisted = FxHashSet::default();
        for (&id, step) in &self.steps {
            if !step.is_open() && self.listings.contains_key(&step.run) {
                shown.insert(id, step.as_ref());
                if !listed.contains(&id) {
                    done_unlisted.insert(job_of(step));
                }
            }
        }
        for id in listed {
            // Whoever made the listing had not heard that the test was done.
            if let Some(step) = self.steps.get(&id)
                && (done_unlisted.is_empty() || !done_unlisted.contains(&job_of(step)))
            {
                shown.insert(id, step.as_ref());
            }
        }
        shown
    }
}

fn stored_step(step: &RunStep) -> format3::RunStep {
    format3::RunStep { result: (&without_verdict(&step.outcome)).into(), ..step.into() }
}

impl From<&Line> for ShareLine {
    fn from(line: &Line) -> Self {
        match line {
            Line::Listing(listing, new_steps) => Self::Listing {
                id: listing.id.0,
                stamp: listing.stamp,
                run: listing.run.as_ref().into(),
                steps: listing.steps.iter().map(|id| id.0).collect(),
                new_steps: new_steps.iter().map(|(id, step)| (id.0, stored_step(step))).collect(),
            },
            Line::Progress(progress) => {
                let (step, stamp, outcome) = (progress.step.0, progress.stamp, (&progress.outcome).into());
                let ticks = progress.ticks.iter().map(|tick| tick.map(|time| time.0)).collect();
                match &progress.reworked {
                    Some(preparation) => Self::Reworked(step, stamp, ticks, outcome, preparation.into()),
                    None => Self::Progress(step, stamp, ticks, outcome),
                }
            }
        }
    }
}

impl From<ShareLine> for Line {
    fn from(line: ShareLine) -> Self {
        let progress = |step, stamp, ticks: Vec<Option<i64>>, outcome: format3::StepResult, reworked| {
            let ticks = ticks.into_iter().map(|tick| tick.map(Millis)).collect();
            Self::Progress(Box::new(Progress { step: Id(step), stamp, reworked, ticks, outcome: outcome.into() }))
        };
        match line {
            ShareLine::Listing { id, stamp, run, steps, new_steps } => Self::Listing(
                Listing { id: Id(id), stamp, run: Arc::new(run.into()), steps: steps.into_iter().map(Id).collect() },
                new_steps.into_iter().map(|(id, step)| (Id(id), Arc::new(step.into()))).collect(),
            ),
            ShareLine::Progress(step, stamp, ticks, outcome) => progress(step, stamp, ticks, outcome, None),
            ShareLine::Reworked(step, stamp, ticks, outcome, preparation) => {
                progress(step, stamp, ticks, outcome, Some(preparation.into()))
            }
        }
    }
}
