//! Testing one build as a team: choosing and sharing out a cycle, recording into it, and saying where it stands.

mod executions;
mod form;
mod from_plans;
mod list;
mod overview;
mod proposal;
mod record;
mod release;
mod report;
mod share;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_handing_back;

pub use executions::{AttachedFile, AttemptView, ExecutionView};
pub use form::{CycleForm, RuleForm};
pub use list::RemovedCycle;
pub use overview::{CaseLine, Counts, Overview};
pub use proposal::{Additions, BuildChoice, Forecast, Proposal};
pub use record::{RecordPreview, RecordRequest, VerdictRow};
pub use release::{Listing, ReleaseView, SignOffForm};
pub use report::{Destination, ReportRequest};
pub use share::ShareForm;

use crate::core::model::{Verdict, cycle};
use crate::core::store::team::attachments::MOST_BYTES;

pub const MOST_MEGABYTES_ATTACHED: u64 = MOST_BYTES / 1_000_000;

/// Where a test stands. The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fail,
    Blocked,
    NotRun,
    Skip,
    Pass,
}

impl Status {
    pub fn word(self) -> &'static str {
        cycle::Status::of(self.verdict()).word()
    }

    pub(super) fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Fail => Some(Verdict::Fail),
            Self::Blocked => Some(Verdict::Blocked),
            Self::NotRun => None,
            Self::Skip => Some(Verdict::Skip),
            Self::Pass => Some(Verdict::Pass),
        }
    }
}

impl From<cycle::Status> for Status {
    fn from(status: cycle::Status) -> Self {
        match status {
            cycle::Status::Fail => Self::Fail,
            cycle::Status::Blocked => Self::Blocked,
            cycle::Status::NotRun => Self::NotRun,
            cycle::Status::Skip => Self::Skip,
            cycle::Status::Pass => Self::Pass,
        }
    }
}
