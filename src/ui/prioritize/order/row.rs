//! Paints one line of the order: a test, the heading of a setup group, or the price of a gap.

use egui::{Align2, Rect, Ui, pos2, vec2};

use crate::facade::Millis;
use crate::facade::prioritize::{GapPrice, Movement, OrderRow, PlanView};
use crate::ui::icons;
use crate::ui::prioritize::paint::{self, BODY, SMALL};
use crate::ui::theme::{bold, palette};
use crate::ui::widgets::{self, Tone};

const SPACING: f32 = 8.0;
const MARK_WIDTH: f32 = 14.0;
const TIME_WIDTH: f32 = 76.0;
/// Leaves the scroll bar free.
const RIGHT_MARGIN: f32 = 12.0;
/// With less room than this for text, only the title is shown.
const ROOM_FOR_ALL_COLUMNS: f32 = 360.0;
const SECTION_SHARE: f32 = 0.2;
/// Of a title's cell, what the words that name an equivalent test may take.
const EQUIVALENT_SHARE: f32 = 0.4;
const TASKS_SHARE: f32 = 0.36;

/// The width of each column. One that is not shown has none.
pub struct Columns {
    number: f32,
    id: f32,
    section: f32,
    title: f32,
    tasks: f32,
    /// While tests are carried, the prices of the gaps stand where the times do.
    shows_prices: bool,
}

/// Hands out the cells of a line from left to right.
struct Cells(Rect);

impl Cells {
    fn next(&mut self, width: f32) -> Rect {
        let cell = self.0.with_max_x(self.0.left() + width - SPACING);
        self.0.min.x += width;
        cell
    }
}

impl Columns {
    pub fn fitting(ui: &Ui, plan: &PlanView, shows_prices: bool) -> Self {
        let number = paint::text_width(ui, &plan.rows.len().to_string(), BODY) + 2.0 * SPACING;
        let id = widgets::id_width(ui, &plan.widest_ids, bold(13.0)).max(28.0) + SPACING;
        let room = (ui.available_width() - number - MARK_WIDTH - SPACING - id - TIME_WIDTH - RIGHT_MARGIN).max(0.0);
        if room < ROOM_FOR_ALL_COLUMNS {
            return Self { number, id, section: 0.0, title: room, tasks: 0.0, shows_prices };
        }
        let section = if plan.has_sections { room * SECTION_SHARE } else { 0.0 };
        let tasks = room * TASKS_SHARE;
        Self { number, id, section, title: room - section - tasks, tasks, shows_prices }
    }

    pub fn paint_headings(&self, ui: &Ui, rect: Rect) {
        let colours = palette(ui);
        let mut cells = Cells(rect);
        cells.next(self.number + MARK_WIDTH + SPACING);
        let headings = [("Test", self.id), ("Section", self.section), ("Title", self.title), ("Prepare", self.tasks)];
        for (heading, width) in headings {
            if width > 0.0 {
                paint::line(ui, cells.next(width), heading, bold(11.5), colours.quiet);
            }
        }
        let time = if self.tasks > 0.0 { "Time" } else { "Preparation" };
        ui.painter().text(right_end(rect), Align2::RIGHT_CENTER, time, bold(11.5), colours.quiet);
        ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, colours.outline));
    }

    /// As in a spreadsheet, a title runs on into the empty cells beside it.
    fn room_for_title(&self, row: &OrderRow) -> f32 {
        if !row.tasks.is_empty() {
            self.title
        } else if self.shows_prices {
            self.title + self.tasks
        } else {
            self.title + self.tasks + TIME_WIDTH
        }
    }

    pub fn paint_test(&self, ui: &Ui, rect: Rect, position: usize, row: &OrderRow) {
        let colours = palette(ui);
        let mut cells = Cells(rect);
        let number = cells.next(self.number).right_center();
        ui.painter().text(number, Align2::RIGHT_CENTER, position + 1, BODY, colours.quiet);
        let mark = match row.movement {
            _ if row.is_locked => icons::LOCK,
            Movement::Earlier => icons::EARLIER,
            Movement::Later => icons::LATER,
            Movement::Stayed => "",
        };
        paint::line(ui, cells.next(MARK_WIDTH + SPACING), mark, BODY, colours.accent);
        paint::line(ui, cells.next(self.id), &row.id, bold(13.0), colours.text);
        if self.section > 0.0 {
            paint::line(ui, cells.next(self.section), &row.section, BODY, colours.quiet);
        }
        let mut title = cells.next(self.room_for_title(row));
        if let Some(other) = &row.same_needs_as {
            let mark = format!("same needs as {other}");
            let width = paint::text_width(ui, &mark, SMALL);
            let mark = if width < title.width() * EQUIVALENT_SHARE { mark } else { "=".to_owned() };
            let start = title.right() - paint::text_width(ui, &mark, SMALL);
            let start = start.min(title.left() + paint::text_width(ui, &row.title, BODY) + SPACING + 1.0);
            ui.painter().text(pos2(start, title.center().y), Align2::LEFT_CENTER, mark, SMALL, colours.accent);
            title.max.x = start - SPACING;
        }
        if row.is_repeated {
            paint::line(ui, title, &format!("(repeated) {}", row.title), BODY, colours.quiet);
        } else {
            paint::line(ui, title, &row.title, BODY, colours.text);
        }
        if self.tasks > 0.0 && !row.tasks.is_empty() {
            let colour = if row.waiting > Millis(0) { colours.warning } else { colours.text };
            paint::line(ui, cells.next(self.tasks), &row.tasks, BODY, colour);
        }
    }
}

fn right_end(rect: Rect) -> egui::Pos2 {
    pos2(rect.right() - RIGHT_MARGIN, rect.center().y)
}

pub fn paint_preparation(ui: &Ui, rect: Rect, row: &OrderRow) {
    if row.preparation > Millis(0) {
        ui.painter().text(right_end(rect), Align2::RIGHT_CENTER, row.preparation, BODY, palette(ui).text);
    }
}

pub fn paint_setup(ui: &Ui, rect: Rect, setup: &str) {
    let colours = palette(ui);
    ui.painter().rect_filled(rect, 0, colours.panel);
    paint::line(ui, rect.shrink2(vec2(SPACING, 0.0)), setup, bold(11.5), colours.strong);
}

/// `gap` is the line between two rows, with no height.
pub fn paint_price(ui: &Ui, gap: Rect, price: &GapPrice) {
    let (tone, text) = match price {
        GapPrice::Free => (Tone::Good, "free".to_owned()),
        GapPrice::Saves(time) => (Tone::Good, format!("−{time}")),
        GapPrice::Costs(time) => (Tone::Warning, format!("+{time}")),
        GapPrice::Forbidden(_) => (Tone::Plain, "not here".to_owned()),
    };
    let width = paint::text_width(ui, &text, SMALL) + 1.5 * SPACING;
    let pill = Align2::RIGHT_CENTER.anchor_size(right_end(gap), vec2(width, 17.0));
    ui.painter().rect_filled(pill, 8, tone.tint(ui));
    ui.painter().text(pill.center(), Align2::CENTER_CENTER, text, SMALL, tone.colour(ui));
}
