//! Every write of the store goes through here, so that tests can fail or cut any of them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// On Windows a virus scanner or an indexer may hold a file for a moment, so a rename is tried again after these.
const RENAME_PAUSES: [Duration; 3] = [Duration::from_millis(10), Duration::from_millis(50), Duration::from_millis(250)];

pub trait Disk: Send {
    fn write(&self, file: &mut File, bytes: &[u8]) -> io::Result<()> {
        file.write_all(bytes)
    }

    /// On macOS this also empties the drive's own cache, which a network share refuses.
    fn full_sync(&self, file: &File) -> io::Result<()> {
        file.sync_all()
    }

    fn plain_sync(&self, file: &File) -> io::Result<()> {
        #[cfg(unix)]
        return Ok(rustix::fs::fsync(file)?);
        #[cfg(not(unix))]
        return file.sync_all();
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        self.sync(&File::open(folder)?)
    }

    fn cut(&self, file: &File, length: u64) -> io::Result<()> {
        file.set_len(length)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        if cfg!(windows) {
            for pause in RENAME_PAUSES {
                if fs::rename(from, to).is_ok() {
                    return Ok(());
                }
                std::thread::sleep(pause);
            }
        }
        fs::rename(from, to)
    }

    /// Like SQLite, falls back to a plain sync where the full one is refused. A sync that failed is never tried again:
    /// a second one may succeed without having written.
    fn sync(&self, file: &File) -> io::Result<()> {
        match self.full_sync(file) {
            Err(cause) if is_refusal(&cause) => self.plain_sync(file),
            outcome => outcome,
        }
    }

    /// Renames, and makes the new name last. Like SQLite, goes on where a folder cannot be synced.
    fn replace(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.rename(from, to)?;
        if cfg!(unix)
            && let Some(folder) = to.parent()
        {
            _ = self.sync_folder(folder);
        }
        Ok(())
    }
}

/// The file system does not offer the call, as opposed to having tried and failed.
fn is_refusal(cause: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(rustix::io::Errno::NOTSUP | rustix::io::Errno::NOTTY) = rustix::io::Errno::from_io_error(cause) {
        return true;
    }
    matches!(cause.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
}

pub struct RealDisk;

impl Disk for RealDisk {}

/// Begins the name of a file that is still being written.
pub const TEMPORARY: &str = ".tmp";

/// The file has all the bytes or is as it was, also if the process dies.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    // Made like any other file, since `tempfile`'s own are for their owner alone.
    let mut temporary = tempfile::Builder::new().prefix(TEMPORARY).make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(path) {
        // Some shares have no permissions to set.
        _ = temporary.as_file().set_permissions(old.permissions());
    }
    RealDisk.write(temporary.as_file_mut(), bytes)?;
    RealDisk.sync(temporary.as_file())?;
    RealDisk.replace(&temporary.into_temp_path(), path)
}
