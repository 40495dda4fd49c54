//! What `runorder list` prints. The keys of its JSON are a promise: add to them, and never rename or drop one.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::ImportReport;
use crate::core::model::phrase::Answers;
use crate::core::model::{Amount, Entry, TestCase};
use crate::facade::ProjectView;

impl ProjectView {
    /// The id, suite and title of each test.
    pub fn list_rows(&self) -> Vec<Vec<String>> {
        let row = |test: &Arc<TestCase>| vec![test.id.clone(), test.suite.clone(), test.description.replace('\n', " ")];
        self.project().tests.values().map(row).collect()
    }

    /// One test, as it stands in [`Self::list_json`].
    pub fn test_json(&self, id: &str) -> Option<Value> {
        let (_, test) = self.project().tests.named(id)?;
        Some(listed(test, &Answers::of(self.project())))
    }

    /// Written a test at a time, since a large project as one JSON value would take many times its size.
    pub fn list_json(&self, report: &ImportReport) -> String {
        let answers = Answers::of(self.project());
        let tests: Vec<String> = self.project().tests.values().map(|test| listed(test, &answers).to_string()).collect();
        format!(
            r#"{{"tests":[{}],"skipped":{},"doubts":{},"notices":{}}}"#,
            tests.join(","),
            json!(report.left_out),
            json!(report.doubts),
            json!(report.notices)
        )
    }
}

fn listed(test: &Arc<TestCase>, answers: &Answers) -> Value {
    let phrases = answers.open_phrases(test).into_iter().map(|phrase| Entry::new(Amount::AtLeast(1), &phrase.wording));
    json!({
        "id": test.id,
        "suite": test.suite,
        "description": test.description,
        "preconditions": test.preconditions,
        "steps": test.steps,
        "needs": test.needs.iter().cloned().chain(phrases).map(|need| need.to_string()).collect::<Vec<_>>(),
        "leaves": test.leaves.iter().map(Entry::to_string).collect::<Vec<_>>(),
        "after": test.after,
        "opening_steps": test.opening_steps,
        "opening_needs": test.opening_needs,
        "go_on_from": test.go_on_from,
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
}
