//! One registering screen: the suites at the left, the records that are found in the middle, and a form at the right.

use egui::{Panel, Ui};

use super::Words;
use super::editor::{Editor, ShownForm};
use super::grid::GridPane;
use super::many::ManyForm;
use super::table::RecordTable;
use crate::facade::register::{List, Listing, Query, SuiteRow};
use crate::facade::{Id, limits};
use crate::ui::action::{Action, Scene, View};
use crate::ui::command::NEW_ROW;
use crate::ui::icons;
use crate::ui::widgets::{self, Tree, TreeRow};

const FORM_WIDTH: f32 = 510.0;
const TREE_WIDTH: f32 = 170.0;
/// Below this width of the screen, the form leaves no room for the tree.
const ROOM_FOR_TREE: f32 = 900.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    List,
    Grid,
}

pub struct Register<F> {
    listing: Listing,
    query: Query,
    list: View<Query, List>,
    layout: Layout,
    suites: View<(), Vec<SuiteRow>>,
    tree: Tree,
    table: RecordTable,
    grid: GridPane,
    editor: Editor<F>,
    many: ManyForm,
}

impl<F: ShownForm> Register<F> {
    pub fn new(listing: Listing, blank: F) -> Self {
        Self {
            listing,
            query: Query::default(),
            list: View::default(),
            layout: Layout::List,
            suites: View::default(),
            tree: Tree::default(),
            table: RecordTable::default(),
            grid: GridPane::default(),
            editor: Editor::new(blank),
            many: ManyForm::default(),
        }
    }

    pub fn select(&mut self, record: Id) {
        self.layout = Layout::List;
        self.table.select(record);
    }

    pub fn begin_with(&mut self, scene: &mut Scene, form: F) {
        self.table.selection.clear();
        self.editor.begin_with(scene, form);
    }

    /// Says whether there is one.
    pub fn select_unsaved_form(&mut self) -> bool {
        let Some(unsaved) = self.editor.unsaved_records().next() else { return false };
        self.layout = Layout::List;
        match unsaved {
            Some(record) => self.table.select(record),
            None => self.table.selection.clear(),
        }
        true
    }

    pub fn half_filled_forms(&self) -> usize {
        self.editor.unsaved_records().count()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let words = Words::of(self.listing);
        let listing = self.listing;
        let query = self.query.clone();
        let list = scene.view(&mut self.list, query.clone(), move |project| project.list(listing, &query));
        let list = list.unwrap_or_default();
        if self.list.is_current() {
            self.table.deselect_hidden(&list);
        }
        let has_room_for_tree = ui.available_width() >= ROOM_FOR_TREE;
        if self.layout == Layout::List {
            widgets::side(ui, Panel::right("form"), FORM_WIDTH, |ui| self.form(ui, scene, words.noun));
        }
        widgets::page(ui, |ui| {
            self.heading(ui, &words, &list);
            unlisted(ui, scene, &list);
            let search = self.toolbar(ui, scene, &list);
            if self.listing == Listing::Tests && has_room_for_tree {
                self.suite_tree(ui, scene, list.total);
            } else {
                self.query.suite = None;
            }
            if list.columns.is_empty() {
                // The first list is still being made.
            } else if list.total == 0 && !list.unlisted.is_empty() {
                // The buttons above say what to do.
            } else if list.total == 0 {
                widgets::empty(ui, "Nothing here yet", words.advice);
            } else if list.rows.is_empty() {
                widgets::empty(ui, "Nothing matches", "Try fewer words, another filter or another suite.");
            } else if self.layout == Layout::Grid {
                self.grid.show(ui, scene, &list);
            } else {
                let is_unsaved = |record| self.editor.is_changed(record);
                self.table.show(ui, &list, &mut self.query, search, is_unsaved);
            }
        });
        self.table.remember_columns(scene, words.title);
    }

    fn form(&mut self, ui: &mut Ui, scene: &mut Scene, noun: &str) {
        let selection = &mut self.table.selection;
        if selection.len() > 1 {
            self.many.show(ui, scene, selection, self.listing);
        } else {
            let mut selected = selection.first().copied();
            self.editor.show(ui, scene, &mut selected, noun);
            *selection = selected.into_iter().collect();
        }
    }

    fn heading(&mut self, ui: &mut Ui, words: &Words, list: &List) {
        ui.horizontal(|ui| {
            widgets::title(ui, words.title);
            let (found, total) = (limits::with_commas(list.rows.len()), limits::with_commas(list.total));
            widgets::quiet(ui, if found == total { total } else { format!("{found} of {total}") });
            if self.listing == Listing::Tests {
                widgets::tabs(ui, &mut self.layout, &[(Layout::List, "List"), (Layout::Grid, "Grid")]);
            }
            widgets::at_right(ui, |ui| {
                let label = format!("New {}", words.noun);
                let keys = ui.ctx().format_shortcut(&NEW_ROW);
                let button = ui.button((icons::ADD, &label)).accessible_name(&label).on_hover_text(keys);
                if button.clicked() || widgets::shortcut(ui, NEW_ROW) {
                    self.layout = Layout::List;
                    self.table.selection.clear();
                    self.editor.take_focus();
                }
            });
        });
        widgets::quiet(ui, words.meaning);
    }

    /// Gives the id of the search field.
    fn toolbar(&mut self, ui: &mut Ui, scene: &Scene, list: &List) -> egui::Id {
        self.table.recall_columns(scene, Words::of(self.listing).title);
        let row = |ui: &mut Ui| {
            let search = widgets::search(ui, &mut self.query.text, 170.0);
            if !list.filters.is_empty() {
                let filters = list.filters.iter().map(|filter| (filter.clone(), filter.as_str()));
                let all = std::iter::once((String::new(), "No filter")).chain(filters);
                widgets::combo(ui, "Filter", 160.0, &mut self.query.filter, all);
            }
            if self.layout == Layout::List {
                self.table.column_menu(ui, list);
                if widgets::button_if(ui, list.rows.len() > 1, "Select all") {
                    self.table.selection = list.rows.iter().map(|row| row.id).collect();
                }
            } else {
                self.grid.data_choice(ui);
            }
            search.id
        };
        ui.horizontal_wrapped(row).inner
    }

    fn suite_tree(&mut self, ui: &mut Ui, scene: &Scene, total: usize) {
        let Some(suites) = scene.view(&mut self.suites, (), |project| project.suite_tree()) else { return };
        let chosen = suites.iter().position(|suite| Some(&suite.path) == self.query.suite.as_ref());
        if chosen.is_none() {
            self.query.suite = None;
        }
        if suites.len() < 2 {
            return;
        }
        let mut rows = vec![TreeRow { depth: 0, label: "All suites".into(), count: Some(total) }];
        for suite in suites.iter() {
            rows.push(TreeRow { depth: suite.depth, label: suite.name.clone(), count: Some(suite.tests.len()) });
        }
        let frame = egui::Frame::new().inner_margin(egui::Margin { right: 6, ..egui::Margin::ZERO });
        let widths = TREE_WIDTH / 2.0..=TREE_WIDTH * 2.0;
        Panel::left("suites").frame(frame).default_size(TREE_WIDTH).size_range(widths).show(ui, |ui| {
            ui.take_available_width();
            if let Some(row) = self.tree.pick(ui, &rows, Some(chosen.map_or(0, |suite| suite + 1))) {
                self.query.suite = row.checked_sub(1).map(|suite| suites[suite].path.clone());
            }
        });
    }
}

/// A button for each item that tests name and that has no row. It opens the form in which to time the item.
fn unlisted(ui: &mut Ui, scene: &mut Scene, list: &List) {
    /// The next ones move up as these are timed.
    const MOST_SHOWN: usize = 24;
    if list.unlisted.is_empty() {
        return;
    }
    let items = crate::facade::counted(list.unlisted.len(), "item");
    widgets::note(ui, widgets::Tone::Warning, format!("Tests name {items} with no time yet. Click one to time it."));
    ui.horizontal_wrapped(|ui| {
        for (kind, name) in list.unlisted.iter().take(MOST_SHOWN) {
            if ui.button(name).accessible_name(format!("Time {name}")).clicked() {
                scene.ask(Action::ShowData(*kind, name.clone()));
            }
        }
    });
}
