//! The commands and their flags. These are a promise: add to them, and never rename or drop one.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::facade::{self, Column, Corrections, Millis};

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
    List {
        #[command(flatten)]
        sources: Sources,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Create or update a project, all or nothing
    #[command(after_help = "Example:\n  runorder import team.runorder features/")]
    Import {
        /// The project file
        project: PathBuf,
        #[command(flatten)]
        sources: Sources,
    },
    /// Write a project's sheets
    #[command(after_help = "Example:\n  runorder export team.runorder suite.xlsx")]
    Export {
        /// The project file
        project: PathBuf,
        /// FILE.xlsx, or a folder for CSV sheets
        file: PathBuf,
    },
    /// Order tests so that the most is covered soonest
    #[command(
        after_help = "Examples:\n  runorder coverage matrix.txt --costs costs.txt --out results\n  runorder coverage lcov/ --experiment 30 --time-limit 1"
    )]
    Coverage(super::coverage::CoverageArgs),
    /// Select a small group of tests that finds nearly all the faults
    #[command(after_help = "Example:\n  runorder feedback faults.txt --sample 100 --target 0.95")]
    Feedback(super::feedback::FeedbackArgs),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    #[cfg(feature = "benchmarks")]
    #[command(hide = true)]
    Benchmark { large: PathBuf, huge: PathBuf },
    /// Write the manual pages to a folder
    #[command(hide = true)]
    Manual { folder: PathBuf },
}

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

#[derive(Args)]
pub struct Bench {
    /// What stays on the bench between tests [default: stateful, or stateless for tests that nobody has surveyed]
    #[arg(long, ignore_case = true)]
    model: Option<Model>,
    /// The bench has at least N devices of this role
    #[arg(long, value_name = "ROLE=N", value_parser = numbered)]
    devices: Vec<(String, usize)>,
    /// What the first bench holds, as in "2 Email; Language = de"
    #[arg(long, value_name = "ENTRIES", default_value = "", hide_default_value = true)]
    start: String,
    /// Use the times learned from this tester's runs
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    tester: String,
}

impl Bench {
    pub fn request(&self, tests: &[String]) -> facade::Request {
        let model = self
            .model
            .map(|model| if model == Model::Stateful { facade::Model::Stateful } else { facade::Model::Stateless });
        let tests = tests.iter().filter(|id| !id.trim().is_empty()).cloned().collect();
        facade::Request {
            tests,
            model,
            devices: self.devices.clone(),
            start: self.start.clone(),
            tester: self.tester.clone(),
            ..Default::default()
        }
    }
}

#[derive(Args)]
pub struct CostArgs {
    #[command(flatten)]
    pub sources: Sources,
    /// The tests, in order
    #[arg(long, required = true, value_name = "ID,ID", value_delimiter = ',')]
    pub order: Vec<String>,
    #[command(flatten)]
    pub bench: Bench,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct PlanArgs {
    #[command(flatten)]
    pub sources: Sources,
    /// Plan the tests of this suite
    #[arg(long, value_name = "NAME")]
    pub suite: Vec<String>,
    /// Plan these tests
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    pub tests: Vec<String>,
    /// Fix a test at a position in its closure group, from 1
    #[arg(long, value_name = "TEST=POSITION", value_parser = numbered)]
    pub pin: Vec<(String, usize)>,
    #[command(flatten)]
    pub bench: Bench,
    /// Share the tests among K testers, each with a bench of their own
    #[arg(long, value_name = "K")]
    pub testers: Option<usize>,
    /// Plan the greatest priority that fits in this time, as in 2h
    #[arg(long, value_name = "TIME", value_parser = |text: &str| Millis::parse_unlimited(text, Millis::SECOND))]
    pub budget: Option<Millis>,
    #[command(flatten)]
    pub search: SearchArgs,
    /// Run every technique, and table cost and search time
    #[arg(long, conflicts_with_all = ["testers", "budget", "guide", "hand_back"], help_heading = "Output")]
    pub compare: bool,
    /// Show the tests that can stand at each position
    #[arg(long, help_heading = "Output")]
    pub choices: bool,
    /// Print JSON
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Write the guide: .html, .xlsx, .csv or .md; with --testers, one each, numbered
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub guide: Vec<PathBuf>,
    /// Write the order: the imported table (.xlsx, .csv), ids (.txt) or TestLink's plan order (.xml)
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub hand_back: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// How to search
    #[arg(long, default_value = "auto", ignore_case = true)]
    technique: Technique,
    /// For the whole search
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = time_limit)]
    pub time_limit: Duration,
    /// The same seed gives the same plan, where the search ends before its limit
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Annealing and genetic: begin from the parameters of Lima's thesis
    #[arg(long)]
    published: bool,
    /// Annealing: the first temperature, in seconds [default: one that suits the tests]
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// Annealing: the share of the temperature lost at each step [default: 0.01]
    #[arg(long, value_name = "RATE")]
    cooling_rate: Option<f64>,
    /// Annealing: cool over the whole time limit
    #[arg(long)]
    by_time: bool,
    /// Genetic: orders alive at a time [default: 12]
    #[arg(long, value_name = "N")]
    population: Option<usize>,
    /// Genetic: the chance of two parents [default: 0.6]
    #[arg(long, value_name = "RATE")]
    crossing_rate: Option<f64>,
    /// Genetic: the chance of a swap [default: 0.5]
    #[arg(long, value_name = "RATE")]
    mutation_rate: Option<f64>,
    /// Genetic: generations [default: 60]
    #[arg(long, value_name = "N")]
    iterations: Option<usize>,
}

impl SearchArgs {
    /// Every technique with the parameters given, in the order of the flag's values.
    pub fn techniques(&self, tests: usize) -> [facade::Technique; 5] {
        facade::Technique::all().map(|technique| {
            let mut technique = if self.published { technique.as_published(tests) } else { technique };
            if let facade::Technique::Annealing(it) = &mut technique {
                (it.temperature, it.by_time) = (self.temperature.or(it.temperature), self.by_time);
                it.cooling_rate = self.cooling_rate.unwrap_or(it.cooling_rate);
            }
            if let facade::Technique::Genetic(it) = &mut technique {
                (it.population, it.iterations) =
                    (self.population.unwrap_or(it.population), self.iterations.unwrap_or(it.iterations));
                it.crossing_rate = self.crossing_rate.unwrap_or(it.crossing_rate);
                it.mutation_rate = self.mutation_rate.unwrap_or(it.mutation_rate);
            }
            technique
        })
    }

    pub fn technique(&self, tests: usize) -> facade::Technique {
        self.techniques(tests)[self.technique as usize]
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Model {
    Stateful,
    Stateless,
}

#[derive(Clone, Copy, ValueEnum)]
enum Technique {
    Auto,
    Permutation,
    Greedy,
    Annealing,
    Genetic,
}

fn numbered(text: &str) -> Result<(String, usize), String> {
    let pair =
        text.rsplit_once('=').and_then(|(name, number)| Some((name.trim().to_owned(), number.trim().parse().ok()?)));
    pair.ok_or_else(|| "type a name, =, and a whole number".into())
}

fn column(text: &str) -> Result<(String, Column), String> {
    let (heading, meaning) = text.rsplit_once('=').ok_or("type the heading, =, and what it means")?;
    Ok((heading.to_owned(), Column::parse(meaning).map_err(|why| why.to_string())?))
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
