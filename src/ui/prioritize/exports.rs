//! What can be done with a result: save it, preview and export its guides, hand it back, and run it.

use std::sync::Arc;

use egui::Ui;

use crate::facade::guide::TitledGuide;
use crate::facade::planning::numbered;
use crate::facade::prioritize::ResultView;
use crate::facade::run::NewRun;
use crate::facade::{Edit, Result};
use crate::ui::action::{Action, Scene};
use crate::ui::cycle::from_plan::FromPlanDialog;
use crate::ui::dialogs::AskPath;
use crate::ui::guide::GuidePreview;
use crate::ui::session::Ticket;

const HAND_BACKS: [(&str, &str); 4] = [
    ("xlsx", "Imported table"),
    ("csv", "Imported table, CSV"),
    ("txt", "List of ids"),
    ("xml", "TestLink plan order"),
];

#[derive(Default)]
pub struct Exports {
    name: Option<String>,
    /// With what follows once the plan is saved.
    saving: Option<(Ticket, Action)>,
    starting: Option<Ticket>,
    making_cycle: Option<FromPlanDialog>,
}

fn guides(result: &ResultView, name: &str) -> Result<Vec<TitledGuide>> {
    result.shares.iter().zip(result.plan_names(name)).map(|(share, name)| share.plan.titled_guide(&name)).collect()
}

fn hand_back(result: Arc<ResultView>, name: String) -> AskPath {
    AskPath::write("Hand the order back", &name.clone(), &HAND_BACKS, move |path| match &guides(&result, &name)?[..] {
        [only] => only.hand_back(path),
        several => several.iter().zip(1..).try_for_each(|(guide, number)| guide.hand_back(&numbered(path, number))),
    })
}

impl Exports {
    pub fn set_name(&mut self, name: &str) {
        self.name = Some(name.to_owned());
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, result: &Arc<ResultView>) {
        let name = self.name.get_or_insert_with(|| {
            let mut names = (1..).map(|number| format!("Plan {number}"));
            names.find(|name| !result.would_replace(&scene.project, name)).unwrap_or_default()
        });
        ui.add(egui::TextEdit::singleline(name).margin(4).desired_width(110.0)).accessible_name("Plan name");
        if ui.button(if result.would_replace(&scene.project, name) { "Save over" } else { "Save plan" }).clicked() {
            let said = Action::Say(format!("Saved as {name}. The Run screen has it."));
            self.saving = Some((scene.edit(result.save_as(name)), said));
        }
        if ui.button(if result.shares.len() == 1 { "Guide…" } else { "A guide each…" }).clicked() {
            let (result, name) = (result.clone(), name.clone());
            let preview = GuidePreview::new(scene, move || guides(&result, &name));
            scene.ask(Action::PreviewGuide(preview));
        }
        if ui.button("Hand back…").on_hover_text("The order, for the tool that the tests came from").clicked() {
            scene.ask(hand_back(result.clone(), name.clone()));
        }
        if ui.button("Make a cycle…").on_hover_text("For a team, a build or several environments").clicked() {
            self.making_cycle = Some(FromPlanDialog::new(scene, result.clone()));
        }
        if let [only] = &result.shares[..]
            && ui.button("Run").accessible_name("Run this plan").clicked()
            && self.starting.is_none()
        {
            let new_run = NewRun { tester: scene.tester(), ..NewRun::default() };
            self.starting = Some(scene.edit(Edit::run_plan(only.plan.clone(), name.clone(), new_run)));
        }
        if self.making_cycle.as_mut().is_some_and(|dialog| !dialog.show(ui.ctx(), scene)) {
            self.making_cycle = None;
        }
        if let Some(ticket) = self.starting.take_if(|ticket| ticket.outcome().is_some())
            && let Some(Ok(Some(run))) = ticket.outcome()
        {
            scene.ask(Action::OpenRun(*run));
        }
        if let Some((ticket, next)) = self.saving.take_if(|(ticket, _)| ticket.outcome().is_some())
            && let Some(Ok(_)) = ticket.outcome()
        {
            scene.ask(next);
        }
    }
}
