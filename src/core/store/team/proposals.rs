//! Answers that an assistant has handed in, a file each. They wait until the project's one writer takes them in.

use std::fs;
use std::path::{Path, PathBuf};

use super::TeamFolder;
use crate::core::input;
use crate::core::store::write_whole;
use crate::error::{At, Result};

const FOLDER: &str = "proposals";
const ENDING: &str = "txt";

pub struct Proposal {
    path: PathBuf,
    pub text: String,
}

impl Proposal {
    pub fn add(project_file: &Path, text: &str) -> Result<()> {
        let folder = folder_of(project_file);
        fs::create_dir_all(&folder).at(folder.display())?;
        // The number keeps one assistant's answers in their order, and the random part keeps two assistants apart.
        let last = paths_in(&folder).last().and_then(|path| number_of(path)).unwrap_or(0);
        let name = format!("{:08}-{:016x}.{ENDING}", last.saturating_add(1), rand::random::<u64>());
        write_whole(&folder.join(name), text.as_bytes()).at(folder.display())
    }

    /// Oldest first. One that cannot be read now, as while it is being synced, is there the next time.
    pub fn waiting(project_file: &Path) -> Vec<Self> {
        let mut proposals = Vec::new();
        for path in paths_in(&folder_of(project_file)) {
            if let Ok(bytes) = input::bytes_of(&path)
                && !bytes.is_empty()
            {
                proposals.push(Self { path, text: String::from_utf8_lossy(&bytes).into_owned() });
            }
        }
        proposals
    }

    /// For once the project file holds it.
    pub fn remove(self) -> Result<()> {
        fs::remove_file(&self.path).at(self.path.display())
    }

    /// Keeps one that cannot be used under another name, and gives that.
    pub fn set_aside(self) -> Result<PathBuf> {
        let aside = self.path.with_extension("refused");
        fs::rename(&self.path, &aside).at(self.path.display())?;
        Ok(aside)
    }
}

fn folder_of(project_file: &Path) -> PathBuf {
    TeamFolder::path_beside(project_file).join(FOLDER)
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_plain_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_plain_file && number_of(&path).is_some() && path.extension().is_some_and(|ending| ending == ENDING) {
            paths.push(path);
        }
    }
    paths.sort();
    paths
}

fn number_of(path: &Path) -> Option<u32> {
    path.file_name()?.to_str()?.split_once('-')?.0.parse().ok()
}
