//! The review: the few entries and times on which the order turns, each as a question.

use std::cmp::Reverse;

use super::{ClaimState, ClaimView, DraftView, ItemView, Weights};
use crate::core::model::draft::Statement;
use crate::core::model::{Amount, Entry, Millis, counted};

/// What carries less of the saving than this is not asked about.
const LEAST_SHARE: f64 = 0.05;
/// With these, a review takes a few minutes.
const MOST_ENTRIES: usize = 10;
const MOST_TIMES: usize = 5;

#[derive(Debug, Clone)]
pub struct ReviewQuestion<'a> {
    /// "Does T4 need at least 1 Loan?"
    pub text: String,
    /// The part of the order's saving that turns on it.
    pub stake: Millis,
    pub item: &'a ItemView,
    /// `None` where it asks for the item's time.
    pub claim: Option<&'a ClaimView>,
    pub is_open: bool,
}

impl Weights {
    /// The weightiest first. Those that are confirmed keep their places, so that a review ends.
    pub fn questions<'a>(&self, draft: &'a DraftView) -> Vec<ReviewQuestion<'a>> {
        let saving = self.0.saving();
        if saving <= Millis(0) || draft.is_reviewed {
            return Vec::new();
        }
        let least = Millis((LEAST_SHARE * saving.0 as f64) as i64);
        let mut questions = self.of_entries(draft, least);
        questions.extend(self.of_times(draft, least));
        questions.sort_by_key(|question| Reverse(question.stake));
        questions
    }

    fn of_entries<'a>(&self, draft: &'a DraftView, least: Millis) -> Vec<ReviewQuestion<'a>> {
        let mut questions = Vec::new();
        for (entry, stake) in self.0.by_entry.iter().take_while(|(_, stake)| *stake >= least) {
            let mut claims = draft.items.iter().flat_map(|item| item.claims.iter().map(move |claim| (item, claim)));
            // What a person typed into a test has no claim. A no to a usual need would only bring up the next test's.
            if let Some((item, claim)) = claims.find(|(_, claim)| claim.key.0 == *entry && !claim.is_usual) {
                let text = question_of_entry(&claim.test, &entry.statement);
                let is_open = claim.state == ClaimState::Open;
                questions.push(ReviewQuestion { text, stake: *stake, item, claim: Some(claim), is_open });
            }
            if questions.len() == MOST_ENTRIES {
                break;
            }
        }
        questions
    }

    fn of_times<'a>(&self, draft: &'a DraftView, least: Millis) -> Vec<ReviewQuestion<'a>> {
        let mut questions = Vec::new();
        for item in &draft.items {
            let Some(fields) = &item.fields else { continue };
            // An order that spends more on one item to save on another turns on both times.
            let stake = Millis(self.saving(item).0.abs());
            if stake >= least && stake > Millis(0) {
                let text = format!("Does {} take {}?", item.name, item.times);
                questions.push(ReviewQuestion { text, stake, item, claim: None, is_open: !fields.is_timed });
            }
        }
        questions.sort_by_key(|question| Reverse(question.stake));
        questions.truncate(MOST_TIMES);
        questions
    }

    /// Where the review stands.
    pub fn advice(&self, draft: &DraftView) -> String {
        let questions = self.questions(draft);
        let saving = self.0.saving().rounded();
        match questions.iter().filter(|question| question.is_open).count() {
            _ if draft.is_reviewed => "The review is done. Runs confirm the rest of the draft.".into(),
            _ if saving <= Millis(0) => {
                "The draft gives no reason to leave the listed order, so there is nothing to ask.".into()
            }
            0 => "No question is left. Runs confirm the rest of the draft.".into(),
            open => format!("By the draft, an order saves {saving}. That turns most on {}.", counted(open, "question")),
        }
    }
}

fn question_of_entry(test: &str, statement: &Statement) -> String {
    match statement {
        Statement::Needs(need) => format!("Does {test} need {}?", amount_in_words(need)),
        Statement::Leaves(left) if left.amount == Amount::Reset => {
            format!("Does {test} put all data back as it was at first?")
        }
        Statement::Leaves(left) => format!("Does {test} leave {}?", amount_in_words(left)),
        other => format!("Does {other} hold for {test}?"),
    }
}

fn amount_in_words(entry: &Entry) -> String {
    let name = &entry.name;
    let what = match &entry.amount {
        Amount::Exactly(0) => format!("no {name} at all"),
        Amount::Exactly(count) => format!("exactly {count} {name}"),
        Amount::More(count) => format!("{count} more {name}"),
        Amount::Fewer(count) => format!("{count} {name} fewer"),
        _ => entry.in_words(),
    };
    if entry.device.is(&Default::default()) { what } else { format!("{what} on {}", entry.device) }
}
