//! A cycle comes in; its results go out as TestRail, TestLink, Xray or Zephyr Scale take them, with what they cannot.
//!
//! Each takes one result for a case. That is the worst of its environments, and the comment lists them all.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::json;

use super::comment_on;
use crate::core::exchange::write::hand_back::testlink_number;
use crate::core::exchange::write::render;
use crate::core::execution::Summary;
use crate::core::execution::summary::Case;
use crate::core::model::cycle::Status;
use crate::core::model::{Millis, TestCase, counted, same, some_of};
use crate::error::{Error, Result, refuse};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Tool {
    TestRail,
    /// With the test project's prefix, for an export that left it out. It may be empty.
    TestLink(String),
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
        Self {
            name: format!("{} {}", case.test.id, case.test.description).trim().to_owned(),
            suite: case.test.suite.clone(),
            verdict: case.status().word(),
            comment: comment_on(summary, case),
            defects: case.defects(),
            seconds: times.flatten().sum::<Millis>().seconds(),
            properties: Vec::new(),
            key,
        }
    }
}

impl Tool {
    fn name(&self) -> &'static str {
        match self {
            Self::TestRail => "TestRail",
            Self::TestLink(_) => "TestLink",
            Self::XrayJson | Self::XrayJunit => "Xray",
            Self::Zephyr => "Zephyr Scale",
        }
    }

    /// The file's text, and notices on what is left out or said in other terms.
    pub fn results(&self, summary: &Summary) -> Result<(String, Vec<String>)> {
        let mut entries = Vec::new();
        let mut without_key = Vec::new();
        let mut notices = Vec::new();
        for case in summary.cases.iter().filter(|case| case.status() != Status::NotRun) {
            match self.key_of(&case.test) {
                None => without_key.push(&case.test.id),
                Some(key) if self.takes(case.status()) => entries.push(self.entry(summary, case, key)),
                Some(_) => {}
            }
        }
        if !without_key.is_empty() {
            let why = format!("{} knows a case by {}, and these have none", self.name(), self.key_in_words());
            if entries.is_empty() {
                refuse!("{why}: {}", some_of(without_key));
            }
            notices.push(format!("Left out, because {why}: {}", some_of(without_key)));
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

    fn takes(&self, status: Status) -> bool {
        match self {
            Self::TestLink(_) => status != Status::Skip,
            Self::Zephyr => matches!(status, Status::Pass | Status::Fail),
            _ => true,
        }
    }

    fn fate_of(&self, status: Status) -> Option<String> {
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

    fn key_in_words(&self) -> &'static str {
        match self {
            Self::TestRail => "an id such as C12",
            Self::TestLink(_) => "a prefix and a number, such as BK-12 (an older export needs the prefix to be given)",
            Self::XrayJson | Self::XrayJunit => "an issue key such as SHOP-12",
            Self::Zephyr => "a key such as SHOP-T12",
        }
    }

    /// A result under a wrong key would land on another case, or make a new one.
    fn key_of(&self, test: &TestCase) -> Option<String> {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [r"^[Cc]?[0-9]+$", r"^[A-Z][A-Z0-9_]*-[0-9]+$", r"^[A-Z][A-Z0-9_]*-T[0-9]+$"]
                .map(|it| Regex::new(it).expect("valid"))
        });
        let [testrail, xray, zephyr] = &*PATTERNS;
        let mut keys = possible_keys(test).into_iter();
        match self {
            Self::TestRail if test.origin.tool == "testlink" => None,
            Self::TestRail => {
                Some(format!("C{}", keys.find(|key| testrail.is_match(key))?.trim_start_matches(['C', 'c'])))
            }
            Self::TestLink(prefix) => {
                let number = testlink_number(test)?;
                match keys.find(|key| key.ends_with(&format!("-{number}"))) {
                    Some(key) => Some(key.to_owned()),
                    None if prefix.is_empty() => None,
                    None => Some(format!("{}-{number}", prefix.trim_end_matches('-'))),
                }
            }
            Self::XrayJson | Self::XrayJunit => keys.find(|key| xray.is_match(key)).map(str::to_owned),
            Self::Zephyr => keys.find(|key| zephyr.is_match(key)).map(str::to_owned),
        }
    }

    fn entry(&self, summary: &Summary, case: &Case, key: String) -> Entry {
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
            Self::TestLink(_) | Self::XrayJson => {}
        }
        entry
    }

    fn text(&self, summary: &Summary, entries: &[Entry]) -> Result<String> {
        match self {
            Self::TestLink(_) => {
                let template = include_str!("../../../../../assets/templates/testlink-results.xml");
                render("testlink-results.xml", template, &json!({"tests": entries}))
            }
            Self::XrayJson => xray_json(summary, entries),
            _ => junit(summary, entries),
        }
    }
}

fn possible_keys(test: &TestCase) -> Vec<&str> {
    let mut keys = vec![test.origin.external_id.as_str()];
    if !test.origin.made_up_id {
        keys.push(&test.id);
    }
    for (heading, text) in &test.fields {
        if ["key", "issue key", "test key"].iter().any(|known| same(known, heading)) {
            keys.push(text);
        }
    }
    keys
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
    serde_json::to_string_pretty(&json!({"info": {"summary": summary.title}, "tests": tests})).map_err(Error::new)
}

/// For a CI server: every case, under its own id.
pub fn plain_junit(summary: &Summary) -> Result<String> {
    let entries: Vec<Entry> = summary.cases.iter().map(|case| Entry::of(summary, case, case.test.id.clone())).collect();
    junit(summary, &entries)
}

fn junit(summary: &Summary, entries: &[Entry]) -> Result<String> {
    let content = json!({"name": summary.title, "facts": [["build", summary.build]], "tests": entries});
    render("junit.xml", include_str!("../../../../../assets/templates/junit.xml"), &content)
}
