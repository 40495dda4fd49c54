//! Puts the open questions to an endpoint one by one, and hands on each usable answer as soon as it is there.

use rustc_hash::FxHashMap;

use super::endpoint::{Endpoint, Response};
use super::{Asking, Question, Taken, Topic, parts, schema, take_answer};
use crate::core::draft::text;
use crate::core::model::draft::Reader;
use crate::core::model::{Id, Project};
use crate::core::stop::Cancel;
use crate::error::Result;

/// A test is asked for once, and once more if its answer was faulty or missing.
const MOST_ASKS: u8 = 2;
const MOST_USELESS_IN_A_ROW: usize = 3;

/// An answer that the caller takes into its own project, with what came of it.
#[derive(Debug, Clone)]
pub struct Answered {
    pub text: String,
    pub taken: Taken,
    pub tests_left: usize,
}

pub struct Conversation {
    endpoint: Endpoint,
    asking: Asking,
    /// With all the answers so far.
    project: Project,
    uses_schema: bool,
    asks_by_test: FxHashMap<Id, u8>,
    useless_in_a_row: usize,
}

impl Conversation {
    pub fn new(endpoint: Endpoint, asking: Asking, project: Project) -> Self {
        Self { endpoint, asking, project, uses_schema: true, asks_by_test: FxHashMap::default(), useless_in_a_row: 0 }
    }

    /// `None` once nothing is left to ask, or on `cancel`.
    pub fn next_answer(&mut self, cancel: &Cancel) -> Result<Option<Answered>> {
        while let Some(question) = self.next_question() {
            let mut text = match self.ask(&question, cancel)? {
                Response::Cancelled => return Ok(None),
                Response::SchemaRefused => {
                    self.uses_schema = false;
                    continue;
                }
                Response::TooLong(how) => {
                    self.make_room(&question, &how)?;
                    continue;
                }
                Response::CutOff(text) => {
                    if only_test_of(&question).is_some() || !self.shrink(&question) {
                        self.count_asks(&question);
                    }
                    text
                }
                Response::Whole(text) => {
                    self.count_asks(&question);
                    text
                }
            };
            // A schema leaves the model no place for the mark.
            if let Topic::Vocabulary { next_part: Some(next_test) } = &question.topic {
                text = format!("{}\n{text}", parts::mark(next_test));
            }
            if let Some(taken) = self.take(&text, &question) {
                self.useless_in_a_row = 0;
                return Ok(Some(Answered { text, taken, tests_left: self.tests_left().len() }));
            }
            self.useless_in_a_row += 1;
            if self.useless_in_a_row == MOST_USELESS_IN_A_ROW {
                let what =
                    format!("gave {MOST_USELESS_IN_A_ROW} replies in a row with nothing usable; try a larger model");
                return Err(self.endpoint.error(&what));
            }
        }
        Ok(None)
    }

    fn ask(&self, question: &Question, cancel: &Cancel) -> Result<Response> {
        if !self.uses_schema {
            return self.endpoint.ask(&question.text, None, cancel);
        }
        let text = format!("{}{}", question.text, schema::remark(&question.topic));
        self.endpoint.ask(&text, Some(&schema::of(&question.topic, &self.project)), cancel)
    }

    pub fn tests_left(&self) -> Vec<Id> {
        let unread = text::unread(&self.project, Reader::Assistant).into_iter().map(|(id, _)| id);
        unread.filter(|id| self.asks_by_test.get(id).is_none_or(|&asks| asks < MOST_ASKS)).collect()
    }

    fn next_question(&self) -> Option<Question> {
        let left = self.tests_left();
        match self.asking.open_vocabulary_question(&self.project) {
            Some(question) if !left.is_empty() => Some(question),
            _ => self.asking.test_questions(&self.project, &left).into_iter().next(),
        }
    }

    /// After a question that was too long. A test that does not fit by itself stays unread, and the others go on.
    fn make_room(&mut self, question: &Question, how: &str) -> Result<()> {
        let can_go_on = match only_test_of(question) {
            Some(test) => {
                self.asks_by_test.insert(test, MOST_ASKS);
                self.useless_in_a_row += 1;
                self.useless_in_a_row < MOST_USELESS_IN_A_ROW
            }
            None => self.shrink(question),
        };
        if can_go_on {
            return Ok(());
        }
        Err(self.endpoint.error(&format!("has too small a context for even the shortest question: it {how}")))
    }

    fn count_asks(&mut self, question: &Question) {
        if let Topic::Tests(ids) = &question.topic {
            for &id in ids {
                *self.asks_by_test.entry(id).or_default() += 1;
            }
        }
    }

    /// Says whether questions could still be made shorter.
    fn shrink(&mut self, question: &Question) -> bool {
        let half = self.asking.size.min(question.text.chars().count()) / 2;
        if half < Asking::SMALLEST_SIZE {
            return false;
        }
        self.asking.size = half;
        true
    }

    /// `None`, with nothing changed, where the text does not answer the question.
    fn take(&mut self, text: &str, question: &Question) -> Option<Taken> {
        let mut transaction = self.project.begin();
        let taken = take_answer(&mut transaction, text).ok()?;
        let is_answer = match &question.topic {
            Topic::Vocabulary { next_part } => taken.items > 0 || next_part.is_some(),
            Topic::Tests(ids) => taken.tests.iter().any(|id| ids.contains(id)),
        };
        if !is_answer {
            return None;
        }
        self.project.apply(transaction.commit("answer").ok()?);
        Some(taken)
    }
}

fn only_test_of(question: &Question) -> Option<Id> {
    match &question.topic {
        Topic::Tests(ids) if ids.len() == 1 => Some(ids[0]),
        _ => None,
    }
}
