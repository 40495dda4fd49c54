//! The saved plans to start a run of, and the runs so far.

use egui::Ui;

use crate::facade::{self, Edit, Id, Run, RunView, SavedPlan, TitledGuide, Verdict, cell};
use crate::ui::action::{Action, Scene, View};
use crate::ui::dialogs::AskPath;
use crate::ui::names::Completion;

const GUIDES: [(&str, &str); 4] = [("html", "Page to print"), ("xlsx", "Workbook"), ("csv", "CSV"), ("md", "Markdown")];
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Field, Table, Tone};

#[derive(Default)]
pub struct Lists {
    pub plan: String,
    new_run: Option<Run>,
    starting: Option<Ticket>,
    is_outdated: View<Id, bool>,
    run: Option<Id>,
}

pub fn tally(run: &RunView) -> String {
    let counts = Verdict::ALL
        .into_iter()
        .zip(["passed", "failed", "blocked", "skipped"])
        .map(|(verdict, word)| (run.count(verdict), word));
    counts.filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect::<Vec<_>>().join(", ")
}

/// What can be done with a run's results.
pub fn result_buttons(ui: &mut Ui, scene: &mut Scene, run: &RunView) {
    const FORMATS: [(&str, &str); 4] = [("html", "Report"), ("xlsx", "Workbook"), ("csv", "CSV"), ("xml", "JUnit XML")];
    if ui.button("Export results…").clicked() {
        let (name, run) = (format!("{} results", run.run.plan), run.clone());
        scene.ask(AskPath::write("Export results", &name, &FORMATS, move |path| facade::save_results(&run, path)));
    }
    if widgets::button_if(ui, run.count(Verdict::Fail) + run.count(Verdict::Blocked) > 0, "Retest") {
        scene.ask(Action::Prioritize { tests: Some(run.to_retest(&scene.project)), start: None });
    }
    if ui.button("Plan from its bench").clicked() {
        scene.ask(Action::Prioritize { tests: None, start: Some(cell::write(run.believed_bench())) });
    }
}

impl Lists {
    /// Gives the run to open.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, runs: &[RunView]) -> Option<Id> {
        let project = scene.project.clone();
        match project.plans.named(&self.plan).or(project.plans.iter().next_back()) {
            Some((id, plan)) => widgets::card(ui, |ui| self.start(ui, scene, id, plan)),
            None => {
                _ = widgets::note(
                    ui,
                    Tone::Plain,
                    "No plan is saved yet. Prioritize some tests, and press Save plan or Run.",
                )
            }
        }
        let started = self
            .starting
            .take_if(|ticket| ticket.outcome().is_some())
            .and_then(|ticket| ticket.outcome().cloned()?.ok()?);
        widgets::section(ui, "Runs");
        self.runs(ui, scene, runs).or(started)
    }

    fn start(&mut self, ui: &mut Ui, scene: &mut Scene, id: Id, plan: &std::sync::Arc<SavedPlan>) {
        self.plan.clone_from(&plan.name);
        let last = || scene.project.runs.values().next_back().map(|run| Run::clone(run)).unwrap_or_default();
        let run = self.new_run.get_or_insert_with(last);
        ui.columns_const(|[plans, tester, build, environment]| {
            let named = scene.project.plans.values().rev().map(|plan| {
                (plan.name.clone(), format!("{} ({})", plan.name, facade::counted(plan.steps.len(), "test")))
            });
            widgets::choice(plans, "Saved plan", &mut self.plan, named);
            Field::new("Tester", &mut run.tester).completes(Completion::One(&scene.names.testers)).show(tester);
            Field::new("Build", &mut run.build).show(build);
            Field::new("Environment", &mut run.environment).show(environment);
        });
        let checked = plan.clone();
        if scene
            .view(&mut self.is_outdated, id, move |project| facade::is_outdated(project, &checked))
            .is_some_and(|is_outdated| *is_outdated)
        {
            widgets::note(
                ui,
                Tone::Warning,
                "Its tests or their data have changed since it was made. It runs in the same order, which may no longer be the best.",
            );
        }
        ui.horizontal_wrapped(|ui| {
            if widgets::primary(ui, "Start run") && self.starting.is_none() {
                let run = Run {
                    plan: plan.name.as_str().into(),
                    tester: run.tester.trim().to_owned(),
                    started: jiff::Timestamp::now().as_millisecond(),
                    ..run.clone()
                };
                self.starting = Some(scene.edit(Edit::start_run(run)));
            }
            let (project, saved) = (scene.project.clone(), plan.clone());
            if ui.button("Export guide…").clicked() {
                scene.ask(AskPath::write("Export the guide", &plan.name, &GUIDES, move |path| {
                    TitledGuide::of_saved(&project, &saved)?.save_guide(path)
                }));
            } else if ui
                .button("Save as a project…")
                .on_hover_text("For another tester to run. Merge their runs back afterwards.")
                .clicked()
            {
                scene.ask(AskPath::write("Save as a project", &plan.name, &[("runorder", "Project")], move |path| {
                    facade::save_as_project(&project, &saved, path)
                }));
            } else if ui.button("Remove plan").clicked() {
                scene.ask(Edit::remove(vec![id]));
            }
        });
    }

    fn runs(&mut self, ui: &mut Ui, scene: &mut Scene, runs: &[RunView]) -> Option<Id> {
        let runs: Vec<&RunView> = runs.iter().rev().collect();
        let (current, mut opened) = (runs.iter().position(|run| Some(run.id) == self.run).unwrap_or(0), None);
        ui.horizontal_wrapped(|ui| {
            if let Some(run) = runs.get(current) {
                opened = ui.button(if run.current().is_some() { "Resume" } else { "Open" }).clicked().then_some(run.id);
                result_buttons(ui, scene, run);
                if ui.button("Remove run").clicked() {
                    scene.ask(Edit::remove(vec![run.id]));
                }
            }
            if ui.button("Merge runs from a project…").clicked() {
                scene.ask(AskPath::open("Merge a tester's runs", |path| Edit::merge_runs(path).into()));
            }
        });
        let (stepped, is_selected) = (widgets::step_through(ui, None, Some(current), runs.len()), |row| row == current);
        let columns = [
            ("Started", 120.0),
            ("Plan", -1.0),
            ("Tester", -1.0),
            ("Build", -1.0),
            ("Environment", -1.0),
            ("Done", 80.0),
            ("Verdicts", -2.0),
        ];
        let clicked = Table::new("runs", &columns).selected(&is_selected).reveal(stepped).show(
            ui,
            runs.len(),
            |ui, row, column| {
                let (view, run) = (runs[row], &runs[row].run);
                match column {
                    0 => widgets::cell(ui, run.started_text()),
                    5 => widgets::cell(ui, format!("{} of {}", view.done(), view.rows.len())),
                    6 => widgets::cell(ui, tally(view)),
                    _ => widgets::cell(ui, [run.plan.as_str(), &run.tester, &run.build, &run.environment][column - 1]),
                }
            },
        );
        self.run = clicked.or(stepped).map(|row| runs[row].id).or(self.run);
        opened
    }
}
