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
use super::widgets::{self, Deadline, Table};
use crate::facade::Result;
use crate::facade::coverage::{Experiment, Subject, Summary, read_subject};

const FILES: [&str; 3] = ["Coverage matrix, or LCOV", "Costs, if any", "Faults, if any"];

enum Answer {
    Orders(Box<Results>),
    Experiment(Vec<Summary>),
}

pub struct CoverageScreen {
    /// Until the user chooses: the project if its tests list what they cover.
    uses_files: Option<bool>,
    files: [String; 3],
    seconds: f64,
    seed: u64,
    runs: usize,
    job: Job<Answer>,
    deadline: Deadline,
    /// While an experiment runs.
    runs_done: Option<Arc<AtomicUsize>>,
    answer: Option<Answer>,
}

impl Default for CoverageScreen {
    fn default() -> Self {
        let (files, job, deadline) = Default::default();
        Self { uses_files: None, files, seconds: 2.0, seed: 1, runs: 30, job, deadline, runs_done: None, answer: None }
    }
}

impl CoverageScreen {
    pub fn fill_path(&mut self, field: usize, path: &Path) {
        (self.files[field], self.uses_files) = (path.display().to_string(), Some(true));
    }

    pub fn take_dropped(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            self.fill_path(
                if name.contains("fault") { 2 } else { usize::from(name.contains("cost") || name.contains("time")) },
                &path,
            );
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.answer = scene.collect(&mut self.job).or(self.answer.take());
        widgets::side(ui, Panel::left("inputs"), 290.0, |ui| widgets::scroll(ui, |ui| self.inputs(ui, scene)));
        widgets::page(ui, |ui| {
            let share = self
                .runs_done
                .as_ref()
                .map_or(self.deadline.share(), |done| done.load(Ordering::Relaxed) as f32 / self.runs as f32);
            widgets::progress(ui, &self.job, share);
            match &mut self.answer {
                Some(Answer::Orders(results)) => results.show(ui, scene),
                Some(Answer::Experiment(summaries)) => {
                    widgets::title(ui, "Each technique against greedy");
                    widgets::quiet(
                        ui,
                        "Higher is better. A is the chance that a run beats greedy, with a draw counting half.",
                    );
                    let mut columns = Summary::HEADINGS.map(|heading| (heading, -1.0));
                    columns[0].1 = 110.0;
                    Table::new("experiment", &columns).of_text(ui, summaries.len(), |row| summaries[row].cells());
                }
                None => widgets::empty(
                    ui,
                    "Cover the most, soonest",
                    "Use the requirements that your tests list, or drop a coverage matrix here, with its costs and faults if you have them.",
                ),
            }
        });
    }

    fn inputs(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::title(ui, "Coverage");
        let mut uses_files = self.uses_files.unwrap_or(scene.names.covers.iter().next().is_none());
        if ui.horizontal(|ui| widgets::tabs(ui, &mut uses_files, &[(false, "This project"), (true, "Files")])).inner {
            self.uses_files = Some(uses_files);
        }
        if uses_files {
            self.files
                .iter_mut()
                .enumerate()
                .for_each(|(field, path)| widgets::file_field(ui, scene, FILES[field], field, path));
        } else {
            widgets::quiet(
                ui,
                "Items are the requirements that tests list under Covers. A test costs its duration, or an assumed 5 min.",
            );
        }
        ui.columns_const(|[seconds, seed]| {
            widgets::number(seconds, "Seconds a search", &mut self.seconds, 0.05..=3600.0);
            widgets::number(seed, "Seed", &mut self.seed, 0..=1_000_000);
        });
        let (limit, seed, project) = (Duration::from_secs_f64(self.seconds), self.seed, scene.project.clone());
        let [matrix, costs, faults] = self.files.each_ref().map(|path| widgets::typed_path(path));
        let is_ready = !uses_files || matrix.is_some();
        let project = Some(project).filter(|_| !uses_files);
        let own = project.clone();
        let subject = move || -> Result<Subject> {
            own.map_or_else(
                || read_subject(&matrix.unwrap_or_default(), costs.as_deref(), faults.as_deref()),
                |project| Subject::of_project(&project),
            )
        };
        let orders = ui.add_enabled_ui(is_ready, |ui| widgets::primary(ui, "Order by coverage")).inner;
        widgets::section(ui, "Experiment");
        widgets::number(ui, "Runs of each technique", &mut self.runs, 1..=1000);
        if widgets::button_if(ui, is_ready, "Run the experiment") {
            let (experiment, done) =
                (Experiment { runs: self.runs, limit, seed }, self.runs_done.insert(Arc::default()).clone());
            self.job =
                scene.workers.start(move |cancel| experiment.run(&subject()?, &done, cancel).map(Answer::Experiment));
        } else if orders {
            (self.deadline, self.runs_done) = (Deadline::from_now(3 * limit), None);
            self.job = scene.workers.start(move |cancel| {
                Ok(Answer::Orders(Box::new(Results::search(subject()?, project, limit, seed, cancel)?)))
            });
        }
    }
}
