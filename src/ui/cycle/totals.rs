//! The head of the Cycle screen: the counts, the pass rate, what has changed, and the expected finish.

use egui::{RichText, Sense, Ui, vec2};

use super::tone_of;
use crate::facade::cycle::{Counts, Overview, Status};
use crate::facade::{Id, counted};
use crate::ui::theme::{bold, palette};
use crate::ui::widgets::{self, Tone};

pub fn show(ui: &mut Ui, overview: &Overview, selected: &mut Option<Id>) {
    let (tests, executions) = (&overview.counts, &overview.counts_of_cells);
    let has_several = executions.all != tests.all;
    widgets::card(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 22.0;
            figure(ui, if has_several { "Executions" } else { "Tests" }, &executions.all.to_string(), None)
                .on_hover_text("An execution is a test in one environment");
            figure(ui, "Pass rate", &overview.pass_rate, None)
                .on_hover_text("Of those that passed, failed or were blocked");
            for (status, count) in executions.by_status {
                figure(ui, status.word(), &count.to_string(), tone_if_any(count, tone_of(status)));
            }
        });
        bar(ui, executions);
        widgets::quiet(ui, outlook(overview, has_several));
        if let Some(other) = &overview.against {
            ui.horizontal_wrapped(|ui| {
                widgets::quiet(ui, format!("Against {other}:"));
                for (count, what, tone) in
                    [(overview.newly_failed, "newly failed", Tone::Bad), (overview.fixed, "fixed", Tone::Good)]
                {
                    let tone = tone_if_any(count, tone).unwrap_or(Tone::Plain);
                    ui.colored_label(tone.colour(ui), format!("{} {what}", counted(count, "test")));
                }
            });
        }
    });
    if let Some(&first) = overview.disputed.first() {
        ui.horizontal_wrapped(|ui| {
            let tests = counted(overview.disputed.len(), "test");
            widgets::note(ui, Tone::Warning, format!("Testers disagree on {tests}, and the worse verdict counts."));
            if ui.button("Look at it").clicked() {
                *selected = Some(first);
            }
        });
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

fn outlook(overview: &Overview, has_several: bool) -> String {
    let mut text = counted(overview.counts.all, "test");
    if !overview.build.is_empty() {
        text += &format!(" of build {}", overview.build);
    }
    if has_several {
        let present = overview.counts.by_status.iter().filter(|(_, count)| *count > 0);
        let words: Vec<String> =
            present.map(|(status, count)| format!("{count} {}", status.word().to_lowercase())).collect();
        text += &format!(", each by its worst environment: {}", words.join(", "));
    }
    text += ".";
    if let Some((time_left, moment)) = &overview.finish {
        text += &format!(" The last tester has {} to go: until {moment} with no break.", time_left.rounded());
    }
    if overview.unshared > 0 {
        text += &format!(" In nobody's share: {}.", counted(overview.unshared, "execution"));
    }
    text
}
