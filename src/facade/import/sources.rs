//! Reads sources into a workspace.

use std::path::{Path, PathBuf};

use crate::core::exchange::read::{Corrections, Report, Source, merge};
use crate::core::store;
use crate::error::{At, Error, Result};
use crate::facade::Workspace;

fn sources(paths: &[impl AsRef<Path>]) -> Vec<Source> {
    paths.iter().map(|path| Source::Path(PathBuf::from(path.as_ref()))).collect()
}

impl Workspace {
    /// Reads projects, sheets, folders and other tools' exports into a project that lives in memory only.
    pub fn read(sources: &[impl AsRef<Path>]) -> Result<Self> {
        Ok(Self::read_with(sources, &Corrections::default())?.0)
    }

    pub(crate) fn read_with(paths: &[impl AsRef<Path>], corrections: &Corrections) -> Result<(Self, Report)> {
        let (mut workspace, mut paths) = (Self::in_memory(), paths);
        // A project is taken whole, with its runs, and whatever follows is laid over it.
        if let Some(first) = paths.first().map(AsRef::as_ref).filter(|path| store::is_project_file(path)) {
            let (project, notice) =
                std::fs::read(first).map_err(Error::new).and_then(|bytes| store::read(&bytes)).at(first.display())?;
            (workspace, paths) = (Self::holding(project, notice), &paths[1..]);
            workspace.read_team_folder_of(first);
        }
        let report =
            if paths.is_empty() { Default::default() } else { workspace.import_with(&sources(paths), corrections)? };
        Ok((workspace, report))
    }

    /// Adds and updates tests and data, all or nothing.
    pub fn import(&mut self, paths: &[impl AsRef<Path>]) -> Result<()> {
        let report = self.import_with(&sources(paths), &Corrections::default())?;
        self.add_notices(
            report.skipped.iter().map(|skipped| format!("Not imported: {}: {}", skipped.place, skipped.why)),
        );
        Ok(())
    }

    pub(crate) fn import_with(&mut self, sources: &[Source], corrections: &Corrections) -> Result<Report> {
        let (found, mut transaction) = (super::find(self.project(), sources, corrections)?, self.project().begin());
        let report = merge(&mut transaction, found)?;
        self.commit(transaction, "import")?;
        self.add_notices(report.notices.iter().cloned());
        Ok(report)
    }
}
