//! Records as today's file holds them. These types are the format: change the model freely, and these only by adding.
//!
//! Reading checks no rule and parses no notation, so a file opens whatever the forms have come to allow.

mod answer;
mod attempt;
mod cycle;
mod data;
mod draft;
mod entry;
mod feedback_round;
mod files;
mod mapping;
mod run;
mod saved_plan;
mod sign_off;
mod task;
mod test_case;

use serde::{Deserialize, Serialize};

pub use self::answer::*;
pub use self::cycle::*;
pub use self::data::*;
pub use self::entry::*;
pub use self::feedback_round::*;
pub use self::mapping::*;
pub use self::run::*;
pub use self::saved_plan::*;
pub use self::task::*;
pub use self::test_case::*;
use crate::core::model::{self, Record};

#[derive(Serialize, Deserialize)]
pub enum Stored {
    Test(Box<Test>),
    Data(Box<Data>),
    Cluster { name: String, description: String },
    Answer(Answer),
    Mapping(Mapping),
    SourceFile(files::Source),
    RecordedFile(files::Recorded),
    Renumbering(files::Renumbering),
    FirstExamples(Vec<String>),
    Plan(Plan),
    Selection(Selection),
    Run(Run),
    RunStep(Box<RunStep>),
    Round(Round),
    DraftItem(Box<draft::DraftItem>),
    Reading(Box<draft::Reading>),
    Cycle(Box<Cycle>),
    Attempt(Box<attempt::Attempt>),
    Text(Box<attempt::Text>),
    Dismissal,
    TeamFolderMark,
}

impl From<&Record> for Stored {
    fn from(record: &Record) -> Self {
        match record {
            Record::TestCase(test) => Self::Test(Box::new(test.as_ref().into())),
            Record::Data(data) => Self::Data(Box::new(data.as_ref().into())),
            Record::Cluster(cluster) => {
                Self::Cluster { name: cluster.name.clone(), description: cluster.description.clone() }
            }
            Record::Answer(answer) => Self::Answer(answer.as_ref().into()),
            Record::KeptLayout(mapping) => Self::Mapping(mapping.as_ref().into()),
            Record::SourceFile(file) => Self::SourceFile(file.as_ref().into()),
            Record::RecordedFile(file) => Self::RecordedFile(file.as_ref().into()),
            Record::Renumbering(renumbering) => Self::Renumbering(renumbering.as_ref().into()),
            Record::FirstExamples(first) => Self::FirstExamples(first.values.clone()),
            Record::SavedPlan(plan) => Self::Plan(plan.as_ref().into()),
            Record::NamedSelection(selection) => Self::Selection(selection.as_ref().into()),
            Record::Run(run) => Self::Run(run.as_ref().into()),
            Record::RunStep(step) => Self::RunStep(Box::new(step.as_ref().into())),
            Record::FeedbackRound(round) => Self::Round(round.as_ref().into()),
            Record::DraftItem(item) => Self::DraftItem(Box::new(item.as_ref().into())),
            Record::Reading(reading) => Self::Reading(Box::new(reading.as_ref().into())),
            Record::Cycle(cycle) => Self::Cycle(Box::new(cycle.as_ref().into())),
            Record::Attempt(attempt) => Self::Attempt(Box::new(attempt.as_ref().into())),
            Record::TestText(text) => Self::Text(Box::new(text.as_ref().into())),
            Record::Dismissal(_) => Self::Dismissal,
            Record::TeamFolderMark(_) => Self::TeamFolderMark,
        }
    }
}

impl From<Stored> for Record {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Test(test) => model::TestCase::from(*test).into(),
            Stored::Data(data) => model::Data::from(*data).into(),
            Stored::Cluster { name, description } => model::Cluster { name, description }.into(),
            Stored::Answer(answer) => model::Answer::from(answer).into(),
            Stored::Mapping(mapping) => model::KeptLayout::from(mapping).into(),
            Stored::SourceFile(file) => model::SourceFile::from(file).into(),
            Stored::RecordedFile(file) => model::RecordedFile::from(file).into(),
            Stored::Renumbering(renumbering) => model::Renumbering::from(renumbering).into(),
            Stored::FirstExamples(values) => model::example::FirstExamples { values }.into(),
            Stored::Plan(plan) => model::SavedPlan::from(plan).into(),
            Stored::Selection(selection) => model::NamedSelection::from(selection).into(),
            Stored::Run(run) => model::Run::from(run).into(),
            Stored::RunStep(step) => model::RunStep::from(*step).into(),
            Stored::Round(round) => model::FeedbackRound::from(round).into(),
            Stored::DraftItem(item) => model::draft::DraftItem::from(*item).into(),
            Stored::Reading(reading) => model::draft::Reading::from(*reading).into(),
            Stored::Cycle(cycle) => model::cycle::Cycle::from(*cycle).into(),
            Stored::Attempt(attempt) => model::attempt::Attempt::from(*attempt).into(),
            Stored::Text(text) => model::attempt::TestText::from(*text).into(),
            Stored::Dismissal => model::Dismissal.into(),
            Stored::TeamFolderMark => model::TeamFolderMark.into(),
        }
    }
}

/// A field at its default is left out of the file.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn store_all<'a, Working: 'a, Kept: From<&'a Working>>(list: &'a [Working]) -> Vec<Kept> {
    list.iter().map(Kept::from).collect()
}

fn load_all<Kept, Working: From<Kept>>(list: Vec<Kept>) -> Vec<Working> {
    list.into_iter().map(Working::from).collect()
}
