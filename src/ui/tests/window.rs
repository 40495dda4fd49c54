use egui::{Key, Modifiers};

use super::user::{User, scratch};
use crate::facade::Workspace;
use crate::ui::action::View;

#[test]
fn alt_and_a_digit_changes_the_screen_and_types_only_a_sign() {
    let (folder, _) = scratch();
    let mut user = User::starts(folder.path());
    user.clicks("Web shop").fills("Description", "Write to me");
    for text in ["@", "2"] {
        let (key, modifiers) = (Key::Num2, Modifiers::ALT);
        let event = |pressed| egui::Event::Key { key, modifiers, pressed, physical_key: None, repeat: false };
        user.0.input_mut().events.extend([event(true), egui::Event::Text(text.into()), event(false)]);
        user.waits();
    }
    user.sees("New data item").clicks("Go to Test cases").clicks("Add");
    assert_eq!(user.project().tests.named("W25").unwrap().1.description, "Write to me@");
}

#[test]
fn a_panic_in_a_job_shows_a_message_and_the_work_goes_on() {
    let (folder, _) = scratch();
    let mut user = User::starts(folder.path());
    let before = user.clicks("Handset").project();
    let mut job = user.window().scene.workers.start::<()>(|_| panic!("out of cheese"));
    assert!(user.waits().0.state_mut().as_mut().unwrap().scene.collect(&mut job).is_none());
    user.waits().sees("a fault of its own, and changed nothing: out of cheese").clicks("OK");
    assert!(user.project() == before);
    user.clicks("Go to Prioritize").presses(Modifiers::COMMAND, Key::Enter).sees("Proved");
}

#[test]
fn a_panic_in_a_view_is_shown() {
    let (folder, _) = scratch();
    let mut user = User::starts(folder.path());
    let mut view = View::<(), ()>::default();
    for _ in 0..2 {
        user.window().scene.view(&mut view, (), |_| panic!("out of tea"));
        user.waits();
    }
    user.sees("out of tea");
}

#[test]
fn a_project_that_is_open_elsewhere_is_read_only_until_it_is_saved_as_another() {
    let (folder, file) = scratch();
    let _elsewhere = Workspace::create_example(&file("held.runorder"), 1).unwrap();
    let mut user = User::starts(folder.path());
    user.presses(Modifiers::COMMAND, Key::O)
        .gives_path(&file("held.runorder"))
        .sees("The project is read-only, because");
    user.clicks("Go to Feedback").clicks("Propose round 1").clicks("OK");
    assert!(user.project().rounds.is_empty());
    user.clicks("Save as…").gives_path(&file("own.runorder")).does_not_see("read-only").clicks("Propose round 1");
    assert_eq!(user.project().rounds.len(), 1);
}

#[test]
fn a_failed_save_is_told_once_and_save_as_keeps_the_work() {
    let (folder, file) = scratch();
    drop(Workspace::create_example(&file("synced.runorder"), 1).unwrap());
    let mut user = User::starts(folder.path());
    user.presses(Modifiers::COMMAND, Key::O).gives_path(&file("synced.runorder"));
    let before = user.clicks("Go to Feedback").clicks("Propose round 1").project();
    std::fs::write(file("synced.runorder"), "another program's").unwrap();
    user.clicks("Propose round 2").clicks("OK").sees("The project is read-only, because");
    user.clicks("Save as…").gives_path(&file("rescued.runorder")).does_not_see("read-only");
    user.quits();
    assert!(Workspace::open(file("rescued.runorder")).unwrap().view().records_for_tests() == &before);
    assert_eq!(std::fs::read_to_string(file("synced.runorder")).unwrap(), "another program's");
}
