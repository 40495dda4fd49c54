//! A `.docx` file comes in; its paragraphs and tables go out as lines.

use std::io::Cursor;

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::{Document, Kind, Line};
use crate::core::exchange::read::grid::Grid;
use crate::core::exchange::read::text::add_line;
use crate::core::exchange::read::{unpacked, xml};
use crate::core::model::limits;
use crate::error::{At, Result};

pub const BODY: &str = "word/document.xml";
const UNREADABLE: &str = "it cannot be read as a Word document";

pub fn parse(bytes: &[u8], document: &mut Document) -> Result<()> {
    unpacked::check_size(bytes)?;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).at(UNREADABLE)?;
    let mut part = |name: &str| match archive.by_name(name) {
        Ok(part) => std::io::read_to_string(part).at(UNREADABLE),
        Err(_) => Ok("<none/>".to_owned()),
    };
    let mut reader = Reader {
        place: &document.place,
        styles: styles(&part("word/styles.xml")?)?,
        bullets: bullet_lists(&part("word/numbering.xml")?)?,
        counts: FxHashMap::default(),
        paragraphs: 0,
    };
    let body = part(BODY)?;
    document.lines = reader.lines(xml::parse(&body)?.root_element())?;
    document.unit = "paragraph";
    Ok(())
}

fn child<'a, 'b>(node: Node<'a, 'b>, name: &str) -> Option<Node<'a, 'b>> {
    node.children().find(|child| child.has_tag_name(name))
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// The `val` at the end of a path of children.
fn value<'a>(node: Node<'a, '_>, path: &str) -> Option<&'a str> {
    attribute(path.split('/').try_fold(node, child)?, "val")
}

#[derive(Default)]
struct Style {
    heading: Option<u8>,
    list: Option<String>,
}

/// By their ids, which are in the author's language. Their names are in English.
fn styles(text: &str) -> Result<FxHashMap<String, Style>> {
    let mut styles = FxHashMap::default();
    for style in xml::parse(text)?.descendants().filter(|node| node.has_tag_name("style")) {
        let heading = value(style, "name").and_then(heading_level);
        let list = value(style, "pPr/numPr/numId").map(String::from);
        styles.insert(attribute(style, "styleId").unwrap_or_default().to_owned(), Style { heading, list });
    }
    Ok(styles)
}

fn heading_level(style: &str) -> Option<u8> {
    const DEEPEST: u8 = 6;
    Some(style.to_lowercase().strip_prefix("heading")?.trim().parse::<u8>().ok()?.min(DEEPEST))
}

/// The ids of the lists that have bullets rather than numbers.
fn bullet_lists(text: &str) -> Result<Vec<String>> {
    let numbering = xml::parse(text)?;
    let named = |name| numbering.root_element().children().filter(move |node| node.has_tag_name(name));
    let with_bullets = named("abstractNum").filter(|kind| value(*kind, "lvl/numFmt") == Some("bullet"));
    let kinds: Vec<Option<&str>> = with_bullets.map(|kind| attribute(kind, "abstractNumId")).collect();
    let lists = named("num").filter(|list| kinds.contains(&value(*list, "abstractNumId")));
    Ok(lists.filter_map(|list| attribute(list, "numId")).map(String::from).collect())
}

struct Reader<'a> {
    place: &'a str,
    styles: FxHashMap<String, Style>,
    bullets: Vec<String>,
    /// Word stores no numbers, so the items of each list and level are counted.
    counts: FxHashMap<(String, usize), usize>,
    paragraphs: usize,
}

impl Reader<'_> {
    fn lines(&mut self, parent: Node) -> Result<Vec<Line>> {
        let mut lines = Vec::new();
        for node in parent.children().filter(Node::is_element) {
            match node.tag_name().name() {
                "p" => self.paragraph(node, &mut lines)?,
                "tbl" => lines.push(Line::new(self.paragraphs + 1, Kind::Table(self.table(node)?), "")),
                // Content controls and tracked insertions wrap paragraphs.
                _ => lines.extend(self.lines(node)?),
            }
        }
        Ok(lines)
    }

    fn paragraph(&mut self, node: Node, lines: &mut Vec<Line>) -> Result<()> {
        self.paragraphs += 1;
        let depth = value(node, "pPr/numPr/ilvl").and_then(|level| level.parse::<u8>().ok()).map_or(0, usize::from);
        let mut line = Line { depth, ..Line::new(self.paragraphs, self.kind(node, depth), "") };
        let is_shown =
            |run: &Node| !run.ancestors().any(|outer| ["del", "Fallback"].contains(&outer.tag_name().name()));
        for run in node.descendants().filter(|run| run.has_tag_name("r")).filter(is_shown) {
            let is_bold = child(run, "rPr").and_then(|look| child(look, "b")).is_some()
                && !matches!(value(run, "rPr/b"), Some("0" | "false"));
            for piece in run.children() {
                let was_all_bold = line.bold == line.text.len();
                match piece.tag_name().name() {
                    "t" => line.text.push_str(piece.text().unwrap_or_default()),
                    "tab" => line.text.push(' '),
                    "noBreakHyphen" => line.text.push('-'),
                    "br" | "cr" => {
                        push(std::mem::replace(&mut line, Line::new(self.paragraphs, Kind::Text, "")), lines)
                    }
                    _ => {}
                }
                if is_bold && was_all_bold {
                    line.bold = line.text.len();
                }
            }
        }
        push(line, lines);
        limits::at_most(self.paragraphs.max(lines.len()), limits::LINES_A_FILE, "paragraphs")
    }

    fn kind(&mut self, paragraph: Node, depth: usize) -> Kind {
        let style_id = value(paragraph, "pPr/pStyle").unwrap_or_default();
        let style = self.styles.get(style_id);
        if let Some(level) = style.and_then(|style| style.heading).or_else(|| heading_level(style_id)) {
            return Kind::Heading(level);
        }
        match value(paragraph, "pPr/numPr/numId").or(style.and_then(|style| style.list.as_deref())) {
            None | Some("0") => Kind::Text,
            Some(list) if self.bullets.iter().any(|known| known == list) => Kind::Bullet,
            Some(list) => {
                self.counts.remove(&(list.to_owned(), depth + 1));
                let count = self.counts.entry((list.to_owned(), depth)).or_default();
                *count += 1;
                Kind::Numbered(*count)
            }
        }
    }

    fn table(&mut self, table: Node) -> Result<Grid> {
        let mut grid = Grid::at(&format!("{}, table at paragraph {}", self.place, self.paragraphs + 1), "row");
        let nearest =
            |node: Node, name: &str| node.ancestors().find(|outer| outer.has_tag_name(name)).map(|outer| outer.id());
        let rows = table.descendants().filter(|row| row.has_tag_name("tr") && nearest(*row, "tbl") == Some(table.id()));
        // For each column, the row at which its merged cell began.
        let mut merged_from: FxHashMap<usize, usize> = FxHashMap::default();
        for (row, number) in rows.zip(1..) {
            let mut column = 0;
            for cell in
                row.descendants().filter(|cell| cell.has_tag_name("tc") && nearest(*cell, "tr") == Some(row.id()))
            {
                let merge = child(cell, "tcPr").and_then(|look| child(look, "vMerge"));
                match merged_from.get(&column) {
                    Some(&first) if merge.is_some_and(|merge| attribute(merge, "val") != Some("restart")) => {
                        grid.merge(column, first, number);
                    }
                    _ => _ = merged_from.insert(column, number),
                }
                grid.put(number, column, &cell_text(&self.lines(cell)?))?;
                column += value(cell, "tcPr/gridSpan").and_then(|span| span.parse::<u8>().ok()).map_or(1, usize::from);
            }
        }
        Ok(grid)
    }
}

/// An empty item stays, since a cell may hold nothing but its number.
fn push(mut line: Line, lines: &mut Vec<Line>) {
    let indent = line.text.len() - line.text.trim_start().len();
    line.text = line.text.trim().to_owned();
    line.bold = line.bold.saturating_sub(indent).min(line.text.len());
    if !line.text.is_empty() || matches!(line.kind, Kind::Numbered(_)) {
        lines.push(line);
    }
}

fn cell_text(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines {
        match &line.kind {
            Kind::Numbered(number) if line.text.is_empty() => add_line(&mut text, &number.to_string()),
            Kind::Table(inner) => add_line(&mut text, &inner.as_text()),
            _ => add_line(&mut text, &super::parts::with_marker(line, 0)),
        }
    }
    text
}
