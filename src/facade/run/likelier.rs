//! The tests that a cycle's failures make likelier to fail, offered to a tester in the run.

use crate::core::execution::likelier::{Likelier, Offer, Swap};
use crate::core::execution::run::RunView;
use crate::core::model::{Id, Millis, counted, now, some_of};
use crate::facade::{Edit, ProjectView};

#[derive(Default)]
pub struct LikelierTests {
    /// In the whole cycle, whoever found them.
    pub failures: usize,
    pub offers: Vec<OfferedTest>,
    pub new_choice: Option<NewChoice>,
}

/// The rest of a time box, chosen again.
pub struct NewChoice {
    /// "Takes in 2 tests (C7, C9) in place of C1, C2".
    pub terms: String,
    run: Id,
    swap: Swap,
}

pub struct OfferedTest {
    pub id: String,
    pub title: String,
    /// "2 min to prepare; in place of C7; about 30% likely to fail: next to C14, which failed in this cycle".
    pub terms: String,
    run: Id,
    offer: Offer,
}

impl ProjectView {
    pub fn likelier_tests(&self, run: Id) -> LikelierTests {
        let Some(view) = RunView::of(self.project(), run) else { return LikelierTests::default() };
        let Likelier { failures, offers, new_choice } = Likelier::of(self.project(), &view, now());
        LikelierTests {
            failures,
            offers: offers.into_iter().map(|offer| OfferedTest::of(run, offer)).collect(),
            new_choice: new_choice.map(|swap| NewChoice::of(run, swap)),
        }
    }
}

fn dropped_tests(swap: &Swap) -> String {
    some_of(swap.dropped.iter().map(|(_, step)| &step.test.id))
}

impl NewChoice {
    fn of(run: Id, swap: Swap) -> Self {
        let added = some_of(swap.added.iter().map(|test| &test.id));
        let mut terms = format!("Takes in {} ({added})", counted(swap.added.len(), "test"));
        if swap.dropped.is_empty() {
            terms += " in the time that is spare";
        } else {
            terms += &format!(" in place of {}", dropped_tests(&swap));
        }
        Self { terms, run, swap }
    }

    pub fn accept(&self) -> Edit {
        let (swap, run) = (self.swap.clone(), self.run);
        Edit::new("choose the rest again", move |transaction| {
            swap.apply(transaction, run, now())?;
            Ok(None)
        })
    }
}

impl OfferedTest {
    fn of(run: Id, offer: Offer) -> Self {
        let mut terms = match offer.preparation {
            Millis(0) if offer.is_in_doubt => "Its needs are to be checked".to_owned(),
            Millis(0) => "Nothing to prepare".to_owned(),
            time => format!("{time} to prepare"),
        };
        if !offer.swap.dropped.is_empty() {
            terms += &format!("; in place of {}", dropped_tests(&offer.swap));
        } else if !offer.is_in_share() {
            terms += &format!("; adds {} to your share", (offer.preparation + offer.test.duration()).rounded());
        }
        terms += &format!("; {}", offer.estimate);
        Self { id: offer.test.id.clone(), title: offer.test.description.clone(), terms, run, offer }
    }

    pub fn run_next(&self) -> Edit {
        let (offer, run) = (self.offer.clone(), self.run);
        Edit::new(format!("run {} next", self.id), move |transaction| {
            offer.accept(transaction, run, now())?;
            Ok(None)
        })
    }
}
