//! A row a data item, a column a step: what is kept, added and removed.

use std::collections::HashMap;

use egui::{Rect, RichText, Sense, Ui, pos2, vec2};

use crate::facade::{Amount, Entry, Guide, Mark, Plan, Work};
use crate::ui::action::Scene;
use crate::ui::job::Derived;
use crate::ui::theme::{ROW, bold, palette};
use crate::ui::widgets::{self, Tone};

const NAMES: f32 = 170.0;
const STEP: f32 = 84.0;

struct Cell {
    tone: Tone,
    text: String,
    hover: String,
}

#[derive(Default)]
struct Chart {
    rows: Vec<String>,
    steps: Vec<(String, HashMap<usize, Cell>)>,
}

#[derive(Default)]
pub struct Timeline(Derived<usize, Chart>);

fn value(entry: &Entry) -> String {
    match &entry.amount {
        Amount::Exactly(count) => count.to_string(),
        Amount::Value(value) => value.clone(),
        _ => "?".into(),
    }
}

fn cell(mark: &Mark) -> Cell {
    let count = |entry: &Entry| if let Amount::Exactly(count) = entry.amount { count } else { 0 };
    let (tone, text) = match mark.work {
        None if mark.need.is_none() => (Tone::Plain, String::new()),
        None if mark.is_phrase || mark.device.is_empty() => (Tone::Good, "kept".into()),
        None => (Tone::Good, format!("= {}", value(&mark.want))),
        Some(Work::Add) => (Tone::Accent, format!("+{}", count(&mark.want) - count(&mark.have))),
        Some(Work::Remove | Work::Clear) => (Tone::Bad, format!("−{}", count(&mark.have) - count(&mark.want))),
        Some(Work::Set) => (Tone::Accent, format!("+ {}", value(&mark.want))),
        Some(work) => (Tone::Accent, work.verb().to_lowercase()),
    };
    let leaves =
        if mark.left == mark.want || mark.is_phrase { String::new() } else { format!(" → {}", value(&mark.left)) };
    let from = mark.from.as_ref().map(|test| format!(", from {test}")).unwrap_or_default();
    let hover = format!(
        "Finds {}{from}\nNeeds {}\nLeaves {}",
        mark.have.in_words(),
        mark.need.as_deref().unwrap_or("nothing"),
        mark.left.in_words()
    );
    Cell { tone, text: (text + &leaves).trim().to_owned(), hover }
}

fn chart(guide: &Guide, closure_group: usize) -> Chart {
    let (mut chart, mut rows) = (Chart::default(), HashMap::new());
    for step in guide.steps().filter(|step| step.closure_group == closure_group) {
        let mut cells = HashMap::new();
        for mark in step.marks.iter().filter(|mark| mark.need.is_some() || mark.left != mark.have) {
            let name = if mark.device == "PUT 1" { mark.data.clone() } else { mark.on_device(&mark.data) };
            let row = *rows.entry(name.clone()).or_insert(chart.rows.len());
            chart.rows.extend((row == chart.rows.len()).then_some(name));
            cells.insert(row, cell(mark));
        }
        chart.steps.push((step.test.id.clone(), cells));
    }
    chart
}

fn label(ui: &mut Ui, rect: Rect, text: RichText) -> egui::Response {
    let within = egui::UiBuilder::new()
        .max_rect(rect.shrink2(vec2(5.0, 0.0)))
        .layout(egui::Layout::left_to_right(egui::Align::Center));
    ui.new_child(within).add(egui::Label::new(text).truncate())
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, plan: &Plan, closure_group: usize, version: usize) {
        let plan = plan.clone();
        let Some(Ok(chart)) =
            self.0.get(&scene.workers, version, move || Ok(chart(&plan.titled_guide("")?.guide, closure_group)))
        else {
            return;
        };
        ui.horizontal_wrapped(|ui| {
            let legend = [
                (Tone::Good, "= kept"),
                (Tone::Accent, "+ added or set"),
                (Tone::Bad, "− removed"),
                (Tone::Plain, "→ left by the test"),
            ];
            legend.into_iter().for_each(|(tone, text)| _ = widgets::chip(ui, tone, text));
        });
        egui::ScrollArea::both().auto_shrink(false).show_viewport(ui, |ui, view| {
            let size = vec2(NAMES + STEP * chart.steps.len() as f32, ROW * (chart.rows.len() + 1) as f32);
            let (origin, colours) = (ui.allocate_exact_size(size, Sense::hover()).0.min, palette(ui));
            let corner = origin + view.min.to_vec2();
            let steps = (view.min.x / STEP) as usize..((view.max.x / STEP) as usize + 1).min(chart.steps.len());
            let rows = (view.min.y / ROW) as usize..((view.max.y / ROW) as usize + 1).min(chart.rows.len());
            let (x, y) =
                (|step: usize| origin.x + NAMES + STEP * step as f32, |row: usize| origin.y + ROW * (row + 1) as f32);
            for row in rows.clone() {
                ui.painter().hline(corner.x..=x(steps.end), y(row) + ROW / 2.0, (1.0, colours.line));
                for (step, cell) in steps.clone().filter_map(|step| Some((step, chart.steps[step].1.get(&row)?))) {
                    let rect = Rect::from_min_size(pos2(x(step), y(row)), vec2(STEP, ROW)).shrink(2.0);
                    ui.painter().rect_filled(rect, 4, cell.tone.tint(ui));
                    label(ui, rect, RichText::new(&cell.text).small().color(cell.tone.colour(ui)))
                        .on_hover_text(&cell.hover);
                }
            }
            // The names and the ids stay in sight, over what scrolls under them.
            let names = rows.map(|row| (pos2(corner.x, y(row)), NAMES, RichText::new(&chart.rows[row])));
            let ids =
                steps.map(|step| (pos2(x(step), corner.y), STEP, RichText::new(&chart.steps[step].0).font(bold(11.5))));
            for (place, width, text) in names.chain(ids).chain([(corner, NAMES, RichText::new(""))]) {
                let rect = Rect::from_min_size(place, vec2(width, ROW));
                ui.painter().rect_filled(rect, 0, colours.page);
                label(ui, rect, text);
            }
        });
    }
}
