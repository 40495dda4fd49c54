//! A file in the team folder that this process alone appends to. Its name is random, so it needs no lock.

use std::fs::{self, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use crate::core::store::disk::{Disk, RealDisk, write_whole};

pub const ENDING: &str = ".lines";
const RANDOM_DIGITS: usize = 16;

pub struct OwnFile {
    folder: PathBuf,
    /// The tester, for whoever looks into the folder, and random digits. It begins the name of every copy of the file.
    writer: String,
    copies: usize,
    /// `None` before the first write, and after one that failed.
    path: Option<PathBuf>,
    /// All that was acknowledged.
    written: String,
}

/// What a file's name shares with its copies, whatever a syncing tool has added.
pub fn writer_of(name: &str) -> Option<&str> {
    name.get(..=name.find('-')? + RANDOM_DIGITS)
}

impl OwnFile {
    pub fn new(folder: PathBuf, tester: &str) -> Self {
        const LONGEST_LABEL: usize = 24;
        let label: String = tester.chars().filter(|letter| letter.is_alphanumeric()).take(LONGEST_LABEL).collect();
        let label = if label.is_empty() { "tester" } else { &label };
        let writer = format!("{label}-{:0RANDOM_DIGITS$x}", rand::random::<u64>());
        Self { folder, writer, copies: 0, path: None, written: String::new() }
    }

    /// The lines are on disk when this returns `Ok`.
    pub fn append(&mut self, lines: &str) -> io::Result<()> {
        match self.take_path_if_intact() {
            Some(path) => {
                append_to(&path, lines, self.written.len())?;
                self.path = Some(path);
            }
            None => self.write_new_copy(&(self.written.clone() + lines))?,
        }
        self.written += lines;
        Ok(())
    }

    /// A syncing tool may put an older copy in the file's place, or take it away. Then all is written to a new one.
    pub fn restore_if_changed(&mut self) -> io::Result<()> {
        self.path = self.take_path_if_intact();
        // With its folder gone, the user has moved or deleted the whole project.
        if self.path.is_none() && !self.written.is_empty() && self.folder.is_dir() {
            self.write_new_copy(&self.written.clone())?;
        }
        Ok(())
    }

    fn take_path_if_intact(&mut self) -> Option<PathBuf> {
        let path = self.path.take()?;
        let length = fs::metadata(&path).ok()?.len();
        if length == self.written.len() as u64 { Some(path) } else { None }
    }

    /// The file appears whole, so a command that writes once leaves all or nothing, and no file is ever empty.
    fn write_new_copy(&mut self, lines: &str) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        self.copies += 1;
        let number = if self.copies == 1 { String::new() } else { format!("-{}", self.copies) };
        let path = self.folder.join(format!("{}{number}{ENDING}", self.writer));
        write_whole(&path, lines.as_bytes())?;
        // The names of new folders must last too, as far as the project's own.
        const NEW_NAMES: usize = 3;
        for folder in self.folder.ancestors().skip(1).take(NEW_NAMES) {
            // Like SQLite, go on where a folder cannot be synced.
            RealDisk.sync_folder(folder).ok();
        }
        self.path = Some(path);
        Ok(())
    }
}

fn append_to(path: &Path, lines: &str, length_before: usize) -> io::Result<()> {
    let mut file = OpenOptions::new().append(true).open(path)?;
    let outcome = RealDisk.write(&mut file, lines.as_bytes()).and_then(|()| RealDisk.sync(&file));
    if outcome.is_err() {
        // If this fails too, whole lines may stay and count, but a part of one never does.
        RealDisk.cut(&file, length_before as u64).ok();
    }
    outcome
}
