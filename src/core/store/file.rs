//! A project file that is open: its lock, appending to it, and writing it anew.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::disk::{Disk, RealDisk};
use super::lines::{self, Health, Reading};
use super::{is_project_file, team};
use crate::core::model::{Change, Project};
use crate::error::{At, Error, ErrorKind, Result, refuse};

const JOURNAL_BYTES_WORTH_COMPACTING: u64 = 1_000_000;
const OPEN_ELSEWHERE: &str = "it is open in another Runorder";

/// What the file looked like when this store last touched it.
#[derive(PartialEq, Eq, Default)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl Stamp {
    fn of(file: &File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        Ok(Self { length: metadata.len(), modified: metadata.modified().ok(), created: metadata.created().ok() })
    }

    /// Windows may set a file's time only when the handle that wrote to it closes.
    fn on_closing(file: File, path: &Path) -> io::Result<Self> {
        let length = file.metadata()?.len();
        drop(file);
        Ok(Self { length, ..Self::of(&File::open(path)?)? })
    }
}

enum Access {
    Writable { _lock: Lock },
    ReadOnly { kind: ErrorKind, why: String },
}

/// A locked file.
struct Lock(File);

impl Drop for Lock {
    /// Closing is not enough: a child process that is just being started shares the file, and with it the lock.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

impl Access {
    fn locked_out(why: String) -> Self {
        Self::ReadOnly { kind: ErrorKind::Locked, why }
    }

    /// The project file is replaced when it is compacted, so the lock is on a file of its own.
    fn lock(path: &Path) -> Self {
        let file = match OpenOptions::new().create(true).truncate(false).write(true).open(beside(path, "lock")) {
            Ok(file) => file,
            Err(why) => return Self::locked_out(format!("its folder cannot be written to ({why})")),
        };
        match file.try_lock() {
            Ok(()) => Self::Writable { _lock: Lock(file) },
            Err(TryLockError::WouldBlock) => Self::locked_out(OPEN_ELSEWHERE.into()),
            Err(TryLockError::Error(why)) => Self::locked_out(format!("it cannot be locked ({why})")),
        }
    }
}

pub struct Store {
    path: PathBuf,
    disk: Box<dyn Disk>,
    access: Access,
    project_id: u64,
    lines: usize,
    snapshot_length: u64,
    stamp: Stamp,
    /// Of all the file's bytes.
    checksum: u32,
}

/// A project as it was read, with what the user should know about that.
pub struct Opened {
    pub store: Store,
    pub project: Project,
    pub notices: Vec<String>,
}

pub(super) fn beside(path: &Path, ending: &str) -> PathBuf {
    path.with_added_extension(ending)
}

fn refuse_if_taken(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        refuse!("a file of that name is there already");
    }
    Ok(())
}

impl Store {
    /// Never replaces a file.
    pub fn create(path: &Path, project: &Project) -> Result<Self> {
        Self::create_on(Box::new(RealDisk), path, project).at(path.display())
    }

    pub(super) fn create_on(disk: Box<dyn Disk>, path: &Path, project: &Project) -> Result<Self> {
        let path = std::path::absolute(path)?;
        refuse_if_taken(&path)?;
        let access = Access::lock(&path);
        if let Access::ReadOnly { kind, why } = access {
            return Err(Error::of_kind(kind, why));
        }
        // Another Runorder may have made it before the lock was ours.
        refuse_if_taken(&path)?;
        let project_id = rand::random();
        let stamp = Stamp::default();
        let mut store = Self { path, disk, access, project_id, lines: 0, snapshot_length: 0, stamp, checksum: 0 };
        store.write_snapshot(project)?;
        Ok(store)
    }

    pub fn open(path: &Path) -> Result<Opened> {
        Self::open_on(Box::new(RealDisk), path).at(path.display())
    }

    pub(super) fn open_on(disk: Box<dyn Disk>, path: &Path) -> Result<Opened> {
        // Two names for one file must meet at one lock.
        let path = if path.is_symlink() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        fs::metadata(&path)?;
        if !is_project_file(&path) {
            refuse!(Damaged: "it is not a Runorder project, or its first line is damaged");
        }
        let mut access = Access::lock(&path);
        let stamp = Stamp::of(&File::open(&path)?)?;
        let bytes = fs::read(&path)?;
        let reading = lines::read(&bytes)?;
        if let Health::Damaged(line) = reading.health {
            let why = format!("it is damaged at line {line}, so some of it is missing");
            access = Access::ReadOnly { kind: ErrorKind::Damaged, why };
        } else if let Err(why) = OpenOptions::new().write(true).open(&path) {
            access = Access::locked_out(format!("it cannot be written to ({why})"));
        }
        let mut store = Self {
            path,
            disk,
            access,
            project_id: reading.project_id,
            lines: reading.good_lines,
            snapshot_length: reading.snapshot_length as u64,
            stamp,
            checksum: crc32fast::hash(&bytes),
        };
        let notices = store.make_ready_to_append(&bytes, &reading);
        Ok(Opened { store, project: reading.project, notices })
    }

    /// Upgrades an older format, or cuts off a torn last line. Gives what to tell the user.
    fn make_ready_to_append(&mut self, bytes: &[u8], reading: &Reading) -> Vec<String> {
        let mut notices = Vec::new();
        if reading.health == Health::Torn {
            notices.push("The last change is incomplete or damaged, and was left out.".to_owned());
        }
        if self.why_read_only().is_some() {
            return notices;
        }
        if reading.format < lines::FORMAT {
            match self.upgrade(bytes, reading) {
                Ok(copy) => notices.push(format!(
                    "The project was upgraded, and earlier releases cannot open it. The file as it was is kept as {}.",
                    copy.display()
                )),
                Err(why) => self.access = Access::locked_out(format!("it could not be upgraded ({why})")),
            }
        } else if reading.health == Health::Torn {
            match self.cut_torn_line(bytes, reading.good_length as u64) {
                Ok(copy) => notices[0] += &format!(" The file as it was is kept as {}.", copy.display()),
                Err(why) => self.access = Access::locked_out(format!("it could not be mended ({why})")),
            }
        }
        notices
    }

    /// Gives the copy of the file as it was.
    fn upgrade(&mut self, bytes: &[u8], reading: &Reading) -> Result<PathBuf> {
        let mut copy = beside(&self.path, &format!("format-{}", reading.format));
        if fs::read(&copy).is_ok_and(|earlier| earlier != bytes) {
            copy = beside(&self.path, &format!("format-{}-{:08x}", reading.format, crc32fast::hash(bytes)));
        }
        self.write_whole(&copy, bytes)?;
        // Its runs must be safe in the team folder before the file goes without them.
        team::keep_migrated(&self.path, &reading.project)?;
        self.write_snapshot(&reading.project)?;
        Ok(copy)
    }

    /// Gives the copy of the file as it was.
    fn cut_torn_line(&mut self, bytes: &[u8], good_length: u64) -> io::Result<PathBuf> {
        let copy = beside(&self.path, &format!("torn-{:08x}", crc32fast::hash(bytes)));
        self.write_whole(&copy, bytes)?;
        let file = OpenOptions::new().write(true).open(&self.path)?;
        self.disk.cut(&file, good_length)?;
        self.disk.sync(&file)?;
        self.stamp = Stamp::on_closing(file, &self.path)?;
        self.checksum = crc32fast::hash(&bytes[..good_length as usize]);
        Ok(copy)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn why_read_only(&self) -> Option<&str> {
        match &self.access {
            Access::Writable { .. } => None,
            Access::ReadOnly { why, .. } => Some(why),
        }
    }

    pub fn is_open_elsewhere(&self) -> bool {
        self.why_read_only() == Some(OPEN_ELSEWHERE)
    }

    pub fn why_damaged(&self) -> Option<&str> {
        match &self.access {
            Access::ReadOnly { kind: ErrorKind::Damaged, why } => Some(why),
            _ => None,
        }
    }

    /// Makes the store read-only, and gives the error for the change that met this.
    fn stop_writing(&mut self, why: String) -> Error {
        let error = not_saved(ErrorKind::Locked, &why);
        self.access = Access::locked_out(why);
        error
    }

    /// The project file, if it is still the one that this store wrote.
    fn own_file(&mut self) -> Result<File> {
        if let Access::ReadOnly { kind, why } = &self.access {
            return Err(not_saved(*kind, why));
        }
        match OpenOptions::new().write(true).open(&self.path) {
            Ok(file) if self.is_as_written(&file) => Ok(file),
            Ok(_) => Err(self.stop_writing("something else has changed or replaced its file".into())),
            Err(why) if why.kind() == io::ErrorKind::NotFound => {
                Err(self.stop_writing("its file was moved or deleted".into()))
            }
            Err(why) => refuse!(Io: "the change was not saved: {why}"),
        }
    }

    /// A syncing tool may give the file a new time, or put the same bytes in its place.
    fn is_as_written(&self, file: &File) -> bool {
        let Ok(stamp) = Stamp::of(file) else { return false };
        if stamp.length != self.stamp.length {
            return false;
        }
        stamp == self.stamp || fs::read(&self.path).is_ok_and(|bytes| crc32fast::hash(&bytes) == self.checksum)
    }

    /// The change is on disk when this returns `Ok`.
    pub fn append(&mut self, change: &Change) -> Result<()> {
        let line = lines::action(self.lines + 1, change)?;
        let mut file = self.own_file()?;
        file.seek(io::SeekFrom::End(0)).at("the change was not saved")?;
        let written = self.disk.write(&mut file, line.as_bytes());
        let settled = match written {
            Ok(()) => self.disk.sync(&file),
            Err(_) => self.disk.cut(&file, self.stamp.length).and_then(|()| self.disk.sync(&file)),
        };
        // After a failed sync nobody knows what the disk holds.
        if let Err(why) = settled {
            _ = self.disk.cut(&file, self.stamp.length);
            return Err(self.stop_writing(format!("the disk failed to store a change ({why})")));
        }
        match Stamp::on_closing(file, &self.path) {
            Ok(stamp) => self.stamp = stamp,
            Err(why) => return Err(self.stop_writing(format!("its file cannot be found again ({why})"))),
        }
        written.at("the change was not saved")?;
        self.lines += 1;
        let mut checksum = crc32fast::Hasher::new_with_initial(self.checksum);
        checksum.update(line.as_bytes());
        self.checksum = checksum.finalize();
        Ok(())
    }

    /// Folds a long journal into the snapshot. If that fails the journal still holds everything, so nothing is said.
    pub fn compact_if_due(&mut self, project: &Project) {
        let journal_length = self.stamp.length.saturating_sub(self.snapshot_length);
        if journal_length > self.snapshot_length.max(JOURNAL_BYTES_WORTH_COMPACTING) {
            _ = self.compact(project);
        }
    }

    pub fn compact(&mut self, project: &Project) -> Result<()> {
        self.own_file()?;
        fs::copy(&self.path, beside(&self.path, "previous"))?;
        self.write_snapshot(project)
    }

    fn write_whole(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = File::create(path)?;
        if let Ok(original) = fs::metadata(&self.path) {
            // Some shares have no permissions to set.
            _ = file.set_permissions(original.permissions());
        }
        self.disk.write(&mut file, bytes)?;
        self.disk.sync(&file)
    }

    fn write_snapshot(&mut self, project: &Project) -> Result<()> {
        let (bytes, line_count) = lines::snapshot(&project.without_team_records(), self.project_id)?;
        let temporary = beside(&self.path, "new");
        if let Err(why) = self.replace_file(&temporary, &bytes, line_count) {
            _ = fs::remove_file(&temporary);
            return Err(why);
        }
        self.stamp = Stamp::of(&File::open(&self.path)?)?;
        self.checksum = crc32fast::hash(&bytes);
        self.lines = line_count;
        self.snapshot_length = bytes.len() as u64;
        Ok(())
    }

    fn replace_file(&mut self, temporary: &Path, bytes: &[u8], line_count: usize) -> Result<()> {
        self.write_whole(temporary, bytes)?;
        let read_back = lines::read(&fs::read(temporary)?)?;
        if read_back.health != Health::Whole || read_back.good_lines != line_count {
            refuse!(Io: "what was written does not read back");
        }
        let is_new_project = self.lines == 0;
        if !is_new_project {
            self.own_file()?;
        }
        Ok(self.disk.replace(temporary, &self.path)?)
    }
}

fn not_saved(kind: ErrorKind, why: &str) -> Error {
    Error::of_kind(kind, format!("the change was not saved: the project is read-only, because {why}"))
}
