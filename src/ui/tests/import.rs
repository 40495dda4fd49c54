//! The preview of an import.

use std::path::Path;

use egui::{Key, Modifiers};

use super::user::{User, scratch};

fn previews<'a>(user: &'a mut User, path: &Path, text: &str) -> &'a mut User {
    std::fs::write(path, text).unwrap();
    user.presses(Modifiers::COMMAND, Key::I).gives_path(path)
}

#[test]
fn a_guess_is_marked_and_can_be_corrected() {
    let (folder, file) = scratch();
    let mut user = User::starts(folder.path());
    let sheet = "ID,Title,Alku,Steps\nA,Lend,A clerk is in,Scan\nB,Renew,A clerk is in,Press\n";
    previews(&mut user, &file("a.csv"), sheet).gives_path(&file("team")).sees("Guess");
    user.presses(Modifiers::NONE, Key::ArrowDown).presses(Modifiers::NONE, Key::ArrowDown).sees("All under \"Alku\"");
    user.clicks("Field").sees("Kept as fields of the tests: Alku").clicks("Import");
    let project = user.project();
    let test = project.tests.named("A").unwrap().1;
    assert!(test.preconditions.is_empty() && test.fields == [("Alku".into(), "A clerk is in".into())]);
}

#[test]
fn it_opens_on_a_doubt_and_one_mark_teaches_every_case() {
    let (folder, file) = scratch();
    let mut user = User::starts(folder.path());
    let case = |n: usize| {
        format!("## LIB-{n}: Case {n}\n\n**Check #{n}.1:** Open the desk\n\n**Check #{n}.2:** Scan book {n}\n\n")
    };
    previews(&mut user, &file("a.md"), &(1..=6).map(case).collect::<String>()).gives_path(&file("team"));
    user.sees("Was this misread?").sees("LIB-1 Case 1").clicks("Show doubt 1").sees("LIB-2 Case 2");
    user.clicks("Skip this line and all under it").sees("This is in no case").clicks("Undo");
    user.presses(Modifiers::NONE, Key::ArrowDown).clicks("Step").does_not_see("Was this misread?");
    user.clicks("Undo").sees("Was this misread?").clicks("Step");
    user.clicks("Save layout…").presses(Modifiers::COMMAND, Key::A).gives_path(&file("ours.json"));
    user.clicks("Undo").clicks("Load layout…").gives_path(&file("ours.json")).sees("2. Scan book 2").clicks("Import");
    assert!(user.project().tests.values().all(|test| test.steps.len() == 2 && test.fields.is_empty()));
}

#[test]
fn a_second_import_shows_the_new_text_and_asks_about_another_suites_ids() {
    let (folder, file) = scratch();
    let mut user = User::starts(folder.path());
    let own = "id,description,needs\n1,Lend a book,2 Book\n2,Renew a loan,1 Loan\n";
    previews(&mut user, &file("a.csv"), own).gives_path(&file("team")).clicks("Import");
    let changed = "ID,Title,Preconditions\n1,Lend a book,The desk is open\n2,Renew a loan,\n";
    previews(&mut user, &file("a.csv"), changed).sees("The desk is open").clicks("Import");
    let renamed = "ID,Title\n1,Lend a book\n2,Renew a late loan\n";
    user.clicks("Go to Data");
    previews(&mut user, &file("a.csv"), renamed).sees("Renew a late loan").does_not_see("1 Loan").clicks("Cancel");
    let other = "ID,Title,Steps\n1,Print a poster,Print\n2,Hire the hall,Ask\n";
    previews(&mut user, &file("b.csv"), other).sees("another suite").clicks("Keep both").sees("2 new").clicks("Import");
    assert_eq!(user.project().tests.names().collect::<Vec<_>>(), ["1", "2", "b/1", "b/2"]);
}

#[test]
fn a_line_offers_the_ways_to_begin_a_case_at_it() {
    let (folder, file) = scratch();
    let mut user = User::starts(folder.path());
    previews(&mut user, &file("a.md"), "# Desk\n- Lend\n- Renew\n- Pay\n  - By card\n").gives_path(&file("team"));
    user.sees("1 new").presses(Modifiers::NONE, Key::ArrowDown).clicks("Item").sees("3 new").clicks("Import");
    assert_eq!(user.project().tests.len(), 3);
}

#[test]
fn a_confirmed_reading_is_doubted_again_only_for_a_new_case() {
    let (folder, file) = scratch();
    let mut user = User::starts(folder.path());
    let text = "## Lend\n- Scan\n## Renew\n- Press\n";
    previews(&mut user, &file("a.md"), text).gives_path(&file("team")).clicks("Keep as read 1");
    user.does_not_see("Was this misread?").clicks("Import");
    previews(&mut user, &file("a.md"), &format!("# Desk\n{text}- Sign\n"))
        .does_not_see("Was this misread?")
        .clicks("Cancel");
    previews(&mut user, &file("a.md"), &format!("{text}## Pay\n- Count\n")).sees("Was this misread?").sees("1. Count");
}
