//! The grid of tests against data.

mod paint;

use std::ops::RangeInclusive;

use egui::{Event, Key, KeyboardShortcut, Modifiers, Rect, TextEdit, Ui};

use self::paint::Geometry;
use crate::facade::register::{Grid, GridCell, GridData, List};
use crate::facade::{Edit, Error, Id, Result, some_of};
use crate::ui::action::{Scene, View};
use crate::ui::widgets::{self, Tone};

const FILL_DOWN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::D);

/// The cells between two corners.
#[derive(Clone, Copy, Default)]
struct Selection {
    cursor: GridCell,
    anchor: GridCell,
}

impl Selection {
    fn rows(self) -> RangeInclusive<usize> {
        self.cursor.row.min(self.anchor.row)..=self.cursor.row.max(self.anchor.row)
    }

    fn columns(self) -> RangeInclusive<usize> {
        self.cursor.column.min(self.anchor.column)..=self.cursor.column.max(self.anchor.column)
    }

    fn top_left(self) -> GridCell {
        GridCell { row: *self.rows().start(), column: *self.columns().start() }
    }

    fn cells(self) -> impl Iterator<Item = GridCell> {
        self.rows().flat_map(move |row| self.columns().map(move |column| GridCell { row, column }))
    }
}

fn nearest_in(grid: &Grid, cell: GridCell) -> GridCell {
    GridCell { row: cell.row.min(grid.rows.len() - 1), column: cell.column.min(grid.columns.len() - 1) }
}

#[derive(Default)]
pub struct GridPane {
    grid: View<(Vec<Id>, GridData), Grid>,
    shown: GridData,
    selection: Selection,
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
        self.selection.cursor = nearest_in(&grid, self.selection.cursor);
        self.selection.anchor = nearest_in(&grid, self.selection.anchor);
        self.read_keys(ui, scene, &grid);
        widgets::footer(ui, |ui| self.help(ui, scene, &grid));

        let id_width = super::table::id_width(ui, list);
        egui::ScrollArea::both().auto_shrink(false).animated(false).show_viewport(ui, |ui, viewport| {
            let geometry = Geometry::new(ui, viewport, id_width, &grid);
            let (_, response) = ui.allocate_exact_size(geometry.size_of(&grid), egui::Sense::CLICK);
            paint::grid(ui, &geometry, &grid, self.selection);
            if std::mem::take(&mut self.must_reveal) {
                ui.scroll_to_rect(geometry.room_to_see(self.selection.cursor), None);
            }
            self.edit_in_place(ui, geometry.rect_of(self.selection.cursor));
            let response = response.accessible_name("Grid of tests against data");
            if response.clicked()
                && let Some(cell) = response.interact_pointer_pos().and_then(|place| geometry.cell_at(place, &grid))
                && self.commit(scene, &grid)
            {
                self.move_to(cell, ui.input(|input| input.modifiers.shift));
                if response.double_clicked() {
                    self.typed = Some(grid.text(cell).to_owned());
                }
                ui.ctx().request_repaint();
            }
        });
    }

    pub fn data_choice(&mut self, ui: &mut Ui) {
        let choices = [(GridData::All, "All data"), (GridData::Named, "Data that these tests name")];
        widgets::combo(ui, "Data in the grid", 210.0, &mut self.shown, choices);
    }

    fn move_to(&mut self, cell: GridCell, extends_selection: bool) {
        if !extends_selection {
            self.selection.anchor = cell;
        }
        self.selection.cursor = cell;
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
                self.typed = Some(grid.text(self.selection.cursor).to_owned());
            } else if pressed(Key::Delete) || pressed(Key::Backspace) {
                self.fill(scene, grid, "");
            } else if widgets::shortcut(ui, FILL_DOWN) {
                self.fill_down(scene, grid);
            }
            self.use_clipboard(ui, scene, grid);
        }
        if let Some(text) = &mut self.typed {
            // Letters that come in the frame of the key that ends the cell are still part of it.
            if ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Tab)) {
                text.extend(ui.input(|input| input.events.iter().filter_map(typed_text).collect::<Vec<_>>()));
            }
        }
        self.move_by_keys(ui, scene, grid);
    }

    fn use_clipboard(&mut self, ui: &Ui, scene: &mut Scene, grid: &Grid) {
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Copy => ui.ctx().copy_text(grid.copy(self.selection.rows(), self.selection.columns())),
                Event::Paste(text) if text.trim_end_matches(['\r', '\n']).contains(['\t', '\n']) => {
                    self.ask(scene, grid.paste(self.selection.top_left(), &text));
                }
                // As in a spreadsheet, one cell fills all that are selected.
                Event::Paste(text) => self.fill(scene, grid, &text),
                _ => {}
            }
        }
        // Otherwise the window would import the text as tests.
        ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Paste(_))));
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
                let row = self.selection.cursor.row.saturating_add_signed(down);
                let column = self.selection.cursor.column.saturating_add_signed(right);
                self.move_to(nearest_in(grid, GridCell { row, column }), has_shift && key != Key::Tab);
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
        if let Some(text) = self.typed.take() {
            self.fill(scene, grid, &text);
            if self.error.is_some() {
                self.typed = Some(text);
            }
        }
        self.typed.is_none()
    }

    fn ask(&mut self, scene: &mut Scene, edit: Result<Edit>) {
        self.error = None;
        match edit {
            Ok(edit) => scene.ask(edit),
            Err(error) => self.error = Some(error),
        }
    }

    fn fill(&mut self, scene: &mut Scene, grid: &Grid, text: &str) {
        let texts: Vec<_> = self.selection.cells().map(|cell| (cell, text)).collect();
        self.ask(scene, grid.write(&texts));
    }

    /// Copies the top row of the selection into the others, or into a single row the one above.
    fn fill_down(&mut self, scene: &mut Scene, grid: &Grid) {
        let (top, bottom) = self.selection.rows().into_inner();
        let row = if top == bottom { top.saturating_sub(1) } else { top };
        let texts: Vec<_> = self.selection.cells().map(|cell| (cell, grid.text(GridCell { row, ..cell }))).collect();
        self.ask(scene, grid.write(&texts));
    }

    fn help(&mut self, ui: &mut Ui, scene: &mut Scene, grid: &Grid) {
        let cursor = self.selection.cursor;
        let item = &grid.columns[cursor.column];
        let mut help = format!("{}, {}, {}", grid.rows[cursor.row].id, item.heading, item.verb());
        // A cell may be too narrow for its text.
        if !grid.text(cursor).is_empty() {
            help.push_str(&format!(": {}", grid.text(cursor)));
        }
        help.push_str(&format!(". Type {}.", item.help()));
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
            widgets::caption(ui, "Select several cells with Shift. Type into them, empty them with Delete, or paste a range from a spreadsheet.");
        });
    }
}

fn typed_text(event: &Event) -> Option<String> {
    if let Event::Text(text) = event { Some(text.clone()) } else { None }
}
