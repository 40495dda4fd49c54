//! A test's steps as a form holds them: a table to add to, reorder and paste into.

use crate::core::model::{Millis, Step, steps, wait_in_step};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct StepRow {
    pub action: String,
    pub expected: String,
}

impl StepRow {
    pub fn is_blank(&self) -> bool {
        self.action.trim().is_empty() && self.expected.trim().is_empty()
    }
}

/// Where saving makes two tests of one.
#[derive(Debug, Clone, PartialEq)]
pub struct Split {
    /// The index of the second test's first step.
    pub at: usize,
    pub wait: String,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Steps {
    pub rows: Vec<StepRow>,
    /// How many of the first rows only bring about the needs.
    pub opening: usize,
    pub split: Option<Split>,
}

impl Steps {
    pub(super) fn of(steps: &[Step], opening: usize) -> Self {
        let row = |step: &Step| StepRow { action: step.action.clone(), expected: step.expected.clone() };
        Self { rows: steps.iter().map(row).collect(), opening: opening.min(steps.len()), split: None }
    }

    /// The lines between steps stay between the same steps.
    pub fn insert(&mut self, index: usize, row: StepRow) {
        self.rows.insert(index, row);
        for line in self.lines().filter(|line| **line > index) {
            *line += 1;
        }
    }

    pub fn remove(&mut self, index: usize) {
        self.rows.remove(index);
        for line in self.lines().filter(|line| **line > index) {
            *line -= 1;
        }
    }

    /// Takes a numbered list, a step a line, or rows of a spreadsheet. They replace a blank row, and follow any other.
    pub fn paste(&mut self, index: usize, text: &str) {
        let mut index = index.min(self.rows.len());
        match self.rows.get(index) {
            Some(row) if row.is_blank() => self.remove(index),
            Some(_) => index += 1,
            None => {}
        }
        for (offset, row) in rows_in(text).into_iter().enumerate() {
            self.insert(index + offset, row);
        }
    }

    /// For the first step that says to wait for long, from the one with this index on.
    pub(super) fn proposed_split(&self, first: usize) -> Option<Split> {
        for (index, row) in self.rows.iter().enumerate().skip(first) {
            let Some(wait) = wait_in_step(&row.action) else { continue };
            // In "Send it. Wait 30 minutes" the sending belongs to the first test.
            let first_sentence = row.action.split(['.', '\n', ';']).next().unwrap_or_default();
            let at = if index == 0 || wait_in_step(first_sentence).is_none() { index + 1 } else { index };
            if at < self.rows.len() {
                return Some(Split { at, wait: Millis::typed(wait) });
            }
        }
        None
    }

    pub(super) fn without_blanks(&self) -> Self {
        let mut filled = self.clone();
        for index in (0..self.rows.len()).rev() {
            if self.rows[index].is_blank() {
                filled.remove(index);
            }
        }
        filled
    }

    pub(super) fn to_steps(&self) -> Vec<Step> {
        let step = |row: &StepRow| Step { action: row.action.trim().into(), expected: row.expected.trim().into() };
        self.rows.iter().map(step).collect()
    }

    fn lines(&mut self) -> impl Iterator<Item = &mut usize> {
        self.split.iter_mut().map(|split| &mut split.at).chain([&mut self.opening])
    }
}

fn rows_in(text: &str) -> Vec<StepRow> {
    let mut rows = Vec::new();
    if text.contains('\t') {
        let mut table =
            csv::ReaderBuilder::new().delimiter(b'\t').has_headers(false).flexible(true).from_reader(text.as_bytes());
        for record in table.records().flatten() {
            let is_number = |cell: &&str| cell.trim_end_matches(['.', ')']).parse::<u32>().is_ok();
            let mut cells = record.iter().map(str::trim).peekable();
            cells.next_if(is_number);
            let action = cells.next().unwrap_or_default().to_owned();
            let expected: Vec<&str> = cells.filter(|cell| !cell.is_empty()).collect();
            rows.push(StepRow { action, expected: expected.join("\n") });
        }
    } else {
        let numbered = steps::read(text, "");
        let actions: Vec<&str> = match &numbered[..] {
            [_, _, ..] => numbered.iter().map(|step| step.action.as_str()).collect(),
            _ => text.lines().map(|line| line.trim().trim_start_matches("- ")).collect(),
        };
        rows.extend(actions.into_iter().map(|action| StepRow { action: action.to_owned(), expected: String::new() }));
    }
    rows.retain(|row| !row.is_blank());
    rows
}
