//! The defects that a project's own cycles have found, and the few tests that found them all.

use crate::core::execution::release::failures::defects_by_test;
use crate::core::feedback::direct;
use crate::core::matrix::Matrix;
use crate::core::model::{Millis, counted};
use crate::error::Result;
use crate::facade::ProjectView;

use super::Faults;

pub struct PastDefects {
    /// "These 12 tests found the 15 defects recorded so far, in 1 h."
    pub answer: String,
    pub tests: Vec<String>,
    pub titles: Vec<String>,
}

impl ProjectView {
    fn defect_matrix(&self) -> Result<Matrix> {
        let mut defects = defects_by_test(self.project());
        let tests = self.project().tests.iter();
        Matrix::of_named(tests.map(|(id, test)| (test.id.clone(), defects.remove(&id).unwrap_or_default())))
    }

    pub fn own_faults(&self) -> Result<Faults> {
        self.defect_matrix().map(Faults)
    }

    /// `None` until a test has failed.
    pub fn past_defects(&self) -> Option<PastDefects> {
        let matrix = self.defect_matrix().ok().filter(|matrix| matrix.width() > 0)?;
        let finders: Vec<usize> = (0..matrix.rows.len()).filter(|&test| !matrix.rows[test].is_clear()).collect();
        let chosen = direct::select(&matrix, &finders, None).tests;
        let all: Vec<_> = self.project().tests.values().collect();
        let time = chosen.iter().map(|&test| all[test].duration()).sum::<Millis>().rounded();
        let subject = if chosen.len() == 1 { "This test".to_owned() } else { format!("These {} tests", chosen.len()) };
        let defects = counted(matrix.width(), "defect");
        Some(PastDefects {
            answer: format!("{subject} found the {defects} recorded so far, in {time}."),
            tests: chosen.iter().map(|&test| all[test].id.clone()).collect(),
            titles: chosen.iter().map(|&test| all[test].description.clone()).collect(),
        })
    }
}
