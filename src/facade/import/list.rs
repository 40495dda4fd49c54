//! The JSON of `runorder list`. Its keys are a promise: add to them, and never rename or drop one.

use serde_json::{Map, Value, json};

use crate::core::exchange::read::Report;
use crate::core::model::phrase::Answers;
use crate::core::model::{Amount, Entry, Project};

pub fn list_json(project: &Project, report: &Report) -> Value {
    let answers = Answers::of(project);
    let listed = |test| {
        let surveyed = answers.apply(test);
        let (test, phrases) =
            (&surveyed.test, surveyed.phrases.iter().map(|(_, wording)| Entry::new(Amount::AtLeast(1), wording)));
        json!({
            "id": test.id,
            "suite": test.suite,
            "description": test.description,
            "preconditions": test.preconditions,
            "steps": test.steps,
            "needs": test.needs.iter().cloned().chain(phrases).map(|need| need.to_string()).collect::<Vec<_>>(),
            "leaves": test.leaves.iter().map(Entry::to_string).collect::<Vec<_>>(),
            "after": test.after.iter().enumerate().filter(|(at, id)| !test.after[..*at].contains(id)).map(|(_, id)| id).collect::<Vec<_>>(),
            "opening_steps": test.opening_steps,
            "fields": test.fields.iter().map(|(heading, text)| (heading.clone(), json!(text))).collect::<Map<_, _>>(),
            "summary": test.summary,
            "feature": test.feature,
            "covers": test.covers,
            "continues": test.continues,
            "wait": test.wait,
            "setups": test.setups.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "resources": test.resources,
            "cluster": test.cluster,
            "duration": test.duration,
            "priority": test.priority(),
        })
    };
    json!({"tests": project.tests.values().map(listed).collect::<Vec<_>>(), "skipped": report.skipped})
}
