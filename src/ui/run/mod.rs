//! The Run screen: saved plans, their runs, and the times learned from those.

mod lists;
mod replan;
mod step;
mod stopwatch;
mod times;

use egui::Ui;

use super::action::{Scene, View};
use super::widgets;
use crate::facade::RunView;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Tab {
    #[default]
    Runs,
    Times,
}

#[derive(Default)]
pub struct RunScreen {
    tab: Tab,
    runs: View<(), Vec<RunView>>,
    lists: lists::Lists,
    times: times::Times,
    running: Option<step::Running>,
}

impl RunScreen {
    pub fn offer(&mut self, plan: String) {
        (self.tab, self.running) = (Tab::Runs, None);
        self.lists.plan = plan;
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if let Some(running) = &mut self.running {
            if running.show(ui, scene) {
                return;
            }
            self.running = None;
            return ui.ctx().request_repaint();
        }
        let runs = scene.view(&mut self.runs, (), |project| RunView::all(project)).unwrap_or_default();
        widgets::page(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::title(ui, "Run");
                widgets::tabs(ui, &mut self.tab, &[(Tab::Runs, "Plans and runs"), (Tab::Times, "Learned times")]);
            });
            match self.tab {
                Tab::Runs => self.running = self.lists.show(ui, scene, &runs).map(step::Running::new),
                Tab::Times => self.times.show(ui, scene),
            }
        });
    }
}
