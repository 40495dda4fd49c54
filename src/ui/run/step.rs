//! A run, one step at a time.

use std::sync::Arc;

use egui::{Button, Key, Panel, RichText, Ui};

use super::lists::{result_buttons, tally};
use super::replan::ReplanDialog;
use super::stopwatch::Stopwatch;
use crate::facade::{Edit, Id, RunStep, RunView, Verdict, cell};
use crate::ui::action::Scene;
use crate::ui::icons;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Field, Table, Tone};

const VERDICTS: [(Verdict, Key, Tone); 4] = [
    (Verdict::Pass, Key::P, Tone::Good),
    (Verdict::Fail, Key::F, Tone::Bad),
    (Verdict::Blocked, Key::B, Tone::Warning),
    (Verdict::Skip, Key::S, Tone::Plain),
];

pub struct Running {
    id: Id,
    /// With the revision that it is of.
    view: Option<(u64, Arc<RunView>)>,
    needless_ending: String,
    /// The step that is looked at, if it is not the one to do.
    looking: Option<usize>,
    /// The step whose note and defects are in the fields.
    noted: Option<(Id, String)>,
    note: String,
    defects: String,
    stopwatch: Stopwatch,
    saving: Option<Ticket>,
    replanning: Option<ReplanDialog>,
}

impl Running {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            view: None,
            needless_ending: String::new(),
            looking: None,
            noted: None,
            note: String::new(),
            defects: String::new(),
            stopwatch: Stopwatch::default(),
            saving: None,
            replanning: None,
        }
    }

    /// Says whether the run stays open.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) -> bool {
        if self.view.as_ref().is_none_or(|(revision, _)| *revision != scene.revision) {
            self.view = RunView::of(&scene.project, self.id).map(|view| (scene.revision, Arc::new(view)));
            self.needless_ending = self.view.iter().map(|(_, run)| run.needless_ending()).collect();
        }
        let Some((_, run)) = self.view.clone() else { return false };
        self.saving.take_if(|ticket| ticket.outcome().is_some());
        self.stopwatch.advance(ui.input(|input| input.time), self.looking.is_none() && self.replanning.is_none());
        if self.replanning.as_mut().is_some_and(|dialog| !dialog.show(ui.ctx(), scene, &run)) {
            (self.replanning, self.looking) = (None, None);
        }
        if self.replanning.is_some() {
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        }
        let at = self.looking.filter(|&at| at < run.rows.len()).or(run.current());
        if ui.available_width() > 760.0 {
            widgets::side(ui, Panel::left("steps"), 280.0, |ui| self.steps(ui, &run, at));
        }
        let mut stays = true;
        widgets::page(ui, |ui| {
            stays = self.header(ui, &run, at);
            match at {
                Some(at) => self.step(ui, scene, &run, at),
                None => {
                    widgets::title(ui, "The run is finished");
                    ui.label(widgets::sentence(&tally(&run)));
                    ui.horizontal_wrapped(|ui| result_buttons(ui, scene, &run));
                    widgets::quiet(
                        ui,
                        "What it measured is under Learned times. To correct a verdict, go back to its step.",
                    );
                }
            }
        });
        stays
    }

    fn look_at(&mut self, run: &RunView, at: usize) {
        self.looking = Some(at).filter(|&at| Some(at) != run.current() && at < run.rows.len());
    }

    fn steps(&mut self, ui: &mut Ui, run: &RunView, at: Option<usize>) {
        ui.add(egui::Label::new(widgets::strong(ui, run.run.plan.as_str())).truncate());
        let (is_selected, is_new) = (
            |row| Some(row) == at,
            at.is_some_and(|at| self.noted.as_ref().is_none_or(|noted| noted.0 != run.rows[at].0)),
        );
        let table = Table::new("steps", &[("", -1.0), ("", 66.0)]).selected(&is_selected).reveal(at.filter(|_| is_new));
        let clicked = table.show(ui, run.rows.len(), |ui, row, column| match (column, &run.rows[row].1) {
            (0, step) => widgets::cell(ui, format!("{}  {}", step.test.id, step.test.description)),
            (_, step) => step
                .outcome
                .verdict
                .into_iter()
                .for_each(|verdict| _ = widgets::chip(ui, VERDICTS[verdict as usize].2, verdict.word())),
        });
        clicked.into_iter().for_each(|row| self.look_at(run, row));
    }

    fn header(&mut self, ui: &mut Ui, run: &RunView, at: Option<usize>) -> bool {
        let (done, all, here) = (run.done(), run.rows.len(), at.unwrap_or(run.rows.len()));
        let row = |ui: &mut Ui| {
            let stays = !ui.button("All runs").clicked();
            for (icon, name, key, to) in [
                (icons::BACK, "Previous step", Key::ArrowUp, here.saturating_sub(1)),
                (icons::FORWARD, "Next step", Key::ArrowDown, here + 1),
            ] {
                if widgets::icon_button(ui, icon, name)
                    || (ui.memory(|memory| memory.focused().is_none()) && widgets::hotkey(ui, key))
                {
                    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
                    self.look_at(run, to);
                }
            }
            if ui
                .button("Replan…")
                .on_hover_text("Correct the bench, add or drop tests, and order the rest again")
                .clicked()
            {
                self.replanning = Some(ReplanDialog::new(run));
            }
            widgets::quiet(ui, format!("{done} of {all} done, {} left", run.time_left().rounded()));
            stays
        };
        let stays = ui.horizontal_wrapped(row).inner;
        widgets::bar(ui, "Steps done", done as f32 / all.max(1) as f32);
        stays
    }

    fn step(&mut self, ui: &mut Ui, scene: &mut Scene, run: &RunView, at: usize) {
        let ((id, saved), is_current) = (&run.rows[at], Some(at) == run.current());
        if self.noted.replace((*id, saved.test.id.clone())) != self.noted {
            (self.note, self.defects) = (saved.outcome.note.clone(), cell::write_names(&saved.outcome.defects));
        }
        let (mut step, mut verdict) = (RunStep::clone(saved), None);
        widgets::footer(ui, |ui| verdict = self.verdicts(ui, &mut step));
        widgets::scroll(ui, |ui| {
            let previous =
                at.checked_sub(1).map(|before| &run.rows[before].1).filter(|_| is_current && step.bench.is_none());
            if let Some(previous) = previous.filter(|it| it.outcome.verdict != Some(Verdict::Pass)) {
                widgets::note(
                    ui,
                    Tone::Warning,
                    format!("{} did not pass, so the bench may not be as planned.", previous.test.id),
                );
                self.replanning =
                    ui.button("Replan from here").clicked().then(|| ReplanDialog::new(run)).or(self.replanning.take());
            }
            widgets::title(ui, format!("{}  {}", step.test.id, step.test.description));
            if is_current {
                ui.horizontal_wrapped(|ui| self.clock(ui, &step));
            } else if ui.button("Back to the current step").clicked() {
                self.looking = None;
            }
            self.preparation(ui, &mut step, is_current, at > 0 && run.rows[at - 1].1.setup_group != saved.setup_group);
            own_steps(ui, &step);
        });
        if let Some(verdict) = verdict.filter(|_| self.saving.is_none()) {
            step.conclude(verdict, is_current.then(|| self.stopwatch.take_lap()));
            self.looking = None;
        }
        if step != **saved && self.saving.is_none() {
            self.saving = Some(scene.edit(Edit::save_run_steps(vec![(*id, step)])));
        }
    }

    fn clock(&mut self, ui: &mut Ui, step: &RunStep) {
        let (seconds, is_paused) = (self.stopwatch.lap().0 / 1000, self.stopwatch.is_paused);
        let doing = if is_paused {
            "Paused"
        } else if step.is_prepared() {
            "Testing"
        } else {
            "Preparing"
        };
        widgets::chip(
            ui,
            if is_paused { Tone::Warning } else { Tone::Accent },
            format!("{doing} {}:{:02}", seconds / 60, seconds % 60),
        );
        let (icon, name) = if is_paused { (icons::RUN, "Go on") } else { (icons::PAUSE, "Pause") };
        self.stopwatch.is_paused ^=
            ui.add(Button::new((icon, name)).shortcut_text("T").small()).accessible_name(name).clicked()
                || widgets::hotkey(ui, Key::T);
        if !is_paused {
            ui.ctx().request_repaint_after_secs(1.0);
        }
    }

    fn preparation(&mut self, ui: &mut Ui, step: &mut RunStep, is_current: bool, is_new_group: bool) {
        if is_new_group {
            widgets::note(ui, Tone::Accent, "A new setup group begins: start from fresh devices.");
        }
        widgets::section(
            ui,
            if step.tasks.is_empty() {
                "Nothing to prepare".into()
            } else {
                format!("Prepare, in about {}", step.planned_preparation())
            },
        );
        let briefly = |text: &str| text.strip_suffix(&self.needless_ending).unwrap_or(text).to_owned();
        let is_free = is_current && self.saving.is_none();
        let mut ticked = step
            .tasks
            .iter()
            .position(|task| task.measured.is_none())
            .filter(|_| is_free && widgets::hotkey(ui, Key::Space));
        for (index, task) in step.tasks.iter().enumerate() {
            ui.horizontal_wrapped(|ui| {
                let (mut is_done, sentence) = (task.measured.is_some(), briefly(&task.sentence_on_device()));
                if ui.add_enabled(is_current, egui::Checkbox::new(&mut is_done, sentence)).changed() && is_free {
                    ticked = Some(index);
                }
                widgets::quiet(ui, format!("{}{}", task.time, if task.assumed { ", assumed" } else { "" }));
            });
            if !task.how.is_empty() {
                ui.add_space(-8.0);
                indented(ui, 22, RichText::new(&task.how).weak());
            }
        }
        ticked.into_iter().for_each(|task| step.tick(task, self.stopwatch.take_lap()));
        if is_current
            && !step.is_prepared()
            && (ui.add(Button::new("All prepared").shortcut_text("R")).accessible_name("All prepared").clicked()
                || widgets::hotkey(ui, Key::R))
            && is_free
        {
            step.tick_all(self.stopwatch.take_lap());
        }
        if !step.holds.is_empty() {
            widgets::section(ui, "The bench should now hold");
            ui.label(step.holds.iter().map(|held| briefly(held)).collect::<Vec<_>>().join("; "));
        }
    }

    fn verdicts(&mut self, ui: &mut Ui, step: &mut RunStep) -> Option<Verdict> {
        let is_typing = ui.columns_const(|[note, defects]| {
            let note = Field::new("Note (N)", &mut self.note).focus_if(widgets::hotkey(note, Key::N)).show(note);
            note.has_focus()
                | Field::new("Defects found", &mut self.defects).hint("BUG-12; BUG-15").show(defects).has_focus()
        });
        let mut given = None;
        ui.horizontal_wrapped(|ui| {
            for (verdict, key, tone) in VERDICTS {
                let is_given = step.outcome.verdict == Some(verdict);
                let label = RichText::new(format!("{}{}", if is_given { icons::DONE } else { "" }, verdict.word()))
                    .font(crate::ui::theme::bold(13.0))
                    .color(tone.colour(ui));
                let button =
                    Button::new(label).shortcut_text(key.name()).fill(tone.tint(ui)).min_size(egui::vec2(68.0, 30.0));
                given = given
                    .or((ui.add(button).accessible_name(verdict.word()).clicked() || widgets::hotkey(ui, key))
                        .then_some(verdict));
            }
        });
        if !is_typing || given.is_some() {
            step.outcome.note = self.note.trim().to_owned();
            step.outcome.defects = cell::read_ids(&self.defects);
        }
        given
    }
}

fn indented(ui: &mut Ui, left: i8, text: RichText) {
    egui::Frame::new().inner_margin(egui::Margin { left, ..Default::default() }).show(ui, |ui| ui.label(text));
}

fn own_steps(ui: &mut Ui, step: &RunStep) {
    for (heading, text) in [("Summary", &step.test.summary), ("Preconditions", &step.test.preconditions)]
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
    {
        widgets::section(ui, heading);
        ui.add(egui::Label::new(text).selectable(true));
    }
    if !step.test.steps.is_empty() {
        widgets::section(ui, "Steps");
    }
    for (own, number) in step.test.steps.iter().zip(1..) {
        ui.add(egui::Label::new(format!("{number}. {}", own.action)).selectable(true));
        if !own.expected.is_empty() {
            ui.add_space(-4.0);
            indented(ui, 15, RichText::new(format!("Expected: {}", own.expected)).color(Tone::Good.colour(ui)));
        }
    }
}
