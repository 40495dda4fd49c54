//! One of several values, or a number. A function that gives a `bool` says whether the choice changed.

use std::ops::RangeInclusive;

use egui::Ui;

use super::labelled;
use crate::ui::theme::ROW;

pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, all: &[(T, &str)]) -> bool {
    let before = *chosen;
    let usual_spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0);
    for &(tab, name) in all {
        ui.selectable_value(chosen, tab, name);
    }
    ui.spacing_mut().item_spacing.x = usual_spacing;
    *chosen != before
}

pub fn combo<T: Clone + PartialEq, S: AsRef<str>>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    chosen: &mut T,
    all: impl IntoIterator<Item = (T, S)>,
) -> bool {
    let before = chosen.clone();
    let all: Vec<(T, S)> = all.into_iter().collect();
    let shown = match all.iter().find(|(value, _)| value == chosen) {
        Some((_, label)) => label.as_ref(),
        None => "",
    };
    let font = egui::TextStyle::Button.resolve(ui.style());
    let spacing = ui.spacing();
    let room =
        width.max(ui.available_width()) - 2.0 * spacing.button_padding.x - spacing.icon_width - spacing.icon_spacing;
    let shown = super::cut_in_the_middle(ui, shown, &font, room).unwrap_or_else(|| shown.to_owned());
    let list = egui::ComboBox::from_id_salt(name).width(width).truncate().selected_text(shown).show_ui(ui, |ui| {
        for (value, label) in &all {
            if ui.selectable_value(chosen, value.clone(), label.as_ref()).clicked() {
                // A choice by keyboard is no click, and would leave the list open.
                ui.close();
            }
        }
    });
    list.response.accessible_name(name);
    *chosen != before
}

/// A drop-down list under its label.
pub fn choice<T: Clone + PartialEq, S: AsRef<str>>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut T,
    all: impl IntoIterator<Item = (T, S)>,
) -> bool {
    labelled(ui, label, |ui| combo(ui, label, ui.available_width(), chosen, all))
}

pub fn number<T: egui::emath::Numeric>(ui: &mut Ui, label: &str, value: &mut T, range: RangeInclusive<T>) {
    let step_a_point = if T::INTEGRAL { 0.2 } else { 0.005 };
    let drag = egui::DragValue::new(value).range(range).speed(step_a_point);
    // Otherwise two is shown as 2.000, which is two thousand to many.
    let drag = drag.custom_formatter(|value, _| ((value * 1000.0).round() / 1000.0).to_string());
    labelled(ui, label, |ui| ui.add_sized([ui.available_width(), ROW], drag).accessible_name(label));
}
