//! The bar above every screen that says what could not be read.

use egui::{Panel, Ui};

use super::action::Scene;
use super::session::Instruction;
use super::widgets::{self, Tone};
use crate::facade::Edit;

/// The reports have them all.
const MOST_SHOWN: usize = 3;

pub fn show(ui: &mut Ui, scene: &mut Scene) {
    let problems = scene.project.problems();
    if problems.is_empty() {
        return;
    }
    let hint = "For the whole team, and in every report. Do so only when you know what was lost.";
    Panel::top("problems").frame(widgets::side_frame(ui)).show(ui, |ui| {
        for problem in problems.iter().take(MOST_SHOWN) {
            ui.horizontal_wrapped(|ui| {
                widgets::note(ui, Tone::Warning, &problem.sentence);
                if let Some(copy) = &problem.copy
                    && ui.button("Bring them in").on_hover_text("The copy stays as it is").clicked()
                {
                    scene.ask(Instruction::BringIn(copy.clone()));
                }
                if ui.button("Dismiss").on_hover_text(hint).clicked() {
                    scene.ask(Edit::dismiss(vec![problem.id]));
                }
            });
        }
        if problems.len() > MOST_SHOWN {
            ui.horizontal(|ui| {
                widgets::quiet(ui, format!("And {} more, which a report lists.", problems.len() - MOST_SHOWN));
                if ui.button("Dismiss all").on_hover_text(hint).clicked() {
                    scene.ask(Edit::dismiss(problems.iter().map(|problem| problem.id).collect()));
                }
            });
        }
    });
}
