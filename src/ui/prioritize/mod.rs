//! The Prioritize screen: which tests and how on the left, and what came of it on the right.

mod builder;
mod choose;
mod exports;
mod lanes;
mod options;
mod result;
mod searching;
mod ties;
mod timeline;

use egui::{Panel, Ui};
pub use exports::GUIDES;

use super::action::Scene;
use super::job::Job;
use super::widgets::{self, Deadline, Table, Tone};
use crate::facade::{self, Millis, Plan, Planning, Request, Result, Technique, counted};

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
    Plan(Box<result::PlanView>),
    Sharing(Job<lanes::Lanes>, Deadline),
    Lanes(lanes::Lanes),
    Comparing(Job<Vec<Plan>>, Deadline),
    Compared(Vec<Plan>),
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
    pub fn preset(&mut self, scene: &Scene, tests: Option<Vec<String>>, start: Option<String>) {
        self.side = if start.is_some() { Side::Options } else { Side::Tests };
        tests.into_iter().for_each(|tests| self.chooser.tick_only(&scene.project, &tests));
        start.into_iter().for_each(|start| self.options.start = start);
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::side(ui, Panel::left("request"), 290.0, |ui| {
            let ticked = self.chooser.count(&scene.project);
            widgets::footer(ui, |ui| {
                _ = ui.add_enabled_ui(ticked > 0, |ui| ui.horizontal(|ui| self.buttons(ui, scene, ticked)))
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
        widgets::page(ui, |ui| self.show_answer(ui, scene));
    }

    fn buttons(&mut self, ui: &mut Ui, scene: &Scene, ticked: usize) {
        let prioritizes = widgets::primary(ui, &format!("Prioritize {}", counted(ticked, "test")));
        let compares = ui.button("Compare").on_hover_text("Run every technique on these tests").clicked();
        if !prioritizes && !compares {
            return;
        }
        let (project, workers, testers) = (scene.project.clone(), &scene.workers, self.options.testers);
        self.answer = match self.options.request(self.chooser.tests(&project)) {
            Err(why) => Answer::Refused(widgets::sentence(&why)),
            Ok((request, _)) if compares => {
                let (techniques, deadline) =
                    (self.options.techniques, Deadline::from_now(request.time_limit.saturating_mul(5)));
                Answer::Comparing(workers.start(move |cancel| compare(&project, request, techniques, cancel)), deadline)
            }
            Ok((request, None)) if testers == 1 => Answer::Plan(Box::new(result::PlanView::start(scene, request))),
            Ok((request, budget)) => {
                let deadline = Deadline::from_now(request.time_limit);
                Answer::Sharing(
                    workers.start(move |cancel| {
                        facade::share(&project, &request, testers, budget, cancel).map(lanes::Lanes::of)
                    }),
                    deadline,
                )
            }
        };
    }

    fn show_answer(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let next = match &mut self.answer {
            Answer::None if scene.project.tests.is_empty() => {
                return widgets::empty(ui, "No tests yet", "Add or import tests, then come back to order them.");
            }
            Answer::None => {
                return widgets::empty(
                    ui,
                    "Find the order of least preparation",
                    "Tick the tests on the left and press Prioritize. Options has several testers, a time box and the techniques.",
                );
            }
            Answer::Refused(why) => return drop(widgets::note(ui, Tone::Bad, why)),
            Answer::Lanes(lanes) => return lanes.show(ui, scene),
            Answer::Compared(plans) => return comparison(ui, plans),
            Answer::Plan(view) => view.show(ui, scene).err().map(Err),
            Answer::Sharing(job, deadline) => {
                widgets::title(ui, "Sharing out the tests");
                widgets::progress(ui, job, deadline.share());
                job.take().map(|lanes| lanes.map(Answer::Lanes))
            }
            Answer::Comparing(job, deadline) => {
                widgets::title(ui, "Running every technique");
                widgets::progress(ui, job, deadline.share());
                job.take().map(|plans| plans.map(Answer::Compared))
            }
        };
        if let Some(next) = next {
            self.answer = next.unwrap_or_else(|why| Answer::Refused(widgets::sentence(&why)));
            ui.ctx().request_repaint();
        }
    }
}

fn compare(
    project: &facade::Project,
    request: Request,
    techniques: [Technique; 5],
    cancel: &facade::Cancel,
) -> Result<Vec<Plan>> {
    let first = Planning::new(project, &Request { technique: techniques[0], ..request.clone() })?;
    let searched = |planning: &Planning| planning.run(request.time_limit, cancel).map(|()| planning.glimpse());
    [searched(&first)]
        .into_iter()
        .chain(techniques[1..].iter().map(|&technique| searched(&first.with_technique(technique)?)))
        .collect()
}

fn comparison(ui: &mut Ui, plans: &[Plan]) {
    widgets::title(ui, "The techniques on these tests");
    let best = plans.iter().map(|plan| plan.solution.cost()).min().unwrap_or(0);
    let columns = [
        ("Technique", 110.0),
        ("Preparation", 110.0),
        ("Above the best here", 130.0),
        ("Search time", 90.0),
        ("What it can show", -1.0),
    ];
    Table::new("techniques", &columns).of_text(ui, plans.len(), |row| {
        let (plan, outcome) = (&plans[row], &plans[row].solution);
        let times = [outcome.cost(), outcome.cost() - best, outcome.search_time.as_millis() as i64]
            .map(|time| Millis(time).to_string());
        [widgets::sentence(&outcome.technique.name())]
            .into_iter()
            .chain(times)
            .chain([plan.standing()])
            .collect::<Vec<_>>()
    });
}
