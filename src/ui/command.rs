//! The commands of the menus, each with its label and its shortcut.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    SaveAs,
    Send,
    BringIn,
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
    Log,
}

/// Does what the screen is mainly for.
pub const GO_AHEAD: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Enter);
pub const FIND: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::F);
pub const NEW_ROW: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::T);

impl Command {
    pub const FILE: [Self; 10] = [
        Self::New,
        Self::Open,
        Self::SaveAs,
        Self::Send,
        Self::BringIn,
        Self::Import,
        Self::PasteRows,
        Self::Export,
        Self::Close,
        Self::Quit,
    ];
    pub const VIEW: [Self; 3] = [Self::ZoomIn, Self::ZoomOut, Self::ActualSize];
    pub const HELP: [Self; 2] = [Self::Shortcuts, Self::Log];

    /// Redo stands before Undo, since a shortcut with no Shift also matches one with it.
    pub fn all() -> Vec<Self> {
        [&Self::FILE[..], &[Self::Redo, Self::Undo], &Self::VIEW, &Self::HELP].concat()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::New => "New project…",
            Self::Open => "Open…",
            Self::SaveAs => "Save as…",
            Self::Send => "Pack a copy to send…",
            Self::BringIn => "Bring in another copy…",
            Self::Import => "Import…",
            Self::PasteRows => "Paste rows…",
            Self::Export => "Export sheets…",
            Self::Close => "Close project",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::ZoomIn => "Zoom in",
            Self::ZoomOut => "Zoom out",
            Self::ActualSize => "Actual size",
            Self::Shortcuts => "Keyboard shortcuts",
            Self::Log => "Open the log",
        }
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        let (modifiers, key) = match self {
            Self::New => (Modifiers::COMMAND, Key::N),
            Self::Open => (Modifiers::COMMAND, Key::O),
            Self::SaveAs => (Modifiers::COMMAND | Modifiers::SHIFT, Key::S),
            Self::Import => (Modifiers::COMMAND, Key::I),
            Self::Export => (Modifiers::COMMAND, Key::E),
            Self::Quit => (Modifiers::COMMAND, Key::Q),
            Self::Undo => (Modifiers::COMMAND, Key::Z),
            Self::Redo => (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z),
            Self::ZoomIn => (Modifiers::COMMAND, Key::Plus),
            Self::ZoomOut => (Modifiers::COMMAND, Key::Minus),
            Self::ActualSize => (Modifiers::COMMAND, Key::Num0),
            Self::Shortcuts => (Modifiers::NONE, Key::F1),
            Self::Send | Self::BringIn | Self::PasteRows | Self::Close | Self::Log => return None,
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }

    pub fn needs_a_project(self) -> bool {
        matches!(self, Self::SaveAs | Self::Send | Self::BringIn | Self::Export | Self::Close | Self::Undo | Self::Redo)
    }

    pub fn pressed(ctx: &egui::Context) -> Option<Self> {
        for command in Self::all() {
            // A field that holds the cursor has an undo of its own.
            if matches!(command, Self::Undo | Self::Redo) && ctx.text_edit_focused() {
                continue;
            }
            if let Some(keys) = command.shortcut()
                && ctx.input_mut(|input| input.consume_shortcut(&keys))
            {
                return Some(command);
            }
        }
        None
    }
}
