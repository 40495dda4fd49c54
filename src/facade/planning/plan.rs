//! A plan as the user sees it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::core::model::{Entry, Millis, Project, SavedPlan, TestCase, limits};
use crate::core::plan::{ClosureGroup, Guide, SetupGroup, Solution, Suite};
use crate::error::Result;
use crate::facade::guide::TitledGuide;

/// What a plan was made from.
#[derive(Debug)]
pub(super) struct Basis {
    pub registered: Project,
    /// With the tester's times.
    pub project: Project,
    pub start: Vec<Entry>,
    pub tester: String,
}

/// An order of tests, with what it costs and how good it is known to be.
#[derive(Debug, Clone)]
pub struct Plan {
    basis: Arc<Basis>,
    pub(crate) solution: Solution,
}

/// Plans for several testers, or within a time box.
#[derive(Debug, Clone)]
pub struct Shared {
    pub plans: Vec<Plan>,
    pub finish: Millis,
    pub is_exact: bool,
    pub budget: Option<Millis>,
    pub left_out: Vec<Arc<TestCase>>,
    pub notices: Vec<String>,
    pub search_time: Duration,
}

fn duration(millis: i64) -> Duration {
    Duration::from_millis(millis.unsigned_abs())
}

impl Plan {
    pub(super) fn new(basis: Arc<Basis>, solution: Solution) -> Self {
        Self { basis, solution }
    }

    /// The ids of the tests, in the order to run them.
    pub fn order(&self) -> Vec<&str> {
        self.solution.tests().map(|test| test.id.as_str()).collect()
    }

    /// The time that preparing all the tests takes, without setups.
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

    /// What was assumed or ignored.
    pub fn notices(&self) -> &[String] {
        &self.solution.suite.notices
    }

    /// As `runorder plan --json --choices` prints it.
    pub fn to_json(&self) -> String {
        self.json(true).to_string()
    }

    /// Writes the guide as HTML, a workbook, CSV or Markdown, by the file's ending.
    pub fn save_guide(&self, path: impl AsRef<Path>) -> Result<()> {
        self.titled_guide("Test guide")?.save_guide(path.as_ref())
    }

    pub(crate) fn titled_guide(&self, title: &str) -> Result<TitledGuide> {
        let tests: Vec<_> = self.solution.tests().cloned().collect();
        Ok(TitledGuide {
            title: title.to_owned(),
            guide: Guide::replay(&self.basis.project, &tests, &self.solution.placed(), &self.basis.start)?,
        })
    }

    pub(crate) fn to_saved(&self, name: &str) -> SavedPlan {
        let Basis { registered, start, tester, .. } = &*self.basis;
        let (name, model, steps) = (name.trim().to_owned(), self.solution.suite.model, self.solution.placed());
        let fingerprint = super::saved::fingerprint(registered, &steps);
        let mut saved = SavedPlan { name, model, start: start.clone(), tester: tester.clone(), steps, fingerprint };
        registered.linker().bind(&mut saved);
        saved
    }

    /// The tests or their data have changed since.
    pub(crate) fn is_outdated_by(&self, project: &Project) -> bool {
        let old = &self.basis.registered;
        !(old.tests.is_same_as(&project.tests)
            && old.data.is_same_as(&project.data)
            && old.answers.is_same_as(&project.answers))
    }

    /// "Proved best", or "At most 3% above the best possible".
    pub(crate) fn standing(&self) -> String {
        standing(self.solution.cost(), self.solution.bound())
    }

    /// "17% less than as listed", if it is less.
    pub(crate) fn saving(&self) -> Option<String> {
        let (cost, listed) = (self.solution.cost(), self.solution.listed);
        let share = (100.0 * (listed - cost) as f64 / listed as f64).floor();
        (cost < listed)
            .then(|| format!("{}% less than as listed", if share < 1.0 { "Under 1".into() } else { share.to_string() }))
    }
}

pub fn standing(cost: i64, bound: i64) -> String {
    let tenths = (1000.0 * (cost - bound) as f64 / bound as f64).ceil();
    match cost - bound {
        0 => "Proved best".into(),
        gap if bound == 0 => format!("At most {} above the best possible", Millis(gap)),
        _ if tenths >= 100.0 => format!("At most {}% above the best possible", (tenths / 10.0).ceil()),
        _ => format!("At most {}% above the best possible", tenths / 10.0),
    }
}

/// "24", "15,230,808" or "3.1 × 10^58", rounded down.
pub fn in_short(number: &num_bigint::BigUint) -> String {
    const ROUNDING: f64 = 1e-9;
    // Spelling out tens of thousands of digits takes longer than a frame.
    if number.bits() > 1024 {
        let dropped = number.bits() - 64;
        let top = u64::try_from(number >> dropped).unwrap_or(u64::MAX);
        let log = (top as f64).log10() + dropped as f64 * std::f64::consts::LOG10_2 - ROUNDING;
        return format!("{:.1} × 10^{}", (10f64.powf(log.fract() + 1.0)).floor() / 10.0, log.floor());
    }
    let digits = number.to_string();
    if digits.len() <= 15 {
        limits::with_commas(digits)
    } else {
        format!("{}.{} × 10^{}", &digits[..1], &digits[1..2], digits.len() - 1)
    }
}

/// "24 equally good sequences", with "at least" where they were not all counted.
pub fn ties_in_words(group: &ClosureGroup) -> String {
    let (count, at_least) = (in_short(&group.ties.count), if group.ties.is_exact() { "" } else { "at least " });
    if count == "1" {
        format!("{at_least}1 sequence of this cost")
    } else {
        format!("{at_least}{count} equally good sequences")
    }
}

/// "Flag A = on, Operator profile: 6 min of setup", if the group has any.
pub fn setups_in_words(suite: &Suite, group: &SetupGroup) -> Option<String> {
    let setups = suite.setups_of(group.tests());
    let names = setups.iter().map(|(item, value)| {
        item.value_name(*value).map_or_else(|| item.data.name.clone(), |value| format!("{} = {value}", item.data.name))
    });
    (!setups.is_empty()).then(|| {
        format!("{}: {} of setup", crate::core::model::some_of(names), Millis(suite.setup_cost(group.tests())))
    })
}

/// `guide.html` as `guide-2.html`.
pub fn numbered(path: &Path, number: usize) -> std::path::PathBuf {
    let (stem, ending) = (path.file_stem().unwrap_or_default(), path.extension().unwrap_or_default());
    path.with_file_name(format!("{}-{number}.{}", stem.display(), ending.display()))
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    #[test]
    fn counts_of_any_size_are_rounded_down() {
        let short = |front: u32, zeros| super::in_short(&(BigUint::from(10u8).pow(zeros) * front));
        assert_eq!(short(15_230_808, 0), "15,230,808");
        assert_eq!(short(319, 56), "3.1 × 10^58");
        assert_eq!(short(319, 70_000), "3.1 × 10^70002");
        assert_eq!(short(9999, 400), "9.9 × 10^403");
    }
}
