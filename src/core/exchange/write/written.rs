//! Keeps a copy of a file that is written over, unless it is Runorder's own unedited output.
//!
//! CSV has no place for a checksum, and `plan` may have no project. So each folder that is written to has a list of
//! what was written there, which moves and is shared with the files.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;

/// A line for each output, with its mark.
const LIST: &str = ".runorder-written";

/// Before `path`, which is no symbolic link, is given `bytes`. The copy is `NAME.1.bak`, or the next free number.
pub fn back_up(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(());
    }
    let mark = mark_of(File::open(path)?)?;
    if is_listed(path, &mark) || mark == mark_of(bytes)? {
        return Ok(());
    }
    let mut copies = (1..).map(|number| path.with_added_extension(format!("{number}.bak")));
    let free = copies.find(|copy| copy.symlink_metadata().is_err()).expect("the numbers do not end");
    fs::copy(path, free).map(drop)
}

/// Only ever appends, so that commands which run at once lose none of each other's lines.
pub fn note(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mark = mark_of(bytes)?;
    if is_listed(path, &mark) {
        return Ok(());
    }
    OpenOptions::new().create(true).append(true).open(path.with_file_name(LIST))?.write_all((mark + "\n").as_bytes())
}

fn is_listed(path: &Path, mark: &str) -> bool {
    fs::read_to_string(path.with_file_name(LIST)).is_ok_and(|list| list.lines().any(|known| known == mark))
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
