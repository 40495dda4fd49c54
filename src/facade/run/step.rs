//! One step of an open run comes in; all that the tester reads of it goes out.

use super::OpenRun;
use crate::core::execution::run::surprises;
use crate::core::model::{self, Id, Link, Millis, Surprise, Verdict};
use crate::core::plan::Opening;
use crate::facade::cycle::Status;

pub struct StepView {
    /// The test's permanent id.
    pub test: Option<Id>,
    pub summary: String,
    pub preconditions: String,
    pub begins_setup_group: bool,
    /// The test just before on the same bench, if it did not pass.
    pub did_not_pass_before: Option<String>,
    pub tasks: Vec<TaskLine>,
    pub preparation: Millis,
    pub is_prepared: bool,
    /// What the prepared bench holds of the test's needs.
    pub holds: Vec<String>,
    pub own_steps: Vec<OwnStep>,
    /// What to say of the opening steps, and how many of them are done already.
    pub opening: Option<String>,
    pub steps_done_already: usize,
    pub surprises: Vec<String>,
    pub attachments: Vec<String>,
}

pub struct TaskLine {
    pub sentence: String,
    pub how: String,
    pub time: Millis,
    pub is_assumed: bool,
    pub is_done: bool,
}

/// One of the test's own steps.
pub struct OwnStep {
    pub action: String,
    pub expected: String,
    pub status: Status,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SurpriseKind {
    NotThere,
    ThereAlready,
}

#[derive(Debug, Clone)]
pub struct PossibleSurprise {
    pub text: String,
    pub(super) surprise: Surprise,
}

impl PossibleSurprise {
    /// Work that the test does not list.
    pub fn also_had_to(text: &str) -> Self {
        let text = text.trim().to_owned();
        let kind = model::SurpriseKind::AlsoHadTo;
        Self {
            surprise: Surprise { kind, data: Link::default(), entry: None, text: text.clone(), time: Millis(0) },
            text,
        }
    }
}

impl OpenRun {
    pub fn step(&self, index: usize) -> StepView {
        let step = &self.view.rows[index].1;
        let before = index.checked_sub(1).map(|before| &self.view.rows[before].1);
        let failed_before = before.filter(|before| {
            before.setup_group == step.setup_group
                && before.outcome.verdict.is_some_and(|verdict| verdict != Verdict::Pass)
        });
        // A bench that was stated after the verdict has been corrected already.
        let is_corrected = step.bench.is_some();

        let mut tasks = Vec::new();
        for task in &step.tasks {
            tasks.push(TaskLine {
                sentence: if self.has_second_device { task.sentence_on_device() } else { task.sentence() },
                how: task.how.clone(),
                time: task.time,
                is_assumed: task.assumed,
                is_done: task.measured.is_some(),
            });
        }
        let mut own_steps = Vec::new();
        for (own, index) in step.test.steps.iter().zip(0..) {
            let verdict = step.outcome.step_verdicts.get(index).copied().flatten();
            let status = model::cycle::Status::of(verdict).into();
            own_steps.push(OwnStep { action: own.action.clone(), expected: own.expected.clone(), status });
        }
        let opening = Opening::of(&self.project, &step.test, &step.tasks);
        StepView {
            test: step.of.id(),
            summary: step.test.summary.clone(),
            preconditions: step.test.preconditions.clone(),
            begins_setup_group: before.is_some_and(|before| before.setup_group != step.setup_group)
                && step.bench.is_some(),
            did_not_pass_before: if is_corrected { None } else { failed_before.map(|before| before.test.id.clone()) },
            tasks,
            preparation: step.planned_preparation(),
            is_prepared: step.is_prepared(),
            holds: step.holds.iter().map(|held| self.briefly(held)).collect(),
            own_steps,
            steps_done_already: opening.as_ref().map_or(0, Opening::steps_folded),
            opening: opening.map(|opening| opening.sentence),
            surprises: step.outcome.surprises.iter().map(surprise_in_words).collect(),
            attachments: step.outcome.attachments.iter().map(|attachment| attachment.name.clone()).collect(),
        }
    }

    /// With one device only, there is no need to name it.
    fn briefly(&self, text: &str) -> String {
        let ending = format!(" on {}", model::Device::default());
        if self.has_second_device { text } else { text.strip_suffix(&ending).unwrap_or(text) }.to_owned()
    }

    pub fn possible_surprises(&self, index: usize, kind: SurpriseKind) -> Vec<PossibleSurprise> {
        let kind = match kind {
            SurpriseKind::NotThere => model::SurpriseKind::NotThere,
            SurpriseKind::ThereAlready => model::SurpriseKind::ThereAlready,
        };
        let mut possible = Vec::new();
        for surprise in surprises::possible(&self.project, &self.view.rows[index].1, kind) {
            let text = match &surprise.entry {
                Some(entry) if self.has_second_device => format!("{} on {}", surprise.text, entry.device),
                _ => surprise.text.clone(),
            };
            possible.push(PossibleSurprise { text, surprise });
        }
        possible
    }
}

fn surprise_in_words(surprise: &Surprise) -> String {
    let time = surprise.time.rounded();
    match surprise.kind {
        model::SurpriseKind::NotThere => format!("Not there: {} ({time})", surprise.text),
        model::SurpriseKind::ThereAlready => format!("There already: {}", surprise.text),
        model::SurpriseKind::AlsoHadTo => format!("Also had to: {} ({time})", surprise.text),
    }
}
