//! What shows while no project is open, and the tour that starts from there.

pub mod tour;

use std::path::PathBuf;

use egui::{Button, RichText, Ui, vec2};

use super::action::Scene;
use super::command::Command;
use super::session::Instruction;
use super::settings::Settings;
use super::theme::{bold, palette};
use super::{chrome, icons, widgets};
use crate::facade::examples::EXAMPLES;

/// The Web shop.
const TOUR_EXAMPLE: usize = 0;

const STARTS: [(Command, &str, &str, &str); 3] = [
    (Command::Import, icons::IMPORT, "Import your tests", "TestRail, TestLink, Excel, Gherkin and more"),
    (Command::New, icons::ADD, "New project", "Type tests in"),
    (Command::Open, icons::FOLDER, "Open a project", "Your own, or your team’s"),
];

pub fn show(ui: &mut Ui, scene: &mut Scene, settings: &Settings) {
    widgets::page(ui, |ui| {
        let size = ui.available_size().min(vec2(560.0, 640.0));
        let column = egui::Rect::from_center_size(ui.max_rect().center(), size);
        ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
            widgets::scroll(ui, |ui| ways_in(ui, scene, settings));
        });
    });
}

fn ways_in(ui: &mut Ui, scene: &mut Scene, settings: &Settings) {
    ui.label(RichText::new("Runorder").font(bold(30.0)).color(palette(ui).strong));
    widgets::quiet(ui, "Orders your manual tests so that each reuses what earlier ones left.");
    let is_newcomer = !tour::was_taken(scene);
    if is_newcomer {
        widgets::section(ui, "New here?");
        offer_tour(ui, scene);
    }
    widgets::section(ui, "Start");
    for (command, icon, name, detail) in STARTS {
        if offer(ui, icon, name, detail) {
            scene.ask(command);
        }
    }
    widgets::section(ui, "Try an example");
    for (index, example) in EXAMPLES.iter().enumerate() {
        if offer(ui, icons::TESTS, example.name, example.description) {
            scene.ask(Instruction::Example(index, example_path(scene, index)));
        }
    }
    if !is_newcomer {
        offer_tour(ui, scene);
    }
    if !settings.recent.is_empty() {
        widgets::section(ui, "Recent");
        ui.horizontal_wrapped(|ui| chrome::recent(ui, scene, settings));
    }
}

fn offer_tour(ui: &mut Ui, scene: &mut Scene) {
    if offer(ui, icons::RUN, "Take the tour", "From an example to a plan and a guide, in four steps") {
        let path = example_path(scene, TOUR_EXAMPLE);
        tour::begin(scene, &path);
        scene.ask(Instruction::Example(TOUR_EXAMPLE, path));
    }
}

fn example_path(scene: &Scene, example: usize) -> PathBuf {
    scene.data_folder.join(EXAMPLES[example].name).with_extension("runorder")
}

fn offer(ui: &mut Ui, icon: &str, name: &str, detail: &str) -> bool {
    let label = (
        RichText::new(icon).size(18.0).color(palette(ui).accent),
        RichText::new(name).font(bold(14.0)),
        egui::Atom::grow(),
        RichText::new(detail).weak(),
    );
    let button = Button::new(label).gap(12.0).fill(palette(ui).panel).truncate();
    ui.add(button.min_size(vec2(ui.available_width(), 44.0))).accessible_name(name).clicked()
}
