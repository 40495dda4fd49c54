//! How much an order leans on what nobody has confirmed. Of orders that tie in a draft, the least is the safest.

use crate::core::plan::price::{Cost, Value};
use crate::core::plan::suite::Suite;

/// The time to prepare each need that the order takes to hold, once for every unconfirmed test that has to leave or
/// keep it so: the last one to name the data, and all that ran since.
pub(super) fn reliance(suite: &Suite, order: &[usize]) -> i128 {
    // By item: what is taken to be there, and how many unconfirmed tests had run before the last to name it.
    let mut known: Vec<(Value, i128)> = suite.items.iter().map(|item| (item.initial, 0)).collect();
    let mut unconfirmed = 0;
    let mut reliance = 0;
    for case in order.iter().map(|&test| &suite.cases[test]) {
        for effect in &case.effects {
            let (item, touch) = (effect.track as usize, effect.touch);
            let (have, unconfirmed_before) = known[item];
            if touch.is_need() && touch.want(have) == have {
                let time: Cost = suite.items[item].data.add.0;
                reliance += i128::from(time) * (unconfirmed - unconfirmed_before);
            }
            // A test that only adds to a count has not looked at it.
            let has_looked = touch.is_need() || !touch.keeps;
            known[item] = (touch.left(touch.want(have)), if has_looked { unconfirmed } else { unconfirmed_before });
        }
        unconfirmed += i128::from(case.test.drafted);
    }
    reliance
}
