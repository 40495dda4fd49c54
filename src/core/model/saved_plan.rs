//! Plans and selections of tests that a project keeps by name.

use super::{Device, Entry, Link, Linkable, Named, Target, TestCase, links_in};

/// What is taken to stay on the bench from one test to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Model {
    /// Devices keep everything from step to step.
    Stateful,
    /// Only what the test just before left counts.
    Stateless,
}

/// A test in its place, with the bench device that plays each of its own.
#[derive(Debug, Clone, PartialEq)]
pub struct PlacedTest {
    pub test: Link<TestCase>,
    /// From 0.
    pub setup_group: usize,
    /// Counted through the whole plan, from 0.
    pub closure_group: usize,
    /// The test's own device, and the number of the bench device of that role.
    pub devices: Vec<(Device, u8)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SavedPlan {
    pub name: String,
    pub model: Model,
    /// What the first setup group's bench holds.
    pub start: Vec<Entry>,
    /// Whose learned times it was planned with; empty for the registered times.
    pub tester: String,
    pub steps: Vec<PlacedTest>,
    /// The steps, from 0, whose tests were picked in the builder, and those whose tests were pinned.
    pub picks: Vec<usize>,
    pub pins: Vec<usize>,
    /// Of the needs, leaves, rules and times that the plan was made from.
    pub fingerprint: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NamedSelection {
    pub name: String,
    pub tests: Vec<Link<TestCase>>,
}

links_in!(PlacedTest: test);
links_in!(SavedPlan: start, steps);
links_in!(NamedSelection: tests);

impl Linkable for SavedPlan {
    const TARGET: Target = Target::Plan;
}

impl Named for SavedPlan {
    fn name(&self) -> &str {
        &self.name
    }
}

impl Named for NamedSelection {
    fn name(&self) -> &str {
        &self.name
    }
}
