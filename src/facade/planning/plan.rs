//! A plan, and what it was made from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use crate::core::model::{Key, Millis, Project, SavedPlan};
use crate::core::plan::whole_order::{Certainty, TieBreak};
use crate::core::plan::{Conditions, Guide, Options, Solution, Suite};
use crate::error::Result;
use crate::facade::ProjectView;
use crate::facade::guide::TitledGuide;

/// A request with its names looked up.
#[derive(Debug)]
pub(in crate::facade) struct Basis {
    pub registered: Project,
    /// With the tester's times.
    pub project: Project,
    pub tester: String,
    pub conditions: Conditions,
    /// All the chosen tests, however they are then shared.
    pub suite: Arc<Suite>,
    pub options: Options,
    pub tie_break: TieBreak,
    pub time_box: Option<Millis>,
    pub change: String,
    pub estimates: super::what_to_run::Estimates,
    pub time_limit: Duration,
    /// Some of the suite's durations are estimates from the tests' steps.
    pub has_estimated_durations: bool,
}

/// An order of tests, with what it costs and how good it is known to be.
#[derive(Debug, Clone)]
pub struct Plan {
    pub(in crate::facade) basis: Arc<Basis>,
    pub(in crate::facade) solution: Solution,
}

fn duration(millis: i64) -> Duration {
    Duration::from_millis(millis.unsigned_abs())
}

impl Plan {
    /// The ids of the tests, in the order to run them.
    pub fn order(&self) -> Vec<&str> {
        self.solution.tests().map(|test| test.id.as_str()).collect()
    }

    /// The time that preparing all the tests takes, with waiting and without setups.
    pub fn preparation(&self) -> Duration {
        duration(self.solution.cost())
    }

    /// No order of these setup groups on these benches takes less.
    pub fn lower_bound(&self) -> Duration {
        duration(self.solution.bound())
    }

    /// Whether the preparation meets the lower bound.
    pub fn is_proved(&self) -> bool {
        self.solution.cost() == self.solution.bound()
    }

    /// Whether the search ended before its limit with something unproved or uncounted, since more work gained nothing.
    pub fn has_stopped_gaining(&self) -> bool {
        self.solution.stopped_gaining
    }

    /// Whether any need or time of preparation is assumed, or drafted and not yet confirmed.
    pub fn is_assumed(&self) -> bool {
        Certainty::of(&self.solution.suite) == Certainty::Assumed
    }

    /// What was assumed or ignored.
    pub fn notices(&self) -> &[String] {
        &self.solution.suite.notices
    }

    /// As `runorder plan --json --choices` prints it.
    pub fn to_json(&self) -> String {
        self.json(true)
    }

    /// Writes the guide as HTML, a workbook, CSV or Markdown, by the file's ending.
    pub fn save_guide(&self, path: impl AsRef<Path>) -> Result<()> {
        self.titled_guide("Test guide")?.save_guide(path.as_ref())
    }

    /// "12% likely to fail: failed 2 of the last 3 times". `None` where the plan does not go by risk.
    pub(crate) fn risk_in_words(&self, test: &str) -> Option<String> {
        Some(self.basis.estimates.get(&Key::of(test))?.to_string())
    }

    pub(in crate::facade) fn with_solution(&self, solution: Solution) -> Self {
        Self { basis: self.basis.clone(), solution }
    }

    pub(in crate::facade) fn guide(&self) -> Result<Guide> {
        let tests: Vec<_> = self.solution.tests().cloned().collect();
        Guide::replay(&self.basis.project, &tests, &self.solution.placed(), &self.basis.conditions)
    }

    pub(crate) fn titled_guide(&self, title: &str) -> Result<TitledGuide> {
        Ok(TitledGuide::new(title, self.guide()?, &self.basis.registered))
    }

    pub(in crate::facade) fn to_saved(&self, name: &str) -> SavedPlan {
        let steps = self.solution.placed();
        let (mut picked, mut pinned) = (FxHashSet::default(), FxHashSet::default());
        for group in self.solution.groups() {
            let members = &group.problem.members;
            picked.extend(group.narrowed.chosen.iter().flatten().map(|&member| members[member]));
            let obeyed = group.problem.rules.pins.iter().filter(|&&(at, member)| group.sequence.order[at] == member);
            pinned.extend(obeyed.map(|&(_, member)| members[member]));
        }
        let order = self.solution.order();
        let steps_of =
            |tests: FxHashSet<usize>| (0..order.len()).filter(|&step| tests.contains(&order[step])).collect();
        let mut saved = SavedPlan {
            picks: steps_of(picked),
            pins: steps_of(pinned),
            name: name.trim().to_owned(),
            model: self.solution.suite.model,
            start: self.basis.conditions.start.clone(),
            tester: self.basis.tester.clone(),
            fingerprint: SavedPlan::fingerprint(&self.basis.registered, &steps),
            steps,
        };
        self.basis.registered.linker().bind(&mut saved);
        saved
    }

    /// The tests or their data have changed since.
    pub(crate) fn is_outdated_by(&self, view: &ProjectView) -> bool {
        let (old, new) = (&self.basis.registered, view.project());
        !(old.tests.is_same_as(&new.tests) && old.data.is_same_as(&new.data) && old.answers.is_same_as(&new.answers))
    }

    #[cfg(test)]
    pub(crate) fn solution(&self) -> &Solution {
        &self.solution
    }
}

/// `guide.html` as `guide-2.html`.
pub fn numbered(path: &Path, number: usize) -> PathBuf {
    let (stem, ending) = (path.file_stem().unwrap_or_default(), path.extension().unwrap_or_default());
    path.with_file_name(format!("{}-{number}.{}", stem.display(), ending.display()))
}
