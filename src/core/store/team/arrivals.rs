//! Follows folders of files that others append to. A folder comes in; the lines that are new in it go out.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::own_file::{ENDING, LINE_FORMAT};
use crate::core::input;
use crate::core::store::checked_line;

#[derive(Default)]
pub struct Arrivals {
    files: FxHashMap<PathBuf, Seen>,
}

/// A file as it was last read.
#[derive(Default, Clone, Copy)]
struct Seen {
    length: u64,
    modified: Option<SystemTime>,
    /// The bytes before the first line that could not be read, and their checksum.
    good_length: usize,
    good_checksum: u32,
    is_damaged: bool,
}

impl Arrivals {
    /// Reads every file, whatever a syncing tool has renamed it to. A line may be given more than once.
    pub fn new_lines<Stored: DeserializeOwned, Line: From<Stored> + Send>(&mut self, folder: &Path) -> Vec<Line> {
        let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
        let mut changed = Vec::new();
        let mut present = Vec::new();
        for entry in entries.flatten() {
            let path = entry.path();
            let Ok(metadata) = fs::metadata(&path) else { continue };
            let seen = self.files.get(&path).copied().unwrap_or_default();
            let modified = metadata.modified().ok();
            // A copy that is filled in piece by piece may keep its length and time, so damage is looked at again.
            if metadata.is_file() && (seen.length != metadata.len() || seen.modified != modified || seen.is_damaged) {
                changed.push((path.clone(), Seen { length: metadata.len(), modified, ..seen }));
            }
            present.push(path);
        }
        self.files.retain(|path, seen| !seen.is_damaged || !path.starts_with(folder) || present.contains(path));

        let read: Vec<_> =
            changed.into_par_iter().filter_map(|(path, seen)| read::<Stored, Line>(path, seen)).collect();
        let mut all_lines = Vec::new();
        for (path, seen, lines) in read {
            self.files.insert(path, seen);
            all_lines.extend(lines);
        }
        all_lines
    }

    /// The names of the files with a whole line that cannot be read. A last line that is cut short is no damage.
    pub fn damaged_files(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (path, seen) in &self.files {
            if seen.is_damaged {
                names.push(path.file_name().unwrap_or_default().display().to_string());
            }
        }
        names.sort();
        names
    }
}

/// `None` where the file cannot be opened now. It is tried again the next time.
fn read<Stored: DeserializeOwned, Line: From<Stored> + Send>(
    path: PathBuf,
    mut seen: Seen,
) -> Option<(PathBuf, Seen, Vec<Line>)> {
    let bytes = input::bytes_of(&path).ok()?;
    if bytes.get(..seen.good_length).is_none_or(|known| crc32fast::hash(known) != seen.good_checksum) {
        seen.good_length = 0;
    }
    let texts: Vec<&[u8]> = bytes[seen.good_length..].split_inclusive(|&byte| byte == b'\n').collect();
    let lines: Vec<Option<Line>> =
        texts.par_iter().map(|text| checked_line::read::<Stored>(text, LINE_FORMAT).map(Line::from)).collect();

    let good_count = lines.iter().position(Option::is_none).unwrap_or(lines.len());
    seen.good_length += texts[..good_count].iter().map(|text| text.len()).sum::<usize>();
    seen.good_checksum = crc32fast::hash(&bytes[..seen.good_length]);
    let is_ours = seen.good_length > 0 || path.extension().is_some_and(|ending| ending == ENDING);
    seen.is_damaged = is_ours && texts.get(good_count).is_some_and(|text| text.ends_with(b"\n"));
    Some((path, seen, lines.into_iter().flatten().collect()))
}
