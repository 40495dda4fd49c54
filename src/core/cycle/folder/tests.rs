//! Tests of the team folder.
