//! All that Runorder knows and works out. Only the facade calls it, and it knows no window.

pub mod cooling;
pub mod coverage;
pub mod draft;
pub mod exchange;
pub mod execution;
pub mod feedback;
pub mod input;
pub mod matrix;
pub mod model;
pub mod plan;
pub mod random;
pub mod risk;
pub mod stop;
pub mod store;
