//! The second view of a plan: its groups, and the chosen group's builder and tied sequences.

mod builder;
mod position_box;
mod ties;

use std::sync::Arc;

use egui::Ui;

use super::history::Version;
use super::paint;
use crate::facade::prioritize::{BuilderView, GroupKey, GroupRow, Member, PlanView, TieChoice};
use crate::ui::action::Scene;
use crate::ui::job::Derived;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Table, Width};

/// With less height, a table of the groups would leave the builder no room.
const LOWEST_WITH_A_TABLE: f32 = 380.0;

pub enum GroupWish {
    Tie(GroupKey, TieChoice),
    /// A test at a position of its group where no known tie has it.
    Pin(GroupKey, Member, usize),
    /// These positions of the whole order.
    Select(Vec<usize>),
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Tab {
    #[default]
    Builder,
    Ties,
}

/// The groups of one result, and the builder of one of them.
struct Shown {
    version: Version,
    groups: Vec<GroupRow>,
    row: usize,
    builder: Option<Arc<BuilderView>>,
}

#[derive(Default)]
pub struct GroupsTab {
    /// `None` stands for the largest group.
    row: Option<usize>,
    shown: Derived<(Version, usize, Option<usize>), Shown>,
    tab: Tab,
    builder: builder::Builder,
    ties: ties::TieList,
}

impl Shown {
    fn of(plan: &PlanView, version: Version, row: Option<usize>) -> Self {
        let groups = plan.groups();
        let largest =
            (0..groups.len()).rev().max_by_key(|&row| (groups[row].key.is_some(), groups[row].positions.len()));
        let row = row.filter(|&row| row < groups.len()).or(largest).unwrap_or_default();
        let key = groups.get(row).and_then(|group| group.key);
        Self { version, groups, row, builder: key.map(|key| Arc::new(plan.builder(key))) }
    }
}

impl GroupsTab {
    /// Of the largest group.
    pub fn go_to_the_ties(&mut self) {
        (self.row, self.tab) = (None, Tab::Ties);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &mut Scene,
        (version, share): (Version, usize),
        plan: &Arc<PlanView>,
    ) -> Option<GroupWish> {
        let row = self.row;
        let own_plan = plan.clone();
        let make = move || Ok(Shown::of(&own_plan, version, row));
        let shown = self.shown.get(&scene.workers, (version, share, row), make)?.ok()?;
        let is_current = self.shown.is_current();
        let clicked = if ui.available_height() < LOWEST_WITH_A_TABLE { list(ui, &shown) } else { table(ui, &shown) };
        if let Some(clicked) = clicked {
            self.row = Some(clicked);
            self.ties = ties::TieList::default();
        }
        let group = shown.groups.get(shown.row)?;
        let mut wish = None;
        ui.horizontal(|ui| {
            if shown.builder.is_some() {
                widgets::tabs(ui, &mut self.tab, &[(Tab::Builder, "Builder"), (Tab::Ties, "Tied sequences")]);
            }
            if widgets::at_right(ui, |ui| ui.button("Select in the order").clicked()) {
                wish = Some(GroupWish::Select(group.positions.clone()));
            }
        });
        let chosen = match (&shown.builder, self.tab) {
            (Some(builder), Tab::Builder) => self.builder.show(ui, scene, builder),
            (Some(builder), Tab::Ties) => self.ties.show(ui, scene, builder, (shown.version, share)),
            (None, _) if is_current => {
                single_tests(ui, plan, &group.positions);
                None
            }
            (None, _) => None,
        };
        // What is shown may be of the result before this one.
        if is_current { chosen.or(wish) } else { None }
    }
}

/// The groups in one line. Gives the row that was chosen.
fn list(ui: &mut Ui, shown: &Shown) -> Option<usize> {
    let mut row = shown.row;
    let name_of =
        |group: &GroupRow| format!("{}: {}", group.name, if group.data.is_empty() { &group.ties } else { &group.data });
    let names = shown.groups.iter().map(name_of).enumerate();
    widgets::combo(ui, "Closure group", ui.available_width(), &mut row, names).then_some(row)
}

/// Gives the row that was clicked.
fn table(ui: &mut Ui, shown: &Shown) -> Option<usize> {
    /// The rest is the builder's.
    const SHARE_OF_THE_HEIGHT: f32 = 0.35;
    widgets::quiet(ui, "A closure group holds tests that share data. Choosing among its sequences costs nothing.");
    // Half a row shows that there are more.
    let most_rows = (ui.available_height() * SHARE_OF_THE_HEIGHT / ROW).floor() + 0.5;
    let columns = [
        ("Setup group", Width::Share(1.5)),
        ("Closure group", Width::Fixed(92.0)),
        ("Its data", Width::Share(1.2)),
        ("Tests", Width::Fixed(44.0)),
        ("Preparation", Width::Fixed(80.0)),
        ("Ties", Width::Share(1.3)),
    ];
    let is_selected = |row: usize| row == shown.row;
    let mut pressed = None;
    let table = Table::new("groups", &columns).at_most(most_rows).selected(&is_selected);
    let clicked = table.show(ui, shown.groups.len(), |ui, row, column| {
        let group = &shown.groups[row];
        match column {
            0 => widgets::cell(ui, &group.setup),
            1 => {
                if ui.add(egui::Button::new(&group.name).frame(false)).clicked() {
                    pressed = Some(row);
                }
            }
            2 => widgets::cell(ui, &group.data),
            3 => widgets::cell(ui, group.positions.len().to_string()),
            4 => widgets::cell(ui, group.preparation.to_string()),
            _ => widgets::cell(ui, &group.ties),
        }
    });
    pressed.or(clicked)
}

fn single_tests(ui: &mut Ui, plan: &PlanView, positions: &[usize]) {
    let columns = [
        ("Test", Width::Whole(widgets::id_width(ui, &plan.widest_ids, paint::BODY).max(40.0))),
        ("Shares no data with another test", Width::Share(1.0)),
    ];
    Table::new("single tests", &columns).of_text(ui, positions.len(), |row| {
        let test = &plan.rows[positions[row]];
        [test.id.clone(), test.title.clone()]
    });
}
