//! One frame: hear the news, draw, then carry out what was asked.

use std::path::{Path, PathBuf};

use egui::{Context, ThemePreference, Ui, ViewportCommand};

use super::action::{Action, Scene, View};
use super::command::Command;
use super::dialogs::{AskPath, Dialog, ImportDialog};
use super::job::{Job, Workers};
use super::names::Names;
use super::screens::{Screen, Screens};
use super::session::{Instruction, News, Session};
use super::settings::Settings;
use super::{chrome, theme, welcome};
use crate::facade::{self, Source};

pub struct Window {
    pub(super) session: Session,
    pub(super) scene: Scene,
    settings: Settings,
    saved_settings: Settings,
    screens: Screens,
    names: View<(), Names>,
    /// The last is on top.
    dialogs: Vec<Dialog>,
    writing: Vec<Job<String>>,
    /// What was last said, and when.
    said: Option<(String, f64)>,
    may_quit: bool,
}

impl Window {
    pub fn new(ctx: &Context, settings: Settings, path: Option<PathBuf>) -> Self {
        theme::install(ctx);
        ctx.set_zoom_factor(settings.zoom);
        let workers = Workers::new(ctx);
        let last = settings.recent.first().filter(|last| settings.reopens_last && last.exists()).cloned();
        let actions = [Action::Look(settings.look)]
            .into_iter()
            .chain(path.or(last).map(|path| Action::Take(vec![path])))
            .collect();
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
            said: None,
            may_quit: false,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.hear(&ctx);
        self.read_input(&ctx);
        if !self.dialogs.is_empty() {
            // Keys belong to the dialog.
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        }
        chrome::menu_bar(ui, &mut self.scene, self.session.opened.as_ref(), &self.settings);
        if let Some(opened) = &self.session.opened {
            chrome::rail(ui, &mut self.scene, self.screens.current);
            chrome::read_only_banner(ui, &mut self.scene, opened);
            self.screens.show(ui, &mut self.scene);
        } else {
            welcome::show(ui, &mut self.scene, &self.settings);
        }
        if self.dialogs.last_mut().is_some_and(|dialog| !dialog.show(&ctx, &mut self.scene)) {
            self.dialogs.pop();
            ctx.request_repaint();
        }
        self.said.take_if(|(text, when)| !chrome::toast(&ctx, text, *when));
        while !self.scene.actions.is_empty() {
            std::mem::take(&mut self.scene.actions).into_iter().for_each(|action| self.act(&ctx, action));
            ctx.request_repaint();
        }
    }

    pub fn finish(&mut self) {
        self.session.finish();
        _ = self.settings.save();
    }

    fn hear(&mut self, ctx: &Context) {
        for news in self.session.listen() {
            match news {
                News::Switched => self.screens = Screens::default(),
                News::Said(text) => self.scene.ask(Action::Say(text)),
                News::Warned(text) => self.dialogs.push(Dialog::Message(text)),
                News::Failed(why) => self.scene.ask(Action::Fail(why)),
            }
        }
        if self.scene.revision != self.session.revision {
            let opened = self.session.opened.as_ref();
            (self.scene.project, self.scene.revision) =
                (opened.map(|open| open.project.clone()).unwrap_or_default(), self.session.revision);
            self.scene.path = opened.map(|open| open.path.clone()).unwrap_or_default();
            self.scene.is_read_only = opened.is_some_and(|open| open.why_read_only.is_some());
            self.settings.remember(opened.map(|open| open.path.as_path()));
            let name = opened.and_then(|open| open.path.file_stem()).map(|name| format!("{} - ", name.display()));
            ctx.send_viewport_cmd(ViewportCommand::Title(name.unwrap_or_default() + "Runorder"));
        }
        self.scene.names = self.scene.view(&mut self.names, (), |project| Names::of(project)).unwrap_or_default();
        for job in &mut self.writing {
            self.scene.collect(job).into_iter().for_each(|said| self.scene.ask(Action::Say(said)));
        }
        self.writing.retain(Job::is_running);
        self.settings.remembered.clone_from(&self.scene.remembered);
        self.settings.zoom = ctx.zoom_factor();
        self.settings.size = (ctx.content_rect().size() * ctx.zoom_factor()).into();
        // The size changes with every frame of a drag, so it waits for the end.
        if (Settings { size: self.settings.size, ..self.saved_settings.clone() }) != self.settings {
            self.saved_settings = self.settings.clone();
            let settings = self.settings.clone();
            self.scene.workers.start(move |_| Ok(settings.save()));
        }
    }

    fn read_input(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested())
            && !self.may_quit
            && self.screens.half_filled_forms() > 0
        {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialogs.push(Dialog::Abandon(None));
        }
        let dropped: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        match (self.dialogs.last_mut(), self.screens.current) {
            _ if dropped.is_empty() => {}
            (Some(Dialog::Path(ask)), _) => ask.fill(&dropped),
            (_, Screen::Coverage) => self.screens.coverage.take_dropped(dropped),
            (_, Screen::Feedback) => self.screens.feedback.fill_path(dropped[0].clone()),
            _ => self.scene.ask(Action::Take(dropped)),
        }
        if !self.dialogs.is_empty() {
            return;
        }
        self.scene.actions.extend(Command::pressed(ctx).map(Action::from));
        let pasted = ctx.input(|input| {
            input
                .events
                .iter()
                .find_map(|event| if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None })
        });
        self.scene
            .actions
            .extend(pasted.filter(|_| !ctx.text_edit_focused()).map(|text| Action::Import(vec![Source::Pasted(text)])));
    }

    fn near(&self, name: &str) -> PathBuf {
        let folder = self
            .session
            .opened
            .as_ref()
            .and_then(|open| open.path.parent())
            .filter(|folder| !folder.starts_with(&self.settings.folder));
        let documents =
            || directories::UserDirs::new().map(|user| user.document_dir().unwrap_or(user.home_dir()).to_owned());
        folder.map(Path::to_owned).or_else(documents).unwrap_or_default().join(name)
    }

    fn act(&mut self, ctx: &Context, action: Action) {
        match action {
            Action::Command(command) => self.obey(ctx, command),
            Action::Instruct(order, _) if order.leaves_the_project() && self.screens.half_filled_forms() > 0 => {
                self.dialogs.push(Dialog::Abandon(Some(order)))
            }
            Action::Instruct(order, ticket) => self.session.send(order, ticket),
            Action::Abandon(Some(order)) => self.session.send(order, Default::default()),
            Action::Abandon(None) => {
                self.may_quit = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Action::Ask(ask) => self.dialogs.push(Dialog::Path(ask.beginning_in(self.near("")))),
            Action::Take(paths) => self.scene.ask(match &paths[..] {
                [path] if facade::is_project(path) => Instruction::Open(path.clone()).into(),
                _ => Action::Import(paths.into_iter().map(Source::Path).collect()),
            }),
            Action::Import(sources) => {
                let dialog = Dialog::Import(Box::new(ImportDialog::new(sources)));
                self.dialogs.push(dialog);
                if self.session.opened.is_none() {
                    self.scene.ask(AskPath::project("Name the project to import into", Instruction::Create));
                }
            }
            Action::Write(write) => self.writing.push(self.scene.workers.start(|_| write())),
            Action::Go(screen) => self.screens.current = screen,
            Action::Look(look) => {
                self.settings.look = look;
                ctx.set_theme([ThemePreference::System, ThemePreference::Light, ThemePreference::Dark][look as usize]);
            }
            Action::ShowData(kind, name) => self.screens.show_data(&self.scene, kind, &name),
            Action::ShowTest(id) => {
                self.screens.current = Screen::Tests;
                self.scene.project.tests.named(&id).into_iter().for_each(|(id, _)| self.screens.tests.select(id));
            }
            Action::Prioritize { tests, start } => {
                self.screens.current = Screen::Prioritize;
                self.screens.prioritize.preset(&self.scene, tests, start);
            }
            Action::Run(plan) => {
                self.screens.current = Screen::Run;
                self.screens.run.offer(plan);
            }
            Action::FillPath(field, path) if self.screens.current == Screen::Coverage => {
                self.screens.coverage.fill_path(field, &path)
            }
            Action::FillPath(_, path) => self.screens.feedback.fill_path(path),
            Action::Several(actions) => self.scene.actions.extend(actions),
            Action::Say(text) => self.said = Some((text, ctx.input(|input| input.time))),
            Action::Fail(why) => self.dialogs.push(Dialog::Message(super::widgets::sentence(&why))),
        }
    }

    fn obey(&mut self, ctx: &Context, command: Command) {
        let history = self.session.opened.as_ref().map(|open| open.history.clone()).unwrap_or_default();
        let project = self.scene.project.clone();
        match command {
            _ if command.needs_a_project() && self.session.opened.is_none() => {}
            Command::New => self.scene.ask(AskPath::project("New project", Instruction::Create)),
            Command::Open => self.scene.ask(AskPath::open("Open a project", |path| Instruction::Open(path).into())),
            Command::SaveAs => self.scene.ask(AskPath::project("Save as", Instruction::SaveAs)),
            Command::Import => self.scene.ask(AskPath::open_many("Import files or a folder", |paths| {
                Action::Import(paths.into_iter().map(Source::Path).collect())
            })),
            Command::PasteRows => self.dialogs.push(Dialog::Paste(String::new())),
            Command::Export => {
                let formats = [("xlsx", "Workbook"), ("", "Folder of CSV sheets")];
                self.scene.ask(AskPath::write("Export sheets", "suite", &formats, move |path| {
                    facade::export_sheets(&project, path)
                }));
            }
            Command::Close => self.scene.ask(Instruction::Close),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Command::Undo => self.scene.actions.extend(history[0].is_some().then(|| Instruction::Undo.into())),
            Command::Redo => self.scene.actions.extend(history[1].is_some().then(|| Instruction::Redo.into())),
            Command::ZoomIn => egui::gui_zoom::zoom_in(ctx),
            Command::ZoomOut => egui::gui_zoom::zoom_out(ctx),
            Command::ActualSize => ctx.set_zoom_factor(1.0),
            Command::Shortcuts => self.dialogs.push(Dialog::Shortcuts),
        }
    }
}
