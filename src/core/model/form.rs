//! A record as text, a cell a field. The window's forms and the sheets both go through it, so they cannot disagree.

use std::ops::{Index, IndexMut};

use crate::error::{Error, Result, refuse};

/// The fields of one kind of record.
pub trait Field: Copy + PartialEq + 'static {
    /// Every field with the name of its column, in the order of the sheets.
    const COLUMNS: &'static [(Self, &'static str)];

    fn index(self) -> usize {
        Self::COLUMNS.iter().position(|&(field, _)| field == self).expect("every field has a column")
    }

    fn column(self) -> &'static str {
        Self::COLUMNS[self.index()].1
    }

    fn named(column: &str) -> Option<Self> {
        Self::COLUMNS.iter().find(|&&(_, name)| name == column).map(|&(field, _)| field)
    }

    fn all() -> Vec<Self> {
        Self::COLUMNS.iter().map(|&(field, _)| field).collect()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Form<F> {
    cells: Vec<String>,
    fields: std::marker::PhantomData<F>,
}

/// What is wrong with a form, field by field.
pub type FieldErrors<F> = Vec<(F, Error)>;

/// A record, or what is wrong with the form that it was to be read from.
pub type FormResult<T, F> = std::result::Result<T, FieldErrors<F>>;

impl<F: Field> Default for Form<F> {
    fn default() -> Self {
        Self::filled(|_| String::new())
    }
}

impl<F: Field> Form<F> {
    pub fn filled(cell: impl Fn(F) -> String) -> Self {
        Self { cells: F::COLUMNS.iter().map(|&(field, _)| cell(field)).collect(), fields: std::marker::PhantomData }
    }

    pub fn cells(&self) -> &[String] {
        &self.cells
    }

    /// The fields whose text differs from that in `earlier`: all that an edit of a form may change.
    pub fn changed_since(&self, earlier: &Self) -> Vec<F> {
        F::all().into_iter().filter(|&field| self[field] != earlier[field]).collect()
    }
}

impl<F: Field> Index<F> for Form<F> {
    type Output = String;

    fn index(&self, field: F) -> &String {
        &self.cells[field.index()]
    }
}

impl<F: Field> IndexMut<F> for Form<F> {
    fn index_mut(&mut self, field: F) -> &mut String {
        &mut self.cells[field.index()]
    }
}

/// An empty cell is `None`.
pub fn read_optional<T>(text: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    if text.is_empty() { Ok(None) } else { parse(text).map(Some) }
}

/// An empty cell is no.
pub fn read_yes(text: &str) -> Result<bool> {
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "x" | "1" => Ok(true),
        "no" | "n" | "false" | "0" | "" => Ok(false),
        _ => refuse!("\"{text}\" is neither yes nor no"),
    }
}

/// An empty cell is 0. A spreadsheet may show 4 as 4.0.
pub fn read_whole_number(text: &str) -> Option<u32> {
    if text.is_empty() {
        return Some(0);
    }
    match text.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole.parse().ok(),
        _ => text.parse().ok(),
    }
}

pub fn yes_or_empty(yes: bool) -> String {
    if yes { "yes".into() } else { String::new() }
}

/// The first error, led by its column.
pub fn first_error<F: Field>(errors: FieldErrors<F>) -> Error {
    match errors.into_iter().next() {
        Some((field, error)) => error.prefixed(format_args!("column {}: ", field.column())),
        None => Error::new("the form cannot be read"),
    }
}
