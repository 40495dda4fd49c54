use super::upkeep::Finding;
use super::*;
use crate::core::execution::history::last_verdicts;
use crate::facade::cycle::{BuildChoice, CycleForm, ReportRequest, SignOffForm};
use crate::facade::import::{Choices, SameIds};
use crate::facade::{Edit, Source, Workspace};
use crate::testing::{record, workspace};

const LIBRARY: &str = "id,suite,description,covers,priority,must\nC1,Desk,Lend,R1,1,yes\nC2,Desk,Renew,R1,1,\n\
    C3,Fines,Pay,R2,3,\nC4,Rooms,Book,R3,1,yes\n";

fn release(team: &Workspace, cycle: &str) -> Release {
    Release::of(team.project(), &Summary::of(team.project(), cycle).unwrap())
}

fn open(team: &Workspace, cycle: &str) -> Vec<String> {
    release(team, cycle).open_failures.iter().map(|failed| failed.test.id.clone()).collect()
}

#[test]
fn a_failure_stays_open_until_it_passes_in_the_same_environment() {
    let mut team = workspace(&[LIBRARY]);
    record(
        &mut team,
        "W1",
        "id,environment,verdict,defects\nC2,Firefox,fail,B-1\nC3,Firefox,fail,\nC4,Firefox,fail,\n",
    );
    record(&mut team, "W2", "id,environment,verdict\nC2,Chrome,pass\nC3,Firefox,blocked\nC4,firefox,pass\n");
    assert_eq!(open(&team, "W1"), ["C3", "C2", "C4"]);
    assert_eq!(open(&team, "W2"), ["C3", "C2"]);
    let renew = &release(&team, "W2").open_failures[1];
    assert!(renew.cycle == "W1" && renew.environments.contains("Firefox") && renew.defects.contains("B-1"));
}

#[test]
fn a_closed_failure_is_open_again_once_it_fails_again_or_is_reopened() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("team.runorder");
    let mut team = workspace(&[LIBRARY]);
    team.save_as(&path).unwrap();
    let renew = team.project().tests.named("C2").unwrap().0;
    record(&mut team, "W1", "id,verdict\nC2,fail\n");
    record(&mut team, "W2", "id,verdict\nC1,pass\n");
    assert!(team.apply(Edit::close_failure("W2".into(), renew, " ".into())).is_err());
    team.apply(Edit::close_failure("W2".into(), renew, "By design".into())).unwrap();
    record(&mut team, "W3", "id,verdict\nC1,pass\n");
    drop(team);

    let mut team = Workspace::open(&path).unwrap();
    assert_eq!([open(&team, "W1").len(), open(&team, "W2").len(), open(&team, "W3").len()], [1, 0, 0]);
    assert_eq!(release(&team, "W3").closed_failures[0].closed_because.as_deref(), Some("By design"));
    assert!(failures::to_retest(team.project(), &verdicts_by_cycle(team.project())).is_empty());
    record(&mut team, "W4", "id,verdict\nC2,fail\n");
    assert_eq!(open(&team, "W4"), ["C2"]);
    team.apply(Edit::reopen_failure("W3".into(), renew)).unwrap();
    assert_eq!(open(&team, "W3"), ["C2"]);
}

#[test]
fn the_failure_of_a_replaced_test_stays_open_until_it_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, other) = (folder.path().join("team.runorder"), folder.path().join("other.csv"));
    let mut team = workspace(&[LIBRARY]);
    team.save_as(&path).unwrap();
    record(&mut team, "W1", "id,verdict,defects\nC3,fail,B-1\n");
    std::fs::write(&other, "ID,Title,Steps\nC3,Print a poster,Print\n").unwrap();
    let mut choices = Choices::default();
    choices.set_same_ids(SameIds::Replace);
    team.import_with(&[Source::Path(other)], &choices).unwrap();
    record(&mut team, "W2", "id,title,verdict\nC3,Print a poster,pass\n");
    let mut form = team
        .view()
        .cycle_overview(&ReportRequest { cycle: "W2".into(), ..Default::default() })
        .unwrap()
        .release
        .sign_off;
    (form.limits_open_failures, form.highest_open_priority) = (true, 2.0);
    team.apply(Edit::sign_off("W2".into(), form)).unwrap();

    let before = release(&team, "W2");
    let failed = &before.open_failures[0];
    assert_eq!([&failed.test.id, &failed.test.description], ["C3 (removed)", "Pay"]);
    assert!(failed.defects.contains("B-1") && !before.criteria[0].is_met);
    team.apply(Edit::close_failure("W2".into(), failed.id, "Fines are gone".into())).unwrap();
    let after = release(&Workspace::read(&[path]).unwrap(), "W2");
    assert!(after.open_failures.is_empty() && after.closed_failures.len() == 1 && after.criteria[0].is_met);
}

#[test]
fn no_list_shows_a_plain_pass_while_a_failure_is_open() {
    let mut team = workspace(&[LIBRARY]);
    let pay = team.project().tests.named("C3").unwrap().0;
    record(&mut team, "W1", "id,environment,verdict\nC3,Firefox,fail\n");
    record(&mut team, "W2", "id,environment,verdict\nC3,Chrome,pass\n");
    let shown = |team: &Workspace| {
        let request = ReportRequest { cycle: "W2".into(), against: None, environment: None };
        let overview = team.view().cycle_overview(&request).unwrap();
        let case = overview.cases.iter().find(|case| case.id == pay).unwrap();
        let fines = overview.release.sections.rows.iter().find(|row| row[0] == "Fines").unwrap();
        format!("{}/{}/{}", last_verdicts(team.project())[&pay].word(), case.change, fines[1])
    };
    assert_eq!(shown(&team), "Fail/Open failure/Open failure");
    team.apply(Edit::close_failure("W2".into(), pay, "Firefox is no longer supported".into())).unwrap();
    assert_eq!(shown(&team), "Pass//Pass");
}

#[test]
fn a_test_that_is_blocked_in_one_environment_is_run_only_in_part() {
    let mut team = workspace(&["id\nC1\n"]);
    record(&mut team, "W1", "id,environment,verdict\nC1,Firefox,pass\nC1,Chrome,blocked\n");
    let headline = release(&team, "W1").headline();
    assert_eq!(headline, "No open failures. Every test was run on this build. Run only in part: 1.");
}

#[test]
fn what_was_not_run_says_when_it_last_was() {
    let mut team = workspace(&[LIBRARY]);
    record(&mut team, "W1", "id,verdict\nC1,pass\nC2,pass\nC3,fail\n");
    record(&mut team, "W2", "id,verdict\nC2,pass\n");
    record(&mut team, "W3", "id,verdict\nC1,pass\nC2,blocked\n");
    let release = release(&team, "W3");
    let last = |it: &NotRun| (it.test.id.clone(), it.last_run.as_ref().map(|last| (last.cycles_ago, last.status)));
    let expected = [("C4", None), ("C3", Some((2, Status::Fail))), ("C2", Some((1, Status::Pass)))];
    assert_eq!(release.not_run.iter().map(last).collect::<Vec<_>>(), expected.map(|(id, last)| (id.to_owned(), last)));
    assert_eq!(release.headline(), "1 open failure. Not run on this build: 3 of 4 tests.");
    let standing = |group: &Group| (group.status, group.is_untested());
    let expected = [(Status::NotRun, true), (Status::Blocked, false), (Status::NotRun, true)];
    assert_eq!(release.requirements.iter().map(standing).collect::<Vec<_>>(), expected);
}

#[test]
fn exit_criteria_hold_for_later_cycles_and_are_not_met_by_what_is_still_to_come() {
    let mut team = workspace(&[LIBRARY]);
    let met = |team: &Workspace| release(team, "W2").criteria.iter().map(|it| it.is_met).collect::<Vec<_>>();
    record(&mut team, "W1", "id,verdict\nC2,fail\nC3,fail\n");
    let form = SignOffForm {
        limits_open_failures: true,
        highest_open_priority: 1.0,
        runs_all_musts: true,
        needs_pass_rate: true,
        least_pass_rate: 75,
        remark: "Not yet".into(),
    };
    team.apply(Edit::sign_off("W1".into(), form)).unwrap();
    record(&mut team, "W2", "id,verdict\nC1,pass\n");
    assert_eq!(met(&team), [false, false, false]);
    record(&mut team, "W2", "id,verdict\nC3,pass\nC4,pass\n");
    assert_eq!(met(&team), [true, true, true]);
    assert_eq!([release(&team, "W1").remark, release(&team, "W2").remark], ["Not yet", ""]);
}

#[test]
fn upkeep_names_the_tests_that_come_and_go_and_those_that_never_fail() {
    let mut team = workspace(&[LIBRARY]);
    for (week, verdict) in ["pass", "fail", "pass", "fail", "pass"].iter().enumerate() {
        record(&mut team, &format!("W{week}"), &format!("id,verdict\nC1,{verdict}\nC2,pass\n"));
    }
    record(&mut team, "W4", "id,verdict\nC3,fail\n");
    record(&mut team, "W4", "id,verdict\nC3,pass\n");
    let findings = upkeep::findings(team.project(), &Summary::of(team.project(), "W4").unwrap());
    let found: Vec<_> = findings.iter().map(|(test, finding)| (test.id.as_str(), finding)).collect();
    assert!(
        matches!(
            found[..],
            [
                ("C3", Finding::Flaky),
                ("C1", Finding::ComesAndGoes { changes: 4, cycles: 5 }),
                ("C2", Finding::NeverFails { cycles: 5 })
            ]
        ),
        "{found:?}"
    );
}

#[test]
fn looking_back_holds_the_shares_against_the_listed_order() {
    let tests = "id,needs\nA,Mode = x\nB,Mode = y\nC,Mode = x\nD,Mode = y\n";
    let mut team = workspace(&[tests, "name,kind,add\nMode,setting,10 min\n"]);
    let form = CycleForm { is_new: true, name: "W1".into(), testers: "2".into(), ..CycleForm::default() };
    let choice = BuildChoice { is_for_all: true, ..BuildChoice::default() };
    team.apply(team.view().propose_cycle(&form, &choice).unwrap().make(&form, &choice)).unwrap();
    let modelled = looking_back::LookingBack::of(team.project(), "W1").modelled.unwrap();
    assert_eq!([modelled.as_shared, modelled.as_listed].map(|time| time.to_string()), ["20 min", "40 min"]);
}
