//! The three strategies on known defects: the project's own, or those of a fault matrix.

use egui::Ui;
use egui_plot::{Corner, FilledArea};

use crate::facade::feedback::{Averaged, Faults, PastDefects, Played, Selected, Simulation, Strategy};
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

fn play(faults: &Faults, simulation: Simulation, seeds: usize, cancel: &Cancel) -> Result<Trial> {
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
    pub fn inputs(&mut self, ui: &mut Ui, scene: &mut Scene, has_own_defects: bool) {
        widgets::file_field(ui, scene, "Fault matrix", 0, &mut self.path);
        let stand_in = if has_own_defects { "this project's failures" } else { "a made-up example" };
        widgets::quiet(ui, format!("With no matrix, {stand_in}."));
        widgets::section(ui, "The published method");
        widgets::quiet(
            ui,
            "Splits the tests into groups, round after round, until one finds the target share of the defects.",
        );
        ui.columns_const(|[left, right]| {
            widgets::number(left, "Groups", &mut self.simulation.groups, 1..=1000);
            widgets::number(right, "Target share", &mut self.simulation.target, 0.0..=1.0);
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
        } else if ui.button("Simulate the rounds").clicked() {
            let simulation =
                Simulation { sample: if self.sample > 0 { Some(self.sample) } else { None }, ..self.simulation };
            let seeds = self.seeds;
            let project = scene.project.clone();
            self.job = scene.workers.start(move |cancel| {
                let faults = match path {
                    Some(path) => Faults::read(&path)?,
                    None if has_own_defects => project.own_faults()?,
                    None => Faults::example()?,
                };
                play(&faults, simulation, seeds, cancel)
            });
        }
        if has_own_defects && self.trial.is_some() && ui.button("Back to this project's defects").clicked() {
            self.trial = None;
        }
    }

    pub fn results(&mut self, ui: &mut Ui, scene: &mut Scene, past: Option<&PastDefects>) {
        if let Some(trial) = scene.collect(&mut self.job) {
            self.trial = Some(trial);
        }
        let Some(trial) = self.trial.take() else {
            if let Some(past) = past {
                return self.past_defects(ui, scene, past);
            }
            let advice = "Choose a fault matrix: a line a test, with the ids of the faults that it reveals. \
                With none, a made-up example of 100 tests is used.";
            return widgets::empty(ui, "Try the strategies on known faults", advice);
        };
        let played = &trial.first_seed[self.simulation.strategy as usize];
        self.selected(ui, scene, &trial, played);
        shares_found(ui, &trial);
        ui.horizontal_wrapped(|ui| {
            widgets::combo(ui, "Strategy", 190.0, &mut self.simulation.strategy, super::STRATEGIES);
            ui.label("with the first seed, in round");
            ui.add(egui::DragValue::new(&mut self.round).range(1..=played.rounds.len())).accessible_name("Round");
            ui.label(format!("of {}", played.rounds.len()));
        });
        self.groups(ui, played);
        self.trial = Some(trial);
    }

    fn past_defects(&mut self, ui: &mut Ui, scene: &mut Scene, past: &PastDefects) {
        widgets::answer(ui, &past.answer);
        let caveat = "A test that failed and names no defect counts as one. These guard against old defects coming back, \
            and say little of new ones: for a new build, choose by risk under Cycle.";
        widgets::quiet(ui, caveat);
        super::selected_group(ui, scene, &mut self.selection_name, &past.tests);
        let columns = [("Test", Width::Fixed(90.0)), ("Title", Width::Share(1.0))];
        Table::new("finders", &columns)
            .of_text(ui, past.tests.len(), |row| [past.tests[row].clone(), past.titles[row].clone()]);
    }

    fn selected(&mut self, ui: &mut Ui, scene: &mut Scene, trial: &Trial, played: &Played) {
        let answers = [
            (Answer::BestGroup, "The strategy's best group", &played.selected),
            (Answer::SmallestSet, "Smallest set, test by test", &trial.smallest_set),
            (Answer::BestOfAGroupsSize, "Best of a group's size", &trial.best_of_a_groups_size),
        ];
        let (.., selected) = answers[self.answer as usize];
        let (tests, percent) = (counted(selected.tests.len(), "test"), (100.0 * selected.rate).floor());
        let proved = if selected.is_proved { " That is proved best." } else { "" };
        widgets::answer(
            ui,
            format!("A set of {tests} finds {percent}% of {}.{proved}", counted(played.faults, "known defect")),
        );
        ui.horizontal(|ui| {
            widgets::combo(
                ui,
                "Selected group",
                220.0,
                &mut self.answer,
                answers.map(|(answer, name, _)| (answer, name)),
            );
            widgets::cell(ui, selected.tests.join(", "));
        });
        super::selected_group(ui, scene, &mut self.selection_name, &selected.tests);
    }

    fn groups(&self, ui: &mut Ui, played: &Played) {
        const MOST_NAMED: usize = 100;
        let round = &played.rounds[self.round.clamp(1, played.rounds.len()) - 1];
        let rows = round.groups.len() + usize::from(self.simulation.strategy == Strategy::Feedback);
        let columns = [("", Width::Fixed(100.0)), ("Defects found", Width::Fixed(100.0)), ("Tests", Width::Share(1.0))];
        let names = |tests: &[String]| tests[..tests.len().min(MOST_NAMED)].join(", ");
        Table::new("groups", &columns).of_text(ui, rows, |row| match round.groups.get(row) {
            Some(group) => [format!("Group {}", row + 1), format!("{:.1}%", 100.0 * round.rates[row]), names(group)],
            None => ["Feedback set".into(), String::new(), names(&round.feedback_set)],
        });
    }
}

/// Up to the round after which no strategy gains any more.
fn shares_found(ui: &mut Ui, trial: &Trial) {
    const FEWEST_ROUNDS: usize = 5;
    let pens = Pen::all(ui);
    let last_gain = |average: &Averaged| average.rates.windows(2).rposition(|pair| pair[0] != pair[1]).unwrap_or(0) + 2;
    let shown = trial.averages.iter().map(last_gain).fold(FEWEST_ROUNDS, usize::max).min(trial.averages[0].rates.len());
    let rounds: Vec<f64> = (1..=shown).map(|round| round as f64).collect();
    let height = ui.available_height() * 0.58;
    plot::show(ui, ["Round", "Best group's share of the defects"], height, Corner::RightBottom, |plot| {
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
