//! What is asked or said in front of the screens.

mod import;
mod path;

use egui::{Context, Key, Modifiers, Ui};

pub use import::ImportDialog;
pub use path::AskPath;

use super::action::{Action, Scene};
use super::command::{Command, FIND, GO_AHEAD, NEW_ROW};
use super::session::Instruction;
use super::widgets::{self, Field};
use crate::facade::Source;

pub enum Dialog {
    Message(String),
    Path(AskPath),
    Import(Box<ImportDialog>),
    Paste(String),
    /// Asks before half-filled forms are lost to this order, or to quitting.
    Abandon(Option<Instruction>),
    Shortcuts,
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
    if ui.horizontal(|ui| widgets::at_right(ui, |ui| widgets::primary(ui, "OK"))).inner
        || widgets::pressed(ui, Modifiers::NONE, Key::Enter)
    {
        ui.close();
    }
}

impl Dialog {
    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        match self {
            Self::Message(text) => modal(ctx, "Runorder", 480.0, |ui| {
                egui::ScrollArea::vertical()
                    .max_height(300.0)
                    .show(ui, |ui| ui.add(egui::Label::new(&*text).selectable(true)));
                ok(ui);
            }),
            Self::Path(ask) => ask.show(ctx, scene),
            Self::Import(import) => import.show(ctx, scene),
            Self::Paste(text) => modal(ctx, "Paste rows", 640.0, |ui| {
                let is_empty = text.is_empty();
                let field =
                    Field::new("Rows copied from a spreadsheet, with their header", text).rows(10).focus_if(is_empty);
                egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| field.show(ui));
                if buttons(ui, "Preview", !is_empty) {
                    scene.ask(Action::Import(vec![Source::Pasted(std::mem::take(text))]));
                    ui.close();
                }
            }),
            Self::Abandon(order) => modal(ctx, "Some forms are not saved", 440.0, |ui| {
                ui.label("What is typed in them is not in the project yet. Their rows are marked with a dot.");
                if buttons(ui, "Leave them unsaved", true) {
                    scene.ask(Action::Abandon(order.take()));
                    ui.close();
                }
            }),
            Self::Shortcuts => modal(ctx, concat!("Shortcuts of Runorder ", env!("CARGO_PKG_VERSION")), 720.0, |ui| {
                ui.columns_const(|[left, right]| shortcuts(left, right));
                ok(ui);
            }),
        }
    }
}

fn shortcuts(left: &mut Ui, right: &mut Ui) {
    let keys = |keys| left.ctx().format_shortcut(&keys);
    let of_menus =
        Command::all().map(Command::label_and_shortcut).filter_map(|(label, shortcut)| Some((keys(shortcut?), label)));
    let of_screens = [
        ("Alt+1 to Alt+0".into(), "Go to a screen"),
        (keys(GO_AHEAD), "Press the main button"),
        (keys(FIND), "Search"),
        (keys(NEW_ROW), "Begin a new row"),
        ("Up, Down".into(), "Move through a table"),
        ("Enter".into(), "Take the offered name"),
        ("Esc".into(), "Leave a field"),
        ("Enter, 1 to 7".into(), "Survey: accept, or answer"),
        ("Space, R".into(), "Run: tick one, or all"),
        ("P, F, B, S".into(), "Run: give a verdict"),
        ("N, T".into(), "Run: note, pause"),
    ];
    let lists = [of_menus.collect(), of_screens.to_vec()];
    for (ui, list) in [left, right].into_iter().zip(lists) {
        widgets::Table::new(list[0].1, &[("", 120.0), ("", -1.0)])
            .at_most(13.0)
            .of_text(ui, list.len(), |row| [list[row].0.clone(), list[row].1.into()]);
    }
}
