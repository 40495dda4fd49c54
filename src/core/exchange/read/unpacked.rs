//! Refuses a small workbook that would be huge in memory, before calamine opens it.

use std::io::{Cursor, Read};

use roxmltree::Node;

use super::xml_tree::{self, attribute};
use crate::core::input;
use crate::core::model::limits;
use crate::error::{At, Result};

const UNREADABLE: &str = "it cannot be read as a workbook";

pub fn check_size(bytes: &[u8]) -> Result<()> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    input::check_size(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))?;
    // The sizes that an archive states need not be true.
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).at(UNREADABLE)?.take(limits::FILE_BYTES + 1);
        unpacked += std::io::copy(&mut part, &mut std::io::sink()).at(UNREADABLE)?;
        input::check_size(unpacked)?;
    }
    match archive.by_name("content.xml") {
        Ok(content) => check_open_document(&std::io::read_to_string(content).at(UNREADABLE)?),
        Err(_) => Ok(()),
    }
}

/// OpenDocument writes like rows and cells once, with a count. calamine writes them all out, and the empty ones between.
fn check_open_document(content: &str) -> Result<()> {
    let repeats = |node, name| attribute(node, name).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1) as usize;
    let holds = |cell: Node| cell.attributes().any(|it| it.name().contains("value") || it.name() == "formula");
    let document = xml_tree::parse(content)?;
    let mut cells = 0;
    let mut text_bytes = 0;
    for sheet in document.descendants().filter(|node| node.has_tag_name("table")) {
        let mut rows_passed = 0;
        let (mut height, mut width) = (0, 0);
        for row in sheet.descendants().filter(|node| node.has_tag_name("table-row")) {
            let rows = repeats(row, "number-rows-repeated");
            let mut columns_passed = 0;
            rows_passed += rows;
            for cell in row.children().filter(Node::is_element) {
                let columns = repeats(cell, "number-columns-repeated");
                columns_passed += columns;
                if holds(cell) {
                    (height, width) = (rows_passed, width.max(columns_passed));
                    limits::at_most(width, limits::COLUMNS, "columns")?;
                    limits::at_most(cells + height * width, limits::CELLS, "cells")?;
                    let written = cell.descendants().filter(Node::is_text).filter_map(|node| node.text());
                    let length: usize = written.chain(cell.attributes().map(|it| it.value())).map(str::len).sum();
                    text_bytes += (rows * columns * length) as u64;
                    input::check_size(text_bytes)?;
                }
            }
        }
        cells += height * width;
    }
    Ok(())
}
