//! The registering screens: a table of records, and the form of the selected one.

mod cluster_form;
mod data_form;
mod editor;
mod many;
mod test_form;
mod test_rows;

use std::collections::BTreeSet;

use egui::{Panel, Ui};

pub use cluster_form::ClusterForm;
pub use data_form::DataForm;
use editor::Editor;
pub use test_form::TestForm;

use super::action::{Scene, View};
use super::command::NEW_ROW;
use super::icons;
use super::screens::Screen;
use super::widgets::{self, Sort, Table};
use crate::facade::register::DataKind;
use crate::facade::{self, Edit, Error, Id, Key, Project, limits};

pub struct Listing {
    title: &'static str,
    noun: &'static str,
    columns: &'static [(&'static str, f32)],
    /// Shown while there are no records.
    advice: &'static str,
    /// The first lets every row through.
    filters: &'static [&'static str],
}

pub struct Row {
    id: Id,
    /// Each cell's text, and the number that it sorts by first.
    cells: Vec<(String, i64)>,
    /// Searched, but not shown.
    hidden: String,
    /// The index of a filter that it passes.
    tags: Vec<usize>,
}

/// What is wrong with a form, by the name of the field.
#[derive(Default)]
pub struct FieldErrors(Vec<(String, Error)>);

impl FieldErrors {
    fn of(&self, field: &str) -> Option<&Error> {
        self.0.iter().find(|(name, _)| name == field).map(|(_, why)| why)
    }

    fn add<F: facade::Field>(&mut self, faults: facade::FieldErrors<F>) {
        self.0.extend(faults.into_iter().map(|(field, why)| (field.column().to_owned(), why)));
    }

    fn check(&mut self, project: &facade::ProjectView, edit: Edit) {
        self.0.extend(project.errors_of(edit).into_iter().map(|wrong| (wrong.column.to_owned(), wrong.error)));
    }

    fn unless_any<T>(self, value: Option<T>) -> Result<T, Self> {
        value.filter(|_| self.0.is_empty()).ok_or(self)
    }
}

pub trait RecordForm: Clone + PartialEq + Send + 'static {
    fn listing(&self) -> Listing;
    fn rows(&self, project: &Project) -> Vec<Row>;
    fn of(project: &Project, id: Id) -> Option<Self>;
    /// The blank form that comes after this one.
    fn next(&self, project: &Project) -> Self;
    /// This blank form, as suits the project now.
    fn refreshed(&self, _: &Project) -> Self {
        self.clone()
    }
    fn duplicate(&self, project: &Project) -> Self;
    fn show(&mut self, ui: &mut Ui, scene: &Scene, faults: &FieldErrors, takes_focus: bool);
    fn edit(&self, project: &crate::facade::ProjectView, id: Option<Id>) -> Result<Edit, FieldErrors>;
}

#[derive(Clone, PartialEq, Default)]
struct Query {
    text: String,
    filter: usize,
    sort: Sort,
}

pub struct Register<F> {
    blank: F,
    query: Query,
    rows: View<Query, Vec<Row>>,
    /// With more than one, they are edited together.
    selection: BTreeSet<Id>,
    must_reveal: bool,
    editor: Editor<F>,
    many: many::ManyForm,
}

/// "T2" before "T10".
fn in_natural_order(text: &str) -> Vec<(usize, String)> {
    let letters: Vec<char> = Key::of(text).as_str().chars().take(60).collect();
    let part = |part: &[char]| (if part[0].is_ascii_digit() { part.len() } else { usize::MAX }, part.iter().collect());
    letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(part).collect()
}

impl Query {
    fn apply(&self, mut rows: Vec<Row>) -> Vec<Row> {
        let is_found = |row: &Row| {
            widgets::matches(&self.text, row.cells.iter().map(|cell| cell.0.as_str()).chain([row.hidden.as_str()]))
        };
        rows.retain(|row| (self.filter == 0 || row.tags.contains(&self.filter)) && is_found(row));
        if let Some(column) = self.sort.column {
            rows.sort_by_cached_key(|row| (row.cells[column].1, in_natural_order(&row.cells[column].0)));
        }
        if self.sort.is_descending {
            rows.reverse();
        }
        rows
    }
}

impl<F: RecordForm> Register<F> {
    pub fn new(blank: F) -> Self {
        let editor = Editor::new(blank.clone());
        Self {
            blank,
            query: Query::default(),
            rows: View::default(),
            selection: BTreeSet::new(),
            must_reveal: false,
            editor,
            many: Default::default(),
        }
    }

    pub fn select(&mut self, id: Id) {
        (self.selection, self.must_reveal) = ([id].into(), true);
    }

    pub fn begin_with(&mut self, form: F) {
        self.selection.clear();
        self.editor.begin_with(form);
    }

    pub fn drafts(&self) -> usize {
        self.editor.drafts()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let (blank, query, listing) = (self.blank.clone(), self.query.clone(), self.blank.listing());
        let rows = scene.view(&mut self.rows, query.clone(), move |project| query.apply(blank.rows(project)));
        widgets::side(ui, Panel::right("form"), 430.0, |ui| {
            if self.selection.len() > 1 {
                self.many.show(ui, scene, &mut self.selection, listing.noun);
            } else {
                let mut selected = self.selection.first().copied();
                self.editor.show(ui, scene, &mut selected, listing.noun);
                self.selection = selected.into_iter().collect();
            }
        });
        widgets::page(ui, |ui| {
            let shown = rows.as_deref().map_or(&[][..], Vec::as_slice);
            let search = self.toolbar(ui, &listing, shown);
            match &rows {
                None => {}
                Some(_) if !shown.is_empty() => self.table(ui, &listing, shown, search),
                Some(_) if self.query.text.is_empty() && self.query.filter == 0 => {
                    widgets::empty(ui, "Nothing here yet", listing.advice)
                }
                Some(_) => widgets::empty(ui, "Nothing matches", "Try fewer words, or another filter."),
            }
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, listing: &Listing, rows: &[Row]) -> egui::Id {
        ui.horizontal(|ui| {
            widgets::title(ui, listing.title);
            widgets::quiet(ui, limits::with_commas(rows.len()));
            widgets::at_right(ui, |ui| {
                let label = format!("New {}", listing.noun);
                if ui
                    .button((icons::ADD, &label))
                    .accessible_name(&label)
                    .on_hover_text(ui.ctx().format_shortcut(&NEW_ROW))
                    .clicked()
                    || widgets::shortcut(ui, NEW_ROW)
                {
                    self.selection.clear();
                    self.editor.take_focus();
                }
            });
        });
        let row = |ui: &mut Ui| {
            let search = widgets::search(ui, &mut self.query.text, 220.0);
            if !listing.filters.is_empty() {
                widgets::combo(ui, "Filter", 170.0, &mut self.query.filter, listing.filters.iter().enumerate());
            }
            if widgets::button_if(ui, rows.len() > 1, "Select all") {
                self.selection = rows.iter().map(|row| row.id).collect();
            }
            search.id
        };
        ui.horizontal_wrapped(row).inner
    }

    fn table(&mut self, ui: &mut Ui, listing: &Listing, rows: &[Row], search: egui::Id) {
        let current = self.selection.last().and_then(|last| rows.iter().position(|row| row.id == *last));
        let stepped = widgets::step_through(ui, Some(search), current, rows.len());
        let reveal = stepped.or(current.filter(|_| std::mem::take(&mut self.must_reveal)));
        let is_selected = |row: usize| self.selection.contains(&rows[row].id);
        let table =
            Table::new("rows", listing.columns).sorted(&mut self.query.sort).selected(&is_selected).reveal(reveal);
        let clicked = table.show(ui, rows.len(), |ui, row, column| {
            if column == 0 && self.editor.has_draft(rows[row].id) {
                ui.colored_label(widgets::Tone::Warning.colour(ui), "•")
                    .on_hover_text("Its form has changes that are not saved");
            }
            widgets::cell(ui, &rows[row].cells[column].0);
        });
        let (Some(row), keys) = (clicked.or(stepped), ui.input(|input| input.modifiers)) else { return };
        match current {
            Some(from) if keys.shift => {
                self.selection.extend(rows[from.min(row)..=from.max(row)].iter().map(|row| row.id))
            }
            _ if keys.command => _ = self.selection.remove(&rows[row].id) || self.selection.insert(rows[row].id),
            _ => self.selection = [rows[row].id].into(),
        }
        ui.ctx().request_repaint();
    }
}

fn text(text: impl Into<String>) -> (String, i64) {
    (text.into(), 0)
}

fn count(count: usize) -> (String, i64) {
    (count.to_string(), count as i64)
}

fn time(time: Option<facade::Millis>) -> (String, i64) {
    time.map_or((String::new(), -1), |time| (time.to_string(), time.0))
}

/// The first name after `name` that is free: "T10" after "T9", "Email 2" after "Email".
fn following(name: &str, is_taken: impl Fn(&Key) -> bool) -> String {
    let stem = name.trim().trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &name.trim()[stem.len()..];
    let (stem, first) = digits
        .parse::<u32>()
        .map_or((format!("{} ", name.trim()), 2), |number| (stem.to_owned(), u64::from(number) + 1));
    let width = if first == 2 && stem.ends_with(' ') { 0 } else { digits.len() };
    (first..).map(|number| format!("{stem}{number:0width$}")).find(|name| !is_taken(&Key::of(name))).unwrap_or_default()
}

/// The five registering screens.
pub struct Registers {
    tests: Register<TestForm>,
    data: [Register<DataForm>; 3],
    clusters: Register<ClusterForm>,
}

impl Default for Registers {
    fn default() -> Self {
        use facade::Kind;
        Self {
            tests: Register::new(TestForm::default()),
            data: [Kind::Count, Kind::Flag, Kind::Resource].map(|kind| Register::new(DataForm::blank(kind))),
            clusters: Register::new(ClusterForm::default()),
        }
    }
}

impl Registers {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, screen: Screen) {
        match screen {
            Screen::Data => self.data[0].show(ui, scene),
            Screen::Setups => self.data[1].show(ui, scene),
            Screen::Resources => self.data[2].show(ui, scene),
            Screen::Clusters => self.clusters.show(ui, scene),
            _ => self.tests.show(ui, scene),
        }
    }

    pub fn select_test(&mut self, scene: &Scene, id: &str) {
        if let Some((id, _)) = scene.project.tests.named(id) {
            self.tests.select(id);
        }
    }

    pub fn select_data(&mut self, scene: &Scene, kind: DataKind, name: &str) -> Screen {
        let (screen, register) = match kind {
            DataKind::Count | DataKind::Setting | DataKind::Value => (Screen::Data, &mut self.data[0]),
            DataKind::Flag | DataKind::Config => (Screen::Setups, &mut self.data[1]),
            DataKind::Resource => (Screen::Resources, &mut self.data[2]),
        };
        match scene.project.data.named(name) {
            Some((id, _)) => register.select(id),
            None => register.begin_with(DataForm::named(kind.into(), name)),
        }
        screen
    }

    pub fn half_filled_forms(&self) -> usize {
        self.tests.drafts() + self.clusters.drafts() + self.data.iter().map(Register::drafts).sum::<usize>()
    }
}
