//! Every write of the store goes through here, so that tests can fail or cut any of them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub trait Disk: Send {
    fn write(&self, file: &mut File, bytes: &[u8]) -> io::Result<()> {
        file.write_all(bytes)
    }

    fn sync(&self, file: &File) -> io::Result<()> {
        file.sync_all()
    }

    fn cut(&self, file: &File, length: u64) -> io::Result<()> {
        file.set_len(length)
    }

    /// Makes the new name last, too.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        // On Windows a virus scanner or an indexer may hold either file for a moment.
        for wait in [10, 50, 250].into_iter().filter(|_| cfg!(windows)) {
            match fs::rename(from, to) {
                Ok(()) => return Ok(()),
                Err(_) => std::thread::sleep(std::time::Duration::from_millis(wait)),
            }
        }
        fs::rename(from, to)?;
        to.parent().filter(|_| cfg!(unix)).map_or(Ok(()), |folder| File::open(folder)?.sync_all())
    }
}

pub struct RealDisk;

impl Disk for RealDisk {}
