//! Draws a plan's timeline: a row a data item or a wait, a column a test.

use egui::{Align2, Color32, Pos2, Rect, Role, Sense, Shape, Ui, WidgetInfo, pos2, vec2};

use super::paint::{self, SMALL};
use crate::facade::Millis;
use crate::facade::prioritize::{EventKind, ItemHistory, PlanView, Timeline, Wait};
use crate::ui::theme::palette;
use crate::ui::widgets::{self, Tone};

const NAME_WIDTH: f32 = 150.0;
const ROW_HEIGHT: f32 = 24.0;
/// How far the band of what is held lies above the bottom of its row. Its value is written over it.
const BAND_RISE: f32 = 6.0;
const BAND_THICKNESS: f32 = 4.0;
/// 100 tests fit a window of 1280 at this width.
const NARROWEST_COLUMN: f32 = 5.0;
const WIDEST_COLUMN: f32 = 84.0;
const SCROLL_BAR_ROOM: f32 = 14.0;

#[derive(Default)]
pub struct TimelineTab {
    is_zoomed_in: bool,
}

/// Where the columns are on the screen.
struct Columns {
    left: f32,
    width: f32,
    count: usize,
}

impl Columns {
    fn centre(&self, position: usize) -> f32 {
        self.left + (position as f32 + 0.5) * self.width
    }

    fn position_at(&self, x: f32) -> usize {
        (((x - self.left) / self.width) as usize).min(self.count - 1)
    }
}

impl TimelineTab {
    pub fn show(&mut self, ui: &mut Ui, plan: &PlanView, timeline: &Timeline) {
        let rows = timeline.waits.len() + timeline.items.len();
        if rows == 0 {
            widgets::empty(ui, "Nothing is held", "These tests need nothing and leave nothing, as far as is known.");
            return;
        }
        ui.horizontal_wrapped(|ui| {
            legend(ui);
            ui.checkbox(&mut self.is_zoomed_in, "Wide columns");
        });
        let count = plan.rows.len();
        let fitting = (ui.available_width() - NAME_WIDTH - SCROLL_BAR_ROOM) / count as f32;
        let width = if self.is_zoomed_in { WIDEST_COLUMN } else { fitting.clamp(NARROWEST_COLUMN, WIDEST_COLUMN) };
        egui::ScrollArea::both().id_salt("timeline").auto_shrink(false).show_viewport(ui, |ui, viewport| {
            let size = vec2(NAME_WIDTH + width * count as f32, ROW_HEIGHT * (rows + 1) as f32);
            let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
            let visible = viewport.translate(whole.min.to_vec2());
            let columns = Columns { left: whole.left() + NAME_WIDTH, width, count };
            let first_row = (viewport.top() / ROW_HEIGHT) as usize;
            let end_row = ((viewport.bottom() / ROW_HEIGHT) as usize).min(rows);
            for row in first_row..end_row {
                let top = whole.top() + ROW_HEIGHT * (row + 1) as f32;
                let rect = Rect::from_x_y_ranges(visible.x_range(), top..=top + ROW_HEIGHT);
                match timeline.waits.get(row) {
                    Some(wait) => wait_row(ui, rect, &columns, wait),
                    None => item_row(ui, rect, &columns, plan, &timeline.items[row - timeline.waits.len()]),
                }
            }
            headings(ui, visible.intersect(whole), &columns, plan);
        });
    }
}

fn legend(ui: &mut Ui) {
    let kinds = [
        (EventKind::Prepared, "added or set"),
        (EventKind::Removed, "removed"),
        (EventKind::Reused, "found as needed"),
        (EventKind::Left, "changed by the test"),
    ];
    for (kind, meaning) in kinds {
        let (rect, _) = ui.allocate_exact_size(vec2(8.0, ROW_HEIGHT), Sense::hover());
        symbol(ui, kind, rect.center(), 4.0);
        widgets::quiet(ui, meaning);
    }
    let (rect, _) = ui.allocate_exact_size(vec2(20.0, BAND_THICKNESS), Sense::hover());
    ui.painter().rect_filled(rect, 2, palette(ui).outline);
    widgets::quiet(ui, "held");
}

/// Each kind has a shape of its own, so that colour alone carries no meaning.
fn symbol(ui: &Ui, kind: EventKind, centre: Pos2, radius: f32) {
    let colours = palette(ui);
    let triangle = |tip: f32, colour: Color32| {
        let corners = vec![centre + vec2(0.0, tip), centre + vec2(-tip, -tip), centre + vec2(tip, -tip)];
        Shape::convex_polygon(corners, colour, egui::Stroke::NONE)
    };
    ui.painter().add(match kind {
        EventKind::Prepared => triangle(-radius, colours.accent),
        EventKind::Removed => triangle(radius, colours.bad),
        EventKind::Reused => Shape::circle_filled(centre, radius * 0.7, colours.good),
        EventKind::Left => Shape::rect_filled(Rect::from_center_size(centre, vec2(2.0, 2.4 * radius)), 0, colours.text),
    });
}

/// The band of a row from one position to another, with `text` over its visible part if that fits.
fn band(ui: &Ui, row: Rect, from: f32, to: f32, colour: Color32, text: &str) {
    let from = from.max(row.left() + NAME_WIDTH);
    let to = to.min(row.right());
    if from >= to {
        return;
    }
    let middle = row.bottom() - BAND_RISE;
    ui.painter().hline(from..=to, middle, (BAND_THICKNESS, colour));
    let over = Rect::from_x_y_ranges(from + 1.0..=to, row.top()..=middle - BAND_THICKNESS);
    let is_readable = over.width() >= paint::text_width(ui, text, SMALL).min(36.0);
    if is_readable {
        paint::line(ui, over, text, SMALL, palette(ui).quiet);
    }
}

/// Painted last, over what scrolls under it.
fn row_name(ui: &Ui, row: Rect, name: &str) {
    let colours = palette(ui);
    let rect = row.with_max_x(row.left() + NAME_WIDTH);
    ui.painter().rect_filled(rect, 0, colours.page);
    paint::line(ui, rect.shrink2(vec2(2.0, 0.0)), name, SMALL, colours.text);
    ui.painter().hline(row.x_range(), row.bottom(), (1.0, colours.line));
}

fn wait_row(ui: &Ui, row: Rect, columns: &Columns, wait: &Wait) {
    let is_filled = wait.idle == Millis(0);
    let (tone, text) = if is_filled {
        (Tone::Good, "filled by these tests".to_owned())
    } else {
        (Tone::Warning, format!("{} idle", wait.idle))
    };
    band(ui, row, columns.centre(wait.from), columns.centre(wait.to), tone.colour(ui), &text);
    row_name(ui, row, &wait.name);
    let response = ui.interact(row, ui.scope_id().with(("wait", wait.to)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &wait.description));
    response.on_hover_text_at_pointer(&wait.description);
}

fn item_row(ui: &Ui, row: Rect, columns: &Columns, plan: &PlanView, item: &ItemHistory) {
    for held in &item.held {
        // The slit shows where one value gives way to the next.
        band(ui, row, columns.centre(held.from) + 1.0, columns.centre(held.to) - 1.0, palette(ui).outline, &held.value);
    }
    let radius = (columns.width / 2.0).clamp(3.0, 4.5);
    for event in &item.events {
        let centre = pos2(columns.centre(event.position), row.bottom() - BAND_RISE);
        if row.contains(centre) {
            symbol(ui, event.kind, centre, radius);
        }
    }
    row_name(ui, row, &item.name);
    let response = ui.interact(row, ui.scope_id().with(&item.name), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Timeline of {}", item.name)));
    let Some(pointer) = response.hover_pos() else { return };
    if pointer.x < row.left() + NAME_WIDTH {
        response.on_hover_text_at_pointer(&item.name);
        return;
    }
    let position = columns.position_at(pointer.x);
    ui.painter().vline(columns.centre(position), ui.clip_rect().y_range(), (1.0, palette(ui).outline));
    let test = &plan.rows[position];
    let state = state_at(item, position);
    response.on_hover_text_at_pointer(format!("{}. {}  {}\n{state}", position + 1, test.id, test.title));
}

fn state_at(item: &ItemHistory, position: usize) -> String {
    if let Some(event) = item.events.iter().find(|event| event.position == position) {
        return format!("{}: {}", item.name, event.description);
    }
    match item.held.iter().find(|held| (held.from..=held.to).contains(&position)) {
        Some(held) => format!("{}: stays at {}", item.name, held.value),
        None => format!("{}: nothing is known to be there", item.name),
    }
}

/// The tests' ids where they fit, or else every tenth position; and a line where a setup group begins.
fn headings(ui: &Ui, visible: Rect, columns: &Columns, plan: &PlanView) {
    const NUMBERED_EVERY: usize = 10;
    let colours = palette(ui);
    let strip = visible.with_max_y(visible.top() + ROW_HEIGHT);
    ui.painter().rect_filled(strip, 0, colours.page);
    let shows_ids = widgets::id_width(ui, &plan.widest_ids, SMALL) <= columns.width;
    for position in columns.position_at(strip.left() + NAME_WIDTH)..=columns.position_at(strip.right()) {
        let row = &plan.rows[position];
        let centre = pos2(columns.centre(position), strip.center().y);
        if shows_ids {
            ui.painter().text(centre, Align2::CENTER_CENTER, &row.id, SMALL, colours.text);
        } else if position == 0 || (position + 1) % NUMBERED_EVERY == 0 {
            ui.painter().text(centre, Align2::CENTER_CENTER, position + 1, SMALL, colours.text);
        }
        if position > 0 && row.new_setup.is_some() {
            ui.painter().vline(centre.x - columns.width / 2.0, visible.y_range(), (1.0, colours.quiet));
        }
    }
    row_name(ui, strip, if shows_ids { "Test" } else { "Place in the order" });
}
