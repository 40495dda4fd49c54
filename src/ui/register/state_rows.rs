//! Needs and leaves side by side, a row for each data item, with a picker under each side.

use egui::{Key, Ui};

use super::editor::FormContext;
use super::pickers::{self, REMOVE_ROOM};
use crate::facade::register::{Completion, Names, Quantity, Side, State, StateRow, Verb};
use crate::ui::icons;
use crate::ui::widgets::{self, Field};

const GAP: f32 = 4.0;
const VERB_BESIDE_NUMBER_WIDTH: f32 = 104.0;
const VERB_BESIDE_VALUE_WIDTH: f32 = 68.0;
/// Of a row's width.
const SIDE_SHARE: f32 = 0.33;

/// Until a project has more data than this, the pickers are explained.
const ITEMS_OF_A_BEGINNER: usize = 3;

/// Whose needs and leaves they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Test,
    /// It is on whichever device is prepared, and resets nothing.
    Recipe,
}

pub fn show(ui: &mut Ui, context: &FormContext, state: &mut State, owner: Owner) {
    let is_on_usual_alone = matches!(&state.devices[..], [only] if only.is_usual());
    if is_on_usual_alone && (owner == Owner::Recipe || !context.names.has_second_device) {
        ui.push_id(0usize, |ui| on_device(ui, context, state, 0, owner));
    } else {
        let mut index = 0;
        while index < state.devices.len() {
            ui.push_id(index, |ui| widgets::card(ui, |ui| device_card(ui, context, state, index)));
            index += 1;
        }
        add_device_button(ui, state, "Another device");
    }
    if owner == Owner::Test && context.names.held.iter().nth(ITEMS_OF_A_BEGINNER).is_none() {
        let help = "Type what it is, such as Contact or Language, and press Enter. A count has a number: 2 contacts. \
                    A setting has one value at a time: the language is German.";
        ui.label(egui::RichText::new(help).small().weak());
    }
    for column in ["needs", "leaves", "devices"] {
        context.show_error(ui, column);
    }
}

pub fn add_device_button(ui: &mut Ui, state: &mut State, label: &str) {
    let button = |ui: &mut Ui| ui.small_button((icons::ADD, label)).accessible_name(label).clicked();
    if ui.horizontal(button).inner {
        state.add_device();
    }
}

fn device_card(ui: &mut Ui, context: &FormContext, state: &mut State, index: usize) {
    let heading = |ui: &mut Ui| {
        widgets::sized(ui, 140.0, |ui| {
            let roles = Completion::One(&context.names.roles);
            Field::new("Device", &mut state.devices[index].device)
                .bare()
                .hint("AUX, PUT 2, Server")
                .completes(roles)
                .show(ui)
        });
        match state.devices[index].device.as_str() {
            "PUT" => widgets::quiet(ui, "the product under test"),
            "AUX" => widgets::quiet(ui, "a device that assists"),
            _ => widgets::quiet(ui, ""),
        };
        let name = format!("device {}", state.devices[index].device);
        state.devices.len() > 1 && widgets::at_right(ui, |ui| pickers::remove_button(ui, &name))
    };
    if ui.horizontal(heading).inner {
        state.devices.remove(index);
    } else {
        on_device(ui, context, state, index, Owner::Test);
    }
}

fn on_device(ui: &mut Ui, context: &FormContext, state: &mut State, index: usize, owner: Owner) {
    let on = &mut state.devices[index];
    let place = if on.is_usual() { String::new() } else { format!(" on {}", on.device) };
    let names = &*context.names;
    ui.spacing_mut().item_spacing = egui::vec2(GAP, GAP);
    let side_width = (ui.available_width() * SIDE_SHARE).floor();
    let name_width = ui.available_width() - 2.0 * side_width - REMOVE_ROOM - 3.0 * GAP;
    if !on.rows.is_empty() {
        ui.horizontal_top(|ui| {
            for (heading, width) in [("Data", name_width), ("Needs", side_width), ("Leaves", side_width)] {
                widgets::sized(ui, width, |ui| widgets::caption(ui, heading));
            }
        });
    }
    let mut number = 0;
    on.rows.retain_mut(|row| {
        number += 1;
        let line = |ui: &mut Ui| {
            widgets::sized(ui, name_width, |ui| widgets::row_label(ui, &row.name));
            for side in [Side::Needs, Side::Leaves] {
                widgets::sized(ui, side_width, |ui| ui.horizontal_top(|ui| one_side(ui, names, row, side, &place)));
            }
            pickers::remove_button(ui, &format!("{}{place}", row.name))
        };
        !ui.push_id(number, |ui| ui.horizontal_top(line).inner).inner
    });
    if on.resets {
        ui.checkbox(&mut on.resets, "Resets everything to how it was at first");
    }
    ui.columns_const(|[needs, leaves]| {
        for (ui, side) in [(needs, Side::Needs), (leaves, Side::Leaves)] {
            let label = picker_label(side, &place);
            let offers = |typed: &str| State::offers(names, side, typed, owner == Owner::Test);
            let is_left = pickers::is_left_by(ui, &label, Key::Tab);
            let hint = format!("{} {}", icons::ADD, picker_label(side, ""));
            let picker = Field::new(&label, state.devices[index].typed(side)).bare().hint(&hint);
            let lacks_value = match picker.pick(ui, offers) {
                Some(pick) => state.take(index, side, pick),
                None if is_left => state.take_typed(names, index, side),
                None => None,
            };
            if let Some(setting) = lacks_value {
                Field::ask_focus(ui, &labels(side, &setting, &place).1);
            }
        }
    });
}

/// What a screen reader calls the list and the field of one side of a row.
fn labels(side: Side, name: &str, place: &str) -> (String, String) {
    match side {
        Side::Needs => (format!("Need of {name}{place}"), format!("{name} needed{place}")),
        Side::Leaves => (format!("Leave of {name}{place}"), format!("{name} left{place}")),
    }
}

fn picker_label(side: Side, place: &str) -> String {
    match side {
        Side::Needs => format!("Add a need{place}"),
        Side::Leaves => format!("Add what it leaves{place}"),
    }
}

fn one_side(ui: &mut Ui, names: &Names, row: &mut StateRow, side: Side, place: &str) {
    let (list_label, field_label) = labels(side, &row.name, place);
    let values = Completion::One(names.values_of(&row.name));
    let is_setting = row.is_setting;
    let Quantity { verb, text } = row.side(side);
    // A setting is needed at a value or not at all, so its field alone says which.
    let has_list = !is_setting || side == Side::Leaves;
    if has_list {
        let width = match *verb {
            Verb::Value => VERB_BESIDE_VALUE_WIDTH,
            _ if verb.takes_number() => VERB_BESIDE_NUMBER_WIDTH,
            _ => ui.available_width(),
        };
        let choices = Verb::choices(side, is_setting).iter().copied();
        if widgets::sized(ui, width, |ui| widgets::combo(ui, &list_label, width, verb, choices)) {
            if verb.takes_number() && text.is_empty() {
                *text = "1".into();
            } else if *verb == Verb::Value {
                Field::ask_focus(ui, &field_label);
            }
        }
        if *verb != Verb::Value && !verb.takes_number() {
            return;
        }
    }
    let is_entered = pickers::is_left_by(ui, &field_label, Key::Enter);
    let mut field = Field::new(&field_label, text).bare();
    if is_setting {
        field = field.completes(values).hint(if *verb == Verb::Value { "Which value?" } else { "any value" });
    }
    if field.show(ui).changed() && !has_list {
        *verb = if text.is_empty() { Verb::Unsaid } else { Verb::Value };
    }
    if is_entered {
        Field::ask_focus(ui, &picker_label(side, place));
    }
}
