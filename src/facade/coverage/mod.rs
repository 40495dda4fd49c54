//! Ordering by coverage, of a matrix or of a project's requirements.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

pub use crate::core::coverage::{Experiment, Method, Summary};

use super::{Cancel, ProjectView, Workspace};
use crate::core::coverage::{Ordered, Subject};
use crate::core::exchange::write::coverage::save_folder;
use crate::core::matrix::Matrix;
use crate::core::model::phrase::Answers;
use crate::core::model::{Key, Millis, Model, Project, TestCase, counted};
use crate::core::plan::{Conditions, compile};
use crate::error::{At, Result, refuse};

pub(super) const EXAMPLE_FAULTS: &str = include_str!("../../../assets/examples/matrices/faults.txt");
const EXAMPLE_COVERAGE: &str = include_str!("../../../assets/examples/matrices/coverage.txt");
const EXAMPLE_COSTS: &str = include_str!("../../../assets/examples/matrices/costs.txt");

#[derive(Clone)]
pub enum CoverageSource {
    /// The matrix may be a project file too.
    Files {
        matrix: PathBuf,
        costs: Option<PathBuf>,
        faults: Option<PathBuf>,
    },
    Project(Box<ProjectView>),
    /// A made-up program with 100 tests.
    Example,
}

impl CoverageSource {
    /// Whether reading it again would give the same. That is never known of files.
    pub fn is_unchanged_since(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Example, Self::Example) => true,
            (Self::Project(new), Self::Project(old)) => new.project().tests.is_same_as(&old.project().tests),
            _ => false,
        }
    }
}

/// Tests with what each covers.
pub struct Coverage {
    subject: Arc<Subject>,
    /// The files that it was read from.
    inputs: Vec<PathBuf>,
    project: Option<ProjectView>,
}

#[derive(Debug, Clone)]
pub struct CoverageStep {
    pub test: String,
    /// Where the tests are the open project's.
    pub title: String,
    /// The items that it is the first to cover, and all that are covered once it has run.
    pub adds: usize,
    pub covered: usize,
    pub cost_spent: f64,
    /// So far, where the tests are the open project's.
    pub preparation: Option<Millis>,
}

#[derive(Debug, Clone)]
pub struct CoverageOrder {
    subject: Arc<Subject>,
    inputs: Vec<PathBuf>,
    ordered: Ordered,
    pub technique: &'static str,
    pub steps: Vec<CoverageStep>,
    pub items: usize,
    /// How many tests it takes to cover all that can be covered.
    pub full_after: usize,
    pub area: f64,
    pub published_area: f64,
    pub apfd: Option<f64>,
    pub apfd_cost: Option<f64>,
    pub search_time: Duration,
}

impl Coverage {
    pub fn read(source: CoverageSource) -> Result<Self> {
        let subject = match &source {
            CoverageSource::Files { matrix, costs, faults } if super::is_project(matrix) => {
                if costs.is_some() || faults.is_some() {
                    refuse!(
                        "{}: a project's costs are its tests' durations, and it takes no other files",
                        matrix.display()
                    );
                }
                Subject::of_project(&Workspace::read(&[matrix])?.project).at(matrix.display())?
            }
            CoverageSource::Files { matrix, costs, faults } => {
                Subject::read(matrix, costs.as_deref(), faults.as_deref())?
            }
            CoverageSource::Project(view) => Subject::of_project(view.project())?,
            CoverageSource::Example => Subject {
                coverage: Matrix::parse(EXAMPLE_COVERAGE)?,
                costs: EXAMPLE_COSTS.lines().filter_map(|line| line.split_once(':')?.1.parse().ok()).collect(),
                faults: Some(Matrix::parse(EXAMPLE_FAULTS)?),
            },
        };
        let (inputs, project) = match source {
            CoverageSource::Files { matrix, costs, faults } => {
                ([Some(matrix), costs, faults].into_iter().flatten().collect(), None)
            }
            CoverageSource::Project(view) => (Vec::new(), Some(*view)),
            CoverageSource::Example => (Vec::new(), None),
        };
        Ok(Self { subject: Arc::new(subject), inputs, project })
    }

    /// A notice where the matrix could be read in another way too.
    pub fn doubt(&self) -> Option<String> {
        self.subject.coverage.doubt()
    }

    pub fn order(&self, method: Method, limit: Duration, seed: u64, cancel: &Cancel) -> Result<CoverageOrder> {
        let ordered = self.subject.order(method, limit, seed, cancel);
        let titles: Vec<&String> =
            self.project.iter().flat_map(|view| view.project().tests.values()).map(|test| &test.description).collect();
        let mut steps = Vec::new();
        for (position, (&test, &(cost_spent, covered))) in ordered.order.iter().zip(&ordered.curve).enumerate() {
            let title = titles.get(test).map_or_else(String::new, |title| (*title).clone());
            let test = self.subject.coverage.tests[test].clone();
            steps.push(CoverageStep {
                test,
                title,
                adds: ordered.adds(position),
                covered,
                cost_spent,
                preparation: None,
            });
        }
        if let Some(view) = &self.project {
            add_preparation(view.project(), &mut steps)?;
        }
        Ok(CoverageOrder {
            subject: self.subject.clone(),
            inputs: self.inputs.clone(),
            technique: method.name(),
            steps,
            items: ordered.items(),
            full_after: ordered.full_after(),
            area: ordered.area,
            published_area: ordered.published_area,
            apfd: ordered.apfd,
            apfd_cost: ordered.apfd_cost,
            search_time: ordered.search_time,
            ordered,
        })
    }

    /// Counts the finished runs in `done`.
    pub fn experiment(&self, experiment: Experiment, done: &AtomicUsize, cancel: &Cancel) -> Result<Vec<Summary>> {
        experiment.run(&self.subject, done, cancel)
    }
}

impl CoverageOrder {
    /// "These 40 tests cover all 25 requirements in 3 h 10 min", of the first `tests`, which are at least one.
    pub fn answer(&self, tests: usize) -> String {
        let last = &self.steps[tests - 1];
        let subject = if tests == 1 { "This test covers".to_owned() } else { format!("These {tests} tests cover") };
        let how_many = if last.covered == self.items { "all".to_owned() } else { format!("{} of", last.covered) };
        if last.preparation.is_some() {
            let time = Millis((last.cost_spent * 1000.0) as i64).rounded();
            return format!("{subject} {how_many} {} in {time}.", counted(self.items, "requirement"));
        }
        let whole_cost = self.steps[self.steps.len() - 1].cost_spent;
        let percent = (100.0 * last.cost_spent / whole_cost).ceil();
        format!("{subject} {how_many} {}, for {percent}% of the cost of all tests.", counted(self.items, "item"))
    }

    /// The order, its fitness, its curve and the search's log.
    pub fn save(&self, folder: &Path) -> Result<()> {
        save_folder(&self.subject, &self.ordered, folder, &self.inputs)
    }
}

/// The tests run in this very order, whatever their clusters and `after`s say.
fn add_preparation(project: &Project, steps: &mut [CoverageStep]) -> Result<()> {
    let known = project.tests.by_name();
    let answers = Answers::of(project);
    let mut tests = Vec::new();
    for (_, test) in steps.iter().filter_map(|step| known.get(&Key::of(&step.test))) {
        tests.push(Arc::new(TestCase {
            after: Vec::new(),
            wait: None,
            cluster: Default::default(),
            preconditions: answers.open_phrases(test).into_iter().map(|phrase| phrase.wording + "\n").collect(),
            ..TestCase::clone(test)
        }));
    }
    let without_answers = Project { data: project.data.clone(), ..Project::default() };
    let suite =
        compile(&without_answers, &tests, &Conditions { model: Some(Model::Stateful), ..Conditions::default() })?;
    let mut so_far = 0;
    for (step, cost) in steps.iter_mut().zip(suite.given(&(0..tests.len()).collect::<Vec<_>>())?.steps) {
        so_far += cost.preparation;
        step.preparation = Some(Millis(so_far));
    }
    Ok(())
}
