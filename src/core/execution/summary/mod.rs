//! Where one cycle stands: what the ledger says of each case, and the sums.
//!
//! The window, the reports and the files for other tools all read this, so they say the same.

mod cases;
mod testers;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::cases::case_of;
pub use self::testers::TesterProgress;
use super::ledger::Ledger;
use super::list::{self, ListedCycle};
use super::names::Names;
use super::run::RunView;
use crate::core::model::attempt::Attempt;
use crate::core::model::cycle::{Cycle, Status};
use crate::core::model::example::{Example, with_example};
use crate::core::model::{Id, Key, Millis, Moment, Project, TestCase, same, some_of};
use crate::error::{Result, refuse};

#[derive(Debug, Clone)]
pub struct Summary {
    /// The permanent one.
    pub name: String,
    pub title: String,
    pub build: String,
    /// The empty name stands for results and tests that name no environment.
    pub environments: Vec<String>,
    /// As the project lists them.
    pub cases: Vec<Case>,
    pub testers: Vec<TesterProgress>,
    pub defects: Vec<Defect>,
    /// The address of a defect, with `{}` for its id. It may be empty.
    pub tracker: String,
    /// What could not be read. Each is a sentence with the words "results may be missing".
    pub problems: Vec<String>,
}

/// A test, or all the parts of a split one.
#[derive(Debug, Clone)]
pub struct Case {
    pub id: Id,
    /// With its text as it was run, the steps of all its parts, and its id of today.
    pub test: Arc<TestCase>,
    /// The project no longer has it, or not yet.
    pub is_removed: bool,
    /// One for each environment that the case is wanted or was run in, and for each example there. There is at least one.
    pub cells: Vec<Cell>,
}

/// A case in one environment: an execution, in users' words.
#[derive(Debug, Clone)]
pub struct Cell {
    /// An index into the summary's environments.
    pub environment: usize,
    pub example: Option<Example>,
    pub status: Status,
    /// The attempt that counts. A split test whose last part is still to come has one with no verdict.
    pub result: Option<Arc<Attempt>>,
    /// In the order in which they were recorded.
    pub attempts: Vec<CellAttempt>,
    /// Testers who had not seen each other gave different verdicts.
    pub is_disputed: bool,
    pub is_flaky: bool,
    /// The tester in whose share it is open.
    pub holder: Option<String>,
}

#[derive(Debug, Clone)]
pub struct CellAttempt {
    pub id: Id,
    pub attempt: Arc<Attempt>,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Counts,
    /// None follows it, but a worse verdict counts.
    Disagrees,
    /// Another follows it.
    Earlier,
    TakenBack,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Self::Counts => "counts",
            Self::Disagrees => "disagrees",
            Self::Earlier => "earlier",
            Self::TakenBack => "taken back",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Defect {
    pub id: String,
    pub link: Option<String>,
    /// Indices into the summary's cases.
    pub cases: Vec<usize>,
}

/// How many have each status.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals([usize; Status::ALL.len()]);

/// Both are indices into the later cycle's cases.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Comparison {
    /// They fail now, and did not in the other cycle.
    pub newly_failed: Vec<usize>,
    /// They failed in the other cycle, and pass now wherever they did.
    pub fixed: Vec<usize>,
}

impl Summary {
    /// Refuses a title that no cycle has.
    pub fn of(project: &Project, title: &str) -> Result<Self> {
        let ListedCycle { name, title } = list::find(project, title)?;
        let ledger = Ledger::of(project, &name);
        let mut runs = RunView::all(project);
        runs.retain(|view| same(&view.run.cycle, &name));
        let (environments, cases) = cases::of_cycle(project, &name, &runs, &ledger);
        let tracker = tracker_of(project, &name);
        let build = match project.chosen_cycle(&name) {
            Some(cycle) => cycle.build.clone(),
            None => runs.first().map(|view| view.run.build.clone()).unwrap_or_default(),
        };
        Ok(Self {
            testers: testers::of_cycle(project, &runs, &ledger),
            problems: project.open_problems().map(|problem| problem.sentence.clone()).collect(),
            defects: defects_of(&cases, &tracker),
            name,
            title,
            build,
            environments,
            cases,
            tracker,
        })
    }

    /// The cycle as far as it concerns one environment. The testers' progress stays the whole cycle's.
    pub fn only_in(mut self, environment: &str) -> Result<Self> {
        let Some(index) = self.environments.iter().position(|known| same(known, environment)) else {
            let named = self.environments.iter().filter(|name| !name.is_empty());
            refuse!("the cycle {} has no environment \"{environment}\"; it has: {}", self.title, some_of(named));
        };
        for case in &mut self.cases {
            case.cells.retain(|cell| cell.environment == index);
            for cell in &mut case.cells {
                cell.environment = 0;
            }
        }
        self.cases.retain(|case| !case.cells.is_empty());
        self.environments = vec![self.environments.swap_remove(index)];
        self.defects = defects_of(&self.cases, &self.tracker);
        Ok(self)
    }

    /// For a heading.
    pub fn environment_name(&self, index: usize) -> &str {
        match self.environments[index].as_str() {
            "" if self.environments.len() == 1 => "Verdict",
            "" => "No environment",
            name => name,
        }
    }

    /// With its example.
    pub fn environment_of(&self, cell: &Cell) -> String {
        with_example(&self.environments[cell.environment], cell.example.as_ref())
    }

    /// The indices of the cases, the worst first.
    pub fn worst_first(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.cases.len()).collect();
        indices.sort_by_key(|&index| self.cases[index].status());
        indices
    }

    /// Each case once, by its worst verdict.
    pub fn totals(&self) -> Totals {
        self.cases.iter().map(Case::status).collect()
    }

    /// Each case once for each of its environments. The cycle's pass rate is of these: by whole cases, passes would count
    /// only once the last environment is through, and failures at once.
    pub fn totals_of_cells(&self) -> Totals {
        self.cases.iter().flat_map(|case| &case.cells).map(|cell| cell.status).collect()
    }

    pub fn totals_in(&self, environment: usize) -> Totals {
        let cells = self.cases.iter().flat_map(|case| &case.cells);
        cells.filter(|cell| cell.environment == environment).map(|cell| cell.status).collect()
    }

    /// The planned time until the last tester is through.
    pub fn time_left(&self) -> Millis {
        self.testers.iter().map(|tester| tester.time_left).max().unwrap_or_default()
    }

    /// When the last verdict was given, of those for which that is known.
    pub fn last_verdict(&self) -> Option<Moment> {
        self.cases.iter().flat_map(Case::results).filter_map(|result| result.date()).max()
    }

    /// The indices of the cases that have such a cell.
    pub fn cases_with(&self, is_such: impl Fn(&Cell) -> bool) -> Vec<usize> {
        (0..self.cases.len()).filter(|&case| self.cases[case].cells.iter().any(&is_such)).collect()
    }

    pub fn compared_with(&self, other: &Self) -> Comparison {
        let mut failed_in: FxHashMap<Id, Vec<Key>> = FxHashMap::default();
        for case in &other.cases {
            for cell in case.cells.iter().filter(|cell| cell.status == Status::Fail) {
                failed_in.entry(case.id).or_default().push(Key::of(&other.environment_of(cell)));
            }
        }
        let mut comparison = Comparison::default();
        for (index, case) in self.cases.iter().enumerate() {
            let passes_in = |environment: &Key| {
                let mut passes = case.cells.iter().filter(|cell| cell.status == Status::Pass);
                passes.any(|cell| Key::of(&self.environment_of(cell)) == *environment)
            };
            match failed_in.get(&case.id) {
                None if case.status() == Status::Fail => comparison.newly_failed.push(index),
                Some(environments) if environments.iter().all(passes_in) => comparison.fixed.push(index),
                _ => {}
            }
        }
        comparison
    }
}

impl Cell {
    /// Those of the attempts that stand, and of earlier ones too until it passes. Each once.
    pub fn defects(&self) -> Vec<String> {
        let mut names = Names::default();
        for CellAttempt { attempt, standing, .. } in &self.attempts {
            let is_settled = *standing == Standing::Earlier && self.status == Status::Pass;
            if *standing != Standing::TakenBack && !is_settled {
                for defect in &attempt.outcome.defects {
                    names.index_of(defect);
                }
            }
        }
        names.list
    }
}

impl Case {
    /// The worst of its cells.
    pub fn status(&self) -> Status {
        self.cells.iter().map(|cell| cell.status).min().unwrap_or(Status::NotRun)
    }

    /// Of several examples, the worst.
    pub fn cell_in(&self, environment: usize) -> Option<&Cell> {
        self.cells.iter().filter(|cell| cell.environment == environment).min_by_key(|cell| cell.status)
    }

    pub fn results(&self) -> impl Iterator<Item = &Arc<Attempt>> {
        self.cells.iter().filter_map(|cell| cell.result.as_ref())
    }

    /// The defects of all its cells, each once.
    pub fn defects(&self) -> Vec<String> {
        let mut names = Names::default();
        for defect in self.cells.iter().flat_map(Cell::defects) {
            names.index_of(&defect);
        }
        names.list
    }

    /// Who gave its verdicts, each once.
    pub fn testers(&self) -> Vec<String> {
        let mut names = Names::default();
        for result in self.results().filter(|result| !result.tester.is_empty()) {
            names.index_of(&result.tester);
        }
        names.list
    }
}

impl Comparison {
    /// "Newly failed", "Fixed" or nothing.
    pub fn word_for(&self, case: usize) -> &'static str {
        if self.newly_failed.binary_search(&case).is_ok() {
            "Newly failed"
        } else if self.fixed.binary_search(&case).is_ok() {
            "Fixed"
        } else {
            ""
        }
    }
}

impl Totals {
    /// "75%", rounded down so that 100% means all.
    pub fn pass_rate_text(self) -> String {
        match self.pass_rate() {
            Some(rate) => format!("{}%", (rate * 100.0 + 1e-9).floor()),
            None => "none yet".to_owned(),
        }
    }

    pub fn of(self, status: Status) -> usize {
        self.0[status as usize]
    }

    pub fn all(self) -> usize {
        self.0.iter().sum()
    }

    /// The share that passed, of those that passed, failed or were blocked. `None` while there are none.
    pub fn pass_rate(self) -> Option<f64> {
        let tried = self.of(Status::Pass) + self.of(Status::Fail) + self.of(Status::Blocked);
        if tried == 0 { None } else { Some(self.of(Status::Pass) as f64 / tried as f64) }
    }
}

impl FromIterator<Status> for Totals {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        let mut totals = Self::default();
        for status in statuses {
            totals.0[status as usize] += 1;
        }
        totals
    }
}

fn defects_of(cases: &[Case], tracker: &str) -> Vec<Defect> {
    let mut names = Names::default();
    let mut defects: Vec<Defect> = Vec::new();
    for (case_index, case) in cases.iter().enumerate() {
        for id in &case.defects() {
            let index = names.index_of(id);
            if index == defects.len() {
                defects.push(Defect { id: id.clone(), link: defect_link(tracker, id), cases: Vec::new() });
            }
            if defects[index].cases.last() != Some(&case_index) {
                defects[index].cases.push(case_index);
            }
        }
    }
    defects
}

/// The cycle's own template, or else the latest that any cycle has.
pub fn tracker_of(project: &Project, cycle: &str) -> String {
    let own = project.cycles.get(Cycle::id_of(cycle));
    let mut trackers = own.into_iter().chain(project.cycles.values().rev()).map(|cycle| &cycle.choices.tracker);
    trackers.find(|tracker| !tracker.is_empty()).cloned().unwrap_or_default()
}

pub fn is_web_address(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

/// Only ever a web address, whatever the template and the id hold.
pub fn defect_link(tracker: &str, defect: &str) -> Option<String> {
    if is_web_address(defect) && !defect.contains(char::is_whitespace) {
        return Some(defect.to_owned());
    }
    if !is_web_address(tracker) || !tracker.contains("{}") {
        return None;
    }
    let mut encoded = String::new();
    for byte in defect.trim_start_matches('#').bytes() {
        if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) {
            encoded.push(char::from(byte));
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    Some(tracker.replace("{}", &encoded))
}
