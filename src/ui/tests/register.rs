//! Registering, as a user does it: by pickers, by keyboard, in the grid, and for many tests at once.

use egui::{Event, Key, Modifiers};

use super::user::{User, scratch};
use crate::core::model::{Millis, Project, TestField};
use crate::facade::register::{RecordForm, TestForm};
use crate::testing;

fn cell(user: &User, test: &str, field: TestField) -> String {
    user.project().tests.named(test).unwrap().1.cell(field)
}

fn in_new_project() -> (tempfile::TempDir, User) {
    let (folder, file) = scratch();
    let mut user = User::starts(folder.path());
    user.clicks("New project").gives_path(&file("team"));
    (folder, user)
}

fn in_web_shop() -> (tempfile::TempDir, User) {
    let (folder, _) = scratch();
    let mut user = User::starts(folder.path());
    user.clicks("Web shop");
    (folder, user)
}

impl User {
    fn opens_test(&mut self, words: &str) -> &mut Self {
        self.fills("Search", words).presses(Modifiers::NONE, Key::ArrowDown)
    }

    fn makes_count(&mut self, picker: &str, name: &str, add: &str, remove: &str) -> &mut Self {
        self.fills(picker, name).clicks(&format!("New count (how many): {name}"));
        self.fills(&format!("New: time to add one “{name}”"), add)
            .fills(&format!("Time to remove one “{name}”"), remove)
    }

    /// From the list that opens with nothing typed.
    fn picks(&mut self, picker: &str, name: &str) -> &mut Self {
        self.fills(picker, "").presses(Modifiers::NONE, Key::ArrowDown).clicks(name)
    }

    fn chooses(&mut self, list: &str, choice: &str) -> &mut Self {
        self.clicks(list).clicks(choice)
    }
}

fn least_preparation(project: &Project) -> u64 {
    testing::plan(project, &testing::request()).unwrap().preparation().as_secs()
}

#[test]
fn the_handset_suite_is_registered_through_pickers_alone() {
    const NEED: &str = "Add a need";
    const NEED_ON_AUX: &str = "Add a need on AUX";
    let (_folder, mut user) = in_new_project();
    user.makes_count(NEED, "IM contact", "55", "33").chooses("Need of IM contact", "none");
    user.chooses("Leave of IM contact", "exactly");
    for (name, add, remove) in [
        ("IM login (Power On)", "14", ""),
        ("Music file", "22", "22"),
        ("Alert for IM", "19", ""),
        ("Automatic Lock", "25", ""),
    ] {
        user.makes_count(NEED, name, add, remove).chooses(&format!("Need of {name}"), "exactly");
    }
    user.clicks("It uses a second device").fills(NEED_ON_AUX, "IM contact").clicks("New count (how many): IM contact");
    user.chooses("Need of IM contact on AUX", "exactly");
    for (name, add, remove) in
        [("Phonebook contact", "29", "15"), ("SIM contact", "24", "14"), ("IM login (Auto)", "17", "")]
    {
        user.makes_count(NEED_ON_AUX, name, add, remove).chooses(&format!("Need of {name} on AUX"), "exactly");
    }
    user.clicks("Add");
    for test in 2..=6 {
        user.picks(NEED, "IM contact").chooses("Need of IM contact", "exactly").clicks("Another device");
        user.picks(NEED_ON_AUX, "IM contact").chooses("Need of IM contact on AUX", "exactly");
        match test {
            2 => user.makes_count("Add what it leaves", "Contact alert", "21", ""),
            3 => user.chooses("Leave of IM contact", "none"),
            5 => user.makes_count(NEED, "Video", "28", "22").chooses("Need of Video", "exactly"),
            6 => user.picks(NEED, "Phonebook contact").chooses("Need of Phonebook contact", "exactly"),
            _ => &mut user,
        };
        user.clicks("Add");
    }
    assert_eq!(cell(&user, "T3", TestField::Needs), "1 IM contact; 1 IM contact @ AUX");
    assert_eq!(least_preparation(&user.project()), 262);
}

#[test]
fn tests_are_entered_by_keyboard_alone() {
    let (_folder, mut user) = in_new_project();
    user.presses(Modifiers::COMMAND, Key::T);
    for keys in [
        "Read\t\t2 Email\t\t10\t5\tOpen it\nClose it\tIt is read",
        "Send\t\t1 em\n\t+1 Email",
        "Attach\t\t2 Email; 1 GIF; Language = de\t\t24",
        "Translate\t\tLang\n\nGI\t",
    ] {
        user.types(keys).presses(Modifiers::COMMAND, Key::Enter);
    }
    assert_eq!(cell(&user, "T1", TestField::Steps), "1. Open it\n2. Close it");
    assert_eq!(cell(&user, "T1", TestField::Expected), "2. It is read");
    assert_eq!([TestField::Needs, TestField::Leaves].map(|field| cell(&user, "T2", field)), ["1 Email", "+1 Email"]);
    assert_eq!(cell(&user, "T3", TestField::Needs), "2 Email; 1 GIF; Language = de");
    assert_eq!(cell(&user, "T4", TestField::Needs), "Language = de; at least 1 GIF");
    assert_eq!(least_preparation(&user.project()), 10 + 24 + 30);
}

#[test]
fn renaming_data_reaches_a_form_that_is_half_typed() {
    let (_folder, mut user) = in_web_shop();
    let data_before = user.project().data.len();
    user.opens_test("W8").fills("Description", "Half done").fills("Saved card needed", "2");
    user.clicks("Go to Data").opens_test("Saved card").clicks("Remove").sees("Saved card is in use by W4").clicks("OK");
    user.fills("Name", "Credit card").clicks("Save");
    user.clicks("Go to Test cases").sees("Credit card needed").clicks("Save");
    assert_eq!(cell(&user, "W8", TestField::Description), "Half done");
    assert_eq!(cell(&user, "W8", TestField::Needs), "Signed in as = customer; 2 Credit card");
    assert!(user.project().data.named("Saved card").is_none() && user.project().data.len() == data_before);
}

#[test]
fn many_tests_are_changed_at_once_and_hidden_ones_are_not() {
    let (_folder, mut user) = in_web_shop();
    user.clicks("Select all").fills("Search", "coupon").sees("3 tests selected");
    user.makes_count("Add a need", "Voucher", "1 min", "").clicks("Apply to all");
    assert!(cell(&user, "W21", TestField::Needs).ends_with("1 Coupon; at least 1 Voucher"));
    assert!(!cell(&user, "W20", TestField::Needs).contains("Voucher"));
    assert_eq!(user.project().data.named("Voucher").unwrap().1.add, Millis::MINUTE);
    user.clicks("Remove them");
    assert_eq!(user.project().tests.len(), 21);
}

#[test]
fn the_grid_is_typed_into_and_filled_down() {
    let (_folder, mut user) = in_new_project();
    for keys in ["A\t\t1 Email", "B", "C"] {
        user.presses(Modifiers::COMMAND, Key::T).types(keys).presses(Modifiers::COMMAND, Key::Enter);
    }
    user.presses(Modifiers::NONE, Key::Escape).clicks("Grid").presses(Modifiers::NONE, Key::ArrowRight);
    user.types("soon\n").sees("\"soon\" does not fit here");
    user.presses(Modifiers::NONE, Key::Escape).types("2+\n").presses(Modifiers::SHIFT, Key::ArrowDown);
    user.presses(Modifiers::NONE, Key::PageUp)
        .presses(Modifiers::SHIFT, Key::PageDown)
        .presses(Modifiers::COMMAND, Key::D);
    user.presses(Modifiers::NONE, Key::ArrowRight).types("-1\n");
    assert_eq!(["T1", "T2", "T3"].map(|test| cell(&user, test, TestField::Needs)), ["at least 2 Email"; 3]);
    assert_eq!(["T2", "T3"].map(|test| cell(&user, test, TestField::Leaves)), ["", "-1 Email"]);

    user.presses(Modifiers::NONE, Key::PageUp).presses(Modifiers::NONE, Key::ArrowLeft);
    user.0.event(Event::Paste("1\t+1\n0\t\n".into()));
    user.waits().does_not_see("First cases");
    assert_eq!(["T1", "T2"].map(|test| cell(&user, test, TestField::Needs)), ["1 Email", "0 Email"]);
    assert_eq!(cell(&user, "T1", TestField::Leaves), "+1 Email");
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(["T1", "T2"].map(|test| cell(&user, test, TestField::Needs)), ["at least 2 Email"; 2]);
}

#[test]
fn steps_are_pasted_reordered_and_split_at_a_wait() {
    let (_folder, mut user) = in_new_project();
    user.fills("Step 1", "").0.event(Event::Paste("Send\tSent\nSign in\nWait 30 minutes\nRead\tIt is there".into()));
    user.waits().fills("Step 2", "").presses(Modifiers::ALT, Key::ArrowUp);
    user.clicks("Change step 1").clicks("Opening steps end here").clicks("Split it there").clicks("Add");
    let cells =
        |test| [TestField::Steps, TestField::OpeningSteps, TestField::Wait].map(|field| cell(&user, test, field));
    assert_eq!(cells("T1"), ["1. Sign in\n2. Send", "1", ""]);
    assert_eq!(cells("T1.2"), ["1. Wait 30 minutes\n2. Read", "", "1800"]);
    let view = &user.window().scene.project;
    assert_eq!(TestForm::of(view, view.test_named("T1.2").unwrap()).unwrap().proposed_split(), None);
}

#[test]
fn a_value_gets_a_recipe_and_a_wider_name() {
    let (_folder, mut user) = in_new_project();
    user.fills("Add a need", "Page")
        .clicks("New setting (which value): Page")
        .types("editor")
        .fills("New: time to change “Page”", "5");
    user.clicks("Add").clicks("Go to Data").opens_test("Page").sees("Needed by").clicks("editor");
    user.fills("Counts as", "inside\n").makes_count("Add a need", "Story", "40", "").clicks("Add");
    let project = user.project();
    let (_, value) = project.data.named("Page = editor").unwrap();
    assert!(value.takes_settings_time && value.counts_as == ["inside"]);
    assert_eq!(least_preparation(&project), 40 + 5);
}

#[test]
fn a_suite_narrows_the_list_and_chosen_columns_are_remembered() {
    let (folder, mut user) = in_web_shop();
    user.clicks("Show Checkout").sees("3 of 24").clicks("Columns").clicks("Priority").sees("Sort by Priority");
    user.quits();
    User::starts(folder.path()).sees("Sort by Priority");
}

#[test]
fn an_import_that_was_cancelled_at_the_projects_name_can_be_tried_again() {
    let (folder, file) = scratch();
    std::fs::write(file("tests.csv"), "id,description\nA,One").unwrap();
    let mut user = User::starts(folder.path());
    user.clicks("Web shop").clicks("File").clicks("Close project");
    user.clicks("Import your tests").gives_path(&file("tests.csv")).clicks("Cancel");
    user.clicks("Import your tests").gives_path(&file("tests.csv")).gives_path(&file("team"));
    user.presses(Modifiers::COMMAND, Key::Enter);
    assert_eq!(cell(&user, "A", TestField::Description), "One");
}

#[test]
fn a_form_that_is_not_saved_is_told_of_on_every_screen() {
    let (_folder, mut user) = in_web_shop();
    user.opens_test("W24").fills("Description", "Track a parcel").opens_test("Ship an order");
    user.clicks("Go to Prioritize").does_not_see("Every change is saved").clicks("1 form not saved yet");
    user.clicks("Save").sees("Every change is saved");
    assert_eq!(cell(&user, "W24", TestField::Description), "Track a parcel");
}
