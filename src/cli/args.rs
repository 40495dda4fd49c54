//! The commands and their flags. These are a promise: add to them, and never rename or drop one.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};

use super::import::{ExportArgs, ImportArgs, ListArgs};
use super::plan_args::{CostArgs, PlanArgs};
use crate::facade::{self, Millis};

const EXAMPLES: &str = "\
Examples:
  runorder                                     open the window
  runorder plan suite.xlsx --guide guide.html  plan a suite, and write the guide to print
  runorder import team.runorder export.csv     keep another tool's export in a project
  runorder plan team.runorder --testers 3      share it among three testers

A SOURCE is a project, a workbook, CSV sheets, a folder, or an export of TestRail, TestLink, Zephyr, Xray, Qase or
Azure, or Gherkin. Exit status: 0 done, 1 bad input or failure, 2 bad usage.";

/// Orders manual tests so that each reuses what earlier ones left.
#[derive(Parser)]
#[command(name = "runorder", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    /// The project to open in the window
    pub project: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the order of least preparation
    #[command(
        after_help = "Examples:\n  runorder plan tests.csv data.csv --suite Messaging --pin T4=1\n  runorder plan team.runorder --budget 2h --guide guide.html"
    )]
    Plan(Box<PlanArgs>),
    /// Say what a given order costs
    #[command(after_help = "Example:\n  runorder cost suite.xlsx --order T3,T1,T2")]
    Cost(CostArgs),
    /// List the tests as Runorder reads them, and what it skips
    #[command(after_help = "Example:\n  runorder list export.csv --column \"Vorher=preconditions\"")]
    List(ListArgs),
    /// Create or update a project, all or nothing
    #[command(after_help = "Example:\n  runorder import team.runorder features/")]
    Import(ImportArgs),
    /// Write a project's sheets
    #[command(after_help = "Example:\n  runorder export team.runorder suite.xlsx")]
    Export(ExportArgs),
    #[command(flatten)]
    Draft(super::draft::Command),
    #[command(flatten)]
    Cycle(super::cycle::Command),
    /// Order tests so that the most is covered soonest
    #[command(
        after_help = "Examples:\n  runorder coverage matrix.txt --costs costs.txt --out results\n  runorder coverage lcov/ --experiment 30 --time-limit 1"
    )]
    Coverage(super::coverage::CoverageArgs),
    /// Select a small group of tests that finds nearly all the faults
    #[command(after_help = "Example:\n  runorder feedback faults.txt --sample 100 --target 0.95")]
    Feedback(super::feedback::FeedbackArgs),
    /// Serve a project to a chat or coding assistant, by the Model Context Protocol
    #[command(after_help = "Example:\n  claude mcp add runorder -- runorder mcp /path/to/team.runorder")]
    Mcp {
        /// The project file
        project: PathBuf,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    #[cfg(feature = "benchmarks")]
    #[command(hide = true)]
    Benchmark { large: PathBuf, huge: PathBuf },
    #[cfg(feature = "benchmarks")]
    #[command(hide = true)]
    BenchmarkCycle { project: PathBuf },
    #[cfg(feature = "benchmarks")]
    #[command(hide = true)]
    BenchmarkRisk { folder: PathBuf },
    /// Write the manual pages to a folder
    #[command(hide = true)]
    Manual { folder: PathBuf },
}

pub fn time_limit(text: &str) -> facade::Result<Duration> {
    Millis::parse_unlimited(text, Millis::SECOND).map(|limit| Duration::from_millis(limit.0.unsigned_abs()))
}

/// Reads one of `all` by its name.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    all: [T; N],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.map(name))
        .map(move |typed| all.into_iter().find(|&it| name(it).eq_ignore_ascii_case(&typed)).unwrap_or(all[0]))
}
