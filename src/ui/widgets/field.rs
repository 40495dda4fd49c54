//! A text field under its label. It completes names or offers things to pick, and says what is wrong with it.

use egui::text::{CCursor, CCursorRange};
use egui::{Id, Key, KeyboardShortcut, Margin, Modifiers, Response, RichText, TextEdit, Ui};

use super::offers::OfferList;
use crate::ui::command::FIND;
use crate::ui::icons;
use crate::ui::names::Completion;
use crate::ui::theme::palette;

const MARGIN: Margin = Margin::symmetric(6, 4);
/// The key in egui's memory of the field that is to take the cursor.
const ASKED_FOR: &str = "field asked for";

pub struct Field<'a> {
    label: &'a str,
    text: &'a mut String,
    hint: &'a str,
    lines: Lines,
    fault: Option<String>,
    completion: Option<Completion<'a>>,
    takes_focus: bool,
    shows_label: bool,
}

#[derive(Clone, Copy)]
enum Lines {
    /// It wraps, which keeps long lists in sight, but Enter breaks no line.
    One,
    /// Shift+Enter breaks a line, so that Enter is free to move on.
    InCell,
    AtLeast(usize),
}

/// When the list under a field opens.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opens {
    OnTyping,
    /// Also on a click or the Down key. Tab passes through without opening it.
    OnAsking,
}

impl<'a> Field<'a> {
    pub fn new(label: &'a str, text: &'a mut String) -> Self {
        Self {
            label,
            text,
            hint: "",
            lines: Lines::One,
            fault: None,
            completion: None,
            takes_focus: false,
            shows_label: true,
        }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    pub fn rows(self, rows: usize) -> Self {
        Self { lines: Lines::AtLeast(rows), ..self }
    }

    /// For a row or a table, where only a screen reader needs the label.
    pub fn bare(self) -> Self {
        Self { shows_label: false, ..self }
    }

    /// A bare field that may hold several lines.
    pub fn in_cell(self) -> Self {
        Self { lines: Lines::InCell, ..self.bare() }
    }

    pub fn fault(self, fault: Option<impl ToString>) -> Self {
        Self { fault: fault.map(|error| super::sentence(&error)), ..self }
    }

    pub fn completes(self, completion: Completion<'a>) -> Self {
        Self { completion: Some(completion), ..self }
    }

    /// Takes the cursor, with all its text selected.
    pub fn focus_if(self, takes_focus: bool) -> Self {
        Self { takes_focus, ..self }
    }

    /// The id that a field with this label gets in `ui`.
    pub fn id(ui: &Ui, label: &str) -> Id {
        ui.make_persistent_id(label)
    }

    /// The next field with this label to be drawn takes the cursor, and offers what it has.
    pub fn ask_focus(ui: &Ui, label: &str) {
        let asked = (label.to_owned(), ui.ctx().cumulative_frame_nr());
        ui.data_mut(|data| data.insert_temp(Id::unique(ASKED_FOR), asked));
        ui.ctx().request_repaint();
    }

    fn take_asked_focus(&self, ui: &Ui) -> bool {
        let key = Id::unique(ASKED_FOR);
        let Some((label, frame)) = ui.data(|data| data.get_temp::<(String, u64)>(key)) else { return false };
        // A field that is not there by the next frame is not waited for.
        let is_asked = label == self.label && ui.ctx().cumulative_frame_nr() <= frame + 1;
        if is_asked {
            ui.data_mut(|data| data.remove::<(String, u64)>(key));
        }
        is_asked
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let completion = self.completion;
        let opens = match completion {
            Some(Completion::One(_)) => Opens::OnAsking,
            _ => Opens::OnTyping,
        };
        let offers = |text: &str| match completion {
            Some(completion) => completion.offers(text).into_iter().map(|offer| (offer.name, offer.text)).collect(),
            None => Vec::new(),
        };
        self.show_with_list(ui, opens, offers, |text, completed: &String| text.clone_from(completed)).0
    }

    /// A picker: `offers` gives the labels and things that fit what is typed. Taking one empties the field.
    pub fn pick<T>(self, ui: &mut Ui, offers: impl Fn(&str) -> Vec<(String, T)>) -> Option<T> {
        self.show_with_list(ui, Opens::OnAsking, offers, |text, _| text.clear()).1
    }

    fn show_with_list<T>(
        mut self,
        ui: &mut Ui,
        opens: Opens,
        offers_for: impl Fn(&str) -> Vec<(String, T)>,
        take: impl FnOnce(&mut String, &T),
    ) -> (Response, Option<T>) {
        let id = Self::id(ui, self.label);
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let mut list = OfferList::load(ui, id);
        let mut offers = if list.is_some() { offers_for(self.text) } else { Vec::new() };
        // Where text and Enter come in one frame, the offers are still those of the text before.
        let is_typing = ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Text(_))));
        let mut taken = None;
        if let Some(list) = &mut list
            && has_focus
            && !is_typing
        {
            taken = list.read_keys(ui, offers.len());
        }

        let is_asked_for = self.take_asked_focus(ui);
        self.takes_focus |= is_asked_for;
        // A picker that is come back to stays closed, since there may be nothing more to pick.
        let offers_at_once = is_asked_for && self.completion.is_some();
        let mut response = self.draw(ui, id);

        let is_asked =
            offers_at_once || response.clicked() || (has_focus && ui.input(|input| input.key_pressed(Key::ArrowDown)));
        if response.changed() || (is_asked && opens == Opens::OnAsking && list.is_none()) {
            offers = offers_for(self.text);
            taken = list.insert(OfferList::default()).read_keys(ui, if is_typing { offers.len() } else { 0 });
        }
        if let Some(list) = &mut list {
            let labels: Vec<&str> = offers.iter().map(|(label, _)| label.as_str()).collect();
            taken = taken.or(list.show(&response, &labels));
        }
        let taken = taken.map(|index| offers.swap_remove(index).1);
        if let Some(taken) = &taken {
            take(self.text, taken);
            put_cursor(ui, id, self.text.chars().count(), self.text);
            response.mark_changed();
            // After `Language = `, the values are offered next.
            list = if opens == Opens::OnTyping { Some(OfferList::default()) } else { None };
            ui.ctx().request_repaint();
        } else if !response.has_focus() && !list.as_ref().is_some_and(OfferList::is_hovered) {
            list = None;
        }
        OfferList::store(list, ui, id);
        (response, taken)
    }

    fn draw(&mut self, ui: &mut Ui, id: Id) -> Response {
        let stacked = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            if self.shows_label {
                super::caption(ui, self.label);
            }
            let response = self.draw_box(ui, id);
            if let Some(fault) = &self.fault {
                ui.label(RichText::new(fault).small().color(palette(ui).bad));
            }
            response
        };
        ui.vertical(stacked).inner
    }

    fn draw_box(&mut self, ui: &mut Ui, id: Id) -> Response {
        if self.takes_focus {
            put_cursor(ui, id, 0, self.text);
        }
        let edit = TextEdit::multiline(self.text);
        let edit = match self.lines {
            Lines::One => edit.desired_rows(1).return_key(None),
            Lines::InCell => edit.desired_rows(1).return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)),
            Lines::AtLeast(rows) => edit.desired_rows(rows),
        };
        let outline = if self.fault.is_some() { palette(ui).bad } else { palette(ui).outline };
        ui.visuals_mut().widgets.inactive.bg_stroke.color = outline;
        let edit = edit.id(id).hint_text(RichText::new(self.hint).italics()).margin(MARGIN);
        let response = ui.add(edit.desired_width(f32::INFINITY)).accessible_name(self.label);
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        response
    }
}

/// Puts the cursor in the field, with its text selected from a character on.
pub fn put_cursor(ui: &Ui, id: Id, from: usize, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(from), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
    if !ui.memory(|memory| memory.has_focus(id)) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
}

pub fn search(ui: &mut Ui, query: &mut String, width: f32) -> Response {
    let edit =
        TextEdit::singleline(query).hint_text(format!("{} Search", icons::SEARCH)).margin(MARGIN).desired_width(width);
    let response = ui.add(edit).accessible_name("Search");
    if super::shortcut(ui, FIND) {
        response.request_focus();
    }
    response
}
