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
mod draft;
mod feedback;
mod guide;
mod icons;
mod job;
mod log;
mod names;
mod prioritize;
mod problems;
mod register;
mod run;
mod screens;
mod session;
mod settings;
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
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.keep_watch(ctx);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.finish();
    }
}

const SMALLEST_SIZE: [f32; 2] = [380.0, 420.0];

/// Shows the window until it is closed.
pub fn open(project: Option<PathBuf>) -> Result<()> {
    if let Some(path) = &project
        && !path.exists()
    {
        return Err(Error::new(format!("{} is no file and no command: see runorder --help", path.display())));
    }
    let settings = Settings::load(data_folder());
    log::record_panics_in(&settings.folder);
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).map_err(Error::new)?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("runorder")
        .with_icon(icon)
        .with_inner_size(settings.size)
        .with_min_inner_size(SMALLEST_SIZE);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Window::new(&creation.egui_ctx, settings, project))));
    eframe::run_native("Runorder", options, create).map_err(|cause| no_display(&cause.to_string()))
}

fn data_folder() -> PathBuf {
    match directories::ProjectDirs::from("", "", "runorder") {
        Some(folders) => folders.data_dir().to_owned(),
        None => std::env::temp_dir().join("runorder"),
    }
}

fn no_display(mut cause: &str) -> Error {
    // The cause opens with the place in winit's source, which is nothing to a user.
    if let Some((_, line_and_cause)) = cause.split_once(".rs:")
        && let Some((_, bare_cause)) = line_and_cause.split_once(": ")
    {
        cause = bare_cause;
    }
    Error::new(format!(
        "there is no display to open the window on ({cause})\nThe command line needs none: see runorder --help"
    ))
}
