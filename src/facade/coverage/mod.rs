//! Ordering by coverage.

use std::path::Path;
use std::sync::Arc;

pub use crate::core::coverage::{Experiment, Method, Ordered, Subject, Summary};
pub use crate::core::exchange::write::coverage::save_folder;

use super::Workspace;
use crate::core::model::{Key, Millis, Model, Project, TestCase};
use crate::core::plan::{Conditions, compile};
use crate::error::{At, Result, refuse};

/// `matrix` may be a project too.
pub fn read_subject(matrix: &Path, costs: Option<&Path>, faults: Option<&Path>) -> Result<Subject> {
    if !crate::core::store::is_project_file(matrix) {
        return Subject::read(matrix, costs, faults);
    }
    if costs.or(faults).is_some() {
        refuse!("{}: a project's costs are its tests' durations, and it takes no other files", matrix.display());
    }
    Subject::of_project(Workspace::read(&[matrix])?.project()).at(matrix.display())
}

/// The preparation of each test if they run in this very order, whatever their clusters and `after`s say.
pub fn preparation_of(project: &Project, order: &[&str]) -> Result<Vec<Millis>> {
    let (known, answers) = (project.tests.by_name(), crate::core::model::phrase::Answers::of(project));
    let free = |test: &Arc<TestCase>| {
        let surveyed = answers.apply(test);
        let preconditions = surveyed.phrases.into_iter().map(|(_, wording)| wording + "\n").collect();
        Arc::new(TestCase {
            after: Vec::new(),
            wait: None,
            cluster: Default::default(),
            preconditions,
            ..TestCase::clone(&surveyed.test)
        })
    };
    let tests: Vec<_> = order.iter().filter_map(|id| known.get(&Key::of(id))).map(|(_, test)| free(test)).collect();
    let plain = Project { data: project.data.clone(), ..Project::default() };
    let suite = compile(&plain, &tests, &Conditions { model: Some(Model::Stateful), ..Conditions::default() })?;
    Ok(suite
        .given(&(0..tests.len()).collect::<Vec<_>>())?
        .steps
        .into_iter()
        .map(|step| Millis(step.preparation))
        .collect())
}
