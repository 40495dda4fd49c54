//! A plan in the forms that go back to where the team works.

use std::path::Path;

use serde_json::json;

use super::{Cell, Sheet};
use crate::core::model::form::Field;
use crate::core::model::{Task, TestCase, TestField};
use crate::core::plan::Guide;
use crate::error::{Result, refuse};

pub const ENDINGS: [&str; 4] = ["xlsx", "csv", "txt", "xml"];

/// The imported table in planned order, a list of ids, or TestLink's order of a test plan, by the file's ending.
pub fn save(guide: &Guide, title: &str, path: &Path) -> Result<()> {
    match super::ending(path, &ENDINGS)? {
        "txt" => super::save(path, guide.steps().flat_map(|step| [&step.test.id, "\n"]).collect::<String>().as_bytes()),
        "xml" => super::save(path, testlink(guide, title)?.as_bytes()),
        _ => Sheet::save(&[table(guide)], path),
    }
}

/// A test that came from no table stands as in Runorder's own sheet.
fn as_imported(test: &TestCase) -> (Vec<String>, Vec<Vec<String>>) {
    if test.origin.rows.is_empty() {
        (
            TestField::COLUMNS.iter().map(|&(_, column)| column.to_owned()).collect(),
            vec![test.to_form().cells().to_vec()],
        )
    } else {
        (test.origin.header.to_vec(), test.origin.rows.clone())
    }
}

fn table(guide: &Guide) -> Sheet {
    // A heading may stand twice, so each is known by its text and by which of those it is.
    let (mut headings, mut rows) = (Vec::<(String, usize)>::new(), Vec::new());
    for (step, position) in guide.steps().zip(1usize..) {
        let (header, own_rows) = as_imported(&step.test);
        let column = |(at, heading): (usize, &String)| {
            let key = (heading.clone(), header[..at].iter().filter(|earlier| *earlier == heading).count());
            headings.iter().position(|known| *known == key).unwrap_or_else(|| {
                headings.push(key);
                headings.len() - 1
            })
        };
        let columns: Vec<usize> = header.iter().enumerate().map(column).collect();
        let tasks = step.tasks.iter().map(Task::sentence_on_device).collect::<Vec<_>>().join("\n");
        let mut added = Some([position.into(), tasks.into(), step.time().into()]);
        for own in own_rows {
            let mut cells = vec![Cell::from(""); headings.len()];
            columns.iter().zip(own).for_each(|(&column, text)| cells[column] = text.into());
            rows.push((cells, added.take()));
        }
    }
    let width = headings.len();
    let rows = rows.into_iter().map(|(mut cells, added)| {
        cells.resize(width, "".into());
        cells.extend(added.unwrap_or(["", "", ""].map(Cell::from)));
        cells
    });
    let header = headings
        .into_iter()
        .map(|(heading, _)| heading)
        .chain(["position", "preparation", "preparation (s)"].map(String::from));
    Sheet::new("Plan", header, rows)
}

fn testlink(guide: &Guide, title: &str) -> Result<String> {
    let mut tests = Vec::new();
    for test in guide.steps().map(|step| &step.test) {
        let number = test.id.rsplit('-').next().and_then(|number| number.parse::<u64>().ok());
        let Some(id) = number.filter(|_| !test.origin.made_up_id) else {
            refuse!("TestLink knows a test by a whole number, as in 12 or ABC-12, and the id {} has none", test.id);
        };
        tests.push(
            json!({"name": test.description, "id": id, "version": test.origin.version.parse::<u64>().unwrap_or(1)}),
        );
    }
    super::render(
        "testlink.xml",
        include_str!("../../../../assets/templates/testlink.xml"),
        &json!({"title": title, "tests": tests}),
    )
}
