//! How much a plan depends on each data item, and on each entry of a test.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::review::ClaimAt;
use super::stakes;
use crate::core::model::{Key, Millis, Project, Task, TestCase};
use crate::core::plan::{Conditions, Guide, Solution};
use crate::error::Result;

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
    /// The entries that the saving rests on, each with its part of it. The largest is first.
    pub by_entry: Vec<(ClaimAt, Millis)>,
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
    pub fn of(accepted: &Project, planned: &Solution) -> Result<Self> {
        let listed = Solution { setup_groups: planned.setup_groups_as_listed(), ..planned.clone() };
        let mut backwards = listed.orders();
        for order in &mut backwards {
            order.reverse();
            *order = listed.suite.as_listed(order);
        }
        let mut impact = Self::default();
        let as_planned = guide_of(accepted, planned)?;
        impact.add(as_planned.steps().flat_map(|step| &step.tasks), |spent| &mut spent.planned);
        if as_planned.setup_groups.len() > 1 {
            let setups = as_planned.setup_groups.iter().flat_map(|group| &group.setups);
            impact.add(setups.filter(|task| !task.value.is_empty()), |spent| &mut spent.switching);
        }
        let as_listed = guide_of(accepted, &listed)?;
        impact.add(as_listed.steps().flat_map(|step| &step.tasks), |spent| &mut spent.listed);
        let guide = guide_of(accepted, &listed.rearranged(&backwards))?;
        impact.add(guide.steps().flat_map(|step| &step.tasks), |spent| &mut spent.reversed);
        impact.by_entry = stakes::of_entries(accepted, &as_listed, &as_planned, &impact);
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
