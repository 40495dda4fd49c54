//! A project's file and its team folder as one zip, for someone who cannot reach the shared folder.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::team::TeamFolder;
use crate::error::{At, Error, Result};

/// Refuses where a file cannot be read: a copy that lacks something must not pass for a whole one.
pub fn zip_of(project_file: &Path) -> Result<Vec<u8>> {
    let project_file = project_file.canonicalize().at(project_file.display())?;
    let team_folder = TeamFolder::path_beside(&project_file);
    let mut files = vec![project_file.clone()];
    if team_folder.exists() {
        for entry in WalkDir::new(&team_folder).sort_by_file_name() {
            let entry = entry.at(team_folder.display())?;
            if !entry.file_type().is_dir() {
                files.push(entry.into_path());
            }
        }
    }
    let folder = project_file.parent().unwrap_or(&project_file);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let inside = file.strip_prefix(folder).unwrap_or(&file);
        zip.start_file_from_path(inside, SimpleFileOptions::default()).map_err(Error::new)?;
        zip.write_all(&fs::read(&file).at(file.display())?)?;
    }
    Ok(zip.finish().map_err(Error::new)?.into_inner())
}
