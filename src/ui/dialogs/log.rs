//! Shows the log file, to be copied into a bug report.

use std::path::{Path, PathBuf};

use egui::{Context, RichText};

use crate::facade::Result;
use crate::ui::action::Scene;
use crate::ui::job::Derived;
use crate::ui::{log, widgets};

pub struct LogDialog {
    path: PathBuf,
    text: Derived<(), String>,
}

impl LogDialog {
    pub fn new(data_folder: &Path) -> Self {
        Self { path: log::path_in(data_folder), text: Derived::default() }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &Scene) -> bool {
        let path = self.path.clone();
        let text = self.text.get(&scene.workers, (), move || read(&path));
        super::modal(ctx, "Log of faults", 720.0, |ui| {
            widgets::quiet(ui, self.path.display().to_string());
            match &text {
                None => _ = ui.spinner(),
                Some(Err(error)) => _ = widgets::note(ui, widgets::Tone::Bad, widgets::sentence(error)),
                Some(Ok(text)) if text.is_empty() => _ = ui.label("Runorder has met no fault of its own."),
                Some(Ok(text)) => {
                    let label = egui::Label::new(RichText::new(text.as_str()).monospace()).selectable(true);
                    egui::ScrollArea::vertical().max_height(320.0).stick_to_bottom(true).show(ui, |ui| ui.add(label));
                    if ui.button("Copy the log").clicked() {
                        ctx.copy_text(text.to_string());
                    }
                }
            }
            super::ok(ui);
        })
    }
}

fn read(path: &Path) -> Result<String> {
    if !path.exists() {
        return Ok(String::new());
    }
    Ok(std::fs::read_to_string(path)?)
}
