//! The tests that cover everything, and behind that answer each technique's order, figures and curve.

use std::time::Duration;

use egui::Ui;
use egui_plot::{Corner, Points};

use crate::facade::coverage::{Coverage, CoverageOrder, CoverageStep, Method};
use crate::facade::{Cancel, Millis, Result, counted};
use crate::ui::action::{Action, Scene};
use crate::ui::dialogs::AskPath;
use crate::ui::widgets::plot::{self, Pen};
use crate::ui::widgets::{self, Table, Width};

pub struct Results {
    doubt: Option<String>,
    orders: Vec<CoverageOrder>,
    chosen: usize,
    /// How many of the chosen order's tests to prioritize.
    taken: usize,
}

impl Results {
    pub fn search(
        coverage: &Coverage,
        methods: &[Method],
        limit: Duration,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut orders = Vec::new();
        for &method in methods {
            orders.push(coverage.order(method, limit, seed, cancel)?);
        }
        Ok(Self { doubt: coverage.doubt(), taken: orders[0].full_after, orders, chosen: 0 })
    }

    /// Then a cost is a duration in seconds.
    fn is_of_project(&self) -> bool {
        self.orders[0].steps[0].preparation.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::notices(ui, self.doubt.as_slice());
        self.answer(ui, scene);
        if self.orders.len() > 1 {
            self.techniques(ui);
            let explanation = "Area says how soon an order covers, and APFD how soon it finds known faults: nearer to 1 \
                is sooner. As published is the area in items times cost.";
            widgets::quiet(ui, explanation);
        }
        let height = (ui.available_height() * 0.5).max(140.0);
        let share_covered =
            |order: &CoverageOrder, step: &CoverageStep| 100.0 * step.covered as f64 / order.items as f64;
        if self.orders[0].steps.iter().any(|step| step.preparation > Some(Millis(0))) {
            ui.columns_const(|[left, right]| {
                self.curves(left, height, "% covered", share_covered);
                self.curves(right, height, "Minutes of preparation", |_, step| {
                    step.preparation.unwrap_or_default().seconds() / 60.0
                });
            });
        } else {
            self.curves(ui, height, "% covered", share_covered);
        }
        self.table(ui);
    }

    fn answer(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let order = &self.orders[self.chosen];
        widgets::answer(ui, order.answer(self.taken));
        let preparation = order.steps[self.taken - 1].preparation;
        if let Some(preparation @ Millis(1..)) = preparation {
            widgets::quiet(
                ui,
                format!("Preparing them takes {preparation} more in this order. A plan may lessen that."),
            );
        }
        ui.horizontal_wrapped(|ui| {
            if preparation.is_some() && widgets::primary(ui, "Plan these tests") {
                let tests = order.steps[..self.taken].iter().map(|step| step.test.clone()).collect();
                scene.ask(Action::Prioritize { tests: Some(tests), start: None });
                scene.ask(Action::EnsurePlan);
            }
            if ui.button("Export…").clicked() {
                let order = order.clone();
                let save = move |folder: &std::path::Path| order.save(folder);
                scene.ask(AskPath::write("Export to a folder", "coverage", &[("", "Folder")], save));
            }
            ui.label("Take the first");
            ui.add(egui::DragValue::new(&mut self.taken).range(1..=order.steps.len())).accessible_name("Tests to take");
            ui.label(format!("of {}", order.steps.len()));
        });
    }

    fn table(&self, ui: &mut Ui) {
        let order = &self.orders[self.chosen];
        let columns = [
            ("", Width::Fixed(44.0)),
            ("Test", Width::Share(1.0)),
            ("Adds", Width::Fixed(80.0)),
            ("Covered", Width::Fixed(80.0)),
            ("Cost spent", Width::Fixed(110.0)),
        ];
        Table::new("order", &columns).of_text(ui, order.steps.len(), |position| {
            let step = &order.steps[position];
            let spent = if self.is_of_project() {
                Millis((step.cost_spent * 1000.0) as i64).to_string()
            } else {
                ((step.cost_spent * 100.0).round() / 100.0).to_string()
            };
            let share = (1000.0 * step.covered as f64 / order.items as f64).floor() / 10.0;
            [
                (position + 1).to_string(),
                format!("{}  {}", step.test, step.title),
                step.adds.to_string(),
                format!("{share}%"),
                spent,
            ]
        });
    }

    fn techniques(&mut self, ui: &mut Ui) {
        let mut columns = vec![
            ("Technique", Width::Fixed(130.0)),
            ("Area", Width::Share(1.0)),
            ("As published", Width::Share(1.3)),
            ("All covered after", Width::Share(1.3)),
            ("Search", Width::Share(0.8)),
        ];
        if self.orders[0].apfd.is_some() {
            columns.extend([("APFD", Width::Share(1.0)), ("APFD by cost", Width::Share(1.0))]);
        }
        Table::new("techniques", &columns).at_most(4.2).show(ui, self.orders.len(), |ui, row, column| {
            let order = &self.orders[row];
            match column {
                0 => {
                    if ui.radio_value(&mut self.chosen, row, order.technique).changed() {
                        self.taken = order.full_after;
                    }
                }
                1 => widgets::cell(ui, format!("{:.6}", order.area)),
                2 => widgets::cell(ui, format!("{:.0}", order.published_area)),
                3 => widgets::cell(ui, counted(order.full_after, "test")),
                4 => widgets::cell(ui, format!("{:.2} s", order.search_time.as_secs_f64())),
                5 => widgets::cell(ui, format!("{:.6}", order.apfd.unwrap_or_default())),
                _ => widgets::cell(ui, format!("{:.6}", order.apfd_cost.unwrap_or_default())),
            }
        });
    }

    /// Up to full coverage, which a dot marks.
    fn curves(&self, ui: &mut Ui, height: f32, name: &str, value: impl Fn(&CoverageOrder, &CoverageStep) -> f64) {
        let pens = Pen::all(ui);
        let (unit, across) = if self.is_of_project() { (60.0, "Minutes of testing") } else { (1.0, "Cost spent") };
        plot::show(ui, [across, name], height, Corner::RightBottom, |plot| {
            for (order, pen) in self.orders.iter().zip(pens).rev() {
                let mut points = vec![[0.0, 0.0]];
                points.extend(
                    order.steps[..order.full_after].iter().map(|step| [step.cost_spent / unit, value(order, step)]),
                );
                plot.points(Points::new(order.technique, vec![points[order.full_after]]).color(pen.0).radius(4.0));
                plot.line(pen.line(order.technique, points));
            }
        });
    }
}
