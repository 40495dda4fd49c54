//! Drafts what tests need and leave.
