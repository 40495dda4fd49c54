//! What the page needs in order to say, from its own verdicts, what is in doubt. Its script does the rest.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::core::model::{Amount, Entry, Key, Work};
use crate::core::plan::{Guide, GuideStep};

/// The numbers are places: one for each data item on each device.
#[derive(Serialize, Default)]
pub struct Doubts {
    /// In doubt unless the test passes.
    pub touched: Vec<usize>,
    /// What it touches is an unconfirmed draft, so its failure puts everything in doubt.
    pub is_drafted: bool,
    /// No longer in doubt if it passes.
    pub settled: Vec<usize>,
    /// Counts that it may take from.
    pub shrunk: Vec<usize>,
    pub checks: Vec<Check>,
}

/// A line that shows while its place is in doubt.
#[derive(Serialize)]
pub struct Check {
    pub place: usize,
    /// For a need of at least this many, which shows no more than that; 1 for a wider name. Otherwise 0.
    pub least: u32,
    pub need: String,
    pub remedy: String,
    pub how: String,
    /// The preparation counts on it.
    pub comes_first: bool,
}

#[derive(Default)]
pub struct Places(FxHashMap<(String, Key), usize>);

impl Places {
    fn number(&mut self, entry: &Entry) -> usize {
        let new_number = self.0.len();
        *self.0.entry((entry.device.to_string(), Key::of(&entry.name))).or_insert(new_number)
    }

    pub fn doubts(&mut self, guide: &Guide, step: &GuideStep) -> Doubts {
        let mut doubts = Doubts { is_drafted: step.test.drafted, ..Doubts::default() };
        for mark in step.marks.iter().filter(|mark| !mark.is_phrase) {
            let place = self.number(&mark.want);
            doubts.touched.push(place);
            if mark.is_certain_afterwards {
                doubts.settled.push(place);
            } else if mark.may_shrink {
                doubts.shrunk.push(place);
            }
        }
        for need in &step.needs {
            // Setting a value works whatever it was before, but adding 2 of a count does not.
            if !need.is_taken_to_hold && matches!(need.remedy.work, Work::Set | Work::GetReady) {
                continue;
            }
            doubts.checks.push(Check {
                place: self.number(&need.entry),
                least: if let Amount::AtLeast(least) = need.entry.amount { least } else { need.is_wider_name.into() },
                need: guide.on_device(&need.words, &need.remedy.device),
                remedy: need.remedy.sentence(),
                how: need.remedy.how.clone(),
                comes_first: need.is_of_recipe,
            });
        }
        doubts
    }
}
