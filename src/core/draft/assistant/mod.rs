//! The assistant: a language model that the user chooses, reached by hand, through an endpoint or as an MCP client.
//!
//! All routes ask the same [`Question`]s, which follow from the project alone: first for a vocabulary, then for the
//! tests that are still unread. Each answer is taken into the draft, so reading can stop and go on at any point.

mod answer;
mod answer_items;
mod answer_tests;
mod conversation;
mod cut;
mod endpoint;
mod failure;
mod parts;
mod proxy;
mod question;
mod reply;
mod schema;
mod usual;

pub use answer::{Taken, take_answer};
pub use conversation::Conversation;
pub use endpoint::Endpoint;
pub use question::{Asking, Question, Topic};
