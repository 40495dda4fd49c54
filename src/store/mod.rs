//! Keeps a project in one file: a snapshot, then a journal. `docs/project-file.md` gives the format.

mod disk;
mod lines;
mod stored;
#[cfg(test)]
mod tests;

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use disk::{Disk, RealDisk};
use lines::Health;

use crate::error::{At, Error, Result, refuse};
use crate::model::{Change, Project};

const JOURNAL_WORTH_COMPACTING: u64 = 1_000_000;

/// What the file looked like when this store last touched it.
#[derive(PartialEq, Eq, Default)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl Stamp {
    fn of(file: &File) -> io::Result<Self> {
        let facts = file.metadata()?;
        Ok(Self { length: facts.len(), modified: facts.modified().ok(), created: facts.created().ok() })
    }

    /// Windows may set a file's time only when the handle that wrote to it closes.
    fn on_closing(file: File, path: &Path) -> io::Result<Self> {
        let length = file.metadata()?.len();
        drop(file);
        Ok(Self { length, ..Self::of(&File::open(path)?)? })
    }
}

pub struct Store {
    path: PathBuf,
    disk: Box<dyn Disk>,
    /// Held for as long as the store lives; or why it may not write.
    lock: std::result::Result<File, String>,
    id: u64,
    lines: usize,
    snapshot_length: u64,
    stamp: Stamp,
}

/// A project as it was read, with what the user should know about that.
pub struct Opened {
    pub store: Store,
    pub project: Project,
    pub notice: Option<String>,
}

pub fn is_project(bytes: &[u8]) -> bool {
    bytes.starts_with(lines::MAGIC.as_bytes())
}

pub fn is_project_file(path: &Path) -> bool {
    let mut start = [0; lines::MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| io::Read::read_exact(&mut file, &mut start)).is_ok()
        && is_project(&start)
}

/// Reads a project without locking or mending it.
pub fn read(bytes: &[u8]) -> Result<(Project, Option<String>)> {
    let reading = lines::read(bytes)?;
    match reading.health {
        Health::Whole => Ok((reading.project, None)),
        Health::Torn => {
            Ok((reading.project, Some("Its last change is incomplete or damaged, and was left out.".into())))
        }
        Health::Damaged(line) => {
            refuse!("it is damaged at line {line}; open it in the window to save what can be read")
        }
    }
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    path.with_added_extension(ending)
}

/// The project file is replaced when it is compacted, so the lock is on a file of its own.
fn lock(path: &Path) -> std::result::Result<File, String> {
    let cannot = |why: io::Error| format!("its folder cannot be written to ({why})");
    let file =
        OpenOptions::new().create(true).truncate(false).write(true).open(beside(path, "lock")).map_err(cannot)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err("it is open in another Runorder".into()),
        Err(TryLockError::Error(why)) => Err(format!("it cannot be locked ({why})")),
    }
}

impl Store {
    /// Never replaces a file.
    pub fn create(path: &Path, project: &Project) -> Result<Self> {
        Self::create_on(Box::new(RealDisk), path, project).at(path.display())
    }

    fn create_on(disk: Box<dyn Disk>, path: &Path, project: &Project) -> Result<Self> {
        let path = std::path::absolute(path).map_err(Error::new)?;
        let is_free = || {
            if path.symlink_metadata().is_ok() {
                Err(Error::new("a file of that name is there already"))
            } else {
                Ok(())
            }
        };
        is_free()?;
        let lock = Ok(lock(&path).map_err(Error::new)?);
        is_free()?;
        let mut store =
            Self { path, disk, lock, id: rand::random(), lines: 0, snapshot_length: 0, stamp: Stamp::default() };
        store.write_snapshot(project)?;
        Ok(store)
    }

    pub fn open(path: &Path) -> Result<Opened> {
        Self::open_on(Box::new(RealDisk), path).at(path.display())
    }

    fn open_on(disk: Box<dyn Disk>, path: &Path) -> Result<Opened> {
        // Two names for one file must meet at one lock.
        let path =
            if path.is_symlink() { fs::canonicalize(path) } else { std::path::absolute(path) }.map_err(Error::new)?;
        fs::metadata(&path).map_err(Error::new)?;
        if !is_project_file(&path) {
            refuse!("it is not a Runorder project, or its first line is damaged");
        }
        let mut lock = lock(&path);
        let stamp = File::open(&path).and_then(|file| Stamp::of(&file)).map_err(Error::new)?;
        let bytes = fs::read(&path).map_err(Error::new)?;
        let reading = lines::read(&bytes)?;
        if let Health::Damaged(line) = reading.health {
            lock = Err(format!("it is damaged at line {line}, so some of it is missing"));
        } else if let Err(why) = OpenOptions::new().write(true).open(&path) {
            lock = Err(format!("it cannot be written to ({why})"));
        }
        let snapshot_length = reading.snapshot_length as u64;
        let mut store = Self { path, disk, lock, id: reading.id, lines: reading.lines, snapshot_length, stamp };
        let notice = (reading.health == Health::Torn).then(|| {
            let kept = if store.lock.is_ok() { store.mend(&bytes, reading.length as u64) } else { None };
            let kept = kept.map(|copy| format!(" The file as it was is kept as {}.", copy.display()));
            format!("The last change is incomplete or damaged, and was left out.{}", kept.unwrap_or_default())
        });
        Ok(Opened { store, project: reading.project, notice })
    }

    fn mend(&mut self, bytes: &[u8], good_length: u64) -> Option<PathBuf> {
        let copy = beside(&self.path, &format!("torn-{:08x}", crc32fast::hash(bytes)));
        let mend = || {
            self.write_whole(&copy, bytes)?;
            let file = OpenOptions::new().write(true).open(&self.path)?;
            self.disk.cut(&file, good_length)?;
            self.disk.sync(&file)?;
            Stamp::on_closing(file, &self.path)
        };
        match mend() {
            Ok(stamp) => self.stamp = stamp,
            Err(why) => self.lock = Err(format!("it could not be mended ({why})")),
        }
        self.lock.is_ok().then_some(copy)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn why_read_only(&self) -> Option<&str> {
        self.lock.as_ref().err().map(String::as_str)
    }

    fn stop_writing(&mut self, why: String) -> Error {
        self.lock = Err(why);
        self.refusal()
    }

    fn refusal(&self) -> Error {
        Error::new(format!(
            "the change was not saved: the project is read-only, because {}",
            self.why_read_only().unwrap_or_default()
        ))
    }

    /// The project file, if it is still the one that this store wrote.
    fn own_file(&mut self) -> Result<File> {
        if self.lock.is_err() {
            return Err(self.refusal());
        }
        match OpenOptions::new().write(true).open(&self.path) {
            Ok(file) if Stamp::of(&file).is_ok_and(|stamp| stamp == self.stamp) => Ok(file),
            Ok(_) => Err(self.stop_writing("something else has changed or replaced its file".into())),
            Err(why) if why.kind() == io::ErrorKind::NotFound => {
                Err(self.stop_writing("its file was moved or deleted".into()))
            }
            Err(why) => refuse!("the change was not saved: {why}"),
        }
    }

    /// The change is on disk when this returns `Ok`.
    pub fn append(&mut self, change: &Change) -> Result<()> {
        let (line, mut file) = (lines::action(self.lines + 1, change)?, self.own_file()?);
        let written = file.seek(io::SeekFrom::End(0)).and_then(|_| self.disk.write(&mut file, line.as_bytes()));
        let settle = |cut: bool| {
            if cut {
                self.disk.cut(&file, self.stamp.length)?;
            }
            self.disk.sync(&file)
        };
        // After a failed sync nobody knows what the disk holds, and a second one may succeed without having written.
        if let Err(why) = settle(written.is_err()) {
            _ = self.disk.cut(&file, self.stamp.length);
            return Err(self.stop_writing(format!("the disk failed to store a change ({why})")));
        }
        self.stamp = Stamp::on_closing(file, &self.path)
            .map_err(|why| self.stop_writing(format!("its file cannot be found again ({why})")))?;
        written.at("the change was not saved")?;
        self.lines += 1;
        Ok(())
    }

    /// Folds a long journal into the snapshot. If that fails the journal still holds everything, so nothing is said.
    pub fn compact_if_due(&mut self, project: &Project) {
        if self.stamp.length - self.snapshot_length > self.snapshot_length.max(JOURNAL_WORTH_COMPACTING) {
            _ = self.compact(project);
        }
    }

    fn compact(&mut self, project: &Project) -> Result<()> {
        self.own_file()?;
        fs::copy(&self.path, beside(&self.path, "previous")).map_err(Error::new)?;
        self.write_snapshot(project)
    }

    fn write_whole(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = File::create(path)?;
        if let Ok(original) = fs::metadata(&self.path) {
            file.set_permissions(original.permissions())?;
        }
        self.disk.write(&mut file, bytes)?;
        self.disk.sync(&file)
    }

    fn write_snapshot(&mut self, project: &Project) -> Result<()> {
        let ((bytes, lines), fresh) = (lines::snapshot(project, self.id)?, beside(&self.path, "new"));
        let mut write = || {
            self.write_whole(&fresh, &bytes).map_err(Error::new)?;
            let back = lines::read(&fs::read(&fresh).map_err(Error::new)?)?;
            if back.health != Health::Whole || back.lines != lines {
                refuse!("what was written does not read back");
            }
            if self.lines > 0 {
                self.own_file()?;
            }
            self.disk.rename(&fresh, &self.path).and_then(|()| Stamp::of(&File::open(&self.path)?)).map_err(Error::new)
        };
        self.stamp = write().inspect_err(|_| _ = fs::remove_file(&fresh))?;
        (self.lines, self.snapshot_length) = (lines, bytes.len() as u64);
        Ok(())
    }
}
