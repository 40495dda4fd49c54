//! Finds the header of each table, and writes out those that are forms as labelled lines.

use super::forms::{Forms, lines_of_cells};
use super::labels::id_and_title;
use crate::core::exchange::read::blocks::{Block, Document, Kind};
use crate::core::exchange::read::grid::{Grid, Row};
use crate::core::exchange::read::header::Header;
use crate::core::exchange::read::layout::Layouts;
use crate::core::exchange::read::own_tables;
use crate::core::exchange::read::table::content::is_number;
use crate::core::exchange::read::table::head::{Head, Table};
use crate::core::exchange::read::text::counts_of;

pub fn sort(document: &mut Document, layouts: &Layouts) {
    let (forms, is_sheet) = (Forms(layouts), document.is_sheet);
    let grids =
        document.blocks.iter().filter_map(|it| if let Kind::Table(grid) = &it.kind { Some(grid) } else { None });
    let like_tables = counts_of(grids.filter_map(|grid| first_of_two_columns(grid)));
    let mut sorted: Vec<Block> = Vec::new();
    for block in std::mem::take(&mut document.blocks) {
        let Kind::Table(mut grid) = block.kind else {
            sorted.push(block);
            continue;
        };
        if let Some(turned) = forms.turned(&grid) {
            *grid = turned;
        }
        let mut head = Head::find(&grid, layouts);
        let is_of = |test: fn(&Header) -> bool| head.as_ref().is_some_and(|head| test(&head.header));
        let has_twin = first_of_two_columns(&grid).is_some_and(|it| like_tables.get(&it) > Some(&1))
            && !is_of(Header::says_what_to_do);
        let is_under_heading = sorted
            .last()
            .is_some_and(|above| matches!(above.kind, Kind::Heading(_)) && id_and_title(&above.text).is_some());
        let names_a_case = is_under_heading && forms.is_one_record(&grid);
        let lines = match lines_of_cells(&grid).filter(|_| !is_of(Header::is_of_tests)) {
            None if has_twin || names_a_case || forms.is_form(&grid, head.as_ref()) => Some(forms.lines_of(&grid)),
            of_cells => of_cells,
        };
        if own_tables::is_one(&grid, head.as_ref(), is_sheet) {
            document.own_tables.push(*grid);
        } else if grid.width() == 2 && forms.is_legend(&grid) {
            sorted.push(Block::table(block.number, *grid));
        } else if let Some(lines) = lines {
            let number = |inner: &Block| if is_sheet || grid.is_from_text() { inner.number } else { block.number };
            sorted.extend(lines.into_iter().map(|inner| Block { number: number(&inner), ..inner }));
        } else if let Some(Block { kind: Kind::Rows(above), .. }) = sorted.last_mut()
            && is_rest_of(&grid, above, layouts)
        {
            let numbers = above.grid.rows.last().map_or(0, |row| row.number) + 1..;
            above.grid.rows.extend(grid.rows.into_iter().zip(numbers).map(|(row, number)| Row { number, ..row }));
        } else if !grid.rows.is_empty() {
            // The columns of a sheet with no header are known by their positions.
            if head.is_none() && is_sheet {
                grid.rows.insert(0, Row { number: 0, cells: vec![String::new(); grid.width()] });
                head = Some(Head::of(&grid, 0, layouts));
            }
            sorted.push(match head {
                Some(head) => Block::new(block.number, Kind::Rows(Box::new(Table::of(*grid, head))), ""),
                None => Block::table(block.number, *grid),
            });
        }
    }
    document.blocks = sorted;
}

pub fn holds_forms(sheet: &Grid, layouts: &Layouts) -> bool {
    Forms(layouts).turned(sheet).is_some()
        || lines_of_cells(sheet).is_some()
        || Forms(layouts).is_form(sheet, Head::find(sheet, layouts).as_ref())
}

/// Tables that have the same words in it are forms, whatever their language.
fn first_of_two_columns(grid: &Grid) -> Option<String> {
    const ROWS: std::ops::Range<usize> = 3..40;
    let is_pair = |row: &Row| row.cells.len() <= 2 && row.cell(0).starts_with(char::is_alphabetic);
    let is_form = ROWS.contains(&grid.rows.len()) && grid.rows.iter().all(is_pair) && grid.rows[1].cells.len() == 2;
    is_form.then(|| grid.rows.iter().map(|row| row.cell(0)).collect())
}

/// A table that was cut in two at the end of a page has no header on its second half.
fn is_rest_of(grid: &Grid, above: &Table, layouts: &Layouts) -> bool {
    let Some(first) = grid.rows.first().filter(|_| above.has_whole_cases || above.may_be_steps) else { return false };
    // Its last columns may be empty.
    let (width, full_width) = (first.cells.len(), above.header.columns.len());
    (width == full_width || (width < full_width && is_number(first.cell(0))))
        && Header::by_headings(first, &[], layouts).meanings() < 2
}
