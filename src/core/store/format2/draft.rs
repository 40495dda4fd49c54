//! What readers propose that tests need and leave.
