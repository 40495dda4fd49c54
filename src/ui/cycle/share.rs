//! Asks who is there, and shares what is left of a cycle among them.

use egui::Context;

use crate::facade::cycle::CycleForm;
use crate::facade::{Edit, Error};
use crate::ui::action::Scene;
use crate::ui::dialogs;
use crate::ui::job::Job;
use crate::ui::names::Completion;
use crate::ui::widgets::{self, Field, Tone};

pub struct ShareDialog {
    cycle: String,
    testers: String,
    retests: bool,
    sharing: Job<Edit>,
    error: Option<Error>,
}

impl ShareDialog {
    pub fn new(form: CycleForm) -> Self {
        Self { cycle: form.name, testers: form.testers, retests: false, sharing: Job::default(), error: None }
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
            let field = Field::new("Testers who are there", &mut self.testers).hint("Names between semicolons");
            field.completes(Completion::List(&scene.names.testers)).show(ui);
            let explanation = "Each keeps the test that they are at, and goes on from what their bench holds. \
                The open tests of anyone who is not named go to the others.";
            widgets::quiet(ui, explanation);
            ui.checkbox(&mut self.retests, "Run the failed and blocked tests again");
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
                let cycle = self.cycle.clone();
                let testers = self.testers.clone();
                let retests = self.retests;
                self.error = None;
                self.sharing = scene.workers.start(move |cancel| project.share_out(&cycle, &testers, retests, cancel));
            }
        })
    }
}
