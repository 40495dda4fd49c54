use super::BuildChoice;
use crate::core::execution::Summary;
use crate::core::execution::release::Release;
use crate::core::execution::run::RunView;
use crate::core::model::{Id, Millis};
use crate::facade::Workspace;
use crate::facade::cycle::{CycleForm, RuleForm, Status};
use crate::facade::run::Evidence;
use crate::testing::{edit_test, record, workspace};

/// Desk has D0 to D9, and Fines F0 to F9. In each of three weeks D5 failed and all others passed.
fn library() -> Workspace {
    let ids = || {
        ["Desk", "Fines"].into_iter().flat_map(|suite| (0..10).map(move |at| (format!("{}{at}", &suite[..1]), suite)))
    };
    let tests: String = ids().map(|(id, suite)| format!("{id},{suite},Case {id},R-{suite}\n")).collect();
    let mut team = workspace(&[&format!("id,suite,description,covers\n{tests}")]);
    let verdicts: String =
        ids().map(|(id, _)| format!("{id},{}\n", if id == "D5" { "fail" } else { "pass" })).collect();
    for week in ["W1", "W2", "W3"] {
        record(&mut team, week, &format!("id,verdict\n{verdicts}"));
    }
    team
}

fn hot_fix(testers: &str) -> (CycleForm, BuildChoice) {
    let rules = vec![RuleForm { suites: "Fines".into(), ..RuleForm::default() }];
    let form = CycleForm { is_new: true, name: "Fix".into(), testers: testers.into(), rules, ..CycleForm::default() };
    (form, BuildChoice { retests: true, time_box: "20 min".into(), ..BuildChoice::default() })
}

fn make(team: &mut Workspace, form: &CycleForm, choice: &BuildChoice) -> Vec<RunView> {
    let proposal = team.view().propose_cycle(form, choice).unwrap();
    team.apply(proposal.make(form, choice)).unwrap();
    RunView::all(team.project())
}

fn open_tests(team: &Workspace, run: Id) -> Vec<String> {
    let view = RunView::of(team.project(), run).unwrap();
    view.steps().filter(|step| step.is_open()).map(|step| step.test.id.clone()).collect()
}

#[test]
fn a_hot_fix_gets_its_area_and_the_open_failures_within_the_time() {
    let mut team = library();
    let (form, choice) = hot_fix("2");
    let proposal = team.view().propose_cycle(&form, &choice).unwrap();
    assert_eq!(proposal.answer, "8 tests, done in 20 min by 2 testers.");
    assert_eq!((proposal.kept.rows[0][0].as_str(), proposal.left_out.rows.len()), ("D5", 3));
    let past = proposal.remarks.last().unwrap();
    assert!(past.starts_with("In 1 past cycle, choosing like this would have found 1 of 1 failure"), "{past}");

    assert_eq!(make(&mut team, &form, &choice).len(), 2);
    let release = Release::of(team.project(), &Summary::of(team.project(), "Fix").unwrap());
    assert_eq!((release.not_in_cycle.len(), release.open_failures.len()), (12, 1));
    assert!(team.view().next_cycle_form().rules.is_empty(), "the next cycle is not kept to this one's tests");
}

#[test]
fn the_time_box_holds_for_all_environments_together() {
    let mut team = library();
    let (form, choice) = hot_fix("One");
    let form = CycleForm { environments: "Firefox; Chrome".into(), change_time: "1 min".into(), ..form };
    let shares = make(&mut team, &form, &BuildChoice { time_box: "1h".into(), ..choice });
    let minutes = shares[0].time_left(team.project(), 0).0 / Millis::MINUTE.0;
    assert!((50..=60).contains(&minutes), "{minutes}");
}

#[test]
fn a_retest_in_another_environment_is_said_to_leave_the_failure_open() {
    let mut team = library();
    record(&mut team, "W4", "id,environment,verdict\nD5,,pass\nD7,Firefox,fail\n");
    let (form, choice) = hot_fix("1");
    let remarks = |form: &CycleForm| team.view().propose_cycle(form, &choice).unwrap().remarks.join(" ");
    assert!(remarks(&form).contains("they failed in another environment: D7."), "{}", remarks(&form));
    assert!(!remarks(&CycleForm { environments: "firefox".into(), ..form }).contains("another environment"));
}

#[test]
fn requirements_and_changed_tests_can_be_chosen_alone() {
    let mut team = library();
    edit_test(&mut team, "F3", |form| form.description = "Reworded".into());
    let form = CycleForm { is_new: true, ..CycleForm::default() };
    let kept = |choice: BuildChoice| team.view().propose_cycle(&form, &choice).map(|proposal| proposal.kept.rows.len());
    assert_eq!(kept(BuildChoice { adds_new_and_changed: true, ..BuildChoice::default() }).unwrap(), 1);
    assert_eq!(kept(BuildChoice { requirements: "r-desk".into(), ..BuildChoice::default() }).unwrap(), 10);
    assert!(kept(BuildChoice { requirements: "R-None".into(), ..BuildChoice::default() }).is_err());
    assert!(kept(BuildChoice::default()).is_err());
}

#[test]
fn another_testers_failure_brings_in_its_neighbour_in_place_of_a_test_of_less_risk() {
    let mut team = library();
    let (form, choice) = hot_fix("One");
    let run = make(&mut team, &form, &BuildChoice { retests: false, ..choice })[0].id;
    assert!(team.view().likelier_tests(run).offers.is_empty());
    record(&mut team, "Fix", "id,verdict,tester\nD9,pass,Other\nD0,fail,Other\n");
    let offered = team.view().likelier_tests(run);
    let offer = offered.offers.iter().find(|offer| offer.id == "D1").unwrap();
    assert!(offer.terms.contains("in place of F") && offer.terms.contains("next to D0"), "{}", offer.terms);
    team.apply(offer.run_next()).unwrap();
    let open = open_tests(&team, run);
    assert_eq!((open[0].as_str(), open.len()), ("D1", 4));
}

#[test]
fn the_rest_of_a_time_box_is_chosen_again_and_keeps_its_area_its_musts_and_its_length() {
    let mut team = library();
    edit_test(&mut team, "F9", |form| form.must = true);
    let (form, choice) = hot_fix("One");
    let run = make(&mut team, &form, &BuildChoice { retests: false, ..choice })[0].id;
    record(&mut team, "Fix", "id,verdict,tester\nD0,fail,Other\n");
    assert!(team.view().likelier_tests(run).new_choice.is_none());
    record(&mut team, "Fix", "id,verdict,tester\nF6,fail,Other\n");
    let new_choice = team.view().likelier_tests(run).new_choice.unwrap();
    team.apply(new_choice.accept()).unwrap();
    let open = open_tests(&team, run);
    assert!(open.len() == 4 && ["F9", "F5", "F7"].iter().all(|id| open.contains(&(*id).into())), "{open:?}");
    assert!(team.apply(new_choice.accept()).is_err(), "the steps that it would drop are gone");
}

#[test]
fn an_offer_has_its_price_from_the_bench_and_never_moves_a_step_that_is_begun() {
    let tests = "id,suite,needs,leaves\nA,Desk,1 Book,\nB,Desk,3 Book,\nC,Fines,1 Card,\n";
    let mut team = workspace(&[tests, "name,kind,add\nBook,count,10\nCard,count,20\n"]);
    let rules = vec![RuleForm { tests: "A; C".into(), ..RuleForm::default() }];
    let form = CycleForm { is_new: true, name: "W1".into(), rules, ..CycleForm::default() };
    let run = make(&mut team, &form, &BuildChoice::default())[0].id;
    let mut open = team.view().open_run(run).unwrap();
    team.apply(open.conclude(0, Status::Fail, None, &Evidence::default())).unwrap();
    let offered = team.view().likelier_tests(run);
    assert!(offered.offers[0].terms.starts_with("20 s to prepare; adds 5 min"), "{}", offered.offers[0].terms);

    team.apply(team.view().open_run(run).unwrap().tick(1, 0, Millis(1))).unwrap();
    assert!(team.view().likelier_tests(run).offers.is_empty());
    assert!(team.apply(offered.offers[0].run_next()).is_err());
    assert_eq!(open_tests(&team, run), ["C"]);
}
