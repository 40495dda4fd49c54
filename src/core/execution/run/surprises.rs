//! The surprises that a tester can choose from at a step, not yet timed.

use super::planner::is_environment;
use crate::core::model::phrase::{Answers, OpenPhrase};
use crate::core::model::{Entry, Millis, Project, RunStep, Surprise, SurpriseKind, Task, Work, same};

/// The needs that the plan took to hold, or those that it asked for work on. None for typed work.
pub fn possible(project: &Project, step: &RunStep, kind: SurpriseKind) -> Vec<Surprise> {
    let wants_work = match kind {
        SurpriseKind::NotThere => false,
        SurpriseKind::ThereAlready => true,
        SurpriseKind::AlsoHadTo => return Vec::new(),
    };
    let mut needs: Vec<&Entry> = step.needs.iter().filter(|need| !is_environment(need)).collect();
    needs.retain(|need| step.has_work_on(need) == wants_work);
    // Recipes have needs too.
    let is_offered = |task: &&Task| {
        if wants_work {
            !task.is_check() && task.measured.is_none() && !task.work.is_for_setup_group()
        } else {
            task.is_check()
        }
    };
    for made in step.tasks.iter().filter(is_offered).filter_map(|task| task.makes.first()) {
        if !is_environment(made) && !needs.contains(&made) {
            needs.push(made);
        }
    }
    let mut surprises: Vec<Surprise> = needs.into_iter().map(|need| about_need(project, step, kind, need)).collect();
    for OpenPhrase { wording: phrase, .. } in Answers::of(project).open_phrases(&step.test) {
        let task = step.tasks.iter().find(|task| task.work == Work::MakeSure && same(&task.data, &phrase));
        let is_noted = step.outcome.surprises.iter().any(|known| known.entry.is_none() && same(&known.data, &phrase));
        if task.is_some() == wants_work && !is_noted {
            let data = task.map_or_else(|| phrase.as_str().into(), |task| task.data.clone());
            surprises.push(Surprise { kind, data, entry: None, text: phrase, time: Millis(0) });
        }
    }
    surprises
}

pub fn about_need(project: &Project, step: &RunStep, kind: SurpriseKind, need: &Entry) -> Surprise {
    let text = step.test.need_in_words(project, need);
    Surprise { kind, data: need.name.clone(), entry: Some(need.clone()), text, time: Millis(0) }
}
