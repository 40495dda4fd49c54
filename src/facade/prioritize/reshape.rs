//! Reshaping a plan by hand.

use std::sync::Arc;
use std::time::Duration;

use super::{GroupKey, ResultView, TieChoice};
use crate::core::model::{Millis, counted};
use crate::core::plan::share::Transfer;
use crate::core::plan::whole_order::{self, TieBreak};
use crate::core::plan::{Options, Search, Solution};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};
use crate::facade::planning::change_in_words;

/// The tester is waiting, with the order in front of them.
const LONGEST_REPLANNING: Duration = Duration::from_secs(3);

/// Some tests of one share, by their positions in rising order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    pub share: usize,
    pub positions: Vec<usize>,
}

/// The place in front of the test that now stands at `before`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Gap {
    pub share: usize,
    pub before: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GapPrice {
    Free,
    Saves(Millis),
    Costs(Millis),
    Forbidden(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Earlier,
    Later,
}

#[derive(Debug, Clone)]
pub enum Reshape {
    Move(Block, Gap),
    /// To the nearest gap that the rules allow.
    Nudge(Block, Direction),
    LockAndPlan(Block),
    Unlock(Block),
    /// In the share with this index.
    Tie(usize, GroupKey, TieChoice),
}

impl Block {
    fn first(&self) -> usize {
        self.positions[0]
    }

    fn end(&self) -> usize {
        self.positions[self.positions.len() - 1] + 1
    }

    pub fn stays_in_place_at(&self, gap: Gap) -> bool {
        let is_in_one_piece = self.end() - self.first() == self.positions.len();
        gap.share == self.share && is_in_one_piece && (self.first()..=self.end()).contains(&gap.before)
    }
}

impl GapPrice {
    /// `more` is what the move costs wherever it ends.
    fn of(gap: whole_order::Gap, more: i64) -> Self {
        let why = match gap {
            whole_order::Gap::Price(price) if price + more < 0 => return Self::Saves(Millis(-price - more)),
            whole_order::Gap::Price(price) if price + more > 0 => return Self::Costs(Millis(price + more)),
            whole_order::Gap::Price(_) => return Self::Free,
            whole_order::Gap::BreaksAfter => "a test would come before one that it must run after",
            whole_order::Gap::SplitsCluster => "that would split a cluster",
            whole_order::Gap::ClashesWithFlags => "that setup group wants a flag at another value",
            whole_order::Gap::PartsAWait => "a test must stay in the setup group of the one that it waits for",
        };
        Self::Forbidden(why.to_owned())
    }
}

impl ResultView {
    fn solution(&self, share: usize) -> &Solution {
        &self.shares[share].plan.solution
    }

    fn transfer(&self, block: &Block, to: usize) -> Result<Transfer> {
        let may_repeat = self.team.as_ref().is_some_and(|team| team.shared.team.repeats_prerequisites);
        let whole = &self.shares[to].plan.basis.suite;
        whole.transfer(self.solution(block.share), &block.positions, self.solution(to), may_repeat)
    }

    /// By share and gap: what dropping `block` there adds to the work of all.
    pub fn gap_prices(&self, block: &Block) -> Vec<Vec<GapPrice>> {
        (0..self.shares.len()).map(|share| self.prices_in(share, block)).collect()
    }

    fn prices_in(&self, share: usize, block: &Block) -> Vec<GapPrice> {
        let gaps = self.shares[share].rows.len() + 1;
        if share == block.share {
            return self
                .solution(share)
                .gaps_for(&block.positions)
                .into_iter()
                .map(|gap| GapPrice::of(gap, 0))
                .collect();
        }
        match self.transfer(block, share) {
            Ok(Transfer { source, target, arrivals }) => {
                let before = self.solution(block.share).whole_time() + self.solution(share).whole_time();
                let more = source.whole_time() + target.whole_time() - before;
                target.gaps_for(&arrivals).into_iter().take(gaps).map(|gap| GapPrice::of(gap, more)).collect()
            }
            Err(why) => vec![GapPrice::Forbidden(why.to_string()); gaps],
        }
    }

    /// Gives a name for the step of undo too.
    pub fn reshaped(&self, reshape: &Reshape, cancel: &Cancel) -> Result<(String, Self)> {
        let mut plans = self.plans();
        let mut locks: Vec<_> = self.shares.iter().map(|share| share.locked_ids()).collect();
        let ids_in = |block: &Block| -> Vec<&str> {
            block.positions.iter().map(|&position| self.shares[block.share].rows[position].id.as_str()).collect()
        };
        let name_of = |block: &Block| match ids_in(block)[..] {
            [only] => only.to_owned(),
            _ => counted(block.positions.len(), "test"),
        };
        let label = match reshape {
            Reshape::Nudge(block, direction) => return self.reshaped(&self.nudge(block, *direction)?, cancel),
            Reshape::Move(block, gap) => {
                for (share, solution) in self.moved(block, *gap)? {
                    plans[share].solution = solution;
                }
                format!("move {}", name_of(block))
            }
            Reshape::LockAndPlan(block) => {
                locks[block.share].extend(ids_in(block));
                plans[block.share].solution =
                    self.planned_around(block.share, |id| locks[block.share].contains(id), cancel)?;
                format!("lock {}", name_of(block))
            }
            Reshape::Unlock(block) => {
                for id in ids_in(block) {
                    locks[block.share].remove(id);
                }
                format!("unlock {}", name_of(block))
            }
            Reshape::Tie(share, key, choice) => {
                let group = choice.applied_to(self.shares[*share].group(*key), cancel)?;
                plans[*share].solution = self.solution(*share).with_group(key.setup_group, key.index, group);
                "choose a sequence".to_owned()
            }
        };
        let is_in_the_builder = matches!(reshape, Reshape::Tie(..));
        if !is_in_the_builder {
            self.pass_on_picks(&mut plans);
        }
        let mut result = self.with_plans(plans, |share, id| locks[share].contains(id))?;
        if !is_in_the_builder {
            result.note = result.lost_picks_in_words(self);
        }
        let work_in = |result: &Self| result.shares.iter().map(|share| share.finish.0).sum::<i64>();
        result.last_change = Some(format!("The last change {}.", change_in_words(work_in(&result) - work_in(self))));
        Ok((label, result))
    }

    fn nudge(&self, block: &Block, direction: Direction) -> Result<Reshape> {
        let prices = self.prices_in(block.share, block);
        let is_allowed = |gap: &usize| !matches!(prices[*gap], GapPrice::Forbidden(_));
        let nearest = match direction {
            Direction::Earlier => (0..block.first()).rfind(is_allowed),
            Direction::Later => (block.end() + 1..prices.len()).find(is_allowed),
        };
        let Some(before) = nearest else { refuse!("there is no place that way which the rules allow") };
        Ok(Reshape::Move(block.clone(), Gap { share: block.share, before }))
    }

    /// The shares that change, each with its new solution.
    fn moved(&self, block: &Block, gap: Gap) -> Result<Vec<(usize, Solution)>> {
        if let GapPrice::Forbidden(why) = &self.prices_in(gap.share, block)[gap.before] {
            refuse!("nothing was moved: {why}");
        }
        if gap.share == block.share {
            return Ok(vec![(gap.share, self.solution(gap.share).moved(&block.positions, gap.before))]);
        }
        let Transfer { source, target, arrivals } = self.transfer(block, gap.share)?;
        Ok(vec![(block.share, source), (gap.share, target.moved(&arrivals, gap.before))])
    }

    fn planned_around(&self, share: usize, is_locked: impl Fn(&str) -> bool, cancel: &Cancel) -> Result<Solution> {
        let (solution, basis) = (self.solution(share), &self.shares[share].plan.basis);
        let order = solution.order();
        let mut locks: Vec<(usize, usize)> = order.iter().copied().zip(0..).collect();
        locks.retain(|&(test, _)| is_locked(solution.suite.id(test)));
        let tie_break = TieBreak { locks, locked_in: Some(order), ..basis.tie_break.clone() };
        let options = Options { pins: Vec::new(), ..basis.options.clone() };
        let search = Search::from_orders(Arc::clone(&solution.suite), options, &solution.orders())?;
        whole_order::run(&search, &tie_break, basis.time_limit.min(LONGEST_REPLANNING), cancel)
    }
}
