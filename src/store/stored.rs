//! Records as the file holds them. These types are the format: change the model freely, and these only by adding.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::form::{Field, Form, first_fault};
use crate::model::{self, Device, Entry, Id, Meaning, Millis, Model, Record, Side, TestField, Verdict, Work, cell};

/// A record's filled cells by the name of their column in the sheets.
type Cells = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
pub struct Test {
    cells: Cells,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    steps: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
}

#[derive(Serialize, Deserialize)]
struct Origin {
    source: String,
    made_up_id: bool,
    version: String,
    header: Arc<[String]>,
    rows: Vec<Vec<String>>,
}

/// A test, its setup group, its closure group, and for each of its devices the role, its number and the bench's.
#[derive(Serialize, Deserialize)]
pub struct Placed(String, usize, usize, Vec<(String, u8, u8)>);

#[derive(Serialize, Deserialize)]
pub struct RunStep {
    run: u64,
    position: usize,
    setup_group: usize,
    test: Test,
    tasks: Vec<Task>,
    holds: Vec<String>,
    prepared: String,
    left: String,
    bench: Option<String>,
    verdict: Option<String>,
    note: String,
    defects: Vec<String>,
    preparation_ms: Option<i64>,
    steps_ms: Option<i64>,
}

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
pub struct RoundGroup {
    tests: Vec<String>,
    plan: String,
    defects: Vec<String>,
}

const VERDICTS: [(Verdict, &str); 4] =
    [(Verdict::Pass, "pass"), (Verdict::Fail, "fail"), (Verdict::Blocked, "blocked"), (Verdict::Skip, "skip")];
const WORKS: [(Work, &str); 7] = [
    (Work::SetUp, "set up"),
    (Work::Clear, "clear"),
    (Work::Remove, "remove"),
    (Work::Add, "add"),
    (Work::Set, "set"),
    (Work::GetReady, "get ready"),
    (Work::MakeSure, "make sure"),
];

fn word_of<T: PartialEq>(words: &[(T, &str)], item: T) -> String {
    words.iter().find(|(known, _)| *known == item).map(|(_, word)| (*word).to_owned()).unwrap_or_default()
}

fn meaning_of<T: Copy>(words: &[(T, &str)], word: &str) -> Result<T> {
    words
        .iter()
        .find(|(_, known)| *known == word)
        .map(|(item, _)| *item)
        .ok_or_else(|| Error::new(format!("unknown word {word}")))
}

fn cells<F: Field>(form: &Form<F>, is_kept: impl Fn(F) -> bool) -> Cells {
    let filled = F::COLUMNS.iter().filter(|&&(field, _)| is_kept(field) && !form[field].is_empty());
    filled.map(|&(field, column)| (column.to_owned(), form[field].clone())).collect()
}

fn form<F: Field>(cells: Cells) -> Result<Form<F>> {
    let mut form = Form::default();
    for (column, text) in cells {
        form[F::named(&column).ok_or_else(|| Error::new(format!("unknown column {column}")))?] = text;
    }
    Ok(form)
}

/// A bench can hold more entries than one test may list.
fn entries(text: &str) -> Result<Vec<Entry>> {
    cell::entries(text)?.into_iter().map(|entry| Entry::parse(entry, Side::Leaves)).collect()
}

impl Test {
    fn of(test: &model::TestCase) -> Self {
        let mut cells = cells(&test.to_form(), |field| !matches!(field, TestField::Steps | TestField::Expected));
        cells.retain(|column, text| column != "surveyed" || text == "yes" || !test.needs.is_empty());
        let model::Origin { source, made_up_id, version, header, rows } = test.origin.clone();
        Self {
            cells,
            steps: test.steps.iter().map(|step| (step.action.clone(), step.expected.clone())).collect(),
            origin: (test.origin != model::Origin::default()).then_some(Origin {
                source,
                made_up_id,
                version,
                header,
                rows,
            }),
        }
    }

    fn read(self) -> Result<model::TestCase> {
        let origin = |Origin { source, made_up_id, version, header, rows }| model::Origin {
            source,
            made_up_id,
            version,
            header,
            rows,
        };
        Ok(model::TestCase {
            steps: self.steps.into_iter().map(|(action, expected)| model::Step { action, expected }).collect(),
            origin: self.origin.map(origin).unwrap_or_default(),
            ..model::TestCase::from_form(&form(self.cells)?).map_err(first_fault)?
        })
    }
}

impl RunStep {
    fn of(step: &model::RunStep) -> Self {
        let task = |task: &model::Task| {
            let model::Task { work, data, count, value, device, how, time, assumed, measured } = task.clone();
            Task {
                work: word_of(&WORKS, work),
                data,
                count,
                value,
                device,
                how,
                ms: time.0,
                assumed,
                measured_ms: measured.map(|time| time.0),
            }
        };
        Self {
            run: step.run.0,
            position: step.position,
            setup_group: step.setup_group,
            test: Test::of(&step.test),
            tasks: step.tasks.iter().map(task).collect(),
            holds: step.holds.clone(),
            prepared: cell::write(&step.prepared),
            left: cell::write(&step.left),
            bench: step.bench.as_ref().map(cell::write),
            verdict: step.outcome.verdict.map(|verdict| word_of(&VERDICTS, verdict)),
            note: step.outcome.note.clone(),
            defects: step.outcome.defects.clone(),
            preparation_ms: step.outcome.preparation.map(|time| time.0),
            steps_ms: step.outcome.steps.map(|time| time.0),
        }
    }

    fn read(self) -> Result<model::RunStep> {
        let task = |Task { work, data, count, value, device, how, ms, assumed, measured_ms }| {
            let (work, measured) = (meaning_of(&WORKS, &work)?, measured_ms.map(Millis));
            Ok(model::Task { work, data, count, value, device, how, time: Millis(ms), assumed, measured })
        };
        Ok(model::RunStep {
            run: Id(self.run),
            position: self.position,
            setup_group: self.setup_group,
            test: Arc::new(self.test.read()?),
            tasks: self.tasks.into_iter().map(task).collect::<Result<_>>()?,
            holds: self.holds,
            prepared: entries(&self.prepared)?,
            left: entries(&self.left)?,
            bench: self.bench.as_deref().map(entries).transpose()?,
            outcome: model::Outcome {
                verdict: self.verdict.map(|word| meaning_of(&VERDICTS, &word)).transpose()?,
                note: self.note,
                defects: self.defects,
                preparation: self.preparation_ms.map(Millis),
                steps: self.steps_ms.map(Millis),
            },
        })
    }
}

impl Stored {
    pub fn of(record: &Record) -> Self {
        match record {
            Record::TestCase(test) => Self::Test(Test::of(test)),
            Record::Data(data) => Self::Data(cells(&data.to_form(), |_| true)),
            Record::Cluster(cluster) => {
                Self::Cluster { name: cluster.name.clone(), description: cluster.description.clone() }
            }
            Record::Answer(answer) => {
                let (meaning, text) = answer.meaning.cells();
                Self::Answer { phrase: answer.phrase.clone(), meaning: meaning.into(), text }
            }
            Record::Mapping(mapping) => {
                Self::Mapping { header: mapping.header.clone(), columns: mapping.columns.clone() }
            }
            Record::SavedPlan(plan) => {
                let placed = |step: &model::PlacedTest| {
                    let devices = step.devices.iter().map(|(own, bench)| (own.role.clone(), own.number, *bench));
                    Placed(step.test.clone(), step.setup_group, step.closure_group, devices.collect())
                };
                Self::Plan {
                    name: plan.name.clone(),
                    stateless: plan.model == Model::Stateless,
                    start: cell::write(&plan.start),
                    tester: plan.tester.clone(),
                    steps: plan.steps.iter().map(placed).collect(),
                    fingerprint: plan.fingerprint,
                }
            }
            Record::NamedSelection(chosen) => {
                Self::Selection { name: chosen.name.clone(), tests: chosen.tests.clone() }
            }
            Record::Run(run) => {
                let model::Run { plan, tester, build, environment, started } = model::Run::clone(run);
                Self::Run { plan, tester, build, environment, started }
            }
            Record::RunStep(step) => Self::RunStep(Box::new(RunStep::of(step))),
            Record::FeedbackRound(round) => {
                let groups = round
                    .groups
                    .iter()
                    .cloned()
                    .map(|model::FeedbackGroup { tests, plan, defects }| RoundGroup { tests, plan, defects });
                Self::Round { strategy: round.strategy.clone(), seed: round.seed, groups: groups.collect() }
            }
        }
    }

    pub fn read(self) -> Result<Record> {
        Ok(match self {
            Self::Test(test) => test.read()?.into(),
            Self::Data(cells) => model::Data::from_form(&form(cells)?).map_err(first_fault)?.into(),
            Self::Cluster { name, description } => model::Cluster { name, description }.into(),
            Self::Answer { phrase, meaning, text } => {
                model::Answer { phrase, meaning: Meaning::parse(&meaning, &text)? }.into()
            }
            Self::Mapping { header, columns } => model::Mapping { header, columns }.into(),
            Self::Plan { name, stateless, start, tester, steps, fingerprint } => {
                let placed = |Placed(test, setup_group, closure_group, devices)| {
                    let devices = devices.into_iter().map(|(role, number, bench)| (Device { role, number }, bench));
                    model::PlacedTest { test, setup_group, closure_group, devices: devices.collect() }
                };
                let (model, steps) = (
                    if stateless { Model::Stateless } else { Model::Stateful },
                    steps.into_iter().map(placed).collect(),
                );
                model::SavedPlan { name, model, start: entries(&start)?, tester, steps, fingerprint }.into()
            }
            Self::Selection { name, tests } => model::NamedSelection { name, tests }.into(),
            Self::Run { plan, tester, build, environment, started } => {
                model::Run { plan, tester, build, environment, started }.into()
            }
            Self::RunStep(step) => step.read()?.into(),
            Self::Round { strategy, seed, groups } => {
                let groups = groups.into_iter().map(|RoundGroup { tests, plan, defects }| model::FeedbackGroup {
                    tests,
                    plan,
                    defects,
                });
                model::FeedbackRound { strategy, seed, groups: groups.collect() }.into()
            }
        })
    }
}
