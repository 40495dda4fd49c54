//! What a cycle adds up to.

use super::*;
use crate::core::execution::Comparison;
use crate::core::execution::history::failure_weights;
use crate::core::execution::summary::defect_link;
use crate::core::model::cycle::Status;
use crate::testing::edit_test;

#[test]
fn a_case_has_the_worst_verdict_of_its_environments() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records("id,environment,verdict,defects\nC1,Firefox,Fail,BUG-1\nC1,Chrome,Pass,\nC2,firefox,Pass,\n");
    assert_eq!(lead.verdicts_in("week 1"), "C1 Fail, C2 Pass, C3 Not run");
    let summary = lead.summary(CYCLE);
    assert_eq!(summary.environments, ["Firefox", "Chrome", ""]);
    assert_eq!((summary.totals().pass_rate(), summary.totals_in(1).of(Status::Pass)), (Some(0.5), 1));
    assert_eq!((summary.defects[0].id.as_str(), &summary.defects[0].cases), ("BUG-1", &vec![0]));
    assert!(Summary::of(lead.workspace.project(), "Week 2").unwrap_err().to_string().contains("\"Week 1\""));
}

#[test]
fn cycles_compare_by_permanent_id_and_by_environment() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records("id,environment,verdict\nC1,Edge,Fail\nC2,Edge,Pass\nC3,Edge,Fail\n");
    edit_test(&mut lead.workspace, "C1", |test| test.id = "Renamed".into());
    lead.records_in("Week 2", "id,environment,verdict\nRenamed,Edge,Pass\nC2,Edge,Fail\nC3,Opera,Pass\n");
    let comparison = lead.summary("Week 2").compared_with(&lead.summary(CYCLE));
    assert_eq!(comparison, Comparison { newly_failed: vec![1], fixed: vec![0] });

    let project = lead.workspace.project();
    let weights = ["Renamed", "C2"].map(|name| failure_weights(project)[&project.tests.named(name).unwrap().0]);
    assert_eq!(weights, [0.25, 0.5]);
}

#[test]
fn cycles_stand_in_the_order_of_their_making_whatever_the_dates_in_them() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records("id,verdict\nC1,Pass\n").records_in("Week 2", "id,verdict,date\nC1,Pass,2020-01-01\n");
    assert_eq!(lead.workspace.view().cycle_names(), ["Week 2", CYCLE]);
}

#[test]
fn the_parts_of_a_split_test_are_one_case() {
    let mut lead = Computer::with(&["id,description,steps,continues\nC1,Pay,1. Pay,\nC2,Read,1. Read,C1\nC3,Ask,,\n"]);
    assert_eq!(lead.records("id,verdict\nC1,Pass\nC2,\n").verdicts(), "C1 Not run, C3 Not run");
    lead.records("id,verdict,defects\nC2,Fail,BUG-2\n");
    let case = lead.summary(CYCLE).cases.remove(0);
    assert_eq!((case.status(), case.test.steps.len(), case.defects()), (Status::Fail, 2, vec!["BUG-2".into()]));
    assert_eq!(lead.records_in("Whole", "id,verdict\nC1,Pass\n").verdicts_in("Whole"), "C1 Pass, C3 Not run");
}

#[test]
fn a_defect_links_only_to_the_web() {
    let tracker = "https://tracker.example/browse/{}";
    assert_eq!(defect_link(tracker, "#a b/1").unwrap(), "https://tracker.example/browse/a%20b%2F1");
    assert_eq!(defect_link("", "https://tracker.example/7").unwrap(), "https://tracker.example/7");
    assert_eq!(defect_link("file:///{}", "BUG-1"), None);
}
