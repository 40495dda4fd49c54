//! Makes a cycle of the plan that Prioritize shows, with each tester's order as their share.

use std::sync::Arc;

use egui::Context;

use crate::facade::cycle::CycleForm;
use crate::facade::prioritize::ResultView;
use crate::facade::{Edit, counted};
use crate::ui::action::{Action, Scene};
use crate::ui::dialogs;
use crate::ui::names::Completion;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Field};

pub struct FromPlanDialog {
    result: Arc<ResultView>,
    form: CycleForm,
    /// One for each share.
    testers: Vec<String>,
    saving: Option<Ticket>,
}

impl FromPlanDialog {
    pub fn new(scene: &Scene, result: Arc<ResultView>) -> Self {
        let form = CycleForm { rules: Vec::new(), ..scene.project.next_cycle_form() };
        let testers = result.shares.iter().map(|share| share.tester.clone()).collect();
        Self { result, form, testers, saving: None }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        if let Some(ticket) = self.saving.take_if(|ticket| ticket.outcome().is_some())
            && ticket.outcome().is_some_and(Result::is_ok)
        {
            scene.ask(Action::ShowCycle(self.form.name.trim().to_owned()));
            return false;
        }
        dialogs::modal(ctx, "Make a cycle of this plan", 520.0, |ui| {
            ui.columns_const(|[name, build]| {
                Field::new("Name", &mut self.form.name).hint("Week 12").show(name);
                Field::new("Build", &mut self.form.build).hint("4.2.0-rc1").show(build);
            });
            egui::ScrollArea::vertical().max_height(ctx.content_rect().height() / 3.0).show(ui, |ui| {
                for ((share, tester), number) in self.result.shares.iter().zip(&mut self.testers).zip(1..) {
                    let label = format!("Who runs share {number} ({})", counted(share.rows.len(), "test"));
                    Field::new(&label, tester).completes(Completion::One(&scene.names.testers)).show(ui);
                }
            });
            Field::new("Environments", &mut self.form.environments).hint("Firefox; Chrome").show(ui);
            widgets::quiet(ui, "Each share is run once in each environment. The plan's times are for one.");
            if dialogs::buttons(ui, "Make the cycle", self.saving.is_none() && !self.form.name.trim().is_empty()) {
                let plans = self.testers.iter().cloned().zip(self.result.plans()).collect();
                self.saving = Some(scene.edit(Edit::cycle_from_plans(self.form.clone(), plans)));
            }
        })
    }
}
