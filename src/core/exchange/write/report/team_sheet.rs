//! A cycle comes in; the team's own table goes out, with its result columns filled in.

use std::collections::BTreeMap;

use super::{comment_on, remarks_on};
use crate::core::exchange::write::Sheet;
use crate::core::exchange::write::imported_table::ImportedTable;
use crate::core::execution::Summary;
use crate::core::execution::summary::Case;
use crate::core::model::cycle::Status;
use crate::core::model::{Verdict, moment_text, same};

/// The headings that teams give each column. The first is for a column that has to be added.
const VERDICT: &[&str] = &[
    "Verdict",
    "Pass/Fail",
    "Status (Pass/Fail)",
    "Test result",
    "Result",
    "Status",
    "Ergebnis",
    "Resultado",
    "Результат",
];
const NOTE: &[&str] = &["Note", "Notes", "Comment", "Comments", "Remarks", "Bemerkung", "Observações", "Комментарий"];
const DEFECTS: &[&str] = &["Defects", "Defect", "Defect ID", "Bugs", "Bug", "Bug ID"];
const ACTUAL: &[&str] = &["Actual", "Actual result", "Actual results", "Resultado obtido", "Фактический результат"];
const TESTER: &[&str] = &["Tester", "Tested by", "Executed by"];
const DATE: &[&str] = &["Execution date", "Test date", "Date tested", "Date executed", "Tested on"];

pub fn of(summary: &Summary) -> Sheet {
    let table = ImportedTable::of(summary.cases.iter().map(|case| case.test.as_ref()));
    let cases: Vec<&Case> = summary.cases.iter().collect();
    filled_in(table, summary, &cases)
}

pub fn may_hold_results(heading: &str) -> bool {
    [VERDICT, NOTE, DEFECTS, ACTUAL, TESTER, DATE].into_iter().flatten().any(|known| same(known, heading))
}

/// `cases` are the tests of `table`, in its order.
pub fn filled_in(mut table: ImportedTable, summary: &Summary, cases: &[&Case]) -> Sheet {
    // "Result" may hold what is expected, and "Status" whether the case is approved.
    let holds_verdicts = |cell: &str| Verdict::is_missing_in(cell) || Verdict::read(cell).is_some();
    let verdict = table.find_column(VERDICT, holds_verdicts).unwrap_or_else(|| table.add_column(VERDICT[0]));
    let defects = table.column(DEFECTS);
    let note = table.column(NOTE);
    let [actual, tester, date] = [ACTUAL, TESTER, DATE].map(|headings| table.find_column(headings, |_| true));
    // The team's formulas and colours go by its own words, such as "Passed" or "NOK".
    let mut own_words: BTreeMap<Status, String> = BTreeMap::new();
    for word in table.texts_in(verdict) {
        own_words.entry(Status::of(Verdict::read(word))).or_insert_with(|| word.to_owned());
    }
    // What these hold is of an earlier cycle.
    for column in [Some(verdict), Some(defects), actual, tester, date].into_iter().flatten() {
        table.clear(column);
    }

    for (index, case) in cases.iter().enumerate() {
        if case.status() != Status::NotRun {
            let word = own_words.get(&case.status()).map_or(case.status().word(), String::as_str);
            table.set(index, verdict, word);
        }
        table.set(index, defects, case.defects().join("; "));
        let comment = match case.results().next() {
            None => continue,
            Some(only) if case.cells.len() == 1 && actual.is_some() => remarks_on(&only.outcome).join("\n"),
            Some(_) => comment_on(summary, case),
        };
        // The team's notes may be part of the case, so they stay.
        let notes = table.text(index, note);
        if !notes.contains(&comment) {
            table.set(index, note, format!("{notes}\n{comment}").trim().to_owned());
        }
        if let Some(column) = actual {
            let texts = case.results().map(|result| result.outcome.actual.as_str()).filter(|text| !text.is_empty());
            table.set(index, column, texts.collect::<Vec<_>>().join("\n"));
        }
        if let Some(column) = tester {
            table.set(index, column, case.testers().join(", "));
        }
        if let Some(column) = date {
            table.set(index, column, case.results().map(|result| result.ended()).max().map(moment_text));
        }
    }
    table.into_sheet("Results")
}
