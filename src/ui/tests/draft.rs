use std::path::Path;

use egui::{Key, Modifiers};

use super::user::{User, scratch};
use crate::core::model::cell;
use crate::facade::Millis;

const SUITE: &str = "ID,Title,Preconditions,Steps\n\
    A,Lend a book,The desk is open,\"1. Open the loans\n2. Lend the book\"\n\
    B,Return a book,Firefox,\"1. Open the loans\n2. Return the book\"\n\
    C,Renew a loan,,\"1. Open the loans\n2. Renew the loan\"\n";

fn drafting(folder: &Path) -> User {
    let path = folder.join("library.runorder");
    let mut workspace = crate::testing::workspace(&[SUITE]);
    workspace.save_as(&path).unwrap();
    drop(workspace);
    let mut user = User::starts(folder);
    user.presses(Modifiers::COMMAND, Key::O).gives_path(&path).clicks("Go to Draft");
    user
}

#[test]
fn a_pasted_answer_is_reviewed_by_keyboard_and_accepted_in_one_step() {
    let (folder, _) = scratch();
    let mut user = drafting(folder.path());
    user.sees("Nothing is known yet of the 3 tests").clicks("By chat page").sees("Copy question 1: The vocabulary");
    let vocabulary = r#"Here: [{"name":"Loan","kind":"count","add":90}]"#;
    user.fills("The model's answer", vocabulary).clicks("Take the answer").sees("Copy question 1: 3 tests");
    let rows = r#"["A",0,"0 Loan",""], ["B",1,"at least 1 Loan #2",""], ["C",1,"","+1 Loan #2"]"#;
    user.fills("The model's answer", rows).clicks("Take the answer").clicks("Review the draft");

    user.sees("That turns most on 3 questions").sees("Does B need at least 1 Loan?");
    user.sees("It rests on the highlighted words").presses(Modifiers::NONE, Key::Enter);
    user.sees("on 2 questions").presses(Modifiers::NONE, Key::Enter).sees("Yes, about that");
    user.presses(Modifiers::NONE, Key::F2).types("2 min\n").sees("No question is left");
    user.clicks("All entries").sees("Needed by 2 tests, made by 1");
    user.presses(Modifiers::NONE, Key::F2).types("Lent book\n");
    assert!(user.project().data.is_empty());

    user.clicks("Accept and plan").sees("against the listed order").does_not_see("Review the draft");
    let project = user.project();
    let needs: Vec<String> = project.tests.values().map(|test| cell::write(&test.needs)).collect();
    assert_eq!(needs, ["0 Lent book", "at least 1 Lent book", ""]);
    assert_eq!(project.data.named("Lent book").unwrap().1.add, Millis(120_000));
    user.clicks("Go to Draft").sees("Plans use this draft").presses(Modifiers::COMMAND, Key::Z);
    assert!(user.project().data.is_empty());
}

#[test]
fn the_time_of_one_value_is_corrected_in_the_review() {
    let (folder, _) = scratch();
    let mut user = drafting(folder.path());
    let answer = r#"[{"name":"Desk","kind":"setting","add":60}, {"name":"Desk = new","kind":"value","add":90},
        ["*",0,"Desk = new",""], ["A; C",0,"",""], ["B",0,"Desk = old",""]]"#;
    user.clicks("By chat page")
        .fills("The model's answer", answer)
        .clicks("Take the answer")
        .clicks("Review the draft");
    user.sees("Does Desk take between 1 min and 1 min 30 s to change?").does_not_see("need Desk = new");
    user.clicks("Another time").fills("Time for Desk = new", "5 min").clicks("Save");
    user.sees("No question is left").clicks("Accept and plan");
    let project = user.project();
    let (_, value) = project.data.named("Desk = new").unwrap();
    assert_eq!((value.add, value.assumed), (Millis(300_000), false));
}

#[test]
fn the_built_in_reader_leads_to_the_review() {
    let (folder, _) = scratch();
    let mut user = drafting(folder.path());
    user.clicks("Read 3 tests")
        .sees("Something is known of all 3")
        .clicks("All entries")
        .clicks("Reject this row")
        .sees("Nothing is known yet of 1");
}

#[test]
fn a_phrase_is_given_its_kind_and_then_its_time_by_keyboard() {
    let (folder, _) = scratch();
    let mut user = drafting(folder.path());
    user.clicks("Preconditions").sees("0 of").presses(Modifiers::NONE, Key::Num7).presses(Modifiers::NONE, Key::Num3);
    user.presses(Modifiers::NONE, Key::T).types("2 min\n").sees("2 of");
    let project = user.project();
    let answers: Vec<_> = project.answers.values().map(|answer| answer.meaning.cells()).collect();
    assert_eq!(answers, [("nothing", String::new()), ("setups", "Firefox = yes".into())]);
    assert_eq!(project.data.named("Firefox").unwrap().1.add, Millis(120_000));
}

#[test]
fn data_that_only_tests_name_can_be_timed_on_the_data_screen() {
    let (folder, path) = scratch();
    crate::testing::workspace(&["id,needs\nA,2 Loan\n"]).save_as(&path("loans.runorder")).unwrap();
    let mut user = User::starts(folder.path());
    user.presses(Modifiers::COMMAND, Key::O).gives_path(&path("loans.runorder")).clicks("Go to Data");
    user.sees("Tests name 1 item with no time yet").clicks("Time Loan").presses(Modifiers::COMMAND, Key::Enter);
    user.does_not_see("with no time yet");
    assert!(user.project().data.named("Loan").is_some());
}

#[test]
fn what_the_teams_assistant_hands_in_shows_while_the_window_is_open() {
    let (folder, path) = scratch();
    let mut user = drafting(folder.path());
    user.sees("claude mcp add runorder -- ").sees("library.runorder");
    let served = crate::facade::draft::ServedProject::at(&path("library.runorder")).unwrap();
    served.propose(r#"[{"name":"Loan","kind":"count"}, ["A; B; C",0,"1 Loan",""]]"#).unwrap();
    for _ in 0..600 {
        if !user.waits().project().readings.is_empty() {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    user.waits().sees("Something is known of all 3").sees("Until then no plan uses it");
}
