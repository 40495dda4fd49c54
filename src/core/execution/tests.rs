//! Tests of recording into a cycle, and of what it adds up to.

use super::summary::defect_link;
use super::*;
use crate::core::execution::history::failure_weights;
use crate::core::model::cycle::Status;
use crate::core::model::{Project, StepResult, TestCase, Verdict};
use crate::testing::project;

const TESTS: &str = "id,description,steps\nC1,Pay,1. Pay\nC2,Search,1. Type\nC3,Refund,1. Ask\n";

/// Each line is a test, an environment, a verdict and a defect.
fn rows(table: &str) -> Vec<RecordedVerdict> {
    let mut rows = Vec::new();
    for line in table.lines() {
        let cells: Vec<&str> = line.split(',').collect();
        let outcome = StepResult {
            verdict: Verdict::ALL.into_iter().find(|verdict| verdict.word() == cells[2]),
            defects: cells[3..].iter().map(|defect| (*defect).to_owned()).collect(),
            ..StepResult::default()
        };
        rows.push(RecordedVerdict {
            test: cells[0].into(),
            environment: cells[1].into(),
            outcome,
            ..Default::default()
        });
    }
    rows
}

fn recorded(project: &mut Project, cycle: &str, table: &str) -> usize {
    let mut transaction = project.begin();
    let news = record(&mut transaction, cycle, &rows(table)).unwrap();
    project.apply(transaction.commit("record").unwrap());
    news
}

fn change_test(project: &mut Project, name: &str, change: impl FnOnce(&mut TestCase)) {
    let (id, test) = project.tests.named(name).unwrap();
    let mut test = TestCase::clone(test);
    change(&mut test);
    let mut transaction = project.begin();
    transaction.put(Some(id), test);
    project.apply(transaction.commit("edit").unwrap());
}

fn statuses(project: &Project, cycle: &str) -> String {
    let cases = Summary::of(project, cycle).unwrap().cases;
    cases.iter().map(|case| format!("{} {}", case.test.id, case.status().word())).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_case_has_the_worst_of_its_latest_verdicts() {
    let mut project = project(&[TESTS]);
    recorded(&mut project, "Week 1", "C1,Firefox,Fail,BUG-1\nC1,Chrome,Pass\nC2,Firefox,Fail\nC2,firefox,Pass");
    assert_eq!(statuses(&project, "week 1"), "C1 Fail, C2 Pass, C3 Not run");
    let summary = Summary::of(&project, "Week 1").unwrap();
    assert_eq!(summary.environments, ["Firefox", "Chrome", ""]);
    assert_eq!((summary.totals().pass_rate(), summary.totals_in(1).of(Status::Pass)), (Some(0.5), 1));
    assert_eq!((summary.defects[0].id.as_str(), &summary.defects[0].cases), ("BUG-1", &vec![0]));

    recorded(&mut project, "Week 1", "C1,Firefox,Pass\nC2,Chrome,");
    assert_eq!(statuses(&project, "Week 1"), "C1 Pass, C2 Not run, C3 Not run");
}

#[test]
fn a_table_counts_once_and_whole_or_not_at_all() {
    let mut project = project(&[TESTS]);
    assert_eq!([1, 2].map(|_| recorded(&mut project, "Week 1", "C1,,Fail,BUG-1\nC2,,Pass")), [2, 0]);
    let refused = record(&mut project.begin(), "Week 1", &rows("C3,,Pass\nC9,,Pass")).unwrap_err();
    assert_eq!(refused.to_string(), "nothing was recorded, because the project has no test C9");
    assert!(Summary::of(&project, "Week 2").unwrap_err().to_string().contains("\"Week 1\""));
}

#[test]
fn cycles_compare_by_permanent_id() {
    let mut project = project(&[TESTS]);
    recorded(&mut project, "Week 1", "C1,,Fail\nC2,,Pass\nC3,,Fail");
    change_test(&mut project, "C1", |test| test.id = "Renamed".into());
    recorded(&mut project, "Week 2", "Renamed,,Pass\nC2,,Fail\nC3,,Fail");
    let [first, second] = ["Week 1", "Week 2"].map(|name| Summary::of(&project, name).unwrap());
    assert_eq!(second.compared_with(&first), Comparison { newly_failed: vec![1], fixed: vec![0] });

    let weights = failure_weights(&project);
    let weights = ["Renamed", "C2", "C3"].map(|name| weights[&project.tests.named(name).unwrap().0]);
    assert_eq!(weights, [0.25, 0.5, 0.75]);
}

#[test]
fn the_parts_of_a_split_test_are_one_case() {
    let mut project = project(&[TESTS]);
    change_test(&mut project, "C2", |test| test.continues = "C1".into());
    recorded(&mut project, "Half", "C1,,Pass\nC2,,");
    assert_eq!(statuses(&project, "Half"), "C1 Not run, C3 Not run");
    recorded(&mut project, "Half", "C2,,Fail,BUG-2");
    let case = Summary::of(&project, "Half").unwrap().cases.remove(0);
    assert_eq!((case.status(), case.test.steps.len()), (Status::Fail, 2));
    assert_eq!(case.results().next().unwrap().outcome.defects, ["BUG-2"]);

    recorded(&mut project, "Whole", "C1,,Pass");
    assert_eq!(statuses(&project, "Whole"), "C1 Pass, C3 Not run");
}

#[test]
fn a_defect_links_only_to_the_web() {
    let tracker = "https://tracker.example/browse/{}";
    assert_eq!(defect_link(tracker, "#a b/1").unwrap(), "https://tracker.example/browse/a%20b%2F1");
    assert_eq!(defect_link("", "https://tracker.example/7").unwrap(), "https://tracker.example/7");
    assert_eq!(defect_link("file:///{}", "BUG-1"), None);
}
