use egui::{Key, Modifiers};

use super::user::{User, scratch};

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
    let before = user.clicks("Web shop").project();
    let mut job = user.window().scene.workers.start::<()>(|_| panic!("out of cheese"));
    assert!(user.waits().0.state_mut().as_mut().unwrap().scene.collect(&mut job).is_none());
    user.waits().sees("a fault of its own, and changed nothing: out of cheese").clicks("OK");
    assert!(user.project() == before);
    user.clicks("Go to Prioritize").presses(Modifiers::COMMAND, Key::Enter).sees("Proved");
}
