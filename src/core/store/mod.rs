//! Keeps a project in one file: a snapshot, then a journal. `docs/project-file.md` gives the format.
//!
//! Changes come in and are on disk before the call returns; a file comes in and its project goes out.

pub mod checked_line;
mod disk;
mod file;
mod format1;
mod format2;
mod format3;
mod lines;
mod project_files;
pub mod team;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use disk::{Disk, RealDisk};
pub use file::Store;
use lines::Health;
pub use project_files::ProjectFiles;
pub use team::TeamFolder;

use crate::core::model::Project;
use crate::error::{Result, refuse};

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
