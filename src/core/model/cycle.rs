//! A cycle, which is the testing of one build, and the results that testers have recorded beside the project.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Id, Key, Link, Millis, Moment, Named, StepResult, TestCase, Verdict, links_in};

/// Runs and results know a cycle by its name, so that they can be written before the project has heard of it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Cycle {
    pub name: String,
    pub build: String,
    pub created: Moment,
    pub choices: CycleChoices,
    /// What the choices came to when the cycle was last saved.
    pub tests: Vec<WantedTest>,
}

/// What the next cycle repeats.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct CycleChoices {
    /// With no rule, every test is wanted in every environment.
    pub rules: Vec<CycleRule>,
    pub environments: Vec<String>,
    pub environment_change: EnvironmentChange,
    pub testers: Vec<String>,
    /// The address of a defect, with `{}` for its id.
    pub tracker: String,
}

/// Wants some tests in some environments.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct CycleRule {
    /// With neither suites nor tests, all tests.
    pub suites: Vec<String>,
    pub tests: Vec<Link<TestCase>>,
    /// With none, all the cycle's.
    pub environments: Vec<String>,
}

/// How a change of environment is priced.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct EnvironmentChange {
    pub time: Millis,
    /// As a flag, each environment starts from a fresh bench. As a setting, the bench keeps its data.
    pub is_flag: bool,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct WantedTest {
    pub test: Link<TestCase>,
    /// Indices into the cycle's environments. Empty if it has none.
    pub environments: Vec<usize>,
}

links_in!(Cycle: choices, tests);
links_in!(CycleChoices: rules);
links_in!(CycleRule: tests);
links_in!(WantedTest: test);

impl Named for Cycle {
    fn name(&self) -> &str {
        &self.name
    }
}

/// Where a test stands in a cycle. The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fail,
    Blocked,
    NotRun,
    Skip,
    Pass,
}

impl Status {
    pub const ALL: [Self; 5] = [Self::Fail, Self::Blocked, Self::NotRun, Self::Skip, Self::Pass];

    pub fn of(verdict: Option<Verdict>) -> Self {
        match verdict {
            Some(Verdict::Fail) => Self::Fail,
            Some(Verdict::Blocked) => Self::Blocked,
            None => Self::NotRun,
            Some(Verdict::Skip) => Self::Skip,
            Some(Verdict::Pass) => Self::Pass,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Fail => "Fail",
            Self::Blocked => "Blocked",
            Self::NotRun => "Not run",
            Self::Skip => "Skip",
            Self::Pass => "Pass",
        }
    }
}

/// What came of one test in one environment, with no run around it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct TestResult {
    pub cycle: String,
    pub test: Link<TestCase>,
    pub environment: String,
    pub tester: String,
    /// With no verdict, the result was taken back.
    pub outcome: StepResult,
    /// Of two results with one id, the one with the later stamp counts.
    pub stamp: Moment,
}

/// One cycle's results. The id of a result from a run is its step's.
pub type ResultsById = FxHashMap<Id, Arc<TestResult>>;

/// The results in the team folder. They are no records: the project file does not hold them. Cloning is cheap.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Results {
    by_cycle: BTreeMap<Key, Arc<ResultsById>>,
}

impl Results {
    pub fn of_cycle(&self, cycle: &Key) -> Option<&ResultsById> {
        self.by_cycle.get(cycle).map(Arc::as_ref)
    }

    pub fn by_cycle(&self) -> impl Iterator<Item = (&Key, &ResultsById)> {
        self.by_cycle.iter().map(|(cycle, results)| (cycle, results.as_ref()))
    }

    /// Says whether the result was news. The order in which results are merged does not matter, nor how often.
    pub fn merge(&mut self, id: Id, result: Arc<TestResult>) -> bool {
        let results = self.by_cycle.entry(Key::of(&result.cycle)).or_default();
        // Two windows may give one stamp, so the verdict breaks the tie.
        let rank = |result: &TestResult| (result.stamp, std::cmp::Reverse(Status::of(result.outcome.verdict)));
        if results.get(&id).is_some_and(|known| rank(known) >= rank(&result)) {
            return false;
        }
        Arc::make_mut(results).insert(id, result);
        true
    }
}
