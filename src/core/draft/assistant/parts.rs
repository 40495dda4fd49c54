//! A suite whose titles do not fit one question is asked for its vocabulary in parts. Each answer names the next part.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::core::draft::{Editor, readings_by_test};
use crate::core::model::draft::Reading;
use crate::core::model::{Id, Project, same};

/// What an answer carries, so that the question after it begins at the test with this id. After the last part it is empty.
pub fn mark(next_test: &str) -> String {
    format!("\"next_part\": {}", Value::from(next_test))
}

/// The id in an answer's first mark. It is found even where the JSON around it is cut off.
pub fn marked_in(answer: &str) -> Option<String> {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""next_part"\s*:\s*("(?:[^"\\]|\\.)*")"#).expect("valid"));
    serde_json::from_str(&MARK.captures(answer)?[1]).ok()
}

/// The test at which the next part begins, while one is open.
pub fn next(project: &Project) -> Option<Id> {
    let readings = readings_by_test(project);
    readings.into_iter().find(|(_, (_, reading))| reading.begins_next_part).map(|(test, _)| test)
}

/// An id that no later test has ends the parts, so that no answer leads back.
pub fn go_on_to(editor: &mut Editor, next_test: &str) {
    let project = Project::clone(editor.transaction);
    let mut later_tests = project.tests.iter();
    if let Some(current) = next(&project) {
        editor.put_reading(current, Reading { begins_next_part: false, ..editor.reading(current) });
        later_tests.find(|&(id, _)| id == current);
    }
    if let Some((id, _)) = later_tests.find(|(_, test)| same(&test.id, next_test)) {
        editor.put_reading(id, Reading { begins_next_part: true, ..editor.reading(id) });
    }
}
