//! Copies one team folder into another. Its files add up in any order, so that is all that merging two takes.

use std::fs;
use std::io;
use std::path::Path;

use walkdir::WalkDir;

use crate::core::store::write_whole;

/// Replaces nothing. Where a file of the name is there and lacks something, the copy stands beside it.
pub fn copy_into(from: &Path, to: &Path) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let mut target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.path().is_dir() {
            fs::create_dir_all(target)?;
            continue;
        }
        // A file that cannot be read is left empty, so that the copy too says that results may be missing.
        let bytes = if entry.path().is_file() { fs::read(entry.path()).unwrap_or_default() } else { Vec::new() };
        if let Ok(known) = fs::read(&target) {
            if known.starts_with(&bytes) {
                continue;
            }
            let ending = target.extension().unwrap_or_default().display().to_string();
            target.set_extension(format!("{:08x}.{ending}", crc32fast::hash(&bytes)));
        }
        write_whole(&target, &bytes)?;
    }
    Ok(())
}
