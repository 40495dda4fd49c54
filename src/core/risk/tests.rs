use super::backtest::Backtest;
use super::*;
use crate::core::model::Millis;
use crate::testing::project;

const LIBRARY: &str = "id,suite,description,covers\n\
    C1,Desk,Lend a book,LIB-1\nC2,Desk,Renew a loan,LIB-1\nC3,Desk,Return a book,\n\
    C4,Fines,Pay a fine by card,\nC5,Fines,Waive a fine,\nC6,Fines,Print a receipt,\n\
    C7,Rooms,Book a room,LIB-12\nC8,Rooms,Cancel a booking,\n";

/// A letter a test: `p` passed, `f` failed, and anything else was not run.
fn cycle(letters: &str) -> Vec<Outcome> {
    let runs = letters.chars().enumerate().filter(|(_, letter)| "pf".contains(*letter));
    runs.map(|(test, letter)| Outcome { test, has_failed: letter == 'f' }).collect()
}

fn evidence(sheet: &str, past: &[&str]) -> Evidence {
    let tests = project(&[sheet]).tests.values().cloned().collect();
    Evidence { tests, past_cycles: past.iter().map(|letters| cycle(letters)).collect(), ..Evidence::default() }
}

fn chances(evidence: &Evidence) -> Vec<f64> {
    evidence.estimates().iter().map(|estimate| estimate.chance).collect()
}

#[test]
fn recent_failures_come_before_old_ones_and_those_before_new_tests() {
    let estimates = evidence(LIBRARY, &["fppfpp-p", "ppppppp-", "pppfpp-p"]).estimates();
    assert!(estimates[3].chance > estimates[0].chance && estimates[0].chance > estimates[7].chance);
    assert_eq!(estimates[3].why(), "failed 2 of the last 3 times");
    assert_eq!(estimates[5].why(), "passed all 3 times; others in its section have failed");

    let estimates = evidence(LIBRARY, &["fpppppp-"]).estimates();
    assert!(estimates[0].chance > estimates[7].chance && estimates[7].chance > estimates[1].chance);
    assert_eq!(estimates[7].why(), "never run before");
}

#[test]
fn a_failure_in_this_cycle_raises_its_neighbours_most_and_then_its_section() {
    let before = evidence(LIBRARY, &["pppppppp"]);
    let after = Evidence { this_cycle: cycle("---f---p"), ..before.clone() };
    let (old, new) = (chances(&before), chances(&after));
    assert!(new[4] > new[5] && new[5] > old[5] && new[0] == old[0] && new[6] < old[6], "{new:?}");
    assert!(after.estimates()[4].why().starts_with("next to C4, which failed in this cycle"));
    assert!(after.estimates()[5].why().starts_with("1 test of its section failed in this cycle"));
}

#[test]
fn chances_follow_how_often_the_projects_tests_fail() {
    let sheet = "id\n".to_owned() + &(0..200).map(|test| format!("T{test}\n")).collect::<String>();
    for failures in [2, 40] {
        let moving = |number: usize| -> String {
            (0..200).map(|test| if (test + 47 * number) % 200 < failures { 'f' } else { 'p' }).collect()
        };
        let past: Vec<String> = (0..12).map(moving).collect();
        let expected: f64 =
            chances(&evidence(&sheet, &past.iter().map(String::as_str).collect::<Vec<_>>())).iter().sum();
        assert!((0.7..1.5).contains(&(expected / failures as f64)), "{expected} expected, and {failures} fail");
    }
}

#[test]
fn a_chance_stays_below_certainty_with_every_sign_against_a_test() {
    let worst = Evidence { this_cycle: cycle("f-ffffff"), change: "C2".into(), ..evidence(LIBRARY, &["ffffffff"; 40]) };
    assert!(chances(&worst).iter().all(|chance| (0.5..1.0).contains(chance)));
}

#[test]
fn a_change_concerns_the_tests_that_share_its_words_or_that_it_names() {
    let concerned = |sheet: &str, text: &str| -> Vec<usize> {
        change::concerns(&evidence(sheet, &[]).tests, text).iter().map(|concern| concern.test + 1).collect()
    };
    assert_eq!(concerned(LIBRARY, "Fines are now rounded to whole cents"), [4, 5, 6]);
    assert_eq!(concerned(LIBRARY, "a1b2c3 fix(LIB-12): a crash\nd4e5f6 See c3."), [3, 7]);
    assert_eq!(concerned(LIBRARY, "RENEWING is faster"), [2]);
    assert_eq!(concerned(LIBRARY, "\x1b[1;32mRenewing\x1b[m is faster"), [2]);
    assert_eq!(concerned(LIBRARY, "Fix a bug, and update to 2.1 by merge"), [0; 0]);
    assert_eq!(concerned("id,description\n1,借阅图书\n2,缴纳罚款\n3,预订房间\n", "罚款按整数计算, 3"), [2]);
}

#[test]
fn a_paragraph_of_changes_counts_as_the_list_of_its_sentences() {
    let tests = evidence(LIBRARY, &[]).tests;
    let strengths = |text: &str| change::concerns(&tests, text).iter().map(|it| it.strength).collect::<Vec<_>>();
    assert_eq!(strengths("The desk is faster. Books have covers."), strengths("The desk is faster\nBooks have covers"));
    assert!(strengths("The desk shows books")[0] > strengths("The desk is faster. Books have covers.")[0]);
}

#[test]
fn equal_tests_are_spread_over_sections() {
    let tests = evidence(LIBRARY, &[]).tests;
    let risks = risks(&tests, &[0.1; 8]);
    assert!([0, 3, 6].iter().all(|&first| risks[first] == 0.1 && risks[first + 1] < 0.1));
}

#[test]
fn near_twins_differ_in_a_word_or_so() {
    let steps = "Open the desk. Scan the card of a member and then one book. Press Lend. The due date shows";
    let sheet = format!(
        "id,description,steps\nA,Lend in portrait,{steps}\nB,Pay a fine,Open the desk. Press Pay\n\
         C,Lend in landscape,{steps}\nD,,\nE,,\n"
    );
    assert_eq!(near_twins(&evidence(&sheet, &[]).tests), [[0, 2]]);
}

#[test]
fn a_backtest_knows_only_the_cycles_before() {
    let two_tests = Millis(2 * TestCase::ASSUMED_DURATION.0);
    let all = Candidates { is_in_scope: vec![true; 8], adds_failed: false, adds_new: false };
    assert_eq!(backtest(&evidence(LIBRARY, &["ppppppfp", "", "ppppppfp"]), &all, two_tests), None);
    // C7 could be foreseen, and C5 could not.
    let past = evidence(LIBRARY, &["pppppffp", "ppppppfp", "ppppfpfp"]);
    let expected = Backtest { cycles: 1, failures: 2, found_by_risk: 1, found_as_listed: 0 };
    assert_eq!(backtest(&past, &all, two_tests), Some(expected));
    let only_fines = Candidates { is_in_scope: (0..8).map(|test| (3..6).contains(&test)).collect(), ..all };
    assert_eq!(
        backtest(&past, &only_fines, two_tests),
        Some(Backtest { found_by_risk: 0, found_as_listed: 1, ..expected })
    );
    let with_retests = Candidates { adds_failed: true, ..only_fines };
    assert_eq!(backtest(&past, &with_retests, two_tests).unwrap().found_by_risk, 1);
}
