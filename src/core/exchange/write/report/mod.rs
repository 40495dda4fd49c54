//! Writes the results of a cycle.
