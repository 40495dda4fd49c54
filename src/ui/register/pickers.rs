//! Lists of names that are added to by picking, and the times of data that is made on the way.

use egui::{Button, Key, Sense, Ui};

use super::editor::FormContext;
use crate::facade::register::{Completion, DataKind, NameSet, NewTimes, PickedNames, PickedSetups};
use crate::ui::icons;
use crate::ui::widgets::{self, Field};

/// Call it before the field is drawn, which takes the key.
pub fn is_left_by(ui: &Ui, label: &str, key: Key) -> bool {
    let id = Field::id(ui, label);
    ui.memory(|memory| memory.has_focus(id)) && ui.input(|input| input.key_pressed(key) && !input.modifiers.command)
}

pub struct NamePicker<'a> {
    pub label: &'a str,
    pub hint: &'a str,
    pub column: &'a str,
    pub known: &'a NameSet,
    /// What a name that is not known becomes. With none, the names are those of tests.
    pub new: Option<&'a str>,
}

impl NamePicker<'_> {
    pub fn show(self, ui: &mut Ui, context: &FormContext, picked: &mut PickedNames) {
        let offers = |typed: &str| match self.new {
            Some(noun) => PickedNames::offers(self.known, noun, typed),
            None => PickedNames::test_offers(&context.names, typed),
        };
        let is_left = is_left_by(ui, self.label, Key::Tab);
        if let Some(names) = context.field(self.column, self.label, &mut picked.typed).hint(self.hint).pick(ui, offers)
        {
            picked.take(names);
        }
        if is_left {
            picked.take_typed();
        }
        if !picked.names.is_empty() {
            ui.horizontal_wrapped(|ui| picked.names.retain(|name| !removable_chip(ui, name)));
        }
    }
}

/// Says whether it was clicked.
fn removable_chip(ui: &mut Ui, name: &str) -> bool {
    let chip = Button::new((name, icons::REMOVE)).small().corner_radius(9).wrap_mode(egui::TextWrapMode::Extend);
    ui.add(chip).accessible_name(format!("Take out {name}")).on_hover_text("Take it out").clicked()
}

pub fn setups(ui: &mut Ui, context: &FormContext, setups: &mut PickedSetups) {
    const LABEL: &str = "Setups";
    let value_label = |name: &str| format!("Value of {name}");
    let names = &*context.names;
    let is_left = is_left_by(ui, LABEL, Key::Tab);
    let picker = context.field("setups", LABEL, &mut setups.typed).hint("Done once before a run, such as the database");
    if let Some(rows) = picker.pick(ui, |typed| PickedSetups::offers(names, typed)) {
        if let Some(row) = rows.iter().find(|row| row.value.as_deref() == Some("")) {
            Field::ask_focus(ui, &value_label(&row.name));
        }
        setups.take(rows);
    }
    if is_left {
        setups.take_typed();
    }
    setups.rows.retain_mut(|row| {
        let line = |ui: &mut Ui| {
            let half = (ui.available_width() - REMOVE_ROOM) / 2.0 - ui.spacing().item_spacing.x;
            widgets::sized(ui, half, |ui| widgets::row_label(ui, &row.name));
            widgets::sized(ui, half, |ui| {
                if let Some(value) = &mut row.value {
                    let values = Completion::One(names.values_of_flag(&row.name));
                    Field::new(&value_label(&row.name), value).bare().hint("Its value").completes(values).show(ui);
                }
            });
            remove_button(ui, &row.name)
        };
        !ui.horizontal_top(line).inner
    });
}

/// The width of [`remove_button`].
pub const REMOVE_ROOM: f32 = 20.0;

/// At the end of a row.
pub fn remove_button(ui: &mut Ui, name: &str) -> bool {
    let button = Button::new(icons::REMOVE).frame(false).sense(Sense::click());
    let response = ui.add_sized([REMOVE_ROOM, crate::ui::theme::ROW], button);
    response.accessible_name(format!("Take out {name}")).on_hover_text("Take it out").clicked()
}

pub fn resources(ui: &mut Ui, context: &FormContext, picked: &mut PickedNames) {
    let known = &context.names.resources;
    let hint = "Equipment, such as a headset";
    NamePicker { label: "Resources", hint, column: "resources", known, new: Some("resource") }
        .show(ui, context, picked);
}

pub fn runs_after(ui: &mut Ui, context: &FormContext, picked: &mut PickedNames) {
    let known = &context.names.tests;
    let hint = "Tests that must come first";
    NamePicker { label: "Runs after", hint, column: "after", known, new: None }.show(ui, context, picked);
}

pub fn covers(ui: &mut Ui, context: &FormContext, picked: &mut PickedNames) {
    let known = &context.names.covers;
    let picker =
        NamePicker { label: "Covers requirements", hint: "REQ-12", column: "covers", known, new: Some("requirement") };
    picker.show(ui, context, picked);
}

/// Asks for the times of what `named` has and the project lacks.
pub fn new_times(ui: &mut Ui, context: &FormContext, named: &[(String, DataKind)], times: &mut NewTimes) {
    let mut asked = NameSet::default();
    for (name, kind) in named {
        if context.names.is_listed(name) || asked.contains(name) {
            continue;
        }
        asked.add(name);
        let mut typed = times.get(name);
        let label = match kind {
            DataKind::Count => format!("New: time to add one “{name}”"),
            DataKind::Setting | DataKind::Value => format!("New: time to change “{name}”"),
            DataKind::Resource => format!("New: time to get “{name}” ready"),
            DataKind::Flag | DataKind::Config => format!("New: time to set up “{name}”"),
        };
        ui.columns_const(|[add, remove]| {
            Field::new(&label, &mut typed.add).hint("30 s assumed").show(add);
            if *kind == DataKind::Count {
                Field::new(&format!("Time to remove one “{name}”"), &mut typed.remove)
                    .hint("30 s assumed")
                    .show(remove);
            }
        });
        times.set(name, typed);
    }
    if asked.iter().next().is_some() {
        context.show_error(ui, NewTimes::COLUMN);
    }
}
