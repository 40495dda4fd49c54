//! Testing one build as a team: planning a cycle, recording into it, and reporting where it stands.

mod record;
mod report;

pub use report::{CycleReport, Destination, ReportRequest};
