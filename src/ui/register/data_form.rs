//! The forms of data, setups and resources. That of a listed item begins with the tests that use it.

use egui::{Link, Ui};

use super::editor::{FormContext, ShownForm};
use super::pickers::{self, NamePicker};
use super::state_rows::{self, Owner};
use crate::facade::register::{Completion, DataForm, DataKind, NameSet};
use crate::ui::action::Action;
use crate::ui::widgets::{self, Field, Tone};

/// What the form says for one kind.
struct KindWords {
    meaning: &'static str,
    time: &'static str,
    wording: &'static str,
}

impl KindWords {
    fn of(kind: DataKind) -> Self {
        let (meaning, time, wording) = match kind {
            DataKind::Count => ("There is some number of it: contacts, e-mails.", "Time to add one", "Add {}"),
            DataKind::Setting => ("It has one value at a time: the language.", "Time to change it", "Sign in as {}"),
            DataKind::Value => (
                "One value of a setting that differs from the others: the editor page.",
                "Time to reach it",
                "Open the editor",
            ),
            DataKind::Resource => ("Equipment for all the tests.", "Time to get it ready", "Plug in the headset"),
            DataKind::Flag => ("Tests that want it at different values run apart.", "Time to set it", "Install {}"),
            DataKind::Config => {
                ("It has no value, and is made once for a run of tests.", "Time to make it", "Load the profile")
            }
        };
        Self { meaning, time, wording }
    }
}

impl ShownForm for DataForm {
    fn show(&mut self, ui: &mut Ui, context: &mut FormContext) {
        let words = KindWords::of(self.kind);
        name_and_kind(ui, context, self);
        widgets::quiet(ui, words.meaning);
        times(ui, context, self, &words);
        in_the_team(ui, context, self);
        uses(ui, context, self);
        if self.kind == DataKind::Setting && context.record.is_some() {
            values(ui, context, self);
        }
        if self.can_have_recipe() {
            recipe(ui, context, self);
        }
        widgets::section(ui, "In the guide");
        ui.columns_const(|[left, right]| {
            let label = match self.kind {
                DataKind::Count => "The act, with {} for “2 contacts”",
                DataKind::Setting | DataKind::Flag => "The act, with {} for the value",
                DataKind::Value | DataKind::Resource | DataKind::Config => "The act",
            };
            Field::new(label, &mut self.wording).hint(words.wording).show(left);
            if self.kind == DataKind::Count {
                Field::new("Several are called", &mut self.plural).hint("contacts").show(right);
            }
        });
        Field::new("How to prepare it", &mut self.description).rows(2).show(ui);
        Field::new("Feature", &mut self.feature).completes(Completion::One(&context.names.features)).show(ui);
    }
}

fn name_and_kind(ui: &mut Ui, context: &FormContext, form: &mut DataForm) {
    let names = &*context.names;
    let is_listed = context.record.is_some();
    if form.kind != DataKind::Value {
        context.field("name", "Name", &mut form.name).focus_if(context.takes_focus).show(ui);
    } else if is_listed {
        // Tests name a value by its text, so another text would be another value.
        widgets::title(ui, DataForm::name_of_value(&form.name, &form.value));
        return;
    } else {
        ui.columns_const(|[left, right]| {
            let values = Completion::One(names.values_of(&form.name));
            let setting = context.field("name", "Of the setting", &mut form.name);
            setting.completes(Completion::One(&names.settings)).focus_if(context.takes_focus).show(left);
            Field::new("Its value", &mut form.value).completes(values).show(right);
        });
    }
    let kinds: &[(DataKind, &str)] = match form.kind {
        DataKind::Count | DataKind::Setting if is_listed => {
            &[(DataKind::Count, "Count"), (DataKind::Setting, "Setting")]
        }
        DataKind::Count | DataKind::Setting | DataKind::Value => {
            &[(DataKind::Count, "Count"), (DataKind::Setting, "Setting"), (DataKind::Value, "Value of a setting")]
        }
        DataKind::Flag | DataKind::Config => &[(DataKind::Flag, "Flag"), (DataKind::Config, "Configuration")],
        DataKind::Resource => return,
    };
    ui.horizontal(|ui| {
        for &(kind, label) in kinds {
            ui.radio_value(&mut form.kind, kind, label);
        }
    });
    context.show_error(ui, "kind");
}

fn times(ui: &mut Ui, context: &FormContext, form: &mut DataForm, words: &KindWords) {
    let names = &*context.names;
    ui.columns_const(|[left, right]| {
        let hint = if form.kind == DataKind::Value { "As for its setting" } else { "57 s, 2 min, 1m 30s" };
        if context.field("add", words.time, &mut form.add).hint(hint).show(left).changed() {
            form.assumed = false;
        }
        if form.kind == DataKind::Count {
            context.field("remove", "Time to remove one", &mut form.remove).hint("30 s assumed").show(right);
        } else if form.kind == DataKind::Setting {
            let values = Completion::One(names.values_of(&form.name));
            context.field("initial", "Value at first", &mut form.initial).hint("Unknown").completes(values).show(right);
        }
    });
    if form.assumed {
        ui.horizontal_wrapped(|ui| {
            widgets::note(ui, Tone::Warning, "This time is assumed. Type the real one.");
            form.assumed = !ui.small_button("It is right").clicked();
        });
    }
    if form.kind == DataKind::Count {
        ui.columns_const(|[clear, initial, within]| {
            context.field("clear", "Time to clear all", &mut form.clear).hint("Cannot be done").show(clear);
            context.field("initial", "How many at first", &mut form.initial).hint("0").show(initial);
            let outer = context.field("within", "Lives within", &mut form.within).hint("Another count");
            outer.completes(Completion::One(&names.counts)).show(within);
        });
    } else if form.kind == DataKind::Value {
        let hint = "A wider name that tests may ask for, such as anyone";
        let known = names.values_of(&form.name);
        let picker = NamePicker { label: "Counts as", hint, column: "counts_as", known, new: Some("wider name") };
        picker.show(ui, context, &mut form.counts_as);
    }
}

fn in_the_team(ui: &mut Ui, context: &FormContext, form: &mut DataForm) {
    if form.kind == DataKind::Resource {
        context.field("units", "How many the team has", &mut form.units).hint("One for each tester").show(ui);
    } else if form.kind != DataKind::Value {
        ui.checkbox(&mut form.shared, "The whole team shares it, as on a test server")
            .on_hover_text("Where a test changes it, all the tests that name it go to one tester.");
    }
}

fn recipe(ui: &mut Ui, context: &FormContext, form: &mut DataForm) {
    widgets::section(ui, "Recipe");
    widgets::quiet(ui, "What preparing it needs and leaves: to add a user, sign in as admin.");
    state_rows::show(ui, context, &mut form.recipe, Owner::Recipe);
    let named = form.recipe.named_data();
    pickers::new_times(ui, context, &named, &mut form.new_times);
    let mut names = NameSet::default();
    for (name, _) in &named {
        names.add(name);
    }
    form.new_times.keep_only(|name| names.contains(name));
}

fn uses(ui: &mut Ui, context: &mut FormContext, form: &DataForm) {
    let Some(record) = context.record else { return };
    let made = context.scene.view(context.uses, record, move |project| (record, project.uses_of(record)));
    let Some((_, uses)) = made.as_deref().filter(|(of, _)| *of == record) else { return };
    widgets::section(ui, "In the tests");
    let mut lists = vec![("Needed by", &uses.needed_by)];
    match form.kind {
        DataKind::Count => lists.extend([
            ("Need none", &uses.none_needed_by),
            ("Made by", &uses.made_by),
            ("Destroyed by", &uses.destroyed_by),
        ]),
        DataKind::Setting => lists.extend([("Set by", &uses.made_by), ("Lost by", &uses.destroyed_by)]),
        DataKind::Value => lists.extend([("Set by", &uses.made_by), ("Changed by", &uses.destroyed_by)]),
        DataKind::Resource | DataKind::Flag | DataKind::Config => {}
    }
    for (heading, tests) in lists {
        if let Some(test) = links(ui, heading, tests, |test| context.names.title_of(test)) {
            context.scene.ask(Action::ShowTest(test.clone()));
        }
    }
    if !uses.recipes.is_empty()
        && let Some(name) = links(ui, "In recipes of", &uses.recipes, |_| "")
    {
        context.scene.ask(Action::ShowData(context.names.kind_of(name).unwrap_or_default(), name.clone()));
    }
}

fn values(ui: &mut Ui, context: &mut FormContext, form: &DataForm) {
    let values: Vec<String> = context.names.values_of(&form.name).iter().cloned().collect();
    if let Some(value) = links(ui, "Values", &values, |_| "Give it a time, a recipe or a wider name of its own") {
        context.scene.ask(Action::ShowData(DataKind::Value, DataForm::name_of_value(&form.name, value)));
    }
}

/// Gives the name that was clicked.
fn links<'a, 't>(ui: &mut Ui, heading: &str, names: &'a [String], tip: impl Fn(&str) -> &'t str) -> Option<&'a String> {
    const HEADING_WIDTH: f32 = 84.0;
    const MOST_SHOWN: usize = 30;
    let mut clicked = None;
    let all = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (index, name) in names.iter().enumerate().take(MOST_SHOWN) {
            let comma = if index + 1 < names.len() { "," } else { "" };
            let mut link = ui.add(Link::new(format!("{name}{comma}"))).accessible_name(name);
            if !tip(name).is_empty() {
                link = link.on_hover_text(tip(name));
            }
            if link.clicked() {
                clicked = Some(name);
            }
        }
        if names.is_empty() {
            widgets::quiet(ui, "none");
        } else if names.len() > MOST_SHOWN {
            widgets::quiet(ui, format!("and {} more", names.len() - MOST_SHOWN));
        }
    };
    ui.horizontal_top(|ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        widgets::sized(ui, HEADING_WIDTH, |ui| widgets::quiet(ui, heading));
        ui.vertical(|ui| ui.horizontal_wrapped(all));
    });
    clicked
}
