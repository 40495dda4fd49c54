//! The flags of `plan` and `cost`. These are a promise: add to them, and never rename or drop one.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::args::{one_of, time_limit};
use super::sources::Sources;
use crate::facade::planning::Team;
use crate::facade::{self, Millis, Prefer};

#[derive(Args)]
pub struct Bench {
    /// What stays on the bench between tests [default: stateful, or stateless for tests that nobody has read]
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
        let model = self.model.map(|model| match model {
            Model::Stateful => facade::Model::Stateful,
            Model::Stateless => facade::Model::Stateless,
        });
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
    /// Plan only the tests that have this in one of their own fields, as in "Type=Smoke"
    #[arg(long, value_name = "HEADING=TEXT", value_parser = field)]
    field: Vec<(String, String)>,
    /// Plan only the tests that have no verdict in this cycle yet, and go by the verdicts that it has
    #[arg(long, value_name = "NAME")]
    cycle: Option<String>,
    /// Add every open failure and every test that was last blocked, as musts
    #[arg(long)]
    retest: bool,
    /// Raise the risk of the tests that these release notes or commits concern; @FILE reads them from a file
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    changed: String,
    /// Which of the orders of least preparation to offer
    #[arg(long, default_value = "listed", ignore_case = true, value_parser = one_of(Prefer::ALL, Prefer::name))]
    prefer: Prefer,
    /// Let the preference spend this much more preparation, as in 5min
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = time_limit)]
    slack: Duration,
    /// Fix a test at a position in its closure group, from 1
    #[arg(long, value_name = "TEST=POSITION", value_parser = numbered)]
    pub pin: Vec<(String, usize)>,
    #[command(flatten)]
    pub bench: Bench,
    /// Share the tests among K testers, each with a bench of their own
    #[arg(long, value_name = "K")]
    pub testers: Option<usize>,
    /// The testers' names; without --testers, they say how many there are
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    names: Vec<String>,
    /// Let each tester run a test that several run after
    #[arg(long)]
    repeat_prerequisites: bool,
    /// Plan what is worth most in this time, as in 2h: by --prefer, or else by risk
    #[arg(long, value_name = "TIME", value_parser = |text: &str| Millis::parse_unlimited(text, Millis::SECOND))]
    pub budget: Option<Millis>,
    /// Estimate a missing duration from the test's steps, in place of 5 min
    #[arg(long)]
    estimate_durations: bool,
    #[command(flatten)]
    pub search: SearchArgs,
    /// Run every technique, and table cost and search time
    #[arg(long, conflicts_with_all = ["testers", "names", "budget", "guide", "checklist", "hand_back"], help_heading = "Output")]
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
    /// Write the guide without the tests' steps: .html or .md
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub checklist: Vec<PathBuf>,
    /// Write the order: the imported table (.xlsx, .csv), ids (.txt) or TestLink's plan order (.xml)
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub hand_back: Vec<PathBuf>,
    /// Make a cycle of the planned tests in the project, with each tester's order as their share
    #[arg(long, value_name = "NAME", conflicts_with = "compare", help_heading = "Output")]
    pub into_cycle: Option<String>,
    /// For TestLink's plan order, where the test plan has platforms
    #[arg(long, value_name = "NAME", requires = "hand_back", help_heading = "Output")]
    pub platform: Option<String>,
}

impl PlanArgs {
    /// With the usual technique, since the published parameters depend on the number of tests.
    pub fn request(&self) -> facade::Result<facade::Request> {
        let changed = match self.changed.strip_prefix('@') {
            Some(path) => facade::read_text(path.as_ref())?,
            None => self.changed.clone(),
        };
        Ok(facade::Request {
            cycle: self.cycle.clone(),
            retest: self.retest,
            changed,
            suites: self.suite.clone(),
            fields: self.field.clone(),
            pins: self.pin.clone(),
            prefer: self.prefer,
            slack: self.slack,
            estimate_durations: self.estimate_durations,
            time_limit: self.search.time_limit,
            seed: self.search.seed,
            ..self.bench.request(&self.tests)
        })
    }

    /// `None` for one tester with no time box.
    pub fn team(&self) -> Option<Team> {
        if self.testers.is_none() && self.names.is_empty() && self.budget.is_none() {
            return None;
        }
        Some(Team {
            testers: self.testers.unwrap_or(self.names.len().max(1)),
            names: self.names.iter().map(|name| name.trim().to_owned()).collect(),
            budget: self.budget,
            repeats_prerequisites: self.repeat_prerequisites,
        })
    }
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
            if let facade::Technique::Annealing(annealing) = &mut technique {
                annealing.temperature = self.temperature.or(annealing.temperature);
                annealing.cooling_rate = self.cooling_rate.unwrap_or(annealing.cooling_rate);
                annealing.by_time = self.by_time;
            }
            if let facade::Technique::Genetic(genetic) = &mut technique {
                genetic.population = self.population.unwrap_or(genetic.population);
                genetic.iterations = self.iterations.unwrap_or(genetic.iterations);
                genetic.crossing_rate = self.crossing_rate.unwrap_or(genetic.crossing_rate);
                genetic.mutation_rate = self.mutation_rate.unwrap_or(genetic.mutation_rate);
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

fn field(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((heading, wanted)) => Ok((heading.trim().to_owned(), wanted.trim().to_owned())),
        None => Err("type the heading, =, and the text".into()),
    }
}
