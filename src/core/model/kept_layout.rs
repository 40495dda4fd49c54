//! What a team has taught Runorder about its own files.

use super::{Named, links_in};

#[derive(Debug, Clone, PartialEq)]
pub struct KeptLayout {
    /// The header or the source that it is for.
    pub key: String,
    /// As in a layout's file.
    pub json: String,
}

links_in!(KeptLayout:);

impl Named for KeptLayout {
    fn name(&self) -> &str {
        &self.key
    }
}
