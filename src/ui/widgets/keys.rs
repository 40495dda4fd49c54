//! Keys that a screen takes for itself, so that nothing else gets them.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

pub fn pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    ui.is_enabled() && ui.input_mut(|input| input.consume_key(modifiers, key))
}

pub fn shortcut(ui: &Ui, keys: KeyboardShortcut) -> bool {
    pressed(ui, keys.modifiers, keys.logical_key)
}

/// A bare key, unless it is meant for a field, a menu, or the button that has the focus.
pub fn hotkey(ui: &Ui, key: Key) -> bool {
    let is_for_focused = matches!(key, Key::Enter | Key::Space) && ui.memory(|memory| memory.focused().is_some());
    let is_taken = is_for_focused || ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx());
    let is_pressed = !is_taken && ui.input(|input| input.modifiers.is_none()) && pressed(ui, Modifiers::NONE, key);
    if is_pressed {
        // The key may move the cursor into a field, which must not get its letter.
        drop_typed_text(ui);
    }
    is_pressed
}

pub fn drop_typed_text(ui: &Ui) {
    ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Text(_))));
}
