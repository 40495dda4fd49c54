//! A cycle's results as TestRail, TestLink, Xray or Zephyr Scale take them, with notices on what they cannot.
//!
//! Each takes one result for a case. That is the worst of its environments, and the comment lists them all.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;

use super::comment_on;
use super::keys::{Keys, issue_key};
use crate::core::exchange::write::render;
use crate::core::execution::Summary;
use crate::core::execution::summary::Case;
use crate::core::model::cycle::Status;
use crate::core::model::{Millis, counted, some_of};
use crate::error::{Error, Result, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    TestRail,
    TestLink,
    XrayJson,
    XrayJunit,
    Zephyr,
}

/// A case's result, as the templates want it.
#[derive(Serialize)]
struct Entry {
    /// What the tool knows the case by.
    key: String,
    name: String,
    suite: String,
    verdict: &'static str,
    comment: String,
    defects: Vec<String>,
    seconds: f64,
    properties: Vec<(&'static str, String)>,
}

impl Entry {
    fn of(summary: &Summary, case: &Case, key: String) -> Self {
        let times = case.results().flat_map(|result| [result.outcome.preparation, result.outcome.steps]);
        let mut comment = comment_on(summary, case);
        // A tool may show nothing of a file but each case's result.
        if !summary.problems.is_empty() {
            comment =
                format!("{comment}\nPart of the cycle could not be read, so results may be missing.").trim().to_owned();
        }
        Self {
            name: format!("{} {}", case.test.id, case.test.description).trim().to_owned(),
            suite: case.test.suite.clone(),
            verdict: case.status().word(),
            comment,
            defects: case.defects(),
            seconds: times.flatten().sum::<Millis>().seconds(),
            properties: Vec::new(),
            key,
        }
    }
}

impl Tool {
    fn name(self) -> &'static str {
        match self {
            Self::TestRail => "TestRail",
            Self::TestLink => "TestLink",
            Self::XrayJson | Self::XrayJunit => "Xray",
            Self::Zephyr => "Zephyr Scale",
        }
    }

    /// The file's text, and notices on what is left out or said in other terms.
    pub fn results(self, summary: &Summary, prefix: &str) -> Result<(String, Vec<String>)> {
        let mut notices = Vec::new();
        let mut entries = Vec::new();
        for (key, case) in self.cases_by_key(summary, prefix, &mut notices)? {
            if self.takes(case.status()) {
                entries.push(self.entry(summary, case, key));
            }
        }
        for status in [Status::NotRun, Status::Blocked, Status::Skip] {
            let ids: Vec<_> =
                summary.cases.iter().filter(|case| case.status() == status).map(|case| &case.test.id).collect();
            if let Some(fate) = self.fate_of(status)
                && !ids.is_empty()
            {
                notices.push(format!("{fate}: {}", some_of(ids)));
            }
        }
        if summary.cases.iter().any(|case| case.cells.iter().any(|cell| cell.environment != case.cells[0].environment))
        {
            notices.push(
                "Each case has the worst verdict of its environments. Choose one environment for a file of its own."
                    .into(),
            );
        }
        let attachments =
            summary.cases.iter().flat_map(Case::results).map(|result| result.outcome.attachments.len()).sum();
        if attachments > 0 {
            notices
                .push(format!("The file leaves out {}. The HTML report has them.", counted(attachments, "attachment")));
        }
        Ok((self.text(summary, &entries)?, notices))
    }

    /// The cases that were run. Of several with one key it gives the worst, since a tool keeps the last that it gets.
    fn cases_by_key<'a>(
        self,
        summary: &'a Summary,
        prefix: &str,
        notices: &mut Vec<String>,
    ) -> Result<Vec<(String, &'a Case)>> {
        let keys = Keys::of(self, prefix, summary.cases.iter().map(|case| case.test.as_ref()));
        let mut cases: Vec<(String, &Case)> = Vec::new();
        let mut indices: FxHashMap<String, usize> = FxHashMap::default();
        let (mut without_key, mut removed, mut shared) = (Vec::new(), Vec::new(), Vec::new());
        for case in summary.cases.iter().filter(|case| case.status() != Status::NotRun) {
            match keys.of_test(&case.test) {
                // Its id may be another test's by now.
                _ if case.is_removed => removed.push(&case.test.id),
                None => without_key.push(&case.test.id),
                Some(key) if let Some(&index) = indices.get(&key) => {
                    if case.status() < cases[index].1.status() {
                        cases[index].1 = case;
                    }
                    shared.push(key);
                }
                Some(key) => {
                    indices.insert(key.clone(), cases.len());
                    cases.push((key, case));
                }
            }
        }
        if !without_key.is_empty() {
            let (tool, form, ids) = (self.name(), self.key_in_words(), some_of(without_key));
            let why = format!("{tool} knows a case by {form}, and these have none: {ids}");
            if cases.is_empty() {
                refuse!(
                    "{why}. Import a column \"{tool} key\", or give the prefix if the ids are {tool}'s own numbers"
                );
            }
            notices.push(format!("Left out, because {why}"));
        }
        if !removed.is_empty() {
            notices.push(format!("Left out, because the project does not have them: {}", some_of(removed)));
        }
        if !shared.is_empty() {
            notices.push(format!(
                "Several tests have one key, which gets the worst of their verdicts: {}",
                some_of(shared)
            ));
        }
        Ok(cases)
    }

    fn takes(self, status: Status) -> bool {
        match self {
            Self::TestLink => status != Status::Skip,
            Self::Zephyr => matches!(status, Status::Pass | Status::Fail),
            _ => true,
        }
    }

    fn fate_of(self, status: Status) -> Option<String> {
        let (tool, word) = (self.name(), status.word());
        match (self, status) {
            (_, Status::NotRun) => Some("Left out, because they were not run, or not in every environment".into()),
            (_, status) if !self.takes(status) => {
                Some(format!("Left out, because this file cannot tell {tool} {word}"))
            }
            (Self::TestRail, Status::Skip) => Some("TestRail has no Skip, so these become Retest".into()),
            (Self::XrayJson | Self::XrayJunit, _) => {
                Some(format!("Xray has no {word}, so these stay TODO with a comment"))
            }
            _ => None,
        }
    }

    fn key_in_words(self) -> &'static str {
        match self {
            Self::TestRail => "an id such as C12",
            Self::TestLink => "a prefix and a number, such as BK-12",
            Self::XrayJson | Self::XrayJunit => "an issue key such as SHOP-12",
            Self::Zephyr => "a key such as SHOP-T12",
        }
    }

    fn entry(self, summary: &Summary, case: &Case, key: String) -> Entry {
        /// TestRail's built-in status.
        const BLOCKED: &str = "status_id:2";
        let mut entry = Entry::of(summary, case, key.clone());
        match self {
            Self::TestRail => {
                entry.properties.push(("test_id", key));
                if case.status() == Status::Blocked {
                    entry.properties.push(("testrail_result_field", BLOCKED.into()));
                }
                if !entry.defects.is_empty() {
                    entry.properties.push(("testrail_result_field", format!("defects:{}", entry.defects.join(","))));
                }
                // trcli takes no text from a test that passed.
                if case.status() == Status::Pass && !entry.comment.is_empty() {
                    entry.properties.push(("testrail_result_comment", entry.comment.clone()));
                }
            }
            Self::XrayJunit => entry.properties.push(("test_key", key)),
            // Zephyr reads the key as it would stand at the start of a Java method's name.
            Self::Zephyr => entry.name = format!("{}_manual ({key})", key.replace('-', "_")),
            Self::XrayJson => {
                let (issues, others): (Vec<_>, Vec<_>) =
                    entry.defects.drain(..).partition(|it| issue_key(it).is_some());
                entry.defects = issues.iter().filter_map(|defect| issue_key(defect)).map(str::to_owned).collect();
                if !others.is_empty() {
                    entry.comment += &format!("\nDefects: {}", others.join(", "));
                }
            }
            Self::TestLink => {}
        }
        entry
    }

    fn text(self, summary: &Summary, entries: &[Entry]) -> Result<String> {
        match self {
            Self::TestLink => {
                let template = include_str!("../../../../../assets/templates/testlink-results.xml");
                render("testlink-results.xml", template, &json!({"tests": entries, "problems": summary.problems}))
            }
            Self::XrayJson => xray_json(summary, entries),
            _ => junit(summary, entries),
        }
    }
}

/// With the statuses of Xray Cloud.
fn xray_json(summary: &Summary, entries: &[Entry]) -> Result<String> {
    let mut tests = Vec::new();
    for entry in entries {
        let (status, comment) = match entry.verdict {
            "Pass" => ("PASSED", entry.comment.clone()),
            "Fail" => ("FAILED", entry.comment.clone()),
            other => ("TODO", format!("{other}\n{}", entry.comment)),
        };
        tests
            .push(json!({"testKey": entry.key, "status": status, "comment": comment.trim(), "defects": entry.defects}));
    }
    let mut info = json!({"summary": summary.title});
    if !summary.problems.is_empty() {
        info["description"] = summary.problems.join("\n").into();
    }
    serde_json::to_string_pretty(&json!({"info": info, "tests": tests})).map_err(Error::new)
}

/// For a CI server: every case, under its own id.
pub fn plain_junit(summary: &Summary) -> Result<String> {
    let mut entries = Vec::new();
    for case in &summary.cases {
        // By this `record` tells the id from the title, with which it makes the name.
        let properties = vec![("runorder_id", case.test.id.clone())];
        entries.push(Entry { properties, ..Entry::of(summary, case, case.test.id.clone()) });
    }
    junit(summary, &entries)
}

fn junit(summary: &Summary, entries: &[Entry]) -> Result<String> {
    let mut facts = vec![("build", summary.build.clone())];
    if !summary.problems.is_empty() {
        facts.push(("problems", summary.problems.join(" ")));
    }
    let content = json!({"name": summary.title, "facts": facts, "tests": entries});
    render("junit.xml", include_str!("../../../../../assets/templates/junit.xml"), &content)
}
