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
