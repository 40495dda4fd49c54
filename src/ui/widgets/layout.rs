//! Panels, cards and scrolling: where a screen's parts stand.

use egui::{Align, Frame, Layout, Margin, Panel, Ui};

use crate::ui::theme::palette;

const PADDING: i8 = 12;

pub fn side_frame(ui: &Ui) -> Frame {
    Frame::new().fill(palette(ui).panel).inner_margin(PADDING)
}

/// What is left of the window.
pub fn page(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(palette(ui).page).inner_margin(PADDING);
    egui::CentralPanel::default().frame(frame).show(ui, content);
}

pub fn side(ui: &mut Ui, panel: Panel, width: f32, content: impl FnOnce(&mut Ui)) {
    const LARGEST_SHARE: f32 = 0.6;
    const NARROWEST: f32 = 240.0;
    let widest = ui.available_width() * LARGEST_SHARE;
    let panel = panel.frame(side_frame(ui)).default_size(width.min(widest)).size_range(widest.min(NARROWEST)..=widest);
    panel.show(ui, |ui| {
        ui.take_available_width();
        content(ui);
    });
}

/// A strip under the rest of `ui`.
pub fn footer(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().inner_margin(Margin { top: 10, ..Margin::ZERO }).outer_margin(Margin::ZERO);
    Panel::bottom("footer").frame(frame).resizable(false).show(ui, content);
}

pub fn scroll(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().inner_margin(Margin { right: 8, bottom: 8, left: 1, top: 0 });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| frame.show(ui, content));
}

pub fn card(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    Frame::new().stroke((1.0, palette(ui).line)).corner_radius(6).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        content(ui);
    });
}

/// The rest of a row, filled from its right end.
pub fn at_right<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::right_to_left(Align::Center), content).inner
}

pub fn labelled<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    let stacked = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        super::caption(ui, label);
        content(ui)
    };
    ui.vertical(stacked).inner
}

/// A cell of a row, as wide as this whatever it holds.
pub fn sized<T>(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui) -> T) -> T {
    let width = width.max(1.0);
    let cell = |ui: &mut Ui| {
        ui.set_width(width);
        content(ui)
    };
    ui.allocate_ui_with_layout(egui::vec2(width, crate::ui::theme::ROW), Layout::top_down(Align::Min), cell).inner
}
