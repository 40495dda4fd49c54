//! Follows folders of files that others append to, and keeps track of what cannot be read in them.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::own_file::{ENDING, writer_of};
use crate::core::input;
use crate::core::model::Problem;
use crate::core::store::checked_line;
use crate::core::store::disk::TEMPORARY;

/// macOS keeps a file's attributes under this and the file's name, where the drive has no place for them.
const ATTRIBUTES: &str = "._";

#[derive(Default)]
pub struct Arrivals {
    /// Those that were found since [`Self::look_again`].
    files: BTreeMap<PathBuf, Seen>,
    files_before: BTreeMap<PathBuf, Seen>,
}

/// A file as it was last read.
#[derive(Default, Clone, Copy)]
struct Seen {
    length: u64,
    modified: Option<SystemTime>,
    /// The bytes before the first line that could not be read, and their checksum.
    good_length: usize,
    good_checksum: u32,
    /// With a checksum of what cannot be read.
    fault: Option<(Fault, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    CannotBeOpened,
    Empty,
    CutShort,
    Damaged,
    Unknown,
}

impl Fault {
    fn words(self) -> &'static str {
        match self {
            Self::CannotBeOpened => "cannot be opened",
            Self::Empty => "is empty",
            Self::CutShort => "is cut short",
            Self::Damaged => "is damaged, or has not been downloaded",
            Self::Unknown => "was written by a newer Runorder",
        }
    }
}

impl Arrivals {
    /// Begins a look at all the folders. A file that it does not find is forgotten.
    pub fn look_again(&mut self) {
        self.files_before = std::mem::take(&mut self.files);
    }

    /// Reads every file, whatever a syncing tool has renamed it to. A line may be given more than once.
    ///
    /// `parse` gets the number and the value of a line whose checksum is right.
    pub fn new_lines<Line: Send>(
        &mut self,
        folder: &Path,
        parse: impl Fn(usize, &str) -> Option<Line> + Sync,
    ) -> Vec<Line> {
        if folder.symlink_metadata().is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound) {
            return Vec::new();
        }
        let mut changed = Vec::new();
        for entry in WalkDir::new(folder).follow_links(true) {
            let (path, metadata) = match entry {
                Ok(entry) => (entry.path().to_owned(), entry.metadata().ok()),
                Err(error) => (error.path().unwrap_or(folder).to_owned(), None),
            };
            let name = name_of(&path);
            if name.starts_with(TEMPORARY) || name.starts_with(ATTRIBUTES) {
                continue;
            }
            match metadata {
                Some(metadata) if metadata.is_dir() && !name.contains(ENDING) => {}
                Some(metadata) if metadata.is_file() && path != folder => {
                    let seen = self.files_before.get(&path).copied().unwrap_or_default();
                    let modified = metadata.modified().ok();
                    let is_as_before = seen.length == metadata.len() && seen.modified == modified && modified.is_some();
                    // A copy that is filled in piece by piece may keep its length and time, so a fault is looked at again.
                    if is_as_before && seen.fault.is_none() {
                        self.files.insert(path, seen);
                    } else {
                        changed.push((path, Seen { length: metadata.len(), modified, ..seen }));
                    }
                }
                _ => _ = self.files.insert(path, Seen { fault: Some((Fault::CannotBeOpened, 0)), ..Seen::default() }),
            }
        }
        let lines: Vec<Vec<Line>> = changed.par_iter_mut().map(|(path, seen)| read(path, seen, &parse)).collect();
        self.files.extend(changed);
        lines.into_iter().flatten().collect()
    }

    pub fn problems(&self, team_folder: &Path) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (path, seen) in &self.files {
            let Some((fault, checksum)) = seen.fault else { continue };
            if matches!(fault, Fault::CutShort | Fault::Empty) && self.has_whole_copy(path, seen.length) {
                continue;
            }
            // With one separator, so that a dismissal holds on every system.
            let inside = path.strip_prefix(team_folder).unwrap_or(path).display().to_string().replace('\\', "/");
            problems.push(Problem::new(&format!("In the team folder, {inside} {}", fault.words()), checksum));
        }
        problems
    }

    fn has_whole_copy(&self, path: &Path, length: u64) -> bool {
        let name = name_of(path);
        let Some(writer) = writer_of(&name) else { return false };
        let mut whole = self.files.iter().filter(|(_, seen)| seen.fault.is_none() && seen.good_length as u64 > length);
        whole.any(|(other, _)| name_of(other).starts_with(writer))
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn read<Line: Send>(path: &Path, seen: &mut Seen, parse: &(impl Fn(usize, &str) -> Option<Line> + Sync)) -> Vec<Line> {
    let has_our_ending = name_of(path).contains(ENDING);
    let Ok(bytes) = input::bytes_of(path) else {
        seen.fault = if has_our_ending { Some((Fault::CannotBeOpened, 0)) } else { None };
        return Vec::new();
    };
    if bytes.get(..seen.good_length).is_none_or(|known| crc32fast::hash(known) != seen.good_checksum) {
        seen.good_length = 0;
    }
    let texts: Vec<&[u8]> = bytes[seen.good_length..].split_inclusive(|&byte| byte == b'\n').collect();
    let read_line =
        |text: &&[u8]| checked_line::number_and_value(text).and_then(|(number, value)| parse(number, value));
    let lines: Vec<Option<Line>> = texts.par_iter().map(read_line).collect();

    let good_count = lines.iter().position(Option::is_none).unwrap_or(lines.len());
    seen.good_length += texts[..good_count].iter().map(|text| text.len()).sum::<usize>();
    seen.good_checksum = crc32fast::hash(&bytes[..seen.good_length]);
    let mut unread = crc32fast::Hasher::new();
    for (text, _) in texts.iter().zip(&lines).filter(|(_, line)| line.is_none()) {
        unread.update(text);
    }
    let fault = if bytes.is_empty() { Some(Fault::Empty) } else { texts.get(good_count).map(|text| fault_of(text)) };
    let is_ours = has_our_ending || seen.good_length > 0;
    seen.fault = if is_ours { fault.map(|fault| (fault, unread.finalize())) } else { None };
    lines.into_iter().flatten().collect()
}

fn fault_of(line: &[u8]) -> Fault {
    if checked_line::number_and_value(line).is_some() {
        Fault::Unknown
    } else if line.ends_with(b"\n") || line.contains(&0) {
        Fault::Damaged
    } else {
        Fault::CutShort
    }
}
