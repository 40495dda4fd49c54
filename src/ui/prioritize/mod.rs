//! The Prioritize screen: which tests and how on the left, and what came of it on the right.

mod choose;
mod exports;
mod figures;
mod groups;
mod history;
mod options;
mod order;
mod paint;
mod result;
mod searching;
mod slack;
mod timeline;

use egui::{Panel, Ui};

use super::action::Scene;
use super::job::Job;
use super::session::History;
use super::widgets::{self, Deadline, Table, Tone, Width};
use crate::facade::planning::Comparison;
use crate::facade::{Millis, Result, counted};
use result::ResultPage;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Side {
    #[default]
    Tests,
    Options,
}

#[derive(Default)]
enum Answer {
    #[default]
    None,
    Result(Box<ResultPage>),
    Comparing(Job<Vec<Comparison>>, Deadline),
    Compared(Vec<Comparison>),
    Refused(String),
}

#[derive(Default)]
pub struct PrioritizeScreen {
    side: Side,
    chooser: choose::Chooser,
    options: options::Options,
    answer: Answer,
}

impl PrioritizeScreen {
    /// The plan that was shown is of other tests or another bench, so it goes.
    pub fn preset(&mut self, scene: &Scene, tests: Option<Vec<String>>, start: Option<String>) {
        self.answer = Answer::None;
        self.side = if start.is_some() { Side::Options } else { Side::Tests };
        if let Some(tests) = tests {
            self.chooser.tick_only(scene, &tests);
        }
        if let Some(start) = start {
            self.options.typed.start = start;
        }
    }

    /// What undo and redo would do to the plan that is shown.
    pub fn history(&self) -> History {
        match &self.answer {
            Answer::Result(page) => page.history(),
            _ => History::default(),
        }
    }

    pub fn undo(&mut self) {
        if let Answer::Result(page) = &mut self.answer {
            page.travel(history::History::undo);
        }
    }

    pub fn redo(&mut self) {
        if let Answer::Result(page) = &mut self.answer {
            page.travel(history::History::redo);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::side(ui, Panel::left("request"), 270.0, |ui| {
            let ticked = self.chooser.ticks.count(&scene.project);
            widgets::footer(ui, |ui| {
                ui.add_enabled_ui(ticked > 0, |ui| ui.horizontal(|ui| self.buttons(ui, scene, ticked)));
            });
            let options = if self.options.is_usual() { "Options" } else { "Options •" };
            ui.horizontal(|ui| {
                widgets::tabs(ui, &mut self.side, &[(Side::Tests, "What to plan"), (Side::Options, options)])
            });
            match self.side {
                Side::Tests => self.chooser.show(ui, scene),
                Side::Options => widgets::scroll(ui, |ui| self.options.show(ui, scene, ticked)),
            }
        });
        widgets::page(ui, |ui| {
            if let Err(why) = self.show_answer(ui, scene) {
                self.answer = Answer::Refused(widgets::sentence(&why));
                ui.ctx().request_repaint();
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, scene: &Scene, ticked: usize) {
        let prioritizes = widgets::primary(ui, &format!("Prioritize {}", counted(ticked, "test")));
        let compares = ui.button("Compare").on_hover_text("Run every technique on these tests").clicked();
        if prioritizes || compares {
            self.begin(scene, compares);
        }
    }

    pub fn ensure_plan(&mut self, scene: &Scene) {
        if !matches!(self.answer, Answer::Result(_)) {
            self.begin(scene, false);
        }
    }

    fn begin(&mut self, scene: &Scene, compares: bool) {
        self.answer = match self.options.request(self.chooser.ticks.test_ids(&scene.project)) {
            Err(why) => Answer::Refused(widgets::sentence(&why)),
            Ok((request, _)) if compares => {
                let (project, techniques) = (scene.project.clone(), self.options.typed.techniques);
                let deadline = Deadline::from_now(request.time_limit.saturating_mul(techniques.len() as u32));
                Answer::Comparing(
                    scene.workers.start(move |cancel| project.compare(&request, &techniques, cancel)),
                    deadline,
                )
            }
            Ok((request, team)) => Answer::Result(Box::new(ResultPage::start(scene, request, team))),
        };
    }

    fn show_answer(&mut self, ui: &mut Ui, scene: &mut Scene) -> Result<()> {
        match &mut self.answer {
            Answer::None if !scene.project.has_tests_to_plan() => {
                widgets::empty(ui, "No tests yet", "Add or import tests, then come back to order them.");
            }
            Answer::None => widgets::empty(
                ui,
                "Find the order of least preparation",
                "Tick the tests on the left and press Prioritize. Options has what to put first, several testers and a time box.",
            ),
            Answer::Refused(why) => _ = widgets::note(ui, Tone::Bad, why),
            Answer::Result(page) => page.show(ui, scene)?,
            Answer::Compared(comparisons) => comparison(ui, comparisons),
            Answer::Comparing(job, deadline) => {
                widgets::title(ui, "Running every technique");
                widgets::progress(ui, job, deadline.share());
                if let Some(comparisons) = job.take() {
                    self.answer = Answer::Compared(comparisons?);
                    ui.ctx().request_repaint();
                }
            }
        }
        Ok(())
    }
}

fn comparison(ui: &mut Ui, comparisons: &[Comparison]) {
    widgets::title(ui, "The techniques on these tests");
    let best = comparisons.iter().map(|row| row.preparation).min().unwrap_or_default();
    let columns = [
        ("Technique", Width::Fixed(110.0)),
        ("Preparation", Width::Fixed(110.0)),
        ("Above the best here", Width::Fixed(130.0)),
        ("Search time", Width::Fixed(90.0)),
        ("What it can show", Width::Share(1.0)),
    ];
    Table::new("techniques", &columns).of_text(ui, comparisons.len(), |row| {
        let row = &comparisons[row];
        [
            widgets::sentence(&row.technique),
            row.preparation.to_string(),
            Millis(row.preparation.0 - best.0).to_string(),
            row.search_time.to_string(),
            row.standing.clone(),
        ]
    });
}
