//! How to plan: the bench, the team, and the search.

use egui::Ui;

use crate::facade::{At, Device, Millis, Model, Request, Result, RunView, Technique, cell};
use crate::ui::action::Scene;
use crate::ui::names::Completion;
use crate::ui::widgets::{self, Field};

#[derive(PartialEq)]
pub struct Options {
    model: Option<Model>,
    technique: usize,
    pub techniques: [Technique; 5],
    time_limit: String,
    seed: u64,
    pub start: String,
    devices: String,
    tester: String,
    pub testers: usize,
    budget: String,
}

impl Default for Options {
    fn default() -> Self {
        let [start, devices, tester, budget] = Default::default();
        Self {
            model: None,
            technique: 0,
            techniques: Technique::all(),
            time_limit: "10 s".into(),
            seed: 1,
            start,
            devices,
            tester,
            testers: 1,
            budget,
        }
    }
}

fn time(text: &str) -> Result<Millis> {
    Millis::parse_unlimited(text, Millis::SECOND)
}

impl Options {
    pub fn is_usual(&self) -> bool {
        *self == Self::default()
    }

    fn budget(&self) -> Result<Option<Millis>> {
        Some(&self.budget).filter(|text| !text.trim().is_empty()).map(|text| time(text)).transpose()
    }

    fn devices(&self) -> Result<Vec<(String, usize)>> {
        cell::entries(&self.devices)?
            .into_iter()
            .map(|text| Device::parse(text).map(|last| (last.role, last.number.into())))
            .collect()
    }

    /// With the time box.
    pub fn request(&self, tests: Vec<String>) -> Result<(Request, Option<Millis>)> {
        let request = Request {
            tests,
            model: self.model,
            technique: self.techniques[self.technique],
            devices: self.devices().at("the devices")?,
            time_limit: std::time::Duration::from_millis(time(&self.time_limit).at("the time limit")?.0.unsigned_abs()),
            seed: self.seed,
            start: self.start.clone(),
            tester: self.tester.clone(),
            ..Request::default()
        };
        Ok((request, self.budget().at("the time box")?))
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, tests: usize) {
        let faults = [self.budget().err(), self.devices().err(), time(&self.time_limit).err()];
        ui.columns_const(|[testers, budget]| {
            widgets::number(testers, "Testers", &mut self.testers, 1..=crate::facade::limits::TESTERS);
            Field::new("Time box", &mut self.budget).hint("None; or 2h").fault(faults[0].as_ref()).show(budget);
        });
        let testers = scene.names.testers.iter().map(|name| (name.clone(), format!("As measured for {name}")));
        widgets::choice(
            ui,
            "Times",
            &mut self.tester,
            [(String::new(), "As registered".into())].into_iter().chain(testers),
        );
        widgets::section(ui, "Bench");
        Field::new("Holds at the start", &mut self.start)
            .hint("2 Email; Language = de")
            .completes(Completion::Entries(&scene.names))
            .show(ui);
        if !scene.project.runs.is_empty() && ui.button("As the last run left it").clicked() {
            self.start =
                RunView::all(&scene.project).last().map(|run| cell::write(run.believed_bench())).unwrap_or_default();
        }
        Field::new("Has devices up to", &mut self.devices).hint("PUT 2; AUX 3").fault(faults[1].as_ref()).show(ui);
        let models = [
            (None, "As suits the tests"),
            (Some(Model::Stateful), "Stateful: devices keep all"),
            (Some(Model::Stateless), "Stateless: neighbours only"),
        ];
        widgets::choice(ui, "Model", &mut self.model, models);
        widgets::section(ui, "Search");
        widgets::choice(
            ui,
            "Technique",
            &mut self.technique,
            Technique::all().map(|technique| widgets::sentence(&technique.name())).into_iter().enumerate(),
        );
        self.parameters(ui, tests);
        ui.columns_const(|[limit, seed]| {
            Field::new("Time limit", &mut self.time_limit).fault(faults[2].as_ref()).show(limit);
            widgets::number(seed, "Seed", &mut self.seed, 0..=1_000_000);
        });
    }

    fn parameters(&mut self, ui: &mut Ui, tests: usize) {
        let technique = &mut self.techniques[self.technique];
        match technique {
            Technique::Annealing(it) => {
                let mut temperature = it.temperature.unwrap_or(0.0);
                ui.columns_const(|[left, right]| {
                    widgets::number(left, "Temperature (0: suit)", &mut temperature, 0.0..=1e9);
                    widgets::number(right, "Cooling rate", &mut it.cooling_rate, 0.001..=0.999);
                });
                it.temperature = Some(temperature).filter(|&temperature| temperature > 0.0);
                ui.checkbox(&mut it.by_time, "Cool over the whole time limit");
            }
            Technique::Genetic(it) => ui.columns_const(|[left, right]| {
                widgets::number(left, "Population", &mut it.population, 2..=1000);
                widgets::number(right, "Iterations", &mut it.iterations, 1..=1_000_000);
                widgets::number(left, "Crossing rate", &mut it.crossing_rate, 0.0..=1.0);
                widgets::number(right, "Mutation rate", &mut it.mutation_rate, 0.0..=1.0);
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
