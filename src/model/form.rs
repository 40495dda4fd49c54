//! A record as text, a cell a field. The window's forms, the sheets and the project file all go through it.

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
}

#[derive(Debug, Clone, PartialEq)]
pub struct Form<F> {
    cells: Vec<String>,
    fields: std::marker::PhantomData<F>,
}

/// What is wrong with a form, field by field.
pub type Faults<F> = Vec<(F, Error)>;

impl<F: Field> Default for Form<F> {
    fn default() -> Self {
        Self { cells: vec![String::new(); F::COLUMNS.len()], fields: std::marker::PhantomData }
    }
}

impl<F: Field> Form<F> {
    pub fn filled(cell: impl Fn(F) -> String) -> Self {
        Self { cells: F::COLUMNS.iter().map(|&(field, _)| cell(field)).collect(), ..Self::default() }
    }

    pub fn cells(&self) -> &[String] {
        &self.cells
    }

    pub fn reader(&self) -> FormReader<'_, F> {
        FormReader { form: self, faults: Vec::new() }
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

/// Reads every field even after a bad one, so that all are marked at once.
pub struct FormReader<'a, F> {
    form: &'a Form<F>,
    faults: Faults<F>,
}

impl<F: Field> FormReader<'_, F> {
    pub fn text(&self, field: F) -> String {
        self.form[field].trim().to_owned()
    }

    pub fn required(&mut self, field: F) -> String {
        if self.form[field].trim().is_empty() {
            self.fault(field, format!("the {} is missing", field.column()));
        }
        self.text(field)
    }

    /// `None` where the cell is empty or bad.
    pub fn read<T>(&mut self, field: F, parse: impl FnOnce(&str) -> Result<T>) -> Option<T> {
        let text = Some(self.form[field].trim()).filter(|text| !text.is_empty())?;
        parse(text).map_err(|error| self.faults.push((field, error))).ok()
    }

    pub fn yes(&mut self, field: F) -> Option<bool> {
        self.read(field, |text| match text.to_lowercase().as_str() {
            "yes" | "y" | "true" | "x" | "1" => Ok(true),
            "no" | "n" | "false" | "0" => Ok(false),
            _ => refuse!("\"{text}\" is neither yes nor no"),
        })
    }

    pub fn fault(&mut self, field: F, why: impl std::fmt::Display) {
        self.faults.push((field, Error::new(why)));
    }

    pub fn finish<T>(self, record: T) -> std::result::Result<T, Faults<F>> {
        if self.faults.is_empty() { Ok(record) } else { Err(self.faults) }
    }
}

pub fn yes_or_empty(yes: bool) -> String {
    if yes { "yes".into() } else { String::new() }
}

/// The first fault as one message.
pub fn first_fault<F: Field>(faults: Faults<F>) -> Error {
    let first = faults.first().map(|(field, why)| format!("column {}: {why}", field.column()));
    Error::new(first.unwrap_or_default())
}
