//! The Survey screen: phrases first, then what tests leave, then a check.

mod answer;
mod leaves;
mod phrases;

use egui::{Panel, Ui};

use super::action::{Action, Scene, View};
use super::widgets::{self, Table};
use crate::facade::checks::{self, About, Finding};

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Tab {
    #[default]
    Needs,
    Leaves,
    Check,
}

#[derive(Default)]
pub struct SurveyScreen {
    tab: Tab,
    phrases: phrases::Phrases,
    leaves: leaves::Leaves,
    findings: View<(), Vec<Finding>>,
}

impl SurveyScreen {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        Panel::top("tabs").frame(egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(12)).show(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::title(ui, "Survey");
                widgets::tabs(
                    ui,
                    &mut self.tab,
                    &[(Tab::Needs, "What tests need"), (Tab::Leaves, "What they leave"), (Tab::Check, "Check")],
                );
            });
        });
        match self.tab {
            Tab::Needs => self.phrases.show(ui, scene),
            Tab::Leaves => widgets::page(ui, |ui| self.leaves.show(ui, scene)),
            Tab::Check => widgets::page(ui, |ui| self.check(ui, scene)),
        }
    }

    fn check(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let Some(findings) = scene.view(&mut self.findings, (), |project| checks::findings(project)) else { return };
        if findings.is_empty() {
            return widgets::empty(
                ui,
                "Nothing looks wrong",
                "All the data that tests need has a time, and no two names are nearly the same.",
            );
        }
        Table::new("findings", &[("Name", -1.0), ("What looks wrong", -2.0), ("", 70.0)]).show(
            ui,
            findings.len(),
            |ui, row, column| {
                let Finding { about, name, says } = &findings[row];
                match (column, about) {
                    (0 | 1, _) => widgets::cell(ui, [name, says][column]),
                    _ if !ui.button("Open").accessible_name(format!("Open {name}")).clicked() => {}
                    (_, About::Data(kind)) => scene.ask(Action::ShowData(*kind, name.clone())),
                    (_, About::Test) => scene.ask(Action::ShowTest(name.clone())),
                }
            },
        );
    }
}
