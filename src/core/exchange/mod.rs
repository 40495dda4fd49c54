//! Files in and out: the two sheets, other tools' formats, guides and results.

pub mod read;
pub mod write;

use std::path::Path;

use crate::core::model::Fingerprint;

/// Whether a spreadsheet would run the cell, or take a `'` off its front.
fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// The name that a path gives, and that of the file which it leads to. They differ for a symbolic link.
pub fn names_of(path: &Path) -> Vec<String> {
    let paths = [Some(path.to_owned()), path.canonicalize().ok()];
    let mut names: Vec<String> =
        paths.iter().flatten().filter_map(|path| Some(path.file_name()?.display().to_string())).collect();
    names.dedup();
    names
}

/// `None` for what is no file, or cannot be read.
pub fn fingerprint_of(path: &Path) -> Option<Fingerprint> {
    // A pipe has been read already.
    let bytes = if path.is_file() { crate::core::input::bytes_of(path).ok()? } else { return None };
    Some(Fingerprint { length: bytes.len() as u64, checksum: crc32fast::hash(&bytes) })
}
