//! `runorder list`, `import` and `export`: tests into a project, and out again.

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;

use super::sources::{Sources, skipped};
use super::terminal::{table, warn};
use crate::facade::{self, Error, Result, Source, Workspace, counted, some_of};

#[derive(Args)]
pub struct ListArgs {
    #[command(flatten)]
    sources: Sources,
    /// Print JSON
    #[arg(long)]
    json: bool,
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

pub fn list(ListArgs { sources, json }: &ListArgs) -> Result<String> {
    let (workspace, report) = Workspace::read_with(&sources.paths, &sources.corrections())?;
    warn(workspace.notices());
    if *json {
        return Ok(facade::list_json(workspace.project(), &report).to_string());
    }
    let tests = &workspace.project().tests;
    let mut text =
        table(tests.values().map(|test| vec![test.id.clone(), test.suite.clone(), test.description.clone()]));
    _ = writeln!(text, "\n{}", counted(tests.len(), "test"));
    Ok(skipped(&report).fold(text, |text, line| text + &line + "\n"))
}

pub fn import(ImportArgs { project, sources, replace, keep_both }: &ImportArgs) -> Result<String> {
    let paths: Vec<Source> = sources.paths.iter().cloned().map(Source::Path).collect();
    let is_new = !project.exists();
    let mut workspace = if is_new { Workspace::in_memory() } else { Workspace::open(project)? };
    if let Some(why) = workspace.why_read_only() {
        return Err(Error::new(format!("{}: nothing was imported, because {why}", project.display())));
    }
    let mut corrections = sources.corrections();
    if *replace {
        corrections.same_ids = facade::import::SameIds::Replace;
    } else if *keep_both {
        corrections.same_ids = facade::import::SameIds::KeepBoth;
    }
    let report = workspace.import_with(&paths, &corrections)?;
    if is_new {
        workspace.save_as(project)?;
    }
    warn(workspace.notices());
    warn(skipped(&report));
    let gone: Vec<String> = report.gone.iter().map(|(_, id)| id.clone()).collect();
    let lists = [
        ("Changed", &report.changed),
        ("Preconditions changed", &report.to_review),
        ("Gone from the source, and kept", &gone),
    ];
    let lines =
        lists.into_iter().filter(|(_, ids)| !ids.is_empty()).map(|(name, ids)| format!("\n{name}: {}", some_of(ids)));
    Ok(report.summary() + &lines.collect::<String>())
}
