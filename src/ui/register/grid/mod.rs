//! The grid of tests against data. Keys and clicks come in; edits of needs and leaves go out.

mod paint;

use std::ops::RangeInclusive;

use egui::{Event, Key, KeyboardShortcut, Modifiers, Rect, TextEdit, Ui};

use self::paint::Geometry;
use crate::facade::register::{Grid, GridColumn, GridData, List, Side};
use crate::facade::{Error, Id, some_of};
use crate::ui::action::{Scene, View};
use crate::ui::widgets::{self, Tone};

const FILL_DOWN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::D);

/// A data item has two cells in a row: its need at an even index, and its leave after it.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
struct Cell {
    row: usize,
    column: usize,
}

impl Cell {
    fn side(self) -> Side {
        if self.column.is_multiple_of(2) { Side::Needs } else { Side::Leaves }
    }

    fn item(self, grid: &Grid) -> &GridColumn {
        &grid.columns[self.column / 2]
    }

    fn text(self, grid: &Grid) -> &str {
        grid.rows[self.row].cell(self.column / 2, self.side())
    }
}

#[derive(Default)]
pub struct GridPane {
    grid: View<(Vec<Id>, GridData), Grid>,
    shown: GridData,
    cursor: Cell,
    /// The other end of the selection, which lies in the cursor's column.
    anchor_row: usize,
    /// What is being typed into the selection.
    typed: Option<String>,
    error: Option<Error>,
    must_reveal: bool,
}

impl GridPane {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, list: &List) {
        let tests: Vec<Id> = list.rows.iter().map(|row| row.id).collect();
        let shown = self.shown;
        let grid = scene.view(&mut self.grid, (tests.clone(), shown), move |project| project.grid(&tests, shown));
        let Some(grid) = grid else { return };
        if grid.columns.is_empty() || grid.rows.is_empty() {
            let advice =
                "Each count and setting is a column here. Add some on the Data screen, or name them in a test.";
            return widgets::empty(ui, "No data yet", advice);
        }
        self.cursor.row = self.cursor.row.min(grid.rows.len() - 1);
        self.cursor.column = self.cursor.column.min(2 * grid.columns.len() - 1);
        self.anchor_row = self.anchor_row.min(grid.rows.len() - 1);
        self.read_keys(ui, scene, &grid);
        widgets::footer(ui, |ui| self.help(ui, scene, &grid));

        let id_width = super::table::id_width(ui, list);
        egui::ScrollArea::both().auto_shrink(false).animated(false).show_viewport(ui, |ui, viewport| {
            let geometry = Geometry::new(ui, viewport, id_width, &grid);
            let (_, response) = ui.allocate_exact_size(geometry.size_of(&grid), egui::Sense::CLICK);
            paint::grid(ui, &geometry, &grid, self.cursor, self.selected_rows());
            if std::mem::take(&mut self.must_reveal) {
                ui.scroll_to_rect(geometry.room_to_see(self.cursor), None);
            }
            self.edit_in_place(ui, geometry.rect_of(self.cursor));
            let response = response.accessible_name("Grid of tests against data");
            if response.clicked()
                && let Some(cell) = response.interact_pointer_pos().and_then(|place| geometry.cell_at(place, &grid))
                && self.commit(scene, &grid)
            {
                self.move_to(cell, ui.input(|input| input.modifiers.shift));
                if response.double_clicked() {
                    self.typed = Some(cell.text(&grid).to_owned());
                }
                ui.ctx().request_repaint();
            }
        });
    }

    pub fn data_choice(&mut self, ui: &mut Ui) {
        let choices = [(GridData::All, "All data"), (GridData::Named, "Data that these tests name")];
        widgets::combo(ui, "Data in the grid", 210.0, &mut self.shown, choices);
    }

    fn selected_rows(&self) -> RangeInclusive<usize> {
        self.cursor.row.min(self.anchor_row)..=self.cursor.row.max(self.anchor_row)
    }

    fn move_to(&mut self, cell: Cell, extends_selection: bool) {
        if !extends_selection || cell.column != self.cursor.column {
            self.anchor_row = cell.row;
        }
        self.cursor = cell;
        self.must_reveal = true;
    }

    fn editor_id() -> egui::Id {
        egui::Id::unique("grid cell")
    }

    fn read_keys(&mut self, ui: &Ui, scene: &mut Scene, grid: &Grid) {
        let focused = ui.memory(|memory| memory.focused());
        if focused.is_some_and(|focused| focused != Self::editor_id()) || !ui.is_enabled() {
            // The cursor has gone to another field, and the rows may change under what was typed.
            self.commit(scene, grid);
            self.typed = None;
            return;
        }
        let pressed = |key| widgets::pressed(ui, Modifiers::NONE, key);
        if pressed(Key::Escape) {
            self.typed = None;
            self.error = None;
        }
        if self.typed.is_none() {
            if ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_)))) {
                self.typed = Some(String::new());
                self.must_reveal = true;
            } else if pressed(Key::F2) {
                self.typed = Some(self.cursor.text(grid).to_owned());
            } else if pressed(Key::Delete) || pressed(Key::Backspace) {
                self.fill(scene, grid, "");
            } else if widgets::shortcut(ui, FILL_DOWN) {
                self.fill_down(scene, grid);
            }
        }
        if let Some(text) = &mut self.typed {
            // Letters that come in the frame of the key that ends the cell are still part of it.
            if ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Tab)) {
                text.extend(ui.input(|input| input.events.iter().filter_map(typed_text).collect::<Vec<_>>()));
            }
        }
        self.move_by_keys(ui, scene, grid);
    }

    fn move_by_keys(&mut self, ui: &Ui, scene: &mut Scene, grid: &Grid) {
        const PAGE: isize = 20;
        let has_shift = ui.input(|input| input.modifiers.shift);
        let moves = [
            (Key::ArrowUp, -1, 0),
            (Key::ArrowDown, 1, 0),
            (Key::Enter, 1, 0),
            (Key::PageUp, -PAGE, 0),
            (Key::PageDown, PAGE, 0),
            (Key::ArrowLeft, 0, -1),
            (Key::ArrowRight, 0, 1),
            (Key::Tab, 0, if has_shift { -1 } else { 1 }),
        ];
        for (key, down, right) in moves {
            let is_for_text = self.typed.is_some() && matches!(key, Key::ArrowLeft | Key::ArrowRight);
            // Outside a cell, Tab goes on to the window's other parts.
            let is_for_window = self.typed.is_none() && key == Key::Tab;
            if is_for_text || is_for_window || !widgets::pressed(ui, Modifiers::NONE, key) {
                continue;
            }
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            if self.commit(scene, grid) {
                ui.memory_mut(|memory| memory.surrender_focus(Self::editor_id()));
                let row = self.cursor.row.saturating_add_signed(down).min(grid.rows.len() - 1);
                let column = self.cursor.column.saturating_add_signed(right).min(2 * grid.columns.len() - 1);
                self.move_to(Cell { row, column }, has_shift);
            }
        }
    }

    fn edit_in_place(&mut self, ui: &mut Ui, rect: Rect) {
        let Some(text) = &mut self.typed else { return };
        if !ui.memory(|memory| memory.has_focus(Self::editor_id())) {
            widgets::put_cursor(ui, Self::editor_id(), 0, text);
        }
        ui.place(rect, TextEdit::singleline(text).id(Self::editor_id()).return_key(None)).accessible_name("Cell");
    }

    /// False where what is typed does not fit, and stays to be mended.
    fn commit(&mut self, scene: &mut Scene, grid: &Grid) -> bool {
        if let Some(text) = self.typed.take()
            && !self.fill(scene, grid, &text)
        {
            self.typed = Some(text);
        }
        self.typed.is_none()
    }

    fn fill(&mut self, scene: &mut Scene, grid: &Grid, text: &str) -> bool {
        let tests = grid.rows[self.selected_rows()].iter().map(|row| row.record).collect();
        self.error = None;
        match self.cursor.item(grid).fill(self.cursor.side(), tests, text) {
            Ok(edit) => scene.ask(edit),
            Err(error) => self.error = Some(error),
        }
        self.error.is_none()
    }

    /// Copies the top cell of the selection into the others, or into a single cell the one above.
    fn fill_down(&mut self, scene: &mut Scene, grid: &Grid) {
        let top = *self.selected_rows().start();
        let row = if self.anchor_row == self.cursor.row { top.saturating_sub(1) } else { top };
        self.fill(scene, grid, Cell { row, ..self.cursor }.text(grid));
    }

    fn help(&mut self, ui: &mut Ui, scene: &mut Scene, grid: &Grid) {
        let item = self.cursor.item(grid);
        let side = self.cursor.side();
        let verb = if side == Side::Needs { "needs" } else { "leaves" };
        let test = &grid.rows[self.cursor.row].id;
        let mut help = match self.cursor.text(grid) {
            "" => format!("{}, as {test} {verb} it. Type {}.", item.heading, item.help(side)),
            text => format!("{}: {test} {verb} {text}. Type {}.", item.heading, item.help(side)),
        };
        let values = scene.names.values_of(item.data_name());
        if values.iter().next().is_some() {
            help.push_str(&format!(" In use: {}.", some_of(values.iter())));
        }
        match &self.error {
            Some(error) => widgets::note(ui, Tone::Bad, error.to_string()),
            None => ui.add(egui::Label::new(help).truncate()),
        };
        ui.horizontal(|ui| {
            let button = egui::Button::new("Fill down").sense(egui::Sense::CLICK);
            if ui.add(button).on_hover_text(ui.ctx().format_shortcut(&FILL_DOWN)).clicked() {
                self.fill_down(scene, grid);
            }
            widgets::caption(ui, "Type into a cell, or into several that you select with Shift. Delete empties them.");
        });
    }
}

fn typed_text(event: &Event) -> Option<String> {
    if let Event::Text(text) = event { Some(text.clone()) } else { None }
}
