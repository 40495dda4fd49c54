//! The side of the Cycle screen: the selected test's evidence and history, or the testers, environments and defects.

use std::path::Path;

use egui::{ColorImage, Label, TextureHandle, Ui};

use super::{status_chip, tone_of};
use crate::facade::cycle::{AttachedFile, CaseLine, Overview, ResultView, Status};
use crate::facade::{Id, Result};
use crate::ui::action::{Action, Scene, View};
use crate::ui::dialogs::AskPath;
use crate::ui::icons;
use crate::ui::job::Derived;
use crate::ui::widgets;

/// The rest are in the report.
const MOST_DEFECTS: usize = 50;
const MOST_HISTORY: usize = 20;

/// Each file with its picture, if it is a PNG image that has arrived.
type Previews = Vec<(AttachedFile, Option<TextureHandle>)>;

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
        let results = overview.results_of(case.id);
        let files: Vec<AttachedFile> = results.iter().flat_map(|result| result.attachments.clone()).collect();
        let ctx = ui.ctx().clone();
        let project_file = scene.path.clone();
        let key = (scene.revision, files.clone());
        let previews = self.previews.get(&scene.workers, key, move || Ok(previews_of(&ctx, &project_file, files)));
        let previews = previews.and_then(Result::ok).unwrap_or_default();
        for result in &results {
            widgets::card(ui, |ui| show_result(ui, scene, result, &previews));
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

fn show_result(ui: &mut Ui, scene: &mut Scene, result: &ResultView, previews: &Previews) {
    ui.horizontal_wrapped(|ui| {
        status_chip(ui, result.status);
        widgets::quiet(ui, &result.facts);
    });
    for remark in &result.remarks {
        ui.add(Label::new(remark).selectable(true));
    }
    for (id, link) in &result.defects {
        defect(ui, id, link.as_deref());
    }
    for file in &result.attachments {
        if let Some((_, Some(texture))) = previews.iter().find(|(known, _)| known == file) {
            ui.add(egui::Image::new(texture).max_width(ui.available_width()).alt_text(file.name()));
        }
        let button = egui::Button::new(format!("{} {}", icons::ATTACHMENT, file.name())).truncate();
        if ui.add(button).on_hover_text("Save a copy").clicked() {
            scene.ask(ask_for_copy(file.clone(), &scene.path));
        }
    }
}

/// Runorder never opens an attachment with another program.
fn ask_for_copy(file: AttachedFile, project_file: &Path) -> AskPath {
    let project_file = project_file.to_owned();
    let name = file.name().to_owned();
    AskPath::write_as_named("Save a copy", &name, move |path| file.save_copy(&project_file, path))
}

fn previews_of(ctx: &egui::Context, project_file: &Path, files: Vec<AttachedFile>) -> Previews {
    const LONGEST_SIDE: u32 = 640;
    let mut previews = Vec::new();
    for file in files {
        let content = file.content(project_file).unwrap_or_default();
        let texture = image::load_from_memory_with_format(&content, image::ImageFormat::Png).ok().map(|image| {
            let is_large = image.width().max(image.height()) > LONGEST_SIDE;
            let small = if is_large { image.thumbnail(LONGEST_SIDE, LONGEST_SIDE) } else { image }.into_rgba8();
            let size = [small.width() as usize, small.height() as usize];
            ctx.load_texture(
                file.name(),
                ColorImage::from_rgba_unmultiplied(size, &small),
                egui::TextureOptions::LINEAR,
            )
        });
        previews.push((file, texture));
    }
    previews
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
            let mut progress = format!("{} of {all} done", tester.done);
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
    widgets::section(ui, "Environments");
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

fn defect(ui: &mut Ui, id: &str, link: Option<&str>) {
    match link {
        Some(link) => ui.hyperlink_to(id, link).on_hover_text(link),
        None => ui.label(id),
    };
}
