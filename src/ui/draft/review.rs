//! The review: one question at a time. Enter says yes, Delete says no, and F2 says what is right instead.

use std::collections::BTreeSet;

use egui::{Key, Modifiers, Panel, RichText, Ui};

use super::claims::test_text;
use super::item_form::ItemForm;
use super::key_button;
use crate::facade::Edit;
use crate::facade::draft::{ClaimView, DraftView, ReviewQuestion, Weights};
use crate::ui::action::Scene;
use crate::ui::icons;
use crate::ui::widgets::{self, Field, Table, Tone, Width};

#[derive(Default)]
pub struct Review {
    /// The text of the question that the user went to. Otherwise the first open one is in sight.
    chosen: Option<String>,
    /// The draft shows an answer only a moment later, and the next key must not land on the same question.
    answered: BTreeSet<String>,
    /// The project's revision when the last of those was given.
    answered_at: u64,
    correction: Option<Correction>,
    /// The question whose words were last scrolled into sight.
    revealed: String,
}

enum Correction {
    Entry(String),
    Time(Box<ItemForm>),
}

impl Review {
    /// `is_current` is false while the draft or its plan is being worked out again.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, draft: &DraftView, weights: &Weights, is_current: bool) {
        let questions = weights.questions(draft);
        // An answer that failed or was undone is asked for again.
        if is_current && scene.revision > self.answered_at && scene.workers.is_idle() {
            self.answered.clear();
        }
        let is_open = |question: &ReviewQuestion| question.is_open && !self.answered.contains(&question.text);
        let chosen = questions.iter().position(|question| Some(&question.text) == self.chosen.as_ref());
        let Some(row) = chosen.or_else(|| questions.iter().position(is_open)) else {
            return widgets::page(ui, |ui| nothing_to_ask(ui, draft, weights, is_current));
        };
        let mut next = None;
        widgets::side(ui, Panel::left("questions"), 500.0, |ui| {
            ui.label(weights.advice(draft));
            next = list(ui, &questions, row);
        });
        widgets::page(ui, |ui| self.question(ui, scene, &questions[row]));
        if let Some(next) = next {
            self.chosen = Some(questions[next].text.clone());
            self.correction = None;
            ui.ctx().request_repaint();
        }
    }

    fn question(&mut self, ui: &mut Ui, scene: &mut Scene, question: &ReviewQuestion) {
        ui.add(egui::Label::new(RichText::new(&question.text).heading()).wrap());
        // The values' times would only push the test's text out of sight.
        let lines = if question.claim.is_some() { 1 } else { usize::MAX };
        let about: Vec<&str> = question.item.about.lines().take(lines).collect();
        widgets::quiet(ui, format!("{}: {}", question.item.name, about.join("\n")));
        let is_answered = match question.claim {
            Some(claim) => self.answer_of_entry(ui, scene, claim),
            None => self.answer_of_time(ui, scene, question),
        };
        if self.correction.is_some() {
            // A new plan must not take the question from under the cursor.
            self.chosen = Some(question.text.clone());
        }
        if is_answered {
            self.answered.insert(question.text.clone());
            self.answered_at = scene.revision;
            self.chosen = None;
            self.correction = None;
            ui.ctx().request_repaint();
        }
        if let Some(claim) = question.claim {
            let is_new = std::mem::replace(&mut self.revealed, question.text.clone()) != question.text;
            ui.separator();
            widgets::scroll(ui, |ui| test_text(ui, &scene.project.lines_of_claim(claim), claim, is_new));
        }
    }

    /// Says whether it was answered.
    fn answer_of_entry(&mut self, ui: &mut Ui, scene: &mut Scene, claim: &ClaimView) -> bool {
        let claims = vec![claim.key.clone()];
        let mut edit = None;
        ui.horizontal(|ui| {
            if let Some(Correction::Entry(text)) = &mut self.correction {
                if ui.button("Save").clicked() || widgets::pressed(ui, Modifiers::NONE, Key::Enter) {
                    edit = Some(Edit::replace_claims(claims, text.clone()));
                }
                let is_cancelled = ui.button("Cancel").clicked() || widgets::pressed(ui, Modifiers::NONE, Key::Escape);
                let has_no_focus = ui.memory(|memory| memory.focused().is_none());
                Field::new("Say instead", text).bare().focus_if(has_no_focus).show(ui);
                if is_cancelled {
                    self.correction = None;
                }
                return;
            }
            if key_button(ui, "Yes", Key::Enter) {
                edit = Some(Edit::confirm_claims(claims.clone()));
            }
            if key_button(ui, "No", Key::Delete) {
                edit = Some(Edit::reject_claims(claims));
            }
            if key_button(ui, "Say otherwise", Key::F2) {
                self.correction = Some(Correction::Entry(claim.says.clone()));
            }
        });
        let Some(edit) = edit else { return false };
        scene.ask(edit);
        true
    }

    /// Says whether it was answered.
    fn answer_of_time(&mut self, ui: &mut Ui, scene: &mut Scene, question: &ReviewQuestion) -> bool {
        if let Some(Correction::Time(form)) = &mut self.correction {
            // It closes only once the project shows the new time.
            if form.show(ui, scene).is_some() {
                self.correction = None;
                self.chosen = None;
            }
            return false;
        }
        let buttons = |ui: &mut Ui| {
            let is_confirmed = key_button(ui, "Yes, about that", Key::Enter);
            if is_confirmed {
                scene.ask(Edit::confirm_times(question.item.name.clone()));
            }
            if key_button(ui, "Another time", Key::F2) {
                self.correction = Some(Correction::Time(Box::new(ItemForm::for_time(question.item))));
            }
            is_confirmed
        };
        ui.horizontal(buttons).inner
    }
}

fn nothing_to_ask(ui: &mut Ui, draft: &DraftView, weights: &Weights, is_current: bool) {
    if draft.items.is_empty() {
        widgets::empty(ui, "Nothing to review", "Have the tests read first, under Read.");
    } else if is_current {
        let next = if draft.is_reviewed { "" } else { " Go on with “Accept and plan”, above." };
        widgets::empty(ui, "Nothing to ask", &(weights.advice(draft) + next));
    } else {
        widgets::empty(ui, "Planning", "A quick plan shows which entries and times the order turns on.");
    }
}

/// Gives the row that the user moves to.
fn list(ui: &mut Ui, questions: &[ReviewQuestion], current: usize) -> Option<usize> {
    let columns = [("", Width::Whole(18.0)), ("Question", Width::Share(1.0)), ("At stake", Width::Whole(78.0))];
    let is_selected = |row| row == current;
    let stepped = widgets::step_through(ui, None, Some(current), questions.len());
    let clicked =
        Table::new("questions", &columns).selected(&is_selected).show(ui, questions.len(), |ui, row, column| {
            let question = &questions[row];
            match column {
                0 if question.is_open => {}
                0 => _ = ui.colored_label(Tone::Good.colour(ui), icons::DONE),
                1 => widgets::cell(ui, &question.text),
                _ => widgets::cell(ui, question.stake.rounded().to_string()),
            }
        });
    clicked.or(stepped)
}
