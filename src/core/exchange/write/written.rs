//! Tells Runorder's own unedited output from a file that holds someone's work.
//!
//! CSV has no place for a checksum, and `plan` may have no project. So each folder that is written to has a list of
//! what was written there, which moves and is shared with the files.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::core::model::same;
use crate::error::{At, Result, refuse};

/// A line for each output: its mark, a space and its name.
const LIST: &str = ".runorder-written";

/// Refuses to lose what `path` holds for `bytes`. `path` is no symbolic link.
pub fn check(path: &Path, bytes: &[u8]) -> Result<()> {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(());
    }
    let mark = File::open(path).and_then(mark_of).at(path.display())?;
    let list = list_beside(path);
    let entries = || list.lines().filter_map(|line| line.split_once(' '));
    if entries().any(|(known, _)| known == mark) || mark == mark_of(bytes)? {
        return Ok(());
    }
    let why = if entries().any(|(_, name)| same(name, &name_of(path))) {
        "it has been changed since Runorder wrote it"
    } else if super::ending(path, &["html"]).is_ok() {
        // Neither tests nor results are read from a page.
        return Ok(());
    } else {
        "Runorder has no record of writing it, so it may hold someone's work"
    };
    refuse!("{}: it is not written over, because {why}; give another name, or delete it first", path.display())
}

/// Only ever appends, so that commands which run at once lose none of each other's lines.
pub fn note(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let line = format!("{} {}\n", mark_of(bytes)?, name_of(path));
    if list_beside(path).contains(&line) {
        return Ok(());
    }
    OpenOptions::new().create(true).append(true).open(path.with_file_name(LIST))?.write_all(line.as_bytes())
}

fn list_beside(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path.with_file_name(LIST)).unwrap_or_default()).into_owned()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// The checksum and the length. It is read in pieces, since the file may be of any size.
fn mark_of(mut content: impl Read) -> io::Result<String> {
    let mut checksum = crc32fast::Hasher::new();
    let mut length = 0;
    let mut piece = vec![0; 1 << 16];
    loop {
        let count = content.read(&mut piece)?;
        if count == 0 {
            return Ok(format!("{:08x}-{length}", checksum.finalize()));
        }
        checksum.update(&piece[..count]);
        length += count as u64;
    }
}
