//! The form of a test case, from what is filled in most to what is filled in least.

use egui::Ui;

use super::editor::{FormContext, ShownForm};
use super::state_rows::{self, Owner};
use super::{pickers, steps};
use crate::facade::register::{Completion, NameSet, TestForm};
use crate::ui::widgets::{self, Field, Tone};

impl ShownForm for TestForm {
    fn show(&mut self, ui: &mut Ui, context: &mut FormContext) {
        prose(ui, context, self);
        widgets::section(ui, "What it needs and leaves");
        state(ui, context, self);
        if context.record.is_some() && !self.preconditions.is_empty() {
            ui.checkbox(&mut self.surveyed, "These say all that the preconditions do").on_hover_text(
                "Until this is ticked, each line of the preconditions is planned for too, as a need of its own.",
            );
        }
        widgets::section(ui, "Steps");
        ui.scope(|ui| steps::show(ui, context, &mut self.steps));
        steps::propose_split(ui, self);
        steps::after_opening(ui, self);
        ui.columns_const(|[left, right]| {
            duration(left, context, self);
            priority(right, context, self);
        });
        widgets::section(ui, "Setups and equipment");
        pickers::setups(ui, context, &mut self.setups);
        pickers::resources(ui, context, &mut self.resources);
        pickers::new_times(ui, context, &self.named_setups_and_resources(), &mut self.new_times);
        if self.state.devices.len() == 1 && !context.names.has_second_device {
            state_rows::add_device_button(ui, &mut self.state, "It uses a second device");
        }
        widgets::section(ui, "Among other tests");
        among_others(ui, context, self);
        widgets::section(ui, "More");
        more(ui, context, self);
        forget_unused_times(self);
    }
}

fn prose(ui: &mut Ui, context: &FormContext, form: &mut TestForm) {
    if form.changed {
        ui.horizontal_wrapped(|ui| {
            widgets::note(ui, Tone::Warning, "An import changed its preconditions.");
            form.changed = !ui.small_button("I have looked").clicked();
        });
    }
    ui.columns_const(|[left, right]| {
        context.field("id", "Id", &mut form.id).show(left);
        suite(right, context, form);
    });
    let description = context.field("description", "Description", &mut form.description);
    description.hint(example(context, "Delete a contact")).focus_if(context.takes_focus).show(ui);
    if context.record.is_some() && !form.summary.is_empty() {
        // What a source says here is often what the needs are read from.
        ui.add(egui::Label::new(egui::RichText::new(&form.summary).weak()).truncate());
    }
    Field::new("Preconditions, in words", &mut form.preconditions).rows(1).show(ui);
}

/// In the empty field of a listed test, an example could be taken for its text.
fn example(context: &FormContext, text: &'static str) -> &'static str {
    if context.record.is_none() { text } else { "" }
}

pub fn state(ui: &mut Ui, context: &FormContext, form: &mut TestForm) {
    if form.drafted {
        ui.horizontal_wrapped(|ui| {
            widgets::note(ui, Tone::Warning, "Drafted, and not confirmed yet.");
            form.drafted = !ui.small_button("They are right").clicked();
        });
    }
    state_rows::show(ui, context, &mut form.state, Owner::Test);
    pickers::new_times(ui, context, &form.state.named_data(), &mut form.new_times);
}

pub fn forget_unused_times(form: &mut TestForm) {
    let mut named = NameSet::default();
    for (name, _) in form.state.named_data().iter().chain(&form.named_setups_and_resources()) {
        named.add(name);
    }
    form.new_times.keep_only(|name| named.contains(name));
}

pub fn suite(ui: &mut Ui, context: &FormContext, form: &mut TestForm) {
    let suites = Completion::One(&context.names.suites);
    Field::new("Suite", &mut form.suite).hint(example(context, "Shop > Cart")).completes(suites).show(ui);
}

pub fn cluster(ui: &mut Ui, context: &FormContext, form: &mut TestForm) {
    let clusters = Completion::One(&context.names.clusters);
    Field::new("Cluster", &mut form.cluster).hint("Tests that are not parted").completes(clusters).show(ui);
}

pub fn duration(ui: &mut Ui, context: &FormContext, form: &mut TestForm) {
    context.field("duration", "Time for the steps", &mut form.duration).hint("5 min assumed").show(ui);
}

pub fn priority(ui: &mut Ui, context: &FormContext, form: &mut TestForm) {
    context.field("priority", "Priority", &mut form.priority).hint("1; higher is more important").show(ui);
}

pub fn must(ui: &mut Ui, form: &mut TestForm) {
    ui.checkbox(&mut form.must, "Must run, however little time there is");
}

fn among_others(ui: &mut Ui, context: &FormContext, form: &mut TestForm) {
    pickers::runs_after(ui, context, &mut form.after);
    if !form.after.names.is_empty() || !form.wait.is_empty() {
        let wait = context.field("wait", "Wait after those have ended", &mut form.wait);
        wait.hint("Such as 30 min for a mail. Other tests fill the wait.").show(ui);
    }
    if !form.continues.is_empty() {
        widgets::quiet(ui, format!("It was split from {}. Results count them as one case.", form.continues));
    }
    cluster(ui, context, form);
    must(ui, form);
}

fn more(ui: &mut Ui, context: &FormContext, form: &mut TestForm) {
    pickers::covers(ui, context, &mut form.covers);
    Field::new("Feature", &mut form.feature).completes(Completion::One(&context.names.features)).show(ui);
    Field::new("Summary", &mut form.summary).rows(1).show(ui);
    if !form.fields.is_empty() {
        widgets::section(ui, "From its source");
    }
    for (heading, text) in &form.fields {
        widgets::labelled(ui, heading, |ui| ui.add(egui::Label::new(text).selectable(true)));
    }
}
