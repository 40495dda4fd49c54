//! A cycle, which is the testing of one build.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::example::{Example, Outlines, names_in};
use super::sign_off::SignOff;
use super::{Id, Key, Link, Millis, Moment, Named, Project, TestCase, Verdict, links_in};

/// Runs and attempts know a cycle by its name, so that they can be written before the project has heard of it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Cycle {
    /// It never changes, since testers who are offline may still write under it.
    pub name: String,
    /// What users call the cycle, where that is not its name.
    pub title: String,
    /// How many verdicts it had when it was removed. They stay in the team folder.
    pub removed_with: Option<usize>,
    pub build: String,
    pub created: Moment,
    pub choices: CycleChoices,
    /// Each a tester and an environment that they do not have, and so get no test in.
    pub lacking: Vec<(String, String)>,
    /// What the choices came to when the cycle was last saved. Empty if it was only ever renamed or removed.
    pub tests: Vec<WantedTest>,
    /// What it was planned with: the time that each tester has, and the description of what has changed in the build.
    pub time_box: Option<Millis>,
    pub change: String,
    pub sign_off: SignOff,
}

/// What the next cycle repeats.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct CycleChoices {
    /// With no rule, every test is wanted in every environment.
    pub rules: Vec<CycleRule>,
    /// The rules only list what a plan came to, so the next cycle does not repeat them.
    pub lists_a_plan: bool,
    pub environments: Vec<String>,
    pub environment_change: EnvironmentChange,
    /// An outline is wanted once for each of its examples.
    pub runs_examples: bool,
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
    /// Those that it is wanted with in each. Empty where it is run as it stands.
    pub examples: Vec<Example>,
}

impl WantedTest {
    /// With the numbers that they have today.
    pub fn numbered_examples(&self, project: &Project) -> Vec<Example> {
        let mut outlines = Outlines::of(project);
        self.examples.iter().map(|example| outlines.numbered(self.test.id().unwrap_or_default(), example)).collect()
    }
}

links_in!(Cycle: choices, tests, sign_off);
links_in!(CycleChoices: rules);
links_in!(CycleRule: tests);
links_in!(WantedTest: test);

impl Cycle {
    /// The id follows from the name, so that two testers who make one cycle at once make one record.
    pub fn id_of(name: &str) -> Id {
        let digest = Sha256::digest(Key::of(name).as_str());
        Id(u64::from_le_bytes(std::array::from_fn(|index| digest[index])))
    }

    /// The environments that a test is wanted in, each with its examples. Empty where any will do.
    pub fn environments_of(&self, project: &Project, wanted: &WantedTest) -> Vec<String> {
        let environments = &self.choices.environments;
        let examples = wanted.numbered_examples(project);
        if environments.is_empty() && !examples.is_empty() {
            return names_in("", &examples);
        }
        let mut names = Vec::new();
        for environment in wanted.environments.iter().filter_map(|&index| environments.get(index)) {
            names.extend(names_in(environment, &examples));
        }
        names
    }
}

impl Project {
    /// The cycle with this name, if its tests were chosen.
    pub fn chosen_cycle(&self, name: &str) -> Option<&Arc<Cycle>> {
        self.cycles.get(Cycle::id_of(name)).filter(|cycle| !cycle.tests.is_empty())
    }

    /// What users call the cycle with this name.
    pub fn title_of_cycle<'a>(&'a self, name: &'a str) -> &'a str {
        match self.cycles.get(Cycle::id_of(name)) {
            Some(cycle) if !cycle.title.is_empty() => &cycle.title,
            _ => name,
        }
    }
}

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

    pub fn verdict(self) -> Option<Verdict> {
        Verdict::ALL.into_iter().find(|&verdict| Self::of(Some(verdict)) == self)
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
