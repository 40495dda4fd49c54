//! One test in one environment: all its attempts with their evidence, and the buttons that settle or correct it.

use std::path::Path;

use egui::{ColorImage, Label, TextureHandle, Ui};

use super::status_chip;
use crate::facade::Edit;
use crate::facade::cycle::{AttachedFile, AttemptView, ExecutionView, Status};
use crate::ui::action::Scene;
use crate::ui::dialogs::AskPath;
use crate::ui::icons;
use crate::ui::widgets::{self, Tone};

const VERDICTS: [Status; 5] = [Status::Pass, Status::Fail, Status::Blocked, Status::Skip, Status::NotRun];

/// Each file with its picture, if it is a PNG image that has arrived.
pub type Previews = Vec<(AttachedFile, Option<TextureHandle>)>;

pub fn show(ui: &mut Ui, scene: &mut Scene, execution: &ExecutionView, previews: &Previews) {
    ui.horizontal_wrapped(|ui| {
        status_chip(ui, execution.status);
        ui.label(widgets::strong(ui, &execution.environment));
        ui.menu_button("Set verdict", |ui| {
            for status in VERDICTS.into_iter().filter(|status| *status != execution.status) {
                if ui.button(status.word()).accessible_name(format!("Set to {}", status.word())).clicked() {
                    scene.ask(execution.rule(status, &scene.tester()));
                }
            }
        });
    });
    if let Some(holder) = execution.holder.as_ref().filter(|holder| !holder.is_empty()) {
        widgets::quiet(ui, format!("Open in the share of {holder}"));
    }
    if !execution.sides.is_empty() {
        widgets::note(ui, Tone::Warning, "Testers disagree. The worse verdict counts until you settle it.");
        ui.horizontal_wrapped(|ui| {
            for &side in &execution.sides {
                if ui.button(format!("Settle as {}", side.word())).clicked() {
                    scene.ask(execution.rule(side, &scene.tester()));
                }
            }
        });
    }
    for attempt in &execution.attempts {
        ui.separator();
        show_attempt(ui, scene, attempt, previews);
    }
}

fn show_attempt(ui: &mut Ui, scene: &mut Scene, attempt: &AttemptView, previews: &Previews) {
    ui.horizontal_wrapped(|ui| {
        if attempt.stands {
            ui.colored_label(super::tone_of(attempt.status).colour(ui), attempt.status.word());
        } else {
            widgets::quiet(ui, attempt.status.word());
        }
        widgets::quiet(ui, &attempt.facts);
        let hint = "For a verdict that was a mistake. It stays in the reports, and counts for nothing.";
        if !attempt.is_taken_back && ui.small_button("Take back").on_hover_text(hint).clicked() {
            scene.ask(Edit::take_back(attempt.id));
        }
    });
    for remark in &attempt.remarks {
        ui.add(Label::new(remark).selectable(true));
    }
    for (id, link) in &attempt.defects {
        defect(ui, id, link.as_deref());
    }
    for file in &attempt.attachments {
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

pub fn previews_of(ctx: &egui::Context, project_file: &Path, files: Vec<AttachedFile>) -> Previews {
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

pub fn defect(ui: &mut Ui, id: &str, link: Option<&str>) {
    match link {
        Some(link) => ui.hyperlink_to(id, link).on_hover_text(link),
        None => ui.label(id),
    };
}
