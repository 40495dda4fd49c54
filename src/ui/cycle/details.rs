//! The side of the Cycle screen: the selected test's evidence and history, or the testers, environments and defects.

use egui::{Label, Ui};

use super::execution::{self, Previews, defect, previews_of};
use super::tone_of;
use crate::facade::cycle::{AttachedFile, CaseLine, Overview, Status};
use crate::facade::{Id, Result, counted};
use crate::ui::action::{Action, Scene, View};
use crate::ui::job::Derived;
use crate::ui::widgets;

/// The rest are in the report.
const MOST_DEFECTS: usize = 50;
const MOST_HISTORY: usize = 20;

#[derive(Default)]
pub struct Details {
    history: View<Id, Vec<(Status, String)>>,
    previews: Derived<(u64, Vec<AttachedFile>), Previews>,
}

impl Details {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, overview: &Overview, selected: &mut Option<Id>) {
        let Some(case) = overview.cases.iter().find(|case| Some(case.id) == *selected) else {
            testers(ui, scene, overview);
            environments(ui, overview);
            return defects(ui, overview);
        };
        if ui.button("Back to the testers").clicked() {
            *selected = None;
        }
        self.case(ui, scene, overview, case);
    }

    fn case(&mut self, ui: &mut Ui, scene: &mut Scene, overview: &Overview, case: &CaseLine) {
        widgets::section(ui, format!("{}  {}", case.test, case.title));
        let executions = overview.executions_of(case.id);
        let attempts = executions.iter().flat_map(|execution| &execution.attempts);
        let files: Vec<AttachedFile> = attempts.flat_map(|attempt| attempt.attachments.clone()).collect();
        let ctx = ui.ctx().clone();
        let project_file = scene.path.clone();
        let key = (scene.revision, files.clone());
        let previews = self.previews.get(&scene.workers, key, move || Ok(previews_of(&ctx, &project_file, files)));
        let previews = previews.and_then(Result::ok).unwrap_or_default();
        for view in &executions {
            ui.push_id(&view.environment, |ui| widgets::card(ui, |ui| execution::show(ui, scene, view, &previews)));
        }

        let id = case.id;
        let history =
            scene.view(&mut self.history, id, move |project| project.history_of_test(id, None)).unwrap_or_default();
        widgets::section(ui, if history.is_empty() { "It has never been run" } else { "History" });
        for (status, line) in history.iter().take(MOST_HISTORY) {
            ui.colored_label(tone_of(*status).colour(ui), line);
        }
    }
}

fn testers(ui: &mut Ui, scene: &mut Scene, overview: &Overview) {
    widgets::section(ui, "Testers");
    if overview.testers.is_empty() {
        widgets::quiet(ui, "Share the cycle out, and each tester finds their share here.");
    }
    for tester in &overview.testers {
        widgets::card(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::at_right(ui, |ui| {
                    if let Some(run) = tester.run {
                        let button = ui.button(if tester.left > 0 { "Run" } else { "Open" });
                        if button.accessible_name(format!("Open the share of {}", tester.name)).clicked() {
                            scene.ask(Action::OpenRun(run));
                        }
                    }
                    let name = Label::new(widgets::strong(ui, &tester.name)).truncate();
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(name));
                });
            });
            let all = tester.done + tester.left;
            widgets::bar(ui, &format!("Progress of {}", tester.name), tester.done as f32 / all.max(1) as f32);
            let mut progress = format!("{} of {} done", tester.done, counted(all, "execution"));
            if tester.left > 0 {
                progress += &format!(", {} to go", tester.time_left.rounded());
            }
            let label = widgets::quiet(ui, progress);
            if let Some(moment) = &tester.last_verdict {
                label.on_hover_text(format!("Last verdict: {moment}"));
            }
        });
    }
}

fn environments(ui: &mut Ui, overview: &Overview) {
    if overview.environments.len() < 2 {
        return;
    }
    widgets::section(ui, "Executions by environment");
    for (name, counts) in &overview.environments {
        let present = counts.by_status.iter().filter(|(_, count)| *count > 0);
        let words: Vec<String> =
            present.map(|(status, count)| format!("{count} {}", status.word().to_lowercase())).collect();
        ui.label(format!("{name}: {}", words.join(", ")));
    }
}

fn defects(ui: &mut Ui, overview: &Overview) {
    widgets::section(ui, if overview.defects.is_empty() { "No defects" } else { "Defects" });
    for line in overview.defects.iter().take(MOST_DEFECTS) {
        ui.horizontal(|ui| {
            defect(ui, &line.id, line.link.as_deref());
            ui.add(Label::new(egui::RichText::new(&line.tests).weak()).truncate());
        });
    }
    if overview.defects.len() > MOST_DEFECTS {
        widgets::quiet(ui, format!("The report has all {}.", overview.defects.len()));
    }
}
