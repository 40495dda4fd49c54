//! The guide that a tester follows, and the order handed back to another tool.

mod preview;

use std::path::Path;

pub use preview::{Block, Line};

use super::planning::{numbered, tests_of};
use crate::core::exchange::write;
use crate::core::exchange::write::guide::Detail;
use crate::core::execution::run::learn;
use crate::core::model::{Project, SavedPlan};
use crate::core::plan::{Conditions, Guide};
use crate::error::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GuideForm {
    Full,
    /// What to prepare and a verdict, without the steps.
    Checklist,
}

/// A guide with its title, ready to be written in any form.
#[derive(Debug, Clone)]
pub struct TitledGuide {
    pub title: String,
    pub(super) guide: Guide,
    inputs: write::Inputs,
}

impl TitledGuide {
    pub const GUIDE_ENDINGS: [&str; 4] = write::guide::ENDINGS;
    pub const CHECKLIST_ENDINGS: [&str; 2] = write::guide::CHECKLIST_ENDINGS;
    pub const HAND_BACK_ENDINGS: [&str; 4] = write::hand_back::ENDINGS;

    /// Lets a wrong name be refused before the search and not after it.
    pub fn check_path(path: &Path, endings: &[&str]) -> Result<()> {
        write::ending(path, endings).and_then(|_| write::check_target(path))
    }

    pub(super) fn new(title: &str, guide: Guide, project: &Project) -> Self {
        Self { title: title.to_owned(), guide, inputs: write::Inputs::of(project) }
    }

    #[cfg(test)]
    pub fn replay_for_tests(self) -> Guide {
        self.guide
    }

    pub fn save_guide(&self, path: &Path) -> Result<()> {
        self.inputs.check(path)?;
        write::guide::save(&self.guide, &self.title, Detail::Full, path)
    }

    pub fn save_checklist(&self, path: &Path) -> Result<()> {
        self.inputs.check(path)?;
        write::guide::save(&self.guide, &self.title, Detail::Checklist, path)
    }

    /// Several guides go to numbered files beside `path`.
    pub fn save_each(guides: &[Self], form: GuideForm, path: &Path) -> Result<()> {
        for (guide, number) in guides.iter().zip(1..) {
            let own_path = if guides.len() == 1 { path.to_owned() } else { numbered(path, number) };
            match form {
                GuideForm::Full => guide.save_guide(&own_path)?,
                GuideForm::Checklist => guide.save_checklist(&own_path)?,
            }
        }
        Ok(())
    }

    pub fn hand_back(&self, path: &Path) -> Result<()> {
        self.hand_back_for_platform("", path)
    }

    /// A TestLink plan that has platforms wants one named for each test.
    pub fn hand_back_for_platform(&self, platform: &str, path: &Path) -> Result<()> {
        self.inputs.check(path)?;
        write::hand_back::save(&self.guide, &self.title, platform, path)
    }

    /// The saved order, replayed with the tests as they are now.
    pub(super) fn of_saved(project: &Project, plan: &SavedPlan) -> Result<Self> {
        let project = learn::as_timed_by(project, &plan.tester);
        let guide = Guide::replay(
            &project,
            &tests_of(&project, plan)?,
            &plan.steps,
            &Conditions { start: plan.start.clone(), ..Conditions::default() },
        )?;
        Ok(Self::new(&plan.name, guide, &project))
    }
}
