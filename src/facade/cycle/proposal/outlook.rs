//! What a planned cycle holds, what it leaves out, and what it is expected to find.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::choice::{BuildChoice, Chosen};
use super::{Proposal, Trial};
use crate::core::execution::ledger::{CycleVerdicts, Failure, open_failures};
use crate::core::execution::release::failures;
use crate::core::model::{Id, Millis, Project, TestCase, counted, some_of};
use crate::core::risk::{self, Candidates, Estimate, Evidence};
use crate::facade::cycle::Listing;

/// Each point is hours of testing, of all testers together, and the failures expected by then.
pub struct Forecast {
    pub by_risk: Vec<[f64; 2]>,
    pub as_listed: Vec<[f64; 2]>,
    pub this_cycle: [f64; 2],
}

/// Tests are known by their indices in the project's list.
pub(super) struct Outlook<'a> {
    pub project: &'a Project,
    pub cycles: &'a [CycleVerdicts],
    pub choice: &'a BuildChoice,
    pub chosen: Chosen,
    pub estimates: Vec<Estimate>,
    pub evidence: Evidence,
}

impl Outlook<'_> {
    pub fn proposal(&self, trial: Trial, time_box: Option<Millis>) -> Proposal {
        let planned: FxHashSet<Id> = trial.executions.iter().filter_map(|(test, _)| *test).collect();
        let mut kept = Vec::new();
        let mut left_out = Vec::new();
        for (index, (id, _)) in self.project.tests.iter().enumerate() {
            if planned.contains(&id) {
                kept.push(index);
            } else if self.chosen.all.contains(&id) {
                left_out.push(index);
            }
        }
        let testers = trial.shared.plans.iter().filter(|plan| !plan.order().is_empty()).count();
        let (tests, testers) = (counted(kept.len(), "test"), counted(testers, "tester"));
        let answer = format!("{tests}, done in {} by {testers}.", trial.finish.rounded());

        let mut remarks = Vec::new();
        let not_chosen = self.project.tests.len() - kept.len() - left_out.len();
        remarks.extend(on_what_is_left_out(left_out.len(), not_chosen));
        remarks.extend(self.on_retests(&planned, &trial));
        let untimed = kept.iter().filter(|&&test| self.evidence.tests[test].duration.is_none()).count();
        if untimed > 0 {
            let assumed = TestCase::ASSUMED_DURATION;
            remarks.push(format!("A duration of {assumed} is assumed for {}.", counted(untimed, "test")));
        }
        if left_out.len() + not_chosen > 0 {
            // A time box that holds all the chosen tests has chosen nothing.
            let time = if left_out.is_empty() { None } else { Some(self.duration_of(&kept)) };
            remarks.extend(self.on_the_past(time));
        }
        Proposal {
            answer,
            remarks,
            forecast: self.forecast(&kept, &left_out),
            kept: self.listing(kept),
            left_out: self.listing(left_out),
            shared: trial.shared,
            time_box,
        }
    }

    /// The failures that stay open even if the whole cycle passes.
    fn on_retests(&self, planned: &FxHashSet<Id>, trial: &Trial) -> Vec<String> {
        let mut remarks = Vec::new();
        let not_retested = failures::to_retest(self.project, self.cycles).difference(planned).count();
        if not_retested > 0 {
            remarks.push(format!("Failed or blocked, and not retested: {}.", counted(not_retested, "test")));
        }
        let mut elsewhere = BTreeSet::new();
        for Failure { test, environment, .. } in open_failures(self.project, self.cycles) {
            if planned.contains(&test) && !trial.executions.contains(&(Some(test), environment)) {
                elsewhere.extend(self.project.tests.get(test).map(|test| &test.id));
            }
        }
        if !elsewhere.is_empty() {
            remarks.push(format!(
                "These stay open even if they pass, since they failed in another environment: {}.",
                some_of(elsewhere)
            ));
        }
        remarks
    }

    fn has_verdicts(&self) -> bool {
        self.evidence.past_cycles.iter().any(|cycle| !cycle.is_empty())
    }

    fn duration_of(&self, tests: &[usize]) -> Millis {
        tests.iter().map(|&test| self.evidence.tests[test].duration()).sum()
    }

    /// `time` is for the tests' own steps, where a time box leaves some out.
    fn on_the_past(&self, time: Option<Millis>) -> Option<String> {
        let candidates = Candidates {
            is_in_scope: self.project.tests.iter().map(|(id, _)| self.chosen.in_scope.contains(&id)).collect(),
            adds_failed: self.choice.retests,
            adds_new: self.choice.adds_new_and_changed,
        };
        let past = risk::backtest(&self.evidence, &candidates, time.unwrap_or(Millis(i64::MAX)))?;
        let (cycles, failures) = (counted(past.cycles, "past cycle"), counted(past.failures, "failure"));
        let mut remark =
            format!("In {cycles}, choosing like this would have found {} of {failures}", past.found_by_risk);
        if time.is_some() {
            remark += &format!(", and the same time in listed order {}", past.found_as_listed);
        }
        Some(remark + ".")
    }

    fn forecast(&self, kept: &[usize], left_out: &[usize]) -> Option<Forecast> {
        if !self.has_verdicts() {
            return None;
        }
        let curve = |order: &[usize]| {
            let mut points = vec![[0.0, 0.0]];
            for &test in order {
                let [hours, failures] = points[points.len() - 1];
                let own_hours = self.duration_of(&[test]).seconds() / Millis::HOUR.seconds();
                points.push([hours + own_hours, failures + self.estimates[test].chance]);
            }
            points
        };
        let mut tests = [kept, left_out].concat();
        tests.sort_unstable();
        let as_listed = curve(&tests);
        let urgency = |test: usize| self.estimates[test].chance / (self.duration_of(&[test]).0 + 1) as f64;
        tests.sort_by(|&one, &other| urgency(other).total_cmp(&urgency(one)));
        Some(Forecast { by_risk: curve(&tests), as_listed, this_cycle: curve(kept)[kept.len()] })
    }

    fn listing(&self, mut tests: Vec<usize>) -> Listing {
        tests.sort_by(|&one, &other| self.estimates[other].chance.total_cmp(&self.estimates[one].chance));
        let mut rows = Vec::new();
        for index in tests {
            let (test, estimate) = (&self.evidence.tests[index], &self.estimates[index]);
            let chance = if self.has_verdicts() { estimate.percent() } else { String::new() };
            rows.push(vec![test.id.clone(), test.description.clone(), chance, estimate.why()]);
        }
        Listing { note: String::new(), headings: vec!["Test", "Title", "May fail", "Why"], rows }
    }
}

fn on_what_is_left_out(without_time: usize, not_chosen: usize) -> Option<String> {
    let reasons = match (without_time, not_chosen) {
        (0, 0) => return None,
        (_, 0) => format!("{without_time} for lack of time"),
        (0, _) => format!("{not_chosen} not chosen"),
        _ => format!("{without_time} for lack of time, and {not_chosen} not chosen"),
    };
    Some(format!("Left out: {reasons}."))
}
