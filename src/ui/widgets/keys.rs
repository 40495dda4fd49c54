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
    // By the key's own event: Shift may be up again by the end of the frame, and a capital is text that missed its field.
    let is_bare = |event: &Event| matches!(event, Event::Key { key: own, pressed: true, modifiers, .. } if *own == key && modifiers.is_none());
    let is_pressed =
        !is_taken && ui.input(|input| input.events.iter().any(is_bare)) && pressed(ui, Modifiers::NONE, key);
    if is_pressed {
        // The key may move the cursor into a field, which must not get its letter.
        drop_typed_text(ui);
    }
    is_pressed
}

pub fn drop_typed_text(ui: &Ui) {
    ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Text(_))));
}
