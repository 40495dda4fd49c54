//! The Feedback screen: rounds simulated on a fault matrix, or run for real on the project.

mod live;
mod simulate;

use std::path::PathBuf;

use egui::{Panel, Ui};

use super::action::{Action, Scene};
use super::dialogs::AskPath;
use super::widgets::{self, Field};
use crate::facade::Edit;
use crate::facade::feedback::Strategy;

#[derive(Default)]
pub struct FeedbackScreen {
    is_simulating: bool,
    live: live::LiveRounds,
    simulate: simulate::Simulate,
}

impl FeedbackScreen {
    pub fn fill_path(&mut self, path: PathBuf) {
        self.simulate.path = path.display().to_string();
        self.is_simulating = true;
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::side(ui, Panel::left("inputs"), 290.0, |ui| {
            widgets::title(ui, "Feedback");
            ui.horizontal(|ui| widgets::tabs(ui, &mut self.is_simulating, &[(false, "Live"), (true, "Simulate")]));
            widgets::scroll(ui, |ui| {
                if self.is_simulating { self.simulate.inputs(ui, scene) } else { self.live.inputs(ui, scene) }
            });
        });
        widgets::page(ui, |ui| {
            if self.is_simulating { self.simulate.results(ui, scene) } else { self.live.results(ui, scene) }
        });
    }
}

const STRATEGIES: [(Strategy, &str); 3] =
    [(Strategy::Auto, "Auto"), (Strategy::Feedback, "Feedback, as published"), (Strategy::Random, "Random")];

/// What can be done with the selected group. Saving and planning need its tests to be the project's.
fn selected_group(ui: &mut Ui, scene: &mut Scene, name: &mut String, tests: &[String]) {
    ui.horizontal_wrapped(|ui| {
        ui.allocate_ui(egui::vec2(160.0, 44.0), |ui| {
            Field::new("Name of the selection", name).hint("Smoke tests").show(ui)
        });
        let is_known = tests.iter().all(|id| scene.names.tests.contains(id));
        if widgets::button_if(ui, is_known && !name.trim().is_empty(), "Save selection") {
            scene.ask(Edit::save_selection(name, tests));
        }
        if widgets::button_if(ui, is_known, "Prioritize these") {
            scene.ask(Action::Prioritize { tests: Some(tests.to_vec()), start: None });
        }
        if ui.button("Export ids…").clicked() {
            let ids: String = tests.iter().flat_map(|id| [id, "\n"]).collect();
            scene.ask(AskPath::write("Export the ids", "selection", &[("txt", "Text")], move |path| {
                crate::facade::save_file(path, ids.as_bytes())
            }));
        }
        if scene.project.has_selection(name, tests) {
            widgets::chip(ui, widgets::Tone::Good, "Saved");
        }
    });
}
