//! Cycles: their views, edits and reports.
