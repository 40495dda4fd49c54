//! What a screen is given to draw from, and what it may ask for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::command::Command;
use super::dialogs::AskPath;
use super::guide::GuidePreview;
use super::job::{Derived, Job, Workers};
use super::names::Names;
use super::screens::Screen;
use super::session::{Instruction, Ticket};
use super::settings::Look;
use crate::facade::register::DataKind;
use crate::facade::{Edit, Error, Id, ProjectView, Result, Source};

const TESTER: &str = "tester";

pub enum Action {
    Command(Command),
    Instruct(Instruction, Ticket),
    /// Goes ahead although something is not saved. With no instruction, quits.
    Abandon(Option<Instruction>),
    Ask(AskPath),
    /// A project to open, or files to import.
    Take(Vec<PathBuf>),
    Import(Vec<Source>),
    /// Makes a project at this path first.
    ImportIntoNew(PathBuf, Vec<Source>),
    /// Gives what to tell the user afterwards.
    Write(Box<dyn FnOnce() -> Result<String> + Send>),
    PreviewGuide(GuidePreview),
    Go(Screen),
    Look(Look),
    ShowData(DataKind, String),
    ShowTest(String),
    /// To the readers where there are tests to read, and otherwise to the tests.
    GoOnAfterImport,
    ShowUnsavedForm,
    /// The one that Prioritize holds.
    ShowPlan,
    /// Presses Prioritize, unless that screen shows a plan.
    EnsurePlan,
    /// Ticks just these tests, and states the bench. `None` leaves either as it is.
    Prioritize {
        tests: Option<Vec<String>>,
        start: Option<String>,
    },
    /// Offers to start a run of this saved plan.
    Run(String),
    OpenRun(Id),
    /// To the step of the open run.
    Attach(Vec<PathBuf>),
    ShowCycle(String),
    /// For the file field of the screen with this index.
    FillPath(usize, PathBuf),
    Several(Vec<Action>),
    Say(String),
    Fail(Error),
}

impl From<Instruction> for Action {
    fn from(instruction: Instruction) -> Self {
        Self::Instruct(instruction, Ticket::default())
    }
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Self {
        Instruction::Apply(edit).into()
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<AskPath> for Action {
    fn from(ask: AskPath) -> Self {
        Self::Ask(ask)
    }
}

pub struct Scene {
    pub project: ProjectView,
    /// The project's file.
    pub path: PathBuf,
    pub is_read_only: bool,
    /// For what belongs to this user and computer, and not to the project.
    pub data_folder: PathBuf,
    pub remembered: BTreeMap<String, String>,
    /// Grows whenever the project changes.
    pub revision: u64,
    pub names: Arc<Names>,
    pub workers: Workers,
    pub actions: Vec<Action>,
}

impl Scene {
    pub fn ask(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }

    /// What [`Self::remember`] was last given under `key`, also before the program was last started.
    pub fn recall<T: serde::de::DeserializeOwned>(&self, key: &str) -> Option<T> {
        ron::from_str(self.remembered.get(key)?).ok()
    }

    pub fn remember(&mut self, key: &str, value: &impl serde::Serialize) {
        if let Ok(text) = ron::to_string(value) {
            self.remembered.insert(key.to_owned(), text);
        }
    }

    /// Who works at this computer, as far as they have said. Empty where they have not.
    pub fn tester(&self) -> String {
        self.recall(TESTER).unwrap_or_default()
    }

    pub fn remember_tester(&mut self, name: &str) {
        if !name.trim().is_empty() {
            self.remember(TESTER, &name.trim());
        }
    }

    /// A failure is shown to the user whether or not the ticket is looked at.
    pub fn edit(&mut self, edit: Edit) -> Ticket {
        let ticket = Ticket::default();
        self.ask(Action::Instruct(Instruction::Apply(edit), ticket.clone()));
        ticket
    }

    /// What a job has just made. A failure is shown to the user.
    pub fn collect<T>(&mut self, job: &mut Job<T>) -> Option<T> {
        match job.take()? {
            Ok(made) => Some(made),
            Err(error) => {
                self.ask(Action::Fail(error));
                None
            }
        }
    }

    /// A view of the project that follows it and `key`. A panic in `make` is shown to the user.
    pub fn view<K: PartialEq, T: Send + 'static>(
        &self,
        view: &mut View<K, T>,
        key: K,
        make: impl FnOnce(&ProjectView) -> T + Send + 'static,
    ) -> Option<Arc<T>> {
        let project = self.project.clone();
        view.get(&self.workers, (self.revision, key), move || Ok(make(&project)))?.ok()
    }
}

pub type View<K, T> = Derived<(u64, K), T>;
