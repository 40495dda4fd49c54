//! Asks for a file. It can be typed or dropped too, since some desktops have no file chooser.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Context, Key, Modifiers, Ui};

use crate::facade::{Error, Result};
use crate::ui::action::{Action, Scene};
use crate::ui::job::Job;
use crate::ui::widgets::{self, Field, Tone};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Open,
    OpenMany,
    /// Never replaces a file.
    Create,
    /// Asks before it replaces a file.
    Write,
}

/// What to do with the answer, which has at least one path.
type Then = Box<dyn FnOnce(Vec<PathBuf>) -> Action>;

pub struct AskPath {
    title: &'static str,
    purpose: Purpose,
    /// A path a line.
    text: String,
    /// Endings and their names.
    formats: Vec<(&'static str, &'static str)>,
    then: Option<Then>,
    browsing: Job<Result<Vec<PathBuf>>>,
    wants_focus: bool,
    /// The user was told that the file is there already.
    has_warned: bool,
    /// Why the file cannot be replaced at all.
    refusal: Option<Error>,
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
            wants_focus: true,
            has_warned: false,
            refusal: None,
        }
    }

    fn for_one(title: &'static str, purpose: Purpose, then: impl FnOnce(PathBuf) -> Action + 'static) -> Self {
        Self::new(title, purpose, |mut paths| then(paths.swap_remove(0)))
    }

    pub fn open(title: &'static str, then: impl FnOnce(PathBuf) -> Action + 'static) -> Self {
        Self::for_one(title, Purpose::Open, then)
    }

    pub fn open_many(title: &'static str, then: impl FnOnce(Vec<PathBuf>) -> Action + 'static) -> Self {
        Self::new(title, Purpose::OpenMany, then)
    }

    /// Asks for the name of a new project file.
    pub fn project(title: &'static str, then: impl FnOnce(PathBuf) -> Action + 'static) -> Self {
        let mut ask = Self::for_one(title, Purpose::Create, then);
        ask.text = "My tests.runorder".to_owned();
        ask.formats = vec![("runorder", "Project")];
        ask
    }

    /// Like [`Self::write`], for a file of any kind that has a name already.
    pub fn write_as_named(
        title: &'static str,
        name: &str,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) -> Self {
        let mut ask = Self::write(title, "", &[("", "")], write);
        ask.formats.clear();
        ask.fill(&[PathBuf::from(Path::new(name).file_name().unwrap_or_default())]);
        ask
    }

    /// Asks where to write, and calls `write` off the drawing thread. An empty ending stands for a folder.
    pub fn write(
        title: &'static str,
        name: &str,
        formats: &[(&'static str, &'static str)],
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) -> Self {
        let then = |path: PathBuf| {
            Action::Write(Box::new(move || {
                write(&path)?;
                Ok(format!("Wrote {}", path.display()))
            }))
        };
        let safe_name = name.replace(|letter: char| !letter.is_alphanumeric() && !" -_,".contains(letter), " ");
        let (usual_ending, _) = formats[0];
        let mut ask = Self::for_one(title, Purpose::Write, then);
        ask.fill(&[Path::new(safe_name.trim()).with_extension(usual_ending)]);
        ask.formats = formats.to_vec();
        ask
    }

    pub fn beginning_in(mut self, folder: &Path) -> Self {
        if !self.text.is_empty() {
            self.fill(&[folder.join(&self.text)]);
        }
        self
    }

    pub fn fill(&mut self, paths: &[PathBuf]) {
        let lines: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        self.text = lines.join("\n");
        self.has_warned = false;
        self.refusal = None;
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        match scene.collect(&mut self.browsing) {
            Some(Ok(chosen)) if !chosen.is_empty() => {
                self.fill(&chosen);
                self.wants_focus = true;
            }
            Some(Err(why)) => self.refusal = Some(why),
            _ => {}
        }
        super::modal(ctx, self.title, 560.0, |ui| {
            let is_entered = self.path_field(ui);
            let paths = self.paths();
            let first = paths.first().cloned().unwrap_or_default();
            self.format_tabs(ui, &first);
            ui.horizontal(|ui| self.browse_buttons(ui, scene, &first));
            if let Some(why) = &self.refusal {
                widgets::note(ui, Tone::Bad, why.to_string());
            } else if self.has_warned {
                let advice = if self.purpose == Purpose::Create { ": choose another name" } else { "" };
                widgets::note(ui, Tone::Warning, format!("That is there already{advice}."));
            }
            let is_pressed = super::buttons(ui, self.verb(), !paths.is_empty());
            if (is_pressed || is_entered) && !paths.is_empty() {
                self.go_ahead(ui, scene, paths);
            }
        })
    }

    /// Says whether Enter was pressed in it.
    fn path_field(&mut self, ui: &mut Ui) -> bool {
        // A dialog cannot keep the focus in its first frames, so it asks until it has it.
        if ui.memory(|memory| memory.had_focus_last_frame(Field::id(ui, "Path"))) {
            self.wants_focus = false;
        }
        let field = Field::new("Path", &mut self.text)
            .hint(widgets::path_hint())
            .focus_if(self.wants_focus && !ui.is_sizing_pass())
            .show(ui);
        if field.changed() {
            self.has_warned = false;
            self.refusal = None;
        }
        field.has_focus() && widgets::pressed(ui, Modifiers::NONE, Key::Enter)
    }

    fn verb(&self) -> &'static str {
        match self.purpose {
            Purpose::Open | Purpose::OpenMany => "Open",
            Purpose::Write if self.has_warned => "Replace",
            Purpose::Create | Purpose::Write => "Save",
        }
    }

    fn go_ahead(&mut self, ui: &Ui, scene: &mut Scene, paths: Vec<PathBuf>) {
        let must_be_new = match self.purpose {
            Purpose::Open | Purpose::OpenMany => false,
            Purpose::Create => true,
            Purpose::Write => !self.has_warned,
        };
        if self.purpose == Purpose::Write
            && let Err(why) = scene.project.check_output(&paths[0])
        {
            self.refusal = Some(why);
        } else if must_be_new && paths[0].exists() {
            self.has_warned = true;
        } else if let Some(then) = self.then.take() {
            scene.ask(then(paths));
            ui.close();
        }
    }

    fn ending_of(&self, path: &Path) -> Option<&'static str> {
        let typed = path.extension().unwrap_or_default();
        self.formats.iter().map(|&(ending, _)| ending).find(|ending| typed.eq_ignore_ascii_case(ending))
    }

    /// What is typed, with the usual ending added where it has none of the formats'.
    fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for mut path in self.text.lines().filter_map(widgets::typed_path) {
            if let Some((usual_ending, _)) = self.formats.first()
                && self.ending_of(&path).is_none()
            {
                path.add_extension(usual_ending);
            }
            paths.push(path);
        }
        paths
    }

    fn format_tabs(&mut self, ui: &mut Ui, path: &Path) {
        if self.formats.len() < 2 {
            return;
        }
        let mut ending = self.ending_of(path).unwrap_or_default();
        if ui.horizontal_wrapped(|ui| widgets::tabs(ui, &mut ending, &self.formats)).inner {
            self.fill(&[path.with_extension(ending)]);
        }
    }

    fn browse_buttons(&mut self, ui: &mut Ui, scene: &Scene, path: &Path) {
        let is_free = !self.browsing.is_running();
        let purpose = self.purpose;
        if widgets::button_if(ui, is_free, "Browse…") {
            let chooser = self.chooser(path);
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            self.browsing = scene.workers.start(move |_| {
                Ok(choose(|| match purpose {
                    Purpose::Open => Vec::from_iter(chooser.pick_file()),
                    Purpose::OpenMany => chooser.pick_files().unwrap_or_default(),
                    Purpose::Create | Purpose::Write => Vec::from_iter(chooser.set_file_name(name).save_file()),
                }))
            });
        }
        if purpose == Purpose::OpenMany && widgets::button_if(ui, is_free, "Browse for a folder…") {
            let chooser = self.chooser(path);
            self.browsing = scene.workers.start(|_| Ok(choose(|| Vec::from_iter(chooser.pick_folder()))));
        }
    }

    fn chooser(&self, near: &Path) -> rfd::FileDialog {
        rfd::FileDialog::new().set_title(self.title).set_directory(near.parent().unwrap_or(Path::new(".")))
    }
}

/// A chooser that did not open answers just as a cancelled one does, only at once.
fn choose(ask: impl FnOnce() -> Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    const QUICKER_THAN_A_PERSON: Duration = Duration::from_millis(300);
    let began = Instant::now();
    let chosen = ask();
    if chosen.is_empty() && began.elapsed() < QUICKER_THAN_A_PERSON {
        return Err(Error::new("This desktop opened no file chooser. Type the path."));
    }
    Ok(chosen)
}
