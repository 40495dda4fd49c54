//! The things that a tester registers, and their rules. No I/O.

mod answer;
pub mod cell;
mod data;
mod edit;
mod entry;
pub mod form;
mod history;
pub mod limits;
mod name;
pub mod phrase;
mod project;
pub mod steps;
mod test_case;
mod time;

pub use answer::{Answer, Mapping, Meaning};
pub use data::{Cluster, Data, DataField, Kind};
pub use edit::kind_clash;
pub use entry::{Amount, Device, Entry, Setup, Side};
pub use history::{
    FeedbackGroup, FeedbackRound, Model, NamedSelection, Outcome, PlacedTest, Run, RunStep, SavedPlan, Task, Verdict,
    Work,
};
pub use name::{Key, counted, nearest, same, some_of};
pub use project::{Change, Draft, Id, Named, Project, Record, Table};
pub use steps::Step;
pub use test_case::{Origin, TestCase, TestField, read_priority};
pub use time::Millis;
