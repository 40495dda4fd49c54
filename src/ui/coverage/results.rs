//! Every technique's order by coverage: their curves together, and one of them as a table.

use std::sync::Arc;
use std::time::Duration;

use egui::Ui;
use egui_plot::{Corner, Points};

use crate::facade::coverage::{Method, Ordered, Subject, preparation_of, save_folder};
use crate::facade::{Cancel, Millis, ProjectView, Result, counted};
use crate::ui::action::{Action, Scene};
use crate::ui::dialogs::AskPath;
use crate::ui::widgets::plot::{self, Pen};
use crate::ui::widgets::{self, Table};

pub struct Results {
    subject: Arc<Subject>,
    orders: Vec<Ordered>,
    /// For a project: by order and position, the preparation so far.
    preparation: Option<Vec<Vec<Millis>>>,
    chosen: usize,
    /// How many of the chosen order's tests to prioritize.
    prefix: usize,
}

impl Results {
    pub fn search(
        subject: Subject,
        project: Option<ProjectView>,
        limit: Duration,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Self> {
        let orders = Method::ALL.map(|method| subject.order(method, limit, seed, cancel)).to_vec();
        let so_far = |project: &ProjectView, ordered: &Ordered| {
            let ids: Vec<&str> = ordered.order.iter().map(|&test| subject.coverage.tests[test].as_str()).collect();
            let mut times = preparation_of(project, &ids)?;
            (1..times.len()).for_each(|at| times[at] = times[at] + times[at - 1]);
            Result::Ok(times)
        };
        let preparation =
            project.map(|project| orders.iter().map(|ordered| so_far(&project, ordered)).collect()).transpose()?;
        Ok(Self { prefix: orders[0].full_after(), subject: subject.into(), orders, preparation, chosen: 0 })
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::notices(ui, self.subject.coverage.doubt().as_slice());
        self.techniques(ui);
        self.curves(ui);
        let (ordered, names) = (&self.orders[self.chosen], &self.subject.coverage.tests);
        ui.horizontal_wrapped(|ui| {
            if let Some(preparation) = &self.preparation {
                ui.label("The first");
                ui.add(egui::DragValue::new(&mut self.prefix).range(1..=names.len())).accessible_name("Tests to take");
                ui.label(format!("take {} to prepare in this order.", preparation[self.chosen][self.prefix - 1]));
                if ui.button("Prioritize these").clicked() {
                    scene.ask(Action::Prioritize {
                        tests: Some(ordered.order[..self.prefix].iter().map(|&test| names[test].clone()).collect()),
                        start: None,
                    });
                }
            }
            if ui.button("Export…").clicked() {
                let (subject, ordered) = (self.subject.clone(), ordered.clone());
                scene.ask(AskPath::write("Export to a folder", "coverage", &[("", "Folder")], move |folder| {
                    save_folder(&subject, &ordered, folder)
                }));
            }
        });
        let columns = [("", 44.0), ("Test", -1.0), ("Adds", 80.0), ("Covered", 80.0), ("Cost spent", 110.0)];
        Table::new("order", &columns).of_text(ui, names.len(), |at| {
            let (spent, covered) = ordered.curve[at];
            let spent = if self.preparation.is_some() {
                Millis((spent * 1000.0) as i64).to_string()
            } else {
                ((spent * 100.0).round() / 100.0).to_string()
            };
            let share = (1000.0 * covered as f64 / ordered.items() as f64).floor() / 10.0;
            [
                (at + 1).to_string(),
                names[ordered.order[at]].clone(),
                ordered.adds(at).to_string(),
                format!("{share}%"),
                spent,
            ]
        });
    }

    fn techniques(&mut self, ui: &mut Ui) {
        let columns = [
            ("Technique", 130.0),
            ("Area", -1.0),
            ("As published", -1.3),
            ("All covered after", -1.3),
            ("Search", -0.8),
            ("APFD", -1.0),
            ("APFD by cost", -1.0),
        ];
        let columns = &columns[..if self.subject.faults.is_some() { 7 } else { 5 }];
        let before = self.chosen;
        Table::new("techniques", columns).at_most(4.2).show(ui, self.orders.len(), |ui, row, column| {
            let (it, measure) =
                (&self.orders[row], |value: Option<f64>| value.map(|value| format!("{value:.6}")).unwrap_or_default());
            let cells = [
                measure(Some(it.area)),
                format!("{:.4e}", it.published_area),
                counted(it.full_after(), "test"),
                format!("{:.2} s", it.search_time.as_secs_f64()),
                measure(it.apfd),
                measure(it.apfd_cost),
            ];
            match column {
                0 => _ = ui.radio_value(&mut self.chosen, row, it.method.name()),
                _ => widgets::cell(ui, &cells[column - 1]),
            }
        });
        if self.chosen != before {
            self.prefix = self.orders[self.chosen].full_after();
        }
    }

    /// Up to full coverage, which a dot marks.
    fn curves(&self, ui: &mut Ui) {
        let (pens, height) = (Pen::all(ui), (ui.available_height() * 0.5).max(140.0));
        let (unit, across) =
            if self.preparation.is_some() { (60.0, "Minutes of testing") } else { (1.0, "Cost spent") };
        let draw = |ui: &mut Ui, up: &str, value: &dyn Fn(usize, usize) -> f64| {
            plot::show(ui, [across, up], height, Corner::RightBottom, |plot| {
                for (index, (ordered, pen)) in self.orders.iter().zip(pens).enumerate().rev() {
                    let points = (0..ordered.full_after()).map(|at| [ordered.curve[at].0 / unit, value(index, at)]);
                    let points: Vec<[f64; 2]> = [[0.0, 0.0]].into_iter().chain(points).collect();
                    plot.points(
                        Points::new(ordered.method.name(), vec![points[points.len() - 1]]).color(pen.0).radius(4.0),
                    );
                    plot.line(pen.line(ordered.method.name(), points));
                }
            });
        };
        let covered =
            |index: usize, at: usize| 100.0 * self.orders[index].curve[at].1 as f64 / self.orders[index].items() as f64;
        match &self.preparation {
            None => draw(ui, "% covered", &covered),
            Some(preparation) => ui.columns_const(|[left, right]| {
                draw(left, "% covered", &covered);
                draw(right, "Minutes of preparation", &|index, at| preparation[index][at].seconds() / 60.0);
            }),
        }
    }
}
