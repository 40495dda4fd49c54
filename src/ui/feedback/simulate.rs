//! The three strategies on a matrix of known faults.

use std::path::PathBuf;

use egui::Ui;
use egui_plot::{Corner, FilledArea};

use crate::facade::feedback::{Averaged, Faults, Played, Selected, Simulation, Strategy};
use crate::facade::{Cancel, Result, counted};
use crate::ui::action::Scene;
use crate::ui::job::Job;
use crate::ui::widgets::plot::{self, Pen};
use crate::ui::widgets::{self, Table, Width};

struct Trial {
    target: f64,
    /// Both by strategy.
    averages: Vec<Averaged>,
    first_seed: Vec<Played>,
    smallest_set: Selected,
    best_of_a_groups_size: Selected,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    BestGroup,
    SmallestSet,
    BestOfAGroupsSize,
}

pub struct Simulate {
    pub path: String,
    simulation: Simulation,
    /// 0 for all.
    sample: usize,
    seeds: usize,
    job: Job<Trial>,
    trial: Option<Trial>,
    /// From 1.
    round: usize,
    answer: Answer,
    selection_name: String,
}

impl Default for Simulate {
    fn default() -> Self {
        Self {
            path: String::new(),
            simulation: Simulation {
                strategy: Strategy::Auto,
                groups: 4,
                target: 0.9,
                rounds: 50,
                sample: None,
                seed: 1,
            },
            sample: 0,
            seeds: 30,
            job: Job::default(),
            trial: None,
            round: 1,
            answer: Answer::BestGroup,
            selection_name: String::new(),
        }
    }
}

/// With no path, on the example.
fn play(path: Option<PathBuf>, simulation: Simulation, seeds: usize, cancel: &Cancel) -> Result<Trial> {
    let faults = match path {
        Some(path) => Faults::read(&path)?,
        None => Faults::example()?,
    };
    let mut first_seed = Vec::new();
    for strategy in Strategy::ALL {
        first_seed.push(faults.play(Simulation { strategy, ..simulation }, cancel)?);
    }
    let group_size = first_seed[0].rounds[0].groups[0].len();
    Ok(Trial {
        target: simulation.target,
        averages: faults.compare(simulation, seeds, cancel)?,
        first_seed,
        smallest_set: faults.select_directly(simulation, None)?,
        best_of_a_groups_size: faults.select_directly(simulation, Some(group_size))?,
    })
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
        let path = widgets::typed_path(&self.path);
        if self.job.is_running() {
            ui.horizontal(|ui| {
                ui.spinner();
                if ui.button("Cancel").clicked() {
                    self.job = Job::default();
                }
            });
        } else if widgets::primary(ui, if path.is_some() { "Simulate the rounds" } else { "Simulate on the example" }) {
            let simulation =
                Simulation { sample: if self.sample > 0 { Some(self.sample) } else { None }, ..self.simulation };
            let seeds = self.seeds;
            self.job = scene.workers.start(move |cancel| play(path, simulation, seeds, cancel));
        }
    }

    pub fn results(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if let Some(trial) = scene.collect(&mut self.job) {
            self.trial = Some(trial);
        }
        let Some(trial) = self.trial.take() else {
            let advice = "Drop a fault matrix here: a line a test, with the ids of the faults that it reveals. \
                With none, a made-up example of 100 tests is used.";
            return widgets::empty(ui, "Try the strategies on known faults", advice);
        };
        let played = &trial.first_seed[self.simulation.strategy as usize];
        widgets::footer(ui, |ui| self.selected(ui, scene, &trial, played));
        rates(ui, &trial);
        ui.horizontal_wrapped(|ui| {
            widgets::combo(ui, "Strategy", 190.0, &mut self.simulation.strategy, super::STRATEGIES);
            ui.label("with the first seed, in round");
            ui.add(egui::DragValue::new(&mut self.round).range(1..=played.rounds.len())).accessible_name("Round");
            ui.label(format!("of {}", played.rounds.len()));
        });
        self.groups(ui, played);
        self.trial = Some(trial);
    }

    fn selected(&mut self, ui: &mut Ui, scene: &mut Scene, trial: &Trial, played: &Played) {
        let answers = [
            (Answer::BestGroup, "The strategy's best group", &played.selected),
            (Answer::SmallestSet, "Smallest set, test by test", &trial.smallest_set),
            (Answer::BestOfAGroupsSize, "Best of a group's size", &trial.best_of_a_groups_size),
        ];
        let labels = answers.map(|(answer, name, selected)| {
            let proved = if selected.is_proved { ", proved" } else { "" };
            (
                answer,
                format!("{name}{proved}: {} at {:.0}%", counted(selected.tests.len(), "test"), 100.0 * selected.rate),
            )
        });
        widgets::combo(ui, "Selected group", 420.0, &mut self.answer, labels);
        let (.., selected) = answers[self.answer as usize];
        widgets::cell(ui, selected.tests.join(", "));
        super::selected_group(ui, scene, &mut self.selection_name, &selected.tests);
    }

    fn groups(&self, ui: &mut Ui, played: &Played) {
        const MOST_NAMED: usize = 100;
        let round = &played.rounds[self.round.clamp(1, played.rounds.len()) - 1];
        let rows = round.groups.len() + usize::from(self.simulation.strategy == Strategy::Feedback);
        let columns = [("", Width::Fixed(100.0)), ("Rate", Width::Fixed(60.0)), ("Tests", Width::Share(1.0))];
        let names = |tests: &[String]| tests[..tests.len().min(MOST_NAMED)].join(", ");
        Table::new("groups", &columns).of_text(ui, rows, |row| match round.groups.get(row) {
            Some(group) => [format!("Group {}", row + 1), format!("{:.3}", round.rates[row]), names(group)],
            None => ["Feedback set".into(), String::new(), names(&round.feedback_set)],
        });
    }
}

/// Up to the round after which no strategy gains any more.
fn rates(ui: &mut Ui, trial: &Trial) {
    const FEWEST_ROUNDS: usize = 5;
    let pens = Pen::all(ui);
    let last_gain = |average: &Averaged| average.rates.windows(2).rposition(|pair| pair[0] != pair[1]).unwrap_or(0) + 2;
    let shown = trial.averages.iter().map(last_gain).fold(FEWEST_ROUNDS, usize::max).min(trial.averages[0].rates.len());
    let rounds: Vec<f64> = (1..=shown).map(|round| round as f64).collect();
    let height = ui.available_height() * 0.58;
    plot::show(ui, ["Round", "Best rate so far, with its spread"], height, Corner::RightBottom, |plot| {
        for (average, pen) in trial.averages.iter().zip(pens) {
            let Averaged { strategy, mean_rounds, reached, seeds, rates } = average;
            let name =
                format!("{}: {mean_rounds:.1} rounds, {reached} of {seeds} seeds reach the target", strategy.name());
            let edge = |spreads: f64| -> Vec<f64> {
                rates[..shown].iter().map(|(mean, spread)| (mean + spreads * spread).min(1.0)).collect()
            };
            plot.add(FilledArea::new("", &rounds, &edge(-1.0), &edge(1.0)).fill_color(pen.0.gamma_multiply(0.1)));
            plot.line(pen.line(&name, rounds.iter().zip(edge(0.0)).map(|(&round, rate)| [round, rate]).collect()));
        }
        plot.line(pens[3].line("target", vec![[1.0, trial.target], [shown as f64, trial.target]]));
    });
}
