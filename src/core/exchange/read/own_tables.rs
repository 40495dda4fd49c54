//! Runorder's tables beside that of the tests: data, clusters and the survey's answers.

use super::Found;
use super::columns::name_and_unit;
use super::grid::{Grid, Row};
use crate::core::model::form::{Field, Form, first_error};
use crate::core::model::{Answer, Cluster, Data, DataField, Meaning, Millis, limits};
use crate::error::{At, Error, Result, refuse};

pub const CLUSTER_COLUMNS: [&str; 2] = ["cluster", "description"];
pub const SURVEY_COLUMNS: [&str; 3] = ["phrase", "meaning", "answer"];

/// A row of the data table. What has no `kind` takes the one that the tests use it as.
#[derive(Debug, Clone)]
pub struct FoundData {
    pub form: Form<DataField>,
    pub stated: Vec<DataField>,
    pub place: String,
}

impl FoundData {
    pub fn read(&self, form: &Form<DataField>) -> Result<Data> {
        Data::from_form(form).map_err(|faults| Error::new(format!("{}, {}", self.place, first_error(faults))))
    }
}

/// A time under `heading` as the forms take it. What is no time stays, for the form to refuse.
pub fn in_seconds(text: &str, heading: &str) -> String {
    Millis::parse_unlimited(text, name_and_unit(heading).1)
        .ok()
        .filter(|_| !text.contains(char::is_alphabetic))
        .map_or_else(|| text.to_owned(), Millis::cell)
}

pub fn why_unread<F: Field>(heading: &str) -> String {
    let name = name_and_unit(heading).0;
    match F::COLUMNS
        .iter()
        .find(|(_, column)| *column != name && strsim::damerau_levenshtein(column, &name) <= 1 + column.len() / 8)
    {
        Some((_, column)) => format!("Runorder knows no such column; the nearest is \"{column}\""),
        None => "Runorder has no use for this column".into(),
    }
}

fn names(row: &Row) -> Vec<String> {
    row.cells.iter().map(|heading| name_and_unit(heading).0).collect()
}

#[derive(Clone, Copy)]
pub enum OwnTable {
    Data,
    Clusters,
    Survey,
}

/// The row that heads one of these tables, if any does.
pub fn find_header(grid: &Grid) -> Option<(usize, OwnTable)> {
    grid.rows.iter().take(60).enumerate().find_map(|(at, row)| {
        let names = names(row);
        let has = |column: &str| names.iter().any(|name| name == column);
        let is_just =
            |columns: &[&str]| columns.iter().all(|column| has(column)) && row.filled().count() == columns.len();
        let is_all_data = names.iter().all(|name| name.is_empty() || DataField::named(name).is_some());
        let is_data = has("name") && (is_all_data || ((has("kind") || has("add")) && !has("id") && !has("steps")));
        let kinds = [
            (is_data, OwnTable::Data),
            (is_just(&CLUSTER_COLUMNS), OwnTable::Clusters),
            (is_just(&SURVEY_COLUMNS), OwnTable::Survey),
        ];
        kinds.into_iter().find(|&(is, _)| is).map(|(_, table)| (at, table))
    })
}

pub fn read(grid: &Grid, (first, table): (usize, OwnTable), found: &mut Found) -> Result<()> {
    let (header, names) = (&grid.rows[first], names(&grid.rows[first]));
    let place = |row: &Row| format!("{}, row {}", grid.place, row.number);
    for row in grid.rows[..first].iter().filter(|row| !row.cell(0).starts_with("sep=")) {
        found.skip(place(row), "it stands above the table");
    }
    for (at, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        if names[..at].contains(name) {
            refuse!("{}: the column {name} stands twice", place(header));
        }
        if matches!(table, OwnTable::Data) && DataField::named(name).is_none() {
            found.skip(format!("{}, column {}", grid.place, header.cell(at)), why_unread::<DataField>(name));
        }
    }
    for (at, row) in grid.rows.iter().enumerate().skip(first + 1).filter(|(_, row)| row.cells != header.cells) {
        if let Some(why) = super::filler::why_no_record(grid, first, at) {
            found.skip(place(row), why);
            continue;
        }
        if row.cells.len() > names.len() {
            refuse!(
                "{}: it has more cells than the header; put a cell that holds the separator in double quotes",
                place(row)
            );
        }
        let at = |column: &str| names.iter().position(|name| name == column);
        let cell = |column: &str| at(column).map_or("", |at| row.cell(at)).to_owned();
        match table {
            OwnTable::Data => {
                let form = Form::filled(|field: DataField| match (field, at(field.column())) {
                    (DataField::Add | DataField::Remove | DataField::Clear, Some(at)) => {
                        in_seconds(row.cell(at), header.cell(at))
                    }
                    _ => cell(field.column()),
                });
                let stated = DataField::COLUMNS
                    .iter()
                    .filter(|(_, column)| at(column).is_some())
                    .map(|&(field, _)| field)
                    .collect();
                found.data.push(FoundData { form, stated, place: place(row) });
                limits::at_most(found.data.len(), limits::DATA, "data").at(&grid.place)?;
            }
            OwnTable::Clusters if cell("cluster").is_empty() => {
                refuse!("{}, column cluster: the name is missing", place(row))
            }
            OwnTable::Clusters => {
                found.clusters.push(Cluster { name: cell("cluster"), description: cell("description") })
            }
            OwnTable::Survey => {
                let meaning = Meaning::parse(&cell("meaning"), &cell("answer"))
                    .at(format_args!("{}, column answer", place(row)))?;
                found.answers.push(Answer { phrase: cell("phrase"), meaning });
            }
        }
    }
    Ok(())
}
