//! What the tests that a box of the builder does not offer would cost there, worked out while the box is open.

use std::sync::Arc;
use std::time::Duration;

use super::{BuilderView, Member, TieChoice};
use crate::core::model::Millis;
use crate::core::plan::{Picks, Trial};
use crate::core::stop::{Cancel, Stop};

const LONGEST_SEARCH_A_TEST: Duration = Duration::from_millis(400);

/// Of one test at one position, under the picks at the others.
#[derive(Debug, Clone)]
pub struct Price {
    /// "free", "+40 s" or "+40 s at most".
    pub in_words: String,
    /// The way to take it, where it costs no more than the order that is shown.
    pub choice: Option<TieChoice>,
}

impl BuilderView {
    /// Tells `report` of each price as it is found: first a quick one for every test, and then better ones.
    pub fn find_prices(&self, position: usize, cancel: &Cancel, report: impl Fn(Member, Price)) {
        let mut dearer = Vec::new();
        for test in self.offers(position).others {
            let picks = self.picks_with(test.member, position);
            let stop = Stop::after(LONGEST_SEARCH_A_TEST, cancel);
            if stop.is_due() {
                return;
            }
            let Some(trial) = self.group.try_quickly(&picks, &self.group.sequence.order, &stop) else {
                report(test.member, Price { in_words: "no order found".into(), choice: None });
                continue;
            };
            report(test.member, self.price_of(&trial, &picks));
            if trial.best.cost > self.group.cost {
                dearer.push((test.member, picks, trial));
            }
        }
        dearer.sort_by_key(|(.., trial)| trial.best.cost);
        for (member, picks, trial) in dearer {
            let stop = Stop::after(LONGEST_SEARCH_A_TEST, cancel);
            if stop.is_due() {
                return;
            }
            report(member, self.price_of(&self.group.try_thoroughly(&picks, trial, &stop), &picks));
        }
    }

    /// A test that is picked at another position leaves that one open.
    fn picks_with(&self, Member(member): Member, position: usize) -> Picks {
        let mut picks = self.group.narrowed.chosen.clone();
        for pick in &mut picks {
            pick.take_if(|picked| *picked == member);
        }
        picks[position] = Some(member);
        picks
    }

    fn price_of(&self, trial: &Trial, picks: &Picks) -> Price {
        let more = trial.best.cost - self.group.cost;
        let in_words = match more {
            ..0 => format!("saves {}", Millis(-more)),
            0 => "free".to_owned(),
            1.. if trial.bound == trial.best.cost => format!("+{}", Millis(more)),
            1.. => format!("+{} at most", Millis(more)),
        };
        let choice = (more <= 0).then(|| TieChoice::Found(Arc::new(trial.clone()), picks.clone()));
        Price { in_words, choice }
    }
}
