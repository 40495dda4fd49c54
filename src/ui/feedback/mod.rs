//! The Feedback screen: the few tests that find most defects, by past verdicts, a fault matrix, or rounds run for real.

mod live;
mod simulate;

use std::path::PathBuf;

use egui::{Panel, Ui};

use super::action::{Action, Scene, View};
use super::dialogs::AskPath;
use super::widgets::{self, Field};
use crate::facade::Edit;
use crate::facade::feedback::{PastDefects, Strategy};

#[derive(Default)]
pub struct FeedbackScreen {
    /// Until the user chooses: the known defects if the project has some and no rounds.
    is_simulating: Option<bool>,
    past: View<(), Option<PastDefects>>,
    live: live::LiveRounds,
    simulate: simulate::Simulate,
}

impl FeedbackScreen {
    pub fn fill_path(&mut self, path: PathBuf) {
        self.simulate.path = path.display().to_string();
        self.is_simulating = Some(true);
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let Some(past) = scene.view(&mut self.past, (), |project| project.past_defects()) else {
            return widgets::page(ui, |_| {});
        };
        let past = Option::as_ref(&past);
        let mut is_simulating = self.is_simulating.unwrap_or(past.is_some() && !self.live.has_rounds(scene));
        widgets::side(ui, Panel::left("inputs"), 290.0, |ui| {
            widgets::title(ui, "Feedback");
            let tabs = [(true, "Known defects"), (false, "Live rounds")];
            if ui.horizontal(|ui| widgets::tabs(ui, &mut is_simulating, &tabs)).inner {
                self.is_simulating = Some(is_simulating);
            }
            widgets::scroll(ui, |ui| {
                if is_simulating {
                    self.simulate.inputs(ui, scene, past.is_some())
                } else {
                    self.live.inputs(ui, scene)
                }
            });
        });
        widgets::page(ui, |ui| {
            if is_simulating { self.simulate.results(ui, scene, past) } else { self.live.results(ui, scene) }
        });
    }
}

const STRATEGIES: [(Strategy, &str); 3] =
    [(Strategy::Auto, "Auto"), (Strategy::Feedback, "Feedback, as published"), (Strategy::Random, "Random")];

/// What can be done with the selected group. Saving and planning need its tests to be the project's.
fn selected_group(ui: &mut Ui, scene: &mut Scene, name: &mut String, tests: &[String]) {
    ui.horizontal_wrapped(|ui| {
        let is_known = tests.iter().all(|id| scene.names.tests.contains(id));
        if !is_known {
            widgets::quiet(ui, "They are not this project's tests, so they can only be exported.");
        } else if ui.add(widgets::accented(ui, "Plan these tests")).clicked() {
            scene.ask(Action::Prioritize { tests: Some(tests.to_vec()), start: None });
            scene.ask(Action::EnsurePlan);
        }
        if is_known {
            ui.allocate_ui(egui::vec2(180.0, 24.0), |ui| {
                Field::new("Name of the selection", name).bare().hint("Name them to save").show(ui)
            });
            if !name.trim().is_empty() && ui.button("Save selection").clicked() {
                scene.ask(Edit::save_selection(name, tests));
            }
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
