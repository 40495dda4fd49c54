//! Plans for several testers, or for a time box.

use std::sync::Arc;

use super::{Plan, Request};
use crate::core::model::{Millis, TestCase, counted, limits};
use crate::core::plan::Sharing;
use crate::core::plan::share::{Limits, sections};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};
use crate::facade::ProjectView;

#[derive(Debug, Clone, PartialEq)]
pub struct Team {
    pub testers: usize,
    /// Of the first testers. The others are known by number.
    pub names: Vec<String>,
    /// The time that each has.
    pub budget: Option<Millis>,
    pub repeats_prerequisites: bool,
}

#[derive(Debug, Clone)]
pub struct Shared {
    pub(in crate::facade) left_out: Vec<Arc<TestCase>>,
    pub team: Team,
    pub plans: Vec<Plan>,
    /// Every way to share was weighed.
    pub is_exact: bool,
    pub notices: Vec<String>,
}

impl Team {
    pub fn name_of(&self, tester: usize) -> String {
        self.names.get(tester).cloned().unwrap_or_else(|| format!("Tester {}", tester + 1))
    }
}

impl Shared {
    pub fn finish(&self) -> Millis {
        Millis(self.plans.iter().map(|plan| plan.solution.whole_time()).max().unwrap_or(0))
    }

    pub fn left_out(&self) -> Vec<&str> {
        self.left_out.iter().map(|test| test.id.as_str()).collect()
    }

    /// Where one tester has much more to do than another, and tests that must stay together are the cause.
    pub fn why_uneven(&self) -> Option<String> {
        /// Within this share of the longest, the testers count as even.
        const EVEN: f64 = 0.85;
        let times: Vec<i64> = self.plans.iter().map(|plan| plan.solution.whole_time()).collect();
        let longest = (0..times.len()).max_by_key(|&tester| times[tester])?;
        let shortest = *times.iter().min()?;
        if shortest as f64 >= EVEN * times[longest] as f64 {
            return None;
        }
        let suite = &self.plans[longest].solution.suite;
        let together = suite.largest_linked_set();
        let time = Millis(together.iter().map(|&test| suite.duration(test)).sum());
        let name = self.team.name_of(longest);
        let limits = Limits::of(&self.plans[longest].basis.suite);
        if let Some((limit, limited_time)) = limits.heaviest_in(suite)
            && limited_time >= time.0.max((times[longest] - shortest) / 2)
        {
            let (why, time) = (limit.in_words(), Millis(limited_time));
            return Some(format!("The split is uneven because {why}: {name} has {time} of the tests that name it."));
        }
        if time.0 < times[longest] - shortest {
            if self.team.budget.is_none() && sections::has_several(&self.plans[longest].basis.suite) {
                return Some(format!(
                    "The split is uneven: sections are kept whole, and no split was found that finishes {}% sooner.",
                    sections::MOST_DELAY_IN_PERCENT
                ));
            }
            return Some(format!("The split is uneven: no split was found that lets {name} finish sooner."));
        }
        if let [only] = together[..] {
            return Some(format!("The split is uneven because {} alone takes {time}.", suite.id(only)));
        }
        let tests = counted(together.len(), "test");
        let mut why = format!("The split is uneven because \"after\" or a cluster holds {tests} ({time}) with {name}");
        why += &format!(", from {} on.", suite.id(together[0]));
        if !self.team.repeats_prerequisites {
            why += " Letting each tester repeat prerequisites may even it out.";
        }
        Some(why)
    }
}

impl ProjectView {
    /// Splits the tests among the team, and keeps each tester within the budget.
    pub fn share(&self, request: &Request, team: &Team, cancel: &Cancel) -> Result<Shared> {
        if !(1..=limits::TESTERS).contains(&team.testers) {
            refuse!(OverLimit: "the limit is 1 to {} testers", limits::TESTERS);
        }
        if !request.pins.is_empty() {
            refuse!(
                "a pin is a place in a closure group, and those change when tests are shared or left out: plan without pins"
            );
        }
        let basis = Arc::new(request.look_up_for(self.project(), team.budget)?);
        let suite = &basis.suite;
        let sharing = Sharing {
            testers: team.testers,
            budget: team.budget.map(|budget| budget.0),
            repeats_prerequisites: team.repeats_prerequisites,
        };
        let shares = sharing.share(suite, &basis.options, &basis.tie_break, request.time_limit, cancel)?;
        let mut notices = suite.notices.clone();
        let untimed = suite.cases.iter().filter(|case| case.test.duration.is_none()).count();
        if untimed > 0 {
            notices.push(format!(
                "A duration of {} is assumed for {}.",
                TestCase::ASSUMED_DURATION,
                counted(untimed, "test")
            ));
        }
        Ok(Shared {
            team: team.clone(),
            is_exact: shares.is_exact,
            left_out: shares.left_out.iter().map(|&test| suite.cases[test].test.clone()).collect(),
            plans: shares.lanes.into_iter().map(|solution| Plan { basis: basis.clone(), solution }).collect(),
            notices,
        })
    }
}
