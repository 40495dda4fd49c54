//! A file in the team folder that this process alone appends to. Its name is random, so it needs no lock.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::PathBuf;

use serde::Serialize;

use crate::core::store::{Disk, RealDisk, checked_line};
use crate::error::Result;

/// Every line has this in the place of its number, so that each can be read whatever became of those before it.
pub const LINE_FORMAT: usize = 1;
pub const ENDING: &str = "lines";

pub struct OwnFile {
    folder: PathBuf,
    /// Begins the file's name, for whoever looks into the folder.
    label: String,
    /// `None` before the first write, and after one that failed.
    path: Option<PathBuf>,
    /// All that was acknowledged.
    written: String,
}

impl OwnFile {
    pub fn new(folder: PathBuf, tester: &str) -> Self {
        const LONGEST_LABEL: usize = 24;
        let label: String = tester.chars().filter(|letter| letter.is_alphanumeric()).take(LONGEST_LABEL).collect();
        let label = if label.is_empty() { "tester".to_owned() } else { label };
        Self { folder, label, path: None, written: String::new() }
    }

    /// The lines are on disk when this returns `Ok`.
    pub fn append(&mut self, lines: &[impl Serialize]) -> Result<()> {
        let mut text = String::new();
        for line in lines {
            text += &checked_line::write(LINE_FORMAT, line)?;
        }
        let path = match self.take_path_if_intact() {
            Some(path) => path,
            None => self.begin_again()?,
        };
        let mut file = OpenOptions::new().append(true).open(&path)?;
        if let Err(cause) = RealDisk.write(&mut file, text.as_bytes()).and_then(|()| RealDisk.sync(&file)) {
            // If this fails too, whole lines may stay and count, but a part of one never does.
            RealDisk.cut(&file, self.written.len() as u64).ok();
            return Err(cause.into());
        }
        self.written += &text;
        self.path = Some(path);
        Ok(())
    }

    /// A syncing tool may put an older copy in the file's place, or take it away. Then all is written to a new one.
    pub fn restore_if_changed(&mut self) -> io::Result<()> {
        self.path = self.take_path_if_intact();
        if self.path.is_none() && !self.written.is_empty() && self.team_folder_is_there() {
            self.path = Some(self.begin_again()?);
        }
        Ok(())
    }

    /// It is not where the user has moved or deleted the whole project.
    fn team_folder_is_there(&self) -> bool {
        self.folder.is_dir()
    }

    fn take_path_if_intact(&mut self) -> Option<PathBuf> {
        let path = self.path.take()?;
        let length = fs::metadata(&path).ok()?.len();
        if length == self.written.len() as u64 { Some(path) } else { None }
    }

    fn begin_again(&self) -> io::Result<PathBuf> {
        fs::create_dir_all(&self.folder)?;
        let path = self.folder.join(format!("{}-{:016x}.{ENDING}", self.label, rand::random::<u64>()));
        let mut file = File::create_new(&path)?;
        if let Err(cause) = RealDisk.write(&mut file, self.written.as_bytes()).and_then(|()| RealDisk.sync(&file)) {
            fs::remove_file(&path).ok();
            return Err(cause);
        }
        // The new names must last too: the file's, and those of the folders as far as the project's own.
        const NEW_NAMES: usize = 4;
        for folder in self.folder.ancestors().take(NEW_NAMES) {
            // Like SQLite, go on where a folder cannot be synced.
            RealDisk.sync_folder(folder).ok();
        }
        Ok(path)
    }
}
