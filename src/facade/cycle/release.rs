//! Whether a cycle's build can ship, and what the lead says of that.

use crate::core::exchange::write::report::release::{self as listings, criterion_in_words};
use crate::core::execution::Summary;
use crate::core::execution::release::{Release, sign_off};
use crate::core::model::sign_off::ExitCriteria;
use crate::core::model::{Id, some_of};
use crate::error::Result;
use crate::facade::{Edit, ProjectView};

/// A table of text.
pub struct Listing {
    pub note: String,
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

impl From<listings::Listing> for Listing {
    fn from(listing: listings::Listing) -> Self {
        Self { note: listing.note, headings: listing.headings, rows: listing.rows }
    }
}

pub struct ReleaseView {
    pub headline: String,
    /// The first few open failures, in a line.
    pub failures_in_short: String,
    /// Each in words, and whether it is met.
    pub criteria: Vec<(String, bool)>,
    pub sign_off: SignOffForm,
    /// Both with the test of each row.
    pub open_failures: (Listing, Vec<Id>),
    pub closed_failures: (Listing, Vec<Id>),
    pub not_run: Listing,
    pub sections: Listing,
    pub requirements: Listing,
}

impl ReleaseView {
    pub(super) fn of(release: &Release) -> Self {
        let in_short =
            release.open_failures.iter().map(|failed| format!("{} {}", failed.test.id, failed.test.description));
        Self {
            headline: release.headline(),
            failures_in_short: some_of(in_short),
            criteria: release.criteria.iter().map(|it| (criterion_in_words(it), it.is_met)).collect(),
            sign_off: SignOffForm::of(release),
            open_failures: (
                listings::open_failures(release).into(),
                release.open_failures.iter().map(|it| it.id).collect(),
            ),
            closed_failures: (
                listings::closed_failures(release).into(),
                release.closed_failures.iter().map(|it| it.id).collect(),
            ),
            not_run: listings::not_run(release).into(),
            sections: listings::sections(release).into(),
            requirements: listings::requirements(release).into(),
        }
    }
}

/// A criterion that is not ticked keeps its number while the form is open.
#[derive(Debug, Clone, PartialEq)]
pub struct SignOffForm {
    pub limits_open_failures: bool,
    pub highest_open_priority: f64,
    pub runs_all_musts: bool,
    pub needs_pass_rate: bool,
    pub least_pass_rate: u8,
    pub remark: String,
}

impl SignOffForm {
    fn of(release: &Release) -> Self {
        const USUAL_PASS_RATE: u8 = 95;
        let criteria = release.exit_criteria;
        Self {
            limits_open_failures: criteria.highest_open_priority.is_some(),
            highest_open_priority: criteria.highest_open_priority.unwrap_or(0.0),
            runs_all_musts: criteria.runs_all_musts,
            needs_pass_rate: criteria.least_pass_rate.is_some(),
            least_pass_rate: criteria.least_pass_rate.unwrap_or(USUAL_PASS_RATE),
            remark: release.remark.clone(),
        }
    }
}

impl ProjectView {
    pub fn upkeep(&self, cycle: &str) -> Result<Listing> {
        Ok(listings::upkeep(self.project(), &Summary::of(self.project(), cycle)?).into())
    }

    pub fn looking_back(&self, cycle: &str) -> Result<Listing> {
        Ok(listings::looking_back(self.project(), &Summary::of(self.project(), cycle)?).into())
    }
}

impl Edit {
    pub fn sign_off(cycle: String, form: SignOffForm) -> Self {
        let criteria = ExitCriteria {
            highest_open_priority: form.limits_open_failures.then_some(form.highest_open_priority),
            runs_all_musts: form.runs_all_musts,
            least_pass_rate: form.needs_pass_rate.then_some(form.least_pass_rate),
        };
        Self::new("set the exit criteria", move |transaction| {
            sign_off::set(transaction, &cycle, criteria, &form.remark)?;
            Ok(None)
        })
    }

    pub fn close_failure(cycle: String, test: Id, reason: String) -> Self {
        Self::new("close a failure", move |transaction| {
            sign_off::close_failure(transaction, &cycle, test, &reason)?;
            Ok(None)
        })
    }

    pub fn reopen_failure(cycle: String, test: Id) -> Self {
        Self::new("reopen a failure", move |transaction| {
            sign_off::reopen_failure(transaction, &cycle, test)?;
            Ok(None)
        })
    }
}
