//! The testers' shares side by side, and what a time box leaves out.

use std::sync::Arc;

use egui::Ui;
use egui_plot::Corner;

use super::exports::Exports;
use crate::facade::{Millis, Shared, TestCase, counted};
use crate::ui::action::Scene;
use crate::ui::widgets::plot::{self, Pen};
use crate::ui::widgets::{self, Table, Tone};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Lanes,
    LeftOut,
    Curve,
}

pub struct Lanes {
    shared: Shared,
    /// For each tester, each test and when it is done.
    lanes: Vec<Vec<(Arc<TestCase>, Millis)>>,
    /// Minutes, and the priority done by then.
    curve: Vec<[f64; 2]>,
    tab: Tab,
    exports: Exports,
}

impl Lanes {
    pub fn of(shared: Shared) -> Self {
        let lanes: Vec<_> = shared.plans.iter().map(|plan| plan.solution.finishing_times()).collect();
        let mut all: Vec<_> = lanes.iter().flatten().collect();
        all.sort_by_key(|(_, done)| *done);
        let mut curve = vec![[0.0, 0.0]];
        all.into_iter()
            .for_each(|(test, done)| curve.push([done.seconds() / 60.0, curve[curve.len() - 1][1] + test.priority()]));
        Self { shared, lanes, curve, tab: Tab::Lanes, exports: Exports::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let (shared, done) = (&self.shared, self.curve[self.curve.len() - 1][1]);
        let all = done + shared.left_out.iter().map(|test| test.priority()).sum::<f64>();
        ui.horizontal_wrapped(|ui| {
            widgets::title(ui, format!("Finished after {}", shared.finish));
            widgets::chip(
                ui,
                if shared.is_exact { Tone::Good } else { Tone::Warning },
                if shared.is_exact { "Proved best" } else { "The best found" },
            );
            shared.budget.into_iter().for_each(|budget| {
                _ = widgets::chip(ui, Tone::Accent, format!("Priority {done:.0} of {all:.0} in {budget}"))
            });
        });
        let benches = if shared.plans.len() > 1 { " Each tester has a bench of their own." } else { "" };
        widgets::quiet(
            ui,
            format!(
                "Counting setup, preparation and the tests' own steps.{benches} Searched for {:.1} s.",
                shared.search_time.as_secs_f64()
            ),
        );
        ui.horizontal_wrapped(|ui| self.exports.show(ui, scene, &shared.plans));
        widgets::notices(ui, &shared.notices);
        let left_out = format!("Left out ({})", shared.left_out.len());
        ui.horizontal(|ui| {
            widgets::tabs(
                ui,
                &mut self.tab,
                &[(Tab::Lanes, "Order"), (Tab::LeftOut, &left_out), (Tab::Curve, "Priority against time")],
            )
        });
        match self.tab {
            Tab::Lanes => self.side_by_side(ui),
            Tab::LeftOut => {
                Table::new(
                    "left out",
                    &[("Test", 90.0), ("Description", -1.0), ("Priority", 70.0), ("Duration", 110.0)],
                )
                .of_text(ui, shared.left_out.len(), |row| {
                    let test = &shared.left_out[row];
                    [
                        test.id.clone(),
                        test.description.clone(),
                        test.priority().to_string(),
                        format!("{}{}", test.duration(), if test.duration.is_none() { ", assumed" } else { "" }),
                    ]
                });
            }
            Tab::Curve => {
                let ([first, second, ..], end) =
                    (Pen::all(ui), shared.budget.unwrap_or(shared.finish).seconds() / 60.0);
                plot::show(ui, ["Minutes", "Priority"], ui.available_height(), Corner::RightBottom, |plot| {
                    plot.line(first.line("Done by then", self.curve.clone()));
                    plot.line(second.line("All chosen tests", vec![[0.0, all], [end, all]]));
                });
            }
        }
    }

    fn side_by_side(&self, ui: &mut Ui) {
        let (count, height) = (self.lanes.len() as f32, ui.available_height() - 12.0);
        let width = ((ui.available_width() - 8.0 * count) / count).max(200.0);
        let lane = |ui: &mut Ui, lane: &[(Arc<TestCase>, Millis)], tester: usize| {
            let end = lane.last().map(|(_, done)| *done).unwrap_or_default();
            ui.label(widgets::strong(ui, format!("Tester {tester}: {}, {end}", counted(lane.len(), "test"))));
            let row = |row: usize| {
                [format!("{}  {}", lane[row].0.id, lane[row].0.description), lane[row].1.rounded().to_string()]
            };
            Table::new(&format!("lane {tester}"), &[("Test", -1.0), ("Done at", 84.0)]).of_text(ui, lane.len(), row);
        };
        egui::ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (tests, tester) in self.lanes.iter().zip(1..) {
                    ui.allocate_ui_with_layout(
                        egui::vec2(width, height),
                        egui::Layout::top_down(egui::Align::Min),
                        |ui| lane(ui, tests, tester),
                    );
                }
            });
        });
    }
}
