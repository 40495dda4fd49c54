//! Lists of names that users have typed in more than one way.

use rustc_hash::FxHashMap;

use crate::core::model::Key;

/// Names in the order and the spelling in which they were first met.
#[derive(Default)]
pub struct Names {
    pub list: Vec<String>,
    indices: FxHashMap<Key, usize>,
}

impl Names {
    /// Adds the name if it is new.
    pub fn index_of(&mut self, name: &str) -> usize {
        let index = *self.indices.entry(Key::of(name)).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push(name.trim().to_owned());
        }
        index
    }
}
