//! Buttons. Each function says whether its button was pressed.

use egui::{Button, RichText, Ui};

use crate::ui::command::GO_AHEAD;
use crate::ui::theme::{BODY, bold, palette};

pub fn accented<'a>(ui: &Ui, label: &str) -> Button<'a> {
    let colours = palette(ui);
    Button::new(RichText::new(label).font(bold(BODY)).color(colours.on_accent))
        .fill(colours.accent)
        .stroke((1.0, colours.accent))
}

/// The one main button of a screen. Ctrl+Enter presses it too.
pub fn primary(ui: &mut Ui, label: &str) -> bool {
    let response = ui.add(accented(ui, label)).on_hover_text(ui.ctx().format_shortcut(&GO_AHEAD));
    response.clicked() || super::shortcut(ui, GO_AHEAD)
}

pub fn button_if(ui: &mut Ui, is_enabled: bool, label: &str) -> bool {
    ui.add_enabled(is_enabled, Button::new(label)).clicked()
}

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> bool {
    ui.add(Button::new(icon).small().frame_when_inactive(false)).accessible_name(name).on_hover_text(name).clicked()
}
