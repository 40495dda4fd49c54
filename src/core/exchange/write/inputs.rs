//! Keeps outputs from taking the place of the files that tests or results were read from.
//!
//! Files are known by their names, since a project is moved and shared. So a namesake in another folder is spared too.
//! One that was renamed, or has a second name, is known by its content.

use std::cell::LazyCell;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::core::exchange::{fingerprint_of, names_of};
use crate::core::model::{Fingerprint, Project, RecordedFile, SourceFile, Table, same};
use crate::error::{Result, refuse};

/// Cheap to make and to clone.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    imported: Table<SourceFile>,
    recorded: Table<RecordedFile>,
}

impl Inputs {
    pub fn of(project: &Project) -> Self {
        Self { imported: project.source_files.clone(), recorded: project.recorded_files.clone() }
    }

    pub fn check(&self, path: &Path) -> Result<()> {
        self.check_among(path, |_| true)
    }

    /// Every export has a `tests.csv`, so one may replace an earlier export in a folder that was not imported.
    pub fn check_exported_sheet(&self, path: &Path, content: &[u8]) -> Result<()> {
        let folder = names_of(path.parent().unwrap_or(path));
        let is_an_export = std::fs::File::open(path).is_ok_and(|old| opening_of(old) == opening_of(content));
        self.check_among(path, |file| !is_an_export || folder.iter().any(|name| same(name, &file.folder)))
    }

    fn check_among(&self, path: &Path, may_be_it: impl Fn(&SourceFile) -> bool) -> Result<()> {
        let Some(metadata) = path.metadata().ok().filter(|metadata| metadata.is_file()) else { return Ok(()) };
        let (names, own) = (names_of(path), LazyCell::new(|| fingerprint_of(path)));
        let is_it = |name: &str, fingerprint: Option<Fingerprint>| {
            names.iter().any(|own| same(own, name))
                || fingerprint.is_some_and(|known| known.length == metadata.len() && Some(known) == *own)
        };
        let imported = self.imported.values().filter(|file| may_be_it(file));
        let imported = imported.map(|file| ("tests", &file.name, file.fingerprint));
        let recorded = self.recorded.values().map(|file| ("results", &file.name, file.fingerprint));
        for (what, name, fingerprint) in imported.chain(recorded) {
            if is_it(name, fingerprint) {
                refuse!(
                    "{}: it is not written over, since {what} were read from {name}; give another name",
                    path.display()
                );
            }
        }
        Ok(())
    }
}

/// As much of a header as holds only Runorder's own columns. The team's fields follow them.
fn opening_of(content: impl Read) -> String {
    const LETTERS: usize = 80;
    let mut line = String::new();
    _ = BufReader::new(content.take(1_000)).read_line(&mut line);
    line.trim_start_matches('\u{feff}').chars().take(LETTERS).collect()
}
