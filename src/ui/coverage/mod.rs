//! The Coverage screen: where the matrix comes from, and the searches on it.

mod results;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use egui::{Panel, Ui};
use results::Results;

use super::action::Scene;
use super::job::Job;
use super::widgets::{self, Deadline, Table, Width};
use crate::facade::coverage::{Coverage, CoverageSource, Experiment, Method, Summary};

const FILE_LABELS: [&str; 3] = ["Coverage matrix, or LCOV", "Costs, if any", "Faults, if any"];
const MATRIX: usize = 0;
const COSTS: usize = 1;
const FAULTS: usize = 2;
/// The screen opens on an answer, which nobody should wait for.
const TIME_FOR_FIRST_ANSWER: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Project,
    Files,
    Example,
}

enum Answer {
    Orders(Results),
    Experiment(Vec<Summary>),
}

pub struct CoverageScreen {
    /// Until the user chooses: the project if its tests list what they cover, and otherwise the example.
    input: Option<Input>,
    files: [String; 3],
    seconds: f64,
    seed: u64,
    runs: usize,
    job: Job<Answer>,
    deadline: Deadline,
    /// While an experiment runs.
    runs_done: Option<Arc<AtomicUsize>>,
    answer: Option<Answer>,
    /// What the answer is of, or is being searched for.
    answered: Option<CoverageSource>,
}

impl Default for CoverageScreen {
    fn default() -> Self {
        Self {
            input: None,
            files: Default::default(),
            seconds: 2.0,
            seed: 1,
            runs: 30,
            job: Job::default(),
            deadline: Deadline::default(),
            runs_done: None,
            answer: None,
            answered: None,
        }
    }
}

impl CoverageScreen {
    pub fn fill_path(&mut self, field: usize, path: &Path) {
        self.files[field] = path.display().to_string();
        self.input = Some(Input::Files);
    }

    /// A file's name says which field it is for.
    pub fn take_dropped(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let field = if name.contains("fault") {
                FAULTS
            } else if name.contains("cost") || name.contains("time") {
                COSTS
            } else {
                MATRIX
            };
            self.fill_path(field, &path);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if let Some(answer) = scene.collect(&mut self.job) {
            self.answer = Some(answer);
        }
        widgets::side(ui, Panel::left("inputs"), 290.0, |ui| widgets::scroll(ui, |ui| self.inputs(ui, scene)));
        widgets::page(ui, |ui| {
            let share = match &self.runs_done {
                Some(done) => done.load(Ordering::Relaxed) as f32 / self.runs as f32,
                None => self.deadline.share(),
            };
            widgets::progress(ui, &self.job, share);
            match &mut self.answer {
                Some(Answer::Orders(results)) => results.show(ui, scene),
                Some(Answer::Experiment(summaries)) => experiment(ui, summaries),
                None if self.job.is_running() => {}
                None => widgets::empty(
                    ui,
                    "Cover the most, soonest",
                    "Use the requirements that your tests list, choose a coverage matrix, or try the example.",
                ),
            }
        });
    }

    /// `None` where there is nothing to cover.
    fn source(&mut self, ui: &mut Ui, scene: &mut Scene) -> Option<CoverageSource> {
        let usual = if scene.names.covers.iter().next().is_some() { Input::Project } else { Input::Example };
        let mut input = self.input.unwrap_or(usual);
        let inputs = [(Input::Project, "This project"), (Input::Files, "Files"), (Input::Example, "Example")];
        if ui.horizontal(|ui| widgets::tabs(ui, &mut input, &inputs)).inner {
            self.input = Some(input);
        }
        match input {
            Input::Project if usual != Input::Project => {
                widgets::quiet(
                    ui,
                    "No test says yet what it covers. Fill in Covers, or import a column of requirements.",
                );
                None
            }
            Input::Project => {
                widgets::quiet(
                    ui,
                    "Items are the requirements that tests list under Covers. A test costs its duration, or an assumed 5 min.",
                );
                Some(CoverageSource::Project(Box::new(scene.project.clone())))
            }
            Input::Example => {
                widgets::quiet(
                    ui,
                    "A made-up program with 100 tests: the statements that each covers, its cost, and the faults that it reveals.",
                );
                Some(CoverageSource::Example)
            }
            Input::Files => {
                for (field, path) in self.files.iter_mut().enumerate() {
                    widgets::file_field(ui, scene, FILE_LABELS[field], field, path);
                }
                let [matrix, costs, faults] = self.files.each_ref().map(|path| widgets::typed_path(path));
                Some(CoverageSource::Files { matrix: matrix?, costs, faults })
            }
        }
    }

    fn inputs(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::title(ui, "Coverage");
        let Some(source) = self.source(ui, scene) else {
            self.answer = None;
            self.answered = None;
            return;
        };
        let is_from_files = matches!(source, CoverageSource::Files { .. });
        let is_answered = self.answered.as_ref().is_some_and(|answered| source.is_unchanged_since(answered));
        let searches = if is_from_files { widgets::primary(ui, "Order by coverage") } else { !is_answered };
        if searches {
            self.search(scene, source.clone(), &[Method::Auto], TIME_FOR_FIRST_ANSWER);
        }
        widgets::section(ui, "The published techniques");
        ui.columns_const(|[seconds, seed]| {
            widgets::number(seconds, "Seconds a search", &mut self.seconds, 0.05..=3600.0);
            widgets::number(seed, "Seed", &mut self.seed, 0..=1_000_000);
        });
        let limit = Duration::from_secs_f64(self.seconds);
        if ui.button("Compare the techniques").clicked() {
            self.search(scene, source.clone(), &Method::ALL, limit);
        }
        widgets::number(ui, "Runs of each technique", &mut self.runs, 1..=1000);
        if ui.button("Run the experiment").clicked() {
            let experiment = Experiment { runs: self.runs, limit, seed: self.seed };
            let done = self.runs_done.insert(Arc::default()).clone();
            self.job = scene.workers.start(move |cancel| {
                Coverage::read(source)?.experiment(experiment, &done, cancel).map(Answer::Experiment)
            });
        }
    }

    fn search(&mut self, scene: &Scene, source: CoverageSource, methods: &'static [Method], limit: Duration) {
        // Greedy takes no time to speak of.
        let searches = methods.iter().filter(|method| **method != Method::Greedy).count();
        let seed = self.seed;
        self.deadline = Deadline::from_now(searches as u32 * limit);
        self.runs_done = None;
        self.answered = Some(source.clone());
        self.job = scene.workers.start(move |cancel| {
            Results::search(&Coverage::read(source)?, methods, limit, seed, cancel).map(Answer::Orders)
        });
    }
}

fn experiment(ui: &mut Ui, summaries: &[Summary]) {
    widgets::title(ui, "Each technique against greedy");
    widgets::quiet(
        ui,
        "Higher is better. A small p says that the difference from greedy is hardly chance. \
        A is the chance that a run beats greedy, with a draw counting half.",
    );
    let mut columns = Summary::HEADINGS.map(|heading| (heading, Width::Share(1.0)));
    columns[1].1 = Width::Fixed(110.0);
    Table::new("experiment", &columns).of_text(ui, summaries.len(), |row| summaries[row].cells());
}
