//! Guesses what columns mean from what their cells hold, where the headings do not say.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::grid::{Row, SAMPLED_ROWS};
use crate::core::exchange::read::header::{Basis, Header};
use crate::core::exchange::read::results::words::status;
use crate::core::exchange::read::step_cells::has_steps_label;
use crate::core::exchange::read::text::{pattern, words};
use crate::core::model::{TestField, step_list};

/// Only the start of a cell is looked at.
const SAMPLED_BYTES: usize = 2_000;

/// The filled cells of one column.
pub struct Cells<'a>(Vec<&'a str>);

impl<'a> Cells<'a> {
    /// Leaves out section rows, and the header where it comes again.
    pub fn of(header: &Header, below: &'a [Row], at: usize) -> Self {
        let rows = below.iter().take(SAMPLED_ROWS).filter(|row| row.filled().count() > 1);
        let cells = rows.map(|row| row.cell(at)).filter(|cell| !cell.is_empty() && *cell != header.headings[at]);
        Self(cells.map(|cell| &cell[..cell.floor_char_boundary(SAMPLED_BYTES)]).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    fn share(&self, fits: impl Fn(&str) -> bool) -> f64 {
        self.0.iter().filter(|cell| fits(cell)).count() as f64 / self.len().max(1) as f64
    }

    pub fn most(&self, fits: impl Fn(&str) -> bool) -> bool {
        self.share(fits) >= 0.5
    }

    pub fn nearly_all(&self, fits: impl Fn(&str) -> bool) -> bool {
        self.share(fits) >= 0.9
    }

    fn distinct(&self) -> usize {
        self.0.iter().collect::<FxHashSet<_>>().len()
    }

    fn distinct_share(&self) -> f64 {
        self.distinct() as f64 / self.len().max(1) as f64
    }

    /// A value may stand on several rows in a run, as an id does beside each step.
    pub fn are_unique(&self) -> bool {
        let mut runs = self.0.clone();
        runs.dedup();
        (runs.len() > 1 || self.len() == 1) && Self(runs).distinct_share() >= 0.9
    }

    /// A few short texts that come again and again, such as the names of sections.
    fn are_kinds(&self) -> bool {
        self.distinct_share() < 0.25 && self.nearly_all(|cell| step_list::items(cell).len() == 1)
    }

    fn are_sentences(&self) -> bool {
        self.most(|cell| words(cell) >= 3)
    }

    fn mean_lines(&self) -> usize {
        100 * self.0.iter().map(|cell| step_list::items(cell).len()).sum::<usize>() / self.len().max(1)
    }
}

/// `TC-12`, `LIB_01` or `C7`.
pub fn is_code(cell: &str) -> bool {
    static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\pL[\pL\d_./-]{0,24} ?\d+[a-z]?$"));
    CODE.is_match(cell)
}

/// `3`, `3.` or `2.1`.
pub fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit()) && cell.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ')')
}

fn is_numbered(cell: &str) -> bool {
    step_list::opening_number(cell).is_some_and(|(_, rest)| rest.contains(char::is_alphabetic))
}

pub fn guess(header: &mut Header, below: &[Row]) {
    let cells: Vec<Cells> = (0..header.columns.len()).map(|at| Cells::of(header, below, at)).collect();
    let mut guesser = Guesser { header, cells };
    guesser.mend_headings();
    guesser.find_title_under_summary();
    if guesser.header.is_model() || guesser.header.is_own {
        return;
    }
    // Each guess leans on those before it.
    guesser.guess(Column::ID, Guesser::id);
    guesser.guess(Column::STEPS, Guesser::listed_steps);
    guesser.guess(Column::STEPS, Guesser::steps_beside_their_numbers);
    guesser.guess(Column::TITLE, Guesser::title);
    guesser.guess(Column::STEPS, Guesser::steps_before_results);
    guesser.guess(Column::EXPECTED, Guesser::expected);
    guesser.guess(Column::PRECONDITIONS, Guesser::preconditions);
    guesser.find_step_numbers();
}

struct Guesser<'a> {
    header: &'a mut Header,
    cells: Vec<Cells<'a>>,
}

impl Guesser<'_> {
    fn guess(&mut self, column: Column, find: fn(&Self) -> Option<usize>) {
        if self.header.position(column).is_none()
            && let Some(at) = find(self)
        {
            self.header.set(at, column, Basis::Content);
        }
    }

    /// "Step" may only number the steps, and "Result" may be a verdict.
    fn mend_headings(&mut self) {
        let is_verdict = |cell: &str| status(cell).is_some() || !cell.contains(char::is_alphanumeric);
        let is_word = |cell: &str| words(cell) <= 1;
        let are_kinds = |cells: &Cells, header: &Header| {
            const MOST_KINDS: usize = 4;
            let mut of_steps = self.cells.iter().zip(&header.columns).filter(|(_, column)| **column == Column::STEPS);
            let has_longer = of_steps.any(|(other, _)| other.len() >= cells.len() && !other.most(is_word));
            has_longer && cells.nearly_all(is_word) && cells.distinct() <= MOST_KINDS
        };
        for (at, cells) in self.cells.iter().enumerate() {
            match self.header.columns[at] {
                _ if self.header.bases[at] == Basis::User => {}
                // "Test" may head the tests' numbers.
                Column::TITLE if !self.header.has(Column::ID) && cells.nearly_all(is_number) => {
                    self.header.columns[at] = Column::ID;
                    if let Some(summary) = self.header.position(Column::SUMMARY) {
                        self.header.columns[summary] = Column::TITLE;
                    }
                }
                Column::EXPECTED if self.header.is_doubtful(at) && cells.most(is_verdict) => {
                    self.header.columns[at] = Column::Keep;
                }
                _ if self.header.is_model() => {}
                Column::STEPS if cells.nearly_all(is_number) => self.header.columns[at] = Column::StepNumber,
                // Such as "Do" and "Check".
                Column::STEPS if are_kinds(cells, self.header) => self.header.columns[at] = Column::Keep,
                _ => {}
            }
        }
    }

    /// In Jira "Summary" is the title and "Description" the longer text. In Runorder's sheet it is the other way round.
    fn find_title_under_summary(&mut self) {
        let (Some(summary), Some(description)) = (self.header.named("summary"), self.header.named("description"))
        else {
            return;
        };
        let bytes = |at: usize| self.cells[at].0.iter().map(|cell| cell.len()).sum::<usize>();
        let is_swapped = self.header.columns[description] == Column::TITLE
            && self.cells[summary].len() >= self.cells[description].len()
            && (bytes(summary) < bytes(description) || self.cells[summary].len() > self.cells[description].len());
        if is_swapped && !self.header.is_model() && !self.header.is_corrected() {
            self.header.columns.swap(summary, description);
            self.header.is_own = false;
        }
    }

    /// Just before the steps, with a number that starts again in each case.
    fn find_step_numbers(&mut self) {
        if let Some(at) = self.header.position(Column::STEPS).and_then(|steps| steps.checked_sub(1))
            && self.header.columns[at] == Column::Keep
            && self.header.bases[at] == Basis::Heading
            && self.cells[at].nearly_all(is_number)
            && self.header.position(Column::TITLE).is_some_and(|title| self.cells[title].len() < self.cells[at].len())
        {
            self.header.columns[at] = Column::StepNumber;
        }
    }

    fn open(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.cells.len()).filter(|&at| self.header.is_open(at) && self.cells[at].len() > 0)
    }

    /// Short unique codes near the left edge. Bare numbers count only in the very first column.
    fn id(&self) -> Option<usize> {
        const LEFT_EDGE: usize = 3;
        let first = self.cells.iter().position(|cells| cells.len() > 0)?;
        let titles = self.header.position(Column::TITLE).map_or(0, |at| self.cells[at].len());
        let could_be =
            |at: &usize| *at < first + LEFT_EDGE && self.cells[*at].are_unique() && 2 * self.cells[*at].len() > titles;
        let mut codes = self.open().filter(could_be).filter(|&at| self.cells[at].nearly_all(is_code));
        // Where a row has all steps of a case, a code that several rows share is that of their scenario.
        let has_whole_cases =
            self.cells.iter().any(|cells| cells.most(|cell| is_numbered(cell) && cell.contains('\n')));
        let by_code =
            if has_whole_cases { codes.rev().max_by_key(|&at| self.cells[at].distinct()) } else { codes.next() };
        by_code.or_else(|| self.open().filter(could_be).find(|&at| at == first && self.cells[at].nearly_all(is_number)))
    }

    /// Numbered lines. Preconditions and results may be numbered too, but have fewer.
    fn listed_steps(&self) -> Option<usize> {
        if self.header.has(Column::Script) {
            return None;
        }
        let end = self.header.position(Column::EXPECTED).unwrap_or(self.cells.len());
        let is_summary =
            |at: usize| self.header.columns[at] == Column::SUMMARY && self.header.bases[at] == Basis::Heading;
        let candidates = || (0..self.cells.len()).filter(|&at| self.header.is_open(at) || is_summary(at));
        let labelled = candidates().find(|&at| self.cells[at].most(has_steps_label));
        let numbered =
            candidates().filter(|&at| at < end && self.cells[at].most(is_numbered) && !self.cells[at].are_kinds());
        labelled.or_else(|| numbered.rev().max_by_key(|&at| self.cells[at].mean_lines()))
    }

    /// "Step" may be merged over the numbers and the text beside them.
    fn steps_beside_their_numbers(&self) -> Option<usize> {
        let numbers = self.header.position(Column::StepNumber)?;
        let at = self.open().find(|&at| at > numbers)?;
        let is_under_same_heading = self.header.headings[numbers + 1..=at].iter().all(String::is_empty);
        if is_under_same_heading && self.cells[at].most(|cell| words(cell) >= 1) { Some(at) } else { None }
    }

    /// The first text that differs from case to case; failing that, from one group of cases to the next.
    fn title(&self) -> Option<usize> {
        /// A narrow cell may be broken by hand.
        const MOST_LINES: usize = 2;
        let steps = self.header.position(Column::STEPS);
        let end = steps.or(self.header.position(Column::EXPECTED)).unwrap_or(self.cells.len());
        let is_list = |cell: &str| cell.contains('\n') && (is_numbered(cell) || cell.lines().count() > MOST_LINES);
        let is_title = |cell: &str| words(cell) >= 2 && !is_list(cell);
        let candidates =
            || self.open().filter(|&at| at < end && self.cells[at].are_unique() && self.cells[at].most(is_title));
        let ids = self.header.position(Column::ID).map_or(0, |at| self.cells[at].distinct());
        let is_telling = |at: &usize| 2 * self.cells[*at].distinct() > ids;
        let feature = self.header.position(Column::Field(TestField::Feature));
        let feature = feature.filter(|&at| ids > 0 && self.header.bases[at] == Basis::Heading && is_telling(&at));
        // "Acceptance criteria" before the steps, with the results behind them.
        let results = self.header.position(Column::EXPECTED).filter(|&at| self.header.bases[at] == Basis::Heading);
        let criteria = results.filter(|&at| at < end && self.header.columns[end..].contains(&Column::EXPECTED));
        candidates().find(is_telling).or(feature).or(criteria).or(candidates().next())
    }

    fn steps_before_results(&self) -> Option<usize> {
        if self.header.has(Column::Script) {
            return None;
        }
        let results = self.header.position(Column::EXPECTED)?;
        let title = self.header.position(Column::TITLE)?;
        self.open().rfind(|&at| {
            title < at && at < results && self.cells[at].most(|cell| words(cell) >= 2) && !self.cells[at].are_kinds()
        })
    }

    fn expected(&self) -> Option<usize> {
        let steps = self.header.position(Column::STEPS)?;
        self.open().find(|&at| {
            let cells = &self.cells[at];
            let is_filled = 2 * cells.len() > self.cells[steps].len();
            at > steps && is_filled && cells.distinct_share() > 0.5 && cells.most(|cell| words(cell) >= 2)
        })
    }

    /// Sentences that repeat, before the steps. A name of a section repeats too, but stands before the title.
    fn preconditions(&self) -> Option<usize> {
        let steps = self.header.position(Column::STEPS)?;
        let start = if self.header.has(Column::TITLE) { Column::TITLE } else { Column::ID };
        let start = self.header.position(start)?;
        self.open().rfind(|&at| {
            let cells = &self.cells[at];
            start < at && at < steps && cells.are_sentences() && cells.distinct_share() < 1.0
        })
    }
}
