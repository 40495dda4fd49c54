//! Finding out what tests need and leave.

use super::Edit;
use crate::core::model::counted;
use crate::core::survey::Reply;
use crate::core::survey::leaves::{self, LeftBehind};

impl Edit {
    pub fn answer(replies: Vec<Reply>) -> Self {
        Self::new(format!("answer {}", counted(replies.len(), "phrase")), |transaction| {
            Reply::save_all(replies, transaction).map(|()| None)
        })
    }

    pub fn decide_leaves(accepted: Vec<LeftBehind>, declined: Vec<LeftBehind>) -> Self {
        Self::new("decide what tests leave", move |transaction| {
            leaves::decide(transaction, accepted, &declined);
            Ok(None)
        })
    }
}
