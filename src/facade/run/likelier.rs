//! The tests that a cycle's failures make likelier to fail, offered to a tester in the run.

use crate::core::execution::likelier::{Likelier, Offer};
use crate::core::execution::run::RunView;
use crate::core::model::{Id, Millis, now, some_of};
use crate::facade::{Edit, ProjectView};

#[derive(Default)]
pub struct LikelierTests {
    /// In the whole cycle, whoever found them.
    pub failures: usize,
    pub offers: Vec<OfferedTest>,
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
        let Likelier { failures, offers } = Likelier::of(self.project(), &view, now());
        LikelierTests { failures, offers: offers.into_iter().map(|offer| OfferedTest::of(run, offer)).collect() }
    }
}

impl OfferedTest {
    fn of(run: Id, offer: Offer) -> Self {
        let mut terms = match offer.preparation {
            Millis(0) => "Nothing to prepare".to_owned(),
            time => format!("{time} to prepare"),
        };
        if !offer.displaced.is_empty() {
            terms += &format!("; in place of {}", some_of(offer.displaced.iter().map(|(_, step)| &step.test.id)));
        } else if !offer.is_in_share {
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
