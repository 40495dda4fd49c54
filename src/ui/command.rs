//! The commands of the menus, each with its label and its shortcut.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    SaveAs,
    Import,
    PasteRows,
    Export,
    Close,
    Quit,
    Redo,
    Undo,
    ZoomIn,
    ZoomOut,
    ActualSize,
    Shortcuts,
}

/// Does what the screen is mainly for.
pub const GO_AHEAD: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Enter);
pub const FIND: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::F);
pub const NEW_ROW: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::T);

impl Command {
    pub const FILE: [Self; 8] =
        [Self::New, Self::Open, Self::SaveAs, Self::Import, Self::PasteRows, Self::Export, Self::Close, Self::Quit];
    pub const VIEW: [Self; 3] = [Self::ZoomIn, Self::ZoomOut, Self::ActualSize];

    /// Redo stands before Undo, since a shortcut with no Shift also matches one with it.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::FILE.into_iter().chain([Self::Redo, Self::Undo]).chain(Self::VIEW).chain([Self::Shortcuts])
    }

    pub fn label_and_shortcut(self) -> (&'static str, Option<KeyboardShortcut>) {
        let with = |key| Some(KeyboardShortcut::new(Modifiers::COMMAND, key));
        let with_shift = |key| Some(KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key));
        match self {
            Self::New => ("New project…", with(Key::N)),
            Self::Open => ("Open…", with(Key::O)),
            Self::SaveAs => ("Save as…", with_shift(Key::S)),
            Self::Import => ("Import…", with(Key::I)),
            Self::PasteRows => ("Paste rows…", None),
            Self::Export => ("Export sheets…", with(Key::E)),
            Self::Close => ("Close project", None),
            Self::Quit => ("Quit", with(Key::Q)),
            Self::Undo => ("Undo", with(Key::Z)),
            Self::Redo => ("Redo", with_shift(Key::Z)),
            Self::ZoomIn => ("Zoom in", with(Key::Plus)),
            Self::ZoomOut => ("Zoom out", with(Key::Minus)),
            Self::ActualSize => ("Actual size", with(Key::Num0)),
            Self::Shortcuts => ("Keyboard shortcuts", Some(KeyboardShortcut::new(Modifiers::NONE, Key::F1))),
        }
    }

    pub fn needs_a_project(self) -> bool {
        matches!(self, Self::SaveAs | Self::Export | Self::Close | Self::Undo | Self::Redo)
    }

    pub fn pressed(ctx: &egui::Context) -> Option<Self> {
        // A field that holds the cursor has an undo of its own.
        let is_free = |command: &Self| !(matches!(command, Self::Undo | Self::Redo) && ctx.text_edit_focused());
        let is_pressed = |command: &Self| {
            command.label_and_shortcut().1.is_some_and(|keys| ctx.input_mut(|input| input.consume_shortcut(&keys)))
        };
        Self::all().filter(is_free).find(is_pressed)
    }
}
