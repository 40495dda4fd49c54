//! A table that draws only the rows in sight.

use std::collections::BTreeMap;

use egui::{Align, Button, CursorIcon, Key, Label, Layout, Margin, Modifiers, Rect, RichText, Sense, Ui};
use egui_extras::{TableBody, TableBuilder};

use crate::ui::icons;
use crate::ui::theme::{ROW, SMALL, bold, palette};

const CELL_MARGIN: Margin = Margin::symmetric(4, 0);
const NARROWEST_DRAGGED: f32 = 24.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Width {
    /// In points. It is squeezed where the table is too narrow.
    Fixed(f32),
    /// In points, and never squeezed: for ids.
    Whole(f32),
    /// Its weight among the columns that share what the others leave.
    Share(f32),
}

/// A heading and a width.
pub type Column<'a> = (&'a str, Width);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Sort {
    /// `None` is the listed order.
    pub column: Option<usize>,
    pub is_descending: bool,
}

impl Sort {
    /// Clicks on a heading go round: ascending, descending, as listed.
    fn after_click_on(self, column: usize) -> Self {
        if self.column != Some(column) {
            Self { column: Some(column), is_descending: false }
        } else if self.is_descending {
            Self::default()
        } else {
            Self { is_descending: true, ..self }
        }
    }
}

pub struct Table<'a> {
    name: &'a str,
    columns: Vec<Column<'a>>,
    sort: Option<&'a mut Sort>,
    dragged_widths: Option<&'a mut BTreeMap<String, f32>>,
    is_selected: &'a dyn Fn(usize) -> bool,
    reveal: Option<usize>,
    /// Where the revealed row comes to stand, if not just in sight.
    reveal_at: Option<egui::Align>,
    height: Option<f32>,
}

/// One line of text, with the whole of it on hover where it is cut.
pub fn cell(ui: &mut Ui, text: impl AsRef<str>) {
    const LONGEST: usize = 300;
    let line: String = text.as_ref().chars().take(LONGEST).collect();
    let line = line.replace('\n', " ");
    let font = egui::TextStyle::Body.resolve(ui.style());
    let Some(cut) = super::cut_in_the_middle(ui, &line, &font, ui.available_width()) else {
        ui.add(Label::new(line).truncate());
        return;
    };
    let label = ui.add(Label::new(cut).truncate().show_tooltip_when_elided(false));
    label.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &line));
    label.on_hover_text(line);
}

/// The row that Up or Down moves to, while nothing or just the `search` field has the focus.
pub fn step_through(ui: &Ui, search: Option<egui::Id>, current: Option<usize>, rows: usize) -> Option<usize> {
    let focused = ui.memory(|memory| memory.focused());
    if rows == 0 || (focused.is_some() && focused != search) {
        return None;
    }
    let step = if super::pressed(ui, Modifiers::NONE, Key::ArrowUp) {
        -1
    } else if super::pressed(ui, Modifiers::NONE, Key::ArrowDown) {
        1
    } else {
        return None;
    };
    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    match current {
        Some(row) => Some(row.saturating_add_signed(step).min(rows - 1)),
        None => Some(0),
    }
}

impl<'a> Table<'a> {
    pub fn new(name: &'a str, columns: &[Column<'a>]) -> Self {
        Self {
            name,
            columns: columns.to_vec(),
            sort: None,
            dragged_widths: None,
            is_selected: &|_| false,
            reveal: None,
            reveal_at: None,
            height: None,
        }
    }

    pub fn sorted(self, sort: &'a mut Sort) -> Self {
        Self { sort: Some(sort), ..self }
    }

    /// Lets the edges of the headings be dragged. `widths` holds what they were dragged to, by heading.
    pub fn resizable(self, widths: &'a mut BTreeMap<String, f32>) -> Self {
        Self { dragged_widths: Some(widths), ..self }
    }

    pub fn selected(self, is_selected: &'a dyn Fn(usize) -> bool) -> Self {
        Self { is_selected, ..self }
    }

    pub fn reveal(self, reveal: Option<usize>) -> Self {
        Self { reveal, ..self }
    }

    pub fn reveal_at(self, reveal_at: Option<egui::Align>) -> Self {
        Self { reveal_at, ..self }
    }

    /// No taller than this many rows, and shorter if it has fewer.
    pub fn at_most(self, rows: f32) -> Self {
        Self { height: Some(rows * ROW), ..self }
    }

    /// `draw` is given a row and a column. Gives the row that was clicked.
    pub fn show(self, ui: &mut Ui, rows: usize, draw: impl FnMut(&mut Ui, usize, usize)) -> Option<usize> {
        ui.push_id(self.name, |ui| self.draw(ui, rows, draw)).inner
    }

    pub fn of_text<R: AsRef<[String]>>(self, ui: &mut Ui, rows: usize, row: impl Fn(usize) -> R) -> Option<usize> {
        self.show(ui, rows, |ui, index, column| cell(ui, &row(index).as_ref()[column]))
    }

    fn draw(mut self, ui: &mut Ui, rows: usize, mut draw: impl FnMut(&mut Ui, usize, usize)) -> Option<usize> {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 0.0);
        ui.spacing_mut().interact_size.y = 18.0;
        ui.spacing_mut().button_padding = egui::vec2(5.0, 1.0);
        let columns = self.columns.len();
        let widths = self.widths_in(ui.available_width() - CELL_MARGIN.sum().x * columns as f32 - 1.0);
        let height = self.height.unwrap_or(ui.available_height());
        let mut table = TableBuilder::new(ui)
            .cell_margin(CELL_MARGIN)
            .sense(Sense::CLICK)
            .cell_layout(Layout::left_to_right(Align::Center))
            .auto_shrink([false, self.height.is_some()])
            .min_scrolled_height(0.0)
            .max_scroll_height(height)
            .animate_scrolling(false);
        for &width in &widths {
            table = table.column(egui_extras::Column::exact(width).clip(true));
        }
        if let Some(row) = self.reveal {
            table = table.scroll_to_row(row, self.reveal_at);
        }
        let is_selected = self.is_selected;
        let mut clicked = None;
        let body = |body: TableBody| {
            body.rows(ROW, rows, |mut row| {
                let index = row.index();
                row.set_selected(is_selected(index));
                for column in 0..columns {
                    row.col(|ui| draw(ui, index, column));
                }
                if row.response().clicked() {
                    clicked = Some(index);
                }
            });
        };
        if self.columns.iter().all(|(heading, _)| heading.is_empty()) {
            table.body(body);
            return clicked;
        }
        let mut headings = Vec::new();
        let table = table.header(ROW, |mut header| {
            for column in 0..columns {
                header.col(|ui| {
                    // A table that is only being measured has no places yet.
                    if ui.max_rect().is_finite() {
                        headings.push((column, ui.max_rect() + CELL_MARGIN));
                    }
                    self.heading(ui, column);
                });
            }
        });
        table.body(body);
        self.drag_edges(ui, &headings, &widths);
        clicked
    }

    /// The width of each column, where all of them have `room`.
    fn widths_in(&self, room: f32) -> Vec<f32> {
        /// Fixed columns leave the rest to those that share.
        const MOST_FOR_FIXED: f32 = 0.8;
        let mut widths = Vec::new();
        for &(heading, width) in &self.columns {
            let dragged = self.dragged_widths.as_ref().and_then(|widths| widths.get(heading));
            widths.push(match (width, dragged) {
                (_, None) => width,
                (Width::Whole(least), Some(&dragged)) => Width::Whole(dragged.max(least)),
                (_, Some(&dragged)) => Width::Fixed(dragged.max(NARROWEST_DRAGGED)),
            });
        }
        let mut room = room;
        let mut fixed = 0.0;
        let mut shares = 0.0;
        for width in &widths {
            match width {
                Width::Whole(points) => room -= points,
                Width::Fixed(points) => fixed += points,
                Width::Share(weight) => shares += weight,
            }
        }
        let room_for_fixed = if shares > 0.0 { MOST_FOR_FIXED * room } else { room };
        let squeeze = if fixed > 0.0 { (room_for_fixed / fixed).clamp(0.0, 1.0) } else { 1.0 };
        let in_points = |width| match width {
            Width::Whole(points) => points,
            Width::Fixed(points) => points * squeeze,
            Width::Share(weight) => (room - fixed * squeeze) * weight / shares,
        };
        widths.into_iter().map(|width| in_points(width).max(1.0)).collect()
    }

    fn heading(&mut self, ui: &mut Ui, column: usize) {
        let (name, _) = self.columns[column];
        let text = |arrow: &str| RichText::new(format!("{name} {arrow}").trim_end()).font(bold(SMALL)).weak();
        let Some(sort) = &mut self.sort else {
            ui.add(Label::new(text("")).truncate());
            return;
        };
        let arrow = match (sort.column == Some(column), sort.is_descending) {
            (false, _) => "",
            (true, true) => icons::DOWN,
            (true, false) => icons::UP,
        };
        let button = Button::new(text(arrow)).frame(false).truncate();
        if ui.add(button).accessible_name(format!("Sort by {name}")).clicked() {
            **sort = sort.after_click_on(column);
        }
    }

    /// A double click on an edge gives its column the usual width again.
    fn drag_edges(&mut self, ui: &Ui, headings: &[(usize, Rect)], widths: &[f32]) {
        const GRIP: f32 = 8.0;
        let Some(dragged_widths) = &mut self.dragged_widths else { return };
        for &(column, heading) in headings {
            let (name, _) = self.columns[column];
            let grip = Rect::from_center_size(heading.right_center(), egui::vec2(GRIP, heading.height()));
            let edge = ui
                .interact(grip, ui.make_persistent_id(("edge", name)), Sense::CLICK | Sense::DRAG)
                .accessible_name(format!("Width of {name}"))
                .on_hover_cursor(CursorIcon::ResizeColumn);
            let colour = if edge.hovered() || edge.dragged() { palette(ui).accent } else { palette(ui).outline };
            ui.painter().vline(heading.right(), heading.y_range().shrink(6.0), (1.0, colour));
            if edge.double_clicked() {
                dragged_widths.remove(name);
            } else if edge.dragged() {
                // The columns to the left keep their widths, so that the edge stays under the pointer.
                for (&(earlier, _), &width) in self.columns[..column].iter().zip(widths) {
                    dragged_widths.insert(earlier.to_owned(), width);
                }
                dragged_widths.insert(name.to_owned(), widths[column] + edge.drag_delta().x);
            }
        }
    }
}

/// Room for the widest of `ids`.
pub fn id_width(ui: &Ui, ids: &[String], font: egui::FontId) -> f32 {
    const NARROWEST: f32 = 20.0;
    /// Some pairs of signs stand closer than others.
    const FOR_KERNING: f32 = 2.0;
    let mut width = NARROWEST;
    for id in ids {
        width = width.max(ui.painter().layout_no_wrap(id.clone(), font.clone(), egui::Color32::PLACEHOLDER).size().x);
    }
    width + FOR_KERNING
}
