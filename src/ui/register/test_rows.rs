//! The table of test cases.

use super::{Listing, Row, text, time};
use crate::facade::{Answers, Key, Project, TestCase, cell, last_verdicts};

pub const LISTING: Listing = Listing {
    title: "Test cases",
    noun: "test",
    columns: &[
        ("Id", 64.0),
        ("Description", -3.0),
        ("Suite", -1.3),
        ("Needs", -3.0),
        ("Duration", 70.0),
        ("Verdict", 64.0),
    ],
    advice: "Type a test into the form, or bring your suite with File > Import. You can also drop a file here, or paste rows from a spreadsheet.",
    filters: &[
        "All tests",
        "Passed last",
        "Failed last",
        "Blocked last",
        "Skipped last",
        "Never run",
        "Preconditions changed",
    ],
};

const NEVER_RUN: usize = 5;
const CHANGED: usize = 6;

pub fn rows(project: &Project) -> Vec<Row> {
    let (verdicts, answers) = (last_verdicts(project), Answers::of(project));
    let row = |(id, test): (_, &std::sync::Arc<TestCase>)| {
        let (verdict, surveyed) = (verdicts.get(&Key::of(&test.id)), answers.apply(test));
        let needs = surveyed
            .test
            .needs
            .iter()
            .map(ToString::to_string)
            .chain(surveyed.phrases.into_iter().map(|(_, wording)| format!("“{wording}”")));
        let shown_id =
            if test.changed { format!("{} {}", test.id, crate::ui::icons::WARNING) } else { test.id.clone() };
        let others =
            [cell::write(&test.leaves), cell::write(&test.setups), cell::write(&test.resources), test.covers.join(" ")];
        Row {
            id,
            cells: vec![
                text(shown_id),
                text(&test.description),
                text(&test.suite),
                text(cell::write(needs)),
                time(test.duration),
                text(verdict.map_or("", |it| it.word())),
            ],
            hidden: format!("{}\n{}\n{}\n{}", others.join("\n"), test.feature, test.cluster, test.preconditions),
            tags: [verdict.map_or(NEVER_RUN, |&verdict| verdict as usize + 1)]
                .into_iter()
                .chain(test.changed.then_some(CHANGED))
                .collect(),
        }
    };
    project.tests.iter().map(row).collect()
}
