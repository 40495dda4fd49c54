//! The project as it would be with its draft accepted comes in; how much its plan depends on each data item goes out.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::core::model::{Key, Millis, Project, Task, TestCase};
use crate::core::plan::{Conditions, Guide, Options, Search, Solution, Technique, compile};
use crate::core::stop::Cancel;
use crate::error::Result;

/// Enough to tell the items that matter from those that do not.
const SEARCH_TIME: Duration = Duration::from_millis(300);

/// The time that is spent on preparing one item, in three orders.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spent {
    planned: Millis,
    listed: Millis,
    /// It shows what the other two orders both owe to a test that makes the item before it is needed.
    reversed: Millis,
    /// For a flag that parts the tests into setup groups.
    switching: Millis,
}

#[derive(Debug, Clone, Default)]
pub struct Impact {
    pub by_item: FxHashMap<Key, Spent>,
}

impl Spent {
    /// Negative where the plan spends more than the listed order.
    pub fn saving(self) -> Millis {
        Millis(self.listed.0 - self.planned.0)
    }

    /// How much its time depends on the order. What costs the same in any order bends none, however wrong it is.
    pub fn at_stake(self) -> Millis {
        let most = self.planned.max(self.listed).max(self.reversed);
        let least = self.planned.min(self.listed).min(self.reversed);
        Millis(most.0 - least.0) + self.switching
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
        let mut backwards = listed.orders();
        for order in &mut backwards {
            order.reverse();
            *order = listed.suite.as_listed(order);
        }
        let mut impact = Self::default();
        let guide = guide_of(accepted, &planned)?;
        impact.add(guide.steps().flat_map(|step| &step.tasks), |spent| &mut spent.planned);
        if guide.setup_groups.len() > 1 {
            let setups = guide.setup_groups.iter().flat_map(|group| &group.setups);
            impact.add(setups.filter(|task| !task.value.is_empty()), |spent| &mut spent.switching);
        }
        let guide = guide_of(accepted, &listed)?;
        impact.add(guide.steps().flat_map(|step| &step.tasks), |spent| &mut spent.listed);
        let guide = guide_of(accepted, &listed.rearranged(&backwards))?;
        impact.add(guide.steps().flat_map(|step| &step.tasks), |spent| &mut spent.reversed);
        Ok(impact)
    }

    fn add<'a>(&mut self, tasks: impl Iterator<Item = &'a Task>, sum_of: fn(&mut Spent) -> &mut Millis) {
        for task in tasks {
            let sum = sum_of(self.by_item.entry(Key::of(&task.data)).or_default());
            *sum = *sum + task.time;
        }
    }

    pub fn of_item(&self, name: &str) -> Spent {
        self.by_item.get(&Key::of(name)).copied().unwrap_or_default()
    }

    pub fn saving(&self) -> Millis {
        self.by_item.values().map(|spent| spent.saving()).sum()
    }
}

fn guide_of(project: &Project, solution: &Solution) -> Result<Guide> {
    let tests: Vec<Arc<TestCase>> = solution.tests().cloned().collect();
    Guide::replay(project, &tests, &solution.placed(), &Conditions::default())
}
