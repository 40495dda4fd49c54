//! `runorder list`, `import` and `export`: tests into a project, and out again.

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;

use super::sources::{Sources, left_out, warn_of_notices};
use super::terminal::{say, table, warn};
use crate::facade::import::SameIds;
use crate::facade::{Error, Result, Source, Workspace, counted, some_of};

#[derive(Args)]
pub struct ListArgs {
    #[command(flatten)]
    sources: Sources,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the layout that the sources were read by, to edit it and give it as --layout
    #[arg(long, value_name = "FILE.json")]
    save_layout: Option<PathBuf>,
}

#[derive(Args)]
pub struct ImportArgs {
    /// The project file
    project: PathBuf,
    #[command(flatten)]
    sources: Sources,
    /// Where a source is another suite with the same ids, replace the project's tests
    #[arg(long)]
    replace: bool,
    /// Where a source is another suite with the same ids, add its tests with the file's name before each id
    #[arg(long, conflicts_with = "replace")]
    keep_both: bool,
}

#[derive(Args)]
pub struct ExportArgs {
    /// The project file
    project: PathBuf,
    /// FILE.xlsx, or a folder for CSV sheets
    file: PathBuf,
}

pub fn export(args: &ExportArgs) -> Result<String> {
    let workspace = Workspace::read(&[&args.project])?;
    warn(workspace.notices());
    workspace.export(&args.file)?;
    Ok(String::new())
}

pub fn list(ListArgs { sources, json, save_layout }: &ListArgs) -> Result<String> {
    let (workspace, report) = Workspace::read_tests_with(&sources.paths, &sources.choices()?)?;
    warn_of_notices(&workspace, &report);
    if let Some(path) = save_layout {
        report.save_layout(path)?;
    }
    if *json {
        return Ok(workspace.view().list_json(&report));
    }
    let rows = workspace.view().list_rows();
    let count = counted(rows.len(), "test");
    let mut text = table(rows);
    _ = writeln!(text, "\n{count}");
    for line in left_out(&report) {
        _ = writeln!(text, "{line}");
    }
    Ok(text)
}

pub fn import(ImportArgs { project, sources, replace, keep_both }: &ImportArgs) -> Result<String> {
    let paths: Vec<Source> = sources.paths.iter().cloned().map(Source::Path).collect();
    let is_new = !project.exists();
    let mut workspace = if is_new { Workspace::in_memory() } else { Workspace::open(project)? };
    if let Some(why) = workspace.why_read_only() {
        return Err(Error::new(format!("{}: nothing was imported, because {why}", project.display())));
    }
    // These speak of the tests' text as it is before the import.
    for news in workspace.take_proposals()? {
        say(&news);
    }
    let mut choices = sources.choices()?;
    if *replace {
        choices.set_same_ids(SameIds::Replace);
    } else if *keep_both {
        choices.set_same_ids(SameIds::KeepBoth);
    }
    let report = workspace.import_with(&paths, &choices)?;
    if is_new {
        workspace.save_as(project)?;
    }
    warn_of_notices(&workspace, &report);
    warn(left_out(&report));
    let lists = [
        ("Changed", &report.changed),
        ("Preconditions changed", &report.to_review),
        ("Gone from the source, and kept", &report.gone),
    ];
    let mut text = report.summary.clone();
    for (name, ids) in lists {
        if !ids.is_empty() {
            _ = write!(text, "\n{name}: {}", some_of(ids));
        }
    }
    Ok(text)
}
