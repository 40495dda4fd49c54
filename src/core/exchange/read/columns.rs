//! What a column of a table, or a part of a document, can mean.

use serde::{Deserialize, Serialize};

use crate::core::model::form::Field;
use crate::core::model::{TestField, same};
use crate::error::{Error, Result, refuse};

/// The columns that a plan adds to a table that it hands back.
pub const ADDED_BY_A_PLAN: [&str; 3] = ["position", "preparation", "preparation (s)"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Column {
    /// One of the test's `fields`, under the column's heading.
    Keep,
    Ignore,
    Field(TestField),
    /// A priority on which 1 is the most important.
    Rank,
    StepNumber,
    StepData,
    /// Given, When, Then.
    Script,
    /// Tells tests from rows of other kinds.
    RowType,
    Postconditions,
    /// The ids of earlier tests, perhaps among other words.
    RunAfter,
}

impl Column {
    pub const ID: Self = Self::Field(TestField::Id);
    pub const TITLE: Self = Self::Field(TestField::Description);
    pub const SUMMARY: Self = Self::Field(TestField::Summary);
    pub const SUITE: Self = Self::Field(TestField::Suite);
    pub const PRECONDITIONS: Self = Self::Field(TestField::Preconditions);
    pub const STEPS: Self = Self::Field(TestField::Steps);
    pub const EXPECTED: Self = Self::Field(TestField::Expected);
    pub const NEEDS: Self = Self::Field(TestField::Needs);
    pub const LEAVES: Self = Self::Field(TestField::Leaves);
    pub const DURATION: Self = Self::Field(TestField::Duration);
    pub const PRIORITY: Self = Self::Field(TestField::Priority);

    pub fn all() -> Vec<Self> {
        let mut all = vec![Self::Keep, Self::Ignore];
        for &(field, _) in TestField::COLUMNS {
            all.push(Self::Field(field));
            if field == TestField::Priority {
                all.push(Self::Rank);
            }
        }
        all.extend([
            Self::StepNumber,
            Self::StepData,
            Self::Script,
            Self::RowType,
            Self::Postconditions,
            Self::RunAfter,
        ]);
        all
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Keep => "field",
            Self::Ignore => "ignore",
            Self::Field(field) => field.column(),
            Self::Rank => "rank",
            Self::StepNumber => "step-number",
            Self::StepData => "step-data",
            Self::Script => "script",
            Self::RowType => "row-type",
            Self::Postconditions => "postconditions",
            Self::RunAfter => "run-after",
        }
    }

    pub fn parse(word: &str) -> Result<Self> {
        let word = if same(word, "title") { "description" } else { word };
        match Self::all().into_iter().find(|column| same(column.word(), word)) {
            Some(column) => Ok(column),
            None => refuse!(
                "\"{word}\" is not a meaning: type one of {}",
                Self::all().into_iter().map(Self::word).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    /// Only Runorder's own sheet has it.
    pub fn is_of_the_model(self) -> bool {
        use TestField as F;
        matches!(
            self,
            Self::Field(F::Needs | F::Leaves | F::Devices | F::Setups | F::Resources | F::Cluster | F::After)
        )
    }

    /// Each step has a cell of it.
    pub fn is_of_a_step(self) -> bool {
        matches!(self, Self::STEPS | Self::EXPECTED | Self::StepData | Self::StepNumber | Self::Script)
    }

    /// A part whose text is often a list, in which anything may be written.
    pub fn is_body(self) -> bool {
        self.is_of_a_step() || matches!(self, Self::PRECONDITIONS | Self::Postconditions) || self.is_of_the_model()
    }

    pub fn has_meaning(self) -> bool {
        !matches!(self, Self::Keep | Self::Ignore | Self::StepNumber)
    }

    pub fn may_repeat(self) -> bool {
        let is_text = matches!(self, Self::PRECONDITIONS | Self::SUMMARY | Self::Field(TestField::Covers));
        is_text || !self.has_meaning() || self.is_of_a_step()
    }
}

impl From<Column> for String {
    fn from(column: Column) -> Self {
        if column == Column::TITLE { "title" } else { column.word() }.to_owned()
    }
}

impl TryFrom<String> for Column {
    type Error = Error;

    fn try_from(word: String) -> Result<Self> {
        Self::parse(&word)
    }
}
