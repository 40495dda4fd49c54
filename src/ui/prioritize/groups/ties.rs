//! The list of a group's tied sequences. Only the rows in sight are ever worked out.

use std::sync::Arc;

use egui::Ui;
use num_bigint::BigUint;

use super::GroupWish;
use crate::facade::prioritize::{BuilderView, GroupKey, TieChoice, TieRow, count_in_words};
use crate::ui::action::Scene;
use crate::ui::job::Derived;
use crate::ui::prioritize::history::Version;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Table, Width};

/// The rows in sight.
#[derive(PartialEq)]
struct Page {
    plan: (Version, usize),
    group: GroupKey,
    first: BigUint,
    rows: usize,
}

#[derive(Default)]
pub struct TieList {
    /// From 0.
    first: BigUint,
    typed_row: String,
    /// The part of a row that the wheel has turned by.
    scrolled: f32,
    rows: Derived<Page, Vec<TieRow>>,
}

impl TieList {
    fn move_by(&mut self, rows: i64) {
        let distance = BigUint::from(rows.unsigned_abs());
        if rows >= 0 {
            self.first += distance;
        } else if distance < self.first {
            self.first -= distance;
        } else {
            self.first = BigUint::ZERO;
        }
    }

    /// `plan` is the result's version and the tester's share.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        view: &Arc<BuilderView>,
        plan: (Version, usize),
    ) -> Option<GroupWish> {
        /// For the controls and the headings.
        const ROWS_ABOVE: f32 = 2.5;
        let fitting = (ui.available_height() / ROW - ROWS_ABOVE).max(1.0) as usize;
        ui.horizontal_wrapped(|ui| self.controls(ui, view, fitting as i64));
        if ui.rect_contains_pointer(ui.available_rect_before_wrap()) {
            self.scrolled -= ui.input(|input| input.smooth_scroll_delta.y) / ROW;
            self.move_by(self.scrolled as i64);
            self.scrolled = self.scrolled.fract();
        }
        if &self.first + fitting > view.count {
            self.first = view.count.clone();
            self.move_by(-(fitting as i64));
        }
        let page = Page { plan, group: view.key, first: self.first.clone(), rows: fitting };
        let first = self.first.clone();
        let own_view = view.clone();
        let rows = self.rows.get(&scene.workers, page, move || Ok(own_view.tie_rows(&first, fitting)))?.ok()?;
        let number = table(ui, &rows)?;
        self.rows.is_current().then(|| GroupWish::Tie(view.key, TieChoice::Row(number)))
    }

    fn controls(&mut self, ui: &mut Ui, view: &BuilderView, page: i64) {
        const NOTCHES: u32 = 10_000;
        let count = &view.count;
        let field =
            egui::TextEdit::singleline(&mut self.typed_row).hint_text("Go to row").margin(4).desired_width(130.0);
        if ui.add(field).accessible_name("Go to row").changed()
            && let Ok(row) = self.typed_row.replace([',', ' '], "").parse()
        {
            self.first = row;
            self.move_by(-1);
        }
        if ui.button("Earlier").clicked() {
            self.move_by(-page);
        }
        if ui.button("Later").clicked() {
            self.move_by(page);
        }
        let mut notch = u32::try_from(&self.first * NOTCHES / count).unwrap_or(NOTCHES).min(NOTCHES);
        ui.spacing_mut().slider_width = 220.0;
        let slider = egui::Slider::new(&mut notch, 0..=NOTCHES).show_value(false);
        if ui.add(slider).accessible_name("Place in the list").changed() {
            self.first = count * notch / NOTCHES;
        }
        widgets::quiet(
            ui,
            format!("{} {}", count_in_words(count), if view.is_exact { "in all" } else { "known so far" }),
        );
    }
}

/// Gives the number of the row whose button was pressed.
fn table(ui: &mut Ui, rows: &[TieRow]) -> Option<BigUint> {
    let columns = [("Row", Width::Fixed(130.0)), ("Sequence", Width::Share(1.0)), ("", Width::Fixed(50.0))];
    let is_selected = |row: usize| rows[row].is_in_use;
    let mut used = None;
    Table::new("ties", &columns).selected(&is_selected).show(ui, rows.len(), |ui, row, column| {
        let TieRow { number, tests, .. } = &rows[row];
        let shown_number = count_in_words(&(number + 1u8));
        match column {
            0 => _ = widgets::quiet(ui, shown_number),
            1 => widgets::cell(ui, tests),
            _ => {
                if ui.button("Use").accessible_name(format!("Use row {shown_number}")).clicked() {
                    used = Some(number.clone());
                }
            }
        }
    });
    used
}
