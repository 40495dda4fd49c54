//! The route for the team's own assistant: the lines that make it start `runorder mcp`.

use std::path::PathBuf;

use egui::{Label, Ui};

use crate::facade::draft::client_setups;
use crate::ui::action::{Action, Scene};
use crate::ui::widgets;

const REQUEST: &str = "Use Runorder to draft what my tests need and leave.";

#[derive(Default)]
pub struct ByAssistant {
    client: usize,
}

impl ByAssistant {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let project = std::path::absolute(&scene.path).unwrap_or_else(|_| scene.path.clone());
        let setups = client_setups(&program(), &project);
        ui.horizontal(|ui| {
            ui.label("1. Add Runorder to");
            let clients = setups.iter().map(|(client, _)| *client).enumerate();
            widgets::combo(ui, "Assistant", 270.0, &mut self.client, clients);
        });
        let (_, setup) = &setups[self.client];
        let place = if setup.starts_with('{') { "Put this into its MCP settings." } else { "Run this in a terminal." };
        widgets::quiet(ui, place);
        to_copy(ui, scene, "Copy the setup", setup);
        ui.label("2. Ask it:");
        to_copy(ui, scene, "Copy the request", REQUEST);
        widgets::quiet(
            ui,
            "Its answers show here as they come. It can read this project, and what it reads goes to its model. It only proposes: you accept.",
        );
    }
}

/// The one with the command line, which lies beside the one that only opens the window.
fn program() -> PathBuf {
    let name = format!("runorder{}", std::env::consts::EXE_SUFFIX);
    match std::env::current_exe() {
        Ok(own) if own.file_stem().is_some_and(|stem| stem == "runorder-window") => own.with_file_name(name),
        Ok(own) => own,
        Err(_) => name.into(),
    }
}

fn to_copy(ui: &mut Ui, scene: &mut Scene, label: &str, text: &str) {
    ui.horizontal(|ui| {
        if ui.button(label).clicked() {
            ui.ctx().copy_text(text.to_owned());
            scene.ask(Action::Say("It is on the clipboard".into()));
        }
        ui.add(Label::new(widgets::strong(ui, text)).wrap());
    });
}
