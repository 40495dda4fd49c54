//! A table that draws only the rows in sight.

use egui::{Align, Button, Key, Layout, Modifiers, RichText, Sense, Ui};
use egui_extras::TableBuilder;

use crate::ui::icons;
use crate::ui::theme::{ROW, bold};

const CELL_MARGIN: egui::Margin = egui::Margin::symmetric(4, 0);

/// A heading and a width. Columns of a negative width share what the others leave, by its size.
pub type Column<'a> = (&'a str, f32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Sort {
    /// `None` is the listed order.
    pub column: Option<usize>,
    pub is_descending: bool,
}

pub struct Table<'a> {
    name: &'a str,
    columns: &'a [Column<'a>],
    sort: Option<&'a mut Sort>,
    is_selected: &'a dyn Fn(usize) -> bool,
    reveal: Option<usize>,
    height: Option<f32>,
}

/// One line of text, with the whole of it on hover where it is cut.
pub fn cell(ui: &mut Ui, text: impl AsRef<str>) {
    let line: String = text.as_ref().chars().take(300).map(|c| if c == '\n' { ' ' } else { c }).collect();
    ui.add(egui::Label::new(line).truncate());
}

/// The row that Up or Down moves to, while nothing or just the `search` field has the focus.
pub fn step_through(ui: &Ui, search: Option<egui::Id>, current: Option<usize>, rows: usize) -> Option<usize> {
    if ui.memory(|memory| memory.focused().is_some_and(|focused| Some(focused) != search)) || rows == 0 {
        return None;
    }
    let (up, down) =
        (super::pressed(ui, Modifiers::NONE, Key::ArrowUp), super::pressed(ui, Modifiers::NONE, Key::ArrowDown));
    if up || down {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    (up || down)
        .then(|| current.map_or(0, |row| (row + usize::from(down)).saturating_sub(usize::from(up)).min(rows - 1)))
}

impl<'a> Table<'a> {
    pub fn new(name: &'a str, columns: &'a [Column<'a>]) -> Self {
        Self { name, columns, sort: None, is_selected: &|_| false, reveal: None, height: None }
    }

    pub fn sorted(self, sort: &'a mut Sort) -> Self {
        Self { sort: Some(sort), ..self }
    }

    pub fn selected(self, is_selected: &'a dyn Fn(usize) -> bool) -> Self {
        Self { is_selected, ..self }
    }

    pub fn reveal(self, reveal: Option<usize>) -> Self {
        Self { reveal, ..self }
    }

    /// No taller than this many rows, and shorter if it has fewer.
    pub fn at_most(self, rows: f32) -> Self {
        Self { height: Some(rows * ROW), ..self }
    }

    /// Gives the row that was clicked.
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
        let sum = |sign: f32| self.columns.iter().map(|column| (column.1 * sign).max(0.0)).sum::<f32>();
        let (room, fixed) =
            (ui.available_width() - 2.0 * f32::from(CELL_MARGIN.left) * self.columns.len() as f32 - 1.0, sum(1.0));
        let squeeze = (0.8 * room / fixed).min(1.0);
        let share = (room - fixed * squeeze) / sum(-1.0).max(1.0);
        let height = self.height.unwrap_or(ui.available_height());
        let mut table = TableBuilder::new(ui)
            .cell_margin(CELL_MARGIN)
            .sense(Sense::CLICK)
            .cell_layout(Layout::left_to_right(Align::Center))
            .auto_shrink([false, self.height.is_some()]);
        table = table.min_scrolled_height(0.0).max_scroll_height(height).animate_scrolling(false);
        for &(_, width) in self.columns {
            table = table.column(
                egui_extras::Column::exact(if width < 0.0 { -width * share } else { width * squeeze }.max(1.0))
                    .clip(true),
            );
        }
        if let Some(row) = self.reveal {
            table = table.scroll_to_row(row, None);
        }
        let (columns, is_selected, mut clicked) = (self.columns.len(), self.is_selected, None);
        let body = |body: egui_extras::TableBody| {
            body.rows(ROW, rows, |mut row| {
                let index = row.index();
                row.set_selected(is_selected(index));
                (0..columns).for_each(|column| _ = row.col(|ui| draw(ui, index, column)));
                clicked = clicked.or(row.response().clicked().then_some(index));
            });
        };
        if self.columns.iter().all(|column| column.0.is_empty()) {
            table.body(body);
        } else {
            table
                .header(ROW, |mut header| (0..columns).for_each(|column| _ = header.col(|ui| self.heading(ui, column))))
                .body(body);
        }
        clicked
    }

    fn heading(&mut self, ui: &mut Ui, column: usize) {
        let name = self.columns[column].0;
        let text = |mark: &str| RichText::new(format!("{name} {mark}").trim_end()).font(bold(11.5)).weak();
        let Some(sort) = &mut self.sort else { return drop(ui.add(egui::Label::new(text("")).truncate())) };
        let is_sorted = sort.column == Some(column);
        let mark = if !is_sorted {
            ""
        } else if sort.is_descending {
            icons::DOWN
        } else {
            icons::UP
        };
        if ui.add(Button::new(text(mark)).frame(false).truncate()).accessible_name(format!("Sort by {name}")).clicked()
        {
            **sort = Sort {
                column: Some(column).filter(|_| !(is_sorted && sort.is_descending)),
                is_descending: is_sorted && !sort.is_descending,
            };
        }
    }
}
