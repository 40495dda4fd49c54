//! Reads sources into a workspace.

use std::path::{Path, PathBuf};

use super::{Choices, ImportReport};
use crate::core::exchange::read::{Source, merge};
use crate::core::model::Project;
use crate::core::store;
use crate::error::Result;
use crate::facade::Workspace;

/// Gives a notice too, where there is one.
type ReadProject = fn(&Path) -> Result<(Project, Option<String>)>;

fn sources(paths: &[impl AsRef<Path>]) -> Vec<Source> {
    paths.iter().map(|path| Source::Path(PathBuf::from(path.as_ref()))).collect()
}

impl Workspace {
    /// Reads projects, sheets, folders and other tools' exports into a project that lives in memory only.
    pub fn read(sources: &[impl AsRef<Path>]) -> Result<Self> {
        Ok(Self::read_with(sources, &Choices::default())?.0)
    }

    pub(crate) fn read_with(paths: &[impl AsRef<Path>], choices: &Choices) -> Result<(Self, ImportReport)> {
        Self::read_using(store::read_with_team_folder, paths, choices)
    }

    /// Leaves a project's cycles unread, so their number costs nothing.
    pub(crate) fn read_tests_with(paths: &[impl AsRef<Path>], choices: &Choices) -> Result<(Self, ImportReport)> {
        Self::read_using(store::read_file, paths, choices)
    }

    fn read_using(
        read_project: ReadProject,
        mut paths: &[impl AsRef<Path>],
        choices: &Choices,
    ) -> Result<(Self, ImportReport)> {
        let mut workspace = Self::in_memory();
        // A project is taken whole, and whatever follows is laid over it.
        if let Some(first) = paths.first().map(AsRef::as_ref)
            && store::is_project_file(first)
        {
            let (project, notice) = read_project(first)?;
            workspace = Self::holding(project, notice);
            paths = &paths[1..];
        }
        let report =
            if paths.is_empty() { ImportReport::default() } else { workspace.import_with(&sources(paths), choices)? };
        Ok((workspace, report))
    }

    /// Adds and updates tests and data, all or nothing.
    pub fn import(&mut self, paths: &[impl AsRef<Path>]) -> Result<()> {
        let report = self.import_with(&sources(paths), &Choices::default())?;
        self.add_notices(report.doubts.iter().map(|it| format!("In doubt: {}: {}", it.place, it.why)));
        self.add_notices(report.left_out.iter().map(|it| format!("Not imported: {}: {}", it.place, it.why)));
        Ok(())
    }

    pub(crate) fn import_with(&mut self, sources: &[Source], choices: &Choices) -> Result<ImportReport> {
        let found = choices.read(&self.project, sources, false)?;
        let mut report = ImportReport::of_reading(&found);
        let mut transaction = self.project.begin();
        report.add_merging(merge(&mut transaction, found)?);
        self.commit(transaction, "import")?;
        self.add_notices(report.notices.iter().cloned());
        Ok(report)
    }
}
