//! The shares that wait for their testers, the saved plans to start a run of, and the runs so far.

use egui::Ui;

use crate::facade::cycle::ReportRequest;
use crate::facade::run::{NewRun, PlanLine, RunLine, RunList};
use crate::facade::{Edit, Id, counted};
use crate::ui::action::{Action, Scene, View};
use crate::ui::cycle::ask_for_report;
use crate::ui::guide::GuidePreview;
use crate::ui::names::Completion;
use crate::ui::screens::Screen;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Column, Field, Table, Tone, Width};

const COLUMNS: [Column; 7] = [
    ("Started", Width::Fixed(120.0)),
    ("Cycle", Width::Share(1.0)),
    ("Tester", Width::Share(1.0)),
    ("Build", Width::Share(1.0)),
    ("Environment", Width::Share(1.0)),
    ("Executions", Width::Fixed(90.0)),
    ("Verdicts", Width::Share(2.0)),
];

#[derive(Default)]
pub struct Lists {
    /// The name of the chosen plan.
    pub plan: String,
    list: View<(), RunList>,
    new_run: Option<NewRun>,
    starting: Option<Ticket>,
    is_outdated: View<Id, bool>,
    selected: Option<Id>,
}

pub fn report_button(ui: &mut Ui, scene: &mut Scene, run: &RunLine) {
    if ui.button("Report…").clicked() {
        scene.ask(ask_for_report(scene, ReportRequest { cycle: run.title.clone(), ..ReportRequest::default() }));
    }
}

/// What can be done with a run's results.
pub fn result_buttons(ui: &mut Ui, scene: &mut Scene, run: &RunLine) {
    let id = run.id;
    if ui.button("Show its cycle").clicked() {
        scene.ask(Action::ShowCycle(run.title.clone()));
    }
    report_button(ui, scene, run);
    if widgets::button_if(ui, run.has_tests_to_retest, "Retest") {
        scene.ask(Action::Prioritize { tests: Some(scene.project.tests_to_retest(id)), start: None });
    }
    if ui.button("Plan from its bench").clicked() {
        scene.ask(Action::Prioritize { tests: None, start: scene.project.bench_of_run(id) });
    }
}

/// Gives the share that the tester has just said is theirs.
fn own_share(ui: &mut Ui, scene: &mut Scene, list: &RunList) -> Option<Id> {
    let shares = list.open_shares();
    let cycle = &shares.first()?.title;
    let mut chosen = None;
    widgets::card(ui, |ui| {
        ui.label(widgets::strong(ui, format!("Which share of {cycle} is yours?")));
        ui.horizontal_wrapped(|ui| {
            for share in &shares {
                let left = counted(share.all - share.done, "execution");
                if ui.button(format!("{}: {left} left", share.tester)).clicked() {
                    scene.remember_tester(&share.tester);
                    chosen = Some(share.id);
                }
            }
        });
        widgets::quiet(ui, "From then on, opening the project on this computer takes you to your share.");
    });
    chosen
}

impl Lists {
    /// Gives the run to open.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) -> Option<Id> {
        let list = scene.view(&mut self.list, (), |project| project.run_list())?;
        if let Some(share) = own_share(ui, scene, &list) {
            return Some(share);
        }
        match list.plans.iter().find(|plan| plan.name == self.plan).or(list.plans.first()) {
            Some(plan) => widgets::card(ui, |ui| self.start(ui, scene, &list, plan)),
            None if list.runs.is_empty() => {
                widgets::note(ui, Tone::Plain, "Make a plan, and press Run above its order.");
                if widgets::primary(ui, "Make a plan") {
                    scene.ask(Action::Several(vec![Action::Go(Screen::Prioritize), Action::EnsurePlan]));
                }
            }
            None => {}
        }
        widgets::section(ui, "Runs");
        let opened = self.runs(ui, scene, &list.runs);
        match self.starting.take_if(|ticket| ticket.outcome().is_some()) {
            Some(ticket) => ticket.outcome()?.clone().ok()?,
            None => opened,
        }
    }

    fn start(&mut self, ui: &mut Ui, scene: &mut Scene, list: &RunList, plan: &PlanLine) {
        let id = plan.id;
        let run = self.new_run.get_or_insert_with(|| NewRun { tester: scene.tester(), ..NewRun::default() });
        ui.columns_const(|[plans, tester, build, environment]| {
            let named = list
                .plans
                .iter()
                .map(|plan| (plan.name.clone(), format!("{} ({})", plan.name, counted(plan.tests, "test"))));
            // A plan that was just offered may not be in the list yet, so its name is kept until another is chosen.
            let mut chosen = plan.name.clone();
            if widgets::choice(plans, "Saved plan", &mut chosen, named) {
                self.plan = chosen;
            }
            Field::new("Tester", &mut run.tester).completes(Completion::One(&scene.names.testers)).show(tester);
            Field::new("Build", &mut run.build).show(build);
            Field::new("Environment", &mut run.environment).show(environment);
        });
        if scene
            .view(&mut self.is_outdated, id, move |project| project.is_plan_to_run_outdated(id))
            .is_some_and(|is| *is)
        {
            let warning = "Its tests or their data have changed since it was made. It runs in the same order, which may no longer be the best.";
            widgets::note(ui, Tone::Warning, warning);
        }
        ui.horizontal_wrapped(|ui| {
            if widgets::primary(ui, "Start run") && self.starting.is_none() {
                scene.remember_tester(&run.tester);
                self.starting = Some(scene.edit(Edit::start_run(id, run.clone())));
            }
            if ui.button("Guide…").clicked() {
                let project = scene.project.clone();
                let preview = GuidePreview::new(scene, move || Ok(vec![project.guide_of_plan_to_run(id)?]));
                scene.ask(Action::PreviewGuide(preview));
            }
            if ui.button("Remove plan").clicked() {
                scene.ask(Edit::remove(vec![id]));
            }
        });
    }

    fn runs(&mut self, ui: &mut Ui, scene: &mut Scene, runs: &[RunLine]) -> Option<Id> {
        let selected = runs.iter().position(|run| Some(run.id) == self.selected).unwrap_or(0);
        let mut opened = None;
        ui.horizontal_wrapped(|ui| {
            if let Some(run) = runs.get(selected) {
                if ui.button(if run.done < run.all { "Resume" } else { "Open" }).clicked() {
                    opened = Some(run.id);
                }
                result_buttons(ui, scene, run);
            }
        });
        if runs.is_empty() {
            widgets::quiet(ui, "No run yet. A run leads you through a plan test by test, and keeps the verdicts.");
            return None;
        }
        let stepped = widgets::step_through(ui, None, Some(selected), runs.len());
        let is_selected = |row| row == selected;
        let clicked =
            Table::new("runs", &COLUMNS).selected(&is_selected).reveal(stepped).of_text(ui, runs.len(), |row| {
                let run = &runs[row];
                let done = format!("{} of {}", run.done, run.all);
                [&run.started, &run.title, &run.tester, &run.build, &run.environments, &done, &run.tally]
                    .map(String::clone)
            });
        if let Some(row) = clicked.or(stepped) {
            self.selected = Some(runs[row].id);
        }
        opened
    }
}
