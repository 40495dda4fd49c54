//! What each column of a table means, by its heading and by the layout.

use std::sync::Arc;

use super::columns::{ADDED_BY_A_PLAN, Column};
use super::grid::Row;
use super::headings::{self, Meaning, ONLY_IF_NO_OTHER, UNKNOWN, own_field};
use super::layout::{Layout, Layouts, Subject};
use super::text::words;
use crate::core::model::{TestField, phrase, same};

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

impl Header {
    /// `row` read as a header, whether it is one or not.
    pub fn by_headings(row: &Row, below: &[Row], layouts: &Layouts) -> Self {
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
            for at in (1..meanings.len()).filter(|&at| headings::is_and(&row.cells[at])) {
                let has_sentences = below.iter().any(|row| words(row.cell(at)) > 1);
                if has_sentences && header.columns[at - 1].is_body() && header.columns[at - 1].may_repeat() {
                    (header.columns[at], header.doubts[at]) = (header.columns[at - 1], header.doubts[at - 1]);
                }
            }
        }
        header.apply(layouts);
        header
    }

    /// Words such as "description" and "devices" mean one thing in Runorder's sheet, and another in a team's.
    fn settle_own_headings(&mut self, has_own_id: bool) {
        use TestField as F;
        let own: Vec<Option<F>> = self.headings.iter().map(|heading| own_field(heading)).collect();
        let has_other_title =
            own.iter().zip(&self.columns).any(|(own, column)| own.is_none() && *column == Column::TITLE);
        let is_in_own_words = self.is_own || (has_own_id && own.contains(&Some(F::Description)) && !has_other_title);
        let has_model =
            [F::Needs, F::Leaves, F::Setups, F::Cluster, F::After].iter().any(|&field| self.has(Column::Field(field)));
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
            && !self.has(Column::TITLE)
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

    /// What a project remembers the header by.
    pub fn key(&self) -> String {
        self.headings.iter().map(|heading| phrase::key(heading)).collect::<Vec<_>>().join("|")
    }

    /// What a layout calls each column. A heading that comes again is numbered.
    pub fn labels(&self) -> Vec<String> {
        let keys: Vec<String> = self.headings.iter().map(|heading| phrase::key(heading)).collect();
        let label = |(at, key): (usize, &String)| match keys[..at].iter().filter(|earlier| *earlier == key).count() {
            _ if key.is_empty() => format!("Column {}", at + 1),
            0 => self.headings[at].replace('\n', " "),
            earlier => format!("{} {}", self.headings[at], earlier + 1),
        };
        keys.iter().enumerate().map(label).collect()
    }

    fn apply(&mut self, layouts: &Layouts) {
        if layouts.kept.is_empty() && layouts.given == Layout::default() {
            return;
        }
        let layout = layouts.layout_for(&self.key());
        for (at, label) in self.labels().iter().enumerate() {
            let by_sign = || if label.starts_with("Column ") { layout.label(&self.headings[at]) } else { None };
            if let Some(meaning) = layout.label(label).or_else(by_sign) {
                self.set(at, meaning, Basis::User);
            }
        }
    }

    /// With the meaning of every column, so that later guesses cannot change one.
    pub fn to_layout(&self) -> Layout {
        let mut layout = Layout::default();
        for (label, &column) in self.labels().into_iter().zip(&self.columns) {
            layout.set(&Subject::Label(label), column);
        }
        layout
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
        self.columns.get(at) == Some(&Column::Keep) && self.doubts[at] == UNKNOWN && self.bases[at] == Basis::Heading
    }

    /// Its heading, such as "Result", often means something else.
    pub fn is_doubtful(&self, at: usize) -> bool {
        self.doubts[at] >= ONLY_IF_NO_OTHER && self.bases[at] == Basis::Heading
    }

    /// How many different things its columns mean.
    pub fn meanings(&self) -> usize {
        Column::count_meanings(&self.columns)
    }

    pub fn says_what_to_do(&self) -> bool {
        let columns = [Column::STEPS, Column::EXPECTED, Column::PRECONDITIONS, Column::Script];
        self.is_model() || columns.iter().any(|column| self.columns.contains(column))
    }

    pub fn is_of_tests(&self) -> bool {
        self.is_surely_of_tests() || (self.has(Column::ID) && self.has(Column::TITLE))
    }

    /// A list of bugs or of users has ids and titles too, among many other columns.
    pub fn is_surely_of_tests(&self) -> bool {
        let (has_id, has_title) = (self.has(Column::ID), self.has(Column::TITLE));
        if !has_id && !has_title {
            return false;
        }
        let filled = self.headings.iter().filter(|heading| !heading.is_empty()).count();
        let meanings = self.meanings();
        let is_list = has_id && has_title && 2 * meanings >= filled && !self.bases.contains(&Basis::Content);
        let has_cases = self.says_what_to_do() && (meanings >= 3 || 3 * meanings >= filled);
        self.is_own || self.is_corrected() || is_list || has_cases
    }

    /// In Runorder's own notation. A team's table of whole cases stays theirs when they name a column of needs.
    pub fn is_model(&self) -> bool {
        let mut of_the_model = (0..self.columns.len()).filter(|&at| self.columns[at].is_of_the_model());
        let has_whole_cases = || self.has(Column::TITLE) && self.has(Column::STEPS);
        of_the_model.any(|at| own_field(&self.headings[at]).is_some() || !has_whole_cases())
    }

    /// Whether `row` is this header once more. Columns that have no meaning may hold anything.
    pub fn is_repeated_in(&self, row: &Row) -> bool {
        let mut differing = (0..self.columns.len()).filter(|&at| !same(row.cell(at), &self.headings[at]));
        row.cells.len() <= self.columns.len()
            && differing.all(|at| !self.columns[at].has_meaning() && self.meanings() >= 3)
    }

    pub fn has(&self, column: Column) -> bool {
        self.columns.contains(&column)
    }

    /// It has the column, and not by a guess.
    pub fn states(&self, column: Column) -> bool {
        self.position(column).is_some_and(|at| self.bases[at] != Basis::Content)
    }

    /// Cells beyond the header are fields.
    pub fn column(&self, at: usize) -> Column {
        self.columns.get(at).copied().unwrap_or(Column::Keep)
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

    /// The filled cells of a row under `column`, the surest first and bare numbers last.
    pub fn cells<'a>(&self, row: &'a Row, column: Column) -> Vec<&'a str> {
        let mut filled: Vec<usize> =
            (0..self.columns.len()).filter(|&at| self.columns[at] == column && !row.cell(at).is_empty()).collect();
        filled.sort_by_key(|&at| (row.cell(at).parse::<f64>().is_ok(), self.doubts[at]));
        filled.into_iter().map(|at| row.cell(at)).collect()
    }

    pub fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        self.cells(row, column).first().copied().unwrap_or_default()
    }
}
