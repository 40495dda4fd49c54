//! Puts bytes in a file that the user named: all of them or none, and never over a project.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::written;
use crate::core::store::{is_project_file, write_whole};
use crate::error::{At, Result, refuse};

pub fn check_target(path: &Path) -> Result<()> {
    if is_project_file(path) {
        refuse!("{}: it is a Runorder project, and is not written over", path.display());
    }
    let is_team_folder = |folder: &Path| {
        folder.extension().is_some_and(|ending| ending == "team") && is_project_file(&folder.with_extension(""))
    };
    if path.canonicalize().is_ok_and(|path| path.ancestors().any(is_team_folder)) {
        refuse!("{}: it is part of a project's team folder, and is not written over", path.display());
    }
    if let Some(folder) = path.parent()
        && !folder.as_os_str().is_empty()
        && !folder.is_dir()
    {
        refuse!("{}: there is no such folder", path.display());
    }
    Ok(())
}

/// A file that may hold someone's work is kept beside it.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    check_target(path)?;
    let target = follow_links(path).at(path.display())?;
    written::back_up(&target, bytes).at(path.display())?;
    write_whole(&target, bytes).at(path.display())?;
    // The output is whole without its note, and is then only backed up the next time.
    _ = written::note(&target, bytes);
    Ok(())
}

/// For a file that nobody edits. A symbolic link stays, and the file that it leads to is written.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    check_target(path)?;
    write_whole(&follow_links(path).at(path.display())?, bytes).at(path.display())
}

/// Unlike `canonicalize`, also where the last link leads to a file that is not there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = fs::read_link(&path)?;
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links run in a circle"))
}

/// The file's ending in lower case, if it is one of `known`.
pub fn ending<'a>(path: &Path, known: &[&'a str]) -> Result<&'a str> {
    let ending = path.extension().unwrap_or_default();
    match known.iter().find(|known| ending.eq_ignore_ascii_case(known)) {
        Some(ending) => Ok(ending),
        None => refuse!("{}: the name must end in .{}", path.display(), known.join(", .")),
    }
}
