//! Switches one part of the search off, to measure what it earns. `benches/run parts` prints the result.

/// Whether `RUNORDER_WITHOUT` names `part`. Always false but in a build for the benchmarks.
pub fn is_off(part: &str) -> bool {
    cfg!(feature = "benchmarks") && std::env::var("RUNORDER_WITHOUT").is_ok_and(|named| named == part)
}
