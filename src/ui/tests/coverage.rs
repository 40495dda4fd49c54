use super::user::{User, scratch};

#[test]
fn coverage_and_feedback_hand_their_tests_to_prioritize() {
    let (folder, file) = scratch();
    std::fs::write(file("faults"), "2 3\n4\n\n5 2\n6\n\n3\n7\n").unwrap();
    let mut user = User::starts(folder.path());
    user.clicks("Handset")
        .clicks("Go to Feedback")
        .clicks("Propose round 1")
        .fills("Defects of group 2, beside those of its runs", "BUG-1, BUG-2\n");
    user.sees("found 2 of the 2 defects known so far")
        .fills("Name of the selection", "Smoke")
        .clicks("Save selection")
        .clicks("Propose round 2");
    assert_eq!(
        user.project().selections.named("Smoke").unwrap().1.tests,
        user.project().rounds.values().next().unwrap().groups[1].tests
    );
    user.clicks("Known defects")
        .fills("Fault matrix", &file("faults").display().to_string())
        .clicks("Simulate the rounds")
        .sees("Group 4");
    user.quits();
    let mut user = User::starts(folder.path());
    user.clicks("Go to Feedback").sees("Propose round 3").clicks("File").clicks("Close project").clicks("Web shop");
    user.clicks("Go to Coverage")
        .sees("tests cover all")
        .fills("Seconds a search", "0.05\n")
        .clicks("Compare the techniques")
        .sees("seeded-genetic")
        .clicks("Plan these tests")
        .sees("What to plan");
}

#[test]
fn feedback_opens_on_the_projects_own_defects() {
    let (folder, file) = scratch();
    let mut team = crate::testing::workspace(&["id,description\nC1,Lend\nC2,Renew\nC3,Pay\nC4,Waive\n"]);
    team.save_as(&file("team.runorder")).unwrap();
    crate::testing::record(&mut team, "W1", "id,verdict,defects\nC1,fail,B-1\nC2,fail,B-1; B-2\nC3,fail,\nC4,pass,\n");
    drop(team);
    let mut user = User::starts(folder.path());
    user.presses(egui::Modifiers::COMMAND, egui::Key::O).gives_path(&file("team.runorder")).clicks("Go to Feedback");
    user.sees("These 2 tests found the 3 defects recorded so far, in 10 min").clicks("Simulate the rounds");
    user.sees("of 3 known defects");
}
