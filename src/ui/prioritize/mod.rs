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

use super::action::{Action, Scene};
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
    Saved,
}

/// What the right side shows.
#[derive(Default)]
enum Answer {
    #[default]
    None,
    Result,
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
    /// It stays, with the tester's picks, while something else is shown.
    page: ResultPage,
}

impl PrioritizeScreen {
    /// The plan that was shown is of other tests or another bench, so it steps aside.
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
        if matches!(self.answer, Answer::Result) { self.page.history() } else { History::default() }
    }

    pub fn undo(&mut self) {
        self.page.travel(history::History::undo);
    }

    pub fn redo(&mut self) {
        self.page.travel(history::History::redo);
    }

    pub fn has_unsaved_work(&self, scene: &Scene) -> bool {
        self.page.result().is_some_and(|result| result.has_unsaved_work(&scene.project))
    }

    pub fn show_the_plan(&mut self) {
        self.answer = Answer::Result;
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::side(ui, Panel::left("request"), 270.0, |ui| {
            let ticked = self.chooser.ticks.count(&scene.project);
            widgets::footer(ui, |ui| {
                ui.add_enabled_ui(ticked > 0, |ui| ui.horizontal(|ui| self.buttons(ui, scene, ticked)));
            });
            let options = if self.options.is_usual() { "Options" } else { "Options •" };
            ui.horizontal(|ui| {
                widgets::tabs(
                    ui,
                    &mut self.side,
                    &[(Side::Tests, "What to plan"), (Side::Options, options), (Side::Saved, "Saved")],
                )
            });
            match self.side {
                Side::Tests => self.chooser.show(ui, scene),
                Side::Options => widgets::scroll(ui, |ui| self.options.show(ui, scene, ticked)),
                Side::Saved => widgets::scroll(ui, |ui| self.saved_plans(ui, scene)),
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

    fn saved_plans(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let names = scene.project.saved_plan_names();
        if names.is_empty() {
            widgets::quiet(ui, "A plan that you save opens again from here, with its picks.");
        }
        for name in names {
            let button = egui::Button::new(widgets::fitted(ui, &name, 2.0 * ui.spacing().button_padding.x)).truncate();
            if ui.add(button).accessible_name(format!("Open {name}")).clicked() {
                self.open_saved_plan(scene, &name);
            }
        }
    }

    fn open_saved_plan(&mut self, scene: &mut Scene, name: &str) {
        match scene.project.request_of_saved_plan(name) {
            Ok(request) => {
                self.chooser.tick_only(scene, &request.tests);
                self.options.take_bench_of(&request);
                self.page.open_saved_plan(scene, name, request.time_limit);
                self.answer = Answer::Result;
            }
            Err(why) => scene.ask(Action::Fail(why)),
        }
    }

    pub fn ensure_plan(&mut self, scene: &Scene) {
        if !matches!(self.answer, Answer::Result) {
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
            Ok((request, team)) => {
                self.page.prioritize(scene, request, team);
                Answer::Result
            }
        };
    }

    fn show_answer(&mut self, ui: &mut Ui, scene: &mut Scene) -> Result<()> {
        if !matches!(self.answer, Answer::Result)
            && self.page.result().is_some()
            && ui.button("Back to the plan").clicked()
        {
            self.answer = Answer::Result;
        }
        let latest_plan = scene.project.saved_plan_names().into_iter().next();
        if let (Answer::None, Some(name)) = (&self.answer, latest_plan)
            && ui.button(format!("Go on with {name}")).clicked()
        {
            self.open_saved_plan(scene, &name);
        }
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
            Answer::Result => self.page.show(ui, scene)?,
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
