//! Tells the screen's keys from a note that is typed while no field has the cursor.
//!
//! The first letter of "spinner stops" is the key for Skip, and only what follows tells. So a letter waits for a pause.

use std::collections::VecDeque;

use egui::{Event, Key, Modifiers, Ui};

/// In seconds. Slow typists take about half a second from one letter to the next.
const PAUSE: f64 = 0.6;
/// These may follow each other with no pause. None is a vowel, so they spell no word.
const IN_A_ROW: [Key; 6] = [Key::P, Key::F, Key::B, Key::S, Key::R, Key::Space];
const BY_THEMSELVES: [Key; 5] = [Key::M, Key::A, Key::O, Key::U, Key::T];
const ENDING_THE_PAUSE: [Key; 3] = [Key::Enter, Key::ArrowUp, Key::ArrowDown];

#[derive(Default)]
pub struct Typing {
    /// What was typed since the last pause. A capital or a sign has no key.
    held: Vec<(Option<Key>, String)>,
    last_typed: f64,
    /// They are given to the screen one a frame, since each may move it to another step.
    due: VecDeque<Key>,
}

impl Typing {
    /// Takes letters out of this frame's input, and puts back those that were keys. Gives what was text.
    pub fn sort_out(&mut self, ui: &Ui) -> Option<String> {
        if !ui.is_enabled() {
            return None;
        }
        let now = ui.input(|input| input.time);
        if now - self.last_typed >= PAUSE || ui.input(|input| input.pointer.any_pressed()) {
            self.release();
        }
        if !ui.ctx().text_edit_focused() && !egui::Popup::is_any_open(ui.ctx()) {
            ui.input_mut(|input| self.take_letters(&mut input.events, now));
        }
        if let Some(key) = self.due.pop_front() {
            let event =
                Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
            ui.input_mut(|input| input.events.push(event));
            ui.ctx().request_repaint();
        }
        if self.held.is_empty() {
            return None;
        }
        if self.may_be_keys() {
            ui.ctx().request_repaint_after_secs((self.last_typed + PAUSE - now) as f32);
            return None;
        }
        Some(self.held.drain(..).map(|(_, text)| text).collect())
    }

    /// A key that types something is followed at once by its text.
    fn take_letters(&mut self, events: &mut Vec<Event>, now: f64) {
        for event in std::mem::take(events) {
            match event {
                Event::Text(text) => {
                    let key = match events.pop_if(|last| matches!(last, Event::Key { pressed: true, .. })) {
                        // A key that is kept down gives one verdict.
                        Some(Event::Key { repeat: true, .. }) => continue,
                        Some(Event::Key { key, modifiers, .. }) if modifiers.is_none() => Some(key),
                        _ => None,
                    };
                    self.held.push((key, text));
                    self.last_typed = now;
                    // No note begins with a space, and what follows N goes into the note anyway.
                    if let [(Some(Key::Space | Key::N), _)] = self.held[..] {
                        self.release();
                    }
                }
                Event::Key { key, pressed: true, .. }
                    if ENDING_THE_PAUSE.contains(&key) && !self.held.is_empty() && self.may_be_keys() =>
                {
                    self.release();
                    self.due.push_back(key);
                }
                other => events.push(other),
            }
        }
    }

    fn may_be_keys(&self) -> bool {
        let is_digit = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        match &self.held[..] {
            [(Some(key), text)] if BY_THEMSELVES.contains(key) || is_digit(text) => true,
            // Both ask for the number of what is meant.
            [(Some(Key::M | Key::A), _), (Some(_), text)] => is_digit(text),
            all => all.iter().all(|(key, _)| key.is_some_and(|key| IN_A_ROW.contains(&key))),
        }
    }

    fn release(&mut self) {
        self.due.extend(self.held.drain(..).filter_map(|(key, _)| key));
    }
}
