//! The table of a test's steps. It ends in a blank row, which becomes a step once it is typed in.

use egui::{Event, Key, Modifiers, RichText, Ui};

use super::editor::FormContext;
use super::pickers;
use crate::facade::register::{Split, StepRow, Steps, TestForm};
use crate::ui::icons;
use crate::ui::theme::{ROW, palette};
use crate::ui::widgets::{self, Field};

const GAP: f32 = 4.0;
const NUMBER_WIDTH: f32 = 34.0;
/// Of the width that the two cells have.
const ACTION_SHARE: f32 = 0.55;

/// What is done to the step with some index.
enum Change {
    Insert,
    Remove,
    MoveUp,
    MoveDown,
    EndOpening,
    SplitBefore,
    Paste(String),
}

fn action_label(index: usize) -> String {
    format!("Step {}", index + 1)
}

pub fn show(ui: &mut Ui, context: &FormContext, steps: &mut Steps) {
    ui.spacing_mut().item_spacing = egui::vec2(GAP, GAP);
    let cells_width = ui.available_width() - NUMBER_WIDTH - 2.0 * GAP;
    let widths = [cells_width * ACTION_SHARE, cells_width * (1.0 - ACTION_SHARE)].map(f32::floor);
    let mut change = None;
    let count = steps.rows.len();
    for index in 0..=count {
        lines_before(ui, context, steps, index);
        let mut blank = StepRow::default();
        let row = steps.rows.get_mut(index).unwrap_or(&mut blank);
        if let Some(asked) =
            ui.push_id(index, |ui| ui.horizontal_top(|ui| step(ui, row, index, count, widths)).inner).inner
        {
            change = Some((index, asked));
        }
        if blank != StepRow::default() {
            steps.rows.push(blank);
        }
    }
    if let Some((index, change)) = change {
        apply(ui, steps, index, change);
    }
}

/// What the guide has to know to fold the opening steps.
pub fn after_opening(ui: &mut Ui, form: &mut TestForm) {
    if form.steps.opening == 0 {
        return;
    }
    let needs = form.needs_for_opening();
    if needs.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            widgets::quiet(ui, "The opening steps bring about");
            for (name, mut is_brought_about) in needs {
                if ui.checkbox(&mut is_brought_about, &name).changed() {
                    form.set_opening_need(&name, is_brought_about);
                }
            }
        });
    }
    Field::new("Who skips them goes on from", &mut form.go_on_from).hint("Open the cart").show(ui);
}

pub fn propose_split(ui: &mut Ui, form: &mut TestForm) {
    let Some(split) = form.proposed_split() else { return };
    ui.horizontal_wrapped(|ui| {
        widgets::note(ui, widgets::Tone::Accent, format!("Other tests could fill its wait of {}.", split.wait));
        if ui.small_button("Split it there").clicked() {
            form.steps.split = Some(split);
        }
    });
}

fn step(ui: &mut Ui, row: &mut StepRow, index: usize, count: usize, widths: [f32; 2]) -> Option<Change> {
    let is_blank_row = index == count;
    let mut change = widgets::sized(ui, NUMBER_WIDTH, |ui| if is_blank_row { None } else { menu(ui, index, count) });
    let cells = [
        (action_label(index), &mut row.action, "What to do"),
        (format!("Expected result {}", index + 1), &mut row.expected, "What to expect"),
    ];
    for ((label, text, hint), width) in cells.into_iter().zip(widths) {
        widgets::sized(ui, width, |ui| {
            if ui.memory(|memory| memory.has_focus(Field::id(ui, &label))) {
                change = read_keys(ui, index, count, label == action_label(index)).or(change.take());
            }
            Field::new(&label, text).in_cell().hint(if is_blank_row { hint } else { "" }).show(ui);
        });
    }
    change
}

/// Enter goes to the next step, Alt and an arrow move this one, and a paste of several lines makes several.
fn read_keys(ui: &Ui, index: usize, count: usize, is_action: bool) -> Option<Change> {
    if ui.input(|input| input.modifiers.is_none()) && widgets::pressed(ui, Modifiers::NONE, Key::Enter) {
        Field::ask_focus(ui, &action_label(index + 1));
    }
    if index > 0 && index < count && widgets::pressed(ui, Modifiers::ALT, Key::ArrowUp) {
        return Some(Change::MoveUp);
    }
    if index + 1 < count && widgets::pressed(ui, Modifiers::ALT, Key::ArrowDown) {
        return Some(Change::MoveDown);
    }
    let is_table =
        |event: &mut Event| matches!(event, Event::Paste(text) if is_action && text.trim().contains(['\n', '\t']));
    match ui.input_mut(|input| input.events.extract_if(.., is_table).next()) {
        Some(Event::Paste(text)) => Some(Change::Paste(text)),
        _ => None,
    }
}

fn menu(ui: &mut Ui, index: usize, count: usize) -> Option<Change> {
    let label = RichText::new(format!("{} {}", index + 1, icons::DOWN)).small().weak();
    let button = ui.add_sized([NUMBER_WIDTH, ROW], egui::Button::new(label).frame(false).truncate());
    let button = button.accessible_name(format!("Change step {}", index + 1));
    let choices = [
        (Change::MoveUp, "Move up", "Alt+Up", index > 0),
        (Change::MoveDown, "Move down", "Alt+Down", index + 1 < count),
        (Change::Insert, "Insert a step before", "", true),
        (Change::Remove, "Remove the step", "", true),
        (Change::EndOpening, "Opening steps end here", "", index + 1 < count),
        (Change::SplitBefore, "Split with a wait before it", "", index > 0),
    ];
    let mut chosen = None;
    egui::Popup::menu(&button).show(|ui| {
        for (change, label, keys, fits) in choices {
            if ui.add_enabled(fits, egui::Button::new(label).shortcut_text(keys)).accessible_name(label).clicked() {
                chosen = Some(change);
                ui.close();
            }
        }
    });
    chosen
}

fn apply(ui: &Ui, steps: &mut Steps, index: usize, change: Change) {
    match change {
        Change::Insert => {
            steps.insert(index, StepRow::default());
            Field::ask_focus(ui, &action_label(index));
        }
        Change::Remove => steps.remove(index),
        Change::MoveUp => {
            steps.rows.swap(index, index - 1);
            Field::ask_focus(ui, &action_label(index - 1));
        }
        Change::MoveDown => {
            steps.rows.swap(index, index + 1);
            Field::ask_focus(ui, &action_label(index + 1));
        }
        Change::EndOpening => steps.opening = index + 1,
        Change::SplitBefore => {
            steps.split = Some(Split { at: index, wait: String::new() });
            Field::ask_focus(ui, WAIT_LABEL);
        }
        Change::Paste(text) => steps.paste(index, &text),
    }
}

const WAIT_LABEL: &str = "Wait between the two tests";

/// The line where the opening steps end, and the one where the test is split.
fn lines_before(ui: &mut Ui, context: &FormContext, steps: &mut Steps, index: usize) {
    if index > 0 && steps.opening == index {
        ui.horizontal(|ui| {
            widgets::caption(ui, "The steps above only bring about the needs");
            if line_to_remove(ui, "the line under the opening steps") {
                steps.opening = 0;
            }
        });
    }
    let Some(split) = steps.split.as_mut().filter(|split| split.at == index) else { return };
    let line = |ui: &mut Ui| {
        widgets::caption(ui, "Saving splits it into two tests here, with a wait of");
        widgets::sized(ui, 80.0, |ui| Field::new(WAIT_LABEL, &mut split.wait).bare().hint("30 min").show(ui));
        line_to_remove(ui, "the split")
    };
    if ui.horizontal(line).inner {
        steps.split = None;
    }
    context.show_error(ui, TestForm::SPLIT_COLUMN);
}

/// Fills the rest of a row with a line and a cross. Says whether that was pressed.
fn line_to_remove(ui: &mut Ui, name: &str) -> bool {
    widgets::at_right(ui, |ui| {
        let is_removed = pickers::remove_button(ui, name);
        let room = ui.available_rect_before_wrap();
        ui.painter().hline(room.x_range(), room.center().y, (1.0, palette(ui).accent));
        is_removed
    })
}
