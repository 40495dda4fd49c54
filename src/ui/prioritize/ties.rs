//! The list of tied sequences. Only the rows in sight are ever worked out.

use std::sync::Arc;

use egui::Ui;
use num_bigint::BigUint;

use super::builder::Wish;
use crate::facade::{ClosureGroup, Suite, in_short};
use crate::ui::action::Scene;
use crate::ui::job::Derived;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Table};

/// A row's number, its first tests, and whether it is the sequence in use.
type Row = (BigUint, String, bool);

#[derive(Default)]
pub struct TieList {
    /// From 0.
    first: BigUint,
    typed: String,
    scrolled: f32,
    rows: Derived<(usize, BigUint, usize), Vec<Row>>,
}

impl TieList {
    fn move_by(&mut self, rows: i64) {
        let distance = BigUint::from(rows.unsigned_abs());
        self.first = if rows < 0 { &self.first - distance.min(self.first.clone()) } else { &self.first + distance };
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        suite: &Arc<Suite>,
        group: &ClosureGroup,
        version: usize,
    ) -> Option<Wish> {
        const TESTS_A_ROW: usize = 60;
        let (count, page) = (&group.narrowed.count, (ui.available_height() / ROW - 2.5).max(1.0) as usize);
        ui.horizontal_wrapped(|ui| self.controls(ui, count, page as i64));
        if ui.rect_contains_pointer(ui.available_rect_before_wrap()) {
            self.scrolled -= ui.input(|input| input.smooth_scroll_delta.y) / ROW;
            self.move_by(self.scrolled as i64);
            self.scrolled = self.scrolled.fract();
        }
        self.first = self.first.clone().min(count - count.clone().min(page.into()));
        let (first, group, suite) = (self.first.clone(), group.clone(), suite.clone());
        let rows = self.rows.get(&scene.workers, (version, first.clone(), page), move || {
            let numbers = (0..page).map(|row| &first + row).filter(|number| *number < group.narrowed.count);
            let orders: Vec<_> = numbers.map(|number| (group.narrowed.row(&number).order, number)).collect();
            // Neighbours in the list differ near their ends, so what they all begin with is cut short.
            let is_shared =
                |&at: &usize| orders.len() > 1 && orders.iter().all(|(order, _)| order[at] == orders[0].0[at]);
            let shared = (0..group.problem.len()).take_while(is_shared).count();
            let row = |(order, number): &(Vec<usize>, BigUint)| {
                let mut ids: Vec<&str> = order.iter().map(|&test| suite.id(group.problem.members[test])).collect();
                if shared > 6 && ids.len() > 12 {
                    ids.splice(3..shared - 1, ["…"]);
                }
                (number.clone(), ids[..ids.len().min(TESTS_A_ROW)].join("  "), *order == group.sequence.order)
            };
            Ok(orders.iter().map(row).collect())
        })?;
        let (rows, mut used) = (rows.ok()?, None);
        let is_selected = |row: usize| rows[row].2;
        Table::new("ties", &[("Row", 130.0), ("Sequence", -1.0), ("", 50.0)]).selected(&is_selected).show(
            ui,
            rows.len(),
            |ui, row, column| {
                let (number, tests, _) = &rows[row];
                match column {
                    0 => _ = widgets::quiet(ui, in_short(&(number + 1u8))),
                    1 => widgets::cell(ui, tests),
                    _ if ui.button("Use").accessible_name(format!("Use row {}", number + 1u8)).clicked() => {
                        used = Some(Wish::Row(number.clone()))
                    }
                    _ => {}
                }
            },
        );
        used
    }

    fn controls(&mut self, ui: &mut Ui, count: &BigUint, page: i64) {
        const NOTCHES: u32 = 10_000;
        let field = ui
            .add(egui::TextEdit::singleline(&mut self.typed).hint_text("Go to row").margin(4).desired_width(130.0))
            .accessible_name("Go to row");
        if let Some(row) = self.typed.replace([',', ' '], "").parse().ok().filter(|_| field.changed()) {
            self.first = row;
            self.move_by(-1);
        }
        for (label, rows) in [("Earlier", -page), ("Later", page)] {
            if ui.button(label).clicked() {
                self.move_by(rows);
            }
        }
        let mut notch = u32::try_from(&self.first * NOTCHES / count).unwrap_or(NOTCHES).min(NOTCHES);
        ui.spacing_mut().slider_width = 220.0;
        if ui
            .add(egui::Slider::new(&mut notch, 0..=NOTCHES).show_value(false))
            .accessible_name("Place in the list")
            .changed()
        {
            self.first = count * notch / NOTCHES;
        }
        widgets::quiet(ui, format!("{} in all", in_short(count)));
    }
}
