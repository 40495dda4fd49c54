//! What an import did to the ids. Sheets that were handed out before it still have the old ones.

use super::{Id, links_in};

#[derive(Debug, Clone, PartialEq)]
pub struct Renumbering {
    /// How many cycles the project had by then.
    pub cycles: usize,
    /// Each id that a test lost, with that test. The test may have been removed.
    pub old_ids: Vec<(String, Id)>,
    /// Those that no test had before.
    pub added_ids: Vec<String>,
}

links_in!(Renumbering:);
