//! Rounds on a project, where a group's rate is over the defects that testers have recorded so far.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Round, Strategy, check_groups};
use crate::core::model::{FeedbackGroup, FeedbackRound, Id, Key, Project};
use crate::error::Result;

#[derive(Debug, Clone, Default)]
pub struct Live {
    pub records: Vec<(Id, Arc<FeedbackRound>)>,
    /// The ids of the tests in play. One that has been removed leaves the rounds.
    pub tests: Vec<String>,
    pub rounds: Vec<Round>,
    /// By round and group: typed, or recorded in a run of the group's plan.
    pub defects: Vec<Vec<Vec<String>>>,
    pub known_defects: usize,
}

/// How the first round is made. Later ones follow it.
#[derive(Debug, Clone)]
pub struct Opening {
    pub tests: Vec<String>,
    pub groups: usize,
    pub strategy: Strategy,
    pub seed: u64,
}

fn defects_by_plan(project: &Project) -> FxHashMap<&str, Vec<&String>> {
    let mut defects: FxHashMap<&str, Vec<&String>> = FxHashMap::default();
    for step in project.run_steps.values() {
        if let Some(run) = project.runs.get(step.run) {
            defects.entry(&run.plan).or_default().extend(&step.outcome.defects);
        }
    }
    defects
}

impl Live {
    pub fn of(project: &Project) -> Self {
        let mut live =
            Self { records: project.rounds.iter().map(|(id, round)| (id, round.clone())).collect(), ..Self::default() };
        let recorded = defects_by_plan(project);
        let distinct_defects = |group: &FeedbackGroup| {
            let all = group.defects.iter().chain(recorded.get(group.plan.as_str()).into_iter().flatten().copied());
            all.map(|id| (Key::of(id), id.clone())).collect::<BTreeMap<_, _>>().into_values().collect()
        };
        live.defects =
            project.rounds.values().map(|round| round.groups.iter().map(distinct_defects).collect()).collect();
        live.known_defects =
            live.defects.iter().flatten().flatten().map(|id| Key::of(id)).collect::<FxHashSet<_>>().len();

        let groups = project.rounds.values().flat_map(|round| &round.groups);
        let played: FxHashSet<Id> = groups.flat_map(|group| &group.tests).filter_map(|test| test.id()).collect();
        let mut number_of: FxHashMap<Id, usize> = FxHashMap::default();
        for (id, test) in project.tests.iter().filter(|(id, _)| played.contains(id)) {
            number_of.insert(id, live.tests.len());
            live.tests.push(test.id.clone());
        }
        for (record, defects) in project.rounds.values().zip(&live.defects) {
            let mut round = Round { groups: Vec::new(), rates: Vec::new() };
            for (group, found) in record.groups.iter().zip(defects) {
                let mut tests: Vec<usize> =
                    group.tests.iter().filter_map(|test| number_of.get(&test.id()?).copied()).collect();
                tests.sort_unstable();
                round.groups.push(tests);
                round.rates.push(found.len() as f64 / live.known_defects.max(1) as f64);
            }
            live.rounds.push(round);
        }
        live
    }

    /// The round to come. Its groups name plans that no run has used.
    pub fn next(&self, project: &Project, mut opening: Opening) -> Result<FeedbackRound> {
        if let Some((_, first)) = self.records.first() {
            let strategy = Strategy::named(&first.strategy);
            opening = Opening { tests: self.tests.clone(), groups: first.groups.len(), strategy, seed: first.seed };
        }
        let Opening { tests, groups, strategy, seed } = opening;
        check_groups(tests.len(), groups)?;
        let mut round = FeedbackRound { strategy: strategy.name().into(), seed, groups: Vec::new() };
        for members in strategy.next_groups(tests.len(), groups, &self.rounds, seed) {
            let name = format!("Round {}, group {}", self.rounds.len() + 1, round.groups.len() + 1);
            round.groups.push(FeedbackGroup {
                tests: members.into_iter().map(|test| tests[test].as_str().into()).collect(),
                plan: unused_name(project, &name).into(),
                defects: Vec::new(),
            });
        }
        Ok(round)
    }
}

fn unused_name(project: &Project, wanted: &str) -> String {
    let mut name = wanted.to_owned();
    let mut attempt = 1;
    while project.runs.values().any(|run| run.plan == name.as_str()) {
        attempt += 1;
        name = format!("{wanted} ({attempt})");
    }
    name
}
