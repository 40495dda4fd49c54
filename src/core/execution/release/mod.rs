//! Whether a build can ship.

pub mod failures;
