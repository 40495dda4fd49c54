//! The pieces that every screen is built from.

mod buttons;
mod choices;
mod field;
mod files;
mod keys;
mod layout;
mod names;
mod offers;
pub mod plot;
mod progress;
mod table;
mod text;
mod tree;

pub use buttons::{accented, button_if, icon_button, primary};
pub use choices::{choice, combo, number, tabs};
pub use field::{Field, put_cursor, search};
pub use files::{file_field, files_can_be_dropped, path_hint, typed_path};
pub use keys::{drop_typed_text, hotkey, pressed, shortcut};
pub use layout::{at_right, card, footer, labelled, page, scroll, side, side_frame, sized};
pub use names::{cut_in_the_middle, fitted};
pub use progress::{Deadline, bar, progress};
pub use table::{Column, Sort, Table, Width, cell, id_width, step_through};
pub use text::{Tone, answer, caption, chip, empty, note, notices, quiet, row_label, section, sentence, strong, title};
pub use tree::{Tick, Tree, TreeRow};

pub use crate::facade::register::matches;
