//! Keeps a project on disk: a file for one writer, and a team folder for many. `docs/project-file.md` gives both formats.

mod checked_line;
mod disk;
mod file;
mod format1;
mod format2;
mod format3;
mod lines;
mod other_copy;
mod pack;
mod project_files;
pub mod team;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use disk::write_whole;
use file::Store;
use lines::Health;
pub use other_copy::OtherCopy;
pub use pack::zip_of;
pub use project_files::{ProjectFiles, read_with_team_folder};

use crate::core::model::Project;
use crate::error::{At, Result, refuse};

pub fn is_project(bytes: &[u8]) -> bool {
    bytes.starts_with(lines::MAGIC.as_bytes())
}

pub fn is_project_file(path: &Path) -> bool {
    // Opening a pipe would wait for its writer, and use up what that sends.
    if !path.is_file() {
        return false;
    }
    let mut start = [0; lines::MAGIC.len()];
    let Ok(mut file) = File::open(path) else { return false };
    file.read_exact(&mut start).is_ok() && is_project(&start)
}

pub fn read_file(path: &Path) -> Result<(Project, Option<String>)> {
    read(&std::fs::read(path).at(path.display())?).at(path.display())
}

/// Reads a project without locking, mending or upgrading its file. Gives a notice too, if something was left out.
pub fn read(bytes: &[u8]) -> Result<(Project, Option<String>)> {
    let reading = lines::read(bytes)?;
    match reading.health {
        Health::Whole => Ok((reading.project, None)),
        Health::Torn => {
            Ok((reading.project, Some("Its last change is incomplete or damaged, and was left out.".into())))
        }
        Health::Damaged(line) => {
            refuse!(Damaged: "it is damaged at line {line}; open it in the window to save what can be read")
        }
    }
}
