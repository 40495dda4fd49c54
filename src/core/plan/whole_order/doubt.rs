//! What leaving the listed order is taken to cost where the needs are not known. A suite in; a price by test out.
//!
//! Authors list a test after one that leaves most of what it needs. Unsurveyed phrases and the built-in draft show
//! only a part of those needs, so parting the two loses more than the plan can see.

use rand::seq::SliceRandom;

use crate::core::model::Millis;
use crate::core::plan::price::Cost;
use crate::core::plan::rules::listed;
use crate::core::plan::suite::{Begin, Case, Suite};
use crate::core::random::rng;

/// On real suites the preconditions hold about a quarter of the needs, so three go unseen for each that is seen.
const UNSEEN_FOR_EACH_SEEN: Cost = 3;
/// A listed order is deliberate if it takes less than this share of the preparation of a shuffled one.
const DELIBERATE_SHARE: f64 = 0.9;
/// It is deliberate too if its neighbours share more needs than distant tests do, by this many standard deviations.
const DELIBERATE_LIKENESS: f64 = 3.5;
/// Enough to judge a listed order by.
const SAMPLED_TESTS: usize = 500;
const SAMPLED_ENTRIES: usize = 20_000;
const SHUFFLES: u64 = 4;

/// Its needs are phrases, or were drafted without a reading of the whole test.
fn is_guessed(suite: &Suite, case: &Case) -> bool {
    let has_phrases = case.effects.iter().any(|effect| suite.items[effect.track as usize].is_phrase);
    has_phrases || (case.test.drafted && !case.test.surveyed)
}

pub(super) fn has_doubts(suite: &Suite) -> bool {
    suite.cases.iter().any(|case| is_guessed(suite, case))
}

/// By test, the price of not running it right after the test listed before it.
pub(super) fn prices(suite: &Suite) -> Vec<Cost> {
    let mut prices = vec![0; suite.cases.len()];
    if !has_doubts(suite) {
        return prices;
    }
    // Among guessed tests, one that names nothing is unread rather than free.
    let is_doubtful = |case: &Case| is_guessed(suite, case) || (case.effects.is_empty() && !case.test.surveyed);
    let sample = Sample::of(suite);
    let seen_loss = (sample.shuffled - sample.listed).max(0) / sample.tests as Cost;
    let price = Millis::ASSUMED.0 + UNSEEN_FOR_EACH_SEEN * seen_loss;
    for (test, case) in suite.cases.iter().enumerate() {
        if is_doubtful(case) || (test > 0 && is_doubtful(&suite.cases[test - 1])) {
            prices[test] = price;
        }
    }
    prices
}

/// Neighbours in it share many more needs, or take less preparation, than by chance.
pub(super) fn listed_order_is_deliberate(suite: &Suite) -> bool {
    let sample = Sample::of(suite);
    let shared_needs = |distance: usize| {
        let mut shared = 0;
        for test in 0..sample.tests {
            let other = &suite.cases[(test + distance) % sample.tests].effects;
            for effect in &suite.cases[test].effects {
                let same_data = other.binary_search_by_key(&effect.track, |other| other.track);
                shared += usize::from(same_data.is_ok_and(|at| other[at].touch.need == effect.touch.need));
            }
        }
        shared as f64
    };
    let by_chance = (shared_needs(sample.tests / 2) + shared_needs(sample.tests / 3)) / 2.0;
    shared_needs(1) > by_chance + DELIBERATE_LIKENESS * by_chance.sqrt()
        || sample.listed as f64 <= DELIBERATE_SHARE * sample.shuffled as f64
}

/// The preparation of the first tests as listed, and its mean over shuffled orders.
struct Sample {
    tests: usize,
    listed: Cost,
    shuffled: Cost,
}

impl Sample {
    fn of(suite: &Suite) -> Self {
        let mut tests = 0;
        let mut entries = 0;
        while tests < suite.cases.len().min(SAMPLED_TESTS) && entries < SAMPLED_ENTRIES {
            entries += suite.cases[tests].effects.len();
            tests += 1;
        }
        let problem = suite.problem(&listed(tests), Begin::Fresh);
        let preparation = |order: Vec<usize>| -> Cost {
            let steps = problem.steps(&problem.with_best_devices(problem.with_own_devices(order)));
            steps.iter().map(|step| step.preparation).sum()
        };
        let mut shuffled = 0;
        for stream in 0..SHUFFLES {
            let mut order = listed(tests);
            order.shuffle(&mut rng(0, stream));
            shuffled += preparation(order) / SHUFFLES as Cost;
        }
        Self { tests: tests.max(1), listed: preparation(listed(tests)), shuffled }
    }
}
