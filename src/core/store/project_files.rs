//! All that a project has on disk: its file and its team folder. Changes come in, and each part goes where it belongs.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use super::team::{Parted, TeamFolder};
use crate::core::model::{Change, Project};
use crate::core::store::{self, Store};
use crate::error::{Result, refuse};

pub struct ProjectFiles {
    store: Store,
    team_folder: TeamFolder,
    following: Following,
}

/// Whether changes that others make to the project file are shown here.
enum Following {
    /// They are. The file had this length and time when it was last read.
    Since(Option<(u64, SystemTime)>),
    /// This process has written to the file, and what it wrote must stay in memory for Save as.
    Ended,
}

impl ProjectFiles {
    /// Gives the project too, and what the user should know of how it was opened.
    pub fn open(path: &Path) -> Result<(Self, Project, Vec<String>)> {
        let following = Following::Since(length_and_time(path));
        let mut opened = Store::open(path)?;
        let team_folder = TeamFolder::open(opened.store.path(), &mut opened.project);
        Ok((Self { store: opened.store, team_folder, following }, opened.project, opened.notices))
    }

    /// Never replaces a file. The cycles and attachments of `old` are copied.
    pub fn create(path: &Path, project: &mut Project, old: Option<&Self>) -> Result<Self> {
        let folder = TeamFolder::path_beside(path);
        if folder.exists() && !path.exists() {
            refuse!(
                "{}: the cycles of an earlier project are there; remove them, or take another name",
                folder.display()
            );
        }
        let store = Store::create(path, &TeamFolder::project_file_part(project))?;
        match TeamFolder::create(store.path(), project, old.map(|old| &old.team_folder)) {
            Ok(team_folder) => Ok(Self { store, team_folder, following: Following::Since(length_and_time(path)) }),
            Err(error) => {
                // A copy without its cycles must not pass for a whole one.
                fs::remove_file(store.path()).ok();
                Err(error)
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.store.path()
    }

    /// Of the project file. Cycles, shares and verdicts can be changed all the same.
    #[cfg(test)]
    pub fn compact(&mut self, project: &Project) -> Result<()> {
        self.store.compact(&TeamFolder::project_file_part(project))
    }

    pub fn why_read_only(&self) -> Option<&str> {
        self.store.why_read_only()
    }

    /// The change is on disk when this returns the change that takes it back.
    pub fn store_and_apply(&mut self, project: &mut Project, change: Change) -> Result<Change> {
        let mut inverse = Change { label: change.label.clone(), edits: Vec::new() };
        let Parted { project_file, team_folder } = TeamFolder::part(project, change);
        if !project_file.edits.is_empty() {
            self.store.append(&project_file)?;
            self.following = Following::Ended;
            inverse.edits = project.apply(project_file).edits;
            self.store.compact_if_due(&TeamFolder::project_file_part(project));
        }
        if !team_folder.edits.is_empty() {
            inverse.edits.extend(self.team_folder.store(project, team_folder)?.edits);
        }
        Ok(inverse)
    }

    /// Reads what others have written since the last call into `project`. Says whether there was anything new.
    pub fn refresh(&mut self, project: &mut Project) -> bool {
        let has_new_file = self.follow_project_file(project);
        self.team_folder.refresh(project) || has_new_file
    }

    fn follow_project_file(&mut self, project: &mut Project) -> bool {
        let Following::Since(seen) = &mut self.following else { return false };
        let current = length_and_time(self.store.path());
        if current == *seen {
            return false;
        }
        let Ok(bytes) = fs::read(self.store.path()) else { return false };
        *seen = current;
        // A file that has arrived in part is read again when more of it has.
        let Ok((mut newer, None)) = store::read(&bytes) else { return false };
        self.team_folder.carry_over(project, &mut newer);
        let has_changed = newer != *project;
        *project = newer;
        has_changed
    }
}

fn length_and_time(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
