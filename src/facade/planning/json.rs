//! The JSON of the command line. Its keys are a promise: add to them, and never rename or drop one.

use serde_json::{Map, Value, json};

use super::{Plan, Shared};
use crate::core::model::{Kind, Millis};
use crate::core::plan::{ClosureGroup, SetupGroup, Suite};

impl Plan {
    pub(crate) fn json(&self, with_choices: bool) -> Value {
        let (solution, suite) = (&self.solution, &self.solution.suite);
        let setup_group = |group: &SetupGroup| {
            let setups = suite.setups_of(group.tests());
            let flags = setups
                .iter()
                .filter_map(|(item, value)| Some((item.data.name.clone(), item.value_name(*value)?.into())));
            let configs =
                setups.iter().filter(|(item, _)| item.data.kind == Kind::Config).map(|(item, _)| &item.data.name);
            json!({
                "flags": flags.collect::<Map<_, _>>(),
                "configurations": configs.collect::<Vec<_>>(),
                "groups": group.groups.iter().map(|group| closure_group(suite, group, with_choices)).collect::<Vec<_>>(),
            })
        };
        json!({
            "model": suite.model,
            "technique": solution.technique.name(),
            "seconds": Millis(solution.cost()),
            "lower_bound": Millis(solution.bound()),
            "proved": self.is_proved(),
            "listed_seconds": Millis(solution.listed),
            "setup_seconds": Millis(solution.setup_cost()),
            "setup_groups": solution.setup_groups.iter().map(setup_group).collect::<Vec<_>>(),
        })
    }
}

fn closure_group(suite: &Suite, group: &ClosureGroup, with_choices: bool) -> Value {
    let id = |test: usize| suite.id(group.problem.members[test]);
    let step = |(position, (&test, cost)): (usize, (&usize, i64))| {
        let devices = group
            .devices(suite, test)
            .into_iter()
            .map(|(own, number)| (own.to_string(), format!("{} {number}", own.role).into()));
        let mut step = json!({"test": id(test), "seconds": Millis(cost), "devices": devices.collect::<Map<_, _>>()});
        if with_choices {
            step["choices"] = group.ties.choices(position).into_iter().map(id).collect();
        }
        step
    };
    let steps = group.sequence.order.iter().zip(group.problem.step_costs(&group.sequence));
    json!({
        "seconds": Millis(group.cost),
        "lower_bound": Millis(group.bound),
        "ties": group.ties.count.to_string(),
        "ties_exact": group.ties.is_exact(),
        "steps": steps.enumerate().map(step).collect::<Vec<_>>(),
    })
}

/// One plan for a time box alone, and a plan each where testers were asked for.
pub fn shares_json(shared: &Shared, by_tester: bool, with_choices: bool) -> Value {
    let mut plans: Vec<Value> = shared.plans.iter().map(|plan| plan.json(with_choices)).collect();
    plans
        .iter_mut()
        .zip(&shared.plans)
        .for_each(|(json, plan)| json["finish_seconds"] = json!(Millis(plan.solution.whole_time())));
    let mut answer =
        if by_tester { json!({"finish_seconds": shared.finish, "testers": plans}) } else { plans.swap_remove(0) };
    answer["share_exact"] = shared.is_exact.into();
    if shared.budget.is_some() {
        answer["left_out"] = shared.left_out.iter().map(|test| test.id.as_str()).collect();
    }
    answer
}
