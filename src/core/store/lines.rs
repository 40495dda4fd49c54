//! The project file as bytes: a header, a line for each record of the snapshot, and a line for each later action.

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::format3::Stored;
use super::{checked_line, format1, format2};
use crate::core::model::{Change, Id, Listed, Place, Project};
use crate::error::{Result, refuse};

pub const MAGIC: &str = "runorder project, format ";
pub const FORMAT: u32 = 3;
/// The line with the format, and the one with the header.
const HEAD_LINES: usize = 2;

#[derive(Serialize, Deserialize)]
struct Header {
    project: u64,
    records: usize,
    /// The first line again, which has no checksum of its own. Formats 1 and 2 lack it.
    #[serde(default)]
    format: u32,
}

/// A line of the journal: ids, each with what to put there, or `None` to delete it.
#[derive(Serialize, Deserialize)]
struct Action<R> {
    label: String,
    edits: Vec<(u64, Option<R>)>,
}

/// A record's place in its table, and the record.
type Placed = (u64, Stored);

fn placed(listed: &Listed) -> Placed {
    (listed.place.0, Stored::from(&listed.record))
}

/// A whole file with an empty journal, and its number of lines.
pub fn snapshot(project: &Project, project_id: u64) -> Result<(Vec<u8>, usize)> {
    let records = project.records();
    let header =
        checked_line::write(HEAD_LINES, &Header { project: project_id, records: records.len(), format: FORMAT })?;
    let body: Result<String> = records
        .par_iter()
        .enumerate()
        .map(|(index, (id, listed))| checked_line::write(HEAD_LINES + index + 1, &(id.0, placed(listed))))
        .collect();
    let text = format!("{MAGIC}{FORMAT}\n{header}{}", body?);
    Ok((text.into_bytes(), HEAD_LINES + records.len()))
}

pub fn action(line_number: usize, change: &Change) -> Result<String> {
    let edits = change.edits.par_iter().map(|(id, listed)| (id.0, listed.as_ref().map(placed))).collect();
    checked_line::write(line_number, &Action { label: change.label.clone(), edits })
}

#[derive(Debug, PartialEq, Eq)]
pub enum Health {
    Whole,
    /// The last line was not written to its end.
    Torn,
    /// The number of the first line that is wrong.
    Damaged(usize),
}

/// All that could be read of a file.
pub struct Reading {
    pub project: Project,
    pub project_id: u64,
    pub format: u32,
    pub health: Health,
    /// The lines before the first that is wrong.
    pub good_lines: usize,
    /// Their length in bytes.
    pub good_length: usize,
    pub snapshot_length: usize,
}

pub fn read(bytes: &[u8]) -> Result<Reading> {
    let lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let format = match lines.first().and_then(|line| read_format(line)) {
        Some(known @ 1..=FORMAT) => known,
        None | Some(0) => refuse!(Damaged: "it is not a Runorder project, or its first line is damaged"),
        Some(newer) => refuse!(Newer: "it has format {newer}, from a newer Runorder; this one reads format {FORMAT}"),
    };
    let Some(header) = lines.get(1).and_then(|line| checked_line::read::<Header>(line, HEAD_LINES)) else {
        refuse!(Damaged: "its second line is damaged")
    };
    if header.format != if format <= 2 { 0 } else { format } {
        refuse!(Damaged: "its first line is damaged");
    }
    let journal_start = header.records.saturating_add(HEAD_LINES);
    let (project, first_bad) = if format == 1 {
        let (edits, first_bad) = read_edits(&lines, journal_start);
        (format1::migrate(header.project, edits.into_iter()), first_bad)
    } else {
        let (mut edits, first_bad) = read_edits::<Placed>(&lines, journal_start);
        if format == 2 {
            format2::name_environments(
                edits.iter_mut().filter_map(|(id, placed)| Some((*id, &mut placed.as_mut()?.1))),
            );
        }
        (replay(edits), first_bad)
    };
    let project = if format < FORMAT { format2::migrate(project) } else { project };
    let length_of = |count: usize| lines.iter().take(count).map(|line| line.len()).sum();
    let good_lines = first_bad.unwrap_or(lines.len());
    Ok(Reading {
        project,
        project_id: header.project,
        format,
        health: health(&lines, journal_start, first_bad),
        good_lines,
        good_length: length_of(good_lines),
        snapshot_length: length_of(journal_start),
    })
}

/// The id that all copies of one project have. `start` holds the first two lines at least.
pub fn project_id(start: &[u8]) -> Option<u64> {
    let header = start.split_inclusive(|&byte| byte == b'\n').nth(1)?;
    Some(checked_line::read::<Header>(header, HEAD_LINES)?.project)
}

fn read_format(first_line: &[u8]) -> Option<u32> {
    let number = str::from_utf8(first_line).ok()?.strip_prefix(MAGIC)?;
    number.trim_end().parse().ok()
}

/// The edits of every line that can be read, and the index of the first line that cannot.
fn read_edits<R: DeserializeOwned + Send>(
    lines: &[&[u8]],
    journal_start: usize,
) -> (Vec<(u64, Option<R>)>, Option<usize>) {
    let edits_of_line = |index: usize| {
        if index < journal_start {
            let (id, record) = checked_line::read::<(u64, R)>(lines[index], index + 1)?;
            Some(vec![(id, Some(record))])
        } else {
            Some(checked_line::read::<Action<R>>(lines[index], index + 1)?.edits)
        }
    };
    let by_line: Vec<_> = (HEAD_LINES..lines.len()).into_par_iter().map(edits_of_line).collect();
    let first_bad = by_line.iter().position(Option::is_none).map(|index| HEAD_LINES + index);
    (by_line.into_iter().flatten().flatten().collect(), first_bad)
}

fn replay(edits: Vec<(u64, Option<Placed>)>) -> Project {
    let listed = |(place, stored): Placed| Listed { place: Place(place), record: stored.into() };
    let edits = edits.into_par_iter().map(|(id, placed)| (Id(id), placed.map(listed))).collect();
    let mut project = Project::default();
    project.apply(Change { label: String::new(), edits });
    project
}

fn health(lines: &[&[u8]], journal_start: usize, first_bad: Option<usize>) -> Health {
    let Some(bad) = first_bad else {
        return if lines.len() < journal_start { Health::Damaged(lines.len() + 1) } else { Health::Whole };
    };
    let is_last_of_journal = bad >= journal_start && bad + 1 == lines.len();
    // A line that was written whole and still cannot be read is no torn write.
    if is_last_of_journal && !checked_line::ends_in_a_whole_line(lines[bad]) {
        Health::Torn
    } else {
        Health::Damaged(bad + 1)
    }
}
