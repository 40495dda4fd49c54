//! The saved plans to start a run of, and the runs and shares so far. The run to open goes out.

use egui::Ui;

use crate::facade::run::{NewRun, PlanLine, RunLine, RunList};
use crate::facade::{Edit, Id, counted};
use crate::ui::action::{Action, Scene, View};
use crate::ui::dialogs::AskPath;
use crate::ui::guide::GuidePreview;
use crate::ui::names::Completion;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Column, Field, Table, Tone, Width};

const COLUMNS: [Column; 7] = [
    ("Started", Width::Fixed(120.0)),
    ("Plan or cycle", Width::Share(1.0)),
    ("Tester", Width::Share(1.0)),
    ("Build", Width::Share(1.0)),
    ("Environment", Width::Share(1.0)),
    ("Done", Width::Fixed(80.0)),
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

/// What can be done with a run's results.
pub fn result_buttons(ui: &mut Ui, scene: &mut Scene, run: &RunLine) {
    const FORMATS: [(&str, &str); 4] = [("html", "Report"), ("xlsx", "Workbook"), ("csv", "CSV"), ("xml", "JUnit XML")];
    let id = run.id;
    if ui.button("Show its cycle").clicked() {
        scene.ask(Action::ShowCycle(run.cycle.clone()));
    }
    if ui.button("Export results…").clicked() {
        let project = scene.project.clone();
        let name = format!("{} results", run.title);
        scene.ask(AskPath::write("Export results", &name, &FORMATS, move |path| project.save_run_results(id, path)));
    }
    if widgets::button_if(ui, run.has_tests_to_retest, "Retest") {
        scene.ask(Action::Prioritize { tests: Some(scene.project.tests_to_retest(id)), start: None });
    }
    if ui.button("Plan from its bench").clicked() {
        scene.ask(Action::Prioritize { tests: None, start: scene.project.bench_of_run(id) });
    }
}

impl Lists {
    /// Gives the run to open.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) -> Option<Id> {
        let list = scene.view(&mut self.list, (), |project| project.run_list())?;
        match list.plans.iter().find(|plan| plan.name == self.plan).or(list.plans.first()) {
            Some(plan) => widgets::card(ui, |ui| self.start(ui, scene, &list, plan)),
            None => {
                let advice = "No plan is saved yet. Save one under Prioritize, or share out a cycle under Cycle.";
                widgets::note(ui, Tone::Plain, advice);
            }
        }
        widgets::section(ui, "Runs and shares");
        let opened = self.runs(ui, scene, &list.runs);
        match self.starting.take_if(|ticket| ticket.outcome().is_some()) {
            Some(ticket) => ticket.outcome()?.clone().ok()?,
            None => opened,
        }
    }

    fn start(&mut self, ui: &mut Ui, scene: &mut Scene, list: &RunList, plan: &PlanLine) {
        let id = plan.id;
        let run = self.new_run.get_or_insert_with(|| list.new_run.clone());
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
                self.starting = Some(scene.edit(Edit::start_run(id, run.clone())));
            }
            if ui.button("Guide…").clicked() {
                let project = scene.project.clone();
                let preview = GuidePreview::new(scene, move || Ok(vec![project.guide_of_plan_to_run(id)?]));
                scene.ask(Action::PreviewGuide(preview));
            }
            let hint = "For a tester who cannot reach this folder. Merge their runs back afterwards.";
            if ui.button("Save as a project…").on_hover_text(hint).clicked() {
                let project = scene.project.clone();
                let save = move |path: &std::path::Path| project.save_plan_as_project(id, path);
                scene.ask(AskPath::write("Save as a project", &plan.name, &[("runorder", "Project")], save));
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
                if !run.is_share && ui.button("Remove run").clicked() {
                    scene.ask(Edit::remove(vec![run.id]));
                }
            }
            if ui.button("Merge runs from a project…").clicked() {
                scene.ask(AskPath::open("Merge a tester's runs", |path| Edit::merge_runs(path).into()));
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
