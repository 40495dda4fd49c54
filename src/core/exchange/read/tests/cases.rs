//! The small files of `tests/fixtures/cases`, each of a kind that is easy to misread, against `expected.json`.

use std::path::Path;

use serde_json::{Value, json};

use crate::facade::Workspace;
use crate::facade::import::Choices;

fn listed(path: &Path) -> Vec<Value> {
    let (workspace, report) = Workspace::read_with(&[path], &Choices::default()).unwrap();
    let list: Value = serde_json::from_str(&workspace.view().list_json(&report)).unwrap();
    list["tests"].as_array().unwrap().clone()
}

fn holds(key: &str, wanted: &Value, test: &Value, tests: &[Value]) -> bool {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let of_steps = |part: &str| list(&test["steps"]).iter().map(|step| step[part].clone()).collect::<Vec<_>>();
    let has = |value: &Value, words: &Value| value.to_string().contains(words.as_str().unwrap());
    match key {
        "steps" | "needs" => json!(list(&test[key]).len()) == *wanted,
        "actions" => of_steps("action") == list(wanted),
        "expected" => {
            let (results, wanted) = (of_steps("expected"), list(wanted));
            results.len() == wanted.len()
                && results.iter().zip(&wanted).all(|(got, want)| want.is_null() || got == want)
        }
        "has" => list(wanted).iter().all(|words| has(test, words)),
        "in_steps" => list(wanted).iter().all(|words| has(&test["steps"], words)),
        "lacks" => !has(test, wanted),
        "needs_lack" => !has(&test["needs"], wanted),
        "outranks" => test["priority"].as_f64() > tests[wanted.as_u64().unwrap() as usize]["priority"].as_f64(),
        _ => test[key] == *wanted,
    }
}

#[test]
fn each_case_reads_as_expected() {
    let folder = Path::new("tests/fixtures/cases");
    let expected: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (name, case) in expected.as_object().unwrap() {
        let tests = listed(&folder.join(name));
        let wanted = case["tests"].as_array().unwrap();
        assert_eq!(tests.len(), wanted.len(), "{name}: {}", case["right"]);
        for (test, wanted) in tests.iter().zip(wanted) {
            for (key, wanted) in wanted.as_object().unwrap() {
                assert!(holds(key, wanted, test, &tests), "{name}: {key} should be {wanted} in {test}");
            }
        }
    }
}
