//! Chooses the whole order among those that tie.
