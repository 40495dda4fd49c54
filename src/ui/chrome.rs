//! What stands around every screen: the menus, the rail and brief messages.

use egui::{Align2, Button, Context, Event, Frame, Key, Margin, Modifiers, Panel, RichText, Ui, vec2};

use super::action::{Action, Scene};
use super::command::Command;
use super::screens::Screen;
use super::session::{History, Instruction, Opened};
use super::settings::{Look, Settings};
use super::theme::palette;
use super::widgets::{self, Tone};
use crate::facade::counted;

pub fn menu_bar(
    ui: &mut Ui,
    scene: &mut Scene,
    opened: Option<&Opened>,
    history: &History,
    settings: &Settings,
    unsaved_forms: usize,
) {
    let frame = Frame::new().fill(palette(ui).panel).inner_margin(Margin::symmetric(10, 3));
    Panel::top("menus").frame(frame).show(ui, |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.menu_button("File", |ui| file_menu(ui, scene, opened.is_some(), settings));
            ui.menu_button("Edit", |ui| edit_menu(ui, scene, history));
            ui.menu_button("View", |ui| view_menu(ui, scene, settings));
            ui.menu_button("Help", |ui| {
                for command in Command::HELP {
                    menu_item(ui, scene, command, command.label());
                }
            });
            if unsaved_forms > 0 {
                warn_of_unsaved_forms(ui, scene, unsaved_forms);
            } else if let Some(opened) = opened
                && opened.why_read_only.is_none()
            {
                say_where_changes_go(ui, opened);
            }
        });
    });
}

fn menu_item(ui: &mut Ui, scene: &mut Scene, command: Command, text: &str) {
    let mut button = Button::new(text);
    if let Some(keys) = command.shortcut() {
        button = button.shortcut_text(ui.ctx().format_shortcut(&keys));
    }
    if ui.add(button).accessible_name(command.label()).clicked() {
        scene.ask(command);
    }
}

fn file_menu(ui: &mut Ui, scene: &mut Scene, has_project: bool, settings: &Settings) {
    for command in Command::FILE {
        let is_enabled = has_project || !command.needs_a_project();
        ui.add_enabled_ui(is_enabled, |ui| menu_item(ui, scene, command, command.label()));
        if command == Command::Open && !settings.recent.is_empty() {
            ui.menu_button("Open recent", |ui| recent(ui, scene, settings));
        }
    }
}

fn edit_menu(ui: &mut Ui, scene: &mut Scene, history: &History) {
    for (command, edit) in [(Command::Undo, &history.undo), (Command::Redo, &history.redo)] {
        let text = match edit {
            Some(edit) => format!("{} {edit}", command.label()),
            None => command.label().to_owned(),
        };
        ui.add_enabled_ui(edit.is_some(), |ui| menu_item(ui, scene, command, &text));
    }
}

fn view_menu(ui: &mut Ui, scene: &mut Scene, settings: &Settings) {
    for command in Command::VIEW {
        menu_item(ui, scene, command, command.label());
    }
    ui.separator();
    for (look, label) in [(Look::System, "As the system"), (Look::Light, "Light"), (Look::Dark, "Dark")] {
        if ui.radio(settings.look == look, label).clicked() {
            scene.ask(Action::Look(look));
        }
    }
}

/// A plan does not see what is only typed, and the form may be on another screen by then.
fn warn_of_unsaved_forms(ui: &mut Ui, scene: &mut Scene, forms: usize) {
    let text = RichText::new(format!("{} not saved yet", counted(forms, "form"))).color(Tone::Warning.colour(ui));
    if widgets::at_right(ui, |ui| ui.button(text).on_hover_text("Go to it").clicked()) {
        scene.ask(Action::ShowUnsavedForm);
    }
}

fn say_where_changes_go(ui: &mut Ui, opened: &Opened) {
    let file = opened.path.file_name().unwrap_or_default();
    let text = RichText::new(format!("Every change is saved to {} and its team folder", file.display())).weak().small();
    widgets::at_right(ui, |ui| {
        let path = opened.path.display();
        let places = format!("Tests: {path}\nRuns and verdicts: {path}.team\nCopy or move the two together.");
        ui.add(egui::Label::new(text).truncate()).on_hover_text(places);
    });
}

pub fn recent(ui: &mut Ui, scene: &mut Scene, settings: &Settings) {
    for path in &settings.recent {
        let name = Button::new(path.file_stem().unwrap_or_default().to_string_lossy()).frame_when_inactive(false);
        if ui.add(name).on_hover_text(path.display().to_string()).clicked() {
            scene.ask(Instruction::Open(path.clone()));
        }
    }
}

pub fn rail(ui: &mut Ui, scene: &mut Scene, current: Screen) {
    const ICONS_ONLY_UNDER: f32 = 900.0;
    let icons_only = ui.available_width() < ICONS_ONLY_UNDER;
    let (width, margin) = if icons_only { (44.0, 4) } else { (140.0, 8) };
    let frame = Frame::new().fill(palette(ui).panel).inner_margin(margin);
    Panel::left("rail").resizable(false).exact_size(width).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (screen, icon, name, key) in Screen::RAIL {
            if matches!(screen, Screen::Draft | Screen::Coverage) {
                ui.add_space(14.0);
            }
            let icon = RichText::new(icon).size(16.0);
            let button = if icons_only {
                Button::selectable(screen == current, icon)
            } else {
                Button::selectable(screen == current, (icon, name, egui::Atom::grow()))
            };
            let response = ui
                .add(button.min_size(vec2(ui.available_width(), 30.0)))
                .accessible_name(format!("Go to {name}"))
                .on_hover_text(format!("{name} (Alt+{})", key.name()));
            if response.clicked() || pressed_with_alt(ui, key) {
                scene.ask(Action::Go(screen));
            }
        }
    });
}

/// Alt and a key come with text: the key's own, which no field must get, or on macOS a sign such as @, which it must.
fn pressed_with_alt(ui: &Ui, key: Key) -> bool {
    let is_sign = |event: &Event| matches!(event, Event::Text(text) if !text.eq_ignore_ascii_case(key.name()));
    let types_a_sign = ui.ctx().text_edit_focused() && ui.input(|input| input.events.iter().any(is_sign));
    let is_pressed = !types_a_sign && widgets::pressed(ui, Modifiers::ALT, key);
    if is_pressed {
        widgets::drop_typed_text(ui);
    }
    is_pressed
}

pub fn read_only_banner(ui: &mut Ui, scene: &mut Scene, opened: &Opened) {
    let Some(why) = &opened.why_read_only else { return };
    Panel::top("read only").frame(widgets::side_frame(ui)).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            widgets::note(ui, Tone::Warning, format!("The project is read-only, because {why}."));
            if opened.is_open_elsewhere {
                widgets::quiet(ui, "Cycles can still be made and run.");
            }
            if ui.button("Save as…").clicked() {
                scene.ask(Command::SaveAs);
            }
        });
    });
}

/// A brief message at the foot of the window.
pub struct Toast {
    text: String,
    /// On egui's clock.
    ends_at: f64,
}

impl Toast {
    pub fn new(ctx: &Context, text: String) -> Self {
        const SECONDS_TO_NOTICE: f64 = 3.0;
        const LETTERS_READ_A_SECOND: f64 = 25.0;
        let seconds = SECONDS_TO_NOTICE + text.len() as f64 / LETTERS_READ_A_SECOND;
        Self { text, ends_at: ctx.input(|input| input.time) + seconds }
    }

    /// Says whether it still shows.
    pub fn show(&self, ctx: &Context) -> bool {
        let area = egui::Area::new(egui::Id::unique(("toast", &self.text)))
            .anchor(Align2::CENTER_BOTTOM, [0.0, -64.0])
            .order(egui::Order::Tooltip)
            .interactable(false);
        area.show(ctx, |ui| {
            Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| widgets::note(ui, Tone::Good, &self.text));
        });
        let seconds_left = self.ends_at - ctx.input(|input| input.time);
        ctx.request_repaint_after_secs(seconds_left.max(0.0) as f32);
        seconds_left > 0.0
    }
}
