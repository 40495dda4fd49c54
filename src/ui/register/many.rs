//! One change to all the selected rows.

use std::collections::BTreeSet;

use egui::Ui;

use crate::facade::{Edit, Id, ManyTests, TestField as F, counted};
use crate::ui::action::{Action, Scene};
use crate::ui::names::Completion;
use crate::ui::widgets::{self, Field};

const CHANGES: [(F, &str, &str); 11] = [
    (F::Needs, "Add a need", "at least 2 Email"),
    (F::Leaves, "Add what they leave", "+1 Email"),
    (F::Setups, "Add a flag or a configuration", "Browser = Firefox"),
    (F::Resources, "Add a resource", "Headset"),
    (F::Covers, "Add a requirement", "REQ-12"),
    (F::Cluster, "Set the cluster", "Empty for none"),
    (F::Suite, "Set the suite", "Checkout"),
    (F::Duration, "Set the duration", "2 min"),
    (F::Priority, "Set the priority", "Higher for more important"),
    (F::Must, "Set whether they must run", "yes or no"),
    (F::Changed, "Set whether they are to review", "yes or no"),
];

#[derive(Default)]
pub struct ManyForm {
    change: usize,
    text: String,
}

impl ManyForm {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, selection: &mut BTreeSet<Id>, noun: &str) {
        ui.label(widgets::strong(
            ui,
            format!("{} selected", counted(selection.len(), if noun == "test" { noun } else { "row" })),
        ));
        if selection.first().is_some_and(|&id| scene.project.tests.get(id).is_some()) {
            self.change_tests(ui, scene, selection);
        }
        ui.horizontal(|ui| {
            if ui.button("Remove them").clicked() {
                scene.ask(Edit::remove(std::mem::take(selection).into_iter().collect()));
            }
            if ui.button("Select none").clicked() {
                selection.clear();
            }
        });
    }

    fn change_tests(&mut self, ui: &mut Ui, scene: &mut Scene, selection: &BTreeSet<Id>) {
        widgets::choice(ui, "Change", &mut self.change, CHANGES.iter().map(|change| change.1).enumerate());
        let ((field, _, hint), names) = (CHANGES[self.change], &*scene.names);
        let value = Field::new("Value", &mut self.text).hint(hint);
        match field {
            F::Needs | F::Leaves => value.completes(Completion::Entries(names)),
            F::Setups => value.completes(Completion::Setups(names)),
            F::Resources => value.completes(Completion::List(&names.resources)),
            F::Covers => value.completes(Completion::List(&names.covers)),
            F::Cluster => value.completes(Completion::One(&names.clusters)),
            F::Suite => value.completes(Completion::One(&names.suites)),
            _ => value,
        }
        .show(ui);
        if widgets::primary(ui, "Apply to all") {
            scene.ask(Edit::change_many(ManyTests {
                tests: selection.iter().copied().collect(),
                field,
                text: self.text.clone(),
            }));
        }
        ui.separator();
        if ui.button("Prioritize these").clicked() {
            let tests = selection.iter().filter_map(|&id| Some(scene.project.tests.get(id)?.id.clone())).collect();
            scene.ask(Action::Prioritize { tests: Some(tests), start: None });
        }
    }
}
