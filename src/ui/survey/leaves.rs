//! What tests seem to leave behind, to confirm in bulk.

use std::collections::HashSet;

use egui::Ui;

use crate::facade::leaves::{LeftBehind, proposals};
use crate::facade::{Edit, Id, counted};
use crate::ui::action::{Scene, View};
use crate::ui::widgets::{self, Table};

#[derive(Default)]
pub struct Leaves {
    proposals: View<(), Vec<LeftBehind>>,
    data: String,
    /// By test and data item.
    unticked: HashSet<(Id, String)>,
}

impl Leaves {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let Some(all) = scene.view(&mut self.proposals, (), |project| proposals(project)) else { return };
        let items: Vec<&[LeftBehind]> = all.chunk_by(|a, b| a.entry.name == b.entry.name).collect();
        let Some(&shown) = items.iter().find(|item| item[0].entry.name == self.data.as_str()).or(items.first()) else {
            let advice = "Once tests need data, those whose steps seem to create, delete or change it show here. You can also type what a test leaves in its form.";
            return widgets::empty(ui, "Nothing to propose", advice);
        };
        self.data = shown[0].entry.name.to_string();
        let key = |proposal: &LeftBehind| (proposal.test, proposal.entry.name.to_string());
        widgets::quiet(
            ui,
            "These are proposals, from the tests' own words. They change no plan until you accept them.",
        );
        ui.horizontal_wrapped(|ui| {
            let names = items
                .iter()
                .map(|item| (item[0].entry.name.to_string(), format!("{} ({})", item[0].entry.name, item.len())));
            widgets::combo(ui, "Data item", 260.0, &mut self.data, names);
            let (ticked, unticked): (Vec<_>, Vec<_>) = shown.iter().partition(|it| !self.unticked.contains(&key(it)));
            let label = match (ticked.len(), unticked.len()) {
                (accepted, 0) => format!("Accept for {}", counted(accepted, "test")),
                (0, declined) => format!("Decline for {}", counted(declined, "test")),
                (accepted, declined) => format!("Accept {accepted}, decline {declined}"),
            };
            if widgets::primary(ui, &label) {
                let [accepted, declined] = [&ticked, &unticked].map(|part| part.iter().copied().cloned().collect());
                scene.ask(Edit::decide_leaves(accepted, declined));
            }
            if ui.button(if ticked.is_empty() { "Tick all" } else { "Tick none" }).clicked() {
                shown.iter().for_each(|it| {
                    _ = if ticked.is_empty() { self.unticked.remove(&key(it)) } else { self.unticked.insert(key(it)) }
                });
            }
        });
        let columns = [("Test", 100.0), ("Description", -2.0), ("Would leave", -1.2), ("Because it says", -3.0)];
        Table::new("leaves", &columns).show(ui, shown.len(), |ui, row, column| {
            let (proposal, Some(test)) = (&shown[row], scene.project.tests.get(shown[row].test)) else { return };
            match column {
                0 if ui.checkbox(&mut !self.unticked.contains(&key(proposal)), &test.id).changed() => {
                    _ = self.unticked.remove(&key(proposal)) || self.unticked.insert(key(proposal))
                }
                0 => {}
                _ => widgets::cell(ui, [&test.description, &proposal.entry.to_string(), &proposal.because][column - 1]),
            }
        });
    }
}
