//! Gives a cycle another name, or removes it.

use egui::{Context, Key, Modifiers};

use super::form::Closed;
use crate::facade::cycle::Overview;
use crate::facade::{Edit, counted};
use crate::ui::action::Scene;
use crate::ui::dialogs;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Field};

pub struct RenameDialog {
    cycle: String,
    new_name: String,
    takes_focus: bool,
    saving: Option<Ticket>,
}

impl RenameDialog {
    pub fn new(cycle: &str) -> Self {
        Self { cycle: cycle.to_owned(), new_name: cycle.to_owned(), takes_focus: true, saving: None }
    }

    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> Option<Closed> {
        if let Some(ticket) = self.saving.take_if(|ticket| ticket.outcome().is_some())
            && ticket.outcome().is_some_and(Result::is_ok)
        {
            return Some(Closed::Saved(self.new_name.trim().to_owned()));
        }
        let stays_open = dialogs::modal(ctx, "Rename the cycle", 420.0, |ui| {
            let is_typing = ui.memory(|memory| memory.had_focus_last_frame(Field::id(ui, "New name")));
            let is_entered = is_typing && widgets::pressed(ui, Modifiers::NONE, Key::Enter);
            self.takes_focus &= !is_typing;
            Field::new("New name", &mut self.new_name).focus_if(self.takes_focus && !ui.is_sizing_pass()).show(ui);
            let is_ready = self.saving.is_none() && !self.new_name.trim().is_empty();
            if dialogs::buttons(ui, "Rename", is_ready) || (is_ready && is_entered) {
                self.saving = Some(scene.edit(Edit::rename_cycle(self.cycle.clone(), self.new_name.clone())));
            }
        });
        if stays_open { None } else { Some(Closed::Cancelled) }
    }
}

pub struct RemoveDialog {
    cycle: String,
    verdicts: usize,
}

impl RemoveDialog {
    pub fn new(overview: &Overview) -> Self {
        Self { cycle: overview.name.clone(), verdicts: overview.verdicts }
    }

    /// Says whether it stays open.
    pub fn show(&self, ctx: &Context, scene: &mut Scene) -> bool {
        dialogs::modal(ctx, "Remove the cycle", 460.0, |ui| {
            let verdicts = counted(self.verdicts, "verdict");
            ui.label(format!("{} has {verdicts}. It leaves everyone's lists, reports and histories.", self.cycle));
            let explanation = "Nothing is deleted: Removed cycles brings it back. \
                It also comes back if a tester gives another verdict in it.";
            widgets::quiet(ui, explanation);
            if dialogs::buttons(ui, "Remove", true) {
                scene.ask(Edit::remove_cycle(self.cycle.clone()));
                ui.close();
            }
        })
    }
}
