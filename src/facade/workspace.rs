//! A project that is open: its file, its undo history, and the way to change it.

use std::path::Path;

use super::planning::Planning;
use super::{Cancel, Edit, Plan, ProjectView, Request, examples};
use crate::core::model::{Change, Id, Project, Transaction};
use crate::core::store::ProjectFiles;
use crate::error::{At, Result, refuse};

const MOST_UNDO_STEPS: usize = 500;

/// A project. Every change is on disk before the call that makes it returns.
///
/// ```
/// use runorder::{Cancel, Request, Workspace};
///
/// let workspace = Workspace::read(&["assets/examples/handset"])?;
/// let plan = workspace.plan(&Request::default(), &Cancel::default())?;
/// assert!(plan.is_proved());
/// assert_eq!(plan.preparation().as_secs(), 262);
/// # Ok::<(), runorder::Error>(())
/// ```
pub struct Workspace {
    pub(super) project: Project,
    /// `None` for sources that were only read.
    files: Option<ProjectFiles>,
    undo: Vec<Change>,
    redo: Vec<Change>,
    notices: Vec<String>,
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Workspace").field("path", &self.path()).finish_non_exhaustive()
    }
}

impl Workspace {
    /// A project that lives in memory only.
    pub(super) fn holding(project: Project, notices: impl IntoIterator<Item = String>) -> Self {
        Self { project, files: None, undo: Vec::new(), redo: Vec::new(), notices: notices.into_iter().collect() }
    }

    pub(crate) fn in_memory() -> Self {
        Self::holding(Project::default(), None)
    }

    /// Makes an empty project. An existing file is never replaced.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::create_with(path.as_ref(), Project::default())
    }

    pub(super) fn create_with(path: &Path, project: Project) -> Result<Self> {
        let mut workspace = Self::holding(project, None);
        workspace.save_as(path)?;
        Ok(workspace)
    }

    /// Makes a project of the example with this index, and the folder for it.
    pub(crate) fn create_example(path: &Path, index: usize) -> Result<Self> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).at(folder.display())?;
        }
        Self::create_with(path, examples::project(index)?)
    }

    /// Opens a project file. One that is damaged, or open elsewhere, is opened read-only.
    ///
    /// One of an older format is upgraded, and the file as it was is kept beside it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (files, project, notices) = ProjectFiles::open(path.as_ref())?;
        Ok(Self { files: Some(files), ..Self::holding(project, notices) })
    }

    /// Takes in what other testers have written since the last call. Says whether there was anything.
    pub(crate) fn refresh(&mut self) -> bool {
        self.files.as_mut().is_some_and(|files| files.refresh(&mut self.project))
    }

    /// Writes the sheets: to a workbook if the name ends in `.xlsx`, and otherwise to a folder of CSV files.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        self.view().export(path.as_ref())
    }

    /// Searches until all is proved, the request's time limit passes, or `cancel` is called.
    pub fn plan(&self, request: &Request, cancel: &Cancel) -> Result<Plan> {
        Planning::new(&self.view(), request)?.run(request.time_limit, cancel)
    }

    /// The ids of the tests, as listed.
    pub fn test_ids(&self) -> Vec<&str> {
        self.project.tests.names().collect()
    }

    /// What the user should know of how the project was opened or imported.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    pub(super) fn add_notices(&mut self, notices: impl IntoIterator<Item = String>) {
        self.notices.extend(notices);
    }

    /// Why changes are refused, if they are.
    pub fn why_read_only(&self) -> Option<&str> {
        self.files.as_ref()?.why_read_only()
    }

    /// Then its tests are read-only, and its cycles can be run all the same.
    pub(crate) fn is_open_elsewhere(&self) -> bool {
        self.files.as_ref().is_some_and(ProjectFiles::is_open_elsewhere)
    }

    pub(crate) fn view(&self) -> ProjectView {
        ProjectView::of(&self.project)
    }

    #[cfg(test)]
    pub(crate) fn project(&self) -> &Project {
        &self.project
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.files.as_ref().map(ProjectFiles::path)
    }

    /// Gives the id of the record that the edit saved, if it saved one.
    pub(crate) fn apply(&mut self, edit: Edit) -> Result<Option<Id>> {
        let mut transaction = self.project.begin();
        let saved = (edit.work)(&mut transaction)?;
        self.commit(transaction, &edit.label)?;
        Ok(saved)
    }

    pub(super) fn commit(&mut self, transaction: Transaction, label: &str) -> Result<()> {
        let change = transaction.commit(label)?;
        if change.edits.is_empty() {
            return Ok(());
        }
        let inverse = self.store_and_apply(change)?;
        if self.undo.len() == MOST_UNDO_STEPS {
            self.undo.remove(0);
        }
        self.undo.push(inverse);
        self.redo.clear();
        Ok(())
    }

    /// Gives the change that takes it back.
    fn store_and_apply(&mut self, change: Change) -> Result<Change> {
        let mut inverse = match &mut self.files {
            Some(files) => files.store_and_apply(&mut self.project, change)?,
            None => self.project.apply(change),
        };
        self.project.spare_attempts(&mut inverse);
        Ok(inverse)
    }

    /// The name of the edit that [`Self::undo`] would take back.
    pub(crate) fn next_to_undo(&self) -> Option<String> {
        Some(self.undo.last()?.label.clone())
    }

    pub(crate) fn next_to_redo(&self) -> Option<String> {
        Some(self.redo.last()?.label.clone())
    }

    /// Gives the name of the edit.
    pub(crate) fn undo(&mut self) -> Result<String> {
        let Some(change) = self.undo.last().cloned() else { refuse!("there is nothing to undo") };
        let inverse = self.store_and_apply(change)?;
        let label = inverse.label.clone();
        self.undo.pop();
        self.redo.push(inverse);
        Ok(label)
    }

    /// Gives the name of the edit.
    pub(crate) fn redo(&mut self) -> Result<String> {
        let Some(change) = self.redo.last().cloned() else { refuse!("there is nothing to redo") };
        let inverse = self.store_and_apply(change)?;
        let label = inverse.label.clone();
        self.redo.pop();
        self.undo.push(inverse);
        Ok(label)
    }

    #[cfg(test)]
    pub(super) fn compact(&mut self) -> Result<()> {
        self.files.as_mut().expect("it has a file").compact(&self.project)
    }

    /// Goes on in a new file, and leaves the old one as it is.
    pub(crate) fn save_as(&mut self, path: &Path) -> Result<()> {
        self.files = Some(ProjectFiles::create(path, &mut self.project, self.files.as_ref())?);
        Ok(())
    }
}
