//! Takes the sound entries of a model's reply into the draft, and lists the rest.

use super::question::has_vocabulary;
use super::reply::Reply;
use super::{Asking, answer_items, answer_tests, parts};
use crate::core::draft::{Editor, text};
use crate::core::model::{Id, Transaction, limits};
use crate::error::{Result, refuse};

/// The most characters that are kept of a name, of quoted words and of a fault.
pub const LONGEST_TEXT: usize = 300;

/// What came of an answer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Taken {
    pub items: usize,
    pub tests: Vec<Id>,
    /// Each entry that could not be used, with the reason.
    pub left: Vec<String>,
}

pub fn take_answer(transaction: &mut Transaction, answer: &str) -> Result<Taken> {
    crate::core::input::check_piece(answer.len(), "an answer")?;
    if Asking::is_question(answer.trim_start()) {
        refuse!("this is the question; the assistant's answer goes here");
    }
    let reply = Reply::parse(answer);
    let next_part = parts::marked_in(answer);
    // A later part of the suite may add nothing to the vocabulary.
    let may_be_empty = next_part.is_some() && has_vocabulary(transaction);
    if reply.items.is_empty() && reply.tests.is_empty() && !may_be_empty {
        refuse!("the answer holds no JSON about data or tests");
    }
    limits::at_most(reply.items.len(), limits::DATA, "data")?;
    let mut taken = Taken::default();
    let mut editor = Editor::new(transaction);
    answer_items::take(&mut editor, &reply.items, &mut taken);
    answer_tests::take(&mut editor, &reply.tests, &mut taken);
    if next_part.is_some() || !taken.tests.is_empty() {
        parts::go_on_to(&mut editor, &next_part.unwrap_or_default());
    }
    editor.drop_unclaimed_items();
    Ok(taken)
}

pub fn short(text: &str) -> String {
    text::shortened(text, LONGEST_TEXT)
}
