//! The page of one step: its history, its preparation and the test's own steps. Ticks go out as edits.

use egui::{Button, Key, Label, RichText, Ui};

use super::live::LiveRun;
use super::stopwatch::{Stopwatch, clock_face};
use super::surprise::Surprises;
use crate::facade::cycle::Status;
use crate::facade::run::StepView;
use crate::facade::{Id, Millis};
use crate::ui::action::{Scene, View};
use crate::ui::cycle::tone_of;
use crate::ui::icons;
use crate::ui::widgets::{self, Tone};

/// A step, and its test's other verdicts with the newest first.
type History = (Id, Vec<(Status, String)>);

#[derive(Default)]
pub struct StepPage {
    stopwatch: Stopwatch,
    surprises: Surprises,
    history: View<Id, History>,
    /// The step whose opening steps show although they are done.
    unfolded: Option<Id>,
}

impl StepPage {
    /// The time for putting a surprise right is measured apart.
    pub fn advance_clock(&mut self, ui: &Ui, is_at_work: bool) {
        self.stopwatch.advance(ui.input(|input| input.time), is_at_work && !self.surprises.is_open());
    }

    pub fn take_lap(&mut self) -> Millis {
        self.stopwatch.take_lap()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, live: &mut LiveRun, at: usize) {
        let step = live.run.step(at);
        let row = &live.run.rows[at];
        let is_current = Some(at) == live.run.current;
        if let Some(blocker) = &row.blocker {
            let warning = format!("Blocked by {blocker}: it runs after that test, which did not pass.");
            widgets::note(ui, Tone::Warning, warning);
        }
        widgets::title(ui, format!("{}  {}", row.test, row.title));
        ui.horizontal_wrapped(|ui| {
            if !row.environment.is_empty() {
                widgets::chip(ui, Tone::Plain, &row.environment);
            }
            if !step.cluster.is_empty() {
                widgets::chip(ui, Tone::Plain, format!("Cluster {}", step.cluster))
                    .on_hover_text("Run no other test between those of a cluster");
            }
            if is_current {
                self.clock(ui, &step);
            }
        });
        if let Some(test) = step.test {
            self.history(ui, scene, row.id, test);
        }
        self.preparation(ui, scene, live, at, &step);
        for surprise in &step.surprises {
            widgets::note(ui, Tone::Accent, surprise);
        }
        if is_current {
            self.surprises.show(ui, scene, live, at);
        } else {
            self.surprises = Surprises::default();
        }
        self.own_steps(ui, scene, live, at, &step);
    }

    fn clock(&mut self, ui: &mut Ui, step: &StepView) {
        let (tone, doing, icon, name) = match (self.stopwatch.is_paused, step.is_prepared) {
            (true, _) => (Tone::Warning, "Paused", icons::RUN, "Go on"),
            (false, true) => (Tone::Accent, "Testing", icons::PAUSE, "Pause"),
            (false, false) => (Tone::Accent, "Preparing", icons::PAUSE, "Pause"),
        };
        widgets::chip(ui, tone, format!("{doing} {}", clock_face(self.stopwatch.lap())));
        let button = Button::new((icon, name)).shortcut_text("T").small();
        if ui.add(button).accessible_name(name).clicked() || widgets::hotkey(ui, Key::T) {
            self.stopwatch.is_paused = !self.stopwatch.is_paused;
        }
        if !self.stopwatch.is_paused {
            ui.ctx().request_repaint_after_secs(1.0);
        }
    }

    /// The last verdict, and the last failure if that is another.
    fn history(&mut self, ui: &mut Ui, scene: &Scene, step: Id, test: Id) {
        const MOST_ON_HOVER: usize = 12;
        let Some(history) =
            scene.view(&mut self.history, step, move |project| (step, project.history_of_test(test, Some(step))))
        else {
            return;
        };
        let (of_step, lines) = history.as_ref();
        if *of_step != step {
            return;
        }
        let last_failure = lines.iter().position(|(status, _)| *status == Status::Fail);
        let all: Vec<&str> = lines.iter().take(MOST_ON_HOVER).map(|(_, line)| line.as_str()).collect();
        for (index, (status, line)) in lines.iter().enumerate() {
            if index == 0 || Some(index) == last_failure {
                let tone = if *status == Status::Pass { Tone::Plain } else { tone_of(*status) };
                let text = RichText::new(format!("{}: {line}", if index == 0 { "Last time" } else { "Earlier" }));
                ui.add(Label::new(text.color(tone.colour(ui))).truncate()).on_hover_text(all.join("\n"));
            }
        }
    }

    fn preparation(&mut self, ui: &mut Ui, scene: &mut Scene, live: &mut LiveRun, at: usize, step: &StepView) {
        let is_current = Some(at) == live.run.current;
        if step.begins_setup_group {
            widgets::note(ui, Tone::Accent, "A new setup group begins.");
        }
        if !step.devices.is_empty() {
            ui.label(widgets::strong(ui, &step.devices));
        }
        let heading = match (step.tasks.is_empty(), step.may_change) {
            (true, true) => "Nothing was planned to prepare".to_owned(),
            (true, false) => "Nothing to prepare".to_owned(),
            _ if step.tasks.iter().all(|task| task.if_not_there.is_some()) => "Check first".to_owned(),
            _ => format!("Prepare, in about {}", step.preparation),
        };
        widgets::section(ui, heading);
        if step.may_change {
            widgets::quiet(ui, "This is worked out again when you get here.");
        }
        let mut missing = None;
        let mut ticked = None;
        if is_current && !step.is_prepared && widgets::hotkey(ui, Key::Space) {
            ticked = step.tasks.iter().position(|task| !task.is_done);
        }
        for (index, task) in step.tasks.iter().enumerate() {
            ui.horizontal_wrapped(|ui| {
                let mut is_done = task.is_done;
                if ui.add_enabled(is_current, egui::Checkbox::new(&mut is_done, &task.sentence)).changed() {
                    ticked = Some(index);
                }
                if task.if_not_there.is_none() {
                    widgets::quiet(ui, format!("{}{}", task.time, if task.is_assumed { ", assumed" } else { "" }));
                }
                if let Some(surprise) = task.if_not_there.as_ref().filter(|_| is_current && !task.is_done)
                    && ui.small_button("Not there").accessible_name(format!("Not there: {}", surprise.text)).clicked()
                {
                    missing = Some(surprise);
                }
                if !task.doubt.is_empty() && !task.is_done {
                    let advice = if task.if_not_there.is_some() { "" } else { ", so look first" };
                    ui.label(RichText::new(format!("{}{advice}.", task.doubt)).color(Tone::Warning.colour(ui)));
                }
            });
            if !task.how.is_empty() {
                ui.add_space(-8.0);
                indented(ui, 22, RichText::new(&task.how).weak());
            }
        }
        if let Some(task) = ticked {
            let lap = self.stopwatch.take_lap();
            live.send(scene, |run| run.tick(at, task, lap));
        }
        if let Some(surprise) = missing {
            live.send(scene, |run| run.note_surprise(at, surprise, Millis(0)));
        }
        if is_current && !step.is_prepared {
            let button = Button::new("All prepared").shortcut_text("R");
            if ui.add(button).accessible_name("All prepared").clicked() || widgets::hotkey(ui, Key::R) {
                let lap = self.stopwatch.take_lap();
                live.send(scene, |run| run.tick_all(at, lap));
            }
        }
        if !step.taken_to_hold.is_empty() {
            let check = format!("Check: {}.", step.taken_to_hold.join("; "));
            ui.label(RichText::new(check).color(Tone::Good.colour(ui)));
        }
    }

    fn own_steps(&mut self, ui: &mut Ui, scene: &mut Scene, live: &mut LiveRun, at: usize, step: &StepView) {
        for (heading, text) in [("Summary", &step.summary), ("Preconditions", &step.preconditions)] {
            if !text.is_empty() {
                widgets::section(ui, heading);
                ui.add(Label::new(text).selectable(true));
            }
        }
        if step.own_steps.is_empty() {
            return;
        }
        widgets::section(ui, "Steps");
        let id = live.run.rows[at].id;
        if let Some(opening) = &step.opening {
            ui.horizontal_wrapped(|ui| {
                widgets::quiet(ui, opening);
                if step.steps_done_already > 0 {
                    let is_unfolded = self.unfolded == Some(id);
                    let name = if is_unfolded { "Fold" } else { "Unfold" };
                    let button = Button::new(name).shortcut_text("U").small();
                    if ui.add(button).accessible_name(name).clicked() || widgets::hotkey(ui, Key::U) {
                        self.unfolded = if is_unfolded { None } else { Some(id) };
                    }
                }
            });
        }
        let folded = if self.unfolded == Some(id) { 0 } else { step.steps_done_already };
        for (index, own) in step.own_steps.iter().enumerate().skip(folded) {
            ui.horizontal_top(|ui| {
                if let Some(status) = own_verdict(ui, index + 1, own.status) {
                    live.send(scene, |run| run.mark_own_step(at, index, status));
                }
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.add(Label::new(format!("{}. {}", index + 1, own.action)).selectable(true));
                    if !own.expected.is_empty() {
                        indented(
                            ui,
                            15,
                            RichText::new(format!("Expected: {}", own.expected)).color(Tone::Good.colour(ui)),
                        );
                    }
                });
            });
        }
    }
}

/// Two small buttons. Pressing the one that is on takes its verdict back.
fn own_verdict(ui: &mut Ui, number: usize, given: Status) -> Option<Status> {
    let mut pressed = None;
    let usual_spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 0.0);
    for (status, icon, word) in [(Status::Pass, icons::DONE, "passed"), (Status::Fail, icons::REMOVE, "failed")] {
        let is_on = status == given;
        let tone = if is_on { tone_of(status) } else { Tone::Plain };
        let button = Button::new(RichText::new(icon).color(tone.colour(ui))).small().frame_when_inactive(is_on);
        let name = format!("Step {number} {word}");
        if ui.add(button).accessible_name(&name).on_hover_text(&name).clicked() {
            pressed = Some(if is_on { Status::NotRun } else { status });
        }
    }
    ui.spacing_mut().item_spacing.x = usual_spacing;
    ui.add_space(6.0);
    pressed
}

fn indented(ui: &mut Ui, left: i8, text: RichText) {
    egui::Frame::new().inner_margin(egui::Margin { left, ..Default::default() }).show(ui, |ui| ui.label(text));
}
