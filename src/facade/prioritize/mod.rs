//! A plan as the Prioritize screen and `runorder plan` show it, and the ways in which a tester reshapes it.

mod groups;
mod order;
mod picks;
mod prices;
mod reshape;
mod result;
mod saved;
#[cfg(test)]
mod tests;
mod ticking;
mod timeline;

pub use groups::{BuilderView, GroupKey, GroupRow, Member, MemberView, TieChoice, TieRow, count_in_words};
pub use order::{Movement, OrderRow, PlanView};
pub use prices::Price;
pub use reshape::{Block, Direction, Gap, GapPrice, Reshape};
pub use result::{ResultView, SlackOffer, TeamView};
pub use ticking::{Grouping, TickTree, Ticks};
pub use timeline::{EventKind, ItemHistory, Timeline, Wait};
