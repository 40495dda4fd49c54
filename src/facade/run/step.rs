//! All that a tester reads of one step of an open run.

use super::OpenRun;
use crate::core::execution::run::planner::is_environment;
use crate::core::execution::run::surprises;
use crate::core::model::{self, Entry, Id, Link, Millis, Surprise};
use crate::core::plan::{Opening, devices_in_words};
use crate::facade::cycle::Status;

pub struct StepView {
    /// The test's permanent id.
    pub test: Option<Id>,
    pub summary: String,
    pub preconditions: String,
    pub begins_setup_group: bool,
    /// Which devices it runs on, where the bench has several. Otherwise empty.
    pub devices: String,
    pub cluster: String,
    /// It is not the tester's turn for it yet, and the bench has left the plan.
    pub may_change: bool,
    pub tasks: Vec<TaskLine>,
    pub preparation: Millis,
    pub is_prepared: bool,
    /// The needs that no task is about.
    pub taken_to_hold: Vec<String>,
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
    /// Why the tester must look: "TC_9 failed".
    pub doubt: String,
    /// For a check: what to note if the need does not hold.
    pub if_not_there: Option<PossibleSurprise>,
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
    /// The run then lists the work for it. Any other surprise is put right and timed at once.
    pub fn is_about_data(&self) -> bool {
        self.surprise.entry.is_some()
    }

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
        let mut tasks = Vec::new();
        for task in &step.tasks {
            tasks.push(TaskLine {
                sentence: if self.has_second_device { task.sentence_on_device() } else { task.sentence() },
                how: task.how.clone(),
                doubt: task.doubt.clone(),
                if_not_there: task.makes.first().filter(|_| task.is_check()).map(|need| {
                    self.offer(surprises::about_need(&self.project, step, model::SurpriseKind::NotThere, need))
                }),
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
        let mut taken_to_hold = Vec::new();
        for need in step.needs.iter().filter(|need| !is_environment(need)) {
            if !step.tasks.iter().any(|task| task.is_for(need)) {
                taken_to_hold.push(self.on_device(step.test.need_in_words(&self.project, need), need, step));
            }
        }
        let devices: Vec<_> = step.devices.iter().map(|(own, _)| (own.clone(), step.on_bench(own))).collect();
        let opening = Opening::of(&self.project, &step.test, &step.tasks);
        StepView {
            test: step.of.id(),
            summary: step.test.summary.clone(),
            preconditions: step.test.preconditions.clone(),
            begins_setup_group: before.is_some_and(|before| before.setup_group != step.setup_group)
                && step.bench.is_some(),
            devices: if self.has_second_device { devices_in_words(&devices) } else { String::new() },
            cluster: step.test.cluster.to_string(),
            may_change: step.is_open() && self.current != Some(index) && !self.follows_its_plan,
            tasks,
            preparation: step.planned_preparation(),
            is_prepared: step.is_prepared(),
            taken_to_hold,
            own_steps,
            steps_done_already: opening.as_ref().map_or(0, Opening::steps_folded),
            opening: opening
                .map(|it| if it.says_where { it.sentence } else { format!("{} {}", it.sentence, Opening::ADVICE) }),
            surprises: step.outcome.surprises.iter().map(surprise_in_words).collect(),
            attachments: step.outcome.attachments.iter().map(|attachment| attachment.name.clone()).collect(),
        }
    }

    /// With one device only there is no need to name it, and a resource is on none.
    fn on_device(&self, words: String, need: &Entry, step: &model::RunStep) -> String {
        let is_resource = step.test.resources.iter().any(|resource| model::same(resource, &need.name));
        if self.has_second_device && !is_resource { format!("{words} on {}", need.device) } else { words }
    }

    fn offer(&self, surprise: Surprise) -> PossibleSurprise {
        let text = match &surprise.entry {
            Some(need) if self.has_second_device => format!("{} on {}", surprise.text, need.device),
            _ => surprise.text.clone(),
        };
        PossibleSurprise { text, surprise }
    }

    pub fn possible_surprises(&self, index: usize, kind: SurpriseKind) -> Vec<PossibleSurprise> {
        let kind = match kind {
            SurpriseKind::NotThere => model::SurpriseKind::NotThere,
            SurpriseKind::ThereAlready => model::SurpriseKind::ThereAlready,
        };
        let possible = surprises::possible(&self.project, &self.view.rows[index].1, kind);
        possible.into_iter().map(|surprise| self.offer(surprise)).collect()
    }
}

fn surprise_in_words(surprise: &Surprise) -> String {
    let time = surprise.time.rounded();
    match surprise.kind {
        model::SurpriseKind::NotThere => format!("Not there: {}", surprise.text),
        model::SurpriseKind::ThereAlready => format!("There already: {}", surprise.text),
        model::SurpriseKind::AlsoHadTo => format!("Also had to: {} ({time})", surprise.text),
    }
}
