//! How far a job has come.

use std::time::{Duration, Instant};

use egui::Ui;

use crate::ui::job::Job;
use crate::ui::theme::palette;

pub fn bar(ui: &mut Ui, name: &str, share: f32) {
    ui.scope(|ui| {
        ui.visuals_mut().extreme_bg_color = palette(ui).button;
        ui.add(egui::ProgressBar::new(share).desired_height(6.0).fill(palette(ui).accent)).accessible_name(name);
    });
}

/// A bar and a Cancel button while the job runs. Says whether it does.
pub fn progress<T>(ui: &mut Ui, job: &Job<T>, share: f32) -> bool {
    if job.is_running() {
        ui.horizontal(|ui| {
            if ui.button("Cancel").clicked() {
                job.cancel();
            }
            bar(ui, "Progress", share);
        });
        ui.ctx().request_repaint_after_secs(0.1);
    }
    job.is_running()
}

/// When a search began and how long it may take.
#[derive(Clone, Copy)]
pub struct Deadline(pub Instant, pub Duration);

impl Default for Deadline {
    fn default() -> Self {
        Self::from_now(Duration::from_secs(1))
    }
}

impl Deadline {
    pub fn from_now(limit: Duration) -> Self {
        Self(Instant::now(), limit)
    }

    /// How much of the time has passed, from 0 to 1.
    pub fn share(self) -> f32 {
        let Self(began, limit) = self;
        began.elapsed().div_duration_f32(limit).min(1.0)
    }
}
