//! Text for the parts of this screen that are painted and not made of widgets.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Rect, Ui, pos2};

use crate::ui::widgets::cut_in_the_middle;

pub const BODY: FontId = FontId::proportional(13.0);
pub const SMALL: FontId = FontId::proportional(11.5);

pub fn text_width(ui: &Ui, text: &str, font: FontId) -> f32 {
    ui.painter().layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER).size().x
}

/// One line from the left of `rect`, cut where it does not fit.
pub fn line(ui: &Ui, rect: Rect, text: &str, font: FontId, colour: Color32) {
    /// More than any cell can show. Laying out the rest would be wasted.
    const MOST_CHARACTERS: usize = 300;
    let text = cut_in_the_middle(ui, text, &font, rect.width())
        .unwrap_or_else(|| text.chars().take(MOST_CHARACTERS).collect());
    let mut job = LayoutJob::simple_singleline(text, font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(pos2(rect.left(), rect.center().y - galley.size().y / 2.0), galley, colour);
}
