//! What could not be read of a project's files. It stands on the screen and in every report until it is whole or dismissed.

use std::path::PathBuf;

use super::{Id, Project, links_in};
use crate::core::random::fingerprint;

#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// The same on every computer, and another once the damage is another.
    pub id: Id,
    pub sentence: String,
    /// The conflicted copy of the project that it is about.
    pub copy: Option<PathBuf>,
}

impl Problem {
    /// `state` is a checksum of what is wrong.
    pub fn new(cause: &str, state: u32) -> Self {
        let id = Id(fingerprint(crc32fast::hash(cause.as_bytes()).into(), state.into()) as u64);
        Self { id, sentence: format!("{cause}, so results may be missing."), copy: None }
    }
}

/// The lead has seen a problem and goes on without what was lost. It has the problem's id.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Dismissal;

links_in!(Dismissal:);

/// Says in the project file that there is a team folder.
///
/// That folder holds a dismissal of [`Self::PROBLEM`], so the problem shows wherever the file goes without it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct TeamFolderMark;

links_in!(TeamFolderMark:);

impl TeamFolderMark {
    /// Both are fixed, so that two computers write the same records.
    pub const ID: Id = Id(0x7465_616d_0000_0001);
    pub const PROBLEM: Id = Id(0x7465_616d_0000_0002);
}

impl Project {
    /// Those that nobody has dismissed.
    pub fn open_problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| self.dismissals.get(problem.id).is_none())
    }
}
