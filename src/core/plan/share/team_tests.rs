//! Several testers in one lab: shared data, scarce resources, and whole sections.

use std::time::Duration;

use crate::core::model::Millis;
use crate::facade::planning::{Shared, Team};
use crate::facade::{Cancel, ProjectView, Request};
use crate::testing::project;

const DATA: &str = "name,kind,add,remove,shared,units,needs\nPolicy,setting,20,,yes,,\nOrder,count,20,5,yes,,\n\
    Report,count,20,5,,,Policy = open\nReader,resource,5,,,2,\nMode,flag,20,,yes,,\n";
const HEADER: &str = "id,needs,leaves,resources,setups,after\n";

fn team(testers: usize) -> Team {
    Team { testers, names: Vec::new(), budget: None, repeats_prerequisites: true }
}

fn shared(tests: &str, team: &Team) -> Shared {
    let request = Request { time_limit: Duration::from_secs(2), ..Request::default() };
    ProjectView::for_tests(&project(&[tests, DATA])).share(&request, team, &Cancel::default()).unwrap()
}

/// How many testers have a test whose id begins with `S`.
fn holders(shared: &Shared) -> usize {
    shared.plans.iter().filter(|plan| plan.order().iter().any(|id| id.starts_with('S'))).count()
}

/// Three tests of each of two kinds.
fn of_two_kinds(one: &str, other: &str) -> String {
    let rows = (0..6).map(|number| format!("S{number},{}\n", if number % 2 == 0 { one } else { other }));
    HEADER.to_owned() + &rows.collect::<String>()
}

#[test]
fn tests_that_would_disturb_each_other_on_shared_data_go_to_one_tester() {
    for (one, other, testers) in [
        ("Policy = open,,,,", "Policy = strict,,,,", 1),
        ("Policy = open,,,,", "Policy = open,,,,", 3),
        ("Policy = open,,,,", ",Policy = ?,,,", 1),
        ("Policy = open,,,,", ",reset,,,", 1),
        ("Policy = strict,,,,", "1 Report,,,,", 1),
        ("at least 2 Order,,,,", ",+1 Order,,,", 3),
        ("2 Order,,,,", ",+1 Order,,,", 1),
        ("at least 1 Order,,,,", "at least 1 Order,-1 Order,,,", 1),
        (",,,Mode = a,", ",,,Mode = b,", 1),
    ] {
        let shared = shared(&of_two_kinds(one, other), &team(3));
        assert_eq!(holders(&shared), testers, "{one} and {other}");
        assert_eq!(shared.why_uneven().is_some_and(|why| why.contains("is shared")), testers == 1, "{one} and {other}");
    }
}

#[test]
fn a_resource_goes_to_as_many_testers_as_it_has_units_also_in_a_time_box() {
    let tests = of_two_kinds(",,Reader,,", ",,Reader,,") + "A,,,,,\nB,,,,,\nC,,,,,\n";
    let all = shared(&tests, &team(4));
    assert_eq!((holders(&all), all.finish()), (2, Millis(905_000)));
    let boxed = shared(&tests, &Team { budget: Some(Millis(660_000)), ..team(4) });
    assert_eq!((holders(&boxed), boxed.left_out().len()), (2, 2));
}

#[test]
fn a_prerequisite_that_changes_shared_data_is_not_repeated() {
    let followers: String = (0..14).map(|number| format!("F{number},,,,,S\n")).collect();
    for (leaves, testers) in [("Policy = ?", 1), ("", 3)] {
        assert_eq!(holders(&shared(&format!("{HEADER}S,,{leaves},,,\n{followers}"), &team(3))), testers);
    }
}

#[test]
fn sections_stay_whole_only_where_that_delays_the_finish_little() {
    // One section takes 4% or 6% longer than half of all. With 2 tests in each the search is exact.
    for size in [2, 10] {
        for (long, short, are_whole) in [(520, 480, true), (530, 470, false)] {
            let mut tests = "id,suite,duration\n".to_owned();
            for number in 0..size {
                tests += &format!("L{number},Long,{long}\nS{number},Short,{short}\n");
            }
            let shared = shared(&tests, &team(2));
            let has = |plan: &crate::Plan, letter| plan.order().iter().any(|id| id.starts_with(letter));
            let found: usize =
                shared.plans.iter().map(|it| usize::from(has(it, 'L')) + usize::from(has(it, 'S'))).sum();
            assert_eq!(found == 2, are_whole, "{size} tests of {long} s");
            assert!(!(are_whole && shared.is_exact), "a finish that was delayed is not proved best");
        }
    }
}
