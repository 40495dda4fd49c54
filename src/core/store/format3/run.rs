//! A run, and its steps.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Device, Entry, Link, Model, Task, Test, is_default, load_all, store_all};
use crate::core::model::{self, Id, Millis};

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Run {
    #[serde(skip_serializing_if = "is_default")]
    pub plan: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub cycle: String,
    #[serde(skip_serializing_if = "is_default")]
    pub tester: String,
    #[serde(skip_serializing_if = "is_default")]
    pub build: String,
    /// Of format 2, which kept it here for a run of a plan.
    #[serde(skip_serializing_if = "is_default")]
    pub environment: String,
    #[serde(skip_serializing_if = "is_default")]
    pub model: Option<Model>,
    #[serde(skip_serializing_if = "is_default")]
    pub started: i64,
}

impl From<&model::Run> for Run {
    fn from(run: &model::Run) -> Self {
        Self {
            plan: (&run.plan).into(),
            cycle: run.cycle.clone(),
            tester: run.tester.clone(),
            build: run.build.clone(),
            environment: String::new(),
            model: run.model.map(Into::into),
            started: run.started,
        }
    }
}

impl From<Run> for model::Run {
    fn from(run: Run) -> Self {
        Self {
            plan: run.plan.into(),
            cycle: run.cycle,
            tester: run.tester,
            build: run.build,
            model: run.model.map(Into::into),
            started: run.started,
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct RunStep {
    pub run: u64,
    pub position: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub setup_group: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub of: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub test: Test,
    #[serde(skip_serializing_if = "is_default")]
    pub environment: String,
    #[serde(skip_serializing_if = "is_default")]
    pub devices: Vec<(Device, u8)>,
    #[serde(skip_serializing_if = "is_default")]
    pub is_put_off: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub tasks: Vec<Task>,
    /// `None` where they are `prepared`.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Option<Vec<Entry>>,
    #[serde(skip_serializing_if = "is_default")]
    pub prepared: Vec<Entry>,
    #[serde(skip_serializing_if = "is_default")]
    pub left: Vec<Entry>,
    #[serde(skip_serializing_if = "is_default")]
    pub bench: Option<Vec<Entry>>,
    #[serde(skip_serializing_if = "is_default")]
    pub result: StepResult,
}

impl From<&model::RunStep> for RunStep {
    fn from(step: &model::RunStep) -> Self {
        Self {
            run: step.run.0,
            position: step.position,
            setup_group: step.setup_group,
            of: (&step.of).into(),
            test: step.test.as_ref().into(),
            environment: step.environment.clone(),
            tasks: store_all(&step.tasks),
            devices: step.devices.iter().map(|(own, on_bench)| (own.into(), *on_bench)).collect(),
            is_put_off: step.is_put_off,
            needs: if step.needs == step.prepared { None } else { Some(store_all(&step.needs)) },
            prepared: store_all(&step.prepared),
            left: store_all(&step.left),
            bench: step.bench.as_deref().map(store_all),
            result: (&step.outcome).into(),
        }
    }
}

impl From<RunStep> for model::RunStep {
    fn from(step: RunStep) -> Self {
        let prepared: Vec<model::Entry> = load_all(step.prepared);
        Self {
            run: Id(step.run),
            position: step.position,
            setup_group: step.setup_group,
            of: step.of.into(),
            test: Arc::new(step.test.into()),
            environment: step.environment,
            tasks: load_all(step.tasks),
            devices: step.devices.into_iter().map(|(own, on_bench)| (own.into(), on_bench)).collect(),
            is_put_off: step.is_put_off,
            needs: step.needs.map_or_else(|| prepared.clone(), load_all),
            prepared,
            left: load_all(step.left),
            bench: step.bench.map(load_all),
            outcome: step.result.into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Preparation {
    pub tasks: Vec<Task>,
    pub prepared: Vec<Entry>,
    pub left: Vec<Entry>,
}

impl From<&model::Preparation> for Preparation {
    fn from(model::Preparation { tasks, prepared, left }: &model::Preparation) -> Self {
        Self { tasks: store_all(tasks), prepared: store_all(prepared), left: store_all(left) }
    }
}

impl From<Preparation> for model::Preparation {
    fn from(Preparation { tasks, prepared, left }: Preparation) -> Self {
        Self { tasks: load_all(tasks), prepared: load_all(prepared), left: load_all(left) }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct StepResult {
    #[serde(skip_serializing_if = "is_default")]
    pub verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "is_default")]
    pub note: String,
    #[serde(skip_serializing_if = "is_default")]
    pub defects: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub ended: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub actual: String,
    #[serde(skip_serializing_if = "is_default")]
    pub step_verdicts: Vec<Option<Verdict>>,
    #[serde(skip_serializing_if = "is_default")]
    pub attachments: Vec<Attachment>,
    #[serde(skip_serializing_if = "is_default")]
    pub blocked_by: String,
    #[serde(skip_serializing_if = "is_default")]
    pub surprises: Vec<Surprise>,
    #[serde(skip_serializing_if = "is_default")]
    pub preparation_ms: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub steps_ms: Option<i64>,
}

impl From<&model::StepResult> for StepResult {
    fn from(result: &model::StepResult) -> Self {
        Self {
            verdict: result.verdict.map(Into::into),
            note: result.note.clone(),
            defects: result.defects.clone(),
            ended: result.ended,
            actual: result.actual.clone(),
            step_verdicts: result.step_verdicts.iter().map(|verdict| verdict.map(Into::into)).collect(),
            attachments: store_all(&result.attachments),
            blocked_by: result.blocked_by.clone(),
            surprises: store_all(&result.surprises),
            preparation_ms: result.preparation.map(|time| time.0),
            steps_ms: result.steps.map(|time| time.0),
        }
    }
}

impl From<StepResult> for model::StepResult {
    fn from(result: StepResult) -> Self {
        Self {
            verdict: result.verdict.map(Into::into),
            note: result.note,
            defects: result.defects,
            ended: result.ended,
            actual: result.actual,
            step_verdicts: result.step_verdicts.into_iter().map(|verdict| verdict.map(Into::into)).collect(),
            attachments: load_all(result.attachments),
            blocked_by: result.blocked_by,
            surprises: load_all(result.surprises),
            preparation: result.preparation_ms.map(Millis),
            steps: result.steps_ms.map(Millis),
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
pub enum Verdict {
    #[default]
    Pass,
    Fail,
    Blocked,
    Skip,
}

impl From<model::Verdict> for Verdict {
    fn from(verdict: model::Verdict) -> Self {
        match verdict {
            model::Verdict::Pass => Self::Pass,
            model::Verdict::Fail => Self::Fail,
            model::Verdict::Blocked => Self::Blocked,
            model::Verdict::Skip => Self::Skip,
        }
    }
}

impl From<Verdict> for model::Verdict {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Pass,
            Verdict::Fail => Self::Fail,
            Verdict::Blocked => Self::Blocked,
            Verdict::Skip => Self::Skip,
        }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Attachment {
    pub name: String,
    pub sha256: String,
    pub bytes: u64,
}

impl From<&model::Attachment> for Attachment {
    fn from(attachment: &model::Attachment) -> Self {
        Self { name: attachment.name.clone(), sha256: attachment.digest.clone(), bytes: attachment.bytes }
    }
}

impl From<Attachment> for model::Attachment {
    fn from(attachment: Attachment) -> Self {
        Self { name: attachment.name, digest: attachment.sha256, bytes: attachment.bytes }
    }
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default)]
pub struct Surprise {
    pub kind: SurpriseKind,
    #[serde(skip_serializing_if = "is_default")]
    pub data: Link,
    #[serde(skip_serializing_if = "is_default")]
    pub entry: Option<Entry>,
    pub text: String,
    pub ms: i64,
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
pub enum SurpriseKind {
    #[default]
    NotThere,
    ThereAlready,
    AlsoHadTo,
}

impl From<&model::Surprise> for Surprise {
    fn from(surprise: &model::Surprise) -> Self {
        Self {
            kind: match surprise.kind {
                model::SurpriseKind::NotThere => SurpriseKind::NotThere,
                model::SurpriseKind::ThereAlready => SurpriseKind::ThereAlready,
                model::SurpriseKind::AlsoHadTo => SurpriseKind::AlsoHadTo,
            },
            data: (&surprise.data).into(),
            entry: surprise.entry.as_ref().map(Into::into),
            text: surprise.text.clone(),
            ms: surprise.time.0,
        }
    }
}

impl From<Surprise> for model::Surprise {
    fn from(surprise: Surprise) -> Self {
        Self {
            kind: match surprise.kind {
                SurpriseKind::NotThere => model::SurpriseKind::NotThere,
                SurpriseKind::ThereAlready => model::SurpriseKind::ThereAlready,
                SurpriseKind::AlsoHadTo => model::SurpriseKind::AlsoHadTo,
            },
            data: surprise.data.into(),
            entry: surprise.entry.map(Into::into),
            text: surprise.text,
            time: Millis(surprise.ms),
        }
    }
}
