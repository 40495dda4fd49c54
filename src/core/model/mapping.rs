//! What a team has told Runorder about the columns of its own files.

use super::{Named, links_in};

/// The meanings that the user gave the columns of one header.
#[derive(Debug, Clone, PartialEq)]
pub struct Mapping {
    /// The header's cells, joined.
    pub header: String,
    pub columns: Vec<String>,
}

links_in!(Mapping:);

impl Named for Mapping {
    fn name(&self) -> &str {
        &self.header
    }
}
