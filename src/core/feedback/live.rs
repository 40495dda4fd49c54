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
    /// The ids of the tests in play.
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

impl Live {
    pub fn of(project: &Project) -> Self {
        let records: Vec<_> = project.rounds.iter().map(|(id, round)| (id, round.clone())).collect();
        let mut by_plan: FxHashMap<&str, Vec<&String>> = FxHashMap::default();
        for (run, step) in project.run_steps.values().filter_map(|step| Some((project.runs.get(step.run)?, step))) {
            by_plan.entry(&run.plan).or_default().extend(&step.outcome.defects);
        }
        let found = |group: &FeedbackGroup| {
            let all = group.defects.iter().chain(by_plan.get(group.plan.as_str()).into_iter().flatten().copied());
            all.map(|id| (Key::of(id), id.clone())).collect::<BTreeMap<_, _>>().into_values().collect()
        };
        let defects: Vec<Vec<Vec<String>>> =
            records.iter().map(|(_, round)| round.groups.iter().map(found).collect()).collect();
        let known_defects = defects.iter().flatten().flatten().map(|id| Key::of(id)).collect::<FxHashSet<_>>().len();
        // A test that has been removed leaves the rounds.
        let played: FxHashSet<Key> = records
            .iter()
            .flat_map(|(_, round)| &round.groups)
            .flat_map(|group| &group.tests)
            .map(|id| Key::of(id))
            .collect();
        let tests: Vec<String> =
            project.tests.names().filter(|id| played.contains(&Key::of(id))).map(String::from).collect();
        let index: FxHashMap<Key, usize> = tests.iter().map(|id| Key::of(id)).zip(0..).collect();
        let numbered = |group: &FeedbackGroup| {
            let mut tests: Vec<usize> = group.tests.iter().filter_map(|id| index.get(&Key::of(id)).copied()).collect();
            tests.sort_unstable();
            tests
        };
        let round = |((_, record), defects): (&(Id, Arc<FeedbackRound>), &Vec<Vec<String>>)| Round {
            groups: record.groups.iter().map(numbered).collect(),
            rates: defects.iter().map(|found| found.len() as f64 / known_defects.max(1) as f64).collect(),
        };
        Self { rounds: records.iter().zip(&defects).map(round).collect(), records, tests, defects, known_defects }
    }

    /// The round to come. Its groups name plans that no run has used.
    pub fn next(&self, project: &Project, first: Opening) -> Result<FeedbackRound> {
        let Opening { tests, groups, strategy, seed } = self.records.first().map_or(first, |(_, round)| Opening {
            tests: self.tests.clone(),
            groups: round.groups.len(),
            strategy: Strategy::named(&round.strategy),
            seed: round.seed,
        });
        check_groups(tests.len(), groups)?;
        let group = |(members, number): (Vec<usize>, usize)| {
            let name = format!("Round {}, group {number}", self.rounds.len() + 1);
            let mut names = (1..).map(|again| if again == 1 { name.clone() } else { format!("{name} ({again})") });
            let plan =
                names.find(|name| project.runs.values().all(|run| run.plan != name.as_str())).unwrap_or_default();
            FeedbackGroup {
                tests: members.into_iter().map(|test| tests[test].as_str().into()).collect(),
                plan: plan.into(),
                defects: Vec::new(),
            }
        };
        let groups =
            strategy.next_groups(tests.len(), groups, &self.rounds, seed).into_iter().zip(1..).map(group).collect();
        Ok(FeedbackRound { strategy: strategy.name().into(), seed, groups })
    }
}
