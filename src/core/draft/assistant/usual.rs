//! The needs that hold for every test that does not say otherwise. An answer gives them once, in a row of their own.

use crate::core::model::draft::{Claim, Reader, Statement};
use crate::core::model::{Project, TestField};

/// What stands in that row in the place of a test's id.
pub const ROW: &str = "*";
/// What that row can give.
pub const FIELDS: [TestField; 3] = [TestField::Needs, TestField::Resources, TestField::Setups];
/// What such a claim rests on. It is stored with the claim, and later answers know the usual needs by it.
const WORDS: &str = "The usual need in this suite";

pub fn claim(need: Statement) -> Claim {
    Claim::new(need, WORDS, Reader::Assistant)
}

impl Claim {
    pub fn is_usual(&self) -> bool {
        self.words == WORDS
    }
}

/// Those that earlier answers gave.
pub fn needs(project: &Project) -> Vec<Statement> {
    let mut needs: Vec<Statement> = Vec::new();
    for claim in project.readings.values().flat_map(|reading| &reading.claims) {
        if claim.is_usual() && !claim.is_rejected() && !needs.iter().any(|need| need.competes_with(&claim.statement)) {
            needs.push(claim.statement.clone());
        }
    }
    needs
}
