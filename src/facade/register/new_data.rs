//! Data that a form is the first to name. Its times come in as typed, and it is added with the form's record.

use std::collections::BTreeMap;

use super::open_form::{Checked, in_column};
use crate::core::model::{Data, Id, Key, Kind, Link, Millis, Transaction};
use crate::error::{At, Result};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct TypedTimes {
    pub add: String,
    pub remove: String,
}

impl TypedTimes {
    /// An empty time is assumed, as in the sheets.
    fn data(&self, name: &str, kind: Kind) -> Result<Data> {
        let mut data = Data::assumed(name, kind);
        if !self.add.trim().is_empty() {
            data.add = Millis::parse(&self.add, Millis::SECOND).at(name)?;
            data.assumed = false;
        }
        if self.remove.trim().is_empty() {
            data.remove_is_assumed = kind == Kind::Count;
        } else {
            data.remove = Millis::parse(&self.remove, Millis::SECOND).at(name)?;
        }
        Ok(data)
    }
}

/// Holds only the times that are typed, so that a form is not changed by being looked at.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct NewTimes(BTreeMap<Key, (String, TypedTimes)>);

impl NewTimes {
    /// Where its errors are shown.
    pub const COLUMN: &str = "times";

    pub fn get(&self, name: &str) -> TypedTimes {
        self.0.get(&Key::of(name)).map(|(_, times)| times.clone()).unwrap_or_default()
    }

    pub fn set(&mut self, name: &str, times: TypedTimes) {
        if times == TypedTimes::default() {
            self.0.remove(&Key::of(name));
        } else {
            self.0.insert(Key::of(name), (name.to_owned(), times));
        }
    }

    pub fn keep_only(&mut self, is_shown: impl Fn(&str) -> bool) {
        self.0.retain(|_, (name, _)| is_shown(name));
    }

    pub(super) fn check(&self) -> Checked<()> {
        for (name, times) in self.0.values() {
            in_column(Self::COLUMN, times.data(name, Kind::Count))?;
        }
        Ok(())
    }

    pub(super) fn add_unless_listed(&self, transaction: &mut Transaction, data: &Link<Data>, kind: Kind) -> Result<()> {
        if transaction.data.linked(data).is_none() && transaction.data.named(data).is_none() {
            transaction.put(None, self.get(data).data(data, kind)?);
        }
        Ok(())
    }

    pub(super) fn add_for_test(&self, transaction: &mut Transaction, test: Id) -> Result<()> {
        let Some(test) = transaction.tests.get(test).cloned() else { return Ok(()) };
        for (_, data, kind) in test.named_data() {
            self.add_unless_listed(transaction, data, kind)?;
        }
        Ok(())
    }
}
