//! Asks what the bench really holds, and which tests are still to come, before the rest is ordered again.

use egui::{Context, Ui};

use crate::facade::Error;
use crate::facade::run::{Fate, OpenRun, ReplanForm};
use crate::ui::action::Scene;
use crate::ui::dialogs;
use crate::ui::names::Completion;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Field, Table, Tone, Width};

/// Of the dialog's title and buttons, and a margin.
const HEIGHT_AROUND_FIELDS: f32 = 190.0;

pub struct ReplanDialog {
    form: ReplanForm,
    error: Option<Error>,
    replanning: Option<Ticket>,
}

impl ReplanDialog {
    pub fn new(run: &OpenRun) -> Self {
        Self { form: run.replan_form(), error: None, replanning: None }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene, run: &OpenRun) -> bool {
        if let Some(outcome) = self.replanning.as_ref().and_then(Ticket::outcome) {
            if outcome.is_ok() {
                return false;
            }
            self.replanning = None;
        }
        dialogs::modal(ctx, "Order the rest again", 640.0, |ui| {
            let height = ctx.content_rect().height() - HEIGHT_AROUND_FIELDS;
            egui::ScrollArea::vertical().max_height(height).show(ui, |ui| {
                self.bench(ui, scene, run);
                self.tests(ui, scene);
            });
            if let Some(error) = &self.error {
                widgets::note(ui, Tone::Bad, widgets::sentence(error));
            }
            if dialogs::buttons(ui, "Replan", self.replanning.is_none()) {
                match run.replan(&self.form) {
                    Ok([block, replan]) => {
                        scene.ask(block);
                        self.replanning = Some(scene.edit(replan));
                        self.error = None;
                    }
                    Err(error) => self.error = Some(error),
                }
            }
        })
    }

    fn bench(&mut self, ui: &mut Ui, scene: &Scene, run: &OpenRun) {
        let field = Field::new("What the bench holds", &mut self.form.bench).hint("Nothing but what it holds at first");
        field.rows(3).completes(Completion::Entries(&scene.names)).show(ui);
        widgets::quiet(
            ui,
            "This is what it is believed to hold. Correct what is wrong; what is not listed is as at first.",
        );
        ui.horizontal_wrapped(|ui| {
            for device in self.form.devices() {
                if ui.button(format!("I reset {device}")).clicked() {
                    self.form.reset(&device, run);
                }
            }
        });
    }

    fn tests(&mut self, ui: &mut Ui, scene: &Scene) {
        const FATES: [(Fate, &str); 3] = [(Fate::Run, "Run"), (Fate::Block, "Blocked"), (Fate::Drop, "Drop")];
        if self.form.open.iter().any(|step| step.blocker.is_some()) {
            widgets::quiet(ui, "Tests that must run after one that did not pass are proposed as blocked.");
        }
        let columns =
            [("Still to come", Width::Share(1.0)), ("Blocked by", Width::Fixed(90.0)), ("", Width::Whole(110.0))];
        Table::new("open", &columns).at_most(6.5).show(ui, self.form.open.len(), |ui, row, column| {
            let step = &mut self.form.open[row];
            match column {
                0 => widgets::cell(ui, &step.name),
                1 => widgets::cell(ui, step.blocker.as_deref().unwrap_or_default()),
                _ => {
                    widgets::combo(ui, &format!("What becomes of {}", step.name), 90.0, &mut step.fate, FATES);
                }
            }
        });
        Field::new("Add tests", &mut self.form.add)
            .hint("T7; T9")
            .completes(Completion::List(&scene.names.tests))
            .show(ui);
    }
}
