//! Planning: a request goes in, and a plan comes out.

mod json;
mod plan;
mod request;
mod saved;
mod searches;
mod summary;
mod team;
mod what_to_run;

pub(super) use plan::Basis;
pub use plan::Plan;
pub(crate) use plan::numbered;
pub use request::{Prefer, Request};
pub(super) use saved::tests_of;
pub(crate) use saved::{is_outdated, put_plans};
pub(crate) use searches::{Comparison, Planning};
pub(super) use summary::first_advice;
pub(crate) use summary::{RoundTimes, Summary, Trust, change_in_words};
pub(crate) use team::{Shared, Team};
pub(super) use what_to_run::{has_field, with_prerequisites};
