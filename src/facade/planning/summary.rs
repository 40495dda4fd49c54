//! Plans come in; what they save goes out, in words that claim no more than is known.

use super::Plan;
use crate::core::model::{Millis, TestCase, counted, some_of};
use crate::core::plan::Suite;
use crate::core::plan::whole_order::{Assumptions, Certainty, Figures, Round};

/// How far a plan's figures can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    NothingKnown,
    Assumed,
    BestFound,
    Proved,
}

/// A whole round of testing.
#[derive(Debug, Clone, Copy, Default)]
pub struct RoundTimes {
    pub setup: Millis,
    pub preparation: Millis,
    pub waiting: Millis,
    pub steps: Millis,
}

/// One data item whose preparation the plan changes.
#[derive(Debug, Clone)]
pub struct Saving {
    pub name: String,
    pub listed: Millis,
    pub planned: Millis,
    /// "saves 2 min", or "costs 30 s more".
    pub in_words: String,
}

#[derive(Debug, Clone)]
pub struct Summary {
    pub trust: Trust,
    /// "Saves 12 min against the listed order".
    pub headline: String,
    /// "1.8% of the whole round". Only where every time in it is registered.
    pub share_of_round: Option<String>,
    /// "Proved best", "At most 3% above the best possible" or "Rests on assumptions". Empty where nothing is known.
    pub standing: String,
    /// What would make the figures real.
    pub advice: Vec<String>,
    pub planned: RoundTimes,
    pub listed: RoundTimes,
    pub steps_are_assumed: bool,
    /// The largest first.
    pub savings: Vec<Saving>,
    pub jumps: usize,
}

impl RoundTimes {
    fn of(round: Round) -> Self {
        let Round { setup, preparation, waiting, steps } = round;
        Self { setup: Millis(setup), preparation: Millis(preparation), waiting: Millis(waiting), steps: Millis(steps) }
    }

    pub fn parts(self) -> [(&'static str, Millis); 4] {
        [("setup", self.setup), ("preparation", self.preparation), ("waiting", self.waiting), ("steps", self.steps)]
    }

    pub fn total(self) -> Millis {
        self.parts().into_iter().map(|(_, time)| time).sum()
    }
}

impl Summary {
    pub(in crate::facade) fn of(plan: &Plan, figures: &Figures) -> Self {
        let suite = &plan.solution.suite;
        let assumptions = Assumptions::of(suite);
        let steps_are_assumed = assumptions.tests_with_no_duration > 0;
        let trust = match Certainty::of(suite) {
            Certainty::NothingKnown => Trust::NothingKnown,
            Certainty::Assumed => Trust::Assumed,
            // Durations fill the waits.
            Certainty::Registered if steps_are_assumed && !suite.waits.is_empty() => Trust::Assumed,
            Certainty::Registered if plan.is_proved() => Trust::Proved,
            Certainty::Registered => Trust::BestFound,
        };
        let saved = figures.listed.total() - figures.planned.total();
        let is_exact = matches!(trust, Trust::Proved | Trust::BestFound) && !steps_are_assumed;
        let mut savings = Vec::new();
        for (name, listed, planned) in &figures.by_data {
            savings.push(Saving::new(name, *listed, *planned));
        }
        if figures.listed.waiting != figures.planned.waiting {
            savings.push(Saving::new("Waiting", figures.listed.waiting, figures.planned.waiting));
            savings.sort_by_key(|saving| saving.planned.0 - saving.listed.0);
        }
        Self {
            trust,
            headline: headline(trust, saved, plan.solution.jumps()),
            share_of_round: if is_exact && saved > 0 { Some(share_of(saved, figures.listed.total())) } else { None },
            standing: match trust {
                Trust::NothingKnown => String::new(),
                Trust::Assumed => "Rests on assumptions".into(),
                Trust::Proved | Trust::BestFound => standing(plan.solution.cost(), plan.solution.bound()),
            },
            advice: advice(trust, &assumptions),
            planned: RoundTimes::of(figures.planned),
            listed: RoundTimes::of(figures.listed),
            steps_are_assumed,
            savings,
            jumps: plan.solution.jumps(),
        }
    }
}

impl Saving {
    fn new(name: &str, listed: i64, planned: i64) -> Self {
        Self {
            name: name.to_owned(),
            listed: Millis(listed),
            planned: Millis(planned),
            in_words: change_in_words(planned - listed),
        }
    }
}

/// "saves 2 min", "costs 30 s more" or "costs the same".
pub fn change_in_words(change: i64) -> String {
    match change {
        ..0 => format!("saves {}", Millis(-change)),
        0 => "costs the same".into(),
        1.. => format!("costs {} more", Millis(change)),
    }
}

fn headline(trust: Trust, saved: i64, jumps: usize) -> String {
    match (trust, saved) {
        (Trust::NothingKnown, _) => "Nothing is known yet about what these tests need".into(),
        (_, 0) if jumps == 0 => "Keep the listed order".into(),
        (_, 0) => "Takes as long as the listed order".into(),
        (Trust::Assumed, 1..) => format!("May save {} against the listed order", Millis(saved)),
        (Trust::Assumed, ..0) => format!("May take {} longer than the listed order", Millis(-saved)),
        (_, 1..) => format!("Saves {} against the listed order", Millis(saved)),
        (_, ..0) => format!("Takes {} longer than the listed order", Millis(-saved)),
    }
}

/// Rounded down.
fn share_of(saved: i64, round: i64) -> String {
    let tenths = i128::from(saved) * 1000 / i128::from(round);
    match tenths {
        0 => "under 0.1% of the whole round".into(),
        1..100 => format!("{}.{}% of the whole round", tenths / 10, tenths % 10),
        _ => format!("{}% of the whole round", tenths / 10),
    }
}

/// The distance from the bound is rounded up. From a tenth on it is a time, since 85% of very little would only alarm.
pub fn standing(cost: i64, bound: i64) -> String {
    let tenths = (1000.0 * (cost - bound) as f64 / bound as f64).ceil();
    match cost - bound {
        0 => "Proved best".into(),
        gap if 10 * gap >= bound => format!("At most {} above the best possible", Millis(gap)),
        _ => format!("At most {}% above the best possible", tenths / 10.0),
    }
}

fn advice(trust: Trust, assumed: &Assumptions) -> Vec<String> {
    let mut advice = Vec::new();
    if trust == Trust::NothingKnown {
        advice.push("Say what each test needs and leaves, or have that drafted, and plan again.".into());
        return advice;
    }
    if assumed.phrases > 0 {
        let phrases = counted(assumed.phrases, "precondition");
        advice.push(format!(
            "Survey the {phrases} that nobody has read. Until then their tests move only for a clear gain."
        ));
    }
    if assumed.drafted_tests > 0 {
        advice.push(format!(
            "Confirm the draft of {}, in the review or by a run.",
            counted(assumed.drafted_tests, "test")
        ));
    }
    if !assumed.untimed_data.is_empty() {
        advice.push(format!("Time these, or let a run measure them: {}.", some_of(&assumed.untimed_data)));
    }
    if assumed.tests_with_no_duration > 0 {
        let tests = counted(assumed.tests_with_no_duration, "test");
        advice.push(format!("Give {tests} a duration: each counts as {} of the round.", TestCase::ASSUMED_DURATION));
    }
    advice
}

/// For tests that are shared out, where no single plan has them all.
pub(in crate::facade) fn first_advice(suite: &Suite) -> Option<String> {
    advice(Trust::Assumed, &Assumptions::of(suite)).into_iter().next()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{plan, project, request};

    fn summary(sheets: &[&str]) -> Summary {
        let plan = plan(&project(sheets), &request()).unwrap();
        Summary::of(&plan, &Figures::of(&plan.solution))
    }

    const TESTS: &str = "id,needs,duration\nA,User = a,10 min\nB,User = b,10 min\nC,User = a,10 min\n";

    #[test]
    fn a_saving_is_minutes_and_their_share_of_the_whole_round() {
        let summary = summary(&[TESTS, "name,kind,add\nUser,setting,60\n"]);
        assert_eq!(summary.headline, "Saves 1 min against the listed order");
        assert_eq!(summary.share_of_round.as_deref(), Some("3.0% of the whole round"));
        assert_eq!((summary.standing.as_str(), summary.savings[0].name.as_str()), ("Proved best", "User"));
    }

    #[test]
    fn assumed_times_give_no_percentage_and_no_proof() {
        let summary = summary(&[TESTS]);
        assert_eq!((summary.trust, summary.share_of_round), (Trust::Assumed, None));
        assert!(summary.headline.starts_with("May save") && summary.advice[0].contains("User"));
    }

    #[test]
    fn a_wide_gap_to_the_bound_is_a_time() {
        assert_eq!(standing(370_000, 200_000), "At most 2 min 50 s above the best possible");
        assert_eq!(standing(204_000, 200_000), "At most 2% above the best possible");
    }

    #[test]
    fn tests_with_no_needs_prove_nothing() {
        let summary = summary(&["id,description,duration\nA,One,60\nB,Two,60\n"]);
        assert_eq!((summary.trust, summary.standing.as_str()), (Trust::NothingKnown, ""));
    }
}
