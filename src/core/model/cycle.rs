//! The testing of one build.
