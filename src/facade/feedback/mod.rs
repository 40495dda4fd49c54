//! Selection by feedback.

use std::time::Duration;

pub use crate::core::feedback::live::{Live, Opening};
pub use crate::core::feedback::{Averaged, Round, Simulated, Simulation, Strategy, best_of, direct, feedback_set};
pub use crate::core::matrix::Matrix;
pub use crate::core::model::FeedbackRound;

use super::{Cancel, Edit, Planning, Request};
use crate::core::model::{FeedbackGroup, Id, Project, SavedPlan};
use crate::error::Result;

const TIME_FOR_A_ROUND: Duration = Duration::from_secs(4);

/// The edit that adds the next round, with a plan of least preparation for each group.
pub fn next_round(project: &Project, first: Opening, cancel: &Cancel) -> Result<Edit> {
    let round = Live::of(project).next(project, first)?;
    let plan = |group: &FeedbackGroup| {
        let planning = Planning::new(
            &super::ProjectView::of(project),
            &Request { tests: group.tests.iter().map(ToString::to_string).collect(), ..Request::default() },
        )?;
        planning.run(TIME_FOR_A_ROUND / round.groups.len() as u32, cancel).map(|plan| plan.to_saved(&group.plan))
    };
    let plans = round.groups.iter().map(plan).collect::<Result<_>>()?;
    Ok(Edit::save_round(None, round, plans))
}

impl Edit {
    /// With the plans of its groups, where it is new.
    pub fn save_round(id: Option<Id>, round: FeedbackRound, plans: Vec<SavedPlan>) -> Self {
        Self::new("save round", move |transaction| {
            super::planning::put_plans(transaction, plans);
            Ok(Some(transaction.put(id, round)))
        })
    }
}
