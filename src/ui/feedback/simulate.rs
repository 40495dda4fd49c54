//! The three strategies on a matrix of known faults.

use egui::Ui;
use egui_plot::{Corner, FilledArea};

use crate::facade::feedback::direct::{self, Direct};
use crate::facade::feedback::{Averaged, Matrix, Simulated, Simulation, Strategy, feedback_set};
use crate::facade::{Cancel, Result, counted};
use crate::ui::action::Scene;
use crate::ui::job::Job;
use crate::ui::widgets::plot::{self, Pen};
use crate::ui::widgets::{self, Table};

struct Played {
    names: Vec<String>,
    target: f64,
    /// Both by strategy.
    averages: Vec<Averaged>,
    first_seed: Vec<Simulated>,
    /// The smallest set, and the best of a group's size.
    direct: [Direct; 2],
}

pub struct Simulate {
    pub path: String,
    simulation: Simulation,
    /// 0 for all.
    sample: usize,
    seeds: usize,
    job: Job<Played>,
    played: Option<Played>,
    round: usize,
    /// Which answer is selected: the strategy's, or one of the two direct ones.
    answer: usize,
    name: String,
}

impl Default for Simulate {
    fn default() -> Self {
        let simulation =
            Simulation { strategy: Strategy::Auto, groups: 4, target: 0.9, rounds: 50, sample: None, seed: 1 };
        Self {
            path: String::new(),
            simulation,
            sample: 0,
            seeds: 30,
            job: Job::default(),
            played: None,
            round: 1,
            answer: 0,
            name: String::new(),
        }
    }
}

fn play(matrix: Matrix, simulation: Simulation, seeds: usize, cancel: &Cancel) -> Result<Played> {
    let first_seed = Strategy::ALL
        .into_iter()
        .map(|strategy| Simulation { strategy, ..simulation }.run(&matrix, cancel))
        .collect::<Result<Vec<_>>>()?;
    let (averages, in_play) = (simulation.averaged(&matrix, seeds, cancel)?, &first_seed[0].in_play);
    let direct =
        [None, Some(in_play.len().div_ceil(simulation.groups))].map(|size| direct::select(&matrix, in_play, size));
    Ok(Played { names: matrix.tests, target: simulation.target, averages, first_seed, direct })
}

impl Simulate {
    pub fn inputs(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::file_field(ui, scene, "Fault matrix", 0, &mut self.path);
        ui.columns_const(|[left, right]| {
            widgets::number(left, "Groups", &mut self.simulation.groups, 1..=1000);
            widgets::number(right, "Target rate", &mut self.simulation.target, 0.0..=1.0);
            widgets::number(left, "Most rounds", &mut self.simulation.rounds, 1..=1000);
            widgets::number(right, "Sample (0: all)", &mut self.sample, 0..=20_000);
            widgets::number(left, "First seed", &mut self.simulation.seed, 0..=1_000_000);
            widgets::number(right, "Seeds", &mut self.seeds, 1..=1000);
        });
        let (path, seeds) = (widgets::typed_path(&self.path), self.seeds);
        if self.job.is_running() {
            ui.horizontal(|ui| {
                ui.spinner();
                self.job = if ui.button("Cancel").clicked() { Job::default() } else { std::mem::take(&mut self.job) };
            });
        } else if ui.add_enabled_ui(path.is_some(), |ui| widgets::primary(ui, "Simulate the rounds")).inner {
            let simulation = Simulation { sample: Some(self.sample).filter(|&sample| sample > 0), ..self.simulation };
            self.job = scene
                .workers
                .start(move |cancel| play(Matrix::read(&path.unwrap_or_default())?, simulation, seeds, cancel));
        }
    }

    pub fn results(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.played = scene.collect(&mut self.job).or(self.played.take());
        let Some(played) = &self.played else {
            return widgets::empty(
                ui,
                "Try the strategies on known faults",
                "Drop a fault matrix here: a line a test, with the ids of the faults that it reveals.",
            );
        };
        let run = &played.first_seed[self.simulation.strategy as usize];
        let names =
            |tests: &[usize]| tests.iter().map(|&test| played.names[run.in_play[test]].clone()).collect::<Vec<_>>();
        widgets::footer(ui, |ui| {
            let direct = |what: &str, it: &Direct| {
                let label = format!("{what}, {}", if it.is_proved { "proved" } else { "as found" });
                (label, it.tests.iter().map(|&test| played.names[test].clone()).collect(), it.rate)
            };
            let answers = [
                ("The strategy's best group".into(), names(&run.selected), run.rate),
                direct("Smallest set, test by test", &played.direct[0]),
                direct("Best of a group's size", &played.direct[1]),
            ];
            let labels = answers.iter().map(|(label, tests, rate)| {
                format!("{label}: {} at {:.0}%", counted(tests.len(), "test"), 100.0 * rate)
            });
            widgets::combo(ui, "Selected group", 420.0, &mut self.answer, labels.enumerate());
            widgets::cell(ui, answers[self.answer].1.join(", "));
            super::selected_group(ui, scene, &mut self.name, &answers[self.answer].1);
        });
        rates(ui, played);
        ui.horizontal_wrapped(|ui| {
            widgets::combo(ui, "Strategy", 190.0, &mut self.simulation.strategy, super::strategies());
            ui.label("with the first seed, in round");
            ui.add(egui::DragValue::new(&mut self.round).range(1..=run.rounds.len())).accessible_name("Round");
            ui.label(format!("of {}", run.rounds.len()));
        });
        let rounds = &run.rounds[..self.round.clamp(1, run.rounds.len())];
        let (round, has_set) = (&rounds[rounds.len() - 1], self.simulation.strategy == Strategy::Feedback);
        Table::new("groups", &[("", 100.0), ("Rate", 60.0), ("Tests", -1.0)]).of_text(
            ui,
            round.groups.len() + usize::from(has_set),
            |row| match round.groups.get(row) {
                Some(group) => [
                    format!("Group {}", row + 1),
                    format!("{:.3}", round.rates[row]),
                    names(&group[..group.len().min(100)]).join(", "),
                ],
                None => ["Feedback set".into(), String::new(), names(&feedback_set(rounds)).join(", ")],
            },
        );
    }
}

fn rates(ui: &mut Ui, played: &Played) {
    let pens = Pen::all(ui);
    plot::show(
        ui,
        ["Round", "Best rate so far, with its spread"],
        ui.available_height() * 0.58,
        Corner::RightBottom,
        |plot| {
            let last_gain = |it: &Averaged| it.rates.windows(2).rposition(|pair| pair[0] != pair[1]).unwrap_or(0) + 2;
            let shown = played.averages.iter().map(last_gain).fold(5, usize::max).min(played.averages[0].rates.len());
            let rounds: Vec<f64> = (1..=shown).map(|round| round as f64).collect();
            for (it, pen) in played.averages.iter().zip(pens) {
                let name = format!(
                    "{}: {:.1} rounds, {} of {} seeds reach the target",
                    it.strategy.name(),
                    it.mean_rounds,
                    it.reached,
                    it.seeds
                );
                let edge = |side: f64| {
                    it.rates[..shown].iter().map(|(mean, spread)| (mean + side * spread).min(1.0)).collect::<Vec<_>>()
                };
                plot.add(FilledArea::new("", &rounds, &edge(-1.0), &edge(1.0)).fill_color(pen.0.gamma_multiply(0.1)));
                plot.line(pen.line(&name, rounds.iter().zip(edge(0.0)).map(|(&round, rate)| [round, rate]).collect()));
            }
            plot.line(pens[3].line("target", vec![[1.0, played.target], [rounds.len() as f64, played.target]]));
        },
    );
}
