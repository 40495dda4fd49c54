//! What can be done with a plan, or with a plan for each tester.

use std::path::Path;

use egui::Ui;

use crate::facade::{Edit, Plan, Result, TitledGuide, numbered};
use crate::ui::action::{Action, Scene};
use crate::ui::dialogs::AskPath;
use crate::ui::job::Job;
use crate::ui::session::Ticket;

pub const GUIDES: [(&str, &str); 4] =
    [("html", "Page to print"), ("xlsx", "Workbook"), ("csv", "CSV"), ("md", "Markdown")];
const HAND_BACKS: [(&str, &str); 4] = [
    ("xlsx", "Imported table"),
    ("csv", "Imported table, CSV"),
    ("txt", "List of ids"),
    ("xml", "TestLink plan order"),
];

#[derive(Default)]
pub struct Exports {
    name: Option<String>,
    preparing: Job<Edit>,
    saving: Option<Ticket>,
    starts_run: bool,
}

fn names(name: &str, plans: usize) -> Vec<String> {
    (1..=plans)
        .map(|tester| if plans == 1 { name.trim().to_owned() } else { format!("{}, tester {tester}", name.trim()) })
        .collect()
}

fn ask(
    title: &'static str,
    formats: &[(&'static str, &'static str)],
    name: &str,
    plans: &[Plan],
    save: fn(&TitledGuide, &Path) -> Result<()>,
) -> AskPath {
    let (names, plans) = (names(name, plans.len()), plans.to_vec());
    AskPath::write(title, name, formats, move |path| {
        let own = |index: usize| if plans.len() == 1 { path.to_owned() } else { numbered(path, index + 1) };
        plans.iter().enumerate().try_for_each(|(index, plan)| save(&plan.titled_guide(&names[index])?, &own(index)))
    })
}

impl Exports {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, plans: &[Plan]) {
        let is_free =
            |name: &String| names(name, plans.len()).iter().all(|name| scene.project.plans.named(name).is_none());
        let name = self
            .name
            .get_or_insert_with(|| (1..).map(|number| format!("Plan {number}")).find(is_free).unwrap_or_default());
        let replaces = !is_free(name);
        ui.add(egui::TextEdit::singleline(name).margin(4).desired_width(120.0)).accessible_name("Plan name");
        let saves = ui.button(if replaces { "Save over" } else { "Save plan" }).clicked();
        if ui.button(if plans.len() == 1 { "Export guide…" } else { "Export a guide each…" }).clicked() {
            scene.ask(ask("Export the guide", &GUIDES, name, plans, TitledGuide::save_guide));
        }
        if ui.button("Hand back…").on_hover_text("The order, for the tool that the tests came from").clicked() {
            scene.ask(ask("Hand the order back", &HAND_BACKS, name, plans, TitledGuide::hand_back));
        }
        let (starts_run, names) = (ui.button("Run…").clicked(), names(name, plans.len()));
        if let Some(outcome) =
            self.saving.take_if(|ticket| ticket.outcome().is_some()).and_then(|ticket| ticket.outcome().cloned())
        {
            let next = if self.starts_run {
                Action::Run(names[0].clone())
            } else {
                Action::Say(format!("Saved as {name}. The Run screen has it."))
            };
            scene.actions.extend(outcome.is_ok().then_some(next));
        }
        if saves || starts_run {
            let plans = plans.to_vec();
            self.starts_run = starts_run;
            self.preparing = scene.workers.start(move |_| {
                Ok(Edit::save_plans(plans.iter().zip(names).map(|(plan, name)| plan.to_saved(&name)).collect()))
            });
        }
        if let Some(edit) = scene.collect(&mut self.preparing) {
            self.saving = Some(scene.edit(edit));
        }
    }
}
