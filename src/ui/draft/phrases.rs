//! The phrases of the preconditions, by how many tests have each.

use egui::{Panel, RichText, Ui};

use super::answer::AnswerForm;
use crate::facade::draft::PhraseView;
use crate::facade::{Edit, counted};
use crate::ui::action::{Scene, View};
use crate::ui::icons;
use crate::ui::widgets::{self, Table, Tone, Width};

#[derive(Default)]
pub struct Phrases {
    all: View<(), Vec<PhraseView>>,
    query: String,
    form: Option<AnswerForm>,
    must_reveal: bool,
}

impl Phrases {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let Some(all) = scene.view(&mut self.all, (), |project| project.phrases()) else {
            return widgets::page(ui, |ui| _ = ui.spinner());
        };
        if all.is_empty() {
            let advice = "A precondition shows here while the draft says nothing of it. What you say of it holds for every test that has it.";
            return widgets::page(ui, |ui| widgets::empty(ui, "No precondition is left", advice));
        }
        let shown: Vec<&PhraseView> =
            all.iter().filter(|phrase| widgets::matches(&self.query, [phrase.wording.as_str()])).collect();
        let open_from = |from: usize| (from..shown.len()).find(|&row| shown[row].answer.is_none());
        let current =
            self.form.as_ref().and_then(|form| shown.iter().position(|phrase| phrase.wording == form.wording));
        let mut next = if current.is_none() && !shown.is_empty() { open_from(0).or(Some(0)) } else { None };
        widgets::side(ui, Panel::right("answer"), 430.0, |ui| {
            let (Some(form), Some(row)) = (&mut self.form, current) else { return };
            widgets::scroll(ui, |ui| {
                if form.show(ui, scene, shown[row]) {
                    next = open_from(row + 1).or(Some(row));
                }
            });
        });
        widgets::page(ui, |ui| {
            let search = self.header(ui, scene, &all, &shown);
            next = next.or(widgets::step_through(ui, Some(search), current, shown.len()));
            let is_selected = |row| Some(row) == current;
            let reveal = if std::mem::take(&mut self.must_reveal) { current } else { None };
            let columns =
                [("Tests", Width::Fixed(44.0)), ("Precondition", Width::Share(1.2)), ("Means", Width::Share(1.0))];
            let table = Table::new("phrases", &columns).selected(&is_selected).reveal(reveal);
            next = next.or(table.show(ui, shown.len(), |ui, row, column| draw(ui, shown[row], column)));
        });
        if let Some(row) = next {
            self.form = Some(AnswerForm::of(shown[row], &all));
            self.must_reveal = true;
            ui.ctx().request_repaint();
        }
    }

    /// Gives the id of the search field.
    fn header(&mut self, ui: &mut Ui, scene: &mut Scene, all: &[PhraseView], shown: &[&PhraseView]) -> egui::Id {
        let answered = all.iter().filter(|phrase| phrase.answer.is_some()).count();
        let phrases = counted(all.len(), "precondition");
        widgets::quiet(
            ui,
            format!(
                "{answered} of {phrases} answered. The draft says nothing of the others. Plans use your answer at once."
            ),
        );
        let row = |ui: &mut Ui| {
            let search = widgets::search(ui, &mut self.query, 220.0);
            let open: Vec<_> = shown.iter().filter(|phrase| phrase.answer.is_none()).collect();
            if widgets::button_if(ui, !open.is_empty(), &format!("Confirm {}", counted(open.len(), "proposal"))) {
                let answers = open.iter().filter_map(|phrase| phrase.answered(phrase.kind, &phrase.text, None).ok());
                scene.ask(Edit::answer_phrases(answers.collect()));
            }
            search.id
        };
        ui.horizontal(row).inner
    }
}

fn draw(ui: &mut Ui, phrase: &PhraseView, column: usize) {
    match column {
        0 => widgets::cell(ui, phrase.tests.to_string()),
        1 => widgets::cell(ui, &phrase.wording),
        _ if phrase.answer.is_some() => {
            ui.colored_label(Tone::Good.colour(ui), icons::DONE);
            widgets::cell(ui, phrase.meaning_in_words());
        }
        _ => {
            let proposed = RichText::new(format!("Proposed: {}", phrase.meaning_in_words())).weak();
            ui.add(egui::Label::new(proposed).truncate());
        }
    }
}
