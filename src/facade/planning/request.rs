//! What to plan, and how.

use std::sync::Arc;
use std::time::Duration;

use super::Basis;
use crate::core::execution::run::learn;
use crate::core::model::{Device, Entry, Millis, Model, Project, Side, TestCase, cell, counted, limits, nearest, same};
use crate::core::plan::whole_order::TieBreak;
use crate::core::plan::{Conditions, Options, Suite, Technique, compile};
use crate::error::{At, Result, refuse};
use crate::facade::ProjectView;

/// Which of the orders of least preparation is offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Prefer {
    /// The one that leaves the listed order least often.
    #[default]
    Listed,
    /// Important tests first.
    Priority,
    /// Tests that failed lately first.
    Failed,
    /// Requirements covered soonest.
    Coverage,
    /// Tests that are important and likely to fail first.
    Risk,
}

impl Prefer {
    pub(crate) const ALL: [Self; 5] = [Self::Listed, Self::Priority, Self::Failed, Self::Risk, Self::Coverage];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Listed => "listed",
            Self::Priority => "priority",
            Self::Failed => "failed",
            Self::Risk => "risk",
            Self::Coverage => "coverage",
        }
    }
}

/// What to plan, and how. Begin with [`Request::default`], which plans every test.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The tests of these suites, and the tests with these ids. With neither, all.
    pub suites: Vec<String>,
    /// See `suites`.
    pub tests: Vec<String>,
    /// `None` is stateful, or stateless for tests that nobody has read.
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
    /// Keeps only the tests that have each of these texts in the field with that heading.
    pub fields: Vec<(String, String)>,
    /// Which tie to offer.
    pub prefer: Prefer,
    /// The preference may spend this much more than the least preparation found.
    pub slack: Duration,
    /// Keeps only the tests that have no verdict in this cycle yet. Its verdicts count towards their risk.
    pub cycle: Option<String>,
    /// Adds every open failure and every test that was last blocked, as musts.
    pub retest: bool,
    /// Release notes or a list of commits. The tests that it concerns have a higher risk.
    pub changed: String,
    /// A test with no duration gets an estimate from its steps in time boxes, shares and waits, in place of 5 min.
    pub estimate_durations: bool,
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
            fields: Vec::new(),
            prefer: Prefer::Listed,
            slack: Duration::ZERO,
            cycle: None,
            retest: false,
            changed: String::new(),
            estimate_durations: false,
        }
    }
}

pub(super) fn unknown<'a, T>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Result<T> {
    match nearest(name, known.into_iter().filter(|name| !name.is_empty())) {
        Some(near) => refuse!("there is no {what} \"{}\"; the nearest is \"{near}\"", name.trim()),
        None => refuse!("there is no {what} \"{}\"", name.trim()),
    }
}

/// Gives how many tests got an estimate.
fn fill_in_durations(tests: &mut [Arc<TestCase>]) -> usize {
    let mut estimated = 0;
    for test in tests.iter_mut().filter(|test| test.duration.is_none() && !test.steps.is_empty()) {
        Arc::make_mut(test).duration = Some(test.estimated_duration());
        estimated += 1;
    }
    estimated
}

impl ProjectView {
    pub fn count_chosen(&self, request: &Request) -> Result<usize> {
        Ok(request.chosen(self.project())?.len())
    }
}

impl Request {
    /// Reads `PUT 2; AUX 3` as the request's `devices`.
    pub(crate) fn read_devices(text: &str) -> Result<Vec<(String, usize)>> {
        Ok(Device::parse_cell(text)?.into_iter().map(|highest| (highest.role, highest.number.into())).collect())
    }

    pub(in crate::facade) fn look_up(&self, registered: &Project) -> Result<Basis> {
        self.look_up_for(registered, None)
    }

    /// `budget` is the time box, if there is one.
    pub(super) fn look_up_for(&self, registered: &Project, budget: Option<Millis>) -> Result<Basis> {
        let conditions = self.conditions()?;
        let project = learn::as_timed_by(registered, &self.tester);
        let mut chosen = self.chosen(&project)?;
        let estimated = if self.estimate_durations { fill_in_durations(&mut chosen) } else { 0 };
        let mut suite = compile(&project, &chosen, &conditions)?;
        if estimated > 0 {
            suite.notices.push(format!("The duration of {} is estimated from the steps.", counted(estimated, "test")));
        }
        if !self.tester.is_empty() && learn::estimates(registered, &self.tester).is_empty() {
            suite.notices.push(format!("No run has timed {}, so the registered times are used.", self.tester));
        }
        let (preference, estimates) = self.weigh(registered, &mut suite, budget.is_some())?;
        let tie_break = TieBreak {
            preference,
            slack: self.slack.as_millis().min(limits::TOTAL_MS as u128) as i64,
            ..TieBreak::default()
        };
        Ok(Basis {
            registered: registered.clone(),
            project,
            tester: self.tester.clone(),
            conditions,
            options: self.options(&suite)?,
            suite: Arc::new(suite),
            tie_break,
            time_box: budget,
            change: self.changed.clone(),
            estimates,
            time_limit: self.time_limit,
            has_estimated_durations: estimated > 0,
        })
    }

    fn conditions(&self) -> Result<Conditions> {
        let mut conditions = Conditions { model: self.model, ..Conditions::default() };
        for (role, count) in &self.devices {
            match u8::try_from(*count) {
                Ok(number @ 1..=limits::DEVICES_A_ROLE) => {
                    conditions.devices.push(Device { role: role.trim().to_owned(), number })
                }
                _ => refuse!(OverLimit: "{role}={count}: the limit is 1 to {} devices a role", limits::DEVICES_A_ROLE),
            }
        }
        for entry in cell::entries(&self.start).at("the bench at the start")? {
            conditions.start.push(Entry::parse(entry, Side::Leaves).at("the bench at the start")?);
        }
        Ok(conditions)
    }

    fn options(&self, suite: &Suite) -> Result<Options> {
        let ids = || suite.cases.iter().map(|case| case.test.id.as_str());
        let mut pins = Vec::new();
        for (id, position) in &self.pins {
            let Some(test) = ids().position(|known| same(known, id)) else {
                return unknown("chosen test", id, ids()).at("a pin");
            };
            if *position == 0 {
                refuse!("the pin of {id}: positions count from 1");
            }
            pins.push((test, position - 1));
        }
        Ok(Options { technique: self.technique, seed: self.seed, pins })
    }
}
