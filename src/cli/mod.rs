//! The command line. Results go to standard output; progress and warnings to standard error.

mod args;
#[cfg(feature = "benchmarks")]
mod benchmark;
mod coverage;
mod feedback;
mod plan;
mod terminal;

use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;

use args::{Cli, Command, CostArgs, Sources};
use clap::{CommandFactory, Parser};
use serde_json::json;
use terminal::{table, warn};

use crate::facade::{self, Error, Millis, Report, Result, Source, Workspace, counted, some_of};

/// Runs the program with the process's arguments: a command, or else the window.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = match cli.command {
        Some(command) => facade::guarded(|| run(command)),
        None => window(cli.project).map(|()| String::new()),
    };
    match output.and_then(|text| terminal::print(&text)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            terminal::say(&format!("error: {why}"));
            ExitCode::FAILURE
        }
    }
}

#[cfg(feature = "window")]
use crate::ui::open as window;

#[cfg(not(feature = "window"))]
fn window(_: Option<std::path::PathBuf>) -> Result<()> {
    Err(Error::new("this build has no window: see runorder --help for the command line"))
}

/// Gives what to print.
fn run(command: Command) -> Result<String> {
    match command {
        Command::Plan(args) => plan::run(&args),
        Command::Cost(args) => cost(&args),
        Command::List { sources, json } => list(&sources, json),
        Command::Import { project, sources } => import(&project, &sources),
        Command::Export { project, file } => {
            let workspace = Workspace::read(&[project])?;
            warn(workspace.notices());
            workspace.export(file).map(|()| String::new())
        }
        Command::Coverage(args) => coverage::run(&args),
        Command::Feedback(args) => feedback::run(&args),
        #[cfg(feature = "benchmarks")]
        Command::Benchmark { large, huge } => benchmark::run(&large, &huge),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "runorder", &mut script);
            String::from_utf8(script).map_err(Error::new)
        }
        Command::Manual { folder } => {
            clap_mangen::generate_to(Cli::command(), folder).map(|()| String::new()).map_err(Error::new)
        }
    }
}

fn read(sources: &Sources) -> Result<Workspace> {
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

fn skipped(report: &Report) -> impl Iterator<Item = String> {
    report.skipped.iter().map(|skipped| format!("skipped {}: {}", skipped.place, skipped.why))
}

fn cost(args: &CostArgs) -> Result<String> {
    let request = args.bench.request(&args.order);
    let (given, notices) = facade::cost_of_order(read(&args.sources)?.project(), &request)?;
    warn(notices);
    let (total, steps) =
        (Millis(given.steps.iter().sum()), request.tests.iter().zip(given.steps.iter().map(|&cost| Millis(cost))));
    if args.json {
        let steps: Vec<_> = steps.map(|(id, cost)| json!({"test": id.trim(), "seconds": cost})).collect();
        return Ok(json!({"seconds": total, "setup_seconds": Millis(given.setup), "steps": steps}).to_string());
    }
    let setup = format!("{} of setup in {}", Millis(given.setup), counted(given.setup_groups, "setup group"));
    Ok(format!(
        "{total} of preparation ({} s), {setup}\n\n{}",
        total.cell(),
        table(steps.map(|(id, cost)| vec![id.clone(), cost.to_string()]))
    ))
}

fn list(sources: &Sources, json: bool) -> Result<String> {
    let (workspace, report) = Workspace::read_with(&sources.paths, &sources.corrections())?;
    warn(workspace.notices());
    if json {
        return Ok(facade::list_json(workspace.project(), &report).to_string());
    }
    let tests = &workspace.project().tests;
    let mut text =
        table(tests.values().map(|test| vec![test.id.clone(), test.suite.clone(), test.description.clone()]));
    _ = writeln!(text, "\n{}", counted(tests.len(), "test"));
    Ok(skipped(&report).fold(text, |text, line| text + &line + "\n"))
}

fn import(project: &Path, sources: &Sources) -> Result<String> {
    let paths: Vec<Source> = sources.paths.iter().cloned().map(Source::Path).collect();
    let is_new = !project.exists();
    let mut workspace = if is_new { Workspace::in_memory() } else { Workspace::open(project)? };
    if let Some(why) = workspace.why_read_only() {
        return Err(Error::new(format!("{}: nothing was imported, because {why}", project.display())));
    }
    let report = workspace.import_with(&paths, &sources.corrections())?;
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
