//! The phrases by how much rides on them, and how far the survey has come.

use egui::{Panel, RichText, Ui};

use super::answer::{AnswerForm, Outcome};
use crate::facade::{Answer, Edit, Meaning, Phrase, Reply, Survey, counted};
use crate::ui::action::{Scene, View};
use crate::ui::icons;
use crate::ui::widgets::{self, Table, Tone};

#[derive(Default)]
pub struct Phrases {
    survey: View<(), Survey>,
    query: String,
    form: Option<AnswerForm>,
    must_reveal: bool,
}

pub fn in_words(meaning: &Meaning) -> String {
    match meaning.cells() {
        ("needs", text) => text,
        ("nothing", _) => "Nothing to prepare".into(),
        (word, text) => format!("{}: {text}", widgets::sentence(&word)),
    }
}

impl Phrases {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let Some(survey) = scene.view(&mut self.survey, (), |project| Survey::of(project)) else {
            return widgets::page(ui, |ui| _ = ui.spinner());
        };
        if survey.phrases.is_empty() {
            let advice = "Imported preconditions show here as phrases. Answer each once, and the answer holds for every test that has it.";
            return widgets::page(ui, |ui| widgets::empty(ui, "Nothing to survey", advice));
        }
        let shown: Vec<&Phrase> =
            survey.phrases.iter().filter(|phrase| widgets::matches(&self.query, [phrase.wording.as_str()])).collect();
        let open_from = |from: usize| (from..shown.len()).find(|&row| shown[row].answer.is_none());
        let current = self.form.as_ref().and_then(|form| shown.iter().position(|phrase| phrase.key == form.key));
        let mut next = current.is_none().then(|| open_from(0).unwrap_or(0)).filter(|_| !shown.is_empty());
        widgets::side(ui, Panel::right("answer"), 430.0, |ui| {
            let (Some(form), Some(row)) = (&mut self.form, current) else { return };
            widgets::scroll(ui, |ui| {
                if form.show(ui, scene, shown[row]) == Outcome::Answered {
                    next = open_from(row + 1).or(Some(row));
                }
            });
        });
        widgets::page(ui, |ui| {
            let search = self.header(ui, scene, &survey, &shown);
            next = next.or(widgets::step_through(ui, Some(search), current, shown.len()));
            let is_selected = |row| Some(row) == current;
            let table =
                Table::new("phrases", &[("Tests", 44.0), ("Phrase", -1.2), ("Means", -1.0)]).selected(&is_selected);
            let reveal = current.filter(|_| std::mem::take(&mut self.must_reveal));
            next = next.or(table.reveal(reveal).show(ui, shown.len(), |ui, row, column| draw(ui, shown[row], column)));
        });
        if let Some(row) = next {
            (self.form, self.must_reveal) = (Some(AnswerForm::of(shown[row], &survey)), true);
            ui.ctx().request_repaint();
        }
    }

    fn header(&mut self, ui: &mut Ui, scene: &mut Scene, survey: &Survey, shown: &[&Phrase]) -> egui::Id {
        let (share, first) = (survey.share_answered(), survey.phrases_for(0.8));
        let cover =
            if first == 1 { "The first phrase covers".into() } else { format!("The first {first} phrases cover") };
        ui.label(format!("{:.0}% of the needs are answered. {cover} 80% of them.", (100.0 * share).floor()));
        widgets::bar(ui, "Needs answered", share as f32);
        let row = |ui: &mut Ui| {
            let search = widgets::search(ui, &mut self.query, 220.0);
            let open = || shown.iter().filter(|phrase| phrase.answer.is_none() && !phrase.is_hint);
            if widgets::button_if(
                ui,
                open().next().is_some(),
                &format!("Accept {}", counted(open().count(), "proposal")),
            ) {
                let reply = |phrase: &&Phrase| Reply {
                    answer: Answer { phrase: phrase.wording.clone(), meaning: phrase.proposal.clone() },
                    time: None,
                };
                scene.ask(Edit::answer(open().map(reply).collect()));
            }
            search.id
        };
        ui.horizontal(row).inner
    }
}

fn draw(ui: &mut Ui, phrase: &Phrase, column: usize) {
    match (column, &phrase.answer) {
        (0, _) => widgets::cell(ui, phrase.tests.len().to_string()),
        (1, _) => {
            if phrase.is_hint {
                widgets::chip(ui, Tone::Plain, "hint").on_hover_text("From titles, summaries or opening steps");
            }
            widgets::cell(ui, &phrase.wording);
        }
        (_, Some((_, meaning))) => {
            ui.colored_label(Tone::Good.colour(ui), icons::DONE);
            widgets::cell(ui, in_words(meaning));
        }
        (_, None) => {
            _ = ui.add(
                egui::Label::new(RichText::new(format!("Proposed: {}", in_words(&phrase.proposal))).weak()).truncate(),
            )
        }
    }
}
