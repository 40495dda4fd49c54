//! How much of what an order seems to save can be believed, while needs and times are unconfirmed.

use rustc_hash::FxHashMap;

use super::{Assumptions, Figures};
use crate::core::plan::price::Cost;
use crate::core::plan::suite::Suite;

/// On real suites, a second reading bears out about a quarter of what a plan on a model's draft claims.
const BELIEF_IN_A_DRAFT: f64 = 0.25;
/// The low end is to hold on most suites, and not only on average. So a guessed time counts half.
const BELIEF_IN_AN_ASSUMED_TIME: f64 = 0.5;

/// The low end of `saved`, which is the order's saving in `figures`. It is all of it where nothing is assumed.
pub fn least_saved(suite: &Suite, figures: &Figures, saved: Cost) -> Cost {
    if saved <= 0 {
        return saved;
    }
    let beliefs = beliefs_by_data(suite);
    // Data that the order makes dearer counts too, since an error there is as likely.
    let mut at_stake = 0.0;
    let mut doubted = 0.0;
    for (name, listed, planned) in &figures.by_data {
        let difference = (listed - planned).abs() as f64;
        at_stake += difference;
        doubted += difference * (1.0 - beliefs.get(name.as_str()).copied().unwrap_or(1.0));
    }
    if doubted == 0.0 {
        return saved;
    }
    let whole_seconds = (saved as f64 * (1.0 - doubted / at_stake) / 1000.0).round() as Cost;
    (whole_seconds * 1000).min(saved)
}

/// From 0 to 1, by the mean over the tests that name the data, and by its time.
fn beliefs_by_data(suite: &Suite) -> FxHashMap<&str, f64> {
    let mut sums: FxHashMap<&str, (f64, f64)> = FxHashMap::default();
    for case in &suite.cases {
        let in_test = match (case.test.drafted, case.test.surveyed) {
            (false, _) => 1.0,
            (true, true) => BELIEF_IN_A_DRAFT,
            // A guess without a reading of the whole test has saved nothing on real suites. Nor has a phrase.
            (true, false) => 0.0,
        };
        for item in case.items().map(|item| &suite.items[item]) {
            let (sum, tests) = sums.entry(&item.data.name).or_default();
            *sum += if item.is_phrase { 0.0 } else { in_test };
            *tests += 1.0;
        }
    }
    let untimed = Assumptions::of(suite).untimed_data;
    let mut beliefs = FxHashMap::default();
    for (name, (sum, tests)) in sums {
        let is_untimed = untimed.binary_search_by(|other| other.as_str().cmp(name)).is_ok();
        beliefs.insert(name, sum / tests * if is_untimed { BELIEF_IN_AN_ASSUMED_TIME } else { 1.0 });
    }
    beliefs
}
