//! The list that drops from a field, to pick from by key or by click.

use egui::{Align, Button, Id, Key, Layout, Modifiers, Popup, Response, Sense, Ui};

/// A list while it shows. It is kept in egui's memory under the id of its field.
#[derive(Clone, Default)]
pub struct OfferList {
    highlighted: usize,
    is_hovered: bool,
}

impl OfferList {
    pub fn load(ui: &Ui, field: Id) -> Option<Self> {
        ui.data(|data| data.get_temp(field))
    }

    /// `None` closes the list.
    pub fn store(list: Option<Self>, ui: &Ui, field: Id) {
        ui.data_mut(|data| match list {
            Some(list) => {
                data.insert_temp(field, list);
            }
            None => data.remove::<Self>(field),
        });
    }

    /// A click takes the focus from the field before it reaches the list, so the list stays while the pointer is on it.
    pub fn is_hovered(&self) -> bool {
        self.is_hovered
    }

    /// Call it before the field is drawn, which would take the keys.
    pub fn read_keys(&mut self, ui: &Ui, offers: usize) -> Option<usize> {
        if offers == 0 {
            return None;
        }
        let pressed = |key| super::pressed(ui, Modifiers::NONE, key);
        if pressed(Key::ArrowDown) {
            self.highlighted += 1;
        }
        if pressed(Key::ArrowUp) {
            self.highlighted += offers - 1;
        }
        self.highlighted %= offers;
        if pressed(Key::Enter) { Some(self.highlighted) } else { None }
    }

    /// Gives the one that was clicked.
    pub fn show(&mut self, field: &Response, labels: &[&str]) -> Option<usize> {
        const NARROWEST: f32 = 180.0;
        const TALLEST: f32 = 250.0;
        self.is_hovered = false;
        if labels.is_empty() {
            return None;
        }
        let width = field.rect.width().max(NARROWEST);
        let popup = Popup::from_response(field).gap(2.0).width(width).layout(Layout::top_down_justified(Align::Min));
        let shown = popup.show(|ui| {
            ui.set_width(width - ui.spacing().menu_margin.sum().x);
            ui.spacing_mut().item_spacing.y = 0.0;
            let height = TALLEST.min(labels.len() as f32 * crate::ui::theme::ROW);
            let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).animated(false);
            area.show(ui, |ui| self.rows(ui, labels)).inner
        })?;
        self.is_hovered = shown.response.contains_pointer();
        shown.inner
    }

    fn rows(&self, ui: &mut Ui, labels: &[&str]) -> Option<usize> {
        let mut clicked = None;
        for (index, label) in labels.iter().enumerate() {
            let is_highlighted = index == self.highlighted;
            let button = Button::selectable(is_highlighted, *label)
                .shortcut_text(if is_highlighted { "Enter" } else { "" })
                .truncate()
                .sense(Sense::CLICK);
            let row = ui.add(button).accessible_name(*label);
            if is_highlighted && !ui.ui_contains_pointer() {
                row.scroll_to_me(None);
            }
            if row.clicked() {
                clicked = Some(index);
            }
        }
        clicked
    }
}
