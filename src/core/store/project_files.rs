//! All that a project has on disk: its file and its team folder. Each part of a change goes where it belongs.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use super::Store;
use super::other_copy::ConflictedCopies;
use super::team::TeamFolder;
use super::team::attachments::Removed;
use crate::core::model::{Change, Dismissal, Listed, Place, Problem, Project, Record, TeamFolderMark};
use crate::error::{Result, refuse};

pub struct ProjectFiles {
    store: Store,
    team_folder: TeamFolder,
    copies: ConflictedCopies,
    removed_attachments: Removed,
    following: Following,
}

/// Whether changes that others make to the project file are shown here.
enum Following {
    /// They are. The file had this length and time when it was last read.
    Since(Option<(u64, SystemTime)>),
    /// This process has written to the file, and what it wrote must stay in memory for Save as.
    Ended,
}

/// Locks, mends and upgrades nothing. Gives a notice too, if something was left out.
pub fn read_with_team_folder(path: &Path) -> Result<(Project, Option<String>)> {
    let (mut project, notice) = super::read_file(path)?;
    let team_folder = TeamFolder::open(path, &mut project);
    let mut copies = ConflictedCopies::default();
    copies.refresh(path, &project);
    project.problems = [team_folder.problems(&project), copies.problems].concat();
    if notice.is_some() {
        project.problems.push(Problem::new("The last change in the project file is incomplete", 0));
    }
    Ok((project, notice))
}

impl ProjectFiles {
    fn of(store: Store, team_folder: TeamFolder, following: Following) -> Self {
        let (copies, removed_attachments) = Default::default();
        Self { store, team_folder, copies, removed_attachments, following }
    }

    /// Gives the project too, and what the user should know of how it was opened.
    pub fn open(path: &Path) -> Result<(Self, Project, Vec<String>)> {
        let following = Following::Since(length_and_time(path));
        let mut opened = Store::open(path)?;
        let team_folder = TeamFolder::open(opened.store.path(), &mut opened.project);
        let mut files = Self::of(opened.store, team_folder, following);
        files.mark_team_folder(&mut opened.project);
        files.find_problems(&mut opened.project);
        Ok((files, opened.project, opened.notices))
    }

    /// Never replaces a file. All that the team folder of `old` holds is copied.
    pub fn create(path: &Path, project: &mut Project, old: Option<&Self>) -> Result<Self> {
        let folder = TeamFolder::path_beside(path);
        if folder.exists() && !path.exists() {
            refuse!(
                "{}: the cycles of an earlier project are there; remove them, or take another name",
                folder.display()
            );
        }
        let store = Store::create(path, project)?;
        match TeamFolder::create(store.path(), project, old.map(|old| &old.team_folder)) {
            Ok(team_folder) => {
                let following = Following::Since(length_and_time(path));
                let mut files = Self::of(store, team_folder, following);
                files.mark_team_folder(project);
                files.find_problems(project);
                Ok(files)
            }
            Err(error) => {
                // A copy without its cycles must not pass for a whole one.
                fs::remove_dir_all(TeamFolder::path_beside(path)).ok();
                fs::remove_file(store.path()).ok();
                Err(error)
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.store.path()
    }

    #[cfg(test)]
    pub fn compact(&mut self, project: &Project) -> Result<()> {
        self.store.compact(project)
    }

    /// Of the project file. Unless that is damaged, cycles, shares and verdicts can be changed all the same.
    pub fn why_read_only(&self) -> Option<&str> {
        self.store.why_read_only()
    }

    pub fn is_open_elsewhere(&self) -> bool {
        self.store.is_open_elsewhere()
    }

    /// The change is on disk when this returns the change that takes it back.
    pub fn store_and_apply(&mut self, project: &mut Project, change: Change) -> Result<Change> {
        // Its tests may be missing or out of date, so a verdict could go to the wrong one.
        if let Some(why) = self.store.why_damaged() {
            refuse!(Damaged: "the change was not saved: the project is read-only, because {why}");
        }
        let mut inverse = Change { label: change.label, edits: Vec::new() };
        let (mut own, mut teams) = (inverse.clone(), inverse.clone());
        for (id, listed) in change.edits {
            // With neither, another tester has deleted it already.
            let Some(known) = listed.clone().or_else(|| project.record(id)) else { continue };
            let part = if known.record.is_the_teams() { &mut teams } else { &mut own };
            part.edits.push((id, listed));
        }
        if !own.edits.is_empty() {
            self.store.append(&own)?;
            self.following = Following::Ended;
            inverse.edits = project.apply(own).edits;
            self.store.compact_if_due(project);
        }
        if !teams.edits.is_empty() {
            inverse.edits.extend(self.team_folder.store(project, teams)?.edits);
            self.removed_attachments.note(&inverse, project);
            self.removed_attachments.tidy(self.store.path(), project);
            self.mark_team_folder(project);
        }
        Ok(inverse)
    }

    /// It is done once, and is no change of the user's: it is never undone, and a failure is only tried again later.
    fn mark_team_folder(&mut self, project: &mut Project) {
        let is_in_use = !project.cycles.is_empty() || !project.runs.is_empty() || !project.attempts.is_empty();
        if !is_in_use || !project.team_folder_marks.is_empty() || self.why_read_only().is_some() {
            return;
        }
        let put = |id, record: Record| Change {
            label: "note the team folder".to_owned(),
            edits: vec![(id, Some(Listed { place: Place(0), record }))],
        };
        let mark = put(TeamFolderMark::ID, TeamFolderMark.into());
        let dismissal = put(TeamFolderMark::PROBLEM, Dismissal.into());
        if self.team_folder.store(project, dismissal).is_ok() && self.store.append(&mark).is_ok() {
            project.apply(mark);
        }
    }

    /// Reads what others have written since the last call into `project`. Says whether there was anything new.
    pub fn refresh(&mut self, project: &mut Project) -> bool {
        let has_new_file = self.follow_project_file(project);
        let has_new_records = self.team_folder.refresh(project);
        // With the dismissal there, another computer's mark is on its way, and a second would make a conflicted copy.
        if has_new_records && project.dismissals.get(TeamFolderMark::PROBLEM).is_none() {
            self.mark_team_folder(project);
        }
        let has_news = self.find_problems(project) || has_new_file || has_new_records;
        if has_news {
            self.removed_attachments.tidy(self.store.path(), project);
        }
        has_news
    }

    /// Says whether they have changed.
    fn find_problems(&mut self, project: &mut Project) -> bool {
        self.copies.refresh(self.store.path(), project);
        let mut problems = [self.team_folder.problems(project), self.copies.problems.clone()].concat();
        if self.store.why_damaged().is_some() {
            problems.push(Problem::new("The project file is damaged", 0));
        }
        std::mem::replace(&mut project.problems, problems) != project.problems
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
        let Ok((mut newer, None)) = super::read(&bytes) else { return false };
        if newer.runs.is_empty() {
            newer = newer.with_team_records_of(project);
        } else {
            // A release that keeps runs in the project file is writing to it.
            self.team_folder = TeamFolder::open(self.store.path(), &mut newer);
        }
        newer.problems.clone_from(&project.problems);
        std::mem::replace(project, newer) != *project
    }
}

fn length_and_time(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
