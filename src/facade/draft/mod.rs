//! The draft of what tests need and leave: its readers, its review, and accepting it.

mod assistant;
mod findings;
mod item;
mod phrases;
mod proposals;
mod review;
mod review_questions;
mod weights;

pub(crate) use assistant::{AnswerReport, Assistant, QuestionOptions, QuestionView, Reply, save_questions};
pub(crate) use findings::FindingView;
pub(crate) use item::{ItemFields, ItemView};
pub(crate) use phrases::{MeaningKind, PhraseAnswer, PhraseView};
pub(crate) use proposals::{ServedProject, client_setups};
pub(super) use review::is_reviewed;
pub(crate) use review::{ClaimKey, ClaimState, ClaimView, DraftView, Role, TestLine};
pub(crate) use review_questions::ReviewQuestion;
pub(crate) use weights::Weights;

use super::Edit;
use crate::core::draft::{accept, assistant as reader, built_in, from_run, review as decide};
use crate::core::model::draft::Review;
use crate::core::model::{DataField, Id, Transaction, counted};
use crate::error::Result;

impl Edit {
    fn of_draft(label: impl Into<String>, work: impl FnOnce(&mut Transaction) -> Result<()> + Send + 'static) -> Self {
        Self::new(label, |transaction| work(transaction).map(|()| None))
    }

    #[cfg(test)]
    pub fn for_tests(work: impl FnOnce(&mut Transaction) + Send + 'static) -> Self {
        Self::of_draft("test", |transaction| {
            work(transaction);
            Ok(())
        })
    }

    /// The built-in reader reads the new and changed tests.
    pub fn read_suite() -> Self {
        Self::of_draft("read the suite", |transaction| {
            built_in::read(transaction);
            Ok(())
        })
    }

    pub fn read_runs() -> Self {
        Self::of_draft("learn from the runs", |transaction| {
            from_run::read(transaction);
            Ok(())
        })
    }

    pub fn read_again(tests: Vec<Id>) -> Self {
        Self::of_draft(format!("read {} again", counted(tests.len(), "test")), move |transaction| {
            decide::read_again(transaction, &tests);
            Ok(())
        })
    }

    pub fn take_answer(answer: String) -> Self {
        Self::of_draft("take an assistant's answer", move |transaction| {
            reader::take_answer(transaction, &answer)?;
            Ok(())
        })
    }

    pub fn accept_draft() -> Self {
        Self::of_draft("accept the draft", |transaction| {
            accept::accept(transaction);
            Ok(())
        })
    }

    /// For when the review has no question left.
    pub fn accept_reviewed_draft() -> Self {
        Self::of_draft("accept the draft", |transaction| {
            decide::mark_as_reviewed(transaction);
            accept::accept(transaction);
            Ok(())
        })
    }

    pub fn confirm_claims(claims: Vec<ClaimKey>) -> Self {
        Self::judge_claims("confirm", claims, Review::Confirmed)
    }

    /// Confirms the open entries of the items, and their times too.
    pub fn confirm_items(items: &[&ItemView]) -> Self {
        let claims = items.iter().flat_map(|item| &item.claims).filter(|claim| claim.state == ClaimState::Open);
        let claims: Vec<ClaimKey> = claims.map(|claim| claim.key.clone()).collect();
        let names: Vec<String> = items.iter().filter(|item| item.is_untimed()).map(|item| item.name.clone()).collect();
        Self::of_draft(format!("confirm {}", counted(items.len(), "item")), move |transaction| {
            decide::judge(transaction, &ClaimKey::opened(claims), Review::Confirmed);
            names.iter().try_for_each(|name| decide::confirm_times(transaction, name))
        })
    }

    pub fn confirm_times(item: String) -> Self {
        Self::of_draft(format!("confirm the time of {item}"), move |transaction| {
            decide::confirm_times(transaction, &item)
        })
    }

    pub fn reject_claims(claims: Vec<ClaimKey>) -> Self {
        Self::judge_claims("reject", claims, Review::Rejected)
    }

    fn judge_claims(verb: &str, claims: Vec<ClaimKey>, review: Review) -> Self {
        Self::of_draft(format!("{verb} {}", entries(claims.len())), move |transaction| {
            decide::judge(transaction, &ClaimKey::opened(claims), review);
            Ok(())
        })
    }

    /// `text` is typed as in a sheet's cell.
    pub fn replace_claims(claims: Vec<ClaimKey>, text: String) -> Self {
        Self::of_draft(format!("change {}", entries(claims.len())), move |transaction| {
            decide::replace(transaction, &ClaimKey::opened(claims), &text)
        })
    }

    /// Each item comes with its fields as they were shown and as they are now. Giving two items one name merges them.
    pub fn change_draft_items(items: Vec<(ItemFields, ItemFields)>) -> Self {
        Self::of_draft(format!("change {}", counted(items.len(), "data item")), move |transaction| {
            for (shown, typed) in items {
                for (value, time) in typed.value_times.iter().filter(|timed| !shown.value_times.contains(timed)) {
                    decide::edit_item(transaction, value, &[(DataField::Add, time.clone())])?;
                }
                let cells = typed.changed_since(&shown);
                if !cells.is_empty() {
                    decide::edit_item(transaction, &shown.name, &cells)?;
                }
                if typed.name != shown.name {
                    decide::rename(transaction, &shown.name, &typed.name)?;
                }
            }
            Ok(())
        })
    }
}

fn entries(count: usize) -> String {
    if count == 1 { "1 entry".into() } else { format!("{count} entries") }
}
