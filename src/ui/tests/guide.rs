//! The way from the first start to a guide.

use egui::{Key, Modifiers};

use super::user::{User, scratch};

#[test]
fn a_guide_is_previewed_and_exported_in_both_forms() {
    let (folder, file) = scratch();
    let mut user = User::starts(folder.path());
    user.clicks("Handset").clicks("Go to Prioritize").presses(Modifiers::COMMAND, Key::Enter);
    user.clicks("Guide…").sees("Preparation: 4 min 22 s").sees("On AUX 1: Add 1 IM contact").sees("(from 1)");
    user.presses(Modifiers::COMMAND, Key::Enter).gives_path(&file("guide.md"));
    user.clicks("Guide…").clicks("Checklist").clicks("Export…").gives_path(&file("checklist.md"));
    let [guide, checklist] = ["guide.md", "checklist.md"].map(|name| std::fs::read_to_string(file(name)).unwrap());
    assert!(guide.contains("Add 1 IM contact") && checklist.contains("Add 1 IM contact"));
}

#[test]
fn the_tour_leads_through_the_screens_and_ends_for_good() {
    let (folder, _) = scratch();
    let mut user = User::starts(folder.path());
    user.sees("New here?").clicks("Take the tour").sees("1 of 4").clicks("Next").sees("New data item");
    user.clicks("Next").sees("Prioritize 24 tests").clicks("Skip the tour");
    user.quits();
    let user = User::starts(folder.path());
    assert!(egui_kittest::kittest::Queryable::query_by_label_contains(&user.0, "3 of 4").is_none());
}

#[test]
fn the_last_stop_of_the_tour_has_a_plan_and_leads_out_of_the_example() {
    let (folder, _) = scratch();
    let mut user = User::starts(folder.path());
    user.clicks("Take the tour").clicks("Next").clicks("Next").clicks("Options").fills("Time limit", "0.2 s");
    user.clicks("Next").sees("Save plan").clicks("Begin with my own tests");
    user.sees("Import your tests").does_not_see("New here?");
}
