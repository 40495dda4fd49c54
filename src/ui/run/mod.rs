//! The Run screen: saved plans, their runs and the shares of cycles, and the times learned from those.

mod evidence;
mod likelier;
mod lists;
mod live;
mod replan;
mod running;
mod step;
mod stopwatch;
mod surprise;
mod times;
mod typing;
mod waits;

use std::path::PathBuf;

use egui::{Context, Ui};

use super::action::Scene;
use super::widgets;
use crate::facade::Id;
use running::Running;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Tab {
    #[default]
    Runs,
    Times,
}

#[derive(Default)]
pub struct RunScreen {
    tab: Tab,
    lists: lists::Lists,
    times: times::Times,
    running: Option<Running>,
    /// The run to open in the next frame.
    wanted: Option<Id>,
}

impl RunScreen {
    /// Offers to start a run of the saved plan with this name.
    pub fn offer(&mut self, plan: String) {
        self.tab = Tab::Runs;
        self.running = None;
        self.lists.plan = plan;
    }

    pub fn open(&mut self, run: Id) {
        self.wanted = Some(run);
    }

    /// Says whether a run is open, which attaches the files to its step.
    pub fn take_dropped(&mut self, paths: &[PathBuf]) -> bool {
        let Some(running) = &mut self.running else { return false };
        running.attach(paths);
        true
    }

    /// Calls the tester back when a wait is over, whichever screen shows.
    pub fn watch_waits(&mut self, ctx: &Context, scene: &mut Scene) {
        if let Some(running) = &mut self.running {
            running.watch_waits(ctx, scene);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if let Some(run) = self.wanted.take() {
            self.running = Running::open(scene, run);
        }
        if let Some(running) = &mut self.running {
            if !running.show(ui, scene) {
                self.running = None;
                ui.ctx().request_repaint();
            }
            return;
        }
        widgets::page(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::title(ui, "Run");
                widgets::tabs(ui, &mut self.tab, &[(Tab::Runs, "Plans and runs"), (Tab::Times, "Learned times")]);
            });
            match self.tab {
                Tab::Runs => self.wanted = self.lists.show(ui, scene),
                Tab::Times => self.times.show(ui, scene),
            }
        });
        if self.wanted.is_some() {
            ui.ctx().request_repaint();
        }
    }
}
