use egui::{Key, Modifiers};

use super::user::{User, scratch};
use crate::facade::Workspace;

/// With the Prioritize screen open on a project of these sheets.
fn user_with(folder: &std::path::Path, tests: &str) -> User {
    let sheets = [("tests.csv", tests), ("data.csv", "name,kind,add\nUser,setting,40\n")];
    let paths = sheets.map(|(name, text)| {
        std::fs::write(folder.join(name), text).unwrap();
        folder.join(name)
    });
    Workspace::create(folder.join("plan.runorder")).unwrap().import(&paths).unwrap();
    let mut user = User::starts(folder);
    user.presses(Modifiers::COMMAND, Key::O).gives_path(&folder.join("plan.runorder")).clicks("Go to Prioritize");
    user
}

const TESTS: &str = "id,description,needs,duration,priority\nA,Browse,User = guest,60,1\nB,Ban,User = admin,60,9\n\
    C,Search,User = guest,60,9\nD,Audit,User = admin,60,1\n";

fn saved_order(user: &mut User) -> String {
    user.fills("Plan name", "Now");
    let button = if user.project().plans.is_empty() { "Save plan" } else { "Save over" };
    user.clicks(button).project().plans.values().next().unwrap().steps.iter().map(|step| step.test.as_str()).collect()
}

#[test]
fn a_test_is_moved_at_its_price_and_locked_and_both_are_undone() {
    let (folder, _) = scratch();
    let mut user = user_with(folder.path(), TESTS);
    user.presses(Modifiers::COMMAND, Key::Enter)
        .sees("Saves 1 min 20 s against the listed order")
        .sees("20% of the whole round");
    let planned = saved_order(&mut user);
    let first = &planned[..1];
    user.0.ctx.memory_mut(|memory| memory.stop_text_input());
    user.presses(Modifiers::NONE, Key::Home).presses(Modifiers::NONE, Key::M).presses(Modifiers::NONE, Key::End);
    user.sees("At the end: costs 40 s more").presses(Modifiers::NONE, Key::Enter).sees("Saves 40 s");
    user.clicks("Lock and plan the rest").sees("Saves 1 min 20 s").sees("is locked here");
    assert!(saved_order(&mut user).ends_with(first));
    user.0.ctx.memory_mut(|memory| memory.stop_text_input());
    user.presses(Modifiers::COMMAND, Key::Z).sees("Saves 40 s").presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(saved_order(&mut user), planned);
}

#[test]
fn a_click_on_an_offer_of_slack_takes_that_plan() {
    let (folder, _) = scratch();
    let mut user = user_with(folder.path(), TESTS);
    user.presses(Modifiers::COMMAND, Key::Enter).clicks("Slack").clicks("+1 min 20 s").sees("Keep the listed order");
    assert_eq!(saved_order(&mut user), "ABCD");
}

#[test]
fn tests_with_no_needs_are_not_called_proved() {
    let (folder, _) = scratch();
    let mut user = user_with(folder.path(), "id,description\nA,Browse\nB,Ban\n");
    user.presses(Modifiers::COMMAND, Key::Enter).sees("Nothing is known yet").does_not_see("Proved");
}

#[test]
fn a_test_goes_to_another_tester_with_its_prerequisite() {
    let (folder, _) = scratch();
    let mut user = user_with(folder.path(), "id,after,duration\nA,,60\nB,A,60\nC,A,60\nD,,180\n");
    user.clicks("Options").fills("Testers", "2\t").fills("Their names", "First, Second");
    user.presses(Modifiers::COMMAND, Key::Enter).sees("First: 3 tests, 3 min").sees("Second: 1 test, 3 min");
    user.clicks("3. C ").presses(Modifiers::NONE, Key::M).presses(Modifiers::NONE, Key::ArrowRight);
    user.sees("for Second: costs 1 min more").presses(Modifiers::NONE, Key::Enter).sees("Second: 3 tests, 5 min");
    user.clicks("Widen First").does_not_see("Second: ").clicks("All testers").sees("Second: ");
}

#[test]
fn a_team_is_told_that_its_finish_rests_on_assumed_times() {
    let (folder, _) = scratch();
    let mut user = user_with(folder.path(), "id,needs\nA,User = guest\nB,User = admin\n");
    user.clicks("Options").fills("Testers", "2\t").presses(Modifiers::COMMAND, Key::Enter);
    user.sees("May finish after 5 min 40 s").sees("Rests on assumptions").sees("Give 2 tests a duration");
}

#[test]
fn the_builder_offers_ties_after_a_move_that_costs_more() {
    let (folder, _) = scratch();
    let tests = "id,needs\nA,User = guest\nB,User = guest\nC,User = guest\nD,User = admin\nE,User = admin\n";
    let mut user = user_with(folder.path(), tests);
    user.presses(Modifiers::COMMAND, Key::Enter).clicks("1. A ").presses(Modifiers::NONE, Key::M);
    user.presses(Modifiers::NONE, Key::End).presses(Modifiers::NONE, Key::Enter).sees("costs 40 s more");
    user.clicks("Groups").sees("At least 12 sequences left");
}

const GUESTS: &str = "id,needs\nA,User = guest\nB,User = guest\nC,User = guest\nD,User = admin\nE,User = admin\n";

#[test]
fn picks_survive_a_pin_a_comparison_another_technique_and_the_night() {
    let (folder, _) = scratch();
    let mut user = user_with(folder.path(), GUESTS);
    user.presses(Modifiers::COMMAND, Key::Enter)
        .clicks("24 equally good sequences")
        .sees("24 in all")
        .clicks("Builder");
    user.clicks("Position 1").types("c\n").sees("4 sequences left");
    user.clicks("Position 2").clicks("Pin E, +40 s").sees("Keeping your picks costs 40 s more").sees("chosen");
    user.clicks("Compare").clicks("Back to the plan").sees("chosen");
    user.presses(Modifiers::COMMAND, Key::Enter).sees("chosen").sees("Unpin E from 2");
    user.clicks("File").clicks("Close project").sees("Your picks are not saved").clicks("Go to the plan");
    let order = saved_order(&mut user);
    assert!(order.starts_with("CE"), "{order}");
    user.quits();

    let mut user = User::starts(folder.path());
    user.clicks("Go to Prioritize").clicks("Go on with Now").clicks("Groups").sees("chosen").sees("Unpin E from 2");
    assert_eq!(saved_order(&mut user), order);
}

#[test]
fn undo_under_prioritize_never_removes_a_saved_plan() {
    let (folder, _) = scratch();
    let mut user = user_with(folder.path(), GUESTS);
    user.presses(Modifiers::COMMAND, Key::Enter).clicks("Save plan").presses(Modifiers::COMMAND, Key::Z);
    assert_eq!((user.project().plans.len(), user.project().tests.len()), (1, 5));
}
