//! Gives each different bench, or set of clocks, a number, so that a table of situations has small keys.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Numbered {
    rows: Vec<Box<[i64]>>,
    numbers: FxHashMap<Box<[i64]>, u32>,
}

impl Numbered {
    pub fn number(&mut self, row: &[i64]) -> u32 {
        if let Some(&number) = self.numbers.get(row) {
            return number;
        }
        let number = self.rows.len() as u32;
        self.rows.push(row.into());
        self.numbers.insert(row.into(), number);
        number
    }

    pub fn row(&self, number: u32) -> &[i64] {
        &self.rows[number as usize]
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }
}
