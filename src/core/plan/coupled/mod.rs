//! Plans suites with recipes, values and waits.
