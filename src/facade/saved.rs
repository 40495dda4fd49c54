//! Plans that are kept in the project.

use std::path::Path;
use std::sync::Arc;

use super::{Sheaf, Workspace};
use crate::error::{Result, refuse};
use crate::model::phrase::Answers;
use crate::model::{Key, PlacedTest, Project, SavedPlan, TestCase, TestField as F, some_of};
use crate::plan::Guide;
use crate::run::learn;

/// Of all that decides what the steps cost and whether they keep the rules.
pub(super) fn fingerprint(project: &Project, steps: &[PlacedTest]) -> u32 {
    let (tests, data, answers) = (project.tests.by_name(), project.data.by_name(), Answers::of(project));
    let mut print = crc32fast::Hasher::new();
    for test in steps.iter().filter_map(|step| tests.get(&Key::of(&step.test))).map(|(_, test)| answers.apply(test)) {
        let form = test.test.to_form();
        let fields = [F::Needs, F::Leaves, F::Devices, F::Setups, F::Resources, F::Cluster, F::After]
            .map(|field| form[field].clone());
        let times = test.test.named_data().filter_map(|(_, name, _)| data.get(&Key::of(name))).map(|(_, data)| {
            format!(
                "{} {} {} {} {}",
                data.add.0,
                data.remove.0,
                data.clear.map_or(-1, |clear| clear.0),
                data.initial,
                data.within
            )
        });
        fields
            .into_iter()
            .chain(times)
            .chain(test.phrases.iter().map(|(key, _)| key.clone()))
            .for_each(|text| print.update((text + "\n").as_bytes()));
    }
    print.finalize()
}

pub fn is_outdated(project: &Project, plan: &SavedPlan) -> bool {
    fingerprint(project, &plan.steps) != plan.fingerprint
}

fn tests_of(project: &Project, plan: &SavedPlan) -> Result<Vec<Arc<TestCase>>> {
    let tests = project.tests.by_name();
    let gone: Vec<&String> =
        plan.steps.iter().map(|step| &step.test).filter(|id| !tests.contains_key(&Key::of(id))).collect();
    if !gone.is_empty() {
        refuse!("the plan {} has tests that were removed since, so prioritize again: {}", plan.name, some_of(gone));
    }
    Ok(plan.steps.iter().map(|step| tests[&Key::of(&step.test)].1.clone()).collect())
}

impl Sheaf {
    /// The saved order, replayed with the tests as they are now.
    pub fn of_saved(project: &Project, plan: &SavedPlan) -> Result<Self> {
        let project = learn::as_timed_by(project, &plan.tester);
        let guide = Guide::replay(&project, &tests_of(&project, plan)?, &plan.steps, &plan.start)?;
        Ok(Self { title: plan.name.clone(), guide })
    }
}

/// Makes a project with just what one plan needs, for a tester to run it in.
pub fn save_as_project(project: &Project, plan: &SavedPlan, path: &Path) -> Result<()> {
    let mut draft = Project::default().draft();
    project.data.values().for_each(|data| _ = draft.put(None, (**data).clone()));
    project.answers.values().for_each(|answer| _ = draft.put(None, (**answer).clone()));
    for test in tests_of(project, plan)? {
        draft.list_cluster(&test.cluster);
        draft.put(None, (*test).clone());
    }
    draft.put(None, plan.clone());
    Workspace::create_with(path, Project::clone(&draft)).map(drop)
}
