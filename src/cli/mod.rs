//! The command line. Results go to standard output; progress and warnings to standard error.

mod args;
#[cfg(feature = "benchmarks")]
mod benchmark;
#[cfg(feature = "benchmarks")]
mod benchmark_risk;
mod cost;
mod coverage;
mod cycle;
mod draft;
mod feedback;
mod import;
mod plan;
mod plan_args;
mod plan_text;
mod sources;
mod terminal;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};

use crate::facade::{self, Error, Result};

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
        Command::Cost(args) => cost::run(&args),
        Command::List(args) => import::list(&args),
        Command::Import(args) => import::import(&args),
        Command::Export(args) => import::export(&args),
        Command::Draft(command) => draft::run(command),
        Command::Cycle(command) => cycle::run(command),
        Command::Coverage(args) => coverage::run(&args),
        Command::Feedback(args) => feedback::run(&args),
        #[cfg(feature = "benchmarks")]
        Command::Benchmark { large, huge } => benchmark::run(&large, &huge),
        #[cfg(feature = "benchmarks")]
        Command::BenchmarkCycle { project } => Ok(crate::ui::benchmark::cycle_frames(&project)),
        Command::Mcp { project } => {
            crate::mcp::serve(facade::draft::ServedProject::at(&project)?).map(|()| String::new())
        }
        #[cfg(feature = "benchmarks")]
        Command::BenchmarkRisk { folder } => benchmark_risk::run(&folder),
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
