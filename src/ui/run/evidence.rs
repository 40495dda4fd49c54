//! The foot of a step: what the tester types and attaches, and the verdict buttons.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, ColorImage, Event, Key, Modifiers, RichText, Ui};

use super::live::LiveRun;
use crate::facade::cycle::{MOST_MEGABYTES_ATTACHED, Status};
use crate::facade::run::{Evidence, OpenRun, Row};
use crate::facade::{Edit, Error, Millis, Result, counted};
use crate::ui::action::{Action, Scene};
use crate::ui::cycle::tone_of;
use crate::ui::dialogs::AskPath;
use crate::ui::widgets::{self, Field, Tone};
use crate::ui::{icons, theme};

const VERDICTS: [(Status, Key); 4] =
    [(Status::Pass, Key::P), (Status::Fail, Key::F), (Status::Blocked, Key::B), (Status::Skip, Key::S)];

const NOTE: &str = "Note (N)";

pub enum Wish {
    Conclude(Status),
    /// Leaves a test that has just failed or been blocked.
    GoOn,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Asking {
    #[default]
    No,
    /// For a note on a test that has just failed or been blocked. The cursor has yet to go there.
    Begins,
    Yes,
}

#[derive(Default)]
pub struct EvidenceForm {
    /// Files to attach in the next frame.
    pub dropped: Vec<PathBuf>,
    /// What was typed in this frame while no field had the cursor. It goes into the note.
    pub stray_text: Option<String>,
    step: Option<Row>,
    /// What the fields were filled with, or were last sent as.
    known: Evidence,
    typed: Evidence,
    is_typing: bool,
    /// Of the field of defects, in the last frame.
    short_height: f32,
    asking: Asking,
}

impl EvidenceForm {
    pub fn is_asking(&self) -> bool {
        self.asking != Asking::No
    }

    /// Sends what was typed once the cursor or the step has moved on, and fills the fields for the step `at`.
    pub fn follow(&mut self, scene: &mut Scene, live: &mut LiveRun, at: Option<usize>) {
        let step = at.map(|at| live.run.rows[at].clone());
        let has_moved = step.as_ref().map(|row| row.id) != self.step.as_ref().map(|row| row.id);
        if self.typed != self.known && (has_moved || !self.is_typing) {
            if let Some(index) = self.step.as_ref().and_then(|row| live.run.index_now_of(row)) {
                live.send_with_text(scene, index, &self.typed, |run| run.describe(index, &self.typed));
            }
            self.known = self.typed.clone();
        }
        if has_moved {
            self.asking = Asking::No;
        }
        let stored = at.map(|at| live.evidence(at)).unwrap_or_default();
        if has_moved || (stored != self.known && self.typed == self.known) {
            self.step = step;
            self.typed = stored.clone();
            self.known = stored;
        }
    }

    /// Says whether the step stays in sight, to ask for a note. The verdict is saved either way.
    pub fn conclude(
        &mut self,
        scene: &mut Scene,
        live: &mut LiveRun,
        at: usize,
        status: Status,
        lap: Option<Millis>,
    ) -> bool {
        live.send_with_text(scene, at, &self.typed, |run| run.conclude(at, status, lap, &self.typed));
        self.known = self.typed.clone();
        let is_unexplained = self.typed.note.trim().is_empty() && self.typed.actual.trim().is_empty();
        let asks = match status {
            Status::Fail => is_unexplained,
            Status::Blocked if live.run.rows[at].blocker.is_some() => false,
            Status::Blocked => is_unexplained || !live.run.equipment_of(at).is_empty(),
            _ => false,
        };
        self.asking = if asks { Asking::Begins } else { Asking::No };
        self.is_asking()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, live: &mut LiveRun, at: usize) -> Option<Wish> {
        let mut wish = None;
        if self.is_asking() && live.run.rows[at].status == Status::Blocked {
            widgets::note(ui, Tone::Warning, "Blocked is recorded. Why? Enter goes on, with or without a note.");
            if let Some(edit) = missing_equipment(ui, &live.run, at) {
                // The note goes first, since the edit adds to it.
                if self.typed != self.known {
                    live.send_with_text(scene, at, &self.typed, |run| run.describe(at, &self.typed));
                    self.known = self.typed.clone();
                }
                live.send(scene, |_| edit);
                wish = Some(Wish::GoOn);
            }
        } else if self.is_asking() {
            widgets::note(
                ui,
                Tone::Bad,
                "The failure is recorded. What went wrong? Enter goes on, with or without a note.",
            );
        }
        let note_takes_focus =
            self.asking == Asking::Begins || widgets::hotkey(ui, Key::N) || self.stray_text.is_some();
        if let Some(text) = self.stray_text.take() {
            if !self.typed.note.is_empty() {
                self.typed.note.push(' ');
            }
            self.typed.note += &text;
        }
        if self.asking == Asking::Begins {
            self.asking = Asking::Yes;
        }
        let fields = ui.columns_const(|[note, actual, defects]| {
            if note_takes_focus {
                // At the end, so that the next letter does not replace what is there.
                widgets::put_cursor(note, Field::id(note, NOTE), self.typed.note.chars().count(), &self.typed.note);
            }
            let note = Field::new(NOTE, &mut self.typed.note).show(note);
            // The footer grows upwards with the note, and the other fields must not move from under the pointer.
            if self.short_height > 0.0 {
                let growth = (note.rect.height() - self.short_height).max(0.0);
                actual.add_space(growth);
                defects.add_space(growth);
            }
            let actual = Field::new("Actual result", &mut self.typed.actual).show(actual);
            let defects = Field::new("Defects found", &mut self.typed.defects).hint("BUG-12; BUG-15").show(defects);
            self.short_height = defects.rect.height();
            [note, actual, defects]
        });
        let focused = fields.iter().find(|field| field.has_focus());
        self.is_typing = focused.is_some();
        let is_entered = match focused {
            Some(_) => widgets::pressed(ui, Modifiers::NONE, Key::Enter),
            None => self.is_asking() && widgets::hotkey(ui, Key::Enter),
        };
        self.attachments(ui, scene, live, at);
        ui.horizontal_wrapped(|ui| {
            if let Some(status) = verdict_buttons(ui, live.run.rows[at].status) {
                wish = Some(Wish::Conclude(status));
            }
            if ui.button("Copy as bug report").clicked() {
                ui.ctx().copy_text(live.run.bug_report(at, &self.typed));
                scene.ask(Action::Say("The bug report is on the clipboard".to_owned()));
            }
            let or_drop = if widgets::files_can_be_dropped() { ", or drop a file" } else { "" };
            let hint = format!("Or paste a screenshot{or_drop}. The limit is {MOST_MEGABYTES_ATTACHED} MB a file.");
            if ui
                .button(format!("{} Attach…", icons::ATTACHMENT))
                .accessible_name("Attach…")
                .on_hover_text(hint)
                .clicked()
            {
                scene.ask(AskPath::open_many("Attach files", Action::Attach));
            }
            if self.is_asking() && (ui.add(widgets::accented(ui, "Go on")).clicked() || is_entered) {
                wish = Some(Wish::GoOn);
            }
        });
        // The keys are for verdicts again.
        if let Some(field) = focused
            && (is_entered || wish.is_some())
        {
            field.surrender_focus();
            self.is_typing = false;
        }
        wish
    }

    fn attachments(&mut self, ui: &mut Ui, scene: &mut Scene, live: &mut LiveRun, at: usize) {
        let project_file = scene.path.clone();
        for file in std::mem::take(&mut self.dropped) {
            live.send(scene, |run| run.attach_file(at, &project_file, file));
        }
        let names = live.run.step(at).attachments;
        if let Some(image) = pasted_image(ui) {
            let name = format!("{} screenshot {}.png", live.run.rows[at].test, names.len() + 1);
            live.send(scene, |run| run.attach_made(at, &project_file, name, move || as_png(&image)));
        }
        if names.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            for (index, name) in names.iter().enumerate() {
                widgets::quiet(ui, format!("{} {name}", icons::ATTACHMENT));
                if widgets::icon_button(ui, icons::REMOVE, &format!("Remove {name}")) {
                    live.send(scene, |run| run.detach(at, index));
                }
            }
        });
    }
}

/// Gives the edit for all the tests that need what the tester says is missing.
fn missing_equipment(ui: &mut Ui, run: &OpenRun, at: usize) -> Option<Edit> {
    let mut edit = None;
    for equipment in run.equipment_of(at) {
        let (name, tests) = (&equipment.name, counted(equipment.tests, "test"));
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("“{name}” is not available:"));
            if ui.button(format!("Block {tests}")).accessible_name(format!("Block all that need {name}")).clicked() {
                edit = Some(equipment.block_all());
            }
            let put_off = ui.button(format!("Put off {tests}")).on_hover_text("To the end of the run, with no verdict");
            if put_off.accessible_name(format!("Put off all that need {name}")).clicked() {
                edit = Some(equipment.put_off_all());
            }
        });
    }
    edit
}

fn verdict_buttons(ui: &mut Ui, given: Status) -> Option<Status> {
    let mut pressed = None;
    for (status, key) in VERDICTS {
        let tone = tone_of(status);
        let mark = if status == given { icons::DONE } else { "" };
        let label =
            RichText::new(format!("{mark}{}", status.word())).font(theme::bold(theme::BODY)).color(tone.colour(ui));
        let button = Button::new(label).shortcut_text(key.name()).fill(tone.tint(ui)).min_size(egui::vec2(68.0, 30.0));
        if ui.add(button).accessible_name(status.word()).clicked() || widgets::hotkey(ui, key) {
            pressed = Some(status);
        }
    }
    pressed
}

fn pasted_image(ui: &Ui) -> Option<Arc<ColorImage>> {
    if !ui.is_enabled() {
        return None;
    }
    let image_of = |event: &Event| if let Event::PasteImage(image) = event { Some(image.clone()) } else { None };
    ui.input(|input| input.events.iter().find_map(image_of))
}

fn as_png(image: &ColorImage) -> Result<Vec<u8>> {
    let pixels: Vec<u8> = image.pixels().iter().flat_map(egui::Color32::to_srgba_unmultiplied).collect();
    let [width, height] = image.resolution().map(|length| length as u32);
    let mut png = Cursor::new(Vec::new());
    image::write_buffer_with_format(&mut png, &pixels, width, height, image::ColorType::Rgba8, image::ImageFormat::Png)
        .map_err(Error::new)?;
    Ok(png.into_inner())
}
