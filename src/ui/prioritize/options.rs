//! How to plan: what comes first, the team, the bench and the search.

use std::time::Duration;

use egui::Ui;

use crate::facade::planning::Team;
use crate::facade::{At, Millis, Model, Prefer, Request, Result, Technique, limits};
use crate::ui::action::{Scene, View};
use crate::ui::names::Completion;
use crate::ui::widgets::{self, Field};

#[derive(PartialEq)]
pub struct Typed {
    prefer: Prefer,
    slack: String,
    testers: usize,
    names: String,
    repeats_prerequisites: bool,
    budget: String,
    estimate_durations: bool,
    timed_by: String,
    pub start: String,
    devices: String,
    model: Option<Model>,
    technique: usize,
    pub techniques: [Technique; 5],
    time_limit: String,
    seed: u64,
}

impl Default for Typed {
    fn default() -> Self {
        Self {
            prefer: Prefer::Listed,
            slack: String::new(),
            testers: 1,
            names: String::new(),
            repeats_prerequisites: true,
            budget: String::new(),
            estimate_durations: false,
            timed_by: String::new(),
            start: String::new(),
            devices: String::new(),
            model: None,
            technique: 0,
            techniques: Technique::all(),
            time_limit: "10 s".into(),
            seed: 1,
        }
    }
}

#[derive(Default)]
pub struct Options {
    pub typed: Typed,
    last_bench: View<(), Option<String>>,
}

/// An empty field is `None`.
fn time(text: &str) -> Result<Option<Millis>> {
    if text.trim().is_empty() { Ok(None) } else { Millis::parse_unlimited(text, Millis::SECOND).map(Some) }
}

fn duration(time: Millis) -> Duration {
    Duration::from_millis(time.0.unsigned_abs())
}

impl Options {
    pub fn is_usual(&self) -> bool {
        self.typed == Typed::default()
    }

    /// Takes over what a saved plan was made under.
    pub fn take_bench_of(&mut self, request: &Request) {
        let devices: Vec<String> = request.devices.iter().map(|(role, count)| format!("{role} {count}")).collect();
        self.typed.devices = devices.join("; ");
        self.typed.start.clone_from(&request.start);
        self.typed.timed_by.clone_from(&request.tester);
        self.typed.model = request.model;
    }

    /// With the team, unless it is one tester with no time box.
    pub fn request(&self, tests: Vec<String>) -> Result<(Request, Option<Team>)> {
        let typed = &self.typed;
        let usual = Request::default();
        let request = Request {
            tests,
            prefer: typed.prefer,
            slack: duration(time(&typed.slack).at("the slack")?.unwrap_or_default()),
            model: typed.model,
            technique: typed.techniques[typed.technique],
            devices: Request::read_devices(&typed.devices).at("the devices")?,
            time_limit: time(&typed.time_limit).at("the time limit")?.map_or(usual.time_limit, duration),
            seed: typed.seed,
            start: typed.start.clone(),
            tester: typed.timed_by.clone(),
            estimate_durations: typed.estimate_durations,
            ..usual
        };
        let team = Team {
            testers: typed.testers,
            names: typed
                .names
                .split([',', ';'])
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(String::from)
                .collect(),
            budget: time(&typed.budget).at("the time box")?,
            repeats_prerequisites: typed.repeats_prerequisites,
        };
        Ok((request, if team.testers > 1 || team.budget.is_some() { Some(team) } else { None }))
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, tests: usize) {
        let last_bench = scene.view(&mut self.last_bench, (), |project| project.last_run_bench()).unwrap_or_default();
        self.typed.preference(ui);
        self.typed.team(ui, scene);
        self.typed.bench(ui, scene, last_bench.as_deref());
        self.typed.search(ui, tests);
    }
}

impl Typed {
    fn preference(&mut self, ui: &mut Ui) {
        let preferences = [
            (Prefer::Listed, "As listed"),
            (Prefer::Priority, "Important first"),
            (Prefer::Failed, "Recently failed first"),
            (Prefer::Risk, "Riskiest first"),
            (Prefer::Coverage, "Requirements covered soonest"),
        ];
        widgets::choice(ui, "Among equally good orders, prefer", &mut self.prefer, preferences);
        let fault = time(&self.slack).err();
        Field::new("Slack that it may spend", &mut self.slack).hint("None; or 5 min").fault(fault).show(ui);
    }

    fn team(&mut self, ui: &mut Ui, scene: &Scene) {
        widgets::section(ui, "Team");
        let fault = time(&self.budget).err();
        ui.columns_const(|[testers, budget]| {
            widgets::number(testers, "Testers", &mut self.testers, 1..=limits::TESTERS);
            Field::new("Time box", &mut self.budget).hint("None; or 2h").fault(fault).show(budget);
        });
        if self.testers > 1 {
            Field::new("Their names", &mut self.names).hint("Between commas").show(ui);
            ui.checkbox(&mut self.repeats_prerequisites, "Each may repeat a prerequisite");
        }
        if self.testers > 1 || !self.budget.trim().is_empty() {
            ui.checkbox(&mut self.estimate_durations, "Estimate missing durations")
                .on_hover_text("From each test's steps. Otherwise a test with no duration counts as 5 min.");
        }
        let mut times = vec![(String::new(), "As registered".to_owned())];
        times.extend(scene.names.testers.iter().map(|name| (name.clone(), format!("As measured for {name}"))));
        widgets::choice(ui, "Times", &mut self.timed_by, times);
    }

    fn bench(&mut self, ui: &mut Ui, scene: &Scene, last_bench: Option<&str>) {
        widgets::section(ui, "Bench");
        let start = Field::new("Holds at the start", &mut self.start).hint("2 Email; Language = de");
        start.completes(Completion::Entries(&scene.names)).show(ui);
        if let Some(last_bench) = last_bench
            && ui.button("As the last run left it").clicked()
        {
            self.start = last_bench.to_owned();
        }
        let fault = Request::read_devices(&self.devices).err();
        let hint = if scene.names.has_second_device { "PUT 2; AUX 3" } else { "One" };
        let devices = Field::new("Has devices up to", &mut self.devices).hint(hint).fault(fault).show(ui);
        devices.on_hover_text("With a second device that can stand in for the usual one, type PUT 2.");
        let models = [
            (None, "As suits the tests"),
            (Some(Model::Stateful), "Stateful: devices keep all"),
            (Some(Model::Stateless), "Stateless: neighbours only"),
        ];
        widgets::choice(ui, "Model", &mut self.model, models);
    }

    fn search(&mut self, ui: &mut Ui, tests: usize) {
        widgets::section(ui, "Search");
        let names = Technique::all().map(|technique| widgets::sentence(&technique.name()));
        widgets::choice(ui, "Technique", &mut self.technique, names.into_iter().enumerate());
        self.parameters(ui, tests);
        let fault = time(&self.time_limit).err();
        ui.columns_const(|[limit, seed]| {
            Field::new("Time limit", &mut self.time_limit).fault(fault).show(limit);
            widgets::number(seed, "Seed", &mut self.seed, 0..=1_000_000);
        });
    }

    fn parameters(&mut self, ui: &mut Ui, tests: usize) {
        let technique = &mut self.techniques[self.technique];
        match technique {
            Technique::Annealing(annealing) => {
                let mut temperature = annealing.temperature.unwrap_or(0.0);
                ui.columns_const(|[left, right]| {
                    widgets::number(left, "Temperature (0: suit)", &mut temperature, 0.0..=1e9);
                    widgets::number(right, "Cooling rate", &mut annealing.cooling_rate, 0.001..=0.999);
                });
                annealing.temperature = if temperature > 0.0 { Some(temperature) } else { None };
                ui.checkbox(&mut annealing.by_time, "Cool over the whole time limit");
            }
            Technique::Genetic(genetic) => ui.columns_const(|[left, right]| {
                widgets::number(left, "Population", &mut genetic.population, 2..=1000);
                widgets::number(right, "Iterations", &mut genetic.iterations, 1..=1_000_000);
                widgets::number(left, "Crossing rate", &mut genetic.crossing_rate, 0.0..=1.0);
                widgets::number(right, "Mutation rate", &mut genetic.mutation_rate, 0.0..=1.0);
            }),
            _ => return,
        }
        ui.horizontal(|ui| {
            if ui.button("As published").clicked() {
                *technique = technique.as_published(tests);
            }
            if ui.button("Defaults").clicked() {
                *technique = Technique::all()[self.technique];
            }
        });
    }
}
