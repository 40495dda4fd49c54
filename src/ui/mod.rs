//! The window. It knows only the facade, and does nothing slow on the drawing thread.
//!
//! A screen draws from a [`Scene`](action::Scene) and leaves `Action`s in it, which [`Window`] carries out afterwards.

mod action;
#[cfg(feature = "benchmarks")]
pub mod benchmark;
mod chrome;
mod command;
mod coverage;
mod cycle;
mod dialogs;
mod feedback;
mod guide;
mod icons;
mod job;
mod names;
mod prioritize;
mod register;
mod run;
mod screens;
mod session;
mod settings;
mod survey;
#[cfg(test)]
mod tests;
mod theme;
mod welcome;
mod widgets;
mod window;

use std::path::PathBuf;

use settings::Settings;
use window::Window;

use crate::facade::{Error, Result};

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.finish();
    }
}

/// Shows the window until it is closed.
pub fn open(project: Option<PathBuf>) -> Result<()> {
    if let Some(path) = project.as_ref().filter(|path| !path.exists()) {
        return Err(Error::new(format!("{} is no file and no command: see runorder --help", path.display())));
    }
    let folder = directories::ProjectDirs::from("", "", "runorder").map(|folders| folders.data_dir().to_owned());
    let settings = Settings::load(folder.unwrap_or_else(|| std::env::temp_dir().join("runorder")));
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).map_err(Error::new)?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("runorder")
        .with_icon(icon)
        .with_inner_size(settings.size)
        .with_min_inner_size([380.0, 420.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Window::new(&creation.egui_ctx, settings, project))));
    eframe::run_native("Runorder", options, create).map_err(|why| {
        // The cause opens with the place in winit's source, which is nothing to a user.
        let why = why.to_string();
        let why =
            why.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(why.as_str(), |(_, cause)| cause);
        Error::new(format!(
            "there is no display to open the window on ({why})\nThe command line needs none: see runorder --help"
        ))
    })
}
