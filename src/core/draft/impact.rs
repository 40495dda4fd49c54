//! The project as it would be with its draft accepted comes in; how much its plan depends on each data item goes out.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::core::model::{Key, Millis, Project, TestCase};
use crate::core::plan::{Conditions, Guide, Options, Search, Solution, Technique, compile};
use crate::core::stop::Cancel;
use crate::error::Result;

/// Enough to tell the items that matter from those that do not.
const SEARCH_TIME: Duration = Duration::from_millis(300);

/// The time that is spent on preparing something, in the listed order and in a planned one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spent {
    pub listed: Millis,
    pub planned: Millis,
}

#[derive(Debug, Clone, Default)]
pub struct Impact {
    pub whole: Spent,
    pub by_item: FxHashMap<Key, Spent>,
}

impl Spent {
    /// Negative where the plan spends more.
    pub fn saving(self) -> Millis {
        Millis(self.listed.0 - self.planned.0)
    }

    /// What rides on the item being right: a wrong one bends the order for a saving or a cost that is not there.
    pub fn at_stake(self) -> Millis {
        self.listed.max(self.planned)
    }
}

impl Impact {
    pub fn of(accepted: &Project) -> Result<Self> {
        let tests: Vec<Arc<TestCase>> = accepted.tests.values().cloned().collect();
        let suite = Arc::new(compile(accepted, &tests, &Conditions::default())?);
        let search = Search::new(suite, Options { technique: Technique::Auto, seed: 1, pins: Vec::new() })?;
        search.run(SEARCH_TIME, &Cancel::default())?;
        let planned = search.glimpse();
        let listed = Solution { setup_groups: planned.setup_groups_as_listed(), ..planned.clone() };
        let mut impact = Self::default();
        for (item, time) in times_by_item(accepted, &listed)? {
            impact.whole.listed = impact.whole.listed + time;
            impact.by_item.entry(item).or_default().listed = time;
        }
        for (item, time) in times_by_item(accepted, &planned)? {
            impact.whole.planned = impact.whole.planned + time;
            impact.by_item.entry(item).or_default().planned = time;
        }
        Ok(impact)
    }

    pub fn of_item(&self, name: &str) -> Spent {
        self.by_item.get(&Key::of(name)).copied().unwrap_or_default()
    }
}

fn times_by_item(project: &Project, solution: &Solution) -> Result<FxHashMap<Key, Millis>> {
    let tests: Vec<Arc<TestCase>> = solution.tests().cloned().collect();
    let guide = Guide::replay(project, &tests, &solution.placed(), &Conditions::default())?;
    let setups = guide.setup_groups.iter().flat_map(|group| &group.setups);
    let mut times: FxHashMap<Key, Millis> = FxHashMap::default();
    for task in guide.steps().flat_map(|step| &step.tasks).chain(setups) {
        let time = times.entry(Key::of(&task.data)).or_default();
        *time = *time + task.time;
    }
    Ok(times)
}
