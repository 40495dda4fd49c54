//! What the columns of a table of tests mean.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::grid::Row;
use crate::core::model::form::Field;
use crate::core::model::{Millis, TestField, phrase, same};
use crate::error::{Result, refuse};

/// What a column of a table of tests holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Ignore,
    Field(TestField),
    StepData,
    /// Given, When, Then.
    Script,
    /// Tells tests from rows of other kinds.
    RowType,
    Postconditions,
}

impl Column {
    pub fn all() -> impl Iterator<Item = Self> {
        let fields = TestField::COLUMNS.iter().map(|&(field, _)| Self::Field(field));
        [Self::Ignore].into_iter().chain(fields).chain([
            Self::StepData,
            Self::Script,
            Self::RowType,
            Self::Postconditions,
        ])
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Ignore => "ignore",
            Self::Field(field) => field.column(),
            Self::StepData => "step-data",
            Self::Script => "script",
            Self::RowType => "row-type",
            Self::Postconditions => "postconditions",
        }
    }

    pub fn parse(word: &str) -> Result<Self> {
        let word = if same(word, "title") { "description" } else { word };
        match Self::all().find(|column| same(column.word(), word)) {
            Some(column) => Ok(column),
            None => refuse!(
                "\"{word}\" is not a meaning of a column: type one of {}",
                Self::all().map(Self::word).collect::<Vec<_>>().join(", ")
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

    fn may_repeat(self) -> bool {
        use TestField as F;
        matches!(
            self,
            Self::Ignore
                | Self::StepData
                | Self::Field(F::Steps | F::Expected | F::Preconditions | F::Summary | F::Covers)
        )
    }
}

/// A meaning, and how unsure it is.
type Guess = (Column, usize);

const ONLY_IF_NO_OTHER: usize = 1000;

struct Headings {
    whole: FxHashMap<String, Guess>,
    parts: Vec<(String, Column)>,
}

static HEADINGS: LazyLock<Headings> = LazyLock::new(|| {
    let mut headings = Headings { whole: FxHashMap::default(), parts: Vec::new() };
    for line in include_str!("../../../../assets/headings.txt").lines().filter(|line| !line.starts_with('#')) {
        let Some((meaning, words)) = line.split_once(['=', '~']) else { continue };
        let column = Column::parse(meaning.trim().trim_end_matches('?')).expect("a known meaning");
        for (word, rank) in words.trim().split('|').zip(if meaning.contains('?') { ONLY_IF_NO_OTHER } else { 0 }..) {
            if line.contains('~') {
                headings.parts.push((heading_key(word), column))
            } else {
                _ = headings.whole.insert(heading_key(word), (column, rank))
            }
        }
    }
    headings
});

fn heading_key(heading: &str) -> String {
    if heading == "#" { heading.to_owned() } else { phrase::key(heading) }
}

/// A heading without the unit that it may end in, as `duration (min)` does; and that unit.
pub fn name_and_unit(heading: &str) -> (String, Millis) {
    let key = heading_key(heading);
    let unit = key
        .rsplit_once(' ')
        .and_then(|(name, unit)| Some((name.trim_end_matches(" in").to_owned(), Millis::unit(unit)?)));
    let (name, unit) = unit.unwrap_or((key, Millis::SECOND));
    if name == "counts as" || name == "opening steps" { (name.replace(' ', "_"), unit) } else { (name, unit) }
}

fn guess(heading: &str) -> Option<Guess> {
    const LONGEST: usize = 120;
    let name = Some(heading).filter(|heading| heading.len() <= LONGEST).map(|heading| name_and_unit(heading).0)?;
    let by_part = || {
        HEADINGS
            .parts
            .iter()
            .find(|(part, _)| name.split(' ').count() <= 5 && name.contains(part))
            .map(|&(_, column)| (column, 500))
    };
    let as_id = || {
        name.strip_prefix("id ")
            .filter(|rest| rest.contains("test") || rest.contains("cas"))
            .map(|_| (Column::Field(TestField::Id), 500))
    };
    HEADINGS
        .whole
        .get(name.as_str())
        .copied()
        .or_else(|| Some((Column::Field(TestField::named(&name)?), 0)))
        .or_else(by_part)
        .or_else(as_id)
}

/// What the user has said columns mean: for whole headers, and for single headings.
#[derive(Debug, Clone, Default)]
pub struct Corrections {
    pub headers: FxHashMap<String, Vec<Column>>,
    pub headings: Vec<(String, Column)>,
    pub same_ids: super::SameIds,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    pub headings: std::sync::Arc<[String]>,
    pub columns: Vec<Column>,
    /// Of columns with one meaning, the one with the lowest doubt is read first.
    doubts: Vec<usize>,
    pub is_corrected: bool,
    /// Every heading is one of Runorder's own.
    pub is_own: bool,
}

pub fn header_key(headings: &[String]) -> String {
    headings.iter().map(|heading| phrase::key(heading)).collect::<Vec<_>>().join("|")
}

impl Header {
    /// `row` read as a header, whether it is one or not. `is_filled` tells if a column holds anything below.
    pub fn guessed(row: &Row, corrections: &Corrections, is_filled: impl Fn(usize) -> bool) -> Self {
        use TestField as F;
        let own = |heading: &str| TestField::named(&name_and_unit(heading).0);
        let (mut columns, mut doubts): (Vec<Column>, Vec<usize>) =
            row.cells.iter().map(|cell| guess(cell).unwrap_or((Column::Ignore, 0))).unzip();
        let has_own = |field| row.filled().any(|heading| own(heading) == Some(field));
        let is_own = has_own(F::Id) && row.filled().all(|heading| own(heading).is_some());
        let has_title = row.filled().any(|heading| {
            own(heading).is_none() && guess(heading).is_some_and(|guess| guess.0 == Column::Field(F::Description))
        });
        let is_model = has_own(F::Id) && has_own(F::Description) && !has_title;
        for (at, heading) in row.cells.iter().enumerate() {
            columns[at] = own(heading).filter(|_| is_own || is_model).map_or(columns[at], Column::Field);
            // TestRail's "Suite" is the same in every row, and its sections say more.
            doubts[at] += if same(heading, "suite") && !is_own { 4 } else { 0 };
        }
        // "Step" numbers the steps where another column describes them.
        if let Some(at) = row
            .cells
            .iter()
            .position(|heading| same(heading, "step"))
            .filter(|_| !columns.contains(&Column::Field(F::Steps)))
        {
            columns[at] = Column::Field(F::Steps);
        }
        if let Some(at) = columns
            .iter()
            .position(|&column| column == Column::Field(F::Summary))
            .filter(|_| !columns.contains(&Column::Field(F::Description)) && !is_own)
        {
            columns[at] = Column::Field(F::Description);
        }
        let guessed = columns.clone();
        for (at, column) in columns
            .iter_mut()
            .enumerate()
            .filter(|(at, column)| !column.may_repeat() || doubts[*at] >= ONLY_IF_NO_OTHER)
        {
            let rivals = || (0..guessed.len()).filter(|&other| guessed[other] == guessed[at]);
            if rivals().count() > 1 && rivals().min_by_key(|&other| (!is_filled(other), doubts[other])) != Some(at) {
                *column =
                    if *column == Column::Field(F::Description) { Column::Field(F::Summary) } else { Column::Ignore };
            }
        }
        let mut header = Self { headings: row.cells.clone().into(), columns, doubts, is_corrected: false, is_own };
        header.correct(corrections);
        header
    }

    fn correct(&mut self, corrections: &Corrections) {
        if let Some(columns) =
            corrections.headers.get(&header_key(&self.headings)).filter(|columns| columns.len() == self.columns.len())
        {
            (self.columns, self.is_corrected) = (columns.clone(), true);
        }
        for (heading, meaning) in &corrections.headings {
            if let Some(at) = self.headings.iter().position(|known| same(known, heading)) {
                (self.columns, self.is_corrected) = (self.columns_with(at, *meaning), true);
            }
        }
    }

    /// The meanings once one column is given another, which no other column keeps unless it may repeat.
    pub fn columns_with(&self, at: usize, meaning: Column) -> Vec<Column> {
        let mut columns = self.columns.clone();
        columns
            .iter_mut()
            .filter(|column| **column == meaning && !column.may_repeat())
            .for_each(|column| *column = Column::Ignore);
        columns[at] = meaning;
        columns
    }

    /// How many different things its columns mean.
    pub fn meanings(&self) -> usize {
        Column::all().skip(1).filter(|column| self.columns.contains(column)).count()
    }

    pub fn is_of_tests(&self) -> bool {
        use TestField as F;
        let filled = self.headings.iter().filter(|heading| !heading.is_empty()).count();
        let says_what_to_do =
            self.has(F::Steps) || self.has(F::Expected) || self.has(F::Preconditions) || self.is_model();
        let is_named = self.has(F::Id) || self.has(F::Description);
        let is_list = self.has(F::Id) && self.has(F::Description) && 2 * self.meanings() >= filled;
        is_named
            && (self.is_own
                || self.is_corrected
                || is_list
                || (says_what_to_do && (self.meanings() >= 3 || 3 * self.meanings() >= filled)))
    }

    pub fn is_model(&self) -> bool {
        self.columns.iter().any(|column| column.is_of_the_model())
    }

    pub fn has(&self, field: TestField) -> bool {
        self.columns.contains(&Column::Field(field))
    }

    /// The filled cells of a row under `column`, the surest first, each with its index.
    pub fn cells<'a>(&self, row: &'a Row, column: Column) -> Vec<(usize, &'a str)> {
        let under = (0..self.columns.len()).filter(|&at| self.columns[at] == column && !row.cell(at).is_empty());
        let mut cells: Vec<_> = under.map(|at| (at, row.cell(at))).collect();
        cells.sort_by_key(|&(at, _)| self.doubts[at]);
        cells
    }

    pub fn cell<'a>(&self, row: &'a Row, field: TestField) -> &'a str {
        self.cells(row, Column::Field(field)).first().map_or("", |&(_, cell)| cell)
    }
}
