//! The records of format 1, and what each becomes in format 2. These types are never changed.

// The records of format 2 gain fields, and this file need not know.
#![allow(clippy::needless_update)]

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::cells::{self, link};
use crate::core::store::format3 as new;

/// A record's filled cells by the name of their column in the sheets.
type Cells = BTreeMap<String, String>;

#[derive(Deserialize)]
pub enum Stored {
    Test(Test),
    Data(Cells),
    Cluster { name: String, description: String },
    Answer { phrase: String, meaning: String, text: String },
    Mapping { header: String, columns: Vec<String> },
    Plan { name: String, stateless: bool, start: String, tester: String, steps: Vec<Placed>, fingerprint: u32 },
    Selection { name: String, tests: Vec<String> },
    Run { plan: String, tester: String, build: String, environment: String, started: i64 },
    RunStep(Box<RunStep>),
    Round { strategy: String, seed: u64, groups: Vec<RoundGroup> },
}

#[derive(Deserialize)]
pub struct Test {
    cells: Cells,
    #[serde(default)]
    steps: Vec<(String, String)>,
    #[serde(default)]
    origin: Option<Origin>,
}

#[derive(Deserialize)]
struct Origin {
    source: String,
    made_up_id: bool,
    version: String,
    header: Arc<[String]>,
    rows: Vec<Vec<String>>,
}

/// A test, its setup group, its closure group, and for each of its devices the role, its number and the bench's.
#[derive(Deserialize)]
pub struct Placed(String, usize, usize, Vec<(String, u8, u8)>);

#[derive(Deserialize)]
pub struct RunStep {
    run: u64,
    position: usize,
    setup_group: usize,
    test: Test,
    tasks: Vec<Task>,
    prepared: String,
    left: String,
    bench: Option<String>,
    verdict: Option<String>,
    note: String,
    defects: Vec<String>,
    preparation_ms: Option<i64>,
    steps_ms: Option<i64>,
}

#[derive(Deserialize)]
struct Task {
    work: String,
    data: String,
    count: u64,
    value: String,
    device: String,
    how: String,
    ms: i64,
    assumed: bool,
    measured_ms: Option<i64>,
}

#[derive(Deserialize)]
pub struct RoundGroup {
    tests: Vec<String>,
    plan: String,
    defects: Vec<String>,
}

impl Stored {
    /// Links get names only. `new_id` gives the id that a record of format 1 has from now on.
    pub fn upgrade(self, new_id: impl Fn(u64) -> u64) -> new::Stored {
        match self {
            Self::Test(test) => new::Stored::Test(Box::new(test.upgrade())),
            Self::Data(cells) => new::Stored::Data(Box::new(upgrade_data(cells))),
            Self::Cluster { name, description } => new::Stored::Cluster { name, description },
            Self::Answer { phrase, meaning, text } => {
                let meaning = upgrade_meaning(&meaning, text);
                new::Stored::Answer(new::Answer { phrase, meaning, ..Default::default() })
            }
            Self::Mapping { header, columns } => {
                new::Stored::Mapping(new::Mapping { header, columns, ..Default::default() })
            }
            Self::Plan { name, stateless, start, tester, steps, fingerprint } => new::Stored::Plan(new::Plan {
                name,
                model: if stateless { new::Model::Stateless } else { new::Model::Stateful },
                start: cells::entries(&start),
                tester,
                steps: steps.into_iter().map(Placed::upgrade).collect(),
                fingerprint,
                ..Default::default()
            }),
            Self::Selection { name, tests } => {
                let tests = tests.into_iter().map(link).collect();
                new::Stored::Selection(new::Selection { name, tests, ..Default::default() })
            }
            Self::Run { plan, tester, build, environment, started } => new::Stored::Run(new::Run {
                plan: link(plan),
                tester,
                build,
                environment,
                started,
                ..Default::default()
            }),
            Self::RunStep(step) => new::Stored::RunStep(Box::new(step.upgrade(new_id))),
            Self::Round { strategy, seed, groups } => {
                let groups = groups.into_iter().map(RoundGroup::upgrade).collect();
                new::Stored::Round(new::Round { strategy, seed, groups, ..Default::default() })
            }
        }
    }
}

impl Test {
    fn upgrade(mut self) -> new::Test {
        let mut cell = |column: &str| self.cells.remove(column).unwrap_or_default();
        let needs = cells::entries(&cell("needs"));
        let preconditions = cell("preconditions");
        let surveyed = match cell("surveyed").as_str() {
            "" => !needs.is_empty() && !preconditions.is_empty(),
            word => word == "yes",
        };
        new::Test {
            id: cell("id"),
            suite: cell("suite"),
            feature: cell("feature"),
            description: cell("description"),
            summary: cell("summary"),
            preconditions,
            surveyed,
            steps: self.steps.into_iter().map(|(action, expected)| new::Step(action, expected)).collect(),
            needs,
            leaves: cells::entries(&cell("leaves")),
            devices: cells::devices(&cell("devices")),
            setups: cells::setups(&cell("setups")),
            resources: cells::links(&cell("resources")),
            cluster: link(cell("cluster")),
            after: cells::links(&cell("after")),
            duration_ms: cells::milliseconds(&cell("duration")),
            priority: cell("priority").parse().ok(),
            must: cell("must") == "yes",
            covers: cells::names(&cell("covers")),
            changed: cell("changed") == "yes",
            origin: self.origin.map(Origin::upgrade).unwrap_or_default(),
            ..Default::default()
        }
    }
}

impl Origin {
    fn upgrade(self) -> new::Origin {
        let Self { source, made_up_id, version, header, rows } = self;
        new::Origin { source, made_up_id, version, header, rows, ..Default::default() }
    }
}

fn upgrade_data(mut cells: Cells) -> new::Data {
    let mut cell = |column: &str| cells.remove(column).unwrap_or_default();
    new::Data {
        name: cell("name"),
        kind: match cell("kind").as_str() {
            "setting" => new::Kind::Setting,
            "resource" => new::Kind::Resource,
            "flag" => new::Kind::Flag,
            "config" => new::Kind::Config,
            _ => new::Kind::Count,
        },
        add_ms: cells::milliseconds(&cell("add")).unwrap_or(0),
        remove_ms: cells::milliseconds(&cell("remove")).unwrap_or(0),
        clear_ms: cells::milliseconds(&cell("clear")),
        initial: cell("initial"),
        within: link(cell("within")),
        feature: cell("feature"),
        description: cell("description"),
        assumed: cell("assumed") == "yes",
        ..Default::default()
    }
}

fn upgrade_meaning(word: &str, text: String) -> new::Meaning {
    match word {
        "needs" => new::Meaning::Needs(cells::entries(&text)),
        "setups" => new::Meaning::Setup(cells::setups(&text)),
        "resources" => new::Meaning::Resource(cells::links(&text)),
        "after" => new::Meaning::After(cells::links(&text)),
        "same as" => new::Meaning::SameAs(text),
        _ => new::Meaning::Nothing,
    }
}

impl Placed {
    fn upgrade(self) -> new::Placed {
        let Self(test, setup_group, closure_group, devices) = self;
        let devices = devices.into_iter().map(|(role, number, on_bench)| (new::Device(role, number), on_bench));
        new::Placed { test: link(test), setup_group, closure_group, devices: devices.collect(), ..Default::default() }
    }
}

impl RunStep {
    fn upgrade(self, new_id: impl Fn(u64) -> u64) -> new::RunStep {
        let test = self.test.upgrade();
        let verdict = match self.verdict.as_deref() {
            Some("pass") => Some(new::Verdict::Pass),
            Some("fail") => Some(new::Verdict::Fail),
            Some("blocked") => Some(new::Verdict::Blocked),
            Some("skip") => Some(new::Verdict::Skip),
            _ => None,
        };
        new::RunStep {
            run: new_id(self.run),
            position: self.position,
            setup_group: self.setup_group,
            of: link(test.id.clone()),
            test,
            tasks: self.tasks.into_iter().map(Task::upgrade).collect(),
            prepared: cells::entries(&self.prepared),
            left: cells::entries(&self.left),
            bench: self.bench.as_deref().map(cells::entries),
            result: new::StepResult {
                verdict,
                note: self.note,
                defects: self.defects,
                preparation_ms: self.preparation_ms,
                steps_ms: self.steps_ms,
                ..Default::default()
            },
            ..Default::default()
        }
    }
}

impl Task {
    fn upgrade(self) -> new::Task {
        let Self { work, data, count, value, device, how, ms, assumed, measured_ms } = self;
        let work = match work.as_str() {
            "set up" => new::Work::SetUp,
            "clear" => new::Work::Clear,
            "remove" => new::Work::Remove,
            "add" => new::Work::Add,
            "set" => new::Work::Set,
            "get ready" => new::Work::GetReady,
            _ => new::Work::MakeSure,
        };
        new::Task { work, data: link(data), count, value, device, how, ms, assumed, measured_ms, ..Default::default() }
    }
}

impl RoundGroup {
    fn upgrade(self) -> new::RoundGroup {
        let tests = self.tests.into_iter().map(link).collect();
        new::RoundGroup { tests, plan: link(self.plan), defects: self.defects, ..Default::default() }
    }
}
