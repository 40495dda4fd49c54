use egui::{Key, Modifiers};
use std::path::Path;

use super::user::{User, scratch};

#[test]
fn an_import_is_surveyed_by_keyboard() {
    let (folder, file) = scratch();
    let mut user = User::starts(folder.path());
    user.clicks("Import your tests")
        .gives_path(Path::new("tests/fixtures/formats/qase.csv"))
        .gives_path(&file("team"))
        .sees("2 new")
        .clicks("Columns")
        .clicks("Import");
    user.clicks("Go to Survey")
        .sees("0% of the needs")
        .presses(Modifiers::NONE, Key::Enter)
        .presses(Modifiers::NONE, Key::Num4)
        .types("Cart\t2 min\n")
        .sees("100% of the needs");
    let answers: Vec<_> = user.project().answers.values().map(|answer| answer.meaning.cells()).collect();
    assert_eq!(answers, [("needs", "at least 1 Account".into()), ("resources", "Cart".into())]);
    user.clicks("What they leave").clicks("Check").clicks("Open Account").sees("This time is assumed");
}
