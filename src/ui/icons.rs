//! The glyphs of `assets/fonts/Phosphor.ttf`, which holds just these.

pub const TESTS: &str = "\u{EADC}";
pub const DATA: &str = "\u{E1DE}";
pub const SETUPS: &str = "\u{E434}";
pub const RESOURCES: &str = "\u{E584}";
pub const CLUSTERS: &str = "\u{E466}";
pub const SURVEY: &str = "\u{E198}";
pub const PRIORITIZE: &str = "\u{E444}";
pub const RUN: &str = "\u{E3D0}";
pub const COVERAGE: &str = "\u{E156}";
pub const FEEDBACK: &str = "\u{E094}";
pub const ADD: &str = "\u{E3D4}";
pub const SEARCH: &str = "\u{E30C}";
pub const DONE: &str = "\u{E182}";
pub const WARNING: &str = "\u{E4E0}";
pub const INFO: &str = "\u{E2CE}";
pub const UP: &str = "\u{E13C}";
pub const DOWN: &str = "\u{E136}";
pub const BACK: &str = "\u{E138}";
pub const FORWARD: &str = "\u{E13A}";
pub const PIN: &str = "\u{E3E2}";
pub const PAUSE: &str = "\u{E39E}";
pub const FOLDER: &str = "\u{E256}";
pub const IMPORT: &str = "\u{E20C}";
