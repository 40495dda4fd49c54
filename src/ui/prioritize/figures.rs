//! Draws a result's figures: the headline, the round as bars, where the saving comes from, and the plots.

use egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use egui_plot::Corner;

use super::paint::{self, SMALL};
use super::searching::{Searching, Sighting};
use crate::facade::planning::{RoundTimes, Summary, Trust};
use crate::facade::prioritize::{PlanView, ResultView, TeamView};
use crate::facade::{Millis, counted};
use crate::ui::theme::palette;
use crate::ui::widgets::plot::{self, Pen};
use crate::ui::widgets::{self, Table, Tone, Width};

const BAR_HEIGHT: f32 = 16.0;
const BAR_NAME_WIDTH: f32 = 58.0;
/// Room for the parts in words, beside the bar.
const BAR_TEXT_SHARE: f32 = 0.7;

pub fn while_searching(ui: &mut Ui, searching: &Searching, sightings: &[Sighting]) {
    match sightings.last() {
        Some(last) => widgets::title(ui, format!("Searching: {} of preparation so far", last.best)),
        None => widgets::title(ui, "Searching"),
    }
    widgets::progress(ui, &searching.job, searching.deadline.share());
    widgets::quiet(ui, "Cancel keeps the best order found so far.");
    if !sightings.is_empty() {
        search_plot(ui, sightings);
    }
}

/// `more` ends the headline of a single plan.
pub fn header(ui: &mut Ui, result: &ResultView, more: impl FnOnce(&mut Ui)) {
    match &result.team {
        Some(team) => team_header(ui, team),
        None => plan_header(ui, &result.shares[0].summary, more),
    }
}

fn plan_header(ui: &mut Ui, summary: &Summary, more: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        widgets::title(ui, &summary.headline);
        if let Some(share) = &summary.share_of_round {
            widgets::chip(ui, Tone::Accent, share);
        }
        match summary.trust {
            Trust::NothingKnown => {}
            Trust::Assumed => _ = widgets::chip(ui, Tone::Warning, &summary.standing),
            Trust::BestFound => _ = widgets::chip(ui, Tone::Plain, &summary.standing),
            Trust::Proved => _ = widgets::chip(ui, Tone::Good, &summary.standing),
        }
        more(ui);
    });
    if let Some(parts) = &summary.parts_of_saving {
        ui.label(parts);
    }
    if summary.trust != Trust::NothingKnown {
        bars(ui, summary);
    }
    if let Some(regrouping) = &summary.regrouping {
        widgets::quiet(ui, regrouping);
    }
    if let Some(advice) = summary.advice.first() {
        widgets::quiet(ui, advice);
    }
}

fn team_header(ui: &mut Ui, team: &TeamView) {
    ui.horizontal_wrapped(|ui| {
        let verb = if team.is_assumed { "May finish" } else { "Finished" };
        widgets::title(ui, format!("{verb} after {}", team.finish));
        if team.is_assumed {
            widgets::chip(ui, Tone::Warning, "Rests on assumptions");
        } else if team.is_proved {
            widgets::chip(ui, Tone::Good, "Proved best");
        } else {
            widgets::chip(ui, Tone::Plain, "The best found");
        }
        if let Some(budget) = team.budget {
            let done = team.priority_done.last().map_or(0.0, |[_, priority]| *priority);
            widgets::chip(ui, Tone::Accent, format!("Priority {done:.0} of {:.0} in {budget}", team.all_priority));
        }
    });
    widgets::quiet(
        ui,
        "Counting setup, preparation, waiting and the tests' own steps. Each tester has a bench of their own.",
    );
    if let Some(advice) = &team.advice {
        widgets::quiet(ui, advice);
    }
    if let Some(why) = &team.why_uneven {
        widgets::note(ui, Tone::Warning, why);
    }
}

fn bars(ui: &mut Ui, summary: &Summary) {
    let longest = summary.planned.total().max(summary.listed.total());
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (name, round) in [("Planned", summary.planned), ("As listed", summary.listed)] {
            bar(ui, name, round, longest, summary.steps_are_assumed);
        }
    });
}

/// The parts stand in words beside the bar, each behind a patch of its colour.
fn bar(ui: &mut Ui, name: &str, round: RoundTimes, longest: Millis, steps_are_assumed: bool) {
    const PATCH: f32 = 8.0;
    let colours = palette(ui);
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT), Sense::hover());
    paint::line(ui, row.with_max_x(row.left() + BAR_NAME_WIDTH), name, SMALL, colours.text);
    let full_width = (row.width() - BAR_NAME_WIDTH) * (1.0 - BAR_TEXT_SHARE);
    let mut bar_end = row.left() + BAR_NAME_WIDTH;
    let mut text_end = bar_end + full_width + PATCH;
    let mut in_words = Vec::new();
    let part_colours: [Color32; 5] = [colours.quiet, colours.text, colours.accent, colours.warning, colours.outline];
    for ((part, time), colour) in round.parts().into_iter().zip(part_colours).filter(|((_, time), _)| time.0 > 0) {
        let width = full_width * time.0 as f32 / longest.0 as f32;
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(bar_end..=bar_end + width, row.y_range().shrink(2.0)),
            0,
            colour,
        );
        bar_end += width;
        let text = format!("{part} {time}{}", if part == "steps" && steps_are_assumed { " (estimated)" } else { "" });
        ui.painter().rect_filled(
            Rect::from_center_size(egui::pos2(text_end + PATCH / 2.0, row.center().y), vec2(PATCH, PATCH)),
            2,
            colour,
        );
        text_end += 1.5 * PATCH;
        paint::line(ui, row.with_min_x(text_end), &text, SMALL, colours.text);
        text_end += paint::text_width(ui, &text, SMALL) + PATCH;
        in_words.push(text);
    }
    let description = format!("{name}: {} in all; {}", round.total(), in_words.join(", "));
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &description));
    response.on_hover_text(description);
}

pub fn savings(ui: &mut Ui, result: &ResultView, plan: &PlanView) {
    let summary = &plan.summary;
    if result.team.is_some() {
        plan_header(ui, summary, |_| {});
    }
    for advice in summary.advice.iter().skip(1) {
        widgets::quiet(ui, advice);
    }
    widgets::notices(ui, &result.notices);
    ui.label(format!("The plan has {} away from the next listed test.", counted(summary.jumps, "jump")));
    if summary.savings.is_empty() {
        return;
    }
    let columns = [
        ("Where the difference comes from", Width::Share(1.0)),
        ("As listed", Width::Fixed(100.0)),
        ("Planned", Width::Fixed(100.0)),
        ("", Width::Fixed(170.0)),
    ];
    Table::new("savings", &columns).of_text(ui, summary.savings.len(), |row| {
        let saving = &summary.savings[row];
        [saving.name.clone(), saving.listed.to_string(), saving.planned.to_string(), saving.in_words.clone()]
    });
}

pub fn left_out(ui: &mut Ui, team: &TeamView) {
    let columns = [
        ("Test", Width::Fixed(110.0)),
        ("Title", Width::Share(1.0)),
        ("Priority", Width::Fixed(70.0)),
        ("Duration", Width::Fixed(110.0)),
    ];
    Table::new("left out", &columns).of_text(ui, team.left_out.len(), |row| team.left_out[row].clone());
}

pub fn priority_plot(ui: &mut Ui, team: &TeamView) {
    let [first, second, ..] = Pen::all(ui);
    let end = team.budget.unwrap_or(team.finish).seconds() / 60.0;
    plot::show(ui, ["Minutes", "Priority"], ui.available_height(), Corner::RightBottom, |plot| {
        plot.line(first.line("Done by then", team.priority_done.clone()));
        plot.line(second.line("All chosen tests", vec![[0.0, team.all_priority], [end, team.all_priority]]));
    });
}

pub fn search_plot(ui: &mut Ui, sightings: &[Sighting]) {
    widgets::quiet(ui, "No order within the same setup groups can cost less than the bound.");
    let [best, bound, ..] = Pen::all(ui);
    let line = |time_of: fn(&Sighting) -> Millis| {
        sightings.iter().map(|sighting| [sighting.seconds, time_of(sighting).seconds() / 60.0]).collect()
    };
    plot::show(ui, ["Seconds searched", "Minutes of preparation"], ui.available_height(), Corner::RightTop, |plot| {
        plot.line(best.line("Best so far", line(|sighting| sighting.best)));
        plot.line(bound.line("Bound", line(|sighting| sighting.bound)));
    });
}
