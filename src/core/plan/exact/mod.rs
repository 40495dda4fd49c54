//! The exact search: proves an order best, and counts those that tie with it.

mod count;
mod levels;
pub mod pattern;
pub mod prover;

/// Why there is no exact answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unfinished {
    /// More effort may give one.
    CutOff,
    /// It would take more memory than is allowed.
    TooLarge,
}

pub type Exact<T> = Result<T, Unfinished>;

pub fn spend(effort: &mut crate::core::stop::Effort, work: usize) -> Exact<()> {
    if effort.spend(work) { Ok(()) } else { Err(Unfinished::CutOff) }
}
