//! A test case: its text, what it needs and leaves, and the rules for when it may run.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::form::FieldErrors;
use super::{
    Amount, Cluster, Data, Device, Entry, Key, Kind, Link, Linkable, Millis, Named, Project, Setup, Step, Target,
    TestField, limits, links_in, same,
};
use crate::error::Error;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct TestCase {
    /// What the team calls it, such as `C14`. It can be changed; the record's `Id` cannot.
    pub id: String,
    pub suite: String,
    pub feature: String,
    pub description: String,
    /// What the source says beside the title.
    pub summary: String,
    pub preconditions: String,
    /// The needs say all that the preconditions do, so the phrases of those are not planned for.
    pub surveyed: bool,
    /// Its needs and leaves came from a draft, and no person or run has confirmed them yet.
    pub drafted: bool,
    pub steps: Vec<Step>,
    /// How many of the first steps only bring about the needs.
    pub opening_steps: usize,
    /// The data of those needs that the opening steps bring about. Empty where nobody has said which.
    pub opening_needs: Vec<Link<Data>>,
    /// Where a tester who skips the opening steps goes on from: "open the cart".
    pub go_on_from: String,
    pub needs: Vec<Entry>,
    pub leaves: Vec<Entry>,
    pub devices: Vec<Device>,
    pub setups: Vec<Setup>,
    pub resources: Vec<Link<Data>>,
    pub cluster: Link<Cluster>,
    pub after: Vec<Link<TestCase>>,
    /// How long after the end of each test in `after` its steps may begin.
    pub wait: Option<Millis>,
    /// The first part of the case that this test was split from. Results count the parts as that one case.
    pub continues: Link<TestCase>,
    pub duration: Option<Millis>,
    pub priority: Option<f64>,
    /// A time box may not leave it out.
    pub must: bool,
    /// The requirements that it covers.
    pub covers: Vec<String>,
    /// A later import changed its preconditions, and nobody has looked yet.
    pub changed: bool,
    /// Whatever else the source says of it: each a heading and its text.
    pub fields: Vec<(String, String)>,
    pub origin: Origin,
}

links_in!(TestCase: opening_needs, needs, leaves, setups, resources, cluster, after, continues);

impl Linkable for TestCase {
    const TARGET: Target = Target::Test;
}

impl Named for TestCase {
    fn name(&self) -> &str {
        &self.id
    }
}

/// What a test was imported from, kept so that a plan can go back in the same shape.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Origin {
    /// The name of the file or folder.
    pub source: String,
    /// The file within the folder, or the sheet within the workbook, that held it.
    pub part: String,
    /// The tool that wrote it, in lower case, such as `testlink`. Empty where that is not known.
    pub tool: String,
    /// What that tool calls the test when it takes results, where that is not the test's id: TestLink's `BK-1`.
    pub external_id: String,
    /// The source gave no id, so the test is known by its section and title.
    pub made_up_id: bool,
    pub version: String,
    pub header: Arc<[String]>,
    pub rows: Vec<Vec<String>>,
}

impl TestCase {
    /// Stands in for a duration that nobody gave.
    pub const ASSUMED_DURATION: Millis = Millis(5 * Millis::MINUTE.0);

    pub fn priority(&self) -> f64 {
        self.priority.unwrap_or(1.0)
    }

    pub fn duration(&self) -> Millis {
        self.duration.unwrap_or(Self::ASSUMED_DURATION)
    }

    /// Its duration, or else an estimate from its steps.
    pub fn estimated_duration(&self) -> Millis {
        /// To read what it is about, and to give the verdict.
        const AROUND_THE_STEPS: Millis = Millis(10_000);
        if self.duration.is_some() || self.steps.is_empty() {
            return self.duration();
        }
        AROUND_THE_STEPS + self.estimated_time_of_steps(self.steps.len())
    }

    /// Their part of its duration, where it has one.
    pub fn estimated_time_of_steps(&self, count: usize) -> Millis {
        /// Counting the clicks, keys and page loads of a web shop's tests gave 5 to 7 s.
        const A_STEP: i64 = 5000;
        /// A longer share comes from a wait, and that is seldom among the first steps.
        const LONGEST_STEP: i64 = 60_000;
        match self.duration {
            Some(duration) => {
                let share = Millis(duration.0 * count as i64 / self.steps.len().max(1) as i64).rounded();
                share.min(duration).min(Millis(LONGEST_STEP * count as i64))
            }
            None => Millis(A_STEP * count as i64),
        }
    }

    /// One of its needs, or of a recipe's, as the tester looks for it.
    pub fn need_in_words(&self, project: &Project, need: &Entry) -> String {
        let is_resource = self.resources.iter().any(|resource| same(resource, &need.name));
        match project.data_of(&need.name) {
            Some(data) => data.need_in_words(&need.amount),
            None if is_resource => Data::assumed(&need.name, Kind::Resource).need_in_words(&need.amount),
            None => Data::assumed(&need.name, need.kind()).need_in_words(&need.amount),
        }
    }

    /// Its suite and those that hold it: "Shop" and "Shop > Cart".
    pub fn suites(&self) -> impl Iterator<Item = &str> {
        let outer = self.suite.match_indices(['>', '/']).map(|(at, _)| &self.suite[..at]);
        outer.chain([self.suite.as_str()])
    }

    pub fn is_in_suite(&self, suite: &str) -> bool {
        self.suites().any(|own| same(own, suite))
    }

    /// Every data item that the test names, with the field and the kind that it names it as.
    pub fn named_data(&self) -> Vec<(TestField, &Link<Data>, Kind)> {
        let mut named = Vec::new();
        for (field, entries) in [(TestField::Needs, &self.needs), (TestField::Leaves, &self.leaves)] {
            for entry in entries.iter().filter(|entry| entry.amount != Amount::Reset) {
                let kind = if entry.amount.is_of_setting() { Kind::Setting } else { Kind::Count };
                named.push((field, &entry.name, kind));
            }
        }
        for setup in &self.setups {
            let kind = if setup.value.is_some() { Kind::Flag } else { Kind::Config };
            named.push((TestField::Setups, &setup.name, kind));
        }
        for resource in &self.resources {
            named.push((TestField::Resources, resource, Kind::Resource));
        }
        named
    }

    /// Leaves each need, setup, resource and requirement once.
    pub fn drop_repeats(&mut self) {
        fn once<T: ToString>(list: &mut Vec<T>) {
            let mut seen = FxHashSet::default();
            list.retain(|item| seen.insert(Key::of(&item.to_string())));
        }
        once(&mut self.needs);
        once(&mut self.setups);
        once(&mut self.resources);
        once(&mut self.covers);
    }

    /// What is wrong with the test by itself, whatever project it is in.
    pub fn contradictions(&self) -> FieldErrors<TestField> {
        let mut errors = Vec::new();
        if let Some(error) = Entry::clashing_needs(&self.needs) {
            errors.push((TestField::Needs, error));
        }
        if let Some(error) = self.clashing_setups() {
            errors.push((TestField::Setups, error));
        }
        let entries =
            self.needs.len() + self.leaves.len() + self.setups.len() + self.resources.len() + self.devices.len();
        if let Err(error) = limits::at_most(entries, limits::ENTRIES_A_TEST, "entries in one test") {
            errors.push((TestField::Needs, error));
        }
        if self.after.iter().any(|other| same(other, &self.id)) {
            errors.push((TestField::After, Error::new(format!("{} cannot run after itself", self.id))));
        }
        errors
    }

    fn clashing_setups(&self) -> Option<Error> {
        let mut first_by_name: FxHashMap<Key, &Setup> = FxHashMap::default();
        for setup in &self.setups {
            let first = *first_by_name.entry(Key::of(&setup.name)).or_insert(setup);
            if !same(&first.to_string(), &setup.to_string()) {
                return Some(Error::new(format!("\"{first}\" and \"{setup}\" cannot both hold")));
            }
        }
        None
    }
}

impl Project {
    /// The kind that the tests take a name for.
    pub fn kind_used_for(&self, name: &str) -> Option<Kind> {
        for test in self.tests.values() {
            for (_, used, kind) in test.named_data() {
                if same(used, name) {
                    return Some(kind);
                }
            }
        }
        None
    }
}
