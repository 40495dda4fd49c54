//! Everything that a user can do to a project. Each edit is one line of the journal and one step of undo.

use std::path::PathBuf;

use super::{Preview, Sheaf};
use crate::error::{At, Error, Result, refuse};
use crate::exchange::read::merge;
use crate::model::form::first_fault;
use crate::model::{
    Cluster, Data, Draft, FeedbackRound, Id, NamedSelection, Project, Run, RunStep, SavedPlan, TestCase, TestField,
    counted,
};
use crate::run::learn::{self, Estimate};
use crate::run::{self, Replanned};
use crate::survey::Reply;
use crate::survey::leaves::{self, LeftBehind};

pub enum Edit {
    /// With no id, adds a record. A test comes with the data that it is the first to name.
    SaveTest(Option<Id>, Box<TestCase>, Vec<Data>),
    SaveData(Option<Id>, Data),
    /// With the ids of its tests.
    SaveCluster(Option<Id>, Cluster, Vec<String>),
    Remove(Vec<Id>),
    ChangeMany(ManyTests),
    Import {
        preview: std::sync::Arc<Preview>,
        remove_gone: bool,
    },
    /// Replaces those of the same names.
    SavePlans(Vec<SavedPlan>),
    SaveSelection(NamedSelection),
    /// Of the saved plan that it names.
    StartRun(Run),
    SaveRunSteps(Vec<(Id, RunStep)>),
    Replan(Box<Replanned>),
    MergeRuns(PathBuf),
    AcceptTimes(Vec<Estimate>),
    Answer(Vec<Reply>),
    DecideLeaves {
        accepted: Vec<LeftBehind>,
        declined: Vec<LeftBehind>,
    },
    /// With the plans of its groups, where it is new.
    SaveRound(Option<Id>, FeedbackRound, Vec<SavedPlan>),
}

/// Adds `text` to a field that is a list, and sets any other.
pub struct ManyTests {
    pub tests: Vec<Id>,
    pub field: TestField,
    pub text: String,
}

impl Edit {
    /// Gives the edit's name for the Undo menu, and the id of what it saved.
    pub(super) fn draft(self, draft: &mut Draft) -> Result<(String, Option<Id>)> {
        Ok(match self {
            Self::SaveTest(id, test, new_data) => {
                new_data.into_iter().try_for_each(|data| {
                    draft.save_data(draft.data.named(&data.name).map(|(id, _)| id), data).map(drop)
                })?;
                (format!("save test {}", test.id), Some(draft.save_test(id, *test)?))
            }
            Self::SaveData(id, data) => (format!("save {}", data.name), Some(draft.save_data(id, data)?)),
            Self::SaveCluster(id, cluster, tests) => {
                (format!("save cluster {}", cluster.name), Some(draft.save_cluster(id, cluster, &tests)?))
            }
            Self::Remove(ids) => (draft.remove(&ids).map(|()| format!("remove {}", counted(ids.len(), "item")))?, None),
            Self::ChangeMany(many) => {
                (many.draft(draft).map(|()| format!("edit {}", counted(many.tests.len(), "test")))?, None)
            }
            Self::Import { preview, remove_gone } => {
                preview.found.check_any()?;
                let gone = merge(draft, &preview.found)?.gone;
                draft.remove(&gone.iter().filter(|_| remove_gone).map(|(id, _)| *id).collect::<Vec<_>>())?;
                ("import".into(), None)
            }
            Self::SavePlans(plans) => {
                plans.iter().try_for_each(|plan| named(&plan.name))?;
                (
                    "save plan".into(),
                    plans
                        .into_iter()
                        .map(|plan| draft.put(draft.plans.named(&plan.name).map(|(id, _)| id), plan))
                        .last(),
                )
            }
            Self::SaveSelection(chosen) => {
                named(&chosen.name)?;
                (
                    "save selection".into(),
                    Some(draft.put(draft.selections.named(&chosen.name).map(|(id, _)| id), chosen)),
                )
            }
            Self::StartRun(run) => {
                let Some((_, plan)) = draft.plans.named(&run.plan) else {
                    refuse!("there is no saved plan {}", run.plan)
                };
                let (guide, start) = (Sheaf::of_saved(draft, plan)?.guide, plan.start.clone());
                ("start run".into(), Some(run::start(draft, run, &guide, &start)))
            }
            Self::SaveRunSteps(steps) => {
                let known: Vec<_> = steps
                    .into_iter()
                    .filter(|(id, step)| draft.run_steps.get(*id).is_some_and(|old| old.test.id == step.test.id))
                    .collect();
                let label = known.first().map(|(_, step)| format!("record test {}", step.test.id)).unwrap_or_default();
                known.into_iter().for_each(|(id, step)| _ = draft.put(Some(id), step));
                (label, None)
            }
            Self::Replan(replanned) => (replanned.apply(draft).map(|()| "replan".into())?, None),
            Self::MergeRuns(path) => {
                let other: Project = super::Workspace::read(&[&path])?.project().clone();
                if run::merge(draft, &other) == 0 {
                    refuse!("{}: it holds no runs", path.display());
                }
                ("merge runs".into(), None)
            }
            Self::Answer(replies) => {
                let label = format!("answer {}", counted(replies.len(), "phrase"));
                (Reply::save_all(replies, draft).map(|()| label)?, None)
            }
            Self::DecideLeaves { accepted, declined } => {
                leaves::decide(draft, accepted, &declined);
                ("decide what tests leave".into(), None)
            }
            Self::SaveRound(id, round, plans) => {
                Self::SavePlans(plans).draft(draft)?;
                ("save round".into(), Some(draft.put(id, round)))
            }
            Self::AcceptTimes(estimates) => {
                learn::accept(draft, &estimates);
                (format!("accept {}", counted(estimates.len(), "time")), None)
            }
        })
    }
}

fn named(name: &str) -> Result<()> {
    if name.trim().is_empty() { Err(Error::new("the name is missing")) } else { Ok(()) }
}

impl ManyTests {
    fn draft(&self, draft: &mut Draft) -> Result<()> {
        use TestField as F;
        let before = Project::clone(draft);
        for (id, old) in self.tests.iter().filter_map(|&id| Some((id, before.tests.get(id)?))) {
            let mut form = old.to_form();
            let is_list = matches!(self.field, F::Needs | F::Leaves | F::Setups | F::Resources | F::Covers);
            form[self.field] = if is_list { format!("{}; {}", form[self.field], self.text) } else { self.text.clone() };
            let mut test = TestCase::from_form(&form).map_err(first_fault).at(format_args!("test {}", old.id))?;
            (test.origin, test.steps) = (old.origin.clone(), old.steps.clone());
            test.drop_repeats();
            // All get the same text, so the first shows whether it agrees with the project.
            if Some(&id) == self.tests.first() {
                draft.save_test(Some(id), test)?
            } else {
                draft.put(Some(id), test)
            };
        }
        Ok(())
    }
}
