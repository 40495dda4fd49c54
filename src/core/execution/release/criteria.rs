//! Holds a cycle against the exit criteria that the lead has set.

use std::collections::BTreeSet;

use super::{Release, was_run};
use crate::core::execution::Summary;
use crate::core::model::cycle::Status;
use crate::core::model::{counted, some_of};

#[derive(Debug, Clone)]
pub struct Criterion {
    pub name: String,
    pub is_met: bool,
    /// What stands against it, or the figure that meets it. It may be empty.
    pub detail: String,
}

pub(super) fn judge(release: &Release, summary: &Summary) -> Vec<Criterion> {
    let criteria = release.exit_criteria;
    let mut judged = Vec::new();
    if let Some(highest) = criteria.highest_open_priority {
        // A removed test's priority is not kept, and may have been any.
        let failures = release.open_failures.iter().filter(|it| it.is_removed || it.test.priority() > highest);
        let above: Vec<&String> = failures.map(|failed| &failed.test.id).collect();
        let name = format!("No open failure above priority {highest}");
        judged.push(Criterion { name, is_met: above.is_empty(), detail: some_of(above) });
    }
    if criteria.runs_all_musts {
        judged.push(all_musts_run(release, summary));
    }
    if let Some(least) = criteria.least_pass_rate {
        judged.push(pass_rate(least, summary));
    }
    // What could not be read may be a failure.
    for criterion in judged.iter_mut().filter(|criterion| criterion.is_met && release.may_miss_results) {
        criterion.is_met = false;
        criterion.detail = "results may be missing".into();
    }
    judged
}

/// In every environment that the cycle wants them in.
fn all_musts_run(release: &Release, summary: &Summary) -> Criterion {
    let mut missing = BTreeSet::new();
    missing.extend(release.not_run.iter().filter(|it| it.test.must).map(|it| &it.test.id));
    for case in summary.cases.iter().filter(|case| case.test.must) {
        if case.cells.iter().any(|cell| !was_run(cell.status)) {
            missing.insert(&case.test.id);
        }
    }
    Criterion { name: "Every must is run".into(), is_met: missing.is_empty(), detail: some_of(missing) }
}

/// It is met only once the executions that are still to come cannot bring it under.
fn pass_rate(least: u8, summary: &Summary) -> Criterion {
    let totals = summary.totals_of_cells();
    let counted_in_the_end = totals.all() - totals.of(Status::Skip);
    let passes = totals.of(Status::Pass);
    let mut detail = totals.pass_rate_text();
    if let to_come @ 1.. = totals.of(Status::NotRun) {
        detail += &format!(", with {} to come", counted(to_come, "execution"));
    }
    let is_met = passes > 0 && 100 * passes >= usize::from(least) * counted_in_the_end;
    Criterion { name: format!("A pass rate of {least}%"), is_met, detail }
}
