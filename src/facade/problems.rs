//! What could not be read of a project, and copies of it that hold something of their own.

use std::path::{Path, PathBuf};

use super::{Edit, ProjectView, Workspace};
use crate::core::exchange::write;
use crate::core::model::{Dismissal, Id, counted, some_of};
use crate::core::store::{self, OtherCopy};
use crate::error::{Result, refuse};

#[derive(Debug, Clone, PartialEq)]
pub struct ProblemLine {
    pub id: Id,
    pub sentence: String,
    /// The conflicted copy that it is about.
    pub copy: Option<PathBuf>,
}

impl ProjectView {
    /// Those that nobody has dismissed.
    pub fn problems(&self) -> Vec<ProblemLine> {
        let mut lines = Vec::new();
        for problem in self.project().open_problems() {
            lines.push(ProblemLine { id: problem.id, sentence: problem.sentence.clone(), copy: problem.copy.clone() });
        }
        lines
    }
}

impl Edit {
    /// For the whole team. A problem is back if its file is damaged further.
    pub fn dismiss(problems: Vec<Id>) -> Self {
        Self::new(format!("dismiss {}", counted(problems.len(), "problem")), move |transaction| {
            for problem in problems {
                transaction.put(Some(problem), Dismissal);
            }
            Ok(None)
        })
    }
}

impl Workspace {
    /// Adds what only another copy of the project holds, and leaves that as it is. Gives what to tell the user.
    pub(crate) fn bring_in(&mut self, path: &Path) -> Result<String> {
        let Some(own_file) = self.path().map(Path::to_owned) else { refuse!("the project has no file") };
        let copy = OtherCopy::read(path, &own_file)?;
        let attempts_before = self.project.attempts.len();
        let mut transaction = self.project.begin();
        let (changes, kept) = copy.bring_in_records(&mut transaction);
        self.commit(transaction, "bring in a copy")?;
        copy.bring_in_team_folder(&own_file)?;
        self.refresh();

        let is_about_it = |other: &PathBuf| other.canonicalize().ok() == path.canonicalize().ok();
        let mut settled = self.view().problems();
        settled.retain(|problem| problem.copy.as_ref().is_some_and(is_about_it));
        self.apply(Edit::dismiss(settled.iter().map(|problem| problem.id).collect()))?;

        let verdicts = counted(self.project.attempts.len().saturating_sub(attempts_before), "verdict");
        let mut text = format!("Brought in {verdicts} and {}.", counted(changes, "other change"));
        if !kept.is_empty() {
            text += &format!(" These differ in the copy, and stay as they are here: {}.", some_of(kept));
        }
        Ok(text)
    }
}

/// Writes the project's file and its team folder as one zip.
pub fn save_zip(project_file: &Path, path: &Path) -> Result<()> {
    write::ending(path, &["zip"])?;
    write::save(path, &store::zip_of(project_file)?)
}
