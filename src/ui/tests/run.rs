//! The Run screen, used as a tester would.

use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};

use super::user::{User, scratch};
use crate::core::execution::run::RunView;
use crate::core::model::{Millis, RunStep, SurpriseKind, Verdict};
use crate::facade::{Cancel, Edit};
use crate::testing::{request, workspace};

const TESTS: &str = "id,needs,leaves,after,opening_steps,steps\nA,1 Email,2 Email,,,\n\
    B,2 Email,,A,1,\"1. Write two\n2. Count them\"\nC,3 Email,,,,\n";

/// A tester at the first step of a run. Gives the project's file too.
fn running(folder: &Path, tests: &str) -> (User, PathBuf) {
    let path = folder.join("team.runorder");
    let mut project = workspace(&[tests]);
    let plan = project.plan(&request(), &Cancel::default()).unwrap().as_record("Plan");
    project.apply(Edit::save_plans(vec![plan])).unwrap();
    project.save_as(&path).unwrap();
    drop(project);
    let mut user = User::starts(folder);
    user.presses(Modifiers::COMMAND, Key::O).gives_path(&path).clicks("Go to Run").clicks("Start run");
    (user, path)
}

fn steps(user: &User) -> Vec<RunStep> {
    RunView::all(&user.project())[0].steps().cloned().collect()
}

fn verdicts(user: &User) -> Vec<Option<Verdict>> {
    steps(user).iter().map(|step| step.outcome.verdict).collect()
}

/// As a keyboard does: each key with its text, a third of a second apart. Then there is a pause.
fn hits_keys(user: &mut User, text: &str) {
    for letter in text.chars() {
        let key = if letter == ' ' { Key::Space } else { Key::from_name(&letter.to_string()).unwrap() };
        let modifiers = if letter.is_uppercase() { Modifiers::SHIFT } else { Modifiers::NONE };
        let event = |pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        user.0.input_mut().events.extend([event(true), egui::Event::Text(letter.into()), event(false)]);
        user.0.run_steps(33);
    }
    user.0.run_steps(30);
    user.waits();
}

#[test]
fn text_that_misses_its_field_goes_into_the_note_and_keys_still_give_verdicts() {
    let (folder, _) = scratch();
    let (mut user, _) = running(folder.path(), TESTS);
    for text in ["spins", "bug-1", "SP-2", "a ssl"] {
        hits_keys(&mut user, text);
        user.presses(Modifiers::NONE, Key::Enter);
    }
    assert_eq!(verdicts(&user), [None; 3]);
    assert_eq!(steps(&user)[0].outcome.note, "spins bug-1 SP-2 a ssl");
    hits_keys(&mut user, "p");
    hits_keys(&mut user, "rps");
    assert_eq!(verdicts(&user), [Verdict::Pass, Verdict::Pass, Verdict::Skip].map(Some));
}

#[test]
fn a_run_fails_is_replanned_reopened_finished_and_teaches_a_time() {
    let (folder, file) = scratch();
    let (mut user, _) = running(folder.path(), TESTS);
    user.0.run_steps(1200);
    user.presses(Modifiers::NONE, Key::Space).fills("Defects found", "BUG-1").clicks("Fail");
    user.sees("What went wrong?").types("No mail\n").sees("Blocked by A");
    user.sees("Check: exactly 2 Email")
        .sees("A failed.")
        .clicks("Replan…")
        .sees("proposed as blocked")
        .fills("What the bench holds", "3 Email");
    user.clicks("Replan").sees("Check: exactly 3 Email");
    user.quits();

    let mut user = User::starts(folder.path());
    user.clicks("Go to Run").clicks("Resume").presses(Modifiers::NONE, Key::P).sees("The run is finished");
    assert_eq!(verdicts(&user), [Verdict::Fail, Verdict::Blocked, Verdict::Pass].map(Some));
    let failure = steps(&user).remove(0).outcome;
    assert_eq!((failure.note.as_str(), failure.defects), ("No mail", vec!["BUG-1".to_owned()]));
    user.clicks("Report…").gives_path(&file("results.xml"));
    user.clicks("All runs").clicks("Learned times").clicks("Accept Email, preparing");
    assert_eq!(user.project().data.named("Email").unwrap().1.add, Millis(12_000));
    let junit = std::fs::read_to_string(file("results.xml")).unwrap();
    let junit = roxmltree::Document::parse(&junit).unwrap();
    assert_eq!(junit.descendants().filter(|node| node.has_tag_name("failure")).count(), 1);
}

#[test]
fn no_verdict_key_is_dropped_while_the_one_before_is_saved() {
    let (folder, _) = scratch();
    let (mut user, _) = running(folder.path(), TESTS);
    for key in [Key::P, Key::S, Key::B] {
        user.0.key_press(key);
        user.0.step();
    }
    assert_eq!(verdicts(user.waits()), [Verdict::Pass, Verdict::Skip, Verdict::Blocked].map(Some));
}

#[test]
fn a_note_can_be_undone_and_one_that_was_not_saved_blocks_nothing() {
    let (folder, file) = scratch();
    let (mut user, path) = running(folder.path(), TESTS);
    user.fills("Note (N)", "First\n").presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(steps(&user)[0].outcome.note, "");

    // The shared folder is out of reach for a moment.
    let team_folder = path.with_added_extension("team");
    std::fs::rename(&team_folder, file("away")).unwrap();
    std::fs::write(&team_folder, "").unwrap();
    user.fills("Note (N)", "Second\n").clicks("OK");
    std::fs::remove_file(&team_folder).unwrap();
    std::fs::rename(file("away"), &team_folder).unwrap();
    user.presses(Modifiers::NONE, Key::P);
    assert_eq!(steps(&user)[0].outcome.note, "Second");
}

#[test]
fn opening_steps_fold_and_the_three_keys_record_surprises() {
    let (folder, _) = scratch();
    let (mut user, _) = running(folder.path(), TESTS);
    user.presses(Modifiers::NONE, Key::A).sees("There already: exactly 1 Email").presses(Modifiers::NONE, Key::P);
    user.sees("Skip step 1 if you see").presses(Modifiers::NONE, Key::U).sees("1. Write two");
    user.presses(Modifiers::NONE, Key::M).sees("Add or remove Email until there are exactly 2");
    user.presses(Modifiers::NONE, Key::O);
    user.0.run_steps(500);
    user.types("Sign in\n");

    let surprises: Vec<_> = steps(&user).into_iter().flat_map(|step| step.outcome.surprises).collect();
    let kinds: Vec<_> = surprises.iter().map(|surprise| surprise.kind).collect();
    assert_eq!(kinds, [SurpriseKind::ThereAlready, SurpriseKind::NotThere, SurpriseKind::AlsoHadTo]);
    assert_eq!((surprises[2].time.rounded(), surprises[2].text.as_str()), (Millis(5000), "Sign in"));
}

#[test]
fn blocked_asks_why_and_missing_equipment_blocks_all_that_need_it() {
    let (folder, _) = scratch();
    let (mut user, _) = running(folder.path(), "id,resources\nA,Reader\nB,Reader\nC,\n");
    user.presses(Modifiers::NONE, Key::B).sees("Why?").types("In repair").clicks("Block all that need Reader");
    user.presses(Modifiers::NONE, Key::P).sees("The run is finished");
    assert_eq!(verdicts(&user), [Verdict::Blocked, Verdict::Blocked, Verdict::Pass].map(Some));
    assert_eq!(steps(&user)[0].outcome.note, "“Reader” is not available. In repair");
}

#[test]
fn the_clock_of_a_wait_survives_a_restart() {
    let (folder, _) = scratch();
    let (mut user, _) = running(folder.path(), "id,after,wait,duration\nA,,,60\nW,A,2 h,60\nB,,,60\n");
    user.presses(Modifiers::NONE, Key::P);
    user.quits();
    User::starts(folder.path()).clicks("Go to Run").clicks("Resume").sees("until W can begin. Meanwhile: B.");
}

#[test]
fn a_wait_is_watched_while_nothing_is_drawn() {
    let (folder, _) = scratch();
    let (mut user, _) = running(folder.path(), "id,after,wait,duration\nA,,,60\nW,A,2 h,60\n");
    let asks_to_be_woken = |user: &mut User| {
        let (sender, requests) = std::sync::mpsc::channel();
        let hidden = egui::Context::default();
        hidden.set_request_repaint_callback(move |_| sender.send(()).unwrap());
        user.0.state_mut().as_mut().unwrap().keep_watch(&hidden);
        requests.try_recv().is_ok()
    };
    assert!(!asks_to_be_woken(&mut user));
    assert!(asks_to_be_woken(user.presses(Modifiers::NONE, Key::P)));
}
