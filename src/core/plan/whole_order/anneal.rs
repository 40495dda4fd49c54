//! Improves a whole order by simulated annealing.
//!
//! Cost beyond the best so far is allowed at a price, which rises while the order is too dear and falls while it is
//! not. So the order keeps near the least cost, and still gets from one tie to another by way of dearer ones.

use super::arrangement::{Arrangement, Merit};
use super::instance::Untidiness;
use super::moves;
use crate::core::cooling::{Cooling, tolerance};
use crate::core::plan::price::Cost;
use crate::core::plan::replay::Change;
use crate::core::random::Rng;
use crate::core::stop::Effort;

// These were set by trials on real suites of 56 to 129 tests.
/// In jumps.
const JUMP_COOLING: Cooling = Cooling { first: 0.6, last: 0.15 };
/// In what two typical neighbours gain or lose by trading places.
const MOMENT_COOLING: Cooling = Cooling { first: 2.0, last: 0.005 };
/// The cost that is worth one unit of the aim, in mean steps: at first, at least and at most.
const FIRST_EXCHANGE_RATE: f64 = 0.1;
const LOWEST_EXCHANGE_RATE: f64 = 1e-6;
const HIGHEST_EXCHANGE_RATE: f64 = 100.0;
/// What the rate is multiplied by at each temperature, where the order is cheap enough and where it is not.
const RATE_RISE: f64 = 1.004;
const RATE_FALL: f64 = 0.998;
const MOVES_AT_A_TEMPERATURE: usize = 64;
const WORK_TO_DRAW: usize = 30;

/// What the temperature is measured in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// The weighted moments may not get worse.
    FewerJumps,
    EarlierMoments,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Found {
    pub merit: Merit,
    pub order: Vec<usize>,
}

pub(super) struct Annealer<'a> {
    pub arrangement: Arrangement<'a>,
    pub rng: Rng,
    /// No change is replayed that would have to cost less than this to be kept.
    pub least_cost: Cost,
}

impl Annealer<'_> {
    fn found(&self) -> Found {
        Found { merit: self.arrangement.merit, order: self.arrangement.order().to_vec() }
    }

    fn reliance(&mut self) -> i128 {
        let Arrangement { instance, replay, .. } = &mut self.arrangement;
        if instance.has_drafts {
            replay.work += replay.order().len();
        }
        instance.reliance(replay.order())
    }

    pub fn anneal(mut self, aim: Aim, effort: &mut Effort) -> Found {
        let mut best = self.found();
        let mut least_reliance = self.reliance();
        let mut change = Change::default();
        let cooling = if aim == Aim::FewerJumps { JUMP_COOLING } else { MOMENT_COOLING };
        let moments_unit = self.moments_unit();
        let value_of = |merit: &Merit| match aim {
            Aim::FewerJumps => merit.jumps as f64,
            Aim::EarlierMoments => merit.weighted_moments as f64 / moments_unit,
        };
        let mean_step = (best.merit.cost as f64 / best.order.len() as f64).max(1.0);
        let mut exchange_rate = FIRST_EXCHANGE_RATE;
        while let Some(temperature) = cooling.next(effort) {
            for _ in 0..MOVES_AT_A_TEMPERATURE {
                let current = self.arrangement.merit;
                let tolerated = value_of(&current) + tolerance(temperature, &mut self.rng);
                let most_excess = |value: f64| {
                    current.excess.saturating_add(((tolerated - value) * exchange_rate * mean_step).floor() as Cost)
                };
                let excess_limit = |jumps: usize| most_excess(if aim == Aim::FewerJumps { jumps as f64 } else { 0.0 });
                let is_changed = self.try_a_change(&mut change, effort, excess_limit, |_, merit| {
                    let keeps_moments = merit.weighted_moments <= best.merit.weighted_moments;
                    (keeps_moments || aim == Aim::EarlierMoments) && merit.excess <= most_excess(value_of(merit))
                });
                if is_changed && self.arrangement.merit <= best.merit {
                    // Ties lie too far apart for tidying to get from one to another.
                    let reliance = self.reliance();
                    if (self.arrangement.merit, reliance) < (best.merit, least_reliance) {
                        (best, least_reliance) = (self.found(), reliance);
                    }
                }
            }
            exchange_rate *= if self.arrangement.merit.excess > best.merit.excess { RATE_FALL } else { RATE_RISE };
            exchange_rate = exchange_rate.clamp(LOWEST_EXCHANGE_RATE, HIGHEST_EXCHANGE_RATE);
        }
        best
    }

    /// Keeps only changes that improve the merit, or leave it and make the order tidier.
    pub fn tidy(mut self, effort: &mut Effort) -> (Found, Untidiness) {
        let Arrangement { instance, goal, .. } = self.arrangement;
        let may_add_jumps = goal.weights.is_some() || goal.counts_doubt;
        let mut change = Change::default();
        let mut untidiness = instance.untidiness(&self.arrangement.replay);
        while !effort.is_over() {
            let current = self.arrangement.merit;
            let excess_limit = |jumps: usize| current.excess - Cost::from(jumps > current.jumps && !may_add_jumps);
            self.try_a_change(&mut change, effort, excess_limit, |arrangement, merit| {
                if *merit > current {
                    return false;
                }
                arrangement.replay.work += arrangement.order().len();
                let new = instance.untidiness(&arrangement.replay);
                let is_better = (*merit, new) < (current, untidiness);
                if is_better {
                    untidiness = new;
                }
                is_better
            });
        }
        (self.found(), untidiness)
    }

    /// Draws a change, and keeps it if it is legal and `is_welcome`. Says whether it did.
    ///
    /// `excess_limit`, by jumps, only saves work.
    fn try_a_change(
        &mut self,
        change: &mut Change,
        effort: &mut Effort,
        excess_limit: impl Fn(usize) -> Cost,
        is_welcome: impl FnOnce(&mut Arrangement, &Merit) -> bool,
    ) -> bool {
        let arrangement = &mut self.arrangement;
        let work = WORK_TO_DRAW + change.tests.len() + std::mem::take(&mut arrangement.replay.work);
        if !effort.spend(work) || !moves::draw(arrangement, &mut self.rng, change) {
            return false;
        }
        let Some(seams) = arrangement.seams_with(change) else { return false };
        let excess_limit = excess_limit(seams.jumps);
        let cost_limit = excess_limit.saturating_add(arrangement.goal.allowed) - arrangement.goal.doubt(seams);
        if excess_limit < 0 || cost_limit < self.least_cost {
            return false;
        }
        let Some(merit) = arrangement.try_change(change, seams, cost_limit) else { return false };
        let is_kept = is_welcome(arrangement, &merit);
        if is_kept {
            arrangement.keep(seams, merit);
        } else {
            arrangement.replay.undo();
        }
        is_kept
    }

    /// A mean weight times a mean step.
    fn moments_unit(&self) -> f64 {
        let Arrangement { instance, goal, merit, .. } = &self.arrangement;
        let whole_time = instance.durations.iter().sum::<Cost>() + merit.cost;
        let total_weight = goal.weights.map_or(0.0, |weights| weights.total());
        (total_weight * whole_time as f64 / (instance.durations.len() as f64).powi(2)).max(1.0)
    }
}
