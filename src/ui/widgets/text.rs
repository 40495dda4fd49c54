//! Titles, captions, notes and chips: text in the colours and sizes of its role.

use egui::{Button, Color32, Label, Response, RichText, Ui, vec2};

use crate::facade::counted;
use crate::ui::icons;
use crate::ui::theme::{BODY, SMALL, bold, palette};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Accent,
    Good,
    Warning,
    Bad,
}

impl Tone {
    pub fn colour(self, ui: &Ui) -> Color32 {
        let colours = palette(ui);
        match self {
            Self::Plain => colours.quiet,
            Self::Accent => colours.accent,
            Self::Good => colours.good,
            Self::Warning => colours.warning,
            Self::Bad => colours.bad,
        }
    }

    /// A background on which text of this tone can be read.
    pub fn tint(self, ui: &Ui) -> Color32 {
        const STRENGTH: f32 = 0.13;
        palette(ui).page.lerp_to_gamma(self.colour(ui), STRENGTH)
    }

    fn icon(self) -> &'static str {
        match self {
            Self::Plain | Self::Accent => icons::INFO,
            Self::Good => icons::DONE,
            Self::Warning | Self::Bad => icons::WARNING,
        }
    }
}

/// An error as a sentence. One that opens with a file's name stays as it is.
pub fn sentence(error: &impl ToString) -> String {
    let text = error.to_string();
    let first_word = text.split(' ').next().unwrap_or_default();
    match first_word.chars().next() {
        Some(first) if first_word.chars().all(char::is_alphabetic) => {
            format!("{}{}", first.to_uppercase(), &text[first.len_utf8()..])
        }
        _ => text,
    }
}

pub fn title(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).heading().color(palette(ui).strong));
}

/// The one sentence that a screen has to say.
pub fn answer(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).font(bold(16.0)).color(palette(ui).strong)).wrap());
}

pub fn strong(ui: &Ui, text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold(BODY)).color(palette(ui).strong)
}

pub fn section(ui: &mut Ui, text: impl Into<String>) {
    ui.add_space(6.0);
    ui.label(strong(ui, text));
}

pub fn quiet(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).weak())
}

pub fn caption(ui: &mut Ui, label: &str) -> Response {
    ui.add(Label::new(RichText::new(label).small().weak()).truncate())
}

pub fn note(ui: &mut Ui, tone: Tone, text: impl AsRef<str>) -> Response {
    let text = RichText::new(format!("{} {}", tone.icon(), text.as_ref())).color(tone.colour(ui));
    ui.add(Label::new(text).wrap())
}

/// A few short notices show as they are. More are folded under their count.
pub fn notices(ui: &mut Ui, notices: &[String]) {
    const MOST_UNFOLDED: usize = 2;
    const LONGEST_UNFOLDED: usize = 250;
    let show_all = |ui: &mut Ui| {
        for notice in notices {
            note(ui, Tone::Warning, notice);
        }
    };
    if notices.len() <= MOST_UNFOLDED && notices.iter().all(|notice| notice.len() < LONGEST_UNFOLDED) {
        show_all(ui);
        return;
    }
    let heading = format!("{} on what was assumed or ignored", counted(notices.len(), "notice"));
    egui::CollapsingHeader::new(RichText::new(heading).color(palette(ui).warning))
        .id_salt("notices")
        .show(ui, |ui| egui::ScrollArea::vertical().max_height(120.0).show(ui, show_all));
}

pub fn chip(ui: &mut Ui, tone: Tone, text: impl Into<String>) -> Response {
    let text = RichText::new(text).font(bold(SMALL)).color(tone.colour(ui));
    let chip = Button::new(text)
        .small()
        .sense(egui::Sense::hover())
        .fill(tone.tint(ui))
        .stroke(egui::Stroke::NONE)
        .corner_radius(9)
        .min_size(vec2(0.0, 19.0));
    ui.add(chip)
}

/// What a screen says where it has nothing to show.
pub fn empty(ui: &mut Ui, heading: &str, advice: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() * 0.25).min(160.0));
        ui.set_max_width(ui.available_width().min(460.0));
        ui.label(RichText::new(heading).font(bold(15.0)));
        quiet(ui, advice);
    });
}

/// Level with the text of the fields beside it.
pub fn row_label(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    // A single word would be broken in the middle.
    ui.add(if text.contains(' ') { Label::new(text).wrap() } else { Label::new(text).truncate() });
}
