//! Paths that are typed, pasted or chosen.

use std::path::PathBuf;

use egui::Ui;

use super::Field;
use crate::ui::action::{Action, Scene};
use crate::ui::dialogs::AskPath;

/// A path as it is typed or pasted, unless there is none. Windows copies a path in quotes.
pub fn typed_path(text: &str) -> Option<PathBuf> {
    let text = text.trim().trim_matches('"');
    if text.is_empty() {
        return None;
    }
    if let Some(in_home) = text.strip_prefix("~/")
        && let Some(home) = std::env::home_dir()
    {
        return Some(home.join(in_home));
    }
    Some(text.into())
}

/// winit takes Wayland where it is offered, and hears of no dropped file there.
pub fn files_can_be_dropped() -> bool {
    let is_set = |variable: &str| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || !(is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET"))
}

pub fn path_hint() -> &'static str {
    if files_can_be_dropped() { "Type a path, or drop a file" } else { "Type a path" }
}

pub fn file_field(ui: &mut Ui, scene: &mut Scene, label: &str, field: usize, path: &mut String) {
    Field::new(label, path).hint(path_hint()).show(ui);
    if ui.small_button("Choose…").accessible_name(format!("Choose {label}")).clicked() {
        let fill = move |mut paths: Vec<PathBuf>| Action::FillPath(field, paths.swap_remove(0));
        scene.ask(AskPath::open_many("Choose a file or a folder", fill));
    }
}
