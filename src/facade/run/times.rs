//! The times that runs have measured, beside the registered ones, and the edit that accepts them.

use crate::core::execution::run::learn::{self, Estimate, Timed};
use crate::core::model::{Millis, counted};
use crate::facade::{Edit, ProjectView};

#[derive(Debug, Clone)]
pub struct LearnedTime {
    pub name: String,
    /// Which of its times: "preparing", say.
    pub what: &'static str,
    pub registered: Option<Millis>,
    pub time: Millis,
    pub spread: Millis,
    pub samples: usize,
    estimate: Estimate,
}

impl LearnedTime {
    pub fn is_in_use(&self) -> bool {
        self.registered == Some(self.time)
    }
}

impl ProjectView {
    /// For one tester, or for the team if `tester` is empty.
    pub fn learned_times(&self, tester: &str) -> Vec<LearnedTime> {
        let mut times = Vec::new();
        for estimate in learn::estimates(self.project(), tester) {
            let what = match estimate.timed {
                Timed::Add => "preparing",
                Timed::Remove => "removing one",
                Timed::Clear => "clearing",
                Timed::Duration => "its steps",
            };
            let Estimate { registered, time, spread, samples, .. } = estimate;
            times.push(LearnedTime { name: estimate.name.clone(), what, registered, time, spread, samples, estimate });
        }
        times
    }
}

impl Edit {
    pub fn accept_times<'a>(times: impl IntoIterator<Item = &'a LearnedTime>) -> Self {
        let estimates: Vec<Estimate> = times.into_iter().map(|time| time.estimate.clone()).collect();
        Self::new(format!("accept {}", counted(estimates.len(), "time")), move |transaction| {
            learn::accept(transaction, &estimates);
            Ok(None)
        })
    }
}
