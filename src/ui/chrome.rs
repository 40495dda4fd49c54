//! What stands around every screen: the menus, the rail and brief messages.

use egui::{Align, Align2, Button, Context, Event, Frame, Key, Layout, Margin, Modifiers, Panel, RichText, Ui, vec2};

use super::action::{Action, Scene};
use super::command::Command;
use super::screens::Screen;
use super::session::{Instruction, Opened};
use super::settings::{Look, Settings};
use super::theme::palette;
use super::widgets::{self, Tone};

fn item(ui: &mut Ui, scene: &mut Scene, command: Command, is_enabled: bool, detail: &str) {
    let (label, shortcut) = command.label_and_shortcut();
    let button = Button::new(format!("{label} {detail}").trim_end())
        .shortcut_text(shortcut.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default());
    if ui.add_enabled(is_enabled, button).accessible_name(label).clicked() {
        scene.ask(command);
    }
}

pub fn menu_bar(ui: &mut Ui, scene: &mut Scene, opened: Option<&Opened>, settings: &Settings) {
    let frame = Frame::new().fill(palette(ui).panel).inner_margin(Margin::symmetric(10, 3));
    Panel::top("menus").frame(frame).show(ui, |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.menu_button("File", |ui| {
                for command in Command::FILE {
                    item(ui, scene, command, opened.is_some() || !command.needs_a_project(), "");
                    if command == Command::Open && !settings.recent.is_empty() {
                        ui.menu_button("Open recent", |ui| recent(ui, scene, settings));
                    }
                }
            });
            ui.menu_button("Edit", |ui| {
                for (command, label) in [Command::Undo, Command::Redo]
                    .into_iter()
                    .zip(opened.map(|open| open.history.clone()).unwrap_or_default())
                {
                    item(ui, scene, command, label.is_some(), &label.unwrap_or_default());
                }
            });
            ui.menu_button("View", |ui| {
                Command::VIEW.into_iter().for_each(|command| item(ui, scene, command, true, ""));
                ui.separator();
                for (look, label) in [(Look::System, "As the system"), (Look::Light, "Light"), (Look::Dark, "Dark")] {
                    if ui.radio(settings.look == look, label).clicked() {
                        scene.ask(Action::Look(look));
                    }
                }
            });
            ui.menu_button("Help", |ui| item(ui, scene, Command::Shortcuts, true, ""));
            if let Some(Opened { path, why_read_only: None, .. }) = opened {
                let saved = RichText::new(format!(
                    "Every change is saved to {}",
                    path.file_name().unwrap_or_default().display()
                ))
                .weak()
                .small();
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add(egui::Label::new(saved).truncate()).on_hover_text(path.display().to_string())
                });
            }
        });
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
    const DIGITS: [Key; 11] = [
        Key::Num1,
        Key::Num2,
        Key::Num3,
        Key::Num4,
        Key::Num5,
        Key::Num6,
        Key::Num7,
        Key::Num8,
        Key::C,
        Key::Num9,
        Key::Num0,
    ];
    let is_narrow = ui.available_width() < 900.0;
    let frame = Frame::new().fill(palette(ui).panel).inner_margin(if is_narrow { 4 } else { 8 });
    Panel::left("rail").resizable(false).exact_size(if is_narrow { 44.0 } else { 140.0 }).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for ((screen, icon, name), digit) in Screen::RAIL.into_iter().zip(DIGITS) {
            if matches!(screen, Screen::Survey | Screen::Coverage) {
                ui.add_space(14.0);
            }
            let icon = RichText::new(icon).size(16.0);
            let button = if is_narrow {
                Button::selectable(screen == current, icon)
            } else {
                Button::selectable(screen == current, (icon, name, egui::Atom::grow()))
            };
            let response =
                ui.add(button.min_size(vec2(ui.available_width(), 30.0))).accessible_name(format!("Go to {name}"));
            if response.on_hover_text(format!("{name} (Alt+{})", digit.name())).clicked() || pressed_with_alt(ui, digit)
            {
                scene.ask(Action::Go(screen));
            }
        }
    });
}

/// Alt and a digit come with text: the digit, which no field must get, or on macOS a sign such as @, which it must.
fn pressed_with_alt(ui: &Ui, digit: Key) -> bool {
    let is_sign = |event: &Event| matches!(event, Event::Text(text) if text != digit.name());
    let types_a_sign = ui.ctx().text_edit_focused() && ui.input(|input| input.events.iter().any(is_sign));
    let is_pressed = !types_a_sign && widgets::pressed(ui, Modifiers::ALT, digit);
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
            if ui.button("Save as…").clicked() {
                scene.ask(Command::SaveAs);
            }
        });
    });
}

/// Says whether it still shows.
pub fn toast(ctx: &Context, text: &str, since: f64) -> bool {
    let left = since + 3.0 + text.len() as f64 / 25.0 - ctx.input(|input| input.time);
    let area = egui::Area::new(egui::Id::unique(("toast", text)))
        .anchor(Align2::CENTER_BOTTOM, [0.0, -64.0])
        .order(egui::Order::Tooltip)
        .interactable(false);
    area.show(ctx, |ui| Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| widgets::note(ui, Tone::Good, text)));
    ctx.request_repaint_after_secs(left.max(0.0) as f32);
    left > 0.0
}
