//! Carries out what screens, dialogs and menus asked for in a frame.

use std::path::{Path, PathBuf};

use egui::{Context, ThemePreference, ViewportCommand};

use super::Window;
use crate::facade::{self, Error, Source};
use crate::ui::action::Action;
use crate::ui::chrome::Toast;
use crate::ui::command::Command;
use crate::ui::dialogs::{AskPath, Dialog, ImportDialog, LogDialog};
use crate::ui::screens::Screen;
use crate::ui::session::{Instruction, Ticket};
use crate::ui::settings::Look;
use crate::ui::widgets;

impl Window {
    pub(super) fn carry_out(&mut self, ctx: &Context, action: Action) {
        match action {
            Action::Command(command) => self.run_command(ctx, command),
            Action::Instruct(instruction, ticket) => {
                if instruction.leaves_the_project()
                    && let Some(unsaved) = self.unsaved()
                {
                    self.dialogs.push(Dialog::Abandon(unsaved, Some(instruction)));
                } else {
                    self.session.send(instruction, ticket);
                }
            }
            Action::Abandon(Some(instruction)) => self.session.send(instruction, Ticket::default()),
            Action::Abandon(None) => {
                self.may_quit = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Action::Ask(ask) => self.dialogs.push(Dialog::Path(ask.beginning_in(&self.likely_folder()))),
            Action::Take(paths) => match &paths[..] {
                [path] if facade::is_project(path) => self.scene.ask(Instruction::Open(path.clone())),
                _ => self.scene.ask(import_paths(paths)),
            },
            Action::Import(sources) => self.import(sources),
            Action::ImportIntoNew(path, sources) => {
                let ticket = Ticket::default();
                self.session.send(Instruction::Create(path), ticket.clone());
                self.waiting_import = Some((ticket, sources));
            }
            Action::Write(write) => self.writing.push(self.scene.workers.start(|_| write())),
            Action::PreviewGuide(preview) => self.dialogs.push(Dialog::Guide(Box::new(preview))),
            Action::Go(screen) => self.screens.current = screen,
            Action::Look(look) => self.set_look(ctx, look),
            Action::ShowData(kind, name) => self.screens.show_data(&mut self.scene, kind, &name),
            Action::ShowTest(name) => self.screens.show_test(&self.scene, &name),
            Action::GoOnAfterImport => self.screens.go_on_after_import(&self.scene),
            Action::ShowUnsavedForm => self.screens.show_unsaved_form(),
            Action::ShowPlan => {
                self.screens.current = Screen::Prioritize;
                self.screens.prioritize.show_the_plan();
            }
            Action::EnsurePlan => self.screens.prioritize.ensure_plan(&self.scene),
            Action::Prioritize { tests, start } => {
                self.screens.current = Screen::Prioritize;
                self.screens.prioritize.preset(&self.scene, tests, start);
            }
            Action::Run(plan) => {
                self.screens.current = Screen::Run;
                self.screens.run.offer(plan);
            }
            Action::OpenRun(run) => {
                self.screens.current = Screen::Run;
                self.screens.run.open(run);
            }
            Action::Attach(paths) => {
                self.screens.run.take_dropped(&paths);
            }
            Action::ShowCycle(name) => {
                self.screens.current = Screen::Cycle;
                self.screens.cycle.select(name);
            }
            Action::FillPath(field, path) => self.screens.fill_path(field, path),
            Action::Several(actions) => self.scene.actions.extend(actions),
            Action::Say(text) => self.toast = Some(Toast::new(ctx, text)),
            Action::Fail(error) => self.show_error(&error),
        }
    }

    fn run_command(&mut self, ctx: &Context, command: Command) {
        if command.needs_a_project() && self.session.opened.is_none() {
            return;
        }
        match command {
            Command::New => self.scene.ask(AskPath::project("New project", |path| Instruction::Create(path).into())),
            Command::Open => self.scene.ask(AskPath::open("Open a project", |path| Instruction::Open(path).into())),
            Command::SaveAs => self.scene.ask(AskPath::project("Save as", |path| Instruction::SaveAs(path).into())),
            Command::Send => {
                let project_file = self.scene.path.clone();
                let name = project_file.file_stem().unwrap_or_default().display().to_string();
                let save = move |path: &Path| facade::problems::save_zip(&project_file, path);
                self.scene.ask(AskPath::write("Pack the project with its cycles", &name, &[("zip", "Zip")], save));
            }
            Command::BringIn => {
                self.scene.ask(AskPath::open("Bring in another copy", |path| Instruction::BringIn(path).into()));
            }
            Command::Import => self.scene.ask(AskPath::open_many("Import files or a folder", import_paths)),
            Command::PasteRows => self.dialogs.push(Dialog::Paste(String::new())),
            Command::Export => {
                let project = self.scene.project.clone();
                let formats = [("xlsx", "Workbook"), ("", "Folder of CSV sheets")];
                self.scene.ask(AskPath::write("Export sheets", "suite", &formats, move |path| project.export(path)));
            }
            Command::Close => self.scene.ask(Instruction::Close),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),
            Command::ZoomIn => egui::gui_zoom::zoom_in(ctx),
            Command::ZoomOut => egui::gui_zoom::zoom_out(ctx),
            Command::ActualSize => ctx.set_zoom_factor(1.0),
            Command::Shortcuts => self.dialogs.push(Dialog::Shortcuts),
            Command::Log => self.dialogs.push(Dialog::Log(LogDialog::new(&self.settings.folder))),
        }
    }

    fn undo(&mut self) {
        match (self.history().undo, self.screens.current) {
            (None, _) => {}
            (Some(_), Screen::Prioritize) => self.screens.prioritize.undo(),
            (Some(_), _) => self.scene.ask(Instruction::Undo),
        }
    }

    fn redo(&mut self) {
        match (self.history().redo, self.screens.current) {
            (None, _) => {}
            (Some(_), Screen::Prioritize) => self.screens.prioritize.redo(),
            (Some(_), _) => self.scene.ask(Instruction::Redo),
        }
    }

    fn import(&mut self, sources: Vec<Source>) {
        if self.session.opened.is_some() {
            self.dialogs.push(Dialog::Import(Box::new(ImportDialog::new(sources))));
        } else {
            let then = |path| Action::ImportIntoNew(path, sources);
            self.scene.ask(AskPath::project("Name the project to import into", then));
        }
    }

    fn set_look(&mut self, ctx: &Context, look: Look) {
        self.settings.look = look;
        ctx.set_theme(match look {
            Look::System => ThemePreference::System,
            Look::Light => ThemePreference::Light,
            Look::Dark => ThemePreference::Dark,
        });
    }

    fn show_error(&mut self, error: &Error) {
        let text = widgets::sentence(error);
        let is_showing = self.dialogs.iter().any(|dialog| matches!(dialog, Dialog::Message(shown) if *shown == text));
        if !is_showing {
            self.dialogs.push(Dialog::Message(text));
        }
    }

    /// The project's folder, unless that is where the examples are kept; otherwise the user's documents.
    fn likely_folder(&self) -> PathBuf {
        if self.session.opened.is_some()
            && let Some(folder) = self.scene.path.parent()
            && !folder.starts_with(&self.settings.folder)
        {
            return folder.to_owned();
        }
        match directories::UserDirs::new() {
            Some(user) => user.document_dir().unwrap_or(user.home_dir()).to_owned(),
            None => PathBuf::new(),
        }
    }
}

fn import_paths(paths: Vec<PathBuf>) -> Action {
    Action::Import(paths.into_iter().map(Source::Path).collect())
}
