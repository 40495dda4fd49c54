//! A tester's picks in the builder are work. This carries them from one result to the next.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ResultView;
use crate::core::model::{Key, counted};
use crate::core::plan::{ClosureGroup, Picks, Solution, Suite, Technique};
use crate::core::stop::{Cancel, Stop};
use crate::error::Result;
use crate::facade::Plan;
use crate::facade::planning::change_in_words;

/// For the search under the picks of one group. It runs even after Cancel, which must not cost the tester the picks.
const LONGEST_SEARCH: Duration = Duration::from_secs(2);

/// By test id: its position in its closure group, and whether it was picked there.
type Positions = FxHashMap<Key, (usize, bool)>;

impl ResultView {
    fn positions(&self) -> Positions {
        let mut positions = Positions::default();
        for solution in self.shares.iter().map(|share| &share.plan.solution) {
            for group in solution.groups() {
                for (position, test) in group.tests().enumerate() {
                    let is_picked = group.narrowed.chosen[position].is_some();
                    positions.insert(Key::of(solution.suite.id(test)), (position, is_picked));
                }
            }
        }
        positions
    }

    pub fn count_picks(&self) -> usize {
        let groups = self.shares.iter().flat_map(|share| share.plan.solution.groups());
        groups.map(|group| group.narrowed.chosen.iter().flatten().count()).sum()
    }

    /// Whether these are just the tests that it was made from.
    pub fn is_of_tests(&self, ids: &[String]) -> bool {
        let chosen = &self.shares[0].plan.basis.suite.cases;
        let own: FxHashSet<Key> = chosen.iter().map(|case| Key::of(&case.test.id)).collect();
        ids.len() == own.len() && ids.iter().all(|id| own.contains(&Key::of(id)))
    }

    /// With the picks of `earlier`, whatever they cost here. The note says what they do, and which could not be kept.
    pub fn with_picks_of(self, earlier: &Self) -> Result<Self> {
        if earlier.count_picks() == 0 {
            return Ok(self);
        }
        let chosen = earlier.shares[0].plan.basis.suite.cases.iter();
        let ids: Vec<String> = chosen.map(|case| case.test.id.clone()).collect();
        let mut result = self.clone();
        if self.is_of_tests(&ids) {
            let positions = earlier.positions();
            let mut plans = self.plans();
            for plan in &mut plans {
                plan.solution = under_picks(&plan.solution, &positions);
            }
            result = self.with_plans(plans, |_, _| false)?;
        }
        let cost_of = |result: &Self| result.shares.iter().map(|share| share.plan.solution.cost()).sum::<i64>();
        let mut sentences = Vec::new();
        if cost_of(&result) != cost_of(&self) {
            sentences.push(format!("Keeping your picks {}.", change_in_words(cost_of(&result) - cost_of(&self))));
        }
        sentences.extend(result.lost_picks_in_words(earlier));
        result.note = if sentences.is_empty() { None } else { Some(sentences.join(" ")) };
        Ok(result)
    }

    pub(super) fn lost_picks_in_words(&self, earlier: &Self) -> Option<String> {
        let lost = earlier.count_picks().checked_sub(self.count_picks()).filter(|&lost| lost > 0)?;
        Some(format!("This order has no place for {} that you made. Undo goes back.", counted(lost, "pick")))
    }

    /// Gives `plans` those of this result's picks that their orders obey.
    pub(super) fn pass_on_picks(&self, plans: &mut [Plan]) {
        let positions = self.positions();
        for Solution { suite, setup_groups, .. } in plans.iter_mut().map(|plan| &mut plan.solution) {
            for group in setup_groups.iter_mut().flat_map(|setup_group| &mut setup_group.groups) {
                let mut picks = picks_in(group, suite, &positions);
                for (pick, &member) in picks.iter_mut().zip(&group.sequence.order) {
                    pick.take_if(|picked| *picked != member);
                }
                if picks != group.narrowed.chosen
                    && let Some(narrowed) = group.ties.with(picks)
                {
                    group.narrowed = Arc::new(narrowed);
                }
            }
        }
    }
}

/// A pin takes the place of a pick of the same test, or at the same position.
fn picks_in(group: &ClosureGroup, suite: &Suite, positions: &Positions) -> Picks {
    let mut picks = vec![None; group.problem.len()];
    for (member, &test) in group.problem.members.iter().enumerate() {
        if let Some(&(position, true)) = positions.get(&Key::of(suite.id(test)))
            && position < picks.len()
            && group.problem.rules.pins.iter().all(|&(at, pinned)| (at == position) == (pinned == member))
        {
            picks[position] = Some(member);
        }
    }
    picks
}

fn under_picks(solution: &Solution, positions: &Positions) -> Solution {
    let mut kept = solution.clone();
    for (setup_group, groups) in solution.setup_groups.iter().enumerate() {
        for (index, group) in groups.groups.iter().enumerate() {
            let picks = picks_in(group, &solution.suite, positions);
            if picks.iter().all(Option::is_none) {
                continue;
            }
            let picked = group.narrowed_to(picks.clone()).or_else(|| search_under(solution, group, picks, positions));
            if let Some(picked) = picked {
                kept = kept.with_group(setup_group, index, picked);
            }
        }
    }
    kept
}

fn search_under(solution: &Solution, group: &ClosureGroup, picks: Picks, earlier: &Positions) -> Option<ClosureGroup> {
    let stop = Stop::after(LONGEST_SEARCH, &Cancel::default());
    let mut trial = group.try_quickly(&picks, &group.sequence.order, &stop)?;
    // Another technique is to show its own result, so it gets no help from the whole search or the earlier order.
    if solution.technique == Technique::Auto && trial.best.cost > group.cost {
        let mut earlier_order = group.sequence.order.clone();
        let id_of = |member: usize| solution.suite.id(group.problem.members[member]);
        earlier_order.sort_by_cached_key(|&member| earlier.get(&Key::of(id_of(member))));
        if let Some(from_earlier) = group.try_quickly(&picks, &earlier_order, &stop)
            && from_earlier.best < trial.best
        {
            trial = from_earlier;
        }
        if trial.best.cost > group.cost {
            trial = group.try_thoroughly(&picks, trial, &stop);
        }
    }
    Some(group.in_order(&trial.best, picks))
}
