//! Paints the part of the grid that is in sight. The headings and the tests' names stay put while it scrolls.

use std::ops::Range;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Painter, Pos2, Rect, StrokeKind, Ui, Vec2, pos2, vec2};

use super::Selection;
use crate::facade::register::{Grid, GridCell};
use crate::ui::theme::{BODY, ROW, SMALL, bold, palette};

/// Cells grow until the columns fill the window. What room is still left goes to the titles.
const NARROWEST_CELL: f32 = 68.0;
const WIDEST_CELL: f32 = 110.0;
const NARROWEST_TITLE: f32 = 190.0;
const PADDING: f32 = 5.0;
const HEADINGS_HEIGHT: f32 = 2.0 * ROW;

pub struct Geometry {
    /// Where the grid's top left corner would be on the screen, were nothing held in place.
    origin: Pos2,
    /// What is in sight, on the screen.
    window: Rect,
    id_width: f32,
    /// Of the ids and titles.
    names_width: f32,
    cell_width: f32,
}

impl Geometry {
    pub fn new(ui: &Ui, viewport: Rect, id_width: f32, grid: &Grid) -> Self {
        const MOST_FOR_NAMES: f32 = 0.5;
        let origin = ui.max_rect().min;
        let id_width = id_width + 2.0 * PADDING;
        let spare_room = viewport.width() - WIDEST_CELL * grid.columns.len() as f32;
        let wanted_for_names = spare_room.max(id_width + NARROWEST_TITLE);
        let names_width = wanted_for_names.min(viewport.width() * MOST_FOR_NAMES).max(id_width);
        let room_a_cell = (viewport.width() - names_width) / grid.columns.len() as f32;
        let cell_width = room_a_cell.floor().clamp(NARROWEST_CELL, WIDEST_CELL);
        Self { origin, window: viewport.translate(origin.to_vec2()), id_width, names_width, cell_width }
    }

    pub fn size_of(&self, grid: &Grid) -> Vec2 {
        self.corner() + vec2(self.cell_width * grid.columns.len() as f32, ROW * grid.rows.len() as f32)
    }

    pub fn rect_of(&self, cell: GridCell) -> Rect {
        let offset = vec2(self.cell_width * cell.column as f32, ROW * cell.row as f32);
        Rect::from_min_size(self.origin + self.corner() + offset, vec2(self.cell_width, ROW))
    }

    /// With this in sight, neither headings nor names cover the cell.
    pub fn room_to_see(&self, cell: GridCell) -> Rect {
        let rect = self.rect_of(cell);
        Rect::from_min_max(rect.min - self.corner(), rect.max)
    }

    pub fn cell_at(&self, place: Pos2, grid: &Grid) -> Option<GridCell> {
        let offset = place - self.origin - self.corner();
        let cell = GridCell { row: (offset.y / ROW) as usize, column: (offset.x / self.cell_width) as usize };
        let is_inside = self.body().contains(place) && cell.row < grid.rows.len() && cell.column < grid.columns.len();
        if is_inside { Some(cell) } else { None }
    }

    fn corner(&self) -> Vec2 {
        vec2(self.names_width, HEADINGS_HEIGHT)
    }

    fn body(&self) -> Rect {
        Rect::from_min_max(self.window.min + self.corner(), self.window.max)
    }

    fn rows_in_sight(&self, grid: &Grid) -> Range<usize> {
        in_sight(self.window.top() - self.origin.y, self.window.height(), ROW, grid.rows.len())
    }

    fn columns_in_sight(&self, grid: &Grid) -> Range<usize> {
        in_sight(self.window.left() - self.origin.x, self.window.width(), self.cell_width, grid.columns.len())
    }
}

fn in_sight(scrolled: f32, room: f32, each: f32, count: usize) -> Range<usize> {
    ((scrolled / each) as usize).min(count)..(((scrolled + room) / each) as usize + 1).min(count)
}

pub fn grid(ui: &Ui, geometry: &Geometry, grid: &Grid, selection: Selection) {
    let cursor = selection.cursor;
    let colours = palette(ui);
    let painter = ui.painter_at(geometry.body());
    for row in geometry.rows_in_sight(grid) {
        for column in geometry.columns_in_sight(grid) {
            let cell = GridCell { row, column };
            let rect = geometry.rect_of(cell);
            if selection.columns().contains(&column) && selection.rows().contains(&row) {
                painter.rect_filled(rect, 0, colours.selected);
            } else if !grid.columns[column].is_of_needs() {
                painter.rect_filled(rect, 0, colours.panel);
            }
            painter.hline(rect.x_range(), rect.bottom() - 0.5, (1.0, colours.line));
            if !grid.columns[column].is_of_needs() {
                painter.vline(rect.right() - 0.5, rect.y_range(), (1.0, colours.outline));
            }
            text(&painter, rect, grid.text(cell), FontId::proportional(BODY), colours.strong);
        }
    }
    painter.rect_stroke(geometry.rect_of(cursor), 0, (2.0, colours.accent), StrokeKind::Inside);
    headings(ui, geometry, grid, cursor);
    names(ui, geometry, grid, cursor);
}

fn headings(ui: &Ui, geometry: &Geometry, grid: &Grid, cursor: GridCell) {
    let colours = palette(ui);
    let body = geometry.body();
    let painter = ui.painter_at(Rect::from_x_y_ranges(body.x_range(), geometry.window.top()..=body.top()));
    let in_sight = geometry.columns_in_sight(grid);
    // The heading over the first column in sight may belong to the one before it.
    for index in in_sight.start.saturating_sub(1)..in_sight.end {
        let column = &grid.columns[index];
        let left = geometry.rect_of(GridCell { row: 0, column: index }).left();
        let verb = Rect::from_min_size(pos2(left, geometry.window.top() + ROW), vec2(geometry.cell_width, ROW));
        text(&painter, verb, column.verb(), FontId::proportional(SMALL), colours.quiet);
        if column.shares_the_last_heading() {
            continue;
        }
        let span = if column.is_of_needs() { 2 } else { 1 };
        let name = Rect::from_min_size(pos2(left, geometry.window.top()), vec2(span as f32 * geometry.cell_width, ROW));
        let colour = if (index..index + span).contains(&cursor.column) { colours.accent } else { colours.strong };
        text(&painter, name, &column.heading, bold(SMALL), colour);
        painter.vline(name.right() - 0.5, name.top()..=body.top(), (1.0, colours.outline));
    }
    ui.painter().hline(geometry.window.x_range(), body.top(), (1.0, colours.outline));
}

fn names(ui: &Ui, geometry: &Geometry, grid: &Grid, cursor: GridCell) {
    let colours = palette(ui);
    let body = geometry.body();
    let left = geometry.window.left();
    let painter = ui.painter_at(Rect::from_x_y_ranges(left..=body.left(), body.y_range()));
    for row in geometry.rows_in_sight(grid) {
        let heights = geometry.rect_of(GridCell { row, column: 0 }).y_range();
        let id = Rect::from_x_y_ranges(left..=left + geometry.id_width, heights);
        let title = Rect::from_x_y_ranges(id.right()..=body.left(), heights);
        let colour = if row == cursor.row { colours.accent } else { colours.text };
        text(&painter, id, &grid.rows[row].id, FontId::proportional(BODY), colour);
        text(&painter, title, &grid.rows[row].description, FontId::proportional(BODY), colour);
        painter.hline(left..=body.left(), heights.max - 0.5, (1.0, colours.line));
    }
    ui.painter().vline(body.left(), geometry.window.y_range(), (1.0, colours.outline));
}

/// On one line, cut to fit.
fn text(painter: &Painter, rect: Rect, text: &str, font: FontId, colour: Color32) {
    if text.is_empty() {
        return;
    }
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width() - PADDING);
    let line = painter.layout_job(job);
    painter.galley(pos2(rect.left() + PADDING, rect.center().y - line.size().y / 2.0), line, colour);
}
