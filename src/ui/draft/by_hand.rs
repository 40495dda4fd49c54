//! The route for a chat page: questions are copied or saved, and answers are pasted as they come.

use std::sync::Arc;

use egui::Ui;

use crate::facade::draft::{AnswerReport, QuestionOptions, QuestionView, Reply, save_questions};
use crate::facade::{Error, counted};
use crate::ui::action::{Action, Scene, View};
use crate::ui::dialogs::AskPath;
use crate::ui::job::Job;
use crate::ui::widgets::{self, Field, Tone};

const ANSWER_HEIGHT: f32 = 110.0;

#[derive(Default)]
pub struct ByHand {
    questions: View<QuestionOptions, Vec<QuestionView>>,
    answer: String,
    parsing: Job<Reply>,
    fault: Option<Error>,
    report: Option<AnswerReport>,
}

impl ByHand {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, options: &QuestionOptions) {
        let asked = options.clone();
        if let Some(questions) =
            scene.view(&mut self.questions, options.clone(), move |project| project.questions(&asked))
        {
            show_questions(ui, scene, &questions);
        }
        egui::ScrollArea::vertical().id_salt("answer").max_height(ANSWER_HEIGHT).show(ui, |ui| {
            let hint = "Paste it as it comes, with any text around it, whole or in parts";
            Field::new("The model's answer", &mut self.answer).rows(3).hint(hint).show(ui);
        });
        if widgets::button_if(ui, !self.answer.trim().is_empty() && !self.parsing.is_running(), "Take the answer") {
            let (project, answer) = (scene.project.clone(), self.answer.clone());
            self.parsing = scene.workers.start(move |_| project.reply_of_text(answer));
        }
        match self.parsing.take() {
            Some(Ok(reply)) => {
                scene.ask(reply.edit);
                self.answer.clear();
                self.fault = None;
                self.report = Some(reply.report);
            }
            Some(Err(why)) => self.fault = Some(why),
            None => {}
        }
        match &self.fault {
            Some(why) => _ = widgets::note(ui, Tone::Bad, widgets::sentence(why)),
            None => self.show_report(ui),
        }
    }

    pub fn show_report(&self, ui: &mut Ui) {
        if let Some(report) = &self.report {
            widgets::note(ui, Tone::Good, report.summary());
            widgets::notices(ui, &report.left);
        }
    }
}

fn show_questions(ui: &mut Ui, scene: &mut Scene, questions: &Arc<Vec<QuestionView>>) {
    /// The next ones move up as these are answered.
    const MOST_SHOWN: usize = 5;
    let characters: usize = questions.iter().map(|question| question.text.len()).sum();
    ui.label(format!(
        "Open now: {}, about {} kB. A question holds your tests' text, and goes only where you paste it. The vocabulary \
         comes first, and then the tests.",
        counted(questions.len(), "question"),
        characters.div_ceil(1000),
    ));
    ui.horizontal_wrapped(|ui| {
        for (index, question) in questions.iter().take(MOST_SHOWN).enumerate() {
            if ui.button(format!("Copy question {}: {}", index + 1, question.topic)).clicked() {
                ui.ctx().copy_text(question.text.clone());
                scene.ask(Action::Say(format!("Question {} is on the clipboard", index + 1)));
            }
        }
        if ui.button("Save as files…").clicked() {
            let questions = questions.clone();
            let save = move |folder: &std::path::Path| save_questions(folder, &questions).map(drop);
            scene.ask(AskPath::write("Save the questions", "questions", &[("", "Folder")], save));
        }
    });
}
