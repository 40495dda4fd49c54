//! What is asked or said in front of the screens.

mod import;
mod log;
mod path;
mod shortcuts;

use egui::{Context, Key, Modifiers, Ui};

pub use import::ImportDialog;
pub use log::LogDialog;
pub use path::AskPath;

use super::action::{Action, Scene};
use super::guide::GuidePreview;
use super::session::Instruction;
use super::widgets::{self, Field};
use crate::facade::Source;

pub enum Dialog {
    Message(String),
    Path(AskPath),
    Import(Box<ImportDialog>),
    Paste(String),
    /// Asks before half-filled forms are lost to this instruction, or to quitting.
    Abandon(Unsaved, Option<Instruction>),
    Guide(Box<GuidePreview>),
    Shortcuts,
    Log(LogDialog),
}

/// Says whether it stays open. `content` closes it with `ui.close()`.
pub fn modal(ctx: &Context, title: &str, width: f32, content: impl FnOnce(&mut Ui)) -> bool {
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(16).corner_radius(8);
    let shown = egui::Modal::new(egui::Id::unique(title)).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 60.0));
        widgets::title(ui, title);
        content(ui);
    });
    // A stray click beside the dialog must not lose what was typed in it.
    let is_escaped = !shown.any_popup_open && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    !(shown.response.should_close() || is_escaped)
}

/// Cancel and the main button. Says whether that was pressed.
pub fn buttons(ui: &mut Ui, main: &str, is_ready: bool) -> bool {
    let both = |ui: &mut Ui| {
        let is_pressed = ui.add_enabled_ui(is_ready, |ui| widgets::primary(ui, main)).inner;
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        is_pressed
    };
    ui.add_space(4.0);
    ui.horizontal(|ui| widgets::at_right(ui, both)).inner
}

fn ok(ui: &mut Ui) {
    let is_pressed = ui.horizontal(|ui| widgets::at_right(ui, |ui| widgets::primary(ui, "OK"))).inner;
    if is_pressed || widgets::pressed(ui, Modifiers::NONE, Key::Enter) {
        ui.close();
    }
}

impl Dialog {
    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        match self {
            Self::Message(text) => message(ctx, text),
            Self::Path(ask) => ask.show(ctx, scene),
            Self::Import(import) => import.show(ctx, scene),
            Self::Paste(text) => paste_rows(ctx, scene, text),
            Self::Abandon(unsaved, instruction) => confirm_abandoning(ctx, scene, *unsaved, instruction),
            Self::Guide(preview) => preview.show(ctx, scene),
            Self::Shortcuts => shortcuts::show(ctx),
            Self::Log(log) => log.show(ctx, scene),
        }
    }
}

fn message(ctx: &Context, text: &str) -> bool {
    modal(ctx, "Runorder", 480.0, |ui| {
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| ui.add(egui::Label::new(text).selectable(true)));
        ok(ui);
    })
}

fn paste_rows(ctx: &Context, scene: &mut Scene, text: &mut String) -> bool {
    modal(ctx, "Paste rows", 640.0, |ui| {
        let is_empty = text.is_empty();
        let field = Field::new("Rows copied from a spreadsheet, with their header", text).rows(10).focus_if(is_empty);
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| field.show(ui));
        if buttons(ui, "Preview", !is_empty) {
            scene.ask(Action::Import(vec![Source::Pasted(std::mem::take(text))]));
            ui.close();
        }
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unsaved {
    Forms,
    /// One with picks, pins or moves.
    Plan,
    FormsAndPlan,
}

fn confirm_abandoning(
    ctx: &Context,
    scene: &mut Scene,
    unsaved: Unsaved,
    instruction: &mut Option<Instruction>,
) -> bool {
    let title = if unsaved == Unsaved::Plan { "Your picks are not saved" } else { "Some forms are not saved" };
    modal(ctx, title, 440.0, |ui| {
        if unsaved != Unsaved::Plan {
            ui.label("What is typed in them is not in the project yet. Their rows are marked with a dot.");
        }
        if unsaved != Unsaved::Forms {
            ui.label("What you picked, pinned or moved under Prioritize is in no saved plan. Save plan keeps it.");
            if ui.button("Go to the plan").clicked() {
                scene.ask(Action::ShowPlan);
                ui.close();
            }
        }
        if buttons(ui, "Leave them unsaved", true) {
            scene.ask(Action::Abandon(instruction.take()));
            ui.close();
        }
    })
}
