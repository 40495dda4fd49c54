//! A plan's order, in the forms that go back to where the team works.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::Sheet;
use super::imported_table::ImportedTable;
use crate::core::exchange::read::results::words::Role;
use crate::core::exchange::read::results::{Environments, ResultColumns};
use crate::core::model::{Key, Millis, TestCase};
use crate::core::plan::{Guide, GuideStep};
use crate::error::{Result, refuse};

pub const ENDINGS: [&str; 4] = ["xlsx", "csv", "txt", "xml"];

/// The imported table in planned order, a list of ids, or TestLink's order of a test plan, by the file's ending.
///
/// `platform` is for a TestLink plan that has platforms, and is otherwise empty.
pub fn save(guide: &Guide, title: &str, platform: &str, path: &Path) -> Result<()> {
    let cases = cases_of(guide);
    match super::ending(path, &ENDINGS)? {
        "txt" => {
            let ids: String = cases.iter().flat_map(|parts| [&parts[0].test.id, "\n"]).collect();
            super::save(path, ids.as_bytes())
        }
        "xml" => super::save(path, testlink(&cases, title, platform)?.as_bytes()),
        _ => Sheet::save(&[table(&cases)], path),
    }
}

/// The steps of each case, in the order of their first parts. Other tools know a split test as one case.
fn cases_of(guide: &Guide) -> Vec<Vec<&GuideStep>> {
    let mut cases: Vec<Vec<&GuideStep>> = Vec::new();
    let mut indices: FxHashMap<Key, usize> = FxHashMap::default();
    for step in guide.steps() {
        match indices.get(&Key::of(&step.test.continues)) {
            Some(&case) => cases[case].push(step),
            None => {
                indices.insert(Key::of(&step.test.id), cases.len());
                cases.push(vec![step]);
            }
        }
    }
    cases
}

fn table(cases: &[Vec<&GuideStep>]) -> Sheet {
    const ADDED: [&str; 3] = ["position", "preparation", "preparation (s)"];
    let mut table = ImportedTable::of(cases.iter().map(|parts| parts[0].test.as_ref()));
    clear_results(&mut table);
    // A table that was handed back before has all three. One of them alone is the team's own.
    let was_handed_back = ADDED.iter().all(|heading| table.find_column(heading).is_some());
    let [position, preparation, seconds] = ADDED.map(|heading| {
        table.find_column(heading).filter(|_| was_handed_back).unwrap_or_else(|| table.add_column(heading))
    });
    for (case, parts) in cases.iter().enumerate() {
        let tasks: Vec<String> =
            parts.iter().flat_map(|step| &step.tasks).map(|task| task.sentence_on_device()).collect();
        let row = table.rows_of(case).start;
        table.set(row, position, case + 1);
        table.set(row, preparation, tasks.join("\n"));
        table.set(row, seconds, parts.iter().map(|step| step.time()).sum::<Millis>());
    }
    table.into_sheet("Plan")
}

/// The order is for a run to come, and an old Pass in it would be recorded as that run's.
fn clear_results(table: &mut ImportedTable) {
    let rows = table.rows_as_text();
    let columns = ResultColumns::to_fill_in(table.headings(), &Vec::from_iter(&rows), &Environments(Vec::new()));
    for column in columns.all().iter().filter(|column| !matches!(column.role, Role::Note | Role::Environment)) {
        for row in &rows {
            table.set(row.number, column.at, "");
        }
    }
}

fn testlink(cases: &[Vec<&GuideStep>], title: &str, platform: &str) -> Result<String> {
    let mut tests = Vec::new();
    for test in cases.iter().map(|parts| &parts[0].test) {
        let Some(number) = testlink_number(test) else {
            refuse!(
                "the XML order is for tests that came from TestLink, and {} did not; write .xlsx, .csv or .txt",
                test.id
            );
        };
        let version = test.origin.version.parse::<u64>().unwrap_or(1);
        tests.push(json!({"name": test.description, "id": number, "version": version}));
    }
    let template = include_str!("../../../../assets/templates/testlink.xml");
    super::render("testlink.xml", template, &json!({"title": title, "platform": platform.trim(), "tests": tests}))
}

/// The 12 of `12` or `BK-12`. TestLink would take another tool's number for one of its own cases.
fn testlink_number(test: &TestCase) -> Option<u64> {
    let origin = &test.origin;
    if origin.made_up_id || origin.tool != "testlink" {
        return None;
    }
    let id = if origin.external_id.is_empty() { &test.id } else { &origin.external_id };
    id.rsplit('-').next()?.parse().ok()
}
