//! A project as the sheets that it can be imported from.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Cell, Inputs, Sheet};
use crate::core::exchange::read::{CLUSTER_COLUMNS, SURVEY_COLUMNS, field_heading};
use crate::core::model::form::{Field, Form};
use crate::core::model::{Key, Project};
use crate::error::{At, Result, refuse};

fn sheet<F: Field>(name: &'static str, forms: impl Iterator<Item = Form<F>>) -> Sheet {
    let rows = forms.map(|form| form.cells().iter().map(|cell| Cell::from(cell.as_str())).collect());
    Sheet::new(name, F::COLUMNS.iter().map(|&(_, column)| column), rows)
}

/// After Runorder's own columns comes one for each heading among the tests' fields.
fn tests_sheet(project: &Project) -> Sheet {
    let mut sheet = sheet("tests", project.tests.values().map(|test| test.to_form()));
    let mut columns: FxHashMap<Key, usize> = FxHashMap::default();
    for (test, row) in project.tests.values().zip(1..) {
        for (heading, text) in &test.fields {
            let column = *columns.entry(Key::of(heading)).or_insert_with(|| {
                sheet.rows[0].push(field_heading(heading).into());
                sheet.rows[0].len() - 1
            });
            let cells = &mut sheet.rows[row];
            cells.resize(cells.len().max(column + 1), "".into());
            cells[column] = text.as_str().into();
        }
    }
    let width = sheet.rows[0].len();
    for cells in &mut sheet.rows {
        cells.resize(width, "".into());
    }
    sheet
}

/// To a workbook if `path` ends in `.xlsx`, and otherwise to a folder of CSV files.
pub fn export(project: &Project, path: &Path) -> Result<()> {
    let answers = project.answers.values().map(|answer| {
        let (meaning, text) = answer.meaning.cells();
        vec![answer.phrase.as_str().into(), meaning.into(), text.into()]
    });
    let is_told_by_tests = |name: &str| project.tests.values().any(|test| test.cluster == name);
    let clusters =
        project.clusters.values().filter(|cluster| !cluster.description.is_empty() || !is_told_by_tests(&cluster.name));
    let mut sheets = vec![tests_sheet(project), sheet("data", project.data.values().map(|data| data.to_form()))];
    let file = |sheet: &Sheet| path.join(sheet.name).with_extension("csv");
    let more = [
        Sheet::new(
            "clusters",
            CLUSTER_COLUMNS,
            clusters.map(|cluster| vec![cluster.name.as_str().into(), cluster.description.as_str().into()]),
        ),
        Sheet::new("survey", SURVEY_COLUMNS, answers),
    ];
    // An empty sheet is written only where an earlier export would otherwise be read in its place.
    sheets.extend(more.into_iter().filter(|sheet| sheet.rows.len() > 1 || file(sheet).exists()));
    if super::ending(path, &["xlsx"]).is_ok() {
        Inputs::of(project).check(path)?;
        return Sheet::save(&sheets, path);
    }
    if path.is_file() || super::ending(path, &["csv", "xls", "ods"]).is_ok() {
        refuse!("{}: a suite is several tables, so name a folder or a file that ends in .xlsx", path.display());
    }
    let contents: Vec<Vec<u8>> = sheets.iter().map(Sheet::csv).collect::<Result<_>>()?;
    for (sheet, content) in sheets.iter().zip(&contents) {
        Inputs::of(project).check_exported_sheet(&file(sheet), content)?;
    }
    std::fs::create_dir_all(path).at(path.display())?;
    for (sheet, content) in sheets.iter().zip(&contents) {
        super::save(&file(sheet), content)?;
    }
    Ok(())
}
