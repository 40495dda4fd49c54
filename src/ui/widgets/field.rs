//! A text field under its label. It completes names, and says what is wrong with it.

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Id, Key, Margin, Modifiers, Response, RichText, TextEdit, Ui};

use crate::ui::names::{Completion, Offer};
use crate::ui::theme::palette;

pub const MARGIN: Margin = Margin::symmetric(6, 4);

pub struct Field<'a> {
    label: &'a str,
    text: &'a mut String,
    hint: &'a str,
    /// 0 for a single line.
    rows: usize,
    fault: Option<String>,
    completion: Option<Completion<'a>>,
    takes_focus: bool,
}

/// The list under a field, while it shows.
#[derive(Clone, Default)]
struct Offering {
    highlighted: usize,
    is_hovered: bool,
}

impl<'a> Field<'a> {
    pub fn new(label: &'a str, text: &'a mut String) -> Self {
        Self { label, text, hint: "", rows: 0, fault: None, completion: None, takes_focus: false }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    pub fn rows(self, rows: usize) -> Self {
        Self { rows, ..self }
    }

    pub fn fault(self, fault: Option<impl ToString>) -> Self {
        Self { fault: fault.map(|why| super::sentence(&why)), ..self }
    }

    pub fn completes(self, completion: Completion<'a>) -> Self {
        Self { completion: Some(completion), ..self }
    }

    /// Takes the cursor, with all its text selected.
    pub fn focus_if(self, takes_focus: bool) -> Self {
        Self { takes_focus, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let id = ui.make_persistent_id(self.label);
        super::labelled(ui, self.label, |ui| self.edit(ui, id))
    }

    fn edit(self, ui: &mut Ui, id: Id) -> Response {
        let mut offering: Option<Offering> = ui.data(|data| data.get_temp(id));
        let offers = self
            .completion
            .filter(|_| offering.is_some())
            .map(|completion| completion.offers(self.text))
            .unwrap_or_default();
        let mut taken =
            offering.as_mut().filter(|_| !offers.is_empty()).and_then(|offering| offering.read_keys(ui, offers.len()));
        if self.takes_focus {
            select(ui, id, 0, self.text);
        }
        // A field of one line that wraps keeps long lists in sight.
        let edit = TextEdit::multiline(self.text).desired_rows(self.rows.max(1));
        let edit = if self.rows == 0 { edit.return_key(None) } else { edit };
        let outline = if self.fault.is_some() { palette(ui).bad } else { palette(ui).outline };
        ui.visuals_mut().widgets.inactive.bg_stroke.color = outline;
        let mut response = ui
            .add(edit.id(id).hint_text(RichText::new(self.hint).italics()).margin(MARGIN).desired_width(f32::INFINITY))
            .accessible_name(self.label);
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if response.changed() {
            offering = Some(Offering::default());
        }
        if let Some(offering) = offering.as_mut().filter(|_| !offers.is_empty()) {
            taken = taken.or(offering.list(&response, &offers));
        }
        if let Some(Offer { text, .. }) = taken.and_then(|index| offers.get(index)) {
            self.text.clone_from(text);
            select(ui, id, text.chars().count(), text);
            offering = Some(Offering::default());
            response.mark_changed();
        }
        let is_kept = |offering: &Offering| {
            self.completion.is_some() && (response.has_focus() || offering.is_hovered || taken.is_some())
        };
        match offering.filter(is_kept) {
            Some(offering) => ui.data_mut(|data| _ = data.insert_temp(id, offering)),
            None => ui.data_mut(|data| data.remove::<Offering>(id)),
        }
        self.fault.into_iter().for_each(|why| _ = ui.label(RichText::new(why).small().color(palette(ui).bad)));
        response
    }
}

/// Puts the cursor in the field, with its text selected from a character on.
fn select(ui: &Ui, id: Id, from: usize, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(from), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

impl Offering {
    fn read_keys(&mut self, ui: &Ui, offers: usize) -> Option<usize> {
        let pressed = |key| super::pressed(ui, Modifiers::NONE, key);
        self.highlighted = (self.highlighted + offers + usize::from(pressed(Key::ArrowDown))
            - usize::from(pressed(Key::ArrowUp)))
            % offers;
        pressed(Key::Enter).then_some(self.highlighted)
    }

    /// Gives the one that was clicked.
    fn list(&mut self, field: &Response, offers: &[Offer]) -> Option<usize> {
        let list = egui::Popup::from_response(field)
            .gap(2.0)
            .width(field.rect.width())
            .layout(egui::Layout::top_down_justified(egui::Align::Min))
            .show(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let row = |(index, offer): &(usize, &Offer)| {
                    let is_highlighted = *index == self.highlighted;
                    ui.add(
                        Button::selectable(is_highlighted, &offer.name)
                            .shortcut_text(if is_highlighted { "Enter" } else { "" })
                            .truncate()
                            .sense(egui::Sense::CLICK),
                    )
                    .clicked()
                };
                offers.iter().enumerate().filter(row).last().map(|(index, _)| index)
            })?;
        self.is_hovered = list.response.contains_pointer();
        list.inner
    }
}
