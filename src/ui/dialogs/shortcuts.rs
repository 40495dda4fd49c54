//! The list of keyboard shortcuts.

use egui::{Context, Ui};

use crate::ui::command::{Command, FIND, GO_AHEAD, NEW_ROW};
use crate::ui::widgets;

const OF_SCREENS: &[(&str, &str)] = &[
    ("Alt+1 to Alt+0, Alt+C", "Go to a screen"),
    ("Up, Down", "Move through a table"),
    ("Enter", "Take the offered name"),
    ("Esc", "Leave a field"),
    ("Alt+Up, Alt+Down", "Move a step of a test"),
    ("Ctrl+D", "Grid: fill down"),
    ("Ctrl+C, Ctrl+V", "Grid: copy or paste a range"),
    ("Enter, Delete, F2", "Draft: say yes, no or otherwise"),
    ("Enter, 1 to 7, A, T", "Draft: confirm a precondition, pick its kind, type its answer or time"),
    ("Space, R", "Run: tick one, or all"),
    ("P, F, B, S", "Run: give a verdict"),
    ("N, T, U", "Run: note, pause, unfold"),
    ("M, A, O", "Run: not there, there already, also had to"),
];

/// Says whether it stays open.
pub fn show(ctx: &Context) -> bool {
    let mut everywhere = Vec::new();
    for command in Command::all() {
        if let Some(keys) = command.shortcut() {
            everywhere.push([ctx.format_shortcut(&keys), command.label().to_owned()]);
        }
    }
    for (keys, action) in [(GO_AHEAD, "Press the main button"), (FIND, "Search"), (NEW_ROW, "Begin a new row")] {
        everywhere.push([ctx.format_shortcut(&keys), action.to_owned()]);
    }
    let of_screens: Vec<_> = OF_SCREENS.iter().map(|&(keys, action)| [keys.to_owned(), action.to_owned()]).collect();
    super::modal(ctx, concat!("Shortcuts of Runorder ", env!("CARGO_PKG_VERSION")), 900.0, |ui| {
        ui.columns_const(|[left, right]| {
            table(left, "Shortcuts of the menus", &everywhere);
            table(right, "Shortcuts of the screens", &of_screens);
        });
        super::ok(ui);
    })
}

fn table(ui: &mut Ui, name: &str, rows: &[[String; 2]]) {
    const ROWS_IN_SIGHT: f32 = 17.0;
    let columns = [("", widgets::Width::Fixed(160.0)), ("", widgets::Width::Share(1.0))];
    widgets::Table::new(name, &columns).at_most(ROWS_IN_SIGHT).of_text(ui, rows.len(), |row| &rows[row]);
}
