//! One frame: take in news and input, draw, then carry out what was asked.

mod actions;

use std::path::PathBuf;

use egui::{Context, Event, Ui, ViewportCommand};

use super::action::{Action, Scene, View};
use super::chrome::Toast;
use super::command::Command;
use super::dialogs::{Dialog, Unsaved};
use super::job::{Job, Workers};
use super::missing_fonts::MissingFonts;
use super::names::Names;
use super::screens::{Screen, Screens};
use super::session::{History, News, Session, Ticket};
use super::settings::Settings;
use super::{chrome, problems, theme, welcome};
use crate::facade::Source;

pub struct Window {
    pub(super) session: Session,
    pub(super) scene: Scene,
    settings: Settings,
    saved_settings: Settings,
    screens: Screens,
    names: View<(), Names>,
    /// The last is on top.
    dialogs: Vec<Dialog>,
    /// Files that are being written. Each job gives what to tell the user.
    writing: Vec<Job<String>>,
    /// What to import once the project that is being made for it is there.
    waiting_import: Option<(Ticket, Vec<Source>)>,
    toast: Option<Toast>,
    missing_fonts: MissingFonts,
    may_quit: bool,
}

impl Window {
    pub fn new(ctx: &Context, settings: Settings, path: Option<PathBuf>) -> Self {
        theme::install(ctx);
        ctx.set_zoom_factor(settings.zoom);
        let workers = Workers::new(ctx);
        let mut actions = vec![Action::Look(settings.look)];
        if let Some(path) = path.or_else(|| settings.project_to_reopen()) {
            actions.push(Action::Take(vec![path]));
        }
        Self {
            session: Session::new(workers.clone()),
            scene: Scene {
                project: Default::default(),
                path: PathBuf::new(),
                is_read_only: false,
                data_folder: settings.folder.clone(),
                remembered: settings.remembered.clone(),
                revision: 0,
                names: Default::default(),
                workers,
                actions,
            },
            saved_settings: settings.clone(),
            settings,
            screens: Screens::default(),
            names: View::default(),
            dialogs: Vec::new(),
            writing: Vec::new(),
            waiting_import: None,
            toast: None,
            missing_fonts: MissingFonts::watch(ctx),
            may_quit: false,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        fit_to_screen(&ctx);
        self.take_news(&ctx);
        self.keep_settings(&ctx);
        self.read_input(&ctx);
        self.draw(ui);
        if let Some(text) = self.missing_fonts.take_message() {
            self.dialogs.push(Dialog::Message(text));
            ctx.request_repaint();
        }
        self.import_pasted_text(&ctx);
        while !self.scene.actions.is_empty() {
            for action in std::mem::take(&mut self.scene.actions) {
                self.carry_out(&ctx, action);
            }
            ctx.request_repaint();
        }
    }

    /// Comes before each frame, and also while the window is minimized or covered, when there are no frames.
    pub fn keep_watch(&mut self, ctx: &Context) {
        self.screens.run.watch_waits(ctx, &mut self.scene);
    }

    pub fn finish(&mut self) {
        self.session.finish();
        _ = self.settings.save();
    }

    fn draw(&mut self, ui: &mut Ui) {
        if !self.dialogs.is_empty() {
            // Keys belong to the dialog.
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        }
        let history = self.history();
        let unsaved_forms = self.screens.half_filled_forms();
        chrome::menu_bar(ui, &mut self.scene, self.session.opened.as_ref(), &history, &self.settings, unsaved_forms);
        if let Some(opened) = &self.session.opened {
            chrome::rail(ui, &mut self.scene, self.screens.current);
            // Running and recording need only the team folder, which takes many writers.
            if !(opened.is_open_elsewhere && matches!(self.screens.current, Screen::Run | Screen::Cycle)) {
                chrome::read_only_banner(ui, &mut self.scene, opened);
            }
            problems::show(ui, &mut self.scene);
            welcome::tour::show(ui, &mut self.scene);
            self.screens.show(ui, &mut self.scene);
        } else {
            welcome::show(ui, &mut self.scene, &self.settings);
        }
        if let Some(dialog) = self.dialogs.last_mut()
            && !dialog.show(ui.ctx(), &mut self.scene)
        {
            self.dialogs.pop();
            ui.ctx().request_repaint();
        }
        if let Some(toast) = &self.toast
            && !toast.show(ui.ctx())
        {
            self.toast = None;
        }
    }

    /// Prioritize has a history of its own, and undo there never reaches the project.
    fn history(&self) -> History {
        if self.screens.current == Screen::Prioritize {
            return self.screens.prioritize.history();
        }
        self.session.opened.as_ref().map(|opened| opened.history.clone()).unwrap_or_default()
    }

    /// What leaving the project would lose.
    fn unsaved(&self) -> Option<Unsaved> {
        let has_forms = self.screens.half_filled_forms() > 0;
        match (has_forms, self.screens.prioritize.has_unsaved_work(&self.scene)) {
            (true, true) => Some(Unsaved::FormsAndPlan),
            (true, false) => Some(Unsaved::Forms),
            (false, true) => Some(Unsaved::Plan),
            (false, false) => None,
        }
    }

    fn take_news(&mut self, ctx: &Context) {
        let mut has_switched = false;
        for news in self.session.take_news() {
            match news {
                News::Switched => has_switched = true,
                News::Said(text) => self.scene.ask(Action::Say(text)),
                News::Warned(text) => self.dialogs.push(Dialog::Message(text)),
                News::Failed(error) => self.scene.ask(Action::Fail(error)),
            }
        }
        if has_switched {
            self.screens = Screens::default();
            self.go_to_own_share();
        }
        if self.scene.revision != self.session.revision {
            self.follow_the_project(ctx);
        }
        self.scene.names = self.scene.view(&mut self.names, (), Names::of).unwrap_or_default();
        if let Some((ticket, sources)) = self.waiting_import.take_if(|(ticket, _)| ticket.outcome().is_some())
            && let Some(Ok(_)) = ticket.outcome()
        {
            self.scene.ask(Action::Import(sources));
        }
        for job in &mut self.writing {
            if let Some(text) = self.scene.collect(job) {
                self.scene.ask(Action::Say(text));
            }
        }
        self.writing.retain(Job::is_running);
        for error in self.scene.workers.take_unshown_errors() {
            self.scene.ask(Action::Fail(error));
        }
    }

    /// Someone who is not known yet, and is not the one who edits this project, is asked whose share is theirs.
    fn go_to_own_share(&mut self) {
        let Some(opened) = &self.session.opened else { return };
        let runs = opened.project.run_list();
        let is_visitor = opened.is_open_elsewhere || !self.settings.recent.contains(&opened.path);
        if let Some(share) = runs.share_of(&self.scene.tester()) {
            self.scene.ask(Action::OpenRun(share.id));
        } else if is_visitor && !runs.open_shares().is_empty() {
            self.screens.current = Screen::Run;
        }
    }

    fn follow_the_project(&mut self, ctx: &Context) {
        let opened = self.session.opened.clone().unwrap_or_default();
        let title = match opened.path.file_stem() {
            Some(name) => format!("{} - Runorder", name.display()),
            None => "Runorder".to_owned(),
        };
        ctx.send_viewport_cmd(ViewportCommand::Title(title));
        self.settings.set_open_project(self.session.opened.is_some().then_some(&opened.path));
        self.scene.revision = self.session.revision;
        self.scene.project = opened.project;
        self.scene.path = opened.path;
        self.scene.is_read_only = opened.why_read_only.is_some();
    }

    fn keep_settings(&mut self, ctx: &Context) {
        self.settings.remembered.clone_from(&self.scene.remembered);
        self.settings.zoom = ctx.zoom_factor();
        self.settings.size = (ctx.content_rect().size() * ctx.zoom_factor()).into();
        // The size changes with every frame of a drag, so it alone is no reason to save.
        self.saved_settings.size = self.settings.size;
        if self.saved_settings != self.settings {
            self.saved_settings = self.settings.clone();
            let settings = self.settings.clone();
            self.scene.workers.start(move |_| settings.save());
        }
    }

    fn read_input(&mut self, ctx: &Context) {
        let wants_to_quit = ctx.input(|input| input.viewport().close_requested());
        if wants_to_quit
            && !self.may_quit
            && let Some(unsaved) = self.unsaved()
        {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialogs.push(Dialog::Abandon(unsaved, None));
        }
        let dropped: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.take_dropped(dropped);
        }
        if !self.dialogs.is_empty() {
            return;
        }
        if let Some(command) = Command::pressed(ctx) {
            self.scene.ask(command);
        }
    }

    /// Call it after the screen, which may have taken the text.
    fn import_pasted_text(&mut self, ctx: &Context) {
        if self.dialogs.is_empty()
            && !ctx.text_edit_focused()
            && !matches!(self.screens.current, Screen::Run)
            && let Some(text) = pasted_text(ctx)
        {
            self.scene.ask(Action::Import(vec![Source::Pasted(text)]));
        }
    }

    fn take_dropped(&mut self, paths: Vec<PathBuf>) {
        if let Some(Dialog::Path(ask)) = self.dialogs.last_mut() {
            ask.fill(&paths);
        } else if !self.screens.take_dropped(&paths) {
            self.scene.ask(Action::Take(paths));
        }
    }
}

/// Maximizes a window that has just opened, if the screen is too small for it. The system knows what room there is.
fn fit_to_screen(ctx: &Context) {
    /// For the window's border, its title bar and the task bar.
    const ROOM_AROUND: egui::Vec2 = egui::vec2(16.0, 80.0);
    /// In the first, the zoom is not in force yet.
    const SECOND_FRAME: u64 = 1;
    if ctx.cumulative_frame_nr() != SECOND_FRAME {
        return;
    }
    let Some(screen) = ctx.input(|input| input.viewport().monitor_size) else { return };
    let needed = ctx.content_rect().size() + ROOM_AROUND / ctx.zoom_factor();
    if needed.x > screen.x || needed.y > screen.y {
        ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
    }
}

fn pasted_text(ctx: &Context) -> Option<String> {
    ctx.input(|input| {
        for event in &input.events {
            if let Event::Paste(text) = event {
                return Some(text.clone());
            }
        }
        None
    })
}
