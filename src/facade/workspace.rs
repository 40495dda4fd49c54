//! A project that is open: its file, its undo history, and the way to change it.

use std::path::{Path, PathBuf};

use super::import;
use super::{Cancel, Corrections, Edit, Plan, Planning, Request, Source};
use crate::error::{At, Error, Result, refuse};
use crate::exchange::read::merge;
use crate::exchange::write::sheets;
use crate::model::{Change, Id, Project};
use crate::store::{self, Store};

const MOST_UNDONE: usize = 500;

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
    project: Project,
    /// `None` for sources that were only read.
    store: Option<Store>,
    undo: Vec<Change>,
    redo: Vec<Change>,
    notices: Vec<String>,
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Workspace").field("path", &self.path()).finish_non_exhaustive()
    }
}

pub(super) fn sources(paths: &[impl AsRef<Path>]) -> Vec<Source> {
    paths.iter().map(|path| Source::Path(PathBuf::from(path.as_ref()))).collect()
}

impl Workspace {
    fn of(project: Project, store: Option<Store>, notices: impl IntoIterator<Item = String>) -> Self {
        Self { project, store, undo: Vec::new(), redo: Vec::new(), notices: notices.into_iter().collect() }
    }

    pub(crate) fn in_memory() -> Self {
        Self::of(Project::default(), None, None)
    }

    /// Makes an empty project. An existing file is never replaced.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::create_with(path.as_ref(), Project::default())
    }

    pub(crate) fn create_with(path: &Path, project: Project) -> Result<Self> {
        let store = Store::create(path, &project)?;
        Ok(Self::of(project, Some(store), None))
    }

    /// Opens a project file. One that is damaged, or open elsewhere, is opened read-only.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let opened = Store::open(path.as_ref())?;
        Ok(Self::of(opened.project, Some(opened.store), opened.notice))
    }

    /// Reads projects, sheets, folders and other tools' exports into a project that lives in memory only.
    pub fn read(sources: &[impl AsRef<Path>]) -> Result<Self> {
        Ok(Self::read_with(sources, &Corrections::default())?.0)
    }

    pub(crate) fn read_with(paths: &[impl AsRef<Path>], corrections: &Corrections) -> Result<(Self, super::Report)> {
        let (mut workspace, mut paths) = (Self::in_memory(), paths);
        // A project is taken whole, with its runs, and whatever follows is laid over it.
        if let Some(first) = paths.first().map(AsRef::as_ref).filter(|path| store::is_project_file(path)) {
            let (project, notice) =
                std::fs::read(first).map_err(Error::new).and_then(|bytes| store::read(&bytes)).at(first.display())?;
            (workspace, paths) = (Self::of(project, None, notice), &paths[1..]);
        }
        let report =
            if paths.is_empty() { Default::default() } else { workspace.import_with(&sources(paths), corrections)? };
        Ok((workspace, report))
    }

    /// Adds and updates tests and data, all or nothing.
    pub fn import(&mut self, paths: &[impl AsRef<Path>]) -> Result<()> {
        let report = self.import_with(&sources(paths), &Corrections::default())?;
        self.notices
            .extend(report.skipped.iter().map(|skipped| format!("Not imported: {}: {}", skipped.place, skipped.why)));
        Ok(())
    }

    pub(crate) fn import_with(&mut self, sources: &[Source], corrections: &Corrections) -> Result<super::Report> {
        let (found, mut draft) = (import::find(&self.project, sources, corrections)?, self.project.draft());
        let report = found.check_any().and_then(|()| merge(&mut draft, &found))?;
        self.record(draft.into_change("import"))?;
        self.notices.extend_from_slice(&report.notices);
        Ok(report)
    }

    /// Writes the sheets: to a workbook if the name ends in `.xlsx`, and otherwise to a folder of CSV files.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        sheets::export(&self.project, path.as_ref())
    }

    /// Searches until all is proved, the request's time limit passes, or `cancel` is called.
    pub fn plan(&self, request: &Request, cancel: &Cancel) -> Result<Plan> {
        let planning = Planning::new(&self.project, request)?;
        planning.run(request.time_limit, cancel)?;
        Ok(planning.plan())
    }

    /// The ids of the tests, as listed.
    pub fn test_ids(&self) -> Vec<&str> {
        self.project.tests.names().collect()
    }

    /// What the user should know of how the project was opened or imported.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Why changes are refused, if they are.
    pub fn why_read_only(&self) -> Option<&str> {
        self.store.as_ref()?.why_read_only()
    }

    pub(crate) fn project(&self) -> &Project {
        &self.project
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.store.as_ref().map(Store::path)
    }

    /// Gives the id of the record that the edit saved, if it saved one.
    pub(crate) fn apply(&mut self, edit: Edit) -> Result<Option<Id>> {
        let mut draft = self.project.draft();
        let (label, id) = edit.draft(&mut draft)?;
        self.record(draft.into_change(label)).map(|()| id)
    }

    fn record(&mut self, change: Change) -> Result<()> {
        if !change.edits.is_empty() {
            let inverse = self.commit(change)?;
            self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDONE));
            self.undo.push(inverse);
            self.redo.clear();
        }
        Ok(())
    }

    fn commit(&mut self, change: Change) -> Result<Change> {
        self.store.iter_mut().try_for_each(|store| store.append(&change))?;
        let inverse = self.project.apply(change);
        self.store.iter_mut().for_each(|store| store.compact_if_due(&self.project));
        Ok(inverse)
    }

    /// What undo and redo would each take back.
    pub(crate) fn history(&self) -> [Option<String>; 2] {
        [&self.undo, &self.redo].map(|changes| changes.last().map(|change| change.label.clone()))
    }

    pub(crate) fn undo(&mut self) -> Result<()> {
        let Some(change) = self.undo.last().cloned() else { refuse!("there is nothing to undo") };
        let inverse = self.commit(change)?;
        self.undo.pop();
        self.redo.push(inverse);
        Ok(())
    }

    pub(crate) fn redo(&mut self) -> Result<()> {
        let Some(change) = self.redo.last().cloned() else { refuse!("there is nothing to redo") };
        let inverse = self.commit(change)?;
        self.redo.pop();
        self.undo.push(inverse);
        Ok(())
    }

    /// Goes on in a new file, and leaves the old one as it is.
    pub(crate) fn save_as(&mut self, path: &Path) -> Result<()> {
        self.store = Some(Store::create(path, &self.project)?);
        Ok(())
    }
}
