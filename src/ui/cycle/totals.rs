//! The head of the Cycle screen: the counts, the pass rate, what has changed, and the expected finish.

use egui::{RichText, Sense, Ui, vec2};

use super::tone_of;
use crate::facade::counted;
use crate::facade::cycle::{Counts, Overview, Status};
use crate::ui::theme::{bold, palette};
use crate::ui::widgets::{self, Tone};

pub fn show(ui: &mut Ui, overview: &Overview) {
    widgets::card(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 22.0;
            figure(ui, "Pass rate", &overview.pass_rate, None)
                .on_hover_text("Of the passes, failures and blocks in all environments");
            for (status, count) in overview.counts.by_status {
                figure(ui, status.word(), &count.to_string(), tone_if_any(count, tone_of(status)))
                    .on_hover_text("Tests, each by its worst environment");
            }
            if overview.against.is_some() {
                figure(
                    ui,
                    "Newly failed",
                    &overview.newly_failed.to_string(),
                    tone_if_any(overview.newly_failed, Tone::Bad),
                );
                figure(ui, "Fixed", &overview.fixed.to_string(), tone_if_any(overview.fixed, Tone::Good));
            }
        });
        bar(ui, &overview.counts_of_cells);
        widgets::quiet(ui, outlook(overview));
    });
    if let Some(notice) = &overview.notice {
        widgets::note(ui, Tone::Warning, notice);
    }
}

fn tone_if_any(count: usize, tone: Tone) -> Option<Tone> {
    if count > 0 && tone != Tone::Plain { Some(tone) } else { None }
}

fn figure(ui: &mut Ui, label: &str, value: &str, tone: Option<Tone>) -> egui::Response {
    let colour = tone.map_or(palette(ui).strong, |tone| tone.colour(ui));
    let stacked = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(RichText::new(label).small().weak());
        ui.label(RichText::new(value).font(bold(20.0)).color(colour)).accessible_name(format!("{label}: {value}"))
    };
    ui.vertical(stacked).inner
}

fn bar(ui: &mut Ui, counts: &Counts) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 8.0), Sense::hover());
    ui.painter().rect_filled(whole, 0.0, palette(ui).button);
    let mut left = whole.left();
    for (status, count) in counts.by_status.into_iter().rev().filter(|(status, _)| *status != Status::NotRun) {
        let right = left + whole.width() * count as f32 / counts.all.max(1) as f32;
        ui.painter().rect_filled(whole.with_min_x(left).with_max_x(right), 0.0, tone_of(status).colour(ui));
        left = right;
    }
}

fn outlook(overview: &Overview) -> String {
    let tests = counted(overview.counts.all, "test");
    let mut text =
        if overview.build.is_empty() { format!("{tests}.") } else { format!("{tests} of build {}.", overview.build) };
    if let Some((time_left, moment)) = &overview.finish {
        text += &format!(" The last tester has {} to go: until {moment} with no break.", time_left.rounded());
    }
    if overview.unshared > 0 {
        text += &format!(" In nobody's share: {}.", overview.unshared);
    }
    text
}
