//! Asks for a file. It can be typed or dropped too, since some desktops have no file chooser.

use std::path::{Path, PathBuf};

use egui::{Context, Key, Modifiers, Ui};

use crate::facade::Result;
use crate::ui::action::{Action, Scene};
use crate::ui::job::Job;
use crate::ui::session::Instruction;
use crate::ui::widgets::{self, Field, Tone};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Open,
    OpenMany,
    /// Never replaces a file.
    Create,
    Write,
}

type Then = Box<dyn FnOnce(Vec<PathBuf>) -> Action>;

pub struct AskPath {
    title: &'static str,
    purpose: Purpose,
    /// A path a line.
    text: String,
    /// Endings and their names.
    formats: Vec<(&'static str, &'static str)>,
    then: Option<Then>,
    browsing: Job<Vec<PathBuf>>,
    is_new: bool,
    is_confirming: bool,
}

impl AskPath {
    fn new(title: &'static str, purpose: Purpose, then: impl FnOnce(Vec<PathBuf>) -> Action + 'static) -> Self {
        Self {
            title,
            purpose,
            text: String::new(),
            formats: Vec::new(),
            then: Some(Box::new(then)),
            browsing: Job::default(),
            is_new: true,
            is_confirming: false,
        }
    }

    pub fn open(title: &'static str, then: impl FnOnce(PathBuf) -> Action + 'static) -> Self {
        Self::new(title, Purpose::Open, |mut paths| then(paths.swap_remove(0)))
    }

    pub fn open_many(title: &'static str, then: impl FnOnce(Vec<PathBuf>) -> Action + 'static) -> Self {
        Self::new(title, Purpose::OpenMany, then)
    }

    pub fn project(title: &'static str, order: fn(PathBuf) -> Instruction) -> Self {
        let ask = Self::new(title, Purpose::Create, move |mut paths| order(paths.swap_remove(0)).into());
        Self { text: "My tests.runorder".into(), formats: vec![("runorder", "Project")], ..ask }
    }

    /// An empty ending stands for a folder.
    pub fn write(
        title: &'static str,
        name: &str,
        formats: &[(&'static str, &'static str)],
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) -> Self {
        let then = |paths: Vec<PathBuf>| {
            Action::Write(Box::new(move || write(&paths[0]).map(|()| format!("Wrote {}", paths[0].display()))))
        };
        let name = PathBuf::from(name.replace(|c: char| !c.is_alphanumeric() && !" -_,".contains(c), " ").trim())
            .with_extension(formats[0].0);
        Self { text: name.display().to_string(), formats: formats.to_vec(), ..Self::new(title, Purpose::Write, then) }
    }

    pub fn beginning_in(self, folder: PathBuf) -> Self {
        Self {
            text: if self.text.is_empty() { String::new() } else { folder.join(&self.text).display().to_string() },
            ..self
        }
    }

    pub fn fill(&mut self, paths: &[PathBuf]) {
        self.text = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join("\n");
    }

    fn format_of(&self, path: &Path) -> Option<&'static str> {
        self.formats
            .iter()
            .map(|format| format.0)
            .find(|ending| path.extension().unwrap_or_default().eq_ignore_ascii_case(ending))
    }

    fn paths(&self) -> Vec<PathBuf> {
        let ended = |path: PathBuf| match self.formats.first().filter(|_| self.format_of(&path).is_none()) {
            Some((ending, _)) => path.with_added_extension(ending),
            None => path,
        };
        self.text.lines().filter_map(widgets::typed_path).map(ended).collect()
    }

    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        if let Some(chosen) = scene.collect(&mut self.browsing).filter(|chosen| !chosen.is_empty()) {
            self.fill(&chosen);
            self.is_new = true;
        }
        super::modal(ctx, self.title, 560.0, |ui| {
            let field = Field::new("Path", &mut self.text)
                .hint("Type a path, drop a file here, or browse")
                .focus_if(self.is_new && !ui.is_sizing_pass())
                .show(ui);
            self.is_new &= ui.is_sizing_pass();
            self.is_confirming &= !field.changed();
            let paths = self.paths();
            self.formats_and_browsing(ui, scene, paths.first().cloned().unwrap_or_default());
            if self.is_confirming {
                widgets::note(
                    ui,
                    Tone::Warning,
                    if self.purpose == Purpose::Write {
                        "That is there already."
                    } else {
                        "That is there already: choose another name."
                    },
                );
            }
            let verb = match self.purpose {
                Purpose::Open | Purpose::OpenMany => "Open",
                Purpose::Write if self.is_confirming => "Replace",
                Purpose::Create | Purpose::Write => "Save",
            };
            let is_entered = field.has_focus() && widgets::pressed(ui, Modifiers::NONE, Key::Enter);
            if (super::buttons(ui, verb, !paths.is_empty()) || is_entered) && !paths.is_empty() {
                let must_ask =
                    self.purpose == Purpose::Create || (self.purpose == Purpose::Write && !self.is_confirming);
                self.is_confirming = must_ask && paths[0].exists();
                if !self.is_confirming {
                    scene.actions.extend(self.then.take().map(|then| then(paths)));
                    ui.close();
                }
            }
        })
    }

    fn formats_and_browsing(&mut self, ui: &mut Ui, scene: &Scene, path: PathBuf) {
        if self.formats.len() > 1 {
            let mut ending = self.format_of(&path).unwrap_or_default();
            if ui.horizontal_wrapped(|ui| widgets::tabs(ui, &mut ending, &self.formats)).inner {
                self.fill(&[path.with_extension(ending)]);
            }
        }
        ui.horizontal(|ui| {
            let (purpose, is_free) = (self.purpose, !self.browsing.is_running());
            let chooser =
                || rfd::FileDialog::new().set_title(self.title).set_directory(path.parent().unwrap_or(Path::new(".")));
            if widgets::button_if(ui, is_free, "Browse…") {
                let (chooser, name) = (chooser(), path.file_name().unwrap_or_default().to_string_lossy().into_owned());
                self.browsing = scene.workers.start(move |_| {
                    Ok(match purpose {
                        Purpose::Open => Vec::from_iter(chooser.pick_file()),
                        Purpose::OpenMany => chooser.pick_files().unwrap_or_default(),
                        Purpose::Create | Purpose::Write => Vec::from_iter(chooser.set_file_name(name).save_file()),
                    })
                });
            }
            if purpose == Purpose::OpenMany && widgets::button_if(ui, is_free, "Browse for a folder…") {
                let chooser = chooser();
                self.browsing = scene.workers.start(|_| Ok(Vec::from_iter(chooser.pick_folder())));
            }
        });
    }
}
