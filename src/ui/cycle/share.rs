//! Asks who is there, and shares what is left of a cycle among them.

use egui::{Context, Ui};

use crate::facade::cycle::ShareForm;
use crate::facade::{Edit, Error};
use crate::ui::action::Scene;
use crate::ui::dialogs;
use crate::ui::job::Job;
use crate::ui::names::Completion;
use crate::ui::widgets::{self, Field, Tone};

pub struct ShareDialog {
    form: ShareForm,
    sharing: Job<Edit>,
    error: Option<Error>,
}

impl ShareDialog {
    pub fn new(form: ShareForm) -> Self {
        Self { form, sharing: Job::default(), error: None }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        match self.sharing.take() {
            Some(Ok(edit)) => {
                scene.ask(edit);
                return false;
            }
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        dialogs::modal(ctx, "Share out what is left", 520.0, |ui| {
            let field = Field::new("Testers who are there", &mut self.form.testers).hint("Names between semicolons");
            field.completes(Completion::List(&scene.names.testers)).show(ui);
            let explanation = "Each keeps the test that they are at, and goes on from what their bench holds. \
                The open tests of anyone who is not named go to the others.";
            widgets::quiet(ui, explanation);
            self.environments(ui);
            ui.checkbox(&mut self.form.retests, "Run the failed and blocked tests again");
            if let Some(error) = &self.error {
                widgets::note(ui, Tone::Bad, widgets::sentence(error));
            }
            if self.sharing.is_running() {
                ui.horizontal(|ui| {
                    ui.spinner();
                    widgets::quiet(ui, "Planning the shares");
                });
            }
            if dialogs::buttons(ui, "Share out", !self.sharing.is_running()) {
                let project = scene.project.clone();
                let form = self.form.clone();
                self.error = None;
                self.sharing = scene.workers.start(move |cancel| project.share_out_by(&form, cancel));
            }
        })
    }

    fn environments(&mut self, ui: &mut Ui) {
        const MOST_HEIGHT: f32 = 180.0;
        let testers = self.form.names();
        if self.form.environments.len() < 2 || testers.is_empty() {
            return;
        }
        widgets::section(ui, "Who has which environment");
        egui::ScrollArea::both().max_height(MOST_HEIGHT).show(ui, |ui| {
            egui::Grid::new("environments").show(ui, |ui| {
                for tester in &testers {
                    ui.label(tester);
                    for environment in self.form.environments.clone() {
                        let mut has = self.form.has(tester, &environment);
                        let name = format!("{tester} has {environment}");
                        if ui.checkbox(&mut has, &environment).accessible_name(name).changed() {
                            self.form.set_has(tester, &environment, has);
                        }
                    }
                    ui.end_row();
                }
            });
        });
    }
}
