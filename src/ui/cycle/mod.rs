//! The Cycle screen: can we ship? A cycle's totals, its tests against its environments, its testers and its defects.

mod details;
mod execution;
mod form;
pub mod from_plan;
mod hand_back;
mod matrix;
mod record;
mod release;
mod rename;
mod share;
mod totals;

use std::path::Path;

use egui::{Panel, Ui};

use super::action::{Action, Scene, View};
use super::dialogs::AskPath;
use super::widgets::{self, Tone};
use crate::facade::cycle::{CycleForm, Overview, RemovedCycle, ReportRequest, Status};
use crate::facade::{Edit, Result};
use form::{Closed, FormDialog};
use hand_back::HandBackDialog;
use record::RecordDialog;
use rename::{RemoveDialog, RenameDialog};
use share::ShareDialog;

pub fn tone_of(status: Status) -> Tone {
    match status {
        Status::Fail => Tone::Bad,
        Status::Blocked => Tone::Warning,
        Status::NotRun | Status::Skip => Tone::Plain,
        Status::Pass => Tone::Good,
    }
}

pub fn status_chip(ui: &mut Ui, status: Status) {
    widgets::chip(ui, tone_of(status), status.word());
}

pub fn ask_for_report(scene: &Scene, request: ReportRequest) -> AskPath {
    const REPORTS: [(&str, &str); 4] =
        [("html", "Web page"), ("xlsx", "Workbook"), ("csv", "CSV"), ("xml", "JUnit XML")];
    let (project, project_file) = (scene.project.clone(), scene.path.clone());
    let name = request.cycle.clone();
    let save = move |path: &Path| project.cycle_report(&request)?.save(path, &project_file);
    AskPath::write("Write the report", &name, &REPORTS, save)
}

enum Dialog {
    Form(Box<FormDialog>),
    Rename(RenameDialog),
    Remove(RemoveDialog),
    Share(ShareDialog),
    HandBack(HandBackDialog),
    Record(Box<RecordDialog>),
}

impl Dialog {
    fn form(form: CycleForm) -> Self {
        Self::Form(Box::new(FormDialog::new(form)))
    }
}

#[derive(Default, Clone, PartialEq)]
enum Against {
    #[default]
    TheOneBefore,
    Nothing,
    Cycle(String),
}

#[derive(Default)]
pub struct CycleScreen {
    /// Empty for the newest.
    cycle: String,
    against: Against,
    names: View<(), Vec<String>>,
    removed: View<(), Vec<RemovedCycle>>,
    overview: View<ReportRequest, Result<Overview>>,
    release: release::ReleasePanel,
    matrix: matrix::Matrix,
    details: details::Details,
    dialog: Option<Dialog>,
}

impl CycleScreen {
    pub fn select(&mut self, cycle: String) {
        self.cycle = cycle;
        self.against = Against::TheOneBefore;
    }

    /// Says whether a dialog has a use for the file.
    pub fn fill_path(&mut self, path: &Path) -> bool {
        match &mut self.dialog {
            Some(Dialog::HandBack(dialog)) => dialog.fill_path(path),
            Some(Dialog::Record(dialog)) => dialog.fill_path(path),
            _ => return false,
        }
        true
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.show_dialog(ui, scene);
        let Some(names) = scene.view(&mut self.names, (), |project| project.cycle_names()) else {
            return widgets::page(ui, |_| {});
        };
        if names.is_empty() {
            return widgets::page(ui, |ui| self.welcome(ui, scene));
        }
        let request = self.request(&names);
        let asked = request.clone();
        let overview = scene.view(&mut self.overview, request.clone(), move |project| project.cycle_overview(&asked));
        let overview = overview.as_deref().and_then(|overview| overview.as_ref().ok());
        if self.release.show_dialog(ui.ctx(), scene, &request.cycle) {
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        }
        if let Some(overview) = overview {
            widgets::side(ui, Panel::right("details"), 330.0, |ui| {
                widgets::scroll(ui, |ui| self.details.show(ui, scene, overview, &mut self.matrix.selected));
            });
        }
        widgets::page(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                self.choose_cycles(ui, scene, &names, &request);
                self.removed_cycles(ui, scene);
            });
            if let Some(overview) = overview {
                ui.horizontal_wrapped(|ui| self.actions(ui, scene, overview, &request));
                self.release.head(ui, &overview.release);
                totals::show(ui, overview, &mut self.matrix.selected);
                if self.release.tabs(ui, scene, &overview.name, &overview.release) {
                    self.matrix.show(ui, overview);
                }
            }
        });
    }

    fn show_dialog(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let stays_open = match &mut self.dialog {
            None => return,
            Some(Dialog::Share(dialog)) => dialog.show(ui.ctx(), scene),
            Some(Dialog::HandBack(dialog)) => dialog.show(ui.ctx(), scene),
            Some(Dialog::Record(dialog)) => dialog.show(ui.ctx(), scene),
            Some(Dialog::Remove(dialog)) => dialog.show(ui.ctx(), scene),
            Some(Dialog::Form(dialog)) => {
                let closed = dialog.show(ui.ctx(), scene);
                self.select_if_saved(closed)
            }
            Some(Dialog::Rename(dialog)) => {
                let closed = dialog.show(ui.ctx(), scene);
                self.select_if_saved(closed)
            }
        };
        if stays_open {
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        } else {
            self.dialog = None;
        }
    }

    /// Says whether the dialog stays open.
    fn select_if_saved(&mut self, closed: Option<Closed>) -> bool {
        match closed {
            None => return true,
            Some(Closed::Saved(name)) => self.select(name),
            Some(Closed::Cancelled) => {}
        }
        false
    }

    fn removed_cycles(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let removed = scene.view(&mut self.removed, (), |project| project.removed_cycles()).unwrap_or_default();
        if removed.is_empty() {
            return;
        }
        ui.menu_button("Removed cycles", |ui| {
            for cycle in removed.iter() {
                if ui.button(format!("Restore {}", cycle.label)).clicked() {
                    scene.ask(Edit::restore_cycle(cycle));
                }
            }
        });
    }

    fn welcome(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::title(ui, "Cycle");
        let advice = "A cycle is the testing of one build: its tests, its environments and its testers. \
            Keep the project in a shared folder, and everyone's verdicts add up here.";
        widgets::empty(ui, "No cycle yet", advice);
        if ui.vertical_centered(|ui| widgets::primary(ui, "New cycle…")).inner {
            self.dialog = Some(Dialog::form(scene.project.next_cycle_form()));
        }
        ui.vertical_centered(|ui| self.removed_cycles(ui, scene));
    }

    /// `names` has the newest first, and is not empty.
    fn request(&self, names: &[String]) -> ReportRequest {
        let index = names.iter().position(|name| *name == self.cycle).unwrap_or(0);
        let against = match &self.against {
            Against::Nothing => None,
            Against::Cycle(other) if names.contains(other) => Some(other.clone()),
            Against::Cycle(_) | Against::TheOneBefore => names.get(index + 1).cloned(),
        };
        ReportRequest { cycle: names[index].clone(), against, environment: None }
    }

    fn choose_cycles(&mut self, ui: &mut Ui, scene: &Scene, names: &[String], request: &ReportRequest) {
        widgets::title(ui, "Cycle");
        let mut cycle = request.cycle.clone();
        if widgets::combo(ui, "Which cycle", 170.0, &mut cycle, names.iter().map(|name| (name.clone(), name))) {
            self.select(cycle);
        }
        if names.len() > 1 {
            widgets::quiet(ui, "against");
            let others = names.iter().filter(|name| **name != request.cycle);
            let choices =
                [(None, "No other")].into_iter().chain(others.map(|name| (Some(name.clone()), name.as_str())));
            let mut against = request.against.clone();
            if widgets::combo(ui, "Compared with", 170.0, &mut against, choices) {
                self.against = against.map_or(Against::Nothing, Against::Cycle);
            }
        }
        if ui.button("New cycle…").on_hover_text("Choose what to run for the next build").clicked() {
            self.dialog = Some(Dialog::form(scene.project.next_cycle_form()));
        }
    }

    fn actions(&mut self, ui: &mut Ui, scene: &mut Scene, overview: &Overview, request: &ReportRequest) {
        let name = &overview.name;
        let wants_to_share = if overview.unshared > 0 {
            widgets::primary(ui, "Share out…")
        } else {
            widgets::button_if(ui, overview.is_chosen, "Share out…")
        };
        if wants_to_share {
            self.dialog = Some(Dialog::Share(ShareDialog::new(scene.project.share_form(name))));
        }
        if ui.button("Edit…").accessible_name("Edit the cycle").clicked() {
            self.dialog = Some(Dialog::form(scene.project.cycle_form(name)));
        }
        if ui
            .button("Record from a file…")
            .on_hover_text("A filled guide, or any table with ids and verdicts")
            .clicked()
        {
            self.dialog = Some(Dialog::Record(Box::new(RecordDialog::new(name))));
            scene.ask(AskPath::open("Record verdicts", |path| Action::FillPath(0, path)));
        }
        if ui.button("Report…").clicked() {
            scene.ask(ask_for_report(scene, request.clone()));
        }
        if ui.button("Hand back…").on_hover_text("The results, for the tool that the tests came from").clicked() {
            self.dialog = Some(Dialog::HandBack(HandBackDialog::new(overview, scene)));
        }
        if ui.button("Rename…").accessible_name("Rename the cycle…").clicked() {
            self.dialog = Some(Dialog::Rename(RenameDialog::new(name)));
        }
        if ui.button("Remove…").accessible_name("Remove the cycle…").clicked() {
            self.dialog = Some(Dialog::Remove(RemoveDialog::new(overview)));
        }
    }
}
