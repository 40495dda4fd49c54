//! The JSON of `runorder plan`. Its keys are a promise: add to them, and never rename or drop one.
//!
//! The choices of 3,000 equal tests are nine million ids, so these types borrow them.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Plan, Shared};
use crate::core::model::{Key, Kind, Millis, Model};
use crate::core::plan::whole_order::{Figures, least_saved};
use crate::core::plan::{Guide, SetupGroup, Suite};

#[derive(Serialize)]
struct PlanJson<'a> {
    model: Model,
    technique: &'a str,
    seconds: Millis,
    lower_bound: Millis,
    proved: bool,
    stopped_gaining: bool,
    listed_seconds: Millis,
    setup_seconds: Millis,
    waiting_seconds: Millis,
    order: Vec<&'a str>,
    jumps: usize,
    assumed: bool,
    clearing_seconds: Millis,
    saving: RangeJson,
    savings: Vec<SavingJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    risks: Vec<RiskJson<'a>>,
    setup_groups: Vec<SetupGroupJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finish_seconds: Option<Millis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

#[derive(Serialize)]
struct RangeJson {
    least: Millis,
    most: Millis,
    opening_steps: Millis,
}

#[derive(Serialize)]
struct SavingJson {
    data: String,
    listed_seconds: Millis,
    seconds: Millis,
}

#[derive(Serialize)]
struct RiskJson<'a> {
    test: &'a str,
    chance: f64,
    why: String,
}

#[derive(Serialize, Default)]
struct SetupGroupJson<'a> {
    flags: Map<String, Value>,
    configurations: Vec<&'a str>,
    groups: Vec<GroupJson<'a>>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    seconds: Millis,
    lower_bound: Millis,
    ties: String,
    ties_exact: bool,
    steps: Vec<StepJson<'a>>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    test: &'a str,
    seconds: Millis,
    waiting_seconds: Millis,
    devices: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    choices: Option<Vec<&'a str>>,
}

#[derive(Serialize)]
struct SharedJson<'a> {
    #[serde(flatten)]
    plans: PlansJson<'a>,
    share_exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<Vec<&'a str>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PlansJson<'a> {
    One(Box<PlanJson<'a>>),
    ByTester { finish_seconds: Millis, testers: Vec<PlanJson<'a>> },
}

fn to_text(json: &impl Serialize) -> String {
    serde_json::to_string(json).expect("every key is a string")
}

impl Plan {
    pub(crate) fn json(&self, with_choices: bool) -> String {
        to_text(&self.for_json(with_choices))
    }

    fn risks_for_json(&self) -> Vec<RiskJson<'_>> {
        let mut risks = Vec::new();
        for test in self.order() {
            if let Some(estimate) = self.basis.estimates.get(&Key::of(test)) {
                risks.push(RiskJson { test, chance: (estimate.chance * 1000.0).round() / 1000.0, why: estimate.why() });
            }
        }
        risks
    }

    fn for_json(&self, with_choices: bool) -> PlanJson<'_> {
        let solution = &self.solution;
        let saving =
            |(data, listed, planned)| SavingJson { data, listed_seconds: Millis(listed), seconds: Millis(planned) };
        let figures = Figures::of(solution);
        let mut saved = solution.listed - solution.cost();
        if solution.suite.model == Model::Stateless {
            // The listed order can come out cheaper there, since a stranger in between is taken to wipe the bench.
            saved = saved.max(0);
        }
        // Replaying a large plan takes time, so it is done only where it can find something.
        let may_find_some = solution.setup_groups.len() > 1 || solution.tests().any(|test| test.opening_steps > 0);
        let guide = if may_find_some { self.guide().unwrap_or_default() } else { Guide::default() };
        PlanJson {
            model: solution.suite.model,
            technique: solution.technique.name(),
            seconds: Millis(solution.cost()),
            lower_bound: Millis(solution.bound()),
            proved: self.is_proved(),
            stopped_gaining: solution.stopped_gaining,
            listed_seconds: Millis(solution.listed),
            setup_seconds: Millis(solution.setup_cost()),
            waiting_seconds: Millis(solution.waiting()),
            order: self.order(),
            jumps: solution.jumps(),
            assumed: self.is_assumed(),
            clearing_seconds: guide.clearing(),
            saving: RangeJson {
                least: Millis(least_saved(&solution.suite, &figures, saved)),
                most: Millis(saved),
                opening_steps: guide.time_folded(),
            },
            savings: figures.by_data.into_iter().map(saving).collect(),
            risks: self.risks_for_json(),
            setup_groups: solution
                .setup_groups
                .iter()
                .map(|group| setup_group(&solution.suite, group, with_choices))
                .collect(),
            finish_seconds: None,
            name: None,
        }
    }
}

fn setup_group<'a>(suite: &'a Suite, setup_group: &SetupGroup, with_choices: bool) -> SetupGroupJson<'a> {
    let mut json = SetupGroupJson::default();
    for (item, value) in suite.setups_of(setup_group.tests()) {
        if item.data.kind == Kind::Config {
            json.configurations.push(&item.data.name);
        } else {
            json.flags.insert(item.data.name.clone(), item.value_name(value).into());
        }
    }
    for group in &setup_group.groups {
        json.groups.push(GroupJson {
            seconds: Millis(group.cost),
            lower_bound: Millis(group.bound),
            ties: group.ties.count.to_string(),
            ties_exact: group.ties.is_exact(),
            steps: Vec::new(),
        });
    }
    for step in &setup_group.steps {
        let group = &setup_group.groups[step.group];
        let steps = &mut json.groups[step.group].steps;
        let mut devices = Map::new();
        for (own, number) in group.devices(suite, step.member) {
            devices.insert(own.to_string(), format!("{} {number}", own.role).into());
        }
        let mut choices = None;
        if with_choices {
            choices = Some(group.choices_at(steps.len()).into_iter().map(|test| suite.id(test)).collect());
        }
        let (seconds, waiting_seconds) = (Millis(step.cost()), Millis(step.waiting));
        steps.push(StepJson { test: suite.id(step.test), seconds, waiting_seconds, devices, choices });
    }
    json
}

impl Shared {
    /// One plan for a time box alone, and a plan each where testers were asked for.
    pub fn json(&self, by_tester: bool, with_choices: bool) -> String {
        let mut testers = Vec::new();
        for plan in &self.plans {
            testers.push(PlanJson {
                finish_seconds: Some(Millis(plan.solution.whole_time())),
                name: if by_tester { Some(self.team.name_of(testers.len())) } else { None },
                ..plan.for_json(with_choices)
            });
        }
        let plans = if by_tester {
            PlansJson::ByTester { finish_seconds: self.finish(), testers }
        } else {
            PlansJson::One(Box::new(testers.swap_remove(0)))
        };
        let left_out = self.team.budget.map(|_| self.left_out());
        to_text(&SharedJson { plans, share_exact: self.is_exact, left_out })
    }
}
