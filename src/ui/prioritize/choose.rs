//! The tree in which tests are ticked: one by one, or by suite, cluster, saved selection or any of their fields.

use egui::Ui;

use crate::facade::prioritize::{Grouping, TickTree, Ticks};
use crate::ui::action::{Scene, View};
use crate::ui::widgets::{self, Tick, Tree, TreeRow};

#[derive(Default)]
pub struct Chooser {
    pub ticks: Ticks,
    grouping: Grouping,
    query: String,
    tests: View<(Grouping, String), (TickTree, Vec<TreeRow>)>,
    tree: Tree,
}

fn rows_to_draw(tests: &TickTree) -> Vec<TreeRow> {
    let mut rows = Vec::new();
    for row in &tests.rows {
        let count = if row.is_group { Some(row.tests.len()) } else { None };
        rows.push(TreeRow { depth: row.depth, label: row.label.clone(), count });
    }
    rows
}

impl Chooser {
    pub fn tick_only(&mut self, scene: &Scene, test_ids: &[String]) {
        self.ticks = Ticks::only(&scene.project, test_ids);
        // A search would hide some of them.
        self.query.clear();
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) {
        widgets::search(ui, &mut self.query, f32::INFINITY);
        let key = (self.grouping.clone(), self.query.clone());
        let (grouping, query) = key.clone();
        let view = scene.view(&mut self.tests, key, move |project| {
            let tests = project.tick_tree(&grouping, &query);
            let rows = rows_to_draw(&tests);
            (tests, rows)
        });
        let Some((tests, rows)) = view.as_deref() else { return };
        ui.horizontal(|ui| self.toolbar(ui, scene, tests));
        let tick_of = |row: usize| match self.ticks.count_among(&tests.rows[row].tests) {
            0 => Tick::None,
            ticked if ticked == tests.rows[row].tests.len() => Tick::All,
            _ => Tick::Some,
        };
        if let Some(row) = self.tree.tick(ui, rows, tick_of) {
            let was_ticked = tick_of(row) == Tick::All;
            self.ticks.set(&tests.rows[row].tests, !was_ticked);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, scene: &Scene, tests: &TickTree) {
        let groupings = tests.groupings.iter().map(|grouping| (grouping.clone(), grouping.label()));
        widgets::combo(ui, "Group by", 96.0, &mut self.grouping, groupings);
        if self.query.trim().is_empty() {
            if ui.button("All").clicked() {
                self.ticks = Ticks::default();
            }
            if ui.button("None").clicked() {
                self.ticks = Ticks::only(&scene.project, &[]);
            }
            return;
        }
        if ui.button("Only these").on_hover_text("Tick what the search finds, and untick the rest").clicked() {
            self.ticks = Ticks::only(&scene.project, &[]);
            self.ticks.set(&tests.found, true);
        }
        if ui.button("Add").accessible_name("Add these").on_hover_text("Tick these as well").clicked() {
            self.ticks.set(&tests.found, true);
        }
    }
}
