//! A tree that draws only the rows in sight. Rows come in, each before those within it; the clicked one goes out.

use std::collections::HashSet;

use egui::{Button, Checkbox, Id, RichText, Sense, Ui, vec2};

use super::{Table, Width};
use crate::ui::icons;

const INDENT: f32 = 12.0;
const ARROW: f32 = 16.0;

#[derive(Debug, Clone, PartialEq)]
pub struct TreeRow {
    /// From 0.
    pub depth: usize,
    pub label: String,
    /// Shown at the row's right end.
    pub count: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tick {
    None,
    Some,
    All,
}

/// Remembers which rows are closed. All are open at first.
#[derive(Default)]
pub struct Tree {
    closed: HashSet<Id>,
}

/// A row that no closed row hides.
struct Visible {
    index: usize,
    /// Made from its label and those of the rows that hold it. `None` where it holds no rows.
    branch: Option<Id>,
}

impl Tree {
    /// One row is highlighted. Gives the index of the row that was clicked.
    pub fn pick(&mut self, ui: &mut Ui, rows: &[TreeRow], chosen: Option<usize>) -> Option<usize> {
        self.show(ui, rows, chosen, |ui, index| {
            let button = Button::new(super::fitted(ui, &one_line(&rows[index].label), 0.0)).frame(false).truncate();
            ui.add(button).accessible_name(format!("Show {}", rows[index].label)).clicked()
        })
    }

    /// Each row has a tick box. Gives the index of the row that was clicked.
    pub fn tick(&mut self, ui: &mut Ui, rows: &[TreeRow], tick_of: impl Fn(usize) -> Tick) -> Option<usize> {
        self.show(ui, rows, None, |ui, index| {
            let tick = tick_of(index);
            let mut is_ticked = tick == Tick::All;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            let label = one_line(&rows[index].label);
            let shown = super::fitted(ui, &label, ui.spacing().icon_width + ui.spacing().icon_spacing);
            let is_cut = shown != label;
            let mut tick_box = ui.add(Checkbox::new(&mut is_ticked, shown).indeterminate(tick == Tick::Some));
            if is_cut {
                tick_box = tick_box.accessible_name(label.clone()).on_hover_text(label);
            }
            tick_box.changed()
        })
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        rows: &[TreeRow],
        chosen: Option<usize>,
        draw_label: impl Fn(&mut Ui, usize) -> bool,
    ) -> Option<usize> {
        const COUNT_ROOM: f32 = 26.0;
        let visible = self.visible(rows);
        let has_branches = visible.iter().any(|row| row.branch.is_some());
        let is_chosen = |row: usize| Some(visible[row].index) == chosen;
        let mut clicked = None;
        let table = Table::new("tree", &[("", Width::Share(1.0))]).selected(&is_chosen);
        let clicked_row = table.show(ui, visible.len(), |ui, row, _| {
            let Visible { index, branch } = visible[row];
            ui.add_space(INDENT * rows[index].depth as f32);
            match branch {
                Some(branch) => self.arrow(ui, branch, &rows[index].label),
                None if has_branches => ui.add_space(ARROW + ui.spacing().item_spacing.x),
                None => {}
            }
            let kept_free = if rows[index].count.is_some() { COUNT_ROOM } else { 0.0 };
            let room = vec2((ui.available_width() - kept_free).max(0.0), ui.available_height());
            if ui.allocate_ui(room, |ui| draw_label(ui, index)).inner {
                clicked = Some(index);
            }
            if let Some(count) = rows[index].count {
                super::at_right(ui, |ui| ui.label(RichText::new(count.to_string()).small().weak()));
            }
        });
        clicked.or(clicked_row.map(|row| visible[row].index))
    }

    fn arrow(&mut self, ui: &mut Ui, branch: Id, label: &str) {
        let is_closed = self.closed.contains(&branch);
        let (icon, verb) = if is_closed { (icons::FORWARD, "Open") } else { (icons::DOWN, "Close") };
        let button = Button::new(RichText::new(icon).weak()).frame(false).sense(Sense::CLICK);
        if ui.add_sized([ARROW, ARROW], button).accessible_name(format!("{verb} {label}")).clicked() {
            if is_closed {
                self.closed.remove(&branch);
            } else {
                self.closed.insert(branch);
            }
        }
    }

    fn visible(&self, rows: &[TreeRow]) -> Vec<Visible> {
        let mut visible = Vec::new();
        let mut outer_branches: Vec<Id> = Vec::new();
        let mut closed_depth = None;
        for (index, row) in rows.iter().enumerate() {
            if closed_depth.is_some_and(|depth| row.depth > depth) {
                continue;
            }
            closed_depth = None;
            outer_branches.truncate(row.depth);
            let mut branch = None;
            if rows.get(index + 1).is_some_and(|next| next.depth > row.depth) {
                let id = Id::unique((outer_branches.last(), &row.label));
                if self.closed.contains(&id) {
                    closed_depth = Some(row.depth);
                }
                outer_branches.push(id);
                branch = Some(id);
            }
            visible.push(Visible { index, branch });
        }
        visible
    }
}

fn one_line(text: &str) -> String {
    text.replace('\n', " ")
}
