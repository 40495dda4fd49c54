//! LCOV trace files. An item is a line of a source file.

use std::path::Path;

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
    sources: FxHashMap<String, usize>,
}

impl Traces {
    fn row_of(&mut self, test: &str) -> Result<usize> {
        if let Some(&row) = self.rows.get(test) {
            return Ok(row);
        }
        self.rows.insert(test.to_owned(), self.rows.len());
        self.growing.add_test(Some(test.to_owned()))
    }

    /// All of a file belongs to `test`, if that is given. Records other than these three say nothing of lines.
    fn add(&mut self, text: &str, test: Option<&str>) -> Result<()> {
        let mut row = test.map(|test| self.row_of(test)).transpose()?;
        let mut source = 0;
        for (line, number) in text.lines().zip(1..) {
            match line.trim_end().split_once(':') {
                Some(("TN", name)) if test.is_none() => {
                    row = if name.trim().is_empty() { None } else { Some(self.row_of(name.trim())?) };
                }
                Some(("SF", path)) => {
                    let next = self.sources.len();
                    source = *self.sources.entry(path.to_owned()).or_insert(next);
                }
                Some(("DA", fields)) => match (covered_line(fields).at(format_args!("line {number}"))?, row) {
                    (Some(line), Some(row)) => _ = self.growing.cover(row, (source, line))?,
                    (Some(_), None) => self.growing.matrix.has_stray_lines = true,
                    (None, _) => {}
                },
                _ => {}
            }
        }
        Ok(())
    }
}

/// The line of `12,3`, if it was run. Counters that overflow or race come out as `1.2e+21` and `-1`.
fn covered_line(fields: &str) -> Result<Option<u32>> {
    let mut cells = fields.split(',');
    match (cells.next().map(str::parse::<u32>), cells.next().map(str::parse::<f64>)) {
        (Some(Ok(line)), Some(Ok(count))) => Ok(if count > 0.0 { Some(line) } else { None }),
        _ => refuse!("\"DA:{fields}\" gives no line and count"),
    }
}

pub fn read(text: &str) -> Result<Matrix> {
    let mut traces = Traces::default();
    traces.add(text, None)?;
    if traces.rows.is_empty() {
        refuse!("no TN: record names a test; name each test, or give a folder with a file a test");
    }
    Ok(traces.growing.finish())
}

/// A file is a test, named by its path in the folder without the ending.
pub fn read_folder(folder: &Path) -> Result<Matrix> {
    let mut traces = Traces::default();
    let mut others = Vec::new();
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let path = entry.map_err(Error::new)?.into_path();
        let within = path.strip_prefix(folder).unwrap_or(&path);
        if !path.is_file() {
            continue;
        }
        let is_trace = path.extension().is_some_and(|ending| ending == "info" || ending == "lcov");
        match text_of(&path).at(within.display()) {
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
