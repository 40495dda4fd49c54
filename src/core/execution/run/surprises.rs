//! What can surprise a tester at a step. A step comes in; the surprises to choose from go out, not yet timed.

use super::planner::is_environment;
use crate::core::model::phrase::{Answers, OpenPhrase};
use crate::core::model::{Entry, Millis, Project, RunStep, Surprise, SurpriseKind, Work, same};

/// The needs that the plan took to hold, or those that it asked for work on. None for typed work.
pub fn possible(project: &Project, step: &RunStep, kind: SurpriseKind) -> Vec<Surprise> {
    let wants_work = match kind {
        SurpriseKind::NotThere => false,
        SurpriseKind::ThereAlready => true,
        SurpriseKind::AlsoHadTo => return Vec::new(),
    };
    let mut surprises = Vec::new();
    for entry in step.prepared.iter().filter(|entry| !is_environment(entry)) {
        if step.tasks.iter().any(|task| task.is_for(entry)) == wants_work {
            surprises.push(about_data(kind, entry));
        }
    }
    for OpenPhrase { wording: phrase, .. } in Answers::of(project).open_phrases(&step.test) {
        let task = step.tasks.iter().find(|task| task.work == Work::MakeSure && same(&task.data, &phrase));
        if task.is_some() == wants_work {
            let data = task.map_or_else(|| phrase.as_str().into(), |task| task.data.clone());
            surprises.push(Surprise { kind, data, entry: None, text: phrase, time: Millis(0) });
        }
    }
    surprises
        .retain(|new| !step.outcome.surprises.iter().any(|known| known.data == new.data && known.entry == new.entry));
    surprises
}

fn about_data(kind: SurpriseKind, entry: &Entry) -> Surprise {
    Surprise { kind, data: entry.name.clone(), entry: Some(entry.clone()), text: entry.in_words(), time: Millis(0) }
}
