//! Core names that screens still use in place of views. Nothing may be added here.

pub(crate) use crate::core::model::phrase::Answers;
pub(crate) use crate::core::model::{
    Amount, Answer, Cluster, Data, DataField, Device, Entry, Key, Kind, Meaning, NamedSelection, Project, SavedPlan,
    Setup, Side, TestCase, TestField, Verdict, Work, cell, same,
};

pub(crate) use super::planning::*;

impl std::ops::Deref for super::ProjectView {
    type Target = Project;

    fn deref(&self) -> &Project {
        self.project()
    }
}
