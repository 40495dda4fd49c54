use egui::{Key, Modifiers};

use super::user::{User, scratch};
use crate::core::model::{Millis, Verdict};
use crate::core::run::RunView;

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
