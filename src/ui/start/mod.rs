//! Opens the window: with OpenGL, or else drawn in software. A failure to start is shown and logged.

mod canvas;
mod software;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::Command;

use egui::ViewportBuilder;

use super::log;
use super::settings::Settings;
use super::window::Window;
use crate::facade::{self, Error};

const SMALLEST_SIZE: [f32; 2] = [380.0, 420.0];
/// Where this variable is set, OpenGL is not tried.
const NO_OPENGL: &str = "RUNORDER_NO_OPENGL";

enum Failure {
    NoDisplay(String),
    NoOpenGl(String),
    Other(String),
}

/// Shows the window until it is closed.
pub fn open(project: Option<PathBuf>) -> Result<(), Error> {
    if let Some(path) = &project
        && !path.exists()
    {
        let message = format!("{} is no file and no command: see runorder --help", path.display());
        if !has_console() {
            show_message(&message);
        }
        return Err(Error::new(message));
    }
    let settings = Settings::load(data_folder());
    let folder = settings.folder.clone();
    log::record_panics_in(&folder);
    let outcome = if std::env::var_os(NO_OPENGL).is_some() {
        in_software(settings, project)
    } else {
        with_opengl(settings, project)
    };
    let cause = match outcome {
        Ok(()) => return Ok(()),
        Err(Failure::NoDisplay(cause)) => {
            log::record(&folder, &format!("found no display: {cause}"));
            return Err(no_display(&cause));
        }
        Err(Failure::NoOpenGl(cause)) => {
            log::record(&folder, &format!("draws in software, since OpenGL failed: {cause}"));
            // A process gets only one event loop, so the second try needs a process of its own.
            match start_again_without_opengl() {
                Ok(true) => return Ok(()),
                Ok(false) => return Err(Error::new("the window failed without OpenGL too")),
                Err(cause) => cause.to_string(),
            }
        }
        Err(Failure::Other(cause)) => cause,
    };
    log::record(&folder, &format!("could not show its window: {cause}"));
    show_message(&format!("The window failed: {cause}\n\nThe log is {}", log::path_in(&folder).display()));
    Err(Error::new(format!("the window failed: {cause}")))
}

fn viewport(settings: &Settings) -> ViewportBuilder {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/icon.png")).unwrap_or_default();
    ViewportBuilder::default()
        .with_title("Runorder")
        .with_app_id("runorder")
        .with_icon(icon)
        .with_inner_size(settings.size)
        .with_min_inner_size(SMALLEST_SIZE)
}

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

fn with_opengl(settings: Settings, project: Option<PathBuf>) -> Result<(), Failure> {
    let options = eframe::NativeOptions { viewport: viewport(&settings), centered: true, ..Default::default() };
    let has_opengl = Cell::new(false);
    let create: eframe::AppCreator = Box::new(|creation| {
        has_opengl.set(true);
        Ok(Box::new(Window::new(&creation.egui_ctx, settings, project)))
    });
    // eframe panics where a driver offers nothing that it can use.
    let cause = match catch_unwind(AssertUnwindSafe(|| eframe::run_native("Runorder", options, create))) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(eframe::Error::WinitEventLoop(cause))) => return Err(Failure::NoDisplay(cause.to_string())),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "a fault that is in the log".to_owned(),
    };
    Err(if has_opengl.get() { Failure::Other(cause) } else { Failure::NoOpenGl(cause) })
}

fn in_software(settings: Settings, project: Option<PathBuf>) -> Result<(), Failure> {
    let events = winit::event_loop::EventLoop::with_user_event().build();
    let events = events.map_err(|cause| Failure::NoDisplay(cause.to_string()))?;
    let shown = facade::guarded(|| software::run(events, viewport(&settings), settings, project));
    shown.map_err(|cause| Failure::Other(cause.to_string()))
}

/// Says whether that window ended well. It shows its own failures.
fn start_again_without_opengl() -> std::io::Result<bool> {
    let mut again = Command::new(std::env::current_exe()?);
    Ok(again.args(std::env::args_os().skip(1)).env(NO_OPENGL, "1").status()?.success())
}

/// In the system's own box, which needs no window of ours.
fn show_message(text: &str) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Runorder").set_description(text).show();
}

#[cfg(windows)]
fn has_console() -> bool {
    use std::os::windows::io::AsRawHandle;
    !std::io::stderr().as_raw_handle().is_null()
}

#[cfg(not(windows))]
fn has_console() -> bool {
    true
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
