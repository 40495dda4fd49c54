//! What to plan, and how.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use crate::core::model::{Device, Entry, Key, Model, Project, Side, TestCase, cell, limits, nearest, same};
use crate::core::plan::{Conditions, Options, Suite, Technique, compile};
use crate::core::run::learn;
use crate::error::{At, Result, refuse};

/// What to plan, and how. Begin with [`Request::default`], which plans every test.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The tests of these suites, and the tests with these ids. With neither, all.
    pub suites: Vec<String>,
    /// See `suites`.
    pub tests: Vec<String>,
    /// `None` is stateful, or stateless for tests that nobody has surveyed.
    pub model: Option<Model>,
    /// How to search.
    pub technique: Technique,
    /// A test's id, and its position in its closure group, from 1.
    pub pins: Vec<(String, usize)>,
    /// A role, and how many devices of it the bench has at least.
    pub devices: Vec<(String, usize)>,
    /// For the whole search.
    pub time_limit: Duration,
    /// The same seed gives the same plan, where the search ends before its limit.
    pub seed: u64,
    /// What the first bench holds, as in `2 Email; Language = de`.
    pub start: String,
    /// Whose learned times to plan with. Empty for the registered times.
    pub tester: String,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            suites: Vec::new(),
            tests: Vec::new(),
            model: None,
            technique: Technique::Auto,
            pins: Vec::new(),
            devices: Vec::new(),
            time_limit: Duration::from_secs(10),
            seed: 1,
            start: String::new(),
            tester: String::new(),
        }
    }
}

/// A request with its names looked up.
pub(super) struct Compiled {
    /// With the tester's times.
    pub project: Project,
    pub suite: Arc<Suite>,
    pub start: Vec<Entry>,
}

fn unknown<'a, T>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Result<T> {
    let hint = nearest(name, known.into_iter().filter(|name| !name.is_empty()))
        .map(|near| format!("; the nearest is \"{near}\""));
    refuse!("there is no {what} \"{}\"{}", name.trim(), hint.unwrap_or_default())
}

impl Request {
    pub(crate) fn chosen(&self, project: &Project) -> Result<Vec<Arc<TestCase>>> {
        let (known, ids) = (project.tests.by_name(), self.tests.iter().map(|id| Key::of(id)).collect::<FxHashSet<_>>());
        if let Some(id) = self.tests.iter().find(|id| !known.contains_key(&Key::of(id))) {
            return unknown("test", id, project.tests.names());
        }
        if let Some(suite) =
            self.suites.iter().find(|suite| !project.tests.values().any(|test| test.is_in_suite(suite)))
        {
            return unknown("suite", suite, project.tests.values().map(|test| test.suite.as_str()));
        }
        let is_all = self.tests.is_empty() && self.suites.is_empty();
        let is_chosen = |test: &&Arc<TestCase>| {
            is_all || ids.contains(&Key::of(&test.id)) || self.suites.iter().any(|suite| test.is_in_suite(suite))
        };
        Ok(project.tests.values().filter(is_chosen).cloned().collect())
    }

    pub(super) fn compile(&self, registered: &Project) -> Result<Compiled> {
        let device = |(role, count): &(String, usize)| match u8::try_from(*count) {
            Ok(number @ 1..=limits::DEVICES_A_ROLE) => Ok(Device { role: role.trim().to_owned(), number }),
            _ => refuse!(OverLimit: "{role}={count}: the limit is 1 to {} devices a role", limits::DEVICES_A_ROLE),
        };
        let devices = self.devices.iter().map(device).collect::<Result<_>>()?;
        let start = cell::entries(&self.start)
            .and_then(|entries| entries.into_iter().map(|entry| Entry::parse(entry, Side::Leaves)).collect());
        let conditions = Conditions { model: self.model, devices, start: start.at("the bench at the start")? };
        let project = learn::as_timed_by(registered, &self.tester);
        let mut suite = compile(&project, &self.chosen(&project)?, &conditions)?;
        if !self.tester.is_empty() && learn::estimates(registered, &self.tester).is_empty() {
            suite.notices.push(format!("No run has timed {}, so the registered times are used.", self.tester));
        }
        Ok(Compiled { project, suite: Arc::new(suite), start: conditions.start })
    }

    pub(super) fn options(&self, suite: &Suite) -> Result<Options> {
        let ids = || suite.cases.iter().map(|case| case.test.id.as_str());
        let pin =
            |(id, position): &(String, usize)| match (ids().position(|known| same(known, id)), position.checked_sub(1))
            {
                (Some(test), Some(at)) => Ok((test, at)),
                (None, _) => unknown("chosen test", id, ids()).at("a pin"),
                (_, None) => refuse!("the pin of {id}: positions count from 1"),
            };
        Ok(Options {
            technique: self.technique,
            seed: self.seed,
            pins: self.pins.iter().map(pin).collect::<Result<_>>()?,
        })
    }
}
