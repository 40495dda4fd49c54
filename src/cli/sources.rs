//! The sources that a command reads its tests from.

use std::path::PathBuf;

use clap::Args;

use super::terminal::warn;
use crate::facade::import::{Choices, ImportReport, Meaning};
use crate::facade::{Error, Result, Workspace};

#[derive(Args)]
pub struct Sources {
    /// Projects, workbooks, sheets, Markdown or Word files, folders, or exports of other tools
    #[arg(required = true, value_name = "SOURCE")]
    pub paths: Vec<PathBuf>,
    /// Say what a column or a labelled part holds, as in "Vorher=preconditions"; a project remembers it
    #[arg(long = "column", value_name = "HEADING=MEANING", value_parser = column)]
    columns: Vec<(String, Meaning)>,
    /// A file that says what begins a case, and what columns, labels and lists mean; a project remembers it
    #[arg(long, value_name = "FILE.json")]
    layout: Option<PathBuf>,
}

impl Sources {
    pub fn choices(&self) -> Result<Choices> {
        let mut choices = Choices::default();
        if let Some(path) = &self.layout {
            choices.load_layout(path)?;
        }
        for (heading, meaning) in &self.columns {
            choices.set_meaning(heading, *meaning);
        }
        Ok(choices)
    }
}

fn column(text: &str) -> Result<(String, Meaning)> {
    let (heading, meaning) = text.rsplit_once('=').ok_or(Error::new("type the heading, =, and what it means"))?;
    Ok((heading.to_owned(), Meaning::parse(meaning)?))
}

pub fn read(sources: &Sources) -> Result<Workspace> {
    const SHOWN: usize = 5;
    let (workspace, report) = Workspace::read_with(&sources.paths, &sources.choices()?)?;
    warn_of_notices(&workspace, &report);
    warn(workspace.view().problems().iter().map(|problem| &problem.sentence));
    warn(left_out(&report).take(SHOWN));
    if report.left_out.len() > SHOWN {
        warn([format!("{} more were skipped: runorder list shows them.", report.left_out.len() - SHOWN)]);
    }
    Ok(workspace)
}

pub fn warn_of_notices(workspace: &Workspace, report: &ImportReport) {
    warn(report.doubts.iter().map(|it| format!("doubt at {}: {}", it.place, it.why)));
    if !report.doubts.is_empty() {
        warn(["If that is a misreading, correct it in the window's preview, or give --column or --layout."]);
    }
    warn(workspace.notices());
    if report.has_guesses {
        warn(["If a guess is wrong, say what the column holds with --column HEADING=MEANING."]);
    }
}

pub fn left_out(report: &ImportReport) -> impl Iterator<Item = String> {
    report.left_out.iter().map(|it| format!("skipped {}: {}", it.place, it.why))
}
