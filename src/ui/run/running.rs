//! An open run: its list of steps, its header, and the step that the tester is at.

use std::path::PathBuf;

use egui::{Context, Key, Panel, Ui, ViewportCommand, WindowLevel};

use super::evidence::{EvidenceForm, Wish};
use super::likelier::Likelier;
use super::lists::{report_button, result_buttons};
use super::live::LiveRun;
use super::replan::ReplanDialog;
use super::step::StepPage;
use super::typing::Typing;
use super::waits::Waits;
use crate::facade::cycle::Status;
use crate::facade::{Edit, Id, counted};
use crate::ui::action::{Action, Scene};
use crate::ui::cycle::status_chip;
use crate::ui::icons;
use crate::ui::job::Job;
use crate::ui::widgets::{self, Table, Tone, Width};

/// A narrower window, such as one that stays on top of the product, shows just the step.
const WIDTH_FOR_THE_LIST: f32 = 760.0;

pub struct Running {
    live: LiveRun,
    /// The step that is looked at, if it is not the one to do.
    looking: Option<Id>,
    /// The step that showed in the last frame.
    shown: Option<Id>,
    query: String,
    page: StepPage,
    evidence: EvidenceForm,
    typing: Typing,
    waits: Waits,
    likelier: Likelier,
    /// Looks for an order that fills the waits better.
    reordering: Job<Option<Edit>>,
    replanning: Option<ReplanDialog>,
    on_top: Option<OnTop>,
}

/// Keeps the window above others for as long as it lives.
struct OnTop(Context);

impl OnTop {
    fn new(ctx: &Context) -> Self {
        ctx.send_viewport_cmd(ViewportCommand::WindowLevel(WindowLevel::AlwaysOnTop));
        Self(ctx.clone())
    }
}

impl Drop for OnTop {
    fn drop(&mut self) {
        self.0.send_viewport_cmd(ViewportCommand::WindowLevel(WindowLevel::Normal));
    }
}

impl Running {
    pub fn open(scene: &Scene, run: Id) -> Option<Self> {
        Some(Self {
            live: LiveRun::open(scene, run)?,
            looking: None,
            shown: None,
            query: String::new(),
            page: StepPage::default(),
            evidence: EvidenceForm::default(),
            typing: Typing::default(),
            waits: Waits::default(),
            likelier: Likelier::default(),
            reordering: Job::default(),
            replanning: None,
            on_top: None,
        })
    }

    pub fn attach(&mut self, paths: &[PathBuf]) {
        self.evidence.dropped.extend_from_slice(paths);
    }

    pub fn watch_waits(&mut self, ctx: &Context, scene: &mut Scene) {
        self.waits.watch(ctx, scene, &self.live.run);
    }

    /// Says whether the run stays open.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) -> bool {
        if let Some(Some(edit)) = scene.collect(&mut self.reordering)
            && self.replanning.is_none()
        {
            self.live.send(scene, |_| edit);
        }
        if !self.live.follow(scene) {
            return false;
        }
        if self.shown.is_some_and(|step| self.live.run.index_of(step).is_none()) {
            scene.ask(Action::Say("The rest of the run has a new order".to_owned()));
        }
        if let Some(dialog) = &mut self.replanning
            && !dialog.show(ui.ctx(), scene, &self.live.run)
        {
            self.replanning = None;
            self.looking = None;
        }
        if self.replanning.is_some() {
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        }
        let at = self.looking.and_then(|step| self.live.run.index_of(step)).or(self.live.run.current);
        let is_at_work =
            at == self.live.run.current && self.replanning.is_none() && !self.waits.is_idle(&self.live.run);
        self.page.advance_clock(ui, is_at_work);
        self.evidence.follow(scene, &mut self.live, at);
        self.evidence.stray_text = self.typing.sort_out(ui);

        if ui.available_width() > WIDTH_FOR_THE_LIST {
            widgets::side(ui, Panel::left("steps"), 320.0, |ui| self.list(ui, at));
        }
        let mut stays = true;
        widgets::page(ui, |ui| {
            stays = self.header(ui, scene, at);
            if at == self.live.run.current {
                self.likelier.show(ui, scene, &mut self.live);
            }
            if let Some(step) = self.waits.show(ui, &self.live.run) {
                self.looking = None;
                self.live.send(scene, |run| run.do_next(step));
            }
            match at {
                Some(at) => self.step(ui, scene, at),
                None => self.finished(ui, scene),
            }
        });
        self.shown = at.map(|at| self.live.run.rows[at].id);
        if !stays {
            self.evidence.follow(scene, &mut self.live, None);
        }
        stays
    }

    fn look_at(&mut self, index: usize) {
        let run = &self.live.run;
        self.looking = if Some(index) == run.current { None } else { run.rows.get(index).map(|row| row.id) };
    }

    fn list(&mut self, ui: &mut Ui, at: Option<usize>) {
        let run = &self.live.run;
        widgets::search(ui, &mut self.query, f32::INFINITY);
        let mut found: Vec<usize> = (0..run.rows.len()).collect();
        if !self.query.trim().is_empty() {
            let query = self.query.to_lowercase();
            found.retain(|&index| {
                let row = &run.rows[index];
                let text =
                    format!("{} {} {} {}", row.test, row.title, row.environment, row.status.word()).to_lowercase();
                query.split_whitespace().all(|word| text.contains(word))
            });
        }
        let has_moved = at.map(|at| run.rows[at].id) != self.shown;
        let reveal = if has_moved { found.iter().position(|&index| Some(index) == at) } else { None };
        let has_environments = run.rows.iter().any(|row| row.environment != run.rows[0].environment);
        let mut columns = vec![("Test", Width::Share(1.0)), ("", Width::Whole(62.0))];
        if has_environments {
            columns.insert(1, ("In", Width::Fixed(54.0)));
        }
        let is_selected = |row: usize| Some(found[row]) == at;
        let table = Table::new("steps", &columns).selected(&is_selected).reveal(reveal);
        let clicked = table.show(ui, found.len(), |ui, row, column| {
            let row = &run.rows[found[row]];
            if column == 0 {
                widgets::cell(ui, format!("{}  {}", row.test, row.title));
            } else if column + 1 < columns.len() {
                widgets::cell(ui, &row.environment);
            } else if row.status != Status::NotRun {
                status_chip(ui, row.counts_instead.unwrap_or(row.status));
            }
        });
        if let Some(row) = clicked {
            self.look_at(found[row]);
        }
    }

    /// Says whether the run stays open.
    fn header(&mut self, ui: &mut Ui, scene: &mut Scene, at: Option<usize>) -> bool {
        let here = at.unwrap_or(self.live.run.rows.len());
        let mut stays = true;
        ui.horizontal_wrapped(|ui| {
            stays = !ui.button("All runs").clicked();
            let has_no_focus = ui.memory(|memory| memory.focused().is_none());
            for (icon, name, key, to) in [
                (icons::BACK, "Previous step", Key::ArrowUp, here.saturating_sub(1)),
                (icons::FORWARD, "Next step", Key::ArrowDown, here + 1),
            ] {
                if widgets::icon_button(ui, icon, name) || (has_no_focus && widgets::hotkey(ui, key)) {
                    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
                    self.look_at(to);
                }
            }
            if ui
                .button("Replan…")
                .on_hover_text("Correct the bench, add or drop tests, and order the rest again")
                .clicked()
            {
                self.replanning = Some(ReplanDialog::new(&self.live.run));
            }
            // A finished run has the button on its page.
            if at.is_some() {
                report_button(ui, scene, &self.live.run.line);
            }
            let mut is_on_top = self.on_top.is_some();
            if ui.checkbox(&mut is_on_top, "Stay on top").changed() {
                self.on_top = if is_on_top { Some(OnTop::new(ui.ctx())) } else { None };
            }
        });
        let line = &self.live.run.line;
        let build = if line.build.is_empty() { String::new() } else { format!("build {}", line.build) };
        let mut facts = vec![line.title.as_str(), &line.tester, &build];
        facts.retain(|fact| !fact.is_empty());
        let mut left = format!("{} left", self.live.run.time_left.rounded());
        if let Some(assumed) = self.live.run.assumed_duration {
            left += &format!(", if a test with no duration takes {assumed}");
        }
        widgets::quiet(
            ui,
            format!("{}: {} of {} done, {left}", facts.join(", "), line.done, counted(line.all, "execution")),
        );
        widgets::bar(ui, "Steps done", line.done as f32 / line.all.max(1) as f32);
        stays
    }

    fn step(&mut self, ui: &mut Ui, scene: &mut Scene, at: usize) {
        let is_current = Some(at) == self.live.run.current;
        let mut wish = None;
        widgets::footer(ui, |ui| wish = self.evidence.show(ui, scene, &mut self.live, at));
        widgets::scroll(ui, |ui| {
            if !is_current && !self.evidence.is_asking() && ui.button("Back to the current step").clicked() {
                self.looking = None;
            }
            self.standing(ui, scene, at);
            self.page.show(ui, scene, &mut self.live, at);
        });
        match wish {
            Some(Wish::Conclude(status)) => {
                scene.remember_tester(&self.live.run.line.tester);
                let lap = if is_current { Some(self.page.take_lap()) } else { None };
                let stays = self.evidence.conclude(scene, &mut self.live, at, status, lap);
                self.looking = if stays { Some(self.live.run.rows[at].id) } else { None };
                if let Some(search) = self.live.run.search_to_fill_waits() {
                    self.reordering = scene.workers.start(move |cancel| Ok(search(cancel)));
                }
            }
            Some(Wish::GoOn) => self.looking = None,
            None => return,
        }
        ui.ctx().request_repaint();
    }

    /// Says what the cycle makes of the step where that is not the tester's own verdict, and offers to take that back.
    fn standing(&mut self, ui: &mut Ui, scene: &mut Scene, at: usize) {
        let row = &self.live.run.rows[at];
        if let Some(status) = row.counts_instead {
            let text =
                format!("In this cycle, {} counts for it. A verdict of yours now takes its place.", status.word());
            widgets::note(ui, Tone::Warning, text);
        }
        if row.status != Status::NotRun && !self.evidence.is_asking() && ui.button("Take the verdict back").clicked() {
            self.live.send(scene, |run| run.take_back(at));
        }
    }

    fn finished(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let line = &self.live.run.line;
        widgets::title(ui, "The run is finished");
        ui.label(&line.tally);
        ui.horizontal_wrapped(|ui| result_buttons(ui, scene, line));
        widgets::quiet(ui, "What it measured is under Learned times. To correct a verdict, go back to its step.");
        self.evidence.dropped.clear();
    }
}
