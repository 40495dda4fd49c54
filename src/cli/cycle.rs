//! `runorder record` and `report`: verdicts into a cycle, and where the cycle stands.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::args::one_of;
use super::terminal::warn;
use crate::facade::cycle::{Destination, ReportRequest};
use crate::facade::{self, Error, Result, Workspace, counted};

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
}

#[derive(Args)]
pub struct RecordArgs {
    /// The project file
    project: PathBuf,
    /// A workbook or CSV with the columns id and verdict, and perhaps environment, defects and note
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
    /// The prefix of the TestLink project, where its export has none
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prefix: String,
}

pub fn run(command: Command) -> Result<String> {
    match command {
        Command::Record(args) => record(&args),
        Command::Report(args) => report(&args),
    }
}

fn record(args: &RecordArgs) -> Result<String> {
    let mut workspace = Workspace::open(&args.project)?;
    let recorded = workspace.record(&args.file, &args.cycle, &args.tester, &args.environment)?;
    warn(&recorded.doubts);
    warn(recorded.left_out.iter().map(|what| format!("left out of {what}")));
    let mut text = format!("Recorded {} in {}", counted(recorded.new, "verdict"), args.cycle.trim());
    if recorded.in_file > recorded.new {
        text += &format!("; {} there already or replaced by a later row", recorded.in_file - recorded.new);
    }
    Ok(text)
}

fn report(args: &ReportArgs) -> Result<String> {
    if args.project.exists() && !facade::is_project(&args.project) {
        return Err(Error::new(format!("{}: it is no Runorder project", args.project.display())));
    }
    let workspace = Workspace::read(&[&args.project])?;
    let project = workspace.view();
    warn(workspace.notices());
    warn(project.team_folder_notice());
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
        (Some(destination), Some(path)) => warn(report.hand_back(destination, &args.prefix, path)?),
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
