//! Rounds on a project's own tests: their view, and the edits that add to them.

use std::time::Duration;

use super::Strategy;
use crate::core::feedback::best_of;
use crate::core::feedback::live::{Live, Opening};
use crate::core::model::{FeedbackRound, Id, cell};
use crate::error::Result;
use crate::facade::planning::{Planning, put_plans};
use crate::facade::{Cancel, Edit, ProjectView, Request};

/// For planning all its groups.
pub const TIME_FOR_A_ROUND: Duration = Duration::from_secs(4);

/// How the first round is made. Later ones follow it.
#[derive(Debug, Clone)]
pub struct FirstRound {
    /// Empty for all tests.
    pub suite: String,
    pub groups: usize,
    pub strategy: Strategy,
}

#[derive(Debug, Clone)]
pub struct GroupView {
    pub tests: Vec<String>,
    pub plan: String,
    pub rate: f64,
    /// Typed for the group, or recorded in its runs.
    pub defects: Vec<String>,
    pub typed_defects: String,
}

#[derive(Debug, Clone, Default)]
pub struct LiveView {
    pub rounds: Vec<(Id, Vec<GroupView>)>,
    pub strategy: Strategy,
    pub known_defects: usize,
    /// The round and the group with the highest rate.
    pub best: Option<(usize, usize)>,
}

impl ProjectView {
    pub fn live_rounds(&self) -> LiveView {
        let live = Live::of(self.project());
        let mut rounds = Vec::new();
        for (round, (id, record)) in live.records.iter().enumerate() {
            let mut groups = Vec::new();
            for (index, group) in record.groups.iter().enumerate() {
                groups.push(GroupView {
                    tests: live.rounds[round].groups[index].iter().map(|&test| live.tests[test].clone()).collect(),
                    plan: group.plan.to_string(),
                    rate: live.rounds[round].rates[index],
                    defects: live.defects[round][index].clone(),
                    typed_defects: cell::write_names(&group.defects),
                });
            }
            rounds.push((*id, groups));
        }
        let strategy = live.records.first().map(|(_, round)| Strategy::named(&round.strategy)).unwrap_or_default();
        LiveView { rounds, strategy, known_defects: live.known_defects, best: best_of(&live.rounds) }
    }

    /// The edit that adds the next round, with a plan of least preparation for each group.
    pub fn next_round(&self, first: &FirstRound, cancel: &Cancel) -> Result<Edit> {
        let project = self.project();
        let in_play = project.tests.values().filter(|test| first.suite.is_empty() || test.is_in_suite(&first.suite));
        let opening = Opening {
            tests: in_play.map(|test| test.id.clone()).collect(),
            groups: first.groups,
            strategy: first.strategy,
            seed: rand::random::<u32>().into(),
        };
        let round = Live::of(project).next(project, opening)?;
        let mut plans = Vec::new();
        for group in &round.groups {
            let request =
                Request { tests: group.tests.iter().map(ToString::to_string).collect(), ..Request::default() };
            let plan = Planning::new(self, &request)?.run(TIME_FOR_A_ROUND / round.groups.len() as u32, cancel)?;
            plans.push(plan.to_saved(&group.plan));
        }
        Ok(Edit::new("propose a round", move |transaction| {
            put_plans(transaction, plans);
            Ok(Some(transaction.put(None, round)))
        }))
    }
}

impl Edit {
    pub fn type_defects(round: Id, group: usize, text: &str) -> Self {
        let defects = cell::read_ids(text);
        Self::new("record defects", move |transaction| {
            let Some(mut record) = transaction.rounds.get(round).map(|record| FeedbackRound::clone(record)) else {
                return Ok(None);
            };
            if let Some(group) = record.groups.get_mut(group) {
                group.defects = defects;
            }
            Ok(Some(transaction.put(Some(round), record)))
        })
    }
}
