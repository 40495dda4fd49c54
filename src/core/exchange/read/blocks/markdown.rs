//! CommonMark with tables, task lists and front matter.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::block::{Block, Document, Kind};
use super::{front_matter, html_table, markdown_slips};
use crate::core::exchange::read::grid::Grid;
use crate::core::exchange::read::text::{from_html, pattern, with_plain_lines};
use crate::core::input;
use crate::core::model::limits;
use crate::core::model::step_list::opening_number;
use crate::error::{At, Result};

pub fn parse(text: &str, document: &mut Document) -> Result<()> {
    input::check_piece(text.len(), "a Markdown file")?;
    let text = markdown_slips::mend(&with_plain_lines(text));
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    limits::at_most(line_ends.len(), limits::LINES_A_FILE, "lines")?;
    document.unit = "line";
    let mut body_start = 0;
    let mut reader = Reader { source: &text, place: &document.place, line_ends, ..Reader::default() };
    if let Some((yaml, end)) = front_matter::find(&text) {
        body_start = end;
        match front_matter::keys_and_values(yaml) {
            Some(pairs) => document.front_matter = pairs,
            None => reader.add_lines(yaml, 0, || Kind::Text),
        }
    }
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    for (event, range) in Parser::new_ext(&text[body_start..], options).into_offset_iter() {
        let range = body_start + range.start..body_start + range.end;
        let number = reader.line_at(range.start);
        reader.read(event, range).at(format_args!("line {number}"))?;
    }
    reader.end_line();
    document.blocks = reader.lines;
    Ok(())
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    place: &'a str,
    line_ends: Vec<usize>,
    lines: Vec<Block>,
    /// The line or the cell that text is being added to.
    line: Option<Block>,
    /// For each open list the number of its last item, or `None` if it has bullets.
    lists: Vec<Option<usize>>,
    /// The last event was a line break within a paragraph.
    is_after_break: bool,
    is_in_code: bool,
    is_in_contents: bool,
    is_struck_out: bool,
    /// For each open link or image, its address.
    links: Vec<String>,
    table: Option<Table>,
    /// Where the last HTML table ended. The parser takes the parts of one that has empty lines for Markdown.
    html_table_end: usize,
}

struct Table {
    grid: Grid,
    number: usize,
    row_end: usize,
    cells: Vec<String>,
    last_cell_end: usize,
}

impl Reader<'_> {
    fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn read(&mut self, event: Event, range: Range<usize>) -> Result<()> {
        if matches!(event, Event::Start(Tag::HtmlBlock)) {
            return self.add_html(range);
        } else if range.start < self.html_table_end {
            return Ok(());
        } else if self.is_struck_out {
            self.is_struck_out = event != Event::End(TagEnd::Strikethrough);
            return Ok(());
        }
        if std::mem::take(&mut self.is_after_break) {
            self.break_or_wrap(&event, range.start);
        }
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range)?,
            Event::Text(code) if self.is_in_code => self.add_lines(&code, range.start, || Kind::Code),
            Event::Text(text) | Event::Code(text) => self.add(&text, range.start),
            Event::InlineHtml(tag) => self.add_tag(&tag, range.start),
            Event::TaskListMarker(_) => self.line.iter_mut().for_each(|item| item.has_checkbox = true),
            Event::Rule => self.add_lines("---", range.start, || Kind::Text),
            Event::SoftBreak | Event::HardBreak => self.is_after_break = true,
            _ => {}
        }
        limits::at_most(self.lists.len(), limits::NESTING, "levels of nesting")
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        let number = self.line_at(range.start);
        match tag {
            Tag::Heading { level, .. } => {
                self.end_line();
                // A paragraph with a rule right under it is a heading to CommonMark, and seldom to its author.
                let is_paragraph = self.source[range].trim_end().lines().count() > 2;
                if !is_paragraph {
                    self.line = Some(Block::new(number, Kind::Heading(level as u8), ""));
                }
            }
            Tag::List(first) => {
                self.end_line();
                if self.lists.is_empty() {
                    self.is_in_contents = is_table_of_contents(&self.source[range]);
                }
                self.lists.push(first.map(|_| 0));
            }
            Tag::Item => self.start_item(number, range),
            Tag::CodeBlock(_) => {
                self.end_line();
                self.is_in_code = true;
            }
            Tag::Table(_) => {
                self.end_line();
                let grid = Grid::at(self.place, "line");
                self.table = Some(Table { grid, number, row_end: 0, cells: Vec::new(), last_cell_end: 0 });
            }
            Tag::TableHead | Tag::TableRow => {
                if let Some(table) = &mut self.table {
                    table.row_end = range.end;
                    table.last_cell_end = range.start;
                }
            }
            Tag::Link { dest_url, .. } => self.links.push(dest_url.into_string()),
            Tag::Image { dest_url, .. } => {
                self.add("(image ", range.start);
                self.links.push(dest_url.into_string());
            }
            // Without its heading, a case that is struck out would run into the one before.
            Tag::Strikethrough if self.line.as_ref().is_some_and(is_empty_heading) => {}
            Tag::Strikethrough if self.source[range.clone()].starts_with("~~") => self.is_struck_out = true,
            Tag::Strikethrough => self.add("~", range.start),
            Tag::Emphasis if self.is_literal(&range) => self.add(&self.source[range.start..=range.start], range.start),
            Tag::Strong => self.add("", range.start),
            Tag::BlockQuote(_) => self.end_line(),
            _ => {}
        }
    }

    /// The stars of `*.*` and `2*3*4` are emphasis only to CommonMark.
    fn is_literal(&self, emphasis: &Range<usize>) -> bool {
        let (before, text) = (&self.source[..emphasis.start], &self.source[emphasis.clone()]);
        !text.contains(char::is_alphanumeric) || before.ends_with(|c: char| c.is_ascii_digit())
    }

    /// Tables within lists are left as text.
    fn add_html(&mut self, range: Range<usize>) -> Result<()> {
        static TABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)<table\b"));
        self.end_line();
        let mut from = range.start.max(self.html_table_end);
        while self.lists.is_empty()
            && let Some(opening) = self.source.get(from..range.end).and_then(|html| TABLE.find(html))
            && let start = from + opening.start()
            && let Some(length) = html_table::length(&self.source[start..])
        {
            self.add_html_text(from..start);
            let number = self.line_at(start);
            let mut grid = Grid::at(&format!("{}, table at line {number}", self.place), "row");
            html_table::fill(&mut grid, &self.source[start..start + length])?;
            self.lines.push(Block::table(number, grid));
            from = start + length;
            self.html_table_end = from;
        }
        self.add_html_text(from..range.end);
        Ok(())
    }

    /// The `<summary>` of a folded part, or an HTML heading, stands out as a bold line does.
    fn add_html_text(&mut self, range: Range<usize>) {
        static TITLE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?is)<(?:summary|h\d)\b[^>]*>(.*?)</(?:summary|h\d)>"));
        let html = self.source.get(range.clone()).unwrap_or_default();
        let first_new = self.lines.len();
        self.add_lines(&from_html(&TITLE.replace_all(html, "<p>$1</p>")), range.start, || Kind::Text);
        let titles: FxHashSet<String> = TITLE.captures_iter(html).map(|title| from_html(&title[1])).collect();
        for line in self.lines[first_new..].iter_mut().filter(|line| titles.contains(&line.text)) {
            line.bold = line.text.len();
        }
    }

    /// Items may all be typed as `1.`, or skip numbers to cite steps.
    fn start_item(&mut self, number: usize, range: Range<usize>) {
        self.end_line();
        let (depth, is_of_contents) = (self.lists.len().saturating_sub(1), self.is_in_contents);
        let digits = self.source[range].trim_start().split(|c: char| !c.is_ascii_digit()).next();
        let typed = digits.and_then(|digits| digits.parse().ok()).unwrap_or(0);
        let kind = match self.lists.last_mut() {
            Some(Some(last)) => {
                *last = typed.max(*last + 1);
                Kind::Numbered(*last)
            }
            _ => Kind::Bullet,
        };
        self.line = Some(Block { depth, is_of_contents, ..Block::new(number, kind, "") });
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) -> Result<()> {
        match tag {
            TagEnd::Strong => {
                if let Some(line) = &mut self.line
                    && line.bold == 0
                    && self.source[..range.start].rsplit('\n').next().is_some_and(has_no_words)
                {
                    line.bold = line.text.len();
                }
            }
            TagEnd::Emphasis if self.is_literal(&range) => {
                self.add(&self.source[range.start..=range.start], range.start)
            }
            TagEnd::Link | TagEnd::Image => self.end_link(tag, range.start),
            TagEnd::TableCell => {
                let line = self.line.take().unwrap_or(Block::new(0, Kind::Text, ""));
                if let Some(table) = &mut self.table {
                    table.cells.push(line.text);
                    table.last_cell_end = table.last_cell_end.max(range.end);
                }
            }
            TagEnd::TableHead | TagEnd::TableRow => self.end_row(self.line_at(range.start))?,
            TagEnd::Table => {
                if let Some(table) = self.table.take() {
                    self.lines.push(Block::table(table.number, table.grid));
                }
            }
            TagEnd::Strikethrough if !self.source[range.clone()].starts_with("~~") => self.add("~", range.start),
            TagEnd::CodeBlock => self.is_in_code = false,
            TagEnd::List(_) => {
                self.end_line();
                self.lists.pop();
            }
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item => self.end_line(),
            _ => {}
        }
        Ok(())
    }

    fn end_link(&mut self, tag: TagEnd, offset: usize) {
        let address = self.links.pop().unwrap_or_default();
        let Some(line) = &self.line else { return };
        let is_shown = (address.contains("://") || address.starts_with("mailto:"))
            && !line.text.ends_with(address.trim_start_matches("mailto:"));
        if tag == TagEnd::Image {
            let space = if line.text.ends_with(' ') { "" } else { " " };
            let address = if address.starts_with("data:") { "" } else { &address };
            self.add(&format!("{space}{address})"), offset);
        } else if is_shown && !matches!(line.kind, Kind::Heading(_)) {
            self.add(&format!(" ({address})"), offset);
        }
    }

    fn end_row(&mut self, number: usize) -> Result<()> {
        let Some(table) = &mut self.table else { return Ok(()) };
        // The parser drops the cells that a row has beyond the header's.
        let beyond = self.source.get(table.last_cell_end..table.row_end).unwrap_or_default();
        table.cells.extend(beyond.split('|').skip(1).map(String::from));
        for (column, cell) in std::mem::take(&mut table.cells).iter().enumerate() {
            table.grid.put(number, column, cell)?;
        }
        Ok(())
    }

    /// A line that opens in lower case is the rest of a sentence, unless a bold label stands above it. So is any line with
    /// no label that is set in under an item whose sentence has not ended.
    fn break_or_wrap(&mut self, next: &Event, offset: usize) {
        const FULL_LINE: usize = 50;
        let Some(line) = &self.line else { return };
        let is_lower_case =
            matches!(next, Event::Text(text) if text.starts_with(char::is_lowercase) && !text.contains(':'));
        let below = self.source[offset..].lines().next().unwrap_or_default();
        let has_label = below.split(' ').take(4).any(|word| word.trim_end_matches(['*', '_']).ends_with(':'));
        let is_unended =
            line.text.len() >= FULL_LINE && line.text.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ',');
        let is_soft = !self.source[..offset].trim_end_matches(' ').ends_with("  \n");
        let is_set_in = is_soft
            && line.is_item()
            && self.source[..offset].ends_with(' ')
            && below.starts_with(|c: char| c.is_alphanumeric() || "`*\"(".contains(c));
        if !line.is_all_bold()
            && (is_lower_case || (is_unended && is_set_in && !has_label && opening_number(below).is_none()))
        {
            self.add(" ", offset);
        } else {
            self.end_line();
        }
    }

    /// `<user name>` is text, though it looks like HTML.
    fn add_tag(&mut self, tag: &str, offset: usize) {
        static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?i)^<(?:!--|/?(?:a|b|i|u|s|p|em|strong|span|font|div|code|kbd|sub|sup|img|[ou]l|li|details|summary)[\s/>])",
            )
        });
        static BREAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^<(?:/?br|li|/p|/[ou]l)[\s/>]"));
        match (BREAK.is_match(tag), &self.table) {
            (true, Some(_)) => self.add("\n", offset),
            (true, None) => self.end_line(),
            (false, _) if MARKUP.is_match(tag) => {}
            (false, _) => self.add(tag, offset),
        }
    }

    fn add(&mut self, text: &str, offset: usize) {
        if self.line.is_none() {
            // A line at the margin may follow an item with no empty line between, and is still not meant as part of it.
            let depth = if self.source[..offset].ends_with('\n') { 0 } else { self.lists.len() };
            self.line = Some(Block { depth, ..Block::new(self.line_at(offset), Kind::Text, "") });
        }
        if let Some(line) = &mut self.line {
            line.text.push_str(if line.text.is_empty() { text.trim_start() } else { text });
        }
    }

    fn add_lines(&mut self, text: &str, offset: usize, kind: fn() -> Kind) {
        for (line, number) in text.lines().zip(self.line_at(offset)..) {
            if !line.trim().is_empty() {
                self.lines.push(Block { depth: self.lists.len(), ..Block::new(number, kind(), line) });
            }
        }
    }

    fn end_line(&mut self) {
        if let Some(mut line) = self.line.take() {
            line.text.truncate(line.text.trim_end().len());
            line.bold = line.bold.min(line.text.len());
            if !line.text.is_empty() {
                self.lines.push(line);
            }
        }
    }
}

/// A list in which most items only link to headings.
fn is_table_of_contents(list: &str) -> bool {
    const FEWEST_LINKS: usize = 3;
    static ONLY_A_LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^ *\S+ +(?:\[.\] +)?\[[^\]]+\]\(#[^)]*\) *$"));
    let links = ONLY_A_LINK.find_iter(list).count();
    links >= FEWEST_LINKS && 2 * links > list.trim().lines().count()
}

fn is_empty_heading(block: &Block) -> bool {
    matches!(block.kind, Kind::Heading(_)) && block.text.is_empty()
}

/// Only marks, a number or an emoji stand in `text`.
fn has_no_words(text: &str) -> bool {
    !text.contains(char::is_alphabetic)
}
