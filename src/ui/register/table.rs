//! The table of a registering screen: its selection, and the columns that the user chose and sized.

use std::collections::{BTreeMap, BTreeSet};

use egui::{FontId, Ui};

use crate::facade::Id;
use crate::facade::register::{ColumnKind, List, Query};
use crate::ui::action::Scene;
use crate::ui::theme::BODY;
use crate::ui::widgets::{self, Column, Sort, Table, Tone, Width};

const SHORT_WIDTH: f32 = 100.0;

/// By heading, and only where they differ from the usual.
#[derive(Clone, PartialEq, Default, serde::Serialize, serde::Deserialize)]
struct Columns {
    is_shown: BTreeMap<String, bool>,
    widths: BTreeMap<String, f32>,
}

#[derive(Default)]
pub struct RecordTable {
    /// With more than one, they are edited together.
    pub selection: BTreeSet<Id>,
    /// The row that was clicked last, from which keys and Shift go on.
    current: Option<Id>,
    must_reveal: bool,
    columns: Columns,
    remembered: Option<Columns>,
}

impl RecordTable {
    pub fn select(&mut self, record: Id) {
        self.selection = [record].into();
        self.current = Some(record);
        self.must_reveal = true;
    }

    /// Nothing is done to many rows that the user cannot see. A single row shows in its form.
    pub fn deselect_hidden(&mut self, list: &List) {
        if self.selection.len() > 1 {
            self.selection = list.rows.iter().map(|row| row.id).filter(|id| self.selection.contains(id)).collect();
        }
    }

    pub fn recall_columns(&mut self, scene: &Scene, screen: &str) {
        if self.remembered.is_none() {
            self.columns = scene.recall(&remembered_as(scene, screen)).unwrap_or_default();
            self.remembered = Some(self.columns.clone());
        }
    }

    pub fn remember_columns(&mut self, scene: &mut Scene, screen: &str) {
        if self.remembered.as_ref() != Some(&self.columns) {
            scene.remember(&remembered_as(scene, screen), &self.columns);
            self.remembered = Some(self.columns.clone());
        }
    }

    pub fn column_menu(&mut self, ui: &mut Ui, list: &List) {
        let button = ui.button("Columns");
        let menu = egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| {
            ui.set_min_width(180.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            egui::ScrollArea::vertical().max_height(440.0).show(ui, |ui| {
                // The first column names the row, and always shows.
                for (index, column) in list.columns.iter().enumerate().skip(1) {
                    let mut is_shown = self.is_shown(list, index);
                    if ui.checkbox(&mut is_shown, &column.heading).changed() {
                        self.columns.is_shown.insert(column.heading.clone(), is_shown);
                        self.columns.widths.clear();
                    }
                }
            });
        });
    }

    fn is_shown(&self, list: &List, column: usize) -> bool {
        let column = &list.columns[column];
        self.columns.is_shown.get(&column.heading).copied().unwrap_or(column.is_usual)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        list: &List,
        query: &mut Query,
        search: egui::Id,
        is_unsaved: impl Fn(Id) -> bool,
    ) {
        let shown: Vec<usize> = (0..list.columns.len()).filter(|&column| self.is_shown(list, column)).collect();
        let columns: Vec<Column> = shown.iter().map(|&column| sized(ui, list, column)).collect();
        let sorted = columns.iter().position(|(heading, _)| query.sort_by.as_deref() == Some(heading));
        let mut sort = Sort { column: sorted, is_descending: query.is_descending && sorted.is_some() };

        let current = self.current.filter(|current| self.selection.contains(current));
        let current = list.rows.iter().position(|row| Some(row.id) == current);
        let stepped = widgets::step_through(ui, Some(search), current, list.rows.len());
        let reveal = if std::mem::take(&mut self.must_reveal) { current } else { stepped };
        let is_selected = |row: usize| self.selection.contains(&list.rows[row].id);
        let table = Table::new("rows", &columns).sorted(&mut sort).resizable(&mut self.columns.widths);
        let clicked = table.selected(&is_selected).reveal(reveal).show(ui, list.rows.len(), |ui, row, column| {
            if column == 0 && is_unsaved(list.rows[row].id) {
                ui.colored_label(Tone::Warning.colour(ui), "•")
                    .on_hover_text("Its form has changes that are not saved");
            }
            widgets::cell(ui, &list.rows[row].cells[shown[column]].text);
        });

        query.sort_by = sort.column.map(|column| columns[column].0.to_owned());
        query.is_descending = sort.is_descending;
        if let Some(row) = clicked.or(stepped) {
            self.choose(ui, list, current, row);
        }
    }

    fn choose(&mut self, ui: &Ui, list: &List, current: Option<usize>, row: usize) {
        let keys = ui.input(|input| input.modifiers);
        let record = list.rows[row].id;
        if let Some(from) = current
            && keys.shift
        {
            self.selection.extend(list.rows[from.min(row)..=from.max(row)].iter().map(|row| row.id));
        } else if !keys.command {
            self.selection = [record].into();
        } else if !self.selection.remove(&record) {
            self.selection.insert(record);
        }
        self.current = Some(record);
        ui.ctx().request_repaint();
    }
}

/// For each project, since their ids and fields differ.
fn remembered_as(scene: &Scene, screen: &str) -> String {
    format!("columns of {screen} in {}", scene.path.display())
}

fn sized<'a>(ui: &Ui, list: &'a List, column: usize) -> Column<'a> {
    /// For the dot of an unsaved form.
    const MARK_ROOM: f32 = 14.0;
    let column = &list.columns[column];
    let width = match column.kind {
        ColumnKind::Id => Width::Whole(id_width(ui, list) + MARK_ROOM),
        ColumnKind::Title => Width::Share(1.7),
        ColumnKind::Text => Width::Share(1.0),
        ColumnKind::Short => Width::Fixed(SHORT_WIDTH),
    };
    (&column.heading, width)
}

/// Room for the longest id, unless that would leave none for anything else.
pub fn id_width(ui: &Ui, list: &List) -> f32 {
    const LARGEST_SHARE: f32 = 0.7;
    let width = widgets::id_width(ui, &list.widest_ids, FontId::proportional(BODY));
    width.min(ui.available_width() * LARGEST_SHARE).ceil()
}
