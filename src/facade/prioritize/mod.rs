//! The views of the Prioritize screen.
