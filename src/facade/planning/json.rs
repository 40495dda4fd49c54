//! The JSON of `runorder plan`. Its keys are a promise: add to them, and never rename or drop one.

use serde_json::{Map, Value, json};

use super::{Plan, Shared};
use crate::core::model::{Kind, Millis};
use crate::core::plan::whole_order::Figures;
use crate::core::plan::{SetupGroup, Suite};

impl Plan {
    pub(crate) fn json(&self, with_choices: bool) -> Value {
        let solution = &self.solution;
        let mut setup_groups = Vec::new();
        for group in &solution.setup_groups {
            setup_groups.push(setup_group(&solution.suite, group, with_choices));
        }
        json!({
            "model": solution.suite.model,
            "technique": solution.technique.name(),
            "seconds": Millis(solution.cost()),
            "lower_bound": Millis(solution.bound()),
            "proved": self.is_proved(),
            "listed_seconds": Millis(solution.listed),
            "setup_seconds": Millis(solution.setup_cost()),
            "waiting_seconds": Millis(solution.waiting()),
            "order": self.order(),
            "jumps": solution.jumps(),
            "assumed": self.is_assumed(),
            "savings": self.savings_json(),
            "setup_groups": setup_groups,
        })
    }

    fn savings_json(&self) -> Vec<Value> {
        let saving = |(name, listed, planned)| json!({"data": name, "listed_seconds": Millis(listed), "seconds": Millis(planned)});
        Figures::of(&self.solution).by_data.into_iter().map(saving).collect()
    }
}

fn setup_group(suite: &Suite, setup_group: &SetupGroup, with_choices: bool) -> Value {
    let mut flags = Map::new();
    let mut configurations = Vec::new();
    for (item, value) in suite.setups_of(setup_group.tests()) {
        if item.data.kind == Kind::Config {
            configurations.push(&item.data.name);
        } else {
            flags.insert(item.data.name.clone(), item.value_name(value).into());
        }
    }
    let mut steps_by_group = vec![Vec::new(); setup_group.groups.len()];
    for step in &setup_group.steps {
        let group = &setup_group.groups[step.group];
        let mut devices = Map::new();
        for (own, number) in group.devices(suite, step.member) {
            devices.insert(own.to_string(), format!("{} {number}", own.role).into());
        }
        let mut json = json!({"test": suite.id(step.test), "seconds": Millis(step.cost()), "devices": devices});
        if step.waiting > 0 {
            json["waiting_seconds"] = json!(Millis(step.waiting));
        }
        if with_choices {
            let choices = group.choices_at(steps_by_group[step.group].len());
            json["choices"] = choices.into_iter().map(|test| suite.id(test)).collect();
        }
        steps_by_group[step.group].push(json);
    }
    let mut groups = Vec::new();
    for (group, steps) in setup_group.groups.iter().zip(steps_by_group) {
        let mut json = json!({
            "seconds": Millis(group.cost),
            "lower_bound": Millis(group.bound),
            "ties": group.ties.count.to_string(),
            "ties_exact": group.ties.is_exact(),
        });
        // Not in the macro, which would copy them.
        json["steps"] = steps.into();
        groups.push(json);
    }
    let mut json = json!({"flags": flags, "configurations": configurations});
    json["groups"] = groups.into();
    json
}

impl Shared {
    /// One plan for a time box alone, and a plan each where testers were asked for.
    pub fn json(&self, by_tester: bool, with_choices: bool) -> Value {
        let mut plans = Vec::new();
        for (tester, plan) in self.plans.iter().enumerate() {
            let mut json = plan.json(with_choices);
            json["finish_seconds"] = json!(Millis(plan.solution.whole_time()));
            if by_tester {
                json["name"] = self.team.name_of(tester).into();
            }
            plans.push(json);
        }
        let mut answer =
            if by_tester { json!({"finish_seconds": self.finish(), "testers": plans}) } else { plans.swap_remove(0) };
        answer["share_exact"] = self.is_exact.into();
        if self.team.budget.is_some() {
            answer["left_out"] = self.left_out().into();
        }
        answer
    }
}
