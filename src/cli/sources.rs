//! The sources that a command reads its tests from.

use std::path::PathBuf;

use clap::Args;

use super::terminal::warn;
use crate::facade::{Column, Corrections, Error, Report, Result, Workspace};

#[derive(Args)]
pub struct Sources {
    /// Projects, workbooks, sheets, folders, or exports of other tools
    #[arg(required = true, value_name = "SOURCE")]
    pub paths: Vec<PathBuf>,
    /// Say what a column holds, as in "Vorher=preconditions"; a project remembers it
    #[arg(long = "column", value_name = "HEADING=MEANING", value_parser = column)]
    columns: Vec<(String, Column)>,
}

impl Sources {
    pub fn corrections(&self) -> Corrections {
        Corrections { headings: self.columns.clone(), ..Corrections::default() }
    }
}

fn column(text: &str) -> Result<(String, Column)> {
    let (heading, meaning) = text.rsplit_once('=').ok_or(Error::new("type the heading, =, and what it means"))?;
    Ok((heading.to_owned(), Column::parse(meaning)?))
}

pub fn read(sources: &Sources) -> Result<Workspace> {
    let (workspace, report) = Workspace::read_with(&sources.paths, &sources.corrections())?;
    warn(workspace.notices());
    const SHOWN: usize = 5;
    warn(skipped(&report).take(SHOWN));
    warn(
        (report.skipped.len() > SHOWN)
            .then(|| format!("{} more were skipped: runorder list shows them.", report.skipped.len() - SHOWN)),
    );
    Ok(workspace)
}

pub fn skipped(report: &Report) -> impl Iterator<Item = String> {
    report.skipped.iter().map(|skipped| format!("skipped {}: {}", skipped.place, skipped.why))
}
