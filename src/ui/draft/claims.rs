//! The tests that need, make and destroy one item, and the text of one of them with its words highlighted.

use egui::text::{LayoutJob, TextFormat};
use egui::{Key, Label, Modifiers, Panel, RichText, TextStyle, Ui};

use crate::facade::draft::{ClaimKey, ClaimState, ClaimView, ItemView, Role, TestLine};
use crate::facade::{Edit, counted};
use crate::ui::action::Scene;
use crate::ui::theme::palette;
use crate::ui::widgets::{self, Field, Table, Tone, Width};

/// Of the height that the table and the test's text share.
const SHARE_OF_TEXT: f32 = 0.42;

#[derive(Default)]
pub struct Claims {
    selected: Option<ClaimKey>,
    ticked: Vec<ClaimKey>,
    /// What the chosen claims are to say instead, while that is being typed.
    replacement: Option<String>,
    /// The claim whose words were last scrolled into sight.
    revealed: Option<ClaimKey>,
}

impl Claims {
    pub fn select(&mut self, claim: &ClaimView) {
        self.selected = Some(claim.key.clone());
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, item: &ItemView) {
        let row = item.claims.iter().position(|claim| Some(&claim.key) == self.selected.as_ref()).unwrap_or(0);
        let Some(claim) = item.claims.get(row) else { return };
        let is_new = self.revealed.replace(claim.key.clone()).as_ref() != Some(&claim.key);
        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..egui::Margin::ZERO });
        Panel::bottom("test").frame(frame).exact_size(ui.available_height() * SHARE_OF_TEXT).show(ui, |ui| {
            ui.horizontal(|ui| self.buttons(ui, scene, claim));
            widgets::scroll(ui, |ui| test_text(ui, &scene.project.lines_of_claim(claim), claim, is_new));
        });
        if let Some(clicked) = self.table(ui, item, row, is_new) {
            self.select(&item.claims[clicked]);
            self.replacement = None;
        }
    }

    fn table(&mut self, ui: &mut Ui, item: &ItemView, selected: usize, must_reveal: bool) -> Option<usize> {
        let columns = [
            ("", Width::Whole(18.0)),
            ("Test", Width::Share(1.4)),
            ("", Width::Whole(58.0)),
            ("Entry", Width::Share(1.0)),
            ("Rests on", Width::Share(1.4)),
            ("", Width::Whole(76.0)),
        ];
        let is_selected = |row| row == selected;
        let reveal = if must_reveal { Some(selected) } else { None };
        Table::new("claims", &columns).selected(&is_selected).reveal(reveal).show(
            ui,
            item.claims.len(),
            |ui, row, column| {
                let claim = &item.claims[row];
                match column {
                    0 => self.tick_box(ui, claim),
                    1 => widgets::cell(ui, format!("{}  {}", claim.test, claim.title)),
                    2 => role(ui, claim.role),
                    3 => widgets::cell(ui, &claim.says),
                    4 if claim.words.is_empty() => {
                        _ = ui.add(Label::new(RichText::new("taken for granted").weak()).truncate())
                    }
                    4 => widgets::cell(ui, &claim.words),
                    _ => state(ui, claim.state),
                }
            },
        )
    }

    fn tick_box(&mut self, ui: &mut Ui, claim: &ClaimView) {
        let mut is_ticked = self.ticked.contains(&claim.key);
        if ui.checkbox(&mut is_ticked, "").accessible_name(format!("Tick {} of {}", claim.says, claim.test)).changed() {
            self.ticked.retain(|key| *key != claim.key);
            if is_ticked {
                self.ticked.push(claim.key.clone());
            }
        }
    }

    /// They act on the ticked rows, or else on the selected one.
    fn buttons(&mut self, ui: &mut Ui, scene: &mut Scene, selected: &ClaimView) {
        let chosen = if self.ticked.is_empty() { vec![selected.key.clone()] } else { self.ticked.clone() };
        let which = if self.ticked.is_empty() { "this row".into() } else { counted(chosen.len(), "row") };
        let mut edit = None;
        if let Some(text) = &mut self.replacement {
            let is_saved = ui.button("Save").clicked() || widgets::pressed(ui, Modifiers::NONE, Key::Enter);
            let is_cancelled = ui.button("Cancel").clicked() || widgets::pressed(ui, Modifiers::NONE, Key::Escape);
            let has_no_focus = ui.memory(|memory| memory.focused().is_none());
            Field::new("Say instead", text).bare().focus_if(has_no_focus).show(ui);
            if is_saved {
                edit = Some(Edit::replace_claims(chosen, text.clone()));
            } else if is_cancelled {
                self.replacement = None;
            }
        } else {
            if ui.button(format!("Confirm {which}")).clicked() {
                edit = Some(Edit::confirm_claims(chosen.clone()));
            }
            if ui.button(format!("Reject {which}")).clicked() {
                edit = Some(Edit::reject_claims(chosen));
            }
            if ui.button(format!("Change {which}")).clicked() {
                self.replacement = Some(selected.says.clone());
            }
            if ui.button("Read this test again").clicked() {
                edit = Some(Edit::read_again(vec![selected.record]));
            }
        }
        if let Some(edit) = edit {
            scene.ask(edit);
            self.ticked.clear();
            self.replacement = None;
        }
    }
}

fn role(ui: &mut Ui, role: Role) {
    let tone = match role {
        Role::Destroys => Tone::Warning,
        Role::Makes => Tone::Good,
        Role::Needs => Tone::Plain,
        Role::Other => return,
    };
    ui.colored_label(tone.colour(ui), role.word());
}

fn state(ui: &mut Ui, state: ClaimState) {
    match state {
        ClaimState::Open => {}
        ClaimState::Confirmed => _ = widgets::chip(ui, Tone::Good, state.word()),
        ClaimState::Rejected => _ = widgets::chip(ui, Tone::Plain, state.word()),
        ClaimState::Overruled => {
            widgets::chip(ui, Tone::Plain, state.word()).on_hover_text("A person or a better reader says otherwise");
        }
    }
}

pub fn test_text(ui: &mut Ui, lines: &[TestLine], claim: &ClaimView, must_reveal: bool) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let is_marked = lines.iter().any(|line| !line.marked.is_empty());
    let reason = match &claim.words {
        _ if is_marked => "It rests on the highlighted words",
        words if words.is_empty() => "The test takes it for granted",
        words => words,
    };
    widgets::quiet(ui, format!("Test {}, from {}. {reason}.", claim.test, claim.reader));
    let plain = TextFormat::simple(TextStyle::Body.resolve(ui.style()), palette(ui).text);
    let quiet = TextFormat { color: palette(ui).quiet, ..plain.clone() };
    let marked =
        TextFormat { background: Tone::Accent.tint(ui), underline: (1.0, palette(ui).accent).into(), ..plain.clone() };
    for line in lines {
        let mut job = LayoutJob::default();
        job.append(&format!("{}  ", line.heading), 0.0, quiet.clone());
        job.append(&line.text[..line.marked.start], 0.0, plain.clone());
        job.append(&line.text[line.marked.clone()], 0.0, marked.clone());
        job.append(&line.text[line.marked.end..], 0.0, plain.clone());
        let response = ui.label(job);
        if must_reveal && !line.marked.is_empty() {
            response.scroll_to_me(None);
        }
    }
}
