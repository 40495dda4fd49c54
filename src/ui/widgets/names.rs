//! Long names are cut in the middle, since those of one suite often begin alike.

use egui::{Color32, FontId, TextStyle, Ui};

/// A longer text is prose, of which the beginning says most.
const LONGEST_NAME: usize = 120;
const SHARE_OF_THE_BEGINNING: f32 = 0.55;
/// Letters may stand a little further apart around the cut.
const SPARE: f32 = 2.0;

/// `None` where the name fits into `width`, or is prose or a list. A cut in a list would join two of its entries.
pub fn cut_in_the_middle(ui: &Ui, name: &str, font: &FontId, width: f32) -> Option<String> {
    if name.chars().nth(LONGEST_NAME).is_some() || name.contains("; ") {
        return None;
    }
    let lay_out = |text: &str| ui.painter().layout_no_wrap(text.to_owned(), font.clone(), Color32::PLACEHOLDER);
    let whole = lay_out(name);
    if whole.size().x <= width {
        return None;
    }
    let room = width - lay_out("…").size().x - SPARE;
    let glyphs = &whole.rows.first()?.glyphs;
    let head = glyphs.iter().take_while(|glyph| glyph.max_x() <= SHARE_OF_THE_BEGINNING * room).count();
    let room = room - glyphs.get(head)?.pos.x;
    let tail = glyphs.iter().rev().take_while(|glyph| whole.size().x - glyph.pos.x <= room).count();
    let letters: Vec<char> = name.chars().collect();
    let (beginning, end) = (letters.get(..head)?, &letters[letters.len().checked_sub(tail)?..]);
    Some(beginning.iter().chain(&['…']).chain(end).collect())
}

/// `name` in the font of buttons, for a widget that takes `taken` of the available width for other things.
pub fn fitted(ui: &Ui, name: &str, taken: f32) -> String {
    let font = TextStyle::Button.resolve(ui.style());
    cut_in_the_middle(ui, name, &font, ui.available_width() - taken).unwrap_or_else(|| name.to_owned())
}
