//! Planning: a request goes in, and a plan comes out.

mod json;
mod plan;
mod request;
mod saved;
mod searches;

pub(crate) use json::shares_json;
pub use plan::Plan;
pub(crate) use plan::{Shared, in_short, numbered, setups_in_words, ties_in_words};
pub use request::Request;
pub(crate) use saved::{is_outdated, put_plans, save_as_project, tests_of};
pub(crate) use searches::{Planning, cost_of_order, share};
