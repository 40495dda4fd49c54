//! What a tester does to one step. A change touches only what it names, so none undoes another.

use super::attempts;
use super::rework::is_independent_of_data;
use crate::core::model::{
    Attachment, Entry, Id, Millis, Moment, RunStep, Surprise, SurpriseKind, Transaction, Verdict, same,
};
use crate::error::{Result, refuse};

/// A `lap` is the time since the tick or verdict before.
#[derive(Debug, Clone)]
pub enum StepChange {
    /// Ticks a task, or takes its tick back.
    Tick {
        task: usize,
        lap: Millis,
    },
    TickAll {
        lap: Millis,
    },
    Describe {
        note: String,
        actual: String,
        defects: Vec<String>,
    },
    /// The verdict of one of the test's own steps.
    MarkOwnStep {
        index: usize,
        verdict: Option<Verdict>,
    },
    Attach(Attachment),
    Detach(Attachment),
    Surprise(Surprise),
    Conclude {
        verdict: Verdict,
        lap: Option<Millis>,
        at: Moment,
        blocker: String,
    },
    /// The verdict was a mistake, and the step is open again.
    TakeBack,
}

impl StepChange {
    pub fn apply_to(&self, step: &mut RunStep) {
        match self {
            Self::Tick { task, lap } => tick(step, *task, *lap),
            Self::TickAll { lap } => tick_all(step, *lap),
            Self::Describe { note, actual, defects } => {
                step.outcome.note.clone_from(note);
                step.outcome.actual.clone_from(actual);
                step.outcome.defects.clone_from(defects);
            }
            Self::MarkOwnStep { index, verdict } => {
                let verdicts = &mut step.outcome.step_verdicts;
                verdicts.resize(verdicts.len().max(index + 1), None);
                verdicts[*index] = *verdict;
                verdicts.truncate(verdicts.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
            }
            Self::Attach(attachment) => {
                if !step.outcome.attachments.iter().any(|known| known.digest == attachment.digest) {
                    step.outcome.attachments.push(attachment.clone());
                }
            }
            Self::Detach(attachment) => step.outcome.attachments.retain(|known| known != attachment),
            Self::Surprise(surprise) => note_surprise(step, surprise),
            Self::Conclude { verdict, lap, at, blocker } => {
                // With tasks still open, the lap holds preparation too.
                if step.is_prepared() && lap.is_some() {
                    step.outcome.steps = *lap;
                }
                if !step.outcome.verdict.is_some_and(Verdict::was_run) {
                    step.outcome.ended = Some(*at);
                }
                step.outcome.verdict = Some(*verdict);
                step.outcome.blocked_by = if *verdict == Verdict::Blocked { blocker.clone() } else { String::new() };
            }
            Self::TakeBack => {
                step.outcome.verdict = None;
                step.outcome.ended = None;
                step.outcome.blocked_by.clear();
            }
        }
    }
}

fn tick(step: &mut RunStep, task: usize, lap: Millis) {
    let Some(task) = step.tasks.get_mut(task) else { return };
    task.measured = if task.measured.is_some() { None } else { Some(lap) };
    step.outcome.preparation = Some(step.outcome.preparation.unwrap_or_default() + lap);
}

/// The lap belongs to no one task unless just one was open, so the others are timed at 0, which is no sample.
fn tick_all(step: &mut RunStep, lap: Millis) {
    let open: Vec<_> = step.tasks.iter_mut().filter(|task| task.measured.is_none()).collect();
    let time = if open.len() == 1 { lap } else { Millis(0) };
    for task in open {
        task.measured = Some(time);
    }
    step.outcome.preparation = Some(step.outcome.preparation.unwrap_or_default() + lap);
}

/// A surprise about a need drops the work that is still to do, which is then worked out again.
fn note_surprise(step: &mut RunStep, surprise: &Surprise) {
    if let Some(need) = &surprise.entry {
        let is_about_it = |entry: &Entry| entry.is_about_the_same(need);
        step.outcome.surprises.retain(|known| !known.entry.as_ref().is_some_and(is_about_it));
        step.tasks.retain(|task| is_independent_of_data(task) || (task.measured.is_some() && !task.is_for(need)));
        for task in &mut step.tasks {
            task.makes.retain(|made| !is_about_it(made));
        }
    } else if surprise.kind == SurpriseKind::ThereAlready {
        for task in step.tasks.iter_mut().filter(|task| task.data == surprise.data) {
            task.measured = Some(Millis(0));
        }
    }
    step.outcome.preparation = Some(step.outcome.preparation.unwrap_or_default() + surprise.time);
    step.outcome.surprises.push(surprise.clone());
}

/// Changes the step with this id, which the tester saw as `seen`.
///
/// If the run was ordered again in the meantime, the changes go to the step that now has its test.
pub fn change_step(transaction: &mut Transaction, id: Id, seen: &RunStep, changes: &[StepChange]) -> Result<()> {
    let is_successor = |step: &RunStep| {
        step.run == seen.run
            && step.is_open()
            && step.of.id() == seen.of.id()
            && same(&step.lasting_environment(), &seen.lasting_environment())
    };
    let found = match transaction.run_steps.get(id) {
        Some(step) => Some((id, step)),
        None => transaction.run_steps.iter().find(|(_, step)| is_successor(step)),
    };
    let concludes = changes.iter().any(|change| matches!(change, StepChange::Conclude { .. }));
    let (id, mut step) = match found {
        // The tester saw its preparation as worked out again, which is stored with the first change.
        Some((own_id, step)) if own_id == id && step.is_open() && step.preparation() != seen.preparation() => {
            (id, RunStep { outcome: step.outcome.clone(), ..seen.clone() })
        }
        Some((id, step)) => (id, RunStep::clone(step)),
        // It was shared out to someone else while the tester ran it. What they found still counts.
        None if concludes && transaction.runs.get(seen.run).is_some() => (id, seen.clone()),
        None => refuse!("{} is no longer in this run, so nothing was recorded for it", seen.test.id),
    };
    let has_same_tasks =
        step.tasks.iter().map(|task| task.sentence()).eq(seen.tasks.iter().map(|task| task.sentence()));
    for change in changes {
        if has_same_tasks || !matches!(change, StepChange::Tick { .. }) {
            change.apply_to(&mut step);
        }
    }
    attempts::follow_step(transaction, id, &step, concludes);
    transaction.put(Some(id), step);
    Ok(())
}
