//! A project as the sheets that it can be imported from.

use std::path::Path;

use super::{Cell, Sheet};
use crate::core::exchange::read::{CLUSTER_COLUMNS, SURVEY_COLUMNS};
use crate::core::model::Project;
use crate::core::model::form::{Field, Form};
use crate::error::{At, Result, refuse};

fn sheet<F: Field>(name: &'static str, forms: impl Iterator<Item = Form<F>>) -> Sheet {
    let rows = forms.map(|form| form.cells().iter().map(|cell| Cell::from(cell.as_str())).collect());
    Sheet::new(name, F::COLUMNS.iter().map(|&(_, column)| column), rows)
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
    let mut sheets = vec![
        sheet("tests", project.tests.values().map(|test| test.to_form())),
        sheet("data", project.data.values().map(|data| data.to_form())),
    ];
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
        return Sheet::save(&sheets, path);
    }
    if path.is_file() || super::ending(path, &["csv", "xls", "ods"]).is_ok() {
        refuse!("{}: a suite is several tables, so name a folder or a file that ends in .xlsx", path.display());
    }
    std::fs::create_dir_all(path).at(path.display())?;
    sheets.iter().try_for_each(|sheet| super::save(&file(sheet), &sheet.csv()?))
}
