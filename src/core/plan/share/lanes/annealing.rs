//! What a way to share is worth, and the annealing that looks for the best.

use super::Lanes;
use crate::core::cooling::{Cooling, tolerance};
use crate::core::plan::price::Cost;
use crate::core::plan::share::sections;
use crate::core::stop::Effort;

/// Giving a section to one more tester counts as this much time. So a section is split only where that gains more.
const PRICE_OF_A_SPLIT_SECTION: Cost = 30_000;
/// The first temperature is at least this part of a typical test's time.
const WARMEST_ONE_IN: f64 = 30.0;
/// Times the last temperature: how far the spring still gives at the end.
const LAST_GIVE: f64 = 100.0;
const MOVES_AT_A_TEMPERATURE: usize = 32;
/// At each move the price of weight rises or falls by this share, within these factors of its first value.
const CHANGE_OF_THE_PRICE: f64 = 0.0005;
const LOWEST_PRICE: f64 = 1e-4;
const HIGHEST_PRICE: f64 = 1e6;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    merit: SplitMerit,
    pub finish: Cost,
    pub order: Vec<usize>,
}

/// Lower is better: time over the budget, the weight left out, the finish, and the total.
/// While sections are gathered, the first two are the time after the latest finish, and the pieces.
type SplitMerit = (Cost, i128, Cost, Cost);

/// What the energy depends on, besides the lanes.
struct Prices {
    /// Of the annealing's effort.
    share_used: f64,
    /// How far the spring gives that pulls the lanes level.
    give: f64,
    /// What a tester's time should come to in a time box.
    aim: f64,
    of_weight: f64,
}

impl Lanes<'_> {
    fn price_of_sections(&self) -> Cost {
        self.section_pieces * PRICE_OF_A_SPLIT_SECTION
    }

    fn tester_times(&self) -> &[Cost] {
        &self.times[..self.sharing.testers]
    }

    fn finish(&self) -> Cost {
        self.tester_times().iter().copied().max().unwrap_or(0)
    }

    fn found(&self) -> Split {
        Split { merit: self.merit(), finish: self.finish(), order: self.walk.now.sequence.order.clone() }
    }

    /// A piece more outweighs any delay that is allowed. A delay beyond that gets dearer as `share_used` grows.
    fn energy_of_gathering(&self, earliest_finish: Cost, share_used: f64) -> f64 {
        const LAST_PRICE_OF_LATENESS: f64 = 1000.0;
        let latest_finish = sections::latest_finish(earliest_finish);
        let testers = self.sharing.testers as f64;
        let price_of_a_piece = 2.0 * testers * (latest_finish - earliest_finish + 1) as f64;
        let price_of_lateness = LAST_PRICE_OF_LATENESS.powf(share_used);
        let mut energy = price_of_a_piece * self.section_pieces as f64;
        for &time in self.tester_times() {
            energy += (time + (time - earliest_finish).max(0)) as f64;
            energy += price_of_lateness * (time - latest_finish).max(0) as f64;
        }
        energy
    }

    fn merit(&self) -> SplitMerit {
        let finish = self.finish();
        if let Some(earliest_finish) = self.earliest_finish {
            let lateness = (finish - sections::latest_finish(earliest_finish)).max(0);
            return (lateness, self.section_pieces.into(), finish, self.tester_times().iter().sum());
        }
        let over = self.sharing.budget.map_or(0, |budget| (finish - budget).max(0));
        let finish = finish + self.price_of_sections() / self.sharing.testers as Cost;
        (over, self.weight_left_out, finish, self.tester_times().iter().sum())
    }

    fn mean_time(&self) -> f64 {
        self.tester_times().iter().sum::<Cost>() as f64 / self.sharing.testers as f64
    }

    fn energy(&self, prices: &Prices) -> f64 {
        if let Some(earliest_finish) = self.earliest_finish {
            return self.energy_of_gathering(earliest_finish, prices.share_used);
        }
        let level = self.mean_time().min(prices.aim);
        let mut energy = prices.of_weight * self.weight_left_out as f64 + self.price_of_sections() as f64;
        for &time in self.tester_times() {
            energy += time as f64 + (time as f64 - level).powi(2) / prices.give;
        }
        energy
    }

    pub(super) fn anneal(mut self, effort: &mut Effort) -> Split {
        let tests = self.lane_of.len();
        let typical = self.own_time.iter().sum::<Cost>() as f64 / tests as f64;
        let mut cooling = self.walk.cooling();
        cooling.first = cooling.first.max(typical / WARMEST_ONE_IN);
        let all_weight: i128 = (0..tests).map(|test| self.suite.box_weight(test)).sum();
        let first_price = (typical + cooling.first) * tests as f64 / all_weight as f64;
        let mut prices = Prices { share_used: 0.0, give: 0.0, aim: f64::MAX, of_weight: first_price };
        // The spring gives way less and less.
        let spring = Cooling { first: typical * typical / cooling.first * 2.0 + 1.0, last: cooling.last * LAST_GIVE };
        let mut best = self.found();
        while let Some(temperature) = cooling.next(effort) {
            prices.share_used = effort.share_used();
            prices.give = spring.at(prices.share_used);
            if let Some(budget) = self.sharing.budget {
                prices.aim = budget as f64 - (prices.give * temperature / 2.0).sqrt();
            }
            for _ in 0..MOVES_AT_A_TEMPERATURE {
                let before = self.energy(&prices);
                self.exchange(temperature);
                if self.energy(&prices) - before > tolerance(temperature, &mut self.walk.rng) {
                    self.take_back();
                }
                self.undo.clear();
                let change = if self.mean_time() < prices.aim { CHANGE_OF_THE_PRICE } else { -CHANGE_OF_THE_PRICE };
                prices.of_weight *= 1.0 + change;
                prices.of_weight = prices.of_weight.clamp(first_price * LOWEST_PRICE, first_price * HIGHEST_PRICE);
                self.reorder(temperature, effort);
                if effort.is_over() {
                    break;
                }
                if self.merit() < best.merit {
                    best = self.found();
                    effort.spend(tests / 4);
                }
            }
        }
        best
    }
}
