//! Which attempt counts.

use super::*;
use crate::core::execution::history::last_verdicts;
use crate::facade::Edit;
use crate::facade::cycle::Status;

#[test]
fn a_file_follows_only_its_own_tester_and_undoes_nothing_when_it_comes_twice() {
    let first = "id,verdict,tester\nC1,Pass,Day\nC2,Fail,Day\n";
    let mut lead = Computer::with(&[TESTS]);
    lead.records(first).records("id,verdict,tester\nC1,Fail,Night\nC2,Untested,Night\nC3,Not run,Night\n");
    assert_eq!(lead.verdicts(), "C1 Fail?, C2 Fail, C3 Not run");

    let twice = lead.workspace.record(&lead.request(CYCLE, first)).unwrap();
    assert_eq!((twice.new, twice.known), (0, 2));
    assert_eq!(twice.overruled, ["C1: Pass was there already, and Fail counts"]);
    let again = RecordRequest { again: true, ..lead.request(CYCLE, first) };
    assert_eq!([1, 2].map(|_| lead.workspace.record(&again).unwrap().new), [1, 0]);
    assert_eq!(lead.verdicts(), "C1 Pass, C2 Fail, C3 Not run");
}

#[test]
fn an_old_pass_does_not_undo_a_failure_but_a_test_can_fail_again() {
    let (pass, fail) = ("id,verdict\nC1,Pass\n", "id,verdict\nC1,Fail\n");
    let mut lead = Computer::with(&[TESTS]);
    assert!(lead.records(pass).records(fail).records(pass).verdicts().starts_with("C1 Fail,"));
    assert!(lead.records("id,verdict,note\nC1,Pass,Mended\n").verdicts().starts_with("C1 Pass,"));
    assert!(lead.records(fail).verdicts().starts_with("C1 Fail,"));
    assert!(lead.records("id,verdict\nC1,Retest\n").records("id,verdict\nC1,\n").verdicts().starts_with("C1 Not run,"));
}

#[test]
fn a_file_that_comes_twice_takes_nothing_back_however_it_is_sorted() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records("id,verdict,note\nC1,Pass,one\nC1,Pass,two\nC2,Pending,\n").records("id,verdict\nC1,Fail\nC2,Fail\n");
    lead.reopens();
    lead.records("id;verdict;note\nC2;Pending;\nC1;Pass;two\nC1;Pass;one\n");
    assert_eq!(lead.verdicts(), "C1 Fail, C2 Fail, C3 Not run");
    let retest = lead.workspace.record(&lead.request(CYCLE, "id,verdict\nC2,Retest\n")).unwrap();
    assert!(retest.doubts[0].ends_with("no named tester passed them: C2"));
}

#[test]
fn dates_in_files_decide_whoever_gave_them_but_not_within_a_day_that_has_no_time() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records("id,verdict,tester,date\nC1,Fail,A,2024-03-05 10:00\nC2,Fail,A,2024-03-05\nC3,Fail,A,2024-03-05\n");
    lead.records(
        "id,verdict,tester,date\nC1,Pass,A,2024-03-04 10:00\nC2,Pass,B,2024-03-06\nC3,Pass,B,2024-03-05 09:00\n",
    );
    assert_eq!(lead.verdicts(), "C1 Fail, C2 Pass, C3 Fail?");
    lead.records("id,verdict,tester,date\nC2,Fail,A,2024-03-05\n");
    assert_eq!(lead.verdicts(), "C1 Fail, C2 Pass, C3 Fail?");
}

#[test]
fn one_click_settles_what_was_on_the_screen_and_no_more() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records("id,verdict,tester,defects\nC1,Fail,Day,BUG-1\n").records("id,verdict,tester\nC1,Pass,Night\n");
    let on_screen = lead.execution("C1");
    assert_eq!(on_screen.sides, [Status::Fail, Status::Pass]);
    lead.workspace.apply(on_screen.rule(Status::Fail, "Lead")).unwrap();
    assert!(lead.verdicts().starts_with("C1 Fail,") && lead.summary(CYCLE).defects[0].id == "BUG-1");

    let on_screen = lead.execution("C1");
    lead.records("id,verdict,tester\nC1,Blocked,Late\n");
    lead.workspace.apply(on_screen.rule(Status::Pass, "Lead")).unwrap();
    assert!(lead.verdicts().starts_with("C1 Blocked?,"));
}

#[test]
fn undo_and_taking_back_delete_nothing_and_bring_back_what_was_followed() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records("id,verdict\nC1,Fail\n").records("id,verdict\nC1,Pass\n");
    assert!(lead.summary(CYCLE).cases[0].cells[0].is_flaky);
    lead.workspace.undo().unwrap();
    assert!(lead.another().verdicts().starts_with("C1 Fail,"));
    lead.workspace.redo().unwrap();
    assert!(lead.another().verdicts().starts_with("C1 Pass,"));

    lead.workspace.apply(Edit::take_back(lead.execution("C1").attempts[0].id)).unwrap();
    lead.reopens();
    let cell = &lead.summary(CYCLE).cases[0].cells[0];
    let standings: Vec<_> = cell.attempts.iter().map(|attempt| attempt.standing.word()).collect();
    assert_eq!((standings, cell.is_flaky), (vec!["counts", "taken back"], false));
}

#[test]
fn the_test_list_shows_a_failure_until_it_has_passed_where_it_failed() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records_in("Old", "id,environment,verdict\nC3,Firefox,Fail\n");
    lead.records("id,environment,verdict\nC1,Firefox,Fail\nC2,Firefox,Fail\nC3,Chrome,Pass\n");
    lead.records_in("Old", "id,environment,verdict\nC1,Firefox,Pass\n");
    lead.records_in("New", "id,environment,verdict\nC2,Firefox,Pass\n");
    let project = lead.workspace.project();
    let words = ["C1", "C2", "C3"].map(|id| last_verdicts(project)[&project.tests.named(id).unwrap().0].word());
    assert_eq!(words, ["Fail", "Pass", "Fail"]);
}

#[test]
fn a_verdict_stays_with_the_text_that_was_run() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records("id,verdict\nC1,Fail\nC2,Fail\n");
    crate::testing::edit_test(&mut lead.workspace, "C1", |test| test.description = "Pay twice".into());
    assert_eq!(lead.summary(CYCLE).cases[0].test.description, "Pay");

    // One is typed again as it was, and another test takes the id of the other.
    lead.records("id,verdict\nC3,Fail\n");
    let ids = ["C2", "C3"].map(|id| lead.workspace.project().tests.named(id).unwrap().0);
    let old = lead.workspace.project().tests.get(ids[0]).unwrap().as_ref().clone();
    lead.workspace.apply(Edit::remove(ids.into())).unwrap();
    let other = crate::core::model::TestCase { id: "C3".into(), description: "Print".into(), ..Default::default() };
    let typed = Edit::for_tests(move |transaction| _ = [transaction.put(None, old), transaction.put(None, other)]);
    lead.workspace.apply(typed).unwrap();
    assert_eq!(lead.verdicts(), "C1 Fail, C2 Fail, C3 (removed) Fail");
    assert_eq!(lead.summary(CYCLE).cases[2].test.description, "Refund");
}

#[test]
fn a_test_that_was_run_in_any_browser_is_not_left_in_a_cycle_that_names_none() {
    let mut lead = Computer::with(&[TESTS]);
    lead.records("id,browser,verdict\nC1,Firefox,Pass\nC2,Firefox,Fail\n");
    let request = ReportRequest { cycle: CYCLE.into(), ..Default::default() };
    assert_eq!(lead.workspace.view().cycle_overview(&request).unwrap().unshared, 1);
}
