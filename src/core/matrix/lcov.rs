//! LCOV trace files. An item is a line of a source file.

use std::path::Path;

use lcov::Record;
use rustc_hash::FxHashMap;

use super::{Growing, Matrix, text_of};
use crate::error::{At, Error, Result, refuse};

pub fn is_lcov(text: &str) -> bool {
    text.lines().take(20).any(|line| line.starts_with("SF:")) && text.contains("end_of_record")
}

#[derive(Default)]
struct Traces {
    growing: Growing<(usize, u32)>,
    rows: FxHashMap<String, usize>,
    sources: FxHashMap<std::path::PathBuf, usize>,
}

impl Traces {
    fn row_of(&mut self, test: &str) -> Result<usize> {
        if let Some(&row) = self.rows.get(test) {
            return Ok(row);
        }
        self.rows.insert(test.to_owned(), self.rows.len());
        self.growing.add_test(Some(test.to_owned()))
    }

    /// All of a file belongs to `test`, if that is given.
    fn add(&mut self, text: &str, test: Option<&str>) -> Result<()> {
        let (mut row, mut source) = (test.map(|test| self.row_of(test)).transpose()?, 0);
        // Newer tools write kinds of record that the parser does not know.
        for (line, number) in
            text.lines().zip(1..).filter(|(line, _)| ["DA:", "SF:", "TN:"].iter().any(|kind| line.starts_with(kind)))
        {
            match line.trim_end().parse().at(format_args!("line {number}"))? {
                Record::TestName { name } if test.is_none() && !name.trim().is_empty() => {
                    row = Some(self.row_of(name.trim())?)
                }
                Record::SourceFile { path } => {
                    let next = self.sources.len();
                    source = *self.sources.entry(path).or_insert(next);
                }
                Record::LineData { line, count: 1.., .. } => match row {
                    Some(row) => _ = self.growing.cover(row, (source, line))?,
                    None => refuse!(
                        "line {number}: no TN: record names its test; name each test, or give a folder with a file a test"
                    ),
                },
                _ => {}
            }
        }
        Ok(())
    }
}

pub fn read(text: &str) -> Result<Matrix> {
    let mut traces = Traces::default();
    traces.add(text, None).map(|()| traces.growing.finish())
}

/// A file is a test, named by its path in the folder without the ending.
pub fn read_folder(folder: &Path) -> Result<Matrix> {
    let (mut traces, mut others) = (Traces::default(), Vec::new());
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let path = entry.map_err(Error::new)?.into_path();
        let within = path.strip_prefix(folder).unwrap_or(&path);
        let Some(text) = path.is_file().then(|| text_of(&path).at(within.display())) else { continue };
        let is_trace = path.extension().is_some_and(|ending| ending == "info" || ending == "lcov");
        match text {
            Ok(text) if is_trace || is_lcov(&text) => {
                traces.add(&text, Some(&within.with_extension("").to_string_lossy())).at(within.display())?;
            }
            Err(why) if is_trace => return Err(why),
            _ => others.push(within.display().to_string()),
        }
    }
    if traces.rows.is_empty() {
        refuse!(
            "the folder holds no LCOV files{}{}",
            if others.is_empty() { "" } else { ", only " },
            crate::core::model::some_of(others)
        );
    }
    Ok(traces.growing.finish())
}
