//! What shows while no project is open.

use egui::{Button, RichText, Ui, vec2};

use super::action::Scene;
use super::command::Command;
use super::session::Instruction;
use super::settings::Settings;
use super::theme::{bold, palette};
use super::{chrome, icons, widgets};
use crate::facade::EXAMPLES;

fn offer(ui: &mut Ui, icon: &str, name: &str, detail: &str) -> bool {
    let label = (
        RichText::new(icon).size(18.0).color(palette(ui).accent),
        RichText::new(name).font(bold(14.0)),
        egui::Atom::grow(),
        RichText::new(detail).weak(),
    );
    ui.add(Button::new(label).gap(12.0).fill(palette(ui).panel).truncate().min_size(vec2(ui.available_width(), 44.0)))
        .accessible_name(name)
        .clicked()
}

pub fn show(ui: &mut Ui, scene: &mut Scene, settings: &Settings) {
    widgets::page(ui, |ui| {
        let width = ui.available_width().min(560.0);
        let column =
            egui::Rect::from_center_size(ui.max_rect().center(), vec2(width, ui.available_height().min(600.0)));
        ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
            widgets::scroll(ui, |ui| {
                ui.label(RichText::new("Runorder").font(bold(30.0)).color(palette(ui).strong));
                widgets::quiet(ui, "Orders your manual tests so that each reuses what earlier ones left.");
                widgets::section(ui, "Start");
                let starts = [
                    (
                        Command::Import,
                        icons::IMPORT,
                        "Import your tests",
                        "TestRail, TestLink, Excel, Gherkin and more",
                    ),
                    (Command::New, icons::ADD, "New project", "Type tests in"),
                    (Command::Open, icons::FOLDER, "Open a project", "Or drop it on this window"),
                ];
                scene.actions.extend(
                    starts
                        .into_iter()
                        .filter(|&(_, icon, name, detail)| offer(ui, icon, name, detail))
                        .map(|start| start.0.into()),
                );
                widgets::section(ui, "Try an example");
                for (index, (name, detail, _)) in EXAMPLES.into_iter().enumerate() {
                    if offer(ui, icons::TESTS, name, detail) {
                        scene.ask(Instruction::Example(index, settings.folder.join(name).with_extension("runorder")));
                    }
                }
                if !settings.recent.is_empty() {
                    widgets::section(ui, "Recent");
                    ui.horizontal_wrapped(|ui| chrome::recent(ui, scene, settings));
                }
            });
        });
    });
}
