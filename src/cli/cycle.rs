//! `runorder record`, `report`, `dismiss` and `bring-in`: verdicts into a cycle, and where the cycle stands.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::args::one_of;
use super::terminal::warn;
use crate::facade::cycle::{Destination, RecordRequest, ReportRequest};
use crate::facade::{self, Edit, Error, Result, Workspace, counted};

#[derive(Subcommand)]
pub enum Command {
    /// Put the verdicts of a filled guide, or of any table, into a cycle
    #[command(after_help = "Example:\n  runorder record team.runorder results.csv --cycle \"Week 12\"")]
    Record(RecordArgs),
    /// Say where a cycle stands, or write its results for another tool
    #[command(
        after_help = "Examples:\n  runorder report team.runorder --cycle \"Week 12\" --against \"Week 11\" --out report.html\n  runorder report team.runorder --cycle \"Week 12\" --for testrail --out results.xml"
    )]
    Report(ReportArgs),
    /// Go on without what cannot be read: reports no longer say that results may be missing
    Dismiss {
        /// The project file
        project: PathBuf,
    },
    /// Add what only another copy of the project holds: a conflicted copy, or one that a tester sends back
    BringIn {
        /// The project file
        project: PathBuf,
        /// The other copy, which stays as it is
        copy: PathBuf,
    },
}

#[derive(Args)]
pub struct RecordArgs {
    /// The project file
    project: PathBuf,
    /// A filled guide, the suite's own sheet filled in, a report, or any table with tests and verdicts
    file: PathBuf,
    /// The cycle; a new one wants every test
    #[arg(long, value_name = "NAME")]
    cycle: String,
    /// For the rows that name no tester
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    tester: String,
    /// For the rows that name no environment
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    environment: String,
    /// Let the file's verdicts take the place of everyone's, also if it was recorded before
    #[arg(long)]
    again: bool,
    /// Whether rows with no title have the ids from before an import changed them, or today's
    #[arg(long, value_name = "WHICH", ignore_case = true, value_parser = one_of([true, false], old_or_new))]
    ids: Option<bool>,
}

#[derive(Args)]
pub struct ReportArgs {
    /// The project file
    project: PathBuf,
    /// The cycle
    #[arg(long, value_name = "NAME")]
    cycle: String,
    /// Say what is newly failed or fixed since this cycle
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// Only the results in this environment
    #[arg(long, value_name = "NAME")]
    environment: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write FILE.html, .xlsx, .csv, .xml (JUnit) or .json, or what --for asks for
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the results as this tool takes them; sheet is the table that the tests came from
    #[arg(long = "for", value_name = "TOOL", ignore_case = true, value_parser = one_of(Destination::ALL, Destination::word))]
    destination: Option<Destination>,
    /// With --for sheet: fill in a copy of this .xlsx workbook, which keeps its formatting
    #[arg(long, value_name = "FILE", requires_all = ["destination", "out"])]
    original: Option<PathBuf>,
    /// With --for: ids that are bare numbers are the tool's, after this prefix (C for TestRail, or the project's key)
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prefix: String,
}

fn old_or_new(is_old: bool) -> &'static str {
    if is_old { "old" } else { "new" }
}

pub fn run(command: Command) -> Result<String> {
    match command {
        Command::Record(args) => record(&args),
        Command::Report(args) => report(&args),
        Command::Dismiss { project } => dismiss(&project),
        Command::BringIn { project, copy } => open(&project)?.bring_in(&copy),
    }
}

pub fn open(project: &Path) -> Result<Workspace> {
    let workspace = Workspace::open(project)?;
    warn(workspace.notices());
    Ok(workspace)
}

fn record(args: &RecordArgs) -> Result<String> {
    let request = RecordRequest {
        tester: args.tester.clone(),
        environment: args.environment.clone(),
        again: args.again,
        has_old_ids: args.ids,
        ..RecordRequest::new(&args.file, &args.cycle)
    };
    let mut workspace = open(&args.project)?;
    let recorded = workspace.record(&request)?;
    warn(&recorded.doubts);
    warn(recorded.left_out.iter().map(|what| format!("left out of {what}")));
    warn(workspace.view().problems().iter().map(|problem| &problem.sentence));
    let mut lines = vec![recorded.summary(&args.cycle)];
    lines.extend(recorded.overruled.iter().map(|line| format!("  {line}")));
    if !recorded.overruled.is_empty() && !args.again {
        lines.push("With --again the file's verdicts take the place of all but those with a later date.".to_owned());
    }
    Ok(lines.join("\n"))
}

fn dismiss(project: &Path) -> Result<String> {
    let mut workspace = open(project)?;
    let problems = workspace.view().problems();
    workspace.apply(Edit::dismiss(problems.iter().map(|problem| problem.id).collect()))?;
    let mut lines = vec![format!("Dismissed {}", counted(problems.len(), "problem"))];
    lines.extend(problems.iter().map(|problem| format!("  {}", problem.sentence)));
    Ok(lines.join("\n"))
}

fn report(args: &ReportArgs) -> Result<String> {
    if args.project.exists() && !facade::is_project(&args.project) {
        return Err(Error::new(format!("{}: it is no Runorder project", args.project.display())));
    }
    let workspace = Workspace::read(&[&args.project])?;
    let project = workspace.view();
    warn(workspace.notices());
    warn(project.problems().iter().map(|problem| &problem.sentence));
    let request = ReportRequest {
        cycle: args.cycle.clone(),
        against: args.against.clone(),
        environment: args.environment.clone(),
    };
    let report = project.cycle_report(&request)?;
    match (args.destination, &args.out) {
        (Some(destination), Some(path)) if let Some(original) = &args.original => {
            if destination != Destination::Sheet {
                return Err(Error::new("--original goes only with --for sheet"));
            }
            let filled = project.filled_workbook(&request, original)?;
            filled.save(path)?;
            warn(filled.notices);
        }
        (Some(destination), Some(path)) => {
            warn(report.hand_back(destination, &args.prefix, path)?);
            warn(destination.how_to_upload());
        }
        (Some(destination), None) => {
            let (text, notices) = report.for_tool(destination, &args.prefix, None)?;
            warn(notices);
            return Ok(text);
        }
        (None, Some(path)) => report.save(path, &args.project)?,
        (None, None) => {}
    }
    Ok(if args.json { report.json() } else { report.text() })
}
