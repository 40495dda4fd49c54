//! The Cycle screen, used as a lead and a tester would.

use std::sync::Arc;

use egui::{ColorImage, Event, Key, Modifiers};

use super::user::{User, scratch};
use crate::testing::{record, workspace};

#[test]
fn two_cycles_are_shared_out_run_compared_and_reported() {
    let (folder, file) = scratch();
    workspace(&["ID,Title,Section,Section Hierarchy,Steps\nC1,Pay,Shop,Shop,Pay\nC2,Search,Shop,Shop,Type\n"])
        .save_as(&file("team.runorder"))
        .unwrap();
    let mut user = User::starts(folder.path());
    user.presses(Modifiers::COMMAND, Key::O).gives_path(&file("team.runorder")).clicks("Go to Cycle");
    user.clicks("New cycle…").fills("Name", "Week 1").fills("Testers", "One").fills("Environments", "Firefox; Chrome");
    user.clicks("Save").sees("In nobody's share: 4").clicks("Share out…").clicks("Share out");

    user.clicks("Open the share of One").sees("Switch to Firefox").presses(Modifiers::NONE, Key::F);
    user.0.event(Event::PasteImage(Arc::new(ColorImage::filled([4, 4], egui::Color32::RED))));
    user.waits().sees("C1 screenshot 1.png").fills("Defects found", "BUG-1\n");
    for _ in 0..3 {
        user.presses(Modifiers::NONE, Key::P);
    }
    user.clicks("Show its cycle").sees("75%").sees("BUG-1").clicks("Report…").gives_path(&file("week.html"));
    assert!(std::fs::read_to_string(file("week.html")).unwrap().contains("src=\"data:image/png;base64,iVBOR"));

    std::fs::write(file("guide.csv"), "id,environment,verdict\nC2,Chrome,fail\n").unwrap();
    user.clicks("Next cycle…").clicks("Save").clicks("Record from a file…").gives_path(&file("guide.csv"));
    user.sees("1 test newly failed").sees("Newly failed");
    user.clicks("Share out…").clicks("Share out");
    user.clicks("Open the share of One").sees("Fail in Week 1, Firefox: BUG-1");
    user.clicks("Go to Cycle").clicks("Hand back…").clicks("Write the file…").gives_path(&file("back"));
    assert!(std::fs::read_to_string(file("back.xml")).unwrap().contains("name=\"test_id\" value=\"C2\""));

    user.clicks("Rename the cycle…").fills("New name", "Final\n").clicks("Remove the cycle…");
    user.sees("Final has 1 verdict").clicks("Remove").sees("75%");
    user.clicks("Removed cycles").clicks("Restore Final, with 1 verdict").does_not_see("Removed cycles");
}

#[test]
fn a_plan_becomes_a_cycle_whose_tester_lands_on_their_share_and_whose_lead_settles_a_disagreement() {
    let (folder, file) = scratch();
    let path = file("team.runorder");
    workspace(&["id,description\nC1,Pay\nC2,Search\n"]).save_as(&path).unwrap();
    let mut lead = User::starts(folder.path());
    lead.presses(Modifiers::COMMAND, Key::O)
        .gives_path(&path)
        .clicks("Go to Prioritize")
        .presses(Modifiers::COMMAND, Key::Enter);
    lead.clicks("Make a cycle…")
        .fills("Name", "Week 1")
        .fills("Who runs share 1 (2 tests)", "Ana")
        .clicks("Make the cycle");
    lead.sees("0 of 2 executions done");

    let (own_folder, _) = scratch();
    let mut tester = User::starts(own_folder.path());
    tester
        .presses(Modifiers::COMMAND, Key::O)
        .gives_path(&path)
        .does_not_see("read-only")
        .clicks("Ana: 2 executions left");
    tester.presses(Modifiers::NONE, Key::P);
    tester.quits();
    User::starts(own_folder.path()).sees("Week 1, Ana: 1 of 2 executions done");

    lead.quits();
    record(&mut crate::Workspace::open(&path).unwrap(), "Week 1", "id,verdict,tester\nC1,Fail,Ben\n");
    let mut lead = User::starts(folder.path());
    lead.clicks("Go to Cycle").sees("Testers disagree on 1 test").clicks("Look at it").clicks("Settle as Pass");
    lead.does_not_see("Testers disagree").sees("100%");
}
