//! Which test covers which item or reveals which fault, and what each test costs, in every layout that people keep.

mod costs;
#[cfg(test)]
mod fuzz;
mod layouts;
mod lcov;
mod marks;
#[cfg(test)]
mod tests;

use std::hash::Hash;
use std::path::Path;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::core::input;
use crate::core::model::{Key, counted, limits, some_of};
use crate::error::{At, Result, refuse};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Matrix {
    /// Their rows from 1, where the file names none.
    pub tests: Vec<String>,
    is_named: bool,
    /// An LCOV file had covered lines that it gave to no test.
    has_stray_lines: bool,
    /// For each test its items. All rows have one length.
    pub rows: Vec<FixedBitSet>,
}

impl Matrix {
    /// A file, or a folder of LCOV files.
    pub fn read(path: &Path) -> Result<Self> {
        if path.is_dir() { lcov::read_folder(path) } else { text_of(path).and_then(|text| Self::parse(&text)) }
            .at(path.display())
    }

    pub fn parse(text: &str) -> Result<Self> {
        let matrix = if lcov::is_lcov(text) {
            lcov::read(text)?
        } else if let Some(layout) = marks::find(text) {
            marks::read(text, &layout)?
        } else {
            layouts::read(text)?
        };
        if matrix.tests.is_empty() {
            refuse!("it holds no tests");
        }
        check_once(&matrix.tests)?;
        Ok(matrix)
    }

    pub fn of_named<I: Hash + Eq>(
        tests: impl IntoIterator<Item = (String, impl IntoIterator<Item = I>)>,
    ) -> Result<Self> {
        let mut growing = Growing::default();
        for (name, items) in tests {
            let row = growing.add_test(Some(name))?;
            for item in items {
                growing.cover(row, item)?;
            }
        }
        Ok(growing.finish())
    }

    /// What may have been misread.
    pub fn doubt(&self) -> Option<String> {
        if self.has_stray_lines {
            return Some("the lines after an empty TN: belong to no test, and were left out".into());
        }
        // Where tests have no names, a stray line break at the end of the file cannot be told from a test.
        let empty = self.rows.iter().rev().take_while(|row| row.is_clear()).count();
        if self.is_named || empty == 0 {
            return None;
        }
        Some(format!("the matrix ends in {} with no items; an empty line counts as a test", counted(empty, "test")))
    }

    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, FixedBitSet::len)
    }

    /// The items that any of `tests` covers.
    pub fn covered_by(&self, tests: impl IntoIterator<Item = usize>) -> FixedBitSet {
        let mut covered = FixedBitSet::with_capacity(self.width());
        for test in tests {
            covered.union_with(&self.rows[test]);
        }
        covered
    }

    pub fn covered(&self) -> FixedBitSet {
        self.covered_by(0..self.rows.len())
    }

    /// Another matrix of the same tests, with its rows in this one's order.
    pub fn read_beside(&self, path: &Path) -> Result<Self> {
        let other = Self::read(path)?;
        let rows =
            self.join(other.is_named.then_some(&other.tests), other.rows, FixedBitSet::is_clear).at(path.display())?;
        Ok(Self { tests: self.tests.clone(), is_named: self.is_named, has_stray_lines: other.has_stray_lines, rows })
    }

    pub fn read_costs(&self, path: &Path) -> Result<Vec<f64>> {
        text_of(path).and_then(|text| costs::read(&text, self)).at(path.display())
    }

    /// Puts `values` in the order of the tests: by name if they have names, and otherwise by row.
    fn join<T>(
        &self,
        names: Option<&Vec<String>>,
        mut values: Vec<T>,
        is_blank: impl Fn(&T) -> bool,
    ) -> Result<Vec<T>> {
        let Some(names) = names else {
            while values.len() > self.tests.len() && values.pop_if(|last| is_blank(last)).is_some() {}
            if values.len() != self.tests.len() {
                let (rows, tests) = (counted(values.len(), "row"), counted(self.tests.len(), "test"));
                refuse!("it has {rows}, and the coverage matrix has {tests}; an empty line of a matrix is a test too");
            }
            return Ok(values);
        };
        check_once(names)?;
        let mut by_name: FxHashMap<Key, T> = names.iter().map(|name| Key::of(name)).zip(values).collect();
        let missing: Vec<&String> = self.tests.iter().filter(|name| !by_name.contains_key(&Key::of(name))).collect();
        let joined = self.tests.iter().filter_map(|name| by_name.remove(&Key::of(name))).collect();
        let unknown: Vec<&String> = names.iter().filter(|name| by_name.contains_key(&Key::of(name))).collect();
        let faults = [
            ("it lacks these tests of the coverage matrix", missing),
            ("the coverage matrix lacks these of its tests", unknown),
        ];
        let faults: Vec<_> = faults
            .iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(what, names)| format!("{what}: {}", some_of(names)))
            .collect();
        if faults.is_empty() { Ok(joined) } else { refuse!("{}", faults.join("; and ")) }
    }
}

fn text_of(path: &Path) -> Result<String> {
    let text = input::decode(&input::bytes_of(path)?).into_owned();
    if text.contains('\0') {
        refuse!("it is not text");
    }
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

fn check_once(names: &[String]) -> Result<()> {
    let mut seen = rustc_hash::FxHashSet::default();
    for name in names {
        if !seen.insert(Key::of(name)) {
            refuse!("the test {name} stands twice");
        }
    }
    Ok(())
}

/// A matrix whose items get their columns as they are met.
struct Growing<I> {
    matrix: Matrix,
    columns: FxHashMap<I, usize>,
    width: usize,
}

impl<I> Default for Growing<I> {
    fn default() -> Self {
        Self { matrix: Matrix::default(), columns: FxHashMap::default(), width: 0 }
    }
}

impl<I: Hash + Eq> Growing<I> {
    /// Gives its row.
    fn add_test(&mut self, name: Option<String>) -> Result<usize> {
        let row = self.matrix.rows.len();
        limits::at_most(row + 1, limits::TESTS, "tests")?;
        self.matrix.is_named |= name.is_some();
        self.matrix.tests.push(name.unwrap_or_else(|| (row + 1).to_string()));
        self.matrix.rows.push(FixedBitSet::new());
        self.widen(self.width)?;
        self.matrix.rows[row].grow(self.width);
        Ok(row)
    }

    fn widen(&mut self, width: usize) -> Result<()> {
        self.width = width;
        limits::at_most(width, limits::MATRIX_ITEMS, "items in a matrix")?;
        limits::at_most(width * self.matrix.rows.len(), limits::MATRIX_CELLS, "cells in a matrix, tests times items")
    }

    /// Gives the item's column.
    #[inline]
    fn cover(&mut self, row: usize, item: I) -> Result<usize> {
        let column = *self.columns.entry(item).or_insert(self.width);
        if column == self.width {
            self.widen(column + 1)?;
        }
        self.matrix.rows[row].grow_and_insert(column);
        Ok(column)
    }

    fn finish(mut self) -> Matrix {
        for row in &mut self.matrix.rows {
            row.grow(self.width);
        }
        self.matrix
    }
}
