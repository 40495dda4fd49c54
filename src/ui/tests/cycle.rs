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
    user.clicks("New cycle…").fills("Name", "Week 1").fills("Testers", "One").clicks("Environments and defects");
    user.fills("Environments", "Firefox; Chrome").sees("2 tests, done in 2").clicks("Make the cycle");

    user.clicks("Open the share of One").sees("Switch to Firefox").presses(Modifiers::NONE, Key::F);
    user.0.event(Event::PasteImage(Arc::new(ColorImage::filled([4, 4], egui::Color32::RED))));
    user.waits().sees("C1 screenshot 1.png").fills("Defects found", "BUG-1\n");
    for _ in 0..3 {
        user.presses(Modifiers::NONE, Key::P);
    }
    user.clicks("Show its cycle").sees("75%").sees("BUG-1").clicks("Report…").gives_path(&file("week.html"));
    assert!(std::fs::read_to_string(file("week.html")).unwrap().contains("src=\"data:image/png;base64,iVBOR"));

    std::fs::write(file("guide.csv"), "id,environment,verdict\nC2,Chrome,fail\n").unwrap();
    user.clicks("New cycle…").clicks("Make the cycle").clicks("Record from a file…").gives_path(&file("guide.csv"));
    user.sees("New (1)").sees("C2  Search").clicks("Record");
    user.clicks("Record from a file…").gives_path(&file("guide.csv")).sees("There already (1)").clicks("Cancel");
    user.clicks("Report…").gives_path(&file("guide.csv")).sees("results were read from").clicks("Cancel");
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

#[test]
fn a_hot_fix_is_chosen_follows_a_failure_and_carries_an_old_one_until_it_is_closed() {
    let (folder, file) = scratch();
    let tests = "id,suite,description\nD1,Desk,Lend\nD2,Desk,Renew\nF1,Fines,Pay\nF2,Fines,Waive\nF3,Fines,Refund\n";
    let mut team = workspace(&[tests]);
    team.save_as(&file("team.runorder")).unwrap();
    record(&mut team, "W1", "id,verdict\nD1,fail\nD2,pass\nF1,pass\nF2,pass\nF3,pass\n");
    drop(team);
    let mut lead = User::starts(folder.path());
    lead.presses(Modifiers::COMMAND, Key::O)
        .gives_path(&file("team.runorder"))
        .clicks("Go to Cycle")
        .clicks("New cycle…");
    lead.fills("Name", "Fix").fills("And these tests", "F1; F3").fills("Time box for each", "10 min");
    lead.clicks("Add the open failures and blocked tests, as musts (1)").sees("not retested: 1 test");
    lead.clicks("Make the cycle").sees("1 open failure. Not run on this build: 5 of 5 tests").sees("D1 Lend");

    lead.clicks("Open the share of Tester 1").presses(Modifiers::NONE, Key::F).fills("Defects found", "BUG-1\n");
    lead.sees("next to F1").sees("in place of F3").clicks("Run F2 next").presses(Modifiers::NONE, Key::P);

    lead.clicks("Go to Cycle")
        .clicks("Exit criteria…")
        .clicks("Every must is run")
        .clicks("No open failure above priority");
    lead.clicks("Save").sees("Every must is run: met").sees("above priority 0: not met (D1, F1)");
    lead.clicks("Open failures (2)").clicks("Close… D1").fills("Reason", "By design").clicks("Close the failure");
    lead.sees("not met (F1)")
        .clicks("Closed (1)")
        .sees("By design")
        .clicks("Looking back")
        .sees("No saving is modelled");
}
