use egui::{Key, Modifiers};

use super::user::{User, scratch};
use crate::core::model::cell;

#[test]
fn a_suite_is_typed_prioritized_built_exported_and_reopened() {
    let (folder, file) = scratch();
    let mut user = User::starts(folder.path());
    user.clicks("New project").gives_path(&file("team"));
    user.clicks("Go to Data")
        .clicks("New data item")
        .types("Email")
        .fills("Time to add one", "soon")
        .presses(Modifiers::COMMAND, Key::Enter);
    user.sees("\"soon\" is not a time").fills("Time to add one", "10\t5").presses(Modifiers::COMMAND, Key::Enter);
    user.presses(Modifiers::ALT, Key::Num1).presses(Modifiers::COMMAND, Key::T);
    for keys in [
        "\tMail\t\tRead\t\t2 em\n",
        "\t\t\tSend\t\t1 Email\t+1 Email",
        "\t\t\tReply\t\t2 Email",
        "\t\t\tAttach\t\t2 Email; 1 GIF\t\t\t\t\t24",
    ] {
        user.types(keys).presses(Modifiers::COMMAND, Key::Enter);
    }
    let typed: Vec<_> = user
        .project()
        .tests
        .values()
        .map(|test| format!("{} {}: {}", test.id, test.suite, cell::write(&test.needs)))
        .collect();
    assert_eq!(typed, ["T1 Mail: 2 Email", "T2 Mail: 1 Email", "T3 Mail: 2 Email", "T4 Mail: 2 Email; 1 GIF"]);
    user.clicks("Go to Prioritize")
        .clicks("Prioritize 4 tests")
        .sees("34 s of preparation")
        .sees("Proved best")
        .sees("6 sequences left");
    user.clicks("Position 4")
        .clicks("Choose T1")
        .sees("2 sequences left")
        .clicks("Position 2")
        .clicks("Choose T4")
        .sees("1 sequence left");
    user.clicks("Undo choice")
        .sees("2 sequences left")
        .clicks("Tied sequences")
        .clicks("Use row 2")
        .clicks("Timeline")
        .sees("= 2");
    user.clicks("Export guide…").gives_path(&file("guide.md")).clicks("Save plan");
    let guide = std::fs::read_to_string(file("guide.md")).unwrap();
    assert!(
        ["Send", "Attach", "Reply", "Read"].map(|title| guide.find(title).unwrap()).is_sorted()
            && guide.contains("Add 1 GIF")
    );
    user.clicks("Sequence").clicks("Position 1").clicks("Pin T1").sees("Pins add 15 s");
    let before = user.project();
    user.quits();
    assert!(User::starts(folder.path()).project() == before && before.plans.len() == 1);
}

#[test]
fn a_half_filled_form_is_kept_and_what_is_in_use_stays() {
    let (folder, _) = scratch();
    let mut user = User::starts(folder.path());
    user.clicks("Web shop")
        .fills("Description", "Half done")
        .clicks("Go to Data")
        .presses(Modifiers::NONE, Key::ArrowDown);
    user.clicks("Remove").sees("Signed in as is in use by W1").clicks("OK").fills("Name", "Account").clicks("Save");
    assert_eq!(user.project().tests.named("W1").unwrap().1.needs[0].name, "Account");
    user.clicks("Go to Test cases").clicks("Add").presses(Modifiers::NONE, Key::Escape);
    assert_eq!(user.project().tests.named("W25").unwrap().1.description, "Half done");
    user.presses(Modifiers::COMMAND, Key::Z).presses(Modifiers::COMMAND, Key::Z);
    assert!(user.project().tests.len() == 24 && user.project().data.named("Signed in as").is_some());
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
        .fills("Search", "coupon")
        .clicks("Select all")
        .fills("Value", "1 Review")
        .clicks("Apply to all");
    assert_eq!(cell::write(&user.project().tests.named("W21").unwrap().1.needs), "Account = admin; 1 Coupon; 1 Review");
}
