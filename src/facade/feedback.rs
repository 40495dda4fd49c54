//! Selection by feedback.

use std::time::Duration;

pub use crate::feedback::live::{Live, Opening};
pub use crate::feedback::{Averaged, Round, Simulated, Simulation, Strategy, best_of, direct, feedback_set};
pub use crate::matrix::Matrix;
pub use crate::model::FeedbackRound;

use super::{Cancel, Edit, Planning, Request};
use crate::error::Result;
use crate::model::{FeedbackGroup, Project};

const TIME_FOR_A_ROUND: Duration = Duration::from_secs(4);

/// The edit that adds the next round, with a plan of least preparation for each group.
pub fn next_round(project: &Project, first: Opening, cancel: &Cancel) -> Result<Edit> {
    let round = Live::of(project).next(project, first)?;
    let plan = |group: &FeedbackGroup| {
        let planning = Planning::new(project, &Request { tests: group.tests.clone(), ..Request::default() })?;
        planning
            .run(TIME_FOR_A_ROUND / round.groups.len() as u32, cancel)
            .map(|()| planning.glimpse().to_saved(&group.plan))
    };
    let plans = round.groups.iter().map(plan).collect::<Result<_>>()?;
    Ok(Edit::SaveRound(None, round, plans))
}
