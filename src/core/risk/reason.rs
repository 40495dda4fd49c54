//! Why a test has the chance of failing that it has.

use std::fmt;

use crate::core::model::counted;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reason {
    NeighbourFailsNow { id: String },
    SectionFailsNow { failures: usize },
    Changed { word: String },
    Failed { failures: u32, runs: u32 },
    FailedLongAgo,
    New,
    NeverFailed { runs: u32 },
    SectionFailed,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NeighbourFailsNow { id } => write!(out, "next to {id}, which failed in this cycle"),
            Self::SectionFailsNow { failures } => {
                write!(out, "{} of its section failed in this cycle", counted(*failures, "test"))
            }
            Self::Changed { word } => write!(out, "the change mentions “{word}”"),
            Self::Failed { runs: 1, .. } => write!(out, "failed the one time that it was run"),
            Self::Failed { failures, runs } => write!(out, "failed {failures} of the last {runs} times"),
            Self::FailedLongAgo => write!(out, "failed long ago"),
            Self::New => write!(out, "never run before"),
            Self::NeverFailed { runs: 1 } => write!(out, "passed the one time that it was run"),
            Self::NeverFailed { runs } => write!(out, "passed all {runs} times"),
            Self::SectionFailed => write!(out, "others in its section have failed"),
        }
    }
}
