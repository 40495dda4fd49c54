//! One change to all the selected rows. For tests, it is filled in as that part of a test's form.

use std::collections::BTreeSet;

use egui::Ui;

use super::editor::{self, FormContext};
use super::{pickers, test_form};
use crate::facade::register::{Listing, SharedChange, TestForm};
use crate::facade::{Edit, FieldError, Id, counted};
use crate::ui::action::{Action, Scene, View};
use crate::ui::session::Ticket;
use crate::ui::widgets;

const CHANGES: [(SharedChange, &str); 11] = [
    (SharedChange::State, "Add needs and leaves"),
    (SharedChange::Setups, "Add setups"),
    (SharedChange::Resources, "Add resources"),
    (SharedChange::After, "Add tests that they run after"),
    (SharedChange::Covers, "Add requirements"),
    (SharedChange::Cluster, "Set the cluster"),
    (SharedChange::Suite, "Set the suite"),
    (SharedChange::Duration, "Set the time for the steps"),
    (SharedChange::Priority, "Set the priority"),
    (SharedChange::Must, "Set whether they must run"),
    (SharedChange::Changed, "Set whether they are to review"),
];

#[derive(Default)]
pub struct ManyForm {
    change: SharedChange,
    form: TestForm,
    errors: Vec<FieldError>,
    /// With how many tests are changed.
    applying: Option<(Ticket, usize)>,
}

impl ManyForm {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, selection: &mut BTreeSet<Id>, listing: Listing) {
        if let Some((ticket, tests)) = self.applying.take_if(|(ticket, _)| ticket.outcome().is_some())
            && let Some(Ok(_)) = ticket.outcome()
        {
            self.form = TestForm::default();
            scene.ask(Action::Say(format!("Changed {}", counted(tests, "test"))));
        }
        let is_of_tests = listing == Listing::Tests;
        widgets::footer(ui, |ui| {
            editor::show_first_error(ui, &self.errors);
            ui.horizontal_wrapped(|ui| self.buttons(ui, scene, selection, is_of_tests));
        });
        let selected = counted(selection.len(), if is_of_tests { "test" } else { "row" });
        ui.label(widgets::strong(ui, format!("{selected} selected")));
        if is_of_tests {
            widgets::scroll(ui, |ui| self.fields(ui, scene));
        }
    }

    fn buttons(&mut self, ui: &mut Ui, scene: &mut Scene, selection: &mut BTreeSet<Id>, is_of_tests: bool) {
        if is_of_tests && widgets::primary(ui, "Apply to all") {
            self.errors.clear();
            match scene.project.change_tests(selection.iter().copied().collect(), self.change, &self.form) {
                Ok(edit) => self.applying = Some((scene.edit(edit), selection.len())),
                Err(errors) => self.errors = errors,
            }
        }
        if is_of_tests && ui.button("Prioritize these").clicked() {
            let tests = scene.project.ids_of_tests(|record| selection.contains(&record));
            scene.ask(Action::Prioritize { tests: Some(tests), start: None });
        }
        if ui.button("Remove them").clicked() {
            scene.ask(Edit::remove(std::mem::take(selection).into_iter().collect()));
        }
        if ui.button("Select none").clicked() {
            selection.clear();
        }
    }

    fn fields(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if widgets::choice(ui, "Change", &mut self.change, CHANGES) {
            self.form = TestForm::default();
            self.errors.clear();
        }
        let context = &FormContext {
            names: scene.names.clone(),
            scene,
            errors: &self.errors,
            record: None,
            takes_focus: false,
            uses: &mut View::default(),
        };
        let form = &mut self.form;
        match self.change {
            SharedChange::State => test_form::state(ui, context, form),
            SharedChange::Setups => pickers::setups(ui, context, &mut form.setups),
            SharedChange::Resources => pickers::resources(ui, context, &mut form.resources),
            SharedChange::After => pickers::runs_after(ui, context, &mut form.after),
            SharedChange::Covers => pickers::covers(ui, context, &mut form.covers),
            SharedChange::Cluster => test_form::cluster(ui, context, form),
            SharedChange::Suite => test_form::suite(ui, context, form),
            SharedChange::Duration => test_form::duration(ui, context, form),
            SharedChange::Priority => test_form::priority(ui, context, form),
            SharedChange::Must => test_form::must(ui, form),
            SharedChange::Changed => {
                ui.checkbox(&mut form.changed, "To review, since an import changed the preconditions");
            }
        }
        pickers::new_times(ui, context, &form.named_setups_and_resources(), &mut form.new_times);
        test_form::forget_unused_times(form);
    }
}
