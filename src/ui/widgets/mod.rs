//! The pieces that every screen is built from.

mod field;
pub mod plot;
mod table;

use egui::{
    Align, Button, Color32, Frame, Key, KeyboardShortcut, Layout, Margin, Modifiers, Panel, Response, RichText, Ui,
    vec2,
};

pub use field::Field;
pub use table::{Column, Sort, Table, cell, step_through};

use super::action::{Action, Scene};
use super::command::{FIND, GO_AHEAD};
use super::dialogs::AskPath;
use super::icons;
use super::job::Job;
use super::theme::{bold, palette};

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
        [colours.quiet, colours.accent, colours.good, colours.warning, colours.bad][self as usize]
    }

    pub fn tint(self, ui: &Ui) -> Color32 {
        palette(ui).page.lerp_to_gamma(self.colour(ui), 0.13)
    }
}

/// An error as a sentence. One that opens with a file's name stays as it is.
pub fn sentence(why: &impl ToString) -> String {
    let why = why.to_string();
    let opens_with_a_word = why.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    let mut letters = why.chars();
    if opens_with_a_word {
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    } else {
        why
    }
}

pub fn side_frame(ui: &Ui) -> Frame {
    Frame::new().fill(palette(ui).panel).inner_margin(12)
}

/// What is left of the window.
pub fn page(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    egui::CentralPanel::default().frame(Frame::new().fill(palette(ui).page).inner_margin(12)).show(ui, content);
}

pub fn side(ui: &mut Ui, panel: Panel, width: f32, content: impl FnOnce(&mut Ui)) {
    let widest = ui.available_width() * 0.6;
    panel.frame(side_frame(ui)).default_size(width.min(widest)).size_range(widest.min(240.0)..=widest).show(ui, |ui| {
        ui.take_available_width();
        content(ui);
    });
}

/// A strip under the rest of `ui`.
pub fn footer(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().inner_margin(Margin { top: 10, ..Margin::ZERO }).outer_margin(Margin::ZERO);
    Panel::bottom("footer").frame(frame).resizable(false).show(ui, content);
}

pub fn scroll(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| Frame::new().inner_margin(Margin { right: 8, bottom: 8, left: 1, top: 0 }).show(ui, content));
}

pub fn card(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    Frame::new().stroke((1.0, palette(ui).line)).corner_radius(6).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        content(ui);
    });
}

/// The rest of a row, filled from its right end.
pub fn at_right<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(Layout::right_to_left(Align::Center), content).inner
}

pub fn title(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).heading().color(palette(ui).strong));
}

pub fn strong(ui: &Ui, text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold(13.0)).color(palette(ui).strong)
}

pub fn section(ui: &mut Ui, text: impl Into<String>) {
    ui.add_space(6.0);
    ui.label(strong(ui, text));
}

pub fn quiet(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).weak())
}

pub fn note(ui: &mut Ui, tone: Tone, text: impl AsRef<str>) -> Response {
    let icon = [icons::INFO, icons::INFO, icons::DONE, icons::WARNING, icons::WARNING][tone as usize];
    ui.add(egui::Label::new(RichText::new(format!("{icon} {}", text.as_ref())).color(tone.colour(ui))).wrap())
}

pub fn notices(ui: &mut Ui, notices: &[String]) {
    let all = |ui: &mut Ui| notices.iter().for_each(|notice| _ = note(ui, Tone::Warning, notice));
    if notices.len() <= 2 && notices.iter().all(|notice| notice.len() < 250) {
        return all(ui);
    }
    let heading =
        RichText::new(format!("{} on what was assumed or ignored", crate::facade::counted(notices.len(), "notice")))
            .color(palette(ui).warning);
    egui::CollapsingHeader::new(heading)
        .id_salt("notices")
        .show(ui, |ui| egui::ScrollArea::vertical().max_height(120.0).show(ui, all));
}

pub fn chip(ui: &mut Ui, tone: Tone, text: impl Into<String>) -> Response {
    let text = RichText::new(text).font(bold(11.5)).color(tone.colour(ui));
    ui.add(
        Button::new(text)
            .small()
            .sense(egui::Sense::hover())
            .fill(tone.tint(ui))
            .stroke(egui::Stroke::NONE)
            .corner_radius(9)
            .min_size(vec2(0.0, 19.0)),
    )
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

pub fn pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    ui.is_enabled() && ui.input_mut(|input| input.consume_key(modifiers, key))
}

pub fn shortcut(ui: &Ui, keys: KeyboardShortcut) -> bool {
    pressed(ui, keys.modifiers, keys.logical_key)
}

/// A bare key, unless it is meant for a field, a menu, or the button that has the focus.
pub fn hotkey(ui: &Ui, key: Key) -> bool {
    let is_for_focused = matches!(key, Key::Enter | Key::Space) && ui.memory(|memory| memory.focused().is_some());
    let is_taken = is_for_focused || ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx());
    let is_pressed = !is_taken && ui.input(|input| input.modifiers.is_none()) && pressed(ui, Modifiers::NONE, key);
    if is_pressed {
        // The key may move the cursor into a field, which must not get its letter.
        drop_typed_text(ui);
    }
    is_pressed
}

pub fn drop_typed_text(ui: &Ui) {
    ui.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Text(_))));
}

pub fn accented<'a>(ui: &Ui, label: &str) -> Button<'a> {
    Button::new(RichText::new(label).font(bold(13.0)).color(palette(ui).on_accent))
        .fill(palette(ui).accent)
        .stroke((1.0, palette(ui).accent))
}

/// The one main button of a screen. Ctrl+Enter presses it too.
pub fn primary(ui: &mut Ui, label: &str) -> bool {
    let response = ui.add(accented(ui, label)).on_hover_text(ui.ctx().format_shortcut(&GO_AHEAD));
    response.clicked() || shortcut(ui, GO_AHEAD)
}

pub fn button_if(ui: &mut Ui, is_enabled: bool, label: &str) -> bool {
    ui.add_enabled(is_enabled, Button::new(label)).clicked()
}

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> bool {
    ui.add(Button::new(icon).small().frame_when_inactive(false)).accessible_name(name).on_hover_text(name).clicked()
}

/// Says whether the choice changed.
pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, all: &[(T, &str)]) -> bool {
    let (before, spacing) = (*chosen, std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0));
    all.iter().for_each(|&(tab, name)| _ = ui.selectable_value(chosen, tab, name));
    ui.spacing_mut().item_spacing.x = spacing;
    *chosen != before
}

pub fn caption(ui: &mut Ui, label: &str) -> Response {
    ui.add(egui::Label::new(RichText::new(label).small().weak()).truncate())
}

pub fn combo<T: Clone + PartialEq, S: AsRef<str>>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    chosen: &mut T,
    all: impl IntoIterator<Item = (T, S)>,
) -> bool {
    let (before, all) = (chosen.clone(), all.into_iter().collect::<Vec<_>>());
    let shown = all.iter().find(|(value, _)| value == chosen).map_or("", |(_, label)| label.as_ref());
    let list = |ui: &mut Ui| {
        all.iter().for_each(|(value, label)| _ = ui.selectable_value(chosen, value.clone(), label.as_ref()))
    };
    egui::ComboBox::from_id_salt(name)
        .width(width)
        .truncate()
        .selected_text(shown)
        .show_ui(ui, list)
        .response
        .accessible_name(name);
    *chosen != before
}

/// A drop-down list under its label.
pub fn choice<T: Clone + PartialEq, S: AsRef<str>>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut T,
    all: impl IntoIterator<Item = (T, S)>,
) -> bool {
    labelled(ui, label, |ui| combo(ui, label, ui.available_width(), chosen, all))
}

pub fn number<T: egui::emath::Numeric>(ui: &mut Ui, label: &str, value: &mut T, range: std::ops::RangeInclusive<T>) {
    let drag = egui::DragValue::new(value).range(range).speed(if T::INTEGRAL { 0.2 } else { 0.005 });
    labelled(ui, label, |ui| ui.add_sized([ui.available_width(), super::theme::ROW], drag).accessible_name(label));
}

pub fn labelled<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    let stacked = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        caption(ui, label);
        content(ui)
    };
    ui.vertical(stacked).inner
}

pub fn search(ui: &mut Ui, query: &mut String, width: f32) -> Response {
    let edit = egui::TextEdit::singleline(query)
        .hint_text(format!("{} Search", icons::SEARCH))
        .margin(field::MARGIN)
        .desired_width(width);
    let response = ui.add(edit).accessible_name("Search");
    if shortcut(ui, FIND) {
        response.request_focus();
    }
    response
}

/// Whether every word of the query stands in one of the texts.
pub fn matches<'a>(query: &str, texts: impl IntoIterator<Item = &'a str>) -> bool {
    use crate::facade::Key;
    query.is_empty() || {
        let all = Key::of(&texts.into_iter().collect::<Vec<_>>().join("\n"));
        Key::of(query).as_str().split_whitespace().all(|word| all.as_str().contains(word))
    }
}

pub fn bar(ui: &mut Ui, name: &str, share: f32) {
    ui.scope(|ui| {
        ui.visuals_mut().extreme_bg_color = palette(ui).button;
        ui.add(egui::ProgressBar::new(share).desired_height(6.0).fill(palette(ui).accent)).accessible_name(name);
    });
}

/// A bar and a Cancel button while the job runs. Says whether it does.
pub fn progress<T>(ui: &mut Ui, job: &Job<T>, share: f32) -> bool {
    if job.is_running() {
        ui.horizontal(|ui| {
            if ui.button("Cancel").clicked() {
                job.cancel();
            }
            bar(ui, "Progress", share);
        });
        ui.ctx().request_repaint_after_secs(0.1);
    }
    job.is_running()
}

/// When a search began and how long it may take.
#[derive(Clone, Copy)]
pub struct Deadline(pub std::time::Instant, pub std::time::Duration);

impl Default for Deadline {
    fn default() -> Self {
        Self::from_now(std::time::Duration::from_secs(1))
    }
}

impl Deadline {
    pub fn from_now(limit: std::time::Duration) -> Self {
        Self(std::time::Instant::now(), limit)
    }

    pub fn share(self) -> f32 {
        self.0.elapsed().div_duration_f32(self.1).min(1.0)
    }
}

/// A path as it is typed or pasted, unless there is none. Windows copies a path in quotes.
pub fn typed_path(text: &str) -> Option<std::path::PathBuf> {
    let text = Some(text.trim().trim_matches('"')).filter(|text| !text.is_empty())?;
    Some(text.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest)))
}

pub fn file_field(ui: &mut Ui, scene: &mut Scene, label: &str, field: usize, path: &mut String) {
    Field::new(label, path).hint("Type a path, or drop a file").show(ui);
    if ui.small_button("Choose…").accessible_name(format!("Choose {label}")).clicked() {
        scene.ask(AskPath::open_many("Choose a file or a folder", move |mut paths| {
            Action::FillPath(field, paths.swap_remove(0))
        }));
    }
}
