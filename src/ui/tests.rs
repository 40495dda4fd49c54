use std::path::{Path, PathBuf};

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::settings::Settings;
use super::window::Window;
use crate::facade::{Millis, Project, RunView, Verdict, cell};

/// Uses the window by the names that a screen reader gives.
struct User(Harness<'static, Option<Window>>);

impl User {
    fn starts(folder: &Path) -> Self {
        let settings = Settings::load(folder.to_owned());
        let draw = move |ui: &mut egui::Ui, window: &mut Option<Window>| match window {
            Some(window) => window.show(ui),
            // Fonts are there from the next frame on.
            None => *window = Some(Window::new(ui.ctx(), settings.clone(), None)),
        };
        let mut user =
            Self(Harness::builder().with_size([1280.0, 1400.0]).with_step_dt(0.01).build_ui_state(draw, None));
        user.waits();
        user
    }

    fn window(&self) -> &Window {
        self.0.state().as_ref().unwrap()
    }

    fn project(&self) -> Project {
        self.window().scene.project.clone()
    }

    fn waits(&mut self) -> &mut Self {
        let mut calm_frames = 0;
        while calm_frames < 4 {
            self.0.step();
            calm_frames = if self.window().scene.workers.is_idle() { calm_frames + 1 } else { 0 };
            while !self.window().scene.workers.is_idle() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
        }
        self.0.check_accessibility();
        self
    }

    fn clicks(&mut self, name: &str) -> &mut Self {
        self.0
            .get_all_by_label(name)
            .rfind(|node| node.accesskit_node().role() != Role::Label)
            .unwrap()
            .click_accesskit();
        self.waits()
    }

    fn presses(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.0.key_press_modifiers(modifiers, key);
        self.waits()
    }

    /// A tab or a line break is that key.
    fn types(&mut self, keys: &str) -> &mut Self {
        for part in keys.split_inclusive(['\t', '\n']) {
            self.0.event(egui::Event::Text(part.trim_end_matches(['\t', '\n']).into()));
            self.waits();
            [('\t', Key::Tab), ('\n', Key::Enter)]
                .into_iter()
                .filter(|key| part.ends_with(key.0))
                .for_each(|key| _ = self.presses(Modifiers::NONE, key.1));
        }
        self
    }

    fn fills(&mut self, field: &str, keys: &str) -> &mut Self {
        self.0.get_all_by_label(field).rfind(|node| node.accesskit_node().role() != Role::Label).unwrap().focus();
        self.waits().presses(Modifiers::COMMAND, Key::A).types(keys)
    }

    fn gives_path(&mut self, path: &Path) -> &mut Self {
        self.types(&format!("{}\n", path.display()))
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        assert!(
            self.0.query_all_by_label_contains(text).next().is_some(),
            "\"{text}\" does not show in {:#?}",
            self.0.root()
        );
        self
    }

    fn quits(mut self) {
        self.0.state_mut().as_mut().unwrap().finish();
    }
}

fn scratch() -> (tempfile::TempDir, impl Fn(&str) -> PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_owned();
    (folder, move |name: &str| path.join(name))
}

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

#[test]
fn a_run_fails_is_replanned_reopened_finished_and_teaches_a_time() {
    let (folder, file) = scratch();
    std::fs::write(file("tests.csv"), "id,needs,leaves,after\nA,1 Email,2 Email,\nB,2 Email,,A\nC,3 Email,,\n")
        .unwrap();
    let mut user = User::starts(folder.path());
    user.clicks("New project")
        .gives_path(&file("team"))
        .presses(Modifiers::COMMAND, Key::I)
        .gives_path(&file("tests.csv"))
        .clicks("Import");
    user.clicks("Go to Prioritize")
        .clicks("Prioritize 3 tests")
        .clicks("Run…")
        .fills("Tester", "Lead")
        .clicks("Start run");
    user.0.run_steps(1200);
    user.presses(Modifiers::NONE, Key::Space).fills("Defects found", "BUG-1").clicks("Fail");
    user.clicks("Replan from here")
        .sees("proposed as blocked")
        .fills("What the bench holds", "3 Email")
        .clicks("Replan")
        .sees("Nothing to prepare");
    user.quits();
    let mut user = User::starts(folder.path());
    user.clicks("Go to Run").clicks("Resume").presses(Modifiers::NONE, Key::P).sees("The run is finished");
    let verdicts: Vec<_> = RunView::all(&user.project())[0].steps().map(|step| step.outcome.verdict.unwrap()).collect();
    assert_eq!(verdicts, [Verdict::Fail, Verdict::Blocked, Verdict::Pass]);
    user.clicks("Export results…")
        .gives_path(&file("results.xml"))
        .clicks("All runs")
        .clicks("Learned times")
        .clicks("Accept Email, preparing");
    assert_eq!(user.project().data.named("Email").unwrap().1.add, Millis(12_000));
    let junit = std::fs::read_to_string(file("results.xml")).unwrap();
    assert_eq!(
        roxmltree::Document::parse(&junit).unwrap().descendants().filter(|node| node.has_tag_name("failure")).count(),
        1
    );
}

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

#[test]
fn coverage_and_feedback_hand_their_tests_to_prioritize() {
    let (folder, file) = scratch();
    std::fs::write(file("faults"), "2 3\n4\n\n5 2\n6\n\n3\n7\n").unwrap();
    let mut user = User::starts(folder.path());
    user.clicks("Handset")
        .clicks("Go to Feedback")
        .clicks("Propose round 1")
        .fills("Defects of group 2, beside those of its runs", "BUG-1, BUG-2\n");
    user.sees("over the 2 defects known so far")
        .fills("Name of the selection", "Smoke")
        .clicks("Save selection")
        .clicks("Propose round 2");
    assert_eq!(
        user.project().selections.named("Smoke").unwrap().1.tests,
        user.project().rounds.values().next().unwrap().groups[1].tests
    );
    user.clicks("Simulate")
        .fills("Fault matrix", &file("faults").display().to_string())
        .clicks("Simulate the rounds")
        .sees("Group 4");
    user.quits();
    let mut user = User::starts(folder.path());
    user.clicks("Go to Feedback").sees("Propose round 3").clicks("File").clicks("Close project").clicks("Web shop");
    user.clicks("Go to Coverage")
        .clicks("Order by coverage")
        .sees("seeded-genetic")
        .clicks("Prioritize these")
        .sees("What to plan");
}
