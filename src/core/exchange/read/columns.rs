//! A row that may head a table of tests comes in; what each column means, by its heading, goes out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::grid::Row;
use super::headings::{self, Meaning, ONLY_IF_NO_OTHER, UNKNOWN, own_field};
use crate::core::model::form::Field;
use crate::core::model::{Project, TestField, phrase, same};
use crate::error::{Result, refuse};

/// The columns that a plan adds to a table that it hands back.
pub const ADDED_BY_A_PLAN: [&str; 3] = ["position", "preparation", "preparation (s)"];

/// What a column of a table of tests holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
                "\"{word}\" is not a meaning of a column: type one of {}",
                Self::all().into_iter().map(Self::word).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    /// Only Runorder's own sheet has it.
    fn is_of_the_model(self) -> bool {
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

    pub fn has_meaning(self) -> bool {
        !matches!(self, Self::Keep | Self::Ignore | Self::StepNumber)
    }

    fn may_repeat(self) -> bool {
        let is_text = matches!(self, Self::PRECONDITIONS | Self::SUMMARY | Self::Field(TestField::Covers));
        is_text || !self.has_meaning() || self.is_of_a_step()
    }
}

/// What the user has said columns mean: for whole headers, and for single headings.
#[derive(Debug, Clone, Default)]
pub struct Corrections {
    pub headers: FxHashMap<String, Vec<Column>>,
    pub headings: Vec<(String, Column)>,
    pub same_ids: super::SameIds,
}

impl Corrections {
    /// What the project remembers of a header holds unless these say otherwise.
    pub fn or_remembered_by(mut self, project: &Project) -> Self {
        for mapping in project.mappings.values() {
            let columns = mapping.columns.iter().map(|word| Column::parse(word).unwrap_or(Column::Keep));
            self.headers.entry(mapping.header.clone()).or_insert_with(|| columns.collect());
        }
        self
    }
}

/// How a column got its meaning.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Heading,
    /// A guess.
    Content,
    User,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    pub headings: Arc<[String]>,
    pub columns: Vec<Column>,
    pub bases: Vec<Basis>,
    doubts: Vec<usize>,
    /// Every heading is one of Runorder's own.
    pub is_own: bool,
}

pub fn header_key(headings: &[String]) -> String {
    headings.iter().map(|heading| phrase::key(heading)).collect::<Vec<_>>().join("|")
}

impl Header {
    /// `row` read as a header, whether it is one or not.
    pub fn by_headings(row: &Row, below: &[Row], corrections: &Corrections) -> Self {
        let unknown = Meaning { column: Column::Keep, doubt: UNKNOWN };
        let meanings: Vec<Meaning> =
            row.cells.iter().map(|cell| headings::meaning_of(cell).unwrap_or(unknown)).collect();
        let has_own_id = row.filled().any(|heading| own_field(heading) == Some(TestField::Id));
        let mut header = Self {
            headings: row.cells.clone().into(),
            columns: meanings.iter().map(|meaning| meaning.column).collect(),
            bases: vec![Basis::Heading; meanings.len()],
            doubts: meanings.iter().map(|meaning| meaning.doubt).collect(),
            is_own: has_own_id && row.filled().all(|heading| own_field(heading).is_some()),
        };
        if header.columns.iter().any(|column| column.has_meaning()) {
            header.settle_own_headings(has_own_id);
            header.settle_rivals(below);
        }
        header.correct(corrections);
        header
    }

    /// Words such as "description" and "devices" mean one thing in Runorder's sheet, and another in a team's.
    fn settle_own_headings(&mut self, has_own_id: bool) {
        use TestField as F;
        let own: Vec<Option<F>> = self.headings.iter().map(|heading| own_field(heading)).collect();
        let has_other_title =
            own.iter().zip(&self.columns).any(|(own, column)| own.is_none() && *column == Column::TITLE);
        let is_in_own_words = self.is_own || (has_own_id && own.contains(&Some(F::Description)) && !has_other_title);
        let has_model = [F::Needs, F::Leaves, F::Setups, F::Cluster, F::After].iter().any(|&field| self.has(field));
        let was_handed_back = self.headings.ends_with(&ADDED_BY_A_PLAN.map(String::from));
        for (at, own) in own.into_iter().enumerate() {
            match own {
                _ if was_handed_back && at + ADDED_BY_A_PLAN.len() >= self.columns.len() => {
                    self.columns[at] = Column::Ignore;
                }
                Some(F::Devices | F::Resources) if !self.is_own && !has_model => self.columns[at] = Column::Keep,
                Some(field) if is_in_own_words => self.columns[at] = Column::Field(field),
                // TestRail's "Suite" is the same in every row, and its sections say more.
                Some(F::Suite) => self.doubts[at] += 4,
                _ => {}
            }
        }
        if !self.is_own
            && !self.has(F::Description)
            && let Some(at) = self.position(Column::SUMMARY)
        {
            self.columns[at] = Column::TITLE;
        }
    }

    /// Of the columns with one meaning, the surest that holds anything keeps it.
    fn settle_rivals(&mut self, below: &[Row]) {
        let claimed = self.columns.clone();
        let is_empty = |at: usize| below.iter().all(|row| row.cell(at).is_empty());
        for (at, &column) in claimed.iter().enumerate() {
            let is_last_resort = (ONLY_IF_NO_OTHER..UNKNOWN).contains(&self.doubts[at]);
            if column.may_repeat() && !is_last_resort {
                continue;
            }
            let rivals: Vec<usize> = (0..claimed.len()).filter(|&other| claimed[other] == column).collect();
            if rivals.len() > 1
                && rivals.into_iter().min_by_key(|&other| (is_empty(other), self.doubts[other])) != Some(at)
            {
                self.columns[at] = if column == Column::TITLE { Column::SUMMARY } else { Column::Keep };
            }
        }
    }

    fn correct(&mut self, corrections: &Corrections) {
        if !corrections.headers.is_empty()
            && let Some(columns) = corrections.headers.get(&header_key(&self.headings))
            && columns.len() == self.columns.len()
        {
            self.columns.clone_from(columns);
            self.bases.fill(Basis::User);
        }
        for (heading, meaning) in &corrections.headings {
            if let Some(at) = self.headings.iter().position(|known| same(known, heading)) {
                self.set(at, *meaning, Basis::User);
            }
        }
    }

    /// Gives a column a meaning, which no other column keeps unless it may repeat.
    pub fn set(&mut self, at: usize, meaning: Column, basis: Basis) {
        for column in &mut self.columns {
            if *column == meaning && !meaning.may_repeat() {
                *column = Column::Keep;
            }
        }
        self.columns[at] = meaning;
        self.bases[at] = basis;
    }

    pub fn is_corrected(&self) -> bool {
        self.bases.contains(&Basis::User)
    }

    /// Nothing is known of the column yet.
    pub fn is_open(&self, at: usize) -> bool {
        self.columns[at] == Column::Keep && self.doubts[at] == UNKNOWN && self.bases[at] == Basis::Heading
    }

    /// Its heading, such as "Result", often means something else.
    pub fn is_doubtful(&self, at: usize) -> bool {
        self.doubts[at] >= ONLY_IF_NO_OTHER && self.bases[at] == Basis::Heading
    }

    /// How many different things its columns mean.
    pub fn meanings(&self) -> usize {
        let is_first = |at: usize| !self.columns[..at].contains(&self.columns[at]);
        (0..self.columns.len()).filter(|&at| self.columns[at].has_meaning() && is_first(at)).count()
    }

    pub fn says_what_to_do(&self) -> bool {
        let columns = [Column::STEPS, Column::EXPECTED, Column::PRECONDITIONS, Column::Script];
        self.is_model() || columns.iter().any(|column| self.columns.contains(column))
    }

    pub fn is_of_tests(&self) -> bool {
        self.is_surely_of_tests() || (self.has(TestField::Id) && self.has(TestField::Description))
    }

    /// A list of bugs or of users has ids and titles too, among many other columns.
    pub fn is_surely_of_tests(&self) -> bool {
        let (has_id, has_title) = (self.has(TestField::Id), self.has(TestField::Description));
        if !has_id && !has_title {
            return false;
        }
        let filled = self.headings.iter().filter(|heading| !heading.is_empty()).count();
        let meanings = self.meanings();
        let is_list = has_id && has_title && 2 * meanings >= filled && !self.bases.contains(&Basis::Content);
        let has_cases = self.says_what_to_do() && (meanings >= 3 || 3 * meanings >= filled);
        self.is_own || self.is_corrected() || is_list || has_cases
    }

    pub fn is_model(&self) -> bool {
        self.columns.iter().any(|column| column.is_of_the_model())
    }

    pub fn has(&self, field: TestField) -> bool {
        self.columns.contains(&Column::Field(field))
    }

    pub fn position(&self, column: Column) -> Option<usize> {
        self.columns.iter().position(|&known| known == column)
    }

    /// The column whose heading is `name`, in lower case and without punctuation.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.headings.iter().position(|heading| phrase::key(heading) == name)
    }

    /// What a column is called as a field, and in messages.
    pub fn field_name(&self, at: usize) -> String {
        match self.headings.get(at) {
            Some(heading) if !heading.is_empty() => headings::field_name(heading).replace('\n', " "),
            _ => format!("Column {}", at + 1),
        }
    }

    /// The filled cells of a row under `column`, the surest first.
    pub fn cells<'a>(&self, row: &'a Row, column: Column) -> Vec<&'a str> {
        let mut filled: Vec<usize> =
            (0..self.columns.len()).filter(|&at| self.columns[at] == column && !row.cell(at).is_empty()).collect();
        filled.sort_by_key(|&at| self.doubts[at]);
        filled.into_iter().map(|at| row.cell(at)).collect()
    }

    pub fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        self.cells(row, column).first().copied().unwrap_or_default()
    }
}
