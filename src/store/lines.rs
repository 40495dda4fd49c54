//! The project file as bytes: a header, a line for each record of the snapshot, and a line for each later action.

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::error::{Error, Result, refuse};
use crate::model::{Change, Id, Project};

pub const MAGIC: &str = "runorder project, format ";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    project: u64,
    records: usize,
}

#[derive(Serialize, Deserialize)]
struct Action {
    label: String,
    edits: Vec<(u64, Option<Stored>)>,
}

/// The checksum covers the line's number, so that a line that is lost or out of place is noticed.
fn line(number: usize, content: &impl Serialize) -> Result<String> {
    let body = format!("{number} {}", ron::to_string(content).map_err(Error::new)?);
    Ok(format!("{:08x} {body}\n", crc32fast::hash(body.as_bytes())))
}

/// The RON of a line whose checksum holds, with its number.
fn checked(line: &[u8]) -> Option<(usize, &str)> {
    let line = str::from_utf8(line).ok()?.strip_suffix('\n')?;
    // Git on Windows turns line ends into CRLF.
    let (sum, body) = line.strip_suffix('\r').unwrap_or(line).split_once(' ')?;
    let (number, content) =
        body.split_once(' ').filter(|_| sum == format!("{:08x}", crc32fast::hash(body.as_bytes())))?;
    Some((number.parse().ok()?, content))
}

fn parse<T: DeserializeOwned>(line: &[u8], number: usize) -> Option<T> {
    ron::from_str(checked(line).filter(|&(found, _)| found == number)?.1).ok()
}

/// A whole file with an empty journal, and its number of lines.
pub fn snapshot(project: &Project, id: u64) -> Result<(Vec<u8>, usize)> {
    let records: Vec<_> = project.records().collect();
    let lines = records.par_iter().enumerate().map(|(at, (id, record))| line(at + 3, &(id.0, Stored::of(record))));
    let head = format!("{MAGIC}{FORMAT}\n{}", line(2, &Header { project: id, records: records.len() })?);
    Ok(((head + &lines.collect::<Result<String>>()?).into_bytes(), records.len() + 2))
}

pub fn action(number: usize, change: &Change) -> Result<String> {
    let edits = change.edits.par_iter().map(|(id, record)| (id.0, record.as_ref().map(Stored::of))).collect();
    line(number, &Action { label: change.label.clone(), edits })
}

#[derive(Debug, PartialEq, Eq)]
pub enum Health {
    Whole,
    /// The last line was not written to its end.
    Torn,
    /// The first line that is wrong.
    Damaged(usize),
}

pub struct Reading {
    pub project: Project,
    pub id: u64,
    pub health: Health,
    /// Of what is good, where the file is not damaged.
    pub lines: usize,
    pub length: usize,
    pub snapshot_length: usize,
}

pub fn read(bytes: &[u8]) -> Result<Reading> {
    let lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let format =
        lines.first().and_then(|line| str::from_utf8(line).ok()?.strip_prefix(MAGIC)?.trim_end().parse::<u32>().ok());
    match format {
        Some(FORMAT) => {}
        Some(newer) if newer > FORMAT => {
            refuse!("it has format {newer}, from a newer Runorder; this one reads format {FORMAT}")
        }
        _ => refuse!("it is not a Runorder project, or its first line is damaged"),
    }
    let Some(header) = lines.get(1).and_then(|line| parse::<Header>(line, 2)) else {
        refuse!("its second line is damaged")
    };
    let journal_from = header.records.saturating_add(2);
    let change = |(at, line): (usize, &&[u8])| {
        let edits = if at < journal_from {
            parse::<(u64, Stored)>(line, at + 1).map(|(id, record)| vec![(id, Some(record))])?
        } else {
            parse::<Action>(line, at + 1)?.edits
        };
        let edits = edits.into_par_iter().map(|(id, record)| Ok((Id(id), record.map(Stored::read).transpose()?)));
        Some(Change { label: String::new(), edits: edits.collect::<Result<_>>().ok()? })
    };
    let changes: Vec<Option<Change>> = lines.par_iter().enumerate().skip(2).map(change).collect();
    let first_bad = changes.iter().position(Option::is_none).map(|at| at + 2);
    let health = match first_bad {
        None if lines.len() < journal_from => Health::Damaged(lines.len() + 1),
        None => Health::Whole,
        // A line that was written whole and still cannot be read is no torn write.
        Some(at) if at >= journal_from && at + 1 == lines.len() && !holds_a_whole_line(lines[at]) => Health::Torn,
        Some(at) => Health::Damaged(at + 1),
    };
    let mut project = Project::default();
    changes.into_iter().flatten().for_each(|change| _ = project.apply(change));
    let length_of = |count: usize| lines.iter().take(count).map(|line| line.len()).sum();
    let good = first_bad.unwrap_or(lines.len());
    Ok(Reading {
        project,
        id: header.project,
        health,
        lines: good,
        length: length_of(good),
        snapshot_length: length_of(journal_from),
    })
}

/// Also where damage to a line break has joined a good line to the one before it.
fn holds_a_whole_line(bytes: &[u8]) -> bool {
    let could_begin =
        |&at: &usize| bytes.get(at + 8) == Some(&b' ') && bytes[at..at + 8].iter().all(u8::is_ascii_hexdigit);
    (0..bytes.len()).filter(could_begin).take(64).any(|at| checked(&bytes[at..]).is_some())
}
